//! Which searches for one solution are run side by side.

use std::fmt;

use sudex_cover::SeededRng;
use sudex_cover::{Halt, Meter, OptionId};

use crate::Matrix;
use crate::restarts::Preference::{self, LeftOver, Likely, Random, Scarce};
use crate::restarts::Restarts;
use crate::state::State;
use crate::sweep::Sweep;

/// The first search has this many turns to itself.
const SOLO_ROUNDS: u64 = 8;
/// The options whose rivals are counted, to tell a packing from other problems.
const SAMPLES: usize = 16;
/// The mean items of an option, and options of an item, from which they count as many.
const MANY_ITEMS: usize = 12;
const MANY_OPTIONS: usize = 200;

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
    methods: &'static [Method],
    searchers: Vec<Box<dyn Searcher + 'a>>,
    rounds: u64,
}

impl<'a> Portfolio<'a> {
    /// `None` if deduction alone shows that there is no solution.
    pub fn new(matrix: &'a Matrix, seed: u64) -> Option<Self> {
        let root = State::new(matrix).ok()?;
        Some(Self { root, seed, methods: methods_for(matrix), searchers: Vec::new(), rounds: 0 })
    }

    /// The searches that are due a turn.
    pub fn searchers(&mut self) -> &mut [Box<dyn Searcher + 'a>] {
        let runs: u64 = self.searchers.iter().map(|searcher| searcher.runs()).sum();
        let wanted = (1 + runs.isqrt() as usize / 4).min(self.root.matrix.most_searches());
        for place in self.searchers.len()..wanted.max(if self.rounds < SOLO_ROUNDS { 1 } else { 2 })
        {
            let rng = SeededRng::new(self.seed, place as u64);
            self.searchers.push(match self.methods[place % self.methods.len()] {
                Method::Restart(preference) => Box::new(Restarts::new(&self.root, preference, rng)),
                Method::Sweep => Box::new(Sweep::new(self.root.matrix, rng)),
            });
        }
        self.rounds += 1;
        &mut self.searchers
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Restart(Preference),
    Sweep,
}

/// The methods in the order in which they join, over and over. A poor guess here costs time only.
fn methods_for(matrix: &Matrix) -> &'static [Method] {
    use Method::Restart as R;
    let entries = matrix.primaries.total();
    let items = matrix.bounds.len() as u32;
    let options_of = |item| matrix.columns[item].iter().map(|it| it.bits.count_ones()).sum::<u32>();
    if !is_packing(matrix) {
        // Beliefs have nothing to go on where all items look alike, as in a block design.
        if (1..items).all(|item| options_of(item) == options_of(0)) {
            &[R(Scarce), R(Scarce), R(Likely), R(Random)]
        } else {
            &[R(Likely), R(Scarce), R(Likely), R(Random), R(Scarce), R(LeftOver)]
        }
    } else if entries >= MANY_ITEMS * matrix.ids.len() && Sweep::suits(matrix) {
        &[
            Method::Sweep,
            R(Scarce),
            Method::Sweep,
            Method::Sweep,
            Method::Sweep,
            R(LeftOver),
            Method::Sweep,
        ]
    } else if entries >= MANY_OPTIONS * items as usize {
        &[R(LeftOver), R(Scarce), R(LeftOver), R(Random), R(LeftOver), R(Likely)]
    } else {
        &[R(Scarce), R(Likely), R(Scarce), R(Random), R(LeftOver)]
    }
}

/// Whether options that share an item often share more, as overlapping pieces do.
fn is_packing(matrix: &Matrix) -> bool {
    let options = matrix.ids.len();
    let mut meetings = 0;
    let mut rivals = 0;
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
