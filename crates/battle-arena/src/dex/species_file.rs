//! Reads the table of species, which has one in each row or one in each column.

use std::collections::HashMap;

use battle_table::{Column, Diagnostic, SheetRow, Table};

use super::field::Field;
use super::grid::Grid;
use super::names::key;
use super::species::Species;

const NAME: Column = Column::required("Species").aliases(&["Name", "Pokemon", "Pokémon"]);
const TYPE: Column = Column::required("Type").aliases(&["Type 1", "Element"]);
const HP: Column =
    Column::required("HP").aliases(&["Hit points", "Health", "Health points", "Max HP"]);
const ATTACK: Column = Column::required("Attack").aliases(&["Atk", "Att", "Attack points"]);
const DEFENSE: Column =
    Column::required("Defense").aliases(&["Defence", "Def", "Defense points", "Defence points"]);
const SPEED_ALIASES: &[&str] = &["Spe", "Spd", "Speed points"];
const SPEED: Column = Column::required("Speed").aliases(SPEED_ALIASES);

const MAX_STAT: i64 = 9999;

/// Whether each species must have a speed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Speeds {
    Required,
    Optional,
}

pub(super) struct SpeciesFile {
    pub species: Vec<Species>,
    /// The cell that gives each one's type.
    pub types: Vec<Field>,
    pub warnings: Vec<Diagnostic>,
}

/// The cells of one species, in the order of [`columns`].
type Entry = [Field; 6];

const fn columns(speed: Column) -> [Column; 6] {
    [NAME, TYPE, HP, ATTACK, DEFENSE, speed]
}

impl SpeciesFile {
    pub fn read(file: &str, bytes: &[u8], speeds: Speeds) -> Result<Self, Diagnostic> {
        let read = |speeds| {
            Self::from_rows(file, bytes, speeds).or_else(|error| {
                let turned = Grid::parse(file, bytes).filter(has_stats_down_the_side);
                Self::from_columns(file, &turned.ok_or(error)?, speeds)
            })
        };
        read(speeds).map_err(|error| {
            if speeds == Speeds::Optional || read(Speeds::Optional).is_err() {
                return error;
            }
            let cure = format!("{}, or play with --no-speed", error.cure());
            let hinted = Diagnostic::new(file, error.problem(), cure);
            let hinted = error.line().into_iter().fold(hinted, Diagnostic::at_line);
            error.column().into_iter().fold(hinted, Diagnostic::in_column)
        })
    }

    fn from_rows(file: &str, bytes: &[u8], speeds: Speeds) -> Result<Self, Diagnostic> {
        let parse = |speed: Column| {
            let columns = columns(speed.aliases(SPEED_ALIASES));
            Table::parse(file, bytes, &columns).map(|table| (table, columns))
        };
        let (table, columns) = match speeds {
            Speeds::Required => parse(SPEED)?,
            // With no header, the first reading takes rows of six cells and the second rows of five.
            Speeds::Optional => parse(Column::optional(SPEED.name()))
                .or_else(|error| parse(Column::extra(SPEED.name())).or(Err(error)))?,
        };
        let entries =
            table.rows().map(|row| columns.map(|column| Field::in_row(file, row, &column)));
        let place = |name: &Field| format!("on line {}", name.line);
        Self::from_entries(file, entries, speeds, place, table.warnings().to_vec())
    }

    fn from_columns(file: &str, grid: &Grid, speeds: Speeds) -> Result<Self, Diagnostic> {
        grid.check_labelled()?;
        let (columns, mut warnings) = (columns(SPEED), grid.warnings());
        let mut rows: [Option<&SheetRow>; 6] = [None; 6];
        let mut unknown = Vec::new();
        for row in std::iter::once(grid.top()).chain(grid.rows()) {
            let label = grid.label(row);
            let Some(index) = columns.iter().position(|column| column.matches(&label.text)) else {
                unknown.push(row);
                continue;
            };
            if let Some(first) = rows[index].replace(row) {
                let problem =
                    format!("means {}, as line {} does", columns[index].name(), first.number);
                return Err(label.error(problem, "remove or rename one"));
            }
        }
        // The top row holds the names, whatever its corner says, unless another row does.
        if rows[0].is_none() && unknown.first().is_some_and(|row| row.number == grid.top().number) {
            rows[0] = Some(unknown.remove(0));
        }
        let known = columns.map(|column| column.name()).join(", ");
        let is_needed = |column: &Column| *column != SPEED || speeds == Speeds::Required;
        if let Some((missing, _)) =
            columns.iter().zip(rows).find(|(column, row)| row.is_none() && is_needed(column))
        {
            return Err(Diagnostic::new(
                file,
                format!("the table has no {} row", missing.name()),
                "add it",
            ));
        }
        if let [first, others @ ..] = &unknown[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(", like {} more", others.len())
            };
            let problem = format!("is an unknown row and is skipped{more}");
            warnings.push(grid.label(first).error(problem, format!("the known ones are {known}")));
        }

        let absent = SheetRow::default();
        let labelled =
            grid.values(grid.top()).enumerate().filter(|(_, label)| !label.text.is_empty());
        let entries =
            labelled.map(|(index, _)| rows.map(|row| grid.value(row.unwrap_or(&absent), index)));
        Self::from_entries(
            file,
            entries,
            speeds,
            |name| format!("in column {}", name.column),
            warnings,
        )
    }

    /// `place` says where a species is, from the cell of its name.
    fn from_entries(
        file: &str,
        entries: impl Iterator<Item = Entry>,
        speeds: Speeds,
        place: impl Fn(&Field) -> String,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let stat = |field: &Field| field.whole(1..=MAX_STAT).map(|stat| stat as u16);
        let (mut all, mut types, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for [name, kind, hp, attack, defense, speed] in entries {
            let has_speed = speeds == Speeds::Required || !speed.text.is_empty();
            let species = Species {
                name: name.word()?,
                type_name: kind.word()?,
                hp: stat(&hp)?,
                attack: stat(&attack)?,
                defense: stat(&defense)?,
                speed: has_speed.then(|| stat(&speed)).transpose()?,
            };
            if let Some(first) = places.insert(key(&species.name), place(&name)) {
                return Err(
                    name.error(format!("is already {first}"), "rename or remove one of the two")
                );
            }
            all.push(species);
            types.push(kind);
        }
        if all.is_empty() {
            let cure = "add a row such as Pikachu,Electric,35,55,40,90";
            return Err(Diagnostic::new(file, "there are no species", cure));
        }
        Ok(Self { species: all, types, warnings })
    }
}

fn has_stats_down_the_side(grid: &Grid) -> bool {
    let is_listed =
        |stat: &&Column| grid.rows().iter().any(|row| stat.matches(&grid.label(row).text));
    [TYPE, HP, ATTACK, DEFENSE, SPEED].iter().filter(is_listed).count() >= 2
}
