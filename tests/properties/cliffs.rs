//! What a fight costs turns on what it does, and not on how it was written.

use battle_analysis::{self as analysis, Method, Odds, OddsOptions, Play, Stop};
use battle_core::{Book, Encounter};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::naive::book as naive;

fn written(fighters: &str, moves: &str) -> Book {
    Book::from_csv("test", [("Fighters", fighters), ("Moves", moves)])
}

fn exactly(max_work: u64) -> OddsOptions {
    let mut options = OddsOptions::default();
    (options.method, options.limits.max_work) = (Method::Exact, max_work);
    options
}

fn settled(fight: &Encounter, max_work: u64) -> Option<Odds> {
    let odds = analysis::odds(fight, &exactly(max_work)).ok();
    odds.filter(|odds| odds.stop == Stop::Settled && odds.chances.undecided < 1e-11)
}

/// The odds, and to within a tenth the least work that settles them.
fn solved(fight: &Encounter) -> (Odds, u64) {
    let (mut too_little, mut enough) = (1_000, 2_000_000_000);
    let odds = settled(fight, enough).unwrap();
    while enough > too_little + too_little / 10 {
        let work = (too_little as f64 * enough as f64).sqrt() as u64;
        *(if settled(fight, work).is_some() { &mut enough } else { &mut too_little }) = work;
    }
    (odds, enough)
}

#[track_caller]
fn assert_same(found: &Odds, expected: &Odds, within: f64, case: &str) {
    let figures = |odds: &Odds| {
        let means = [odds.mean_levels(), odds.mean_rounds].map(|mean| mean.unwrap_or(0.0) / 1e4);
        [odds.chances.wins, [odds.chances.draw, odds.chances.undecided], means].concat()
    };
    let mut gaps = figures(found).into_iter().zip(figures(expected)).map(|(a, b)| (a - b).abs());
    assert!(
        gaps.all(|gap| gap <= within),
        "{case}\n{:?}\n{:?}",
        found.summary(),
        expected.summary()
    );
}

/// A `#` marks each amount of HP.
const FIGHTS: [(&str, &str); 4] = [
    (
        "Ann,60#\nBo,75#",
        "Ann,Jab,,,10,80,9#\n,Kick,,,25,60,14#\n,Rest,,,-60\nBo,Club,,,15,70,11#\n,Rest,,,-40",
    ),
    ("Ann,30#\nBo,34#", "Everyone,Hit,,,,d20 + 4 >= 12,d8 * 1#\n,Smash,,,,d20 >= 12,2d6 * 1#"),
    (
        "Ann,30#\nBo,40#",
        "Everyone,Hit,,,,75,d6 * 1#\nAnn,Potion,hp < 40%,2,,,,8#\nBo,Fury,rage > 1,,,60,9#\n\
         ,Roar,,,,,,,rage += 1",
    ),
    (
        "Ann,20#\nBo,20#",
        "Everyone,Hit,,,,80,d4 * 1#,,mana += 2\n,Bolt,mana >= 3,,,70,6#,,mana -= 3",
    ),
];

#[test]
fn an_edit_that_cannot_change_a_fight_changes_neither_its_odds_nor_its_cost() {
    for (fighters, moves) in FIGHTS {
        let book = |scale: &str, more: &str| {
            let fighters = format!("Fighter,HP\n{fighters}{more}");
            let moves = format!("Fighter,Move,When,Uses,Cost,Accuracy,Damage,Heal,Effect\n{moves}");
            written(&fighters.replace('#', scale), &moves.replace('#', scale))
        };
        let with = |cells: &[(&str, &str)]| {
            cells.iter().fold(book("", ""), |book, (cell, text)| book.with(cell, text).unwrap())
        };
        let first = moves.split(',').nth(1).unwrap();
        let when = format!("ann.{first}.when");
        let others: String = (0..1000).map(|at| format!("\nExtra {at},5")).collect();
        let noted = format!("Fighter,HP,Notes\n{}", fighters.replace('#', ",see above"));
        let mut edits = vec![
            ("a side's name", with(&[("ann.side", "Home")])),
            ("an always-true When", with(&[(&when, "hp > 0")])),
            ("another", with(&[(&when, "foes > 0 and round >= 1")])),
            ("a cap on PP", with(&[("ann.max_pp", "1000000")])),
            ("a thousandfold", book("000", "")),
            ("unused rows", book("", &others).between("Ann", "Bo").unwrap()),
        ];
        let all = format!("Fighter,Move,When,Uses,Cost,Accuracy,Damage,Heal,Effect\n{moves}");
        edits.push(("an unread column", written(&noted, &all.replace('#', ""))));
        for stat in ["rage", "mana"].into_iter().filter(|stat| moves.contains(stat)) {
            edits.push(("a cap", with(&[(&format!("bo.max_{stat}"), "100000")])));
        }

        let (expected, work) = solved(&book("", "").encounter().unwrap());
        for (edit, book) in edits {
            let case = format!("{edit} in {moves}");
            let found = settled(&book.encounter().unwrap(), work + work / 2);
            let found = found.unwrap_or_else(|| panic!("{case} takes over {work} and a half"));
            assert_same(&found, &expected, 3e-12, &case);
        }
    }
}

/// Two fighters who only strike, in all the ways that a book can say so.
fn plain_book(rng: &mut ChaCha8Rng) -> (String, String, String) {
    let mut pick = |options: &[&'static str]| *options.choose(rng).unwrap();
    let mut fighters = "Fighter,HP,AC,Initiative,PP,Max PP".to_owned();
    let mut moves =
        "Fighter,Move,When,Uses,Cost,FirstUsage,Hits,Roll,Accuracy,CritChance,Damage".to_owned();
    let max_pp = pick(&["4", "4", "500"]);
    for name in ["Ann", "Bo"] {
        let cells =
            [pick(&["5", "8", "11"]), pick(&["2", "3"]), pick(&["1", "2", "d3"]), "3", max_pp];
        fighters += &format!("\n{name},{}", cells.join(","));
        for (one, costs) in [("Jab", ["", "", "-1"]), ("Kick", ["", "1", "2"])] {
            let cells = [
                pick(&["", "", "hp > 0", "foe.hp >= 1", if one == "Jab" { "1" } else { "0" }]),
                pick(&["", "", "", "90"]),
                pick(&costs),
                pick(&["", "", "3"]),
                pick(&["", "", "2"]),
                "d4",
                pick(&["", "75", "roll >= foe.ac", "roll + d2 > 3"]),
                pick(&["", "25", "roll = 4"]),
                pick(&["2", "d3", "roll", "d4 - foe.ac / 2"]),
            ];
            moves += &format!("\n{name},{one},{}", cells.join(","));
        }
    }
    let rules = ["", "", "First,random", "Rounds,25", "Rounds,400", "Refill,when-forced"];
    (fighters, moves, format!("Rule,Value\n{}", pick(&rules)))
}

#[test]
fn the_duels_that_stand_for_a_fight_have_its_odds() {
    let rng = &mut ChaCha8Rng::seed_from_u64(31);
    for _ in 0..120 {
        let (fighters, moves, rules) = plain_book(rng);
        let case = format!("{fighters}\n{moves}\n{rules}");
        let sheets = [("Fighters", fighters), ("Moves", moves), ("Rules", rules)];
        let fight = Book::from_csv("plain", sheets).encounter().unwrap();
        let duels = fight.duels().unwrap_or_else(|| panic!("{case}"));
        let mut options = exactly(u64::MAX / 16);
        if duels.last_level.is_none() && case.contains(",3,4\n") && rng.random_bool(0.5) {
            options.play[rng.random_range(0..2)] = Play::Optimal;
        }
        let found = analysis::odds(&fight, &options).unwrap();
        options.has_no_shortcuts = true;
        let within = if options.play == [Play::Random; 2] { 3e-12 } else { 3e-8 };
        assert_same(&found, &analysis::odds(&fight, &options).unwrap(), within, &case);
    }
}

#[test]
fn a_resource_that_grows_for_ever_is_cut_off_without_loss() {
    for (gain, cost, hp) in [(1, 1, 5), (2, 1, 6), (3, 2, 4), (1, 3, 5), (5, 1, 7)] {
        let fighters = format!("Fighter,HP,Mana\nAnn,{hp},{}\nBo,{hp},0", 9 * cost);
        let moves = format!(
            "Fighter,Move,When,Accuracy,Damage,Effect\nAnn,Rest,,,,mana += {gain}\n\
             ,Bolt,mana >= {cost},50,1,mana -= {cost}\nBo,Hit,,30,1,"
        );
        let sheets = vec![("Fighters".to_owned(), fighters), ("Moves".to_owned(), moves)];
        let fight = Book::from_csv("test", sheets.clone()).encounter().unwrap();
        let mut options = exactly(1 << 32);
        options.within = Some(70);
        let found = analysis::odds(&fight, &options).unwrap().chances;
        let expected = naive::Book::parse(&sheets).odds_within(70, 1_000_000).unwrap();
        assert!((found.wins[0] - expected.wins[0]).abs() < 1e-13, "{found:?} {sheets:?}");
    }
    // Mana never runs short, so the work is that of a fight with little of it.
    let moves = "Fighter,Move,Trigger,When,Accuracy,Damage,Effect\nEveryone,Staff,,,80,1d6,\n\
                 ,Bolt,,mana >= 5,70,2d8,mana -= 5\n,Focus,end,,,,mana += 5";
    let rich = written("Fighter,HP,Mana\nAnn,140,10\nBo,140,10", moves).encounter().unwrap();
    let odds = settled(&rich, 300_000_000).unwrap();
    assert!((odds.chances.wins[0] - 0.527791431327).abs() < 2e-12, "{:?}", odds.chances);
}

#[test]
fn a_slow_loop_is_solved_directly() {
    let slow = |hp: u32, more: &str| {
        let moves = format!(
            "Fighter,Move,When,Prefer,Target,Accuracy,Damage,Heal,Effect\n\
             Everyone,Hit,,,,80,d3\n,Cure,hp < 4,1,self,,,d4+3\n\
             Ann,Slip,hp = 4 and not frozen,,,1/3000000,9\n\
             Bo,Slip,hp = 5 and not frozen,,,1/7000000,9\n{more}"
        );
        written(&format!("Fighter,HP,Frozen\nAnn,{hp},0\nBo,{hp},0"), &moves).encounter().unwrap()
    };
    let freeze = "Ann,Trap,hp = 6,,,,,,frozen = 1 if chance(1/9000000); foe.frozen = frozen";
    for fight in [slow(7, ""), slow(9, ""), slow(8, freeze)] {
        let odds = settled(&fight, 2_000_000_000).unwrap();
        let exact = analysis::exact_odds(&fight, &exactly(1 << 40)).unwrap();
        assert!((odds.chances.wins[0] - exact.wins[0].to_f64()).abs() < 1e-12, "{exact:?}");
        assert!((odds.chances.draw - exact.draw.to_f64()).abs() < 1e-12, "{exact:?}");
        assert!(odds.mean_levels().unwrap() > 1e6 && odds.percentile(0.5).is_none());
        let rounds = odds.mean_levels().unwrap() / 2.0;
        assert!((odds.mean_rounds.unwrap() - rounds).abs() < 0.51, "{:?}", odds.summary());
    }
    // Each level ends the fight with the same chance, or now and then freezes it for good.
    let moves = "Fighter,Move,When,Accuracy,On Hit\nEveryone,Try,not frozen,1/10000000,\
                 frozen = 1 if 25%; foe.frozen = frozen; foe.hp = 0 if not frozen";
    let fight = written("Fighter,HP\nAnn,1\nBo,1", moves).encounter().unwrap();
    let odds = settled(&fight, 2_000_000_000).unwrap();
    assert!((odds.chances.draw - 0.25).abs() < 1e-12);
    assert!((odds.mean_levels().unwrap() / 1e7 - 1.0).abs() < 1e-8, "{:?}", odds.summary());
}

#[test]
fn a_length_is_not_given_while_undecided_fights_could_change_it() {
    let boss = Book::sample("boss").unwrap().encounter().unwrap();
    let whole = settled(&boss, 1 << 32).unwrap();
    let hurried = analysis::odds(&boss, &exactly(150_000_000)).unwrap();
    assert!((0.02..0.98).contains(&hurried.chances.undecided), "{:?}", hurried.chances);
    assert_eq!((hurried.mean_levels(), hurried.mean_rounds), (None, None));
    for share in [0.01, 0.1, 0.5, 0.9, 0.99] {
        assert!(
            hurried.percentile(share).is_none_or(|level| whole.percentile(share) == Some(level))
        );
    }
    assert_eq!(hurried.percentile(0.99), None);
}

#[test]
fn fighters_whose_blows_do_not_turn_on_hp_cost_the_sum_of_their_ranges() {
    let fight = |hp: u32| {
        let moves = "Fighter,Move,Trigger,When,Uses,Accuracy,Damage,Heal,Effect\n\
            Everyone,Hit,,,,75,2d6\nAnn,Bomb,,,2,60,3d6\nBo,Mend,start,,,,,,hp += 1";
        written(&format!("Fighter,HP\nAnn,{hp}\nBo,{hp}"), moves).encounter().unwrap()
    };
    let work = |hp| analysis::metered_odds(&fight(hp), &exactly(u64::MAX / 2)).unwrap().1;
    // Four times the HP is four times the levels, on each of which either HP has twice the values.
    let (small, large) = (work(250), work(1000));
    assert!(large < 8 * small, "{small} and {large}");
    // These last over a thousand levels.
    let longest = work(4000);
    assert!(longest < 10 * large, "{large} and {longest}");
}

#[test]
fn a_fight_of_thousands_of_levels_is_not_taken_for_a_stalemate() {
    let forecast = |heal: u32| {
        let moves = format!("Fighter,Move,Damage,Heal\nEveryone,Drain,2d6,{heal}");
        let fight = written("Fighter,HP\nAnn,8000\nBo,8000", &moves).encounter().unwrap();
        fight.forecast(None, 500_000_000, &Default::default()).work_per_fight
    };
    assert!(forecast(1) < 10_000_000, "{}", forecast(1));
    assert_eq!(forecast(12), u64::MAX);
}

#[test]
fn a_first_look_does_not_take_a_large_party_for_a_small_fight() {
    let fighters = "Fighter,Side,HP,AC,Bonus,Weapon\nAnn,Us,20,18,5,1d8+3\nBo,Us,14,14,5,1d6+3\nCy,Us,16,16,4,1d6+2\n\
        Di,Us,12,12,5,1d10\nOx,Them,30,13,5,1d12+3\nYak,Them,27,16,4,2d8+2\nElk,Them,18,13,4,2d4+2";
    let moves = "Fighter,Move,Target,Accuracy,Damage\n\"Ann, Bo, Cy, Di\",Cut,first foe,d20 + bonus >= foe.ac,weapon\n\
        \"Ox, Yak, Elk\",Gore,foe,d20 + bonus >= foe.ac,weapon";
    let fight = written(fighters, moves).encounter().unwrap();
    let forecast = fight.forecast(None, 500_000_000, &Default::default());
    assert!(forecast.work > 500_000_000, "{forecast:?}");
}
