//! Rules for random books, against the odds by script and by best play.

use battle_analysis::{OddsOptions, Summary, book};
use battle_core::{Book, Side};

use crate::naive::book::{self as naive, random::books};

#[test]
fn rules_lie_between_the_script_and_best_play_and_mostly_near_the_top() {
    let (mut shares, options) = (Vec::new(), OddsOptions::default());
    for (sheets, side) in books(31, 150).zip(Side::BOTH.into_iter().cycle()) {
        let optimal = [side == Side::A, side == Side::B];
        if !naive::Book::parse(&sheets).contest(optimal, 300).is_whole() {
            continue;
        }
        let found = book::strategy(&Book::from_csv("random", sheets.clone()), side, 3, &options);
        let found = found.unwrap_or_else(|error| panic!("{error}\n{sheets:?}"));
        let worth = |odds: Summary| odds.chances.wins[side] - odds.chances.wins[side.foe()];
        let [scripted, ruled, best] = [found.scripted, found.by_rules, found.optimal].map(worth);
        assert!(found.rules.len() <= 3 && scripted <= ruled, "{found:?}\n{sheets:?}");
        // A script may pass where best play must move, and so may be the better.
        assert!(found.rules.is_empty() || ruled <= best + 1e-8, "{found:?}\n{sheets:?}");
        shares.extend((best > scripted + 0.01).then(|| (ruled - scripted) / (best - scripted)));
    }
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!(shares.len() >= 8 && mean > 0.8, "{shares:?}");
}
