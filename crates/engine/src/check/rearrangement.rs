//! Turning a puzzle so that a search in reading order finishes sooner.
//!
//! Such a search has to try every way of filling the top rows, so its steps grow exponentially with
//! the candidates there. Bands, stacks and the lines within them can be reordered without changing
//! the number of solutions, so those with the fewest candidates are put first.

use sudex_board::{Digits, Grid, MAX_SIZE, Outcome, Puzzle, Solver, Task, Variant};

/// A rearrangement of a puzzle's cells that keeps its rules.
pub(super) struct Rearrangement<'a> {
    puzzle: &'a Puzzle,
    /// The cell that comes to row `r` and column `c` is `rows[r] + columns[c]`.
    rows: Lines,
    columns: Lines,
}

/// The rows or the columns of a grid.
#[derive(Clone, Copy)]
struct Lines {
    lines: [Line; MAX_SIZE],
    size: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    /// The digits that the givens leave to its empty cells, added up.
    candidates: u16,
    first_cell: u16,
}

impl<'a> Rearrangement<'a> {
    /// The rearrangement that puts the fullest lines first. Variants with other units are left as they are.
    pub(super) fn fullest_first(puzzle: &'a Puzzle) -> Self {
        let shape = puzzle.shape();
        let [mut rows, mut columns] = Lines::of(puzzle);
        if let (Variant::Classic, Some(boxes)) = (shape.variant(), shape.boxes()) {
            rows.sort(boxes.rows());
            columns.sort(boxes.columns());
            if boxes.rows() == boxes.columns() && columns.weight() < rows.weight() {
                (rows, columns) = (columns, rows);
            }
        }
        Self { puzzle, rows, columns }
    }

    /// The candidates in the upper half of the rearranged grid. About every eight double the search.
    pub(super) fn upper_candidates(&self) -> u32 {
        total(self.rows.upper_half())
    }

    /// Has `solver` answer for the rearranged puzzle, and puts its solution back.
    pub(super) fn solve(&self, solver: &mut dyn Solver, task: &Task<'_>) -> Outcome {
        let mut outcome = solver.solve(&self.turned_puzzle(), task);
        // A grid of the wrong size is left for the rules check to report.
        if let Some(solution) = outcome.solution.as_mut().filter(|it| it.size() == self.rows.size) {
            let rearranged = solution.cells();
            let mut cells = [0; MAX_SIZE * MAX_SIZE];
            self.for_each_cell(|cell, origin| cells[origin] = rearranged[cell]);
            *solution = Grid::new(&cells[..rearranged.len()])
                .expect("a rearrangement keeps the size and the digits");
        }
        outcome
    }

    fn turned_puzzle(&self) -> Puzzle {
        let shape = self.puzzle.shape().clone();
        let rearranged = match self.puzzle.pencilmarks() {
            Some(pencilmarks) => Puzzle::with_pencilmarks(shape, &self.rearranged(pencilmarks)),
            None => Grid::new(&self.rearranged(self.puzzle.givens().cells()))
                .map_err(Into::into)
                .and_then(|givens| Puzzle::new(shape, givens)),
        };
        rearranged.expect("a rearrangement keeps the size and the digits")
    }

    fn rearranged<T: Copy>(&self, cells: &[T]) -> Vec<T> {
        let mut rearranged = cells.to_vec();
        self.for_each_cell(|cell, origin| rearranged[cell] = cells[origin]);
        rearranged
    }

    /// Visits each cell of the rearranged grid, with the cell that it comes from.
    fn for_each_cell(&self, mut visit: impl FnMut(usize, usize)) {
        for (r, row) in self.rows.all().iter().enumerate() {
            for (c, column) in self.columns.all().iter().enumerate() {
                visit(r * self.rows.size + c, usize::from(row.first_cell + column.first_cell));
            }
        }
    }
}

impl Lines {
    /// The rows and the columns of a puzzle, in their own order.
    fn of(puzzle: &Puzzle) -> [Self; 2] {
        let shape = puzzle.shape();
        let givens = puzzle.givens().cells();
        let size = shape.size();
        let mut seen = vec![0u32; givens.len()];
        for unit in shape.units() {
            let cells = unit.iter().map(|&cell| usize::from(cell));
            let held = cells.clone().fold(0, |held, cell| held | 1 << givens[cell]) >> 1;
            cells.for_each(|cell| seen[cell] |= held);
        }
        // Passes without branches compile to vector code. A given is left no digit.
        match puzzle.pencilmarks() {
            Some(marks) => seen.iter_mut().zip(marks).for_each(|(it, marks)| *it |= !marks.bits()),
            None => seen.iter_mut().zip(givens).for_each(|(it, &given)| {
                *it |= u32::from(given != 0).wrapping_neg();
            }),
        }
        let all = Digits::all(size).bits();
        let left: Vec<_> = seen.into_iter().map(|seen| (all & !seen).count_ones()).collect();

        let [mut rows, mut columns] = [Self { lines: [Line::default(); _], size }; 2];
        for (index, cells) in left.chunks_exact(size).enumerate() {
            rows.lines[index].candidates = cells.iter().sum::<u32>() as u16;
            rows.lines[index].first_cell = (index * size) as u16;
            columns.lines[index].first_cell = index as u16;
            for (column, &candidates) in columns.lines.iter_mut().zip(cells) {
                column.candidates += candidates as u16;
            }
        }
        [rows, columns]
    }

    /// Sorts the bands of this many lines, and the lines within each.
    fn sort(&mut self, band: usize) {
        let unsorted = *self;
        let mut bands: Vec<_> = unsorted.all().chunks(band).collect();
        bands.sort_by_key(|lines| total(lines));
        for (place, lines) in self.lines.chunks_exact_mut(band).zip(bands) {
            place.copy_from_slice(lines);
            place.sort_unstable();
        }
    }

    /// The candidates of the upper half, with a line counting for more the higher it is.
    fn weight(&self) -> u32 {
        let upwards = self.upper_half().iter().rev();
        upwards.zip(1..).map(|(line, height)| u32::from(line.candidates) * height).sum()
    }

    fn all(&self) -> &[Line] {
        &self.lines[..self.size]
    }

    fn upper_half(&self) -> &[Line] {
        &self.lines[..self.size.div_ceil(2)]
    }
}

fn total(lines: &[Line]) -> u32 {
    lines.iter().map(|line| u32::from(line.candidates)).sum()
}
