//! The moves and triggers that a random book for parties gains.

use super::formulas::{EXPLODING_DICE, POOLS};
use super::moves::{IN_A_MOVE, MOVE_NAMES, append};
use super::{Author, Feature, Row};

const RESERVES: [&str; 4] = ["reserve", "reserve", "first reserve", "strongest reserve"];
const RAISABLE: [&str; 7] = [
    "fallen ally",
    "fallen ally",
    "first fallen ally",
    "all fallen allies",
    "teammate",
    "weakest teammate",
    "all teammates",
];
const ROUND_EVENTS: [&str; 3] = ["fight start", "round start", "round end"];
const OTHERS_EVENTS: [&str; 8] = [
    "ally start",
    "ally end",
    "ally hit",
    "ally fall",
    "foe start",
    "foe end",
    "foe hit",
    "foe fall",
];

fn row(cells: &[(&'static str, &str)]) -> Row {
    cells.iter().map(|&(column, cell)| (column, cell.to_owned())).collect()
}

impl Author<'_> {
    pub(super) fn party_target(&mut self, row: &mut Row, friendly: bool) {
        let target = if friendly && self.uses(Feature::Revival, 0.4) {
            self.one_of(&RAISABLE)
        } else if friendly && self.uses(Feature::Reserves, 0.3) {
            self.one_of(&["reserve", "all reserves", "teammate"])
        } else if self.uses(Feature::SeveralTargets, 0.6) {
            let rule = self.one_of(&["", "", "weakest ", "strongest "]);
            format!("2 {rule}{}", if friendly { "allies" } else { "foes" })
        } else if !friendly && self.uses(Feature::PerHit, 0.7) {
            row.insert("Hits", self.one_of(&["2", "2", "2", "d3"]));
            format!("{}foe per hit", self.one_of(&["", "", "weakest ", "strongest ", "first "]))
        } else {
            return;
        };
        row.insert("Target", target);
    }

    /// Brings the new formulas into books that have few cells for them.
    pub(super) fn party_strike(&mut self, row: &mut Row) {
        if let Some(damage) = row.get_mut("Damage") {
            if self.uses(Feature::Pools, 0.4) {
                *damage = self.fill_in(&POOLS, IN_A_MOVE);
            } else if self.uses(Feature::Exploding, 0.4) {
                *damage = self.one_of(&EXPLODING_DICE);
            } else if self.uses(Feature::Moods, 0.4) {
                *damage = format!("1 + ({})", self.fill_in(&["@mood = \"Wild\""], IN_A_MOVE));
            }
            let readers =
                [Feature::Powers, Feature::Groups, Feature::NamedFighters, Feature::ReadsFalls];
            if readers.into_iter().any(|feature| self.uses(feature, 0.3)) {
                *damage = format!("max(1, {})", self.reading(IN_A_MOVE));
            }
        }
        if self.uses(Feature::StartFormulas, 0.2) {
            row.insert("Uses", "level * 0.75".to_owned());
        }
    }

    /// `kit` holds a fighter's basic rows, the first of which is a move that it can pick.
    pub(super) fn add_party_rows(&mut self, kit: &mut Vec<Row>) {
        if self.uses(Feature::Timed, 0.3) {
            append(&mut kit[0], "Effect", "; ", "wait += 25");
        }
        if self.uses(Feature::Cards, 0.7) {
            self.add_cards(kit);
        }
        self.add_reserves(kit);
        self.add_revivals(kit);
        for (feature, events, names) in [
            (Feature::RoundTriggers, &ROUND_EVENTS[..], ["Dawn", "Dusk"]),
            (Feature::Watchers, &OTHERS_EVENTS[..], ["Watch", "Heed"]),
        ] {
            for (name, share) in names.into_iter().zip([0.7, 0.4]) {
                if self.uses(feature, share) {
                    let event = self.one_of(events);
                    kit.push(self.trigger(name, &event, None));
                }
            }
        }
        if self.uses(Feature::Reactions, 0.7) {
            self.add_reactions(kit);
        }
    }

    fn add_cards(&mut self, kit: &mut Vec<Row>) {
        let choices = kit.iter_mut().filter(|row| !row.contains_key("Trigger"));
        for (index, card) in choices.enumerate() {
            if index > 0 && self.chance(0.2) {
                continue;
            }
            card.insert("Cards", self.one_of(&[1, 2, 2]));
            if self.chance(0.5) {
                let statement = self.one_of(&["exhaust", "exhaust", "draw 1", "discard"]);
                self.lead_on(card, &statement);
            }
        }
        let event = self.one_of(&["start", "start", "start", "round start", "fight start"]);
        let effect =
            self.one_of(&["draw 1", "draw 2", "draw d2", "discard; draw 2", "draw 2 - hand"]);
        kit.push(row(&[("Move", "Deal"), ("Trigger", &event), ("Effect", &effect)]));
        if self.chance(0.4) {
            let event = self.one_of(&["end", "end", "hit", "round end"]);
            kit.push(self.trigger("Tidy", &event, Some("discard")));
        }
    }

    fn add_reserves(&mut self, kit: &mut Vec<Row>) {
        if self.uses(Feature::Reserves, if self.has(Feature::Swap) { 0.2 } else { 0.6 }) {
            let target =
                if self.chance(0.3) { "all reserves".into() } else { self.one_of(&RESERVES) };
            let column = if self.chance(0.5) { "On Hit" } else { "Effect" };
            kit.push(row(&[
                ("Move", "Call"),
                ("Target", &target),
                (column, "target.in_reserve = 0"),
            ]));
        }
        if self.uses(Feature::Reserves, 0.2) {
            let event = self.one_of(&["start", "end", "hit", "ally fall"]);
            kit.push(self.trigger("Flee", &event, Some("in_reserve = 1")));
        }
        if self.uses(Feature::Swap, 0.6) {
            let target = self.one_of(&RESERVES);
            let mut switch = row(&[("Move", "Switch"), ("Target", &target), ("Effect", "swap")]);
            if self.simultaneous && self.chance(0.6) {
                switch.insert("Priority", "1".to_owned());
            }
            kit.push(switch);
        }
        if self.uses(Feature::Swap, 0.8) {
            let (event, target) = (["fall", "fall", "fall", "down", "hit"], self.one_of(&RESERVES));
            let event = self.one_of(&event);
            kit.extend([
                row(&[("Move", "Faint"), ("Trigger", &event), ("Effect", "then Send Out")]),
                row(&[
                    ("Move", "Send Out"),
                    ("Trigger", "then"),
                    ("Target", &target),
                    ("Effect", "swap"),
                ]),
            ]);
        }
    }

    fn add_revivals(&mut self, kit: &mut Vec<Row>) {
        if self.uses(Feature::Revival, 0.7) {
            let cures = [
                ("Heal", "1"),
                ("Heal", "50%"),
                ("On Hit", "target.hp = 1"),
                ("Effect", "target.hp += 1"),
            ];
            let (cure, target) = (cures[self.between(0..=3) as usize], self.one_of(&RAISABLE));
            kit.push(row(&[("Move", "Raise"), ("Target", &target), ("Uses", "1"), cure]));
        }
        for (feature, event, names) in [
            (Feature::FallTriggers, "fall", ["Rally", "Burst"]),
            (Feature::DownTriggers, "down", ["Cling", "Haunt"]),
        ] {
            if self.uses(feature, 0.6) {
                let cure = self.one_of(&["hp = 1", "hp += 1", "target.hp = 50%", "team.hp += 1"]);
                let mut revival = self.trigger(names[0], event, Some(&cure));
                if self.has(Feature::ReadsFalls) || self.chance(0.6) {
                    revival.insert("Uses", "1".to_owned());
                }
                kit.push(revival);
            }
            if self.uses(feature, 0.5) {
                kit.push(self.trigger(names[1], event, None));
            }
        }
    }

    fn add_reactions(&mut self, kit: &mut Vec<Row>) {
        let mut reactions = vec!["Riposte"];
        let mut moves = vec![self.a_move("Riposte", true)];
        if self.chance(0.4) {
            reactions.push("Parry");
            moves.push(self.a_move("Parry", false));
            self.lead_on(&mut moves[0], "then Parry");
            if self.chance(0.3) {
                self.lead_on(&mut moves[1], "then Riposte");
            }
        }
        for mut reaction in moves {
            reaction.remove("Priority");
            reaction.insert("Trigger", "then".to_owned());
            if self.chance(0.3) {
                reaction.insert("Cooldown", "1".to_owned());
            }
            kit.push(reaction);
        }
        // No reaction may lead to an `again`.
        if !self.has(Feature::Again) {
            reactions.push(MOVE_NAMES[0]);
        }
        for (name, share) in [("Anger", 1.0), ("Spite", 0.4)] {
            if self.chance(share) {
                let event = match self.between(0..=5) {
                    0..=2 => self.one_of(&["hit", "hit", "hit", "ally hit", "fall", "down", "end"]),
                    3 | 4 => self.one_of(&OTHERS_EVENTS),
                    _ => self.one_of(&ROUND_EVENTS),
                };
                let order = format!("then {}", self.one_of(&reactions));
                let mut trigger = self.trigger(name, &event, Some(&order));
                if self.chance(0.4) {
                    trigger.insert("Effect", order);
                }
                kit.push(trigger);
            }
        }
        if self.simultaneous && self.chance(0.2) {
            kit.push(self.trigger("Urge", "start", Some(&format!("then {}", MOVE_NAMES[0]))));
        }
    }

    /// A trigger for everyone, by which the rules can go round without a level, maybe for ever.
    pub(super) fn loops(&mut self) -> Option<Row> {
        if !self.has(Feature::Loops) {
            return None;
        }
        let mut loops = vec![
            ("fall", "hp = 1 if chance(2/3); foe.hp = 0"),
            ("fall", "hp = 1; foe.hp -= d2"),
            ("fall", "hp = 1 if d2 = 1; foes.hp -= 1"),
        ];
        if self.has(Feature::Timed) {
            loops = vec![loops[0], ("round start", "wait = 125 if hp = 1 or chance(1/2)")];
        } else if self.has(Feature::Reserves) {
            loops.push(("start", "team.in_reserve = 1 - it.in_reserve if it.hp > 0"));
        }
        let (event, effect) = loops[self.between(1..=loops.len() as i64) as usize - 1];
        Some(row(&[
            ("Fighter", "Everyone"),
            ("Move", "Echo"),
            ("Trigger", event),
            ("Effect", effect),
        ]))
    }
}
