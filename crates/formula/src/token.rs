//! Splits a formula into tokens.

use unicode_normalization::char::is_combining_mark;

use crate::syntax::{Kind, Name, name_key};
use crate::{Mistake, Number, Span};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    /// A number, text, dice, truth value or name.
    Value(Kind),
    /// An operator, a bracket or one of `and`, `or`, `not` and `if`, in its plainest spelling.
    Sign(&'static str),
    End,
}

/// Each spelling with its meaning, the longer of two that start alike first. Word processors and
/// spreadsheets put in the unusual ones.
const SIGNS: &[(&str, &str)] = &[
    ("..", ".."),
    ("==", "="),
    ("!=", "!="),
    ("<>", "!="),
    ("≠", "!="),
    ("<=", "<="),
    ("≤", "<="),
    (">=", ">="),
    ("≥", ">="),
    ("+=", "+="),
    ("-=", "-="),
    ("−=", "-="),
    ("*=", "*="),
    ("×=", "*="),
    ("=", "="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("−", "-"),
    ("–", "-"),
    ("*", "*"),
    ("×", "*"),
    ("·", "*"),
    ("/", "/"),
    ("÷", "/"),
    ("^", "^"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    (",", ","),
];

pub(crate) const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// The tokens of `text[within]`, ending in [`Token::End`].
pub(crate) fn tokens(text: &str, within: Span) -> Result<Vec<(Token, Span)>, Mistake> {
    let (mut tokens, mut start) = (Vec::new(), within.start);
    loop {
        let rest = text[start..within.end].trim_start();
        start = within.end - rest.len();
        let Some(first) = rest.chars().next() else {
            let end = tokens.last().map_or(within.start, |(_, span): &(Token, Span)| span.end);
            tokens.push((Token::End, end..end));
            return Ok(tokens);
        };
        let (token, length) = if QUOTES.contains(&first) {
            quoted(rest, start)?
        } else if let Some((typed, sign)) = SIGNS.iter().find(|sign| rest.starts_with(sign.0)) {
            (Token::Sign(sign), typed.len())
        } else if is_word_char(first) || first == '.' {
            let word = &rest[..word_length(rest)];
            let mut token = word_token(word, start..start + word.len())?;
            // `d6!=3` is a comparison.
            let is_marked =
                rest[word.len()..].strip_prefix('!').is_some_and(|r| !r.starts_with('='));
            let mut length = word.len();
            if let Token::Value(Kind::Dice { explodes, .. }) = &mut token {
                (*explodes, length) = (is_marked, length + usize::from(is_marked));
            }
            (token, length)
        } else {
            return Err(stray(first, start));
        };
        tokens.push((token, start..start + length));
        start += length;
    }
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// A word runs through single dots, as in `1.5` and `foe.hp`, but not through `..`.
fn word_length(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| match c {
        '.' => text[at..].starts_with(".."),
        _ => !is_word_char(c),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn quoted(text: &str, start: usize) -> Result<(Token, usize), Mistake> {
    let mut quotes = text.match_indices(QUOTES);
    let (Some((_, open)), Some((end, close))) = (quotes.next(), quotes.next()) else {
        let span = start..start + text.len();
        return Err(Mistake::new(&span, "this quote is never closed", "end the text with \""));
    };
    Ok((Token::Value(Kind::Text(text[open.len()..end].to_owned())), end + close.len()))
}

fn word_token(word: &str, span: Span) -> Result<Token, Mistake> {
    let lower = word.to_lowercase();
    if let Some(sign) = ["and", "or", "not", "if"].into_iter().find(|&sign| sign == lower) {
        return Ok(Token::Sign(sign));
    }
    Ok(Token::Value(if let Ok(truth) = lower.parse() {
        Kind::Truth(truth)
    } else if let Some(dice) = dice(&lower) {
        dice
    } else if word.starts_with(|c: char| c.is_numeric() || c == '.') {
        Kind::Number(number(word, &span)?)
    } else {
        Kind::Name(name(word, span)?)
    }))
}

fn digits(text: &str) -> Option<i64> {
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    // A count too large for the type is still too large for a roll, and is refused as such.
    is_digits.then(|| text.parse().unwrap_or(i64::MAX))
}

fn dice(word: &str) -> Option<Kind> {
    let (count, rest) = word.split_once('d')?;
    let count = if count.is_empty() { 1 } else { digits(count)? };
    let kept = |text: &str| if text.is_empty() { Some(1) } else { digits(text) };
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, keep)), _) => (sides, Some(kept(keep)?)),
        (_, Some((sides, keep))) => (sides, Some(-kept(keep)?)),
        _ => (rest, None),
    };
    Some(Kind::Dice { count, sides: digits(sides)?, keep, explodes: false })
}

fn number(word: &str, span: &Span) -> Result<Number, Mistake> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let all = format!("{whole}{fraction}");
    if digits(&all).is_none() {
        let cure = "write numbers like 12 or 1.5 and dice like 2d6, with * to multiply";
        return Err(Mistake::new(span, "this is neither a number nor dice", cure));
    }
    let scale = u32::try_from(fraction.len()).ok().and_then(|places| 10_i128.checked_pow(places));
    (all.parse().ok().zip(scale))
        .and_then(|(digits, scale)| Number::fraction(digits, scale))
        .ok_or_else(|| Mistake::new(span, "this number is too long", "use at most 30 digits"))
}

fn name(word: &str, span: Span) -> Result<Name, Mistake> {
    let (owner, typed) = word.split_once('.').map_or((None, word), |(a, b)| (Some(a), b));
    if typed.is_empty() || typed.contains('.') {
        let cure = "write one name after one dot, like foe.hp";
        return Err(Mistake::new(&span, "this is not a name", cure));
    }
    Ok(Name { owner: owner.map(name_key), key: name_key(typed), typed: typed.to_owned(), span })
}

fn stray(character: char, start: usize) -> Mistake {
    let cure = match character {
        '&' => "write and",
        '|' => "write or",
        '!' => "write not, or for exploding dice, put it right after them, like d6!",
        ';' => "part a function's arguments with commas; only statements are parted by ;",
        '\'' | '‘' | '’' => "put text in double quotes",
        '[' | ']' | '{' | '}' => "use round brackets",
        '?' | ':' => "write if(test, a, b)",
        '…' => "write a range with two dots, like 9..18",
        _ => "remove it",
    };
    let span = start..start + character.len_utf8();
    Mistake::new(&span, format!("{character} has no meaning in a formula"), cure)
}
