//! Lists of rules, and the decisions that they are fitted to.

use battle_core::{Reading, Squad};

/// A comparison of one of a squad's readings with a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    pub reading: usize,
    /// Whether it holds up to and at `edge`, or else only above it.
    pub is_at_most: bool,
    pub edge: i64,
}

/// What a squad does whenever it can and all the tests hold: one move, or a mix of several.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub squad: usize,
    /// Each move's index, with its weight, which is above 0.
    pub mix: Vec<(usize, u32)>,
    pub tests: Vec<Test>,
}

/// A moment at which a squad had a choice.
#[derive(Clone, Default)]
pub(super) struct Decision {
    pub squad: usize,
    /// How often the like of it comes up in a fight.
    pub weight: f64,
    pub choices: Vec<Choice>,
    /// Those of each choice in turn.
    readings: Vec<i64>,
}

/// A usable move, on one target if the rules may pick that.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub index: usize,
    /// How much less it is worth than best play's, and how often best play picks it.
    pub regret: f64,
    pub share: f64,
    /// Its weight where no rule applies.
    pub fallback: f64,
}

impl Test {
    #[inline]
    pub fn holds(&self, readings: &[i64]) -> bool {
        (readings[self.reading] <= self.edge) == self.is_at_most
    }

    fn spelt(&self, Reading { name, text, least, .. }: &Reading) -> String {
        match (text, self.is_at_most, self.edge) {
            (Some(text), true, _) => format!("{name} != {text}"),
            (Some(text), false, _) => format!("{name} = {text}"),
            (None, true, edge) if edge == *least => format!("{name} = {edge}"),
            (None, true, edge) => format!("{name} <= {edge}"),
            (None, false, edge) => format!("{name} > {edge}"),
        }
    }
}

impl Rule {
    /// Its tests as a formula, which is empty if there are none.
    pub fn condition(&self, squad: &Squad) -> String {
        let mut tests = self.tests.clone();
        tests.sort_by_key(|test| (test.reading, test.is_at_most));
        let spelt = tests.iter().map(|test| test.spelt(&squad.readings[test.reading]));
        spelt.collect::<Vec<_>>().join(" and ")
    }
}

/// How much there is to remember.
pub(super) fn size(rules: &[Rule]) -> usize {
    rules.iter().map(|rule| 1 + rule.tests.len()).sum()
}

impl Decision {
    pub fn fill(
        &mut self,
        squad: usize,
        choices: impl Iterator<Item = (Choice, impl Iterator<Item = i64>)>,
    ) {
        (self.squad, self.weight) = (squad, 1.0);
        self.choices.clear();
        self.readings.clear();
        for (choice, readings) in choices {
            self.choices.push(choice);
            self.readings.extend(readings);
        }
    }

    #[inline]
    pub fn readings(&self, choice: usize) -> &[i64] {
        let count = self.readings.len() / self.choices.len();
        &self.readings[choice * count..][..count]
    }

    /// The weight that a rule gives a choice.
    #[inline]
    pub fn weight_under(&self, rule: &Rule, choice: usize) -> u32 {
        let own = rule.mix.iter().find(|(index, _)| *index == self.choices[choice].index);
        own.filter(|_| rule.tests.iter().all(|test| test.holds(self.readings(choice))))
            .map_or(0, |it| it.1)
    }

    /// The place of the first rule that applies.
    pub fn follow(&self, rules: &[Rule]) -> Option<usize> {
        rules.iter().position(|rule| {
            rule.squad == self.squad
                && (0..self.choices.len()).any(|at| self.weight_under(rule, at) > 0)
        })
    }

    /// The place of the rule that decides it, or else the number of rules, and the regret.
    pub fn outcome(&self, rules: &[Rule]) -> (usize, f64) {
        let place = self.follow(rules);
        let weight = |at: usize| {
            place.map_or(self.choices[at].fallback, |place| {
                self.weight_under(&rules[place], at).into()
            })
        };
        let sums = self.regrets().enumerate().map(|(at, regret)| (weight(at), regret));
        let (all, regret) = sums
            .fold((0.0, 0.0), |(all, sum), (weight, regret)| (all + weight, sum + weight * regret));
        (place.unwrap_or(rules.len()), if all > 0.0 { regret / all } else { 0.0 })
    }

    /// How much can be lost by getting it wrong.
    pub fn stake(&self) -> f64 {
        self.weight * (self.regrets().fold(0.0, f64::max) - self.regrets().fold(f64::MAX, f64::min))
    }

    fn regrets(&self) -> impl Iterator<Item = f64> {
        self.choices.iter().map(|choice| choice.regret)
    }
}
