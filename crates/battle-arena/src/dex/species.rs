//! A species and its stats.

/// A kind of Pokémon. Its names are safe to print, and each stat is from 1 to 9999.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Species {
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) hp: u16,
    pub(super) attack: u16,
    pub(super) defense: u16,
    pub(super) speed: Option<u16>,
}

impl Species {
    /// The name, as the file spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type, as the file spells it.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The HP at the start of a battle, which is also the maximum.
    pub fn hp(&self) -> u16 {
        self.hp
    }

    /// Multiplies the damage dealt.
    pub fn attack(&self) -> u16 {
        self.attack
    }

    /// Divides the damage taken.
    pub fn defense(&self) -> u16 {
        self.defense
    }

    /// Decides who acts first in a round. It is 1 if the file gives none.
    pub fn speed(&self) -> u16 {
        self.speed.unwrap_or(1)
    }

    /// The speed, if the file gives one.
    pub fn stated_speed(&self) -> Option<u16> {
        self.speed
    }
}
