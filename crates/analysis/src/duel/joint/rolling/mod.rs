//! Best play on boards too large to hold, where one fighter is sure to press on to a knock-out.
//!
//! Such a fight ends however it is played, so its values are the only ones that fit the rules and
//! no square needs a table of its own edges. Each track becomes a [`strand`]; [`patience`] shows
//! that the fight ends; [`backward`] values their [`grid`] a row at a time, with the [`kernel`]
//! working along a [`stencil`]; [`plan`] picks grids that the limits allow, if need be only their
//! [`band`]; [`forward`] follows the picks; and [`answers`] puts the results together.
//!
//! Ties can fall otherwise than on a whole board. A move that changes nothing is left out where a
//! strike is free, since the fight could not be shown to end with it, so a sure loser strikes. And
//! a sure winner that could use PP past its hoarding limit may take a hair longer than it need.

pub(crate) mod answers;
mod backward;
mod band;
mod forward;
mod grid;
mod kernel;
mod patience;
mod plan;
mod stencil;
mod strand;
