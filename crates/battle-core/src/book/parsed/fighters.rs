//! The Fighters sheet.

use std::sync::Arc;

use battle_formula::text_key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parsed;
use super::names::Held;
use super::spelling::{self, Written};
use crate::MAX_VALUE;
use crate::book::draft::columns::{COUNT, FIGHTER, HP, INITIATIVE, PP, SIDE};
use crate::book::draft::page::Cells;
use crate::book::draft::{Billing, Draft};
use crate::book::findings::Findings;
use crate::encounter::program::MAX_FIGHTERS;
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
    pub hp: i64,
    pub pp: i64,
    /// The Min and the Max of each stat that has either.
    bounds: FxHashMap<String, [Option<i64>; 2]>,
}

impl FighterRow {
    pub fn min(&self, stat: &str) -> i64 {
        self.bounds.get(stat).and_then(|bounds| bounds[0]).unwrap_or(0)
    }

    pub fn max(&self, stat: &str) -> Option<i64> {
        self.bounds.get(stat).and_then(|bounds| bounds[1]).or((stat == "hp").then_some(self.hp))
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
    let most = i64::from(MAX_VALUE);
    let hp = findings.take(&hp_entry, spelling::whole(&hp_entry, 1..=most));
    let count = row.get(COUNT.name()).and_then(|entry| {
        let count = spelling::whole(entry, 1..=most).and_then(|count| match count as usize {
            count @ ..=MAX_FIGHTERS => Ok(count),
            _ => {
                Err(entry.mistake("this is past the limit of 64 fighters in a fight", "use fewer"))
            }
        });
        findings.take(entry, count)
    });
    let mut fighter = FighterRow {
        billing: billing.clone(),
        entry,
        count: count.unwrap_or(1),
        initiative: None,
        stats: FxHashMap::default(),
        hp: hp.unwrap_or(1),
        pp: 0,
        bounds: FxHashMap::default(),
    };

    for &(key, (is_max, stat)) in bounds {
        let Some(entry) = row.get(key) else { continue };
        let range = if stat == "hp" { 0..=most } else { -LARGEST_BOUND..=LARGEST_BOUND };
        let bound = findings.take(entry, spelling::whole(entry, range));
        fighter.bounds.entry(stat.to_owned()).or_default()[usize::from(is_max)] = bound;
    }
    let pp = match row.contains_key(PP.name()) {
        true => {
            findings.take(&pp_entry, spelling::whole(&pp_entry, fighter.min("pp").min(0)..=most))
        }
        false => Some(DEFAULT_PP.min(fighter.max("pp").unwrap_or(DEFAULT_PP))),
    };
    fighter.pp = pp.unwrap_or(0);
    for (stat, label, value, entry) in [("hp", "HP", hp, hp_entry), ("pp", "PP", pp, pp_entry)] {
        if let Some((problem, cure)) = value.and_then(|value| fighter.refuse(stat, label, value)) {
            findings.error(&entry, entry.mistake(problem, cure));
        }
    }
    fighter
}
