//! The solvers for any [`Game`], which is a lattice with no counters.

use dashu_ratio::RBig;

use crate::lattice::{self, Contest, Flow, Goal, Kind, Lattice, Layer, Menu, Point, Region};
use crate::{Chance, Chances, Failure, Game, Odds, Options, Player, Step, cost, explicit};

/// The work of a first try at best play.
const QUICK_WORK: u64 = 100_000_000;

/// The odds when both players follow their scripts.
///
/// Probability is propagated forwards a level at a time, so whatever is still on its way, or was
/// dropped as negligible, is a true bound on the error. Running out of work or levels is no
/// failure: the result then has [`Odds::limit`] and wider bounds.
pub fn odds<G: Game>(game: &G, options: &Options) -> Result<Odds, Failure<G::Error>> {
    Ok(lattice::odds(&Plain(game, [false; 2]), options)?.odds)
}

/// [`odds`] as fractions. Without [`Options::within`], the game must have finitely many positions.
pub fn exact_odds<G: Game>(
    game: &G,
    options: &Options,
) -> Result<Chances<RBig>, Failure<G::Error>> {
    lattice::exact_odds(&Plain(game, [false; 2]), options)
}

/// The odds when each player that is `optimal` maximises its wins minus its losses, and any other
/// follows its script. A game that never ends is worth 0.
///
/// Among equal options a player prefers the higher chance to win, then the fewest levels, then the
/// first. Where both pick at once, each plays one of its best mixes. What the picks may fall short
/// of best play by is part of [`Chances::undecided`]. A game is refused if its bounds still say
/// nothing after a sixteenth of [`Options::max_work`]. If it would take more than that to find on
/// which level each game ends, they may all be given as [`Odds::late`].
pub fn best_odds<G: Game>(
    game: &G,
    optimal: [bool; 2],
    options: &Options,
) -> Result<Odds, Failure<G::Error>> {
    let player = match optimal {
        [false, false] => return odds(game, options),
        [false, true] => Player::Second,
        [true, _] => Player::First,
    };
    let goal = Goal::new(player);
    let contest = Plain(game, optimal);
    let on_lattice = |options: &Options| -> Result<Odds, Failure<G::Error>> {
        let policy = lattice::best_policy(&contest, goal, options)?;
        Ok(policy.map_err(|sprawl| sprawl.limit)?.odds()?.odds)
    };
    // The lattice needs only the positions that matter, which may be few of endlessly many.
    if options.max_work > QUICK_WORK {
        match on_lattice(&Options { max_work: QUICK_WORK, ..*options }) {
            Ok(Odds { limit: Some(_), .. }) | Err(Failure::Exceeded(_)) => {}
            settled => return settled,
        }
    }
    explicit::best_odds(game, optimal, options).map_or_else(|| on_lattice(options), Ok)
}

/// A game, and which players are free of their scripts.
struct Plain<'g, G>(&'g G, [bool; 2]);

impl<G: Game> Contest for Plain<'_, G> {
    fn menu<C: Chance>(
        &self,
        position: &G::Position,
        _max_work: u64,
    ) -> Result<Menu<G::Position, C>, Failure<G::Error>> {
        let flow = |chance, to, option| Flow { option, ..Flow::new(Region::default(), chance, to) };
        let (options, mut flows): (_, Vec<_>) = match self.0.step::<C>(position) {
            Err(error) => return Err(Failure::Game(error)),
            Ok(Step::End(_)) => ([1; 2], Vec::new()),
            Ok(Step::Chance(all)) => {
                ([1; 2], all.into_iter().map(|(p, to)| flow(p, to, 0)).collect())
            }
            Ok(Step::Choice { scripts, next }) => {
                // A free player's picks are each an option. A script's are all one.
                let [firsts, seconds] = [0, 1].map(|player| {
                    let is_free = self.1[player];
                    let picks = scripts[player].iter().zip(0..);
                    picks.map(move |(p, at)| if is_free { (C::one(), at) } else { (p.clone(), 0) })
                });
                let options =
                    [0, 1].map(|at| if self.1[at] { scripts[at].len() as u32 } else { 1 });
                let pairs = firsts.flat_map(|(p, row)| {
                    seconds.clone().map(move |(q, column)| (p.times(&q), row * options[1] + column))
                });
                let flows = pairs.zip(next).map(|((chance, pair), to)| flow(chance, to, pair));
                (options.map(|count| count.max(1)), flows.collect())
            }
        };
        flows.retain(|flow| flow.chance != C::zero());
        let work = cost::ALLOCATION * (1 + flows.len() as u64);
        Ok(Menu { options, layer: Layer::new(flows, work) })
    }
}

impl<G: Game> Lattice for Plain<'_, G> {
    type Key = G::Position;
    type Error = G::Error;

    fn start(&self) -> (G::Position, Point) {
        (self.0.start(), Point::default())
    }

    fn kind(&self, position: &G::Position) -> Kind {
        match self.0.step::<f64>(position) {
            Ok(Step::End(end)) => Kind::End(end),
            Ok(Step::Choice { .. }) => Kind::Choice,
            // The error is met again, and reported, if anything gets there.
            Ok(Step::Chance(_)) | Err(_) => Kind::Chance,
        }
    }

    fn key_bytes(&self) -> u64 {
        size_of::<G::Position>() as u64
    }

    fn layer<C: Chance>(
        &self,
        position: &G::Position,
        max_work: u64,
    ) -> Result<Layer<G::Position, C>, Failure<G::Error>> {
        Ok(Plain(self.0, [false; 2]).menu(position, max_work)?.layer)
    }

    fn fault(&self, _: &G::Position, _: Point) -> Failure<G::Error> {
        unreachable!("a plain game's layers list no faults")
    }
}
