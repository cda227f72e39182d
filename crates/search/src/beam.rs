//! Telling which of several sets of roots is cheapest to search, by following a sample of each tree.
//!
//! A random probe nearly always dies early, and so says little of the depths where a tiling's work
//! lies. A *beam* goes down one depth at a time, and draws its next nodes evenly from the children
//! of all that it holds. Those that die make room for those that go on.

use sudex_bitset::Bitset;
use sudex_cover::{OptionId, Problem, Scope, SeededRng};

use crate::plan::Root;

/// A beam that looks at so many nodes in all holds this many times fewer at each depth, at first.
const USUAL_DEPTH: f64 = 8.0;
/// The first set is kept unless another looks this much cheaper, which is beyond the usual error.
const MARGIN: f64 = 0.85;

pub(crate) struct Beam {
    guide: Bitset,
    rng: SeededRng,
    /// How many times its width the last beam looked at.
    depth: f64,
}

/// A node of the search, below the root of this index.
struct Node {
    root: usize,
    forced: Vec<OptionId>,
}

impl Beam {
    /// `None` if `bitset` cannot tell what a search of the problem would guess.
    pub(crate) fn new(problem: &Problem) -> Option<Self> {
        let guide = (!problem.has_multiplicities()).then(|| Bitset::new(problem).ok())??;
        Some(Self { guide, rng: SeededRng::new(0, 0), depth: USUAL_DEPTH })
    }

    /// The index of the cheapest set, by looking at about this many nodes. Each round drops the
    /// dearer half of the sets, and looks closer at the rest.
    pub(crate) fn cheapest(&mut self, sets: &[&[Root]], looks: f64) -> usize {
        let rounds = sets.len().next_power_of_two().ilog2();
        // A set's index, and its predictions so far, each times the looks that it took.
        let mut contenders: Vec<_> = (0..sets.len()).map(|index| (index, 0.0)).collect();
        while contenders.len() > 1 {
            let looks = looks / f64::from(rounds) / contenders.len() as f64;
            for (index, sum) in &mut contenders {
                let bias = if *index == 0 { MARGIN } else { 1.0 };
                *sum += bias * looks * self.nodes(sets[*index], looks);
            }
            contenders.sort_by(|one, other| one.1.total_cmp(&other.1));
            contenders.truncate(contenders.len().div_ceil(2));
        }
        contenders.first().map_or(0, |&(index, _)| index)
    }

    /// About how many nodes lie below the roots, by looking at about this many.
    pub(crate) fn nodes(&mut self, roots: &[Root], looks: f64) -> f64 {
        let width = (looks / self.depth).ceil() as usize;
        // A root of less weight has symmetry left, some of which will be used.
        let heaviest = roots.iter().map(|root| root.weight).max().unwrap_or(1) as f64;
        let share = |node: &Node| (roots[node.root].weight as f64 / heaviest).sqrt();
        let top = |(root, it): (usize, &Root)| Node { root, forced: it.forced.clone() };
        let mut beam: Vec<_> = roots.iter().enumerate().map(top).collect();
        // How many nodes each of the beam stands for.
        let mut weight = 1.0;
        let mut nodes = 0.0;
        let mut looked = 0;
        while !beam.is_empty() {
            nodes += weight * beam.iter().map(share).sum::<f64>();
            looked += beam.len();
            let mut children = Vec::new();
            for node in &beam {
                let scope = Scope { forced: &node.forced, excluded: &roots[node.root].excluded };
                let guesses = self.guide.first_guesses(scope).into_iter().flatten();
                children.extend(guesses.map(|guess| (node, guess)));
            }
            let kept = width.min(children.len());
            let offset = self.rng.below(children.len());
            let child = |index: usize| {
                let (parent, guess) = children[(index * children.len() + offset) / kept];
                Node { root: parent.root, forced: [&parent.forced[..], &[guess]].concat() }
            };
            weight *= children.len() as f64 / kept as f64;
            beam = (0..kept).map(child).collect();
        }
        self.depth = (looked as f64 / width as f64).max(1.0);
        nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rooks on a square board. The options of the first row come first.
    fn rooks(size: usize) -> Problem {
        let mut builder = Problem::builder();
        for name in (0..size).flat_map(|line| [format!("r{line}"), format!("c{line}")]) {
            builder.primary(name).unwrap();
        }
        for square in 0..size * size {
            builder.option([format!("r{}", square / size), format!("c{}", square % size)]).unwrap();
        }
        builder.build()
    }

    fn below(options: &[usize]) -> Vec<Root> {
        let root = |&option| Root { forced: vec![OptionId::new(option)], ..Root::whole(1.0) };
        options.iter().map(root).collect()
    }

    #[test]
    fn a_narrow_beam_is_exact_on_an_even_tree() {
        let nodes = Beam::new(&rooks(7)).unwrap().nodes(&below(&[0]), 40.0);
        assert_eq!(nodes.round(), f64::from(1 + 6 + 30 + 120 + 360 + 720));
    }

    #[test]
    fn the_smallest_tree_wins_and_the_first_wins_a_tie() {
        let mut beam = Beam::new(&rooks(7)).unwrap();
        let [three, two, other_two, one] = [&[0, 1, 2][..], &[0, 1], &[2, 3], &[4]].map(below);
        assert_eq!(beam.cheapest(&[&three, &two, &one, &other_two, &three], 1000.0), 2);
        assert_eq!(beam.cheapest(&[&two, &other_two, &three], 1000.0), 0);
    }
}
