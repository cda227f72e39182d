//! The accounts of a search: its solutions, its steps, and why it may stop.

use fearless_simd::prelude::*;
use sudex_cover::{Halt, Meter, OptionId, Visitor};

use crate::line::Line;
use crate::memo::{Memo, Subtotal};

/// Why a search did not run to its end.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    /// The collector wants no more solutions.
    Satisfied,
    Halted(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// Counts solutions up to a limit, and shows them to a visitor if there is one.
pub(crate) struct Collector<'a, 'm, 'v> {
    pub count: u64,
    pub limit: u64,
    pub meter: &'a mut Meter<'m>,
    pub visitor: Option<&'a mut Visitor<'v>>,
    /// The steps that remembered totals have spared, modulo 2^64. With `None` they are charged to
    /// the meter instead.
    pub spared: Option<u64>,
}

/// What it takes to remember a branch's total once it has been searched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    hash: u32,
    before: Subtotal,
}

pub(crate) enum Recall {
    /// The branch's total was known, and has been added.
    Known,
    /// The branch must be searched.
    Unknown(Option<Ticket>),
}

impl<'a, 'm> Collector<'a, 'm, '_> {
    pub(crate) fn new(limit: u64, meter: &'a mut Meter<'m>) -> Self {
        Self { count: 0, limit: limit.max(1), meter, visitor: None, spared: None }
    }

    /// The steps that the search so far would have taken without any memo.
    #[inline(always)]
    fn steps(&self) -> u64 {
        self.meter.spent().wrapping_add(self.spared.unwrap_or(0))
    }

    #[inline(always)]
    pub(crate) fn accept(&mut self, solution: &[OptionId]) -> Result<(), Stop> {
        debug_assert!(self.count < self.limit, "the search went on past its limit");
        self.count += 1;
        let refused = self.visitor.as_mut().is_some_and(|visit| visit(solution).is_break());
        if refused || self.count >= self.limit { Err(Stop::Satisfied) } else { Ok(()) }
    }

    /// Looks up the branch that starts from this state, if its solutions are only to be counted.
    #[inline(always)]
    pub(crate) fn recall<S: Simd>(
        &mut self,
        simd: S,
        memo: &mut Memo,
        state: &[Line],
    ) -> Result<Recall, Stop> {
        let hash = if self.visitor.is_none() { memo.hash(simd, state) } else { None };
        let Some(hash) = hash else { return Ok(Recall::Unknown(None)) };
        // A branch in which the limit or the budget is reached has to be searched, to see where.
        if let Some(known) = memo.get(simd, hash, state)
            && known.count < self.limit - self.count
            && (self.spared.is_some() || known.steps <= self.meter.remaining().get())
        {
            self.count += known.count;
            match &mut self.spared {
                Some(spared) => *spared = spared.wrapping_add(known.steps),
                None => self.meter.spend(known.steps)?,
            }
            return Ok(Recall::Known);
        }
        let before = Subtotal { count: self.count, steps: self.steps() };
        Ok(Recall::Unknown(Some(Ticket { hash, before })))
    }

    /// Stores the total of a branch that has just been finished.
    #[inline(always)]
    pub(crate) fn remember(
        &self,
        memo: &mut Memo,
        Ticket { hash, before }: Ticket,
        state: &[Line],
    ) {
        // A meter that has saturated no longer tells what a branch cost.
        if self.meter.spent() < u64::MAX {
            let count = self.count - before.count;
            let steps = self.steps().wrapping_sub(before.steps);
            memo.insert(hash, state, Subtotal { count, steps });
        }
    }
}
