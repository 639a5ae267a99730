//! Reads a fighter's attacks from a table.

pub mod beyond;
pub mod cells;
pub mod columns;
mod warnings;

use std::path::Path;

use battle_table::{Decimal, Decoder, Diagnostic, MAX_FILE_BYTES, Row, Table, read_bytes};
use rustc_hash::FxHashMap;

use self::columns::{COST, DAMAGE, NAME, PP};
use crate::doubts::{is_summary_word, sums_up};
use crate::fighter::{MAX_OUTCOMES, name_key};
use crate::{Attack, Error, MAX_ATTACKS};

/// The contents of a file headed `Attack,PP,Accuracy,Damage,FirstUsage`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AttackFile {
    /// The attacks, in file order.
    pub attacks: Vec<Attack>,
    /// What was read but may not be what the author meant.
    pub warnings: Vec<Diagnostic>,
    /// What was assumed in reading: the encoding, if it is not Unicode.
    pub notes: Vec<Diagnostic>,
}

impl AttackFile {
    /// Reads the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().display().to_string(), &read_bytes(path.as_ref())?)
    }

    /// Reads a file's contents; `file` names it in errors and warnings.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(Decoder::of([bytes]), file, bytes)
    }

    /// [`AttackFile::parse`] for one of a battle's files.
    pub(crate) fn parse_with(decoder: Decoder, file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let read = Self::from_table(&mut table(decoder, file, bytes)?)?;
        Ok(Self { notes: Vec::from_iter(decoder.note(file, bytes)), ..read })
    }

    fn from_table(table: &mut Table) -> Result<Self, Diagnostic> {
        let refuse = |problem: &str, cure: &str| Diagnostic::new(table.file(), problem, cure);
        if table.has(&PP) && table.has(&COST) {
            return Err(refuse("there is both a PP and a Cost column", "keep one of them"));
        } else if table.rows().len() == 0 {
            return Err(refuse("there are no attacks", "add a row for each below the header"));
        } else if let Some(row) = table.rows().nth(MAX_ATTACKS) {
            let problem = "this row is past the limit of 1,000 attacks";
            return Err(refuse(problem, "remove some").at_line(row.line()));
        }

        refuse_totals(table)?;

        let (mut attacks, mut lines, mut outcomes) = (Vec::new(), FxHashMap::default(), 0);
        for row in table.rows() {
            let (spec, name) = (cells::attack(row)?, row.cell(&NAME)?);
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

        let warnings = warnings::about(table, &attacks)?;
        Ok(Self { attacks, warnings, notes: Vec::new() })
    }
}

/// Refuses a row that only sums up those above it, and would be played as an attack.
fn refuse_totals(table: &Table) -> Result<(), Diagnostic> {
    for (at, row) in table.rows().enumerate() {
        let Some(name) = row.get(&NAME).filter(|name| is_summary_word(name.text())) else {
            continue;
        };
        let adds_up = columns::ALL.iter().any(|column| {
            let number = |row: Row<'_>| Decimal::parse(row.get(column)?.text());
            number(row).is_some_and(|last| sums_up(table.rows().take(at).filter_map(number), last))
        });
        if adds_up {
            let cure = "put # at the start of the row, or if it is an attack, rename it";
            return Err(name.error("looks like a summary of the rows above", cure));
        }
    }
    Ok(())
}

pub(crate) fn table(decoder: Decoder, file: &str, bytes: &[u8]) -> Result<Table, Diagnostic> {
    Table::from_text(file, &decoder.decode(file, bytes, MAX_FILE_BYTES)?, columns::ALL)
}

/// The error for a file that was given as a whole battle, if it is one fighter's attacks.
pub fn refuse_as_battle(file: &str, bytes: &[u8]) -> Option<Diagnostic> {
    Table::parse(file, bytes, columns::ALL).ok().map(|_| {
        let problem = "this is an attack file, which gives one fighter's attacks but no HP or foe";
        let cure = "name a TOML battle file in its place, in which each of two [[fighter]] tables \
                    has a name, an hp, and such a file as its attacks";
        Diagnostic::new(file, problem, cure)
    })
}
