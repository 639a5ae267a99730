//! Reads one row of an attack file.

use battle_table::{Cell, Decimal, Diagnostic, Row};
use dashu_ratio::RBig;

use super::beyond;
use super::columns::*;
use crate::attack::MAX_CRIT_MULTIPLIER;
use crate::damage::{Misspelling, looks_like_a_date};
use crate::{AttackSpec, Damage, MAX_LEVEL, MAX_VALUE, Probability};

pub fn attack(row: Row<'_>) -> Result<AttackSpec, Diagnostic> {
    let most = i64::from(MAX_VALUE);
    let or_zero = |column, range| row.get(column).map_or(Ok(0), |cell| cell.whole(range));
    let mut spec = AttackSpec::new(row.cell(&NAME)?.name()?, Damage::fixed(0));
    spec.pp = (or_zero(&PP, -most..=most)? - or_zero(&COST, -most..=most)?) as i32;
    spec.accuracy = chance(row.cell(&ACCURACY)?)?;
    if let Some(cell) = row.get(&DAMAGE) {
        spec.damage = damage(cell)?;
    }
    spec.first_usage = or_zero(&FIRST_USAGE, 0..=MAX_LEVEL.into())? as u32;
    if let Some(cell) = row.get(&CRIT_CHANCE) {
        spec.crit_chance = chance(cell)?;
    }
    if let Some(cell) = row.get(&CRIT_MULTIPLIER) {
        spec.crit_multiplier = multiplier(cell, spec.crit_chance.is_zero())?;
    }
    Ok(spec)
}

/// The cell at which [`attack`] refuses a row, if that is for holding a formula.
pub fn formula(row: Row<'_>) -> Option<Cell<'_>> {
    let refusal = attack(row).err()?;
    let mut columns = [ACCURACY, DAMAGE, CRIT_CHANCE, CRIT_MULTIPLIER].into_iter();
    let column = columns.find(|column| refusal.column() == Some(column.name()))?;
    row.get(&column).filter(|cell| beyond::is_formula(cell.text()))
}

fn ratio(number: Decimal) -> RBig {
    RBig::from_parts_signed(number.numerator().into(), number.denominator().into())
}

/// A percentage, or a fraction such as `2/3`.
fn chance(cell: Cell<'_>) -> Result<Probability, Diagnostic> {
    let plain = |text| Decimal::parse(text).filter(|number| !number.is_percent()).map(ratio);
    let fraction =
        cell.text().split_once('/').and_then(|(above, below)| plain(above).zip(plain(below)));
    if let Some((above, below)) = fraction {
        let share = (!below.is_zero()).then(|| above / below).and_then(Probability::from_ratio);
        return share.ok_or_else(|| cell.error("is not a chance", "use a fraction from 0 to 1"));
    }
    let percent = cell.decimal().map_err(|error| match beyond::refuse_formula(cell) {
        Some(refusal) => refusal,
        None if looks_like_a_date(cell.text()) => cell.error(
            "looks like a fraction that a spreadsheet turned into a date",
            "format the column as text and retype it, or write a percentage",
        ),
        None => error,
    })?;
    Probability::from_ratio(ratio(percent) / RBig::from(100))
        .ok_or_else(|| cell.error("is out of range", "use a percentage from 0 to 100"))
}

fn damage(cell: Cell<'_>) -> Result<Damage, Diagnostic> {
    let spelt = Damage::parse(cell.text());
    // The list `(84,85)` would pass for an accountant's negative number.
    if cell.decimal().is_ok() && !(spelt.is_ok() && cell.text().contains('(')) {
        return Ok(Damage::fixed(cell.whole(0..=MAX_VALUE.into())? as u32));
    }
    spelt.map_err(|misspelling| {
        let (problem, cure) = misspelling.words();
        let is_foreign = matches!(misspelling, Misspelling::Unknown | Misspelling::Date);
        beyond::refuse_formula(cell).filter(|_| is_foreign).unwrap_or(cell.error(problem, cure))
    })
}

/// `1.5`, `x1.5` or `150%`. A 0 is taken as a placeholder where there is no critical hit.
fn multiplier(cell: Cell<'_>, is_unused: bool) -> Result<RBig, Diagnostic> {
    Decimal::parse(cell.text().trim_matches(['x', 'X', '×']))
        .map(|number| ratio(number) / RBig::from(if number.is_percent() { 100 } else { 1 }))
        .map(|value| if is_unused && value.is_zero() { RBig::from(2) } else { value })
        .filter(|value| (RBig::ONE..=MAX_CRIT_MULTIPLIER.into()).contains(value))
        .ok_or_else(|| {
            let cure = "use a number from 1 to 100, such as 1.5";
            beyond::refuse_formula(cell).unwrap_or(cell.error("is not a multiplier", cure))
        })
}
