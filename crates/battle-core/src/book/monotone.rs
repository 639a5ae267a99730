//! Proves that a higher number in a cell can only help its owner.
//!
//! Each proof has the same form. Play the fight twice with the same dice, once with each number. If
//! the only thing that differs is the HP of a fighter who is alone on its side, and nothing reads
//! that HP, the two fights are the same until that fighter falls in one of them.

use battle_formula::{Action, Binary, Kind, Unary};

use super::compile::cast::Cast;
use super::draft::columns::{ACCURACY, DAMAGE, HEAL, HP};
use super::draft::setting::{Address, Sheet};
use crate::encounter::program::{Among, Moment, Program, register};
use crate::{Refill, Side};

/// The side that a higher number can only help under scripted play, with whether it also can only
/// hurt the other.
pub fn favoured(cast: &Cast<'_>, program: &Program, address: &Address) -> Option<(Side, bool)> {
    let parsed = cast.parsed;
    let rows = cast.members.iter().flat_map(|member| &member.rows);
    let statements = rows.flat_map(|row| row.scripts()).flat_map(|script| &script.statements);
    let on_hp = statements.filter_map(|statement| match &statement.action {
        Action::Assign(name, operator, value) if name.key == "hp" => Some((operator, value)),
        _ => None,
    });
    let on_hp: Vec<_> = on_hp.collect();
    let takes_shares = on_hp.iter().any(|(operator, value)| {
        let mut has_percent = **operator == Some(Binary::Multiply);
        value.visit(&mut |part| has_percent |= matches!(part.kind, Kind::Unary(Unary::Percent, _)));
        has_percent
    });
    let is_unseen = |side: Side| {
        let members = cast.sides[side].1;
        members.len() == 1 && members.iter().all(|fighter| !program.reads(register::hp(fighter)))
    };
    if takes_shares || parsed.is_read("maxhp") || parsed.is_read("dealt") {
        return None;
    }

    let (side, holds) = match address.sheet {
        Sheet::Fighters(row) => {
            let side = cast
                .members
                .iter()
                .find(|member| std::ptr::eq(member.row, &parsed.fighters[row]))?
                .side;
            (side, address.key == HP.name() && is_unseen(side))
        }
        Sheet::Moves(row) => {
            let row = parsed.moves.iter().find(|found| found.row == row)?;
            let mut users = cast
                .members
                .iter()
                .filter(|user| user.rows.iter().any(|&own| std::ptr::eq(own, row)));
            let side = users.next()?.side;
            let foe = &program.fighters[cast.sides[side.foe()].1.first()?];
            let only_hurts = row.aim.among == Among::Foes
                && is_unseen(side.foe())
                && foe.triggers[Moment::Hit as usize].is_empty()
                && on_hp.is_empty();
            let holds = match address.key.as_str() {
                // With no damage, a move that gains PP becomes a refill and follows another rule.
                key if key == DAMAGE.name() => {
                    only_hurts && (program.refill == Refill::Always || row.pp <= 0)
                }
                key if key == ACCURACY.name() => {
                    only_hurts
                        && row.heal.is_none()
                        && row.on_hit.is_none()
                        && row.on_miss.is_none()
                }
                key => key == HEAL.name() && is_unseen(side),
            };
            (side, holds && users.all(|user| user.side == side))
        }
        Sheet::Rules | Sheet::Grid(_) => return None,
    };
    // Lasting a strike longer can spare its enemy a recoil that would have felled both.
    holds.then_some((side, on_hp.is_empty()))
}
