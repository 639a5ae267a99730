//! What is worked out when a fight ends: the designer's measures, and the goal.

use battle_formula::{Fault, Number, Registers, Value};
use battle_solve::lattice::{AXES, Change, Ending, Flow, Menu};
use battle_solve::{Chance, End, Failure, Player};

use super::Encounter;
use super::dense::{Dense, Trouble};

use super::formula::Formula;
use super::position::{Position, Stage};
use super::program::{Holds, Program};
use super::register::{LEG, hp, standing};
use crate::{Error, Pair, Side};

/// A goal with no bound as low as the second is first taken to keep within the first.
const FIRST_STAKE: f64 = 256.0;
const LARGEST_SURE_STAKE: f64 = 1e7;

struct Ended<'a>(&'a [i64]);

impl Registers for Ended<'_> {
    fn register(&self, index: usize) -> i64 {
        self.0[index]
    }

    fn local(&self, _: usize) -> Value {
        Value::whole(0)
    }

    fn spend(&self, _: u64) -> bool {
        true
    }
}

fn value_at(formula: &Formula, registers: &[i64]) -> Result<f64, Box<Fault>> {
    let value = match formula.node.value(&Ended(registers))? {
        Some(value) => value,
        // A fault among constants is kept in the form of a roll.
        None => formula.node.spread::<f64>(&Ended(registers))?[0].0,
    };
    value.number().map(Number::to_f64).map_err(|kind| kind.at(formula.site))
}

impl Encounter {
    /// The names of the measures.
    pub fn measures(&self) -> impl ExactSizeIterator<Item = &str> {
        self.program().scoring.measures.iter().map(|(name, _)| name.as_str())
    }

    /// The measure that stands in for the chance to win, if the book [goes by one](crate::Book::going_by).
    pub fn by(&self) -> Option<&str> {
        self.measures().next().filter(|_| self.program().scoring.is_by_measure)
    }

    /// About the most that the goal can come to, in size. With no goal it is 1.
    pub fn stake(&self) -> f64 {
        let program = self.program();
        let Some((_, goal)) = &program.scoring.goal else { return 1.0 };
        let bounds = goal.node.bounds(&program.bounds(), &[]);
        Some(bounds.high.max(-bounds.low))
            .filter(|&most| 0.0 < most && most <= LARGEST_SURE_STAKE)
            .unwrap_or(FIRST_STAKE)
    }

    /// What best play is after, as it was given, unless that is wins minus losses.
    pub fn goal(&self) -> Option<&str> {
        self.program().scoring.goal.as_ref().map(|(name, _)| name.as_str())
    }

    /// The name and the foes of each encounter, if this is a run of them.
    pub fn legs(&self) -> impl ExactSizeIterator<Item = [&str; 2]> {
        self.program().legs.iter().map(|leg| [leg.name.as_str(), &leg.foes])
    }

    /// The index of the encounter that a position of a run is in.
    pub fn leg(&self, position: &Position) -> usize {
        position.registers[LEG] as usize
    }

    /// Whether a fighter takes part in the encounter that a position is in.
    pub fn is_present(&self, position: &Position, fighter: usize) -> bool {
        self.program().legs.get(self.leg(position)).is_none_or(|leg| leg.present.has(fighter))
    }

    /// How many figures an ending has: each measure, and then any goal.
    pub fn score_count(&self) -> usize {
        self.program().scoring.formulas().count()
    }

    /// Puts the [figures](Self::score_count) of an ending in `scores`.
    pub(super) fn score(&self, position: &Position, scores: &mut Vec<f64>) -> Result<(), Error> {
        scores.clear();
        for formula in self.program().scoring.formulas() {
            let value = value_at(formula, &position.registers);
            // Adding 0 makes one zero of the two.
            scores.push(value.map_err(|fault| self.fault(position, &fault, true))? + 0.0);
        }
        Ok(())
    }

    /// Whether the scores need nothing but each fighter's last HP.
    pub fn is_scored_by_hp(&self) -> bool {
        let Program { scoring, registers, .. } = self.program();
        let is_count = |index: &usize| Side::BOTH.map(standing).contains(index);
        scoring
            .kept
            .iter()
            .all(|index| is_count(index) || matches!(registers[*index].holds, Holds::Hp(_)))
    }

    /// The scores of a duel that [is scored by HP](Self::is_scored_by_hp), and has ended with these.
    pub fn scores_by_hp(&self, last: Pair<u32>) -> Result<Vec<f64>, Error> {
        let (mut position, mut scores) = (self.opening().clone(), Vec::new());
        for (fighter, left) in last.into_iter().enumerate() {
            position.registers[hp(fighter)] = left.into();
            position.registers[standing(self.side_of(fighter))] = (left > 0).into();
        }
        self.score(&position, &mut scores).map(|()| scores)
    }
}

impl Dense<'_> {
    /// Shows `visit` the scores of each position of some endings, with its chance.
    pub fn for_each_score(
        &self,
        endings: &[Ending<Position>],
        mut visit: impl FnMut(&[f64], f64),
    ) -> Result<(), Error> {
        let mut scores = Vec::new();
        for Ending { key, points, .. } in endings {
            for (&point, &chance) in points {
                self.encounter.score(&self.join(key, point), &mut scores)?;
                visit(&scores, chance);
            }
        }
        Ok(())
    }

    /// What best play's worths, which run from -1 to 1, are shares of.
    pub fn stake(&self) -> f64 {
        self.stake
    }

    /// Whether a key is an ending of the fight, and not a prize of a [lottery](Self::lottery).
    pub(super) fn is_scored_ending(&self, key: &Position) -> bool {
        self.encounter.goal().is_some() && key.end().is_some() && key.cursor == 0
    }

    /// An ending as a lottery between the sides' wins, which is worth what the goal comes to there.
    pub(super) fn lottery<C: Chance>(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Menu<Position, C>, Failure<Trouble>> {
        let program = self.encounter.program();
        let mut explorer = self.explorer::<C>(max_work);
        let prize = |winner| Position {
            cursor: 1,
            ..Position::new(
                Stage::Over(End::Win(winner)),
                key.sets,
                program.registers.iter().map(|_| 0),
            )
        };
        let mut flows = Vec::new();
        if let Some((_, goal)) = &program.scoring.goal {
            for (region, value) in explorer.values_of(self.across(key), goal)? {
                let worth = value.to_f64() / self.stake;
                if worth.abs() > 1.0 {
                    return Err(Failure::Game(Trouble::PastStake(value.to_f64().abs())));
                }
                for (winner, chance) in
                    [(Player::First, 0.5 + worth / 2.0), (Player::Second, 0.5 - worth / 2.0)]
                {
                    let flow = Flow::new(region, C::from_float(chance), prize(winner));
                    flows.extend(
                        (chance > 0.0).then_some(Flow { changes: [Change::To(0); AXES], ..flow }),
                    );
                }
            }
        }
        Ok(Menu { options: [1; 2], layer: explorer.layer(flows) })
    }
}
