//! Brings a position into the one form that all equal positions share.

use crate::encounter::group::Group;
use crate::encounter::op::{Op, Set};
use crate::encounter::path::Path;
use crate::encounter::position::{Position, Stage};
use crate::encounter::program::Program;

impl Program {
    /// Stops a path at a pick, a pause or an ending.
    pub fn rest(&self, path: &mut Path) {
        path.locals.clear();
        if path.position.end().is_some() {
            return;
        }
        self.liveness().clear_scratch(path);
        if let Op::Pick(_) = self.op(&path.position) {
            path.position.stage = Stage::Pick;
            self.prune_order(&mut path.position);
        }
    }

    /// Those of the reserves who need no place in the order.
    pub fn placeless(&self, reserves: Group) -> Group {
        if self.code.traits.reserves_only_swap { reserves } else { Group::NONE }
    }

    /// Leaves in the order only those whose places can still matter.
    fn prune_order(&self, position: &mut Position) {
        let (traits, current) = (&self.code.traits, usize::from(position.cursor).checked_sub(1));
        if self.rules.defers_casualties && !traits.has_reactions && !traits.has_swaps {
            let to_come = position.order[current.unwrap_or(0)..].iter().map(|&it| it.into());
            let needed = position.set(Set::Standing) | to_come.collect();
            position.put(Set::Able, position.set(Set::Able) & needed);
        }
        let benched = self.placeless(position.set(Set::InReserve));
        let (gone, mut place, mut cursor) = (self.gone(position) | benched, 0, 0);
        position.order.retain(|&mut fighter| {
            let is_past = current.is_some_and(|current| place < current);
            let is_kept = Some(place) == current
                || !(gone.has(fighter.into()) || (is_past && self.rules.rolls_each_round));
            cursor += u16::from(is_kept && (is_past || Some(place) == current));
            place += 1;
            is_kept
        });
        position.cursor = cursor;
    }

    /// Once the fight is over, only the fighters' stats and uses, and what is scored, tell positions apart.
    pub(super) fn finish(&self, position: &mut Position, stage: Stage) {
        self.moves()
            .filter_map(|one| one.cooldown)
            .for_each(|(wait, _)| position.registers[wait] = 0);
        let each = position.registers.iter().zip(&self.registers).enumerate();
        let shown = each.map(|(index, (&value, register))| {
            if register.label.is_some() || self.scoring.kept.contains(&index) { value } else { 0 }
        });
        let mut ending = Position::new(stage, position.sets, shown);
        ending.has_lost_track = position.has_lost_track;
        *position = ending;
    }
}
