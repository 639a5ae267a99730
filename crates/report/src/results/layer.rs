//! A layer, written as it is found.

use std::io::{self, Write};

use battle_core::{Encounter, Error, Node, Stat};
use battle_search::LayerNode;

use crate::number::full_precision;
use crate::pieces::Pieces;
use crate::sheet::{Cell, Sheet};
use crate::style::{to_json, with_warnings};
use crate::subject::Terms;
use crate::words::prefixes;
use crate::{Format, Style, scene};

const BUFFER_BYTES: usize = 64 << 10;

/// Writes the nodes of one layer in constant memory. It buffers, so `out` need not.
pub struct LayerWriter<'a, W> {
    fight: &'a Encounter,
    out: W,
    style: Style,
    buffer: Vec<u8>,
    levels: Pieces,
    /// What goes before each of a line's numbers, and the two together by the number.
    numbers: Vec<(String, Pieces)>,
    /// The rest of a line, by the id of its probability.
    endings: Pieces,
    written: u64,
}

impl<'a, W: Write> LayerWriter<'a, W> {
    /// Prepares to write the layer at `level`.
    pub fn new(fight: &'a Encounter, level: u32, style: &Style, out: W) -> Result<Self, Error> {
        let names: Vec<_> = fight.fighters().map(|(name, _)| name).collect();
        let (prefixes, is_book) = (prefixes(&names), Terms::of(fight).is_book());
        let label = |stat: Stat<'_>| {
            let label = format!("{}_{}", prefixes[stat.fighter], stat.name);
            if is_book { label.replace(' ', "_") } else { label }
        };
        let stats: Vec<_> = Node::opening(fight).stats(fight).into_iter().map(label).collect();
        let (head, labels): (_, Vec<_>) = match style.format.check(Style::TABLE_FORMATS)? {
            Format::Json => {
                let sides =
                    is_book.then(|| format!(r#","sides":{}"#, to_json(&fight.side_names())));
                let (names, sides) = (to_json(&names), sides.unwrap_or_default());
                let head = format!(r#"{{"level":{level},"fighters":{names}{sides},"nodes":["#);
                (head, [r#","hp":["#, ",", r#"],"pp":["#, ","].map(str::to_owned).into())
            }
            Format::Csv => {
                let headings = (["level"].into_iter().chain(stats.iter().map(String::as_str)))
                    .chain(is_book.then_some("turn"))
                    .chain(["probability"])
                    .chain(style.exact.then_some("exact"));
                (Sheet::new(headings).finish(), vec![",".into(); stats.len()])
            }
            _ => {
                let gaps = [""].into_iter().chain(std::iter::repeat(" "));
                (
                    String::new(),
                    gaps.zip(stats).map(|(gap, stat)| format!("{gap}{stat}:")).collect(),
                )
            }
        };
        Ok(Self {
            fight,
            out,
            style: *style,
            buffer: head.into_bytes(),
            levels: Pieces::new(),
            numbers: labels.into_iter().map(|label| (label, Pieces::new())).collect(),
            endings: Pieces::new(),
            written: 0,
        })
    }

    /// Writes the next node. All must come from one query.
    #[inline(always)]
    pub fn write(
        &mut self,
        LayerNode { level, node, probability, .. }: &LayerNode,
    ) -> io::Result<()> {
        let (buffer, is_json) = (&mut self.buffer, self.style.format == Format::Json);
        if is_json {
            buffer.extend((self.written > 0).then_some(b','));
            self.levels.append(buffer, (*level).into(), || format!("\n{{\"level\":{level}"));
        } else if self.style.format == Format::Csv {
            self.levels.append(buffer, (*level).into(), || level.to_string());
        }
        let close = if let Node::Duel(_, state) = node {
            let ([a, b], [c, d]) = (state.hp.map(i64::from), state.pp.map(|pp| pp as i64));
            let numbers = if is_json { [a, b, c, d] } else { [a, c, b, d] };
            // A fixed length lets the loop be unrolled.
            append_numbers(buffer, &mut self.numbers[..4], &numbers);
            "]"
        } else {
            self.append_position(node);
            ""
        };
        let Self { buffer, style, endings, .. } = self;
        endings.append(buffer, probability.id(), || ending(style, probability, close));
        self.written += 1;
        if buffer.len() >= BUFFER_BYTES {
            self.out.write_all(buffer)?;
            buffer.clear();
        }
        Ok(())
    }

    #[inline(never)]
    fn append_position(&mut self, node: &Node) {
        let fight = self.fight;
        if self.style.format == Format::Json {
            let keys = to_json(&scene::node_json(fight, node));
            return self.buffer.extend(format!(",{}", &keys[1..keys.len() - 1]).bytes());
        }
        for (stat, (label, pieces)) in node.stats(fight).iter().zip(&mut self.numbers) {
            pieces.append(&mut self.buffer, stat.value as u64, || match stat.text {
                None => format!("{label}{}", stat.value),
                Some(text) if self.style.format == Format::Csv => {
                    format!("{label}{}", Cell::text(text))
                }
                Some(text) => format!("{label}{}", text.replace(' ', "_")),
            });
        }
        let turn = node.actor(fight).map_or("", |actor| fight.name(actor));
        if self.style.format == Format::Csv {
            self.buffer.extend(format!(",{}", Cell::text(turn)).bytes());
        } else if fight.rolls_for_order() && node.end().is_none() {
            // Nodes may differ in nothing else.
            if !turn.is_empty() {
                self.append_name(" TURN:", turn);
            }
            let gaps = [" ORDER:"].into_iter().chain(std::iter::repeat(","));
            gaps.zip(scene::order(fight, node)).for_each(|(gap, name)| self.append_name(gap, name));
        }
    }

    fn append_name(&mut self, before: &str, name: &str) {
        self.buffer.extend_from_slice(before.as_bytes());
        self.buffer.extend(name.bytes().map(|byte| if byte == b' ' { b'_' } else { byte }));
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

#[inline(always)]
fn append_numbers(buffer: &mut Vec<u8>, labelled: &mut [(String, Pieces)], numbers: &[i64]) {
    for ((label, pieces), &number) in labelled.iter_mut().zip(numbers) {
        pieces.append(buffer, number as u64, || format!("{label}{number}"));
    }
}

/// The end of a node's line. `close` ends what JSON has open before it.
#[cold]
fn ending(style: &Style, chance: &battle_core::Probability, close: &str) -> String {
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
