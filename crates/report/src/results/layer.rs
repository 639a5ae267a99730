//! A layer, written as it is found.

use std::io::{self, Write};

use battle_core::{Battle, Error};
use battle_search::LayerNode;

use crate::number::full_precision;
use crate::pieces::Pieces;
use crate::sheet::Sheet;
use crate::style::{to_json, with_warnings};
use crate::words::{names, prefixes};
use crate::{Format, Style};

const BUFFER_BYTES: usize = 64 << 10;

/// Writes the nodes of one layer in constant memory. It buffers, so `out` need not.
pub struct LayerWriter<W> {
    out: W,
    style: Style,
    buffer: Vec<u8>,
    /// What goes before each of a line's four numbers.
    labels: [String; 4],
    levels: Pieces,
    numbers: [Pieces; 4],
    /// The rest of a line, by the id of its probability.
    endings: Pieces,
    written: u64,
}

impl<W: Write> LayerWriter<W> {
    /// Prepares to write the layer at `level`.
    pub fn new(battle: &Battle, level: u32, style: &Style, out: W) -> Result<Self, Error> {
        let prefixes = prefixes(&names(battle));
        let (a, b) = (&prefixes[0], &prefixes[1]);
        let (head, labels) = match style.format.check(Style::TABLE_FORMATS)? {
            Format::Json => (
                format!(r#"{{"level":{level},"fighters":{},"nodes":["#, to_json(&names(battle))),
                [r#","hp":["#, ",", r#"],"pp":["#, ","].map(str::to_owned),
            ),
            Format::Csv => {
                let numbers = [a, b].map(|prefix| [format!("{prefix}_HP"), format!("{prefix}_PP")]);
                let headings = (["level"].into_iter())
                    .chain(numbers.as_flattened().iter().map(String::as_str))
                    .chain(["probability"])
                    .chain(style.exact.then_some("exact"));
                (Sheet::new(headings).finish(), [","; 4].map(str::to_owned))
            }
            _ => (
                String::new(),
                [format!("{a}_HP:"), format!(" {a}_PP:"), format!(" {b}_HP:"), format!(" {b}_PP:")],
            ),
        };
        Ok(Self {
            out,
            style: *style,
            buffer: head.into_bytes(),
            labels,
            levels: Pieces::new(),
            numbers: std::array::from_fn(|_| Pieces::new()),
            endings: Pieces::new(),
            written: 0,
        })
    }

    /// Writes the next node. All must come from one query.
    #[inline]
    pub fn write(
        &mut self,
        LayerNode { level, state, probability, .. }: &LayerNode,
    ) -> io::Result<()> {
        let Self { buffer, style, .. } = self;
        let (hp, pp) = (state.hp.map(u64::from), state.pp);
        let mut numbers = [hp[0], pp[0], hp[1], pp[1]];
        if style.format == Format::Json {
            buffer.extend((self.written > 0).then_some(b','));
            self.levels.append(buffer, (*level).into(), || format!("\n{{\"level\":{level}"));
            numbers = [hp[0], hp[1], pp[0], pp[1]];
        } else if style.format == Format::Csv {
            self.levels.append(buffer, (*level).into(), || level.to_string());
        }
        for ((pieces, label), &number) in self.numbers.iter_mut().zip(&self.labels).zip(&numbers) {
            pieces.append(buffer, number, || format!("{label}{number}"));
        }
        self.endings.append(buffer, probability.id(), || ending(style, probability, "]"));
        self.written += 1;
        if buffer.len() >= BUFFER_BYTES {
            self.out.write_all(buffer)?;
            buffer.clear();
        }
        Ok(())
    }

    /// Ends the output, with these as the `warnings` of JSON, and returns how many nodes were written.
    pub fn finish(mut self, warnings: &[String]) -> io::Result<u64> {
        if self.style.format == Format::Json {
            self.buffer.extend(with_warnings("\n]}", warnings).into_bytes());
        }
        self.out.write_all(&self.buffer)?;
        self.out.flush().map(|()| self.written)
    }
}

/// The end of a node's line. `close` ends what JSON has open before it.
#[cold]
pub(super) fn ending(style: &Style, chance: &battle_core::Probability, close: &str) -> String {
    match (style.format, style.exact) {
        (Format::Json, true) => {
            format!(r#"{close},"probability":{},"exact":"{chance}"}}"#, full_precision(chance))
        }
        (Format::Json, false) => format!(r#"{close},"probability":{}}}"#, full_precision(chance)),
        (Format::Csv, true) => format!(",{},{chance}\n", full_precision(chance)),
        (Format::Csv, false) => format!(",{}\n", full_precision(chance)),
        _ => format!(" PROB:{}\n", style.chance(chance)),
    }
}
