//! Answers for a fight from the plain duels that stand for it.

use std::collections::BTreeMap;

use battle_core::budget::Budget;
use battle_core::{Battle, Breakdown, Encounter, Error, Job, Node, Probability, RBig, Side, State};

use crate::advice::{Advice, Ranking};
use crate::chances::Chances;
use crate::duel;
use crate::measures::Scores;
use crate::odds::{Detail, ExactOdds, Odds, Stop};
use crate::options::OddsOptions;

/// A limit that can be met sooner than this is all but sure to matter.
const FEWEST_LEVELS: u32 = 40;

/// The duels that have a fight's odds, whatever way it was written in.
pub(crate) struct Shortcut {
    /// One for each fighter who can go first, with the chance of that.
    each: Vec<(Battle, Probability)>,
    /// The last level that is sure to be the same, if a limit on rounds, uses or PP is left out.
    pub last_level: Option<u32>,
}

impl Shortcut {
    /// `None` unless the question can be put to each duel. Best play might drag a fight out to any
    /// limit.
    pub fn of(fight: &Encounter, options: &OddsOptions) -> Option<Self> {
        if options.has_no_shortcuts || fight.goal().is_some() || !fight.is_scored_by_hp() {
            return None;
        } else if let Some(battle) = fight.as_duel() {
            return Some(Self { each: vec![(battle.clone(), Probability::ONE)], last_level: None });
        }
        let duels = (options.level == 0).then(|| fight.duels())??;
        (duels.last_level.is_none_or(|last| last >= FEWEST_LEVELS && options.is_uniform()))
            .then_some(Self { each: duels.each, last_level: duels.last_level })
    }

    /// The chances from some nodes, given what `solve` makes of their states in each duel.
    pub fn odds_from(
        &self,
        fight: &Encounter,
        nodes: &[Node],
        solve: impl Fn(&Battle, &[(u32, State)]) -> Result<Vec<Chances>, Error>,
    ) -> Result<Vec<Chances>, Error> {
        let mut solved = Vec::new();
        for (battle, share) in &self.each {
            let states: Vec<_> = nodes.iter().map(|node| node.in_duel(fight, battle)).collect();
            solved.push((solve(battle, &states)?, states, share.to_f64()));
        }
        let of = |at: usize| match nodes[at].actor(fight) {
            None if solved.len() > 1 => {
                Chances::mixed(solved.iter().map(|(chances, _, share)| (&chances[at], *share)))
            }
            // A duel in which the other went first puts the node one level too late.
            _ => {
                let own = solved.iter().min_by_key(|(_, states, _)| states[at].0);
                own.expect("someone goes first").0[at]
            }
        };
        Ok((0..nodes.len()).map(of).collect())
    }

    /// `None` if the duels can last until they differ from the fight.
    pub fn odds(
        &self,
        fight: &Encounter,
        options: &OddsOptions,
        detail: Detail,
    ) -> Result<Option<Odds>, Error> {
        let (mut parts, detail) =
            (Vec::new(), if fight.by().is_some() { Detail::Full } else { detail });
        for (battle, share) in &self.each {
            let odds = duel::odds(battle, options, detail)?;
            // A duel credits what is left to the only side that can win it, where a limit might not.
            let ended: f64 = odds.knockouts.iter().rev().map(|[a, b]| a + b).sum();
            let levels = match 1.0 - ended - odds.chances.unfollowed() > 1e-11 {
                true => options.within.unwrap_or(u32::MAX),
                false => odds.knockouts.len() as u32,
            };
            if self.last_level.is_some_and(|last| levels >= last) {
                return Ok(None);
            }
            parts.push((odds, share.to_f64()));
        }
        let (mut odds, mut scores) = (mixed(parts), Scores::new(fight));
        for (winner, spread) in odds.final_hp.iter().enumerate().filter(|_| fight.score_count() > 0)
        {
            for &(hp, chance) in spread.iter().filter(|&&(hp, _)| hp > 0) {
                scores.add(
                    &fight.scores_by_hp([0, 1].map(|at| if at == winner { hp } else { 0 }))?,
                    chance,
                );
            }
        }
        odds.figures = scores.finish(fight, None);
        Ok(Some(odds.without_unknown_means()))
    }

    /// The breakdown under random play, unless it takes more work than this.
    pub fn breakdown(
        &self,
        fight: &Encounter,
        options: &OddsOptions,
        max_work: u64,
    ) -> Option<Breakdown> {
        let mut all =
            Some(fight.breakdown(&[])).filter(|_| options.is_uniform() && !fight.has_triggers())?;
        for (battle, share) in &self.each {
            let sums = duel::breakdown::breakdown(battle, options.within, max_work)?;
            for (fighter, sums) in Side::BOTH.map(|side| battle.fighter(side)).into_iter().zip(sums)
            {
                for (attack, [uses, damage]) in fighter.attacks().iter().zip(sums) {
                    let own = all
                        .moves
                        .iter_mut()
                        .find(|it| it.fighter == fighter.name() && it.name == attack.name())?;
                    (own.uses, own.damage) =
                        (own.uses + share.to_f64() * uses, own.damage + share.to_f64() * damage);
                }
            }
        }
        Some(all)
    }

    pub fn exact_odds(&self, options: &OddsOptions) -> Result<ExactOdds, Error> {
        let solve = |(battle, share): &(_, Probability)| {
            Ok((duel::exact::exact_odds(battle, options)?, share.clone()))
        };
        let mut parts = self.each.iter().map(solve).collect::<Result<Vec<_>, Error>>()?;
        if parts.len() == 1 {
            return Ok(parts.remove(0).0);
        }
        let mean = |figure: &dyn Fn(&ExactOdds) -> &Probability| {
            let each = parts.iter().map(|(odds, share)| figure(odds).as_ratio() * share.as_ratio());
            Probability::from_ratio(each.fold(RBig::ZERO, |sum, part| sum + part))
                .unwrap_or_default()
        };
        Ok(ExactOdds {
            wins: Side::BOTH.map(|side| mean(&|odds| &odds.wins[side])),
            draw: mean(&|odds| &odds.draw),
            undecided: mean(&|odds| &odds.undecided),
            ..parts[0].0.clone()
        })
    }

    /// The moves at a `node` where the fight starts, and `fighter` acts.
    pub fn advice(
        &self,
        fight: &Encounter,
        (node, fighter): (&Node, usize),
        options: &OddsOptions,
    ) -> Result<Ranking, Error> {
        let side = fight.side_of(fighter);
        let mut battles = self.each.iter().map(|(battle, _)| battle);
        let battle = battles.find(|battle| battle.actor(options.level) == side);
        let battle = battle.expect("each who can go first has a duel");
        let weighed = duel::advice(battle, options)?;
        // A duel has no targets, and the tree does.
        let steps = node.children(fight, &mut Budget::new(Job::OptimalPlay, &options.limits))?;
        let moves = weighed.iter().enumerate().map(|(rank, one)| {
            let name = one.attack.map(|at| battle.fighter(side).attacks()[at].name().to_owned());
            let act = steps.iter().flat_map(|step| &step.acts).find(|act| act.name == name);
            Advice {
                along_with: Vec::new(),
                goal: None,
                sample: None,
                is_too_close: false,
                name,
                targets: act.map(|act| act.targets.clone()).unwrap_or_default(),
                share: f64::from(rank == 0),
                chances: one.chances,
                mean_levels: one.mean_levels,
            }
        });
        let limit = weighed.iter().find_map(|one| one.stop.limit());
        let stop = limit.map_or(Stop::Settled, Stop::Limit);
        Ok(Ranking { moves: moves.collect(), exploitability: None, stop, learnt: None })
    }
}

fn mixed(mut parts: Vec<(Odds, f64)>) -> Odds {
    if parts.len() == 1 {
        return parts.remove(0).0;
    }
    // The mean of a figure over the fights that it is about.
    let mean = |figure: &dyn Fn(&Odds) -> (Option<f64>, f64)| {
        let each = parts.iter().map(|(odds, share)| (figure(odds), share));
        let known = each.filter_map(|((mean, chance), share)| Some((mean?, chance * share)));
        let (sum, all) = known.fold((0.0, 0.0), |(sum, all), (x, p)| (sum + x * p, all + p));
        (all > 0.0).then(|| sum / all)
    };
    let longest = parts.iter().map(|(odds, _)| odds.knockouts.len()).max().unwrap_or(0);
    let knockouts = (0..longest).map(|level| {
        let wins = || parts.iter().filter_map(|(odds, p)| Some((odds.knockouts.get(level)?, p)));
        Side::BOTH.map(|side| wins().map(|(wins, share)| wins[side] * share).sum())
    });
    let final_hp = (0..2).map(|fighter| {
        let mut spread = BTreeMap::new();
        for (odds, share) in &parts {
            let own = odds.final_hp.get(fighter).into_iter().flatten();
            own.for_each(|&(hp, chance)| *spread.entry(hp).or_default() += chance * share);
        }
        Vec::from_iter(spread)
    });
    Odds {
        chances: Chances::mixed(parts.iter().map(|(odds, share)| (&odds.chances, *share))),
        knockouts: knockouts.collect(),
        remaining_hp: Side::BOTH
            .map(|side| mean(&|part| (part.remaining_hp[side], part.chances.wins[side]))),
        final_hp: final_hp.collect(),
        mean_rounds: mean(&|part| (part.mean_rounds, part.chances.wins.iter().sum())),
        stop: parts.iter().find_map(|part| part.0.stop.limit()).map_or(Stop::Settled, Stop::Limit),
        ..parts[0].0.clone()
    }
    .without_unknown_means()
}
