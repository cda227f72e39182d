//! The solver: its size limit, entering a scope, and the choice of vector level.

use std::collections::HashSet;

use fearless_simd::{Level, dispatch, prelude::*};
use sudex_cover::{Halt, Meter, OptionId, Problem, Scope, Solver, Tally, Unsupported, Visitor};

use crate::bounded::Bounded;
use crate::exact::{Frame, Search};
use crate::goal::{Goal, Stop};
use crate::line::{self, LANES, Line};
use crate::matrix::refill;
use crate::rules::Rules;

/// The largest matrix. Under it, an item's count and its lane also fit in one 32-bit key.
const MOST_BYTES: u64 = 64 << 20;

/// The bitset solver. It handles colours and multiplicities, and is the fastest solver on all but
/// large sparse problems.
///
/// [`count`](Solver::count) remembers the totals of subproblems that recur, so on tilings and the
/// like it takes far less time than visiting every solution.
#[derive(Clone, Debug)]
pub struct Bitset {
    level: Level,
    rules: Rules,
    root: Frame,
    /// Present if the problem has multiplicities.
    bounded: Option<Bounded>,
    /// Whether some item has fewer options than it needs.
    hopeless: bool,
    solution: Vec<OptionId>,
    /// Scratch: the options that the scope has forced so far.
    forced: Vec<Line>,
}

impl Bitset {
    /// A solver for this problem, unless its [matrix](Self::matrix_bytes) would pass 64 MiB.
    pub fn new(problem: &Problem) -> Result<Self, Unsupported> {
        Self::at_level(problem, Level::new())
    }

    pub(crate) fn at_level(problem: &Problem, level: Level) -> Result<Self, Unsupported> {
        let bytes = Self::matrix_bytes(problem);
        if bytes > MOST_BYTES {
            return Err(Unsupported::TooLarge { bytes, limit: MOST_BYTES });
        }
        let rules = Rules::new(problem);
        let mut root = Frame::default();
        root.matrix.rebuild(&rules, rules.options.iter().copied());
        root.adopt(&rules);
        let lacks_options = |item| {
            problem
                .bounds(item)
                .is_some_and(|b| problem.options_with(item).len() < b.lower as usize)
        };
        Ok(Self {
            level,
            rules,
            root,
            bounded: problem.has_multiplicities().then(Bounded::default),
            hopeless: problem.items().any(lacks_options),
            solution: Vec::new(),
            forced: Vec::new(),
        })
    }

    /// The size of a problem's matrix: a bitset of options for each item and each of its colours,
    /// and with multiplicities one for each option that a solution could have. A solver takes a
    /// small multiple of this.
    pub fn matrix_bytes(problem: &Problem) -> u64 {
        let options = problem.options().len() as u64;
        let mut sets = problem.items().len().next_multiple_of(LANES) as u64;
        if problem.has_colours() {
            let entries = problem.options().flat_map(|option| problem.entries(option));
            sets += entries.filter(|e| e.colour.is_some()).collect::<HashSet<_>>().len() as u64;
        }
        if problem.has_multiplicities() {
            let bounds = problem.items().filter_map(|item| problem.bounds(item));
            sets += bounds.map(|bounds| u64::from(bounds.upper)).sum::<u64>().min(options);
        }
        sets * (line::lines_for(options as usize) * size_of::<Line>()) as u64
    }

    fn pursue(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        goal: &mut Goal<'_, '_>,
    ) -> Result<(), Halt> {
        if self.hopeless {
            return Ok(());
        }
        self.solution.clear();
        refill(&mut self.forced, self.root.matrix.width, Line::ZERO);
        for &option in scope.forced {
            if !line::contains(&self.forced, option.index()) {
                line::insert(&mut self.forced, option.index());
                self.solution.push(option);
            }
        }
        match dispatch!(self.level, simd => self.run(simd, scope.excluded, meter, goal)) {
            Ok(()) | Err(Stop::Satisfied) => Ok(()),
            Err(Stop::Halted(halt)) => Err(halt),
        }
    }

    /// Searches from the forced options, which are in `self.solution`.
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        excluded: &[OptionId],
        meter: &mut Meter<'_>,
        goal: &mut Goal<'_, '_>,
    ) -> Result<(), Stop> {
        let Self { rules, root, bounded, solution, .. } = self;
        let Some(bounded) = bounded else {
            let Some(open) = root.enter(simd, rules, solution, excluded) else { return Ok(()) };
            return Search { simd, rules, meter, goal, solution, scans: 0 }.run(root, open, None);
        };
        if !bounded.enter(simd, (rules, &root.matrix), solution, excluded) {
            return Ok(());
        }
        bounded.run(simd, (rules, &root.matrix), solution, meter, goal)
    }
}

impl Solver for Bitset {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.pursue(scope, meter, &mut Goal { count: 0, limit: u64::MAX, visitor: Some(visit) })
    }

    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        let mut goal = Goal { count: 0, limit: limit.max(1), visitor: None };
        let searched = self.pursue(scope, meter, &mut goal);
        Tally::of(goal.count, goal.limit, searched)
    }
}
