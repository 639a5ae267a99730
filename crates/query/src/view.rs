//! Hands each kind of result to its view.

use std::io::{self, Write};

use battle_analysis::export_drn;
use battle_core::budget::Budget;
use battle_core::{Cancel, Encounter, Error, Job, Limit, Limits};
use battle_report::results::{self, LayerWriter};
use battle_report::{Format, PageOptions, Style, Subject, Tree, page, prism, with_warnings};
use battle_search::{Leaves, layer, merged_layer};

use crate::{Answer, Failure, Finding, Remark, Watcher};

/// The outer error is the job's, and the inner one the writer's.
type Written = Result<io::Result<()>, Error>;

impl Answer {
    /// The result in one of its formats. JSON has the remarks as `warnings`. A model has one format,
    /// whatever the style.
    pub fn render(&self, style: &Style) -> Result<String, Failure> {
        self.render_watched(style, &self.options.limits.cancel)
    }

    /// [`Answer::render`], for a result that is only now worked out.
    pub fn render_watched(&self, style: &Style, watcher: &dyn Watcher) -> Result<String, Failure> {
        let mut bytes = Vec::new();
        self.write(style, &mut bytes, watcher)?.expect("memory takes any bytes");
        Ok(String::from_utf8(bytes).expect("views write text"))
    }

    /// [`Answer::render`] into `out`, which need not buffer. A layer streams in constant memory.
    /// The inner error is that of `out`.
    pub fn write(
        &self,
        style: &Style,
        out: &mut dyn Write,
        watcher: &dyn Watcher,
    ) -> Result<io::Result<()>, Failure> {
        let mut limits = self.options.limits;
        limits.cancel = watcher.cancel();
        match (Writing { answer: self, style, limits, watcher }).write(out) {
            Err(_) if limits.cancel.is_cancelled() => Err(Failure::Cancelled),
            written => written.map_err(|error| self.circumstances.with_cure(error.into())),
        }
    }
}

struct Writing<'a> {
    answer: &'a Answer,
    style: &'a Style,
    limits: Limits,
    watcher: &'a dyn Watcher,
}

impl Writing<'_> {
    fn write(&self, out: &mut dyn Write) -> Written {
        let Self { answer: Answer { finding, options, .. }, style, limits, watcher } = self;
        let text = match finding {
            Finding::Layer { fight, level, leaves, merged } => {
                return self.layer(fight, *level, *leaves, *merged, out);
            }
            Finding::Page { book, depth } => {
                let mut asked = PageOptions::default();
                (asked.depth, asked.play, asked.limits) = (*depth, options.play, *limits);
                asked.effort = options.effort;
                let page = watcher.during("Writing the report", || page(book, &asked, style))?;
                // A cancelled page would only lack figures.
                Budget::new(Job::Explorer, limits).afford(0)?;
                return Ok(out.write_all(page.as_bytes()));
            }
            Finding::Prism(battle) => {
                return Ok(out.write_all(prism(battle, options.play)?.as_bytes()));
            }
            Finding::Drn(encounter) => {
                let (mut options, mut out) = (*options, io::BufWriter::new(out));
                options.limits = *limits;
                let written =
                    watcher.during("Exporting", || export_drn(encounter, &options, &mut out));
                return Ok(written?.and_then(|()| out.flush()));
            }
            Finding::Walk { vertices, order, nodes, peak, times } => {
                results::walk(*vertices, *order, *nodes, *peak, *times, style)
            }
            Finding::Win { fight, win } => results::win(fight, win, style),
            Finding::Marks { outputs, marks } => results::marks(outputs, marks, style),
            Finding::Count(levels) => watcher.during("Counting", || results::count(levels, style)),
            Finding::Odds { fight, odds, exact } => {
                results::odds(fight, options, odds, exact.as_ref(), style)
            }
            Finding::Advice { fight, counsel } => results::advice(fight, options, counsel, style),
            Finding::Strategy { fight, strategy } => results::strategy(fight, strategy, style),
            Finding::Sweep { fight, terms, sweep } => {
                results::sweep(&Subject::in_terms(fight, *terms, options), options, sweep, style)
            }
            Finding::Balance { fight, terms, cell, target, found } => {
                let subject = &Subject::in_terms(fight, *terms, options);
                results::balance(subject, cell, *target, found, style)
            }
            Finding::Matrix { sides, rules, by, pairings } => {
                results::matrix((sides, *rules), by.as_deref(), options, pairings, style)
            }
            Finding::Review(review) => results::review(review, style),
            Finding::Tuned(tuned) => results::tuned(tuned, style),
            Finding::Diff(diff) => results::diff(options, diff, style),
            Finding::Sensitivity { fight, sensitivity } => {
                results::sensitivity(fight, options, sensitivity, style)
            }
            Finding::Tree { fight, level, merged } => self.draw(|| match merged {
                true => Tree::merged(fight, *level, limits),
                false => Tree::full(fight, *level, limits),
            }),
            Finding::Path { fight, win } => self.draw(|| Tree::path(fight, win, limits)),
            Finding::Saved { saved, next } => results::saved(saved, next, style),
        }?;
        let text =
            if style.format == Format::Json { with_warnings(&text, &self.said()) } else { text };
        Ok(out.write_all(text.as_bytes()))
    }

    fn draw<'t>(&self, tree: impl FnOnce() -> Result<Tree<'t>, Error>) -> Result<String, Error> {
        self.watcher.during("Drawing", tree)?.render(self.style)
    }

    fn said(&self) -> Vec<String> {
        self.answer.remarks.iter().map(|remark| remark.message.clone()).collect()
    }

    fn layer(
        &self,
        fight: &Encounter,
        level: u32,
        leaves: Leaves,
        merged: bool,
        out: &mut dyn Write,
    ) -> Written {
        let Self { limits, watcher, style, .. } = self;
        let nodes = match merged {
            true => {
                watcher.during("Merging states", || merged_layer(fight, level, leaves, limits))?
            }
            false => layer(fight, level, leaves, limits)?,
        };
        let mut writer = LayerWriter::new(fight, level, style, UntilCancelled(out, limits.cancel))?;
        let (mut said, mut is_empty) = (self.said(), true);
        let written = nodes.visit(
            #[inline(always)]
            |node| {
                is_empty = false;
                writer.write(node)
            },
        );
        if let Err(error) = written? {
            return self.stopped_by(error);
        }
        if is_empty {
            let message = format!("every fight is over before level {level}; --leaves shows how");
            watcher.remark(&Remark { is_warning: false, message: message.clone() });
            said.push(message);
        }
        writer.finish(&said).map_or_else(|error| self.stopped_by(error), |_| Ok(Ok(())))
    }

    fn stopped_by(&self, error: io::Error) -> Written {
        match self.limits.cancel.is_cancelled() {
            true => Err(Error::refused(Job::Layer, Limit::Work(self.limits.max_work))),
            false => Ok(Err(error)),
        }
    }
}

/// A layer charges no work for its nodes, so it is stopped between one buffer and the next.
struct UntilCancelled<'a>(&'a mut dyn Write, Cancel);

impl Write for UntilCancelled<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.1.is_cancelled() {
            Err(io::ErrorKind::Other.into())
        } else {
            self.0.write_all(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
