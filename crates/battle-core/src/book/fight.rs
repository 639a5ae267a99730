//! From a book's cells to one compiled fight.

use battle_table::Diagnostic;

use super::compile::cast::Cast;
use super::compile::mid_fight::MidFight;
use super::compile::run::{Block, blocks};
use super::findings::Findings;
use super::parsed::Parsed;
use super::{Book, compile};
use crate::encounter::group::{Group, MAX_FIGHTERS};
use crate::encounter::position::{Position, Stage};
use crate::encounter::program::{Combatant, Lead, Pp, Program};
use crate::encounter::register;
use crate::{Battle, Error, Pair, Refill, Side};

impl Book {
    pub(super) fn compiled<T>(
        &self,
        finish: impl FnOnce(&Cast<'_>, Program, Position, Vec<Diagnostic>) -> T,
    ) -> Result<T, Error> {
        let (mut parsed, mut findings) = self.draft.of_fight(self.measured);
        compile::starts::work_out(&mut parsed, &mut findings);
        let foes = blocks(&self.draft, &parsed);
        for row in foes.iter().map(|block| block.row) {
            parsed.fighters[row].count =
                foes.iter().filter(|it| it.row == row).map(Block::size).max().unwrap_or(0);
        }
        let prepared = self.cast(&parsed, &foes).and_then(|cast| {
            let (start, lead) =
                (MidFight::read(&cast, &self.start)?, compile::lead(&cast, self.first.as_deref())?);
            Ok((cast, start, lead))
        });
        let (cast, start, lead) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => {
                // A mistake in the book may well be the cause.
                return findings.finish().and(Err(error));
            }
        };
        let refill = self.refill.unwrap_or(parsed.defaults.refill);
        let resumed = Some(&start).filter(|_| !self.start.is_empty());
        let mut program = compile::compile(&cast, resumed, lead, refill, &mut findings);
        let warnings = findings.finish()?;
        program.write_rules();
        let opening = program.opening(start.order.as_deref())?;
        resumed.map_or(Ok(()), |start| check_hands(&program, &opening, start))?;
        Ok(finish(&cast, program, opening, warnings))
    }

    /// `foes` are those of a run.
    fn cast<'p>(&self, parsed: &'p Parsed, foes: &[Block]) -> Result<Cast<'p>, Error> {
        let refuse = |problem: String, cure: &str| {
            Error::from(Diagnostic::new(&self.draft.name, problem, cure))
        };
        let [(first, rows_a), (second, _)] =
            Pair::try_from(self.draft.sides()).map_err(|sides| match sides.len() {
                0 | 1 => refuse(
                    "a fight needs two sides".into(),
                    "list a fighter, with its HP, for each",
                ),
                count => Error::invalid(format!("the book has {count} sides"), "pick two"),
            })?;
        let side = |row: usize| if rows_a.binary_search(&row).is_ok() { Side::A } else { Side::B };
        let rows =
            self.draft.playing().map(|(row, _)| (row, side(row), parsed.fighters[row].count));
        let rows = rows.filter(|row| self.draft.run.is_empty() || row.1 == Side::A);
        let rows: Vec<_> =
            rows.chain(foes.iter().map(|block| (block.row, Side::B, block.size()))).collect();
        let mut legs = self.draft.run.iter().enumerate();
        if let Some((_, leg)) = legs.find(|(at, _)| foes.iter().all(|block| block.counts[*at] == 0))
        {
            return Err(refuse(
                format!("the encounter {} has no foes", leg.name),
                "give one of them a number above 0",
            ));
        }
        let count: usize = rows.iter().map(|&(_, _, count)| count).sum();
        let is_empty = |side: &Side| rows.iter().all(|row| row.1 != *side || row.2 == 0);
        if count > MAX_FIGHTERS {
            Err(refuse(
                format!(
                    "{count} fighters are past the limit of {MAX_FIGHTERS} in a {}",
                    if foes.is_empty() {
                        "fight"
                    } else {
                        "run, where a foe who comes again counts once"
                    }
                ),
                "use fewer",
            ))
        } else if let Some(side) = Side::BOTH.into_iter().find(is_empty) {
            Err(refuse(
                format!("{} has no fighters", [first, second][side]),
                "give one of them a Count above 0",
            ))
        } else {
            let mut cast = Cast::new(parsed, [first, second], &rows);
            cast.add_legs(&self.draft, foes);
            Ok(cast)
        }
    }
}

/// Compiles each row against one of another side, for the mistakes that turn up.
pub(super) fn check_rows(parsed: &Parsed, findings: &mut Findings) {
    let sides: Vec<_> =
        parsed.fighters.iter().map(|row| battle_formula::text_key(&row.billing.side)).collect();
    let other_than_first = sides.iter().position(|side| *side != sides[0]).unwrap_or(0);
    for (row, side) in sides.iter().enumerate() {
        let foe = if *side == sides[0] { other_than_first } else { 0 };
        let pair = [(row, Side::A, 1), (foe, Side::B, 1)];
        let cast = Cast { is_partial: true, ..Cast::new(parsed, Default::default(), &pair) };
        compile::compile(&cast, None, Lead::These(Group::NONE), Refill::Always, findings);
    }
}

/// A fight that is taken up at a pick has had its `start` triggers, so nothing would deal a hand.
fn check_hands(program: &Program, opening: &Position, start: &MidFight) -> Result<(), Error> {
    let pickers = match opening.stage {
        Stage::Pick => program.seats(opening).map(|seat| seat.fighter).collect(),
        _ => opening.standing(start.turn.unwrap_or(Group::ALL)),
    };
    for fighter in pickers.iter().filter(|&fighter| start.cards(fighter, true).is_none()) {
        let Combatant { name, moves, .. } = &program.fighters[fighter];
        if let Some(card) = moves.iter().find(|one| one.cards.is_some()) {
            let cure =
                format!("give it, like {name}.hand={0},{0}, or {name}.hand= for none", card.name);
            return Err(Error::invalid(
                format!("{name} is to pick, and its hand is not given"),
                cure,
            ));
        }
    }
    Ok(())
}

/// The duel that a fight is, if its book says no more than attack files could.
pub(super) fn as_duel(cast: &Cast<'_>, program: &Program, opening: &Position) -> Option<Battle> {
    let [a, b] = &cast.members[..] else { return None };
    (program.legs.is_empty() && program.scoring.goal.is_none()).then_some(())?;
    let Lead::These(leaders) = program.lead else { return None };
    let first = match (opening.order.first(), leaders.first()) {
        (Some(&first), _) => usize::from(first),
        (None, Some(leader)) => leader,
        (None, None) if cast.parsed.has_initiative => return None,
        (None, None) => 0,
    };
    let is_as_it_began = opening.cursor <= 1 && opening.registers[register::ROUND] == 1;
    // With Initiative rolled each round, only a lead keeps the order as it is.
    (is_as_it_began && (!program.rules.rolls_each_round || leaders.has(first))).then_some(())?;
    let starts = [0, 1].map(|fighter| match program.fighters[fighter].pp {
        Pp::Fixed(pp) => [opening.registers[register::hp(fighter)], pp],
        Pp::In(pp) => [opening.registers[register::hp(fighter)], opening.registers[pp]],
    });
    Some(cast.parsed.duel([a.row, b.row], starts, program.refill)?.with_first(Side::BOTH[first]))
}
