//! Simulation of any [`Game`].

use crate::sampling::{CutOff, Finish, Luck, Run, Runner, play_many};
use crate::{Failure, Game, Odds, Options, Step, cost};

/// The odds when both players follow their scripts, from playing the game many times on all cores.
///
/// [`Odds::sample`] says how far they can be trusted. By default each chance is within 0.002 of the
/// truth 99 times in 100, and a seed gives the same digits on any number of threads. A run that
/// goes on too long is cut off and counted as undecided, and the result then has [`Odds::limit`].
pub fn simulate<G: Game>(game: &G, options: &Options) -> Result<Odds, Failure<G::Error>> {
    Ok(play_many(|| Stepper(game), options).map_err(Failure::Game)?.odds)
}

struct Stepper<'g, G>(&'g G);

impl<G: Game> Runner for Stepper<'_, G> {
    type Error = G::Error;

    fn run(&mut self, mut luck: Luck, cut_off: CutOff) -> Result<Run, G::Error> {
        let (mut position, mut levels, mut work) = (self.0.start(), 0, 0);
        let finish = loop {
            let (next, branches) = match self.0.step::<f64>(&position)? {
                Step::End(end) => break Finish::End(end),
                Step::Choice { .. } if levels == cut_off.levels => break Finish::OutOfLevels,
                _ if work > cut_off.work => break Finish::OutOfWork,
                Step::Chance(branches) => {
                    let drawn = luck.weighted(branches.iter().map(|(chance, _)| *chance));
                    let count = branches.len();
                    (drawn.and_then(|at| branches.into_iter().nth(at)).map(|(_, to)| to), count)
                }
                Step::Choice { scripts, next } => {
                    levels += 1;
                    luck.turn_to(0, levels);
                    let [a, b] = scripts.each_ref().map(|own| luck.weighted(own.iter().copied()));
                    let (drawn, count) = (a.zip(b), next.len());
                    (drawn.and_then(|(a, b)| next.into_iter().nth(a * scripts[1].len() + b)), count)
                }
            };
            work += cost::ALLOCATION + branches as u64 * cost::EDGE;
            // A step that leads nowhere decides nothing.
            let Some(next) = next else { break Finish::OutOfWork };
            position = next;
        };
        Ok(Run { finish, levels, laps: 0, work })
    }
}
