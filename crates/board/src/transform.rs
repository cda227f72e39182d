//! Symmetries: rearrangements that turn a puzzle into an equivalent one.

use crate::{Digits, Grid, Puzzle, SeededRng, Shape, Variant};

/// A permutation of the cells and a relabelling of the digits that preserves a shape's rules, so
/// that it maps a puzzle's solutions one to one onto those of its image.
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
    /// For each cell of the image, the cell that it comes from.
    sources: Vec<usize>,
    /// The new name of each digit; a blank stays 0.
    labels: Vec<u8>,
}

impl Transform {
    /// A random symmetry of a shape. Digits are always relabelled. Plain boxes allow shuffling
    /// bands, stacks and the lines within them; the variants allow mirroring. All but oblong
    /// boxes allow transposing.
    pub fn random(shape: &Shape, rng: &mut SeededRng) -> Self {
        let size = shape.size();
        let (rows, columns) = match shape.boxes().filter(|_| shape.variant() == Variant::Classic) {
            Some(boxes) => (
                shuffled_lines(size, boxes.rows(), rng),
                shuffled_lines(size, boxes.columns(), rng),
            ),
            None => (mirrored_lines(size, rng), mirrored_lines(size, rng)),
        };
        let transposed =
            shape.boxes().is_none_or(|boxes| boxes.rows() == boxes.columns()) && rng.below(2) == 1;
        let source = |cell: usize| {
            let (row, column) = (cell / size, cell % size);
            if transposed {
                rows[column] * size + columns[row]
            } else {
                rows[row] * size + columns[column]
            }
        };
        let mut labels: Vec<_> = (0..=size as u8).collect();
        rng.shuffle(&mut labels[1..]);
        Self { sources: (0..size * size).map(source).collect(), labels }
    }

    /// The image of a grid.
    ///
    /// # Panics
    ///
    /// If the transform was made for another size.
    pub fn grid(&self, grid: &Grid) -> Grid {
        let mut image = grid.clone();
        for (cell, digit) in self.moved(grid.cells()).enumerate() {
            image.set(cell, self.label(digit));
        }
        image
    }

    /// The image of a puzzle. Pencilmarks and a jigsaw's regions move with their cells.
    ///
    /// # Panics
    ///
    /// If the transform was made for another shape.
    pub fn puzzle(&self, puzzle: &Puzzle) -> Puzzle {
        let shape = match puzzle.shape().regions() {
            Some(regions) => Shape::jigsaw(&self.moved(regions).collect::<Vec<_>>())
                .expect("mirroring keeps regions in one piece"),
            None => puzzle.shape().clone(),
        };
        let image = match puzzle.pencilmarks() {
            Some(pencilmarks) => {
                let relabel = |marks: Digits| marks.iter().map(|digit| self.label(digit)).collect();
                Puzzle::with_pencilmarks(
                    shape,
                    &self.moved(pencilmarks).map(relabel).collect::<Vec<_>>(),
                )
            }
            None => Puzzle::new(shape, self.grid(puzzle.givens())),
        };
        image.expect("a transform keeps the size")
    }

    fn moved<'a, T: Copy>(&'a self, cells: &'a [T]) -> impl Iterator<Item = T> + 'a {
        assert_eq!(cells.len(), self.sources.len(), "the transform is for another size");
        self.sources.iter().map(|&source| cells[source])
    }

    fn label(&self, digit: u8) -> u8 {
        self.labels[usize::from(digit)]
    }
}

/// A random order of the lines that keeps each band of `band_width` lines together.
fn shuffled_lines(size: usize, band_width: usize, rng: &mut SeededRng) -> Vec<usize> {
    let mut bands: Vec<_> = (0..size).step_by(band_width).collect();
    rng.shuffle(&mut bands);
    let mut lines: Vec<_> = bands.into_iter().flat_map(|first| first..first + band_width).collect();
    lines.chunks_mut(band_width).for_each(|band| rng.shuffle(band));
    lines
}

fn mirrored_lines(size: usize, rng: &mut SeededRng) -> Vec<usize> {
    if rng.below(2) == 1 { (0..size).rev().collect() } else { (0..size).collect() }
}
