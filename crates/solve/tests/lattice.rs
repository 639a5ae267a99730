//! The solvers on seeded random lattices, against plain ones that take a position at a time.

use std::collections::BTreeMap;

use battle_solve::lattice::{
    self, AXES, Change, Contest, Flow, Goal, Kind, Lattice, Layer, Menu, Point, Region,
};
use battle_solve::{Chance, End, Failure, Options, Player};
use indexmap::IndexSet;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use rustc_hash::FxHashMap;

/// Keys 0 and 1 are the players' wins.
const START: usize = 2;

struct Random {
    top: Point,
    keys: Vec<(Kind, Vec<Flow<usize, f64>>)>,
    /// What each layer says that it took.
    work: u64,
}

impl Random {
    /// Each counter runs from 0 to its `top`, in steps of `unit`.
    fn new(rng: &mut Rng, keys: usize, top: Point, unit: u32) -> Self {
        let wins = [Player::First, Player::Second].map(|it| (Kind::End(End::Win(it)), Vec::new()));
        let mut game = Self { top: top.map(|top| top * unit), keys: wins.into(), work: 1 };
        for _ in 0..keys {
            let whole = Region { low: [0; AXES], high: game.top };
            let (mut parts, axis) = (vec![whole; 2], rng.random_range(0..AXES));
            parts[0].high[axis] = rng.random_range(0..=game.top[axis]);
            parts[1].low[axis] = parts[0].high[axis] + 1;
            let mut flows = Vec::new();
            for part in parts {
                for option in 0..2 {
                    flows.push(Flow { option, ..Flow::new(part, 0.2, rng.random_range(0..START)) });
                    let mut flow = Flow::new(part, 0.3, START + rng.random_range(0..keys));
                    (flow.laps, flow.option) = (rng.random_range(0..3), option);
                    if rng.random_bool(0.2) {
                        let axis = rng.random_range(0..AXES);
                        flow.changes[axis] = Change::To(rng.random_range(0..=top[axis]) * unit);
                    }
                    let axis = rng.random_range(0..AXES);
                    flows.extend(game.rolls(rng, flow, axis, unit as i32));
                }
            }
            flows.retain(|flow| (0..AXES).all(|at| flow.region.low[at] <= flow.region.high[at]));
            game.keys.push((if rng.random_bool(0.8) { Kind::Choice } else { Kind::Chance }, flows));
        }
        game
    }

    /// Two walkers take turns, each with a counter and two moods of its own. If the game `is_entangled`, the first
    /// may move the other's counter once both are in their second moods.
    fn of_two_walkers(seed: u64, top: u32, is_entangled: bool) -> Self {
        let mut game = Self::new(&mut Rng::seed_from_u64(seed), 0, [0, 0, top, top + 9], 1);
        for key in 0..8 {
            let (walker, mut flows) = (key % 2, Vec::new());
            let (axis, mood) = (2 + walker, 2 << walker);
            let rng = &mut Rng::seed_from_u64(8 * seed + (key & (1 | mood)) as u64);
            let mut parts = [Region { low: [0; AXES], high: game.top }; 2];
            parts[0].high[axis] = top - rng.random_range(1..20);
            parts[1].low[axis] = parts[0].high[axis] + 1;
            for (part, option) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                flows.push(Flow { option, ..Flow::new(parts[part], 0.2, part) });
                let next = (key ^ 1) & !mood | if option == 1 { mood } else { 0 };
                let flow = Flow {
                    option,
                    laps: walker as u32,
                    ..Flow::new(parts[part], 0.3, START + next)
                };
                let strays = is_entangled && key == 6 && option == 1;
                flows.extend(game.rolls(rng, flow, axis + usize::from(strays), 1));
            }
            flows.retain(|flow| (0..AXES).all(|at| flow.region.low[at] <= flow.region.high[at]));
            game.keys.push((Kind::Choice, flows));
        }
        game
    }

    /// The game, which may go on in a copy of itself at any time. Only laps tell the two apart, unless the copy
    /// `is_flawed`: then its last key has the wins reversed.
    fn doubled(mut self, is_flawed: bool) -> Self {
        let count = self.keys.len() - START;
        self.keys.extend_from_within(START..);
        for (at, (_, flows)) in self.keys.iter_mut().skip(START).enumerate() {
            for flow in flows {
                match flow.to {
                    ..START => flow.to ^= usize::from(is_flawed && at + 1 == 2 * count),
                    _ if (at < count) == (flow.option == 1) => {
                        (flow.to, flow.laps) = (flow.to + count, flow.laps + 1)
                    }
                    _ => {}
                }
            }
        }
        self
    }

    /// Splits a flow among some shifts of one counter, which stop at its ends.
    fn rolls(
        &self,
        rng: &mut Rng,
        flow: Flow<usize, f64>,
        axis: usize,
        unit: i32,
    ) -> Vec<Flow<usize, f64>> {
        let count = rng.random_range(1..6);
        let (first, gap) = (rng.random_range(-8..3), rng.random_range(1..4));
        let (top, mut flows) = (self.top[axis] as i32, Vec::new());
        for shift in (0..count).map(|roll| (first + roll * gap) * unit) {
            for (low, high, change) in [
                (0, -shift - 1, Change::To(0)),
                (-shift, top - shift, Change::By(shift)),
                (top - shift + 1, top, Change::To(top as u32)),
            ] {
                let mut part = Flow { chance: flow.chance / f64::from(count), ..flow.clone() };
                part.region.low[axis] = part.region.low[axis].max(low.max(0) as u32);
                part.region.high[axis] = part.region.high[axis].min(high.max(0) as u32);
                part.changes[axis] = change;
                flows.extend((high >= 0).then_some(part));
            }
        }
        flows
    }

    fn plainly(&self, start: (usize, Point), levels: u32) -> Plain {
        let (mut plain, mut waiting) = (Plain::default(), Masses::default());
        let mut moving = Masses::from_iter([(start, [1.0, 0.0])]);
        for level in 0..=levels as usize {
            plain.wins.push([0.0; 2]);
            while !moving.is_empty() {
                for (position @ (key, point), [chance, laps]) in std::mem::take(&mut moving) {
                    match self.keys[key].0 {
                        Kind::End(_) => {
                            plain.wins[level][key] += chance;
                            plain.laps += laps;
                            for (axis, value) in point.into_iter().enumerate() {
                                *plain.counters.entry((key, axis, value)).or_default() += chance;
                            }
                        }
                        Kind::Choice => add(&mut waiting, position, [chance, laps]),
                        Kind::Chance => self.send(position, [chance, laps], &mut moving),
                    }
                }
            }
            waiting.drain().for_each(|(position, mass)| self.send(position, mass, &mut moving));
        }
        plain
    }

    /// The first player's wins minus its losses, if it picks the options.
    fn value_iteration(&self) -> f64 {
        let mut positions = IndexSet::from([self.start()]);
        let mut edges: Vec<Vec<_>> = Vec::new();
        while let Some(&(key, point)) = positions.get_index(edges.len()) {
            let open = self.keys[key].1.iter().filter(|flow| flow.region.contains(point));
            let edge = |flow: &Flow<usize, f64>| {
                let (to, _) =
                    positions.insert_full((flow.to, Change::apply_all(&flow.changes, point)));
                (flow.option as usize, flow.chance, to)
            };
            edges.push(open.map(edge).collect());
        }
        let mut values = vec![0.0; edges.len()];
        for at in (0..70).flat_map(|_| 0..edges.len()) {
            let mut halves = [0.0_f64; 2];
            edges[at]
                .iter()
                .for_each(|&(option, chance, to)| halves[option] += chance * values[to]);
            values[at] = match self.keys[positions[at].0].0 {
                Kind::End(end) => 2.0 * f64::from(end == End::Win(Player::First)) - 1.0,
                Kind::Chance => halves[0] + halves[1],
                Kind::Choice => 2.0 * halves[0].max(halves[1]),
            };
        }
        values[0]
    }

    fn send(&self, (key, point): (usize, Point), [chance, laps]: [f64; 2], to: &mut Masses) {
        let open = self.keys[key].1.iter().filter(|flow| flow.region.contains(point));
        for flow in open.filter(|_| chance > 1e-20) {
            let mass = [chance, laps + chance * f64::from(flow.laps)].map(|it| it * flow.chance);
            add(to, (flow.to, Change::apply_all(&flow.changes, point)), mass);
        }
    }
}

/// The chance of each position, and that times its mean laps.
type Masses = FxHashMap<(usize, Point), [f64; 2]>;

fn add(masses: &mut Masses, position: (usize, Point), mass: [f64; 2]) {
    masses.entry(position).or_default().iter_mut().zip(mass).for_each(|(sum, it)| *sum += it);
}

#[derive(Default)]
struct Plain {
    wins: Vec<[f64; 2]>,
    laps: f64,
    /// By key, axis and value.
    counters: BTreeMap<(usize, usize, u32), f64>,
}

impl Plain {
    fn total(&self, player: usize) -> f64 {
        self.wins.iter().map(|wins| wins[player]).sum()
    }
}

impl Lattice for Random {
    type Key = usize;
    type Error = ();

    fn start(&self) -> (usize, Point) {
        (START, self.top)
    }

    fn kind(&self, key: &usize) -> Kind {
        self.keys[*key].0
    }

    fn key_bytes(&self) -> u64 {
        8
    }

    fn layer<C: Chance>(&self, key: &usize, _: u64) -> Result<Layer<usize, C>, Failure<()>> {
        let flows = self.keys[*key].1.iter().map(|flow| flow.clone().map(|to| to, C::from_float));
        Ok(Layer::new(flows.collect(), self.work))
    }

    fn fault(&self, _: &usize, _: Point) -> Failure<()> {
        Failure::Game(())
    }
}

/// The first player has two options at each choice, which its script picks evenly.
impl Contest for Random {
    fn menu<C: Chance>(&self, key: &usize, work: u64) -> Result<Menu<usize, C>, Failure<()>> {
        let (mut layer, is_free) = (self.layer::<C>(key, work)?, self.kind(key) == Kind::Choice);
        for flow in &mut layer.flows {
            match is_free {
                true => flow.chance.add(&flow.chance.clone()),
                false => flow.option = 0,
            }
        }
        Ok(Menu { options: [1 + u32::from(is_free), 1], layer })
    }
}

fn best_odds(game: &Random) -> lattice::Solved<usize> {
    let policy = lattice::best_policy(game, Goal::new(Player::First), &Options::default());
    policy.unwrap().ok().unwrap().odds().unwrap()
}

/// With no counters, with a few positions for each key, and with blocks of each form.
fn games() -> impl Iterator<Item = (u64, Random)> {
    const SIZES: [(usize, Point); 8] = [
        (300, [0; AXES]),
        (60, [0, 1, 0, 2]),
        (20, [0, 0, 3, 4]),
        (5, [0, 0, 0, 150]),
        (4, [0, 0, 12, 45]),
        (4, [0, 40, 9, 0]),
        (4, [0, 5, 6, 17]),
        (4, [4, 5, 4, 3]),
    ];
    (0..32).map(|seed| {
        let (keys, top) = SIZES[seed as usize % SIZES.len()];
        let unit = if seed % 3 == 0 { 1000 } else { 1 };
        (seed, Random::new(&mut Rng::seed_from_u64(seed), keys, top, unit))
    })
}

#[test]
fn odds_lengths_laps_and_endings_are_those_of_plain_propagation() {
    let walkers = (32..40).map(|seed| (seed, Random::of_two_walkers(seed, 24, seed % 2 == 0)));
    for (seed, game) in games().chain(walkers) {
        for within in [None, Some(5)] {
            let mut options = Options::default();
            options.within = within;
            let solved = lattice::odds(&game, &options).unwrap();
            let plain = game.plainly(game.start(), within.unwrap_or(70));
            let undecided = solved.odds.chances.undecided;
            assert!(undecided <= options.tolerance, "{seed}: {undecided}");
            let assert_bounds = |found: f64, truth: f64| {
                let is_right = (-1e-13..undecided + 1e-13).contains(&(truth - found));
                assert!(is_right, "{seed} within {within:?}: {found} against {truth}");
            };
            for player in 0..2 {
                assert_bounds(solved.odds.chances.wins[player], plain.total(player));
                for (found, truth) in solved.odds.wins_by_level.iter().zip(&plain.wins) {
                    assert_bounds(found[player], truth[player]);
                }
            }
            for (&(key, axis, value), &truth) in &plain.counters {
                let ending = solved.endings.iter().find(|ending| ending.key == key);
                let found = ending.and_then(|ending| ending.counters[axis].get(&value));
                assert_bounds(found.copied().unwrap_or(0.0), truth);
            }
            let laps = plain.laps / (plain.total(0) + plain.total(1));
            assert!((solved.mean_laps.unwrap() - laps).abs() < 1e-9, "{seed} within {within:?}");
        }
    }
}

#[test]
fn odds_from_many_positions_are_those_from_each() {
    for (seed, game) in games().take(16) {
        let starts = [(START + 1, game.top), (START, [0; AXES]), (START, game.top)];
        let all = lattice::odds_from(&game, &starts, &Options::default()).unwrap();
        for (start, found) in starts.into_iter().zip(all) {
            let truth = game.plainly(start, 70).total(0);
            assert!((found.wins[0] - truth).abs() < 2e-12, "{seed}: {found:?} against {truth}");
        }
    }
}

#[test]
fn best_play_gets_the_value_of_plain_value_iteration() {
    for (seed, game) in games().take(16) {
        let (chances, truth) = (best_odds(&game).odds.chances, game.value_iteration());
        let gap = (chances.wins[0] - chances.wins[1] - truth).abs();
        assert!(gap.max(chances.undecided) < 1e-11, "{seed}: {chances:?} against {truth}");
    }
}

#[test]
fn independent_counters_cost_the_sum_of_their_ranges() {
    for seed in 0..4 {
        let [apart, entangled] = [false, true].map(|is_entangled| {
            lattice::odds(&Random::of_two_walkers(seed, 1000, is_entangled), &Options::default())
                .unwrap()
                .work
        });
        assert!(2 * apart < entangled, "{seed}: {apart} against {entangled}");
    }
}

#[test]
fn best_play_solves_keys_that_play_alike_once_and_no_others() {
    for seed in 0..4 {
        let [alike, flawed] = [false, true].map(|is_flawed| {
            let game = Random::of_two_walkers(seed, 20, true).doubled(is_flawed);
            let (solved, truth) = (best_odds(&game), game.value_iteration());
            let [wins, losses] = solved.odds.chances.wins;
            assert!(
                (wins - losses - truth).abs() < 1e-11,
                "{seed}: {wins} less {losses} against {truth}"
            );
            solved.work
        });
        assert!(5 * alike < 4 * flawed, "{seed}: {alike} against {flawed}");
    }
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let mut game = Random::new(&mut Rng::seed_from_u64(1), 6, [0, 20, 25, 40], 1);
    // Costly keys are worked out ahead.
    game.work = 150_000;
    // Counters that never rise are cut into many tiles.
    for flow in game.keys.iter_mut().flat_map(|(_, flows)| flows) {
        for change in &mut flow.changes {
            if matches!(change, Change::By(1..) | Change::To(1..)) {
                *change = Change::By(0);
            }
        }
    }
    let [alone, together] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let both = || [lattice::odds(&game, &Options::default()).unwrap(), best_odds(&game)];
        pool.install(both).map(|solved| (solved.odds, solved.mean_laps, solved.work))
    });
    for (odds, _, work) in &alone {
        assert!(*work > 5_000_000, "too little work to share: {work}");
        assert!(odds.chances.undecided < 1e-11, "{:?}", odds.chances);
    }
    assert_eq!(alone, together);
}

#[test]
fn a_key_with_one_position_costs_a_few_steps_a_level() {
    let keys = 2_000;
    let game = Random::new(&mut Rng::seed_from_u64(2), keys, [0; AXES], 1);
    let solved = lattice::odds(&game, &Options::default()).unwrap();
    let levels = solved.odds.wins_by_level.len();
    assert!(solved.work < (100 * keys * levels) as u64, "{} on {levels} levels", solved.work);
}
