//! Draws the name screen and the team screen.

use battle_arena::{Dex, Species, TEAM_SIZE};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Row, Table, TableState, Wrap};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

use super::art::{self, SPRITE_HEIGHT, SPRITE_WIDTH};
use super::setup::{Draft, NameField};
use super::widgets::{ACCENT, Margins, bullet, clip, panel};
use crate::session::{DEFAULT_NAME, Session};
use crate::words;

pub fn name(frame: &mut Frame, area: Rect, field: &NameField, session: &Session) -> Margins {
    let rows = [Length(SPRITE_HEIGHT), Length(3), Length(3), Length(4)];
    let [mascots, pitch, entry, notes] =
        area.centered_vertically(Length(18)).layout(&Layout::vertical(rows).spacing(1));
    let places = Layout::horizontal([Length(SPRITE_WIDTH); 4]).spacing(3);
    let places = places.split(mascots.centered_horizontally(Length(4 * SPRITE_WIDTH + 9)));
    for (kind, place) in ["grass", "fire", "water", "electric"].into_iter().zip(places.iter()) {
        frame.render_widget(art::sprite(kind, false), *place);
    }
    let pitch_text = Text::from(vec![
        "Three against three".bold().into(),
        "Each round you fight, heal or swap; speed picks who starts.".into(),
        "The last trainer with a Pokémon standing wins.".into(),
    ]);
    frame.render_widget(pitch_text.centered(), pitch);

    let (block, entry) = (panel("What is your name?"), entry.centered_horizontally(Length(36)));
    let inside = block.inner(entry);
    let (shown, width) = field.text.unicode_truncate_start(usize::from(inside.width) - 1);
    let text = if shown.is_empty() { DEFAULT_NAME.dim() } else { shown.into() };
    frame.render_widget(Paragraph::new(text).block(block), entry);
    frame.set_cursor_position((inside.x + width as u16, inside.y));

    // Warnings went to standard error, which this screen hides.
    if let [first, rest @ ..] = session.dex.warnings() {
        let more =
            if rest.is_empty() { String::new() } else { format!(" 1 of {}", rest.len() + 1) };
        let warning = Paragraph::new(format!("Warning{more}: {first}")).yellow().centered();
        frame.render_widget(warning.wrap(Wrap { trim: true }), notes);
    }
    Margins { status: String::new(), keys: vec![("Enter", "continue"), ("Esc", "quit")] }
}

pub fn draft(frame: &mut Frame, area: Rect, draft: &Draft, session: &Session) -> Margins {
    let rows = [Fill(1), Length(SPRITE_HEIGHT + 3), Length(3)];
    let [list, team, opponent] = area.layout(&Layout::vertical(rows));
    species_list(frame, list, draft, &session.dex);
    team_so_far(frame, team, draft, &session.name);
    let (name, manner) = (session.opponent.name(), words::strategy(session.opponent));
    let line = Line::from(vec![format!("◀ {name:^10} ▶  ").bold().fg(ACCENT), manner.into()]);
    frame.render_widget(Paragraph::new(line).block(panel("Opponent")), opponent);

    let status = if session.wins + session.losses > 0 { session.score() } else { String::new() };
    let mut keys = match draft.is_full() {
        true => vec![("Enter", "start")],
        false => vec![("↑↓", "move"), ("Enter/number", "pick")],
    };
    keys.extend([("Esc", "undo"), ("←→", "opponent"), ("q", "quit")]);
    Margins { status, keys }
}

fn species_list(frame: &mut Frame, area: Rect, draft: &Draft, dex: &Dex) {
    let all = dex.species();
    let place = format!(" {} of {} ", draft.cursor + 1, all.len());
    let block = panel("Pick three; repeats are allowed").title(Line::from(place).right_aligned());
    let [table, advice] =
        block.inner(area).layout(&Layout::vertical([Fill(1), Length(2)]).spacing(1));
    frame.render_widget(block, area);

    let name_width = table.width.saturating_sub(45).min(30);
    let number = |text: String| Line::from(text).right_aligned();
    let rows = all.iter().enumerate().map(|(index, species)| {
        let (selected, colour) = (index == draft.cursor, art::colour(species.type_name()));
        let name = clip(species.name(), name_width.into()).fg(colour);
        let words = [
            Line::from(vec![bullet(index + 1, selected), name]),
            clip(species.type_name(), 9).fg(colour).into(),
        ];
        let stats = [species.hp(), species.attack(), species.defense()]
            .into_iter()
            .chain(species.stated_speed());
        let row = Row::new(words.into_iter().chain(stats.map(|stat| number(stat.to_string()))));
        if selected { row.bold() } else { row }
    });
    let speed =
        if all.iter().any(|species| species.stated_speed().is_some()) { "Speed" } else { "" };
    let headings = ["HP", "Attack", "Defense", speed].map(|heading| number(heading.into()));
    let header = Row::new(["    Species".into(), "Type".into()].into_iter().chain(headings)).dim();
    let widths = [name_width + 4, 9, 4, 7, 8, 6].map(Length);
    let mut state = TableState::new().with_selected(draft.cursor);
    frame.render_stateful_widget(Table::new(rows, widths).header(header), table, &mut state);

    let chosen = &all[draft.cursor];
    let lines = [
        types_line("Strong against  ", dex, |other| dex.effectiveness(chosen, other) > 1.0),
        types_line("Weak to         ", dex, |other| dex.effectiveness(other, chosen) > 1.0),
    ];
    frame.render_widget(Text::from_iter(lines), advice);
}

/// The types of the species that pass `test`, as many as a line can hold.
fn types_line<'a>(label: &'a str, dex: &'a Dex, test: impl Fn(&Species) -> bool) -> Line<'a> {
    const MOST_TYPES: usize = 20;
    let mut types = Vec::new();
    for kind in dex.species().iter().filter(|species| test(species)).map(Species::type_name) {
        if types.len() < MOST_TYPES && !types.contains(&kind) {
            types.push(kind);
        }
    }
    let mut line = Line::from(label.dim());
    line.extend(types.iter().map(|kind| format!("{kind}  ").fg(art::colour(kind))));
    if line.width() == label.width() {
        line.push_span("nothing");
    }
    line
}

fn team_so_far(frame: &mut Frame, area: Rect, draft: &Draft, trainer: &str) {
    let mut block = panel(&format!("{}'s team; the first leads", clip(trainer, 30)));
    if draft.is_full() {
        block =
            block.title_bottom(Line::from(" Press Enter to start ").bold().fg(ACCENT).centered());
    }
    let places = Layout::horizontal([Fill(1); TEAM_SIZE]).split(block.inner(area));
    frame.render_widget(block, area);
    for (slot, place) in places.iter().enumerate() {
        let [picture, caption] =
            place.layout(&Layout::vertical([Length(SPRITE_HEIGHT), Length(1)]));
        let Some(species) = draft.picked.get(slot) else {
            frame.render_widget(
                Line::from("· · ·").dim().centered(),
                place.centered_vertically(Length(1)),
            );
            continue;
        };
        let kind = species.type_name();
        frame.render_widget(art::sprite(kind, false).centered(), picture);
        let name = clip(species.name(), usize::from(caption.width) - 1).fg(art::colour(kind));
        frame.render_widget(Line::from(name).centered(), caption);
    }
}
