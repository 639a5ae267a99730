//! A battle solved for best play, and the endings that it leaves possible.

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Error, Side};

use super::board::Board;
use super::chain::Chain;
use super::policy::Policy;
use super::question::Question;
use super::track::{KNOCKOUT, MAX_NODES};
use super::values::Values;

pub(crate) struct Solution<'a> {
    pub board: Board<'a>,
    pub values: Values,
    pub chain: Chain,
    pub policy: Policy,
}

impl<'a> Solution<'a> {
    pub fn from_values(
        board: Board<'a>,
        values: Values,
        question: Question,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let candidates = |square| {
            let is_open = question.every_first_move && square == board.root();
            values.best_moves(&board, square, if is_open { f64::INFINITY } else { question.tie() })
        };
        let chain = Chain::explore(&board, candidates, values.bytes(), MAX_NODES, budget)?;
        let policy = Policy::choose(&chain, budget)?;
        Ok(Self { board, values, chain, policy })
    }

    /// How far the value of any square may be from the true one.
    pub fn error(&self) -> f64 {
        self.values.error + 2.0 * self.board.tracks.iter().map(|track| track.risk).sum::<f64>()
    }

    /// For each ending, whether it may be possible: after the root's option `first`, or else after
    /// its best one.
    pub fn open_endings(&self, first: Option<usize>, budget: &mut Budget) -> [bool; 3] {
        let Self { board, chain, policy, .. } = self;
        let mut judges = Side::BOTH.map(|side| Harmlessness::new(board.battle, side));
        let [a, b] = Side::BOTH
            .map(|side| !judges[side].is_unarmed() && !self.never_falls(side.foe(), first));
        // The rare fights in which ample PP ran short could be draws, unless someone presses on.
        let draw = policy.may_draw_after(chain, first.unwrap_or(policy.option(0)))
            || (board.tracks.iter().any(|track| track.risk > 0.0)
                && !judges.iter_mut().any(|judge| judge.never_runs_dry(budget)));
        [a, b, draw]
    }

    /// Whether `side`'s policy is never knocked out, whatever the foe does.
    fn never_falls(&self, side: Side, first: Option<usize>) -> bool {
        let Self { board, chain, policy, .. } = self;
        // Treating the foe's PP as endless only makes it more dangerous, so its risk is no matter.
        if board.tracks[side].risk > 0.0 {
            return false;
        }
        let (mut seen, mut pending) = (vec![false; chain.len()], vec![0]);
        while let Some(at) = pending.pop() {
            let acts = board.actor(chain.square(at)) == side;
            let options = match first.filter(|_| at == 0).or(acts.then(|| policy.option(at))) {
                Some(option) => option..option + 1,
                None if chain.has_every_move(board, at) => chain.options(at),
                None => return false,
            };
            for &target in options.flat_map(|option| chain.targets(option)) {
                if target == KNOCKOUT && !acts {
                    return false;
                } else if target != KNOCKOUT && !std::mem::replace(&mut seen[target as usize], true)
                {
                    pending.push(target as usize);
                }
            }
        }
        true
    }
}
