//! The studio: a page on loopback that follows a book on disk, and shows the odds at each save.
//!
//! ```no_run
//! use battle_query::{Origin, Setup};
//! use battle_studio::{Settings, Studio};
//!
//! let book = Setup::from(Origin::Battle("fight.xlsx".into()));
//! let studio = Studio::bind(Some(book), &Settings::default())?;
//! println!("{}", studio.address());
//! studio.run_until_interrupted();
//! # Ok::<(), battle_core::Error>(())
//! ```
//!
//! This crate is the command's, and is not supported across releases.

mod answer;
mod assets;
mod command;
mod follow;
mod guard;
mod lanes;
mod lineup;
mod outline;
mod problem;
mod protocol;
mod server;
mod shelf;
mod stamp;
mod version;

use std::io;
use std::net::Ipv4Addr;
use std::pin::Pin;
use std::time::Duration;

use axum::serve::ListenerExt;
use battle_core::{Error, Limits};
use battle_query::Setup;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::follow::Followed;
use crate::guard::Guard;
use crate::shelf::Shelf;

/// How long cancelled jobs get to stop. They hold nothing that could be lost.
const PARTING: Duration = Duration::from_millis(500);

/// How a [`Studio`] runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The port to listen on, or 0 for any that is free.
    pub port: u16,
    /// What each job may use.
    pub limits: Limits,
    /// Whether a warning counts as an error in the book.
    pub is_strict: bool,
}

/// A server that has its port, and is ready to run.
pub struct Studio {
    address: String,
    interruption: Pin<Box<dyn Future<Output = ()>>>,
    runtime: Runtime,
}

impl Studio {
    /// Listens on loopback. It follows the files that `book` names, which may have mistakes but must
    /// exist, or with none it offers the samples.
    pub fn bind(book: Option<Setup>, settings: &Settings) -> Result<Self, Error> {
        let followed = book.map(|setup| Followed::new(setup, settings.is_strict)).transpose()?;
        let unready = |error: io::Error| {
            Error::invalid(format!("cannot start the studio: {error}"), "try again")
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(unready)?;
        let listening = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, settings.port)));
        let listener = listening.map_err(|error| {
            let problem = format!("cannot listen on port {}: {error}", settings.port);
            Error::invalid(problem, "pick another --port, or drop it to get a free one")
        })?;
        let guard = Guard::new(listener.local_addr().map_err(unready)?.port())?;
        let address = guard.address();
        let saved = followed.map_or_else(|| tokio::sync::watch::channel(None).1, Followed::start);
        let routes = server::routes(guard, Shelf::new(saved, settings.limits)?);
        // Small messages must not wait for each other.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        runtime.spawn(axum::serve(listener, routes).into_future());
        let interruption =
            runtime.block_on(async { interruption().map(Box::pin) }).map_err(unready)?;
        Ok(Self { address, interruption, runtime })
    }

    /// The page's address, with the token that every request needs.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Serves until Ctrl-C, then cancels all work and closes every connection.
    pub fn run_until_interrupted(self) {
        self.runtime.block_on(self.interruption);
        self.runtime.shutdown_timeout(PARTING);
    }
}

/// Listens from now, and not from the first poll, so an early Ctrl-C is as clean as a late one.
fn interruption() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut asked, mut told) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut asked, mut told) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = asked.recv() => {}
            _ = told.recv() => {}
        }
    })
}
