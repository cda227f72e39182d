//! Reading the pieces and the boards.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, ensure};
use clap::{Args, ValueHint};
use sudex::corpus::{self, open_text};
use sudex::tiling::{
    Board, Fault, Grid, PieceRules, Pieces, ReadError, Tiling, TilingError, read_knuth,
};

use crate::flags::{EncodingFlag, one_of};

/// No picture within the limits is longer, and an endless stream must be refused.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Args)]
#[command(next_help_heading = "Puzzle")]
pub(crate) struct PuzzleFlags {
    /// The board and the pieces in Knuth's notation; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = None::<&str>)]
    #[arg(required_unless_present_any = ["pieces", "board"], conflicts_with_all = ["pieces", "board", "leave"])]
    file: Option<PathBuf>,

    /// A set such as pentominoes, hexiamonds, tetracubes or soma, or a file of pictures
    #[arg(long, value_name = "SET|FILE", requires = "board", value_hint = ValueHint::FilePath)]
    pieces: Option<PathBuf>,

    /// A size such as 6x10 or 3x4x5, or a file with the picture of one board or several
    #[arg(long, value_name = "SIZE|FILE", requires = "pieces", value_hint = ValueHint::FilePath)]
    board: Option<PathBuf>,

    /// Leave one cell of each of these marks empty, in every way; `d14` is the 14th marked d
    #[arg(long, value_name = "MARKS", value_delimiter = ',')]
    leave: Vec<String>,

    /// What the cells of a file are, where it does not show that [default: squares]
    #[arg(long, value_parser = one_of::<Grid>(Grid::NAMES.iter().copied()))]
    grid: Option<Grid>,

    /// Flat pieces may not be turned over; a named set then has both hands of each
    #[arg(long)]
    one_sided: bool,

    /// Any piece may be used any number of times
    #[arg(long)]
    reuse: bool,

    /// Pieces may be left over
    #[arg(long)]
    spare: bool,

    /// Take as one the tilings that are rotations or reflections of each other
    #[arg(long, conflicts_with = "sample")]
    distinct: bool,

    #[command(flatten)]
    text: EncodingFlag,
}

pub(crate) struct Puzzle {
    /// What messages call it.
    pub name: String,
    pieces: Pieces,
    /// There is at least one.
    pub boards: Vec<Board>,
    rules: PieceRules,
    is_distinct: bool,
}

impl PuzzleFlags {
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let arguments = [&self.file, &self.pieces, &self.board].into_iter().flatten();
        arguments.map(PathBuf::as_path).filter(|path| is_file(path))
    }

    pub(crate) fn read(&self) -> Result<Puzzle> {
        let grid = self.grid.unwrap_or_default();
        let (source, pieces, boards) = match (&self.file, &self.pieces, &self.board) {
            (_, Some(pieces), Some(board)) => {
                let pieces =
                    self.either(pieces, Pieces::named, |text| Pieces::drawn(text, grid))?;
                let leave: Vec<_> = self.leave.iter().map(String::as_str).collect();
                ensure!(leave.is_empty() || is_file(board), "--leave needs the picture of a board");
                let sized = |size: &str| Ok(vec![Board::sized(size, pieces.grid())?]);
                let boards =
                    self.either(board, sized, |text| Board::drawn(text, pieces.grid(), &leave))?;
                (board, pieces, boards)
            }
            (file, ..) => {
                let file = file.as_ref().expect("clap requires a file, or pieces and a board");
                let (pieces, board) = self.parse(file, |text| read_knuth(text, grid))?;
                (file, pieces, vec![board])
            }
        };
        let shown = pieces.grid();
        ensure!(self.grid.is_none_or(|it| it == shown), "the pieces are {shown}, not {grid}");
        let mut rules = PieceRules::default();
        rules.one_sided = self.one_sided;
        rules.reuse = self.reuse;
        rules.spare = self.spare;
        Ok(Puzzle { name: name(source), pieces, boards, rules, is_distinct: self.distinct })
    }

    /// What a file holds, or if there is none of that name, what the word itself says.
    fn either<T>(
        &self,
        argument: &Path,
        of_word: impl Fn(&str) -> Result<T, ReadError>,
        of_text: impl Fn(&str) -> Result<T, ReadError>,
    ) -> Result<T> {
        if is_file(argument) {
            return self.parse(argument, of_text);
        }
        of_word(&argument.to_string_lossy()).map_err(|error| match error.fault {
            Fault::TooManyCells => anyhow!("{}: {error}", argument.display()),
            _ => anyhow!("{}: there is no such file, and {error}", argument.display()),
        })
    }

    fn parse<T>(&self, path: &Path, parse: impl Fn(&str) -> Result<T, ReadError>) -> Result<T> {
        let name = name(path);
        let mut text = String::new();
        let source = open_text(path, self.text.encoding);
        source
            .and_then(|it| it.take(MOST_BYTES + 1).read_to_string(&mut text))
            .map_err(|error| corpus::ReadError::io(&name, &error))?;
        ensure!(text.len() as u64 <= MOST_BYTES, "{name}: the limit is {} MiB", MOST_BYTES >> 20);
        parse(&text).map_err(|ReadError { line, fault, .. }| match line {
            Some(line) => anyhow!("{name}:{line}: {fault}"),
            None => anyhow!("{name}: {fault}"),
        })
    }
}

impl Puzzle {
    pub(crate) fn tiling(&self, board: &Board) -> Result<Tiling, TilingError> {
        let tiling = Tiling::new(&self.pieces, board, self.rules)?;
        Ok(if self.is_distinct { tiling.distinct() } else { tiling })
    }

    /// A failed search stays what it is, so that a dispute can be told from other errors.
    pub(crate) fn failure(&self, error: TilingError) -> Error {
        match error {
            TilingError::Search(error) => error.into(),
            error => anyhow!("{}: {error}", self.name),
        }
    }
}

fn is_file(argument: &Path) -> bool {
    argument == "-" || (argument.exists() && !argument.is_dir())
}

fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}
