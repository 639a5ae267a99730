//! Finds a cell by a name such as `dragon.claw.damage`, and changes it.

use std::fmt;
use std::sync::Arc;

use battle_formula::{did_you_mean, name_key, text_key};

use indexmap::IndexSet;

use super::columns::*;
use super::grids::{Place, labels};
use super::page::{Cells, Page, bare, is_known, key_of};
use super::{Billing, Draft};
use crate::Error;
use crate::entry::Entry;
use crate::fighter::find_name;

/// A cell of a book, by name. It displays as `Dragon.Claw.damage`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    name: String,
    pub(in crate::book) sheet: Sheet,
    /// The key of the column or of the grid, or the name of the rule.
    pub(in crate::book) key: String,
    heading: String,
    /// The row of the fighter that it names.
    pub(in crate::book) fighter: Option<usize>,
    /// It is a Cost named as PP, or the reverse.
    is_turned: bool,
    /// The other cells of the same column that it stands for too.
    pub(in crate::book) more: Vec<Sheet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::book) enum Sheet {
    Fighters(usize),
    Moves(usize),
    Rules,
    Grid(Place),
    Encounters(usize),
    /// The number of one foe in one leg of a run.
    Foes([usize; 2]),
}

/// The numbers that say all there is to a plain attack and its fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// A fighter's starting HP.
    Hp,
    /// A fighter's starting PP.
    Pp,
    /// A move's signed PP.
    MovePp,
    /// A move's Accuracy.
    Accuracy,
    /// A move's Damage.
    Damage,
    /// A move's FirstUsage.
    FirstUsage,
}

impl Sheet {
    /// The number that a blank cell of a column stands for, if that is one.
    pub fn default_number(self, key: &str) -> Option<i64> {
        match self {
            Self::Rules | Self::Grid(_) | Self::Encounters(_) => None,
            _ if is_one_of(key, &[USES]) || key.starts_with("max") => None,
            Self::Fighters(_) if is_one_of(key, &[PP]) => Some(100),
            _ if is_one_of(key, &[ACCURACY]) => Some(100),
            _ if is_one_of(key, &[CRIT_MULTIPLIER]) => Some(2),
            _ => Some(is_one_of(key, &[COUNT, WEIGHT, HITS]).into()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl Address {
    /// The cell of a grid at a row and a column, each with its label.
    pub(in crate::book) fn in_grid(grid: &str, [row, column]: [(usize, &str); 2]) -> Self {
        Self::new(
            format!("{grid}.{}.{}", row.1, column.1),
            Sheet::Grid([row.0, column.0]),
            &name_key(grid),
            column.1,
        )
    }

    pub(super) fn new(name: String, sheet: Sheet, key: &str, heading: &str) -> Self {
        Self {
            name,
            sheet,
            key: key.into(),
            heading: heading.into(),
            fighter: None,
            is_turned: false,
            more: Vec::new(),
        }
    }

    /// The same column in all these rows, of which there is at least one, under another owner's name.
    pub(super) fn widened(self, owner: &str, mut sheets: Vec<Sheet>) -> Self {
        let name = format!("{owner}.{}", self.name.rsplit('.').next().unwrap_or_default());
        Self { name, sheet: sheets.remove(0), more: sheets, ..self }
    }

    /// Each cell that it stands for.
    pub(in crate::book) fn sheets(&self) -> impl Iterator<Item = Sheet> {
        [self.sheet].into_iter().chain(self.more.iter().copied())
    }

    pub(in crate::book) fn is_rule(&self, name: &str) -> bool {
        self.sheet == Sheet::Rules && self.key.eq_ignore_ascii_case(name)
    }

    /// Which plain number it is, if any.
    pub fn field(&self) -> Option<Field> {
        let fields: &[_] = match self.sheet {
            Sheet::Fighters(_) => &[(HP, Field::Hp), (PP, Field::Pp)],
            Sheet::Moves(_) if !self.is_turned => &[
                (PP, Field::MovePp),
                (ACCURACY, Field::Accuracy),
                (DAMAGE, Field::Damage),
                (FIRST_USAGE, Field::FirstUsage),
            ],
            _ => &[],
        };
        fields.iter().find(|(column, _)| self.key == column.name()).map(|&(_, field)| field)
    }

    /// Whether a plain number in the cell is a percentage.
    pub fn is_chance(&self) -> bool {
        is_one_of(&self.key, &[ACCURACY, CRIT_CHANCE])
    }

    /// The number that the cell stands for when it is blank, if that is one.
    pub(in crate::book) fn default_number(&self) -> Option<i64> {
        self.sheet.default_number(&self.key)
    }

    /// Whether it stands for one cell, and not for those of a side or of `*`.
    pub fn is_one_cell(&self) -> bool {
        self.more.is_empty()
    }

    /// Whether the two names have a cell in common.
    pub fn is_same_cell(&self, other: &Self) -> bool {
        self.key == other.key && self.sheets().any(|own| other.sheets().any(|it| it == own))
    }
}

impl Draft {
    /// `is_stat` says whether a name with no column means something all the same.
    pub fn address(&self, text: &str, is_stat: &dyn Fn(&str) -> bool) -> Result<Address, Error> {
        self.page_address(text, is_stat)
            .map(|address| self.as_in_run(address))
            .or_else(|error| self.grid_address(text).unwrap_or(Err(error)))
            .or_else(|error| {
                self.wide_address(text, is_stat)
                    .or_else(|| self.encounter_address(text))
                    .unwrap_or(Err(error))
            })
    }

    /// `None` unless the name begins with that of a grid.
    fn grid_address(&self, text: &str) -> Option<Result<Address, Error>> {
        let is_used = self.is_used();
        let (name, rest) = divides(text).find_map(|[name, rest]| {
            Some((self.grids.find(&name_key(name)).filter(|name| is_used(name))?, rest))
        })?;
        let grid = match self.grids.sheet(&name_key(name))? {
            Ok(grid) => grid,
            Err(mistake) => return Some(Err(mistake.into())),
        };
        let [rows, columns] = labels(&grid);
        let cure = format!("write {name}.ROW.COLUMN");
        let mut found = Err(Error::invalid(format!("\"{text}\" is not one cell"), &cure));
        for [row, column] in divides(rest) {
            let cell = find_label("row", row, &rows)
                .and_then(|row| Ok([row, find_label("column", column, &columns)?]));
            found = match (found, cell) {
                (Ok(_), Ok(_)) => {
                    let problem = format!("\"{text}\" fits two cells");
                    return Some(Err(Error::invalid(problem, "change it in the book")));
                }
                (Ok(one), Err(_)) => Ok(one),
                (Err(_), cell) => cell,
            };
        }
        Some(found.map(|cell| Address::in_grid(name, cell)))
    }

    fn page_address(&self, text: &str, is_stat: &dyn Fn(&str) -> bool) -> Result<Address, Error> {
        let cure = "write FIGHTER.STAT, FIGHTER.MOVE.COLUMN, GRID.ROW.COLUMN or rules.RULE";
        let mut error = Error::invalid(format!("\"{text}\" is not a parameter"), cure);
        let Some((owner, column)) = text.rsplit_once('.') else { return Err(error) };
        match self.find_row(owner) {
            Ok(row) => return self.stat_address(row, column, is_stat),
            Err(_) if name_key(owner) == "rules" => return rule_address(column),
            Err(unknown) if !owner.contains('.') => return Err(unknown),
            Err(_) => {}
        }
        for [fighter, name] in divides(owner) {
            match self.find_row(fighter) {
                Ok(row) => return self.move_address(Some(row), name, column),
                Err(_) if name_key(fighter) == "everyone" => {
                    return self.move_address(None, name, column);
                }
                Err(unknown) => error = unknown,
            }
        }
        Err(error)
    }

    pub(super) fn find_row(&self, name: &str) -> Result<usize, Error> {
        let (rows, names): (Vec<_>, Vec<_>) =
            self.playing().map(|(row, b)| (row, &*b.name)).unzip();
        Ok(rows[find_name("fighter", name, names.into_iter())?])
    }

    pub(super) fn stat_address(
        &self,
        row: usize,
        column: &str,
        is_stat: &dyn Fn(&str) -> bool,
    ) -> Result<Address, Error> {
        let (key, heading) = find_column(&self.fighters, OF_FIGHTERS, column, is_stat)?;
        let name =
            format!("{}.{}", self.billings[row].name, heading.to_lowercase().replace(' ', "_"));
        Ok(Address {
            fighter: Some(row),
            ..Address::new(name, Sheet::Fighters(row), &key, &heading)
        })
    }

    /// The row and the name of each move of the fighter in a row, or with none, of everyone.
    pub fn moves_of(&self, fighter: Option<usize>) -> Vec<(usize, String)> {
        let own = fighter.map(|row| text_key(&self.billings[row].own_name));
        let has_it = |row: &Cells| {
            let Some(own) = &own else { return self.owners_as_typed(row, |_| false).is_none() };
            self.owners(row, |key| own == key).is_none_or(|owners| owners.contains(own))
        };
        let rows = self.moves.rows.iter().enumerate().filter(|(_, row)| has_it(row));
        rows.filter_map(|(at, row)| Some((at, row.get(MOVE.name())?.words()))).collect()
    }

    pub(super) fn move_address(
        &self,
        fighter: Option<usize>,
        name: &str,
        column: &str,
    ) -> Result<Address, Error> {
        let moves = self.moves_of(fighter);
        let (row, name) = &moves[find_name("move", name, moves.iter().map(|(_, name)| &**name))?];

        let (mut key, heading) = find_column(&self.moves, OF_MOVES, column, &|_| false)?;
        let opposite = [(PP, COST), (COST, PP)].into_iter().find(|(named, _)| named.name() == key);
        let has = |key: &str| self.moves.headings.contains_key(key);
        let turned =
            opposite.map(|(_, other)| other.name()).filter(|other| !has(&key) && has(other));
        turned.inspect(|other| key = (*other).to_owned());
        let owner = fighter.map_or("Everyone", |row| &self.billings[row].name);
        let name = format!("{owner}.{name}.{}", heading.to_lowercase().replace(' ', "_"));
        Ok(Address {
            fighter,
            is_turned: turned.is_some(),
            ..Address::new(name, Sheet::Moves(*row), &key, &heading)
        })
    }

    /// What a cell holds, under the name by which it was found. Of several that differ, it is all
    /// that they hold.
    pub fn text_at(&self, address: &Address) -> Option<String> {
        let texts: IndexSet<_> =
            address.sheets().map(|sheet| self.text_in(sheet, address)).collect();
        match texts.len() {
            1 => texts.into_iter().next()?,
            _ => Some(
                texts
                    .into_iter()
                    .map(|text| text.unwrap_or("blank".into()))
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
        }
    }

    fn text_in(&self, sheet: Sheet, Address { key, is_turned, .. }: &Address) -> Option<String> {
        let row = match sheet {
            Sheet::Fighters(row) => self.fighters.rows.get(row)?.get(key),
            Sheet::Moves(row) => self.moves.rows.get(row)?.get(key),
            Sheet::Encounters(row) => self.encounters.rows.get(row)?.get(key),
            Sheet::Rules => self.rules.rows[self.rule_row(key)?].get(VALUE.name()),
            Sheet::Grid(place) => return self.grids.text_at(key, place),
            Sheet::Foes([leg, item]) => {
                return Some(self.run.get(leg)?.foes.get(item)?.1?.to_string());
            }
        };
        row.map(|entry| turn_sign(&entry.text, *is_turned))
    }

    /// One cell of Fighters or Moves, unless it is blank.
    pub fn in_a_row(&self, address: &Address) -> Option<&Arc<Entry>> {
        match address.sheet {
            _ if !address.more.is_empty() => None,
            Sheet::Fighters(row) => self.fighters.rows.get(row)?.get(&address.key),
            Sheet::Moves(row) => self.moves.rows.get(row)?.get(&address.key),
            _ => None,
        }
    }

    fn rule_row(&self, rule: &str) -> Option<usize> {
        let is_it = |entry: &Arc<Entry>| name_key(&entry.text) == name_key(rule);
        self.rules.rows.iter().position(|row| row.get(RULE.name()).is_some_and(is_it))
    }

    pub fn set(&mut self, address: &Address, value: &str, is_number: bool) -> Result<(), Error> {
        let (name, value) =
            (format!("the value for {address}"), turn_sign(value, address.is_turned));
        let entry = Entry { is_number, ..Entry::given(&name, &address.heading, &value) };
        address.sheets().try_for_each(|sheet| self.set_in(sheet, address, entry.clone()))
    }

    fn set_in(&mut self, sheet: Sheet, address: &Address, entry: Entry) -> Result<(), Error> {
        let stray = || {
            Error::invalid(format!("{address} belongs to another book"), "look it up in this one")
        };
        match sheet {
            Sheet::Fighters(row) if row < self.fighters.rows.len() => {
                self.fighters.set(row, &address.key, entry);
                if address.key == SIDE.name() {
                    self.billings[row].side = Billing::new(&self.fighters.rows[row]).side;
                    self.relist_sides();
                }
            }
            Sheet::Moves(row) if row < self.moves.rows.len() => {
                self.moves.set(row, &address.key, entry)
            }
            Sheet::Rules => self.put_rule(&address.key, entry),
            Sheet::Encounters(row) if row < self.encounters.rows.len() => {
                self.encounters.set(row, &address.key, entry)
            }
            Sheet::Foes(place @ [leg, item])
                if self.run.get(leg).is_some_and(|it| item < it.foes.len()) =>
            {
                self.renumber(place, &entry)?
            }
            Sheet::Grid(place) => {
                Arc::make_mut(&mut self.grids).set(&address.key, place, entry).ok_or_else(stray)?
            }
            _ => return Err(stray()),
        }
        Ok(())
    }

    /// Gives one of the [`RULES`] a value.
    pub fn set_rule(&mut self, rule: &str, value: &str) {
        self.put_rule(rule, Entry::given(&format!("the rule {rule}"), rule, value));
    }

    fn put_rule(&mut self, rule: &str, value: Entry) {
        let row = self.rule_row(rule).unwrap_or_else(|| {
            self.rules.rows.push(Cells::default());
            self.rules.rows.len() - 1
        });
        let under = |column: battle_table::Column, text: &str| Entry {
            heading: column.name().to_owned(),
            text: text.to_owned(),
            ..value.clone()
        };
        self.rules.set(row, RULE.name(), under(RULE, rule));
        self.rules.set(row, VALUE.name(), under(VALUE, &value.text));
    }

    /// The other fighters who have the move at `address`, and so change with it.
    pub fn sharers(&self, address: &Address) -> Vec<&str> {
        let (Sheet::Moves(row), Some(fighter), []) =
            (address.sheet, address.fighter, &address.more[..])
        else {
            return Vec::new();
        };
        let own = self.billings.get(fighter).map(|billing| text_key(&billing.own_name));
        let Some(row) = self.moves.rows.get(row) else { return Vec::new() };
        let owners = self.owners(row, |key| own.as_deref() == Some(key));
        let shares = |other: &Billing| {
            owners.as_ref().is_none_or(|o| o.contains(&text_key(&other.own_name)))
        };
        let others = self.playing().filter(|&(row, other)| row != fighter && shares(other));
        others.map(|(_, other)| other.name.as_str()).collect()
    }
}

/// Names may hold dots of their own, so this tries each as the divide, the last first.
pub(super) fn divides(text: &str) -> impl Iterator<Item = [&str; 2]> {
    text.rmatch_indices('.').map(|(dot, _)| [&text[..dot], &text[dot + 1..]])
}

fn find_label<'a>(
    kind: &'static str,
    label: &str,
    known: &[(usize, &'a str)],
) -> Result<(usize, &'a str), Error> {
    Ok(known[find_name(kind, label, known.iter().map(|(_, label)| *label))?])
}

pub fn turn_sign(text: &str, is_turned: bool) -> String {
    match battle_table::Decimal::parse(text).filter(|_| is_turned) {
        Some(number) if !number.is_percent() => (0.0 - number.to_f64()).to_string(),
        _ => text.to_owned(),
    }
}

fn rule_address(rule: &str) -> Result<Address, Error> {
    let rule = RULES[find_name("rule", rule, RULES.into_iter())?];
    if rule == INCLUDE {
        return Err(Error::invalid("Include cannot be set", "change it in the book"));
    }
    Ok(Address::new(format!("rules.{}", rule.to_lowercase()), Sheet::Rules, rule, rule))
}

/// The key and the heading of a column that the sheet has or could have.
fn find_column(
    page: &Page,
    known: &[battle_table::Column],
    column: &str,
    is_stat: &dyn Fn(&str) -> bool,
) -> Result<(String, String), Error> {
    let mut headings = page.headings.iter();
    let typed = headings.find(|(_, heading)| name_key(bare(&heading.text)) == name_key(column));
    let key = typed.map_or_else(|| key_of(column, known, &[]), |(key, _)| key.clone());
    let is_name = |key: &str| is_one_of(key, &[FIGHTER, MOVE]);
    if is_name(&key) {
        Err(Error::invalid("a name cannot be set", "change it in the book"))
    } else if is_known(&key) {
        Ok((key.clone(), key))
    } else if let Some(heading) = page.headings.get(&key) {
        Ok((key, bare(&heading.text).to_owned()))
    } else if is_stat(&key) {
        Ok((key, column.trim().to_owned()))
    } else {
        let own =
            page.headings.iter().filter(|(key, _)| !is_known(key)).map(|(_, h)| bare(&h.text));
        let all = known.iter().map(|column| column.name()).filter(|name| !is_name(name)).chain(own);
        let cure = did_you_mean(column, all).unwrap_or_default();
        Err(Error::invalid(format!("there is no column called \"{column}\""), cure))
    }
}
