//! The rules check: whether a grid solves a puzzle. It shares no code with any solver.

mod classic;

use std::fmt;

pub use self::classic::are_solutions;
use crate::{Digits, Grid, MAX_SIZE, Position, Puzzle, Shape, Unit};

/// Two cells of one unit that hold the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Clash {
    /// The repeated digit.
    pub digit: u8,
    /// The two cells, in reading order.
    pub cells: [Position; 2],
    /// The unit that they share.
    pub unit: Unit,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digit, cells: [first, second], unit } = self;
        write!(f, "{first} and {second} both hold {digit} in {unit}")
    }
}

/// The first reason why a grid does not solve a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The grid is not the size of the puzzle, but this one.
    #[error("a {0}x{0} grid is not the size of the puzzle")]
    WrongSize(usize),
    /// A cell is blank.
    #[error("{0} is blank")]
    Blank(Position),
    /// A cell differs from its given, or is not among its pencilmarks.
    #[error("{0} holds a digit that the puzzle rules out")]
    AgainstGiven(Position),
    /// A unit holds a digit twice.
    #[error("{0}")]
    Clash(Clash),
    /// A constraint does not hold.
    #[error("the {name} at {at} does not hold")]
    Constraint {
        /// Its [name](crate::Constraint::name).
        name: &'static str,
        /// Its first cell.
        at: Position,
    },
}

impl Puzzle {
    /// Tests a grid against the rules and the givens.
    #[inline]
    pub fn check(&self, solution: &Grid) -> Result<(), Violation> {
        match (self.as_classic(), solution.as_9x9()) {
            (Some(givens), Some(cells)) if classic::solves(givens, cells) => Ok(()),
            _ => self.check_each_rule(solution),
        }
    }

    /// The first two givens that break a rule, if any do.
    pub fn clash(&self) -> Option<Clash> {
        find_clash(self.shape(), self.givens().cells())
    }

    fn check_each_rule(&self, solution: &Grid) -> Result<(), Violation> {
        let size = solution.size();
        if size != self.shape().size() {
            return Err(Violation::WrongSize(size));
        }
        for (cell, &digit) in solution.cells().iter().enumerate() {
            if digit == 0 {
                return Err(Violation::Blank(Position::of(cell, size)));
            }
            if !self.candidates(cell).contains(digit) {
                return Err(Violation::AgainstGiven(Position::of(cell, size)));
            }
        }
        let shape = self.shape();
        if let Some(clash) = find_clash(shape, solution.cells()) {
            return Err(Violation::Clash(clash));
        }
        match shape.constraints().iter().find(|it| !it.holds(shape, solution.cells())) {
            Some(broken) => Err(Violation::Constraint {
                name: broken.name(),
                at: Position::of(broken.cells()[0].into(), size),
            }),
            None => Ok(()),
        }
    }
}

fn find_clash(shape: &Shape, cells: &[u8]) -> Option<Clash> {
    // Most units are full and sound, which takes far less to see than where a clash is.
    let digits = |unit: &[u16]| unit.iter().map(|&it| cells[usize::from(it)]).collect::<Digits>();
    let all = Digits::all(shape.size());
    shape.units().enumerate().filter(|(_, unit)| digits(unit) != all).find_map(|(index, unit)| {
        let mut holder_of = [None; MAX_SIZE + 1];
        unit.iter().find_map(|&cell| {
            let digit = cells[usize::from(cell)];
            let earlier = holder_of[usize::from(digit)].replace(cell).filter(|_| digit != 0)?;
            let cells = [earlier, cell].map(|cell| Position::of(cell.into(), shape.size()));
            Some(Clash { digit, cells, unit: shape.unit_name(index) })
        })
    })
}
