//! What `monsters.json` comes to.

use super::*;

fn moves(fighter: &str, headings: &str) -> Vec<String> {
    rows(&import(MONSTERS).unwrap().moves, fighter, headings)
}

#[test]
fn the_summary_counts_those_who_fight() {
    let summary = import(MONSTERS).unwrap().summary;
    assert_eq!((summary.monsters, summary.can_fight, summary.with_untranslated), (11, 10, 7));
    assert_eq!(summary.cannot_fight, ["Puddle Snail"]);
}

#[test]
fn a_save_is_the_listed_bonus_or_else_the_modifier() {
    let Sheet { headings, rows, .. } = import(MONSTERS).unwrap().fighters;
    assert_eq!(
        headings[..11].join(","),
        "Fighter,HP,AC,CR,Initiative,Str Save,Dex Save,Con Save,Int Save,Wis Save,Cha Save"
    );
    assert_eq!(rows[0][..11].join(","), "Turnip Brute,22,12,1,d20 - 1,3,-1,2,-3,0,-2");
    assert_eq!(rows[1][..11].join(","), "Ditch Yapper,7,13,0.125,d20 + 2,-1,2,0,-4,1,-2");
    assert_eq!(rows[2][..11].join(","), "Kiln Drake,40,15,4,d20 + 1,3,3,2,-1,2,1");
}

#[test]
fn what_is_left_out_is_listed() {
    assert_eq!(
        column(&import(MONSTERS).unwrap().fighters, "Untranslated"),
        [
            "",
            "Nip: prone on a failed save",
            "Glower; Legendary Actions",
            "",
            "Barb: poisoned",
            "Shapechanger; Immunity: silvered weapons get past it",
            "Spellcasting; Immunity to conditions: blinded, charmed; AC 18 at times; Parry (reaction)",
            "",
            "Squat (needs a prone target); Drowsy Belch",
            "Multiattack: a count of Number of Heads, taken as 3; Topiary",
            "",
        ]
    );
}

#[test]
fn an_attack_misses_on_a_1_and_doubles_its_dice_on_a_20() {
    assert_eq!(
        moves("Turnip Brute", "Roll, Accuracy, Damage"),
        ["Roll: d20 | Accuracy: roll = 20 or (roll > 1 and roll + 5 >= foe.ac) | \
          Damage: floor((if(roll = 20, 2d8, 1d8) + 3) * (1 - foe.resist_bludgeoning))"]
    );
    assert_eq!(moves("Ditch Yapper", "Roll"), ["Roll: if(allies > 1, 2d20kh1, d20)"]);
}

#[test]
fn the_script_prefers_a_charge_and_then_multiattack_and_the_prose_says_half() {
    assert_eq!(
        moves("Kiln Drake", "Move, Trigger, Prefer, When, Target, Hits, On Hit, Effect"),
        [
            "Move: Cinder Cough | Prefer: 3 | When: not recharging | Target: all foes | \
             Effect: let damage = 4d6; foe.hp -= floor(floor(damage / \
             if(d20 + foe.dex_save >= 13, 2, 1)) * (1 - foe.resist_fire)); foe.took_fire = 1; \
             recharging = 1",
            "Move: Recharge Cinder Cough | Trigger: start | When: recharging | \
             Effect: recharging = 0 if 1d6 >= 5",
            "Move: Multiattack Bite | Prefer: 2 | On Hit: foe.took_fire = 1 | \
             Effect: then Multiattack Rake",
            "Move: Multiattack Rake | Trigger: then | Target: foe per hit | Hits: 2",
            "Move: Bite | Prefer: 1 | On Hit: foe.took_fire = 1",
            "Move: Rake",
        ]
    );
}

#[test]
fn saves_that_ride_on_an_attack_come_from_the_prose() {
    assert_eq!(
        moves("Thimble Adder", "Damage"),
        [
            "Damage: floor(1 * (1 - foe.resist_piercing)) + \
             floor(floor(2d6 / if(d20 + foe.con_save >= 11, 2, 1)) * (1 - foe.resist_poison))",
            "Damage: floor(max(0, if(roll = 20, 2d4, 1d4) - 2) * (1 - foe.resist_piercing)) + \
             if(d20 + foe.con_save >= 9, 0, floor(1d4 * (1 - foe.resist_poison)))",
        ]
    );
}

#[test]
fn regeneration_stops_for_a_turn_after_the_named_damage() {
    assert_eq!(
        moves("Bog Knitter", "Trigger, Effect")[2],
        "Trigger: start | \
         Effect: hp += 5 if not took_cold and not took_fire; took_cold = 0; took_fire = 0"
    );
}

#[test]
fn resistance_to_nonmagical_weapons_leaves_the_magic_columns_blank() {
    let fighters = import(MONSTERS).unwrap().fighters;
    let resists = |name| rows(&fighters, name, "Resist").concat().replace("Resist ", "");
    assert_eq!(resists("Kiln Drake"), "Cold: -100% | Fire: 100%");
    assert_eq!(
        resists("Weregoose Hybrid Form"),
        "Bludgeoning: 100% | Piercing: 100% | Slashing: 100%"
    );
    assert_eq!(
        resists("Swarm of Buttons"),
        "Bludgeoning: 50% | Piercing: 50% | Slashing: 50% | \
         Magic Bludgeoning: 50% | Magic Piercing: 50% | Magic Slashing: 50%"
    );
}

#[test]
fn a_shield_adds_to_ac_and_takes_a_hand() {
    assert_eq!(rows(&import(MONSTERS).unwrap().fighters, "Lamp Warden", "AC"), ["AC: 16"]);
    assert_eq!(
        moves("Lamp Warden", "Uses, Damage"),
        [
            "Uses: 2 | Damage: if(d20 + foe.wis_save >= 12, 0, floor(2d8 * (1 - foe.resist_radiant)))",
            "Damage: floor((if(roll = 20, 2d6, 1d6) + 3) * (1 - foe.resist_magic_bludgeoning)) + \
             floor(if(roll = 20, 2d4, 1d4) * (1 - foe.resist_radiant))",
        ]
    );
}

#[test]
fn the_best_routine_and_the_damaging_alternative_are_taken() {
    assert_eq!(
        moves("Weregoose Hybrid Form", "Move, Damage")[1],
        "Move: Multiattack Pole | \
         Damage: floor((if(roll = 20, 2d8, 1d8) + 2) * (1 - foe.resist_bludgeoning))"
    );
    assert_eq!(moves("Sleet Toad", "Move, Uses"), ["Move: Sleet Belch | Uses: 1", "Move: Tongue"]);
    assert_eq!(moves("Hedge of Heads", "Hits")[0], "Hits: 3");
}

#[test]
fn a_swarm_weakens_at_half_hp() {
    assert_eq!(
        moves("Swarm of Buttons", "Damage"),
        ["Damage: floor(if(hp <= 50%, if(roll = 20, 2d6, 1d6), if(roll = 20, 4d6, 2d6)) * \
          (1 - foe.resist_bludgeoning))"]
    );
}
