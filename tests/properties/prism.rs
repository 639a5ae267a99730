//! The exported PRISM model, run step for step beside the naive rules.

use std::collections::{BTreeMap, BTreeSet};

use battle_core::RBig;

use super::optimal::options;
use crate::naive::prism::{Model, State};
use crate::naive::{Duel, Size, Spot, duels};

/// Past every FirstUsage, and past the level at which the model's count wraps round.
const LEVELS: u32 = 10;

fn spot(state: &State) -> Spot {
    let hp = ["a_hp", "b_hp"].map(|name| state[name] as u32);
    Spot { hp, pp: ["a_pp", "b_pp"].map(|name| state[name]) }
}

/// What the rules let the actor choose among. Random play is one choice.
fn choices(duel: &Duel, at: Spot, level: u32, is_optimal: bool) -> Vec<BTreeMap<Spot, RBig>> {
    let options = duel.options(at, level);
    let together = if is_optimal { 1 } else { options.len() };
    let mixed = options.chunks(together).map(|mix| {
        let mut outcomes = BTreeMap::<Spot, RBig>::new();
        for (_, chance, next) in mix.iter().flatten() {
            *outcomes.entry(*next).or_default() += chance / RBig::from(together);
        }
        outcomes
    });
    mixed.collect()
}

#[test]
fn the_model_has_the_rules_own_choices_chances_and_endings() {
    let plays = [
        ([false, false], "dtmc"),
        ([true, false], "mdp"),
        ([false, true], "mdp"),
        ([true, true], "smg"),
    ];
    let (size, mut steps, mut endings) = (Size { attacks: 3, hp: 6, capped: true }, 0, 0);
    for (duel, (optimal, kind)) in duels(31, 80, size).zip(plays.into_iter().cycle()) {
        let text = battle_report::prism(&duel.battle(), options(optimal).play).unwrap();
        let model = Model::parse(&text);
        assert_eq!((model.kind.as_str(), spot(&model.start)), (kind, duel.start), "{text}");
        let mut layer = BTreeSet::from([model.start.clone()]);
        for level in 0..LEVELS {
            for state in std::mem::take(&mut layer) {
                let (at, actor, found) = (spot(&state), duel.actor(level), model.choices(&state));
                let labels = ["\"a_wins\"", "\"b_wins\"", "\"levels\""];
                let expected = [Some(0), Some(1), None].map(|winner| at.winner() == winner);
                assert_eq!(labels.map(|label| model.holds(label, &state)), expected, "{text}");
                if at.winner().is_some() {
                    assert_eq!(found, [("done", [(state, RBig::ONE)].into())], "{text}");
                    endings += 1;
                    continue;
                }
                let seen = found.iter().map(|(action, outcomes)| {
                    let owner = model.players.get(["a", "b"][actor]);
                    assert!(kind != "smg" || owner.unwrap().iter().any(|own| own == action));
                    outcomes.iter().map(|(next, chance)| (spot(next), chance.clone())).collect()
                });
                let seen: Vec<BTreeMap<_, _>> = seen.collect();
                assert_eq!(seen, choices(&duel, at, level, optimal[actor]), "{state:?}\n{text}");
                layer.extend(found.into_iter().flat_map(|(_, outcomes)| outcomes.into_keys()));
                steps += 1;
            }
        }
    }
    assert!(steps > 1000 && endings > 300, "only {steps} steps and {endings} endings");
}
