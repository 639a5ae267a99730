//! The Encounters sheet, and a run of some of its rows.

use battle_formula::{Mistake, name_key, text_key};

use super::columns::{COUNT, ENCOUNTER, FOES};
use super::lists::List;
use super::{Billing, Draft};
use crate::Error;
use crate::book::findings::Findings;
use crate::entry::Entry;
use crate::fighter::find_name;

/// The most encounters in a run.
const MAX_LEGS: usize = 100;

/// What the second side of a run is called.
const SECOND_SIDE: &str = "Foes";

/// One encounter of a run.
#[derive(Clone, Debug)]
pub struct Leg {
    pub name: String,
    /// Its row of Encounters.
    pub row: usize,
    /// Each foe's row of Fighters, with any number that replaces its Count.
    pub foes: Vec<(usize, Option<u32>)>,
}

impl Draft {
    /// Makes the fight a run of the encounters with these names, or of `all`. The first side is the
    /// list given, or else the book's first.
    pub fn pick_run(&mut self, first: Option<&str>, names: &str) -> Result<(), Error> {
        let rows = self.encounter_rows(names)?;
        let first = match first {
            Some(first) => self.list(first)?,
            None => self.list(self.billings.first().map_or("", |billing| &billing.side))?,
        };
        let (mut findings, mut second) = (Findings::default(), Vec::new());
        let lists: Vec<_> =
            rows.iter().filter_map(|&row| Some((row, self.foes(row, &mut findings)?))).collect();
        findings.finish()?;
        let all = self.encounters.names(&ENCOUNTER);
        let legs = lists.into_iter().map(|(row, list)| {
            let foes = list.rows.into_iter().map(|(foe, count)| {
                let known = second.iter().position(|&(other, _)| other == foe);
                second.extend(known.is_none().then_some((foe, None)));
                (first.rows.len() + known.unwrap_or(second.len() - 1), count)
            });
            Leg { name: all[row].clone(), row, foes: foes.collect() }
        });
        self.run = legs.collect();
        self.pick_lists([first, List { name: SECOND_SIDE.into(), rows: second, is_plain: false }]);
        Ok(())
    }

    fn encounter_rows(&self, names: &str) -> Result<Vec<usize>, Error> {
        let all = self.encounters.names(&ENCOUNTER);
        if all.is_empty() || self.billings.iter().any(|billing| billing.sits_out) {
            let cure =
                "add a sheet Encounters with the headings Encounter and Foes, and a row for each";
            return Err(Error::invalid("the book has no encounters to pick from", cure));
        }
        // A name may hold a comma of its own.
        let find = |name: &str| find_name("encounter", name.trim(), all.iter().map(String::as_str));
        let rows = match find(names) {
            Ok(row) if all[row].contains(',') || !names.contains(',') => vec![row],
            _ if name_key(names) == "all" => (0..all.len()).collect(),
            _ => names.split(',').map(find).collect::<Result<_, _>>()?,
        };
        if rows.len() > MAX_LEGS {
            let problem =
                format!("{} encounters are past the limit of {MAX_LEGS} in a run", rows.len());
            return Err(Error::invalid(problem, "name fewer"));
        }
        Ok(rows)
    }

    fn foes(&self, row: usize, findings: &mut Findings) -> Option<List> {
        let entry = self.encounters.cell_or_blank(&self.encounters.rows[row], &FOES);
        let list = match &entry.flaw {
            Some((problem, cure)) => Err(entry.mistake(problem, cure)),
            None if entry.text.is_empty() => {
                Err(entry.mistake("this encounter has no foes", "list some, like 3 Ogre + 2 Wolf"))
            }
            None => self.list(&entry.text).map_err(|error| with_cure(&entry, &error)),
        };
        findings.take(&entry, list)
    }

    /// Reports each row of Encounters whose foes are not in the book.
    pub fn check_encounters(&self, findings: &mut Findings) {
        let mut whole = self.clone();
        whole.forget_run();
        (0..self.encounters.rows.len()).for_each(|row| _ = whole.foes(row, findings));
    }

    /// Undoes any pick, but keeps the changes to cells.
    pub(super) fn forget_run(&mut self) {
        let rows = self.billings.iter().zip(&self.fighters.rows);
        let mut rows: Vec<_> = rows
            .filter(|(it, _)| it.name == it.own_name)
            .map(|(it, row)| (it.place, row.clone()))
            .collect();
        rows.sort_by_key(|&(place, _)| place);
        self.fighters.rows = rows.into_iter().map(|(_, row)| row).collect();
        (self.billings, self.run) = (Billing::of_all(&self.fighters.rows), Vec::new());
    }

    /// A leg's foes as a list.
    pub fn foes_in_words(&self, leg: &Leg) -> String {
        let items = leg.foes.iter().map(|&(row, count)| {
            format!(
                "{}{}",
                count.map(|count| format!("{count} ")).unwrap_or_default(),
                self.billings[row].own_name
            )
        });
        items.collect::<Vec<_>>().join(" + ")
    }

    /// Gives one foe of one leg another number, in the sheet too.
    pub(super) fn renumber(&mut self, [leg, item]: [usize; 2], value: &Entry) -> Result<(), Error> {
        let mistake =
            || value.mistake(format!("{} must be a whole number here", COUNT.name()), "write one");
        let count = value.text.parse().map_err(|_| value.diagnostic(mistake()))?;
        self.run[leg].foes[item].1 = Some(count);
        let list = Entry { text: self.foes_in_words(&self.run[leg]), ..value.clone() };
        self.encounters.set(self.run[leg].row, FOES.name(), list);
        Ok(())
    }
}

/// People part a list's items with commas too.
fn with_cure(entry: &Entry, error: &Error) -> Mistake {
    match text_key(&entry.text).contains([',', ';', '&']) {
        true => entry
            .mistake("this is not a list of fighters", "put + between them, like 3 Ogre + 2 Wolf"),
        false => entry.blamed_for(error),
    }
}
