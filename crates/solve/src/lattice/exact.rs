//! The odds under scripted play, as fractions.

use dashu_ratio::RBig;

use super::listing::Listing;
use super::model::{Kind, Lattice};
use crate::Meter;
use crate::cascade::{Edge, Pools, Target};
use crate::fraction::Fraction;
use crate::{Chances, End, Failure, Options, cost};

/// The exact odds of a lattice, as [`crate::exact_odds`] gives those of a game.
pub fn exact_odds<L: Lattice>(
    lattice: &L,
    options: &Options,
) -> Result<Chances<RBig>, Failure<L::Error>> {
    let (mut listing, meter) = (Listing::new(lattice, options), &Meter::new(options));
    let exits = match (listing.kind(0), options.within) {
        (Kind::End(end), _) => std::array::from_fn(|at| match at == end.index() {
            true => Fraction::ONE,
            false => Fraction::default(),
        }),
        (_, Some(last_level)) => within(&mut listing, last_level, meter)?,
        (_, None) => {
            listing.expand_all(meter)?;
            let mut pools = Pools::new(listing.bytes());
            pools.drain(listing.count() as usize, |at| edges(&listing, at), meter)?;
            pools.exits
        }
    };
    meter.spend(exits.iter().map(|exit| cost::reduction(exit.bytes())).sum())?;
    let ends = exits.map(Fraction::reduce);
    let rest = ends.iter().fold(RBig::ONE, |rest, end| rest - end);
    Ok(Chances::new(ends, rest, options.within.is_some(), RBig::ZERO))
}

fn edges<'a, L: Lattice>(
    listing: &'a Listing<'_, L, RBig>,
    at: u32,
) -> impl Iterator<Item = Edge<'a>> {
    listing.edges(at).map(|(next, flow)| {
        let to = match listing.kind(next) {
            Kind::End(end) => Target::Exit(end.index()),
            _ => Target::Position(next),
        };
        Edge { to, chance: &flow.chance, out_of: 1 }
    })
}

/// The chance of each ending by `last_level`. Chance steps are followed one wave after another, so
/// if they can go round in a circle this runs out of work.
fn within<L: Lattice>(
    listing: &mut Listing<'_, L, RBig>,
    last_level: u32,
    meter: &Meter,
) -> Result<[Fraction; End::COUNT], Failure<L::Error>> {
    let (mut pools, mut level) = (Pools::new(0), 0);
    while !pools.waiting.is_empty() {
        let is_chance = |at: &u32| listing.kind(*at) == Kind::Chance;
        let mut wave: Vec<_> = pools.waiting.extract_if(|at, _| is_chance(at)).collect();
        if wave.is_empty() && level == last_level {
            break;
        } else if wave.is_empty() {
            (wave, level) = (pools.waiting.drain().collect(), level + 1);
        }
        for (at, mass) in wave {
            listing.expand(at, meter)?;
            pools.other_bytes = listing.bytes();
            pools.propagate(&mass, edges(listing, at), meter)?;
        }
    }
    Ok(pools.exits)
}
