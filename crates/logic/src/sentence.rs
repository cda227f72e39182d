//! A deduction as a step that people can read.

use crate::Technique;
use crate::chains::Form;
use crate::deduction::{Deduction, Link, Literal, Reason};
use crate::explanation::{CellDigit, Inference, Step, list, sentence};
use crate::geometry::{Candidate, Constraint, House, Need};
use crate::patterns::{Deadly, Escape, LockedSet};
use crate::sets::{Cells, Mask};

impl From<Candidate> for CellDigit {
    fn from(candidate: Candidate) -> Self {
        Self { position: candidate.position(), digit: candidate.digit() }
    }
}

impl Deduction {
    pub(crate) fn to_step(&self) -> Step {
        let all = |candidates: &[Candidate]| -> Vec<CellDigit> {
            candidates.iter().map(|&it| it.into()).collect()
        };
        let inference = |link: &Link| Inference {
            candidate: link.literal.candidate.into(),
            on: link.literal.on,
            from: link.from.clone(),
            by: link.by.as_ref().map(|by| by.to_step().into()),
        };
        Step {
            technique: self.technique,
            rating: self.rating,
            placed: all(&self.placed),
            removed: all(&self.removed),
            pattern: all(&self.pattern),
            chains: self.chains.iter().map(|chain| chain.iter().map(inference).collect()).collect(),
            text: sentence(&self.reason(), &all(&self.placed), &all(&self.removed)),
            cells: self.cells().iter().map(usize::from).collect(),
        }
    }

    /// The cells that it rests on.
    fn cells(&self) -> Cells {
        let nodes = self.chains.iter().flatten().map(|node| &node.literal.candidate);
        let mut cells: Cells = self.pattern.iter().chain(nodes).map(|of| of.cell).collect();
        if let Reason::FullHouse(house) | Reason::HiddenSingle(house) = self.reason {
            cells |= house.cells();
        }
        if let Reason::Uniqueness(Deadly::Loop { cells: of_loop, .. }, _) = self.reason {
            cells |= of_loop;
        }
        if let Reason::Uniqueness(_, Escape::NakedSet { others, .. }) = self.reason {
            cells |= others;
        }
        cells
    }

    fn reason(&self) -> String {
        let placed = self.placed.first().map_or(0, |placed| placed.digit());
        match self.reason {
            Reason::FullHouse(house) => format!("only {placed} is missing from {house}"),
            Reason::HiddenSingle(house) => format!("{house} has one place left for {placed}"),
            Reason::NakedSingle => format!("every digit but {placed} is ruled out of one cell"),
            Reason::Locked(set) => locked(&set),
            Reason::Direct(set, house) => {
                format!("{}, which leaves {house} one place for {placed}", locked(&set))
            }
            Reason::Wing { pivot, pincers } => {
                let z = self.removed[0].digit();
                let pivot = cell(pivot);
                let pincers = cells(pincers, "or");
                match self.technique {
                    Technique::XyWing => format!("either digit of {pivot} puts {z} in {pincers}"),
                    _ => format!("{pivot} is {z}, or else it puts {z} in {pincers}"),
                }
            }
            Reason::Uniqueness(deadly, escape) => uniqueness(deadly, escape, &self.pattern),
            Reason::Exclusion { cells: aligned, excluders } => format!(
                "every way to fill {} with {} repeats a digit or leaves none for {}",
                cells(aligned, "and"),
                list(&self.removed, "or"),
                cells(excluders, "or"),
            ),
            Reason::Chains(form) => self.argument(form),
        }
    }

    fn argument(&self, form: Form) -> String {
        let assumed = self.chains[0][0].literal;
        let supposing = format!("assuming that {}", in_words(assumed));
        match form {
            Form::Cycle { .. } => format!(
                "a chain of {} links leads from {assumed} back to itself, which makes either its \
                 odd or its even candidates true",
                self.chains[0].len() - 1,
            ),
            Form::Reversal => format!("{supposing} leads to the opposite"),
            Form::Contradiction(clash) => {
                format!(
                    "{supposing} leads to both {} and {}",
                    Literal::on(clash),
                    Literal::off(clash)
                )
            }
            Form::Emptied(constraint) => match constraint.need() {
                Need::DigitFor { cell: at } => {
                    format!("{supposing} leaves no digit for {}", cell(at))
                }
                Need::PlaceFor { digit, house } => {
                    format!("{supposing} leaves no place for {} in {house}", digit + 1)
                }
            },
            Form::Double(_) => format!("the same follows whether or not {}", in_words(assumed)),
            Form::Cases(constraint) => {
                let (at, options) = outline(&Vec::from_iter(
                    self.chains.iter().map(|chain| chain[0].literal.candidate),
                ));
                match constraint.need() {
                    Need::DigitFor { cell: at } => {
                        format!(
                            "the same follows whether {} is {}",
                            cell(at),
                            digits(options, "or")
                        )
                    }
                    Need::PlaceFor { digit, house } => format!(
                        "the same follows whether {house} has its {} in {}",
                        digit + 1,
                        cells(at, "or"),
                    ),
                }
            }
        }
    }
}

/// The cells and the digits that some candidates have.
fn outline(candidates: &[Candidate]) -> (Cells, Mask) {
    (candidates.iter().map(|of| of.cell).collect(), candidates.iter().map(|of| of.digit).collect())
}

fn in_words(Literal { candidate, on }: Literal) -> String {
    format!("{} is {}{}", candidate.position(), if on { "" } else { "not " }, candidate.digit())
}

/// What some constraints name.
#[derive(Default)]
struct Named {
    cells: Cells,
    digits: Mask,
    houses: Vec<House>,
}

impl Named {
    fn by(constraints: &[Constraint]) -> Self {
        let mut named = Self::default();
        for constraint in constraints {
            match constraint.need() {
                Need::DigitFor { cell } => named.cells |= Cells::only(cell),
                Need::PlaceFor { digit, house } => {
                    named.digits |= Mask::only(digit);
                    named.houses.push(house);
                }
            }
        }
        named
    }
}

fn locked(set: &LockedSet) -> String {
    let base = Named::by(set.base());
    let cover = Named::by(set.cover());
    if !base.cells.is_empty() {
        let taken = digits(cover.digits, "and");
        let house = cover.houses[0];
        return format!("{} must take {taken} between them in {house}", cells(base.cells, "and"));
    }
    let (houses, places) = match cover.cells.is_empty() {
        true => (list(&base.houses, "and"), list(&cover.houses, "and")),
        false => (base.houses[0].to_string(), cells(cover.cells, "and")),
    };
    format!("in {houses}, {} can go only in {places}", digits(base.digits, "and"))
}

fn uniqueness(deadly: Deadly, escape: Escape, extras: &[Candidate]) -> String {
    let threat = match deadly {
        Deadly::Loop { cells: at, digits: pair } => {
            format!("{} could swap {} for a second solution", cells(at, "and"), digits(pair, "and"))
        }
        Deadly::Grave => "every choice would have two options, and any solution a twin,".to_owned(),
    };
    let (at, _) = outline(extras);
    let consequence = match escape {
        Escape::OneCell | Escape::OneDigit => String::new(),
        Escape::NakedSet { house, others, digits: taken } => format!(
            "; with {}, that takes {} in {house}",
            cells(others, "and"),
            digits(taken, "and"),
        ),
        Escape::HiddenSet { house, digits: hidden } => {
            format!("; that leaves {house} just enough cells for {}", digits(hidden, "and"),)
        }
        Escape::LockedDigit { house, digit } => {
            format!("; and {house} has its {} in {}", digit + 1, cells(at, "or"))
        }
    };
    let escapes = extras.chunk_by(|a, b| a.cell == b.cell).map(|in_cell| {
        format!("{} is {}", in_cell[0].position(), digits(outline(in_cell).1, "or"))
    });
    format!("{threat} unless {}{consequence}", list(escapes, "or"))
}

fn cell(cell: u8) -> sudex_board::Position {
    sudex_board::Position::of(cell.into(), 9)
}

fn cells(cells: Cells, conjunction: &str) -> String {
    list(cells.iter().map(cell), conjunction)
}

fn digits(digits: Mask, conjunction: &str) -> String {
    list(digits.iter().map(|digit| digit + 1), conjunction)
}
