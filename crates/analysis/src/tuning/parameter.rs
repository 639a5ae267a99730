//! A number of a battle that can be varied, and the values to try for it.

use std::fmt;
use std::ops::RangeInclusive;

use battle_core::range::check_range;
use battle_core::{Attack, Battle, Damage, Error, MAX_LEVEL, MAX_VALUE, Probability, Side};

/// Which of a fighter's numbers is varied. An attack is given by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Starting HP.
    Hp,
    /// Starting PP.
    Pp,
    /// An attack's signed PP.
    AttackPp(usize),
    /// An attack's accuracy, in whole percent.
    Accuracy(usize),
    /// An attack's damage. A fixed value takes the place of a range or dice.
    Damage(usize),
    /// An attack's FirstUsage.
    FirstUsage(usize),
}

/// One number of one fighter. It displays as `Blastoise.Bite.damage`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    side: Side,
    field: Field,
    name: String,
}

impl Parameter {
    /// Reads `FIGHTER.hp`, `FIGHTER.pp` or `FIGHTER.ATTACK.FIELD`, in any letter case.
    pub fn parse(battle: &Battle, text: &str) -> Result<Self, Error> {
        let mut error = Error::invalid(
            format!("\"{text}\" is not a parameter"),
            "write FIGHTER.hp, FIGHTER.pp, or FIGHTER.ATTACK. and one of pp, accuracy, damage, \
             first-usage",
        );
        let Some((owner, field)) = text.rsplit_once('.') else { return Err(error) };
        let field = field.trim().to_lowercase().replace(['-', '_', ' '], "");
        if let Some(own) = [("hp", Field::Hp), ("pp", Field::Pp)].iter().find(|own| own.0 == field)
        {
            match battle.find_fighter(owner) {
                Ok(side) => {
                    let name = format!("{}.{field}", battle.fighter(side).name());
                    return Ok(Self { side, field: own.1, name });
                }
                Err(unknown) if !owner.contains('.') => return Err(unknown),
                Err(_) => {}
            }
        }
        let (label, field): (_, fn(usize) -> Field) = match field.as_str() {
            "pp" => ("pp", Field::AttackPp),
            "accuracy" => ("accuracy", Field::Accuracy),
            "damage" => ("damage", Field::Damage),
            "firstusage" => ("first-usage", Field::FirstUsage),
            _ => return Err(error),
        };
        // Names may hold dots of their own, so try each as the divide.
        for (dot, _) in owner.rmatch_indices('.') {
            match battle.find_fighter(&owner[..dot]) {
                Ok(side) => {
                    let fighter = battle.fighter(side);
                    let index = fighter.find_attack(&owner[dot + 1..])?;
                    let name =
                        format!("{}.{}.{label}", fighter.name(), fighter.attacks()[index].name());
                    return Ok(Self { side, field: field(index), name });
                }
                Err(unknown) => error = unknown,
            }
        }
        Err(error)
    }

    /// Whose number it is.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Which number it is.
    pub fn field(&self) -> Field {
        self.field
    }

    /// The values that it may take.
    pub(super) fn allowed(&self, battle: &Battle) -> RangeInclusive<i64> {
        let most = i64::from(MAX_VALUE);
        match self.field {
            Field::Hp => 1..=most,
            Field::Pp => 0..=battle.rules().max_pp.map_or(most, i64::from),
            Field::AttackPp(_) => -most..=most,
            Field::Accuracy(_) => 0..=100,
            Field::Damage(_) => 0..=most,
            Field::FirstUsage(_) => 0..=MAX_LEVEL.into(),
        }
    }

    /// Its value in `battle`; a fractional accuracy is rounded, and a roll gives its middle.
    pub(super) fn value_in(&self, battle: &Battle) -> Result<i64, Error> {
        let spec = |index| self.attack(battle, index).map(Attack::spec);
        Ok(match self.field {
            Field::Hp => battle.fighter(self.side).hp().into(),
            Field::Pp => battle.fighter(self.side).pp().into(),
            Field::AttackPp(index) => spec(index)?.pp.into(),
            Field::Accuracy(index) => (100.0 * spec(index)?.accuracy.to_f64()).round() as i64,
            Field::Damage(index) => {
                spec(index)?.damage.least().midpoint(spec(index)?.damage.most()).into()
            }
            Field::FirstUsage(index) => spec(index)?.first_usage.into(),
        })
    }

    /// `battle` with this parameter set to `value`.
    pub fn apply(&self, battle: &Battle, value: i64) -> Result<Battle, Error> {
        check_range(self, value, self.allowed(battle))?;
        let fighter = battle.fighter(self.side).clone();
        let fighter = match self.field {
            Field::Hp => fighter.with_hp(value as u32)?,
            Field::Pp => fighter.with_pp(value as u32)?,
            Field::AttackPp(index)
            | Field::Accuracy(index)
            | Field::Damage(index)
            | Field::FirstUsage(index) => {
                let mut spec = self.attack(battle, index)?.spec().clone();
                match self.field {
                    Field::AttackPp(_) => spec.pp = value as i32,
                    Field::Accuracy(_) => {
                        spec.accuracy = Probability::share((value as u8).into(), 100_u8.into())
                    }
                    Field::Damage(_) => spec.damage = Damage::fixed(value as u32),
                    _ => spec.first_usage = value as u32,
                }
                let mut attacks = fighter.attacks().to_vec();
                attacks[index] = Attack::new(spec)?;
                fighter.with_attacks(attacks)?
            }
        };
        battle.clone().with_fighter(self.side, fighter)
    }

    fn attack<'a>(&self, battle: &'a Battle, index: usize) -> Result<&'a Attack, Error> {
        battle.fighter(self.side).attacks().get(index).ok_or_else(|| {
            Error::invalid(format!("{self} belongs to another battle"), "parse it against this one")
        })
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

/// A parameter with the values to try, ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    parameter: Parameter,
    ends: RangeInclusive<i64>,
    step: usize,
}

impl Axis {
    /// Reads `PARAMETER=FROM..TO` or `PARAMETER=FROM..TO:STEP`. Both ends are included, even where
    /// the step does not land on the last.
    pub fn parse(battle: &Battle, text: &str) -> Result<Self, Error> {
        let malformed = || {
            let cure = "write it in whole numbers like NAME.hp=200..400 or NAME.hp=200..400:10";
            Error::invalid(format!("\"{text}\" has no valid range"), cure)
        };
        let (name, range) = text.rsplit_once('=').ok_or_else(malformed)?;
        let parameter = Parameter::parse(battle, name)?;
        let (ends, step) = range.split_once(':').unwrap_or((range, "1"));
        let (from, to) = ends.split_once("..").ok_or_else(malformed)?;
        let [from, to, step] =
            [from, to, step].map(|part| part.trim().parse::<i64>().map_err(|_| malformed()));
        let (from, to, step) = (from?, to?, step?);
        for end in [from, to] {
            check_range(&parameter, end, parameter.allowed(battle))?;
        }
        if from > to || step < 1 {
            let cure = "put the lower end first, and use a step of 1 or more";
            return Err(Error::invalid(format!("the range {range} is empty"), cure));
        }
        Ok(Self { parameter, ends: from..=to, step: step as usize })
    }

    /// What is varied.
    pub fn parameter(&self) -> &Parameter {
        &self.parameter
    }

    /// The first and the last value.
    pub fn ends(&self) -> RangeInclusive<i64> {
        self.ends.clone()
    }

    /// All the values.
    pub fn values(&self) -> Vec<i64> {
        let (&from, &to) = (self.ends.start(), self.ends.end());
        (from..to).step_by(self.step).chain([to]).collect()
    }
}
