//! The part of a text that is still to be read.

use regex_lite::{Captures, Regex};

use crate::dice::Dice;
use crate::strike::{Damage, DamageType};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// Passes over a pattern, which starts with `^`.
    pub fn take(&mut self, pattern: &Regex) -> Option<Captures<'a>> {
        let found = pattern.captures(self.rest)?;
        self.rest = &self.rest[found[0].len()..];
        Some(found)
    }

    /// Moves on only if the whole of `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// `7 (2d4 + 2) fire damage`, or `1 fire damage`.
    pub fn damage(&mut self) -> Option<Damage> {
        self.attempt(|text| {
            let amount = text.take(pattern!(r"^\d+ ?\(([^)]*)\) ?|^(\d[\dd +-]*) "))?;
            let dice = Dice::parse(amount.get(1).or(amount.get(2))?.as_str())?;
            let kind = DamageType::parse(&text.take(pattern!(r"^(\w+)"))?[1])?;
            // Of a choice of types the first is taken, and the caller reports the choice.
            text.take(pattern!(r"^(?: or \w+)? damage(?: \([^)]*choice\))?"))?;
            Some(Damage { dice, kind, at_half_hp: None })
        })
    }

    /// As [`Self::damage`], unless it comes only later or under some condition.
    pub fn sure_damage(&mut self) -> Option<Damage> {
        let proviso = pattern!(r"^ (if|unless|while|when|to|against|for|at|per|every|each)\b");
        self.attempt(|text| text.damage().filter(|_| !proviso.is_match(text.rest)))
    }

    /// `plus 3 (1d6) fire damage`.
    pub fn extra_damage(&mut self) -> Option<Damage> {
        self.attempt(|text| {
            text.take(pattern!(r"^,? (?:plus|and) "))?;
            text.sure_damage()
        })
    }
}
