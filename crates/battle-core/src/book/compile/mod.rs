//! Compiles the rows of one fight into a program. Whatever nothing can change becomes a constant.

pub mod cast;
mod grids;
mod layout;
pub mod mid_fight;
mod moves;
mod natural;
mod parties;
pub mod run;
mod scope;
mod scores;
pub mod starts;
mod statements;

use std::ops::Range;

use battle_formula::{Action, lower_number, text_key};
use rustc_hash::FxHashSet;

use self::cast::Cast;
use self::layout::Layout;
use self::mid_fight::{Given, MidFight};
use self::moves::Counters;
use self::scope::Compiler;
use super::findings::Findings;
use super::parsed::moves::{MAX_CARDS, Role};
use super::parsed::names::WAIT;
use super::parsed::rules::First;
use crate::encounter::group::Group;
use crate::encounter::moves::Ways;
use crate::encounter::program::{Combatant, Lead, Pp, Program, Resumption, Team};
use crate::{Error, Refill};

/// Who goes first: the fighter or side with this name, or for `random`, either side. With no
/// name, Rules decides.
pub fn lead(cast: &Cast<'_>, first: Option<&str>) -> Result<Lead, Error> {
    let name = match (first, &cast.parsed.defaults.first) {
        (Some(name), _) => name,
        // The rule may name someone in a roster who is not in this fight.
        (None, Some(First::Named(name))) => {
            return Ok(Lead::These(cast.find(name, true).unwrap_or_default()));
        }
        (None, Some(First::Toss)) => "random",
        (None, None) => return Ok(Lead::These(Group::default())),
    };
    if cast.parsed.rules.is_timed {
        return Err(Error::invalid(
            "in timed turns nobody is put first",
            "start it with a shorter wait",
        ));
    }
    let toss = |unknown| (text_key(name) == "random").then_some(Lead::Toss).ok_or(unknown);
    cast.find(name, true).map(Lead::These).or_else(toss)
}

/// The program for a cast, with its rules yet to be written. It means nothing if `findings` has
/// errors.
pub fn compile(
    cast: &Cast<'_>,
    start: Option<&MidFight>,
    lead: Lead,
    refill: Refill,
    findings: &mut Findings,
) -> Program {
    let ways: Vec<_> = cast.members.iter().map(|member| member.ways()).collect();
    let Layout { mut compiler, registers, ranges, counters } =
        Layout::new(Compiler::new(cast, findings), &ways, start.unwrap_or(&MidFight::default()));
    let each = ranges.into_iter().zip(counters).zip(&ways).enumerate();
    let fighters = each.map(|(user, ((range, counters), ways))| {
        combatant(&mut compiler, user, range, &counters, ways)
    });
    let fighters = fighters.collect();

    let (scoring, mut rules) = (compiler.scoring(), cast.parsed.rules);
    let swaps = cast
        .members
        .iter()
        .flat_map(|member| &member.rows)
        .flat_map(|row| row.actions())
        .any(|it| *it == Action::Swap);
    rules.rolls_each_round &= cast.parsed.has_initiative || swaps;
    let resumption = start.map(|start| {
        let waits = start
            .given
            .iter()
            .filter(|(_, given)| matches!(given, Given::Stat(key, _) if key == WAIT));
        Resumption { turn: start.turn, waiting: waits.map(|(fighter, _)| *fighter).collect() }
    });
    Program {
        fighters,
        sides: cast.sides.clone().map(|(name, members)| Team { name, members }),
        rows: cast.copies.iter().map(|row| row.clone().collect()).collect(),
        rules,
        refill,
        lead,
        registers,
        resumption,
        watched: compiler.watched,
        lingering: compiler.lingering,
        sources: compiler.sources.into_values().collect(),
        texts: compiler.texts.into_values().collect(),
        lookups: compiler.lookups,
        legs: cast.legs.clone(),
        scoring,
        accounts: compiler.accounts.into_iter().collect(),
        code: Default::default(),
        liveness: Default::default(),
    }
}

fn combatant(
    compiler: &mut Compiler<'_, '_>,
    user: usize,
    registers: Range<usize>,
    counters: &[Counters],
    ways: &[Ways],
) -> Combatant {
    let (parsed, member) = (compiler.cast.parsed, &compiler.cast.members[user]);
    compiler.enter(user, None);
    let mut number = |cell| compiler.formula(cell, 0, |this, expr| lower_number(expr, this).node);
    let initiative = parsed.has_initiative.then(|| number(member.row.initiative.as_ref()));
    let delay = parsed.rules.is_timed.then(|| number(parsed.defaults.delay.as_ref()));
    let (mut moves, mut triggers, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (&row, &counters) in member.rows.iter().zip(counters) {
        if !row.name.is_empty() && !seen.insert(text_key(&row.name)) {
            let problem = format!("{} has two moves with this name", member.row.billing.own_name);
            compiler.findings.error(&row.entry, row.entry.mistake(problem, "rename or remove one"));
        }
        match row.role {
            Role::Trigger(cue) => triggers.push(compiler.compile_trigger(user, row, cue, counters)),
            _ => moves.push(compiler.compile_move(user, row, counters, ways[moves.len()])),
        }
    }
    compiler.check_stats(user);
    check_deck(compiler, user);
    let slots = &compiler.slots[user];
    Combatant {
        name: member.name.clone(),
        row_name: member.row.billing.own_name.clone(),
        billed_as: member.row.billing.name.clone(),
        side: member.side,
        initiative,
        delay,
        moves,
        triggers,
        registers,
        pp: slots.stats.get("pp").map_or(Pp::Fixed(member.row.pp), |&index| Pp::In(index)),
        own: slots.own,
    }
}

fn check_deck(compiler: &mut Compiler<'_, '_>, user: usize) {
    let member = &compiler.cast.members[user];
    let Some(first) = member.moves().find(|row| row.cards.is_some()) else { return };
    let (name, cards) =
        (&member.row.billing.own_name, member.moves().filter_map(|row| row.cards).sum::<i64>());
    let (problem, cure) = if cards > MAX_CARDS {
        (format!("{name}'s {cards} cards are past the limit of {MAX_CARDS} in a deck"), "use fewer")
    } else if !member
        .rows
        .iter()
        .flat_map(|row| row.actions())
        .any(|it| matches!(it, Action::Draw(_)))
    {
        (
            format!("this is a card, and nothing draws {name}'s cards"),
            "add a start trigger with an Effect like draw 5",
        )
    } else {
        return;
    };
    compiler.findings.error(&first.entry, first.entry.mistake(problem, cure));
}
