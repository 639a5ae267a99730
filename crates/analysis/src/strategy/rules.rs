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

/// A move that a squad makes whenever it is usable and all the tests hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub squad: usize,
    pub index: usize,
    pub tests: Vec<Test>,
}

/// A moment at which a squad had a choice.
#[derive(Clone)]
pub(super) struct Decision {
    pub squad: usize,
    /// How often the like of it comes up in a fight.
    pub weight: f64,
    pub choices: Vec<Choice>,
}

/// A usable move.
#[derive(Clone)]
pub(super) struct Choice {
    pub index: usize,
    /// How much less it is worth than best play's.
    pub regret: f64,
    pub readings: Vec<i64>,
}

impl Test {
    #[inline]
    pub fn holds(&self, readings: &[i64]) -> bool {
        (readings[self.reading] <= self.edge) == self.is_at_most
    }

    fn spelt(&self, Reading { name, text, least, .. }: &Reading) -> String {
        match (text, self.is_at_most, self.edge) {
            (Some(text), true, _) => format!("{name} != \"{text}\""),
            (Some(text), false, _) => format!("{name} = \"{text}\""),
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
    /// The place of the first rule that applies, and that of its move among the choices.
    pub fn follow(&self, rules: &[Rule]) -> Option<(usize, usize)> {
        let mut own = rules.iter().enumerate().filter(|(_, rule)| rule.squad == self.squad);
        own.find_map(|(place, rule)| {
            let at = self.choices.iter().position(|choice| choice.index == rule.index)?;
            let readings = &self.choices[at].readings;
            rule.tests.iter().all(|test| test.holds(readings)).then_some((place, at))
        })
    }

    /// The place of the rule that decides it, or else the number of rules, and the regret.
    pub fn outcome(&self, rules: &[Rule]) -> (usize, f64) {
        match self.follow(rules) {
            Some((place, at)) => (place, self.choices[at].regret),
            None => (rules.len(), self.regrets().sum::<f64>() / self.choices.len() as f64),
        }
    }

    /// How much can be lost by getting it wrong.
    pub fn stake(&self) -> f64 {
        self.weight * (self.regrets().fold(0.0, f64::max) - self.regrets().fold(2.0, f64::min))
    }

    fn regrets(&self) -> impl Iterator<Item = f64> {
        self.choices.iter().map(|choice| choice.regret)
    }
}
