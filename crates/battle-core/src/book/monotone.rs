//! Proves that a higher number in a cell can only help its owner.
//!
//! Each proof has the same form. Play the fight twice with the same dice, once with each number. If
//! the only thing that differs is the HP of a fighter who is alone on its side, and nothing reads
//! that HP, the two fights are the same until that fighter falls in one of them.

use battle_formula::{Action, Binary, Expr, Kind, Unary};

use super::compile::cast::Cast;
use super::compile::starts::is_literal;
use super::draft::columns::{ACCURACY, DAMAGE, HEAL, HP};
use super::draft::setting::{Address, Sheet};
use crate::encounter::moves::{Among, Moment};
use crate::encounter::program::Program;
use crate::encounter::register;
use crate::encounter::summary::Sight;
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
    let is_share = |part: &Expr| matches!(part.kind, Kind::Unary(Unary::Percent, _));
    let takes_shares = on_hp
        .iter()
        .any(|(operator, value)| **operator == Some(Binary::Multiply) || value.has(is_share));
    let usages = program.usages();
    let is_unseen = |side: Side| {
        let members = cast.sides[side].1;
        members.len() == 1
            && !program.code.has_foregone_cells
            && members.iter().all(|it| usages[register::hp(it)].sight == Sight::Nothing)
    };
    // A fall must end the fight there and then, and no start may follow from HP.
    let traits = program.code.traits;
    let outlasts_falls =
        traits.settles_falls || traits.has_reactions || program.rules.defers_casualties;
    let has_worked_starts = cast.members.iter().any(|member| {
        let is_assigned = |key: &String| parsed.names.stats[key].is_assigned;
        !member.row.worked.is_empty()
            || !member.row.uses.is_empty()
            || member.row.stats.iter().any(|(key, cell)| is_assigned(key) && !is_literal(cell))
    });
    if takes_shares
        || !program.legs.is_empty()
        || !address.more.is_empty()
        || (program.scoring.is_by_measure || program.scoring.goal.is_some())
        || outlasts_falls
        || has_worked_starts
        || parsed.is_read("maxhp")
        || parsed.is_read("dealt")
    {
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
            let only_hurts = row.aim.among == Among::Foes
                && is_unseen(side.foe())
                && program.triggers().all(|trigger| trigger.cue.moment != Moment::Hit)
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
        _ => return None,
    };
    // Lasting a strike longer can spare its enemy a recoil that would have felled both.
    holds.then_some((side, on_hp.is_empty()))
}
