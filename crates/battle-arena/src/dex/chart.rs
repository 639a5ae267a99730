//! The type chart: a grid of types, or a list of the pairs whose effectiveness is not 1.

use std::collections::HashMap;

use battle_table::{Column, Decimal, Diagnostic, Table};

use super::field::Field;
use super::grid::Grid;
use super::names::key;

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
const COLUMNS: [Column; 3] = [ATTACKER, DEFENDER, EFFECTIVENESS];

/// Low enough that `1,000` can only be 1, and that 50 for 50% is caught.
const MAX_EFFECTIVENESS: f64 = 16.0;

/// The effectiveness of each listed pair, by the keys of the attacking and the defending type.
#[derive(Clone, Debug)]
pub(super) struct Chart(HashMap<(String, String), f64>);

impl Chart {
    pub fn effectiveness(&self, attacker: &str, defender: &str) -> f64 {
        self.0.get(&(key(attacker), key(defender))).copied().unwrap_or(1.0)
    }
}

pub(super) struct ChartFile {
    pub chart: Chart,
    /// The cells that name types.
    pub types: Vec<Field>,
    pub warnings: Vec<Diagnostic>,
}

impl ChartFile {
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::from_list(file, bytes).or_else(|error| {
            Self::from_grid(&Grid::parse(file, bytes).filter(is_chart).ok_or(error)?)
        })
    }

    fn from_list(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let table = Table::parse(file, bytes, &COLUMNS)?;
        let (mut listed, mut types) = (HashMap::new(), Vec::new());
        for row in table.rows() {
            let [from, to, cell] = COLUMNS.map(|column| Field::in_row(file, row, &column));
            let (attacker, defender, value) = (from.word()?, to.word()?, factor(cell.filled()?)?);
            let pair = (key(&attacker), key(&defender));
            let (first, line) = *listed.entry(pair).or_insert((value, row.line()));
            if first != value {
                let problem =
                    format!("contradicts line {line}, where {attacker} on {defender} is {first}");
                return Err(cell.error(problem, "remove one of the two rows"));
            }
            types.extend([from, to]);
        }
        let chart = Chart(listed.into_iter().map(|(pair, (value, _))| (pair, value)).collect());
        Ok(Self { chart, types, warnings: table.warnings().to_vec() })
    }

    fn from_grid(grid: &Grid) -> Result<Self, Diagnostic> {
        let attackers: Vec<_> = grid.rows().iter().map(|row| grid.label(row)).collect();
        let defenders: Vec<_> =
            grid.values(grid.top()).filter(|label| !label.text.is_empty()).collect();
        check_corner(&grid.label(grid.top()), &attackers)?;
        grid.check_labelled()?;
        check_distinct(&attackers)?;
        check_distinct(&defenders)?;
        let mut factors = HashMap::new();
        for (row, attacker) in grid.rows().iter().zip(&attackers) {
            for (index, cell) in
                grid.values(row).enumerate().filter(|(_, cell)| !cell.text.is_empty())
            {
                let defender = grid.value(grid.top(), index);
                factors.insert((key(&attacker.text), key(&defender.text)), factor(&cell)?);
            }
        }
        Ok(Self {
            chart: Chart(factors),
            types: [attackers, defenders].concat(),
            warnings: grid.warnings(),
        })
    }
}

/// Tells a grid from a faulty list, which has a factor or its own headings in its first row, or
/// mostly names in its second column.
fn is_chart(grid: &Grid) -> bool {
    let top: Vec<_> = grid.values(grid.top()).collect();
    let is_of_list = |cell: &Field| {
        number(&cell.text).is_some() || COLUMNS.iter().any(|column| column.matches(&cell.text))
    };
    let second_column = grid.rows().iter().map(|row| grid.value(row, 0).text);
    let names =
        second_column.filter(|text| text.contains(char::is_alphabetic) && number(text).is_none());
    !top.iter().any(is_of_list) && 2 * names.count() <= grid.rows().len()
}

/// Refuses a corner that hints at another layout, in which every factor would be misplaced.
fn check_corner(corner: &Field, attackers: &[Field]) -> Result<(), Diagnostic> {
    let text = key(&corner.text);
    if !text.is_empty() && attackers.iter().any(|attacker| key(&attacker.text) == text) {
        return Err(corner.error(
            "is a type, but is above the attackers",
            "start the top row with an empty cell",
        ));
    }
    // "Defense → Attack ↓" points at the top row.
    let points_right = text.split("at").next().is_some_and(|start| start.contains(['→', '>']));
    if (text.starts_with("def") || text.starts_with("target")) && !points_right {
        let cure = "put attackers down the side and defenders along the top, and empty this cell";
        return Err(corner.error("may mean that the rows are the defenders", cure));
    }
    Ok(())
}

fn check_distinct(labels: &[Field]) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for label in labels {
        if let Some(Field { line, column, .. }) = seen.insert(key(&label.word()?), label) {
            let problem = format!("is already on line {line}, column {column}");
            return Err(label.error(problem, "rename or remove one of the two"));
        }
    }
    Ok(())
}

/// A factor as type charts write it: `0.5`, `50%`, `1/2`, `½`, `2x` or `×2`.
fn number(text: &str) -> Option<f64> {
    let decimal = |text: &str| {
        let number = Decimal::parse(text)?;
        Some(number.to_f64() / if number.is_percent() { 100.0 } else { 1.0 })
    };
    match text.trim_matches(['x', 'X', '×', ' ']) {
        "½" => Some(0.5),
        "¼" => Some(0.25),
        text => match text.split_once('/') {
            Some((top, bottom)) => decimal(top).zip(decimal(bottom)).map(|(a, b)| a / b),
            None => decimal(text),
        },
    }
}

fn factor(cell: &Field) -> Result<f64, Diagnostic> {
    let cure = format!("use a factor from 0 to {MAX_EFFECTIVENESS}, such as 2 or 0.5");
    match number(&cell.text) {
        Some(value) if (0.0..=MAX_EFFECTIVENESS).contains(&value) => Ok(value.abs()),
        Some(_) => Err(cell.error("is out of range", cure)),
        None => Err(cell.error("is not a number", cure)),
    }
}
