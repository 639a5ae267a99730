//! The search for balance, aimed at either side.

use battle_analysis::{Axis, OddsOptions, Play, balance, odds};
use battle_core::{Battle, Book, Side};
use battle_report::{Format, Style, Subject, results};

use crate::naive::{Size, duels};

const TARGET: f64 = 0.456_789_123;

/// Holds the search to trying every value, and returns how many crossings it found by bisecting.
fn compare_with_every_value(side: Side, play: [Play; 2]) -> usize {
    let (mut options, mut bisected) = (OddsOptions::default(), 0);
    options.play = play;
    let duels = duels(9, 100, Size { attacks: 3, hp: 7, capped: false });
    for duel in duels.filter(|duel| duel.start.hp[1] < 30 && duel.max_pp.is_none()) {
        let book = Book::from(&duel.battle());
        for (name, range) in
            [("a.hp", 1..=14), ("a.pp", 0..=12), ("a.m0.damage", 0..=9), ("a.m0.accuracy", 40..=70)]
        {
            let axis = Axis::parse(&book, &format!("{name}={}..{}", range.start(), range.end()));
            let axis = axis.unwrap();
            let reaches = |value: u32| {
                let mut duel = duel.clone();
                match name {
                    "a.hp" => duel.start.hp[0] = value,
                    "a.pp" => duel.start.pp[0] = value.into(),
                    "a.m0.damage" => duel.moves[0][0].damage = (value, value),
                    _ => duel.moves[0][0].accuracy = 10 * value,
                }
                (value, odds(&duel.fight(), &options).unwrap().chances.wins[side] >= TARGET)
            };
            let tried: Vec<_> = range.clone().map(reaches).collect();
            let changes = tried.windows(2).filter(|pair| pair[0].1 != pair[1].1);
            let expected: Vec<_> = changes.map(|pair| pair[1].0).collect();

            let found =
                balance(&book, axis.address(), Some(&axis), side, TARGET, &options, || ()).unwrap();
            let mut values: Vec<_> = found
                .crossings
                .iter()
                .map(|c| c.below.value.to_f64().max(c.above.value.to_f64()) as u32)
                .collect();
            values.sort_unstable();
            assert_eq!(values, expected, "{name} {duel:?}");
            bisected += usize::from(found.is_monotone) * values.len();
        }
    }
    bisected
}

#[test]
fn balance_finds_what_trying_every_value_finds() {
    for side in Side::BOTH {
        let bisected = compare_with_every_value(side, [Play::Random; 2]);
        assert!(bisected > 15, "too few crossings: {bisected}");
    }
}

#[test]
fn so_it_does_for_the_foe_of_an_optimal_fighter() {
    let bisected = compare_with_every_value(Side::B, [Play::Optimal, Play::Random]);
    assert!(bisected > 3, "too few crossings: {bisected}");
}

#[test]
fn the_result_is_worded_for_the_side_that_was_aimed_at() {
    let (battle, options) = (Battle::builtin(), OddsOptions::default());
    let book = Book::from(&battle);
    let hp = book.address("pikachu.hp").unwrap();
    let found = balance(&book, &hp, None, Side::B, 0.5, &options, || ()).unwrap();
    let crossing = found.crossings[0];
    let values = [crossing.below, crossing.above].map(|trial| trial.value.to_f64());
    assert_eq!((found.side, values), (Side::B, [351.0, 350.0]));
    let fight = battle.encounter().unwrap();
    let subject = Subject::new(&fight, &options);
    let view = |format| results::balance(&subject, &hp, 0.5, &found, &Style::new(format)).unwrap();
    let text = view(Format::Text);
    assert!(text.contains("Blastoise's chance to win crosses 0.5 here:"), "{text}");
    assert!(text.contains("A higher value can only hurt Blastoise"), "{text}");
    let win = crossing.above.odds.chances.wins[Side::B];
    let json: serde_json::Value = serde_json::from_str(&view(Format::Json)).unwrap();
    assert_eq!((&json["for"], &json["above"]["win"]), (&"Blastoise".into(), &win.into()));
    assert!(view(Format::Csv).contains(&format!("above,350,{win},")));
}
