//! What a result is about, and the terms in which it is told.

use battle_analysis::{OddsOptions, Play};
use battle_core::{Address, Battle, Encounter, Field, Node, Pair, Side};

use crate::words::{has_pp, level_limit, rules, to_win};

/// The words and the columns of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// Those of attack files.
    Duel,
    /// Those of a book, which can have teams, rounds, and draws that end.
    Book,
}

impl Terms {
    /// A plain duel is told as attack files are, wherever it was written.
    pub fn of(fight: &Encounter) -> Self {
        if fight.as_duel().is_some() { Self::Duel } else { Self::Book }
    }

    pub(crate) fn is_book(self) -> bool {
        self == Self::Book
    }

    pub(crate) fn play(self, play: Play) -> &'static str {
        match (play, self) {
            (Play::Optimal, _) => "optimal",
            (Play::Smart, _) => "smart",
            (_, Self::Duel) => "random",
            (_, Self::Book) => "scripted",
        }
    }

    /// What the chance that neither side wins is called.
    pub(crate) fn draw(self) -> &'static str {
        if self.is_book() { "Draw" } else { "Never ends" }
    }

    /// A cell's name.
    pub(crate) fn cell(self, address: &Address) -> String {
        match (self, address.field(), address.to_string().rsplit_once('.')) {
            (Self::Duel, Some(Field::FirstUsage), Some((owner, _))) => {
                format!("{owner}.first-usage")
            }
            _ => address.to_string(),
        }
    }
}

/// Whose fight a result is about, and under what rules.
pub struct Subject<'a> {
    pub(crate) sides: Pair<&'a str>,
    /// Each side's name with its verb: `Heroes win`.
    pub(crate) wins: Pair<String>,
    /// Those whose fates are told, which in a run are the first side's.
    pub(crate) fighters: Vec<&'a str>,
    /// The measure that stands in for the chance to win.
    pub(crate) by: Option<&'a str>,
    /// Who fights and under what rules, in two lines.
    pub(crate) setting: String,
    pub(crate) terms: Terms,
}

impl<'a> Subject<'a> {
    /// A fight from its opening, in its own terms.
    pub fn new(fight: &'a Encounter, options: &OddsOptions) -> Self {
        Self::in_terms(fight, Terms::of(fight), options)
    }

    /// A fight from its opening. Only a plain duel can be told in a duel's terms.
    pub fn in_terms(fight: &'a Encounter, terms: Terms, options: &OddsOptions) -> Self {
        let setting = match fight.as_duel().filter(|_| terms == Terms::Duel) {
            Some(battle) => duel_setting(battle, options),
            None => setting(fight, &fight.opening().clone().into(), options),
        };
        let told = fight.fighters().filter(|(_, side)| fight.legs().len() < 2 || *side == Side::A);
        let fighters = told.map(|(name, _)| name).collect();
        let wins =
            Side::BOTH.map(|side| format!("{} {}", fight.side_names()[side], to_win(fight, side)));
        Self { sides: fight.side_names(), wins, fighters, by: fight.by(), setting, terms }
    }

    /// `Knight's chance to win`, or `the mean of HP left`.
    pub(crate) fn figure(&self, side: Side) -> String {
        self.by.map_or(format!("{}'s chance to win", self.sides[side]), |by| {
            format!("The mean of {by}")
        })
    }
}

/// Who fights and under what rules, from the node at which a question starts.
pub(crate) fn setting(fight: &Encounter, node: &Node, options: &OddsOptions) -> String {
    if let (Node::Duel(..), Some(battle)) = (node, fight.as_duel()) {
        return duel_setting(battle, options);
    }
    let [a, b] = Side::BOTH.map(|side| {
        let (name, members) = (fight.side_names()[side], Vec::from_iter(fight.members(side)));
        let named = |&at: &usize| format!("{} {} HP", fight.name(at), node.hp(fight, at));
        let hp = match members[..] {
            _ if side == Side::B && fight.legs().len() > 1 => {
                let (names, now) = (
                    fight.legs().map(|[name, _]| name),
                    node.position().map_or(0, |at| fight.leg(at)),
                );
                names.skip(now).collect::<Vec<_>>().join(", then ")
            }
            [only] if fight.name(only) == name => format!("{} HP", node.hp(fight, only)),
            _ => members.iter().map(named).collect::<Vec<_>>().join(", "),
        };
        format!("{name} ({hp}, {})", Terms::Book.play(options.play[side]))
    });
    let turn = node.actor(fight).map(|actor| format!("It is {}'s turn. ", fight.name(actor)));
    let (rules, within) = (fight.describe_rules(), level_limit(options));
    let goal = fight.goal().map(|goal| format!("; the goal is {goal}")).unwrap_or_default();
    format!("{a} vs {b}\n{}Rules: {rules}{within}{goal}.\n", turn.unwrap_or_default())
}

fn duel_setting(battle: &Battle, options: &OddsOptions) -> String {
    let [a, b] = Side::BOTH.map(|side| {
        let (fighter, play) = (battle.fighter(side), Terms::Duel.play(options.play[side]));
        let pp = if has_pp(battle) { format!("{} PP, ", fighter.pp()) } else { String::new() };
        format!("{} ({} HP, {pp}{play})", fighter.name(), fighter.hp())
    });
    let first = battle.fighter(battle.actor(options.level)).name();
    let rules = match has_pp(battle) {
        true => rules(battle.rules(), options),
        false => format!("Rules: turns alternate{}.", level_limit(options)),
    };
    format!("{a} vs {b}\n{first} moves first. {rules}\n")
}
