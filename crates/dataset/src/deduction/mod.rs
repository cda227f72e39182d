//! Deduction without search, for any shape: singles and locked candidates.
//!
//! Each rule only removes candidates, and stays valid as others are removed, so the point at which
//! a set of rules stalls does not depend on their order. Difficulty classes and seeded generation
//! rest on that, and on no solver.
//!
//! The types take the most digits (`DIGITS`) and the words in a set of cells (`WORDS`) as
//! constants, so that a 9x9 grid lives in a few registers. Digits count from 0 here.

mod cell_set;

pub(crate) use cell_set::CellSet;
use sudex_board::{Digits, Grid, Puzzle, Shape};

/// A shape's units as sets.
pub(crate) struct UnitSets<const WORDS: usize> {
    shape: Shape,
    cells: CellSet<WORDS>,
    units: Vec<CellSet<WORDS>>,
    units_by_cell: Vec<Vec<CellSet<WORDS>>>,
    /// For each cell, the others that share a unit with it.
    peers: Vec<CellSet<WORDS>>,
    /// For each two units that share several cells, what each has outside the other.
    overlaps: Vec<[CellSet<WORDS>; 2]>,
}

impl<const WORDS: usize> UnitSets<WORDS> {
    pub(crate) fn new(shape: &Shape) -> Self {
        let units: Vec<CellSet<WORDS>> =
            shape.units().map(|unit| unit.iter().map(|&cell| cell.into()).collect()).collect();
        let mut peers = vec![CellSet::EMPTY; shape.cell_count()];
        let mut units_by_cell = vec![Vec::new(); shape.cell_count()];
        let mut overlaps = Vec::new();
        for (index, &unit) in units.iter().enumerate() {
            for cell in unit.iter() {
                peers[cell] |= unit - CellSet::only(cell);
                units_by_cell[cell].push(unit);
            }
            let crossing = units[..index].iter().filter(|&&other| (unit & other).has_several());
            overlaps.extend(crossing.map(|&other| [unit - other, other - unit]));
        }
        let cells = (0..shape.cell_count()).collect();
        Self { shape: shape.clone(), cells, units, units_by_cell, peers, overlaps }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    #[inline]
    pub(crate) fn units_of(&self, cell: usize) -> impl Iterator<Item = CellSet<WORDS>> {
        self.units_by_cell[cell].iter().copied()
    }

    #[inline]
    pub(crate) fn peers(&self, cell: usize) -> CellSet<WORDS> {
        self.peers[cell]
    }
}

/// The rules of deduction to use. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Technique {
    /// A cell with one candidate takes it.
    NakedSingles,
    /// A digit with one place in a unit takes it.
    HiddenSingles,
    /// A digit whose places in one unit all lie in another leaves the rest of that other.
    LockedCandidates,
}

/// Where deduction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deduced {
    Solution,
    Stall,
    Contradiction,
}

/// Where each digit can still go.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<const DIGITS: usize, const WORDS: usize> {
    places: [CellSet<WORDS>; DIGITS],
    /// The cells whose digit has not yet been taken from their peers.
    open: CellSet<WORDS>,
}

impl<const DIGITS: usize, const WORDS: usize> Candidates<DIGITS, WORDS> {
    /// These cells hold the digits that `holders` gives them, and the others are blank.
    pub(crate) fn with_clues(
        rules: &UnitSets<WORDS>,
        holders: &[CellSet<WORDS>; DIGITS],
        clues: CellSet<WORDS>,
    ) -> Self {
        let mut places = [CellSet::EMPTY; DIGITS];
        for (places, &holders) in places.iter_mut().zip(holders).take(rules.shape.size()) {
            *places = (rules.cells - clues) | holders;
        }
        Self { places, open: rules.cells }
    }

    pub(crate) fn blank(rules: &UnitSets<WORDS>) -> Self {
        Self::with_clues(rules, &[CellSet::EMPTY; DIGITS], CellSet::EMPTY)
    }

    pub(crate) fn of(rules: &UnitSets<WORDS>, puzzle: &Puzzle) -> Self {
        let Some(pencilmarks) = puzzle.pencilmarks() else {
            let holders = holders(puzzle.givens());
            let clues = holders.iter().fold(CellSet::EMPTY, |clues, &holders| clues | holders);
            return Self::with_clues(rules, &holders, clues);
        };
        let places = std::array::from_fn(|digit| {
            rules.cells.iter().filter(|&cell| pencilmarks[cell].contains(digit as u8 + 1)).collect()
        });
        Self { places, open: rules.cells }
    }

    /// The candidates of a cell.
    #[inline]
    pub(crate) fn at(&self, cell: usize) -> Digits {
        let bit = |digit: usize| u32::from(self.places[digit].contains(cell)) << digit;
        Digits::from_bits((0..DIGITS).fold(0, |bits, digit| bits | bit(digit)))
    }

    /// The cells that a digit can still take.
    pub(crate) fn places(&self) -> &[CellSet<WORDS>; DIGITS] {
        &self.places
    }

    /// Leaves these cells no other digit.
    #[inline]
    pub(crate) fn assign(&mut self, cells: CellSet<WORDS>, digit: usize) {
        let kept = self.places[digit];
        self.places.iter_mut().for_each(|places| *places -= cells);
        self.places[digit] = kept;
    }

    #[inline]
    pub(crate) fn exclude(&mut self, cells: CellSet<WORDS>, digit: usize) {
        self.places[digit] -= cells;
    }

    /// The first open cell with the fewest candidates, counting all past `MOST` alike.
    #[inline]
    pub(crate) fn tightest_cell<const MOST: usize>(&self) -> Option<usize> {
        let more_than = self.with_more_than::<MOST>();
        let fewest = more_than.into_iter().find_map(|crowded| (self.open - crowded).first());
        fewest.or(self.open.first())
    }

    /// At each index, the cells with more candidates than that.
    #[inline]
    fn with_more_than<const COUNTS: usize>(&self) -> [CellSet<WORDS>; COUNTS] {
        let mut more_than = [CellSet::EMPTY; COUNTS];
        for &places in &self.places {
            for count in (1..COUNTS).rev() {
                more_than[count] |= more_than[count - 1] & places;
            }
            more_than[0] |= places;
        }
        more_than
    }

    /// Applies the rules up to `technique` for as long as they remove anything.
    #[inline]
    pub(crate) fn deduce(&mut self, rules: &UnitSets<WORDS>, technique: Technique) -> Deduced {
        loop {
            let end = self.place_naked_singles(rules);
            if end != Deduced::Stall || technique == Technique::NakedSingles {
                return end;
            }
            let before = self.places;
            if !self.assign_hidden_singles(rules) {
                return Deduced::Contradiction;
            }
            if self.places == before && technique == Technique::LockedCandidates {
                self.exclude_locked_candidates(rules);
            }
            if self.places == before {
                return Deduced::Stall;
            }
        }
    }

    #[inline]
    fn place_naked_singles(&mut self, rules: &UnitSets<WORDS>) -> Deduced {
        loop {
            let [possible, undecided] = self.with_more_than();
            let singles = self.open - undecided;
            if possible != rules.cells {
                return Deduced::Contradiction;
            } else if singles.is_empty() {
                return if self.open.is_empty() { Deduced::Solution } else { Deduced::Stall };
            }
            self.open -= singles;
            for places in &mut self.places {
                (*places & singles).iter().for_each(|cell| *places -= rules.peers[cell]);
            }
        }
    }

    /// False if a digit has no place in some unit.
    fn assign_hidden_singles(&mut self, rules: &UnitSets<WORDS>) -> bool {
        for digit in 0..rules.shape.size() {
            let places = self.places[digit];
            let mut singles = CellSet::EMPTY;
            let mut homeless = false;
            for &unit in &rules.units {
                let here = places & unit;
                homeless |= here.is_empty();
                singles |=
                    std::hint::select_unpredictable(here.has_several(), CellSet::EMPTY, here);
            }
            if homeless {
                return false;
            }
            self.assign(singles, digit);
        }
        true
    }

    fn exclude_locked_candidates(&mut self, rules: &UnitSets<WORDS>) {
        for places in self.places.iter_mut().filter(|places| !(**places & self.open).is_empty()) {
            let before = *places;
            for &[one, other] in &rules.overlaps {
                let locked = (before & one).is_empty() | (before & other).is_empty();
                *places -= std::hint::select_unpredictable(locked, one | other, CellSet::EMPTY);
            }
        }
    }
}

/// The cells that hold each digit.
pub(crate) fn holders<const DIGITS: usize, const WORDS: usize>(
    grid: &Grid,
) -> [CellSet<WORDS>; DIGITS] {
    let mut by_value = [CellSet::EMPTY; sudex_board::MAX_SIZE + 1];
    for (cell, &value) in grid.cells().iter().enumerate() {
        by_value[usize::from(value)] |= CellSet::only(cell);
    }
    std::array::from_fn(|digit| by_value[digit + 1])
}
