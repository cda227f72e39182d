//! The solver: an order for a problem, and counts and diagrams of its scopes.

use std::sync::Arc;

use sudex_cover::{
    BigUint, Ending, Halt, ItemId, Meter, Problem, Scope, Solver, Tally, Total, Unsupported,
    Visitor,
};

use crate::layers::Layers;
use crate::order::{self, Order};
use crate::residue::Residue;
use crate::{Count, Diagram};

/// The frontier solver. It handles colours and multiplicities, and counts of any size.
///
/// A step is a move from a state that has another move left. It takes them all before it knows of
/// any solution, so a limit saves nothing.
#[derive(Clone, Debug)]
pub struct Frontier {
    problem: Problem,
    order: Order,
    /// The layers of the whole problem.
    layers: Arc<Layers>,
    most_bytes: usize,
}

impl Frontier {
    /// The memory that a count or a diagram may take for its states, unless told otherwise.
    pub const USUAL_MEMORY: usize = 1 << 30;
    /// The most entries that the search for an order looks at, which takes a fifth of a second.
    pub const MOST_EFFORT: u64 = 1 << 25;

    /// A solver for this problem, unless its frontier is so wide that the tables would pass 256 MiB.
    pub fn new(problem: &Problem) -> Result<Self, Unsupported> {
        Self::with_effort(problem, Self::MOST_EFFORT)
    }

    /// Like [`new`](Self::new), but looks at about this many entries at most to find an order.
    pub fn with_effort(problem: &Problem, effort: u64) -> Result<Self, Unsupported> {
        let (order, layers) = match Residue::new(problem, Scope::ALL) {
            Some(residue) => {
                let order = order::find(&residue, effort.min(Self::MOST_EFFORT));
                let layers = Layers::new(&residue, &order.items)?;
                (order, layers)
            }
            None => {
                let items = problem.primary_items().collect();
                (Order { items, is_final: true }, Layers::impassable())
            }
        };
        Ok(Self {
            problem: problem.clone(),
            order,
            layers: layers.into(),
            most_bytes: Self::USUAL_MEMORY,
        })
    }

    /// Sets the memory for states. Past it a count goes on more slowly, and a diagram is refused.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        // An index numbers the rows of a list with 32 bits.
        Self { most_bytes: (bytes as u64).min(32 << 30) as usize, ..self }
    }

    /// The primary items, in the order in which their options are decided.
    pub fn order(&self) -> &[ItemId] {
        &self.order.items
    }

    /// Whether more effort would have led to the same order.
    pub fn is_order_final(&self) -> bool {
        self.order.is_final
    }

    /// Starts a count of the whole problem.
    pub fn start(&self) -> Count {
        Count::new(self.layers.clone(), self.most_bytes)
    }

    /// Numbers the solutions in a scope. It halts as [`Halt::Unsupported`] if memory is short.
    pub fn diagram(&self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Result<Diagram, Halt> {
        Diagram::new(self.layers(scope)?, self.most_bytes, meter)
    }

    fn layers(&self, scope: Scope<'_>) -> Result<Arc<Layers>, Halt> {
        if scope == Scope::ALL {
            return Ok(self.layers.clone());
        }
        let layers = match Residue::new(&self.problem, scope) {
            Some(residue) => Layers::new(&residue, self.order()).or(Err(Halt::Unsupported))?,
            None => Layers::impassable(),
        };
        Ok(layers.into())
    }
}

impl Solver for Frontier {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let diagram = self.diagram(scope, meter)?;
        let mut number = BigUint::ZERO;
        while diagram.solution(number.clone()).is_some_and(|options| visit(&options).is_continue())
        {
            number += 1_u8;
        }
        Ok(())
    }

    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        self.total(scope, meter).up_to(limit)
    }

    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        let mut count = match self.layers(scope) {
            Ok(layers) => Count::new(layers, self.most_bytes),
            Err(halt) => return Total { count: BigUint::ZERO, ending: Ending::Halted(halt) },
        };
        let ending = loop {
            match count.advance(meter) {
                Ok(false) => {}
                Ok(true) => break Ending::Exhausted,
                Err(halt) => break Ending::Halted(halt),
            }
        };
        Total { count: count.found().clone(), ending }
    }
}
