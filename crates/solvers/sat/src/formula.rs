//! The SAT library, behind the few constraints that the encoding needs.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};
use sudex_board::{Halt, Meter};

pub(crate) struct Formula {
    solver: batsat::Solver<Brake>,
    clause: Vec<Lit>,
    truth: Lit,
}

impl Formula {
    pub(crate) fn new() -> Self {
        let mut solver = batsat::Solver::new(SolverOpts::default(), Brake::default());
        let truth = Lit::new(solver.new_var_default(), true);
        let mut clause = vec![truth];
        solver.add_clause_reuse(&mut clause);
        Self { solver, clause, truth }
    }

    /// A literal that is always true.
    pub(crate) fn truth(&self) -> Lit {
        self.truth
    }

    pub(crate) fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub(crate) fn at_least_one(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        // The solver remembers a contradiction, and reports it when asked to solve.
        self.solver.add_clause_reuse(&mut self.clause);
    }

    pub(crate) fn exactly_one(&mut self, literals: &[Lit]) {
        self.at_least_one(literals.iter().copied());
        self.at_most_one(literals);
    }

    pub(crate) fn at_most_one(&mut self, literals: &[Lit]) {
        for (index, &first) in literals.iter().enumerate() {
            literals[..index].iter().for_each(|&second| self.at_least_one([!first, !second]));
        }
    }

    /// Allows at most one of the literals, and returns one that is true when any of them is.
    pub(crate) fn exactly_one_or_none(&mut self, literals: &mut Vec<Lit>) -> Lit {
        if let [only] = literals[..] {
            return only;
        }
        let any = self.variable();
        literals.push(!any);
        self.exactly_one(literals);
        any
    }

    /// Requires `count` of a few literals, unless that takes more than `most_clauses`: every
    /// subset that leaves out fewer than `count` of them must hold a true one.
    pub(crate) fn at_least(&mut self, count: usize, literals: &[Lit], most_clauses: usize) {
        let subset_size = (literals.len() + 1).saturating_sub(count);
        if choose(literals.len(), subset_size) > most_clauses {
            return;
        }
        for subset in
            (0u32..1 << literals.len()).filter(|subset| subset.count_ones() as usize == subset_size)
        {
            let members = literals.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            self.at_least_one(members.map(|(_, &literal)| literal));
        }
    }

    /// Looks for a model, and says whether there is one.
    pub(crate) fn solve(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        let brake = self.solver.cb().clone();
        let mut metering = Metering { meter, brake: &brake, levels: 0 };
        let answer = self.solver.solve_limited_th(&mut metering, &[]);
        brake.0.get().map_or(Ok(answer == lbool::TRUE), Err)
    }

    /// Whether a literal is true in the last model.
    pub(crate) fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}

fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1))
}

/// Stops the solver once the meter has refused a step.
#[derive(Clone, Default)]
struct Brake(Rc<Cell<Option<Halt>>>);

impl Callbacks for Brake {
    fn stop(&self) -> bool {
        self.0.get().is_some()
    }
}

/// A theory that asserts nothing: it is the library's only hook that hears of each decision.
struct Metering<'a, 'm> {
    meter: &'a mut Meter<'m>,
    brake: &'a Brake,
    levels: usize,
}

impl Theory for Metering<'_, '_> {
    fn create_level(&mut self) {
        self.levels += 1;
        if let Err(halt) = self.meter.step() {
            self.brake.0.set(Some(halt));
        }
    }

    fn pop_levels(&mut self, count: usize) {
        self.levels -= count;
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn final_check(&mut self, _: &mut TheoryArg<'_>) {}

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory propagates nothing")
    }
}
