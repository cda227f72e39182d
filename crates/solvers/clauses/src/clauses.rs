//! The learnt clauses, and what they imply.

use std::mem;
use std::ops::Range;

use crate::trail::{Conflict, Literal, Reason, Trail};

/// A clause with no more glue than this is kept for good.
const LASTING_GLUE: u32 = 2;

/// A clause's place among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClauseId(u32);

#[derive(Clone, Copy, Debug)]
struct Clause {
    start: u32,
    end: u32,
    /// How many levels its literals had when it was learnt.
    glue: u32,
    /// Whether it has had a part in a conflict since clauses were last forgotten.
    is_used: bool,
}

impl Clause {
    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A clause that must be looked at when a certain one of its first two literals becomes false.
#[derive(Clone, Copy, Debug)]
struct Watch {
    clause: ClauseId,
    /// Another of its literals. If that is true, the look is spared.
    blocker: Literal,
}

#[derive(Debug, Default)]
pub(crate) struct Clauses {
    clauses: Vec<Clause>,
    literals: Vec<Literal>,
    /// By literal. The table never shrinks, so that its lists keep their memory.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    /// Removes every clause.
    pub(crate) fn clear(&mut self) {
        for clause in self.clauses.drain(..) {
            for watched in &self.literals[clause.range()][..2] {
                self.watches[watched.index()].clear();
            }
        }
        self.literals.clear();
    }

    /// Makes room for clauses on a new variable.
    #[inline]
    pub(crate) fn add_variable(&mut self, variable: usize) {
        if self.watches.len() == 2 * variable {
            self.watches.extend([Vec::new(), Vec::new()]);
        }
    }

    /// Adds a clause, whose first two literals must be the last to have become false, if any have.
    pub(crate) fn add(&mut self, literals: &[Literal], glue: u32) -> ClauseId {
        let id = ClauseId(self.clauses.len() as u32);
        let start = self.literals.len() as u32;
        self.literals.extend(literals);
        self.clauses.push(Clause { start, end: self.literals.len() as u32, glue, is_used: true });
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[watched.index()].push(Watch { clause: id, blocker });
        }
        id
    }

    #[inline]
    pub(crate) fn literals(&self, ClauseId(id): ClauseId) -> &[Literal] {
        &self.literals[self.clauses[id as usize].range()]
    }

    #[inline]
    pub(crate) fn mark_used(&mut self, ClauseId(id): ClauseId) {
        self.clauses[id as usize].is_used = true;
    }

    /// Has each clause that watched the negation of a true literal watch another, or else makes its
    /// last literal true.
    #[inline]
    pub(crate) fn propagate(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let falsified = !literal;
        let mut place = 0;
        while let Some(watch) = self.watches[falsified.index()].get_mut(place) {
            place += 1;
            if trail.is_true(watch.blocker) {
                continue;
            }
            let literals = &mut self.literals[self.clauses[watch.clause.0 as usize].range()];
            let [first, second, rest @ ..] = literals else {
                unreachable!("a clause is too short")
            };
            let other = if *first == falsified { *second } else { *first };
            (*first, *second, watch.blocker) = (other, falsified, other);
            if trail.is_true(other) {
                continue;
            }
            match rest.iter_mut().find(|literal| !trail.is_false(**literal)) {
                Some(&mut satisfied) if trail.is_true(satisfied) => watch.blocker = satisfied,
                Some(open) => {
                    mem::swap(second, open);
                    place -= 1;
                    let watch = self.watches[falsified.index()].swap_remove(place);
                    self.watches[second.index()].push(watch);
                }
                None => trail.imply(other, Reason::Clause(watch.clause))?,
            }
        }
        Ok(())
    }

    /// Forgets the half of the idle clauses with the most glue. Those that stay are renumbered, so
    /// nothing may be decided: no reason of level 0 is ever read.
    pub(crate) fn forget(&mut self) {
        let is_idle = |clause: &Clause| !clause.is_used && clause.glue > LASTING_GLUE;
        let rank = |clause: &Clause| (clause.glue, clause.range().len());
        let mut ranks: Vec<_> = self.clauses.iter().filter(|it| is_idle(it)).map(rank).collect();
        ranks.sort_unstable();
        let median = ranks.get(ranks.len() / 2).copied().unwrap_or_default();

        let clauses = mem::take(&mut self.clauses);
        let literals = mem::take(&mut self.literals);
        self.watches.iter_mut().for_each(Vec::clear);
        for clause in clauses.iter().filter(|clause| !is_idle(clause) || rank(clause) < median) {
            self.add(&literals[clause.range()], clause.glue);
        }
        self.clauses.iter_mut().for_each(|clause| clause.is_used = false);
    }
}
