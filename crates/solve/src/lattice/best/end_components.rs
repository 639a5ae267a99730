//! Finds end components: where a player who is losing can keep the game going for ever.
//!
//! Take any set of nodes, and a mix for the player at each. The game either stays in the set for
//! ever, which is worth 0, or the other player picks a reply that may leave it. So the player is
//! sure of the least of 0 and those replies. That holds for any set; the search finds good ones.

use rustc_hash::FxHashMap;

use super::web::Web;
use crate::components::Components;

/// Worths this close are as good as each other.
const CLOSE: f64 = 1e-13;

/// One way for the player to pick at a node.
struct Plan {
    mix: Vec<f64>,
    replies: Vec<Reply>,
    /// The worth of the other's best reply.
    sure: f64,
}

struct Reply {
    worth: f64,
    /// Where it may lead, by index among the losing nodes. `None` if that is ever elsewhere.
    targets: Option<Vec<u32>>,
}

impl Plan {
    fn best_replies(&self) -> impl Iterator<Item = &Reply> {
        self.replies.iter().filter(|reply| reply.worth <= self.sure + CLOSE)
    }
}

impl Reply {
    fn stays(&self, is_inside: impl Fn(usize) -> bool) -> bool {
        self.targets.as_ref().is_some_and(|all| all.iter().all(|&to| is_inside(to as usize)))
    }
}

/// Each of `members` at which `player` can keep the game among losing nodes while the other
/// replies best, with what that is sure of and the mix that does it.
pub(super) fn end_components(
    web: &Web,
    members: &[u32],
    player: usize,
    lower_bounds: &[f64],
    mixes: &[f64],
) -> Vec<(usize, f64, Vec<f64>)> {
    let losing: Vec<_> =
        members.iter().copied().filter(|&at| lower_bounds[at as usize] < -CLOSE).collect();
    let places: FxHashMap<u32, u32> = losing.iter().copied().zip(0..).collect();
    let mut plans: Vec<_> = (losing.iter())
        .map(|&at| best_plans(web, at as usize, player, (lower_bounds, mixes), &places))
        .collect();

    let mut sources = vec![Vec::new(); losing.len()];
    for (from, plans) in plans.iter().enumerate() {
        let replies = plans.iter().flat_map(Plan::best_replies);
        let targets = replies.flat_map(|reply| reply.targets.iter().flatten());
        targets.for_each(|&to| sources[to as usize].push(from));
    }
    let (mut holds, mut pending) = (vec![true; losing.len()], Vec::from_iter(0..losing.len()));
    while let Some(at) = pending.pop() {
        plans[at].retain(|plan| plan.best_replies().all(|reply| reply.stays(|to| holds[to])));
        if plans[at].is_empty() && std::mem::take(&mut holds[at]) {
            pending.append(&mut sources[at]);
        }
    }

    let roots = (0..losing.len() as u32).filter(|&at| holds[at as usize]);
    let sets = Components::find(losing.len(), roots, |at| {
        plans[at][0].best_replies().flat_map(|reply| reply.targets.iter().flatten().copied())
    });
    let (mut set_of, mut found) = (vec![usize::MAX; losing.len()], Vec::new());
    for (number, set) in sets.iter().enumerate() {
        set.iter().for_each(|&at| set_of[at as usize] = number);
        let replies = set.iter().flat_map(|&at| &plans[at as usize][0].replies);
        let leaving = replies.filter(|reply| !reply.stays(|to| set_of[to] == number));
        let worth = leaving.map(|reply| reply.worth).fold(0.0, f64::min);
        let each = set.iter().map(|&at| at as usize);
        found.extend(each.map(|at| (losing[at] as usize, worth, plans[at][0].mix.clone())));
    }
    found
}

/// The best of the player's single options and its present mix.
fn best_plans(
    web: &Web,
    at: usize,
    player: usize,
    (lower_bounds, mixes): (&[f64], &[f64]),
    places: &FxHashMap<u32, u32>,
) -> Vec<Plan> {
    let node = &web.nodes[at];
    let reply = |mix: &[f64], reply| {
        let (mut worth, mut targets) = (0.0, Some(Vec::new()));
        for (own, share) in mix.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let pair = node.pair(player, own, reply);
            worth += share * web.worth(pair, [1.0, -1.0][player], lower_bounds);
            targets = targets.filter(|_| !web.pairs[pair].leaks).and_then(|mut targets| {
                for (to, _) in web.edges(pair) {
                    targets.push(*places.get(to)?);
                }
                Some(targets)
            });
        }
        Reply { worth, targets }
    };
    let only = |own| (0..node.options[player]).map(|option| f64::from(option == own)).collect();
    let present = Some(&mixes[node.shares(player)]).filter(|mix| !mix.contains(&1.0));
    let all = web.open_options(at, player).map(only).chain(present.map(<[f64]>::to_vec));
    let plans = all.map(|mix: Vec<f64>| {
        let replies: Vec<_> = web.open_options(at, 1 - player).map(|to| reply(&mix, to)).collect();
        Plan { sure: replies.iter().map(|reply| reply.worth).fold(1.0, f64::min), mix, replies }
    });
    let mut plans: Vec<_> = plans.collect();
    let best = plans.iter().map(|plan| plan.sure).fold(-1.0, f64::max);
    plans.retain(|plan| plan.sure >= best - CLOSE);
    plans
}
