//! A head start for the least image of a full 9x9 grid.
//!
//! Every first row of such a grid reads `123456789`, so all 23,328 ways to make one tie. The second
//! row then says, for each of its digits, at which position the first row has it. Choosing a column
//! thus leaves one best position for the column that has its digit above, and few choices remain.

use super::group::members;

/// A line, and an order of the columns in which it can be the first row of the least image.
pub(super) type Opening = (usize, [u8; 9]);

/// The openings that allow the least second row. The lines are the rows and then the columns, and
/// each holds every digit.
pub(super) fn openings(lines: &[[u8; 9]; 18]) -> Vec<Opening> {
    let mut search = LeastGrid { first: 0, above: [0; 9], least: u64::MAX, openings: Vec::new() };
    for first in 0..18 {
        let mut column_of = [0; 10];
        for (column, digit) in lines[first].into_iter().enumerate() {
            column_of[usize::from(digit)] = column;
        }
        for second in members((7 << (first - first % 3)) & !(1 << first)) {
            search.first = first;
            search.above = lines[second].map(|digit| column_of[usize::from(digit)]);
            search.extend(Order::EMPTY, 0, 0);
        }
    }
    search.openings.sort_unstable();
    search.openings.dedup();
    search.openings
}

/// Some of the columns, at their positions.
#[derive(Clone, Copy)]
struct Order {
    columns: [u8; 9],
    /// For each column, the positions that it can still take, a bit each.
    positions: [u16; 9],
}

impl Order {
    const EMPTY: Self = Self { columns: [0; 9], positions: [0x1ff; 9] };

    /// Puts a column at the first position that it can take, and returns that.
    fn place(&mut self, column: usize) -> usize {
        let position = self.positions[column].trailing_zeros() as usize;
        let stack = 7 << (position - position % 3);
        for (other, positions) in self.positions.iter_mut().enumerate() {
            *positions &= if other / 3 == column / 3 { stack & !(1 << position) } else { !stack };
        }
        self.positions[column] = 1 << position;
        self.columns[position] = column as u8;
        position
    }
}

struct LeastGrid {
    first: usize,
    /// For each column, the one in which the first row has the second row's digit.
    above: [usize; 9],
    /// The least second row so far, four bits a cell.
    least: u64,
    openings: Vec<Opening>,
}

impl LeastGrid {
    /// Fills in the positions from `position` on, after those that gave `row`.
    fn extend(&mut self, order: Order, position: usize, row: u64) {
        if position == 9 {
            if row < self.least {
                self.least = row;
                self.openings.clear();
            }
            return self.openings.push((self.first, order.columns));
        }
        for column in (0..9).filter(|&column| order.positions[column] >> position & 1 != 0) {
            let mut order = order;
            order.place(column);
            let row = row << 4 | order.place(self.above[column]) as u64;
            if row <= self.least >> (4 * (8 - position)) {
                self.extend(order, position + 1, row);
            }
        }
    }
}
