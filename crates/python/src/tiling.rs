//! `sudex.tiling`.

use std::io;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use sudex::corpus::open_text;
use sudex::cover::{OptionId, Problem, Report};
use sudex::tiling::{
    Board, PieceRules, Pieces, ReadError, Solution, Tiling, TilingError, count_boards, read_knuth,
    svg,
};

use crate::cover::{Settings, find};
use crate::error::{Raise, text_error, value_error, warn};
use crate::interrupt;
use crate::keywords::Keywords;

/// Some pieces, and the boards that they are to tile.
#[pyclass(frozen)]
pub struct Tilings {
    pieces: Pieces,
    /// There is at least one.
    boards: Vec<Board>,
    rules: PieceRules,
    is_distinct: bool,
}

/// One tiling.
#[pyclass(frozen)]
pub struct Drawn(Solution);

/// Parses a string, or the file at a path. A word is a string that could not be a picture.
fn parse<T>(
    source: &Bound<'_, PyAny>,
    of_word: impl Fn(&str) -> Result<T, ReadError>,
    of_text: impl Fn(&str) -> Result<T, ReadError>,
) -> PyResult<T> {
    if source.is_instance_of::<PyString>() {
        let text: String = source.extract()?;
        let is_word = !text.contains(['\n', '#', '?', '^']);
        return if is_word { of_word(&text) } else { of_text(&text) }.map_err(value_error);
    }
    let path: PathBuf = source.extract()?;
    let name = path.display();
    let text = open_text(&path, None).and_then(io::read_to_string);
    let text = text.map_err(|error| text_error(&path, &error))?;
    of_text(&text).map_err(|error| value_error(format_args!("{name}: {error}")))
}

impl Raise for TilingError {
    fn raise(self) -> PyErr {
        match self {
            Self::Search(error) => error.raise(),
            error => value_error(error),
        }
    }
}

#[pymethods]
impl Tilings {
    #[new]
    fn new(
        pieces: &Bound<'_, PyAny>,
        board: Option<&Bound<'_, PyAny>>,
        leave: Vec<String>,
        keywords: Keywords<'_>,
    ) -> PyResult<Self> {
        let grid = keywords.parsed("grid")?.unwrap_or_default();
        let mut rules = PieceRules::default();
        rules.one_sided = keywords.flag("one_sided")?;
        rules.reuse = keywords.flag("reuse")?;
        rules.spare = keywords.flag("spare")?;
        let is_distinct = keywords.flag("distinct")?;
        keywords.finish()?;
        let leave: Vec<_> = leave.iter().map(String::as_str).collect();
        let (pieces, boards) = match board {
            None if !leave.is_empty() => return Err(value_error("leave needs a board")),
            None => {
                let knuth = |text: &str| read_knuth(text, grid);
                parse(pieces, knuth, knuth).map(|(pieces, board)| (pieces, vec![board]))?
            }
            Some(board) => {
                let pieces = parse(pieces, Pieces::named, |text| Pieces::drawn(text, grid))?;
                let drawn = |text: &str| Board::drawn(text, pieces.grid(), &leave);
                let sized = |size: &str| match leave[..] {
                    [] => Ok(vec![Board::sized(size, pieces.grid())?]),
                    _ => drawn(size),
                };
                let boards = parse(board, sized, drawn)?;
                (pieces, boards)
            }
        };
        Ok(Self { pieces, boards, rules, is_distinct })
    }

    /// The name of each board, and the bytes of its count, the least significant first.
    fn counts(&self, py: Python<'_>, keywords: Keywords<'_>) -> PyResult<Vec<(String, Vec<u8>)>> {
        let settings = Settings::take(keywords.positive("limit")?, keywords)?;
        let mut reports = Vec::new();
        let counted = interrupt::run(py, settings.threads, |monitor| {
            let nothing = Problem::builder().build();
            let keep = |board: &Board, tiling: &Tiling, report: Report| {
                reports.push((board.name().to_owned(), tiling.area_mismatch(), report));
                Ok::<_, TilingError>(())
            };
            count_boards(
                &self.boards,
                |it| self.tiling(it),
                &settings.search(&nothing, monitor),
                keep,
            )
        });
        counted?.map_err(Raise::raise)?;
        let conclude = |(name, mismatch, report): (String, Option<_>, _)| {
            mismatch.map_or(Ok(()), |cause| warn(py, format!("board {name}: {cause}")))?;
            Ok((name, settings.conclude(py, Ok(report))?.total.to_bytes_le()))
        };
        reports.into_iter().map(conclude).collect()
    }

    fn first(&self, py: Python<'_>, keywords: Keywords<'_>) -> PyResult<Option<Drawn>> {
        let tiling = self.only_tiling(py)?;
        let found = find(py, tiling.problem(), keywords, |finder| finder.first())?;
        Ok(found.solution.map(|options| Drawn(tiling.solution(&options))))
    }

    /// All the tilings up to a limit, or so many random ones.
    fn solutions(&self, py: Python<'_>, keywords: Keywords<'_>) -> PyResult<Vec<Drawn>> {
        let tiling = self.only_tiling(py)?;
        let draws = keywords.number("n")?;
        let seed = keywords.seed()?;
        if draws.is_some() && self.is_distinct {
            return Err(value_error("a sample is of all tilings, not of distinct ones"));
        }
        let settings = Settings::take(keywords.positive("limit")?, keywords)?;
        let mut drawn = Vec::new();
        let report = interrupt::run(py, settings.threads, |monitor| {
            let search = settings.search(tiling.problem(), monitor);
            let keep = |options: &[OptionId]| {
                drawn.push(Drawn(tiling.solution(options)));
                monitor.poll(0)
            };
            match draws {
                Some(draws) => Ok(search.sample(draws, seed, keep)?),
                None => tiling.list(&search, keep),
            }
        });
        settings.conclude(py, Ok(report?.map_err(Raise::raise)?))?;
        Ok(drawn)
    }
}

impl Tilings {
    fn tiling(&self, board: &Board) -> Result<Tiling, TilingError> {
        let tiling = Tiling::new(&self.pieces, board, self.rules)?;
        Ok(if self.is_distinct { tiling.distinct() } else { tiling })
    }

    fn only_tiling(&self, py: Python<'_>) -> PyResult<Tiling> {
        let [board] = &self.boards[..] else {
            return Err(value_error("several boards can only be counted, by counts()"));
        };
        let tiling = self.tiling(board).map_err(Raise::raise)?;
        tiling.area_mismatch().map_or(Ok(()), |cause| warn(py, cause))?;
        Ok(tiling)
    }
}

#[pymethods]
impl Drawn {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn svg(&self) -> String {
        svg(std::slice::from_ref(&self.0))
    }

    fn pieces(&self) -> Vec<(String, char, Vec<Vec<i32>>)> {
        self.0.pieces().iter().map(|it| (it.piece.clone(), it.letter, it.cells.clone())).collect()
    }
}
