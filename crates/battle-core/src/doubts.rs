//! Numbers that can be read, but that their column shows may not be what was meant. Attack files
//! and books have the same doubts.

use std::ops::RangeInclusive;

use battle_formula::Number;
use battle_table::Decimal;

use crate::Damage;

/// A doubt about one of a column's cells.
pub(crate) struct Doubt {
    /// The index of the cell.
    pub cell: usize,
    /// It follows the cell's text, or "this".
    pub problem: &'static str,
    pub cure: String,
    /// There is no telling what was meant, so the cell must be refused.
    pub is_fatal: bool,
}

pub(crate) const OF_SCALE: &str = "could be a fraction of 1 or a percentage";

/// `0.8` could mean 80% or 0.8%, and `1` could mean always. That is an error when nothing else in
/// the column tells which, and a warning when the rest of it is plainly in percent. Where chances
/// `are_often_small`, a `1` is in doubt only beside cells that have a `%`.
pub(crate) fn about_scale(cells: &[&str], are_often_small: bool) -> Vec<Doubt> {
    let numbers =
        cells.iter().enumerate().filter_map(|(at, text)| Some((at, Decimal::parse(text)?)));
    let (plain, mut doubtful): (Vec<_>, Vec<_>) = (numbers.filter(|(_, n)| n.numerator() > 0))
        .partition(|(_, n)| n.is_percent() || n.numerator() > n.denominator());
    let is_one = |number: &Decimal| number.numerator() == number.denominator();
    if are_often_small && !plain.is_empty() && !plain.iter().any(|(_, n)| n.is_percent()) {
        doubtful.retain(|(_, number)| !is_one(number));
    }
    // A fraction shows the doubt better than a 1 does.
    doubtful.sort_by_key(|(_, number)| is_one(number));
    let doubt = |(cell, number): (usize, Decimal)| {
        let hundredfold = Number::fraction(number.numerator() * 100, number.denominator());
        let (large, small) = (hundredfold.unwrap_or(Number::ZERO), number.to_f64());
        Doubt {
            cell,
            problem: match plain.is_empty() {
                true => OF_SCALE,
                false => "is read as a percentage, like its column",
            },
            cure: format!("write {large}% or {small}%, whichever you mean"),
            is_fatal: plain.is_empty(),
        }
    };
    doubtful.into_iter().map(doubt).collect()
}

/// A spreadsheet takes `9-18` for a date, and with its format cleared shows that as `46283`.
pub(crate) fn about_dates(cells: &[&str]) -> Vec<Doubt> {
    /// From 2009 to 2050.
    const SERIAL_NUMBERS: RangeInclusive<f64> = 40_000.0..=55_000.0;
    const MOST_THAT_IS_SMALL: f64 = 2_000.0;
    let size = |text: &str| match Decimal::parse(text) {
        Some(number) => number.to_f64(),
        None => Damage::parse(text).map_or(0.0, |damage| damage.most().into()),
    };
    let is_serial = |text: &str| {
        let number = Decimal::parse(text).map_or(0.0, |number| number.to_f64());
        SERIAL_NUMBERS.contains(&number) && number % 1_000.0 != 0.0
    };
    let (serials, others): (Vec<_>, Vec<_>) =
        (0..cells.len()).partition(|&at| is_serial(cells[at]));
    if serials.is_empty()
        || others.is_empty()
        || others.iter().any(|&at| size(cells[at]) > MOST_THAT_IS_SMALL)
    {
        return Vec::new();
    }
    let doubt = |cell: usize| Doubt {
        cell,
        problem: "is far above the rest of its column, and may be a date's serial number",
        cure: format!(
            "retype a range such as 9-18 as 9..18, or write {0}..{0} if you mean it",
            cells[cell]
        ),
        is_fatal: false,
    };
    serials.into_iter().map(doubt).collect()
}

/// Whether a name is what people call a row that sums up the others.
pub(crate) fn is_summary_word(name: &str) -> bool {
    const WORDS: &str = "total totals subtotal grandtotal sum average averages avg mean median \
                         summe gesamt mittelwert durchschnitt somme moyenne suma soma promedio \
                         média media totale toplam ortalama итого всего среднее 合计 合計 平均";
    let key = battle_formula::name_key(name);
    WORDS.split(' ').any(|word| word == key)
}

/// Whether a number is the sum or the mean, as far as it is shown, of two or more unlike others.
pub(crate) fn sums_up(others: impl Iterator<Item = Decimal>, last: Decimal) -> bool {
    let others: Vec<_> = others.map(|number| number.to_f64()).collect();
    let (sum, rounding) = (others.iter().sum::<f64>(), 0.5 / last.denominator() as f64);
    let is_near = |figure: f64| (figure - last.to_f64()).abs() <= rounding + 1e-9;
    let are_unlike = others.iter().any(|&other| other != others[0]);
    others.iter().filter(|&&other| other != 0.0).count() > 1
        && (is_near(sum) || (are_unlike && is_near(sum / others.len() as f64)))
}
