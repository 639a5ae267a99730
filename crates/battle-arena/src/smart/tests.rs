//! The search against a naive one, its view of the rolls against the rolls, and the model.

use super::NODE_BUDGET;
use super::evaluation::Evaluation;
use super::model::Model;
use super::search::{DISCOUNT, Search, Table, outcomes};
use crate::damage::Hit;
use crate::rules::Position;
use crate::{Action, Battle, Dex, Dice, Side, Strategy, TurnOrder};

/// Every position with a move to make in a game in which both sides play by `strategy`.
fn game(seed: u64, strategy: Strategy) -> Vec<(Battle, Side)> {
    let (dex, mut dice) = (Dex::builtin(), Dice::new(seed, 0));
    let teams = [dex.random_team(&mut dice), dex.random_team(&mut dice)];
    let mut battle = Battle::new(&dex, teams, TurnOrder::Speed);
    let (mut trainer, mut seen) = (strategy.trainer(Dice::new(seed, 1)), Vec::new());
    while let Some(side) = battle.to_move() {
        seen.push((battle.clone(), side));
        battle.play(trainer.choose(&battle), &mut dice).unwrap();
    }
    seen
}

/// Expectimax with no table, no budget and no deepening.
struct Naive<'a> {
    battle: &'a Battle,
    me: Side,
    model: Model<'a>,
    evaluation: Evaluation,
    nodes: u32,
}

impl<'a> Naive<'a> {
    fn new(battle: &'a Battle, me: Side) -> Self {
        let (model, evaluation) =
            (Model::new(battle, me.other()), Evaluation::new(&battle.rules, me));
        Self { battle, me, model, evaluation, nodes: 0 }
    }

    fn of_actions(&mut self, at: Position, rounds: u8) -> Vec<(Action, f64)> {
        let (rules, side) = (&self.battle.rules, at.to_move().unwrap());
        let mut values = Vec::new();
        let considered: Vec<_> = match side == self.me {
            true => rules.actions(&at, side).to_vec(),
            false => self.model.forecast(&at).iter().map(|pair| pair.0).collect(),
        };
        for action in considered {
            let cases = match action {
                Action::Fight => {
                    outcomes(rules.front_hit(&at, side), at.front_hp(side.other())).to_vec()
                }
                _ => vec![(0, 1.0)],
            };
            let mut sum = 0.0;
            for (damage, chance) in cases {
                let next = rules.after(&at, side, action, damage);
                let passed = u8::from(next.opens_round());
                sum += chance * DISCOUNT.powi(passed.into()) * self.of(next, rounds - passed);
            }
            values.push((action, sum));
        }
        values
    }

    fn of(&mut self, at: Position, rounds: u8) -> f64 {
        self.nodes += 1;
        match at.winner() {
            Some(winner) => f64::from(winner == self.me),
            None if rounds == 0 => self.evaluation.guess(&at),
            None if at.to_move() == Some(self.me) => {
                self.of_actions(at, rounds).iter().map(|pair| pair.1).fold(0.0, f64::max)
            }
            None => {
                let values = self.of_actions(at, rounds);
                values.iter().zip(self.model.forecast(&at)).map(|(v, chance)| v.1 * chance.1).sum()
            }
        }
    }
}

#[test]
fn the_table_changes_no_value_and_saves_nodes() {
    let (mut table, mut compared, mut saved) = (Table::default(), 0, 0);
    let games = (0..4).flat_map(|seed| [Strategy::Random, Strategy::Aggressive].map(|s| (seed, s)));
    for (battle, side) in games.flat_map(|(seed, strategy)| game(seed, strategy)).step_by(3) {
        let mut search = Search::new(&battle, side, &mut table, u32::MAX);
        let mut nodes = 0;
        for rounds in 1..=3 {
            let mut naive = Naive::new(&battle, side);
            let expected = naive.of_actions(battle.position, rounds);
            let found = search.values(rounds).unwrap();
            assert_eq!(found.len(), expected.len());
            for (found, (action, expected)) in found.iter().zip(expected) {
                assert!((found - expected).abs() < 1e-12, "{action:?}: {found} for {expected}");
                compared += 1;
            }
            nodes = naive.nodes;
        }
        saved += u32::from(Search::new(&battle, side, &mut table, nodes / 2).values(3).is_some());
    }
    assert!(compared > 1000, "only {compared} values were compared");
    assert!(saved > 20, "the table halved the nodes in only {saved} positions");
}

#[test]
fn a_search_cut_short_answers_from_the_last_depth_that_it_finished() {
    let (battle, side) = &game(1, Strategy::Random)[4];
    let mut table = Table::default();
    let by_depth: Vec<_> = (1..=4)
        .map(|rounds| Search::new(battle, *side, &mut table, u32::MAX).values(rounds).unwrap())
        .collect();
    let mut depth = |budget| {
        let values = Search::new(battle, *side, &mut table, budget).deepest_values();
        assert!(table.len() <= budget as usize);
        by_depth.iter().position(|whole| *whole == values).unwrap()
    };
    assert!(depth(300) < depth(NODE_BUDGET));
}

#[test]
fn the_cases_of_a_fight_match_its_rolls() {
    const STEPS: u32 = 3000;
    let dex = Dex::builtin();
    for (attacker, defender) in
        dex.species().iter().flat_map(|a| dex.species().iter().map(move |d| (a, d)))
    {
        let hit = Hit::new(attacker, defender, dex.effectiveness(attacker, defender));
        let rolls = (0..STEPS).map(|step| 0.85 + 0.3 * (f64::from(step) + 0.5) / f64::from(STEPS));
        let rolled: Vec<_> = rolls.map(|roll| (hit.damage(roll), 1.0 / f64::from(STEPS))).collect();
        for hp in 1..=defender.hp() {
            let (cases, hp) = (outcomes(hit, hp), u32::from(hp));
            let gap = |measure: &dyn Fn(u32) -> f64| {
                let mean = |cases: &[(u32, f64)]| -> f64 {
                    cases.iter().map(|&(damage, chance)| chance * measure(damage)).sum()
                };
                (mean(&cases) - mean(&rolled)).abs()
            };
            assert!(gap(&|_| 1.0) < 1e-9, "the chances sum to 1");
            assert!(gap(&|damage| f64::from(damage >= hp)) < 1e-3, "the chance of a faint");
            assert!(gap(&|damage| damage.min(hp).into()) <= 0.5, "the mean HP lost");
        }
    }
}

#[test]
fn the_model_learns_how_often_a_trainer_fights() {
    let expected_fights = |strategy| {
        let late = (0..20).flat_map(|seed| game(seed, strategy)).filter(|(battle, _)| {
            battle.round() > 4
                && matches!(
                    battle.actions()[..],
                    [Action::Fight, Action::Heal(_), .., Action::Swap(_)]
                )
        });
        let chances: Vec<_> = late
            .map(|(battle, side)| Model::new(&battle, side).forecast(&battle.position)[0].1)
            .collect();
        chances.iter().sum::<f64>() / chances.len() as f64
    };
    assert!(expected_fights(Strategy::Aggressive) > 0.95);
    assert!((0.3..0.42).contains(&expected_fights(Strategy::Random)));
}
