//! The player's choices as numbered menus: first the kind of action, then its target.

use battle_arena::{Action, Battle, Dex, Side};

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Turn,
    Heal,
    Swap,
    Replace,
}

impl Page {
    /// The page on which the player's move starts.
    pub fn first(battle: &Battle) -> Self {
        battle.actions().first().map_or(Self::Turn, |&action| Self::of(action))
    }

    /// The page that offers `action`.
    pub fn of(action: Action) -> Self {
        match action {
            Action::Heal(_) => Self::Heal,
            Action::Swap(_) => Self::Swap,
            Action::Replace(_) => Self::Replace,
            _ => Self::Turn,
        }
    }

    pub fn question(self) -> &'static str {
        match self {
            Self::Turn => "What will you do?",
            Self::Heal => "Heal whom?",
            Self::Swap => "Swap to whom?",
            Self::Replace => "Who comes in next?",
        }
    }

    pub fn has_back(self) -> bool {
        matches!(self, Self::Heal | Self::Swap)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Play(Action),
    Open(Page),
}

impl Choice {
    /// The team member that this picks, if it picks one.
    pub fn slot(self) -> Option<usize> {
        match self {
            Self::Play(action) => action.slot(),
            Self::Open(_) => None,
        }
    }
}

pub struct Item {
    pub number: usize,
    pub label: String,
    pub detail: String,
    pub choice: Choice,
}

/// What `page` offers; never a choice that could do nothing.
pub fn items(dex: &Dex, battle: &Battle, page: Page) -> Vec<Item> {
    let on = |page| battle.actions().into_iter().filter(move |&action| Page::of(action) == page);
    if page != Page::Turn {
        let targets = on(page).zip(1..);
        return targets
            .filter_map(|(action, number)| target(dex, battle, action, number))
            .collect();
    }
    // These keep their numbers when one is missing, so that a habit never picks the wrong one.
    let kinds = [
        (Page::Turn, "Fight", fight(dex, battle), Choice::Play(Action::Fight)),
        (Page::Heal, "Heal", "restore up to 15 HP".into(), Choice::Open(Page::Heal)),
        (Page::Swap, "Swap", "change who is in front".into(), Choice::Open(Page::Swap)),
    ];
    (kinds.into_iter().zip(1..))
        .filter(|((page, ..), _)| on(*page).next().is_some())
        .map(|((_, label, detail, choice), number)| Item {
            number,
            label: label.into(),
            detail,
            choice,
        })
        .collect()
}

fn fight(dex: &Dex, battle: &Battle) -> String {
    let [mine, theirs] = [Side::Player, Side::Computer].map(|s| &battle.team(s)[battle.front(s)]);
    let damage = match battle.damage_range(Side::Player).into_inner() {
        (least, most) if least == most => format!("{least} damage"),
        (least, most) => format!("{least} to {most} damage"),
    };
    match words::effect(dex.effectiveness(mine, theirs)) {
        Some(effect) => format!("{damage}, {effect}"),
        None => damage,
    }
}

fn target(dex: &Dex, battle: &Battle, action: Action, number: usize) -> Option<Item> {
    let slot = action.slot()?;
    let mine = &battle.team(Side::Player)[slot];
    let theirs = &battle.team(Side::Computer)[battle.front(Side::Computer)];
    let mut detail = format!("{} HP", words::hp(battle, Side::Player, slot));
    if Page::of(action) != Page::Heal {
        let [deals, takes] = [(mine, theirs), (theirs, mine)]
            .map(|(attacker, defender)| words::factor(dex.effectiveness(attacker, defender)));
        detail += &format!(", deals {deals}, takes {takes}");
    }
    let label = words::member(battle, Side::Player, slot);
    Some(Item { number, label, detail, choice: Choice::Play(action) })
}
