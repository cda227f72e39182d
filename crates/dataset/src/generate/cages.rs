//! Killers: a full grid cut into cages that leave it the only solution.
//!
//! Every cell starts as a cage of its own, which gives its digit away. Cages that touch are then
//! joined, in a random order, wherever their digits differ and the solution stays unique.

use sudex_board::{Cells, Constraint, Digits, Grid, Halt, Puzzle, SeededRng, Shape};

/// A visit to every border: the most cells that a joined cage may have, and whether one of the two
/// has to be a single cell. Small cages come first, or the early ones would crowd out the rest.
const PASSES: [(usize, bool); 4] = [(2, true), (3, true), (5, true), (4, false)];

/// Joining stops when cages have this many cells on average. At 3, few killers suit a person.
const MEAN_CELLS: f32 = 2.5;

/// A killer without givens or one-cell cages, unless some cell could not be joined to another.
pub(super) fn killer(
    shape: &Shape,
    solution: &Grid,
    rng: &mut SeededRng,
    mut is_unique: impl FnMut(&Puzzle) -> Result<bool, Halt>,
) -> Result<Option<Puzzle>, Halt> {
    let (size, cell_count) = (shape.size() as u16, shape.cell_count());
    let cells = 0..size * size;
    let across = cells.clone().filter(|cell| cell % size > 0).map(|cell| [cell - 1, cell]);
    let down = cells.clone().skip(size.into()).map(|cell| [cell - size, cell]);
    let mut borders: Vec<_> = across.chain(down).collect();
    let mut cages: Vec<_> = cells.map(|cell| Cells::from_slice(&[cell])).collect();

    for (most_cells, takes_a_single) in PASSES {
        rng.shuffle(&mut borders);
        for border in &borders {
            let (pair, mut others): (Vec<_>, Vec<_>) =
                cages.iter().cloned().partition(|cage| border.iter().any(|it| cage.contains(it)));
            let joined: Cells = pair.iter().flatten().copied().collect();
            let digits: Digits =
                joined.iter().map(|&cell| solution.cells()[usize::from(cell)]).collect();
            let is_wanted = match takes_a_single {
                true => pair.iter().any(|cage| cage.len() == 1),
                false => cages.len() as f32 * MEAN_CELLS > cell_count as f32,
            };
            if is_wanted && pair.len() == 2 && joined.len() == digits.len().min(most_cells) {
                others.push(joined);
                if is_unique(&puzzle(shape, solution, &others))? {
                    cages = others;
                }
            }
        }
    }
    Ok(cages.iter().all(|cage| cage.len() > 1).then(|| puzzle(shape, solution, &cages)))
}

fn puzzle(shape: &Shape, solution: &Grid, cages: &[Cells]) -> Puzzle {
    let cage = |cells: &Cells| {
        let total = cells.iter().map(|&cell| u16::from(solution.cells()[usize::from(cell)])).sum();
        Constraint::Cage { cells: cells.clone(), total }
    };
    Puzzle::empty(shape.with_constraints(cages.iter().map(cage)).expect("the cages fit the grid"))
}
