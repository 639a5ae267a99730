//! Tables for drawing a formula's value with one random number.

use std::cell::Cell;
use std::sync::OnceLock;

use battle_solve::sampling::Luck;

use crate::{Node, Number, Registers, Value};

/// The most work that a table may take to make.
const TABLE_WORK: u64 = 100_000;

const SHORT_TABLE: usize = 16;

/// Draws from one formula with a single random number, wherever the formula's chances turn on
/// nothing but one register that has few values.
#[derive(Clone, Debug, Default)]
pub struct Tables(OnceLock<Box<[OnceLock<Option<Table>>]>>);

/// A formula's values in ascending order, each with the highest random word that gives it.
#[derive(Clone, Debug)]
pub struct Table<T = Value> {
    highest_words: Box<[u64]>,
    values: Box<[T]>,
}

impl Tables {
    /// The table of `node` when `register` holds `value`, which is below `count`. There is none if
    /// it reads anything else, may meet a fault or has very many values.
    #[inline]
    pub fn get(&self, node: &Node, register: usize, value: usize, count: usize) -> Option<&Table> {
        let tables = self.0.get_or_init(|| vec![OnceLock::new(); count].into());
        tables[value].get_or_init(|| Table::new(node, register, value)).as_ref()
    }
}

impl Table {
    fn new(node: &Node, register: usize, value: usize) -> Option<Self> {
        let node = given(node, register, value)?;
        let mut spread = node.spread::<f64>(&Allowance::default()).ok()?.into_owned();
        spread.sort_by_key(|(value, _)| value.number().unwrap_or(Number::ZERO));
        let mut reached = 0.0;
        let highest_words = spread.iter().map(|(_, chance)| {
            reached += chance;
            (reached * u64::MAX as f64) as u64
        });
        let mut highest_words: Box<[_]> = highest_words.collect();
        *highest_words.last_mut()? = u64::MAX;
        Some(Self { highest_words, values: spread.into_iter().map(|(value, _)| value).collect() })
    }

    /// The table of what `read` makes of each value, unless it refuses one.
    pub fn read<T>(&self, read: impl Fn(Value) -> Option<T>) -> Option<Table<T>> {
        let values = self.values.iter().copied().map(read).collect::<Option<_>>()?;
        Some(Table { highest_words: self.highest_words.clone(), values })
    }
}

impl<T: Copy> Table<T> {
    /// One value, by its chance.
    #[inline]
    pub fn draw(&self, luck: &mut Luck) -> T {
        let word = luck.word();
        // Counting takes no branch and waits on no load, so it wins on all but long tables.
        self.values[match self.highest_words.len() {
            ..=SHORT_TABLE => self.highest_words.iter().filter(|&&highest| highest < word).count(),
            _ => self.highest_words.partition_point(|&highest| highest < word),
        }]
    }
}

/// The formula when `register` holds `value`, unless it then still reads something.
///
/// The copy remembers no spreads. One that did would cost less work after an exact solver had used
/// it, and then the same seed could draw in two ways.
fn given(node: &Node, register: usize, value: usize) -> Option<Node> {
    let part = |part: &Node| given(part, register, value);
    let boxed = |inner: &Node| part(inner).map(Box::new);
    let pair = |[a, b]: &[Node; 2]| Some(Box::new([part(a)?, part(b)?]));
    Some(match node {
        Node::Constant(_) => node.clone(),
        Node::Switch(index, variants) if *index == register => part(variants.get(value)?)?,
        Node::Fixed(memo) => part(&memo.node)?,
        Node::Unary(operator, inner, site) => Node::Unary(*operator, boxed(inner)?, *site),
        Node::Chance(share, site) => Node::Chance(boxed(share)?, *site),
        Node::Dice(parts, keep, site) => Node::Dice(pair(parts)?, *keep, *site),
        Node::Range(parts, site) => Node::Range(pair(parts)?, *site),
        Node::Pool(parts, site) => Node::Pool(pair(parts)?, *site),
        Node::Pick(options) => Node::Pick(options.iter().map(part).collect::<Option<_>>()?),
        Node::Chain(first, rest) => {
            let rest = rest.iter().map(|(op, right, site)| Some((*op, part(right)?, *site)));
            Node::Chain(boxed(first)?, rest.collect::<Option<_>>()?)
        }
        Node::Cases(cases, otherwise) => {
            let cases = cases.iter().map(|(test, value)| part(test).zip(part(value)));
            Node::Cases(cases.collect::<Option<_>>()?, boxed(otherwise)?)
        }
        Node::Lookup(grid, labels, _) => {
            let label = |label| part(label)?.value(&Allowance::default()).ok()?;
            part(grid.cell([label(&labels[0])?, label(&labels[1])?]).ok()?)?
        }
        Node::Switch(..) | Node::Register(_) | Node::TextRegister(_) => return None,
        Node::Local(_) | Node::Broken => return None,
    })
}

/// Holds a formula that reads nothing to [`TABLE_WORK`].
#[derive(Default)]
struct Allowance(Cell<u64>);

impl Registers for Allowance {
    fn register(&self, _: usize) -> i64 {
        0
    }

    fn local(&self, _: usize) -> Value {
        Value::whole(0)
    }

    fn spend(&self, steps: u64) -> bool {
        self.0.set(self.0.get().saturating_add(steps));
        self.0.get() <= TABLE_WORK
    }
}
