//! Rules for random books, against the odds by script and by best play.

use battle_analysis::{self as analysis, OddsOptions, Summary};
use battle_core::{Book, Side};

use crate::naive::book::{self as naive, random::books};

#[test]
fn rules_lie_between_the_script_and_best_play_and_in_a_duel_near_the_top() {
    let (mut duels, options) = (0, OddsOptions::default());
    for (sheets, side) in books(31, 110).zip(Side::BOTH.into_iter().cycle()) {
        let optimal = [side == Side::A, side == Side::B];
        if !naive::Book::parse(&sheets).contest(optimal, 300).is_whole() {
            continue;
        }
        let book = Book::from_csv("random", sheets.clone());
        let found = analysis::strategy(&book, side, 3, &options);
        let found = found.unwrap_or_else(|error| panic!("{error}\n{sheets:?}"));
        let worth = |odds: Summary| odds.chances.wins[side] - odds.chances.wins[side.foe()];
        let [scripted, ruled, best] = [found.scripted, found.by_rules, found.optimal].map(worth);
        assert!(found.rules.len() <= 3 && scripted <= ruled, "{found:?}\n{sheets:?}");
        // A script may pass where best play must move, and so may be the better.
        assert!(found.rules.is_empty() || ruled <= best + 1e-8, "{found:?}\n{sheets:?}");
        // Rules choose the move alone, so they cannot keep up where best play also picks targets.
        if book.encounter().unwrap().fighters().len() == 2 && best > scripted + 0.01 {
            assert!((ruled - scripted) / (best - scripted) > 0.75, "{found:?}\n{sheets:?}");
            duels += 1;
        }
    }
    assert!(duels >= 8, "only {duels} duels had a gap to close");
}
