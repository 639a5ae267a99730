//! Whether it can matter how a fighter picks.

use battle_core::{Attack, Battle, Refill, Side};

/// False if the attacks that the fighter can use at any one moment all do the same.
pub(crate) fn has_choice(battle: &Battle, side: Side) -> bool {
    let attacks = battle.fighter(side).attacks().iter();
    let (refills, others): (Vec<_>, Vec<_>) =
        attacks.filter(|a| a.cost() <= battle.pp_ceiling()).partition(|a| a.is_refill());
    let differ = |attacks: &[&Attack]| {
        let effect = |at: usize| (attacks[at].spec().pp, attacks[at].outcomes());
        (1..attacks.len()).any(|at| effect(at) != effect(0))
    };
    match battle.rules().refill {
        Refill::WhenForced => differ(&refills) || differ(&others),
        _ => differ(&[refills, others].concat()),
    }
}
