//! Escaping for HTML and SVG, and the pieces that every SVG picture needs.

use unicode_width::UnicodeWidthChar;

/// Text that stays text inside an element or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let escapes = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
    escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// The two sides' colours: a blue and an orange that differ under every common colour blindness.
pub(crate) const SIDE_COLOURS: [&str; 2] = ["#0067a5", "#b85400"];
pub(crate) const INK: &str = "#1c2430";
pub(crate) const MUTED: &str = "#5a6575";

/// How a piece of text is set.
#[derive(Clone, Copy)]
pub(crate) struct Font {
    size: f64,
    colour: &'static str,
    anchor: &'static str,
    is_bold: bool,
}

impl Font {
    pub const fn new(size: f64) -> Self {
        Self { size, colour: INK, anchor: "start", is_bold: false }
    }

    pub const fn colour(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    pub const fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub const fn flush_right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    pub const fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// A generous guess, since the viewer picks the typeface.
    pub fn width(self, text: &str) -> f64 {
        let ems = text.chars().map(|c| match c {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' | ' ' => 0.31,
            'f' | 'r' | 't' | '(' | ')' | '-' | '/' => 0.39,
            'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.98,
            'a'..='z' | '0'..='9' => 0.59,
            _ if c.is_ascii() => 0.74,
            _ => [0.0, 0.8, 1.2][c.width().unwrap_or(1).min(2)],
        });
        ems.sum::<f64>() * self.size * if self.is_bold { 1.08 } else { 1.0 }
    }

    /// The width of the widest text.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }
}

/// An SVG picture being drawn. It uses plain attributes only, which slide programs understand.
#[derive(Default)]
pub(crate) struct Svg(String);

impl Svg {
    pub fn raw(&mut self, element: &str) {
        self.0.extend([element, "\n"]);
    }

    pub fn text(&mut self, (x, y): (f64, f64), font: Font, text: &str) {
        self.turned_text((x, y), 0.0, font, text);
    }

    /// Text turned clockwise by `degrees` round its anchor.
    pub fn turned_text(&mut self, (x, y): (f64, f64), degrees: f64, font: Font, text: &str) {
        let Font { size, colour, anchor, is_bold } = font;
        let weight = if is_bold { r#" font-weight="bold""# } else { "" };
        let turn = if degrees == 0.0 {
            String::new()
        } else {
            format!(r#" transform="rotate({degrees} {x:.1} {y:.1})""#)
        };
        self.raw(&format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{colour}" text-anchor="{anchor}"{weight}{turn}>{}</text>"#,
            escape(text)
        ));
    }

    pub fn rect(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), attributes: &str) {
        self.raw(&format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" {attributes}/>"#
        ));
    }

    pub fn path(&mut self, data: &str, attributes: &str) {
        self.raw(&format!(r#"<path d="{data}" fill="none" {attributes}/>"#));
    }

    pub fn finish(self, title: &str, (width, height): (f64, f64)) -> String {
        let (width, height) = (width.ceil(), height.ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escape(title),
            self.0
        )
    }
}
