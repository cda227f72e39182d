//! The pigeonhole test: whether each unit can give its nine cells nine different digits.
//!
//! A sweep does not see that five digits are confined to four cells. A sparse grid has so much
//! freedom elsewhere that a search can then guess for hours before it looks at those cells.

use crate::node::Node;

/// Whether some row, column or box has no way to be filled.
pub(crate) fn refutes(node: &Node) -> bool {
    let fits = |cell_of: &dyn Fn(usize) -> usize| {
        Matching::exists(std::array::from_fn(|i| node.candidates(cell_of(i))))
    };
    !(0..9).all(|unit| {
        fits(&|i| 9 * unit + i)
            && fits(&|i| 9 * i + unit)
            && fits(&|i| 9 * (unit / 3 * 3 + i / 3) + unit % 3 * 3 + i % 3)
    })
}

/// Digits handed out to the cells of one unit.
struct Matching {
    candidates: [u32; 9],
    /// The cell that has each digit of `taken`.
    holder: [usize; 9],
    taken: u32,
}

impl Matching {
    fn exists(candidates: [u32; 9]) -> bool {
        let mut matching = Self { candidates, holder: [0; 9], taken: 0 };
        (0..9).all(|cell| matching.serve(cell, &mut 0))
    }

    /// Finds a cell a free digit, or one whose holder can be served with another. No digit of
    /// `asked` is asked for twice.
    fn serve(&mut self, cell: usize, asked: &mut u32) -> bool {
        let free = self.candidates[cell] & !self.taken;
        if free != 0 {
            let digit = free.trailing_zeros() as usize;
            self.taken |= 1 << digit;
            self.holder[digit] = cell;
            return true;
        }
        while let untried @ 1.. = self.candidates[cell] & !*asked {
            let digit = untried.trailing_zeros() as usize;
            *asked |= 1 << digit;
            if self.serve(self.holder[digit], asked) {
                self.holder[digit] = cell;
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use sudex_board::SeededRng;

    use super::*;

    /// Hall's theorem: a matching exists unless some cells have too few digits between them.
    fn every_subset_has_enough(candidates: [u32; 9]) -> bool {
        (0..512u32).all(|cells| {
            let members = (0..9).filter(|cell| cells >> cell & 1 == 1);
            members.fold(0, |digits, cell| digits | candidates[cell]).count_ones()
                >= cells.count_ones()
        })
    }

    #[test]
    fn a_matching_is_found_exactly_when_there_is_one() {
        let rng = &mut SeededRng::new(1, 0);
        let mut answers = [0; 2];
        for _ in 0..2000 {
            let candidates = [(); 9].map(|()| (0..3).fold(0, |set, _| set | 1 << rng.below(9)));
            let exists = Matching::exists(candidates);
            assert_eq!(exists, every_subset_has_enough(candidates), "{candidates:?}");
            answers[usize::from(exists)] += 1;
        }
        assert!(answers.iter().all(|&times| times > 200), "{answers:?}");
    }
}
