//! A book means what its writer meant, or says why it cannot.
//!
//! In most of these the first fighter has one turn, after which it is sure to be felled.

use super::{Desk, assert_near};

const PAIR: &str = "Fighter,HP\nAnn,10\nBo,10";

#[track_caller]
fn wins(fighters: &str, moves: &str, chance: f64) {
    assert_near(&Desk::book(fighters, moves).json("odds")["wins"][0], chance, 1e-9);
}

#[track_caller]
fn refused(fighters: &str, moves: &str, words: &[&str]) {
    let desk = Desk::book(fighters, moves);
    words.iter().for_each(|words| desk.fails("odds", 2, words));
}

/// Moves in which Ann strikes once, with these cells under these headings.
fn strike(headings: &str, cells: &[&str]) -> String {
    let cells: Vec<_> =
        cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
    format!("Fighter,Move,Damage,{headings}\nAnn,Hit,{}\nBo,Crush,99", cells.join(","))
}

fn damage(formula: &str) -> String {
    strike("", &[formula])
}

/// It wins 1 time in 2 if the test holds, and otherwise never.
fn doubled_if(test: &str) -> String {
    damage(&format!("if({test}, 2, 1) * d8"))
}

#[test]
fn a_word_in_a_column_of_text_is_text_even_if_it_names_a_stat() {
    let poisoner = "Fighter,Move,Damage,On Hit\nBo,Fang,99,foe.poison = 1\nAnn,Beam,";
    let typed = "Fighter,HP,Type\nAnn,10,Psychic\nBo,10,Poison";
    wins(typed, &format!("{poisoner}\"if(foe.type = \"\"Poison\"\", 2, 1) * d8\""), 0.5);
    let desk = Desk::book(typed, &format!("{poisoner}\"d8 * Types(type, foe.type)\""));
    desk.write("own/types.csv", "Type,Psychic,Poison\nPsychic,0.5,2\nPoison,1,0.5");
    assert_near(&desk.json("odds")["wins"][0], 0.5, 1e-12);

    for word in ["Fire", "Round", "HP", "Fire/Ice", "d6", "True", "3"] {
        let fighters = format!("Fighter,HP,Type,Fire\nAnn,10,Water,0\nBo,10,{word},3");
        wins(&fighters, &doubled_if(&format!("foe.type = \"{word}\"")), 0.5);
    }
    let elements = |own| strike("Element", &["if(move.element = foe.weakness, 2, 1) * d8", own]);
    for weakness in ["Holy", "Fire"] {
        let fighters =
            format!("Fighter,HP,Weakness,Fire,Ice\nAnn,10,{weakness},0,0\nBo,10,Ice,0,0");
        wins(&fighters, &elements("Fire"), 0.0);
        wins(&fighters, &elements("Ice"), 0.5);
    }
    let by_let = strike("Effect", &["0", "let kind = foe.type; foe.hp = 0 if kind = \"Fire\""]);
    wins("Fighter,HP,Type,Fire\nAnn,10,Fire,1\nBo,10,Fire,3", &by_let, 1.0);
}

#[test]
fn a_word_in_a_column_of_numbers_is_still_the_stat() {
    let fighters = "Fighter,HP,Str,Dex,Bonus\nAnn,10,5,1,str\nBo,10,1,5,dex";
    wins(fighters, &damage("d8 + if(bonus = foe.bonus, bonus, 0)"), 0.5);
    // Nothing reads Bo's.
    wins("Fighter,HP,Str\nAnn,10,5\nBo,10,n/a", &damage("d8 + str"), 0.5);
}

#[test]
fn text_and_numbers_do_not_mix() {
    let armour = "Fighter,HP,Armour,Type\nAnn,10,3,Ice\nBo,10,none,";
    refused(armour, &doubled_if("foe.armour = 0"), &["\"none\" is text, where a number belongs"]);
    refused(armour, &doubled_if("type = hp"), &["this is a number, and is compared with text"]);
    wins(armour, &doubled_if("foe.type = \"\" and foe.type = 0 and type != 0"), 0.5);
    let alias = "Fighter,HP,Type,Element\nAnn,10,Ice,type\nBo,10,Ice,Fire";
    refused(alias, &doubled_if("element = foe.type"), &["cell D2", "(type) for the stat"]);
    wins(&alias.replace(",type", ",(type)"), &doubled_if("element = foe.type"), 0.5);
}

#[test]
fn a_chance_is_never_read_as_certain() {
    let finisher = |test: &str| strike("On Hit", &["5", &format!("foe.hp -= 5 if {test}")]);
    for (test, chance) in [("30%", 0.3), ("not 30%", 0.7), ("50% and 50%", 0.25), ("luck%", 0.3)] {
        wins("Fighter,HP,Luck\nAnn,10,30\nBo,10,0", &finisher(test), chance);
    }
    wins(PAIR, &damage("if(30%, 10, 0)"), 0.3);
    let stats = "Fighter,HP,Crit,Luck,Odds\nAnn,10,30%,30,0.3\nBo,10,5%,5,0.05";
    for (test, cure) in [
        ("crit", "chance(crit)"),
        ("odds", "chance(odds)"),
        ("1/3", "chance(1/3)"),
        ("luck * 1%", "chance(luck * 1%)"),
        ("30", "like 30%"),
        ("d6", "like d6 >= 5"),
        ("chance(30)", "chance(30%)"),
        ("chance(luck)", "chance(luck / 100)"),
        ("chance(luck + 5)", "chance((luck + 5) / 100)"),
        ("d100 <= crit", "chance(crit)"),
    ] {
        refused(stats, &finisher(test), &["cell D2", cure]);
    }
    for test in ["chance(crit)", "chance(odds)", "crit > 0 and crit > foe.crit and 30%"] {
        wins(stats, &finisher(test), 0.3);
    }
    wins(stats, &finisher("chance(luck / 20) and luck"), 1.0);
    refused(PAIR, &strike("When", &["10", "30%"]), &["may not roll dice"]);
}

#[test]
fn a_percentage_is_a_share_of_something() {
    for test in ["foe.hp - 10 < 30%", "foe.hp - hp / 2 < 30%", "30% > abs(foe.hp)"] {
        refused(PAIR, &doubled_if(test), &["30% * foe.max_hp"]);
    }
    wins(PAIR, &doubled_if("(foe.hp - 8) / foe.max_hp < 30%"), 0.5);
    refused(PAIR, &strike("Effect", &["1", "let part = 50%; foe.hp -= part"]), &["foe.max_hp"]);
    refused(PAIR, &strike("Effect", &["1 + slow", "slow += 0.5"]), &["would count as 0"]);
    refused(PAIR, &strike("Heal", &["1", "0.25"]), &["like 25%"]);
    refused(PAIR, &strike("Hits", &["1", "150%"]), &["share of nothing"]);
    refused(PAIR, &damage("10 * (85%..100%)"), &["(85..100)%"]);

    let crit = |multiplier| strike("CritChance,CritMultiplier", &["7", "25", multiplier]);
    refused(PAIR, &crit("+50%"), &["+50% could be added", "write 1.5"]);
    refused(PAIR, &crit("50%"), &["write 1.5"]);
    refused("Fighter,HP,Edge\nAnn,10,+50%\nBo,10,", &crit("edge"), &["100% + edge"]);
    wins(PAIR, &crit("150%"), 0.25);
    refused(PAIR, "Fighter,Move,Accuracy,Damage\nAnn,Hit,0.8,10\nBo,Hit,70,10", &["80% or 0.8%"]);
}

#[test]
fn a_pool_of_dice_is_not_taken_for_their_sum() {
    let fighters = "Fighter,HP,Pool\nAnn,10,5d6>=5\nBo,5,";
    refused(fighters, &damage("10d6>=4"), &["10d6>=4", "count(10, d6>=4)"]);
    refused(fighters, &damage("2 * pool"), &["count("]);
    refused(fighters, &damage("if(10d6>=4, 5, 0)"), &["count(10, d6>=4)"]);
    wins(fighters, &damage("count(10, d6>=4)"), 319.0 / 512.0);
    wins(PAIR, &strike("Accuracy", &["10", "2d4>=5"]), 0.625);
    wins(PAIR, &strike("Accuracy", &["10", "2d4>=4"]), 0.8125);
    wins(PAIR, &damage("10 * (2d6>=7)"), 21.0 / 36.0);
}

#[test]
fn a_number_in_a_formula_has_one_reading() {
    let fighters = "Fighter,HP,Atk\nAnn,10,5\nBo,10,0";
    for (formula, cure) in [
        ("2-6 + atk", "(2..6)"),
        ("if(atk > 1, 2–6, 0)", "(2..6)"),
        ("min(atk * 1,5, 20)", "1,5 could be one number or two"),
        ("min(atk*1,5,20)", "write 1.5"),
        ("min(hp, 1,000)", "1,000 could be one number or two"),
        ("max(1,000)", "write 1000"),
        ("min(hp, 1.000)", "write 1000 or 1"),
    ] {
        refused(fighters, &damage(formula), &["cell C2", cure]);
    }
    wins(fighters, &damage("(2..6) + atk"), 0.4);
    wins(fighters, &damage("d8 × atk ÷ 2"), 0.625);
    wins(fighters, &damage("max(1,2) * max(0,atk*4-6-9) * pick(0,1,1,1)"), 0.75);
}

#[test]
fn a_text_that_nothing_can_hold_is_reported() {
    let typed = "Fighter,HP,Type\nAnn,10,Water\nBo,10,Fire";
    refused(typed, &doubled_if("foe.type = \"Fier\""), &["never holds \"Fier\"", "write \"Fire\""]);
    refused(typed, &doubled_if("last_move != \"Crsuh\""), &["write \"Crush\""]);
    refused(typed, &doubled_if("foe.name = \"Boo\""), &["write \"Bo\""]);
    refused(&typed.replace("Water", "Fier"), &doubled_if("type = \"Fire\""), &["cell C2", "slip"]);
    let desk = Desk::book(typed, &doubled_if("foe.type = \"Shadow\""));
    desk.fails("odds --strict", 2, "never holds \"Shadow\"");
    let near = "Fighter,HP,Type\nAnn,10,Night\nBo,10,Light";
    Desk::book(near, &doubled_if("foe.type = \"light\"")).text("odds --strict");
    let status = strike("Effect", &["1 + poison", "poison = 1; foe.posion = 1"]);
    refused(PAIR, &status, &["posion is assigned, but nothing reads it; write poison"]);
}

#[test]
fn a_copy_answers_to_its_own_name_and_to_its_rows() {
    let fighters = "Fighter,Side,Count,HP,Prey\nAnn,Town,,10,Rat\nBo,Sewer,,4\nRat,Sewer,2,4";
    let sweep = |test: &str| {
        let damage = format!("if(foe.name = \"Bo\" or {test}, 4, 1)");
        strike("Target,Accuracy", &[&damage, "all foes", "80"]) + "\nRat,Bite,99"
    };
    for test in ["foe.name = \"Rat\"", "foe.name = prey", "foe.name != name"] {
        wins(fighters, &sweep(test), 0.512);
    }
    wins(fighters, &sweep("foe.name = \"Rat 1\" or foe.name = \"rat 2\""), 0.512);
    wins(fighters, &sweep("foe.name = \"Rat 1\""), 0.0);
    // Each copy can tell the other from itself.
    let moves = "Fighter,Move,Target,When,Damage\nRat,Turn,ally,target.name != name,9\nAnn,Hit,,,9";
    wins("Fighter,Count,HP\nRat,2,4\nAnn,1,4", moves, 0.0);
    let desk = Desk::book("Fighter,Count,HP\nRat,2,4\nAnn,1,4", moves);
    desk.prints("part3 ann", "Rat 1 used Turn on Rat 2");
}

#[test]
fn an_effect_reaches_each_target() {
    let fighters = "Fighter,Side,HP\nBard,Heroes,10\nBrute,Heroes,10\nOgre,Wilds,10";
    let moves = |when: &str, effect: &str| {
        format!(
            "Fighter,Move,Target,When,Accuracy,Damage,Effect\nBard,Song,all allies,{when},,,{effect}\n\
             Brute,Axe,,,80,5 + 5 * rage,\nOgre,Sweep,all foes,,,99,"
        )
    };
    wins(fighters, &moves("", "target.rage += 1"), 0.8);
    wins(fighters, &moves("", "target.rage += 1 if 50%"), 0.4);
    wins(fighters, &moves("target.name = name", "target.rage += 1"), 0.0);
    // What is not the target's changes once.
    wins(fighters, &moves("", "foe.hp -= 3; rage = 0"), 0.0);
    let blast = "Fighter,Move,Target,Effect\nAnn,Blast,all foes,foe.hp -= d4\nRat,Bite,,foe.hp = 0";
    wins("Fighter,Count,HP\nAnn,1,5\nRat,2,3", blast, 0.25);
}

#[test]
fn a_usual_word_for_a_column_is_read_or_refused() {
    let hit = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,80,1d10";
    let quick = Desk::book("Fighter,HP,Init\nAnn,20,1\nBo,20,20", hit);
    assert_near(&quick.json("odds")["wins"][0], 0.4121142605, 1e-9);
    assert_near(&quick.json("odds --set ann.init=30")["wins"][0], 0.5878857395, 1e-9);
    let sweep = strike("Target,Accuracy", &["4", "all foes", "80"]);
    wins("Fighter,HP,Qty\nAnn,10,1\nBo,4,3", &sweep, 0.512);
    wins(
        "Fighter,HP,Team\nAnn,10,Town\nBo,4,Sewer\nCy,4,Sewer",
        &sweep.replace("Bo,", "\"Bo,Cy\","),
        0.64,
    );
    // A formula's own use of the word wins.
    wins("Fighter,HP,Qty\nAnn,10,5\nBo,10,3", &damage("d8 + qty"), 0.5);

    for (heading, ours) in [
        ("Turn Order", "Initiative"),
        ("Number", "Count"),
        ("Faction", "Side"),
        ("HP Max", "Max HP"),
        ("Crit Chance", "CritChance"),
    ] {
        refused(&format!("Fighter,HP,{heading}\nAnn,10,20\nBo,10,20"), hit, &["cell C1", ours]);
    }
    for (heading, ours) in [("To Hit", "Accuracy"), ("Charges", "Uses"), ("MP Cost", "Cost")] {
        refused(PAIR, &strike(heading, &["5", "3"]), &["cell D1", ours]);
    }
    refused("Fighter,HP,MP\nAnn,10,5\nBo,10,0", &strike("Cost", &["5", "5"]), &["not MP"]);
    wins("Fighter,HP,MP,PP\nAnn,10,5,4\nBo,10,0,0", &strike("Cost", &["10", "5"]), 0.0);
    refused(PAIR, "Fighter,Move,PP,Damage\nEveryone,Tackle,35,4", &["head the column Cost"]);
}

#[test]
fn a_row_that_sums_up_is_no_move_and_no_fighter() {
    let moves = "Fighter,Move,Accuracy,Damage\nAnn,Hit,80,10\nBo,Club,60,4\n";
    for row in [",Average,70,7", ",,,\n,Total,,14", "Bo,Total damage,,14", ",Toplam:,,14"] {
        refused(PAIR, &format!("{moves}{row}"), &["looks like a summary"]);
    }
    refused("Fighter,HP\nAnn,10\nBo,15\nTotal,25", moves, &["cell A4", "looks like a summary"]);
    for row in [",Total Eclipse,,14", "Bo,Average,50,3", "#,Total,,14"] {
        Desk::book(PAIR, &format!("{moves}{row}")).text("odds");
    }
}

#[test]
fn what_nothing_reads_stops_nothing() {
    let fighters = "Fighter,HP,Notes,Notes,Made,Range,Max Range\n\
                    Ann,10,\"1,500\",=x(,14/03/2026,30,60 ft\nBo,10,hp - armour,,#DIV/0!,,,,see me";
    let moves = strike("Accuracy,Status", &["10", "80", "18-Sep"]);
    wins(fighters, &moves, 0.8);
    Desk::book(fighters, &moves).text("check");
    refused(fighters, &damage("foe.made"), &["cell E3", "#DIV/0!"]);
    refused(fighters, &damage("notes"), &["cell D1", "earlier heading"]);
}

#[test]
fn a_large_bestiary_opens() {
    let rows: String =
        (1..=100_000).map(|at| format!("M{at},{},note {at}\n", 6 + at % 7)).collect();
    let hit = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,80,d6";
    let large = Desk::book(&format!("Fighter,HP,Notes\n{rows}"), hit);
    let small = Desk::book("Fighter,HP\nM7,6\nM99999,10", hit);
    assert_eq!(large.json("odds --fighters M7,M99999")["wins"], small.json("odds")["wins"]);
}
