//! The pigeonhole test: whether each unit can give its cells nine different digits, and each
//! digit can give its rows nine different columns.
//!
//! A sweep does not see that five digits are confined to four cells. A sparse grid has so much
//! freedom elsewhere that a search can then make millions of guesses before it looks there.

use std::array;

use crate::node::Node;

/// Whether some unit cannot be filled, or some digit cannot be placed.
pub(crate) fn refutes(node: &Node) -> bool {
    let at = |row: usize, column: usize| node.candidates(9 * row + column);
    let columns_for = |digit: usize, row: usize| {
        (0..9).fold(0, |columns, column| columns | (at(row, column) >> digit & 1) << column)
    };
    !(0..9).all(|n| {
        Matching::exists(array::from_fn(|i| at(n, i)))
            && Matching::exists(array::from_fn(|i| at(i, n)))
            && Matching::exists(array::from_fn(|i| at(n / 3 * 3 + i / 3, n % 3 * 3 + i % 3)))
            && Matching::exists(array::from_fn(|row| columns_for(n, row)))
    })
}

/// Nine holes, handed out to nine pigeons.
struct Matching {
    /// The set of holes that each pigeon may have.
    choices: [u32; 9],
    /// The pigeon in each hole of `taken`.
    holder: [usize; 9],
    taken: u32,
}

impl Matching {
    fn exists(choices: [u32; 9]) -> bool {
        let mut matching = Self { choices, holder: [0; 9], taken: 0 };
        (0..9).all(|pigeon| matching.house(pigeon, &mut 0))
    }

    /// Finds a pigeon a free hole, or one whose holder can move. No hole is `asked` for twice.
    fn house(&mut self, pigeon: usize, asked: &mut u32) -> bool {
        let free = self.choices[pigeon] & !self.taken;
        if free != 0 {
            let hole = free.trailing_zeros() as usize;
            self.taken |= 1 << hole;
            self.holder[hole] = pigeon;
            return true;
        }
        while let untried @ 1.. = self.choices[pigeon] & !*asked {
            let hole = untried.trailing_zeros() as usize;
            *asked |= 1 << hole;
            if self.house(self.holder[hole], asked) {
                self.holder[hole] = pigeon;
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
