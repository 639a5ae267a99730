//! Whole-fight answers over the joint state, with no shortcuts.

use std::collections::{BTreeMap, HashMap};

use battle_core::RBig;

use super::{Duel, Spot};

pub fn float(ratio: &RBig) -> f64 {
    ratio.to_f64().value()
}

/// What happened by some level.
#[derive(Debug, Default)]
pub struct Played {
    pub wins: [f64; 2],
    /// The winner's HP, and the level of the knock-out, each weighted by its chance.
    pub hp: [f64; 2],
    pub levels: f64,
    pub going: f64,
    /// Each side's chance of winning on each amount of HP.
    pub final_hp: [BTreeMap<u32, f64>; 2],
}

impl Played {
    /// The largest difference between `final_hp` and the same table from a fast solver.
    pub fn final_hp_gap(&self, found: &[Vec<(u32, f64)>]) -> f64 {
        let gaps = self.final_hp.iter().zip(found).flat_map(|(naive, found)| {
            assert!(found.is_sorted_by(|a, b| a.0 < b.0), "{found:?}");
            let mut gaps = naive.clone();
            let as_winner = found.iter().filter(|(hp, _)| *hp > 0);
            as_winner.for_each(|&(hp, chance)| *gaps.entry(hp).or_default() -= chance);
            gaps.into_values()
        });
        gaps.map(f64::abs).fold(0.0, f64::max)
    }
}

/// Plays `levels` levels from `from`. `pick` may name the option that the actor takes.
pub fn play(
    duel: &Duel,
    from: (Spot, u32),
    levels: u32,
    mut pick: impl FnMut(Spot, u32) -> Option<usize>,
) -> Played {
    let (mut played, mut spots) = (Played::default(), BTreeMap::from([(from.0, 1.0)]));
    for level in from.1..from.1 + levels {
        // Summed apart, or a level's many tiny terms would each be rounded away.
        let mut wins = [0.0; 2];
        for (spot, mass) in std::mem::take(&mut spots) {
            if mass < 1e-16 {
                played.going += mass;
                continue;
            }
            let children = match pick(spot, level) {
                Some(option) => duel.options(spot, level).swap_remove(option),
                None => duel.children(spot, level),
            };
            for (_, chance, next) in children {
                let mass = mass * float(&chance);
                if let Some(winner) = next.winner() {
                    wins[winner] += mass;
                    played.hp[winner] += mass * f64::from(next.hp[winner]);
                    *played.final_hp[winner].entry(next.hp[winner]).or_default() += mass;
                    played.levels += mass * f64::from(level + 1);
                } else {
                    *spots.entry(next).or_default() += mass;
                }
            }
        }
        played.wins = [0, 1].map(|side| played.wins[side] + wins[side]);
    }
    played.going += spots.values().sum::<f64>();
    played
}

/// Each position's options, each a list of (chance, target). `None` is a win for the actor.
type Options<Chance> = Vec<Vec<Vec<(Chance, Option<usize>)>>>;

/// Every position of a battle with finitely many.
pub struct Positions {
    actors: Vec<usize>,
    options: Options<RBig>,
}

impl Positions {
    /// `None` if there are more than `most`.
    pub fn of(duel: &Duel, most: usize) -> Option<Self> {
        let late = duel.moves.iter().flatten().map(|one| one.first_usage).max().unwrap();
        let (mut list, mut numbers) =
            (vec![(duel.start, 0)], HashMap::from([((duel.start, 0), 0)]));
        let mut positions = Self { actors: Vec::new(), options: Vec::new() };
        while let Some(&(spot, level)) = list.get(positions.actors.len()) {
            let next_level = if level > late { level - 1 } else { level + 1 };
            let mut number = |next: Spot| {
                next.winner().is_none().then(|| {
                    *numbers.entry((next, next_level)).or_insert_with(|| {
                        list.push((next, next_level));
                        list.len() - 1
                    })
                })
            };
            let options = duel.options(spot, level).into_iter();
            let options = options.map(|option| {
                option.into_iter().map(|(_, chance, next)| (chance, number(next))).collect()
            });
            positions.options.push(options.collect());
            positions.actors.push(duel.actor(level));
            if list.len() > most {
                return None;
            }
        }
        Some(positions)
    }

    /// A's chance to win minus its chance to lose. A small discount on each level makes the value
    /// unique whoever can stall, and shifts it in proportion, so two discounts show where it tends.
    pub fn value(&self, optimal: [bool; 2]) -> f64 {
        2.0 * self.discounted_value(optimal, 1.0 - 2e-5)
            - self.discounted_value(optimal, 1.0 - 4e-5)
    }

    fn discounted_value(&self, optimal: [bool; 2], discount: f64) -> f64 {
        let floats = |option: &Vec<(RBig, _)>| {
            option.iter().map(|(chance, to)| (float(chance), *to)).collect()
        };
        let options: Options<f64> =
            self.options.iter().map(|all| all.iter().map(floats).collect()).collect();
        let mut values = vec![0.0; options.len()];
        loop {
            let mut change = 0.0_f64;
            for at in (0..options.len()).rev() {
                let sign = [1.0, -1.0][self.actors[at]];
                let worths = options[at].iter().map(|option| {
                    option
                        .iter()
                        .map(|(chance, to)| {
                            chance * to.map_or(1.0, |to| sign * discount * values[to])
                        })
                        .sum::<f64>()
                });
                let worth = match optimal[self.actors[at]] {
                    true => worths.fold(-1.0, f64::max),
                    false => worths.sum::<f64>() / options[at].len() as f64,
                };
                change = change.max((sign * worth - values[at]).abs());
                values[at] = sign * worth;
            }
            if change < (1.0 - discount) * 1e-6 {
                return values[0];
            }
        }
    }

    /// One side's exact chance to win under random play, by Gauss-Jordan elimination.
    pub fn exact_win(&self, side: usize) -> RBig {
        let count = self.actors.len();
        let mut rows = vec![vec![RBig::ZERO; count + 1]; count];
        for (at, options) in self.options.iter().enumerate() {
            rows[at][at] = RBig::from(options.len());
            for (chance, to) in options.iter().flatten() {
                match to {
                    Some(to) => rows[at][*to] -= chance,
                    None if self.actors[at] == side => rows[at][count] += chance,
                    None => {}
                }
            }
        }
        for at in (0..count).rev() {
            // A zero pivot is a position that only ever comes back to itself: worth 0.
            let pivot = rows[at].clone();
            for row in rows.iter_mut().take(at).filter(|row| row[at] != RBig::ZERO) {
                let factor =
                    if pivot[at] == RBig::ZERO { RBig::ZERO } else { &row[at] / &pivot[at] };
                row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= &factor * above);
                row[at] = RBig::ZERO;
            }
        }
        if rows[0][0] == RBig::ZERO { RBig::ZERO } else { &rows[0][count] / &rows[0][0] }
    }
}

/// Bounds on A's wins minus losses from looking `levels` ahead: unfinished fights count as lost,
/// and then as won.
pub fn value_bounds(duel: &Duel, optimal: [bool; 2], levels: u32) -> [f64; 2] {
    type Memo = HashMap<(Spot, u32), [f64; 2]>;
    fn bounds(
        duel: &Duel,
        optimal: [bool; 2],
        spot: Spot,
        level: u32,
        last: u32,
        memo: &mut Memo,
    ) -> [f64; 2] {
        if let Some(winner) = spot.winner() {
            return [[1.0; 2], [-1.0; 2]][winner];
        } else if level == last {
            return [-1.0, 1.0];
        } else if let Some(&known) = memo.get(&(spot, level)) {
            return known;
        }
        let mut worths = Vec::new();
        for option in duel.options(spot, level) {
            worths.push(option.iter().fold([0.0; 2], |sum, (_, chance, next)| {
                let later = bounds(duel, optimal, *next, level + 1, last, memo);
                [0, 1].map(|bound| sum[bound] + float(chance) * later[bound])
            }));
        }
        let result = [0, 1].map(|bound| {
            let all = worths.iter().map(|worth| worth[bound]);
            match (optimal[duel.actor(level)], duel.actor(level)) {
                (false, _) => all.sum::<f64>() / worths.len() as f64,
                (true, 0) => all.fold(-1.0, f64::max),
                (true, _) => all.fold(1.0, f64::min),
            }
        });
        memo.insert((spot, level), result);
        result
    }
    bounds(duel, optimal, duel.start, 0, levels, &mut Memo::new())
}

/// For each of the actor's options, the chance that `me` has won by level `last`. It plays for
/// that, and its foe plays against it if `is_foe_optimal`.
pub fn wins_by(duel: &Duel, level: u32, last: u32, is_foe_optimal: bool) -> Vec<f64> {
    struct Search<'a> {
        duel: &'a Duel,
        me: usize,
        last: u32,
        is_foe_optimal: bool,
        memo: HashMap<(Spot, u32), f64>,
    }
    impl Search<'_> {
        fn options(&mut self, spot: Spot, level: u32) -> Vec<f64> {
            let options = self.duel.options(spot, level).into_iter();
            let worths = options.map(|option| {
                option
                    .iter()
                    .map(|(_, chance, next)| float(chance) * self.win(*next, level + 1))
                    .sum()
            });
            worths.collect()
        }

        fn win(&mut self, spot: Spot, level: u32) -> f64 {
            if spot.winner().is_some() || level == self.last {
                return f64::from(spot.winner() == Some(self.me));
            } else if let Some(&known) = self.memo.get(&(spot, level)) {
                return known;
            }
            let worths = self.options(spot, level);
            let win = match (self.duel.actor(level) == self.me, self.is_foe_optimal) {
                (true, _) => worths.into_iter().fold(0.0, f64::max),
                (false, true) => worths.into_iter().fold(1.0, f64::min),
                (false, false) => worths.iter().sum::<f64>() / worths.len() as f64,
            };
            self.memo.insert((spot, level), win);
            win
        }
    }
    let (me, memo) = (duel.actor(level), HashMap::new());
    Search { duel, me, last, is_foe_optimal, memo }.options(duel.start, level)
}
