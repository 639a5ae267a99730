//! The solvers for any [`Game`], which is a lattice with no counters.

use dashu_ratio::RBig;

use crate::lattice::{self, Flow, Kind, Lattice, Layer, Point, Region};
use crate::{Chance, Chances, Failure, Game, Odds, Options, Step, cost};

/// The odds when both players follow their scripts.
///
/// Probability is poured forwards a level at a time, so whatever is still on its way, or was
/// dropped as negligible, is a true bound on the error. Running out of work or levels is no
/// failure: the result then has [`Odds::limit`] and wider bounds.
pub fn odds<G: Game>(game: &G, options: &Options) -> Result<Odds, Failure<G::Error>> {
    Ok(lattice::odds(&Plain(game), options)?.odds)
}

/// [`odds`] as fractions. Without [`Options::within`], the game must have finitely many positions.
pub fn exact_odds<G: Game>(
    game: &G,
    options: &Options,
) -> Result<Chances<RBig>, Failure<G::Error>> {
    lattice::exact_odds(&Plain(game), options)
}

struct Plain<'g, G>(&'g G);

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
        _max_work: u64,
    ) -> Result<Layer<G::Position, C>, Failure<G::Error>> {
        let branches = match self.0.step::<C>(position).map_err(Failure::Game)? {
            Step::End(_) => Vec::new(),
            Step::Chance(branches) => branches,
            Step::Choice { scripts: [first, second], next } => {
                let pairs = first.iter().flat_map(|a| second.iter().map(|b| a.times(b)));
                pairs.zip(next).collect()
            }
        };
        let flows: Vec<_> = (branches.into_iter().filter(|(chance, _)| *chance != C::zero()))
            .map(|(chance, to)| Flow::new(Region::default(), chance, to))
            .collect();
        let work = cost::ALLOCATION * (1 + flows.len() as u64);
        Ok(Layer { flows, faults: Vec::new(), work })
    }

    fn fault(&self, _: &G::Position, _: Point) -> Failure<G::Error> {
        unreachable!("a plain game's layers list no faults")
    }
}
