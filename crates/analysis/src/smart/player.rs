//! Plays by what has been learnt.

use battle_core::{Coach, Deed, Encounter, Error, Offer, Pair, Playthrough, Position, Turn};
use battle_solve::cores;
use battle_solve::sampling::{CutOff, Finish, Luck, Run, Runner};

use super::mind::{Mind, View};
use super::training::{Trained, train};
use super::{COMPARING, FIRST_TRIAL, LEARNING, MEASURING, share_of_effort};
use crate::guide::Guide;
use crate::odds::{Learnt, Odds};
use crate::options::{Method, OddsOptions, Play};
use crate::simulation;

/// Trials are played in so many parts, whatever the number of threads.
const PARTS: u64 = 16;
const CUT_OFF: CutOff = CutOff { levels: 1_000, work: 50_000_000 };

/// A fight that is this many times as long as any in practice is taken to be endless.
const ENDLESS: u32 = 8;

/// How often a restless player follows its script, in a fight that has gone on too long.
const RESTLESSNESS: f64 = 0.25;

/// What was learnt must beat the script by this many standard errors to take its place.
const MARGIN: f64 = 1.0;

/// The fewest fights that measure, and as many as bring any chance within 0.002.
const RUNS: [u64; 2] = [1_000, 470_000];

/// The kind of event whose numbers a player picks by, which no fighter's dice share.
const OWN_DICE: u64 = u64::MAX - 1;

/// One way to play for the smart sides of a fight.
pub(crate) struct Player<'e> {
    pub fight: &'e Encounter,
    pub mind: Mind,
    coached: Pair<bool>,
    pub learnt: Learnt,
    /// The mean work of one fight.
    work: u64,
    /// The most levels of a fight in practice, unless fights by script are longer still.
    patience: Option<u32>,
    /// Two moves that seem equally good may undo each other for ever, and this breaks such circles.
    is_restless: bool,
}

/// Fights that are played to choose between ways to play.
pub(super) struct Trials {
    /// Each one's, to the first side.
    pub worths: Vec<f64>,
    work: u64,
    has_endless: bool,
}

/// The mean by which some fights' worths lead others', and its standard error. The fights are paired by
/// their dice, so their differences are less noisy than either list.
pub(crate) fn lead(own: &[f64], others: &[f64]) -> [f64; 2] {
    let (gaps, count) =
        (|| own.iter().zip(others).map(|(own, other)| own - other), own.len().max(1) as f64);
    let mean = gaps().sum::<f64>() / count;
    [mean, gaps().map(|gap| (gap - mean).powi(2)).sum::<f64>().sqrt() / count]
}

/// Picks for a player in one fight after another.
struct Hand<'a> {
    player: &'a Player<'a>,
    view: View,
    luck: Luck,
    /// What is to be picked first, whatever the player thinks, and how much of that has been.
    opening: &'a [Deed],
    opened: usize,
    picks: u32,
}

pub(super) struct Bout<'a> {
    playthrough: Playthrough<'a>,
    hand: Hand<'a>,
}

impl Coach for Hand<'_> {
    fn begin(&mut self) {
        (self.opened, self.picks) = (0, 0);
        self.luck.turn_to(Luck::events(OWN_DICE), 0);
    }

    fn pick(&mut self, turn: &Turn<'_>, offers: &mut Vec<Offer>) -> bool {
        if let Some(deed) =
            self.opening.get(self.opened).filter(|deed| deed.fighter == turn.fighter())
        {
            self.opened += 1;
            *offers = offers.iter().filter_map(|offer| offer.as_deed(deed)).take(1).collect();
            return true;
        } else if self.player.learnt.keeps_script || offers.is_empty() {
            return false;
        }
        self.picks += 1;
        let is_stale = self.player.patience.is_some_and(|levels| self.picks > levels / 2);
        if self.player.is_restless && is_stale && self.luck.share() < RESTLESSNESS {
            return false;
        }
        self.player.mind.weigh(turn, offers, &mut self.view);
        let option = if self.player.mixes(turn) {
            self.view.draw(&mut self.luck)
        } else {
            self.view.favourite()
        };
        self.view.insist(option, offers)
    }
}

impl Runner for Bout<'_> {
    type Error = Error;

    fn run(&mut self, luck: Luck, cut_off: CutOff) -> Result<Run, Error> {
        self.hand.luck = luck;
        let longest =
            self.hand.player.patience.map_or(u32::MAX, |it| CUT_OFF.levels.max(ENDLESS * it));
        let cut_off = CutOff { levels: cut_off.levels.min(longest), ..cut_off };
        let run =
            self.playthrough.coached((luck, cut_off), self.hand.player.coached, &mut self.hand)?;
        Ok(Run { work: run.work + std::mem::take(&mut self.hand.view.work), ..run })
    }

    fn counters(&self) -> impl ExactSizeIterator<Item = u32> {
        self.playthrough.counters()
    }

    fn scores(&self) -> &[f64] {
        self.playthrough.scores()
    }

    fn sums(&self) -> &[i64] {
        self.playthrough.sums()
    }
}

impl<'e> Player<'e> {
    pub fn learn(fight: &'e Encounter, options: &OddsOptions) -> Result<Self, Error> {
        Self::new(fight, options, false)
    }

    /// With `weighs_options`, its critic learns what each option gains.
    pub fn new(
        fight: &'e Encounter,
        options: &OddsOptions,
        weighs_options: bool,
    ) -> Result<Self, Error> {
        let coached = options.optimal();
        let Trained { mind, fights, patience } =
            train(fight, (coached, weighs_options), options, share_of_effort(options, LEARNING))?;
        let learnt = Learnt { fights, is_floor: coached != [true; 2], keeps_script: false };
        // A deadline must be played to, however far off it is.
        let patience = patience.filter(|_| options.within.is_none());
        let mut player =
            Self { fight, mind, coached, learnt, work: 0, patience, is_restless: false };
        player.weigh_work(options)?;
        if learnt.is_floor {
            player.pick_a_way(options)?;
        }
        Ok(player)
    }

    fn weigh_work(&mut self, options: &OddsOptions) -> Result<(), Error> {
        self.work = self.trials(&[], PARTS, options)?.work / PARTS + 1;
        Ok(())
    }

    /// Settles on what was learnt, on that made restless, or on the script.
    fn pick_a_way(&mut self, options: &OddsOptions) -> Result<(), Error> {
        let runs = (share_of_effort(options, COMPARING) / self.work).clamp(2 * PARTS, RUNS[1]);
        let sign = if self.coached[0] { 1.0 } else { -1.0 };
        let mut best = self.trials(&[], runs, options)?;
        if best.has_endless {
            self.is_restless = true;
            let restless = self.trials(&[], runs, options)?;
            self.is_restless = sign * lead(&restless.worths, &best.worths)[0] > 0.0;
            best = if self.is_restless { restless } else { best };
        }
        self.learnt.keeps_script = true;
        let [lead, error] = lead(&best.worths, &self.trials(&[], runs, options)?.worths);
        self.learnt.keeps_script = sign * lead <= MARGIN * error;
        self.weigh_work(options)
    }

    /// Against a script, or a foe who sees the pick, there is nothing to gain by mixing.
    pub fn mixes(&self, turn: &Turn<'_>) -> bool {
        turn.is_secret() && !self.learnt.is_floor
    }

    fn bout<'a>(&'a self, opening: &'a [Deed], has_sums: bool) -> Bout<'a> {
        let hand = Hand {
            player: self,
            view: View::default(),
            luck: Luck::new(0, 0),
            opening,
            opened: 0,
            picks: 0,
        };
        Bout { playthrough: self.fight.playthrough().with_sums(has_sums), hand }
    }

    /// Plays some fights that begin with these deeds. Their dice are the same at each call, and are
    /// not those that measure.
    pub(super) fn trials(
        &self,
        opening: &[Deed],
        runs: u64,
        options: &OddsOptions,
    ) -> Result<Trials, Error> {
        let cut_off =
            CutOff { levels: options.within.unwrap_or(CUT_OFF.levels * ENDLESS), ..CUT_OFF };
        let part = |part: u64| {
            // Their work sets how many fights measure, which must not depend on what is shown.
            let mut bout = self.bout(opening, false);
            let each = (part..runs)
                .step_by(PARTS as usize)
                .take_while(|_| !options.limits.cancel.is_cancelled())
                .map(|index| {
                    let run = bout.run(Luck::new(options.seed, FIRST_TRIAL + index), cut_off)?;
                    Ok((bout.playthrough.worth(run), run))
                });
            each.collect::<Result<Vec<_>, Error>>()
        };
        let all = cores::try_map(0..PARTS, part)?.concat();
        Ok(Trials {
            worths: all.iter().map(|it| it.0).collect(),
            work: all.iter().map(|it| it.1.work).sum(),
            has_endless: all.iter().any(|it| !matches!(it.1.finish, Finish::End(_))),
        })
    }

    /// How many fights each of so many measurements can afford.
    pub(super) fn affordable(&self, options: &OddsOptions, measurements: usize) -> u64 {
        (share_of_effort(options, MEASURING) / self.work / measurements as u64)
            .clamp(RUNS[0], RUNS[1])
            .next_multiple_of(RUNS[0])
    }

    /// Its odds on fresh fights, and their work.
    pub fn measure(&self, options: &OddsOptions) -> Result<(Odds, u64), Error> {
        let runs =
            options.runs.or(Some(self.affordable(options, 1)).filter(|&runs| runs < RUNS[1]));
        let (odds, work) = self.measure_after(&[], &OddsOptions { runs, ..*options })?;
        Ok((odds, work + share_of_effort(options, LEARNING)))
    }

    pub(super) fn measure_after(
        &self,
        opening: &[Deed],
        options: &OddsOptions,
    ) -> Result<(Odds, u64), Error> {
        let mut limits = options.limits;
        limits.max_work = limits.max_work.max(2 * share_of_effort(options, MEASURING));
        let options =
            &OddsOptions { play: [Play::Random; 2], method: Method::Simulate, limits, ..*options };
        let (odds, work) = simulation::by_runner(self.fight, options, || {
            self.bout(opening, options.breakdown.is_some())
        })?;
        Ok((Odds { learnt: Some(self.learnt), ..odds }, work))
    }
}

impl Guide for Player<'_> {
    fn share(&self, position: &Position, deeds: &[Deed]) -> Option<f64> {
        let side = self.fight.side_of(deeds.first()?.fighter);
        (self.coached[side] && !self.learnt.keeps_script).then_some(())?;
        let (mut view, mut share) = (View::default(), 1.0);
        self.fight.rehearse(position, deeds, |turn, offers, deed| {
            self.mind.weigh(turn, offers, &mut view);
            let own = |at: usize| {
                if self.mixes(turn) {
                    view.shares[at].into()
                } else {
                    f64::from(at == view.favourite())
                }
            };
            let covering = (0..view.options.len()).filter(|&at| view.options[at].covers(deed));
            share *= if offers.is_empty() { 1.0 } else { covering.map(own).sum() };
        })?;
        Some(share)
    }
}
