//! Trouble with a file, as the player is told of it.

/// Something that went wrong with a file, without stopping play.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// A line for the screen.
    pub brief: String,
    /// The paths, the cause and the cure, printed on exit.
    pub detail: String,
}
