//! A roll such as `2d6 + 3`, or a plain number.

use std::fmt;

/// A book rolls 100 dice at most, and a critical hit doubles them.
const MAX_DICE: i32 = 50;
const MAX_SIDES: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub count: i32,
    pub sides: i32,
    pub bonus: i32,
}

impl Dice {
    pub const ONE: Self = Self::flat(1);

    pub const fn flat(bonus: i32) -> Self {
        Self { count: 0, sides: 0, bonus }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace(' ', "");
        if pattern!(r"^\d{1,4}$").is_match(&text) {
            return text.parse().ok().map(Self::flat);
        }
        let parts = pattern!(r"^(\d*)d(\d+)([+-]\d{1,4})?$").captures(&text)?;
        let count = if parts[1].is_empty() { 1 } else { parts[1].parse().ok()? };
        let sides = parts[2].parse().ok()?;
        let bonus = parts.get(3).map_or(Ok(0), |bonus| bonus.as_str().parse()).ok()?;
        let can_be_rolled = (1..=MAX_DICE).contains(&count) && (1..=MAX_SIDES).contains(&sides);
        can_be_rolled.then_some(Self { count, sides, bonus })
    }

    pub fn mean(self) -> f64 {
        f64::from(self.count * (self.sides + 1)) / 2.0 + f64::from(self.bonus)
    }

    pub fn lowest(self) -> i32 {
        self.count + self.bonus
    }

    pub fn highest(self) -> i32 {
        self.count * self.sides + self.bonus
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.count {
            0 => write!(out, "{}", self.bonus),
            count => write!(out, "{count}d{}{}", self.sides, Plus(self.bonus)),
        }
    }
}

/// The end of a sum: ` + 2`, ` - 1`, or nothing for 0.
pub struct Plus(pub i32);

impl fmt::Display for Plus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            0 => Ok(()),
            1.. => write!(out, " + {}", self.0),
            _ => write!(out, " - {}", self.0.unsigned_abs()),
        }
    }
}
