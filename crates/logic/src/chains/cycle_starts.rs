//! Which candidates could lie on a cycle that removes something.
//!
//! Every node of a cycle has a strong link, which leaves so few that a set of them fits one word. A
//! search on those words is some ten times as quick as a trail. It does not ask whether a walk meets
//! a candidate twice, so it may keep too many starts, and never too few.

use super::linear::strong_links;
use super::screen::Failure;
use super::trail::Inferences;
use crate::geometry::{Candidate, Constraint, peers};
use crate::marks::Marks;
use crate::sets::Mask;

/// A set of nodes, by their indices.
type Nodes = u128;
const MOST_NODES: usize = Nodes::BITS as usize;

/// For each node, the nodes of the shortest walk that reaches it, both ends included.
type Lengths = [u8; MOST_NODES];
const UNREACHED: u8 = u8::MAX;

/// The starts in ascending order, each with the fewest nodes that such a cycle through it can have.
/// `usable` has the candidates with a strong link, and a cycle removes one of the `failures`.
pub(super) fn find(
    marks: &Marks,
    usable: &Marks,
    rules: Inferences,
    failures: &[Failure],
    longest: u32,
) -> Vec<(Candidate, u32)> {
    let candidates = Vec::from_iter(usable.candidates(marks.empty, Mask::ALL));
    if candidates.len() > MOST_NODES {
        return candidates.into_iter().map(|start| (start, 0)).collect();
    }
    let mut index_of = [0u8; 729];
    (0..).zip(&candidates).for_each(|(index, of)| index_of[of.index()] = index);
    let graph = Graph::new(marks, rules, &candidates, &index_of);

    let core = graph.core(candidates.len());
    if core == 0 {
        return Vec::new();
    }

    // What a cycle removes sees one of its nodes that is off, and one of that digit that is on.
    let mut mates = [0; MOST_NODES];
    for Failure { candidate: Candidate { cell, digit }, .. } in failures {
        let seen = Candidate::each(*digit, peers(*cell) & usable.places(*digit));
        let seen: Nodes = seen.fold(0, |nodes, of| nodes | 1 << index_of[of.index()]) & core;
        members(seen).for_each(|node| mates[node] |= seen & !(1 << node));
    }
    let mut fewest = [u32::MAX; MOST_NODES];
    for node in members(core) {
        if mates[node] == 0 {
            continue;
        }
        let there = walk(node, [&graph.partners, &graph.rivals], longest);
        // Links hold backwards, so a mate that is not reached could not reach the node either.
        for mate in members(mates[node]).filter(|&mate| there[mate] == UNREACHED) {
            mates[mate] &= !(1 << node);
            mates[node] &= !(1 << mate);
        }
        if mates[node] == 0 {
            continue;
        }
        // This is the way from each node that is on back to `node`.
        let back = walk(node, [&graph.rivals, &graph.partners], longest);
        let around = |other: usize| match (there[other], back[other]) {
            (UNREACHED, _) | (_, UNREACHED) => u32::MAX,
            (there, back) => u32::from(there) + u32::from(back) - 2,
        };
        let least = members(mates[node]).map(around).min().unwrap_or(u32::MAX);
        if least <= longest {
            for (other, fewest) in fewest.iter_mut().enumerate().take(candidates.len()) {
                *fewest = around(other).max(least).min(*fewest);
            }
        }
    }
    candidates.into_iter().zip(fewest).filter(|&(_, fewest)| fewest <= longest).collect()
}

struct Graph {
    /// What each node turns off if it is on.
    rivals: [Nodes; MOST_NODES],
    /// What each turns on if it is off.
    partners: [Nodes; MOST_NODES],
}

impl Graph {
    fn new(
        marks: &Marks,
        rules: Inferences,
        candidates: &[Candidate],
        index_of: &[u8; 729],
    ) -> Self {
        let constraints = |of: Candidate| &of.constraints()[usize::from(!rules.in_cells)..];
        let mut options: [Nodes; Constraint::COUNT] = [0; Constraint::COUNT];
        for (index, &candidate) in candidates.iter().enumerate() {
            constraints(candidate).iter().for_each(|(it, _)| options[it.index()] |= 1 << index);
        }
        let mut graph = Self { rivals: [0; MOST_NODES], partners: [0; MOST_NODES] };
        for (index, &candidate) in candidates.iter().enumerate() {
            let shared =
                constraints(candidate).iter().fold(0, |all, (it, _)| all | options[it.index()]);
            graph.rivals[index] = shared & !(1 << index);
            for partner in strong_links(marks, rules, candidate) {
                graph.partners[index] |= 1 << index_of[partner.index()];
            }
        }
        graph
    }

    /// The nodes that are left once each has both kinds of link to others that are left.
    fn core(&self, nodes: usize) -> Nodes {
        let mut core = !Nodes::MAX.unbounded_shl(nodes as u32);
        loop {
            let before = core;
            for node in 0..nodes {
                // A partner is a rival too, so a cycle needs a second.
                let rivals = self.rivals[node] & core;
                let is_end =
                    self.partners[node] & core == 0 || rivals & rivals.wrapping_sub(1) == 0;
                core &= !(Nodes::from(is_end) << node);
            }
            if core == before {
                return core;
            }
        }
    }
}

/// The walks of up to `longest` nodes that take the two kinds of link in turn, and end on the first.
fn walk(start: usize, links: [&[Nodes; MOST_NODES]; 2], longest: u32) -> Lengths {
    let mut lengths = [UNREACHED; MOST_NODES];
    let mut odd: Nodes = 1 << start;
    let mut seen_odd = odd;
    let mut seen_even = 0;
    for length in (2..=longest).step_by(2) {
        let even = members(odd).fold(0, |next, node| next | links[0][node]) & !seen_even;
        if even == 0 {
            break;
        }
        seen_even |= even;
        odd = 0;
        for node in members(even) {
            lengths[node] = length.min(u32::from(UNREACHED) - 1) as u8;
            odd |= links[1][node];
        }
        odd &= !seen_odd;
        seen_odd |= odd;
    }
    lengths
}

fn members(mut nodes: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (nodes != 0).then(|| nodes.trailing_zeros() as usize % MOST_NODES);
        nodes &= nodes.wrapping_sub(1);
        lowest
    })
}
