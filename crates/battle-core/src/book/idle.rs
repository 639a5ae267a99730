//! Finds the moves that take no part in any of a book's fights.

use std::collections::BTreeMap;
use std::sync::Arc;

use battle_solve::cores;
use battle_table::Diagnostic;
use indexmap::IndexMap;

use super::Book;
use super::parsed::moves::Role;
use crate::budget::Budget;
use crate::digits::with_commas;
use crate::encounter::usage::{Use, Uses};
use crate::entry::Entry;
use crate::{Encounter, Error, Job, Limits, Pair};

/// The most work of a sample or a search, and what a roster's fights have to share for those.
const FIGHT_WORK: u64 = 50_000_000;
const ROSTER_WORK: u64 = 2_000_000_000;

/// A row of Moves, told by where its Move cell is in memory: every copy of a book shares that.
type RowId = usize;

/// What is known of a row of Moves, over all who have it and all the fights so far.
struct Record {
    cell: Arc<Entry>,
    is_sequel: bool,
    best: Use,
    /// The fights that were sampled, where no search could tell.
    sampled: u64,
}

/// One fight, with the row of each fighter's moves.
struct Fight {
    encounter: Encounter,
    rows: Vec<Vec<RowId>>,
    records: IndexMap<RowId, Record>,
    max_work: u64,
}

impl Book {
    /// A warning for each move that can never be used, or that no script ever picks, in any of the
    /// fights between these [sides](Self::sides). A row that several share needs only one use,
    /// and those of an included book are left to its own check.
    pub fn idle_moves(
        &self,
        fights: &[Pair<String>],
        limits: &Limits,
    ) -> Result<Vec<Diagnostic>, Error> {
        let mut records = IndexMap::<RowId, Record>::default();
        let max_work = FIGHT_WORK.min(ROSTER_WORK / fights.len().max(1) as u64);
        let is_own = |cell: &Entry| {
            let file = std::path::Path::new(&*cell.origin.file);
            self.draft.included.0.iter().all(|included| included != file)
        };
        // Most moves show themselves at once, so the slower search waits for every sample.
        for is_thorough in [false, true] {
            for batch in fights.chunks(4 * cores::count()) {
                let look = |[a, b]: &Pair<String>| {
                    // Its work is capped already, but it may be cancelled.
                    Budget::new(Job::Other, limits).afford(0)?;
                    let mut fight = self.match_up(a, b)?.fight(max_work)?;
                    let is_picked =
                        |row: &RowId| records.get(row).map(|r| r.best) == Some(Use::Picked);
                    fight.records.retain(|row, record| !is_picked(row) && is_own(&record.cell));
                    Ok(if is_thorough { fight.searched() } else { fight.sampled() }.records)
                };
                for (row, record) in
                    cores::try_map::<_, _, Error>(batch, look)?.into_iter().flatten()
                {
                    let (best, sampled) = records
                        .get(&row)
                        .map_or((Use::Unusable, 0), |known| (known.best, known.sampled));
                    let (best, sampled) = (best.max(record.best), sampled + record.sampled);
                    records.insert(row, Record { best, sampled, ..record });
                }
            }
            if records.values().all(|record| record.best == Use::Picked) {
                break;
            }
        }
        let sides = self.sides().len();
        let is_sample = fights.len() < sides * sides.saturating_sub(1) / 2;
        let in_table_order: BTreeMap<_, _> =
            records.values().enumerate().map(|(at, row)| ((row.cell.cell, at), row)).collect();
        Ok(in_table_order.into_values().filter_map(|row| row.warning(is_sample)).collect())
    }

    fn fight(&self, max_work: u64) -> Result<Fight, Error> {
        self.compiled(|cast, program, opening, warnings| {
            let mut records = IndexMap::default();
            let rows = cast.members.iter().map(|member| {
                let each = member.moves().map(|row| {
                    let (cell, is_sequel) = (row.entry.clone(), row.role == Role::Sequel);
                    let id = Arc::as_ptr(&cell).addr();
                    records.insert(id, Record { cell, is_sequel, best: Use::Unusable, sampled: 0 });
                    id
                });
                each.collect()
            });
            let rows = rows.collect();
            Fight {
                encounter: Encounter::new(program, opening, None, warnings),
                rows,
                records,
                max_work,
            }
        })
    }
}

impl Fight {
    /// The most that any fighter was seen to do with a row.
    fn best(&self, row: RowId, uses: &Uses) -> Use {
        let all = self.rows.iter().flatten().zip(uses.iter().flatten());
        all.filter(|(id, _)| **id == row).map(|(_, seen)| *seen).max().unwrap_or(Use::Unusable)
    }

    fn note(&mut self, uses: &Uses, at_most: Use) {
        for (row, seen) in self.rows.iter().flatten().zip(uses.iter().flatten()) {
            if let Some(record) = self.records.get_mut(row) {
                record.best = record.best.max(at_most.min(*seen));
            }
        }
    }

    fn sample(&mut self) -> u64 {
        let is_enough =
            |uses: &Uses| self.records.keys().all(|&row| self.best(row, uses) == Use::Picked);
        let (uses, fights) = self.encounter.sampled_uses(self.max_work, is_enough);
        self.note(&uses, Use::Picked);
        fights
    }

    fn sampled(mut self) -> Self {
        self.sample();
        self
    }

    fn searched(mut self) -> Self {
        for (is_free, at_most) in [(false, Use::Picked), (true, Use::Usable)] {
            if self.records.values().all(|record| record.best >= at_most) {
                break;
            } else if let Some(uses) = self.encounter.searched_uses(self.max_work, is_free) {
                self.note(&uses, at_most);
            } else {
                let fights = self.sample();
                let open = self.records.values_mut().filter(|record| record.best < at_most);
                open.for_each(|record| record.sampled = fights);
                break;
            }
        }
        self
    }
}

impl Record {
    /// If the fights are a sample of the roster's, the move may be meant for some other foe.
    fn warning(&self, is_sample: bool) -> Option<Diagnostic> {
        let (name, fights) = (self.cell.words(), with_commas(self.sampled));
        let (problem, cure) = match (self.best, self.sampled) {
            (Use::Picked, _) => return None,
            (best, _) if is_sample => {
                let verb = if best == Use::Usable { "picked" } else { "usable" };
                (format!("{name} is never {verb} in the match-ups that were tried"), PAIRING)
            }
            (Use::Usable, 0) => (format!("{name} is never picked by the script"), PICKING),
            (Use::Usable, _) => {
                (format!("{name} is never picked in {fights} simulated fights"), PICKING)
            }
            (Use::Unusable, 0) => (format!("{name} can never be used"), USING),
            (Use::Unusable, _) => {
                (format!("{name} is never usable in {fights} simulated fights"), USING)
            }
        };
        let cure =
            if self.is_sequel { "see that a `then` leads to it when it is usable" } else { cure };
        Some(self.cell.diagnostic(self.cell.mistake(problem, cure)))
    }
}

const PICKING: &str = "look at its Weight, and at the moves with a higher Prefer";
const PAIRING: &str = "if it is for some other foe, name that match-up in a check";
const USING: &str = "look at its When, Uses, cost and FirstUsage";
