//! The engine for books against the naive interpreter, and against the duel's solvers.

use std::collections::BTreeMap;

use battle_analysis::{self as analysis, Effort, Method, OddsOptions};
use battle_core::{Book, Encounter, End, Error, Limits, Position, Probability, RBig, Side, UBig};
use battle_search::{Details, LayerNode, Leaves, Order, Tie, Walk, WinError};

use crate::naive::book::{self as naive, Ending, Node, Sheets, random::books};
use crate::naive::{Size, duels};

const MAX_NODES: usize = 3000;

pub fn both(sheets: &Sheets) -> (Encounter, naive::Book) {
    let fight = Book::from_csv("random", sheets.clone()).encounter();
    (fight.unwrap_or_else(|error| panic!("{error}\n{}", shown(sheets))), naive::Book::parse(sheets))
}

pub fn shown(sheets: &Sheets) -> String {
    sheets.iter().map(|(name, text)| format!("{name}\n{text}\n")).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, within: f64, what: &str, sheets: &Sheets) {
    assert!(
        (found - expected).abs() <= within,
        "{what}: {found} for {expected}\n{}",
        shown(sheets)
    );
}

pub fn assert_same_odds(found: &battle_analysis::Odds, expected: &naive::Odds, sheets: &Sheets) {
    let (chances, draws) = (found.chances, found.chances.draws());
    let pairs = [
        (chances.wins[0], expected.wins[0], "first"),
        (chances.wins[1], expected.wins[1], "second"),
        (draws.both_fall, expected.both_fall, "both fall"),
        (draws.time_up, expected.time_up, "time up"),
        (draws.endless + chances.undecided, expected.endless + expected.undecided, "the rest"),
    ];
    pairs.iter().for_each(|&(a, b, what)| assert_close(a, b, 2e-11, what, sheets));
    // What is solved directly has no levels.
    let levels = if found.late.chance() > 0.0 { found.knockouts.len() } else { usize::MAX };
    for (level, wins) in expected.wins_by_level.iter().enumerate().take(levels) {
        let own = found.knockouts.get(level).unwrap_or(&[0.0; 2]);
        (0..2).for_each(|side| assert_close(own[side], wins[side], 2e-11, "by level", sheets));
    }
    let ended = 1.0 - expected.endless - expected.undecided;
    if ended < 1e-3 {
        return;
    }
    assert_close(
        found.mean_levels().unwrap(),
        expected.mean_levels.unwrap(),
        1e-5,
        "levels",
        sheets,
    );
    assert_close(found.mean_rounds.unwrap(), expected.mean_rounds.unwrap(), 1e-5, "rounds", sheets);
    for (own, spread) in found.final_hp.iter().zip(&expected.final_hp) {
        for (&hp, chance) in spread {
            let found = own.iter().find(|(at, _)| i64::from(*at) == hp).map_or(0.0, |(_, p)| *p);
            assert_close(found, chance * ended, 1e-10, "final HP", sheets);
        }
    }
}

#[test]
fn whole_fights_match_the_naive_interpreter() {
    let (mut compared, mut endless) = (0, 0);
    for sheets in books(1, 250) {
        let (fight, plain) = both(&sheets);
        let Some(expected) = plain.odds(MAX_NODES) else { continue };
        let found = analysis::odds(&fight, &OddsOptions::default()).unwrap();
        assert_same_odds(&found, &expected, &sheets);
        assert!(found.chances.undecided <= 1e-12, "{found:?}\n{}", shown(&sheets));
        (compared, endless) = (compared + 1, endless + usize::from(expected.endless > 0.0));
    }
    assert!(compared > 200 && endless > 3, "only {compared} were compared, {endless} endless");
}

#[test]
fn the_first_levels_match_as_floats_as_fractions_and_position_by_position() {
    for (sheets, level) in books(2, 150).zip((0..7).cycle()) {
        let (fight, plain) = both(&sheets);
        let Some(expected) = plain.odds_within(level as usize, MAX_NODES) else { continue };
        let (mut options, mut question) =
            (OddsOptions::default(), battle_solve::Options::default());
        (options.within, question.within) = (Some(level), Some(level));
        assert_same_odds(&analysis::odds(&fight, &options).unwrap(), &expected, &sheets);
        let exact = analysis::exact_odds(&fight, &options).unwrap();
        let stepwise = battle_solve::odds(&fight, &question).unwrap().chances;
        for side in 0..2 {
            assert_close(exact.wins[side].to_f64(), expected.wins[side], 1e-13, "exact", &sheets);
            assert_close(stepwise.wins[side], expected.wins[side], 1e-12, "as a game", &sheets);
        }
        assert_close(exact.undecided.to_f64(), expected.undecided, 1e-13, "cut off", &sheets);
    }
}

#[test]
fn fractions_match_floats_wherever_the_fight_is_finite() {
    let mut options = OddsOptions::default();
    options.limits.max_work = 20_000_000;
    let mut compared = 0;
    for sheets in books(3, 80) {
        let (fight, _) = both(&sheets);
        let Ok(exact) = analysis::exact_odds(&fight, &options) else { continue };
        let found = analysis::odds(&fight, &OddsOptions::default()).unwrap().chances;
        let pairs = [
            (&exact.wins[0], found.wins[0]),
            (&exact.draw, found.draw),
            (&exact.time_up, found.draws().time_up),
        ];
        pairs.iter().for_each(|(a, b)| assert_close(a.to_f64(), *b, 2e-12, "a fraction", &sheets));
        compared += 1;
    }
    assert!(compared > 40, "only {compared} were compared");
}

#[test]
fn a_coarse_tolerance_or_little_work_still_gives_true_bounds() {
    for sheets in books(4, 80) {
        let (fight, plain) = both(&sheets);
        let Some(truth) = plain.odds(MAX_NODES) else { continue };
        for (tolerance, max_work) in
            [(0.3, u64::MAX), (1e-3, u64::MAX), (1e-12, 30_000), (1e-12, 300_000)]
        {
            let mut options = OddsOptions::default();
            (options.tolerance, options.limits.max_work) = (Some(tolerance), max_work);
            options.method = Method::Exact;
            let found = analysis::odds(&fight, &options).unwrap().chances;
            let all = found.wins[0] + found.wins[1] + found.draw + found.undecided;
            assert_close(all, 1.0, 1e-12, "the sum", &sheets);
            for (low, true_one) in [
                (found.wins[0], truth.wins[0]),
                (found.wins[1], truth.wins[1]),
                (found.draws().endless, truth.endless),
            ] {
                let half = found.undecided / 2.0;
                assert_close(low + half, true_one, half + 2e-11, "a bound", &sheets);
            }
        }
    }
}

/// What both interpreters show of a node.
type Look = (Vec<i64>, Option<usize>, RBig);

fn own_look(fight: &Encounter, position: &Position, chance: &Probability) -> Look {
    let hp = (0..fight.fighters().len()).map(|fighter| fight.hp(position, fighter).into());
    let ends = [End::Win(Side::A.into()), End::Win(Side::B.into()), End::Tie, End::TimeUp];
    (
        hp.collect(),
        ends.iter().position(|&end| Some(end) == position.end()),
        chance.as_ratio().clone(),
    )
}

fn naive_look((node, chance): &(Node, RBig)) -> Look {
    let ends = [Ending::Win(0), Ending::Win(1), Ending::BothFall, Ending::TimeUp];
    (node.hp(), ends.into_iter().position(|end| Some(end) == node.ending()), chance.clone())
}

/// The nodes of each level with their chances, for as long as they are few.
fn naive_levels(plain: &naive::Book) -> Vec<Vec<(Node, RBig)>> {
    let levels = std::iter::successors(Some(plain.roots()), |above: &Vec<(Node, RBig)>| {
        let below = above.iter().flat_map(|(node, p)| {
            plain.children(node).into_iter().map(move |(child, q)| (child, p * q))
        });
        Some(below.take(1501).collect())
    });
    levels.take(7).take_while(|level| level.len() <= 1500).collect()
}

#[test]
fn the_tree_matches_node_for_node() {
    let limits = &Limits::default();
    for sheets in books(5, 150) {
        let (fight, plain) = both(&sheets);
        let levels = naive_levels(&plain);
        let Some(last) = levels.len().checked_sub(1).map(|last| last as u32) else { continue };
        let look = |it: LayerNode| own_look(&fight, it.node.position().unwrap(), &it.probability);
        let nodes = battle_search::layer(&fight, last, Leaves::LastLevel, limits)
            .unwrap()
            .map(Result::unwrap);
        let mut found: Vec<_> = nodes.map(look).collect();
        let mut expected: Vec<_> = levels[last as usize].iter().map(naive_look).collect();
        found.sort();
        expected.sort();
        assert!(found == expected, "level {last}: {found:?}\n{expected:?}\n{}", shown(&sheets));

        let widths: Vec<_> = levels.iter().map(|level| UBig::from(level.len())).collect();
        let counted = battle_search::count(&fight, last, limits).unwrap();
        assert_eq!(counted.into_iter().map(|level| level.nodes).collect::<Vec<_>>(), widths);
        for order in [Order::BreadthFirst, Order::DepthFirst] {
            let graph = battle_search::graph_for_walk(&fight, last, order, None, limits).unwrap();
            let mut visited = vec![UBig::ZERO; levels.len()];
            Walk::new(&graph, order, limits)
                .unwrap()
                .for_each(|node| visited[node.level as usize] += 1_u8);
            assert_eq!(visited, widths, "{order:?}\n{}", shown(&sheets));
        }

        let by_hp = |looks: Vec<Look>| {
            let mut sums = BTreeMap::<_, RBig>::new();
            looks
                .into_iter()
                .for_each(|(hp, end, chance)| *sums.entry((hp, end)).or_default() += chance);
            sums
        };
        let merged = battle_search::merged_layer(&fight, last, Leaves::LastLevel, limits).unwrap();
        assert_eq!(by_hp(merged.map(Result::unwrap).map(look).collect()), by_hp(expected));
    }
}

#[test]
fn the_easiest_win_is_the_likeliest_of_the_shortest() {
    let mut compared = 0;
    for sheets in books(6, 120) {
        let (fight, plain) = both(&sheets);
        let levels = naive_levels(&plain);
        for side in Side::BOTH {
            let wins = |level: &Vec<(Node, RBig)>| -> Vec<RBig> {
                let won = level
                    .iter()
                    .filter(|(node, _)| node.ending() == Some(Ending::Win(side as usize)));
                won.map(|(_, chance)| chance.clone()).collect()
            };
            let mut limits = Limits::default();
            limits.max_work = 50_000_000;
            let found =
                battle_search::find_win(&fight, side, Tie::MostProbable, Details::With, &limits);
            let first = levels.iter().map(wins).enumerate().find(|(_, wins)| !wins.is_empty());
            match (found, first) {
                (Ok(win), Some((level, wins))) => {
                    let path =
                        win.steps.iter().fold(win.root.chance.clone(), |p, step| &p * &step.chance);
                    let all = win.all.clone().unwrap();
                    let total = wins.iter().fold(RBig::ZERO, |sum, chance| sum + chance);
                    assert_eq!(
                        (
                            win.steps.len(),
                            path.as_ratio(),
                            win.probability.as_ratio(),
                            all.sequences,
                            all.probability.as_ratio()
                        ),
                        (
                            level,
                            wins.iter().max().unwrap(),
                            path.as_ratio(),
                            wins.len().into(),
                            &total
                        ),
                        "{}",
                        shown(&sheets)
                    );
                    assert_eq!(win.steps.last().unwrap_or(&win.root).node.winner(), Some(side));
                    compared += 1;
                }
                (Ok(win), None) => assert!(win.steps.len() >= levels.len(), "{}", shown(&sheets)),
                (Err(WinError::Never(_)), None) => {
                    let wins = plain.odds_within(30, MAX_NODES).map_or(0.0, |odds| odds.wins[side]);
                    assert_eq!(wins, 0.0, "{}", shown(&sheets));
                }
                // No win is in sight, and the search for a later one had little work.
                (Err(WinError::Refused(Error::TooLarge { .. })), None) => {}
                (Err(error), _) => panic!("{error}\n{}", shown(&sheets)),
            }
        }
    }
    assert!(compared > 60, "only {compared} were compared");
}

#[test]
fn the_odds_from_each_root_average_to_the_whole() {
    for sheets in books(7, 60) {
        let (fight, plain) = both(&sheets);
        let Some(expected) = plain.odds(MAX_NODES) else { continue };
        let roots = fight.roots(&Limits::default()).unwrap();
        let below = roots.iter().flat_map(|root| {
            match fight.children(&root.position, &Limits::default()).unwrap() {
                none if none.is_empty() => vec![(root.position.clone(), root.chance.to_f64())],
                some => some
                    .into_iter()
                    .map(|c| (c.position, (&c.chance * &root.chance).to_f64()))
                    .collect(),
            }
        });
        let (positions, chances): (Vec<_>, Vec<_>) = below.unzip();
        let nodes: Vec<_> = positions.into_iter().map(Into::into).collect();
        let found =
            analysis::odds_from(&fight, &nodes, 1e-9, Effort::Full, &Limits::default()).unwrap();
        for side in 0..2 {
            let mean =
                found.iter().zip(&chances).map(|(odds, chance)| odds.wins[side] * chance).sum();
            assert_close(mean, expected.wins[side], 2e-9, "the mean", &sheets);
        }
    }
}

#[test]
fn the_general_engine_matches_the_duels_solvers() {
    for duel in duels(8, 150, Size { attacks: 3, hp: 9, capped: false }) {
        let battle = duel.battle();
        assert_eq!(
            Book::from(&battle).encounter().unwrap().as_duel().map(|b| b.start()),
            Some(battle.start())
        );
        let (fight, mut options) =
            (Book::from(&battle).encounter().unwrap(), OddsOptions::default());
        options.has_no_shortcuts = true;
        let found = analysis::odds(&fight, &options).unwrap();
        let expected = analysis::odds(&fight, &OddsOptions::default()).unwrap();
        let near = |a: f64, b: f64, within: f64| {
            assert!((a - b).abs() <= within, "{found:?}\n{expected:?}\n{duel:?}")
        };
        (0..2).for_each(|side| near(found.chances.wins[side], expected.chances.wins[side], 3e-12));
        near(found.chances.draw, expected.chances.draw, 3e-12);
        if expected.chances.draw < 0.999 {
            near(found.mean_levels().unwrap(), expected.mean_levels().unwrap(), 1e-5);
            near(found.mean_rounds.unwrap(), expected.mean_rounds.unwrap(), 1e-5);
        }
    }
}
