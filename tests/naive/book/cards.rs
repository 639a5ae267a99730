//! A fighter's cards.

use super::chances::Chances;

/// A card is a row of Moves. Each pile is kept sorted, since nobody knows or minds its order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cards {
    pub hand: Vec<usize>,
    deck: Vec<usize>,
    discards: Vec<usize>,
    /// The card of the move under way.
    in_play: Option<usize>,
}

impl Cards {
    pub fn new(deck: Vec<usize>) -> Self {
        Self { deck, ..Self::default() }
    }

    pub fn draw(&self, count: i64) -> Chances<Self> {
        Chances::certain(self.clone()).then_each(0..count, |cards, _| cards.draw_one())
    }

    fn draw_one(mut self) -> Chances<Self> {
        if self.deck.is_empty() {
            self.deck.append(&mut self.discards);
        }
        if self.deck.is_empty() {
            return Chances::certain(self);
        }
        Chances::uniform(0..self.deck.len()).map(|place| {
            let mut after = self.clone();
            after.hand.push(after.deck.remove(place));
            after.hand.sort_unstable();
            after
        })
    }

    pub fn discard_hand(&mut self) {
        self.discards.append(&mut self.hand);
        self.discards.sort_unstable();
    }

    /// Spends nothing if the card has left the hand since it was picked.
    pub fn play(&mut self, card: usize) {
        let place = self.hand.iter().position(|&held| held == card);
        self.in_play = place.map(|place| self.hand.remove(place));
    }

    pub fn exhaust(&mut self) {
        self.in_play = None;
    }

    pub fn discard_played(&mut self) {
        self.discards.extend(self.in_play.take());
        self.discards.sort_unstable();
    }
}
