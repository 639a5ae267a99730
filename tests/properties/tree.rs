//! Layers, visit orders, counts and easiest wins.

use std::collections::BTreeMap;

use battle_core::{Graph, Limits, RBig, Side};
use battle_search::{
    Details, LayerNode, Leaves, Tie, WinError, bfs, count, dfs, find_win, layer, merged_layer,
};

use super::optimal::attack;
use crate::naive::{Duel, Node, Size, Spot, Step, duels};

/// Deep trees of few attacks, then shallow ones of up to 300.
fn cases(seed: u64) -> impl Iterator<Item = (Duel, u32, Vec<Node>)> {
    let deep = duels(seed, 150, Size { attacks: 3, hp: 8, capped: false }).map(|duel| (duel, 1500));
    let wide =
        duels(seed, 4, Size { attacks: 300, hp: 4, capped: false }).map(|duel| (duel, 60_000));
    deep.chain(wide).map(|(duel, most)| {
        let (level, nodes) = duel.tree(12, most);
        (duel, level, nodes)
    })
}

fn plain(LayerNode { level, node, probability, .. }: LayerNode) -> (usize, Spot, RBig) {
    let battle_core::Node::Duel(_, state) = node else { panic!("{node:?} is no duel's") };
    (level as usize, Spot::of(state), probability.as_ratio().clone())
}

#[test]
fn layers_match_and_conserve_probability() {
    let limits = Limits::default();
    for (duel, level, nodes) in cases(1) {
        let fight = duel.fight();
        for leaves in [Leaves::LastLevel, Leaves::All] {
            let is_leaf = |node: &&Node| {
                node.path.len() == level as usize
                    || (leaves == Leaves::All && node.spot.winner().is_some())
            };
            let mut expected: Vec<_> = nodes
                .iter()
                .filter(is_leaf)
                .map(|n| (n.path.len(), n.spot, n.chance.clone()))
                .collect();
            let found: Vec<_> = layer(&fight, level, leaves, &limits)
                .unwrap()
                .map(|node| plain(node.unwrap()))
                .collect();
            assert_eq!(found, expected, "{duel:?}");
            if leaves == Leaves::All {
                assert_eq!(found.into_iter().fold(RBig::ZERO, |sum, node| sum + node.2), RBig::ONE);
            }

            expected.sort_by_key(|node| node.0);
            let (mut merged, mut places) = (Vec::<(usize, Spot, RBig)>::new(), BTreeMap::new());
            for (level, spot, chance) in expected {
                let place = *places.entry(spot).or_insert(merged.len());
                match merged.get_mut(place) {
                    Some(earlier) => earlier.2 += chance,
                    None => merged.push((level, spot, chance)),
                }
            }
            let found: Vec<_> = merged_layer(&fight, level, leaves, &limits)
                .unwrap()
                .map(|node| plain(node.unwrap()))
                .collect();
            assert_eq!(found, merged, "{duel:?}");
        }
    }
}

#[test]
fn walks_visit_in_true_order_and_counts_agree() {
    for (duel, level, nodes) in cases(2) {
        let graph = Graph::build(&duel.battle(), level).unwrap();
        let plain =
            |node: battle_search::Visit| (node.level as usize, Spot::of(graph.state(node.vertex)));
        let preorder: Vec<_> = nodes.iter().map(|node| (node.path.len(), node.spot)).collect();
        let mut by_level = preorder.clone();
        by_level.sort_by_key(|node| node.0);

        assert_eq!(dfs(&graph).map(plain).collect::<Vec<_>>(), preorder, "{duel:?}");
        assert_eq!(bfs(&graph).unwrap().map(plain).collect::<Vec<_>>(), by_level, "{duel:?}");
        for (mut walk, expected) in [(dfs(&graph), &preorder), (bfs(&graph).unwrap(), &by_level)] {
            // A visit picks up where iteration left off.
            let mut visited: Vec<_> = walk.by_ref().take(2).map(plain).collect();
            let rest = walk.visit(|node| visited.push(plain(node)), |_| ());
            assert_eq!((&visited, rest as usize), (expected, expected.len().saturating_sub(2)));
            assert_eq!(walk.next(), None);
        }

        assert_eq!(graph.node_count(), nodes.len().into());
        for count in count(&duel.fight(), level, &Limits::default()).unwrap() {
            let width = nodes.iter().filter(|node| node.path.len() == count.level as usize).count();
            assert_eq!(count.nodes, width.into(), "{duel:?}");
        }
    }
}

/// The path to the first win that the real BFS meets. Each node's parent is found by counting.
fn first_win_of_bfs(graph: &Graph, winner: Side) -> Vec<Step> {
    let mut paths = std::collections::VecDeque::from([Vec::new()]);
    for node in bfs(graph).unwrap() {
        let path = paths.pop_front().unwrap();
        if graph.state(node.vertex).winner() == Some(winner) {
            return path;
        }
        paths.extend(
            graph
                .edges(node.vertex)
                .map(|(branch, _)| [&path[..], &[step(&branch.action())]].concat()),
        );
    }
    unreachable!("the naive tree has a win");
}

fn step(action: &battle_core::Action) -> Step {
    (action.attack, action.effective, action.damage)
}

#[test]
fn easiest_wins_match() {
    let (mut found, mut never) = (0, 0);
    for (duel, level, nodes) in cases(3) {
        let fight = duel.fight();
        for side in Side::BOTH {
            let mut wins: Vec<_> =
                nodes.iter().filter(|node| node.spot.winner() == Some(side as usize)).collect();
            let shortest = wins.iter().map(|node| node.path.len()).min();
            wins.retain(|node| Some(node.path.len()) == shortest);
            let search = |tie, details| find_win(&fight, side, tie, details, &Limits::default());
            if wins.is_empty() {
                let later = crate::naive::solve::play(&duel, (duel.start, 0), 30, |_, _| None);
                match search(Tie::First, Details::Without) {
                    Ok(win) => assert!(win.level() > level, "{duel:?}"),
                    Err(WinError::Never(_)) if later.wins[side] == 0.0 => never += 1,
                    Err(error) => panic!("{error} in {duel:?}"),
                }
                continue;
            }
            found += 1;

            let likeliest = wins.iter().rev().max_by_key(|node| &node.chance).unwrap();
            for (tie, expected) in [(Tie::MostProbable, likeliest), (Tie::First, &wins[0])] {
                let win = search(tie, Details::Without).unwrap();
                assert_eq!(
                    win.steps
                        .iter()
                        .map(|step| &step.acts[0])
                        .map(|act| (attack(&act.name), act.is_hit, act.damage as u32))
                        .collect::<Vec<_>>(),
                    expected.path,
                    "{duel:?}"
                );
                assert_eq!(win.probability.as_ratio(), &expected.chance);
            }
            assert_eq!(
                first_win_of_bfs(&Graph::build(&duel.battle(), level).unwrap(), side),
                wins[0].path
            );
            let all = search(Tie::First, Details::With).unwrap().all.unwrap();
            assert_eq!(all.sequences, wins.len().into(), "{duel:?}");
            assert_eq!(
                all.probability.as_ratio(),
                &wins.iter().fold(RBig::ZERO, |sum, win| sum + &win.chance)
            );
        }
    }
    assert!(found > 100 && never > 30, "too few cases of each kind: {found} and {never}");
}
