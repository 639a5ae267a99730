//! The damage of a hit: a number, a range or dice.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;

use crate::{Error, MAX_VALUE, Probability};

/// The most values that one roll may have.
const MAX_SPREAD: u64 = 10_000;
const MAX_DICE: u64 = 100;

/// What a hit deals, written `40`, `9-18` (each equally likely) or `2d6+3`.
///
/// ```
/// let damage: battle_core::Damage = "2d6+3".parse()?;
/// assert_eq!((damage.least(), damage.most()), (5, 15));
/// # Ok::<(), battle_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    least: u32,
    /// The number of faces on each die. A range is one die.
    dice: Vec<u32>,
    text: String,
}

impl Damage {
    /// The same damage on every hit.
    pub fn fixed(amount: u32) -> Self {
        Self { least: amount, dice: Vec::new(), text: amount.to_string() }
    }

    /// The lowest roll.
    pub fn least(&self) -> u32 {
        self.least
    }

    /// The highest roll.
    pub fn most(&self) -> u32 {
        self.least + self.dice.iter().map(|faces| faces - 1).sum::<u32>()
    }

    /// Each roll with its chance, ascending.
    pub(crate) fn rolls(&self) -> impl Iterator<Item = (u32, Probability)> {
        let mut ways = vec![UBig::ONE];
        for faces in self.dice.iter().map(|&faces| faces as usize) {
            // Each new total is the sum of a sliding window of the old ones.
            let mut window = UBig::ZERO;
            let totals = (0..ways.len() + faces - 1).map(|total| {
                window += ways.get(total).unwrap_or(&UBig::ZERO);
                if total >= faces {
                    window -= &ways[total - faces];
                }
                window.clone()
            });
            ways = totals.collect();
        }
        let all: UBig = ways.iter().sum();
        (self.least..)
            .zip(ways)
            .map(move |(roll, ways)| (roll, Probability::share(ways, all.clone())))
    }

    /// Like `from_str`, with the problem and the cure apart so that a cell can word the error.
    pub(crate) fn parse(text: &str) -> Result<Self, (&'static str, &'static str)> {
        let plain = with_plain_dashes(text);
        let (least, dice, written) = if let Some(amount) = number(&plain) {
            (amount as i64, Vec::new(), amount.to_string())
        } else if let Some((low, high)) = range(&plain) {
            if low > high {
                return Err(("is a range that runs backwards", "put the lower number first"));
            }
            (low as i64, vec![high - low + 1], format!("{low}-{high}"))
        } else if let Some((least, dice)) = dice(&plain) {
            (least, dice, plain.split_whitespace().collect())
        } else if looks_like_a_date(&plain) {
            return Err((
                "looks like a range that a spreadsheet turned into a date",
                "format the column as text and retype it, or write it like 9..18",
            ));
        } else {
            return Err(("is not a damage", "write it like 40, 9-18 or 2d6+3"));
        };
        let spread: u64 = dice.iter().map(|faces| faces - 1).sum();
        if least < 0 {
            Err(("can roll negative damage", "raise it so that the lowest roll is 0 or more"))
        } else if least as u64 + spread > MAX_VALUE.into() {
            Err(("is out of range", "keep the highest roll to 1000000"))
        } else if spread >= MAX_SPREAD || dice.len() as u64 > MAX_DICE {
            Err(("is past the limit of 100 dice or 10,000 values", "use a narrower roll"))
        } else {
            let dice = dice.into_iter().map(|faces| faces as u32).collect();
            Ok(Self { least: least as u32, dice, text: written })
        }
    }
}

fn with_plain_dashes(text: &str) -> String {
    let plain = text.trim_start_matches('\'').to_lowercase().replace(['–', '—', '−'], "-");
    plain.replace("..", "-").replace(" to ", "-")
}

/// The ends of a range such as `9-18` or `9 to 18`, which may run backwards.
pub(crate) fn plain_range(text: &str) -> Option<(u64, u64)> {
    range(&with_plain_dashes(text))
}

/// Digits alone. A huge number is cut to one that is still out of range but cannot overflow.
fn number(text: &str) -> Option<u64> {
    let text = text.trim();
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse::<u32>().unwrap_or(u32::MAX).into())
}

fn range(text: &str) -> Option<(u64, u64)> {
    let (low, high) = text.split_once('-')?;
    Some((number(low)?, number(high)?))
}

/// The lowest roll and the dice of a sum such as `2d6+d4-1`.
fn dice(text: &str) -> Option<(i64, Vec<u64>)> {
    let (mut least, mut dice) = (0, Vec::new());
    for term in text.replace('-', "+-").split('+').map(str::trim) {
        if let Some((count, faces)) = term.split_once('d') {
            let count = if count.is_empty() { 1 } else { number(count)?.min(MAX_DICE + 1) };
            let faces = number(faces).filter(|&faces| faces > 0 && count > 0)?;
            dice.extend(std::iter::repeat_n(faces, count as usize));
            least += count as i64;
        } else if let Some(penalty) = term.strip_prefix('-') {
            least -= number(penalty)? as i64;
        } else {
            least += number(term)? as i64;
        }
    }
    (!dice.is_empty()).then_some((least, dice))
}

/// `18-Sep`, `Sep 18`, `9/18`, `2026-09-18`, `9月18日` and the like, in any language.
fn looks_like_a_date(text: &str) -> bool {
    let parts: Vec<_> =
        text.split(['-', '/', '.', ' ', ',', '月']).filter(|p| !p.is_empty()).collect();
    let numbers = parts.iter().filter(|part| number(part).is_some()).count();
    let is_month = |part: &&str| part.chars().count() >= 3 && part.chars().all(char::is_alphabetic);
    let has_month = parts.iter().any(is_month) && text.contains(['-', '/', '.']);
    numbers >= 3 || (numbers >= 1 && (has_month || text.contains(['/', '月'])))
}

impl FromStr for Damage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
            .map_err(|(problem, cure)| Error::invalid(format!("\"{text}\" {problem}"), cure))
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
