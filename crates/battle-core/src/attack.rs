//! An attack, and the ways in which using it can turn out.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;

use crate::fighter::checked_name;
use crate::range::check_range;
use crate::{Damage, Error, MAX_LEVEL, MAX_VALUE, Probability};

/// The largest multiplier of a critical hit; it keeps every damage within a `u32`.
pub(crate) const MAX_CRIT_MULTIPLIER: u8 = 100;

/// An attack as written, not yet checked: one row of an attack file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttackSpec {
    /// What the attack is called.
    pub name: String,
    /// Added to the user's PP, on a hit and on a miss. A cost is negative.
    pub pp: i32,
    /// The chance to hit.
    pub accuracy: Probability,
    /// What a hit deals.
    pub damage: Damage,
    /// The first level at which it can be used.
    pub first_usage: u32,
    /// The chance that a hit is critical.
    pub crit_chance: Probability,
    /// What a critical hit multiplies the damage by; the product is rounded down.
    pub crit_multiplier: RBig,
}

impl AttackSpec {
    /// An attack that costs nothing, always hits, and is usable from the start.
    pub fn new(name: impl Into<String>, damage: Damage) -> Self {
        Self {
            name: name.into(),
            pp: 0,
            accuracy: Probability::ONE,
            damage,
            first_usage: 0,
            crit_chance: Probability::ZERO,
            crit_multiplier: RBig::from(2),
        }
    }

    /// What a roll deals on a critical hit.
    fn critical(&self, roll: u32) -> u32 {
        u32::try_from((&self.crit_multiplier * RBig::from(roll)).floor()).unwrap_or(u32::MAX)
    }
}

/// A checked attack.
#[derive(Clone, Debug, PartialEq)]
pub struct Attack {
    spec: AttackSpec,
    outcomes: Arc<[Outcome]>,
}

impl Attack {
    /// Checks an attack against the stated limits and works out its outcomes.
    pub fn new(spec: AttackSpec) -> Result<Self, Error> {
        let name = checked_name(&spec.name)?;
        check_range(format_args!("{name}'s PP"), spec.pp, -(MAX_VALUE as i32)..=MAX_VALUE as i32)?;
        check_range(format_args!("{name}'s damage"), spec.damage.most(), 0..=MAX_VALUE)?;
        check_range(format_args!("{name}'s first usage"), spec.first_usage, 0..=MAX_LEVEL)?;
        let multipliers = RBig::ONE..=MAX_CRIT_MULTIPLIER.into();
        check_range(
            format_args!("{name}'s multiplier"),
            spec.crit_multiplier.clone(),
            multipliers,
        )?;

        let mut hits = BTreeMap::<u32, Vec<Probability>>::new();
        for (roll, chance) in spec.damage.rolls() {
            hits.entry(roll).or_default().push(&chance * &spec.crit_chance.complement());
            hits.entry(spec.critical(roll)).or_default().push(&chance * &spec.crit_chance);
        }
        let hits = hits.into_iter().map(|(damage, chances)| {
            Outcome::new(true, damage, &spec.accuracy * &chances.into_iter().sum())
        });
        let miss = Outcome::new(false, 0, spec.accuracy.complement());
        let outcomes = hits.chain([miss]).filter(|outcome| !outcome.chance.is_zero()).collect();
        Ok(Self { spec, outcomes })
    }

    /// An attack with a chance of each damage, and of whether it hits. Of what `spec` says about
    /// those, all that counts is whether it lists any damage.
    pub(crate) fn with_outcomes(
        spec: AttackSpec,
        chances: BTreeMap<(bool, u32), RBig>,
    ) -> Option<Self> {
        let each = chances.into_iter().map(|((effective, damage), chance)| {
            Some(Outcome::new(effective, damage, Probability::from_ratio(chance)?))
        });
        let mut outcomes = each.collect::<Option<Vec<_>>>()?;
        outcomes.sort_by_key(|outcome| !outcome.effective);
        Some(Self { outcomes: outcomes.into(), ..Self::new(spec).ok()? })
    }

    /// The attack as written.
    #[inline]
    pub fn spec(&self) -> &AttackSpec {
        &self.spec
    }

    /// What the attack is called.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// The hits by ascending damage, then the miss. None has probability 0, and they sum to 1.
    #[inline]
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// For each damage that a critical hit can deal, the chance that one does.
    pub fn crits(&self) -> BTreeMap<u32, Probability> {
        let (spec, mut crits) = (&self.spec, BTreeMap::new());
        let chance = &spec.accuracy * &spec.crit_chance;
        if !chance.is_zero() {
            // The multiplier is at least 1, so no two rolls come to the same.
            crits.extend(spec.damage.rolls().map(|(roll, p)| (spec.critical(roll), &chance * &p)));
        }
        crits
    }

    /// The PP needed to use it.
    #[inline]
    pub fn cost(&self) -> u64 {
        self.spec.pp.min(0).unsigned_abs().into()
    }

    /// Whether it gains PP and lists no damage, so that [`Refill`](crate::Refill) governs it.
    #[inline]
    pub fn is_refill(&self) -> bool {
        self.spec.pp > 0 && self.spec.damage.most() == 0
    }

    /// Whether some outcome deals damage.
    pub fn can_harm(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.damage > 0)
    }
}

/// One way in which a chosen attack turns out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it hit.
    pub effective: bool,
    /// The damage dealt.
    pub damage: u32,
    /// Its chance, once the attack is chosen.
    pub chance: Probability,
    /// The nearest float to `chance`.
    pub chance_f64: f64,
}

impl Outcome {
    fn new(effective: bool, damage: u32, chance: Probability) -> Self {
        Self { effective, damage, chance_f64: chance.to_f64(), chance }
    }
}

/// What happens when a fighter passes.
pub(crate) static PASS: [Outcome; 1] =
    [Outcome { effective: false, damage: 0, chance: Probability::ONE, chance_f64: 1.0 }];
