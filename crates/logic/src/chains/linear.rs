//! Chains without branches: cycles, and forcing chains from a node to its opposite.

use sudex_board::{Halt, Meter};

use super::proof::{Form, Proof, length_tenths};
use super::trail::{Rules, Trail};
use crate::Technique::{self, ForcingChain, MixedCycle, XChain, XCycle, YCycle};
use crate::geometry::{Candidate, peers};
use crate::marks::Marks;
use crate::sets::Cells;
use crate::step::Literal;

/// No chain has more nodes than there are literals.
const LONGEST: u32 = Literal::COUNT as u32;

/// The chain that the scale prefers.
pub(super) fn best(
    marks: &Marks,
    trail: &mut Trail,
    meter: &mut Meter<'_>,
) -> Result<Option<Proof>, Halt> {
    let mut search = Search { marks, trail, meter, best: None };
    // Whatever another kind removes or places, some chain of this kind removes something too.
    search.forcing_chains(ForcingChain, true)?;
    if search.best.is_some() {
        search.forcing_chains(XChain, true)?;
        search.forcing_chains(XChain, false)?;
        search.cycles(XCycle)?;
        search.cycles(YCycle)?;
        search.forcing_chains(ForcingChain, false)?;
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

fn unrounded_rating(technique: Technique, complexity: u32) -> f64 {
    f64::from(technique.base_rating())
        + std::iter::repeat_n(0.1, length_tenths(complexity)).sum::<f64>()
}

struct Search<'a, 'm> {
    marks: &'a Marks,
    trail: &'a mut Trail,
    meter: &'a mut Meter<'m>,
    best: Option<(Rank, Proof)>,
}

impl Search<'_, '_> {
    fn forcing_chains(&mut self, technique: Technique, on: bool) -> Result<(), Halt> {
        let (rules, mut longest) = (Rules::of(technique), self.longest_rival(technique));
        for candidate in self.marks.undecided() {
            if longest == 0 || !on && strong_links(self.marks, rules, candidate).next().is_none() {
                continue;
            }
            let start = Literal { candidate, on };
            self.meter.step()?;
            self.trail.follow(self.marks, rules, start, longest / 2 + 1);
            if let Some(proof) = reversal(self.trail, technique)
                && self.offer(proof)
            {
                longest = self.longest_rival(technique);
            }
        }
        Ok(())
    }

    fn cycles(&mut self, technique: Technique) -> Result<(), Halt> {
        let (rules, mut longest) = (Rules::of(technique), self.longest_rival(technique));
        for start in self.marks.undecided() {
            if longest == 0 || strong_links(self.marks, rules, start).next().is_none() {
                continue;
            }
            self.meter.step()?;
            self.trail.follow(self.marks, rules, Literal::on(start), longest - 1);
            if let Some(proof) = self.first_cycle(technique, start)
                && self.offer(proof)
            {
                longest = self.longest_rival(technique);
            }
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

    /// Keeps a proof if it is the best so far, and tells whether it is.
    fn offer(&mut self, proof: Proof) -> bool {
        let rules = Rules::of(proof.technique);
        let is_reversal = proof.form == Form::Reversal;
        let rank = Rank {
            rating: unrounded_rating(proof.technique, proof.complexity),
            complexity: proof.complexity,
            links: (rules.in_cells, rules.in_houses),
            start: proof.conclusion.candidate,
            form: (is_reversal, is_reversal && proof.conclusion.on),
        };
        let is_best = self.best.is_none_or(|(best, _)| rank < best);
        if is_best {
            self.best = Some((rank, proof));
        }
        is_best
    }

    /// The most nodes with which a chain of this kind might still be preferred; 0 if none can be.
    fn longest_rival(&self, technique: Technique) -> u32 {
        let Some((best, _)) = self.best else { return LONGEST };
        let can_win = |&nodes: &u32| {
            (unrounded_rating(technique, nodes), nodes) <= (best.rating, best.complexity)
        };
        (4..=LONGEST).step_by(2).take_while(can_win).last().unwrap_or(0)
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
