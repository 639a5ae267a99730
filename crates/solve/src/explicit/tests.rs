//! The whole graph against the lattice, on seeded random games.

use std::convert::Infallible;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::{Chance, End, Game, Odds, Options, Player, Step};

/// Each position's step, with chances in eighths. They are coarse, so that options often tie.
struct Table(Vec<Step<usize, u8>>);

impl Table {
    /// Picks lead onwards, and chance may also lead back.
    fn new(rng: &mut Rng, size: usize) -> Self {
        let ends = [End::Win(Player::First), End::Win(Player::Second), End::Tie];
        let steps = (0..size).map(|at| {
            let [a, b, c] = [(); 3].map(|()| rng.random_range(at + 1..(at + 12).min(size + 3)));
            match rng.random_range(0..4) {
                0 => Step::Choice { scripts: [vec![2, 0, 6], vec![8]], next: vec![a, b, c] },
                1 => Step::Choice { scripts: [vec![8], vec![4, 4]], next: vec![a, b] },
                2 => Step::Chance(vec![(4, a), (4, b)]),
                _ => Step::Chance(vec![(3, rng.random_range(at.max(6) - 6..=at)), (5, a)]),
            }
        });
        Self(steps.chain(ends.map(Step::End)).collect())
    }
}

impl Game for Table {
    type Position = usize;
    type Error = Infallible;

    fn start(&self) -> usize {
        0
    }

    fn step<C: Chance>(&self, at: &usize) -> Result<Step<usize, C>, Infallible> {
        let chance = |eighths: u8| C::share(eighths.into(), 8);
        Ok(match self.0[*at].clone() {
            Step::End(end) => Step::End(end),
            Step::Chance(all) => {
                Step::Chance(all.into_iter().map(|(p, to)| (chance(p), to)).collect())
            }
            Step::Choice { scripts, next } => Step::Choice {
                scripts: scripts.map(|own| own.into_iter().map(chance).collect()),
                next,
            },
        })
    }
}

fn figures(odds: &Odds) -> [f64; 5] {
    let crate::Chances { wins: [first, second], tie, cut_off, .. } = odds.chances;
    [first, second, tie, cut_off, odds.mean_levels().unwrap_or(0.0) / 1e4]
}

#[test]
fn the_picks_and_their_odds_are_those_of_the_lattice() {
    let mut late = 0;
    for seed in 0..120 {
        let game = Table::new(&mut Rng::seed_from_u64(seed), 10 + seed as usize);
        let optimal = [[true, true], [true, false], [false, true]][seed as usize % 3];
        // At finer tolerances the lattice's rounding can hide a tie.
        let whole = Options { tolerance: 1e-9, ..Options::default() };
        for options in
            [whole, Options { within: Some(6), ..whole }, Options { max_levels: 2, ..whole }]
        {
            let found = super::best_odds(&game, optimal, &options).unwrap();
            // So small a game is settled by the first try on the lattice.
            let asked = Options { within: options.within, ..whole };
            let expected = crate::best_odds(&game, optimal, &asked).unwrap();
            let mut gaps = figures(&found).into_iter().zip(figures(&expected));
            assert!(gaps.all(|(a, b)| (a - b).abs() < 1e-9), "{seed}: {found:?}\n{expected:?}");
            assert!(found.chances.undecided < 1e-9, "{seed}: {found:?}");
            late += u32::from(found.late.chance() > 0.0);
        }
    }
    assert!(late > 60, "{late}");
}

#[test]
fn games_that_can_stall_or_that_need_mixes_are_left_to_the_lattice() {
    let pick = |scripts, next| Table(vec![Step::Choice { scripts, next }, Step::End(End::Tie)]);
    let stalling = pick([vec![4, 4], vec![8]], vec![0, 1]);
    let guessing = pick([vec![4, 4], vec![4, 4]], vec![1; 4]);
    for game in [stalling, guessing] {
        assert_eq!(super::best_odds(&game, [true; 2], &Options::default()), None);
    }
}
