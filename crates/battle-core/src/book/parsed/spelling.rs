//! Reads a cell that is one number, range or formula, in any spelling that attack files accept.

use std::ops::RangeInclusive;
use std::sync::Arc;

use battle_formula::{Binary, Expr, Kind, MAX_CHARS, Mistake, Name, Number, Unary, parse};
use battle_table::{Cell, Decimal, check_name};

use super::placed::Placed;
use crate::Damage;
use crate::damage::{Misspelling, plain_range};
use crate::entry::Entry;

/// A formula and the cell that holds it.
#[derive(Clone, Debug)]
pub struct Written {
    pub expr: Expr,
    pub entry: Arc<Entry>,
}

impl Written {
    pub fn placed(&self) -> Placed<'_> {
        Placed { expr: &self.expr, entry: &self.entry, before: &[] }
    }
}

/// Refuses a cell that no column could read.
pub fn check(entry: &Entry) -> Result<(), Mistake> {
    match (&entry.flaw, entry.text.char_indices().nth(MAX_CHARS)) {
        (Some((problem, cure)), _) => Err(entry.mistake(problem, cure)),
        (None, Some((start, _))) => {
            let problem = "the cell is past the limit of 4,000 characters";
            Err(Mistake::new(&(start..entry.text.len()), problem, "shorten it"))
        }
        (None, None) => Ok(()),
    }
}

pub fn name(entry: &Entry) -> Result<String, Mistake> {
    check(entry)?;
    let name = entry.words();
    check_name(&name)
        .map_err(|problem| entry.mistake(format!("the name {problem}"), "type one"))?;
    Ok(name)
}

pub fn whole(entry: &Entry, range: RangeInclusive<i64>) -> Result<i64, Mistake> {
    check(entry)?;
    let cure = format!("use a whole number from {} to {}", range.start(), range.end());
    if entry.text.is_empty() {
        return Err(entry.mistake("the cell is empty", cure));
    }
    Cell::new("", 0, "", &entry.text).whole(range).map_err(|error| {
        let is_number = Decimal::parse(&entry.text).is_some_and(|n| n.may_be_thousands());
        entry.mistake(error.problem(), if is_number { error.cure() } else { &cure })
    })
}

/// The cell's number, if it is one. `1,000` could be two things, and is refused.
fn decimal(entry: &Entry, text: &str) -> Result<Option<(Number, bool)>, Mistake> {
    let Some(decimal) = Decimal::parse(text) else { return Ok(None) };
    // `(100,105,110)` is a list of rolls sooner than an accountant's negative number.
    if text.matches(',').count() > 1 && Damage::parse(text).is_ok() {
        return Ok(None);
    }
    // Nobody groups digits with a point in 1.125, or pads a decimal with zeros as in 1,500.
    let is_doubtful = text.ends_with('0') || text.contains(',');
    if decimal.may_be_thousands() && is_doubtful && !entry.is_number && !decimal.is_percent() {
        let problem = "this could have a decimal mark or a thousands separator";
        return Err(entry.mistake(problem, "write it like 1500 or 1.5"));
    }
    Ok(exact(decimal, 1).map(|number| (number, decimal.is_percent())))
}

/// The number over `scale`. The 15 digits that a spreadsheet keeps of `=4/3` are 4/3.
fn exact(decimal: Decimal, scale: i128) -> Option<Number> {
    let (numerator, denominator) = decimal.fraction();
    Number::fraction(numerator, denominator * scale)
}

fn literal(entry: &Entry, kind: Kind) -> Expr {
    Expr { kind, span: entry.span() }
}

fn number(entry: &Entry, (number, is_percent): (Number, bool)) -> Expr {
    let number = literal(entry, Kind::Number(number));
    if is_percent { literal(entry, Kind::Unary(Unary::Percent, number.into())) } else { number }
}

/// The cell as a number, a range or a date, none of which is read as a formula would be.
pub fn whole_cell(entry: &Entry) -> Result<Option<Expr>, Mistake> {
    check(entry)?;
    if let Some(found) = decimal(entry, &entry.text)? {
        Ok(Some(number(entry, found)))
    } else if let Some((low, high)) = plain_range(&entry.text) {
        let ends = [low, high].map(|end| number(entry, (Number::whole(end), false)));
        Ok(Some(literal(entry, Kind::Range(ends.into()))))
    } else if is_date(&entry.text) {
        Err(entry.mistake(
            "this looks like a range or a fraction that a spreadsheet turned into a date",
            "format the column as text and retype it, or write a range like 9..18",
        ))
    } else {
        Ok(None)
    }
}

pub fn formula(entry: &Entry) -> Result<Expr, Mistake> {
    whole_cell(entry)?.map_or_else(|| parse_text(entry), Ok)
}

/// A formula, or failing that, a roll such as `1d8+5 slashing` or `(84, 85, 87)`.
pub fn parse_text(entry: &Entry) -> Result<Expr, Mistake> {
    // A leading apostrophe is how a spreadsheet is told that a cell is text.
    parse(
        &entry
            .text
            .strip_prefix('\'')
            .map_or_else(|| entry.text.clone(), |rest| format!(" {rest}")),
    )
    .or_else(|mistake| match Damage::parse(&entry.text) {
        // In a stat, `5 fire` is text.
        Ok(damage) if damage.to_string().parse::<u32>().is_err() => {
            Ok(damage.formula(&entry.span()))
        }
        Ok(_) | Err(Misspelling::Unknown | Misspelling::Date) => Err(mistake),
        Err(misspelling) => {
            let (problem, cure) = misspelling.words();
            Err(entry.mistake(format!("this {problem}"), cure))
        }
    })
}

/// Damage, Heal or Hits, which count whole things and are never negative.
pub fn amount(entry: &Entry) -> Result<Expr, Mistake> {
    match Decimal::parse(&entry.text) {
        // An accountant's negative number, or a formula in needless brackets.
        Some(_) if entry.text.starts_with('(') => parse_text(entry),
        Some(decimal)
            if decimal.may_be_thousands() && !entry.is_number && !decimal.is_percent() =>
        {
            whole(entry, 0..=i64::MAX).map(|value| number(entry, (Number::whole(value), false)))
        }
        _ => formula(entry).or_else(|mistake| {
            let fixed = Damage::parse(&entry.text).ok().filter(|_| check(entry).is_ok());
            fixed.map(|damage| damage.formula(&entry.span())).ok_or(mistake)
        }),
    }
}

/// `1.5`, `x1.5`, `150%` or a formula.
pub fn multiplier(entry: &Entry) -> Result<Expr, Mistake> {
    check(entry)?;
    let Some(plain) = Decimal::parse(entry.text.trim_matches(['x', 'X', '×'])) else {
        return formula(entry);
    };
    let scale = if plain.is_percent() { 100 } else { 1 };
    let factor = exact(plain, scale);
    let is_signed = entry.text.trim_start_matches('\'').starts_with(['+', '＋']);
    match factor {
        Some(factor) if is_signed || (plain.is_percent() && factor < Number::ONE) => {
            let more = factor.checked_add(Number::ONE).unwrap_or(factor);
            let problem = format!("{} could be added to the damage, or multiply it", entry.text);
            Err(entry.mistake(problem, format!("write {more} to add it, or {factor}")))
        }
        Some(factor) => Ok(number(entry, (factor, false))),
        None => formula(entry),
    }
}

/// What a plain percentage or fraction in Accuracy or CritChance comes to, if the cell is one.
pub fn share(entry: &Entry) -> Result<Option<Number>, Mistake> {
    check(entry)?;
    let share = if entry.text.trim_start_matches('\'').starts_with(['+', '＋']) {
        None
    } else if let Some(percent) = Decimal::parse(&entry.text) {
        exact(percent, 100)
    } else if let Ok(Expr { kind: Kind::Chain(above, rest), .. }) = parse_text(entry)
        && let (Kind::Number(above), [(Binary::Divide, below)]) = (above.kind, &rest[..])
        && let Kind::Number(below) = below.kind
    {
        Some(above.checked_div(below).unwrap_or(Number::whole(2)))
    } else {
        None
    };
    match share {
        Some(share) if !(Number::ZERO..=Number::ONE).contains(&share) => Err(entry.mistake(
            "this is not a chance",
            "use a percentage from 0 to 100, or a fraction up to 1",
        )),
        share => Ok(share),
    }
}

/// The condition that holds with the chance `share`.
pub fn chance_of(entry: &Entry, share: Number) -> Expr {
    let name =
        Name { owner: None, key: "chance".into(), typed: "chance".into(), span: entry.span() };
    literal(entry, Kind::Call(name, vec![number(entry, (share, false))]))
}

/// `18-Sep`, `Sep 18`, `9/18/26`, `2026-09-18` or `9月18日`. Most would pass for arithmetic.
fn is_date(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
                          november december";
    let day = text
        .split_whitespace()
        .take_while(|part| !part.contains(':'))
        .collect::<Vec<_>>()
        .join(" ");
    let parts: Vec<_> = day.split(['-', '/', '.', ' ', ',']).collect();
    let within = |part: &str, most: u32| {
        part.bytes().all(|b| b.is_ascii_digit())
            && part.parse().is_ok_and(|n: u32| (1..=most).contains(&n))
    };
    let is_year = |part: &str| part.len() == 4 && within(part, 2199) && !within(part, 1899);
    let is_month = |part: &str| {
        part.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&part.to_lowercase()))
    };
    match parts[..] {
        _ if text.contains('月') && text.starts_with(|c: char| c.is_ascii_digit()) => true,
        [a, b] => (within(a, 31) && is_month(b)) || (is_month(a) && within(b, 99)),
        [a, b, c] if is_year(a) => within(b, 12) && within(c, 31),
        [a, b, c] => {
            let is_short_year = c.len() == 2 && (20..100).contains(&c.parse().unwrap_or(0));
            within(a, 31) && (within(b, 31) || is_month(b)) && (is_year(c) || is_short_year)
        }
        _ => false,
    }
}
