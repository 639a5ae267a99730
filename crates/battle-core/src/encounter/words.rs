//! Steps, positions and faults in words.

use battle_formula::{Fault, Mistake, Value};

use super::moves::Among;
use super::position::Position;
use super::program::{Holds, Lead, Program};
use super::tree::{Deed, Transition};
use super::{Encounter, Stat};
use crate::{Error, Refill, Side};

/// `a`, `a and b`, or `a, b and c`.
fn listed(names: Vec<&str>) -> String {
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A value as it would be written in a formula.
pub(crate) fn show(texts: &[impl AsRef<str>], value: Value) -> String {
    match value.original() {
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("\"{}\"", texts[text as usize].as_ref()),
    }
}

impl Encounter {
    /// A fighter's name.
    pub fn name(&self, fighter: usize) -> &str {
        &self.program().fighters[fighter].name
    }

    /// The name of the move that a deed is, or `None` for a pass.
    pub fn move_name(&self, deed: &Deed) -> Option<&str> {
        Some(&self.program().fighters[deed.fighter].moves[deed.index? as usize].name)
    }

    /// A step from `before` as a sentence: `Cleric used Cure on Knight: +7 HP.`
    ///
    /// It lists all that changed up to the next pick, so triggers are included. A stat with no name
    /// before it is the target's.
    pub fn describe(&self, before: &Position, step: &Transition) -> String {
        let told: Vec<_> = step.deeds.iter().flatten().map(|deed| self.tell(deed)).collect();
        let told =
            if told.is_empty() { self.tell_order(&step.position) } else { told.join(" and ") };
        match self.tell_results(before, step) {
            results if results.is_empty() => format!("{told}."),
            results => format!("{told}: {results}."),
        }
    }

    /// The part of [`Self::describe`] after the colon, which may be nothing.
    pub fn tell_results(&self, before: &Position, step: &Transition) -> String {
        let deeds: Vec<_> = step.deeds.iter().flatten().collect();
        let subject = match deeds[..] {
            [deed] => self.subject_of(deed),
            _ => None,
        };
        let program = self.program();
        let is_new_leg = self.leg(before) != self.leg(&step.position);
        // What the rules count for themselves is no news, but for the cards in a hand.
        let is_news = |&(fighter, index, _): &(usize, usize, &str)| {
            let own = &program.fighters[fighter];
            let is_hand =
                own.moves.iter().any(|one| one.cards.is_some_and(|piles| piles.hand == index));
            (program.registers[index].holds != Holds::Counter || is_hand)
                && !(is_new_leg && own.side == Side::B)
                && ![own.own.wait, own.own.times_fallen].contains(&Some(index))
        };
        let stats = self.shown().zip(self.stats(before).zip(self.stats(&step.position)));
        let changes = stats.filter(|(shown, (old, new))| old.value != new.value && is_news(shown));
        let mut changes: Vec<_> = changes
            .map(|((_, index, _), (old, new))| (new, self.tell_change(index, old, new)))
            .collect();
        changes.sort_by_key(|(stat, _)| (Some(stat.fighter) != subject, stat.fighter));

        let misses = deeds.iter().filter(|deed| deed.has_missed && !deed.effective);
        let mut results: Vec<_> = misses
            .map(|deed| match deeds.len() {
                1 => "miss".to_owned(),
                _ => format!("{} misses", self.name(deed.fighter)),
            })
            .collect();
        for own in changes.chunk_by(|a, b| a.0.fighter == b.0.fighter) {
            let fighter = own[0].0.fighter;
            let amounts: Vec<_> = own.iter().map(|(_, told)| told.as_str()).collect();
            let owner = if Some(fighter) == subject {
                String::new()
            } else {
                format!("{} ", self.name(fighter))
            };
            let has_fallen = self.hp(before, fighter) > 0 && self.hp(&step.position, fighter) == 0;
            results.push(format!(
                "{owner}{}{}",
                amounts.join(", "),
                if has_fallen { ", out" } else { "" }
            ));
        }
        let legs = [before, &step.position].map(|position| program.legs.get(self.leg(position)));
        if let ([Some(won), Some(next)], true) = (legs, is_new_leg) {
            results.insert(0, format!("{} is won, and {} begins", won.name, next.name));
        }
        results.join("; ")
    }

    fn tell_change(&self, index: usize, old: Stat<'_>, new: Stat<'_>) -> String {
        match (self.program().registers[index].holds, new.text) {
            (Holds::InReserve(_), _) if new.value == 0 => "comes in".into(),
            (Holds::InReserve(_), _) if old.value == 0 => "goes into reserve".into(),
            (_, Some(text)) => format!("{} \"{text}\"", new.name),
            _ => format!("{:+} {}", new.value - old.value, new.name),
        }
    }

    /// How a fight came to a node of level 0, unless it could begin in no other way.
    pub fn describe_opening(&self, root: &Transition) -> Option<String> {
        let is_changed = self.stats(self.opening()).ne(self.stats(&root.position));
        (is_changed || root.chance != crate::Probability::ONE)
            .then(|| self.describe(self.opening(), root))
    }

    /// The one target of a deed, if its words name one. That fighter's stats need no name.
    pub(super) fn subject_of(&self, deed: &Deed) -> Option<usize> {
        deed.targets.first().filter(|_| deed.targets.len() == 1 && self.has_plain_target(deed))
    }

    /// Whether it is worth saying whom a move was aimed at. With only one enemy, a move that does
    /// nothing to that enemy is plainly not aimed at it.
    fn has_plain_target(&self, deed: &Deed) -> bool {
        let moves = &self.program().fighters[deed.fighter].moves;
        let Some(used) = deed.index.map(|index| &moves[index as usize]) else { return false };
        let strikes = used.damage.is_some() || !used.on_hit.is_empty();
        !(self.is_simultaneous() && self.fighters().len() == 2)
            && (strikes || used.reach.len() > 1 || used.aim.among != Among::Foes)
    }

    /// A deed in words: `Cleric used Cure on Knight`.
    pub fn tell(&self, deed: &Deed) -> String {
        let (fighter, name) = (&self.program().fighters[deed.fighter], self.name(deed.fighter));
        let Some(used) = deed.index.map(|index| &fighter.moves[index as usize]) else {
            return format!("{name} passed");
        };
        if used.aim.among == Among::User || deed.targets.is_empty() || !self.has_plain_target(deed)
        {
            return format!("{name} used {}", used.name);
        }
        let targets = listed(deed.targets().map(|target| self.name(target)).collect());
        format!("{name} used {} on {targets}", used.name)
    }

    /// How a fight began: `The order is Knight, Ogre`.
    pub fn tell_order(&self, position: &Position) -> String {
        match self.order(position).map(|fighter| self.name(fighter)).collect::<Vec<_>>() {
            names if names.is_empty() => "The fight began".into(),
            names => format!("The order is {}", names.join(", ")),
        }
    }

    /// The rules in force, as a phrase: `turns alternate; initiative once; at most 3 rounds`.
    pub fn describe_rules(&self) -> String {
        let Program { rules, fighters, lead, refill, sides, .. } = self.program();
        let order = match (fighters[0].initiative.is_some(), rules.rolls_each_round) {
            _ if rules.is_timed => "the shortest wait first",
            (false, _) => "table order",
            (true, false) => "initiative once",
            (true, true) => "initiative each round",
        };
        let lead = match lead {
            Lead::Toss => Some("a coin picks who goes first".to_owned()),
            Lead::These(leaders) => (sides.iter().find(|side| side.members == *leaders))
                .map(|side| side.name.clone())
                .or_else(|| Some(listed(leaders.iter().map(|at| self.name(at)).collect())))
                .filter(|names| !names.is_empty())
                .map(|names| format!("{names} first")),
        };
        let turns = match (rules.is_simultaneous, rules.is_timed) {
            (true, _) => "simultaneous turns",
            (_, true) => "timed turns",
            _ => "turns alternate",
        };
        let more = [
            lead,
            rules.defers_casualties.then(|| "casualties at the end of the round".into()),
            rules.rounds.map(|rounds| {
                format!("at most {rounds} round{}", if rounds == 1 { "" } else { "s" })
            }),
            (*refill == Refill::WhenForced).then(|| "refill only when forced".into()),
            (self.first_round() > 1).then(|| format!("from round {}", self.first_round())),
        ];
        let all: Vec<_> =
            [turns.into(), order.into()].into_iter().chain(more.into_iter().flatten()).collect();
        all.join("; ")
    }

    /// Whether chance has a part in who acts when.
    pub fn rolls_for_order(&self) -> bool {
        matches!(self.program().lead, Lead::Toss) || self.program().fighters[0].initiative.is_some()
    }

    /// The error for a fault in a position. If that `is_folded`, some of its stats mean nothing.
    pub(super) fn fault(
        &self,
        position: &Position,
        Fault { kind, site }: &Fault,
        is_folded: bool,
    ) -> Error {
        let program = self.program();
        let (problem, cure) = kind.explain(|value| show(&program.texts, value));
        let shown: Vec<_> = self
            .shown()
            .filter(|&(fighter, ..)| self.is_present(position, fighter))
            .filter(|&(_, index, _)| !is_folded || self.0.folding.keeps(program, index))
            .collect();
        let fighters = shown.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let stats =
                own.iter().map(|&(_, index, name)| format!("{name} {}", position.registers[index]));
            format!("{} has {}", self.name(own[0].0), stats.collect::<Vec<_>>().join(", "))
        });
        let round = super::register::ROUND;
        let round = (!is_folded || self.0.folding.keeps(program, round))
            .then(|| format!(" in round {}", position.registers[round]));
        let problem = format!(
            "{problem}{} when {}",
            round.unwrap_or_default(),
            fighters.collect::<Vec<_>>().join(" and ")
        );
        let span = site.bytes.0.into()..site.bytes.1.into();
        program.sources[site.source as usize].diagnostic(Mistake::new(&span, problem, cure)).into()
    }
}
