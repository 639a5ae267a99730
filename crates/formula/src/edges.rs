//! The values of a register at which a formula can change.

use crate::Node;

impl Node {
    /// In ascending order, each value of a register at which this may differ from what it is at the
    /// value before. `None` unless the register is only ever compared with constants.
    pub fn edges(&self, register: usize) -> Option<Vec<i64>> {
        let mut edges = Vec::new();
        self.add_edges(register, &mut edges)?;
        edges.sort_unstable();
        edges.dedup();
        Some(edges)
    }

    fn add_edges(&self, register: usize, edges: &mut Vec<i64>) -> Option<()> {
        match self {
            Self::Register(index) => (*index != register).then_some(()),
            Self::Chain(first, rest) if rest[0].0.is_comparison() => {
                first.add_compared(&rest[0].1, register, edges)?;
                rest[0].1.add_compared(first, register, edges)?;
                rest[1..].iter().try_for_each(|(_, part, _)| part.add_edges(register, edges))
            }
            _ => {
                let mut all = Some(());
                self.for_each_part(&mut |part| all = all.and(part.add_edges(register, edges)));
                all
            }
        }
    }

    /// The edges of one side of a comparison.
    fn add_compared(&self, other: &Self, register: usize, edges: &mut Vec<i64>) -> Option<()> {
        match (self, other) {
            (Self::Switch(_, all), _) => {
                all.iter().try_for_each(|one| one.add_compared(other, register, edges))
            }
            (Self::Register(index), Self::Switch(_, all)) if *index == register => {
                all.iter().try_for_each(|one| self.add_compared(one, register, edges))
            }
            (Self::Register(index), _) if *index == register => {
                let floor = other.number()?.to_i64()?;
                edges.extend([floor, floor.saturating_add(1)]);
                Some(())
            }
            _ => self.add_edges(register, edges),
        }
    }
}
