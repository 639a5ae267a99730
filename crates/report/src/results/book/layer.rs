//! A layer of a book's tree, written as it is found.

use std::io::{self, BufWriter, Write};

use battle_core::{Encounter, Error};
use battle_search::book::LayerNode;

use crate::results::layer::ending;
use crate::sheet::{Cell, Sheet};
use crate::style::{to_json, with_warnings};
use crate::words::prefixes;
use crate::{Format, Style, scene};

/// Writes the nodes of one layer in constant memory. It buffers, so `out` need not.
pub struct LayerWriter<'a, W: Write> {
    encounter: &'a Encounter,
    out: BufWriter<W>,
    style: Style,
    /// What goes before all the nodes, until it is written.
    head: String,
    /// The name of each stat, such as `K_HP`.
    labels: Vec<String>,
    written: u64,
}

impl<'a, W: Write> LayerWriter<'a, W> {
    /// Prepares to write the layer at `level`.
    pub fn new(encounter: &'a Encounter, level: u32, style: &Style, out: W) -> Result<Self, Error> {
        let names: Vec<_> = encounter.fighters().map(|(name, _)| name).collect();
        let prefixes = prefixes(&names);
        let label = |stat: battle_core::Stat<'_>| {
            format!("{}_{}", prefixes[stat.fighter], stat.name).replace(' ', "_")
        };
        let labels: Vec<_> = encounter.stats(encounter.opening()).map(label).collect();
        let head = match style.format.check(Style::TABLE_FORMATS)? {
            Format::Json => {
                let (names, sides) = (to_json(&names), to_json(&encounter.side_names()));
                format!(r#"{{"level":{level},"fighters":{names},"sides":{sides},"nodes":["#)
            }
            Format::Csv => {
                let headings = ["level"].into_iter().chain(labels.iter().map(String::as_str));
                Sheet::new(
                    headings.chain(["turn", "probability"]).chain(style.exact.then_some("exact")),
                )
                .finish()
            }
            _ => String::new(),
        };
        Ok(Self { encounter, out: BufWriter::new(out), style: *style, head, labels, written: 0 })
    }

    /// Writes the next node.
    pub fn write(
        &mut self,
        LayerNode { level, position, probability, .. }: &LayerNode,
    ) -> io::Result<()> {
        let Self { encounter, out, .. } = self;
        out.write_all(std::mem::take(&mut self.head).as_bytes())?;
        let turn = encounter.actor(position).map(|actor| encounter.name(actor));
        match self.style.format {
            Format::Json => {
                let keys = to_json(&scene::position_json(encounter, position));
                let comma = if self.written > 0 { "," } else { "" };
                write!(out, "{comma}\n{{\"level\":{level},{}", &keys[1..keys.len() - 1])?;
            }
            Format::Csv => {
                write!(out, "{level}")?;
                encounter.stats(position).try_for_each(|stat| write!(out, ",{}", stat.value))?;
                write!(out, ",{}", Cell::text(turn.unwrap_or_default()))?;
            }
            _ => {
                for ((stat, label), at) in encounter.stats(position).zip(&self.labels).zip(0..) {
                    write!(out, "{}{label}:{}", if at > 0 { " " } else { "" }, stat.value)?;
                }
                // Nodes may differ in nothing else.
                if encounter.rolls_for_order() && position.end().is_none() {
                    let order: Vec<_> =
                        encounter.order(position).map(|at| encounter.name(at)).collect();
                    let parts = [("TURN", turn.unwrap_or_default()), ("ORDER", &order.join(","))];
                    for (label, names) in parts.into_iter().filter(|(_, names)| !names.is_empty()) {
                        write!(out, " {label}:{}", names.replace(' ', "_"))?;
                    }
                }
            }
        }
        self.written += 1;
        out.write_all(ending(&self.style, probability, "").as_bytes())
    }

    /// Ends the output, with these as the `warnings` of JSON. Returns how many nodes were written.
    pub fn finish(mut self, warnings: &[String]) -> io::Result<u64> {
        self.out.write_all(self.head.as_bytes())?;
        if self.style.format == Format::Json {
            self.out.write_all(with_warnings("\n]}", warnings).as_bytes())?;
        }
        self.out.flush().map(|()| self.written)
    }
}
