//! Books with groups, reserves, reactions and cards: their mistakes, their limits and their starts.

use serde_json::json;

use super::{Desk, assert_near};

const TRIO: &str = "Fighter,Side,Count,HP\nAnn,Us,,4\nBo,Us,,4\nImp,Them,2,3";
const HEADINGS: &str = "Fighter,Move,Trigger,Target,Cards,Damage,Effect";

/// Three rows that all strike, with these further moves and rules.
fn trio(moves: &str, rules: &str) -> Desk {
    let desk = Desk::book(TRIO, &format!("{HEADINGS}\nEveryone,Hit,,,,d2,\n{moves}"));
    desk.write("own/rules.csv", &format!("Rule,Value\n{rules}"));
    desk
}

#[test]
fn a_mistake_is_told_with_its_cell_and_its_cure() {
    let timed = "Turns,timed\nDelay,10";
    for (moves, rules, problem, cure) in [
        ("Ann,Zap,,,,foes.hp,", "", "foes is a group, where one value", "sum(foes, it.hp)"),
        ("Ann,Zap,,,,Imp.hp,", "", "Imp is a group, where one value", "sum(Imp, it.hp)"),
        ("Ann,Zap,,,,team,", "", "team is a group, where one value", "count(team, it.hp > 0)"),
        ("Ann,Zap,,,,Bo,", "", "Bo is a fighter, where one value", "Bo.hp"),
        ("Ann,Zap,,,,Anne.hp,", "", "Anne names nobody", "did you mean Ann?"),
        ("Ann,Zap,,,,,Imps.hp -= 1", "", "Imps names nobody", "did you mean Imp?"),
        ("Ann,Zap,,,,it.hp,", "", "it names nobody", "count(foes"),
        ("Ann,Zap,,,,\"sum(foes, it)\",", "", "it is a fighter here", "it.hp"),
        ("Ann,Zap,,,,sqr(4),", "", "no function or sheet called \"sqr\"", "did you mean sqrt?"),
        (
            "Ann,Zap,,,,,\"hp = \"\"low\"\"\"",
            "",
            "hp holds numbers, and this is text",
            "use another",
        ),
        (
            "Ann,Zap,,,,mood,\"mood = \"\"sad\"\"; mood += 1\"",
            "",
            "mood holds numbers",
            "never both",
        ),
        (
            "Ann,Brace,hit,,,,then Zap\n,Zap,then,,,1,again",
            "",
            "a reaction can reach",
            "write then",
        ),
        ("Ann,Tag,,reserve,,,swap", timed, "timed turns have no order", "in_reserve = 0"),
        ("Ann,Tag,,ally,,,swap", "", "never in reserve here", "Target is reserve"),
        ("Ann,Zap,,,3,1,", "", "nothing draws Ann's cards", "draw 5"),
        ("Ann,Zap,,,60,1,draw 1\n,Zip,,,41,1,", "", "past the limit of 100 in a deck", "use fewer"),
        ("Ann,Zap,,,,1,exhaust", "", "only in a card's move", "Cards"),
        ("Ann,Zap,,,2,1,draw 1; hand = 0", "", "hand cannot be assigned", "draw or discard"),
        ("Ann,Zap,,2 foe,,1,", "", "this is not a target", "2 strongest allies"),
        ("Ann,Zap,ally down,,,,hp += 1", "", "this is not a trigger", "after ally or foe"),
        ("Uss,Zap,,,,1,", "", "nobody called \"Uss\"", "did you mean Us?"),
    ] {
        let desk = trio(moves, rules);
        ["moves.csv", problem, cure].iter().for_each(|words| desk.fails("odds", 2, words));
    }
    for (rules, problem) in [
        ("Turns,timed", "timed turns need a Delay"),
        ("Delay,10", "Delay is only for timed turns"),
        ("Turns,timed\nDelay,10\nFirst,Ann", "nobody is put First"),
        ("Turns,timed\nDelay,10\nCasualties,end of round", "casualties are taken at once"),
    ] {
        ["rules.csv", problem].iter().for_each(|words| trio("", rules).fails("odds", 2, words));
    }
    let desk = trio("Ann,Zap,,,,Bo.hp,", "");
    desk.text("check");
    desk.fails("odds --fighters Ann,Them", 2, "Bo is not in this fight");
    desk.fails("odds --set imp.count=255", 2, "257 fighters are past the limit of 256");
    desk.fails("odds --set imp.count=0", 2, "Them has no fighters");
}

#[test]
fn a_start_may_be_a_formula_of_the_fighters_own_stats() {
    let fighters = "Fighter,Level,HP,Count,Rage,Max Rage\nAnn,3,2 + 1.5 * level,level - 1,hp / 4,level\nBo,1,9,,,";
    let moves = "Fighter,Move,Uses,Damage,Effect\nAnn,Hit,level * 2,rage,rage += 9\nBo,Hit,,1,";
    let desk = Desk::book(fighters, moves);
    let stats = &desk.json("part1 0")["nodes"][0]["stats"];
    assert_eq!(stats[1], json!({"HP": 6, "Rage": 1, "Hit uses": 6}), "{stats}");
    // The two deal 1 + 1, then 3 + 3, and then the first of them fells Bo, who has struck twice.
    assert_near(&desk.json("odds")["mean_levels"], 7.0, 1e-12);

    desk.fails("odds --set ann.level=d4", 2, "this is worked out once");
    desk.fails("odds --set ann.level=-2", 2, "this comes to -1");
    desk.fails("odds --set ann.level=hp", 2, "in a circle");
    desk.fails("odds --set ann.hp=foe.hp", 2, "only its own stats");
    // What was typed as hit points out of a maximum is no division.
    desk.fails("odds --set bo.hp=45/45", 2, "use a whole number");
}

#[test]
fn what_sets_itself_off_for_ever_is_an_endless_fight() {
    let pair = "Fighter,HP\nAnn,1\nBo,1";
    let revivals = "Everyone,Hit,,,,1,\n,Rise,fall,,,,hp = 1; foe.hp = 0";
    let reactions = "Everyone,Hit,,,,1,\n,Parry,hit,,,,incoming = 0; then Hit";
    let by_chance = "Everyone,Hit,,,,1,\n,Rise,fall,,,,hp = 1 if 50%; foe.hp = 0 if hp > 0";
    for moves in [revivals, reactions] {
        let desk = Desk::book(pair, &format!("{HEADINGS}\n{moves}"));
        assert_near(&desk.json("odds --method exact")["draws"]["endless"], 1.0, 1e-12);
        assert_near(&desk.json("odds")["draws"]["endless"], 1.0, 1e-12);
        assert_near(&desk.json("odds --method simulate --runs 3")["undecided"], 1.0, 0.0);
    }
    let desk = Desk::book(pair, &format!("{HEADINGS}\n{by_chance}"));
    assert_near(&desk.json("odds")["wins"][0], 2.0 / 3.0, 1e-11);
    // No level ever ends, so the tree has no node to show.
    Desk::book(pair, &format!("{HEADINGS}\n{revivals}")).fails("part1 1", 2, "for ever");
}

#[test]
fn a_fight_is_taken_up_with_a_hand_of_cards() {
    let desk = Desk::sample("deck");
    let last_turn = "odds --at hero.hp=1 --at worm.hp=17";
    // Bash and a Slash deal 8 + 9, and otherwise Chomp fells the Hero through any block.
    assert_near(&desk.json(&format!("{last_turn} --at hero.hand=Bash,Slash"))["wins"][0], 1.0, 0.0);
    assert_near(
        &desk.json(&format!("{last_turn} --at hero.hand=Slash,Slash,Guard"))["wins"][0],
        0.0,
        0.0,
    );
    // Bellow gives one more turn, against 6 block. With no Slash in the deck, it deals 8.
    let spent =
        "--at hero.hand= --at hero.discard=Slash,Slash,Slash,Slash,Slash --at worm.intent=Bellow";
    for (hp, wins) in [(2, 1.0), (3, 0.0)] {
        let odds = desk.json(&format!("odds --at hero.hp=1 --at worm.hp={hp} {spent} --within 4"));
        assert_near(&odds["wins"][0], wins, 0.0);
    }
    desk.fails(last_turn, 2, "Hero is to pick, and its hand is not given");
    desk.fails("odds --at hero.hand=Bash,Bash", 2, "Hero has only 1 of the card Bash");
    desk.fails("odds --at hero.hand=Bosh", 2, "Bash");
}

#[test]
fn a_book_keeps_its_own_meaning_of_a_new_word() {
    let fighters = "Fighter,HP,Hand,Team Size,Wait,Sum\nAnn,9,2,1,1,0\nBo,9,0,0,0,0";
    let moves = "Fighter,Move,Cards,Damage,Effect\nBo,Crush,,9,\n\
                 Ann,Hit,3,\"hand + wait + move.cards + Sqrt(1, 1) + d2 - 1\",draw = 1; swap += draw; sum = swap";
    let desk = Desk::book(fighters, moves);
    desk.write("own/sqrt.csv", "Row,1\n1,2");
    assert_near(&desk.json("odds --first ann")["wins"][0], 0.5, 0.0);
}

#[test]
fn every_command_answers_on_every_party_sample() {
    for name in ["armies", "volley", "deck", "bench", "necromancer", "doubles"] {
        let desk = Desk::sample(name);
        let (first, few) = (desk.read("own/fighters.csv"), "--method simulate --runs 200");
        let first = first.lines().nth(1).and_then(|row| row.split(',').next()).unwrap();
        let sum = |level: u32| {
            let nodes = desk.json(&format!("part1 {level} --leaves"))["nodes"].take();
            nodes
                .as_array()
                .unwrap()
                .iter()
                .map(|node| node["probability"].as_f64().unwrap())
                .sum::<f64>()
        };
        assert_near(&json!(sum(1)), 1.0, 1e-9);
        let counted = desk.json("count 1")["levels"][1]["total"].take();
        assert_eq!(json!(desk.json("part2 1 dfs")["nodes"].to_string()), counted, "{name}");
        desk.prints("tree 1", first);
        desk.prints(&format!("sweep --vary {first}.hp=2..3 {few}"), first);
        for format in ["text", "csv"] {
            desk.write("answer.txt", &desk.text(&format!("part1 1 --format {format}")));
            desk.prints("verify part1 1 answer.txt", "right");
        }
    }
}

#[test]
fn the_page_of_an_army_has_solved_odds_from_its_positions() {
    let page = Desk::sample("armies").text("report -o -");
    assert!(page.contains(r#""runs":null"#) && !page.contains(r#""runs":2000"#));
}
