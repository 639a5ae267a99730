//! A line as its words and numbers, whatever stands between them.

/// A run of letters, or a number with all that belongs to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    /// Such as `-7`, `225,396`, `.5`, `6.2E-8`, `11.1 %` or `1/9`.
    Number(&'t str),
}

const MINUS_SIGNS: [char; 2] = ['-', '−'];

pub fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut rest, mut follows_token) = (line, false);
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let (length, token): (_, Option<fn(_) -> _>) = match number_length(rest) {
                // In `HP-7` and `Prob.5` the mark only parts the two.
                Some(length) if first.is_ascii_digit() || !follows_token => {
                    (length, Some(Token::Number))
                }
                _ if first.is_alphabetic() => (
                    rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()),
                    Some(Token::Word),
                ),
                _ => (first.len_utf8(), None),
            };
            let text;
            (text, rest) = rest.split_at(length);
            // Nor is the last of a row of dots or dashes part of the number that they lead to.
            follows_token = token.is_some() || first == '.' || first == '-';
            if let Some(token) = token {
                return Some(token(text));
            }
        }
    })
}

fn number_length(text: &str) -> Option<usize> {
    fn after_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|r| r.len() < text.len())
    }
    let unsigned = text.strip_prefix(MINUS_SIGNS).unwrap_or(text);
    let mut rest = after_digits(unsigned.strip_prefix('.').unwrap_or(unsigned))?;
    while let Some(more) = rest.strip_prefix(['.', ',']).and_then(after_digits) {
        rest = more;
    }
    let exponent = rest.strip_prefix(['e', 'E']);
    let exponent = exponent.map(|power| power.strip_prefix(['+', '-', '−']).unwrap_or(power));
    rest = exponent.and_then(after_digits).unwrap_or(rest);
    let spaced = rest.trim_start_matches(' ');
    let below = spaced.strip_prefix('/').and_then(|below| after_digits(below.trim_start()));
    Some(text.len() - below.or(spaced.strip_prefix('%')).unwrap_or(rest).len())
}

/// Adds a word to a label that is being gathered, in a form that ignores letter case.
pub fn push_key(label: &mut String, word: &str) {
    match word.is_ascii() {
        true => label.extend(word.chars().map(|c| c.to_ascii_lowercase())),
        false => label.push_str(&battle_formula::name_key(word)),
    }
}

/// The digits of a whole number, with its sign, from the likes of `243`, `243.0` and `225,396`.
pub fn whole(number: &str) -> Option<String> {
    let digits = number.trim_start_matches(MINUS_SIGNS);
    let sign = if digits.len() < number.len() { "-" } else { "" };
    let digits = match digits.rsplit_once(['.', ',']) {
        // `5,000` is grouped, and `5.000` is not.
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => {
            let is_group = zeros.len() == 3 && (whole.contains('.') || digits.contains(','));
            if is_group { digits } else { whole }
        }
        _ => digits,
    };
    let groups: Vec<_> = digits.split(['.', ',']).collect();
    let is_regular = groups[1..].iter().all(|group| group.len() == 3)
        && (groups.len() == 1 || ((1..=3).contains(&groups[0].len()) && groups[0] != "0"));
    let plain = groups.concat();
    (is_regular && !plain.is_empty() && plain.bytes().all(|digit| digit.is_ascii_digit())).then(
        || match plain.trim_start_matches('0') {
            "" => "0".to_owned(),
            plain => format!("{sign}{plain}"),
        },
    )
}

/// Someone's text, cut short so that a runaway line cannot flood a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    match text.trim().char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("{}…", &text.trim()[..cut]),
        None => text.trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::Token::{Number, Word};
    use super::*;

    #[test]
    fn numbers_keep_what_belongs_to_them_and_no_more() {
        let found: Vec<_> = tokens("HP-7,PP:-7 a=.5; 6,2E-8e 11.1 % 1 / 9...3.").collect();
        let expected = [
            Word("HP"),
            Number("7"),
            Word("PP"),
            Number("-7"),
            Word("a"),
            Number(".5"),
            Number("6,2E-8"),
            Word("e"),
            Number("11.1 %"),
            Number("1 / 9"),
            Number("3"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn whole_numbers_may_be_grouped_or_padded() {
        for (text, expected) in [
            ("090", Some("90")),
            ("243.000000", Some("243")),
            ("-0", Some("0")),
            ("-7.0", Some("-7")),
            ("225.396", Some("225396")),
            ("5,000", Some("5000")),
            ("1.262.000", Some("1262000")),
            ("243.5", None),
            ("0.125", None),
            ("1e3", None),
        ] {
            assert_eq!(whole(text).as_deref(), expected, "{text}");
        }
    }
}
