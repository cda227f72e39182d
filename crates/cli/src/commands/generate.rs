//! `sudex generate`.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use serde::Serialize;
use sudex::board::{BoxSize, Halt, Shape, Variant};
use sudex::corpus::{Encoder, Layout, Value};
use sudex::difficulty::{Difficulty, Grader};
use sudex::generate::{Clues, GenerateError, Generated, Request, Symmetry, generate};

use crate::console::{self, Progress};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{LevelFlag, RunFlags, ShapeFlags, WriteFlags, one_of};
use crate::stream::Reading;

const EXAMPLES: &str = "\
Examples:
  sudex generate -n 1000 --seed 1
  sudex generate -n 1000 --symmetry rotate180 --difficulty hard -o hard.csv
  sudex generate -n 1000 --clues 36 --difficulty easy
  sudex generate -n 10 --size 16 --clues 120
  sudex generate --variant jigsaw --to grid";

const SUMMARY_VERSION: u32 = 1;

/// Puzzles wait no longer than this for others to be written with.
const WRITE_INTERVAL: Duration = Duration::from_millis(20);

/// Generate minimal puzzles that have one solution
///
/// The same flags give the same puzzles on any machine, with any number of threads and in every
/// release, and a larger -n only adds to them. CSV and JSON Lines hold the solutions too.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// How many puzzles
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// Seed of the random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Symmetry of the clues; a puzzle is then minimal among symmetric removals
    #[arg(long, default_value_t, value_parser = one_of::<Symmetry>(Symmetry::ALL.iter().map(|it| it.name())))]
    symmetry: Symmetry,

    /// Keep only this class: singles suffice, locked candidates suffice, or neither
    #[arg(long, value_name = "CLASS")]
    #[arg(value_parser = one_of::<Difficulty>(Difficulty::ALL.iter().map(|it| it.name())))]
    difficulty: Option<Difficulty>,

    /// Keep only minimal puzzles with at least this many clues
    #[arg(long, value_name = "N")]
    min_clues: Option<usize>,

    /// Keep only minimal puzzles with at most this many clues
    #[arg(long, value_name = "N")]
    max_clues: Option<usize>,

    /// Stop removing clues at exactly this many; the puzzles need not be minimal
    #[arg(long, value_name = "N", conflicts_with_all = ["min_clues", "max_clues"])]
    clues: Option<usize>,

    /// Give up after turning down this many candidates in a row [default: by shape]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    attempts: Option<u64>,

    /// Rows and columns of the grid [default: 9, or as --box says]
    #[arg(long, value_name = "N", help_heading = "Shape")]
    size: Option<usize>,

    /// The solver that answers; the puzzles are the same for any
    #[arg(long, value_name = "NAME", default_value = "auto", help_heading = "Solving")]
    solver: String,

    #[command(flatten)]
    shape: ShapeFlags,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Serialize)]
struct Summary<'a> {
    version: u32,
    solver: &'a str,
    seed: u64,
    #[serde(flatten)]
    reading: Reading,
    unique: u64,
    multiple: u64,
    none: u64,
    unknown: u64,
}

impl Generate {
    pub fn run(self) -> Result<Exit> {
        let start = Instant::now();
        let (request, registry) = (self.request()?, self.level.registry());
        let engine = registry.get(&self.solver)?;
        let summary_file = self.run.open_summary()?;
        let mut printer = Printer::open(&self, request.size())?;

        let generated = match self.count {
            0 => Ok(Ok(())),
            _ => {
                generate(&request, engine, self.run.threads(), |made| match printer.print(&made) {
                    Ok(()) if printer.printed < self.count => ControlFlow::Continue(()),
                    last => ControlFlow::Break(last),
                })
            }
        };
        match generated {
            Ok(printed) => printed.and_then(|()| printer.finish())?,
            Err(GenerateError::Solver(Halt::Disputed)) => {
                console::error(format_args!("the {} solver gave a wrong answer", self.solver));
                return Ok(Exit::Dispute);
            }
            Err(error) => {
                printer.flush()?;
                return Err(self.explain(&error, printer.printed));
            }
        }

        let seconds = start.elapsed().as_secs_f64();
        let reading = Reading { records: self.count, seconds, ..Default::default() };
        if !self.run.quiet {
            console::say(reading.summary_line(&[]));
        }
        if let Some(file) = summary_file {
            file.commit_json(&Summary {
                version: SUMMARY_VERSION,
                solver: &self.solver,
                seed: self.seed,
                reading,
                unique: self.count,
                multiple: 0,
                none: 0,
                unknown: 0,
            })?;
        }
        Ok(Exit::Success)
    }

    fn request(&self) -> Result<Request> {
        let size = self.size.or(self.shape.boxes.map(BoxSize::size)).unwrap_or(9);
        let mut request = match (self.shape.variant, self.shape.boxes) {
            (_, Some(boxes)) if boxes.size() != size => {
                bail!("--box {boxes} does not fit --size {size}")
            }
            (Variant::Jigsaw, _) => Request::jigsaw(size)?,
            (variant, boxes) => {
                Request::new(Shape::new(boxes.map_or(BoxSize::usual(size), Ok)?, variant)?)
            }
        };
        let bounds = self.min_clues.unwrap_or(0)..=self.max_clues.unwrap_or(usize::MAX);
        if bounds.is_empty() {
            bail!("--min-clues is greater than --max-clues");
        }
        request.clues = self.clues.map_or(Clues::Minimal(bounds), Clues::Exactly);
        request.seed = self.seed;
        request.symmetry = self.symmetry;
        request.difficulty = self.difficulty;
        request.attempts = self.attempts.unwrap_or(request.attempts);
        Ok(request)
    }

    /// The error, with the flags that would help.
    fn explain(&self, error: &GenerateError, printed: u64) -> anyhow::Error {
        match error {
            GenerateError::GaveUp(_) => {
                let or_else = match self.min_clues {
                    Some(_) => ", or use --clues for puzzles that need not be minimal",
                    None => "",
                };
                let found = console::counted(printed, "puzzle");
                anyhow!("{error}, with {found} found; ask for less, or raise --attempts{or_else}")
            }
            GenerateError::TooLarge { fewest, .. } => anyhow!("{error}; try --clues {fewest}"),
            GenerateError::Solver(Halt::Unsupported) => {
                anyhow!("the {} solver does not support this shape; try --solver auto", self.solver)
            }
            _ => anyhow!("{error}"),
        }
    }
}

/// Writes puzzles, several at a time when they come fast.
struct Printer {
    destination: Destination,
    encoder: Encoder,
    grader: Grader,
    progress: Progress,
    text: Vec<u8>,
    printed: u64,
    last_write: Instant,
}

impl Printer {
    fn open(command: &Generate, size: usize) -> Result<Self> {
        let destination = command.write.file.open()?;
        // Only the size matters to the layout, and every size has a Latin square.
        let layout = Layout::for_shape(&Shape::new(BoxSize::new(1, size)?, Variant::Classic)?);
        let encoder = Encoder::new(
            command.write.format().unwrap_or_default(),
            &command.write.options(&destination),
            &Arc::new(layout),
            &["solution", "clues", "difficulty"],
        );
        let progress = Progress::new(Some(command.count), command.run.quiet);
        let (grader, last_write) = (Grader::new(), Instant::now());
        let mut text = Vec::new();
        encoder.header(&mut text);
        Ok(Self { destination, encoder, grader, progress, text, printed: 0, last_write })
    }

    fn print(&mut self, Generated { puzzle, solution, .. }: &Generated) -> Result<()> {
        let added: &[Value<'_>] = match self.encoder.format().is_structured() {
            true => &[
                Value::Grid(solution),
                Value::Number(puzzle.givens().filled() as u64),
                Value::Text(self.grader.grade(puzzle).name()),
            ],
            false => &[],
        };
        self.encoder.puzzle(&mut self.text, puzzle, added);
        self.printed += 1;
        self.progress.advance(1, || console::counted(self.printed, "puzzle"));
        if self.last_write.elapsed() >= WRITE_INTERVAL { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        // A header alone would pass for an empty result.
        if self.printed > 0 {
            self.destination.write(&self.text)?;
            self.text.clear();
        }
        self.last_write = Instant::now();
        Ok(())
    }

    fn finish(self) -> Result<()> {
        self.destination.commit_bytes(&self.text)
    }
}
