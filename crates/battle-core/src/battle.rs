//! A battle that is ready to be played.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::fighter::{check_distinct, find_name};
use crate::range::check_range;
use crate::{Error, Fighter, MAX_VALUE, Pair, Roster, Side};

/// When an attack that gains PP and deals no damage may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refill {
    /// Like any other attack.
    #[default]
    Always,
    /// Only when no other kind of attack is usable.
    WhenForced,
}

impl FromStr for Refill {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().replace(['_', ' '], "-").as_str() {
            "always" => Ok(Self::Always),
            "when-forced" => Ok(Self::WhenForced),
            _ => Err(Error::invalid(
                format!("\"{text}\" is not a refill rule"),
                "use always or when-forced",
            )),
        }
    }
}

impl fmt::Display for Refill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Always => "always",
            Self::WhenForced => "when-forced",
        })
    }
}

/// The rules that can be changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// When a refill may be used.
    pub refill: Refill,
    /// A ceiling on PP, to which gains are cut.
    pub max_pp: Option<u32>,
}

/// Both fighters' HP and PP at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct State {
    /// HP, in listed order.
    pub hp: Pair<u32>,
    /// PP, in listed order.
    pub pp: Pair<u64>,
}

impl State {
    /// The side that has knocked the other out, if either has.
    #[inline]
    pub fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.hp[side.foe()] == 0)
    }
}

/// Two fighters, who goes first, and the rules. Every `Battle` can be played.
#[derive(Clone, Debug, PartialEq)]
pub struct Battle {
    fighters: Pair<Fighter>,
    first: Side,
    rules: Rules,
}

impl Battle {
    /// A battle in which the fighter listed first goes first.
    pub fn new(fighters: Pair<Fighter>, rules: Rules) -> Result<Self, Error> {
        check_distinct(fighters.iter().map(Fighter::name))?;
        if let Some(max_pp) = rules.max_pp {
            check_range("the PP ceiling", max_pp, 0..=MAX_VALUE)?;
            if let Some(rich) = fighters.iter().find(|fighter| fighter.pp() > max_pp) {
                let (name, pp) = (rich.name(), rich.pp());
                let problem = format!("{name} starts with {pp} PP, over the ceiling of {max_pp}");
                return Err(Error::invalid(problem, "raise the ceiling or lower the starting PP"));
            }
        }
        Ok(Self { fighters, first: Side::A, rules })
    }

    /// Pikachu (273 HP, moving first) against Blastoise (361 HP).
    pub fn builtin() -> Self {
        Roster::builtin().battle().expect("the built-in roster is two valid fighters")
    }

    /// The same battle with `first` acting at level 0.
    #[must_use]
    pub fn with_first(self, first: Side) -> Self {
        Self { first, ..self }
    }

    /// The same battle with other starting HP.
    pub fn with_hp(self, [hp_a, hp_b]: Pair<u32>) -> Result<Self, Error> {
        let [a, b] = self.fighters;
        Ok(Self { fighters: [a.with_hp(hp_a)?, b.with_hp(hp_b)?], ..self })
    }

    /// The same battle under other rules.
    pub fn with_rules(self, rules: Rules) -> Result<Self, Error> {
        Ok(Self::new(self.fighters, rules)?.with_first(self.first))
    }

    /// The same battle with another fighter on one side.
    pub fn with_fighter(mut self, side: Side, fighter: Fighter) -> Result<Self, Error> {
        self.fighters[side] = fighter;
        let rules = self.rules;
        self.with_rules(rules)
    }

    /// The same battle, starting with the HP and PP of a state in which both stand.
    pub(crate) fn taken_up_at(&self, state: State) -> Result<Self, Error> {
        let [a, b] = Side::BOTH.map(|side| {
            let pp = state.pp[side].try_into().unwrap_or(u32::MAX);
            self.fighter(side).clone().with_hp(state.hp[side])?.with_pp(pp)
        });
        Ok(Self { fighters: [a?, b?], ..*self })
    }

    /// The fighter on one side.
    #[inline]
    pub fn fighter(&self, side: Side) -> &Fighter {
        &self.fighters[side]
    }

    /// The side of the fighter with this name, in any letter case.
    pub fn find_fighter(&self, name: &str) -> Result<Side, Error> {
        find_name("fighter", name, self.fighters.iter().map(Fighter::name)).map(|at| Side::BOTH[at])
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The most PP that a fighter can have.
    #[inline]
    pub fn pp_ceiling(&self) -> u64 {
        self.rules.max_pp.map_or(u64::MAX, u64::from)
    }

    /// The state at level 0.
    pub fn start(&self) -> State {
        let fighters = self.fighters.each_ref();
        State { hp: fighters.map(Fighter::hp), pp: fighters.map(|fighter| fighter.pp().into()) }
    }

    /// Who acts at a level.
    #[inline]
    pub fn actor(&self, level: u32) -> Side {
        if level.is_multiple_of(2) { self.first } else { self.first.foe() }
    }
}
