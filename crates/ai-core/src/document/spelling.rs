use super::quoted;

/// Longer words are compared by this many characters, which bounds the cost.
const COMPARED_LENGTH: usize = 64;

/// The candidate that `word` is most likely a misspelling of, if any is close.
///
/// Letter case counts for nothing, and two swapped letters as one slip. Among equals the first wins.
///
/// ```
/// use ai_core::internal::document::nearest_spelling;
///
/// assert_eq!(nearest_spelling("Helath", ["hunger", "health"]), Some("health"));
/// assert_eq!(nearest_spelling("ammo", ["hunger", "health"]), None);
/// ```
pub fn nearest_spelling<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded =
        |text: &str| -> String { text.chars().take(COMPARED_LENGTH).flat_map(char::to_lowercase).collect() };
    let word = folded(word);
    let length = word.chars().count();
    let mut allowed = length.div_ceil(3);
    let mut nearest = None;
    for candidate in candidates {
        let other = folded(candidate);
        let other_length = other.chars().count();
        if other_length.abs_diff(length) > allowed {
            continue;
        }
        let slips = strsim::osa_distance(&word, &other);
        if slips <= allowed && slips < length.max(other_length) {
            nearest = Some(candidate);
            let Some(fewer) = slips.checked_sub(1) else { break };
            allowed = fewer;
        }
    }
    nearest
}

pub(crate) fn wrong_case(written: &str, right: &str) -> String {
    format!("{} has the wrong letter case; write {}", quoted(written), quoted(right))
}
