//! The formulas and statements of a random book.

use super::moves::MOVE_NAMES;
use super::{Author, Feature};

pub const ELEMENTS: [&str; 3] = ["Fire", "Water", "Dark Wood"];
pub const POOLS: [&str; 8] = [
    "count(min(@hp, 2), d2 = 1)",
    "sum(2.5, d2 - 1)",
    "highest(2, d3)",
    "lowest(min(@hp, 2), d2)",
    "sum(foes, d2 - 1)",
    "reroll(d3, it = 1)",
    "reroll(d2, it < @hp)",
    "count(2, reroll(d2, it = 1) = 2)",
];
pub const EXPLODING_DICE: [&str; 4] =
    ["min(d2!, 3)", "min(d3!, 4)", "mod(d2!, 3)", "min(2d2! - 2, 3)"];

/// What a formula may mention in the cell where it stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub dice: bool,
    pub foe: bool,
    pub target: bool,
    pub move_values: bool,
    pub roll: bool,
    pub dealt: bool,
    pub incoming: bool,
}

/// The texts that are allowed.
fn allowed<'a>(groups: &[(bool, &[&'a str])]) -> Vec<&'a str> {
    groups
        .iter()
        .filter(|(is_allowed, _)| *is_allowed)
        .flat_map(|(_, texts)| *texts)
        .copied()
        .collect()
}

impl Author<'_> {
    fn owner(&mut self, place: Place) -> String {
        self.one_of(&allowed(&[
            (true, &[""]),
            (place.foe, &["foe."]),
            (place.target, &["target."]),
        ]))
    }

    /// A formula for a small number that the position decides.
    pub(super) fn reading(&mut self, place: Place) -> String {
        let has = |feature| self.has(feature);
        // `@` stands for any owner.
        let readings = allowed(&[
            (true, &["@hp", "@hp", "(@max_hp - @hp)"]),
            (self.sizes != [1, 1], &["allies", "foes"]),
            (has(Feature::Pp), &["@pp"]),
            (has(Feature::Status), &["@numb", "@numb"]),
            (has(Feature::Guard), &["@guard", "@guard", "(@max_guard - @guard)"]),
            (has(Feature::Rage), &["@rage", "min(@rage, 2)"]),
            (has(Feature::Armour), &["@armour", "Steps(@armour, mod(@hp, 3))"]),
            (has(Feature::FormulaStats) && place.foe, &["@edge", "@edge"]),
            (has(Feature::Elements), &["Chart(@element, @element)"]),
            (has(Feature::MoveValues) && place.move_values, &["move.power", "move.power"]),
            (has(Feature::ReadsRound), &["round", "mod(round, 2)", "min(round, 3)"]),
            (place.roll, &["roll", "roll"]),
            (place.dealt, &["dealt", "dealt"]),
            (place.incoming, &["incoming", "incoming"]),
            (has(Feature::Powers), &["(@hp ^ 2 / 4)", "2 ^ (@hp - 2)", "(-@hp ^ 2 + 5)"]),
            (has(Feature::Powers), &["2 ^ @hp ^ 0", "@hp ^ @hp ^ 0", "floor(2 * sqrt(@hp))"]),
            (has(Feature::Powers), &["mod(sqrt(@hp) * 10 ^ 6, 4)", "mod(@hp ^ 1.5 * 10 ^ 6, 3)"]),
            (has(Feature::Groups), &["count(&, it.hp > 1)", "count(&, it.hp < 100%)"]),
            (has(Feature::Groups), &["(sum(&, it.hp) / 2)", "highest(&, it.hp - hp)"]),
            (has(Feature::Groups), &["lowest(&, it.hp)", "sum(&, count(&, it.hp > 0) > it.hp)"]),
            (has(Feature::NamedFighters) && self.has_a_lone_fighter(), &["$.hp", "$.max_hp"]),
            (
                has(Feature::ReadsFalls),
                &["min(@times_fallen, 2)", "sum(team, it.times_fallen > 0)"],
            ),
            (has(Feature::Reserves), &["@in_reserve", "count(team, it.in_reserve > 0)"]),
            (has(Feature::Timed), &["min(@wait / 50, 3)"]),
            (has(Feature::Cards), &["@hand", "hand"]),
        ]);
        self.fill_in(&readings, place)
    }

    /// One of the patterns, with an owner for each `@`, a number from 1 to 3 for each `#`, a group
    /// for each `&` and a fighter with no copies for each `$`.
    pub(super) fn fill_in(&mut self, patterns: &[&str], place: Place) -> String {
        let pattern = self.one_of(patterns);
        pattern
            .chars()
            .map(|letter| match letter {
                '@' => self.owner(place),
                '#' => self.between(1..=3).to_string(),
                '&' => self.group(),
                '$' => self.lone_fighter(),
                _ => letter.to_string(),
            })
            .collect()
    }

    fn dice(&mut self, place: Place) -> String {
        let rolls = allowed(&[
            (
                true,
                &["d2", "1d3", "2d2", "2d3kh1", "3d2kl2", "(0..2)", "(1..2.5)", "pick(1, 1, 3)"],
            ),
            (
                true,
                &[
                    "dice(1.5, 2)",
                    "dice(1 + (@hp > 2), 2)",
                    "(1..min(@hp + 1, 2))",
                    "pick(0, d2)",
                    "count(2, d3 > 1)",
                ],
            ),
            (self.has(Feature::FormulaStats), &["weapon", "weapon", "@weapon", "@weapon"]),
            (self.has(Feature::Pools), &POOLS),
            (self.has(Feature::Exploding), &EXPLODING_DICE),
        ]);
        self.fill_in(&rolls, place)
    }

    /// A formula that may come to a fraction, or to less than 0.
    pub(super) fn number(&mut self, place: Place, depth: u32) -> String {
        if depth == 0 {
            return match self.between(0..=5) {
                0 => self.one_of(&["1", "2", "3", "1.5"]),
                1 | 2 if place.dice => self.dice(place),
                _ => self.reading(place),
            };
        }
        let a = self.number(place, depth - 1);
        // Two rolls in one formula would give too many outcomes.
        let b = self.reading(place);
        match self.between(0..=13) {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b} / 2)"),
            2 => format!("ceil({a} * {b} / 4)"),
            3 => format!("min({a}, {b}, 3)"),
            4 => format!("max({a} - 1, {b} / 3)"),
            5 => format!("floor({a} / 2 + 1)"),
            6 => format!("round(({a} - {b}) / 2)"),
            7 => format!("abs({a} - {b})"),
            8 => format!("mod({a} - 2, {})", self.one_of(&["2", "3", "1.5"])),
            9 => format!("(-mod({a}, -3))"),
            10 => format!("({a} * {})", self.one_of(&["0.5", "1.5", "0.1 * 10"])),
            11 => format!("(3 / (1 + abs({a})))"),
            12 => format!("({a} + ({}))", self.condition(place, 0)),
            _ => format!("if({}, {a}, {b})", self.condition(place, 0)),
        }
    }

    /// A formula that Accuracy would take for a condition.
    pub(super) fn condition(&mut self, place: Place, depth: u32) -> String {
        if depth > 0 && self.chance(0.35) {
            let [a, b, c] = [(); 3].map(|()| self.condition(place, depth - 1));
            return match self.between(0..=4) {
                0 => format!("{a} and {b}"),
                1 => format!("{a} or {b}"),
                2 => format!("not {a}"),
                3 => format!("{a} or {b} and not {c}"),
                _ => format!("if({a}, {b}, {c})"),
            };
        }
        if self.chance(0.25) {
            // Bare, several dice could be a pool whose successes are to be counted.
            let left = match self.number(place, depth) {
                dice if dice == "2d2" || dice.starts_with("dice(") => format!("0 + {dice}"),
                other => other,
            };
            let operator = self.one_of(&["<", "<=", ">", ">=", ">=", "=", "!=", "==", "<>"]);
            let right =
                if self.chance(0.4) { self.reading(place) } else { self.one_of(&[1, 2, 3]) };
            return format!("{left} {operator} {right}");
        }
        let has = |feature| self.has(feature);
        let conditions = allowed(&[
            (true, &["@hp <= #", "@hp > #", "@hp < 50%", "@hp >= 100%", "60% < @hp"]),
            (place.foe, &["hp >= foe.hp"]),
            (place.dice, &["chance(50%)", "chance(1/3)", "d4 > #", "chance(@hp / 4)"]),
            (place.dice, &["not 30%", "@hp > # or 25%"]),
            (self.sizes != [1, 1], &["foes > 1", "allies < foes"]),
            (has(Feature::Pp), &["@pp >= #"]),
            (has(Feature::Status), &["not @numb", "@numb > 0", "@numb = 0"]),
            (has(Feature::Guard), &["@guard >= 50%", "@guard < #"]),
            (has(Feature::Rage), &["@rage < #"]),
            (has(Feature::Elements), &["@element = \"fire\"", "@element != @element"]),
            (has(Feature::Elements), &["@element <> 0"]),
            (has(Feature::ReadsRound), &["round > #", "round = #", "round <= #"]),
            (has(Feature::ReadsRound), &["mod(round, 2) = 0", "mod(round, 3) != 1"]),
            (has(Feature::ReadsLastMove), &["@last_move != \"MOVE\"", "@last_move = \"MOVE\""]),
            (has(Feature::ReadsLastMove), &["@last_move = \"\"", "last_move != \"MOVE\""]),
            (has(Feature::ReadsNames), &["@name = \"NAME\"", "@name != \"NAME\""]),
            (self.simultaneous, &["@choice != \"MOVE\"", "@choice = \"\""]),
            (self.simultaneous && place.foe, &["foe.choice = \"MOVE\"", "choice != foe.choice"]),
            (place.roll, &["roll >= 2", "roll = #"]),
            (place.dealt, &["dealt > 0", "dealt >= 2"]),
            (place.incoming, &["incoming >= hp", "incoming > 1"]),
            (has(Feature::Groups), &["any(&, it.hp = 1)", "all(&, it.hp > 1)"]),
            (has(Feature::Groups), &["not any(&, it.hp < hp)", "count(&, it.hp = 0) > 0"]),
            (has(Feature::Groups) && place.dice, &["any(&, chance(it.hp / 4))"]),
            (has(Feature::Pools) && place.dice, &["any(2, d3 = 1)", "all(min(@hp, 2), d3 > 1)"]),
            (has(Feature::Exploding) && place.dice, &["d3!>=3", "d3!=3", "d2! != 3"]),
            (has(Feature::Moods), &["@mood = \"Wild\"", "@mood != \"calm\"", "@mood = \"\""]),
            (has(Feature::Moods) && place.foe, &["mood = foe.mood"]),
            (has(Feature::ReadsFalls), &["@times_fallen > 0", "times_fallen < 2"]),
            (has(Feature::Cards), &["@hand > 0"]),
        ]);
        let (a_move, name) =
            (self.one_of(&MOVE_NAMES[..2]), self.one_of(&self.fighter_names.clone()));
        self.fill_in(&conditions, place).replace("MOVE", &a_move).replace("NAME", &name)
    }

    /// The statement, at times with a condition.
    pub(super) fn perhaps_if(&mut self, statement: &str, share: f64, place: Place) -> String {
        match self.chance(share) {
            true => format!("{statement} if {}", self.condition(place, 1)),
            false => statement.to_owned(),
        }
    }

    /// An assignment or two. Once a cell at most, since they may come with a `let`.
    pub(super) fn assignments(&mut self, place: Place) -> String {
        if self.chance(0.12) {
            let (value, owner) = (self.number(place, 0), self.owner(place));
            let last = if place.incoming { "incoming -= gain" } else { "hp += 1 if gain > 2" };
            return format!("let gain = {value}; {owner}hp -= min(gain, 2); {last}");
        }
        let has = |feature| self.has(feature);
        let assignments = allowed(&[
            (
                true,
                &["@hp -= 1", "@hp -= 1", "@hp += 1", "@hp -= 25%", "@hp += 50%", "@hp = VALUE"],
            ),
            (true, &["@hp *= 0.5", "@hp -= VALUE", "@hp = 50%"]),
            (has(Feature::Pp), &["@pp -= 1", "@pp += 1", "@pp = 2"]),
            (has(Feature::Status), &["@numb = 1", "@numb = 2", "@numb -= 1", "numb -= 1"]),
            (has(Feature::Status), &["@numb = not numb", "hp -= numb", "numb = 0"]),
            (
                has(Feature::Guard),
                &["@guard += 1", "@guard -= 1", "@guard = VALUE", "@guard *= 1.5"],
            ),
            (has(Feature::Guard), &["@guard += 50%", "@guard -= d2", "@guard = 100%"]),
            (has(Feature::Rage), &["@rage += 1", "rage = 0"]),
            (
                place.incoming,
                &["incoming -= 1", "incoming -= 1", "incoming *= 50%", "incoming += 1"],
            ),
            (place.incoming, &["incoming = VALUE", "incoming = min(incoming, 1)", "foe.hp -= 1"]),
            (place.incoming && has(Feature::Guard), &["incoming -= guard; guard -= 1"]),
            (has(Feature::Groups), &["&.hp -= 1", "&.hp += 50%", "&.hp -= 1 if it.hp > 1"]),
            (has(Feature::Groups), &["&.hp = lowest(&, it.hp) + 1", "&.hp -= 1 if chance(1/3)"]),
            (has(Feature::Groups) && has(Feature::Status), &["&.numb = it.hp <= hp"]),
            (has(Feature::NamedFighters) && self.has_a_lone_fighter(), &["$.hp -= 1", "$.hp += 1"]),
            (has(Feature::Moods), &["@mood = \"Wild\"", "@mood = \"\"", "@mood = @mood"]),
            (has(Feature::Moods), &["@mood = if(@hp > 1, \"Calm\", \"Wild\")"]),
            (
                has(Feature::Reserves),
                &["@in_reserve = 1", "team.in_reserve = 0", "&.in_reserve = 0"],
            ),
            (has(Feature::Reserves), &["team.in_reserve = 1 - it.in_reserve"]),
            (has(Feature::Timed), &["@wait = min(@wait + 50, 150)", "@wait -= 50", "@wait = 0"]),
        ]);
        let assignment = self.fill_in(&assignments, place);
        if assignment.contains(" if ") {
            return assignment;
        }
        let depth = self.between(0..=1) as u32;
        let assignment = assignment.replace("VALUE", &self.number(place, depth));
        self.perhaps_if(&assignment, 0.4, place)
    }
}
