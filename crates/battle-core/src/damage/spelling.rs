//! Reads a damage as people, stat blocks and damage calculators write it.

use super::roll::{MAX_DICE, Roll, Throw};
use crate::MAX_VALUE;

/// What may follow a roll. Any word will not do, since `2d6 twice` is not `2d6`.
const KINDS: &str = "damage dmg acid arcane bleed bludgeoning bug chaos cold dark dragon earth \
    electric electricity energy fairy fighting fire flying force frost ghost grass ground holy ice \
    light lightning magic magical mental nature necrotic normal physical piercing poison psychic \
    radiant rock shadow slashing sonic spirit steel thunder unholy vitality void water wind";

/// Why some text is no damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misspelling {
    Unknown,
    Date,
    Backwards,
    /// A range is mixed with dice, where it would be taken for a subtraction.
    RangeOfDice,
    KeepsTooMany,
    WrongAverage,
    TooLarge,
    TooWide,
    TooSlow,
}

impl Misspelling {
    /// The problem, to follow the text, and the cure.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unknown => ("is not a damage", "write it like 40, 9-18, 2d6+3 or (84, 85, 87)"),
            Self::Date => (
                "looks like a range that a spreadsheet turned into a date",
                "format the column as text and retype it, or write it like 9..18",
            ),
            Self::Backwards => ("is a range that runs backwards", "put the lower number first"),
            Self::RangeOfDice => {
                ("mixes a range with dice", "write dice and one number, like 1d4+1d10+8")
            }
            Self::KeepsTooMany => {
                ("cannot keep that many dice", "keep from 1 to as many as are rolled, like 2d20kh1")
            }
            Self::WrongAverage => (
                "starts with a number that is not the average of its dice",
                "mend whichever is wrong, or write the dice alone",
            ),
            Self::TooLarge => ("is out of range", "keep the highest roll to 1000000"),
            Self::TooWide => {
                ("is past the limit of 100 dice or 10,000 values", "use a narrower roll")
            }
            Self::TooSlow => {
                ("keeps too many large dice to work out", "keep fewer, or smaller ones")
            }
        }
    }
}

/// A roll, and its plainest spelling.
type Spelt = (Roll, String);

pub fn read(text: &str) -> Result<Spelt, Misspelling> {
    let text = text.trim().trim_start_matches('\'').to_lowercase().replace(['–', '—', '−'], "-");
    let spelt = match (list(&text), &parts(&text)[..]) {
        (Some(list), _) => Ok(list),
        (None, [only]) => part(only),
        (None, several) => sum(several),
    };
    match spelt {
        Err(Misspelling::Unknown) if looks_like_a_date(&text) => Err(Misspelling::Date),
        spelt => within_limits(spelt?),
    }
}

fn within_limits((roll, text): Spelt) -> Result<Spelt, Misspelling> {
    if roll.ends()[1] > MAX_VALUE.into() {
        Err(Misspelling::TooLarge)
    } else if roll.is_too_wide() {
        Err(Misspelling::TooWide)
    } else if roll.is_too_slow() {
        Err(Misspelling::TooSlow)
    } else {
        Ok((roll, text))
    }
}

/// `(84, 85, 85, 87)`. A leading zero shows that the commas group thousands instead.
fn list(text: &str) -> Option<Spelt> {
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let items = between('(', ')').or(between('[', ']'))?.split([',', ';']).map(str::trim);
    let values = items.map(|item| number(item).filter(|_| item == "0" || !item.starts_with('0')));
    let values = values.collect::<Option<Vec<_>>>().filter(|values| values.len() > 1)?;
    let text = values.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    Some((Roll::OneOf(values), format!("({text})")))
}

/// The rolls of `1d8+5 slashing plus 2d6 fire`, without their kinds.
fn parts(text: &str) -> Vec<String> {
    let is_kind = |word: &str| KINDS.split(' ').any(|kind| kind == word.trim_end_matches('.'));
    let (mut parts, mut words, mut has_kind) = (Vec::new(), Vec::new(), false);
    for word in text.split_whitespace() {
        if word == "plus" || (word == "+" && has_kind) {
            parts.push(std::mem::take(&mut words).join(" "));
            has_kind = false;
        } else if is_kind(word) && !words.is_empty() {
            has_kind = true;
        } else if has_kind {
            return vec![text.to_owned()];
        } else {
            words.push(word);
        }
    }
    parts.push(words.join(" "));
    parts
}

fn sum(parts: &[String]) -> Result<Spelt, Misspelling> {
    let (mut throws, mut bonus) = (Vec::new(), 0);
    for text in parts {
        let (Roll::Sum(more, added), _) = part(text)? else { return Err(Misspelling::Unknown) };
        throws.extend(more);
        bonus += added;
        if throws.len() as i64 > MAX_DICE {
            return Err(Misspelling::TooWide);
        }
    }
    let dice = throws.iter().map(|Throw { count, sides, keep }| match keep {
        None => format!("{count}d{sides}"),
        Some(keep) => {
            format!("{count}d{sides}k{}{}", if *keep < 0 { 'l' } else { 'h' }, keep.abs())
        }
    });
    let text = match (dice.collect::<Vec<_>>().join("+"), bonus) {
        (dice, _) if dice.is_empty() => bonus.to_string(),
        (dice, 0) => dice,
        (dice, _) => format!("{dice}{bonus:+}"),
    };
    Ok((Roll::Sum(throws, bonus), text))
}

/// A number, a range, dice, or dice in brackets after their average.
fn part(text: &str) -> Result<Spelt, Misspelling> {
    if let Some(amount) = number(text) {
        Ok((Roll::Sum(Vec::new(), amount), amount.to_string()))
    } else if let Some((low, high)) = plain_range(text) {
        let die = Throw { count: 1, sides: high - low + 1, keep: None };
        let spelt = (Roll::Sum(vec![die], low - 1), format!("{low}-{high}"));
        (low <= high).then_some(spelt).ok_or(Misspelling::Backwards)
    } else if let Some((before, inside)) = text.strip_suffix(')').and_then(|t| t.split_once('(')) {
        let average = number(before).ok_or(Misspelling::Unknown)?;
        let (roll, text) = within_limits(dice(inside)?)?;
        let mean: f64 = roll.chances().map(|(total, p)| f64::from(total) * p.to_f64()).sum();
        // Otherwise `2 (1d6)` could as well mean twice the roll.
        let is_average = (mean - average as f64).abs() < 0.999;
        is_average.then_some((roll, text)).ok_or(Misspelling::WrongAverage)
    } else {
        dice(text)
    }
}

fn with_plain_dashes(text: &str) -> String {
    let plain = text.trim_start_matches('\'').to_lowercase().replace(['–', '—', '−'], "-");
    plain.replace("..", "-").replace(" to ", "-")
}

/// The ends of a range such as `9-18` or `9 to 18`, which may run backwards.
pub fn plain_range(text: &str) -> Option<(i64, i64)> {
    let plain = with_plain_dashes(text);
    let (low, high) = plain.split_once('-')?;
    Some((number(low)?, number(high)?))
}

/// Digits alone. A huge number is cut to one that is still out of range but cannot overflow.
fn number(text: &str) -> Option<i64> {
    let text = text.trim();
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse::<u32>().unwrap_or(u32::MAX).into())
}

/// A sum such as `2d6+d4-1`.
fn dice(text: &str) -> Result<Spelt, Misspelling> {
    let plain = with_plain_dashes(text);
    let (mut throws, mut numbers) = (Vec::new(), Vec::new());
    for term in plain.replace('-', "+-").split('+').map(str::trim) {
        if term.contains('d') {
            throws.push(throw(term).ok_or(Misspelling::Unknown)?);
        } else {
            let (sign, digits) = term.strip_prefix('-').map_or((1, term), |digits| (-1, digits));
            numbers.push(sign * number(digits).ok_or(Misspelling::Unknown)?);
        }
    }
    let can_keep = |throw: &Throw| throw.keep.is_none_or(|n| (1..=throw.count).contains(&n.abs()));
    if throws.is_empty() {
        return Err(Misspelling::Unknown);
    } else if !throws.iter().all(can_keep) {
        return Err(Misspelling::KeepsTooMany);
    }
    let roll = Roll::Sum(throws, numbers.iter().sum());
    if roll.ends()[0] < 0 && (plain != text || numbers.len() > 1) {
        return Err(Misspelling::RangeOfDice);
    }
    Ok((roll, plain.split_whitespace().collect()))
}

/// `d6`, `2d6`, `2d20kh1` or `2d20kl`.
fn throw(term: &str) -> Option<Throw> {
    let or_one = |digits: &str| if digits.is_empty() { Some(1) } else { number(digits) };
    let (count, rest) = term.split_once('d')?;
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, keep)), _) => (sides, Some(or_one(keep)?.min(MAX_DICE + 1))),
        (_, Some((sides, keep))) => (sides, Some(-or_one(keep)?.min(MAX_DICE + 1))),
        _ => (rest, None),
    };
    let (count, sides) = (or_one(count)?.min(MAX_DICE + 1), number(sides)?);
    (count > 0 && sides > 0).then_some(Throw { count, sides, keep })
}

/// `18-Sep`, `Sep 18`, `9/18`, `2026-09-18`, `9月18日` and the like, in any language.
pub fn looks_like_a_date(text: &str) -> bool {
    let parts: Vec<_> =
        text.split(['-', '/', '.', ' ', ',', '月']).filter(|p| !p.is_empty()).collect();
    let numbers = parts.iter().filter(|part| number(part).is_some()).count();
    let is_month = |part: &&str| part.chars().count() >= 3 && part.chars().all(char::is_alphabetic);
    let has_month = parts.iter().any(is_month) && text.contains(['-', '/', '.']);
    let is_list = text.contains(['(', '[']) || text.matches(',').count() > 1;
    !is_list && (numbers >= 3 || (numbers >= 1 && (has_month || text.contains(['/', '月']))))
}
