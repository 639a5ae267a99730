//! Draws the battle: the two teams, the log and the menu.

use battle_arena::{Battle, Side, TEAM_SIZE};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Offset, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::arena::Arena;
use super::art::{self, SPRITE_HEIGHT, SPRITE_WIDTH};
use super::widgets::{ACCENT, Margins, bullet, clip, pad, panel};
use crate::session::{Game, Session};
use crate::words;

pub fn draw(frame: &mut Frame, area: Rect, arena: &mut Arena, session: &Session) -> Margins {
    let rows = [Length(SPRITE_HEIGHT + 5), Fill(1), Length(5)];
    let [teams, log_area, menu_area] = area.layout(&Layout::vertical(rows));
    let [left, right] = teams.layout(&Layout::horizontal([Fill(1); 2]));
    team(frame, left, arena, Side::Player);
    team(frame, right, arena, Side::Computer);
    log(frame, log_area, arena);

    let (battle, seed) = (&arena.game.battle, arena.game.seed);
    let (arrows, older) = (("↑↓", "move"), ("PgUp", "log"));
    let (menu, mut keys) = match (arena.result(), battle.to_move()) {
        (Some(winner), _) => {
            (result(arena, winner, session), vec![arrows, ("Enter/number", "choose"), older])
        }
        (None, Some(Side::Player)) => {
            let last = if arena.page.has_back() { ("Esc", "back") } else { older };
            let keys = vec![arrows, ("Enter/number", "choose"), ("h", "hint"), last];
            (choices(arena, session), keys)
        }
        (None, Some(Side::Computer)) => (waiting("The computer's move"), vec![("Enter", "hurry")]),
        (None, None) => (waiting("The battle is over"), Vec::new()),
    };
    keys.push(("q", "quit"));
    frame.render_widget(menu, menu_area);
    Margins { status: format!("Round {} · seed {seed}", battle.round()), keys }
}

fn waiting(title: &str) -> Paragraph<'static> {
    Paragraph::new("…").block(panel(title)).dim()
}

fn team(frame: &mut Frame, area: Rect, arena: &Arena, side: Side) {
    let battle = &arena.game.battle;
    let title = match side {
        Side::Player => clip(arena.game.trainer(side), usize::from(area.width) - 6),
        Side::Computer => format!("{} ({})", arena.game.trainer(side), arena.game.opponent.name()),
    };
    let is_on = battle.to_move() == Some(side);
    let block = panel(&title).border_style(if is_on { ACCENT } else { Color::Reset });
    let rows = Layout::vertical([Length(SPRITE_HEIGHT), Length(2)]).spacing(1);
    let [top, bench] = block.inner(area).layout(&rows);
    frame.render_widget(block, area);

    let (front, mut card) = (battle.front(side), top);
    let species = &battle.team(side)[front];
    // In a narrow window the numbers matter more than the picture.
    if top.width >= SPRITE_WIDTH + 22 {
        let picture;
        [picture, card] =
            top.layout(&Layout::horizontal([Length(SPRITE_WIDTH), Fill(1)]).spacing(2));
        let sprite = art::sprite(species.type_name(), arena.shown_hp(side, front) == 0);
        frame.render_widget(sprite, picture.offset(Offset::new(arena.is_shaken(side).into(), 0)));
    }
    let width = usize::from(card.width);
    let lines = [
        name(battle, side, front, width).bold().into(),
        clip(species.type_name(), width).fg(art::colour(species.type_name())).into(),
        hp_bar(arena, side, front, width),
        Line::from(format!("Atk {}  Def {}", species.attack(), species.defense())).dim(),
        Line::from_iter(species.stated_speed().map(|speed| format!("Speed {speed}"))).dim(),
    ];
    frame.render_widget(Text::from_iter(lines), card);

    let name_width = usize::from(SPRITE_WIDTH) + 1;
    let benched = (0..TEAM_SIZE).filter(|&slot| slot != front).map(|slot| {
        let mut line = Line::from(vec![name(battle, side, slot, name_width), " ".into()]);
        line.extend(hp_bar(arena, side, slot, usize::from(bench.width) - name_width - 1));
        line
    });
    frame.render_widget(Text::from_iter(benched), bench);
}

/// A member's name in `width` columns. A long one loses its end, but never the letter of a twin.
fn name(battle: &Battle, side: Side, slot: usize, width: usize) -> Span<'static> {
    let (species, tag) = (&battle.team(side)[slot], words::tag(battle, side, slot));
    let text = pad(&(clip(species.name(), width - tag.len()) + tag), width);
    if battle.hp(side)[slot] == 0 { text.dim() } else { text.fg(art::colour(species.type_name())) }
}

fn hp_bar(arena: &Arena, side: Side, slot: usize, width: usize) -> Line<'static> {
    let team = arena.game.battle.team(side);
    let (hp, full) = (usize::from(arena.shown_hp(side, slot)), usize::from(team[slot].hp()));
    if hp == 0 {
        return "fainted".dim().into();
    }
    let digits = team.iter().map(|species| species.hp().to_string().len()).max().unwrap_or(1);
    let figures = format!(" {hp:>digits$}/{full:<digits$}");
    let cells = width.saturating_sub(figures.len());
    // A living member's bar is never empty, and a hurt one's is never full.
    let filled = (hp * cells / full).max(1).min(cells);
    let colour = match 100 * hp / full {
        51.. => Color::Green,
        21.. => Color::Yellow,
        _ => Color::Red,
    };
    Line::from(vec![
        "■".repeat(filled).fg(colour),
        "·".repeat(cells - filled).dim(),
        figures.into(),
    ])
}

fn log(frame: &mut Frame, area: Rect, arena: &mut Arena) {
    let mut block = panel("Battle log");
    let inside = block.inner(area);
    let lines = log_lines(&arena.game, inside.width.into());
    let hidden = lines.len().saturating_sub(inside.height.into());
    arena.scroll = arena.scroll.min(hidden);
    if arena.scroll > 0 {
        block = block.title_bottom(Line::from(" PgDn for newer ").right_aligned());
    }
    let shown = lines.into_iter().skip(hidden - arena.scroll).take(inside.height.into());
    frame.render_widget(Paragraph::new(Text::from_iter(shown)).block(block), area);
}

/// The whole log, wrapped to `width`, with each round's number beside its first line.
fn log_lines(game: &Game, width: usize) -> Vec<Line<'static>> {
    const GUTTER: usize = 4;
    let (mut lines, mut numbered) = (Vec::new(), 0);
    let mut add = |round: u32, text: String, style: Style| {
        for part in textwrap::wrap(&text, width - GUTTER) {
            let number = if round == numbered { String::new() } else { round.to_string() };
            numbered = round;
            let gutter = format!("{number:<GUTTER$}").dim();
            lines.push(Line::from(vec![gutter, Span::styled(part.into_owned(), style)]));
        }
    };
    let voice = |side| if side == Side::Player { Style::new().fg(ACCENT) } else { Style::new() };
    for side in [Side::Player, Side::Computer] {
        add(0, words::opening(game, side), voice(side));
    }
    for event in game.battle.log() {
        let (line, faint) = words::narrate(game, event);
        add(event.round, line, voice(event.side));
        if let Some(faint) = faint {
            add(event.round, faint, voice(event.side).bold());
        }
    }
    lines
}

fn choices(arena: &Arena, session: &Session) -> Paragraph<'static> {
    let (battle, items) = (&arena.game.battle, arena.items(session));
    let width = items.iter().map(|item| item.label.width()).max().unwrap_or(0).min(24);
    let lines = items.iter().enumerate().map(|(index, item)| {
        let label = match item.choice.slot() {
            Some(slot) => name(battle, Side::Player, slot, width),
            None => pad(&item.label, width).into(),
        };
        let selected = index == arena.cursor;
        let line = Line::from(vec![
            bullet(item.number, selected),
            label,
            "   ".into(),
            item.detail.clone().into(),
        ]);
        if selected { line.bold() } else { line }
    });
    let mut block = panel(arena.page.question()).border_style(ACCENT);
    if let Some(notice) = &arena.notice {
        block = block.title_bottom(format!(" {notice} ").bold().yellow());
    }
    Paragraph::new(Text::from_iter(lines)).block(block)
}

fn result(arena: &Arena, winner: Side, session: &Session) -> Paragraph<'static> {
    let (title, colour) =
        if winner == Side::Player { ("VICTORY", Color::Green) } else { ("DEFEAT", Color::Red) };
    let mut text = Text::from(words::verdict(&arena.game).bold().fg(colour));
    for (index, label) in ["Play again", "Quit"].into_iter().enumerate() {
        text.push_line(vec![bullet(index + 1, index == arena.cursor), label.into()]);
    }
    let score = Line::from(format!(" {} ", session.score())).right_aligned();
    Paragraph::new(text).block(panel(title).title(score).border_style(colour))
}
