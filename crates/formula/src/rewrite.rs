//! Fills in what has become known of a formula, and folds what is then constant.

use crate::{Node, Value};

impl Node {
    /// The test of a [`Node::Reroll`], about one value.
    pub(crate) fn about(&self, value: Value) -> Self {
        match self {
            Self::It => Self::Constant(value),
            Self::Reroll(parts) => Self::Reroll([parts[0].about(value), parts[1].clone()].into()),
            _ => self.with_parts(&|part| part.about(value)),
        }
    }

    /// The same formula, with each part that turns on nothing but one [`Node::Switch`] worked out
    /// for every case. Most strikes then come to one table of chances for each target.
    #[must_use]
    pub fn tabulated(self) -> Self {
        let (mut switches, mut reads_more) = (Vec::new(), false);
        self.visit(&mut |part| match part {
            Self::Switch(register, cases) => switches.push((*register, cases)),
            part => reads_more |= part.is_read(),
        });
        let Some(&(register, _)) = switches.first() else { return self };
        if reads_more || switches.iter().any(|other| other.0 != register) {
            return match &self {
                Self::Reroll(_) => self,
                _ => self.with_parts(&|part| part.clone().tabulated()),
            };
        }
        let mut all = Vec::<Self>::new();
        for case in 0..switches.iter().map(|(_, cases)| cases.len()).min().unwrap_or(0) {
            let is_alike = |_: &&Self| switches.iter().all(|(_, all)| all[case] == all[case - 1]);
            all.push(all.last().filter(is_alike).map_or_else(|| self.in_case(case), Self::clone));
        }
        Self::switch(register, all.into_iter().enumerate().collect())
    }

    fn in_case(&self, case: usize) -> Self {
        match self {
            Self::Switch(_, cases) => cases[case].in_case(case),
            _ => self.with_parts(&|part| part.in_case(case)),
        }
    }

    /// The same kind of formula, of what `change` makes of each part.
    fn with_parts(&self, change: &dyn Fn(&Self) -> Self) -> Self {
        let both = |parts: &[Self; 2]| Box::new(parts.each_ref().map(change));
        match self {
            Self::Constant(_) | Self::Register(_) | Self::TextRegister(_) => self.clone(),
            Self::Local(_) | Self::It | Self::Fixed(_) | Self::Broken => self.clone(),
            Self::Switch(register, cases) => {
                Self::Switch(*register, cases.iter().map(change).collect())
            }
            Self::Unary(operator, inner, site) => change(inner).unary(*operator, *site),
            Self::Chain(first, rest) => change(first)
                .chain(rest.iter().map(|(operator, part, site)| (*operator, change(part), *site))),
            Self::Cases(cases, otherwise) => Self::cases(
                cases.iter().map(|(test, value)| (change(test), change(value))),
                change(otherwise),
            ),
            Self::Chance(share, site) => change(share).chance(*site),
            Self::Dice(parts, keep, site) => Self::Dice(both(parts), *keep, *site).remembered(),
            Self::Range(ends, site) => Self::Range(both(ends), *site).remembered(),
            Self::Pool(operator, parts, site) => {
                Self::Pool(*operator, both(parts), *site).remembered()
            }
            Self::Reroll(parts) => Self::Reroll(both(parts)).remembered(),
            Self::Pick(options) => Self::Pick(options.iter().map(change).collect()).remembered(),
            Self::Lookup(grid, labels, site) => {
                let labels = both(labels);
                let known = labels[0].constant().zip(labels[1].constant());
                let cell = known.and_then(|(row, column)| grid.cell([row, column]).ok());
                cell.cloned().unwrap_or(Self::Lookup(grid.clone(), labels, *site))
            }
        }
    }
}
