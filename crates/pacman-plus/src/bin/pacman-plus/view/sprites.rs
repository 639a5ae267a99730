//! How each thing looks and what it is called. Every sprite is two columns wide in both styles.
//!
//! No emoji here needs a variation selector: terminals disagree about the width of those.

use pacman_plus::{Cookie, Direction, Effect, Fruit, GhostState, ItemKind, Personality};
use ratatui::style::{Color, Stylize};
use ratatui::text::Span;

use super::theme::*;

type Sprite = Span<'static>;

/// How a thing that can be picked up or met is presented.
pub struct Look {
    pub name: &'static str,
    pub about: &'static str,
    emoji: &'static str,
    ascii: &'static str,
    pub color: Color,
}

const fn look(
    name: &'static str,
    [emoji, ascii]: [&'static str; 2],
    color: Color,
    about: &'static str,
) -> Look {
    Look { name, about, emoji, ascii, color }
}

/// For whatever the rules gain before this file does.
const UNKNOWN: Look = look("Surprise", ["❔", "??"], WHITE, "");

impl Look {
    pub fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::Power => look("Power", ["🟢", "O "], GREEN, "eat the ghosts!"),
            Effect::Magnet => look("Magnet", ["🧲", "Mg"], RED, "pulls in nearby cookies"),
            Effect::DoublePoints => look("Double", ["💰", "x2"], YELLOW, "all points count twice"),
            Effect::Freeze => look("Freeze", ["🧊", "Fz"], ICE, "ghosts stop, but still bite"),
            Effect::Slow => look("Slow", ["🐌", "Sl"], ORANGE, "ghosts move at half speed"),
            Effect::WallWalk => look("Wall walk", ["🔑", "Ww"], VIOLET, "go through inner walls"),
            _ => UNKNOWN,
        }
    }

    pub fn of_item(kind: ItemKind) -> Self {
        match kind {
            ItemKind::Fruit(Fruit::Cherry) => look("Cherry", ["🍒", "%c"], RED, ""),
            ItemKind::Fruit(Fruit::Peach) => look("Peach", ["🍑", "%p"], ORANGE, ""),
            ItemKind::Fruit(Fruit::Melon) => look("Watermelon", ["🍉", "%m"], GREEN, ""),
            ItemKind::Fruit(Fruit::Grapes) => look("Grapes", ["🍇", "%g"], VIOLET, ""),
            ItemKind::Tool(effect) => Self::of_effect(effect),
            ItemKind::MysteryBox => look("Mystery box", ["🎁", "??"], PINK, "makes a fruit appear"),
            _ => UNKNOWN,
        }
    }

    pub fn of_ghost(personality: Personality) -> Self {
        match personality {
            Personality::Chaser => {
                look("Chaser", ["👻", "&C"], RED, "takes the shortest way to you")
            }
            Personality::Ambusher => {
                look("Ambusher", ["👻", "&A"], PINK, "aims for where you are going")
            }
            Personality::Flanker => {
                look("Flanker", ["👻", "&F"], CYAN, "comes round your other side")
            }
            Personality::Shy => look("Shy", ["👻", "&S"], ORANGE, "follows, then loses its nerve"),
            _ => UNKNOWN,
        }
    }

    pub fn sprite(&self, theme: Theme) -> Sprite {
        theme.pick(self.emoji, self.ascii).fg(self.color).bold()
    }
}

/// A solid block of colour, which tells the emoji ghosts apart. In ASCII it is reverse video, so
/// that what moves stands out even without colour.
fn badge(theme: Theme, emoji: &'static str, ascii: &'static str, color: Color) -> Sprite {
    theme.pick(emoji.bg(color), ascii.fg(color).reversed().bold())
}

pub fn player(theme: Theme, heading: Option<Direction>) -> Sprite {
    let ascii = match heading {
        None => "()",
        Some(Direction::Up) => "\\/",
        Some(Direction::Left) => ">)",
        Some(Direction::Down) => "/\\",
        Some(Direction::Right) => "(<",
    };
    theme.pick("🟡".into(), ascii.fg(YELLOW).reversed().bold())
}

pub fn crash(theme: Theme) -> Sprite {
    theme.pick("💥".into(), "XX".fg(RED).reversed().bold())
}

pub fn life(theme: Theme) -> Sprite {
    theme.pick("💛", "<3").fg(YELLOW)
}

/// `flash` is the blink that warns of a vulnerable ghost's recovery.
pub fn ghost(theme: Theme, personality: Personality, state: GhostState, flash: bool) -> Sprite {
    let look = Look::of_ghost(personality);
    match state {
        GhostState::Vulnerable if flash => badge(theme, "😠", "!!", WHITE),
        GhostState::Vulnerable => theme.pick("🥶".into(), "~~".fg(ICE).reversed().bold()),
        GhostState::Returning => theme.pick("👀", "\"\"").fg(look.color),
        GhostState::Recovering(..=3) => theme.pick("🥱", "z!").fg(look.color).bold(),
        GhostState::Recovering(_) => theme.pick("💤", "zz").fg(look.color),
        _ => badge(theme, look.emoji, look.ascii, look.color),
    }
}

pub fn cookie(theme: Theme, cookie: Cookie) -> Sprite {
    match cookie {
        Cookie::Large => Look::of_effect(Effect::Power).sprite(theme),
        _ => theme.pick("◽", ". ").into(),
    }
}

/// The two mouths of a tunnel share a number or a colour.
pub fn tunnel(theme: Theme, number: u8) -> Sprite {
    const TINTS: [u8; 10] = [245, 253, 156, 141, 229, 218, 180, 210, 123, 108];
    let tint = Color::Indexed(TINTS[usize::from(number) % TINTS.len()]);
    theme.pick("🌀".bg(tint), format!("={number}").fg(tint))
}

/// A block of colour, whose characters show only without colour. Walls that can be walked through
/// look thinner.
pub fn wall(theme: Theme, color: Color, solid: bool) -> Sprite {
    if solid { theme.pick("██", "##").bg(color) } else { theme.pick("░░", "::").into() }.fg(color)
}
