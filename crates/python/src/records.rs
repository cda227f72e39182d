//! The columns of a call, as the records of a job.

use pyo3::prelude::*;
use sudex::board::{Grid, Puzzle, Shape, Variant};
use sudex::corpus::{Damage, Parser, ReadOptions, StoredSolution};
use sudex::job::Source;

use crate::column::{Borrowed, Column, Field, Form};
use crate::error::{cause, value_error};

/// Puzzles, with any solutions and region maps, as `_columns.records` makes them.
#[derive(FromPyObject)]
pub(crate) struct Arguments<'py>(Borrowed<'py>, Option<Borrowed<'py>>, Option<Borrowed<'py>>);

pub(crate) struct Records<'a> {
    puzzles: Column<'a>,
    solutions: Option<Column<'a>>,
    /// A map for each puzzle, or one for all.
    regions: Option<Column<'a>>,
    pub parser: Parser,
    options: ReadOptions,
    /// The form in which grids go back.
    pub form: Form,
    pub plus_one: bool,
    pub variant: Variant,
    /// Whether the puzzles are 9x9 with the usual boxes and rules.
    pub is_classic: bool,
}

impl Arguments<'_> {
    pub(crate) fn records(&self, options: &ReadOptions) -> PyResult<Records<'_>> {
        let Self(puzzles, solutions, regions) = self;
        let ReadOptions { plus_one, variant, .. } = *options;
        let is_jigsaw = variant == Variant::Jigsaw;
        let puzzles = puzzles.column(plus_one)?;
        let solutions = solutions.as_ref().map(|it| it.column(plus_one)).transpose()?;
        let regions = regions.as_ref().map(|it| it.column(false)).transpose()?;
        if regions.is_some() && !is_jigsaw {
            return Err(value_error("regions need variant=\"jigsaw\""));
        }
        if is_jigsaw && regions.is_none() && puzzles.form.is_some() {
            return Err(value_error("an array of jigsaws needs `regions`"));
        }

        let parser = match puzzles.form {
            Some(form) => Parser::for_size(form.size, options),
            None => Parser::detect(puzzles.texts(), options),
        };
        let parser = parser.map_err(|damage| value_error(cause(&damage)))?;
        let form = puzzles.form.unwrap_or(Form { size: parser.size(), is_square: false });
        let is_classic = parser.puzzle_of(Grid::BLANK_9X9).is_ok_and(|it| it.shape().is_classic());
        let options = options.clone();
        let records = Records {
            puzzles,
            solutions,
            regions,
            parser,
            options,
            form,
            plus_one,
            variant,
            is_classic,
        };
        if let Some(solutions) = &records.solutions {
            records.check("solutions", solutions, records.len())?;
        }
        if let Some(regions) = &records.regions {
            records.check(
                "regions",
                regions,
                if regions.len() == 1 { 1 } else { records.len() },
            )?;
        }
        Ok(records)
    }
}

impl Records<'_> {
    pub(crate) fn len(&self) -> usize {
        self.puzzles.len()
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.solutions.is_some()
    }

    /// Refuses a column unless it has `len` grids of the puzzles' size.
    pub(crate) fn check(&self, name: &str, column: &Column<'_>, len: usize) -> PyResult<()> {
        check_len(name, column.len(), len)?;
        match (column.form.map(|form| form.size), self.form.size) {
            (Some(found), size) if found != size && self.len() > 0 => {
                Err(value_error(format_args!(
                    "expected {name} of {size}x{size} like the puzzles, not of {found}x{found}"
                )))
            }
            _ => Ok(()),
        }
    }

    /// The records, for a call that returns grids. One of another size than the rest is invalid.
    pub(crate) fn source(&self) -> Source<'_> {
        self.source_with(Self::puzzle)
    }

    /// The records, for a call that returns no grids.
    pub(crate) fn source_of_any_sizes(&self) -> Source<'_> {
        self.source_with(Self::puzzle_of_any_size)
    }

    fn source_with(&self, read: fn(&Self, usize) -> Result<Puzzle, Damage>) -> Source<'_> {
        let size = self.form.size;
        let len = self.len();
        let write = move |index, puzzle: &mut Puzzle| {
            let mut cells = [0; 81];
            if !self.read_classic(index, &mut cells) || puzzle.set_classic(&cells).is_err() {
                *puzzle = read(self, index)?;
            }
            Ok(())
        };
        match self.has_solutions() {
            false => Source::from_fn(size, len, write),
            true => Source::from_fn_with_solutions(size, len, write, |index| self.solution(index)),
        }
    }

    /// Copies the cells of a classic puzzle, if it lies in an array. They may be out of range.
    #[inline]
    pub(crate) fn read_classic(&self, index: usize, cells: &mut [u8; 81]) -> bool {
        self.is_classic && self.puzzles.read_nine(index, cells)
    }

    /// The index of the first record that is no puzzle of any size, and the cause.
    pub(crate) fn first_invalid(&self) -> Option<(usize, String)> {
        (0..self.len())
            .find_map(|index| Some((index, cause(&self.puzzle_of_any_size(index).err()?))))
    }

    pub(crate) fn puzzle_of_any_size(&self, index: usize) -> Result<Puzzle, Damage> {
        self.puzzle(index).or_else(|damage| {
            match (self.own_parser(index), self.puzzles.get(index)) {
                (Some(parser), Field::Text(text)) => parser.puzzle(text),
                _ => Err(damage),
            }
        })
    }

    /// The parser for a record whose text has another size than the rest.
    pub(crate) fn own_parser(&self, index: usize) -> Option<Parser> {
        let Field::Text(text) = self.puzzles.get(index) else { return None };
        if self.regions.is_some() || self.parser.puzzle(text).is_ok() {
            return None;
        }
        Parser::for_text(text, &self.options).filter(|own| own.size() != self.parser.size())
    }

    pub(crate) fn puzzle(&self, index: usize) -> Result<Puzzle, Damage> {
        let givens = match self.puzzles.get(index) {
            Field::Grid(givens) => givens,
            Field::Text(text) if self.regions.is_none() => return self.parser.puzzle(text),
            Field::Text(text) => self.parser.grid(text)?,
            Field::Missing => return Err(Damage::new("the puzzle is missing")),
            Field::Damaged(damage) => return Err(damage),
        };
        let Some(regions) = &self.regions else { return self.parser.puzzle_of(givens) };
        let shape = match regions.get(index % regions.len()) {
            Field::Grid(labels) => Shape::jigsaw(labels.cells()).map_err(Damage::new),
            Field::Text(text) => self.parser.regions(text),
            Field::Missing => Err(Damage::new("the region map is missing")),
            Field::Damaged(fault) => Err(Damage::new(format_args!("in the region map, {fault}"))),
        };
        Puzzle::new(shape?, givens).map_err(Damage::new)
    }

    /// A grid of blanks is what a result holds where it has no solution.
    pub(crate) fn solution(&self, index: usize) -> StoredSolution {
        let grid = match self.solutions.as_ref().map_or(Field::Missing, |it| it.get(index)) {
            Field::Grid(grid) => Ok(grid),
            Field::Text(text) if !text.trim_ascii().is_empty() => {
                self.own_parser(index).as_ref().unwrap_or(&self.parser).grid(text)
            }
            Field::Text(_) | Field::Missing => return StoredSolution::Absent,
            Field::Damaged(damage) => Err(damage),
        };
        match grid {
            Ok(grid) if grid.filled() == 0 => StoredSolution::Absent,
            Ok(grid) => StoredSolution::Grid(grid),
            Err(_) => StoredSolution::Malformed,
        }
    }
}

/// Refuses an argument that should have something for each puzzle, and has not.
pub(crate) fn check_len(name: &str, found: usize, expected: usize) -> PyResult<()> {
    if found == expected {
        return Ok(());
    }
    Err(value_error(format_args!("expected {expected} {name}, not {found}")))
}
