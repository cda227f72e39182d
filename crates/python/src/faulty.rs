//! A solver that is wrong, with which the tests bring about a dispute.

use sudex::Engine;
use sudex::board::{Halt, Meter, Puzzle, Solver, Visitor};

struct FindsNothing;

impl Solver for FindsNothing {
    fn search(&mut self, _: &Puzzle, _: &mut Meter<'_>, _: &mut Visitor<'_>) -> Result<(), Halt> {
        Ok(())
    }
}

pub(crate) fn engine() -> Engine {
    Engine::new("faulty", || FindsNothing)
}
