//! Grading proper 9x9 puzzles many at a time. Each cell has a lane of nine digit bits for each
//! puzzle, and every loop over the lanes is free of branches, so that it compiles to vector code.
//!
//! A proper puzzle meets no contradiction, so none is looked for.

use std::array::from_fn;

use super::class::Difficulty;

pub(super) const LANES: usize = 16;
const EVERY_DIGIT: u16 = 0x1ff;

type Lanes = [u16; LANES];
type Cells = [Lanes; 81];

/// The cells of each box, row and column.
const UNITS: [[u8; 9]; 27] = {
    let (mut units, mut cell) = ([[0; 9]; 27], 0);
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        units[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cell as u8;
        units[9 + row][column] = cell as u8;
        units[18 + column][row] = cell as u8;
        cell += 1;
    }
    units
};

/// The classes of up to [`LANES`] puzzles that each have exactly one solution.
pub(super) fn grade(puzzles: &[&[u8; 81]]) -> [Difficulty; LANES] {
    // A spare lane is left without candidates, which no rule changes.
    let mut cells: Cells = [[0; LANES]; 81];
    for (lane, givens) in puzzles.iter().enumerate() {
        for (cell, &given) in cells.iter_mut().zip(*givens) {
            cell[lane] = if given == 0 { EVERY_DIGIT } else { 1 << (given - 1) };
        }
    }
    let after_singles = settle(&mut cells, apply_singles);
    let after_locking = match after_singles == [0; LANES] {
        true => after_singles,
        false => settle(&mut cells, |cells| {
            apply_locked_candidates(cells, 9, 1);
            apply_locked_candidates(cells, 1, 9);
            apply_singles(cells);
        }),
    };
    from_fn(|lane| match (after_singles[lane], after_locking[lane]) {
        (0, _) => Difficulty::Easy,
        (_, 0) => Difficulty::Medium,
        _ => Difficulty::Hard,
    })
}

/// Applies rules for as long as they change a puzzle that is not solved. Returns 0 in the lane of
/// each that is.
fn settle(cells: &mut Cells, rules: impl Fn(&mut Cells)) -> Lanes {
    // Rules only clear bits, so a lane's sum falls whenever it changes, and it cannot overflow.
    let mut last_sums = [u16::MAX; LANES];
    loop {
        rules(cells);
        let (mut open, mut sums) = ([0; LANES], [0; LANES]);
        for cell in &*cells {
            for lane in 0..LANES {
                open[lane] |= without_lowest(cell[lane]);
                sums[lane] += cell[lane];
            }
        }
        if (0..LANES).all(|lane| open[lane] == 0 || sums[lane] == last_sums[lane]) {
            return open;
        }
        last_sums = sums;
    }
}

fn without_lowest(digits: u16) -> u16 {
    digits & digits.wrapping_sub(1)
}

/// Every bit if there are no digits, and otherwise none.
fn if_empty(digits: u16) -> u16 {
    u16::from(digits == 0).wrapping_neg()
}

fn apply_singles(cells: &mut Cells) {
    for unit in &UNITS {
        let [mut once, mut twice, mut placed] = [[0; LANES]; 3];
        for &cell in unit {
            let digits = cells[usize::from(cell)];
            for lane in 0..LANES {
                twice[lane] |= once[lane] & digits[lane];
                once[lane] |= digits[lane];
                placed[lane] |= digits[lane] & if_empty(without_lowest(digits[lane]));
            }
        }
        for &cell in unit {
            let digits = &mut cells[usize::from(cell)];
            for lane in 0..LANES {
                let hidden = digits[lane] & !twice[lane];
                let taken = placed[lane] & !if_empty(without_lowest(digits[lane]));
                digits[lane] = hidden | digits[lane] & !taken & if_empty(hidden);
            }
        }
    }
}

/// In a band, a digit can lie where a box meets a line only if the other two boxes can have it in
/// the other two lines. Lines are `across` cells apart, and the cells of a line `along`.
fn apply_locked_candidates(cells: &mut Cells, across: usize, along: usize) {
    for band in 0..3 {
        let triad = |line: usize, part: usize| {
            [0, 1, 2].map(|cell| (3 * band + line) * across + (3 * part + cell) * along)
        };
        let digits: [[Lanes; 3]; 3] = from_fn(|line| {
            from_fn(|part| {
                let [a, b, c] = triad(line, part).map(|cell| cells[cell]);
                from_fn(|lane| a[lane] | b[lane] | c[lane])
            })
        });
        for (line, part) in (0..9).map(|index| (index / 3, index % 3)) {
            let at = |down: usize, right: usize| digits[(line + down) % 3][(part + right) % 3];
            let [a, b, c, d] = [at(1, 1), at(2, 2), at(1, 2), at(2, 1)];
            for cell in triad(line, part) {
                let before = cells[cell];
                cells[cell] =
                    from_fn(|lane| before[lane] & (a[lane] & b[lane] | c[lane] & d[lane]));
            }
        }
    }
}
