use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::document::{DECIMAL_COMMA, is_not_finite, quoted, wrong_case};
use crate::expr::Comparison;
use crate::value::limits::MAX_EXPRESSION_TERMS;

/// Words that no key, belief, parameter or enum value may be named.
pub(crate) const RESERVED_WORDS: [&str; 8] = ["and", "or", "not", "is", "true", "false", "null", "self"];

/// Here and among the other symbols, a longer one comes before its prefixes.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
const SYMBOLS: [&str; 14] = ["+=", "-=", "=", "+", "-", "*", "/", "%", "(", ")", "[", "]", ",", "."];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    Number { value: f64, is_whole: bool },
    Compare(Comparison),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Lexeme<'a> {
    pub token: Token<'a>,
    pub span: Range<usize>,
}

/// Some bytes of an expression, and what is wrong with them.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(is_xid_continue)
}

fn starts_word(character: char) -> bool {
    character == '_' || is_xid_start(character)
}

/// The last token is always `End`.
pub(crate) fn tokenize(text: &str) -> Result<Vec<Lexeme<'_>>, Fault> {
    if is_not_finite(text) {
        let message = format!("expected a value, found {}, which is not finite", quoted(text));
        return Err(Fault { span: 0..text.len(), message });
    }
    let mut lexemes = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) =
            first_token(rest).map_err(|(length, message)| Fault { span: start..start + length, message })?;
        // Brackets and commas are tokens but not terms.
        if lexemes.len() > 4 * MAX_EXPRESSION_TERMS {
            return Err(Fault { span: start..start + length, message: super::term::too_long() });
        }
        lexemes.push(Lexeme { token, span: start..start + length });
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    lexemes.push(Lexeme { token: Token::End, span: end..end });
    Ok(lexemes)
}

fn first_token(text: &str) -> Result<(Token<'_>, usize), (usize, String)> {
    let is_digit = |character: char| character.is_ascii_digit();
    if text.starts_with(starts_word) {
        let length = text.find(|character| !is_xid_continue(character)).unwrap_or(text.len());
        return Ok((Token::Word(&text[..length]), length));
    }
    if text.strip_prefix('.').unwrap_or(text).starts_with(is_digit) {
        return number(text);
    }
    let comparisons =
        COMPARISONS.into_iter().map(|(symbol, comparison)| (symbol, Token::Compare(comparison)));
    let mut symbols = comparisons.chain(SYMBOLS.map(|symbol| (symbol, Token::Symbol(symbol))));
    if let Some((symbol, token)) = symbols.find(|(symbol, _)| text.starts_with(symbol)) {
        return Ok((token, symbol.len()));
    }
    let first = text.chars().next().unwrap_or_default();
    let length = if text.starts_with("&&") || text.starts_with("||") { 2 } else { first.len_utf8() };
    let written = quoted(&text[..length]);
    let message = match first {
        '&' => format!("{written} is not an operator here; write `and`"),
        '|' => format!("{written} is not an operator here; write `or`"),
        '!' => format!("{written} is not an operator here; write `not`"),
        '“' | '”' | '„' | '‘' | '’' => "curly quotes do not quote anything; remove them".to_owned(),
        '"' | '\'' => "an expression holds no quoted text; write an enum's value as a bare word".to_owned(),
        _ => format!("unexpected character {written} (U+{:04X})", u32::from(first)),
    };
    Err((length, message))
}

fn number(text: &str) -> Result<(Token<'_>, usize), (usize, String)> {
    let mut previous = ' ';
    let length = text.find(|character: char| {
        let is_exponent_sign = matches!((previous, character), ('e' | 'E', '+' | '-'));
        previous = character;
        !(is_xid_continue(character) || character == '.' || is_exponent_sign)
    });
    let written = &text[..length.unwrap_or(text.len())];
    match written.parse::<f64>() {
        Ok(value) if (value as f32).is_finite() => {
            Ok((Token::Number { value, is_whole: written.parse::<i32>().is_ok() }, written.len()))
        }
        Ok(_) => Err((written.len(), format!("{} is too large for a float", quoted(written)))),
        Err(_) => Err((written.len(), format!("{} is not a number", quoted(written)))),
    }
}

/// The fault of a comma that stands between two digits where no comma belongs.
pub(crate) fn decimal_comma(lexemes: &[Lexeme], comma: usize) -> Option<Fault> {
    let [before, middle, after] = lexemes.get(comma.checked_sub(1)?..comma + 2)? else { return None };
    let tokens = (before.token, middle.token, after.token);
    let is_number = matches!(tokens, (Token::Number { .. }, Token::Symbol(","), Token::Number { .. }));
    (is_number && before.span.end + 1 == after.span.start)
        .then(|| Fault { span: before.span.start..after.span.end, message: DECIMAL_COMMA.to_owned() })
}

/// The fault of the first word that would be a keyword in lower case.
pub(crate) fn miscased_keyword(lexemes: &[Lexeme]) -> Option<Fault> {
    lexemes.iter().find_map(|lexeme| {
        let Token::Word(word) = lexeme.token else { return None };
        let mut keywords = ["and", "or", "not", "is", "set", "true", "false"].into_iter();
        let right = keywords.find(|keyword| *keyword != word && keyword.eq_ignore_ascii_case(word))?;
        Some(Fault { span: lexeme.span.clone(), message: wrong_case(word, right) })
    })
}
