//! Compares lists of rules by playing books that hold them, all on the same dice.

use battle_core::{Book, Encounter, Error, Side};
use battle_solve::cores;
use battle_solve::sampling::{CutOff, Finish, Piece, Run};

use super::practice::Practice;
use super::rules::{Rule, size};
use super::writing::written;
use crate::smart::lead;

/// The heats of a race: how many challengers each keeps, and the batches of fights that they play for
/// each one in the first.
const HEATS: [(usize, u64); 3] = [(8, 1), (2, 4), (1, 16)];

/// The fights in a batch, and the most batches in the first heat.
const BATCH: u64 = 2048;
const MOST_BATCHES: u64 = 4;

/// By how many standard errors a challenger must lead, and by how many more for each rule or test
/// that it adds.
const MARGIN: f64 = 0.5;
const MARGIN_BY_SIZE: f64 = 0.7;

/// The work after which a fight is taken to be endless.
const MOST_WORK: u64 = 5_000_000;

/// Its first fight is far from those that measure the result.
const FIRST_FIGHT: u64 = 1 << 60;

pub(super) struct Jury<'a> {
    pub book: &'a Book,
    pub side: Side,
    pub practice: &'a Practice<'a>,
    /// What each rule and each test must gain, beside its margin.
    pub toll: f64,
    /// About the work of one list in a first heat.
    pub work: u64,
}

impl Jury<'_> {
    /// The challenger that best beats the `holder`, if any does. Each race has dice of its own.
    pub fn winner(
        &self,
        holder: &[Rule],
        challengers: Vec<Vec<Rule>>,
        race: u64,
    ) -> Result<Option<Vec<Rule>>, Error> {
        let field = cores::try_map(challengers, |rules| {
            self.fight(&rules).map(|fight| (0.0, fight, rules))
        });
        let (mut field, held) = (field?, self.fight(holder)?);
        let batches = (self.work / self.play(&held, (race, 0), 1)?.1).clamp(1, MOST_BATCHES);
        for (heat, (kept, times)) in (1..).zip(HEATS) {
            let worths =
                |fight: &Encounter| self.play(fight, (race, heat), batches * times).map(|it| it.0);
            let standard = worths(&held)?;
            cores::try_map(&mut field, |(merit, fight, rules)| {
                let [lead, error] = lead(&worths(fight)?, &standard);
                let added = size(rules) as f64 - size(holder) as f64;
                // Noise is held against a list only in the last heat, where there is least of it.
                let error = if kept == 1 { error } else { 0.0 };
                *merit = lead - added * self.toll - error * (MARGIN + MARGIN_BY_SIZE * added);
                Ok::<_, Error>(())
            })?;
            field.sort_by(|a, b| b.0.total_cmp(&a.0));
            field.truncate(kept);
        }
        Ok(field.pop().filter(|(merit, ..)| *merit > 0.0).map(|(.., rules)| rules))
    }

    /// The mean worth of a list, on dice that no race has.
    pub fn worth(&self, rules: &[Rule]) -> Result<f64, Error> {
        let worths = self.play(&self.fight(rules)?, (u64::MAX, 0), HEATS[2].1)?.0;
        Ok(worths.iter().sum::<f64>() / worths.len() as f64)
    }

    fn fight(&self, rules: &[Rule]) -> Result<Encounter, Error> {
        written(self.book, self.practice, rules)?.book.encounter()
    }

    /// The worth of each fight of some batches, as a share of the oracle's scale, and their work. A fight
    /// that does not end counts as the worst, or rules that only stall would pass for better than a loss.
    fn play(
        &self,
        fight: &Encounter,
        (race, heat): (u64, u64),
        batches: u64,
    ) -> Result<(Vec<f64>, u64), Error> {
        let Practice { limits, cut_off, oracle, .. } = self.practice;

        let (first, count) = (FIRST_FIGHT + (heat << 32), batches * BATCH);
        let cut_off = CutOff { work: MOST_WORK, ..*cut_off };
        let piece = Piece {
            seed: race,
            runs: first..first + count,
            cut_off,
            within: None,
            cancel: limits.cancel,
        };
        let scale = [1.0, -1.0][self.side] / oracle.scale();
        let note =
            |(worths, work): &mut (Vec<_>, u64), index, run: Run, _: &[u32], scores: &[f64]| {
                worths.resize(count as usize, None);
                let has_ended = matches!(run.finish, Finish::End(_));
                worths[(index - first) as usize] =
                    has_ended.then(|| scale * fight.worth_of(run, scores));
                *work += run.work;
            };
        let ((worths, work), _) = fight.playthrough().play_all(&piece, note)?;
        self.practice.check_cancel()?;
        let worst = worths.iter().flatten().fold(-1.0, |worst, &worth| worth.min(worst));
        Ok((worths.into_iter().map(|worth| worth.unwrap_or(worst)).collect(), work.max(1)))
    }
}
