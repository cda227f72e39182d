//! What becomes of the solutions of a search, and why it may stop.

use sudex_cover::{Halt, OptionId, Visitor};

/// Why a search did not run to its end.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The goal wants no more solutions.
    Satisfied,
    Halted(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// Counts solutions up to a limit, and shows them to a visitor if there is one.
pub struct Goal<'a, 'v> {
    pub count: u64,
    pub limit: u64,
    pub visitor: Option<&'a mut Visitor<'v>>,
}

impl Goal<'_, '_> {
    #[inline(always)]
    pub fn accept(&mut self, solution: &[OptionId]) -> Result<(), Stop> {
        self.count += 1;
        let refused = self.visitor.as_mut().is_some_and(|visit| visit(solution).is_break());
        if refused || self.count >= self.limit { Err(Stop::Satisfied) } else { Ok(()) }
    }
}
