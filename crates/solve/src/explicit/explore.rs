//! Lists every position of a game.

use crate::graph::{Edge, Graph, Role};
use crate::numbering::Numbering;
use crate::{Game, Meter, Player, Step, cost};

/// The game's graph, whose start is state 0. `None` if that passes a limit, if a position cannot be
/// played, or if a free player has to pick at the same time as the other.
pub(super) fn explore<G: Game>(game: &G, optimal: [bool; 2], meter: &Meter) -> Option<Graph> {
    let (mut graph, mut positions, mut edges) = (Graph::default(), Numbering::new(), Vec::new());
    positions.number(game.start());
    // Depth first, so that the states of a loop get neighbouring numbers.
    let mut pending = vec![graph.add_state()];
    while let Some(state) = pending.pop() {
        let step = game.step::<f64>(&positions.values[state as usize]).ok()?;
        edges.clear();
        let mut link = |(chance, position)| {
            if chance > 0.0 {
                edges.push(Edge { to: positions.number(position), laps: 0, chance });
            }
        };
        let role = match step {
            Step::End(end) => Role::End(end),
            Step::Chance(branches) => {
                branches.into_iter().for_each(link);
                Role::Chance
            }
            Step::Choice { scripts, next } => {
                graph.mark_as_choice(state);
                let has_options = |player: usize| scripts[player].len() > 1;
                match (0..2).find(|&player| optimal[player] && has_options(player)) {
                    Some(player) if has_options(1 - player) => return None,
                    Some(player) => {
                        next.into_iter().for_each(|position| link((1.0, position)));
                        Role::Pick([Player::First, Player::Second][player])
                    }
                    None => {
                        let [firsts, seconds] = &scripts;
                        let chances =
                            firsts.iter().flat_map(|p| seconds.iter().map(move |q| p * q));
                        chances.zip(next).for_each(link);
                        Role::Chance
                    }
                }
            }
        };
        (positions.values.len() < 1 << 30).then_some(())?;
        pending.extend((graph.len()..positions.values.len()).map(|_| graph.add_state()));
        graph.set_row(state, role, &edges).ok()?;
        meter.spend(2 * cost::ALLOCATION + edges.len() as u64 * cost::INSERT).ok()?;
        meter.fit(graph.bytes() + positions.bytes()).ok()?;
    }
    Some(graph)
}
