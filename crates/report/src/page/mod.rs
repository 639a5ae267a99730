//! The report page, which is one file that needs no network, and the views that it shares.

mod atlas;
mod beam;
mod cards;
mod embedded;
mod figure;
mod frame;
mod mixes;
mod odds_view;
mod outlook;
mod prospects;
mod rules;
mod sections;
mod stage;
mod stalemate;
mod stories;
mod tallies;
pub mod views;

pub use self::embedded::DEFAULT_DEPTH;
pub use self::frame::{PageOptions, page};
