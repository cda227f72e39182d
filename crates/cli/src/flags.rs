//! The groups of flags that commands share, so that each flag means the same everywhere.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueHint};
use sudex::Registry;
use sudex::board::{BoxSize, Budget, Variant};
use sudex::corpus::{
    Column, Encoding, FileRole, Format, OutputFormat, ReadError, ReadOptions, Reader, Symbols,
};
use sudex::logic::Rating;
use sudex::pipeline::{Shard, Threads};
use sudex::simd::Level;
use sudex::solve::{Checking, Question, Solve};

use crate::destination::Destination;

const MAX_THREADS: u64 = 1024;

/// A parser of one of these names, which also lists them in help and in shell completions.
pub(crate) fn one_of<T>(
    names: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Parses a number of steps, or `unlimited`.
pub(crate) fn budget(text: &str) -> Result<Budget, &'static str> {
    match text {
        "unlimited" => Ok(Budget::UNLIMITED),
        _ => text
            .parse()
            .map(Budget::steps)
            .map_err(|_| "expected a number of steps, or `unlimited`"),
    }
}

/// Parses `A..B`, which includes both ends, or one value that is both.
pub(crate) fn range<T: FromStr + PartialOrd>(text: &str) -> Option<RangeInclusive<T>> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
}

/// Parses a number of clues, or a range of them.
pub(crate) fn clues(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    range(text).ok_or("expected a number, or a range such as 31..51")
}

/// Parses a rating, or a range of them.
pub(crate) fn ratings(text: &str) -> Result<RangeInclusive<Rating>, &'static str> {
    range(text).ok_or("expected a rating in tenths up to 20, or a range such as 4.5..6.2")
}

/// How hard and how loudly to work.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunFlags {
    /// Worker threads; the output is the same for any number [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_THREADS))]
    threads: Option<u64>,

    /// Show no progress and no closing summary
    #[arg(short, long)]
    pub quiet: bool,

    /// Also write the closing summary to this file, as JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub summary: Option<PathBuf>,
}

impl RunFlags {
    pub(crate) fn threads(&self) -> Threads {
        Threads::new(self.threads.unwrap_or(0) as usize)
    }

    /// The file for the JSON summary. Open it before the work, so that a bad path fails early.
    pub(crate) fn open_summary(&self) -> Result<Option<Destination>> {
        self.summary.as_deref().map(|path| Destination::open(Some(path))).transpose()
    }
}

/// Which part of the work to do.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct ShardFlag {
    /// Do only part K of N, to spread the work over machines
    #[arg(long, value_name = "K/N", default_value_t, hide_default_value = true)]
    pub shard: Shard,
}

/// Which vector instructions to use.
#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub(crate) struct LevelFlag {
    /// Vector instructions for the simd solver [default: the best that this CPU has]
    #[arg(long, value_name = "LEVEL")]
    vector_level: Option<Level>,
}

impl LevelFlag {
    pub(crate) fn level(&self) -> Level {
        self.vector_level.unwrap_or_else(Level::best)
    }

    /// The built-in Sudoku solvers at this level.
    pub(crate) fn registry(&self) -> Registry {
        Registry::with_level(self.level())
    }
}

/// Who answers, who checks, and at what cost.
#[derive(Args)]
#[command(next_help_heading = "Solving", group = ArgGroup::new("checks").multiple(true))]
pub(crate) struct SolverFlags {
    /// The solver that answers; `sudex solvers` lists them
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub solver: String,

    /// Give up on a puzzle, as `unknown`, after this many search steps
    #[arg(long, value_name = "N", default_value = "unlimited", value_parser = budget)]
    pub budget: Budget,

    /// Have other solvers check every answer: those that suit the input, or those listed
    #[arg(long, value_name = "LIST", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(group = "checks")]
    pub cross_check: Option<Vec<String>>,

    /// Steps that each checker may take on each puzzle, or `unlimited` [default: by difficulty]
    #[arg(long, value_name = "N", requires = "checks", value_parser = budget)]
    pub cross_check_budget: Option<Budget>,
}

/// The same for Sudoku.
#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub(crate) struct SudokuFlags {
    #[command(flatten)]
    solvers: SolverFlags,

    /// Have every verdict and count confirmed by code that shares nothing with its solver
    #[arg(long, group = "checks")]
    verify: bool,

    #[command(flatten)]
    level: LevelFlag,
}

impl SudokuFlags {
    /// A solver that does not exist is refused now, rather than after waiting for input.
    pub(crate) fn ask(&self, question: Question) -> Result<Solve> {
        let mut solve = Solve::new(question);
        solve.solver = self.solvers.solver.clone();
        solve.level = self.level.level();
        solve.budget = self.solvers.budget;
        solve.verify = self.verify;
        solve.cross_check = match self.solvers.cross_check.as_deref() {
            None => Checking::Off,
            Some([]) => Checking::Usual,
            Some(names) => Checking::Named(names.into()),
        };
        solve.cross_check_budget = self.solvers.cross_check_budget;
        solve.plan()?;
        Ok(solve)
    }
}

/// The rules of the puzzles.
#[derive(Args)]
#[command(next_help_heading = "Shape")]
pub(crate) struct ShapeFlags {
    /// The rules [default: as each record states them, or classic]
    #[arg(long, value_parser = one_of::<Variant>(Variant::ALL.iter().map(|it| it.name())))]
    pub variant: Option<Variant>,

    /// Rows and columns of a box [default: as square as possible, and no taller than wide]
    #[arg(long = "box", value_name = "RxC")]
    pub boxes: Option<BoxSize>,
}

/// How the bytes of a file are text.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct EncodingFlag {
    /// Encoding of the text, such as gbk or windows-1251 [default: recognised by content]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

/// How to read files.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct ReadFlags {
    /// Format of the input [default: recognised by content]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(Format::ALL.iter().map(|it| it.name())))]
    from: Option<Format>,

    /// Column or JSON member that holds the puzzles; numbers count from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<Column>,

    /// How digits are written, such as 1-9A-G, 0-F, A-P or numbers [default: recognised by content]
    #[arg(long)]
    symbols: Option<Symbols>,

    /// NumPy arrays and Parquet lists hold each digit plus one, and 1 for a blank
    #[arg(long)]
    pub plus_one: bool,

    /// Leave out the rules that a record states only in prose or drawings
    #[arg(long)]
    ignore_prose: bool,

    #[command(flatten)]
    text: EncodingFlag,

    #[command(flatten)]
    shape: ShapeFlags,
}

impl ReadFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.from;
        options.encoding = self.text.encoding;
        options.column = self.column.clone();
        options.symbols = self.symbols;
        options.plus_one = self.plus_one;
        options.ignores_prose = self.ignore_prose;
        options.variant = self.shape.variant.unwrap_or_default();
        options.variant_is_fixed = self.shape.variant.is_some();
        options.boxes = self.shape.boxes;
        options
    }

    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(&self, path: &Path) -> Result<Reader, ReadError> {
        if path == "-" {
            Reader::new("<stdin>", io::stdin(), &self.options())
        } else {
            Reader::open(path, &self.options())
        }
    }
}

/// Which files to read, and how.
#[derive(Args)]
pub(crate) struct InputFlags {
    /// Files of puzzles, folders of them, or a puzzle itself; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", value_hint = ValueHint::AnyPath, help_heading = None::<&str>)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub read: ReadFlags,
}

/// Where results go.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlag {
    /// Write to this file, whole or not at all; .gz and .zst compress it
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
}

impl OutputFlag {
    pub(crate) fn open(&self) -> Result<Destination> {
        Destination::open(self.output.as_deref())
    }

    pub(crate) fn role(&self) -> (&Path, FileRole) {
        (self.output.as_deref().unwrap_or(Path::new("-")), FileRole::Result)
    }
}

/// Where records go, and in what format.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct WriteFlags {
    #[command(flatten)]
    pub file: OutputFlag,
    #[command(flatten)]
    pub format: FormatFlags,
}

/// The format in which records are written.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct FormatFlags {
    /// Format of the output [default: by the file's extension]
    #[arg(long, value_name = "FORMAT")]
    #[arg(value_parser = one_of::<OutputFormat>(OutputFormat::WRITABLE.iter().map(|it| it.name())))]
    pub to: Option<OutputFormat>,

    /// In CSV, leave text that a spreadsheet would run as a formula as it is
    #[arg(long)]
    pub no_formula_escape: bool,

    /// In NumPy arrays, write each digit plus one, and 1 for a blank
    #[arg(long)]
    pub write_plus_one: bool,
}
