//! Type colours, and a mascot for each type drawn with two pixels to a cell.

use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span, Text};

pub const SPRITE_WIDTH: u16 = 12;
pub const SPRITE_HEIGHT: u16 = 5;

/// `#` is the type's colour, `+` its lighter shade and `o` an eye.
type Sprite = [&'static str; 2 * SPRITE_HEIGHT as usize];

const SPROUT: Sprite = [
    " +++    +++ ",
    " ++++  ++++ ",
    "   ++##++   ",
    "     ##     ",
    "  ########  ",
    " ########## ",
    " ##o####o## ",
    " ##o####o## ",
    "  ###++###  ",
    "  ##    ##  ",
];
const FLAME: Sprite = [
    "      #     ",
    "     ##     ",
    "  #  ###  # ",
    "  ####+## # ",
    " ####+++### ",
    " ##++++++## ",
    " ##o++++o## ",
    " #+o++++o+# ",
    " ##++++++## ",
    "  ########  ",
];
const DROP: Sprite = [
    "     ##     ",
    "     ##     ",
    "    #+##    ",
    "   #+####   ",
    "  #+######  ",
    " ########## ",
    " ##o####o## ",
    " ##o####o## ",
    "  ###++###  ",
    "   ######   ",
];
const THUNDERCLOUD: Sprite = [
    "    ++++    ",
    " ++++++++++ ",
    "+++o++++o+++",
    "+++o++++o+++",
    " ++++++++++ ",
    "     ###    ",
    "    ###     ",
    "   ######   ",
    "     ###    ",
    "    ##      ",
];
const PEBBLE: Sprite = [
    "            ",
    "            ",
    "   ######   ",
    "  #++#####  ",
    " #+######## ",
    " ########## ",
    " ##o####o## ",
    "###o####o###",
    "#####++#####",
    " ########## ",
];

/// Pairs of a colour and its lighter shade, of the 256, for types with no look of their own.
const SPARE_COLOURS: [(u8, u8); 7] =
    [(134, 183), (137, 180), (168, 218), (37, 123), (103, 153), (142, 186), (131, 174)];

fn look(type_name: &str) -> (&'static Sprite, (u8, u8)) {
    match type_name.to_lowercase().as_str() {
        "grass" => (&SPROUT, (34, 113)),
        "fire" => (&FLAME, (202, 214)),
        "water" => (&DROP, (33, 117)),
        "electric" => (&THUNDERCLOUD, (178, 250)),
        other => {
            let sum: usize = other.bytes().map(usize::from).sum();
            (&PEBBLE, SPARE_COLOURS[sum % SPARE_COLOURS.len()])
        }
    }
}

pub fn colour(type_name: &str) -> Color {
    Color::Indexed(look(type_name).1.0)
}

pub fn sprite(type_name: &str, fainted: bool) -> Text<'static> {
    const GREYS: (u8, u8) = (240, 244);
    const BLACK: u8 = 16;
    let (rows, colours) = look(type_name);
    let (body, light) = if fainted { GREYS } else { colours };
    let paint = |pixel| match pixel {
        '#' => Some(Color::Indexed(body)),
        '+' => Some(Color::Indexed(light)),
        _ => None,
    };
    let cell = |(top, bottom)| match (paint(top), paint(bottom)) {
        (Some(top), Some(bottom)) => Span::styled("▀", Style::new().fg(top).bg(bottom)),
        (Some(top), None) => Span::styled("▀", top),
        (None, Some(bottom)) => Span::styled("▄", bottom),
        (None, None) if top == 'o' => Span::styled(" ", Style::new().bg(Color::Indexed(BLACK))),
        (None, None) => Span::raw(" "),
    };
    rows.chunks(2)
        .map(|pair| pair[0].chars().zip(pair[1].chars()).map(cell).collect::<Line>())
        .collect()
}
