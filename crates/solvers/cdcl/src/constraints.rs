//! The exactly-one constraints, and what they imply.

use sudex_clauses::{Conflict, Constraints, Literal, Reason, Trail};

pub(crate) type Formula = sudex_clauses::Formula<ExactlyOne>;

/// Adds a constraint, before anything has been propagated.
pub(crate) fn add_exactly_one(formula: &mut Formula, literals: &[Literal]) {
    match *literals {
        [] => formula.is_refuted = true,
        [only] => formula.is_refuted |= formula.trail.imply(only, Reason::None).is_err(),
        _ => formula.constraints.add(literals),
    }
}

#[derive(Clone, Copy, Debug)]
struct Constraint {
    /// Where its literals start.
    start: u32,
    /// A bit for each of them that has not been propagated as false.
    possible: u32,
}

/// A candidate is in its cell, and in its row and its box, its column and its box, and two
/// diagonals.
const MOST_MEMBERSHIPS: usize = 7;

/// The constraints that a literal is in, and its place in each.
#[derive(Clone, Copy, Debug, Default)]
struct Memberships {
    count: u8,
    places: [u8; MOST_MEMBERSHIPS],
    constraints: [u16; MOST_MEMBERSHIPS],
}

impl Memberships {
    /// Each constraint, with the literal's bit in it.
    fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        let members = self.constraints.iter().zip(&self.places).take(self.count.into());
        members.map(|(&constraint, &place)| (constraint.into(), 1 << place))
    }
}

#[derive(Debug, Default)]
pub(crate) struct ExactlyOne {
    constraints: Vec<Constraint>,
    literals: Vec<Literal>,
    /// By literal.
    memberships: Vec<Memberships>,
}

impl ExactlyOne {
    /// Adds a constraint of 2 to 31 literals, before anything has been propagated.
    fn add(&mut self, literals: &[Literal]) {
        let id = self.constraints.len().try_into().expect("a grid has under 20,000 constraints");
        for (place, literal) in (0..).zip(literals) {
            let own = &mut self.memberships[literal.index()];
            (own.constraints[usize::from(own.count)], own.places[usize::from(own.count)]) =
                (id, place);
            own.count += 1;
        }
        let start = self.literals.len() as u32;
        let possible = (1 << literals.len()) - 1;
        self.constraints.push(Constraint { start, possible });
        self.literals.extend(literals);
    }

    /// How much a literal's value is likely to settle: the more, the fewer rivals it has left.
    pub(crate) fn tightness(&self, literal: Literal) -> f32 {
        let choices = |(id, _): (usize, u32)| self.constraints[id].possible.count_ones() as f32;
        self.memberships[literal.index()].iter().map(choices).map(|n| 1.0 / (n * n)).sum()
    }
}

impl Constraints for ExactlyOne {
    fn clear(&mut self) {
        self.constraints.clear();
        self.literals.clear();
        self.memberships.clear();
    }

    fn add_variable(&mut self) {
        self.memberships.extend([Memberships::default(); 2]);
    }

    fn explanation(&self, id: u32) -> &[Literal] {
        let next = self.constraints.get(id as usize + 1);
        let end = next.map_or(self.literals.len(), |next| next.start as usize);
        &self.literals[self.constraints[id as usize].start as usize..end]
    }

    /// Makes the rivals of a true literal false, and true any literal that its negation leaves alone.
    #[inline]
    fn propagate(&mut self, literal: Literal, trail: &mut Trail) -> Result<(), Conflict> {
        for (id, bit) in self.memberships[literal.index()].iter() {
            let Constraint { start, possible } = self.constraints[id];
            let mut rivals = possible & !bit;
            while rivals != 0 {
                let rival = self.literals[(start + rivals.trailing_zeros()) as usize];
                trail.imply(!rival, Reason::Pair(!literal))?;
                rivals &= rivals - 1;
            }
        }
        for (id, bit) in self.memberships[(!literal).index()].iter() {
            let Constraint { start, possible } = &mut self.constraints[id];
            *possible &= !bit;
            debug_assert_ne!(*possible, 0, "the last literal of a constraint is made true");
            if *possible & (*possible - 1) == 0 {
                let last = self.literals[(*start + possible.trailing_zeros()) as usize];
                trail.imply(last, Reason::Constraint(id as u32))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn undo(&mut self, literal: Literal) {
        for (id, bit) in self.memberships[(!literal).index()].iter() {
            self.constraints[id].possible |= bit;
        }
    }
}
