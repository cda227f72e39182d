//! Seeded puzzles of each kind that the solver treats differently.

use sudex_board::{Digits, Grid, Puzzle, SeededRng, Shape, Solver, Task, Transform};
use sudex_simd::Simd;

/// A full grid, found from a few random givens.
pub(crate) fn full_grid(rng: &mut SeededRng) -> Grid {
    loop {
        let mut seed = Puzzle::empty(Shape::CLASSIC);
        for digit in 1..=9 {
            seed.set(rng.below(81), digit);
        }
        if let Some(grid) = Simd::new().solve(&seed, &Task::first()).solution {
            assert_eq!(seed.check(&grid), Ok(()));
            return grid;
        }
    }
}

/// Some cells of a full grid: it has a solution, and with few givens very many.
pub(crate) fn solvable(givens: usize, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = Puzzle::new(Shape::CLASSIC, full_grid(rng)).unwrap();
    let mut cells: Vec<_> = (0..81).collect();
    rng.shuffle(&mut cells);
    for &cell in &cells[givens..] {
        puzzle.set(cell, 0);
    }
    puzzle
}

/// The same with one cell set at random, which may clash or fail only deep in the search.
pub(crate) fn spoiled(givens: usize, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = solvable(givens, rng);
    puzzle.set(rng.below(81), 1 + rng.below(9) as u8);
    puzzle
}

/// Each cell has a full grid's digit and up to `decoys` others.
pub(crate) fn pencilmarked(decoys: usize, rng: &mut SeededRng) -> Puzzle {
    let grid = full_grid(rng);
    let with_decoys = |&digit| (0..decoys).map(|_| 1 + rng.below(9) as u8).chain([digit]).collect();
    let marks: Vec<Digits> = grid.cells().iter().map(with_decoys).collect();
    Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap()
}

/// No solution, though no sweep sees it: 1, 2, 3 and 4 have three cells in the first box.
pub(crate) fn crowded_box(rng: &mut SeededRng) -> Puzzle {
    let rows = ["...12.34.", "...34.12.", &".".repeat(63)];
    scrambled(&rows.concat().parse().unwrap(), rng)
}

/// No solution: some cells of a unit have one digit too few between them, and all else is free.
pub(crate) fn crowded_cells(cells: usize, rng: &mut SeededRng) -> Puzzle {
    let mut marks = [Digits::all(9); 81];
    let unit = Shape::CLASSIC.units().nth(rng.below(27)).unwrap().to_vec();
    for &cell in &unit[..cells] {
        marks[usize::from(cell)] = Digits::all(cells - 1);
    }
    scrambled(&Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap(), rng)
}

/// No solution: in three rows, 9 has only the same two columns.
pub(crate) fn crowded_digit(rng: &mut SeededRng) -> Puzzle {
    let mut marks = [Digits::all(9); 81];
    for row in [0, 3, 6] {
        for column in [1, 2, 4, 5, 6, 7, 8] {
            marks[9 * row + column] = Digits::all(8);
        }
    }
    scrambled(&Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap(), rng)
}

fn scrambled(puzzle: &Puzzle, rng: &mut SeededRng) -> Puzzle {
    Transform::random(puzzle.shape(), rng).puzzle(puzzle)
}

/// Puzzles of every kind in turn, with some that the solver does not support.
pub(crate) fn assorted(count: usize, seed: u64) -> Vec<Puzzle> {
    let rng = &mut SeededRng::new(seed, 0);
    let puzzle = |index| match index % 16 {
        0 => crowded_box(rng),
        1 => crowded_cells(3 + rng.below(7), rng),
        2 => pencilmarked(6, rng),
        3 => "1... ..1. .1.. ...1".parse().unwrap(),
        4..8 => spoiled(17 + rng.below(20), rng),
        8 => solvable(rng.below(82), rng),
        _ => solvable(24 + rng.below(16), rng),
    };
    (0..count).map(puzzle).collect()
}
