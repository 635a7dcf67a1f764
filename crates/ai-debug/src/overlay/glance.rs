//! Shortens a row for a label.

const DECIMALS: usize = 3;

/// Without backticks, and with long fractions rounded.
pub(super) fn at_a_glance(text: &str) -> String {
    let is_of_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '_');
    let mut short = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !is_of_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_of_word(letter));
        let is_long = word.split_once('.').is_some_and(|(_, fraction)| fraction.len() > DECIMALS);
        match is_long.then(|| word.parse::<f64>().ok()).flatten() {
            Some(number) => short += &crate::snapshot::rounded(number),
            None => short += word,
        }
        short += piece[word.len()..].trim_end_matches('`');
    }
    short
}

#[cfg(test)]
#[test]
fn only_backticks_and_long_fractions_change() {
    assert_eq!(
        at_a_glance("> é.near: -7.3007813 (`a_1.23456 < 2.50`; at [0.99999, 0.0000123, 12345678])"),
        "> é.near: -7.301 (a_1.23456 < 2.50; at [1, 1.23e-5, 12345678])"
    );
}
