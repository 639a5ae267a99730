//! The Fighters sheet.

use std::sync::Arc;

use battle_formula::text_key;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parsed;
use super::names::{Held, Names};
use super::spelling::{self, Written};
use super::worked::{self, Whole, Worked};
use crate::MAX_VALUE;
use crate::book::draft::columns::{COUNT, FIGHTER, HP, INITIATIVE, PP, SIDE, is_one_of};
use crate::book::draft::page::Cells;
use crate::book::draft::{Billing, Draft};
use crate::book::findings::Findings;
use crate::encounter::group::MAX_FIGHTERS;
use crate::entry::Entry;

/// Far enough inside an `i64` that sums of a few such numbers fit one.
pub const LARGEST_BOUND: i64 = 1_000_000_000_000_000;

const DEFAULT_PP: i64 = 100;

#[derive(Clone, Debug)]
pub struct FighterRow {
    pub billing: Billing,
    /// Its Fighter cell.
    pub entry: Arc<Entry>,
    pub count: usize,
    pub initiative: Option<Written>,
    /// By the key of the stat. Blank cells are left out, and so are HP, PP and whatever nothing reads.
    pub stats: FxHashMap<String, Held>,
    /// As [`Draft::stats_lacked_by`].
    pub lacks: Vec<String>,
    pub hp: i64,
    pub pp: i64,
    /// The Min and the Max of each stat that has either.
    bounds: FxHashMap<String, [Option<i64>; 2]>,
    /// Those of its numbers that are formulas. Until they are [given](Self::give), the fields above
    /// only stand in for them.
    pub worked: IndexMap<Figure, Worked>,
    /// The Uses that a formula gives it, by the row of Moves.
    pub uses: FxHashMap<usize, i64>,
    /// Its cells of HP and PP.
    starts: [Arc<Entry>; 2],
}

/// One of a fighter's whole numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Hp,
    Pp,
    Count,
    /// The Max (true) or the Min of a stat.
    Bound(bool, String),
    /// Of a row of Moves.
    Uses(usize),
}

impl FighterRow {
    pub fn min(&self, stat: &str) -> i64 {
        self.bounds.get(stat).and_then(|bounds| bounds[0]).unwrap_or(0)
    }

    pub fn max(&self, stat: &str) -> Option<i64> {
        self.bounds.get(stat).and_then(|bounds| bounds[1]).or((stat == "hp").then_some(self.hp))
    }

    pub fn has_max(&self, stat: &str) -> bool {
        self.bounds.get(stat).is_some_and(|bounds| bounds[1].is_some())
    }

    pub fn give(&mut self, figure: Figure, value: i64) {
        match figure {
            Figure::Hp => self.hp = value,
            Figure::Pp => self.pp = value,
            Figure::Count => self.count = value as usize,
            Figure::Bound(is_max, stat) => {
                self.bounds.entry(stat).or_default()[usize::from(is_max)] = Some(value)
            }
            Figure::Uses(row) => _ = self.uses.insert(row, value),
        }
    }

    /// Settles a blank PP, and checks it and HP against their bounds, once all are given.
    pub fn check_starts(&mut self, findings: &mut Findings) {
        if self.starts[1].text.is_empty() {
            self.pp = DEFAULT_PP.min(self.max("pp").unwrap_or(DEFAULT_PP));
        }
        for ((stat, label, value), entry) in
            [("hp", "HP", self.hp), ("pp", "PP", self.pp)].into_iter().zip(&self.starts)
        {
            let refusal =
                self.refuse(stat, label, value).filter(|_| findings.has_nothing_against(entry));
            refusal.inspect(|(problem, cure)| findings.error(entry, entry.mistake(problem, cure)));
        }
    }

    /// The problem and the cure, if a stat that can change may not have this value.
    pub fn refuse(&self, stat: &str, label: &str, value: i64) -> Option<(String, String)> {
        let (min, max) = (self.min(stat), self.max(stat));
        let (bound, side, limit) = match max {
            _ if value < min => ("Min", "below", min),
            Some(max) if value > max => ("Max", "above", max),
            _ => return None,
        };
        let name = &self.billing.name;
        let problem = format!("{name}'s {label} of {value} is {side} its {bound} of {limit}");
        Some((problem, format!("change it, or the {bound} {label} column")))
    }
}

/// The Initiative of each of these rows.
pub fn initiatives(rows: &[Cells], findings: &mut Findings) -> Vec<Option<Written>> {
    let each = rows.iter().map(|row| {
        let entry = row.get(INITIATIVE.name())?;
        Some(Written {
            expr: findings.take(entry, spelling::formula(entry))?,
            entry: entry.clone(),
        })
    });
    each.collect()
}

/// Reads the first so many rows, but for their Initiative and their stats.
pub fn read(
    draft: &Draft,
    count: usize,
    parsed: &Parsed,
    findings: &mut Findings,
) -> Vec<FighterRow> {
    let needed = draft.fighters.headings.keys().filter(|key| parsed.needs_bound(key));
    let bounds: Vec<_> = needed.filter_map(|key| Some((key, parsed.names.bound(key)?))).collect();
    let rows = draft.fighters.rows[..count].iter().zip(&draft.billings);
    let fighters: Vec<_> =
        rows.map(|(row, billing)| read_row(draft, row, billing, &bounds, findings)).collect();
    let mut seen = FxHashSet::default();
    for FighterRow { billing, entry, count, .. } in &fighters {
        let copies =
            (1..=*count).filter(|_| *count > 1).map(|copy| format!("{} {copy}", billing.name));
        let mut all = [billing.name.clone()].into_iter().chain(copies);
        // Attack files share no moves, so there the name is free.
        if text_key(&billing.name) == "everyone" && draft.attack_files.is_empty() {
            findings
                .error(entry, entry.mistake("Everyone means all fighters", "pick another name"));
        } else if let Some(name) = all.find(|name| !name.is_empty() && !seen.insert(text_key(name)))
        {
            let cure = "give each fighter its own name, or use Count for copies";
            findings.error(entry, entry.mistake(format!("{name} is listed twice"), cure));
        }
    }
    fighters
}

fn read_row(
    draft: &Draft,
    row: &Cells,
    billing: &Billing,
    bounds: &[(&String, (bool, &str))],
    findings: &mut Findings,
) -> FighterRow {
    let [entry, hp_entry, pp_entry] =
        [FIGHTER, HP, PP].map(|c| draft.fighters.cell_or_blank(row, &c));
    for entry in [&entry].into_iter().chain(row.get(SIDE.name())) {
        findings.take(entry, spelling::name(entry));
    }
    let mut fighter = FighterRow {
        lacks: draft.stats_lacked_by(&entry),
        billing: billing.clone(),
        entry,
        count: 1,
        initiative: None,
        stats: FxHashMap::default(),
        hp: 1,
        pp: 0,
        bounds: FxHashMap::default(),
        worked: IndexMap::new(),
        uses: FxHashMap::default(),
        starts: [hp_entry.clone(), pp_entry],
    };
    let mut read = |fighter: &mut FighterRow, figure: Figure, entry: Option<&Arc<Entry>>, range| {
        let whole = entry.and_then(|entry| {
            let whole = Whole::read(entry, range).and_then(|whole| match whole {
                Whole::Fixed(count) if figure == Figure::Count && count > MAX_FIGHTERS as i64 => {
                    Err(entry.mistake(
                        format!("this is past the limit of {MAX_FIGHTERS} fighters in a fight"),
                        "use fewer",
                    ))
                }
                whole => Ok(whole),
            });
            findings.take(entry, whole)
        });
        match whole {
            Some(Whole::Fixed(value)) => fighter.give(figure, value),
            Some(Whole::Worked(worked)) => _ = fighter.worked.insert(figure, *worked),
            None => {}
        }
    };
    let most = i64::from(MAX_VALUE);
    read(&mut fighter, Figure::Hp, Some(&hp_entry), 1..=most);
    read(&mut fighter, Figure::Count, row.get(COUNT.name()), 0..=most);
    for &(key, (is_max, stat)) in bounds {
        let range = if stat == "hp" { 0..=most } else { -LARGEST_BOUND..=LARGEST_BOUND };
        read(&mut fighter, Figure::Bound(is_max, stat.to_owned()), row.get(key), range);
    }
    let least = fighter.min("pp").min(0);
    read(&mut fighter, Figure::Pp, row.get(PP.name()), least..=most);
    if fighter.worked.is_empty() {
        fighter.check_starts(findings);
    }
    fighter
}

/// The formulas in these rows' HP, PP, Count and bounds.
pub fn worked_cells(rows: &[Cells], names: &Names) -> Vec<Written> {
    let is_figure = |key: &str| is_one_of(key, &[HP, PP, COUNT]) || names.bound(key).is_some();
    let cells = rows.iter().flat_map(|row| row.iter()).filter(|(key, _)| is_figure(key));
    let cells = cells.filter(|(_, entry)| !entry.text.bytes().all(|byte| byte.is_ascii_digit()));
    cells.filter_map(|(_, entry)| worked::formula(entry)).collect()
}
