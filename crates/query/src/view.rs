//! Hands each kind of result to its view.

use std::io::{self, Write};

use battle_analysis::book::export_drn;
use battle_core::budget::Budget;
use battle_core::{Battle, Cancel, Encounter, Error, Job, Limit, Limits};
use battle_report::results::{self, LayerWriter};
use battle_report::{
    Format, PageOptions, Style, Subject, Tree, book_page, page, prism, with_warnings,
};
use battle_search::{LayerNode, Leaves, book, layer, merged_layer};

use crate::{Answer, Failure, Fight, Finding, Remark, Source, Watcher};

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
            Finding::Page { source, fight, depth } => {
                let mut asked = PageOptions::default();
                (asked.depth, asked.play, asked.limits) = (*depth, options.play, *limits);
                let page = watcher.during("Writing the report", || match fight {
                    Fight::Duel(battle) => page(battle, &asked, style),
                    Fight::Book(_) => book_page(&source.book(), &asked, style),
                })?;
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
            Finding::DuelWin { battle, win, all } => results::win(battle, win, all.as_ref(), style),
            Finding::Win { encounter, win, details } => {
                results::book::win(encounter, win, *details, style)
            }
            Finding::Marks { outputs, marks } => results::marks(outputs, marks, style),
            Finding::Count(levels) => watcher.during("Counting", || results::count(levels, style)),
            Finding::Odds { fight: Fight::Duel(battle), odds, exact } => {
                results::odds(battle, options, odds, exact.as_ref(), style)
            }
            Finding::Odds { fight: Fight::Book(encounter), odds, exact } => {
                results::book::odds(encounter, options, odds, exact.as_ref(), style)
            }
            Finding::DuelAdvice { battle, deadline: Some(last), moves } => {
                results::advice_within(battle, options.level, *last, options, moves, style)
            }
            Finding::DuelAdvice { battle, deadline: None, moves } => {
                results::advice(battle, options.level, options, moves, style)
            }
            Finding::Advice { encounter, counsel } => {
                results::book::advice(encounter, options, counsel, style)
            }
            Finding::Strategy { encounter, strategy } => {
                results::book::strategy(encounter, strategy, style)
            }
            Finding::Sweep { fight, sweep } => {
                results::sweep(&self.subject(fight), options, sweep, style)
            }
            Finding::Balance { fight, address, target, balance } => {
                results::balance(&self.subject(fight), address, *target, balance, style)
            }
            Finding::Matrix { source: Source::Files(roster), pairings } => {
                results::matrix(roster, options, pairings, style)
            }
            Finding::Matrix { source: Source::Book(book), pairings } => {
                results::book::matrix(book, options, pairings, style)
            }
            Finding::Review(review) => results::book::review(review, style),
            Finding::Diff(diff) => results::book::diff(options, diff, style),
            Finding::Sensitivity { encounter, sensitivity } => {
                results::book::sensitivity(encounter, options, sensitivity, style)
            }
            Finding::Tree { fight, level, merged } => self.draw(|| match fight {
                Fight::Duel(battle) if *merged => Tree::merged(battle, *level, limits),
                Fight::Duel(battle) => Tree::full(battle, *level, limits),
                Fight::Book(encounter) => Tree::of_book(encounter, *level, *merged, limits),
            }),
            Finding::DuelPath { battle, win } => self.draw(|| Tree::path(battle, win)),
            Finding::Path { encounter, win } => {
                self.draw(|| Tree::book_path(encounter, win, limits))
            }
            Finding::Saved { saved, sides } => results::saved(saved, *sides, style),
        }?;
        let text =
            if style.format == Format::Json { with_warnings(&text, &self.said()) } else { text };
        Ok(out.write_all(text.as_bytes()))
    }

    fn subject<'f>(&self, fight: &'f Fight) -> Subject<'f> {
        match fight {
            Fight::Duel(battle) => Subject::duel(battle, &self.answer.options),
            Fight::Book(encounter) => Subject::book(encounter, &self.answer.options),
        }
    }

    fn draw<'t>(&self, tree: impl FnOnce() -> Result<Tree<'t>, Error>) -> Result<String, Error> {
        self.watcher.during("Drawing", tree)?.render(self.style)
    }

    fn said(&self) -> Vec<String> {
        self.answer.remarks.iter().map(|remark| remark.message.clone()).collect()
    }

    fn layer(
        &self,
        fight: &Fight,
        level: u32,
        leaves: Leaves,
        merged: bool,
        out: &mut dyn Write,
    ) -> Written {
        const MERGING: &str = "Merging states";
        let Self { limits, watcher, .. } = self;
        match fight {
            Fight::Duel(battle) if merged => {
                let nodes =
                    watcher.during(MERGING, || merged_layer(battle, level, leaves, limits))?;
                self.duel_nodes(battle, level, nodes.into_iter().map(Ok), out)
            }
            Fight::Duel(battle) => {
                self.duel_nodes(battle, level, layer(battle, level, leaves, limits)?, out)
            }
            Fight::Book(fight) if merged => {
                let nodes =
                    watcher.during(MERGING, || book::merged_layer(fight, level, leaves, limits))?;
                self.book_nodes(fight, level, nodes.into_iter().map(Ok), out)
            }
            Fight::Book(fight) => {
                self.book_nodes(fight, level, book::layer(fight, level, leaves, limits)?, out)
            }
        }
    }

    fn duel_nodes(
        &self,
        battle: &Battle,
        level: u32,
        nodes: impl Iterator<Item = Result<LayerNode, Error>>,
        out: &mut dyn Write,
    ) -> Written {
        let mut writer = LayerWriter::new(battle, level, self.style, self.until_cancelled(out))?;
        let mut is_empty = true;
        for node in nodes {
            if let Err(error) = writer.write(&node?) {
                return self.stopped_by(error);
            }
            is_empty = false;
        }
        let finished = writer.finish(&self.said_of_layer(level, is_empty));
        finished.map_or_else(|error| self.stopped_by(error), |_| Ok(Ok(())))
    }

    fn book_nodes(
        &self,
        fight: &Encounter,
        level: u32,
        nodes: impl Iterator<Item = Result<book::LayerNode, Error>>,
        out: &mut dyn Write,
    ) -> Written {
        let out = self.until_cancelled(out);
        let mut writer = results::book::LayerWriter::new(fight, level, self.style, out)?;
        let mut is_empty = true;
        for node in nodes {
            if let Err(error) = writer.write(&node?) {
                return self.stopped_by(error);
            }
            is_empty = false;
        }
        let finished = writer.finish(&self.said_of_layer(level, is_empty));
        finished.map_or_else(|error| self.stopped_by(error), |_| Ok(Ok(())))
    }

    fn said_of_layer(&self, level: u32, is_empty: bool) -> Vec<String> {
        let mut said = self.said();
        if is_empty {
            let message = format!("every fight is over before level {level}; --leaves shows how");
            self.watcher.remark(&Remark { is_warning: false, message: message.clone() });
            said.push(message);
        }
        said
    }

    fn until_cancelled<'w>(&self, out: &'w mut dyn Write) -> UntilCancelled<'w> {
        UntilCancelled(out, self.limits.cancel)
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
