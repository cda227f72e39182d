//! Random region maps for jigsaws, made by trading cells between neighbouring regions.

use sudex_board::{SeededRng, Shape};

/// Trades tried for each cell of the grid: enough to bend the first map out of shape.
const TRADES_PER_CELL: usize = 100;

/// A random map, which may have no solution. It starts as the rows of the grid.
pub(super) fn random(size: usize, rng: &mut SeededRng) -> Shape {
    let mut regions: Vec<_> = (0..size * size).map(|cell| cell / size).collect();
    let mut offers = Vec::new();
    for _ in 0..TRADES_PER_CELL * regions.len() {
        let cell = rng.below(regions.len());
        let Some(neighbour) = neighbours(cell, size)[rng.below(4)] else { continue };
        let home = regions[cell];
        let abroad = regions[neighbour];
        if home == abroad {
            continue;
        }
        let borders_home =
            |other| neighbours(other, size).iter().flatten().any(|&n| regions[n] == home);
        let is_offer = |&other: &usize| regions[other] == abroad && borders_home(other);
        offers.clear();
        offers.extend((0..regions.len()).filter(is_offer));
        if let Some(&other) = offers.get(rng.below(offers.len())) {
            regions.swap(cell, other);
            if !(is_whole(&regions, size, cell) && is_whole(&regions, size, other)) {
                regions.swap(cell, other);
            }
        }
    }
    Shape::jigsaw(&regions).expect("trades keep every region whole and of its size")
}

/// Whether the region that holds a cell is in one piece.
fn is_whole(regions: &[usize], size: usize, cell: usize) -> bool {
    let mut piece = Vec::with_capacity(size);
    piece.push(cell);
    for reached in 0..size {
        let Some(&from) = piece.get(reached) else { return false };
        for next in neighbours(from, size).into_iter().flatten() {
            if regions[next] == regions[cell] && !piece.contains(&next) {
                piece.push(next);
            }
        }
    }
    true
}

fn neighbours(cell: usize, size: usize) -> [Option<usize>; 4] {
    let (row, column) = (cell / size, cell % size);
    [
        (row > 0).then(|| cell - size),
        (column > 0).then(|| cell - 1),
        (column + 1 < size).then_some(cell + 1),
        (row + 1 < size).then_some(cell + size),
    ]
}
