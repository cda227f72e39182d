//! `sudex generate`.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use clap::Args;
use sudex::board::Halt;
use sudex::difficulty::Difficulty;
use sudex::generate::{self, Clues, GenerateError, Pattern, Request, RunError, Symmetry};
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
  sudex generate --variant jigsaw --to grid
  sudex generate -n 10 --variant killer -o killers.csv
  sudex generate -n 10 --pattern 'x..x .x.. ..x. x...'";

/// Generate minimal puzzles that have one solution
///
/// Each run gives new puzzles. With --seed, the same flags give the same puzzles on any machine, with
/// any number of threads and in every release, and a larger -n only adds to them. Formats with columns
/// hold the solutions too.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Generate {
    /// How many puzzles
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// Seed of the random choices [default: a fresh one, which the summary shows]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Put the clues exactly where this puzzle has its own; the puzzles need not be minimal
    #[arg(long, value_name = "PUZZLE", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["symmetry", "clues", "min_clues", "max_clues"])]
    pattern: Option<Pattern>,

    /// Symmetry of the clues; a puzzle is then minimal among symmetric removals
    #[arg(long, default_value_t, value_parser = one_of::<Symmetry>(Symmetry::ALL.iter().map(|it| it.name())))]
    symmetry: Symmetry,

    /// Keep only this class: singles suffice, locked candidates suffice, or neither
    #[arg(long, value_name = "CLASS")]
    #[arg(value_parser = one_of::<Difficulty>(Difficulty::ALL.iter().map(|it| it.name())))]
    difficulty: Option<Difficulty>,

    /// Keep only puzzles with this rating, as `sudex rate` gives it, or one from A to B
    #[arg(long, value_name = "R|A..B", value_parser = flags::ratings)]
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

    /// Rows and columns of the grid [default: 9, or as --box or --pattern says]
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
    let range = flags::clues(text)?;
    Ok(if range.start() == range.end() {
        Clues::Exactly(*range.start())
    } else {
        Clues::Drawn(range)
    })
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
            Ok(summary) => {
                target.commit()?;
                if self.seed.is_none() && !self.run.quiet {
                    console::say(format_args!("seed {}", summary.own.seed));
                }
                run.close(&summary, &[])
            }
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
            self.size.or(self.pattern.as_ref().map(Pattern::size)),
            self.shape.boxes,
        )?;
        if let Some(pattern) = self.pattern.clone() {
            request = request.with_pattern(pattern);
        }
        let bounds = self.min_clues.unwrap_or(0)..=self.max_clues.unwrap_or(usize::MAX);
        request.clues = self.clues.clone().unwrap_or(Clues::Minimal(bounds));
        request.seed = self.seed.unwrap_or(request.seed);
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
            GenerateError::GaveUp(searches) if self.pattern.is_some() => {
                let found = console::counted(found, "puzzle");
                anyhow!(
                    "gave up on the pattern after {searches} searches in a row, with {found} found; \
                     it may have no such puzzle, so add a clue to it, or raise --attempts"
                )
            }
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
