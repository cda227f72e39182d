//! Which lanes and bits stand for each cell of a shape.
//!
//! A set of cells is a vector with a lane for each unit, and in it a bit for each of the unit's
//! cells. So a cell is there three times or more, once for each of its units:
//!
//! ```text
//!   lane 0           lane 9              lane 18         lane 27
//! +-----------+-   -+-----------+-     -+-----------+-  -+-----------+-
//! | row 1     | ... | column 1  |  ...  | box 1     | ...| diagonal 1| ...
//! +-----------+-   -+-----------+-     -+-----------+-  -+-----------+-
//! ```
//!
//! The lowest bits of a lane stay clear, so that a digit can be noted beside its place.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32};
use sudex_board::{Shape, Variant};

/// The side of the largest grid.
pub(crate) const MAX_SIZE: usize = 9;
/// Enough for the units of any such grid: windoku has 31.
const LANES: usize = 32;
/// The bit of a lane that stands for its unit's first cell.
pub(crate) const FIRST_BIT: usize = 4;
/// A power of two above the number of cells, so that taking a remainder spares a bounds check.
const CELL_SLOTS: usize = 128;

/// A set of cells, unit by unit.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Cells(pub(crate) [u16; LANES]);

impl Cells {
    pub(crate) const NONE: Self = Self([0; LANES]);

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }

    /// The first half of the lanes. It has the rows, and so every cell.
    #[inline(always)]
    pub(crate) fn half<S: Simd>(&self, simd: S) -> u16x16<S> {
        self.get(simd).split().0
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, cells: u16x32<S>) {
        cells.store_array(&mut self.0);
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] |= other.0[lane];
        }
    }
}

/// What the search needs to know of one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// The set of this cell alone.
    pub(crate) own: Cells,
    /// The other cells of its units.
    pub(crate) peers: Cells,
}

/// The tables of one shape.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) shape: Shape,
    pub(crate) size: usize,
    /// Every cell.
    pub(crate) all: Cells,
    /// Every cell once: in the lanes of the rows alone.
    pub(crate) rows: Cells,
    cells: [Cell; CELL_SLOTS],
    /// The number of the cell that each bit of each lane stands for.
    numbers: [[u8; u16::BITS as usize]; LANES],
}

impl Layout {
    #[inline(always)]
    pub(crate) fn new(shape: &Shape) -> Self {
        let implied = implied_units(shape);
        let units = shape.units().chain(implied.iter().map(Vec::as_slice));
        let mut cells = [Cell { own: Cells::NONE, peers: Cells::NONE }; CELL_SLOTS];
        let mut all = Cells::NONE;
        let mut numbers = [[0; _]; LANES];

        // An implied unit that is left without a lane still makes its cells peers.
        for (lane, unit) in units.clone().take(LANES).enumerate() {
            for (bit, &cell) in (FIRST_BIT..).zip(unit) {
                cells[usize::from(cell)].own.0[lane] = 1 << bit;
                all.0[lane] |= 1 << bit;
                numbers[lane][bit] = cell as u8;
            }
        }
        for unit in units {
            let mut members = Cells::NONE;
            unit.iter().for_each(|&cell| members.add(&cells[usize::from(cell)].own));
            unit.iter().for_each(|&cell| cells[usize::from(cell)].peers.add(&members));
        }
        for Cell { own, peers } in &mut cells[..shape.cell_count()] {
            peers.0.iter_mut().zip(own.0).for_each(|(peers, own)| *peers &= !own);
        }
        let size = shape.size();
        let mut rows = all;
        rows.0[size..].fill(0);
        Self { shape: shape.clone(), size, all, rows, cells, numbers }
    }

    /// The cell with this number in reading order.
    #[inline(always)]
    pub(crate) fn cell(&self, number: usize) -> &Cell {
        &self.cells[number % CELL_SLOTS]
    }

    /// Whether a set has the cell with this number.
    #[inline(always)]
    pub(crate) fn contains(&self, cells: &Cells, number: usize) -> bool {
        cells.0[number / self.size] >> (FIRST_BIT + number % self.size) & 1 == 1
    }

    /// The number of the last of the cells that `bits` has in a lane.
    #[inline(always)]
    pub(crate) fn last_cell(&self, lane: usize, bits: u16) -> usize {
        self.numbers[lane % LANES][(bits | 1).ilog2() as usize].into()
    }
}

/// Groups of cells that hold every digit once, though the rules do not say so.
///
/// In windoku, the rows that cross some windows hold each digit once more than those windows do,
/// which leaves it once for the gaps between them. The same goes for columns, and then for the
/// cells where gaps cross. Knowing that saves three guesses in four.
fn implied_units(shape: &Shape) -> Vec<Vec<u16>> {
    if shape.variant() != Variant::Windoku {
        return Vec::new();
    }
    let size = shape.size();
    let side = shape.size().isqrt();
    let gaps = side - 1;
    let period = side + 1;
    let group = |line: usize| if line.is_multiple_of(period) { gaps } else { line / period };
    let mut units = vec![Vec::new(); size];
    for cell in 0..size * size {
        let (across, down) = (group(cell / size), group(cell % size));
        if across == gaps || down == gaps {
            units[across * side + down].push(cell as u16);
        }
    }
    units.retain(|unit| !unit.is_empty());
    units
}
