//! The exactly-one constraints, and what they imply.

use crate::trail::{Conflict, Literal, Reason, Trail};

/// A constraint's place among the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ConstraintId(u32);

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
pub(crate) struct Constraints {
    constraints: Vec<Constraint>,
    literals: Vec<Literal>,
    /// By literal.
    memberships: Vec<Memberships>,
}

impl Constraints {
    pub(crate) fn clear(&mut self) {
        self.constraints.clear();
        self.literals.clear();
        self.memberships.clear();
    }

    pub(crate) fn add_variable(&mut self) {
        self.memberships.extend([Memberships::default(); 2]);
    }

    /// Adds a constraint of 2 to 31 literals, before anything has been propagated.
    pub(crate) fn add(&mut self, literals: &[Literal]) {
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

    pub(crate) fn literals(&self, ConstraintId(id): ConstraintId) -> &[Literal] {
        let next = self.constraints.get(id as usize + 1);
        let end = next.map_or(self.literals.len(), |next| next.start as usize);
        &self.literals[self.constraints[id as usize].start as usize..end]
    }

    /// Makes the rivals of a true literal false, and true any literal that its negation leaves alone.
    #[inline]
    pub(crate) fn propagate(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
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
                trail.imply(last, Reason::Constraint(ConstraintId(id as u32)))?;
            }
        }
        Ok(())
    }

    /// How much a literal's value is likely to settle: the more, the fewer rivals it has left.
    pub(crate) fn tightness(&self, literal: Literal) -> f32 {
        let choices = |(id, _): (usize, u32)| self.constraints[id].possible.count_ones() as f32;
        self.memberships[literal.index()].iter().map(choices).map(|n| 1.0 / (n * n)).sum()
    }

    /// Hears that a literal is no longer true.
    #[inline]
    pub(crate) fn undo(&mut self, literal: Literal) {
        for (id, bit) in self.memberships[(!literal).index()].iter() {
            self.constraints[id].possible |= bit;
        }
    }
}
