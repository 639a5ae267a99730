//! The kinds of job that can be refused for their size.

/// Keeps each kind beside its words.
macro_rules! jobs {
    ($($(#[$doc:meta])* $kind:ident => $words:literal,)*) => {
        /// What was being computed when an [`Error::TooLarge`](crate::Error::TooLarge) arose.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Job {
            $($(#[$doc])* $kind,)*
        }

        impl Job {
            /// How the refusal begins: "… needs more than the limit of …".
            pub(crate) fn words(self) -> &'static str {
                match self {
                    $(Self::$kind => $words,)*
                }
            }
        }
    };
}

jobs! {
    /// Any job that has no kind of its own.
    Other => "this job",
    /// Measuring or building a [`Graph`](crate::Graph).
    StateGraph => "the state graph",
    /// Visiting or drawing every node of the tree.
    Tree => "the tree",
    /// Holding the queue of a breadth-first walk.
    BfsQueue => "the BFS queue",
    /// Listing the nodes of one level.
    Layer => "this layer",
    /// Summing the chance of each distinct state.
    MergedStates => "merging the states",
    /// Finding the easiest win.
    WinSearch => "the search for a win",
    /// Counting the nodes of each level.
    Count => "counting the nodes",
    /// The odds under random play.
    Odds => "working out the odds",
    /// The odds from each vertex of a graph.
    VertexOdds => "the odds of every state",
    /// The odds or the advice when a side plays optimally.
    OptimalPlay => "solving for optimal play",
    /// The odds as fractions.
    ExactOdds => "the exact answer",
    /// The odds as fractions, of a fight with endlessly many states.
    EndlessExactOdds => "the exact answer, where PP can grow for ever,",
    /// Holding the results of a sweep, a scan or a round robin.
    ManyBattles => "a table of this many battles",
    /// Deciding on which side of a target a chance lies.
    Balance => "telling these odds from the target",
    /// Drawing part of the tree or the graph.
    Picture => "the picture",
    /// Filling the report page's explorer.
    Explorer => "the explorer",
    /// Listing every position of a fight for another tool.
    Export => "the exported model",
}
