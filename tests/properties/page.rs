//! What a page holds and what the studio is served, against the tree and the solvers.

use std::collections::HashMap;

use battle_analysis::{self as analysis, OddsOptions};
use battle_core::{Battle, Book, Encounter, Limits, Position, RBig, Turnout};
use battle_report::{Format, PageOptions, Style, page, views};
use serde_json::Value;

use super::best_play::options;
use crate::naive::book::{self as naive, random::books};
use crate::naive::{Size, duels};

pub const PLAYS: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

pub fn data(page: &str) -> Value {
    let data = page.split_once(r#"id="graph">"#).unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The chance of each outcome of some moves.
fn chances<'a>(moves: impl Iterator<Item = &'a Value>) -> Vec<f64> {
    let of = |one: &'a Value| {
        let share = number(&one["share"][0]);
        list(&one["outcomes"]).iter().map(move |outcome| share * number(&outcome["chance"][0]))
    };
    moves.flat_map(of).collect()
}

pub fn asked(optimal: [bool; 2]) -> PageOptions {
    let mut asked = PageOptions::default();
    asked.play = options(optimal).play;
    asked
}

/// Checks that the odds from the start are the headline's, that those from each position are the
/// mean of its children's, and that each story ends as it should. Returns how many means it took.
fn check(page: &str, case: &str) -> usize {
    let graph = data(page);
    let (vertices, mut means) = (list(&graph["vertices"]), 0);
    let wins = |vertex: &Value, side: usize| number(&vertex[2][side]).max(0.0) / 1e6;
    for side in 0..2 {
        let headline = number(&graph["odds"]["chances"][side]["value"]);
        assert!((wins(&vertices[0], side) - headline).abs() < 2e-6, "{case}");
        for vertex in vertices.iter().filter(|vertex| !list(&vertex[3]).is_empty()) {
            let chances = chances(list(&vertex[3]).iter().map(|one| &graph["moves"][index(one)]));
            let edges = chances.iter().zip(list(&vertex[4])).filter(|(chance, _)| **chance > 0.0);
            let mean: f64 = edges.map(|(p, to)| p * wins(&vertices[index(to)], side)).sum();
            assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{vertex} {case}");
            assert!((mean - wins(vertex, side)).abs() < 3e-6, "{mean} for {vertex} {case}");
            means += 1;
        }
    }
    let last = |story: &Value| {
        let steps = story["path"].as_array()?.iter();
        Some(steps.fold(&vertices[0], |vertex, step| &vertices[index(&vertex[4][index(step)])]))
    };
    let stories = list(&graph["stories"]);
    let is_over = |vertex: &Value| graph["statuses"][index(&vertex[1])]["isOver"] == true;
    assert!(last(&stories[0]).is_none_or(is_over), "{case}");
    for side in 0..2 {
        let win = last(&stories[1 + side]);
        assert!(win.is_none_or(|it| is_over(it) && wins(it, side) == 1.0), "{case}");
        assert!(win.is_some() || wins(&vertices[0], side) < 0.001, "no win for {side}: {case}");
    }
    let endless = list(&graph["odds"]["draws"]).iter().find(|draw| draw["label"] == "Never ends");
    if endless.is_some_and(|draw| number(&draw["chance"]["value"]) > 0.01) {
        let stuck = last(stories.get(3).unwrap_or_else(|| panic!("not stuck: {case}"))).unwrap();
        assert!(!is_over(stuck) && wins(stuck, 0) + wins(stuck, 1) == 0.0, "{case}");
    }
    means
}

#[test]
fn a_duels_page_agrees_with_itself_under_every_play() {
    let (style, mut means) = (Style::new(Format::Text), 0);
    let all = duels(41, 80, Size { attacks: 3, hp: 7, capped: false });
    for (duel, optimal) in all.zip(PLAYS.into_iter().cycle()) {
        let page = page(&Book::from(&duel.battle()), &asked(optimal), &style).unwrap();
        means += check(&page, &format!("{optimal:?} {duel:?}"));
    }
    assert!(means > 1000, "{means}");
}

/// Random books whose positions are few.
pub fn small_sheets(seed: u64, count: usize) -> impl Iterator<Item = naive::Sheets> {
    books(seed, count)
        .filter(|sheets| naive::Book::parse(sheets).contest([true; 2], 150).is_whole())
}

fn small_books(seed: u64, count: usize) -> impl Iterator<Item = (Book, String)> {
    let small = small_sheets(seed, count);
    small.map(|sheets| (Book::from_csv("random", sheets.clone()), format!("{sheets:?}")))
}

#[test]
fn a_books_page_agrees_with_itself_under_every_play() {
    let (style, mut means) = (Style::new(Format::Text), 0);
    for ((book, case), optimal) in small_books(42, 60).zip(PLAYS.into_iter().cycle()) {
        // Without some move, a small fight can be one that never settles. A tenth of the limit must
        // still solve each fight, or its page would be simulated.
        let mut asked = asked(optimal);
        asked.limits.max_work = 100_000_000;
        let page = page(&book, &asked, &style).unwrap();
        means += check(&page, &format!("{optimal:?} {case}"));
    }
    assert!(means > 300, "{means}");
}

#[test]
fn moves_with_crits_told_apart_add_up_to_the_trees_children() {
    let (limits, mut crits) = (Limits::default(), 0);
    for sheets in books(43, 120) {
        let fight = Book::from_csv("random", sheets.clone()).encounter().unwrap();
        let mut position = fight.opening().clone();
        for step in 0..6 {
            let Ok(children) = fight.children(&position, &limits) else { break };
            let gambits = fight.gambits(&position, &limits).unwrap();
            let mut outcomes = gambits.iter().flat_map(|gambit| &gambit.outcomes);
            let is_in_parts = outcomes.any(|it| fight.is_under_way(&it.step.position));
            if children.is_empty() || is_in_parts || gambits.iter().any(|it| it.is_sampled) {
                break;
            }
            let mut left = HashMap::<&Position, RBig>::new();
            for child in &children {
                *left.entry(&child.position).or_default() += child.chance.as_ratio();
            }
            for gambit in &gambits {
                let share = &gambit.shares[0] * &gambit.shares[1];
                for Turnout { step: outcome, is_crit, .. } in &gambit.outcomes {
                    *left.entry(&outcome.position).or_default() -=
                        (&share * &outcome.chance).as_ratio();
                    crits += usize::from(*is_crit);
                }
            }
            assert!(left.values().all(RBig::is_zero), "{sheets:?}");
            position = children[step % children.len()].position.clone();
        }
    }
    assert!(crits > 20, "{crits}");
}

/// The odds from a position are the mean of its children's, and the best move is worth the most.
fn check_outlooks(fight: &Encounter, case: &str) -> usize {
    let (mut scripted, mut path, mut advised) = (OddsOptions::default(), Vec::new(), 0);
    scripted.limits.max_work = 100_000_000;
    let outlook = |path: &[usize]| views::outlook(fight, path, &scripted).unwrap();
    let win = |path: &[usize]| number(&outlook(path)["chances"][0]["value"]);
    assert!((win(&[]) - analysis::odds(fight, &scripted).unwrap().chances.wins[0]).abs() < 1e-9);
    for step in 0..3 {
        let node = views::node(fight, &path, &scripted.limits).unwrap();
        let chances = chances(list(&node["moves"]).iter());
        if chances.is_empty() || chances.len() > 8 {
            break;
        }
        let after = |outcome| [&path[..], &[outcome]].concat();
        let mean: f64 = chances.iter().enumerate().map(|(at, p)| p * win(&after(at))).sum();
        assert!((mean - win(&path)).abs() < 1e-8, "{path:?} {case}");
        assert!(views::node(fight, &after(chances.len()), &scripted.limits).is_err());
        if let Some(best) = outlook(&path)["best"].as_array() {
            let shares: f64 = best.iter().map(|one| number(&one["share"])).sum();
            assert!(
                best.len() == list(&node["moves"]).len() && (shares - 1.0).abs() < 1e-9,
                "{case}"
            );
            advised += 1;
        }
        path.push(step % chances.len());
    }
    advised
}

#[test]
fn the_odds_from_any_position_are_the_mean_of_its_childrens() {
    let duels = duels(44, 12, Size { attacks: 3, hp: 6, capped: false });
    let duels = duels.map(|duel| (Book::from(&duel.battle()), format!("{duel:?}")));
    let all = duels.chain(small_books(45, 40));
    let advised: usize =
        all.map(|(book, case)| check_outlooks(&book.encounter().unwrap(), &case)).sum();
    assert!(advised > 10, "{advised}");
}

/// The chance of the likeliest way to a win for `side`, by trying all that could beat `best`.
fn likeliest(
    battle: &Battle,
    (state, level): (battle_core::State, u32),
    chance: f64,
    side: usize,
    best: &mut f64,
) {
    if state.winner().is_some_and(|winner| winner as usize == side) {
        *best = best.max(chance);
    }
    for (branch, next) in battle.children(state, level) {
        if chance * branch.chance_f64() > *best && level < 30 {
            likeliest(battle, (next, level + 1), chance * branch.chance_f64(), side, best);
        }
    }
}

#[test]
fn no_win_is_likelier_than_one_that_is_called_the_likeliest() {
    let mut proved = 0;
    for duel in duels(46, 40, Size { attacks: 2, hp: 5, capped: false }) {
        let battle = duel.battle();
        let attacks = battle_core::Side::BOTH.map(|side| battle.fighter(side).attacks()).concat();
        if attacks.iter().any(|attack| !attack.spec().crit_chance.is_zero()) {
            continue;
        }
        let graph = data(
            &page(&Book::from(&battle), &asked([false; 2]), &Style::new(Format::Text)).unwrap(),
        );
        for (side, story) in list(&graph["stories"])[1..3].iter().enumerate() {
            if story["path"].is_null() || story["caption"].as_str().unwrap().contains("found") {
                continue;
            }
            let (mut vertex, mut found) = (&graph["vertices"][0], 1.0);
            for step in list(&story["path"]).iter().map(index) {
                found *=
                    chances(list(&vertex[3]).iter().map(|one| &graph["moves"][index(one)]))[step];
                vertex = &graph["vertices"][index(&vertex[4][step])];
            }
            let mut best = found * 0.999;
            likeliest(&battle, (battle.start(), 0), 1.0, side, &mut best);
            assert!((best / found - 1.0).abs() < 1e-9, "{best} for {found}: {duel:?}");
            proved += 1;
        }
    }
    assert!(proved > 10, "{proved}");
}
