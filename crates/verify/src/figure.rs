//! A probability as a program printed it, and the true values that could print so.
//!
//! Values are compared by their logarithms, as a long path's chance is too small for an `f64`.

use battle_core::Probability;

use crate::tokens::excerpt;

/// How far arithmetic in `double`, and in `float`, can move a chance, as a share of it.
const DOUBLE_NOISE: f64 = 1e-11;
const FLOAT_NOISE: f64 = 2e-6;

/// Later digits than these say nothing more.
const MOST_DIGITS: usize = 20;

/// The last decimal place of the course's own format.
const COURSE_PLACE: i32 = -4;

/// The logarithms of the least and the most that a figure can stand for.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    pub fn holds(self, log: f64) -> bool {
        self.low <= log && log <= self.high
    }
}

/// A number token that stands for a probability.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'t> {
    text: &'t str,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Decimal(Digits),
    /// Its logarithm.
    Fraction(f64),
    /// No probability prints like this.
    Impossible,
}

/// `units` times ten to the power `place`.
#[derive(Clone, Copy, Debug)]
struct Digits {
    units: f64,
    place: i32,
}

impl Digits {
    fn parse(text: &str) -> Option<Self> {
        let (number, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power = power.replace('−', "-").parse::<i32>().ok()?;
        let (whole, decimals) = number.split_once(['.', ',']).unwrap_or((number, ""));
        let digits = [whole, decimals].concat();
        digits.bytes().all(|digit| digit.is_ascii_digit()).then_some(())?;
        let digits = digits.trim_start_matches('0');
        let (kept, dropped) = digits.split_at(digits.len().min(MOST_DIGITS));
        let shift = i32::try_from(dropped.len()).ok()? - i32::try_from(decimals.len()).ok()?;
        Some(Self { units: kept.parse().unwrap_or(0.0), place: power.checked_add(shift)? })
    }

    fn log(self) -> f64 {
        self.units.log10() + f64::from(self.place)
    }

    /// `0`, `0.0` and `1` are how programs print `0.0000` and `1.0000` once zeros are dropped. Taken
    /// at their word they would stand for nearly anything.
    fn is_bare(self) -> bool {
        self.place >= 0 || (self.units == 0.0 && self.place == -1)
    }

    fn span(self) -> Span {
        let Self { units, place } = self;
        let unit = 10_f64.powi(place);
        let could_be_float = (f64::from((units * unit) as f32) - units * unit).abs() <= unit;
        // A figure with all of a double's digits may still have had a float among its factors.
        let noise = if could_be_float || units >= 1e14 { FLOAT_NOISE } else { DOUBLE_NOISE };
        // 0.0175 may be worked out a hair low and cut to 0.0174, but not so 0.25, nor to one digit.
        let is_next_exact = place > COURSE_PLACE || ((units + 1.0) * unit * 1024.0).fract() == 0.0;
        let cut = (units + 1.0) * if is_next_exact { 1.0 - DOUBLE_NOISE } else { 1.0 + noise };
        let [low, high] =
            [(units - 0.5).max(0.0) * (1.0 - noise), cut.max((units + 0.5) * (1.0 + noise))];
        Span { low: Self { units: low, place }.log(), high: Self { units: high, place }.log() }
    }
}

impl<'t> Figure<'t> {
    pub fn new(text: &'t str) -> Self {
        let form = if let Some((above, below)) = text.split_once('/') {
            let [above, below] = [above, below].map(|part| Digits::parse(part.trim()));
            let log = above.zip(below).map(|(above, below)| above.log() - below.log());
            log.filter(|log| log.is_finite()).map(Form::Fraction)
        } else {
            let (number, shift) = text.strip_suffix('%').map_or((text, 0), |n| (n.trim_end(), 2));
            // An exponent leaves no excuse for a zero.
            let digits =
                Digits::parse(number).filter(|d| d.units > 0.0 || !text.contains(['e', 'E']));
            digits.map(|d| Form::Decimal(Digits { place: d.place.saturating_sub(shift), ..d }))
        };
        Self { text, form: form.unwrap_or(Form::Impossible) }
    }

    /// The decimal place that bare figures among these are taken to: the finest that any shows.
    pub fn finest_place(all: impl Iterator<Item = Self>) -> i32 {
        let places = all.filter_map(|figure| match figure.form {
            Form::Decimal(digits) if !digits.is_bare() => Some(digits.place),
            _ => None,
        });
        places.min().unwrap_or(COURSE_PLACE).max(-(MOST_DIGITS as i32))
    }

    /// The values that round to this figure, or are cut to it.
    pub fn span(self, finest_place: i32) -> Span {
        match self.form {
            Form::Decimal(digits) if digits.is_bare() => {
                let scale = 10_f64.powi(digits.place.saturating_sub(finest_place).min(40));
                Digits { units: digits.units * scale, place: finest_place }.span()
            }
            Form::Decimal(digits) => digits.span(),
            Form::Fraction(log) => Span { low: log - DOUBLE_NOISE, high: log + DOUBLE_NOISE },
            Form::Impossible => Span::EMPTY,
        }
    }

    /// Whether a chance could print so, where this is the only figure.
    pub fn fits(self, chance: &Probability) -> bool {
        self.span(Self::finest_place([self].into_iter())).holds(log(chance))
    }

    /// Whether it shows no digit but 0.
    pub fn is_zero(self) -> bool {
        matches!(self.form, Form::Decimal(digits) if digits.units == 0.0)
    }

    /// A chance, with as many digits as it takes to tell it from this figure.
    pub fn like(self, chance: &Probability) -> String {
        let shown = match self.form {
            Form::Fraction(_) => return excerpt(&chance.to_string()),
            Form::Decimal(digits) if !self.fits(chance) => digits.log(),
            _ => f64::NAN,
        };
        let mut texts = (4..MOST_DIGITS).map(|digits| format!("{chance:.digits$}"));
        let differs = |text: &String| !Figure::new(text).span(COURSE_PLACE).holds(shown);
        texts.find(differs).unwrap_or_else(|| format!("{chance:.MOST_DIGITS$}"))
    }
}

impl std::fmt::Display for Figure<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&excerpt(self.text))
    }
}

/// The logarithm that a [`Span`] is about.
pub fn log(chance: &Probability) -> f64 {
    match chance.to_f64() {
        float if float.is_normal() => float.log10(),
        _ => Digits::parse(&format!("{chance:.17}")).map_or(f64::NEG_INFINITY, Digits::log),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_fits(chance: &Probability, right: &[&str], wrong: &[&str]) {
        for (texts, expected) in [(right, true), (wrong, false)] {
            for text in texts {
                assert_eq!(Figure::new(text).fits(chance), expected, "{text} for {chance}");
            }
        }
    }

    #[test]
    fn a_figure_may_be_rounded_or_cut_and_no_further_off() {
        let chance = |above, below| Probability::new(above, below).unwrap();
        assert_fits(
            &chance(7, 90),
            &["0.0778", "0.0777", "0,08", ".1", "7.778E-2", "7.78 %", "14/180", "0.07777777"],
            &[
                "0.0779",
                "0.0776",
                "0.06",
                "0",
                "0.0",
                "0.00",
                "-0.0778",
                "7/91",
                "7/0",
                "0.0777777123",
            ],
        );
        // As a float prints, as that prints once it is a double, and as a double does.
        assert_fits(
            &chance(7, 90),
            &["0.07777779", "0.07777778059244156", "0.07777777777777777"],
            &[],
        );
        assert_fits(&chance(1, 32), &["0.0312", "0.0313"], &["0.0311", "0.0314"]);
        assert_fits(&chance(7, 400), &["0.0175", "0.0174"], &["0.0176"]);
        assert_fits(&chance(1, 5), &["0.2"], &["0.1"]);
        assert_fits(&Probability::ONE, &["1", "1.0", "100%"], &["0.9999", "0", "2", "1e99999"]);
        assert_fits(
            &chance(1, 16_200_000),
            &["6.173e-08", "6.17284E-8", "0.0000", "0.0", "0.00000006"],
            &["6.173e-07", "0.00000000", "0.0e+00", "0.0001", "6e-99999999999"],
        );
    }

    #[test]
    fn a_chance_too_small_for_a_float_is_still_told_apart() {
        let tiny: Probability =
            std::iter::repeat_n(Probability::new(1, 10).unwrap(), 700).product();
        assert_fits(&tiny, &["1.000e-700"], &["1.002e-700", "1e-701"]);
    }
}
