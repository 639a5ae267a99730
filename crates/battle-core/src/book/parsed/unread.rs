//! Reports what is in a book and plainly matters, but that nothing reads.

use battle_formula::{Mistake, did_you_mean};
use battle_table::Column;

use super::names::is_built_in;
use super::own_columns::Key;
use super::{Assignments, Parsed};
use crate::book::draft::columns::*;
use crate::book::draft::page::{Page, bare, is_known};
use crate::book::draft::usual_words::{self, Usual};
use crate::book::draft::{Draft, is_one_slip};
use crate::book::findings::Findings;
use crate::entry::Entry;

pub struct Unread<'a> {
    pub parsed: &'a Parsed,
    pub draft: &'a Draft,
    pub assignments: &'a Assignments,
    pub findings: &'a mut Findings,
}

impl Unread<'_> {
    pub fn check(&mut self) {
        let own = |(key, _): &(&String, _)| !is_known(key);
        self.draft.moves.headings.iter().filter(own).for_each(|(key, h)| self.of_moves(key, h));
        self.draft
            .fighters
            .headings
            .iter()
            .filter(own)
            .for_each(|(key, h)| self.of_fighters(key, h));
        self.assigned();
        self.costs();
    }

    fn refuse(&mut self, entry: &Entry, problem: &str, cure: &str) {
        self.findings.error(entry, entry.mistake(problem, cure));
    }

    fn slip(&mut self, heading: &Entry, known: &str) {
        let problem = format!("this heading is one slip from {known}, and no formula reads it");
        self.refuse(heading, &problem, &format!("write {known}"));
    }

    fn usual(&mut self, heading: &Entry, Usual { column, cure, .. }: &Usual) {
        let (word, ours) = (bare(&heading.text), column.name());
        let problem = format!("nothing reads {word}, which looks as if it were meant for {ours}");
        let cure = format!("head it {ours}{cure}, or if it is only a note, {word} note");
        self.refuse(heading, &problem, &cure);
    }

    fn check_repeat(&mut self, key: &str, heading: &Entry, is_used: impl Fn(&str) -> bool) {
        if key.split_once('#').is_some_and(|(first, _)| is_used(first)) {
            let problem = "an earlier heading means the same as this one";
            self.refuse(heading, problem, "remove or rename one");
        }
    }

    fn of_moves(&mut self, key: &str, heading: &Entry) {
        let (page, parsed) = (&self.draft.moves, self.parsed);
        let is_read = |key: &str| parsed.reads.contains(&Key::Value(key.to_owned()));
        self.check_repeat(key, heading, is_read);
        if is_read(key) || key == CARDS {
        } else if let Some(usual) = usual_words::missing(page, usual_words::OF_MOVES, key) {
            self.usual(heading, usual);
        } else if let Some(known) = meant(page, OF_MOVES, heading, 0) {
            self.slip(heading, known);
        } else {
            let name = bare(&heading.text).to_lowercase().replace(' ', "_");
            let cure = format!("read it as move.{name}, or remove it");
            self.findings.warn(heading, heading.mistake("nothing reads this column", cure));
        }
    }

    fn of_fighters(&mut self, key: &str, heading: &Entry) {
        let (draft, parsed, assignments) = (self.draft, self.parsed, self.assignments);
        let is_used = |key: &str| {
            parsed.is_read(key) || assignments.contains_key(key) || parsed.needs_bound(key)
        };
        self.check_repeat(key, heading, is_used);
        let of_a_move =
            [ACCURACY, DAMAGE, CRIT_CHANCE, CRIT_MULTIPLIER].into_iter().find(|column| {
                column.matches(&heading.text) && !draft.moves.headings.contains_key(column.name())
            });
        let usual = usual_words::missing(&draft.fighters, usual_words::OF_FIGHTERS, key);
        if is_built_in(key) && parsed.is_read(key) {
            self.refuse(
                heading,
                "in a formula this name means something else",
                "rename the column",
            );
        } else if is_used(key) || parsed.names.bound(key).is_some() {
        } else if let Some(usual) = usual {
            self.usual(heading, usual);
        // MP and XP are one slip from HP, and Size from Side, and all are ordinary stats.
        } else if let Some(known) = meant(&draft.fighters, OF_FIGHTERS, heading, 5) {
            self.slip(heading, known);
        } else if let Some(known) = self.bound_meant(key) {
            let problem = format!("nothing reads this column, which looks like {known}");
            self.refuse(heading, &problem, &format!("write {known}"));
        } else if let Some(ours) = of_a_move.map(|column| column.name()) {
            let problem = format!("{ours} belongs to a move, and nothing reads this column");
            let cure = format!("give Moves the column {ours}, which can read this one as {key}");
            self.refuse(heading, &problem, &cure);
        } else if usual_words::SPEED.contains(&key) && !parsed.has_initiative {
            let problem = "nothing reads this column, so fighters act in table order";
            let cure = format!("for the fastest to go first, add the column Initiative with {key}");
            self.findings.warn(heading, heading.mistake(problem, cure));
        }
    }

    /// The bound on a changing stat that a heading is meant for: `Max Sheild` or `Shield Max`.
    fn bound_meant(&self, key: &str) -> Option<String> {
        let changing = self.parsed.names.stats.iter().filter(|(_, stat)| stat.is_assigned);
        let is_other_stat = key.len() <= "maxhp".len() && key.ends_with('p');
        changing.take(200).find_map(|(name, stat)| {
            let word = key.strip_prefix(name.as_str()).or(key.strip_suffix(name.as_str()));
            let ends = [("Max", ["max", "maximum"]), ("Min", ["min", "minimum"])].into_iter();
            let mut bounds = ends.map(|(end, words)| (format!("{end} {}", stat.label), words));
            bounds.find_map(|(bound, words)| {
                let is_reworded = word.is_some_and(|word| words.contains(&word));
                (is_reworded || (!is_other_stat && is_one_slip(&bound, key))).then_some(bound)
            })
        })
    }

    /// A status that nothing reads does nothing.
    fn assigned(&mut self) {
        let (parsed, stats) = (self.parsed, &self.parsed.names.stats);
        for (key, (entry, name)) in self.assignments {
            let is_idle = !parsed.is_read(key) && !self.draft.fighters.headings.contains_key(key);
            if !is_idle || stats.get_index_of(key).is_none_or(|index| index < 2) {
                continue;
            }
            let others = || stats.iter().filter(|(other, _)| *other != key).take(200);
            let problem = format!("{} is assigned, but nothing reads it", name.typed);
            let is_meant = |other: &str| key.len() > 3 && parsed.is_read(other);
            match others().find(|(other, _)| is_meant(other) && is_one_slip(other, key)) {
                Some((_, stat)) => {
                    let cure = format!("write {}", stat.label.to_lowercase().replace(' ', "_"));
                    self.findings.error(entry, Mistake::new(&name.span, problem, cure));
                }
                None => {
                    let labels = others().map(|(_, stat)| stat.label.to_lowercase());
                    let nearest = did_you_mean(&name.typed, labels).unwrap_or_default();
                    let cure = format!("{nearest} Or use it in a formula");
                    self.findings.warn(entry, Mistake::new(&name.span, problem, cure));
                }
            }
        }
    }

    /// Costs come out of PP and nothing else, and a number under PP is a gain.
    fn costs(&mut self) {
        let (draft, parsed) = (self.draft, self.parsed);
        let has = |key: &str| draft.fighters.headings.contains_key(key);
        if parsed.is_read("pp") || self.assignments.contains_key("pp") {
        } else if parsed.moves.iter().any(|row| row.pp < 0) {
            let mut pools = draft.fighters.headings.iter().filter(|_| !has(PP.name()));
            let is_pool = |key: &str| usual_words::POOLS.contains(&key.trim_start_matches("max"));
            if let Some((_, heading)) = pools.find(|(key, _)| is_pool(key) && !has("maxpp")) {
                let word = bare(&heading.text);
                let problem = format!("moves are paid from PP, which has no column, not {word}");
                let cure = "use the name PP for it, or add a PP column if the two are different";
                self.refuse(heading, &problem, cure);
            }
        } else if let Some(heading) = draft.moves.headings.get(PP.name()) {
            // A gain of 1 may only count the attacks.
            let mut strikes = parsed.moves.iter().filter(|row| row.damage.is_some()).peekable();
            if heading.cell.is_some() && strikes.peek().is_some() && strikes.all(|row| row.pp > 1) {
                let problem = "every attack gains PP, and nothing spends it";
                let cure = "head the column Cost for what a move takes, or Uses for how often it \
                            can be used";
                self.refuse(heading, problem, cure);
            }
        }
    }
}

/// The known column, missing from a page, that a heading is one slip from.
fn meant(page: &Page, known: &[Column], heading: &Entry, shortest: usize) -> Option<&'static str> {
    let names = known.iter().map(Column::name);
    let mut missing =
        names.filter(|name| name.len() >= shortest && !page.headings.contains_key(*name));
    missing.find(|name| is_one_slip(name, bare(&heading.text)))
}
