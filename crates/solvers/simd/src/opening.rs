//! The opening: deduction from the givens, in a block of puzzles at once.
//!
//! The rules are those of a [sweep](crate::sweep), but each candidate has a [slice](Slice) of its
//! own. A rule is then plain logic, at about half the cost for each puzzle. Puzzles cannot come and
//! go one by one, though, so this serves only until the first guess.

#![expect(clippy::needless_range_loop, reason = "the loops run across the arrays' order")]

use fearless_simd::prelude::*;

use crate::logic::{across, all, any, down, four, left_open_by, nine, repeated, three};
use crate::slices::{self, BLOCK, Digits, Slice, Stored};

/// Another sweep is worth its cost if the last filled a cell in this many unfinished puzzles.
const FEWEST_MOVING: u32 = 48;

/// Something for each cell of a box, by row and then column. Or else for each digit, in order.
type Nine<T> = [[T; 3]; 3];

/// The triads of a box in which a digit may lie.
#[derive(Clone, Copy, Debug)]
struct Triads {
    across: [Stored; 3],
    down: [Stored; 3],
}

/// The memory of an opening, and what the last one found.
#[derive(Debug)]
pub(crate) struct Opening {
    /// By box, then digit, then cell.
    candidates: [[Nine<Stored>; 9]; 9],
    /// By box and then digit.
    triads: [[Triads; 9]; 9],
    /// Where each cell of each box was open at the last sweep.
    open: [Nine<Stored>; 9],
    digits: Digits,
    grids: [[u8; 81]; BLOCK],
    sound: Stored,
    solved: Stored,
}

impl Default for Opening {
    fn default() -> Self {
        const NONE: [Stored; 3] = [Stored::NONE; 3];
        Self {
            candidates: [[[NONE; 3]; 9]; 9],
            triads: [[Triads { across: NONE, down: NONE }; 9]; 9],
            open: [[NONE; 3]; 9],
            digits: [[Stored::NONE; 4]; 81],
            grids: [[0; 81]; BLOCK],
            sound: Stored::NONE,
            solved: Stored::NONE,
        }
    }
}

/// The puzzles in which a sweep has filled a cell so far, and those in which it has left one open.
struct Progress<S: Simd> {
    moving: Slice<S>,
    unfinished: Slice<S>,
}

impl Opening {
    #[inline(always)]
    pub(crate) fn run<S: Simd>(&mut self, simd: S, givens: &[&[u8; 81]; BLOCK]) {
        slices::cut(simd, givens, &mut self.digits);
        for own in 0..9 {
            self.place_givens(simd, own);
        }
        loop {
            let none = Slice::splat(simd, 0);
            let mut progress = Progress { moving: none, unfinished: none };
            for own in 0..9 {
                self.sweep(simd, own, &mut progress);
            }
            if Stored::of(progress.moving & progress.unfinished).len() < FEWEST_MOVING {
                break;
            }
        }
        let full = self.read_digits(simd);
        self.solved = Stored::of(full & self.have_whole_units(simd));
        slices::join(simd, &self.digits, &mut self.grids);
    }

    /// Whether every cell of the puzzle at this place in the block still has a candidate.
    #[inline(always)]
    pub(crate) fn is_sound(&self, place: usize) -> bool {
        self.sound.has(place)
    }

    /// The givens of a sound puzzle, and the digits that follow from them so far.
    #[inline(always)]
    pub(crate) fn grid(&self, place: usize) -> &[u8; 81] {
        &self.grids[place]
    }

    /// Whether that grid is a solution, and so the only one.
    #[inline(always)]
    pub(crate) fn is_solved(&self, place: usize) -> bool {
        self.solved.has(place)
    }

    #[inline(always)]
    pub(crate) fn solved_count(&self) -> usize {
        self.solved.len() as usize
    }

    /// Gives each blank of a box the digits that its givens leave.
    #[inline(always)]
    fn place_givens<S: Simd>(&mut self, simd: S, own: usize) {
        let candidates = &mut self.candidates[own];
        let open = &mut self.open[own];
        for row in 0..3 {
            for column in 0..3 {
                let bits = &self.digits[cell_number(own, row, column)];
                let [a, b, c, d] = four!(|bit| bits[bit].get(simd));
                let low = [!a & !b, a & !b, !a & b, a & b];
                let high = [!c & !d, c & !d, !c & d];
                open[row][column] = Stored::of(low[0] & high[0]);
                nine!(|i, j| {
                    let digit = 3 * i + j + 1;
                    let is_given = low[digit % 4] & high[digit / 4];
                    candidates[digit - 1][row][column] = Stored::of(is_given);
                });
            }
        }
        for (places, triads) in candidates.iter_mut().zip(&mut self.triads[own]) {
            let given = load(simd, places);
            let is_left = !any(across(&given));
            store(&nine!(|r, c| given[r][c] | open[r][c].get(simd) & is_left), places, triads);
        }
    }

    /// Applies the rules to a box: first locked candidates, and then both kinds of single.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, own: usize, progress: &mut Progress<S>) {
        let none = Slice::splat(simd, 0);
        let band = own / 3 * 3;
        let next = &self.triads[band + (own + 1) % 3];
        let last = &self.triads[band + (own + 2) % 3];
        let below = &self.triads[(own + 3) % 9];
        let above = &self.triads[(own + 6) % 9];
        let candidates = &mut self.candidates[own];

        let mut is_repeated = [none; 9];
        for (digit, places) in candidates.iter_mut().enumerate() {
            let rows = left_open_by([
                three!(|r| next[digit].across[r].get(simd)),
                three!(|r| last[digit].across[r].get(simd)),
            ]);
            let columns = left_open_by([
                three!(|c| below[digit].down[c].get(simd)),
                three!(|c| above[digit].down[c].get(simd)),
            ]);
            let left = nine!(|r, c| places[r][c].get(simd) & rows[r] & columns[c]);
            nine!(|r, c| places[r][c] = Stored::of(left[r][c]));
            is_repeated[digit] = repeated(&left);
        }

        let mut has_several = [[none; 3]; 3];
        let mut has_hidden = [[none; 3]; 3];
        for row in 0..3 {
            for column in 0..3 {
                let digits = nine!(|i, j| candidates[3 * i + j][row][column].get(simd));
                let hidden = nine!(|i, j| digits[i][j] & !is_repeated[3 * i + j]);
                has_several[row][column] = repeated(&digits);
                has_hidden[row][column] = any(across(&hidden));
                let is_open = has_several[row][column] & !has_hidden[row][column];
                let was_open = &mut self.open[own][row][column];
                progress.moving |= was_open.get(simd) & !is_open;
                progress.unfinished |= is_open;
                *was_open = Stored::of(is_open);
            }
        }

        for digit in 0..9 {
            let places = load(simd, &candidates[digit]);
            let is_naked = any(across(&nine!(|r, c| places[r][c] & !has_several[r][c])));
            let left = nine!(|r, c| {
                let is_crowded_out = is_repeated[digit] & has_hidden[r][c];
                let is_placed_elsewhere = is_naked & has_several[r][c];
                places[r][c] & !(is_crowded_out | is_placed_elsewhere)
            });
            store(&left, &mut candidates[digit], &mut self.triads[own][digit]);
        }
    }

    /// Notes the digit of each cell that has one candidate. Returns the puzzles in which all do.
    #[inline(always)]
    fn read_digits<S: Simd>(&mut self, simd: S) -> Slice<S> {
        let mut sound = Slice::splat(simd, u8::MAX);
        let mut open = Slice::splat(simd, 0);
        for (own, candidates) in self.candidates.iter().enumerate() {
            for row in 0..3 {
                for column in 0..3 {
                    let digits = nine!(|i, j| candidates[3 * i + j][row][column].get(simd));
                    let is_open = repeated(&digits);
                    sound &= any(across(&digits));
                    open |= is_open;
                    let [[d1, d2, d3], [d4, d5, d6], [d7, d8, d9]] = digits;
                    let bits =
                        [d1 | d3 | d5 | d7 | d9, d2 | d3 | d6 | d7, d4 | d5 | d6 | d7, d8 | d9];
                    self.digits[cell_number(own, row, column)] =
                        four!(|bit| Stored::of(bits[bit] & !is_open));
                }
            }
        }
        self.sound = Stored::of(sound);
        sound & !open
    }

    /// The puzzles in which every box, row and column has a place for every digit.
    #[inline(always)]
    fn have_whole_units<S: Simd>(&self, simd: S) -> Slice<S> {
        let mut whole = Slice::splat(simd, u8::MAX);
        for digit in 0..9 {
            for k in 0..3 {
                let band = nine!(|i, r| self.triads[3 * k + i][digit].across[r].get(simd));
                let stack = nine!(|i, c| self.triads[3 * i + k][digit].down[c].get(simd));
                whole &= all(across(&band)) & all(down(&band)) & all(down(&stack));
            }
        }
        whole
    }
}

#[inline(always)]
fn cell_number(own_box: usize, row: usize, column: usize) -> usize {
    9 * (own_box / 3 * 3 + row) + own_box % 3 * 3 + column
}

#[inline(always)]
fn load<S: Simd>(simd: S, places: &Nine<Stored>) -> Nine<Slice<S>> {
    nine!(|r, c| places[r][c].get(simd))
}

/// Stores a digit's places in a box, and the triads that they lie in.
#[inline(always)]
fn store<S: Simd>(new: &Nine<Slice<S>>, places: &mut Nine<Stored>, triads: &mut Triads) {
    nine!(|r, c| places[r][c] = Stored::of(new[r][c]));
    triads.across = three!(|r| Stored::of(across(new)[r]));
    triads.down = three!(|c| Stored::of(down(new)[c]));
}
