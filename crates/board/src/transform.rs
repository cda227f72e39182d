//! Symmetries: rearrangements that turn a puzzle into an equivalent one.

mod full_grid;
mod group;
mod minlex;
mod refine;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use self::group::{Group, Placement};
use crate::{Digits, Grid, MAX_SIZE, Puzzle, SeededRng, Shape};

/// The new name of each digit; a blank stays 0.
type Labels = [u8; MAX_SIZE + 1];

/// The row of each cell of a 9x9 grid, and then the column of each.
const ROW_AND_COLUMN: [[u8; 81]; 2] = {
    let mut table = [[0; 81]; 2];
    let mut cell = 0;
    while cell < 81 {
        (table[0][cell], table[1][cell]) = (cell as u8 / 9, cell as u8 % 9);
        cell += 1;
    }
    table
};

/// A permutation of the cells and a relabelling of the digits that preserves a shape's rules, so
/// that it maps a puzzle's solutions one to one onto those of its image. It owns no heap memory.
///
/// Digits can be relabelled unless a constraint depends on their values, as a cage does. The grid
/// can be transposed unless its boxes are oblong. How the rows and columns can move depends on the
/// variant:
///
/// | Variant | Moves | Arrangements of 9x9 |
/// |---|---|--:|
/// | classic | bands, stacks, and the lines within each | 3,359,232 |
/// | diagonal | mirroring; the same moves of rows and columns, symmetric about the centre | 96 |
/// | windoku | mirroring; lines that cross the same boxes and windows | 128 |
/// | jigsaw | mirroring, with the regions | 8 |
/// | killer, mixed | mirroring, with the constraints | 8 |
///
/// ```
/// use sudex_board::{Puzzle, SeededRng, Transform};
///
/// let puzzle: Puzzle = "1... ..1. .1.. ...1".parse()?;
/// let solution = "1234 3412 2143 4321".parse()?;
/// let transform = Transform::random(puzzle.shape(), &mut SeededRng::new(7, 0));
/// assert!(transform.puzzle(&puzzle).check(&transform.grid(&solution)).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transform {
    size: usize,
    /// Whether the grid is transposed before its lines are moved.
    transposed: bool,
    /// For each row of the image, then each column, the line that it comes from.
    lines: [[u8; MAX_SIZE]; 2],
    labels: Labels,
}

impl Transform {
    /// A symmetry of a shape, each as likely as any other. A stream gives the same one in every
    /// release.
    pub fn random(shape: &Shape, rng: &mut SeededRng) -> Self {
        // A vector level brings the instructions that count bits.
        dispatch!(Level::new(), _ => match shape.is_classic() {
            true => Self::draw(&Group::CLASSIC, rng),
            false => Self::draw(&Group::of(shape), rng),
        })
    }

    #[inline(always)]
    fn draw(group: &Group, rng: &mut SeededRng) -> Self {
        let size = group.size();
        let transposed = group.transposes() && rng.below(2) == 1;
        let mut placement = Placement::default();
        for _ in 0..size {
            // A row and then a column, written out so that the compiler knows which is which.
            group.place_at_random(&mut placement, rng);
            group.place_at_random(&mut placement, rng);
        }
        let mut labels: Labels = std::array::from_fn(|digit| digit as u8);
        if group.relabels() {
            rng.shuffle(&mut labels[1..=size]);
        }
        Self { size, transposed, lines: placement.lines, labels }
    }

    /// A symmetry that takes a puzzle, proper or not, to its canonical form. Two puzzles have the
    /// same form exactly if some symmetry turns one into the other.
    ///
    /// The form of a classic 9x9 puzzle is its least image in reading order, with blanks lowest.
    /// For other shapes and for pencilmarks it is one fixed image, which need not be the least.
    ///
    /// ```
    /// use sudex_board::{Puzzle, Transform};
    ///
    /// let form = |puzzle: Puzzle| Transform::canonical(&puzzle).puzzle(&puzzle);
    /// assert_eq!(form("12.. .... .... ...3".parse()?), form("4... .... ...2 ...1".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn canonical(puzzle: &Puzzle) -> Self {
        match puzzle.as_classic() {
            Some(givens) => minlex::transform(givens),
            None => refine::transform(puzzle),
        }
    }

    /// The image of a grid.
    ///
    /// # Panics
    ///
    /// If the transform was made for another size.
    pub fn grid(&self, grid: &Grid) -> Grid {
        const KEPT: &str = "a transform keeps the size and the digits";
        let Some(cells) = grid.as_9x9() else {
            return Grid::new(&self.moved(grid.cells(), |digit| self.label(digit))).expect(KEPT);
        };
        let mut image = Grid::BLANK_9X9;
        image.set_9x9(&dispatch!(Level::new(), simd => self.nine(simd, cells))).expect(KEPT);
        image
    }

    /// The image of a 9x9 grid, sixteen cells at a time. Each is looked up in every block of the
    /// grid, and is zero in those that do not hold it.
    #[inline(always)]
    fn nine<S: Simd>(&self, simd: S, cells: &[u8; 81]) -> [u8; 81] {
        const BLOCKS: [u8; 6] = [0, 16, 32, 48, 64, 81 - 16];
        assert_eq!(self.size, 9, "the transform is for another size");
        let vector = |bytes: &[u8]| u8x16::from_slice(simd, &bytes[..16]);
        let (down, across) = if self.transposed { (1, 9) } else { (9, 1) };
        let rows = vector(&self.lines[0]) * down;
        let columns = vector(&self.lines[1]) * across;
        let mut image = [0; 81];
        for first in BLOCKS.map(usize::from) {
            let origins = rows.swizzle_dyn_within_blocks(vector(&ROW_AND_COLUMN[0][first..]))
                + columns.swizzle_dyn_within_blocks(vector(&ROW_AND_COLUMN[1][first..]));
            let mut digits = u8x16::splat(simd, 0);
            for start in BLOCKS {
                digits |= vector(&cells[start.into()..]).swizzle_dyn_precise(origins - start);
            }
            let digits = vector(&self.labels).swizzle_dyn_within_blocks(digits);
            // Stores that overlapped would stall the processor when the image is read.
            match first % 16 {
                0 => digits.store_slice(&mut image[first..][..16]),
                _ => image[80] = digits[15],
            }
        }
        image
    }

    /// The image of a puzzle. Pencilmarks, a jigsaw's regions and constraints move with their cells.
    ///
    /// # Panics
    ///
    /// If the transform was made for another shape.
    pub fn puzzle(&self, puzzle: &Puzzle) -> Puzzle {
        let shape = self.shape(puzzle.shape());
        let image = match puzzle.pencilmarks() {
            Some(pencilmarks) => {
                let relabel = |marks: Digits| marks.iter().map(|digit| self.label(digit)).collect();
                Puzzle::with_pencilmarks(shape, &self.moved(pencilmarks, relabel))
            }
            None => Puzzle::new(shape, self.grid(puzzle.givens())),
        };
        image.expect("a transform keeps the size")
    }

    #[inline]
    fn shape(&self, shape: &Shape) -> Shape {
        if shape.is_classic() {
            return Shape::CLASSIC;
        }
        let units = match shape.regions() {
            Some(regions) => Shape::jigsaw(&self.moved(regions, |region| region))
                .expect("mirroring keeps regions in one piece"),
            None => shape.without_constraints(),
        };
        if !shape.has_constraints() {
            return units;
        }
        let cells: Vec<_> = (0..shape.cell_count()).collect();
        let mut images = vec![0; cells.len()];
        for (image, origin) in (0..).zip(self.moved(&cells, |cell| cell)) {
            images[origin] = image;
        }
        let moved = shape.constraints().iter().map(|it| it.moved(|cell| images[usize::from(cell)]));
        units.with_constraints(moved).expect("mirroring keeps lines and blocks")
    }

    fn moved<T: Copy>(&self, cells: &[T], change: impl Fn(T) -> T) -> Vec<T> {
        let mut image = cells.to_vec();
        self.carry(cells, &mut image, change);
        image
    }

    /// Writes each cell, changed, to its place in the image.
    #[inline]
    fn carry<T: Copy>(&self, cells: &[T], image: &mut [T], change: impl Fn(T) -> T) {
        assert_eq!(cells.len(), self.size * self.size, "the transform is for another size");
        let (down, across) = if self.transposed { (1, self.size) } else { (self.size, 1) };
        let [rows, columns] = &self.lines;
        for (image_row, &row) in image.chunks_exact_mut(self.size).zip(rows) {
            for (cell, &column) in image_row.iter_mut().zip(columns) {
                *cell = change(cells[usize::from(row) * down + usize::from(column) * across]);
            }
        }
    }

    /// The new name of a digit. A blank stays 0.
    pub fn label(&self, digit: u8) -> u8 {
        self.labels[usize::from(digit)]
    }

    /// For each cell of the image, the cell that it comes from.
    pub fn origins(&self) -> Vec<usize> {
        self.moved(&Vec::from_iter(0..self.size * self.size), |cell| cell)
    }
}
