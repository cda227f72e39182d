//! Predicting the size of a search by Knuth's random probes.
//!
//! A probe walks from the root to a leaf, choosing at random. A node reached through branches of
//! 3, 2 and 4 ways stands for 24 like it, which makes the expected totals exactly the true ones.

use sudex_cells::{Cursor, Outlook};
use sudex_cover::{OptionId, Problem, SeededRng};

/// A prediction of a whole search that always branches on the item with the fewest options.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probes {
    /// The probes made.
    pub probes: u64,
    /// Those that ended in a solution. With few, `solutions` means little.
    pub hits: u64,
    /// The nodes of the search tree, forced moves included.
    pub nodes: Mean,
    /// The steps, as a budget counts them.
    pub steps: Mean,
    /// The solutions.
    pub solutions: Mean,
}

/// The average of some probes. Either figure is infinite if it is beyond the range of `f64`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// The average.
    pub value: f64,
    /// Its standard error. On a lopsided tree, both tend to be too low.
    pub error: f64,
}

impl Probes {
    /// A number of probes that takes about a second on this problem.
    pub(crate) fn usual_number(problem: &Problem) -> u64 {
        let entries = problem.entry_count() as u64;
        // A probe touches about every entry, and each costs more once they outgrow the caches.
        let slowdown = (1 + entries / 50_000).min(16);
        (100_000_000 / slowdown / (entries + 1000)).max(4)
    }

    /// The steps by a few probes, which take about a millisecond. Leaves the cursor where it was.
    pub(crate) fn rough_steps(problem: &Problem, cursor: &mut Cursor) -> f64 {
        let probes = (200_000 / (problem.entry_count() as u64 + 1)).clamp(1, 32);
        Self::make(cursor, probes, 0).steps.value
    }

    /// Makes this many probes, and at least one. Leaves the cursor where it was.
    pub(crate) fn make(cursor: &mut Cursor, probes: u64, seed: u64) -> Self {
        let root = cursor.mark();
        let mut rng = SeededRng::new(seed, 0);
        let mut options = Vec::new();
        let mut moments = [Moments::default(); 3];
        let mut hits = 0;
        for _ in 0..probes.max(1) {
            let figures @ [.., solutions] = probe(cursor, &mut rng, &mut options);
            moments.iter_mut().zip(figures).for_each(|(moments, figure)| moments.add(figure));
            hits += u64::from(solutions > 0.0);
            cursor.rewind(root);
        }
        let [nodes, steps, solutions] = moments.map(Moments::mean);
        Self { probes: probes.max(1), hits, nodes, steps, solutions }
    }
}

/// The nodes, steps and solutions of a tree in which every path is like one random path.
fn probe(cursor: &mut Cursor, rng: &mut SeededRng, options: &mut Vec<OptionId>) -> [f64; 3] {
    let mut width = 1.0;
    let mut nodes = 1.0;
    loop {
        let ways = match cursor.look(options) {
            Outlook::Ways(ways) => ways,
            // Each guess adds one leaf to a tree.
            Outlook::Solved => return [nodes, width - 1.0, width],
            Outlook::DeadEnd => return [nodes, width - 1.0, 0.0],
        };
        width *= ways as f64;
        nodes += width;
        let way = rng.below(ways);
        options[..way].iter().for_each(|&option| cursor.exclude(option));
        if let Some(&option) = options.get(way) {
            cursor.take(option);
        }
    }
}

/// Welford's running mean and sum of squared deviations.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, sample: f64) {
        let deviation = sample - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.squares += deviation * (sample - self.mean);
    }

    fn mean(self) -> Mean {
        // Infinite samples turn into NaN on the way.
        let settle = |figure: f64| if figure.is_nan() { f64::INFINITY } else { figure };
        let variance = self.squares / (self.count - 1.0).max(1.0);
        Mean { value: settle(self.mean), error: settle((variance / self.count).sqrt()) }
    }
}
