//! The nodes of one level.

use battle_core::range::check_level;
use battle_core::{Encounter, Error, Limits, Node};

use crate::chance::SharedChance;
use crate::{duel, general};

/// Which leaves of the tree make up a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaves {
    /// Those on the last level.
    LastLevel,
    /// Earlier knock-outs too, so that the probabilities sum to 1.
    All,
}

/// A node of a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerNode {
    /// Its level.
    pub level: u32,
    /// Its stats, and whose turn it is.
    pub node: Node,
    /// The exact chance of reaching it.
    pub probability: SharedChance,
}

/// An iterator over the nodes of a layer, which ends after an error.
pub struct Layer<'a>(Source<'a>);

#[expect(clippy::large_enum_variant, reason = "there is one for a whole layer")]
enum Source<'a> {
    /// Not behind a pointer, so that its loop and the caller's are compiled as one.
    Stream(duel::layer::Stream<'a>),
    Other(Box<dyn Iterator<Item = Result<LayerNode, Error>> + 'a>),
}

/// The nodes at `level`, in tree order.
///
/// Nothing is built first, so the first node comes at once, and memory grows with the level alone.
///
/// ```
/// use battle_core::{Battle, Limits};
/// use battle_search::{Leaves, layer};
///
/// let fight = Battle::builtin().encounter()?;
/// let first = layer(&fight, 2, Leaves::LastLevel, &Limits::default())?.next().unwrap()?;
/// assert_eq!((first.node.hp(&fight, 0), first.probability.to_string()), (243, "1/9".into()));
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn layer<'a>(
    fight: &'a Encounter,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<Layer<'a>, Error> {
    let level = check_level(level)?;
    Ok(Layer(match fight.as_duel() {
        Some(battle) => Source::Stream(duel::layer::Stream::new(battle, level, leaves, limits)),
        None => Source::Other(Box::new(general::layer::stream(fight, level, leaves, limits)?)),
    }))
}

/// The distinct nodes of a [layer], each with the sum of its probabilities.
///
/// They come by level, then in the order in which the tree first meets them. An ending that several
/// levels reach is given once, with the first of those levels.
pub fn merged_layer(
    fight: &Encounter,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<Layer<'static>, Error> {
    let merged = match fight.as_duel() {
        Some(battle) => duel::merged::merged(battle, level, leaves, limits)?,
        None => general::layer::merged(fight, level, leaves, limits)?,
    };
    let nodes = merged.into_iter().zip(0..).map(|((level, node, chance), id)| {
        Ok(LayerNode { level, node, probability: SharedChance::alone(chance, id) })
    });
    Ok(Layer(Source::Other(Box::new(nodes))))
}

impl Layer<'_> {
    /// Shows `visit` each node until it fails, which is the inner error. This is faster than
    /// iterating, as a node is made where it is read.
    #[inline]
    pub fn visit<E>(
        mut self,
        mut visit: impl FnMut(&LayerNode) -> Result<(), E>,
    ) -> Result<Result<(), E>, Error> {
        loop {
            let sibling = match &mut self.0 {
                Source::Stream(stream) => stream.next_sibling(),
                Source::Other(_) => None,
            };
            let visited = match &sibling {
                Some(node) => visit(node),
                None => match &self.next() {
                    Some(Ok(node)) => visit(node),
                    Some(Err(error)) => return Err(error.clone()),
                    None => return Ok(Ok(())),
                },
            };
            if visited.is_err() {
                return Ok(visited);
            }
        }
    }
}

impl Iterator for Layer<'_> {
    type Item = Result<LayerNode, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Source::Stream(stream) => stream.next(),
            Source::Other(nodes) => nodes.next(),
        }
    }
}
