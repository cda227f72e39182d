//! Which searches for one solution are run side by side.

use std::fmt;

use sudex_board::SeededRng;
use sudex_cover::{Halt, Meter, OptionId};

use crate::Matrix;
use crate::restarts::Preference::{LeftOver, Likely, Random, Scarce};
use crate::restarts::Restarts;
use crate::state::State;

/// The options whose rivals are counted, to tell a packing from other problems.
const SAMPLES: usize = 16;

/// How a turn of a search for one solution ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The search needs another turn.
    Paused,
    /// These options are a solution.
    Found(Vec<OptionId>),
    /// The search has proved that there is none.
    NoSolution,
}

/// A search for one solution.
pub trait Searcher: Send + fmt::Debug {
    /// Takes a turn. After anything but [`Outcome::Paused`], the search is over.
    fn advance(&mut self, meter: &mut Meter<'_>) -> Result<Outcome, Halt>;

    /// How often it has started from the root.
    fn runs(&self) -> u64;
}

/// Searches of several kinds, each with a random stream of its own. It starts with those that suit
/// the problem best, and adds more as their runs fail, so that a hard problem can use many cores.
#[derive(Debug)]
pub struct Portfolio<'a> {
    root: State<'a>,
    seed: u64,
    is_packing: bool,
    searchers: Vec<Box<dyn Searcher + 'a>>,
}

impl<'a> Portfolio<'a> {
    /// `None` if deduction alone shows that there is no solution.
    pub fn new(matrix: &'a Matrix, seed: u64) -> Option<Self> {
        let root = State::new(matrix).ok()?;
        Some(Self { root, seed, is_packing: is_packing(matrix), searchers: Vec::new() })
    }

    /// The searches that are due a turn.
    pub fn searchers(&mut self) -> &mut [Box<dyn Searcher + 'a>] {
        let runs: u64 = self.searchers.iter().map(|searcher| searcher.runs()).sum();
        let wanted = (2 + runs.isqrt() as usize / 4).min(self.root.matrix.most_searches());
        let order = if self.is_packing {
            [Scarce, LeftOver, Scarce, Random, LeftOver, Likely]
        } else {
            [Likely, Scarce, Likely, Random, Scarce, LeftOver]
        };
        for place in self.searchers.len()..wanted {
            let rng = SeededRng::new(self.seed, place as u64);
            self.searchers.push(Box::new(Restarts::new(
                &self.root,
                order[place % order.len()],
                rng,
            )));
        }
        &mut self.searchers
    }
}

/// Whether options that share an item often share more, as overlapping pieces do.
fn is_packing(matrix: &Matrix) -> bool {
    let (options, mut meetings, mut rivals) = (matrix.ids.len(), 0, 0);
    for option in (0..options).step_by(options / SAMPLES + 1) {
        let mut met = vec![0u64; options.div_ceil(64)];
        for word in matrix.primaries[option as u32].iter().flat_map(|&item| &matrix.columns[item]) {
            let others = word.options().filter(|&other| other as usize != option).count();
            meetings += others;
            met[word.index as usize] |= word.bits;
        }
        rivals += met.iter().map(|word| word.count_ones() as usize).sum::<usize>() - 1;
    }
    10 * meetings > 11 * rivals
}
