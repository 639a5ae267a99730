//! One page's jobs. Each runs in a lane, where a newer job cancels an older one.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use battle_core::Error;
use battle_query::{Cancel, Canceller, Failure, Watcher};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc, watch};

use crate::problem::Problem;
use crate::protocol::{Job, Order};
use crate::shelf::Shelf;

/// Enough for every panel's slow work and the explorer's quick steps. More jobs wait their turn.
const JOBS_AT_ONCE: usize = 12;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Dropping it cancels all its jobs.
pub struct Lanes {
    shelf: Arc<Shelf>,
    running: HashMap<String, (Canceller, tokio::task::JoinHandle<()>)>,
    turns: Arc<Semaphore>,
    replies: mpsc::Sender<Value>,
}

struct Onlooker {
    cancel: Cancel,
    progress: watch::Sender<(u64, Option<u64>)>,
}

impl Watcher for Onlooker {
    fn cancel(&self) -> Cancel {
        self.cancel
    }

    fn advance(&self, done: u64, total: Option<u64>) {
        self.progress.send_replace((done, total));
    }
}

impl Lanes {
    /// The lanes, and where their progress and answers come out.
    pub fn new(shelf: Arc<Shelf>) -> (Self, mpsc::Receiver<Value>) {
        let (replies, out) = mpsc::channel(JOBS_AT_ONCE);
        let turns = Arc::new(Semaphore::new(JOBS_AT_ONCE));
        (Self { shelf, running: HashMap::new(), turns, replies }, out)
    }

    pub fn take(&mut self, Order { lane, id, job }: Order) {
        self.running.retain(|other, (_, task)| *other != lane && !task.is_finished());
        if let Some(job) = job {
            let canceller = Canceller::new();
            let task = self.run(job, canceller.token(), json!({"lane": lane, "id": id}));
            self.running.insert(lane, (canceller, tokio::spawn(task)));
        }
    }

    /// Each reply is `label` with one more key.
    fn run(&self, job: Job, cancel: Cancel, label: Value) -> impl Future<Output = ()> + use<> {
        let (shelf, turns, replies) =
            (self.shelf.clone(), self.turns.clone(), self.replies.clone());
        let reply = move |key: &str, value: Value| {
            let mut reply = label.clone();
            reply[key] = value;
            reply
        };
        async move {
            let _turn = turns.acquire().await;
            if cancel.is_cancelled() {
                return;
            }
            let (progress, mut heard) = watch::channel((0, None));
            let onlooker = Onlooker { cancel, progress };
            let mut work = tokio::task::spawn_blocking(move || shelf.work(&job, &onlooker));
            let outcome = loop {
                if let Ok(outcome) = tokio::time::timeout(PROGRESS_EVERY, &mut work).await {
                    break outcome;
                }
                if heard.has_changed().unwrap_or(false) {
                    let (done, total) = *heard.borrow_and_update();
                    // A page that is behind can do without.
                    let _ =
                        replies.try_send(reply("progress", json!({"done": done, "total": total})));
                }
            };
            let crashed = |error| Err(Error::invalid(error, "report this bug").into());
            let last = match outcome.unwrap_or_else(crashed) {
                Ok(answer) => reply("answer", Value::clone(&answer)),
                Err(Failure::Cancelled) => reply("cancelled", true.into()),
                Err(failure) => reply("problems", json!(Problem::all_in(&failure))),
            };
            let _ = replies.send(last).await;
        }
    }
}
