//! Rarer wordings and shapes: each is translated or listed, and none is an error.

use super::*;

fn untranslated(book: &Bestiary) -> &str {
    column(&book.fighters, "Untranslated")[0]
}

#[test]
fn what_follows_a_hit_and_is_not_certain_is_listed() {
    for (rest, listed) in [
        (" plus 3 (1d6) fire damage if the target is asleep.", "Jab: further damage"),
        (", or 9 (2d8) acid damage while angry.", "Jab: other damage while angry"),
        (" in melee or 1 acid damage at range.", "Jab: other damage at range"),
        (". It hums.", "Jab: further effects"),
        (
            ". If the target is a dwarf, it must succeed on a DC 9 Wisdom saving throw or take \
             3 (1d6) fire damage.",
            "Jab: further damage",
        ),
        (
            ", and the target must succeed on a DC 9 Wisdom saving throw or take 3 (1d6) fire \
             damage at the start of each turn.",
            "Jab: further damage",
        ),
    ] {
        let book = book_of(json!({"actions": [attack("Jab", &format!("2 acid damage{rest}"))]}));
        assert_eq!(column(&book.moves, "Damage"), ["floor(2 * (1 - foe.resist_acid))"]);
        assert_eq!(untranslated(&book), listed);
    }
}

#[test]
fn of_two_damage_types_the_first_is_taken() {
    let book =
        book_of(json!({"actions": [attack("Jab", "2 (1 d4) cold or fire damage (its choice).")]}));
    let damage = "floor(if(roll = 20, 2d4, 1d4) * (1 - foe.resist_cold))";
    assert_eq!(column(&book.moves, "Damage"), [damage]);
    assert_eq!(untranslated(&book), "Jab: choice of damage type");
}

#[test]
fn one_save_serves_two_types_of_damage() {
    let desc = "One creature must make a DC 12 Strength saving throw. On a failure, it takes \
                4 (1d6 + 1) cold damage plus 2 acid damage. On a success, it takes half the damage.";
    let book = book_of(json!({"actions": [{"name": "Gust", "desc": desc}]}));
    assert_eq!(
        column(&book.moves, "Damage"),
        ["if(d20 + foe.str_save >= 12, floor(floor((1d6 + 1) / 2) * (1 - foe.resist_cold)) + \
          floor(floor(2 / 2) * (1 - foe.resist_acid)), floor((1d6 + 1) * (1 - foe.resist_cold)) + \
          floor(2 * (1 - foe.resist_acid)))"]
    );
    assert_eq!(untranslated(&book), "");
}

#[test]
fn the_opening_of_a_save_says_whom_it_strikes() {
    for (opening, expected) in [
        (
            "It spits, provided that it has no creature grappled. Each creature ahead",
            "Target: all foes",
        ),
        (
            "It throws two pies, each of which can strike someone. A target",
            "Target: foe per hit | Hits: 2",
        ),
        ("It squeezes a creature grappled by it. The target", "Zap"),
        ("If it is raining, each creature", "Zap"),
        ("Each creature that fails a DC 9 Wisdom saving throw flees. Later, each creature", "Zap"),
    ] {
        let desc = format!(
            "{opening} must succeed on a DC 9 Dexterity saving throw or take 2 acid damage."
        );
        let book = book_of(json!({"actions": [{"name": "Zap", "desc": desc}]}));
        assert_eq!(
            rows(&book.moves, "Gob", "Target, Hits").concat() + untranslated(&book),
            expected
        );
    }
}

#[test]
fn the_fields_serve_only_where_the_text_states_no_damage() {
    let with_text = |desc| {
        let damage = json!([{"damage_type": {"name": "Cold"}, "damage_dice": "3"}]);
        book_of(
            json!({"actions": [{"name": "Jab", "desc": desc, "attack_bonus": -1, "damage": damage}]}),
        )
    };
    assert_eq!(
        rows(&with_text("").moves, "Gob", "Accuracy, Damage"),
        ["Accuracy: roll = 20 or (roll > 1 and roll - 1 >= foe.ac) | \
          Damage: floor(3 * (1 - foe.resist_cold))"]
    );
    assert_eq!(untranslated(&with_text("It jabs.")), "Jab: whatever its text adds");
    assert_eq!(untranslated(&with_text("A day later, the foe takes 3 cold damage.")), "Jab");
}

#[test]
fn an_attack_that_needs_a_state_is_used_if_there_is_no_other() {
    let desc =
        "Melee Weapon Attack: +3 to hit, reach 5 ft., one restrained creature. Hit: 2 acid damage.";
    let book = book_of(json!({"actions": [{"name": "Sip", "desc": desc}]}));
    assert_eq!(column(&book.moves, "Move"), ["Sip"]);
    assert_eq!(untranslated(&book), "Sip: its need of a restrained target");
}

#[test]
fn a_multiattack_may_roll_its_count_or_stop_at_a_miss() {
    let steps =
        json!([{"action_name": "Jab", "count": "1d4"}, {"action_name": "Jab", "count": "1"}]);
    let routine =
        json!({"name": "Multiattack", "desc": "If that attack hits, more.", "actions": steps});
    let book = book_of(json!({"actions": [routine, attack("Jab", "2 acid damage.")]}));
    assert_eq!(
        rows(&book.moves, "Gob", "Move, Hits, On Hit")[..2],
        [
            "Move: Multiattack Jab | Hits: 1d4 | On Hit: then Multiattack Jab 2",
            "Move: Multiattack Jab 2"
        ]
    );
}

#[test]
fn each_recharge_has_a_status_of_its_own() {
    let actions = [
        attack("Jab (Recharge 6)", "2 acid damage."),
        attack("Kick (Recharge 4–6)", "3 acid damage."),
    ];
    assert_eq!(
        rows(&book_of(json!({"actions": actions})).moves, "Gob", "Prefer, Effect"),
        [
            "Prefer: 4 | Effect: recharging = 1",
            "Effect: recharging = 0 if 1d6 >= 4",
            "Prefer: 3 | Effect: recharging_2 = 1",
            "Effect: recharging_2 = 0 if 1d6 >= 6",
        ]
    );
}

#[test]
fn unforeseen_shapes_are_listed() {
    let jab = |key: &str, value: Value| {
        let mut action = attack("Jab", "2 acid damage.");
        action[key] = value;
        json!({"actions": [action]})
    };
    for (fields, listed) in [
        (jab("usage", json!({"type": "per moon"})), "Jab"),
        (jab("curse", json!(1)), "Jab: its field curse"),
        (jab("damage", json!([{"damage_dice": "lots"}])), "Jab: its field damage"),
        (json!({"actions": [attack("Jab", "999 (200d9) acid damage.")]}), "Jab"),
        (json!({"actions": [{}, {"name": "Multiattack"}]}), "Unnamed; Multiattack"),
        (json!({"bonus_actions": [{}], "lair_actions": []}), "Bonus Actions"),
        (json!({"damage_resistances": ["damage from spells"]}), "Resistance to damage from spells"),
        (
            json!({"special_abilities": [{"name": "Regeneration", "desc": "Slowly."}]}),
            "Regeneration",
        ),
    ] {
        assert_eq!(untranslated(&book_of(fields)), listed);
    }
}
