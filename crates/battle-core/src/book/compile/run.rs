//! Who is in a run. A foe who is in several encounters is one fighter, made whole for each.

use super::cast::Cast;
use crate::Side;
use crate::book::draft::Draft;
use crate::book::parsed::Parsed;
use crate::encounter::group::Group;
use crate::encounter::program::Leg;

/// The copies of one row of Fighters, with how many of them each leg has.
pub struct Block {
    pub row: usize,
    pub counts: Vec<usize>,
}

impl Block {
    pub fn size(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or(0)
    }
}

/// The foes of a run, in an order that keeps that of each list. A row has a second block only if
/// two lists disagree about it.
pub fn blocks(draft: &Draft, parsed: &Parsed) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    for (leg, own) in draft.run.iter().enumerate() {
        let mut next = 0;
        for &(row, count) in &own.foes {
            next += blocks[next..].iter().position(|block| block.row == row).unwrap_or_else(|| {
                let later = |block: &Block| own.foes.iter().any(|foe| foe.0 == block.row);
                let ahead = blocks[next..].iter().position(later).unwrap_or(blocks.len() - next);
                blocks.insert(next + ahead, Block { row, counts: vec![0; draft.run.len()] });
                ahead
            });
            blocks[next].counts[leg] =
                count.map_or(parsed.fighters[row].count, |count| count as usize);
            next += 1;
        }
    }
    blocks.retain(|block| block.size() > 0);
    blocks
}

impl Cast<'_> {
    /// Says who is in each leg. The cast must end in these blocks.
    pub fn add_legs(&mut self, draft: &Draft, blocks: &[Block]) {
        let copies = self.copies[self.copies.len() - blocks.len()..].to_vec();
        for (at, leg) in draft.run.iter().enumerate() {
            let foes = blocks
                .iter()
                .zip(&copies)
                .flat_map(|(block, copies)| copies.clone().take(block.counts[at]));
            let present = self.sides[Side::A].1 | foes.collect::<Group>();
            self.legs.push(Leg { name: leg.name.clone(), foes: draft.foes_in_words(leg), present });
        }
        for (at, (block, copies)) in blocks.iter().zip(copies).enumerate() {
            if blocks[..at].iter().any(|other| other.row == block.row) {
                let leg =
                    &draft.run[block.counts.iter().position(|&count| count > 0).unwrap_or(0)].name;
                self.members[copies]
                    .iter_mut()
                    .for_each(|member| member.name += &format!(" ({leg})"));
            }
        }
    }
}
