//! Generating a number of puzzles into a sink.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use sudex_board::{Halt, Monitor};
use sudex_corpus::{AddedColumn, ColumnKind, Layout, Rows, Value, WriteError};
use sudex_engine::Registry;
use sudex_engine::job::{self, Contents, Sink, SinkWriter, Summary, Totals};
use sudex_pipeline::Threads;

use super::error::{GenerateError, RunError};
use super::request::{Generated, Request};
use super::sequence::generate_with_monitor;
use crate::difficulty::Grader;
use crate::rate::{RATING_COLUMNS, rating_values};

/// Puzzles wait no longer than this for others to be written with.
const WRITE_INTERVAL: Duration = Duration::from_millis(20);

/// The operation that makes the first puzzles of a request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate<'a> {
    /// The kind of puzzles.
    pub request: Request,
    /// How many.
    pub count: u64,
    /// The name of the solver that answers, on which the puzzles do not depend.
    pub solver: String,
    /// The solvers that can be named.
    pub registry: Registry,
    /// The threads, on which the puzzles do not depend.
    pub threads: Threads,
    /// What any worker may poll. When it breaks, the run ends in [`job::Error::Cancelled`].
    pub monitor: Option<&'a dyn Monitor>,
}

/// What a run of [`Generate`] made. It has the counts of every solving run, so that one program can
/// read the summaries of both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Made {
    /// The name of the solver.
    pub solver: String,
    /// The seed.
    pub seed: u64,
    /// The puzzles, each of which has one solution.
    pub unique: u64,
    multiple: u64,
    none: u64,
    unknown: u64,
}

impl Generate<'_> {
    /// This many puzzles, by `auto`, on every core.
    pub fn new(request: Request, count: u64) -> Self {
        let registry = Registry::standard();
        let threads = Threads::default();
        Self { request, count, solver: "auto".into(), registry, threads, monitor: None }
    }

    /// Writes the puzzles to the sink, if there is one, and gives them to `each` in order.
    pub fn run(
        &self,
        sink: Option<Sink<'_>>,
        mut each: impl FnMut(Generated) + Send,
    ) -> Result<Summary<Made>, RunError> {
        let start = Instant::now();
        let engine = self.registry.get(&self.solver).map_err(job::Error::from)?;
        let mut sink = sink.map(|sink| sink.with_threads(self.threads));
        let mut printer = sink.as_mut().map(|sink| Printer::new(sink, &self.request));
        let mut found = 0;
        let take = |made: Generated| {
            let printed = printer.as_mut().map_or(Ok(()), |printer| printer.print(&made));
            each(made);
            found += 1;
            match printed {
                Ok(()) if found < self.count => ControlFlow::Continue(()),
                last => ControlFlow::Break(last),
            }
        };
        let monitor = self.monitor.unwrap_or(&|_| ControlFlow::Continue(()));
        let generated = match self.count {
            0 => Ok(Ok(())),
            _ => generate_with_monitor(&self.request, engine, self.threads, monitor, take),
        };
        let written = match generated {
            Ok(printed) => printed.and_then(|()| printer.map_or(Ok(()), Printer::finish)),
            Err(GenerateError::Solver(Halt::Cancelled)) => return Err(job::Error::Cancelled.into()),
            Err(cause) => {
                printer.as_mut().map_or(Ok(()), Printer::flush).map_err(job::Error::from)?;
                return Err(RunError::Request { cause, found });
            }
        };
        written.and_then(|()| sink.map_or(Ok(()), Sink::commit)).map_err(job::Error::from)?;

        let solver = self.solver.clone();
        let seed = self.request.seed;
        let made = Made { solver, seed, unique: found, ..Made::default() };
        Ok(Summary::new(Totals::made(found, start.elapsed().as_secs_f64()), made))
    }
}

/// Writes puzzles, several at a time when they come fast.
struct Printer<'s, 'a> {
    /// The sink until the first puzzle opens it: a header alone would pass for an empty result.
    unopened: Option<&'s mut Sink<'a>>,
    opened: Option<(SinkWriter<'s, 'a>, Rows)>,
    layout: Arc<Layout>,
    is_rated: bool,
    grader: Grader,
    last_write: Instant,
}

impl<'s, 'a> Printer<'s, 'a> {
    fn new(sink: &'s mut Sink<'a>, request: &Request) -> Self {
        let layout = Layout::in_memory("", request.size(), false);
        let layout = Arc::new(layout.with_rules(request.variant(), request.boxes()));
        let is_rated = request.rating_range().is_some();
        let grader = Grader::new();
        let last_write = Instant::now();
        Self { unopened: Some(sink), opened: None, layout, is_rated, grader, last_write }
    }

    fn open(&mut self) -> Result<(), WriteError> {
        let Some(sink) = self.unopened.take() else { return Ok(()) };
        let columns = [
            ("solution", ColumnKind::Grid),
            ("clues", ColumnKind::Number),
            ("difficulty", ColumnKind::Text),
        ];
        let columns =
            columns.into_iter().chain(RATING_COLUMNS.into_iter().filter(|_| self.is_rated));
        let table = Contents::results(columns.map(|(name, kind)| AddedColumn::new(name, kind)));
        let (writer, encoder) = sink.open(&self.layout, &table)?;
        self.opened = Some((writer, encoder.rows(0)));
        Ok(())
    }

    fn print(&mut self, made: &Generated) -> Result<(), WriteError> {
        let Generated { puzzle, solution, ratings } = made;
        self.open()?;
        if let Some((_, rows)) = &mut self.opened {
            let mut added = Vec::new();
            if rows.format().is_structured() {
                added.extend([
                    Value::Grid(solution),
                    Value::Number(puzzle.givens().filled() as u64),
                    // The classes know nothing of cages.
                    match puzzle.shape().has_constraints() {
                        true => Value::Null,
                        false => Value::Text(self.grader.grade(puzzle).name()),
                    },
                ]);
                added.extend(rating_values(*ratings).into_iter().filter(|_| self.is_rated));
            }
            rows.puzzle(puzzle, &added);
        }
        if self.last_write.elapsed() >= WRITE_INTERVAL { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), WriteError> {
        self.last_write = Instant::now();
        self.opened.as_mut().map_or(Ok(()), |(writer, rows)| writer.write(rows.take()))
    }

    fn finish(mut self) -> Result<(), WriteError> {
        self.open()?;
        self.flush()?;
        self.opened.map_or(Ok(()), |(writer, _)| writer.finish().map(drop))
    }
}
