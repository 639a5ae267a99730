//! How to play, shown with the sprites of the chosen style.

use pacman_plus::{Cookie, Effect, Fruit, GhostState, ItemKind, Personality};
use ratatui::buffer::Buffer;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::layout::{heading, page};
use super::menus::GHOSTS;
use super::sprites::{self, Look};
use super::theme::{self, Theme};

pub const HELP_PAGES: usize = 2;

pub fn help(buffer: &mut Buffer, theme: Theme, index: usize) {
    let mut body =
        vec![heading(&format!("HOW TO PLAY ({}/{HELP_PAGES})", index + 1)), Line::default()];
    body.extend(if index == 0 { basics(theme) } else { bonuses(theme) });
    page(buffer, body, "Left/Right turn the page   Esc back");
}

fn entry(sprite: Span<'static>, name: &str, about: &str) -> Line<'static> {
    Line::from(vec![" ".into(), sprite, format!(" {name:<14}").bold(), about.to_owned().into()])
}

fn note(text: &str) -> Line<'static> {
    Line::from(format!(" {text}")).fg(theme::ICE)
}

fn basics(theme: Theme) -> Vec<Line<'static>> {
    let ghost = |state, flash| sprites::ghost(theme, Personality::Chaser, state, flash);
    let power = format!("50 points; ghosts flee for {} turns", Effect::Power.duration());
    let mut lines = vec![
        note("Eat every cookie to clear the level. You have three lives."),
        note("Steer with arrows or WASD. P pauses; Q saves and quits."),
        Line::default(),
        entry(sprites::player(theme, None), "You", "keep going; press a turn a little early"),
        entry(sprites::cookie(theme, Cookie::Small), "Small cookie", "10 points"),
        entry(sprites::cookie(theme, Cookie::Large), "Large cookie", &power),
        entry(sprites::tunnel(theme, 1), "Tunnel", "leads to its twin, for ghosts too"),
        Line::default(),
        note("A ghost's touch costs a life. Each hunts in its own way:"),
    ];
    lines.extend(GHOSTS.map(|personality| {
        let look = Look::of_ghost(personality);
        entry(sprites::ghost(theme, personality, GhostState::Hunting, false), look.name, look.about)
    }));
    lines.extend([
        Line::default(),
        entry(
            ghost(GhostState::Vulnerable, false),
            "Vulnerable",
            "eat them: 200, 400, 800, 1600 in a row",
        ),
        entry(ghost(GhostState::Vulnerable, true), "Blinking", "about to turn dangerous again"),
        entry(
            ghost(GhostState::Recovering(9), false),
            "Eaten",
            "harmless until it has rested at home",
        ),
    ]);
    lines
}

fn bonuses(theme: Theme) -> Vec<Line<'static>> {
    let mut lines = vec![note("Fruits come and go. You can clear a level without them.")];
    lines.extend([Fruit::Cherry, Fruit::Peach, Fruit::Melon, Fruit::Grapes].map(|fruit| {
        let look = Look::of_item(ItemKind::Fruit(fruit));
        entry(look.sprite(theme), look.name, &format!("{} points, times the level", fruit.points()))
    }));
    let turns = Effect::Magnet.duration();
    lines.extend([Line::default(), note(&format!("Tools work at once, and last {turns} turns."))]);
    let tools =
        [Effect::Magnet, Effect::DoublePoints, Effect::Freeze, Effect::Slow, Effect::WallWalk];
    lines.extend(tools.map(ItemKind::Tool).into_iter().chain([ItemKind::MysteryBox]).map(|kind| {
        let look = Look::of_item(kind);
        entry(look.sprite(theme), look.name, look.about)
    }));
    lines.extend([Line::default(), note("Fruits and tools blink just before they vanish.")]);
    lines
}
