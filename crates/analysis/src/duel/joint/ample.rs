//! How much PP is ample, or as good as infinite, given the HP that the foe has left.
//!
//! PP has no ceiling, so the states are endless. But a fighter with ample PP is all but sure to
//! knock the foe out before it runs short, and all such amounts can be one state.

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Attack, Battle, Error, Side};
use battle_solve::cost;
use battle_solve::fraction::gcd;

use crate::duel::drift::ample_by_drift;
use crate::options::Play;

/// How sure "all but sure" must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Risk {
    /// The chance of running short that may be ignored.
    pub chance: f64,
    /// There must be no such chance before this level.
    pub certain_until: u32,
    pub hoard: Hoard,
    /// Whether to take the chance for any saving, or only for a large one.
    pub is_thrifty: bool,
}

impl Risk {
    pub const NONE: Self = Self::chance(0.0);

    pub const fn chance(chance: f64) -> Self {
        Self { chance, certain_until: 0, hoard: Hoard::Kept, is_thrifty: false }
    }
}

/// What becomes of PP that an optimal fighter saves up beyond some amount, short of ample.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hoard {
    Kept,
    /// The excess is lost, which can only hurt the fighter.
    Lost(u64),
    /// The PP counts as ample, which can only help it.
    Endless(u64),
}

/// The PP that is ample for each HP of the foe, once FirstUsage has passed.
pub(super) struct Ample {
    unit: u32,
    /// By the foe's HP in units, rounded up.
    thresholds: Vec<u64>,
    /// The chance of running short from a threshold.
    pub risk: f64,
}

impl Ample {
    pub fn new(
        battle: &Battle,
        side: Side,
        play: Play,
        risk: Risk,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let stamina = Stamina::new(battle, side);
        let foe_hp = battle.fighter(side.foe()).hp();
        if stamina.max_cost == 0 {
            return Ok(Self { unit: foe_hp, thresholds: vec![0; 2], risk: 0.0 });
        }
        let attacks = battle.fighter(side).attacks();
        let usable = battle.choices(stamina.next_turn(stamina.late_level), stamina.max_cost);
        // With PP to spare, a move that cannot harm is never better than one that can.
        let usable: Vec<_> = (usable.filter_map(|choice| attacks.get(choice.attack?)))
            .filter(|attack| play == Play::Random || attack.can_harm())
            .collect();
        let outcomes = usable.iter().flat_map(|attack| attack.outcomes());
        let unit = outcomes.clone().fold(0, |unit, o| gcd(unit, o.damage.into())) as u32;
        let unit = if unit == 0 { foe_hp } else { unit };
        let counts_gains = battle.rules().max_pp.is_none();
        let spending =
            Spending { usable: &usable, unit, width: foe_hp.div_ceil(unit) as usize, counts_gains };
        let pass = (spending.width * outcomes.count()) as u64 * (cost::EDGE + cost::ARITHMETIC);

        budget.spend(pass)?;
        let certain = spending.worst_case();
        let (mut spent, mut taken) = (certain.clone(), 0.0);
        if risk.chance > 0.0 {
            budget.spend(RATES as u64 * PASSES_PER_RATE * pass)?;
            let mut likely = spending.all_but_surely(play, risk.chance, stamina.max_cost);
            let drift = ample_by_drift(battle, side, risk.chance).filter(|_| play == Play::Random);
            let floor = stamina.ample_pp(0, risk.certain_until);
            for (likely, &certain) in likely.iter_mut().zip(&certain) {
                *likely = (*likely).min(drift.unwrap_or(u64::MAX)).max(floor).min(certain);
            }
            // Certainty is worth a somewhat larger table.
            if likely[spending.width]
                < certain[spending.width] / if risk.is_thrifty { 1 } else { 2 }
            {
                (spent, taken) = (likely, risk.chance);
            }
        }
        let thresholds = spent.iter().map(|spent| spent.saturating_add(stamina.max_cost)).collect();
        Ok(Self { unit, thresholds, risk: taken })
    }

    pub fn threshold(&self, foe_hp: u32) -> u64 {
        self.thresholds[foe_hp.div_ceil(self.unit) as usize]
    }
}

/// How many rates the Chernoff bound tries.
const RATES: i32 = 40;

/// With its divisions and logarithms, one rate costs this many passes for the worst case.
const PASSES_PER_RATE: u64 = 4;

/// Bounds on the PP spent while the foe still stands, for each HP in units.
struct Spending<'a> {
    usable: &'a [&'a Attack],
    unit: u32,
    width: usize,
    /// Whether gains are sure to be had in full, with no ceiling to cut them.
    counts_gains: bool,
}

impl Spending<'_> {
    /// The foe's HP after `damage`, if it survives.
    fn after(&self, hp: usize, damage: u32) -> Option<usize> {
        hp.checked_sub((damage / self.unit) as usize).filter(|&left| left > 0)
    }

    /// The most that can be spent, gains aside: unbounded if an attack can cost and deal nothing.
    fn worst_case(&self) -> Vec<u64> {
        let mut spent = vec![0_u64; self.width + 1];
        for hp in 1..=self.width {
            for attack in self.usable {
                for left in attack.outcomes().iter().filter_map(|o| self.after(hp, o.damage)) {
                    let later =
                        if left == hp && attack.cost() > 0 { u64::MAX } else { spent[left] };
                    spent[hp] = spent[hp].max(later.saturating_add(attack.cost()));
                }
            }
        }
        spent
    }

    /// What is spent with a chance of at most `risk`, whichever attacks an optimal fighter picks.
    ///
    /// For a rate `r`, find `m[hp] >= 1` that makes `exp(r * spent) * m[hp]` a supermartingale.
    /// Then the chance of ever spending `x` is at most `m[hp] * exp(-r * x)` (Ville's inequality).
    fn all_but_surely(&self, play: Play, risk: f64, max_cost: u64) -> Vec<u64> {
        let mut spent = vec![u64::MAX; self.width + 1];
        for rate in (0..RATES).map(|step| 8.0 * 0.75_f64.powi(step) / max_cost as f64) {
            let net_cost = |attack: &Attack| {
                if self.counts_gains { -f64::from(attack.spec().pp) } else { attack.cost() as f64 }
            };
            let growths: Vec<_> = self
                .usable
                .iter()
                .map(|attack| (rate * net_cost(attack)).exp().max(1e-100))
                .collect();
            let mut m = vec![1.0; self.width + 1];
            for hp in 1..=self.width {
                // For each attack, `m[hp] >= stays * m[hp] + moves`.
                let terms = self.usable.iter().zip(&growths).map(|(attack, growth)| {
                    attack.outcomes().iter().fold((0.0, 0.0), |(stays, moves), outcome| {
                        let weight = growth * outcome.chance_f64;
                        match self.after(hp, outcome.damage) {
                            Some(left) if left == hp => (stays + weight, moves),
                            Some(left) => (stays, moves + weight * m[left]),
                            None => (stays, moves),
                        }
                    })
                });
                let solve = |(stays, moves): (f64, f64)| {
                    if stays < 1.0 { moves / (1.0 - stays) } else { f64::INFINITY }
                };
                let least = if play == Play::Random {
                    let share = 1.0 / self.usable.len() as f64;
                    solve(
                        terms.fold((0.0, 0.0), |sum, t| (sum.0 + share * t.0, sum.1 + share * t.1)),
                    )
                } else {
                    terms.map(solve).fold(0.0, f64::max)
                };
                m[hp] = least.max(1.0);
                spent[hp] = spent[hp].min(((m[hp].ln() - risk.ln()) / rate).ceil() as u64);
            }
        }
        spent
    }
}
