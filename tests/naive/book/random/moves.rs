//! The Moves sheet of a random book.

use rand::seq::SliceRandom;

use super::formulas::{ELEMENTS, Place};
use super::{Author, Feature, Row};

/// Each fighter's own choices are named in this order, so the first is always there to be read.
pub const MOVE_NAMES: [&str; 3] = ["Jab", "Low Kick", "Chant"];
const FOLLOW_UP: &str = "Second Cut";

const FOE_TARGETS: [&str; 6] =
    ["foe", "weakest foe", "strongest foe", "first foe", "all foes", "all foes"];
const ALLY_TARGETS: [&str; 6] =
    ["self", "ally", "weakest ally", "strongest ally", "first ally", "all allies"];

/// Where no dice may be rolled and no strike is under way.
const AT_THE_PICK: Place = Place {
    dice: false,
    foe: true,
    target: true,
    move_values: true,
    roll: false,
    dealt: false,
    incoming: false,
};
pub const IN_A_MOVE: Place = Place { dice: true, ..AT_THE_PICK };

pub fn append(row: &mut Row, column: &'static str, separator: &str, statement: &str) {
    let cell = row.entry(column).or_default();
    *cell =
        if cell.is_empty() { statement.to_owned() } else { [cell, separator, statement].concat() };
}

impl Author<'_> {
    pub(super) fn moves(&mut self, fighters: &[Row]) -> Vec<Row> {
        let names: Vec<_> = fighters.iter().map(|row| row["Fighter"].as_str()).collect();
        let owners = match self.between(0..=9) {
            _ if self.has(Feature::SideKits) => vec!["Blues".to_owned(), "Reds".to_owned()],
            0 => vec!["Everyone".to_owned()],
            1 | 2 => names.chunks(2).map(|pair| pair.join(", ")).collect(),
            _ => names.iter().map(|name| name.to_string()).collect(),
        };
        let mut rows = Vec::new();
        for owner in owners {
            let mut kit = self.kit();
            for (index, row) in kit.iter_mut().enumerate() {
                if index == 0 || self.chance(0.2) {
                    row.insert("Fighter", owner.clone());
                }
            }
            rows.extend(kit);
        }
        if self.chance(0.1) {
            let mut shared = self.a_move("Shove", false);
            shared.insert("Fighter", "Everyone".to_owned());
            rows.push(shared);
        }
        rows.extend(self.loops());
        // A status that nothing assigns is an unknown name, and a stat would have no bounds.
        for (feature, statement) in [
            (Feature::Status, "foe.numb = 1"),
            (Feature::Guard, "guard += 1"),
            (Feature::Rage, "rage += 1"),
            (Feature::Moods, "mood = pick(\"Calm\", \"Wild\")"),
        ] {
            if self.has(feature) {
                let index = self.between(1..=rows.len() as i64) as usize - 1;
                append(&mut rows[index], "Effect", "; ", statement);
            }
        }
        rows
    }

    /// The moves and triggers of one fighter, or of several who share them.
    fn kit(&mut self) -> Vec<Row> {
        let most = if self.sizes[0] + self.sizes[1] > 3 { 2 } else { 3 };
        let count = match self.is_party {
            true => 1 + usize::from(self.chance(0.4)),
            false => self.between(1..=most).max(self.between(1..=2)) as usize,
        };
        // A first move that is nearly always there to hurt lets most fights end.
        let mut kit: Vec<_> = (0..count).map(|i| self.a_move(MOVE_NAMES[i], i == 0)).collect();
        for row in &mut kit {
            if self.uses(Feature::Again, 0.4) {
                self.lead_on(row, "again");
                if self.chance(0.6) {
                    let (column, limit) =
                        if self.chance(0.5) { ("Uses", "2") } else { ("Cooldown", "1") };
                    row.insert(column, limit.to_owned());
                }
            }
        }
        let mut sequels = MOVE_NAMES[..count].to_vec();
        if self.uses(Feature::Then, 0.7) {
            let mut follow_up = self.a_move(FOLLOW_UP, false);
            follow_up.insert("Trigger", "then".to_owned());
            self.lead_on(&mut kit[0], &format!("then {FOLLOW_UP}"));
            kit.push(follow_up);
            sequels.push(FOLLOW_UP);
        }
        if count > 1 && self.uses(Feature::Then, 0.3) {
            let sequel = self.one_of(&sequels);
            self.lead_on(&mut kit[1], &format!("then {sequel}"));
        }
        for (feature, kind, names) in [
            (Feature::StartTriggers, "start", ["Wake", "Stir"]),
            (Feature::EndTriggers, "end", ["Wane", "Fade"]),
            (Feature::HitTriggers, "hit", ["Brace", "Spikes"]),
        ] {
            for (name, share) in names.into_iter().zip([0.6, 0.2]) {
                if self.uses(feature, share) {
                    kit.push(self.trigger(name, kind, None));
                }
            }
        }
        if self.uses(Feature::Skip, 0.6) {
            kit.push(self.trigger("Daze", "start", Some("skip")));
        }
        if self.uses(Feature::Then, 0.3) {
            let opening = format!("then {}", self.one_of(&sequels));
            kit.push(self.trigger("Urge", "start", Some(&opening)));
        }
        self.add_party_rows(&mut kit);
        if self.chance(0.3) {
            kit.shuffle(self.rng);
        }
        kit
    }

    /// Adds an `again` or a `then` to a move.
    pub(super) fn lead_on(&mut self, row: &mut Row, statement: &str) {
        let column = ["Effect", "Effect", "On Hit", "On Miss"][self.between(0..=3) as usize];
        let statement = self.perhaps_if(statement, 0.6, Place { dealt: true, ..IN_A_MOVE });
        append(row, column, if self.chance(0.2) { "\n" } else { "; " }, &statement);
    }

    /// A trigger whose Effect is `order` under some condition, or else assignments.
    pub(super) fn trigger(&mut self, name: &str, kind: &str, order: Option<&str>) -> Row {
        let on_hit = kind.ends_with("hit");
        let roll = on_hit && self.has(Feature::Roll);
        let place = Place { move_values: false, roll, incoming: on_hit, ..IN_A_MOVE };
        let mut row = Row::from([("Move", name.to_owned()), ("Trigger", kind.to_owned())]);
        if self.chance(0.3) {
            row.insert("When", self.condition(Place { dice: false, roll: false, ..place }, 1));
        }
        if self.chance(0.25) {
            row.insert("Uses", self.one_of(&[1, 1, 2]));
        }
        let effect = match order {
            Some(order) => self.perhaps_if(order, 0.95, place),
            None => self.assignments(place),
        };
        row.insert("Effect", effect);
        row
    }

    pub(super) fn a_move(&mut self, name: &str, staple: bool) -> Row {
        let mut row = Row::from([("Move", name.to_owned())]);
        let friendly =
            !staple && (self.uses(Feature::Targets, 0.3) || self.uses(Feature::Heal, 0.3));
        if friendly {
            row.insert("Target", self.one_of(&ALLY_TARGETS));
        } else if self.uses(Feature::Targets, 0.8) {
            row.insert("Target", self.one_of(&FOE_TARGETS));
        }
        self.party_target(&mut row, friendly);
        self.limits(&mut row, if staple { 0.12 } else { 0.6 });
        self.script(&mut row, staple);
        self.strike(&mut row, friendly, staple);
        self.party_strike(&mut row);
        self.consequences(&mut row, friendly);
        if self.has(Feature::MoveValues) {
            row.insert("Power", self.one_of(&["", "1", "2", "2", "1.5"]));
        }
        row
    }

    fn limits(&mut self, row: &mut Row, share: f64) {
        for (feature, column, values) in [
            (Feature::Uses, "Uses", [1, 1, 2, 3]),
            (Feature::Cooldown, "Cooldown", [1, 1, 2, 0]),
            (Feature::FirstUsage, "FirstUsage", [1, 2, 3, 5]),
        ] {
            if self.uses(feature, share) {
                row.insert(column, self.one_of(&values));
            }
        }
        if self.uses(Feature::Pp, share + 0.25) {
            match self.has(Feature::CostColumn) {
                false => row.insert("PP", self.one_of(&[-2, -1, -1, 1])),
                true => row.insert("Cost", self.one_of(&[2, 1, 1, -1])),
            };
        }
        if self.uses(Feature::When, share + 0.1) {
            row.insert("When", self.condition(AT_THE_PICK, 1));
        }
    }

    fn script(&mut self, row: &mut Row, staple: bool) {
        // Which target these cells see is not defined for a move that takes them all.
        let single = !row.get("Target").is_some_and(|target| target.starts_with("all "));
        let place = Place { foe: single, target: single, ..AT_THE_PICK };
        for (feature, column, values) in [
            (Feature::Weight, "Weight", ["2", "3", "0.5", if staple { "1" } else { "0" }]),
            (Feature::Prefer, "Prefer", ["1", "1", "-1", "0.5"]),
        ] {
            if self.uses(feature, if staple { 0.3 } else { 0.7 }) {
                let formula = match self.between(0..=3) {
                    0 => self.one_of(&values),
                    1 => self.condition(place, 0),
                    2 if single => self.one_of(&["target.hp", "3 - target.hp", "target.hp < 100%"]),
                    _ => self.number(place, 1),
                };
                row.insert(column, formula);
            }
        }
        if self.simultaneous && self.chance(0.35) {
            row.insert("Priority", self.one_of(&[1, 1, 2, -1]));
        }
    }

    fn strike(&mut self, row: &mut Row, friendly: bool, staple: bool) {
        if self.uses(Feature::Hits, 0.4) {
            let counts =
                ["2", "2", "1-2", "0..2", "2.5", "d2", "min(target.hp, 2)", "min(foes, 2)"];
            row.insert("Hits", self.one_of(&counts));
        }
        let roll = self.uses(Feature::Roll, 0.7);
        if roll {
            row.insert("Roll", self.one_of(&["d2", "d3", "2d2kh1", "0..2", "d2 + (hp > 2)"]));
        }
        let place = Place { roll, ..IN_A_MOVE };
        if self.chance(0.55) {
            row.insert("Accuracy", self.likelihood(place));
        }
        // Whom a `hit` trigger calls its foe is not defined when an ally strikes.
        let may_hurt = !friendly || (!self.has(Feature::HitTriggers) && self.chance(0.15));
        if may_hurt && (staple || self.chance(0.85)) {
            row.insert("Damage", self.damage(place));
            if self.uses(Feature::Crits, 0.5) {
                row.insert("CritChance", self.likelihood(place));
                let last = if roll { "1 + roll / 2" } else { "3" };
                row.insert("CritMultiplier", self.one_of(&["", "", "1.5", "2.5", last]));
            }
        }
        if self.uses(Feature::Heal, if friendly { 0.9 } else { 0.2 })
            || (friendly && self.chance(0.4))
        {
            let heal = match self.between(0..=3) {
                0 => self.number(Place { dealt: true, ..place }, 1),
                1 if !friendly => self.one_of(&["dealt", "dealt / 2"]),
                _ => self.one_of(&["1", "1", "2", "1-2", "50%", "34%"]),
            };
            row.insert("Heal", heal);
        }
    }

    fn likelihood(&mut self, place: Place) -> String {
        if (place.roll && self.chance(0.5)) || self.uses(Feature::Conditions, 0.7) {
            self.condition(place, 1)
        } else if self.uses(Feature::FormulaStats, 0.4) {
            "sure_aim".to_owned()
        } else if self.simultaneous && self.chance(0.3) {
            format!("foe.choice != \"{}\"", self.one_of(&MOVE_NAMES[..2]))
        } else {
            self.one_of(&["50", "75", "80%", "2/3", "62.5", "90", "100"])
        }
    }

    fn damage(&mut self, place: Place) -> String {
        if self.uses(Feature::Formulas, 0.7) {
            let depth = self.between(1..=2) as u32;
            let number = self.number(place, depth);
            if self.chance(0.5) { format!("max(1, {number})") } else { number }
        } else if self.uses(Feature::Elements, 0.5) {
            format!("2 * Chart(\"{}\", target.element)", self.one_of(&ELEMENTS))
        } else if self.uses(Feature::FormulaStats, 0.5) {
            "weapon".to_owned()
        } else if self.uses(Feature::MoveValues, 0.6) {
            "1 + move.power".to_owned()
        } else if self.uses(Feature::Armour, 0.5) {
            "d2 + 1 - foe.armour".to_owned()
        } else if self.chance(0.25) {
            format!("1 + {} / 2", self.reading(place))
        } else {
            self.one_of(&["1", "1", "2", "2", "3", "1-2", "1..3", "d2", "1d2+1", "0-2"])
        }
    }

    fn consequences(&mut self, row: &mut Row, friendly: bool) {
        let after_strike = Place { roll: row.contains_key("Roll"), dealt: true, ..IN_A_MOVE };
        let after_move = Place { roll: false, ..after_strike };
        for (column, place) in
            [("On Hit", after_strike), ("On Miss", after_strike), ("Effect", after_move)]
        {
            if self.uses(Feature::Statements, 0.3) || (friendly && self.chance(0.2)) {
                row.insert(column, self.assignments(place));
            }
            if self.uses(Feature::Recoil, 0.2) {
                let recoil = self.one_of(&["hp -= 1", "hp -= dealt", "hp -= 50%"]);
                append(row, column, if self.chance(0.2) { "\n" } else { "; " }, &recoil);
            }
        }
    }
}
