//! The opening: deduction from the givens, in a block of puzzles at once.
//!
//! The rules are those of a [sweep](crate::sweep), but each candidate has a [slice](Slice) of its
//! own. A rule is then plain logic, at about half the cost for each puzzle. Puzzles cannot come and
//! go one by one, though, so this serves only until the first guess.

#![expect(clippy::needless_range_loop, reason = "the loops run across the arrays' order")]

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::Level;
use crate::logic::{across, all, any, down, four, left_open_by, nine, repeated, three};
use crate::slices::{self, Digits, MAX_BLOCK, Places, Slice, block_len};

/// Another sweep is worth its cost if the last filled a cell in one of so many puzzles, and left it
/// unfinished.
const PUZZLES_PER_MOVING: usize = 5;

/// What the opening of a block has found, by place.
pub(crate) struct Opened {
    /// The givens of each sound puzzle, and the digits that follow from them so far.
    pub(crate) grids: [[u8; 81]; MAX_BLOCK],
    /// The puzzles in which every cell still has a candidate.
    pub(crate) sound: Places,
    /// Those whose grid is a solution, and so the only one.
    pub(crate) solved: Places,
}

/// The memory of openings at one level, whose vectors it hides.
pub(crate) trait Opening: Send + Sync {
    fn run(&mut self, givens: &[&[u8; 81]; MAX_BLOCK]);

    fn opened(&self) -> &Opened;
}

pub(crate) fn at(level: Level) -> Box<dyn Opening> {
    dispatch!(level.token(), simd => Box::new(Block::new(simd)))
}

/// Something for each cell of a box, by row and then column. Or else for each digit, in order.
type Nine<T> = [[T; 3]; 3];

/// The triads of a box in which a digit may lie.
#[derive(Clone, Copy)]
struct Triads<S: Simd> {
    across: [Slice<S>; 3],
    down: [Slice<S>; 3],
}

struct Block<S: Simd> {
    simd: S,
    /// By box, then digit, then cell.
    candidates: [[Nine<Slice<S>>; 9]; 9],
    /// By box and then digit.
    triads: [[Triads<S>; 9]; 9],
    /// Where each cell of each box was open at the last sweep.
    open: [Nine<Slice<S>>; 9],
    digits: Digits<S>,
    opened: Opened,
}

/// The puzzles in which a sweep has filled a cell so far, and those in which it has left one open.
struct Progress<S: Simd> {
    moving: Slice<S>,
    unfinished: Slice<S>,
}

impl<S: Simd> Opening for Block<S> {
    fn run(&mut self, givens: &[&[u8; 81]; MAX_BLOCK]) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || self.deduce(simd, givens),
        );
    }

    fn opened(&self) -> &Opened {
        &self.opened
    }
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = Slice::<S>::splat(simd, 0);
        Self {
            simd,
            candidates: [[[[none; 3]; 3]; 9]; 9],
            triads: [[Triads { across: [none; 3], down: [none; 3] }; 9]; 9],
            open: [[[none; 3]; 3]; 9],
            digits: [[none; 4]; 81],
            opened: Opened { grids: [[0; 81]; _], sound: Places::NONE, solved: Places::NONE },
        }
    }

    #[inline(always)]
    fn deduce(&mut self, simd: S, givens: &[&[u8; 81]; MAX_BLOCK]) {
        slices::cut(simd, givens, &mut self.digits);
        for own in 0..9 {
            self.place_givens(own);
        }
        loop {
            let none = Slice::<S>::splat(simd, 0);
            let mut progress = Progress { moving: none, unfinished: none };
            for own in 0..9 {
                self.sweep(simd, own, &mut progress);
            }
            let moving = Places::of::<S>(progress.moving & progress.unfinished);
            if moving.len() < block_len::<S>() / PUZZLES_PER_MOVING {
                break;
            }
        }
        let full = self.read_digits(simd);
        self.opened.solved = Places::of::<S>(full & self.have_whole_units(simd));
        slices::join(simd, &self.digits, &mut self.opened.grids);
    }

    /// Gives each blank of a box the digits that its givens leave.
    #[inline(always)]
    fn place_givens(&mut self, own: usize) {
        let candidates = &mut self.candidates[own];
        let open = &mut self.open[own];
        for row in 0..3 {
            for column in 0..3 {
                let bits = &self.digits[cell_number(own, row, column)];
                let [a, b, c, d] = *bits;
                let low = [!a & !b, a & !b, !a & b, a & b];
                let high = [!c & !d, c & !d, !c & d];
                open[row][column] = low[0] & high[0];
                nine!(|i, j| {
                    let digit = 3 * i + j + 1;
                    let is_given = low[digit % 4] & high[digit / 4];
                    candidates[digit - 1][row][column] = is_given;
                });
            }
        }
        for (places, triads) in candidates.iter_mut().zip(&mut self.triads[own]) {
            let given = *places;
            let is_left = !any(across(&given));
            store(&nine!(|r, c| given[r][c] | open[r][c] & is_left), places, triads);
        }
    }

    /// Applies the rules to a box: first locked candidates, and then both kinds of single.
    #[inline(always)]
    fn sweep(&mut self, simd: S, own: usize, progress: &mut Progress<S>) {
        let none = Slice::<S>::splat(simd, 0);
        let band = own / 3 * 3;
        let next = &self.triads[band + (own + 1) % 3];
        let last = &self.triads[band + (own + 2) % 3];
        let below = &self.triads[(own + 3) % 9];
        let above = &self.triads[(own + 6) % 9];
        let candidates = &mut self.candidates[own];

        let mut is_repeated = [none; 9];
        for (digit, places) in candidates.iter_mut().enumerate() {
            let rows = left_open_by([next[digit].across, last[digit].across]);
            let columns = left_open_by([below[digit].down, above[digit].down]);
            let left = nine!(|r, c| places[r][c] & rows[r] & columns[c]);
            *places = left;
            is_repeated[digit] = repeated(&left);
        }

        let mut has_several = [[none; 3]; 3];
        let mut has_hidden = [[none; 3]; 3];
        for row in 0..3 {
            for column in 0..3 {
                let digits = nine!(|i, j| candidates[3 * i + j][row][column]);
                let hidden = nine!(|i, j| digits[i][j] & !is_repeated[3 * i + j]);
                has_several[row][column] = repeated(&digits);
                has_hidden[row][column] = any(across(&hidden));
                let is_open = has_several[row][column] & !has_hidden[row][column];
                let was_open = &mut self.open[own][row][column];
                progress.moving |= *was_open & !is_open;
                progress.unfinished |= is_open;
                *was_open = is_open;
            }
        }

        for digit in 0..9 {
            let places = candidates[digit];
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
    fn read_digits(&mut self, simd: S) -> Slice<S> {
        let mut sound = Slice::<S>::splat(simd, u8::MAX);
        let mut open = Slice::<S>::splat(simd, 0);
        for (own, candidates) in self.candidates.iter().enumerate() {
            for row in 0..3 {
                for column in 0..3 {
                    let digits = nine!(|i, j| candidates[3 * i + j][row][column]);
                    let is_open = repeated(&digits);
                    sound &= any(across(&digits));
                    open |= is_open;
                    let [[d1, d2, d3], [d4, d5, d6], [d7, d8, d9]] = digits;
                    let bits =
                        [d1 | d3 | d5 | d7 | d9, d2 | d3 | d6 | d7, d4 | d5 | d6 | d7, d8 | d9];
                    self.digits[cell_number(own, row, column)] = four!(|bit| bits[bit] & !is_open);
                }
            }
        }
        self.opened.sound = Places::of::<S>(sound);
        sound & !open
    }

    /// The puzzles in which every box, row and column has a place for every digit.
    #[inline(always)]
    fn have_whole_units(&self, simd: S) -> Slice<S> {
        let mut whole = Slice::<S>::splat(simd, u8::MAX);
        for digit in 0..9 {
            for k in 0..3 {
                let band = three!(|i| self.triads[3 * k + i][digit].across);
                let stack = three!(|i| self.triads[3 * i + k][digit].down);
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

/// Stores a digit's places in a box, and the triads that they lie in.
#[inline(always)]
fn store<S: Simd>(new: &Nine<Slice<S>>, places: &mut Nine<Slice<S>>, triads: &mut Triads<S>) {
    *places = *new;
    *triads = Triads { across: across(new), down: down(new) };
}
