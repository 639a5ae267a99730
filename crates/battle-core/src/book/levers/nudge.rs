//! Finds the numbers and rolls in a cell's text, and writes the text with one of them moved.

use battle_formula::{Action, Binary, Expr, Kind, Number, Span, Unary, parse, parse_statements};
use battle_table::{Decimal, printable};

use super::Notch;
use crate::Damage;
use crate::book::Address;
use crate::book::draft::columns::*;
use crate::damage::plain_range;

/// A part of a cell's text that can move.
#[derive(Clone, Debug)]
pub(super) struct Nudge {
    text: String,
    span: Span,
    part: Part,
}

#[derive(Clone, Debug)]
enum Part {
    /// It moves by a tenth, in steps, and is written with its `unit`.
    Number { value: Number, step: Number, unit: Unit, may_be_negative: bool },
    /// `9..18`, whose ends both move by 1.
    Range(i64, i64),
    /// A roll, written as `dice` and then `bonus`, which moves by 1.
    Roll { dice: String, bonus: Number },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    None,
    Percent,
    /// In Accuracy or CritChance, where the `%` is needed only up to 1.
    Chance,
    /// `2/3`, in one of those columns.
    Fraction,
}

/// All that can move in the `text` of a cell.
pub(super) fn nudges(address: &Address, text: &str) -> Vec<Nudge> {
    let (key, mut parts) = (address.key.as_str(), Vec::new());
    // A roll as a stat block or a calculator prints it moves as the formula that it stands for.
    if let (Err(_), None, Ok(damage)) = (parse(text), plain_range(text), Damage::parse(text)) {
        let formula = damage.to_string().replace('(', "pick(");
        if formula != text {
            return nudges(address, &formula).into_iter().take(1).collect();
        }
    }
    if let Some(part) = whole_cell(address, text) {
        parts.push((0..text.len(), part));
    } else if is_one_of(key, OF_STATEMENTS) {
        for statement in parse_statements(text).iter().flatten() {
            match &statement.action {
                // Here even a 1 is an amount.
                Action::Assign(_, Some(_), Expr { kind: Kind::Number(value), span }) => {
                    parts.push((span.clone(), number(*value, Unit::None, false)));
                }
                Action::Assign(_, _, value) | Action::Let(_, value) | Action::Draw(value) => {
                    amount(text, value, &mut parts)
                }
                _ => {}
            }
            statement.condition.iter().for_each(|condition| literals(condition, &mut parts));
        }
    } else if let Ok(formula) = parse(text) {
        match address.is_chance() {
            true => literals(&formula, &mut parts),
            false => amount(text, &formula, &mut parts),
        }
    }
    parts.into_iter().map(|(span, part)| Nudge { text: text.to_owned(), span, part }).collect()
}

/// A cell that is one number or range, in any spelling.
fn whole_cell(address: &Address, text: &str) -> Option<Part> {
    let is_multiplier = is_one_of(&address.key, &[CRIT_MULTIPLIER]);
    let digits = if is_multiplier { text.trim_matches(['x', 'X', '×']) } else { text };
    if let Some(decimal) = Decimal::parse(digits).filter(|_| !is_one_of(&address.key, &[WHEN])) {
        let unit = match decimal.is_percent() {
            _ if address.is_chance() => Unit::Chance,
            true => Unit::Percent,
            false => Unit::None,
        };
        let value = Number::fraction(decimal.numerator(), decimal.denominator())?;
        let mut part = number(value, unit, !is_one_of(&address.key, &[HITS, WEIGHT]));
        if let (Part::Number { step, .. }, true) = (&mut part, is_multiplier && unit == Unit::None)
        {
            *step = (*step).min(Number::fraction(1, 10)?);
        }
        Some(part)
    } else if let Some((low, high)) = plain_range(text) {
        Some(Part::Range(low, high))
    } else {
        let (above, below) = text.split_once('/').filter(|_| address.is_chance())?;
        let value = Number::fraction(above.trim().parse().ok()?, below.trim().parse().ok()?)?;
        let step = value.checked_div(Number::whole(10))?;
        Some(Part::Number { value, step, unit: Unit::Fraction, may_be_negative: false })
    }
}

/// A number whose step is one unit of its last decimal place.
fn number(value: Number, unit: Unit, may_be_negative: bool) -> Part {
    let mut places = (0..=9).filter_map(|places| Number::fraction(1, 10_i128.pow(places)));
    let step = places.find(|place| value.checked_div(*place).is_some_and(Number::is_whole));
    Part::Number { value, step: step.unwrap_or(Number::ONE), unit, may_be_negative }
}

/// A formula that comes to an amount. If it rolls, the result moves, and its bonus with that.
fn amount(text: &str, formula: &Expr, parts: &mut Vec<(Span, Part)>) {
    let is_condition = match &formula.kind {
        Kind::Chain(_, rest) => rest.iter().any(|(operator, _)| operator.is_comparison()),
        kind => matches!(kind, Kind::All(_) | Kind::Any(_) | Kind::Unary(Unary::Not, _)),
    };
    if is_condition || !rolls(formula) {
        return literals(formula, parts);
    }
    let (span, mut others) = (formula.span.clone(), Vec::new());
    literals(formula, &mut others);
    let (mut dice, mut bonus) = (text[span.clone()].to_owned(), Number::ZERO);
    match &formula.kind {
        Kind::Range(_) => dice = format!("({dice})"),
        Kind::Chain(_, rest) => {
            if let Some((sign @ (Binary::Add | Binary::Subtract), last)) = rest.last()
                && let Kind::Number(value) = last.kind
                // A bracket round the whole sum would be cut in two.
                && last.span.end == span.end
            {
                let before = text[span.start..last.span.start].trim_end();
                dice = before.trim_end_matches(['+', '-', '−', '–']).trim_end().to_owned();
                bonus = if *sign == Binary::Add { value } else { value.negated() };
                others.retain(|(at, _)| *at != last.span);
            }
        }
        _ => {}
    }
    parts.push((span, Part::Roll { dice, bonus }));
    parts.append(&mut others);
}

fn rolls(formula: &Expr) -> bool {
    formula
        .first_roll()
        .is_some_and(|roll| !matches!(&roll.kind, Kind::Call(name, _) if name.key == "chance"))
}

/// The numbers in a formula that are amounts. Those that are switches (0 and 1), labels (after `=`)
/// or a change of unit (`/ 100`) mean nothing a tenth away, and the ends of a range move with it.
fn literals(formula: &Expr, parts: &mut Vec<(Span, Part)>) {
    let mut add = |value, unit| parts.push((formula.span.clone(), number(value, unit, false)));
    match &formula.kind {
        Kind::Number(value) if ![Number::ZERO, Number::ONE].contains(value) => {
            add(*value, Unit::None)
        }
        Kind::Unary(operator, inner) => match (operator, &inner.kind) {
            (Unary::Percent, Kind::Number(value)) => add(*value, Unit::Percent),
            _ => literals(inner, parts),
        },
        Kind::Chain(_, rest) if matches!(rest[0].0, Binary::Equal | Binary::Unequal) => {}
        Kind::Chain(first, rest) => {
            literals(first, parts);
            let is_unit = |(operator, part): &&(Binary, Expr)| {
                *operator == Binary::Divide && part.kind == Kind::Number(Number::whole(100))
            };
            rest.iter().filter(|one| !is_unit(one)).for_each(|(_, part)| literals(part, parts));
        }
        Kind::Call(_, all) | Kind::All(all) | Kind::Any(all) => {
            all.iter().for_each(|part| literals(part, parts));
        }
        _ => {}
    }
}

impl Nudge {
    /// How many steps make a tenth; at least one.
    pub fn steps(&self) -> i64 {
        let Part::Number { value, step, .. } = self.part else { return 1 };
        let tenth = step.checked_mul(Number::whole(10)).and_then(|ten| value.checked_div(ten));
        tenth
            .and_then(|steps| steps.round().to_i64())
            .map_or(1, |steps| steps.saturating_abs().clamp(1, i64::MAX - 1))
    }

    pub fn present(&self) -> Notch {
        match self.part {
            // Spelt as its neighbours are.
            Part::Number { .. } => self.moved(0),
            _ => None,
        }
        .unwrap_or_else(|| self.with(self.text[self.span.clone()].to_owned()))
    }

    /// The cell with this part so many steps higher, unless it cannot be that.
    pub fn moved(&self, steps: i64) -> Option<Notch> {
        let by = Number::whole(steps);
        Some(self.with(match &self.part {
            Part::Number { value, step, unit, may_be_negative } => {
                let value = value.checked_add(step.checked_mul(by)?)?;
                (value >= Number::ZERO || *may_be_negative).then_some(())?;
                match unit {
                    Unit::Fraction if value > Number::ONE => "1/1".to_owned(),
                    Unit::Fraction => format!("{}/{}", value.parts().0, value.parts().1),
                    Unit::Chance if value > Number::ONE => value.to_string(),
                    Unit::Chance | Unit::Percent => format!("{value}%"),
                    Unit::None => value.to_string(),
                }
            }
            Part::Range(low, high) => {
                let is_dashed = self.text.contains('-') && low + steps >= 0;
                format!("{}{}{}", low + steps, if is_dashed { "-" } else { ".." }, high + steps)
            }
            Part::Roll { dice, bonus } => {
                let gap = if self.text.contains(' ') { " " } else { "" };
                match bonus.checked_add(by)? {
                    Number::ZERO => dice.clone(),
                    more if more > Number::ZERO => format!("{dice}{gap}+{gap}{more}"),
                    less => format!("{dice}{gap}-{gap}{}", less.negated()),
                }
            }
        }))
    }

    fn with(&self, part: String) -> Notch {
        let (before, after) = (&self.text[..self.span.start], &self.text[self.span.end..]);
        let text = format!("{before}{part}{after}");
        let Part::Number { .. } = self.part else {
            return Notch { text, part: printable(&part).into_owned() };
        };
        // Shown bare, a divisor in a formula would pass for the damage itself.
        let (before, after) = (before.trim(), after.trim());
        let operator = &before[before.trim_end_matches(|c| "+-−–*×/÷<>=≤≥".contains(c)).len()..];
        let dots = |rest: &str| if rest.is_empty() { "" } else { "…" };
        let words = [dots(&before[..before.len() - operator.len()]), operator, &part, dots(after)];
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        Notch { text, part: words.join(" ") }
    }
}
