//! How working buffers grow and give their memory back.

/// How many items a shrunk buffer keeps room for.
pub(crate) const KEPT: usize = 2048;

pub(crate) fn shrink<T>(buffer: &mut Vec<T>) {
    buffer.clear();
    buffer.shrink_to(KEPT);
}

/// Makes room, growing by an eighth where a `Vec` would double: for buffers that are as long as the crowd is large.
#[inline(always)]
pub(crate) fn reserve_gently<T>(items: &mut Vec<T>, additional: usize) {
    if items.capacity() - items.len() < additional {
        items.reserve_exact(additional.max(items.len() / 8).max(64));
    }
}
