//! Chains without branches: cycles, and forcing chains from a node to its opposite.

use sudex_board::{Halt, Meter};

use super::cycle_starts;
use super::proof::{Form, Proof, length_tenths};
use super::screen::{Failure, Screening};
use super::trail::{Inferences, Trail};
use crate::Technique::{self, ForcingChain, MixedCycle, XChain, XCycle, YCycle};
use crate::deduction::Literal;
use crate::geometry::{Candidate, peers};
use crate::marks::Marks;
use crate::sets::Cells;

/// The chain that the scale prefers.
pub(super) fn best(
    marks: &Marks,
    trail: &mut Trail,
    meter: &mut Meter<'_>,
) -> Result<Option<Proof>, Halt> {
    let screening = &Screening::of(marks);
    let mut search = ChainFinder { marks, screening, trail, meter, best: None };
    // Whatever another kind concludes, a forcing chain of the same links removes something too. A
    // mixed cycle that beats the best such chain makes one that is at most two nodes longer.
    let failures = screening.failures(ForcingChain, 1, search.meter)?;
    if !failures.is_empty() {
        search.forcing_chains(ForcingChain, &failures);
        let on_one_digit = screening.failures(XChain, u32::MAX, search.meter)?;
        search.forcing_chains(XChain, &on_one_digit);
        search.cycles(XCycle, &on_one_digit)?;
        // So few candidates have a link within their cell that a screen would cost more than it saves.
        let any = Vec::from_iter(marks.undecided().map(|candidate| Failure { candidate, time: 0 }));
        search.cycles(YCycle, &any)?;
        search.cycles(MixedCycle, &failures)?;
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
        let rules = Inferences::of(technique);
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

struct ChainFinder<'a, 'm> {
    marks: &'a Marks,
    screening: &'a Screening,
    trail: &'a mut Trail,
    meter: &'a mut Meter<'m>,
    best: Option<(Rank, Proof)>,
}

impl ChainFinder<'_, '_> {
    /// Offers the shortest forcing chains, which are those of the earliest failures.
    fn forcing_chains(&mut self, technique: Technique, failures: &[Failure]) {
        let Some(first) = failures.first() else { return };
        let rules = Inferences::of(technique);
        let shortest = failures.iter().take_while(|failure| failure.time == first.time);
        // A chain from off is as long as the one from the candidate that it first turns on.
        let linked = shortest.flat_map(|on| strong_links(self.marks, rules, on.candidate));
        for start in [Literal::on(first.candidate)].into_iter().chain(linked.map(Literal::off)) {
            let at_best = Rank::of(technique, 2 * first.time, start.candidate, !start.on);
            if self.best.is_none_or(|(best, _)| at_best < best) {
                self.trail.follow(self.marks, rules, start);
                reversal(self.trail, technique).into_iter().for_each(|proof| self.offer(proof));
            }
        }
    }

    /// Offers the cycles that could be the best. Whatever one removes is among the failures.
    fn cycles(&mut self, technique: Technique, failures: &[Failure]) -> Result<(), Halt> {
        let marks = self.marks;
        let rules = Inferences::of(technique);
        let could_win = |best: Option<(Rank, Proof)>, nodes, start| {
            best.is_none_or(|(best, _)| Rank::of(technique, nodes, start, false) < best)
        };
        let first_of_all = Candidate { cell: 0, digit: 0 };
        let lengths = (4..=Literal::COUNT as u32 / 2).step_by(2);
        let longest = lengths.take_while(|&nodes| could_win(self.best, nodes, first_of_all)).last();
        let Some(mut longest) = longest else { return Ok(()) };
        let failures = &failures[..failures.partition_point(|it| 2 * it.time <= longest + 2)];
        if failures.is_empty() {
            return Ok(());
        }
        // Every node of a cycle has a strong link.
        let usable = Marks::with(marks.empty, self.screening.linked(rules));
        for (start, fewest) in cycle_starts::find(marks, &usable, rules, failures, longest) {
            // The bound only falls, as the best improves and as later starts lose ties.
            while !could_win(self.best, longest, start) {
                longest -= 2;
                if longest < 4 {
                    return Ok(());
                }
            }
            if fewest > longest {
                continue;
            }
            self.meter.step()?;
            self.trail.follow_within(marks, &usable, rules, Literal::on(start), longest - 1);
            self.first_cycle(technique, start).into_iter().for_each(|proof| self.offer(proof));
        }
        Ok(())
    }

    /// The first cycle of the trail that removes something, which is also its shortest.
    fn first_cycle(&self, technique: Technique, start: Candidate) -> Option<Proof> {
        let marks = self.marks;
        let trail = &*self.trail;
        let closers: Vec<_> = strong_links(marks, Inferences::of(technique), start).collect();
        let removes = |form| {
            cycle_removals(marks, cycle(marks, trail, form)).next().is_some()
                && is_simple(cycle(marks, trail, form))
        };
        for node in trail.nodes[1..].iter().filter(|node| node.literal.on) {
            let last = node.literal.candidate;
            let excluded =
                closers.iter().filter_map(|&closing| Some((last.shares(closing)?, closing)));
            let cycles = excluded.map(|(order, closing)| (order, Form::Cycle { last, closing }));
            if let Some((_, form)) = cycles.filter(|&(_, form)| removes(form)).min_by_key(|it| it.0)
            {
                let conclusion = Literal::on(start);
                let complexity = node.depth + 1;
                return Some(Proof { technique, form, conclusion, complexity });
            }
        }
        None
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
pub(super) fn strong_links(
    marks: &Marks,
    rules: Inferences,
    of: Candidate,
) -> impl Iterator<Item = Candidate> {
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
    let mut nodes: Vec<_> = path_back(marks, trail, Literal::on(clash)).collect();
    nodes.reverse();
    nodes.extend(path_back(marks, trail, Literal::off(clash)).skip(1).map(|node| !node));
    nodes
}

/// The nodes of a cycle, from its closing node back to its start.
pub(super) fn cycle(marks: &Marks, trail: &Trail, form: Form) -> impl Iterator<Item = Literal> {
    let Form::Cycle { last, closing } = form else { unreachable!("only a cycle has a last node") };
    std::iter::once(Literal::off(closing)).chain(path_back(marks, trail, Literal::on(last)))
}

/// Either the nodes of a cycle all hold or their opposites do, so a candidate outside its cells is
/// false if it sees a node that is on and one that is off.
pub(super) fn cycle_removals(
    marks: &Marks,
    nodes: impl Iterator<Item = Literal>,
) -> impl Iterator<Item = Candidate> {
    let mut seen = [[Cells::NONE; 2]; 9];
    let mut cells = Cells::NONE;
    for Literal { candidate: Candidate { cell, digit }, on } in nodes {
        seen[usize::from(digit)][usize::from(on)] |= peers(cell);
        cells |= Cells::only(cell);
    }
    (0..).zip(seen).flat_map(move |(digit, [off, on])| {
        Candidate::each(digit, (on & off & marks.places(digit)) - cells)
    })
}

/// Whether no candidate comes twice.
pub(super) fn is_simple(mut nodes: impl Iterator<Item = Literal>) -> bool {
    let mut seen = [false; 729];
    nodes.all(|node| !std::mem::replace(&mut seen[node.candidate.index()], true))
}

/// The nodes of a static trail from one of them back to the assumption.
fn path_back(marks: &Marks, trail: &Trail, from: Literal) -> impl Iterator<Item = Literal> {
    let parent = |&index: &usize| {
        let mut only = None;
        trail.for_each_parent(marks, index, |parent| only = Some(parent));
        only
    };
    std::iter::successors(Some(trail.index(from)), parent).map(|index| trail.nodes[index].literal)
}
