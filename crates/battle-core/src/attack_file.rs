//! Reads a fighter's attacks from a table.

use std::path::Path;

use battle_table::{Cell, Column, Decimal, Diagnostic, Row, Table};
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::attack::MAX_CRIT_MULTIPLIER;
use crate::fighter::{MAX_OUTCOMES, name_key};
use crate::{Attack, AttackSpec, Damage, Error, MAX_ATTACKS, MAX_LEVEL, MAX_VALUE, Probability};

const NAME: Column =
    Column::required("Attack").aliases(&["Name", "Move", "AttackName", "MoveName"]);
const PP: Column = Column::optional("PP").aliases(&["PowerPoints"]);
const ACCURACY: Column = Column::required("Accuracy").aliases(&["Acc", "HitChance"]);
const DAMAGE: Column = Column::required("Damage").aliases(&["Dmg"]);
const FIRST_USAGE: Column = Column::optional("FirstUsage").aliases(&["FirstUse"]);
const COST: Column = Column::extra("Cost").aliases(&["PPCost"]);
const CRIT_CHANCE: Column = Column::extra("CritChance").aliases(&["CriticalChance"]);
const CRIT_MULTIPLIER: Column =
    Column::extra("CritMultiplier").aliases(&["CriticalMultiplier", "CritMult"]);
const COLUMNS: &[Column] =
    &[NAME, PP, ACCURACY, DAMAGE, FIRST_USAGE, COST, CRIT_CHANCE, CRIT_MULTIPLIER];

/// The contents of a file headed `Attack,PP,Accuracy,Damage,FirstUsage`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AttackFile {
    /// The attacks, in file order.
    pub attacks: Vec<Attack>,
    /// What was read but may not be what the author meant.
    pub warnings: Vec<Diagnostic>,
}

impl AttackFile {
    /// Reads the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::from_table(&Table::read(path.as_ref(), COLUMNS)?)?)
    }

    /// Reads a file's contents; `file` names it in errors and warnings.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::from_table(&Table::parse(file, bytes, COLUMNS)?)?)
    }

    fn from_table(table: &Table) -> Result<Self, Diagnostic> {
        let refuse = |problem: &str, cure: &str| Diagnostic::new(table.file(), problem, cure);
        if table.has(&PP) && table.has(&COST) {
            return Err(refuse("there is both a PP and a Cost column", "keep one of them"));
        } else if table.rows().len() == 0 {
            return Err(refuse("there are no attacks", "add a row for each below the header"));
        } else if let Some(row) = table.rows().nth(MAX_ATTACKS) {
            let problem = "this row is past the limit of 1,000 attacks";
            return Err(refuse(problem, "remove some").at_line(row.line()));
        }

        let (mut attacks, mut lines, mut outcomes) = (Vec::new(), FxHashMap::default(), 0);
        for row in table.rows() {
            let (spec, name) = (read_row(table, row)?, row.cell(&NAME)?);
            if let Some(line) = lines.insert(name_key(&spec.name), row.line()) {
                return Err(name.error(format!("is also on line {line}"), "rename or remove one"));
            }
            let attack = Attack::new(spec).map_err(|error| name.error("is not valid", error))?;
            outcomes += attack.outcomes().len();
            if outcomes > MAX_OUTCOMES {
                let problem = "takes the file past the limit of 100,000 damage values";
                return Err(row.cell(&DAMAGE)?.error(problem, "use narrower rolls"));
            }
            attacks.push(attack);
        }

        let mut warnings = table.warnings().to_vec();
        for column in [ACCURACY, CRIT_CHANCE] {
            warnings.extend(check_percent_scale(table, &column)?);
        }
        warnings.extend(doubt_the_sign(table, &attacks));
        Ok(Self { attacks, warnings })
    }
}

fn read_row(table: &Table, row: Row<'_>) -> Result<AttackSpec, Diagnostic> {
    let most = i64::from(MAX_VALUE);
    let or_zero = |column, range| match table.has(column) {
        true => row.cell(column)?.whole(range),
        false => Ok(0),
    };
    let mut spec = AttackSpec::new(row.cell(&NAME)?.name()?, Damage::fixed(0));
    spec.pp = (or_zero(&PP, -most..=most)? - or_zero(&COST, -most..=most)?) as i32;
    spec.accuracy = percentage(row.cell(&ACCURACY)?)?;
    spec.damage = damage(row.cell(&DAMAGE)?)?;
    spec.first_usage = or_zero(&FIRST_USAGE, 0..=MAX_LEVEL.into())? as u32;
    // Most attacks have no critical hit, so these two cells may be left empty.
    if let Some(cell) = row.get(&CRIT_CHANCE) {
        spec.crit_chance = percentage(cell)?;
    }
    if let Some(cell) = row.get(&CRIT_MULTIPLIER) {
        spec.crit_multiplier = multiplier(cell, spec.crit_chance.is_zero())?;
    }
    Ok(spec)
}

fn ratio(number: Decimal) -> RBig {
    RBig::from_parts_signed(number.numerator().into(), number.denominator().into())
}

fn percentage(cell: Cell<'_>) -> Result<Probability, Diagnostic> {
    Probability::from_ratio(ratio(cell.decimal()?) / RBig::from(100))
        .ok_or_else(|| cell.error("is out of range", "use a percentage from 0 to 100"))
}

fn damage(cell: Cell<'_>) -> Result<Damage, Diagnostic> {
    if cell.decimal().is_ok() {
        return Ok(Damage::fixed(cell.whole(0..=MAX_VALUE.into())? as u32));
    }
    Damage::parse(cell.text()).map_err(|(problem, cure)| cell.error(problem, cure))
}

/// `1.5`, `x1.5` or `150%`. A 0 is taken as a placeholder where there is no critical hit.
fn multiplier(cell: Cell<'_>, is_unused: bool) -> Result<RBig, Diagnostic> {
    Decimal::parse(cell.text().trim_matches(['x', 'X', '×']))
        .map(|number| ratio(number) / RBig::from(if number.is_percent() { 100 } else { 1 }))
        .map(|value| if is_unused && value.is_zero() { RBig::from(2) } else { value })
        .filter(|value| (RBig::ONE..=MAX_CRIT_MULTIPLIER.into()).contains(value))
        .ok_or_else(|| cell.error("is not a multiplier", "use a number from 1 to 100, such as 1.5"))
}

/// `0.8` could mean 80% or 0.8%. That is an error when nothing else in the column tells which, and
/// a warning when the rest of the column is plainly in percent.
fn check_percent_scale(table: &Table, column: &Column) -> Result<Option<Diagnostic>, Diagnostic> {
    let (mut doubtful, mut in_percent) = (Vec::new(), false);
    for cell in table.rows().filter_map(|row| row.get(column)) {
        let number = cell.decimal()?;
        if number.is_percent() || number.numerator() > number.denominator() {
            in_percent = true;
        } else if number.numerator() > 0 {
            doubtful.push((cell, number));
        }
    }
    let doubt = |problem, (cell, number): &(Cell<'_>, Decimal)| {
        let scaled = (ratio(*number) * RBig::from(100)).to_f64().value();
        cell.error(problem, format!("write {scaled}% or {}%, whichever you mean", number.to_f64()))
    };
    let fraction = doubtful.iter().find(|(_, number)| number.numerator() < number.denominator());
    match fraction.or(doubtful.first()) {
        Some(first) if !in_percent => Err(doubt("could be a fraction of 1 or a percentage", first)),
        _ => Ok(fraction.map(|first| doubt("is read as a percentage, like its column", first))),
    }
}

/// Costs written without their sign turn every attack into a gain.
fn doubt_the_sign(table: &Table, attacks: &[Attack]) -> Option<Diagnostic> {
    if attacks.iter().any(|attack| attack.cost() > 0) {
        return None;
    }
    let gains = |attack: &Attack| attack.spec().pp > 0 && !attack.is_refill();
    let (row, _) = table.rows().zip(attacks).find(|(_, attack)| gains(attack))?;
    let problem = "makes a damaging attack gain PP, and nothing here costs any";
    Some(match row.get(&PP) {
        Some(cell) => cell.error(problem, "for a cost, add a minus sign or head the column Cost"),
        None => row.get(&COST)?.error(problem, "for a cost, drop the minus sign"),
    })
}
