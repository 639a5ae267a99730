//! Number formats, as far as they change what a number means.

/// How the digits are written.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Notation {
    #[default]
    Plain,
    Percent,
    Fraction,
    /// LibreOffice may save a truth value as a number with a format that spells it.
    Boolean,
}

/// The format of a cell in an .xlsx or .xls file.
#[derive(Clone, Default)]
pub(super) struct Format {
    pub notation: Notation,
    /// The text before and after the digits: for positive numbers, negative ones and zero.
    sections: Vec<[String; 2]>,
}

impl Format {
    /// One of Excel's built-in formats.
    pub fn of_id(id: u32) -> Self {
        let notation = match id {
            9 | 10 | 67 | 68 => Notation::Percent,
            12 | 13 | 69 | 70 => Notation::Fraction,
            _ => Notation::Plain,
        };
        Self { notation, sections: Vec::new() }
    }

    /// A format code such as `0.0%`, `# ?/?` or `+0;-0`.
    pub fn of_code(code: &str) -> Self {
        if code == r#""TRUE";"TRUE";"FALSE""# {
            return Self { notation: Notation::Boolean, ..Self::default() };
        }
        let code = code.replace("General", "0");
        let (mut format, mut chars) = (Self::default(), code.chars());
        let (mut section, mut side) = (<[String; 2]>::default(), 0);
        while let Some(c) = chars.next() {
            match c {
                '%' if format.notation == Notation::Plain => format.notation = Notation::Percent,
                '/' if format.notation == Notation::Plain => format.notation = Notation::Fraction,
                '0' | '#' | '?' => side = 1,
                '"' => section[side].extend(chars.by_ref().take_while(|&c| c != '"')),
                '\\' => section[side].extend(chars.next()),
                '[' => _ = chars.find(|&c| c == ']'),
                '_' | '*' => _ = chars.next(),
                ';' => {
                    format.sections.push(std::mem::take(&mut section));
                    side = 0;
                }
                '+' | '-' | '−' | ' ' => section[side].push(c),
                _ => {}
            }
        }
        format.sections.push(section);
        format
    }

    /// The number with the text that the format puts round it, or nothing if there is none.
    pub fn dress(&self, value: f64) -> String {
        let index = if value < 0.0 { 1 } else { 2 * usize::from(value == 0.0) };
        let (section, digits) = match self.sections.get(index) {
            Some(section) => (Some(section), value.abs()),
            None => (self.sections.first(), value),
        };
        let dressed = section.filter(|[before, after]| !(before.is_empty() && after.is_empty()));
        dressed.map_or_else(String::new, |[before, after]| format!("{before}{digits}{after}"))
    }
}
