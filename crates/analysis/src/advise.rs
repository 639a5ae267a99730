//! The best move from a position.

use battle_core::range::check_level;
use battle_core::{Encounter, Error, Hindrance, Node, Side, Transition};

use crate::advice::{Advice, Ranking};
use crate::odds::{Learnt, Stop};
use crate::options::{OddsOptions, Play};
use crate::plan;

/// The result of [`advise`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counsel {
    /// Where the advice is for.
    pub node: Node,
    /// How many ways the fight can open in, of which that is one.
    pub openings: usize,
    /// Whose moves these are. Where a team picks at once, it is the first of them.
    pub fighter: usize,
    /// Each usable move on each target, in the preference of [`Play::Optimal`].
    pub moves: Vec<Advice>,
    /// The names of the fighter's other moves, in table order, and why it cannot use them.
    pub unusable: Vec<(String, Hindrance)>,
    /// As in [`Odds`](crate::Odds::exploitability).
    pub exploitability: Option<f64>,
    /// Why the solver stopped.
    pub stop: Stop,
    /// As in [`Odds`](crate::Odds::learnt).
    pub learnt: Option<Learnt>,
}

/// Ranks the moves at the likeliest pick of level 0, or of those that `side` has. A plain duel is
/// taken up at `options.level`.
///
/// They are those of whoever acts, or in simultaneous turns those of `side`, by default the first.
/// That side plays [smart](Play::Smart), and the other as `options.play` says. With `options.within`, all that
/// counts is its chance to have won by that level, which an optimal foe plays to deny.
///
/// ```
/// use battle_analysis::{OddsOptions, advise};
/// use battle_core::Battle;
///
/// // Only Slam can deal 60 in one blow.
/// let fight = Battle::builtin().with_hp([273, 60])?.encounter()?;
/// let mut options = OddsOptions::default();
/// options.within = Some(1);
/// let best = advise(&fight, None, &options)?.moves.remove(0);
/// assert_eq!((best.name.as_deref(), best.chances.wins[0]), (Some("Slam"), 0.8));
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn advise(
    fight: &Encounter,
    side: Option<Side>,
    options: &OddsOptions,
) -> Result<Counsel, Error> {
    let (level, roots) = (check_level(options.level)?, fight.roots(&options.limits)?);
    let position = &likeliest_pick(fight, &roots, side)?.position;
    let (node, turn_flags) = match fight.as_duel() {
        Some(battle) => (Node::Duel(level, battle.start()), "--level or --first"),
        None => (position.clone().into(), "--at turn=NAME"),
    };
    let of_side = fight.pickers(position).find(|&it| fight.side_of(it) == side.unwrap_or(Side::A));
    let fighter = node.actor(fight).or(of_side).unwrap_or(0);
    if side == Some(fight.side_of(fighter).foe()) {
        return Err(Error::invalid(
            format!("it is {}'s turn, and --for names the other side", fight.name(fighter)),
            format!("drop --for, or say whose turn it is with {turn_flags}"),
        ));
    } else if options.within.is_some() && fight.goal().is_some() {
        return Err(Error::invalid(
            "--within and --goal each say what to play for",
            "give one of them",
        ));
    } else if let Some(deadline) = options.within.filter(|&deadline| deadline <= level) {
        let problem = format!("a move at level {level} cannot win by level {deadline}");
        return Err(Error::invalid(problem, format!("use a deadline of {} or later", level + 1)));
    }
    let mut options = *options;
    options.play[fight.side_of(fighter)] = Play::Smart;
    let Ranking { moves, exploitability, stop, learnt } =
        plan::advice(fight, &node, (position, fighter), &options)?;
    let (openings, unusable) = (roots.len(), node.unusable(fight, fighter)?);
    Ok(Counsel { node, openings, fighter, moves, unusable, exploitability, stop, learnt })
}

fn likeliest_pick<'r>(
    fight: &Encounter,
    roots: &'r [Transition],
    side: Option<Side>,
) -> Result<&'r Transition, Error> {
    let picks = roots.iter().rev().filter(|root| root.position.end().is_none());
    let likeliest = picks.max_by_key(|root| {
        let mover = fight.actor(&root.position).map(|actor| fight.side_of(actor));
        (side.is_some() && mover == side, root.chance.as_ratio())
    });
    likeliest.ok_or_else(|| {
        let problem = "the fight is over before anyone picks a move";
        Error::invalid(problem, "start from another position")
    })
}
