//! What follows from one assumption, in the order in which the scale finds it.
//!
//! A candidate that is on turns off the other options of its four constraints. One that is off turns
//! on the last option of any of them. The search is breadth-first, and a node keeps the first
//! cause that was found for it.

use std::ops::{ControlFlow, Range};

use super::proof::Proof;
use crate::Technique;
use crate::deduction::Literal;
use crate::geometry::{Candidate, Constraint};
use crate::marks::Marks;
use crate::patterns::LockedSet;
use crate::sets::Mask;

/// Which inferences a kind of chain may draw.
#[derive(Clone, Copy)]
pub(super) struct Inferences {
    /// Whether a chain may change its digit within a cell.
    pub(super) in_cells: bool,
    /// Whether a digit's last place in a house is turned on.
    pub(super) in_houses: bool,
    /// Whether a constraint of three options or more can be worn down to one.
    pub(super) is_dynamic: bool,
    stops_at_clash: bool,
}

impl Inferences {
    pub(super) fn of(technique: Technique) -> Self {
        use Technique::*;
        let is_cycle = matches!(technique, XCycle | YCycle | MixedCycle);
        Self {
            in_cells: !matches!(technique, XCycle | XChain | Nishio),
            in_houses: technique != YCycle,
            is_dynamic: !is_cycle && !matches!(technique, XChain | ForcingChain | MultipleChains),
            stops_at_clash: !is_cycle,
        }
    }

    /// The constraints of a candidate whose last option is turned on.
    #[inline]
    pub(super) fn links(self, candidate: Candidate) -> &'static [(Constraint, Mask)] {
        &candidate.constraints()[usize::from(!self.in_cells)..if self.in_houses { 4 } else { 1 }]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) literal: Literal,
    pub(super) cause: Cause,
    /// The nodes on one path from the assumption, with their inner chains. A static chain has no
    /// others; for a dynamic one this is a lower bound of the complexity.
    pub(super) depth: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Assumed,
    /// The node at this index is on, in the same constraint.
    Excluded(u16),
    /// The constraint's other options are off.
    Last(Constraint),
    /// The lemma at this index removes it.
    Lemma(u16),
}

/// A pattern or an inner chain that holds once the trail has stalled.
pub(super) struct Lemma {
    pub(super) ground: Ground,
    /// The number of nodes at that point.
    pub(super) after: usize,
    /// Where in `Trail::lemma_parents` the nodes are that it relies on.
    parents: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Ground {
    Pattern(Technique, LockedSet),
    Chain(Proof),
}

impl Ground {
    fn complexity(self) -> u32 {
        match self {
            Self::Pattern(..) => 0,
            Self::Chain(proof) => proof.complexity,
        }
    }
}

/// Indices of nodes, as bits.
type NodeSet = [u64; Literal::COUNT.div_ceil(64)];

pub(super) struct Trail {
    /// The options of each constraint that are not off.
    live: [Mask; Constraint::COUNT],
    /// The options from which each constraint's last is picked. None is on, and in a dynamic chain
    /// none has had its turn. A constraint that is met has none, but in a cycle.
    waiting: [Mask; Constraint::COUNT],
    /// For each cell, the digits that are on.
    pub(super) on: [Mask; 81],
    /// Parents come before their children.
    pub(super) nodes: Vec<Node>,
    /// The candidate that is both on and off. Its later node is in neither `live` nor `on`.
    pub(super) clash: Option<Candidate>,
    pub(super) lemmas: Vec<Lemma>,
    lemma_parents: Vec<u16>,
    rules: Inferences,
    /// Where each literal is in `nodes`. Entries of other literals are stale.
    indices: [u16; Literal::COUNT],
    /// The nodes before this have had their turn.
    next: usize,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self {
            live: Marks::BLANK.options,
            waiting: Marks::BLANK.options,
            on: [Mask::NONE; 81],
            nodes: Vec::new(),
            clash: None,
            lemmas: Vec::new(),
            lemma_parents: Vec::new(),
            rules: Inferences::of(Technique::DynamicChains),
            indices: [0; Literal::COUNT],
            next: 0,
        }
    }

    /// Starts afresh, and follows an assumption until it stalls or clashes.
    pub(super) fn follow(&mut self, base: &Marks, rules: Inferences, assumed: Literal) {
        self.follow_within(base, base, rules, assumed, u32::MAX);
    }

    /// The same, but turning off only the `usable` candidates, and going only `max_depth` deep.
    pub(super) fn follow_within(
        &mut self,
        base: &Marks,
        usable: &Marks,
        rules: Inferences,
        assumed: Literal,
        max_depth: u32,
    ) {
        self.live = usable.options;
        self.waiting = base.options;
        self.on = [Mask::NONE; 81];
        (self.clash, self.rules, self.next) = (None, rules, 0);
        self.nodes.clear();
        self.lemmas.clear();
        self.lemma_parents.clear();
        let _ = self.add(Node { literal: assumed, cause: Cause::Assumed, depth: 1 });
        if assumed.on {
            let _ = self.exclude(0);
        }
        self.resume(max_depth);
    }

    /// Goes on after lemmas have been added.
    pub(super) fn resume(&mut self, max_depth: u32) {
        while let Some(&node) = self.nodes.get(self.next)
            && self.clash.is_none()
            && node.depth < max_depth
        {
            self.next += 1;
            if !node.literal.on {
                let _ = self.take_last_options(node);
            }
        }
    }

    /// The turn of a node that is off. What it turns on does not wait in the queue.
    #[inline]
    fn take_last_options(&mut self, off: Node) -> ControlFlow<()> {
        let links = self.rules.links(off.literal.candidate);
        let mut has_last = false;
        for &(constraint, bit) in links {
            let rest = self.waiting[constraint.index()] - bit;
            has_last |= rest.single().is_some();
            if self.rules.is_dynamic {
                self.waiting[constraint.index()] = rest;
            }
        }
        if !has_last {
            return ControlFlow::Continue(());
        }
        let first_new = self.nodes.len();
        for &(constraint, bit) in links {
            if let Some(last) = (self.waiting[constraint.index()] - bit).single() {
                let literal = Literal::on(constraint.option(last));
                let cause = Cause::Last(constraint);
                self.add(Node { literal, cause, depth: off.depth + 1 })?;
            }
        }
        (first_new..self.nodes.len()).try_for_each(|index| self.exclude(index))
    }

    /// The turn of a node that is on.
    #[inline]
    fn exclude(&mut self, index: usize) -> ControlFlow<()> {
        let Node { literal: Literal { candidate, .. }, depth, .. } = self.nodes[index];
        // Sixteen bits for each constraint make one loop of four, and so one mispredicted end.
        let constraints = candidate.constraints();
        let live =
            |at: usize| u64::from((self.live[constraints[at].0.index()] - constraints[at].1).0);
        let [in_cell, in_box, in_row, in_column] = [live(0), live(1), live(2), live(3)];
        let outside_box = |line: u8| !(0b111 << (line / 3 * 3));
        let mut rivals = if self.rules.in_cells { in_cell } else { 0 }
            | in_box << 16
            | (in_row & outside_box(candidate.cell % 9)) << 32
            | (in_column & outside_box(candidate.cell / 9)) << 48;
        while rivals != 0 {
            let bit = rivals.trailing_zeros() as u8;
            rivals &= rivals - 1;
            let literal = Literal::off(constraints[usize::from(bit / 16)].0.option(bit % 16));
            self.add(Node { literal, cause: Cause::Excluded(index as u16), depth: depth + 1 })?;
        }
        ControlFlow::Continue(())
    }

    /// Adds a node that is new, and breaks if it clashes.
    #[inline(always)]
    fn add(&mut self, node: Node) -> ControlFlow<()> {
        let Literal { candidate, on } = node.literal;
        self.indices[node.literal.index()] = self.nodes.len() as u16;
        self.nodes.push(node);
        if self.implies(!node.literal) && self.rules.stops_at_clash {
            self.clash = Some(candidate);
            return ControlFlow::Break(());
        }
        if on {
            self.on[candidate.cell()] |= Mask::only(candidate.digit);
        }
        for &(constraint, bit) in candidate.constraints() {
            if on {
                // A cycle may turn this node off too, and then needs its only rival.
                let rest = self.waiting[constraint.index()] - bit;
                self.waiting[constraint.index()] =
                    if self.rules.stops_at_clash || rest.has_several() { Mask::NONE } else { rest };
            } else {
                self.live[constraint.index()] -= bit;
            }
        }
        ControlFlow::Continue(())
    }

    /// Queues what a lemma removes, given the candidates whose removal it relies on.
    pub(super) fn add_lemma(
        &mut self,
        ground: Ground,
        relied_on: impl Iterator<Item = Candidate>,
        removed: impl Iterator<Item = Candidate>,
    ) {
        let start = self.lemma_parents.len();
        let mut depth = 0;
        for candidate in relied_on {
            let parent = self.index(Literal::off(candidate));
            self.lemma_parents.push(parent as u16);
            depth = self.nodes[parent].depth.max(depth);
        }
        let cause = Cause::Lemma(self.lemmas.len() as u16);
        let depth = depth + 1 + ground.complexity();
        self.lemmas.push(Lemma {
            ground,
            after: self.next,
            parents: start..self.lemma_parents.len(),
        });
        for candidate in removed {
            if !self.implies(Literal::off(candidate)) && self.clash.is_none() {
                let _ = self.add(Node { literal: Literal::off(candidate), cause, depth });
            }
        }
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.next == self.nodes.len() && self.clash.is_none()
    }

    /// For each cell, the digits that are not off.
    #[inline]
    pub(super) fn live_digits(&self) -> &[Mask; 81] {
        self.live.first_chunk().expect("the cells are the first constraints")
    }

    /// Whether all options of a constraint are off.
    pub(super) fn has_emptied(&self, constraint: Constraint) -> bool {
        self.live[constraint.index()].is_empty()
    }

    /// Whether a literal of one of the grid's candidates follows.
    #[inline]
    pub(super) fn implies(&self, Literal { candidate, on }: Literal) -> bool {
        let Candidate { cell, digit } = candidate;
        match on {
            true => self.on[usize::from(cell)].contains(digit),
            false => !self.live[usize::from(cell)].contains(digit),
        }
    }

    #[inline]
    pub(super) fn index(&self, literal: Literal) -> usize {
        let index = usize::from(self.indices[literal.index()]);
        debug_assert_eq!(self.nodes[index].literal, literal);
        index
    }

    #[inline]
    pub(super) fn depth(&self, literal: Literal) -> u32 {
        self.nodes[self.index(literal)].depth
    }

    #[inline]
    pub(super) fn for_each_parent(&self, base: &Marks, index: usize, mut visit: impl FnMut(usize)) {
        let node = self.nodes[index];
        match node.cause {
            Cause::Assumed => {}
            Cause::Excluded(parent) => visit(parent.into()),
            Cause::Last(constraint) => {
                let others = base.options(constraint).filter(|&of| of != node.literal.candidate);
                others.for_each(|other| visit(self.index(Literal::off(other))));
            }
            Cause::Lemma(lemma) => {
                let parents = self.lemmas[usize::from(lemma)].parents.clone();
                self.lemma_parents[parents].iter().for_each(|&parent| visit(parent.into()));
            }
        }
    }

    /// The indices of a node and of all that it follows from, descending.
    #[inline]
    pub(super) fn ancestors(&self, base: &Marks, of: Literal) -> impl Iterator<Item = usize> {
        let start = self.index(of);
        let mut pending = NodeSet::default();
        let mut word = start / 64;
        pending[word] = 1 << (start % 64);
        std::iter::from_fn(move || {
            while pending[word] == 0 {
                word = word.checked_sub(1)?;
            }
            let bit = pending[word].ilog2();
            pending[word] ^= 1 << bit;
            let index = 64 * word + bit as usize;
            self.for_each_parent(base, index, |parent| pending[parent / 64] |= 1 << (parent % 64));
            Some(index)
        })
    }

    /// The nodes behind each of these literals, and once each the inner chains behind any.
    pub(super) fn complexity(&self, base: &Marks, of: impl IntoIterator<Item = Literal>) -> u32 {
        if !self.rules.is_dynamic {
            return of.into_iter().map(|literal| self.depth(literal)).sum();
        }
        let mut complexity = 0;
        let mut counted = NodeSet::default();
        for index in of.into_iter().flat_map(|literal| self.ancestors(base, literal)) {
            complexity += 1;
            if let Cause::Lemma(lemma) = self.nodes[index].cause
                && counted[index / 64] >> (index % 64) & 1 == 0
            {
                counted[index / 64] |= 1 << (index % 64);
                complexity += self.lemmas[usize::from(lemma)].ground.complexity();
            }
        }
        complexity
    }
}
