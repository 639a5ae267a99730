//! The damage that one action deals, and the rolls that decide it.

use crate::dice::Dice;

/// The first three are the physical ones, which a weapon's being magical can matter to.
pub const DAMAGE_TYPES: [&str; 13] = [
    "bludgeoning",
    "piercing",
    "slashing",
    "acid",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "poison",
    "psychic",
    "radiant",
    "thunder",
];

pub const ABILITIES: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

/// More types of damage in one roll than this would not fit a cell.
pub const MAX_DAMAGE_PARTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DamageType(usize);

impl DamageType {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..DAMAGE_TYPES.len()).map(Self)
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::all().find(|kind| kind.name().eq_ignore_ascii_case(word))
    }

    pub fn name(self) -> &'static str {
        DAMAGE_TYPES[self.0]
    }

    pub fn is_physical(self) -> bool {
        self.0 < 3
    }
}

/// The three letters that stand for an ability, from those or from its whole name.
pub fn ability(word: &str) -> Option<&'static str> {
    let is_it =
        |name: &&str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    ABILITIES.into_iter().find(is_it).map(|name| &name[..3])
}

#[derive(Clone, Copy, Debug)]
pub struct Damage {
    pub dice: Dice,
    pub kind: DamageType,
    /// What a swarm rolls once it has half its HP or less.
    pub at_half_hp: Option<Dice>,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub ability: &'static str,
    pub dc: i32,
    /// Whether a success halves the damage, and does not cancel it.
    pub halves: bool,
    pub damage: Vec<Damage>,
}

#[derive(Clone, Debug)]
pub enum Strike {
    /// An attack roll. A hit deals the damage, and then calls for the save.
    Attack { bonus: i32, is_weapon: bool, damage: Vec<Damage>, save: Option<Save> },
    /// A save by one foe, so many times over.
    Bolts(i32, Save),
    /// A save by every foe.
    Area(Save),
}

impl Strike {
    pub fn parts(&self) -> impl Iterator<Item = &Damage> {
        let (direct, save) = match self {
            Self::Attack { damage, save, .. } => (&damage[..], save.as_ref()),
            Self::Bolts(_, save) | Self::Area(save) => (&[][..], Some(save)),
        };
        direct.iter().chain(save.into_iter().flat_map(|save| &save.damage))
    }

    /// Against one foe, who is hit and fails its save.
    pub fn mean(&self) -> f64 {
        let times = if let Self::Bolts(times, _) = self { *times } else { 1 };
        f64::from(times) * self.parts().map(|part| part.dice.mean()).sum::<f64>()
    }

    pub fn attack_bonus(&self) -> Option<i32> {
        if let Self::Attack { bonus, .. } = self { Some(*bonus) } else { None }
    }
}
