//! A contest with all its options open, for listing.

use super::model::{Contest, Kind, Lattice, Layer, Point};
use crate::{Chance, Failure};

/// A lattice whose layers are a contest's menus, so their chances sum to 1 for each option.
pub struct Unscripted<'g, L>(pub &'g L);

impl<L: Contest> Lattice for Unscripted<'_, L> {
    type Key = L::Key;
    type Error = L::Error;

    fn start(&self) -> (L::Key, Point) {
        self.0.start()
    }

    fn kind(&self, key: &L::Key) -> Kind {
        self.0.kind(key)
    }

    fn key_bytes(&self) -> u64 {
        self.0.key_bytes()
    }

    fn layer<C: Chance>(
        &self,
        key: &L::Key,
        max_work: u64,
    ) -> Result<Layer<L::Key, C>, Failure<L::Error>> {
        Ok(self.0.menu(key, max_work)?.layer)
    }

    fn fault(&self, key: &L::Key, point: Point) -> Failure<L::Error> {
        self.0.fault(key, point)
    }
}
