//! A species, and the table that lists them.

use std::collections::HashMap;

use battle_table::{Cell, Column, Decimal, Diagnostic, Row, Table};

use super::key;

const NAME: Column = Column::required("Species").aliases(&["Name", "Pokemon", "Pokémon"]);
pub(super) const TYPE: Column = Column::required("Type").aliases(&["Type 1", "Element"]);
const HP: Column = Column::required("HP").aliases(&["Hit points", "Health", "Max HP"]);
const ATTACK: Column = Column::required("Attack").aliases(&["Atk", "Att"]);
const DEFENSE: Column = Column::required("Defense").aliases(&["Defence", "Def"]);
const SPEED: Column = Column::required("Speed").aliases(&["Spe", "Spd"]);
pub(super) const COLUMNS: &[Column] = &[NAME, TYPE, HP, ATTACK, DEFENSE, SPEED];

const MAX_STAT: i64 = 9999;

/// A kind of Pokémon. Its names are safe to print, and each stat is from 1 to 9999.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Species {
    name: String,
    type_name: String,
    hp: u16,
    attack: u16,
    defense: u16,
    speed: u16,
}

impl Species {
    /// The name, as the file spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type, as the file spells it.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The HP at the start of a battle, which is also the maximum.
    pub fn hp(&self) -> u16 {
        self.hp
    }

    /// Multiplies the damage dealt.
    pub fn attack(&self) -> u16 {
        self.attack
    }

    /// Divides the damage taken.
    pub fn defense(&self) -> u16 {
        self.defense
    }

    /// Decides who acts first in a round.
    pub fn speed(&self) -> u16 {
        self.speed
    }

    fn from_row(row: Row) -> Result<Self, Diagnostic> {
        let stat = |column| Ok::<_, Diagnostic>(row.cell(column)?.whole(1..=MAX_STAT)? as u16);
        Ok(Self {
            name: word(row.cell(&NAME)?)?,
            type_name: word(row.cell(&TYPE)?)?,
            hp: stat(&HP)?,
            attack: stat(&ATTACK)?,
            defense: stat(&DEFENSE)?,
            speed: stat(&SPEED)?,
        })
    }
}

/// A name that is no number. A number there means shifted columns, and would clash with picking
/// species by number.
pub(super) fn word(cell: Cell) -> Result<String, Diagnostic> {
    match Decimal::parse(cell.text()) {
        Some(_) => Err(cell.error("is a number, not a name", "check the order of the columns")),
        None => cell.name(),
    }
}

pub(super) fn read(table: &Table) -> Result<Vec<Species>, Diagnostic> {
    let (mut all, mut lines) = (Vec::new(), HashMap::new());
    for row in table.rows() {
        let species = Species::from_row(row)?;
        if let Some(line) = lines.insert(key(&species.name), row.line()) {
            let problem = format!("is already on line {line}");
            return Err(row.cell(&NAME)?.error(problem, "rename or remove one of the two"));
        }
        all.push(species);
    }
    if all.is_empty() {
        let cure = "add a row such as Pikachu,Electric,35,55,40,90";
        return Err(Diagnostic::new(table.file(), "there are no species", cure));
    }
    Ok(all)
}
