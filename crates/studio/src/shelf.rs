//! The books that questions can be about.

use std::sync::Arc;

use battle_core::{Book, Error, Limits, Sample};
use battle_query::{Failure, Watcher};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::answer::answer;
use crate::follow::Saved;
use crate::protocol::{Fight, Job, Which};
use crate::version::Version;

pub struct Shelf {
    /// `None` if there is no book on disk to follow.
    pub saved: watch::Receiver<Option<Saved>>,
    samples: Vec<(Sample, Arc<Version>)>,
    limits: Limits,
}

impl Shelf {
    pub fn new(saved: watch::Receiver<Option<Saved>>, limits: Limits) -> Result<Self, Error> {
        let offered = if saved.borrow().is_none() { Sample::ALL } else { &[] };
        let open =
            |sample: &Sample| Ok((*sample, Version::of_sample(Book::sample(sample.name())?)));
        Ok(Self { samples: offered.iter().map(open).collect::<Result<_, Error>>()?, saved, limits })
    }

    /// What a page is told when it connects, and after each save.
    pub fn news(&self, saved: &Option<Saved>) -> Value {
        let samples =
            self.samples.iter().map(|(one, _)| json!({"name": one.name(), "shows": one.shows()}));
        json!({"news": {"saved": saved, "samples": Value::from_iter(samples)}})
    }

    /// Does a job, which may take long.
    pub fn work(&self, job: &Job, watcher: &dyn Watcher) -> Result<Arc<Value>, Failure> {
        let version = self.find(&job.fight.book).ok_or_else(|| {
            Error::invalid("the studio does not have that book", "open its address again")
        })?;
        let Fight { fighters, encounters, trials, book: _ } = &job.fight;
        let key = json!([fighters, encounters, trials, job.question]).to_string();
        version.answer(key, || answer(&version, job, self.limits, watcher))
    }

    fn find(&self, which: &Which) -> Option<Arc<Version>> {
        match which {
            Which::Saved => self.saved.borrow().as_ref()?.latest.clone(),
            Which::Before => self.saved.borrow().as_ref()?.before.clone(),
            Which::Sample(name) => {
                self.samples.iter().find(|(one, _)| one.name() == name).map(|one| one.1.clone())
            }
        }
    }
}
