//! Chains without branches: cycles, and forcing chains from a node to its opposite.

use sudex_board::{Halt, Meter};

use super::proof::{Form, Proof, length_tenths};
use super::screen::{self, Wanted};
use super::trail::{Rules, Trail};
use crate::Technique::{self, ForcingChain, MixedCycle, XChain, XCycle, YCycle};
use crate::geometry::{Candidate, peers};
use crate::marks::Marks;
use crate::sets::{Cells, Mask};
use crate::step::Literal;

/// The chain that the scale prefers.
pub(super) fn best(
    marks: &Marks,
    trail: &mut Trail,
    meter: &mut Meter<'_>,
) -> Result<Option<Proof>, Halt> {
    let mut search = Search { marks, trail, meter, best: None };
    // Whatever another kind concludes, a forcing chain of the same links removes something too.
    if search.forcing_chains(ForcingChain)? {
        if search.forcing_chains(XChain)? {
            search.cycles(XCycle)?;
        }
        if !screen::removable(marks, YCycle, Wanted::Soonest, search.meter)?.is_empty() {
            search.cycles(YCycle)?;
        }
        search.cycles(MixedCycle)?;
    }
    Ok(search.best.map(|(_, proof)| proof))
}

/// The least is preferred.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    /// Summed in floating point, as the scale does: it breaks ties by the rounding error.
    rating: f64,
    complexity: u32,
    /// Houses alone, then cells alone, then both.
    links: (bool, bool),
    start: Candidate,
    /// A cycle, then a chain from on, then one from off.
    form: (bool, bool),
}

impl Rank {
    fn of(technique: Technique, complexity: u32, start: Candidate, from_off: bool) -> Self {
        let rules = Rules::of(technique);
        let for_length: f64 = std::iter::repeat_n(0.1, length_tenths(complexity)).sum();
        Self {
            rating: f64::from(technique.base_rating()) + for_length,
            complexity,
            links: (rules.in_cells, rules.in_houses),
            start,
            form: (matches!(technique, XChain | ForcingChain), from_off),
        }
    }
}

struct Search<'a, 'm> {
    marks: &'a Marks,
    trail: &'a mut Trail,
    meter: &'a mut Meter<'m>,
    best: Option<(Rank, Proof)>,
}

impl Search<'_, '_> {
    /// Offers the shortest forcing chains, and tells whether there are any.
    fn forcing_chains(&mut self, technique: Technique) -> Result<bool, Halt> {
        let rules = Rules::of(technique);
        let soonest = screen::removable(self.marks, technique, Wanted::Soonest, self.meter)?;
        // A chain from off is as long as the one from the candidate that it first turns on.
        let linked = soonest.iter().flat_map(|&on| strong_links(self.marks, rules, on));
        for start in
            soonest.iter().take(1).copied().map(Literal::on).chain(linked.map(Literal::off))
        {
            self.trail.follow(self.marks, rules, start);
            reversal(self.trail, technique).into_iter().for_each(|proof| self.offer(proof));
        }
        Ok(!soonest.is_empty())
    }

    fn cycles(&mut self, technique: Technique) -> Result<(), Halt> {
        let (marks, rules) = (self.marks, Rules::of(technique));
        // Every node of a cycle has a strong link.
        let mut usable = marks.clone();
        let is_unlinked = |&of: &Candidate| strong_links(marks, rules, of).next().is_none();
        marks.undecided().filter(is_unlinked).for_each(|candidate| usable.remove(candidate));
        let starts: Vec<_> = usable.candidates(marks.empty, Mask::ALL).collect();
        let mut longest = starts.len().next_multiple_of(2) as u32;
        for start in starts {
            // The bound only falls, as the best improves and as later starts lose ties.
            while self
                .best
                .is_some_and(|(best, _)| Rank::of(technique, longest, start, false) >= best)
            {
                longest -= 2;
                if longest < 4 {
                    return Ok(());
                }
            }
            self.meter.step()?;
            self.trail.follow_within(marks, &usable, rules, Literal::on(start), longest - 1);
            self.first_cycle(technique, start).into_iter().for_each(|proof| self.offer(proof));
        }
        Ok(())
    }

    /// The first cycle of the trail that removes something, which is also its shortest.
    fn first_cycle(&self, technique: Technique, start: Candidate) -> Option<Proof> {
        let rules = Rules::of(technique);
        let closers: Vec<_> = strong_links(self.marks, rules, start).collect();
        self.trail.nodes[1..].iter().filter(|node| node.literal.on).find_map(|node| {
            let last = node.literal.candidate;
            let excluded = last.constraints().iter().flat_map(|&(shared, _)| {
                closers.iter().filter(move |closing| closing.is_in(&[shared]))
            });
            let form = excluded.map(|&closing| Form::Cycle { last, closing }).find(|&form| {
                let nodes = cycle(self.marks, self.trail, form);
                is_simple(&nodes) && cycle_removals(self.marks, &nodes).next().is_some()
            })?;
            Some(Proof {
                technique,
                form,
                conclusion: Literal::on(start),
                complexity: node.depth + 1,
            })
        })
    }

    /// Keeps a proof if it is the best so far.
    fn offer(&mut self, proof: Proof) {
        let Proof { technique, form, conclusion, complexity } = proof;
        let from_off = form == Form::Reversal && conclusion.on;
        let rank = Rank::of(technique, complexity, conclusion.candidate, from_off);
        if self.best.is_none_or(|(best, _)| rank < best) {
            self.best = Some((rank, proof));
        }
    }
}

/// The candidates that are a constraint's only other option.
fn strong_links(marks: &Marks, rules: Rules, of: Candidate) -> impl Iterator<Item = Candidate> {
    rules.links(of).iter().filter_map(|&(constraint, bit)| {
        Some(constraint.option((marks.mask(constraint) - bit).single()?))
    })
}

/// The shortest forcing chain from the start of a static trail, if it has clashed.
///
/// Static links hold backwards too. So if the start leads both to a node and to its opposite, the
/// second path, reversed, leads on from that node to the start's opposite. The search need only go
/// half as deep as the chain is long.
pub(super) fn reversal(trail: &Trail, technique: Technique) -> Option<Proof> {
    let clash = trail.clash?;
    let complexity = trail.depth(Literal::on(clash)) + trail.depth(Literal::off(clash)) - 1;
    Some(Proof { technique, form: Form::Reversal, conclusion: !trail.nodes[0].literal, complexity })
}

/// The nodes of the chain that [`reversal`] found.
pub(super) fn forcing_chain(marks: &Marks, trail: &Trail) -> Vec<Literal> {
    let clash = trail.clash.expect("a forcing chain comes from a clash");
    let mut nodes = path(marks, trail, Literal::on(clash));
    nodes.extend(path(marks, trail, Literal::off(clash)).iter().rev().skip(1).map(|&node| !node));
    nodes
}

/// The nodes of a cycle, from its start.
pub(super) fn cycle(marks: &Marks, trail: &Trail, form: Form) -> Vec<Literal> {
    let Form::Cycle { last, closing } = form else { unreachable!("only a cycle has a last node") };
    let mut nodes = path(marks, trail, Literal::on(last));
    nodes.push(Literal::off(closing));
    nodes
}

/// Either the nodes of a cycle all hold or their opposites do, so a candidate outside its cells is
/// false if it sees a node that is on and one that is off.
pub(super) fn cycle_removals(marks: &Marks, nodes: &[Literal]) -> impl Iterator<Item = Candidate> {
    let (mut seen, mut cells) = ([[Cells::NONE; 2]; 9], Cells::NONE);
    for &Literal { candidate: Candidate { cell, digit }, on } in nodes {
        seen[usize::from(digit)][usize::from(on)] |= peers(cell);
        cells |= Cells::only(cell);
    }
    (0..).zip(seen).flat_map(move |(digit, [off, on])| {
        Candidate::each(digit, (on & off & marks.places(digit)) - cells)
    })
}

/// Whether no candidate comes twice.
pub(super) fn is_simple(nodes: &[Literal]) -> bool {
    let is_new = |at: usize| nodes[..at].iter().all(|node| node.candidate != nodes[at].candidate);
    (0..nodes.len()).all(is_new)
}

fn path(marks: &Marks, trail: &Trail, to: Literal) -> Vec<Literal> {
    let mut nodes: Vec<_> = trail.ancestors(marks, to).map(|at| trail.nodes[at].literal).collect();
    nodes.reverse();
    nodes
}
