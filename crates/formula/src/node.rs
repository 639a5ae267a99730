//! A compiled formula. Its constructors fold whatever is constant.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::Memo;
use crate::{Binary, FaultKind, Number, Site, Type, Unary, Value};

/// A formula whose names have become constants and registers.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Known when compiled.
    Constant(Value),
    /// The whole number in a register.
    Register(usize),
    /// The text whose number is in a register.
    TextRegister(usize),
    /// A value that is not always whole, by its number.
    Local(usize),
    /// One of several formulas, by the index in a register.
    Switch(usize, Vec<Node>),
    /// An operator of one number.
    Unary(Unary, Box<Node>, Site),
    /// Operators that are applied from left to right.
    Chain(Box<Node>, Vec<(Binary, Node, Site)>),
    /// The value after the first test that holds, or else the last.
    Cases(Vec<(Node, Node)>, Box<Node>),
    /// A count and a number of sides, with how many of the highest, or the lowest, are kept.
    Dice(Box<[Node; 2]>, Option<i64>, Site),
    /// Any whole number from one end to the other.
    Range(Box<[Node; 2]>, Site),
    /// The sum, the highest or the lowest of so many fresh values of a formula, or 0 of none.
    Pool(Binary, Box<[Node; 2]>, Site),
    /// A formula, worked out once more if a test holds for its value.
    Reroll(Box<[Node; 2]>),
    /// In the test of a [`Node::Reroll`], the value in question.
    It,
    /// 1 with this chance, and else 0.
    Chance(Box<Node>, Site),
    /// Any one of these.
    Pick(Vec<Node>),
    /// The cell of a grid at a row's and a column's label.
    Lookup(Arc<Grid>, Box<[Node; 2]>, Site),
    /// A roll that reads nothing, so that its chances are worked out once.
    Fixed(Arc<Memo>),
    /// Stands for a part that held a mistake, so that checking can go on.
    Broken,
}

/// A table of formulas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// The index of each row's label, and of each column's.
    pub labels: [FxHashMap<Value, usize>; 2],
    /// Row by row; `None` is blank.
    pub cells: Vec<Vec<Option<Node>>>,
    /// The type of them all.
    pub kind: Type,
}

impl Grid {
    /// The row (0) or the column (1) with a label. A copy that has none goes by its row's.
    pub(crate) fn index(&self, axis: usize, label: Value) -> Option<usize> {
        self.labels[axis].get(&label).or_else(|| self.labels[axis].get(&label.original())).copied()
    }

    /// The cell at a row's and a column's label.
    pub fn cell(&self, labels: [Value; 2]) -> Result<&Node, FaultKind> {
        let [row, column] = [0, 1].map(|axis| {
            self.index(axis, labels[axis]).ok_or(FaultKind::MissingLabel(axis, labels[axis]))
        });
        self.cells[row?].get(column?).and_then(Option::as_ref).ok_or(FaultKind::BlankCell)
    }

    /// The rows (0) or the columns (1) that a label can come to. `None` stands for any.
    pub(crate) fn indices(&self, axis: usize, label: &Node) -> BTreeSet<Option<usize>> {
        let of = |label| self.indices(axis, label);
        match label {
            Node::Constant(label) => self.index(axis, *label).map(Some).into_iter().collect(),
            Node::Switch(_, all) | Node::Pick(all) => all.iter().flat_map(of).collect(),
            Node::Cases(cases, last) => {
                cases.iter().map(|(_, value)| value).chain([&**last]).flat_map(of).collect()
            }
            _ => [None].into(),
        }
    }
}

impl Node {
    /// A whole number.
    pub const fn whole(value: i64) -> Self {
        Self::Constant(Value::whole(value))
    }

    /// Its value, if that is known now.
    #[inline]
    pub fn constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    /// Its value, if that is a number and is known now.
    pub fn number(&self) -> Option<Number> {
        self.constant()?.number().ok()
    }

    /// The numbers that it is known to be for one fighter or another.
    pub fn constants(&self) -> Vec<Number> {
        match self {
            Self::Switch(_, variants) => variants.iter().flat_map(Self::constants).collect(),
            _ => Vec::from_iter(self.number()),
        }
    }

    /// 1 with this chance, and else 0.
    #[must_use]
    pub fn chance(self, site: Site) -> Self {
        match self.number() {
            Some(share) if share <= Number::ZERO => Self::whole(0),
            Some(share) if share >= Number::ONE => Self::whole(1),
            _ => Self::Chance(self.into(), site).remembered(),
        }
    }

    /// `operator` applied to this. A fault is left for whoever meets it.
    #[must_use]
    pub fn unary(self, operator: Unary, site: Site) -> Self {
        match self.constant().map(|value| operator.apply(value)) {
            Some(Ok(value)) => Self::Constant(value),
            _ => self.inside_cases(&|inner| Self::Unary(operator, inner.into(), site).remembered()),
        }
    }

    /// `operator` applied to this and `right`.
    #[must_use]
    pub fn binary(self, operator: Binary, right: Self, site: Site) -> Self {
        self.chain([(operator, right, site)])
    }

    pub(crate) fn chain(mut self, rest: impl IntoIterator<Item = (Binary, Self, Site)>) -> Self {
        let mut left = Vec::new();
        for (operator, right, site) in rest {
            let constants = self.constant().zip(right.constant()).filter(|_| left.is_empty());
            match constants.map(|(a, b)| operator.apply(a, b)) {
                Some(Ok(value)) => self = Self::Constant(value),
                _ => left.push((operator, right, site)),
            }
        }
        match left.iter().all(|(_, right, _)| right.constant().is_some()) {
            _ if left.is_empty() => self,
            true => {
                self.inside_cases(&|first| Self::Chain(first.into(), left.clone()).remembered())
            }
            false => Self::Chain(self.into(), left).remembered(),
        }
    }

    /// What `change` makes of it. If it chooses among fixed rolls, as `if(crit, 2d8, d8)` does, that is done to
    /// each, so that their chances are still worked out only once.
    fn inside_cases(self, change: &dyn Fn(Self) -> Self) -> Self {
        let is_fixed = |value: &Self| matches!(value, Self::Fixed(_));
        match self {
            Self::Cases(cases, otherwise)
                if is_fixed(&otherwise) && cases.iter().all(|(_, value)| is_fixed(value)) =>
            {
                Self::cases(
                    cases.into_iter().map(|(test, value)| (test, change(value))),
                    change(*otherwise),
                )
            }
            _ => change(self),
        }
    }

    /// The value after the first test that holds, or else `otherwise`.
    pub fn cases(cases: impl IntoIterator<Item = (Self, Self)>, mut otherwise: Self) -> Self {
        let mut open = Vec::new();
        for (test, value) in cases {
            match test.constant().map(Value::is_true) {
                Some(false) => {}
                Some(true) => {
                    otherwise = value;
                    break;
                }
                None => open.push((test, value)),
            }
        }
        if open.is_empty() { otherwise } else { Self::Cases(open, otherwise.into()).remembered() }
    }

    /// One of `variants` by the index in `register`, where that makes a difference.
    pub fn switch(register: usize, variants: Vec<(usize, Self)>) -> Self {
        if variants.iter().all(|(_, node)| *node == variants[0].1) {
            return variants.into_iter().next().map_or(Self::Broken, |(_, node)| node);
        }
        // An index that cannot occur repeats a neighbour, so that every entry is a real value.
        let mut all = Vec::new();
        variants.into_iter().for_each(|(index, node)| all.resize(index + 1, node));
        Self::Switch(register, all)
    }

    /// Wraps a roll whose parts are all known or fixed.
    pub(crate) fn remembered(self) -> Self {
        let is_known = |part: &Self| matches!(part, Self::Constant(_) | Self::Fixed(_));
        let mut is_fixed = true;
        match &self {
            Self::Reroll(parts) => {
                is_fixed = is_known(&parts[0]) && !parts[1].contains(&Self::is_read)
            }
            _ => self.for_each_part(&mut |part| is_fixed &= is_known(part)),
        }
        if is_fixed { Self::Fixed(Arc::new(Memo::new(self))) } else { self }
    }

    /// Whether this very part reads a register or a local.
    pub fn is_read(&self) -> bool {
        matches!(
            self,
            Self::Register(_) | Self::TextRegister(_) | Self::Local(_) | Self::Switch(..)
        )
    }

    /// Calls `visitor` on this and on every formula inside it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.for_each_part(&mut |part| part.visit(visitor));
    }

    /// Calls `visitor` on each formula directly inside this one. A grid's cells read nothing, and
    /// are left out.
    pub fn for_each_part<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Constant(_) | Self::Register(_) | Self::TextRegister(_) => {}
            Self::Local(_) | Self::It | Self::Broken => {}
            Self::Switch(_, parts) | Self::Pick(parts) => parts.iter().for_each(visitor),
            Self::Unary(_, part, _) | Self::Chance(part, _) => visitor(part),
            Self::Fixed(memo) => visitor(&memo.node),
            Self::Dice(parts, ..)
            | Self::Range(parts, _)
            | Self::Pool(_, parts, _)
            | Self::Reroll(parts)
            | Self::Lookup(_, parts, _) => {
                parts.iter().for_each(visitor);
            }
            Self::Chain(first, rest) => {
                visitor(first);
                rest.iter().for_each(|(_, part, _)| visitor(part));
            }
            Self::Cases(cases, otherwise) => {
                cases.iter().flat_map(|(test, value)| [test, value]).for_each(&mut *visitor);
                visitor(otherwise);
            }
        }
    }

    /// Whether `test` holds for this or any formula inside it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let mut is_found = test(self);
        self.for_each_part(&mut |part| is_found = is_found || part.contains(test));
        is_found
    }

    /// Whether it can come to different values in one position.
    pub fn rolls(&self) -> bool {
        self.contains(&|node| match node {
            Self::Dice(..) | Self::Range(..) | Self::Chance(..) | Self::Pick(_) => true,
            Self::Lookup(grid, ..) => grid.cells.iter().flatten().flatten().any(Self::rolls),
            _ => false,
        })
    }

    /// Some text that it may come to, as far as can be told before it is run.
    pub(crate) fn text(&self) -> Option<Option<u32>> {
        match self {
            Self::Constant(Value::Text(text)) => Some(Some(*text)),
            Self::TextRegister(_) => Some(None),
            Self::Switch(_, parts) | Self::Pick(parts) => parts.iter().find_map(Self::text),
            Self::Fixed(memo) => memo.node.text(),
            Self::Reroll(parts) => parts[0].text(),
            Self::Cases(cases, otherwise) => {
                cases.iter().find_map(|(_, value)| value.text()).or_else(|| otherwise.text())
            }
            _ => None,
        }
    }
}
