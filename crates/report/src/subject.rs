//! What a result is about, whether that is a duel or a book's fight.

use battle_analysis::{OddsOptions, Play};
use battle_core::{Address, Battle, Encounter, Field, Pair, Position, Side};

use crate::words::{level_limit, names, setting};

/// Whose fight a result is about, and under what rules.
pub struct Subject<'a> {
    pub(crate) sides: Pair<&'a str>,
    pub(crate) fighters: Vec<&'a str>,
    /// Who fights and under what rules, in two lines.
    pub(crate) setting: String,
    /// It can have what no duel has: teams, and draws that end.
    pub(crate) is_book: bool,
}

impl<'a> Subject<'a> {
    /// A duel from attack files.
    pub fn duel(battle: &'a Battle, options: &OddsOptions) -> Self {
        let sides = names(battle);
        Self {
            sides,
            fighters: sides.into(),
            setting: setting(battle, options, options.level),
            is_book: false,
        }
    }

    /// A book's fight.
    pub fn book(encounter: &'a Encounter, options: &OddsOptions) -> Self {
        Self::book_at(encounter, encounter.opening(), options)
    }

    pub(crate) fn book_at(
        encounter: &'a Encounter,
        position: &Position,
        options: &OddsOptions,
    ) -> Self {
        let (sides, fighters) =
            (encounter.side_names(), encounter.fighters().map(|(name, _)| name));
        let [a, b] = Side::BOTH.map(|side| {
            let members = encounter.fighters().enumerate().filter(|(_, (_, of))| *of == side);
            let members: Vec<_> =
                members.map(|(at, (name, _))| (name, encounter.hp(position, at))).collect();
            let hp = match members[..] {
                [(name, hp)] if name == sides[side] => format!("{hp} HP"),
                _ => members
                    .iter()
                    .map(|(name, hp)| format!("{name} {hp} HP"))
                    .collect::<Vec<_>>()
                    .join(", "),
            };
            format!("{} ({hp}, {})", sides[side], book_play_name(options.play[side]))
        });
        let turn = encounter
            .actor(position)
            .map(|actor| format!("It is {}'s turn. ", encounter.name(actor)));
        let (turn, rules, within) =
            (turn.unwrap_or_default(), encounter.describe_rules(), level_limit(options));
        let setting = format!("{a} vs {b}\n{turn}Rules: {rules}{within}.\n");
        Self { sides, fighters: fighters.collect(), setting, is_book: true }
    }

    /// A cell's name, as this kind of fight spells it.
    pub(crate) fn name_of(&self, address: &Address) -> String {
        match address.to_string().rsplit_once('.') {
            Some((attack, _)) if !self.is_book && address.field() == Some(Field::FirstUsage) => {
                format!("{attack}.first-usage")
            }
            _ => address.to_string(),
        }
    }

    /// What the chance that neither side wins is called.
    pub(crate) fn draw_name(&self) -> &'static str {
        if self.is_book { "Draw" } else { "Never ends" }
    }
}

pub(crate) fn book_play_name(play: Play) -> &'static str {
    if play == Play::Optimal { "optimal" } else { "scripted" }
}
