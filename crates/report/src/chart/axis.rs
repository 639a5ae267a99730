//! A range between round numbers.

pub(super) struct Axis {
    pub from: f64,
    pub to: f64,
    step: f64,
    decimals: usize,
}

impl Axis {
    /// The whole range of a chance.
    pub const CHANCE: Self = Self { from: 0.0, to: 1.0, step: 0.25, decimals: 2 };

    /// One that holds all these values. If they are chances, it does not go past 1.
    pub fn round(values: impl Iterator<Item = f64> + Clone, are_chances: bool) -> Self {
        let known = values.filter(|value| value.is_finite());
        let [low, high] =
            [known.clone().reduce(f64::min), known.reduce(f64::max)].map(Option::unwrap_or_default);
        // Differences below a millionth are not worth drawing.
        let mut steps = (-6..40).flat_map(|power: i32| {
            [1.0, 2.0, 5.0].map(|digit| (digit / 10_f64.powi(-power), (-power).max(0) as usize))
        });
        let (step, decimals) =
            steps.find(|(step, _)| high - low <= 6.0 * step).unwrap_or((high - low, 0));
        let most = if are_chances { 1.0 } else { f64::INFINITY };
        let from = ((low / step).floor() * step).min(most - step);
        Self {
            from,
            to: ((high / step).ceil() * step).clamp(from + step, most.max(from + step)),
            step,
            decimals,
        }
    }

    /// How far along it a value is, from 0 to 1. One that is not known is at the start.
    pub fn share(&self, value: f64) -> f64 {
        if value.is_nan() { 0.0 } else { (value - self.from) / (self.to - self.from) }
    }

    pub fn label(&self, value: f64) -> String {
        format!("{:.*}", self.decimals, value + 0.0)
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        let count = ((self.to - self.from) / self.step).round() as u32;
        (0..=count).map(|index| self.from + f64::from(index) * self.step)
    }
}
