//! The solver: its size limit, entering a scope, and the choice of vector level.

use std::collections::HashSet;

use fearless_simd::{Level, dispatch, prelude::*};
use sudex_cover::{
    Halt, Meter, OptionId, Problem, Scope, Solver, Tally, Total, Unsupported, Visitor,
};

use crate::bounded::Bounded;
use crate::collector::{Collector, Stop};
use crate::conflicts::Conflicts;
use crate::exact::Descent;
use crate::frame::Frame;
use crate::line::{self, LANES, Line};

/// The largest matrix. Under it, an item's count and its lane also fit in one 32-bit key.
const MOST_BYTES: u64 = 64 << 20;

/// The bitset solver. It handles colours and multiplicities, and is the fastest solver on all but
/// large sparse problems.
///
/// [`count`](Solver::count) remembers the totals of subproblems that recur, so on tilings and the
/// like it takes far less time than visiting every solution. It charges their steps again, whereas
/// [`total`](Solver::total) does not.
#[derive(Clone, Debug)]
pub struct Bitset {
    level: Level,
    conflicts: Conflicts,
    method: Method,
    /// Whether some item has fewer options than it needs.
    hopeless: bool,
    solution: Vec<OptionId>,
    /// Scratch: the options that the scope has forced so far.
    forced: Vec<Line>,
}

#[derive(Clone, Debug)]
enum Method {
    Exact(Box<Frame>),
    Bounded(Box<Bounded>),
}

impl Bitset {
    /// A solver for this problem, unless its [matrix](Self::matrix_bytes) would pass 64 MiB.
    pub fn new(problem: &Problem) -> Result<Self, Unsupported> {
        Self::at_level(problem, Level::new())
    }

    fn at_level(problem: &Problem, level: Level) -> Result<Self, Unsupported> {
        let bytes = Self::matrix_bytes(problem);
        if bytes > MOST_BYTES {
            return Err(Unsupported::TooLarge { bytes, limit: MOST_BYTES });
        }
        let conflicts = Conflicts::new(problem);
        let method = if problem.has_multiplicities() {
            Method::Bounded(Box::new(Bounded::new(&conflicts)))
        } else {
            let mut root = Box::<Frame>::default();
            root.rebuild(&conflicts, conflicts.options.iter().copied());
            Method::Exact(root)
        };
        let lacks_options = |item| {
            problem
                .bounds(item)
                .is_some_and(|b| problem.options_with(item).len() < b.lower as usize)
        };
        Ok(Self {
            level,
            conflicts,
            method,
            hopeless: problem.items().any(lacks_options),
            solution: Vec::new(),
            forced: vec![Line::ZERO; line::lines_for(problem.options().len())],
        })
    }

    /// The size of a problem's matrix: a bitset of options for each item and each of its colours,
    /// and with multiplicities a state for each option. A solver takes a small multiple of this.
    pub fn matrix_bytes(problem: &Problem) -> u64 {
        let options = problem.options().len() as u64;
        let width = line::lines_for(options as usize) as u64;
        let blocks = problem.items().len().div_ceil(LANES) as u64;
        let mut lines = blocks * LANES as u64 * width;
        if problem.has_colours() {
            let entries = problem.options().flat_map(|option| problem.entries(option));
            let coloured: HashSet<_> = entries.filter(|entry| entry.colour.is_some()).collect();
            lines += coloured.len() as u64 * width;
        }
        if problem.has_multiplicities() {
            lines += options * (width + blocks);
        }
        lines * size_of::<Line>() as u64
    }

    /// Like [`total`](Solver::total), and also tells how many steps its memory spared, modulo 2^64.
    pub fn total_and_spared(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> (Total, u64) {
        // The work must not depend on earlier searches, nor later ones on steps that have wrapped.
        self.forget();
        let mut collector = Collector { spared: Some(0), ..Collector::new(u64::MAX, meter) };
        let searched = self.pursue(scope, &mut collector);
        self.forget();
        (
            Tally::of(collector.count, collector.limit, searched).into(),
            collector.spared.unwrap_or(0),
        )
    }

    /// The options among which a search of the scope makes its first guess, in the
    /// order in which it tries them. Its solutions come in the order of the ones that they hold.
    ///
    /// There are none if it never guesses. `None` means that the problem has multiplicities, where a
    /// guess also excludes options. The forced options must be distinct.
    pub fn first_guesses(&mut self, scope: Scope<'_>) -> Option<Vec<OptionId>> {
        let Self { level, conflicts, method: Method::Exact(root), solution, .. } = self else {
            return None;
        };
        solution.clear();
        let meter = &mut Meter::default();
        let collector = &mut Collector::new(u64::MAX, meter);
        dispatch!(*level, simd => {
            if let Some(open) = root.enter(simd, conflicts, scope.forced, scope.excluded) {
                let width = root.matrix.width;
                let mut descent = Descent { simd, conflicts, collector, solution, scans: 0 };
                let _cannot_stop = descent.descend(root, width, open);
            }
        });
        Some(root.candidates.iter().map(|&option| OptionId::new(option as usize)).collect())
    }

    fn forget(&mut self) {
        match &mut self.method {
            Method::Exact(root) => root.forget(),
            Method::Bounded(search) => search.forget(),
        }
    }

    fn pursue(
        &mut self,
        scope: Scope<'_>,
        collector: &mut Collector<'_, '_, '_>,
    ) -> Result<(), Halt> {
        if self.hopeless {
            return Ok(());
        }
        self.solution.clear();
        self.forced.fill(Line::ZERO);
        for &option in scope.forced {
            if !line::contains(&self.forced, option.index()) {
                line::insert(&mut self.forced, option.index());
                self.solution.push(option);
            }
        }
        match dispatch!(self.level, simd => self.run(simd, scope.excluded, collector)) {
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
        collector: &mut Collector<'_, '_, '_>,
    ) -> Result<(), Stop> {
        let Self { conflicts, method, solution, .. } = self;
        match method {
            Method::Exact(root) => match root.enter(simd, conflicts, solution, excluded) {
                Some(open) => {
                    Descent { simd, conflicts, collector, solution, scans: 0 }.run(root, open, None)
                }
                None => Ok(()),
            },
            Method::Bounded(search) => match search.enter(simd, conflicts, solution, excluded) {
                true => search.run(simd, conflicts, solution, collector),
                false => Ok(()),
            },
        }
    }
}

impl Solver for Bitset {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.pursue(
            scope,
            &mut Collector { visitor: Some(visit), ..Collector::new(u64::MAX, meter) },
        )
    }

    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        let mut collector = Collector::new(limit, meter);
        let searched = self.pursue(scope, &mut collector);
        Tally::of(collector.count, collector.limit, searched)
    }

    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        self.total_and_spared(scope, meter).0
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use sudex_cover::Budget;

    use super::*;

    /// Every level that this machine has.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let lower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let lower: [Option<Level>; 0] = [];
        [best, Level::baseline()].into_iter().chain(lower.into_iter().flatten()).collect()
    }

    /// Arrays of this size in which each row and each column has each symbol `times` times.
    fn latin(size: usize, times: u32) -> Problem {
        let mut builder = Problem::builder();
        let symbols = size / times as usize;
        for (line, other) in (0..size * size).map(|index| (index / size, index % size)) {
            builder.primary(format!("{line},{other}")).unwrap();
            for kind in ["r", "c"].into_iter().filter(|_| other < symbols) {
                builder.primary_within(format!("{kind}{line}={other}"), times..=times).unwrap();
            }
        }
        for (row, column) in (0..size * size).map(|index| (index / size, index % size)) {
            for symbol in 0..symbols {
                let names = format!("{row},{column} r{row}={symbol} c{column}={symbol}");
                builder.option(names.split(' ')).unwrap();
            }
        }
        builder.build()
    }

    /// The sizes give one line of options, two and many, and the largest has many open items.
    #[test]
    fn every_level_finds_the_same_solutions_in_the_same_steps() {
        for (size, times) in [(4, 1), (9, 1), (17, 1), (4, 2), (12, 3)] {
            let problem = latin(size, times);
            let run = |level| {
                let mut solver = Bitset::at_level(&problem, level).unwrap();
                let mut solutions = Vec::new();
                let mut meter = Meter::new(Budget::steps(1500));
                let searched = solver.search(Scope::ALL, &mut meter, &mut |solution| {
                    solutions.push(solution.to_vec());
                    ControlFlow::Continue(())
                });
                let collector =
                    solver.count(Scope::ALL, u64::MAX, &mut Meter::new(Budget::steps(1500)));
                assert_eq!(collector, Tally::of(solutions.len() as u64, u64::MAX, searched));
                (solutions, meter.spent())
            };
            let runs: Vec<_> = levels().into_iter().map(run).collect();
            assert!(runs.iter().all(|run| *run == runs[0]), "{size}x{size}");
            assert!(runs[0].0.iter().all(|solution| problem.check(solution).is_ok()));
            match (size, times) {
                (4, 1) => assert_eq!(runs[0].0.len(), 576),
                (4, 2) => assert_eq!(runs[0].0.len(), 90),
                _ => assert!(runs[0].0.len() > 100, "{size}x{size}"),
            }
        }
    }
}
