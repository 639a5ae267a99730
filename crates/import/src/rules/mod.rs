//! What a monster does in a fight, and the list of what it has and does not do.

mod actions;
mod defences;
mod multiattack;
mod traits;

pub use self::actions::Attack;
pub use self::defences::Defences;
pub use self::traits::{Regeneration, Traits};
use crate::dice::Dice;
use crate::name;
use crate::source::{Limit, Monster};

pub struct Fighter<'a> {
    pub monster: &'a Monster,
    pub traits: Traits,
    pub defences: Defences,
    /// What it can do with a turn, in the order that its script prefers.
    pub choices: Vec<Choice>,
    pub untranslated: Vec<String>,
}

pub struct Choice {
    pub prefer: usize,
    pub is_multiattack: bool,
    /// Each attack, and how many times it is made.
    pub steps: Vec<(Attack, Dice)>,
    /// Whether a miss ends it.
    pub needs_hits: bool,
}

impl<'a> Fighter<'a> {
    pub fn of(monster: &'a Monster) -> Self {
        let mut untranslated = Vec::new();
        let attacks = actions::translate(monster, &mut untranslated);
        let multiattack = multiattack::translate(monster, &attacks, &mut untranslated);
        let traits = Traits::of(monster, &mut untranslated);
        let defences = Defences::of(monster, &mut untranslated);
        untranslated.extend(monster.reactions.iter().map(|it| format!("{} (reaction)", it.name)));
        untranslated.extend(monster.other_actions.iter().map(|key| name::title(key)));
        let choices = script(attacks, multiattack);
        Self { monster, traits, defences, choices, untranslated }
    }
}

/// Charged abilities come first, then Multiattack, then the best attack. The other attacks are left
/// for best play to pick.
fn script(mut attacks: Vec<Attack>, multiattack: Option<Choice>) -> Vec<Choice> {
    attacks.sort_by(|a, b| {
        let by_damage = b.strike.mean().total_cmp(&a.strike.mean());
        by_damage.then(b.strike.attack_bonus().cmp(&a.strike.attack_bonus()))
    });
    let (at_will, charged): (Vec<_>, Vec<_>) =
        attacks.into_iter().partition(|attack| attack.limit == Limit::AtWill);
    let single = |prefer, attack| Choice {
        prefer,
        is_multiattack: false,
        steps: vec![(attack, Dice::ONE)],
        needs_hits: false,
    };
    let highest = multiattack::PREFER + charged.len();
    let charged = charged.into_iter().enumerate().map(|(at, it)| single(highest - at, it));
    let at_will = at_will.into_iter().enumerate().map(|(at, it)| single(usize::from(at == 0), it));
    charged.chain(multiattack).chain(at_will).collect()
}
