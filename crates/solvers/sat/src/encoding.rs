//! Sudoku as clauses.
//!
//! There is a variable for each candidate of each cell, and one for "this digit is somewhere in
//! this segment". Units are stated over segments rather than cells, which makes locked candidates
//! plain unit propagation and gives the solver larger facts to learn.

use batsat::Lit;
use sudex_board::{Digits, Shape};

use crate::constraints::Encoder;
use crate::formula::Formula;
use crate::segments::Segments;
use crate::sets::union;

/// Saying that a segment holds as many digits as cells halves the conflicts on large grids, but
/// takes exponentially many clauses. Past these sizes it costs more than it saves.
const MOST_DIGITS_TO_COUNT: usize = 8;
const MOST_CLAUSES_TO_COUNT: usize = 40;

/// The variable that puts a digit in a cell.
pub(crate) struct Placement {
    pub cell: usize,
    pub digit: u8,
    pub literal: Lit,
}

/// The literal, if any, of each digit in each cell or segment.
pub(crate) struct Literals {
    size: usize,
    literals: Vec<Option<Lit>>,
}

impl Literals {
    fn new(places: usize, size: usize) -> Self {
        Self { size, literals: vec![None; places * size] }
    }

    fn slot(&self, place: usize, digit: u8) -> usize {
        place * self.size + usize::from(digit) - 1
    }

    fn set(&mut self, place: usize, digit: u8, literal: Lit) {
        let slot = self.slot(place, digit);
        self.literals[slot] = Some(literal);
    }

    pub(crate) fn get(&self, place: usize, digit: u8) -> Option<Lit> {
        self.literals[self.slot(place, digit)]
    }

    /// Replaces `literals` with those of one digit in these places.
    fn gather(&self, places: &[usize], digit: u8, literals: &mut Vec<Lit>) {
        literals.clear();
        literals.extend(places.iter().filter_map(|&place| self.get(place, digit)));
    }
}

/// Writes a formula whose models are the solutions.
pub(crate) fn encode(
    formula: &mut Formula,
    shape: &Shape,
    segments: &Segments,
    candidates: &[Digits],
) -> Vec<Placement> {
    let size = shape.size();
    let placements = encode_cells(formula, candidates);
    let mut in_cell = Literals::new(candidates.len(), size);
    placements
        .iter()
        .for_each(|placement| in_cell.set(placement.cell, placement.digit, placement.literal));

    let in_segment = encode_segments(formula, segments, candidates, &in_cell);
    let mut literals = Vec::new();
    for unit in &segments.units {
        for digit in Digits::all(size).iter() {
            in_segment.gather(unit, digit, &mut literals);
            formula.exactly_one(&literals);
        }
    }
    let mut encoder = Encoder::new(formula, shape, candidates, &in_cell);
    shape.constraints().iter().for_each(|constraint| encoder.encode(constraint));
    placements
}

/// Each cell holds exactly one of its candidates.
fn encode_cells(formula: &mut Formula, candidates: &[Digits]) -> Vec<Placement> {
    let mut placements = Vec::new();
    let mut literals = Vec::new();
    for (cell, digits) in candidates.iter().enumerate() {
        literals.clear();
        literals.extend(digits.iter().map(|_| formula.variable()));
        formula.exactly_one(&literals);
        placements.extend(digits.iter().zip(&literals).map(|(digit, &literal)| Placement {
            cell,
            digit,
            literal,
        }));
    }
    placements
}

/// A digit is in a segment when it is in exactly one of its cells, and otherwise in none.
fn encode_segments(
    formula: &mut Formula,
    segments: &Segments,
    candidates: &[Digits],
    in_cell: &Literals,
) -> Literals {
    let mut in_segment = Literals::new(segments.cells.len(), in_cell.size);
    let mut literals = Vec::new();
    let mut open_digits = Vec::new();
    for (segment, cells) in segments.cells.iter().enumerate() {
        let all = || cells.iter().map(|&cell| candidates[cell]);
        let solved = union(all().filter(|digits| digits.len() == 1));

        open_digits.clear();
        for digit in union(all()).iter() {
            in_cell.gather(cells, digit, &mut literals);
            let present = formula.exactly_one_or_none(&mut literals);
            in_segment.set(segment, digit, present);
            if !solved.contains(digit) {
                open_digits.push(present);
            }
        }
        let open_cells = all().filter(|digits| digits.len() != 1).count();
        if open_cells > 1 && open_digits.len() <= MOST_DIGITS_TO_COUNT {
            formula.at_least(open_cells, &open_digits, MOST_CLAUSES_TO_COUNT);
        }
    }
    in_segment
}
