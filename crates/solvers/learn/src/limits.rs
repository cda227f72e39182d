//! Constraints that allow at most so many of some literals, and what they imply.

use sudex_clauses::{Conflict, Constraints, Literal, Reason, Trail};

/// Up to this many literals that exclude each other are kept as pairs, which are quicker to follow.
const MOST_PAIRED: usize = 6;

#[derive(Debug)]
struct Limit {
    literals: Vec<Literal>,
    most: usize,
    /// The negations of the literals that have been propagated as true, the earliest first. Once
    /// there are `most`, they are the reason why the others are false.
    used: Vec<Literal>,
}

/// What follows from a literal.
#[derive(Clone, Debug, Default)]
struct Consequences {
    implied: Vec<Literal>,
    limits: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Limits {
    limits: Vec<Limit>,
    /// By literal.
    consequences: Vec<Consequences>,
    /// The literals propagated so far.
    pub propagations: u64,
}

impl Limits {
    pub(crate) fn add_implication(&mut self, from: Literal, to: Literal) {
        self.consequences[from.index()].implied.push(to);
        self.consequences[(!to).index()].implied.push(!from);
    }

    /// Allows at most `most` of the literals, and at least one. Nothing may have been propagated.
    pub(crate) fn add(&mut self, literals: Vec<Literal>, most: usize) {
        debug_assert!(most > 0);
        if most == 1 && literals.len() <= MOST_PAIRED {
            for (place, &one) in literals.iter().enumerate() {
                literals[..place].iter().for_each(|&other| self.add_implication(one, !other));
            }
        } else if most < literals.len() {
            let id = self.limits.len() as u32;
            literals.iter().for_each(|it| self.consequences[it.index()].limits.push(id));
            self.limits.push(Limit { literals, most, used: Vec::new() });
        }
    }
}

impl Constraints for Limits {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn add_variable(&mut self) {
        self.consequences.resize_with(self.consequences.len() + 2, Consequences::default);
    }

    #[inline]
    fn propagate(&mut self, literal: Literal, trail: &mut Trail) -> Result<(), Conflict> {
        self.propagations += 1;
        let Consequences { implied, limits } = &self.consequences[literal.index()];
        for &other in implied {
            trail.imply(other, Reason::Pair(!literal))?;
        }
        for &id in limits {
            let Limit { literals, most, used } = &mut self.limits[id as usize];
            used.push(!literal);
            if used.len() < *most {
                continue;
            }
            let reason = Reason::Constraint(id);
            let mut chosen = 0;
            for &other in literals.iter() {
                chosen += usize::from(trail.imply(!other, reason).is_err());
            }
            // One that is true, and still waits to be propagated, is one too many.
            if chosen > *most {
                let is_extra = |it: &&Literal| trail.is_true(**it) && !used.contains(&!**it);
                let extra = literals.iter().find(is_extra).expect("more are true than are used");
                return Err((!*extra, reason));
            }
        }
        Ok(())
    }

    #[inline]
    fn undo(&mut self, literal: Literal) {
        for &id in &self.consequences[literal.index()].limits {
            self.limits[id as usize].used.pop_if(|last| *last == !literal);
        }
    }

    #[inline]
    fn explanation(&self, id: u32) -> &[Literal] {
        &self.limits[id as usize].used
    }
}
