//! Timed effects, from large cookies and tools.

/// Something that changes the rules for a number of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Ghosts flee and can be eaten. Comes from a large cookie; the rest come from tools.
    Power,
    /// Cookies within three steps are eaten, even through walls.
    Magnet,
    /// All points count twice.
    DoublePoints,
    /// Ghosts stand still, but are as dangerous to touch.
    Freeze,
    /// Ghosts move at half their pace.
    Slow,
    /// The player passes through inner walls.
    WallWalk,
}

impl Effect {
    pub(crate) const ALL: [Self; 6] =
        [Self::Power, Self::Magnet, Self::DoublePoints, Self::Freeze, Self::Slow, Self::WallWalk];

    /// How many turns the effect lasts after the one in which it is picked up.
    pub fn duration(self) -> u8 {
        if self == Self::Power { 30 } else { 15 }
    }
}

/// The turns that each effect has left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timers([u8; Effect::ALL.len()]);

impl Timers {
    pub fn left(&self, effect: Effect) -> u8 {
        self.0[effect as usize]
    }

    pub fn is_on(&self, effect: Effect) -> bool {
        self.left(effect) > 0
    }

    pub fn set(&mut self, effect: Effect, turns: u8) {
        self.0[effect as usize] = turns;
    }

    /// Starts an effect in the middle of a turn. The rest of that turn is free.
    pub fn start(&mut self, effect: Effect) {
        self.set(effect, effect.duration() + 1);
    }

    pub fn end_turn(&mut self) {
        self.0 = self.0.map(|turns| turns.saturating_sub(1));
    }
}
