//! A contest in which nothing counts after some level.

use crate::lattice::model::{Contest, Flow, Kind, Lattice, Layer, Menu, Point};
use crate::{Chance, Failure};

/// A contest whose keys also hold the levels that are left.
pub struct Deadline<'g, L> {
    /// The contest without a deadline.
    pub contest: &'g L,
    /// The last level that counts.
    pub level: u32,
}

impl<L: Contest> Deadline<'_, L> {
    fn timed<C>(&self, from: &(L::Key, u32), layer: Layer<L::Key, C>) -> Layer<(L::Key, u32), C> {
        let left = from.1.saturating_sub(u32::from(self.kind(from) == Kind::Choice));
        let timed = |flow: Flow<_, C>| flow.map(|to| (to, left), |chance| chance);
        layer.map(|flows| flows.into_iter().map(timed).collect())
    }
}

impl<L: Contest> Lattice for Deadline<'_, L> {
    type Key = (L::Key, u32);
    type Error = L::Error;

    fn start(&self) -> (Self::Key, Point) {
        let (key, point) = self.contest.start();
        ((key, self.level), point)
    }

    fn kind(&self, key: &Self::Key) -> Kind {
        self.contest.kind(&key.0)
    }

    fn key_bytes(&self) -> u64 {
        self.contest.key_bytes()
    }

    fn layer<C: Chance>(
        &self,
        key: &Self::Key,
        max_work: u64,
    ) -> Result<Layer<Self::Key, C>, Failure<L::Error>> {
        Ok(self.timed(key, self.contest.layer(&key.0, max_work)?))
    }

    fn fault(&self, key: &Self::Key, point: Point) -> Failure<L::Error> {
        self.contest.fault(&key.0, point)
    }

    fn is_endless(&self, key: &Self::Key) -> bool {
        self.contest.is_endless(&key.0)
    }

    fn part(&self, key: &Self::Key) -> usize {
        self.contest.part(&key.0)
    }
}

impl<L: Contest> Contest for Deadline<'_, L> {
    fn menu<C: Chance>(
        &self,
        key: &Self::Key,
        max_work: u64,
    ) -> Result<Menu<Self::Key, C>, Failure<L::Error>> {
        let Menu { options, layer } = self.contest.menu(&key.0, max_work)?;
        Ok(Menu { options, layer: self.timed(key, layer) })
    }

    fn is_past_deadline(&self, key: &Self::Key) -> bool {
        key.1 == 0 && self.kind(key) == Kind::Choice
    }
}
