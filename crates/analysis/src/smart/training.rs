//! Improves a mind by playing: an actor and a critic, with every option tried at every pick.
//!
//! Each option is played on as far as the next pick, all with the same dice, and the critic says
//! what that is worth. So the actor learns of moves that it would never make, and with little noise.
//! The critic learns from the same trials, with what came later added in by TD(λ).

use battle_core::{Coach, Encounter, Error, Job, Limit, Offer, Pair, Playthrough, Sequel, Turn};
use battle_solve::cores;
use battle_solve::learning::{Adam, Gradient, Inputs, Network, Trace};
use battle_solve::sampling::{CutOff, Finish, Luck, Runner};

use super::FIRST_PRACTICE;
use super::mind::{Mind, View};
use crate::options::OddsOptions;

/// The fights of one step are played in so many parts, whatever the number of threads.
const PARTS: u64 = 4;

/// The fights by script that show how long a fight is and how large its worths, and how many times
/// as long as the longest of them one in practice may be.
const PILOT_FIGHTS: u64 = 64;
const PATIENCE: u32 = 4;
const LONGEST: CutOff = CutOff { levels: 2_000, work: 20_000_000 };

/// A later worth counts for a hair less, so that a side that is sure to win gets on with it.
const HASTE: f32 = 0.9997;

/// An option that is liked this much less than the best is pushed down no further.
const OUTCAST: f32 = 10.0;

/// How much the options of a pick count beyond their shares.
const OPEN_MIND: f32 = 0.02;

/// How it learns at one stage.
#[derive(Clone, Copy)]
struct Pace {
    /// The size of the critic's steps, and of the actor's.
    rates: [f32; 2],
    /// How often a pick is made at random.
    curiosity: f32,
    /// What an even mix is worth, beside the size of the gains.
    entropy: f32,

    /// The λ of TD(λ).
    foresight: f32,
    /// The picks in each part of a step.
    picks: usize,
}

impl Pace {
    /// `done` runs from 0 to 1. Where both sides guess, mixes must stay mixed.
    fn at(done: f32, is_guessing: bool) -> Self {
        let between = |first: f32, last: f32| first * (last / first).powf(done);
        let fading = (1.0 - done).max(0.02) * (done * 50.0 + 0.1).min(1.0);
        Self {
            rates: [3e-3, 4e-3].map(|rate| rate * fading),
            // With less at first, it may never find out what a resource is worth if it is saved.
            curiosity: between(0.35, 0.02),
            entropy: between(0.2, if is_guessing { 0.03 } else { 0.003 }),
            foresight: between(0.9, 0.5),
            picks: between(32.0, 128.0) as usize,
        }
    }
}

/// A pick that has been made in the fight under way.
struct Step {
    inputs: std::ops::Range<usize>,
    trace: Trace,
    /// What the critic made of it, and what its options came to by their shares, if they were tried.
    guess: f32,
    tried: Option<f32>,
    /// The actor would have picked otherwise, so what follows says little of this position.
    is_astray: bool,
}

/// One part of each step, with all that it reuses.
struct Bench<'e> {
    spare: Playthrough<'e>,
    views: [View; 2],
    gains: Vec<f32>,
    inputs: Inputs,
    steps: Vec<Step>,
    /// The critic's, and the actor's.
    gradients: [Gradient; 2],
    /// The sum of the squares of the gains, and how many they were.
    spread: [f32; 2],
}

/// A bench at work on one fight.
struct Lesson<'a, 'e> {
    fight: &'e Encounter,
    mind: &'a Mind,
    bench: &'a mut Bench<'e>,
    pace: Pace,
    /// About the size of a gain.
    spread: f32,
    luck: Luck,
}

impl Lesson<'_, '_> {
    /// Fills in what each option comes to for the first side, unless one cannot be tried.
    fn try_options(&mut self, turn: &Turn<'_>) -> Option<()> {
        let (mind, Bench { spare, views: [view, next], gains, .. }) = (self.mind, &mut *self.bench);
        let luck = Luck::new(self.luck.word().into(), FIRST_PRACTICE);
        gains.clear();
        for &option in &view.options {
            gains.push(match spare.foresee(turn, option, luck)? {
                Sequel::End(worth) => (worth / mind.scale) as f32,
                Sequel::Pick(turn) => {
                    mind.read(&turn, next);
                    HASTE * mind.worth(&mind.critic.trace(&next.inputs))
                }
            });
        }
        Some(())
    }

    /// Teaches the actor and the critic what each option gains, and returns their mean.
    fn teach(&mut self, sign: f32, [critic, actor]: [&Trace; 2]) -> f32 {
        let Self { mind, pace, spread, .. } = *self;
        let Bench { views: [view, _], gains, gradients, spread: squares, .. } = &mut *self.bench;
        let mean: f32 = gains.iter().zip(&view.shares).map(|(gain, share)| gain * share).sum();
        gains.iter_mut().for_each(|gain| *gain = sign * (*gain - mean));
        *squares = [
            squares[0] + gains.iter().map(|gain| gain * gain).sum::<f32>(),
            squares[1] + gains.len() as f32,
        ];
        let (count, most) = (gains.len(), view.likings[view.favourite()]);
        let excess = |at: usize| pace.entropy * (view.likings[at] - most) - gains[at] / spread;
        let weight = |at: usize| match most - view.likings[at] > OUTCAST && excess(at) > 0.0 {
            true => 0.0,
            false => view.shares[at] + OPEN_MIND / count as f32,
        };
        let [all, sum] = (0..count)
            .fold([0.0; 2], |[all, sum], at| [all + weight(at), sum + weight(at) * excess(at)]);
        let errors = (0..count).map(|at| (view.tags(at), weight(at) * (excess(at) - sum / all)));
        mind.actor.learn((&view.inputs, actor), errors, &mut gradients[1]);
        if mind.weighs_options {
            let errors = (0..count)
                .map(|at| (view.tags(at), mind.critic.output(critic, view.tags(at)) - gains[at]));
            mind.critic.learn((&view.inputs, critic), errors, &mut gradients[0]);
        }
        view.work += 2 * Network::work(view.inputs.len()) * (1 + u64::from(mind.weighs_options));
        mean
    }

    /// Teaches the critic each position of the fight, which has ended with this worth if it has.
    fn look_back(&mut self, worth: Option<f32>) {
        let (mind, Bench { steps, inputs, gradients, views, .. }) = (self.mind, &mut *self.bench);
        // The next position's target, and how far the critic was from it.
        let mut later = worth.map(|worth| (worth, 0.0));
        for step in steps.iter().rev() {
            let target = match (step.tried, later) {
                (Some(tried), Some((_, surprise))) if !step.is_astray => {
                    tried + self.pace.foresight * surprise
                }
                (Some(tried), _) => tried,
                (None, Some((target, surprise))) => target - (1.0 - self.pace.foresight) * surprise,
                (None, None) => step.guess,
            };
            let target = if mind.is_bounded { target.clamp(-1.0, 1.0) } else { target };
            let error = [(&mind.position[..], step.guess - target)].into_iter();
            mind.critic.learn(
                (&inputs[step.inputs.clone()], &step.trace),
                error,
                &mut gradients[0],
            );
            views[0].work += 2 * Network::work(step.inputs.len());
            later = Some((target, target - step.guess));
        }
    }
}

impl Coach for Lesson<'_, '_> {
    fn begin(&mut self) {
        self.bench.steps.clear();
        self.bench.inputs.clear();
    }

    fn pick(&mut self, turn: &Turn<'_>, offers: &mut Vec<Offer>) -> bool {
        let (mind, view) = (self.mind, &mut self.bench.views[0]);
        let actor = mind.weigh(turn, offers, view);
        match actor {
            Some(_) => view.work += Network::work(view.inputs.len()),
            None => mind.read(turn, view),
        }
        let (critic, sign) =
            (mind.critic.trace(&view.inputs), [1.0, -1.0][self.fight.side_of(turn.fighter())]);
        let tried = actor
            .and_then(|actor| self.try_options(turn).map(|()| self.teach(sign, [&critic, &actor])));
        let Bench { views: [view, _], inputs, steps, .. } = &mut *self.bench;
        let own = view.draw(&mut self.luck);
        let is_curious = self.luck.share() < self.pace.curiosity.into();
        let option = if is_curious {
            self.luck.below(view.options.len().max(1) as u64) as usize
        } else {
            own
        };
        inputs.extend(&view.inputs);
        steps.push(Step {
            inputs: inputs.len() - view.inputs.len()..inputs.len(),
            guess: mind.worth(&critic),
            trace: critic,
            tried,
            is_astray: option != own,
        });
        !view.options.is_empty() && view.insist(option, offers)
    }
}

/// What some fights by script show: where to cut a fight off, and the size of its worths.
fn pilot(fight: &Encounter, options: &OddsOptions) -> Result<(CutOff, f64), Error> {
    let (mut playthrough, mut levels, mut scale) = (fight.playthrough(), 16, 0.0_f64);
    for index in 1..=PILOT_FIGHTS {
        let run = playthrough.run(Luck::new(options.seed, FIRST_PRACTICE - index), LONGEST)?;
        (levels, scale) = (levels.max(run.levels), scale.max(playthrough.worth(run).abs()));
    }
    let levels = (PATIENCE * levels).min(LONGEST.levels).min(options.within.unwrap_or(u32::MAX));
    Ok((CutOff { levels, ..LONGEST }, if scale > 0.0 { scale } else { fight.stake() }))
}

pub(super) struct Trained {
    pub mind: Mind,
    /// How many it was learnt from.
    pub fights: u64,
    /// The levels at which those were cut off, unless fights by script may be as long.
    pub patience: Option<u32>,
}

/// A mind for the sides that are `coached`. With
/// `weighs_options`, its critic also learns what each option gains.
pub(super) fn train<'e>(
    fight: &'e Encounter,
    (coached, weighs_options): (Pair<bool>, bool),
    options: &OddsOptions,
    budget: u64,
) -> Result<Trained, Error> {
    let (cut_off, scale) = pilot(fight, options)?;
    let mut mind = Mind {
        weighs_options,
        ..Mind::new(fight, scale, &mut Luck::new(options.seed, FIRST_PRACTICE))
    };
    let mut adams = [&mind.critic, &mind.actor].map(Adam::new);
    let bench = |part| {
        let gradients = [&mind.critic, &mind.actor].map(Network::gradient);
        let bench = Bench {
            spare: fight.playthrough(),
            views: Default::default(),
            gains: Vec::new(),
            inputs: Vec::new(),
            steps: Vec::new(),
            gradients,
            spread: [0.0; 2],
        };
        (bench, fight.playthrough(), part)
    };
    let mut benches: Vec<_> = (0..PARTS).map(bench).collect();
    let (mut spent, mut spread, is_guessing) =
        (0, 0.1_f32, coached == [true; 2] && fight.is_simultaneous());
    cores::among(|| {
        while spent < budget {
            if options.limits.cancel.is_cancelled() {
                return Err(Error::refused(Job::OptimalPlay, Limit::Work(budget)));
            }
            let pace = Pace::at(spent as f32 / budget as f32, is_guessing);
            let play = |(bench, playthrough, next): &mut (Bench<'e>, Playthrough<'e>, u64)| {
                let (mut picks, mut work) = (0, 0);
                while picks < pace.picks {
                    let luck = Luck::new(options.seed, FIRST_PRACTICE + *next);
                    let own = Luck::new(!options.seed, FIRST_PRACTICE + *next);
                    let mut lesson = Lesson { fight, mind: &mind, bench, pace, spread, luck: own };
                    let run = playthrough.coached((luck, cut_off), coached, &mut lesson)?;
                    let is_over =
                        matches!(run.finish, Finish::End(_)) || options.within == Some(run.levels);
                    lesson.look_back(is_over.then(|| (playthrough.worth(run) / mind.scale) as f32));
                    // Each option that is tried plays about one pick's share of the fight again.
                    let tried =
                        f64::from(bench.spread[1]) / (picks + bench.steps.len()).max(1) as f64;
                    work += (run.work as f64 * (1.0 + tried)) as u64;
                    (picks, *next) = (picks + bench.steps.len().max(1), *next + PARTS);
                }
                Ok(work
                    + bench
                        .views
                        .iter_mut()
                        .map(|view| std::mem::take(&mut view.work))
                        .sum::<u64>())
            };
            spent += cores::try_map::<_, _, Error>(&mut benches, play)?.iter().sum::<u64>();
            let mut squares = [0.0; 2];
            let (mut critics, mut actors) = (Vec::new(), Vec::new());
            for (Bench { gradients: [critic, actor], spread, .. }, ..) in &mut benches {
                critics.push(critic);
                actors.push(actor);
                let own = std::mem::take(spread);
                squares = [squares[0] + own[0], squares[1] + own[1]];
            }
            let ([for_critic, for_actor], Mind { critic, actor, .. }) = (&mut adams, &mut mind);
            let steps = [(for_critic, critic, critics), (for_actor, actor, actors)]
                .into_iter()
                .zip(pace.rates);
            let works = cores::map(steps, |((adam, network, mut gradients), rate)| {
                adam.step(network, &mut gradients, rate)
            });
            spent += works.iter().sum::<u64>();
            spread += 0.05 * ((squares[0] / squares[1].max(1.0)).sqrt().max(1e-4) - spread);
        }
        Ok(())
    })?;
    let fights = benches.iter().map(|(.., next)| next / PARTS).sum();
    Ok(Trained { mind, fights, patience: Some(cut_off.levels).filter(|&it| it < LONGEST.levels) })
}
