//! The type chart: one row for each pair of types whose effectiveness is not 1.

use std::collections::{HashMap, HashSet};

use battle_table::{Cell, Column, Decimal, Diagnostic, Table};

use super::species::{TYPE, word};
use super::{closest, key};

const ATTACKER: Column = Column::required("Attacker").aliases(&[
    "Attacking",
    "Attacking type",
    "Attacker type",
    "Attack type",
    "Attack",
    "From",
]);
const DEFENDER: Column = Column::required("Defender").aliases(&[
    "Defending",
    "Defending type",
    "Defender type",
    "Defense type",
    "Defense",
    "Defence",
    "Target",
    "To",
]);
const EFFECTIVENESS: Column =
    Column::required("Effectiveness").aliases(&["Multiplier", "Factor", "Effect", "Modifier"]);
pub(super) const COLUMNS: &[Column] = &[ATTACKER, DEFENDER, EFFECTIVENESS];

/// Low enough that `1,000` can only be 1, and that 50 for 50% is caught.
const MAX_EFFECTIVENESS: f64 = 16.0;

/// Looking for misspellings compares every type with every other, so it stops at this many.
const MAX_CHECKED_TYPES: usize = 64;

/// The effectiveness of each listed pair, by the keys of the attacking and the defending type.
#[derive(Clone, Debug)]
pub(super) struct Chart(HashMap<(String, String), f64>);

impl Chart {
    pub fn read(table: &Table) -> Result<Self, Diagnostic> {
        let mut listed = HashMap::new();
        for row in table.rows() {
            let (attacker, defender) = (word(row.cell(&ATTACKER)?)?, word(row.cell(&DEFENDER)?)?);
            let cell = row.cell(&EFFECTIVENESS)?;
            let value = factor(cell)?;
            let pair = (key(&attacker), key(&defender));
            let (first, line) = *listed.entry(pair).or_insert((value, row.line()));
            if first != value {
                let problem =
                    format!("contradicts line {line}, where {attacker} on {defender} is {first}");
                return Err(cell.error(problem, "remove one of the two rows"));
            }
        }
        Ok(Self(listed.into_iter().map(|(pair, (value, _))| (pair, value)).collect()))
    }

    pub fn effectiveness(&self, attacker: &str, defender: &str) -> f64 {
        self.0.get(&(key(attacker), key(defender))).copied().unwrap_or(1.0)
    }
}

/// A factor as type charts write it: `0.5`, `50%`, `1/2`, `½`, `2x` or `×2`.
fn factor(cell: Cell) -> Result<f64, Diagnostic> {
    let number = |text: &str| {
        let number = Decimal::parse(text)?;
        Some(number.to_f64() / if number.is_percent() { 100.0 } else { 1.0 })
    };
    let value = match cell.text().trim_matches(['x', 'X', '×', ' ']) {
        "½" => Some(0.5),
        "¼" => Some(0.25),
        text => match text.split_once('/') {
            Some((top, bottom)) => number(top).zip(number(bottom)).map(|(a, b)| a / b),
            None => number(text),
        },
    };
    let cure = format!("use a factor from 0 to {MAX_EFFECTIVENESS}, such as 2 or 0.5");
    match value {
        Some(value) if (0.0..=MAX_EFFECTIVENESS).contains(&value) => Ok(value.abs()),
        Some(_) => Err(cell.error("is out of range", cure)),
        None => Err(cell.error("is not a number", cure)),
    }
}

/// Warns of types that only one of the tables has, since a misspelt one would quietly count as 1.
/// A full chart has many types that no species has, so those that look well spelt share a warning,
/// and the built-in chart gets none.
pub(super) fn stray_types(species: &Table, chart: &Table, own_chart: bool) -> Vec<Diagnostic> {
    let (used, charted) = (types_in(species, &[TYPE]), types_in(chart, &[ATTACKER, DEFENDER]));
    let uncharted = missing_from(&used, &charted).map(|(cell, alike)| {
        let cure = match alike {
            Some(known) => format!("did you mean {known}?"),
            None => "list it in a types file to change that".into(),
        };
        cell.error("is not in the type chart, so all its hits and all hits on it count as 1", cure)
    });
    let mut warnings: Vec<_> = uncharted.collect();
    let mut unused = Vec::new();
    for (cell, alike) in missing_from(&charted, &used).filter(|_| own_chart) {
        match alike {
            Some(known) => warnings
                .push(cell.error("is the type of no species", format!("did you mean {known}?"))),
            None => unused.push(cell.text()),
        }
    }
    if !unused.is_empty() {
        let problem = format!("no species has these types: {}", unused.join(", "));
        let cure = "check the spelling if their rows should have an effect";
        warnings.push(Diagnostic::new(chart.file(), problem, cure));
    }
    warnings
}

/// The first cell of each type that `columns` name.
fn types_in<'a>(table: &'a Table, columns: &[Column]) -> Vec<Cell<'a>> {
    let mut seen = HashSet::new();
    let cells = table.rows().flat_map(|row| columns.iter().filter_map(move |c| row.get(c)));
    cells.filter(|cell| seen.insert(key(cell.text()))).collect()
}

/// Each of `types` that `others` lacks, with the other that it most resembles.
fn missing_from<'a>(
    types: &[Cell<'a>],
    others: &[Cell<'a>],
) -> impl Iterator<Item = (Cell<'a>, Option<&'a str>)> {
    let known: HashSet<_> = others.iter().map(|cell| key(cell.text())).collect();
    let candidates = || others.iter().take(MAX_CHECKED_TYPES).map(Cell::text);
    (types.iter().filter(move |cell| !known.contains(&key(cell.text()))))
        .take(MAX_CHECKED_TYPES)
        .map(move |cell| (*cell, closest(cell.text(), candidates())))
}
