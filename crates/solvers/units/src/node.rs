//! A node of the search, and deduction by naked and hidden singles.
//!
//! A lane shows the places of one digit in one unit, so a hidden single is a lane with one bit. A
//! naked single is a bit that only one digit has. Placing either takes one mask of peers.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32};
use sudex_board::{Grid, Puzzle};

use crate::layout::{Cells, FIRST_BIT, Layout, MAX_SIZE};

/// The bits of a lane below its cells.
const DIGIT_BITS: u16 = (1 << FIRST_BIT) - 1;

/// The candidates of a grid. Digits count from 0.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The cells in which each digit may lie. One that has just been given another digit stays
    /// until the next sweep.
    pub(crate) places: [Cells; MAX_SIZE],
    /// The cells in which each digit has been placed.
    placed: [Cells; MAX_SIZE],
    /// The cells in which none has.
    pub(crate) open: Cells,
    /// The cell of the guess that this node is one side of.
    pub(crate) guessed: usize,
}

/// Where deduction has left a node.
pub(crate) enum State {
    Failed,
    Solved,
    /// Cells are open, and there is no single.
    Stalled,
}

impl Node {
    #[inline(always)]
    pub(crate) fn root<S: Simd>(simd: S, layout: &Layout, puzzle: &Puzzle) -> Self {
        let mut root = Self {
            places: [layout.all; _],
            placed: [Cells::NONE; _],
            open: layout.all,
            guessed: 0,
        };
        for (cell, marks) in puzzle.pencilmarks().unwrap_or_default().iter().enumerate() {
            for digit in (0..layout.size).filter(|&digit| !marks.contains(digit as u8 + 1)) {
                root.strike(simd, layout, cell, digit);
            }
        }
        for (cell, &given) in puzzle.givens().cells().iter().enumerate() {
            if given != 0 {
                root.place(simd, layout, cell, usize::from(given) - 1);
            }
        }
        root
    }

    /// Rules a digit out of a cell.
    #[inline(always)]
    pub(crate) fn strike<S: Simd>(&mut self, simd: S, layout: &Layout, cell: usize, digit: usize) {
        let places = &mut self.places[digit];
        places.set(places.get(simd) & !layout.cell(cell).own.get(simd));
    }

    /// Gives a cell a digit. Doing so twice is harmless, and a clash shows in the next sweep.
    #[inline(always)]
    pub(crate) fn place<S: Simd>(&mut self, simd: S, layout: &Layout, cell: usize, digit: usize) {
        let own = layout.cell(cell).own.get(simd);
        let peers = layout.cell(cell).peers.get(simd);
        let places = &mut self.places[digit];
        let placed = &mut self.placed[digit];
        places.set(places.get(simd) & !peers);
        placed.set(placed.get(simd) | own);
        self.open.set(self.open.get(simd) & !own);
    }

    /// Places singles until there are no more.
    #[inline(always)]
    pub(crate) fn deduce<S: Simd>(&mut self, simd: S, layout: &Layout) -> State {
        while let Some(singles) = self.sweep(simd, layout) {
            let mut lanes = singles.simd_gt(DIGIT_BITS).to_bitmask();
            if lanes == 0 {
                let is_full = self.open.half(simd).simd_eq(0).all_true();
                return if is_full { State::Solved } else { State::Stalled };
            }
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let single = singles.as_slice()[lane % u16x32::<S>::LEN];
                let cell = layout.last_cell(lane, single);
                let digit = single & DIGIT_BITS;
                self.place(simd, layout, cell, digit.into());
            }
        }
        State::Failed
    }

    /// Finds a new single in each unit that has one: its cell's bit above its digit. `None` is a
    /// contradiction.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, layout: &Layout) -> Option<u16x32<S>> {
        let all = layout.all.get(simd);
        let open = self.open.get(simd);
        let mut hidden = u16x32::splat(simd, 0);
        let mut least = all;
        let mut once = u16x16::splat(simd, 0);
        let mut twice = u16x16::splat(simd, 0);
        for digit in 0..layout.size.min(MAX_SIZE) {
            let places = self.places[digit].get(simd) & (open | self.placed[digit].get(simd));
            self.places[digit].set(places);
            let is_alone = (places & (places - 1)).simd_eq(0).to_vector().bitcast::<u16x32<S>>();
            hidden = hidden.max(places & open & is_alone | digit as u16);
            least = least.min(places);
            twice |= once & places.split().0;
            once |= places.split().0;
        }

        let every_cell = all.split().0;
        let open = open.split().0;
        let has_no_place = (least.simd_eq(0) & all.simd_ne(0)).any_true();
        let has_no_digit_or_two = (every_cell & !once | twice & !open).simd_ne(0).any_true();
        if has_no_place | has_no_digit_or_two {
            return None;
        }
        let (mut first_half, second_half) = hidden.split();
        for digit in 0..layout.size.min(MAX_SIZE) {
            first_half =
                first_half.max(self.places[digit].half(simd) & open & !twice | digit as u16);
        }
        Some(first_half.combine(second_half))
    }

    /// The grid of a solved node.
    pub(crate) fn solution(&self, layout: &Layout) -> Grid {
        let mut cells = [0; MAX_SIZE * MAX_SIZE];
        for (digit, places) in (1..).zip(&self.places[..layout.size]) {
            for (row, &place) in places.0[..layout.size].iter().enumerate() {
                cells[layout.last_cell(row, place)] = digit;
            }
        }
        Grid::new(&cells[..layout.size * layout.size]).expect("every shape has a grid")
    }
}
