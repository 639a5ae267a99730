//! The report page: one file that needs no network.

mod book;
mod duel;
mod explorer;
mod frame;
mod sections;

pub use self::book::book_page;
pub use self::duel::page;
pub use self::explorer::DEFAULT_DEPTH;
