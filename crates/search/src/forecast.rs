//! Predicting what a count will find and take, whichever solver `auto` gives it to.

use serde::Serialize;
use sudex_cells::Cursor;
use sudex_cover::{Meter, Problem};
use sudex_frontier::Frontier;

use crate::auto::{RECURRING_SHARING, SearchCost, Trial, is_futile};
use crate::probes::Probes;
use crate::summary::SUMMARY_VERSION;
use crate::{Engine, Mean};

/// The work that a frontier count may do: about a third of a second.
const MOST_WORK: u64 = 1 << 23;
/// With fewer probes than this ending in a solution, their estimated number is doubtful.
const FEW_HITS: u64 = 10;

/// A prediction of [`Search::total`](crate::Search::total), made in about a second. It serialises as
/// `--summary` writes it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    version: u32,
    /// The seed of the random probes.
    pub seed: u64,
    /// The probes made.
    pub probes: u64,
    /// Those that ended in a solution.
    pub hits: u64,
    /// The name of the solver that is likely to answer.
    pub solver: String,
    /// The solutions. They are exact if a frontier count finished within the time.
    pub solutions: Mean,
    /// The nodes of the solver's search tree, or the work of its frontier count in states.
    pub nodes: Mean,
    /// Its steps. If a frontier count did not finish, both figures are rough guesses with an
    /// infinite error.
    pub steps: Mean,
    /// Whether so few probes reached a solution that `solutions` means little.
    #[serde(skip)]
    pub is_doubtful: bool,
}

impl Forecast {
    /// Makes this many probes, or else about a second's worth. The same seed gives the same forecast.
    pub fn of(problem: &Problem, probes: Option<u64>, seed: u64) -> Self {
        let probes = probes.unwrap_or_else(|| Probes::usual_number(problem));
        let Probes { probes, hits, nodes, steps, solutions } =
            Probes::make(&mut Cursor::new(problem), probes, seed);
        let mut forecast = Self {
            version: SUMMARY_VERSION,
            seed,
            probes,
            hits,
            solver: Engine::best_for(problem).name().into(),
            solutions,
            nodes,
            steps,
            is_doubtful: hits < FEW_HITS.min(probes) && steps.value > 0.0,
        };
        if Trial::of(&Engine::best_for(problem), problem, true) != Trial::Finished {
            forecast.try_frontier(problem);
        }
        forecast
    }

    fn try_frontier(&mut self, problem: &Problem) -> Option<()> {
        let cost = SearchCost::new(problem, self.steps.value as u64).credited();
        let effort =
            cost.effort(problem).filter(|_| (problem.entry_count() as u64) < MOST_WORK / 8)?;
        let mut count = Frontier::with_effort(problem, effort.min(MOST_WORK)).ok()?.start();
        let mut meter = Meter::default();
        let mut is_finished = false;
        while !is_finished && count.work() < MOST_WORK && cost.allows(&count) && !is_futile(&count)
        {
            is_finished = count.advance(&mut meter).ok()?;
        }
        let (scale, error) = if is_finished {
            self.solutions = Mean { value: count.found().to_string().parse().ok()?, error: 0.0 };
            self.is_doubtful = false;
            (1.0, 0.0)
        } else if count.sharing() >= RECURRING_SHARING && cost.allows(&count) {
            (1.0 + (count.rows() * count.layers_left()) as f64 / count.work() as f64, f64::INFINITY)
        } else {
            return None;
        };
        self.nodes = Mean { value: scale * count.work() as f64, error };
        self.steps = Mean { value: scale * meter.spent() as f64, error };
        self.solver = Engine::frontier().name().into();
        Some(())
    }
}
