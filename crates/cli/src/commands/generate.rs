//! `sudex generate`.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use clap::Args;
use sudex::board::Halt;
use sudex::difficulty::Difficulty;
use sudex::generate::{self, Clues, GenerateError, Request, RunError, Symmetry};
use sudex::logic::{Rating, Technique};

use crate::console::{self, Progress};
use crate::exit::Exit;
use crate::flags::{self, LevelFlag, RunFlags, ShapeFlags, WriteFlags, one_of};
use crate::run::Run;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  sudex generate -n 1000 --seed 1
  sudex generate -n 1000 --symmetry rotate180 --difficulty hard -o hard.csv
  sudex generate -n 1000 --clues 36 --difficulty easy
  sudex generate -n 1000 --clues 31..51
  sudex generate -n 10 --rating 4.5..6.2 -o rated.csv
  sudex generate -n 10 --technique xy-wing
  sudex generate -n 10 --size 16 --clues 120
  sudex generate --variant jigsaw --to grid";

/// Generate minimal puzzles that have one solution
///
/// The same flags give the same puzzles on any machine, with any number of threads and in every
/// release, and a larger -n only adds to them. Formats with columns hold the solutions too.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Generate {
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

    /// Keep only puzzles with this rating, as `sudex rate` gives it, or one from A to B
    #[arg(long, value_name = "R|A..B", value_parser = ratings)]
    rating: Option<RangeInclusive<Rating>>,

    /// Keep only puzzles whose hardest step has this technique
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = one_of::<Technique>(Technique::ALL.iter().map(|it| it.name())))]
    technique: Option<Technique>,

    /// Keep only minimal puzzles with at least this many clues
    #[arg(long, value_name = "N")]
    min_clues: Option<usize>,

    /// Keep only minimal puzzles with at most this many clues
    #[arg(long, value_name = "N")]
    max_clues: Option<usize>,

    /// Stop removing clues at N, or at a number drawn evenly from A to B; the puzzles need not be minimal
    #[arg(long, value_name = "N|A..B", value_parser = clues, conflicts_with_all = ["min_clues", "max_clues"])]
    clues: Option<Clues>,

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

fn clues(text: &str) -> Result<Clues, &'static str> {
    let range =
        flags::range::<usize>(text).ok_or("expected a number, or a range such as 31..51")?;
    Ok(if range.start() == range.end() {
        Clues::Exactly(*range.start())
    } else {
        Clues::Drawn(range)
    })
}

fn ratings(text: &str) -> Result<RangeInclusive<Rating>, &'static str> {
    flags::range(text).ok_or("expected a rating in tenths up to 20, or a range such as 4.5..6.2")
}

impl Generate {
    pub(crate) fn run(self) -> Result<Exit> {
        let request = self.request().map_err(|error| self.explain(&error, 0))?;
        let mut generate = generate::Generate::new(request, self.count);
        generate.solver = self.solver.clone();
        generate.registry = self.level.registry();
        generate.threads = self.run.threads();
        let run = Run::open(&self.run, [self.write.file.role()])?;
        let mut target = Target::open(self.write.file.output.as_deref(), &self.write.format)?;

        let progress = Progress::new(Some(self.count), self.run.quiet);
        let mut found = 0;
        let generated = generate.run(Some(target.sink()), move |_| {
            found += 1;
            progress.advance(1, || console::counted(found, "puzzle"));
        });
        match generated {
            Ok(summary) => target.commit().and_then(|()| run.close(&summary, &[])),
            Err(RunError::Request { cause: GenerateError::Solver(Halt::Disputed), .. }) => {
                console::error(format_args!("the {} solver gave a wrong answer", self.solver));
                Ok(Exit::Dispute)
            }
            Err(RunError::Request { cause, found, .. }) => Err(self.explain(&cause, found)),
            Err(error) => Err(error.into()),
        }
    }

    fn request(&self) -> Result<Request, GenerateError> {
        let mut request = Request::for_variant(
            self.shape.variant.unwrap_or_default(),
            self.size,
            self.shape.boxes,
        )?;
        let bounds = self.min_clues.unwrap_or(0)..=self.max_clues.unwrap_or(usize::MAX);
        request.clues = self.clues.clone().unwrap_or(Clues::Minimal(bounds));
        request.seed = self.seed;
        request.symmetry = self.symmetry;
        request.difficulty = self.difficulty;
        request.rating = self.rating.clone();
        request.technique = self.technique;
        request.attempts = self.attempts.unwrap_or(request.attempts);
        Ok(request)
    }

    /// The error, with the flags that would help.
    fn explain(&self, error: &GenerateError, found: u64) -> anyhow::Error {
        match error {
            GenerateError::GaveUp(_) => {
                let or_else = match self.min_clues {
                    Some(_) => ", or use --clues for puzzles that need not be minimal",
                    None => "",
                };
                let found = console::counted(found, "puzzle");
                anyhow!("{error}, with {found} found; ask for less, or raise --attempts{or_else}")
            }
            GenerateError::BoxesDoNotFit { boxes, size } => {
                anyhow!("--box {boxes} does not fit --size {size}")
            }
            GenerateError::ClueCount { .. }
                if self.max_clues.is_some() && self.min_clues > self.max_clues =>
            {
                anyhow!("--min-clues is greater than --max-clues")
            }
            GenerateError::TooLarge { fewest, .. } => anyhow!("{error}; try --clues {fewest}"),
            GenerateError::Solver(Halt::Unsupported) => {
                anyhow!("the {} solver does not support this shape; try --solver auto", self.solver)
            }
            _ => anyhow!("{error}"),
        }
    }
}
