//! Finds end components: where a player who is losing can keep the game going for ever.
//!
//! Take any set of nodes, and a mix for the player at each. The game either stays in the set for
//! ever, which is worth 0, or the other player picks a reply that may leave it. So the player is
//! sure of the least of 0 and those replies. That holds for any set; the search finds good ones.

use std::mem::replace;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::web::Web;
use crate::components::Components;

/// Worths this close are as good as each other.
const CLOSE: f64 = 1e-13;

type Mix = SmallVec<[f64; 4]>;

/// One way for the player to pick at a node.
struct Plan {
    /// With `None`, it is the player's present mix.
    only: Option<usize>,
    replies: SmallVec<[Reply; 1]>,
    /// The worth of the other's best reply.
    sure: f64,
}

struct Reply {
    worth: f64,
    /// Where it may lead, as a stretch of [`Search::targets`]. `None` if that is ever to a node that is not
    /// losing.
    targets: Option<Range<u32>>,
}

impl Plan {
    fn best_replies(&self) -> impl Iterator<Item = &Reply> {
        self.replies.iter().filter(|reply| reply.worth <= self.sure + CLOSE)
    }
}

struct Search<'a> {
    web: &'a Web,
    player: usize,
    lower_bounds: &'a [f64],
    mixes: &'a [f64],
    /// By node, its index among the losing.
    places: FxHashMap<u32, u32>,
    /// Such indices, for all the replies.
    targets: Vec<u32>,
}

/// Each of `members` at which `player` can keep the game among losing nodes while the other
/// replies best, with what that is sure of and the mix that does it.
pub(super) fn end_components(
    web: &Web,
    members: &[u32],
    player: usize,
    lower_bounds: &[f64],
    mixes: &[f64],
) -> Vec<(usize, f64, Mix)> {
    let losing: Vec<_> =
        members.iter().copied().filter(|&at| lower_bounds[at as usize] < -CLOSE).collect();
    let places = losing.iter().copied().zip(0..).collect();
    let mut search = Search { web, player, lower_bounds, mixes, places, targets: Vec::new() };
    let mut plans: Vec<_> = losing.iter().map(|&at| search.best_plans(at as usize)).collect();

    let mut sources = vec![SmallVec::<[u32; 4]>::new(); losing.len()];
    for (plans, from) in plans.iter().zip(0..) {
        for reply in plans.iter().flat_map(Plan::best_replies) {
            search.targets(reply).iter().for_each(|&to| sources[to as usize].push(from));
        }
    }
    let (mut holds, mut pending) = (vec![true; losing.len()], Vec::from_iter(0..losing.len()));
    let mut is_pending = holds.clone();
    while let Some(at) = pending.pop() {
        is_pending[at] = false;
        plans[at].retain(|plan| plan.best_replies().all(|it| search.stays(it, |to| holds[to])));
        if plans[at].is_empty() {
            holds[at] = false;
            let sources = sources[at].iter().map(|&from| from as usize);
            pending.extend(sources.filter(|&it| holds[it] && !replace(&mut is_pending[it], true)));
        }
    }

    let roots = (0..losing.len() as u32).filter(|&at| holds[at as usize]);
    let sets = Components::find(losing.len(), roots, |at| {
        plans[at][0].best_replies().flat_map(|reply| search.targets(reply)).copied()
    });
    let (mut set_of, mut found) = (vec![usize::MAX; losing.len()], Vec::new());
    for (number, set) in sets.iter().enumerate() {
        set.iter().for_each(|&at| set_of[at as usize] = number);
        let replies = set.iter().flat_map(|&at| &plans[at as usize][0].replies);
        let leaving = replies.filter(|reply| !search.stays(reply, |to| set_of[to] == number));
        let worth = leaving.map(|reply| reply.worth).fold(0.0, f64::min);
        found.extend(set.iter().map(|&at| {
            let node = losing[at as usize] as usize;
            (node, worth, search.mix(node, plans[at as usize][0].only))
        }));
    }
    found
}

impl Search<'_> {
    fn targets(&self, reply: &Reply) -> &[u32] {
        reply.targets.as_ref().map_or(&[], |it| &self.targets[it.start as usize..it.end as usize])
    }

    fn stays(&self, reply: &Reply, is_inside: impl Fn(usize) -> bool) -> bool {
        reply.targets.is_some() && self.targets(reply).iter().all(|&to| is_inside(to as usize))
    }

    fn mix(&self, at: usize, only: Option<usize>) -> Mix {
        let present = &self.mixes[self.web.nodes[at].shares(self.player)];
        let sure = |only| (0..present.len()).map(|option| f64::from(option == only)).collect();
        only.map_or_else(|| present.into(), sure)
    }

    /// The best of the player's single options and its present mix.
    fn best_plans(&mut self, at: usize) -> SmallVec<[Plan; 1]> {
        let (web, player, mut plans) = (self.web, self.player, SmallVec::<[Plan; 1]>::new());
        let is_mixed = !self.mixes[web.nodes[at].shares(player)].contains(&1.0);
        let mut best = -1.0_f64;
        for only in web.open_options(at, player).map(Some).chain(is_mixed.then_some(None)) {
            let (mix, others) = (self.mix(at, only), web.open_options(at, 1 - player));
            let replies: SmallVec<_> = others.map(|other| self.reply(at, &mix, other)).collect();
            let sure = replies.iter().map(|reply: &Reply| reply.worth).fold(1.0, f64::min);
            best = best.max(sure);
            plans.retain(|plan| plan.sure >= best - CLOSE);
            plans.extend((sure >= best - CLOSE).then_some(Plan { only, replies, sure }));
        }
        plans
    }

    fn reply(&mut self, at: usize, mix: &[f64], option: usize) -> Reply {
        let Self { web, player, lower_bounds, places, targets, .. } = self;
        let (first, mut worth, mut is_losing) = (targets.len(), 0.0, true);
        for (own, share) in mix.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let pair = web.nodes[at].pair(*player, own, option);
            worth += share * web.worth(pair, [1.0, -1.0][*player], lower_bounds);
            let mut places = web.edges(pair).iter().map(|(to, _)| places.get(to));
            is_losing = is_losing
                && !web.pairs[pair].leaks
                && places.all(|place| place.inspect(|&&place| targets.push(place)).is_some());
        }
        if !is_losing {
            targets.truncate(first);
        }
        Reply { worth, targets: is_losing.then_some(first as u32..targets.len() as u32) }
    }
}
