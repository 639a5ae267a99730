//! A cell of a book with the numbers to try in it.

use std::fmt;

use battle_core::{Address, Book, Error};
use battle_formula::{Kind, Number};
use battle_table::Decimal;

use super::batch::check_cells;

/// A number to type into a cell. It displays as it is typed: `12`, `0.25` or `30%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) number: Number,
    pub(super) is_percent: bool,
}

impl Value {
    /// The nearest float to the number before any `%`.
    pub fn to_f64(self) -> f64 {
        self.number.to_f64()
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (digits, is_percent) =
            text.trim().strip_suffix('%').map_or((text, false), |rest| (rest, true));
        let number = match battle_formula::parse(digits).ok()?.kind {
            Kind::Number(number) => number,
            Kind::Unary(battle_formula::Unary::Negate, inner) => match inner.kind {
                Kind::Number(number) => number.negated(),
                _ => return None,
            },
            _ => return None,
        };
        // Well inside what a number can hold, so that stepping along an axis cannot overflow.
        let (above, below) = number.parts();
        (above.abs() <= 1_000_000_000_000_000 * below && below <= 1_000_000_000)
            .then_some(Self { number, is_percent })
    }

    /// A value that no stepping starts from, and so may have any digits or be a fraction.
    fn parse_listed(text: &str) -> Option<Self> {
        let exact = |digits| {
            let (above, below) = Decimal::parse(digits)?.fraction();
            Number::fraction(above, below)
        };
        Self::parse(text).or_else(|| {
            let (above, below) = text.split_once('/').unwrap_or((text, "1"));
            let number = exact(above)?.checked_div(exact(below)?)?;
            (!text.contains(['%', ','])).then_some(Self { number, is_percent: false })
        })
    }

    /// As it is typed into a cell. A chance is in percent, which says that 1 is not all of it.
    pub(crate) fn as_for(self, address: &Address) -> Self {
        Self { is_percent: self.is_percent || address.is_chance(), ..self }
    }

    /// This and `steps` times `step`.
    pub(super) fn after(self, steps: i64, step: Number) -> Self {
        let number =
            step.checked_mul(Number::whole(steps)).and_then(|way| self.number.checked_add(way));
        Self { number: number.unwrap_or(self.number), ..self }
    }

    /// How many whole steps lead from this up to `other`.
    pub(super) fn steps_to(self, other: Number, step: Number) -> i64 {
        let steps = other.checked_add(self.number.negated()).and_then(|way| way.checked_div(step));
        steps.and_then(Number::to_i64).unwrap_or(i64::MAX).clamp(-1 << 60, 1 << 60)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A cell reads the digits of a fraction as that fraction, and they can take a `%`.
        let exact = Some(self.number.to_string()).filter(|text| !text.contains('/'));
        let digits = exact.unwrap_or_else(|| self.to_f64().to_string());
        f.pad(&format!("{digits}{}", if self.is_percent { "%" } else { "" }))
    }
}

/// A cell with the values to try, ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    address: Address,
    sharers: Vec<String>,
    pub(super) from: Value,
    pub(super) to: Value,
    pub(super) step: Number,
    /// The values, if they were given one by one.
    listed: Vec<Value>,
}

impl Axis {
    /// Reads `CELL=FROM..TO` or `CELL=FROM..TO:STEP`, with a [name](Book::address) for the cell.
    /// Both ends are included, even where the step does not land on the last. The step is by
    /// default one unit of the last decimal place of either end.
    pub fn parse(book: &Book, text: &str) -> Result<Self, Error> {
        let axis = Self::read(book, text)?;
        // These show up any value that the cell does not take, before time is spent on the others.
        for value in [0, 1, axis.count()].map(|index| axis.value(index)) {
            set(book, &axis.address, value)?.encounter()?;
        }
        Ok(axis)
    }

    /// The same without trying any value, so that the book may be a roster.
    pub(crate) fn read(book: &Book, text: &str) -> Result<Self, Error> {
        let malformed = || {
            let cure =
                "write it like NAME.hp=200..400, NAME.hp=200..400:10 or NAME.speed=1..2:0.25";
            Error::invalid(format!("\"{text}\" has no valid range"), cure)
        };
        let (name, range) = text.rsplit_once('=').ok_or_else(malformed)?;
        let address = book.address(name)?;
        let (ends, step) =
            range.split_once(':').map_or((range, None), |(ends, step)| (ends, Some(step)));
        let (from, to) = ends.split_once("..").ok_or_else(malformed)?;
        let (from, to) = Value::parse(from).zip(Value::parse(to)).ok_or_else(malformed)?;
        let step = match step {
            Some(step) => Value::parse(step).ok_or_else(malformed)?.number,
            None => last_place(from.number).min(last_place(to.number)),
        };
        if from.number > to.number || step <= Number::ZERO {
            let cure = "put the lower end first, and use a step above 0";
            return Err(Error::invalid(format!("the range {range} is empty"), cure));
        }
        let is_percent = from.is_percent || to.is_percent;
        let [from, to] = [from, to].map(|end| Value { is_percent, ..end });
        let sharers = sharers(book, &address);
        Ok(Self { address, sharers, from, to, step, listed: Vec::new() })
    }

    /// The cell with this [name](Book::address), and these numbers to try in it.
    pub fn listing(book: &Book, name: &str, numbers: &[String]) -> Result<Self, Error> {
        let address = book.address(name)?;
        let refuse = |problem| Error::invalid(problem, "give numbers like 12, 0.25 or 30%");
        check_cells(numbers.len())?;
        let read = |text: &String| {
            Value::parse_listed(text)
                .ok_or_else(|| refuse(format!("{address} cannot be varied to \"{text}\"")))
        };
        let mut listed = numbers.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        listed.sort_by_key(|value| value.number);
        listed.dedup();
        let (Some(&from), Some(&to)) = (listed.first(), listed.last()) else {
            return Err(refuse(format!("{address} has no values to try")));
        };
        for value in [from, to] {
            set(book, &address, value)?.encounter()?;
        }
        let sharers = sharers(book, &address);
        Ok(Self { address, sharers, from, to, step: Number::ONE, listed })
    }

    /// What is varied.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The other fighters who have its row of Moves, and so change too.
    pub fn sharers(&self) -> &[String] {
        &self.sharers
    }

    /// How many steps from the first value a number is.
    pub(crate) fn place_of(&self, number: f64) -> f64 {
        (number - self.from.to_f64()) / self.step.to_f64()
    }

    /// How many values there are.
    pub(crate) fn count(&self) -> i64 {
        if !self.listed.is_empty() {
            return self.listed.len() as i64;
        }
        let steps = self.from.steps_to(self.to.number, self.step);
        steps + 1 + i64::from(self.from.after(steps, self.step) != self.to)
    }

    /// The value with this index, which stops at the last.
    pub(crate) fn value(&self, index: i64) -> Value {
        if index + 1 >= self.count() {
            return self.to;
        }
        let listed = self.listed.get(index as usize).copied();
        listed.unwrap_or_else(|| self.from.after(index, self.step))
    }

    /// All the values, unless they are more than [`MAX_CELLS`](crate::MAX_CELLS).
    pub fn values(&self) -> Result<Vec<Value>, Error> {
        check_cells(self.count() as usize)?;
        Ok((0..self.count()).map(|index| self.value(index)).collect())
    }
}

pub(crate) fn sharers(book: &Book, address: &Address) -> Vec<String> {
    book.sharers(address).into_iter().map(str::to_owned).collect()
}

/// 1 for a whole number, 0.1 for `2.5`, and so on.
pub(super) fn last_place(number: Number) -> Number {
    let places = (0..=9).filter_map(|places| Number::fraction(1, 10_i128.pow(places)));
    let is_multiple = |place: &Number| number.checked_div(*place).is_some_and(Number::is_whole);
    places.into_iter().find(is_multiple).unwrap_or(Number::ONE)
}

/// `book` with a value in a cell.
pub(crate) fn set(book: &Book, address: &Address, value: Value) -> Result<Book, Error> {
    book.clone().with_cell(address, &value.as_for(address).to_string())
}
