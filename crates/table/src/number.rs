//! Numbers as people and spreadsheets write them.

/// Thirty digits, scaled by a hundred for a percentage, still fit an `i128`.
const MAX_DIGITS: usize = 30;

/// A number exactly as written: `33,5%` is 335/10 and a percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    numerator: i128,
    denominator: i128,
    percent: bool,
    may_be_thousands: bool,
}

impl Decimal {
    /// The digits, with their sign.
    pub fn numerator(&self) -> i128 {
        self.numerator
    }

    /// A power of ten, at most 10^30.
    pub fn denominator(&self) -> i128 {
        self.denominator
    }

    /// Whether it was written with a `%`, which leaves the value as written.
    pub fn is_percent(&self) -> bool {
        self.percent
    }

    /// Whether it was written like `1,000` or `1.000`, where the mark could group thousands.
    pub fn may_be_thousands(&self) -> bool {
        self.may_be_thousands
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// The numerator and denominator of what it stands for. A spreadsheet keeps 15 digits of `=4/3`,
    /// so that many or more, if they are those of a simple fraction, are that fraction.
    pub fn fraction(&self) -> (i128, i128) {
        let is_cut_short = self.numerator.abs() >= 10_i128.pow(12) && self.denominator > 1;
        let simple = is_cut_short.then(|| simple_fraction(self.to_f64())).flatten();
        // A fraction whose digits come to an end would have been written out.
        let never_ends = |&(_, below): &(i128, i128)| 10_i128.pow(30) % below != 0;
        let is_modest = |&(above, below): &(i128, i128)| above.abs() * below < 10_i128.pow(10);
        simple.filter(is_modest).filter(never_ends).unwrap_or((self.numerator, self.denominator))
    }

    /// Reads a number in any form that a cell may hold.
    pub fn parse(text: &str) -> Option<Self> {
        parse(text).ok()
    }
}

/// The simplest fraction that is `value` to about 15 digits, by continued fractions. `None` for a
/// whole number, or if no fraction of a modest size is that close.
pub(crate) fn simple_fraction(value: f64) -> Option<(i128, i128)> {
    let (mut previous, mut current, mut rest) = ((0.0, 1.0), (1.0, 0.0), value.abs());
    while current.1 < 1e9 {
        let whole = rest.floor();
        let next = (whole * current.0 + previous.0, whole * current.1 + previous.1);
        (previous, current, rest) = (current, next, (rest - whole).recip());
        let (numerator, denominator) = (f64::copysign(current.0, value), current.1);
        if (numerator / denominator - value).abs() <= 1e-14 * value.abs() {
            let is_fraction = denominator > 1.0 && denominator < 1e15;
            return is_fraction.then_some((numerator as i128, denominator as i128));
        }
    }
    None
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    NotANumber,
    TooManyDigits,
}

pub(crate) fn parse(text: &str) -> Result<Decimal, NumberError> {
    let text: String = text.chars().map(narrow).collect();
    // A leading apostrophe is how a spreadsheet is told that `+100` is no formula.
    let text = text.trim().trim_start_matches('\'');
    // Turkish puts the percent sign first.
    let (percent, text) = match text.strip_suffix('%').or_else(|| text.strip_prefix('%')) {
        Some(rest) => (true, rest.trim()),
        None => (false, text),
    };
    let (negative, text) = split_sign(text);
    let (text, exponent) = match text.split_once(['e', 'E']) {
        Some((text, exponent)) => (text, exponent.parse::<i16>().or(Err(NumberError::NotANumber))?),
        None => (text, 0),
    };
    let (whole, fraction) = split_decimal_mark(text);
    let may_be_thousands = fraction.len() == 3 && exponent == 0 && is_first_group(whole);
    let digits = ungroup(whole).ok_or(NumberError::NotANumber)? + fraction;
    if digits.is_empty() || !is_digits(&digits) {
        return Err(NumberError::NotANumber);
    }
    let scale = fraction.len() as i64 - i64::from(exponent);
    let (added_zeros, scale) = ((-scale).max(0) as usize, scale.max(0) as usize);
    if digits.trim_start_matches('0').len() + added_zeros > MAX_DIGITS || scale > MAX_DIGITS {
        return Err(NumberError::TooManyDigits);
    }
    let size = digits.parse::<i128>().or(Err(NumberError::TooManyDigits))?;
    let size = size * 10_i128.pow(added_zeros as u32);
    let numerator = if negative { -size } else { size };
    Ok(Decimal { numerator, denominator: 10_i128.pow(scale as u32), percent, may_be_thousands })
}

/// East Asian keyboards type digits and signs in a full-width form.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c }
}

fn split_sign(text: &str) -> (bool, &str) {
    const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '—', '‐', '‑'];
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match text.strip_prefix(MINUS_SIGNS).or(in_brackets) {
        Some(rest) => (true, rest.trim()),
        None => (false, text.strip_prefix('+').unwrap_or(text).trim()),
    }
}

/// The last `.` or `,` is the decimal mark, unless it repeats as in `1,000,000`.
fn split_decimal_mark(text: &str) -> (&str, &str) {
    match text.rfind(['.', ',']) {
        Some(at) if !text[..at].contains(&text[at..=at]) => (&text[..at], &text[at + 1..]),
        _ => (text, ""),
    }
}

/// Removes thousands separators, if they stand every three digits.
fn ungroup(whole: &str) -> Option<String> {
    let groups: Vec<_> =
        whole.split(|c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace()).collect();
    let regular = groups.len() == 1
        || is_first_group(groups[0]) && groups[1..].iter().all(|group| group.len() == 3);
    regular.then(|| groups.concat())
}

fn is_first_group(text: &str) -> bool {
    (1..=3).contains(&text.len()) && is_digits(text) && !text.starts_with('0')
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
