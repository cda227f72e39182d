//! A quick stand-in for the canonical form of a solution, where any one member of its class will do.
//!
//! Counting clues tells no two lines of a full grid apart, but *cycles* do. Two rows of one band
//! hold the same digits, so going from a cell of one to the same digit in the other, and straight
//! back across, permutes the columns. No symmetry changes the length of the cycle through a cell.
//!
//! ```text
//! 1 2 3 | 4 5 6 | 7 8 9     columns 1, 4 and 7 form a cycle, as do 2, 5 and 8, and 3, 6 and 9
//! 4 5 6 | 7 8 9 | 1 2 3
//! ```
//!
//! Those lengths colour the cells, and the cells colour the lines. As in [`super::representative`],
//! sorting by colour then arranges every equivalent grid alike, unless two colours tie.

use sudex_board::{BoxSize, Grid, MAX_SIZE};

use super::representative::mix;

const MOST_ROUNDS: usize = 3;

/// A value for each row, or for each column.
type Side<T> = [T; MAX_SIZE];

/// A grid that is equivalent to this solution under the classic rules, and the same for all that are.
pub(super) fn representative(solution: &Grid, boxes: BoxSize) -> Option<Grid> {
    // With constant sizes the loops unroll, which halves the time.
    match (boxes.rows(), boxes.columns()) {
        (3, 3) => arrange::<81>(solution.cells(), 3, 3),
        (height, width) => arrange::<{ MAX_SIZE * MAX_SIZE }>(solution.cells(), height, width),
    }
}

#[inline(always)]
fn arrange<const ROOM: usize>(cells: &[u8], height: usize, width: usize) -> Option<Grid> {
    let size = height * width;
    let in_bands = cycles::<ROOM>(cells, size, height, |row, column| row * size + column);
    let in_stacks = cycles::<ROOM>(cells, size, width, |column, row| row * size + column);

    let mut rows = [0; MAX_SIZE];
    let mut columns = [0; MAX_SIZE];
    for _ in 0..MOST_ROUNDS {
        let old_rows = std::mem::take(&mut rows).map(mix);
        let old_columns = std::mem::take(&mut columns).map(mix);
        for row in 0..size {
            for column in 0..size {
                let cell = row * size + column;
                let of_row = in_bands[cell] ^ old_rows[row];
                let of_column = in_stacks[cell] ^ old_columns[column];
                rows[row] = mix(of_row ^ of_column.rotate_left(11)).wrapping_add(rows[row]);
                columns[column] =
                    mix(of_column ^ of_row.rotate_left(11)).wrapping_add(columns[column]);
            }
        }
        let down = line_order(&rows[..size], height);
        let across = line_order(&columns[..size], width);
        let (Some(down), Some(across)) = (down, across) else { continue };
        let first_row = rows[down[0]];
        let first_column = columns[across[0]];
        if height != width || first_row < first_column {
            return image::<ROOM>(size, |row, column| cells[down[row] * size + across[column]]);
        } else if first_column < first_row {
            return image::<ROOM>(size, |row, column| cells[down[column] * size + across[row]]);
        }
    }
    None
}

/// For each cell, a hash of the lengths of its cycles with the other lines of its band.
#[inline(always)]
fn cycles<const ROOM: usize>(
    cells: &[u8],
    size: usize,
    band: usize,
    cell: impl Fn(usize, usize) -> usize,
) -> [u32; ROOM] {
    let mut colours = [0u32; ROOM];
    for line in 0..size {
        let mut place_of = [0; MAX_SIZE + 1];
        for place in 0..size {
            place_of[usize::from(cells[cell(line, place)])] = place;
        }
        for other in line + 1..(line + 1).next_multiple_of(band) {
            // Each place learns the place from which its cycle was entered.
            let mut entries: Side<usize> = [0; MAX_SIZE];
            let mut lengths: Side<u32> = [0; MAX_SIZE];
            let mut unseen = (1u32 << size) - 1;
            let mut entry = 0;
            let mut place = 0;
            for _ in 0..size {
                entries[place] = entry;
                lengths[entry] += 1;
                unseen &= !(1 << place);
                place = place_of[usize::from(cells[cell(other, place)])];
                if place == entry {
                    entry = unseen.trailing_zeros() as usize;
                    place = entry;
                }
            }
            for place in 0..size {
                let colour = mix(lengths[entries[place]]);
                for end in [cell(line, place), cell(other, place)] {
                    colours[end] = colours[end].wrapping_add(colour);
                }
            }
        }
    }
    colours
}

/// The lines, by the colours of their bands and then by their own. `None` if that leaves a tie.
#[inline(always)]
fn line_order(colours: &[u32], band: usize) -> Option<Side<usize>> {
    let mut keys: Side<u64> = [0; MAX_SIZE];
    for (keys, colours) in keys.chunks_mut(band).zip(colours.chunks(band)) {
        let of_band = colours.iter().fold(0u32, |sum, &colour| sum.wrapping_add(colour));
        for (key, &colour) in keys.iter_mut().zip(colours) {
            *key = u64::from(of_band) << 32 | u64::from(colour);
        }
    }
    let keys = &keys[..colours.len()];
    let mut order = [0; MAX_SIZE];
    for (line, &key) in keys.iter().enumerate() {
        let alike = keys.iter().filter(|&&other| other == key).count();
        let of_like_bands = keys.iter().filter(|&&other| other >> 32 == key >> 32).count();
        if alike > 1 || of_like_bands > band {
            return None;
        }
        order[keys.iter().filter(|&&other| other < key).count()] = line;
    }
    Some(order)
}

/// The grid with these digits, relabelled so that its first row ascends.
#[inline(always)]
fn image<const ROOM: usize>(size: usize, digit: impl Fn(usize, usize) -> u8) -> Option<Grid> {
    let mut labels = [0; MAX_SIZE + 1];
    for column in 0..size {
        labels[usize::from(digit(0, column))] = column as u8 + 1;
    }
    let mut cells = [0; ROOM];
    for row in 0..size {
        for column in 0..size {
            cells[row * size + column] = labels[usize::from(digit(row, column))];
        }
    }
    Grid::new(&cells[..size * size]).ok()
}

#[cfg(test)]
mod tests {
    use sudex_board::{Puzzle, SeededRng, Shape, Solver, Task, Transform, Variant};
    use sudex_engine::Auto;

    use super::*;
    use crate::canon::form;

    #[test]
    fn equivalent_solutions_have_one_representative_which_is_equivalent_to_them() {
        let mut rng = SeededRng::new(1, 0);
        for (height, width, least_found) in [(3, 3, 28), (2, 3, 0), (3, 4, 25), (4, 2, 15)] {
            let boxes = BoxSize::new(height, width).unwrap();
            let shape = Shape::new(boxes, Variant::Classic).unwrap();
            let full = |grid| Puzzle::new(shape.clone(), grid).unwrap();
            let mut found = 0;
            for _ in 0..30 {
                let mut puzzle = Puzzle::empty(shape.clone());
                for digit in 1..=shape.size() as u8 {
                    puzzle.set(rng.below(shape.cell_count()), digit);
                }
                let Some(solution) = Auto::new().solve(&puzzle, &Task::first()).solution else {
                    continue;
                };
                let member = representative(&solution, boxes);
                let other = Transform::random(&shape, &mut rng).grid(&solution);
                assert_eq!(representative(&other, boxes), member);
                if let Some(member) = member {
                    assert_eq!(form(&full(member)), form(&full(solution)));
                    found += 1;
                }
            }
            assert!(found >= least_found, "{found} of {boxes}");
        }
    }
}
