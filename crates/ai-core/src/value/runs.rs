//! A stable sort that allocates nothing, for items that come in runs.

/// Neighbouring items with one key: that key, their first place and their count.
pub(crate) type Run = (u32, usize, usize);

/// `runs` and `spare` are room to work in.
pub(crate) fn sort_runs<T: Copy>(
    items: &mut [T],
    key_of: impl Fn(&T) -> u32,
    runs: &mut Vec<Run>,
    spare: &mut Vec<T>,
) {
    let keyed =
        items.chunk_by(|one, next| key_of(one) == key_of(next)).map(|run| (key_of(&run[0]), run.len()));
    list_runs(keyed, runs);
    reorder(items, runs, spare);
}

/// Given each run's key and count, lists the runs in the order of their keys.
pub(crate) fn list_runs(keyed: impl Iterator<Item = (u32, usize)>, runs: &mut Vec<Run>) {
    runs.clear();
    runs.extend(keyed.scan(0, |end, (key, count)| Some((key, std::mem::replace(end, *end + count), count))));
    runs.sort_unstable();
}

pub(crate) fn reorder<T: Copy>(items: &mut [T], runs: &[Run], spare: &mut Vec<T>) {
    spare.clear();
    runs.iter().for_each(|&(_, first, count)| spare.extend_from_slice(&items[first..first + count]));
    items.copy_from_slice(spare);
}
