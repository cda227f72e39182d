//! What follows from one assumption, in the order in which the scale finds it.
//!
//! A candidate that is on turns off the other options of its four constraints. One that is off turns
//! on the last option of any of them. The search is breadth-first, and a node keeps the first
//! cause that was found for it.

use std::ops::{ControlFlow, Range};

use super::proof::Proof;
use crate::Technique;
use crate::geometry::{Candidate, Constraint, House};
use crate::marks::Marks;
use crate::patterns::LockedSet;
use crate::sets::{Cells, Mask};
use crate::step::Literal;

/// Which inferences a kind of chain may draw.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Whether a chain may change its digit within a cell.
    pub(super) in_cells: bool,
    /// Whether a digit's last place in a house is turned on.
    pub(super) in_houses: bool,
    /// Whether a constraint of three options or more can be worn down to one.
    is_dynamic: bool,
    stops_at_clash: bool,
}

impl Rules {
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
    /// A node that is off leaves `places` when it is found. It leaves `options` when its turn comes,
    /// and only if the chain is dynamic.
    pub(super) marks: Marks,
    /// For each digit, the cells where it is on.
    pub(super) on: [Cells; 9],
    /// Parents come before their children.
    pub(super) nodes: Vec<Node>,
    /// The candidate that is both on and off. Its later node is in neither `marks` nor `on`.
    pub(super) clash: Option<Candidate>,
    pub(super) lemmas: Vec<Lemma>,
    lemma_parents: Vec<u16>,
    rules: Rules,
    /// Where each literal is in `nodes`. Entries of other literals are stale.
    indices: [u16; Literal::COUNT],
    /// The nodes before this have had their turn.
    next: usize,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self {
            marks: Marks::BLANK,
            on: [Cells::NONE; 9],
            nodes: Vec::new(),
            clash: None,
            lemmas: Vec::new(),
            lemma_parents: Vec::new(),
            rules: Rules::of(Technique::DynamicChains),
            indices: [0; Literal::COUNT],
            next: 0,
        }
    }

    /// Starts afresh, and follows an assumption until it stalls, clashes or is `max_depth` deep.
    pub(super) fn follow(&mut self, base: &Marks, rules: Rules, assumed: Literal, max_depth: u32) {
        self.marks.clone_from(base);
        (self.on, self.clash, self.rules, self.next) = ([Cells::NONE; 9], None, rules, 0);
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
        let first_new = self.nodes.len();
        for &(constraint, bit) in self.rules.links(off.literal.candidate) {
            let rest = self.marks.mask(constraint) - bit;
            if self.rules.is_dynamic {
                self.marks.options[constraint.index()] = rest;
            }
            if let Some(last) = rest.single().map(|bit| constraint.option(bit))
                && !self.is_on(last)
            {
                let (literal, cause) = (Literal::on(last), Cause::Last(constraint));
                self.add(Node { literal, cause, depth: off.depth + 1 })?;
            }
        }
        (first_new..self.nodes.len()).try_for_each(|index| self.exclude(index))
    }

    /// The turn of a node that is on.
    #[inline]
    fn exclude(&mut self, index: usize) -> ControlFlow<()> {
        let Node { literal: Literal { candidate: Candidate { cell, digit }, .. }, depth, .. } =
            self.nodes[index];
        let cause = Cause::Excluded(index as u16);
        let off = |candidate| Node { literal: Literal::off(candidate), cause, depth: depth + 1 };
        if self.rules.in_cells {
            for other in (self.marks.digits(cell) - Mask::only(digit)).iter() {
                let other = Candidate { cell, digit: other };
                if self.marks.has(other) {
                    self.add(off(other))?;
                }
            }
        }
        let places = self.marks.places(digit) - Cells::only(cell);
        let [in_box, in_row, in_column] = House::around(cell).map(|house| house.cells() & places);
        for cells in [in_box, in_row - in_box, in_column - in_box] {
            for cell in cells.iter() {
                self.add(off(Candidate { cell, digit }))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Adds a node that is new, and breaks if it clashes.
    #[inline(always)]
    fn add(&mut self, node: Node) -> ControlFlow<()> {
        let Literal { candidate, on } = node.literal;
        self.indices[node.literal.index()] = self.nodes.len() as u16;
        self.nodes.push(node);
        let clashes = if on { !self.marks.has(candidate) } else { self.is_on(candidate) };
        if clashes && self.rules.stops_at_clash {
            self.clash = Some(candidate);
            return ControlFlow::Break(());
        }
        let (digit, cell) = (usize::from(candidate.digit), Cells::only(candidate.cell));
        if on {
            self.on[digit] |= cell;
        } else {
            self.marks.places[digit] -= cell;
        }
        ControlFlow::Continue(())
    }

    /// Queues what a lemma removes. `relied_on` may name candidates that the trail has not removed.
    pub(super) fn add_lemma(
        &mut self,
        ground: Ground,
        relied_on: impl Iterator<Item = Candidate>,
        removed: impl Iterator<Item = Candidate>,
    ) {
        let start = self.lemma_parents.len();
        let mut depth = 0;
        for candidate in relied_on {
            let (cell, bit) = candidate.constraints()[0];
            if (self.marks.mask(cell) & bit).is_empty() {
                let parent = self.index(Literal::off(candidate));
                self.lemma_parents.push(parent as u16);
                depth = self.nodes[parent].depth.max(depth);
            }
        }
        let (cause, depth) =
            (Cause::Lemma(self.lemmas.len() as u16), depth + 1 + ground.complexity());
        self.lemmas.push(Lemma {
            ground,
            after: self.next,
            parents: start..self.lemma_parents.len(),
        });
        for candidate in removed {
            if self.marks.has(candidate) && self.clash.is_none() {
                let _ = self.add(Node { literal: Literal::off(candidate), cause, depth });
            }
        }
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.next == self.nodes.len() && self.clash.is_none()
    }

    #[inline]
    fn is_on(&self, candidate: Candidate) -> bool {
        self.on[usize::from(candidate.digit)].contains(candidate.cell)
    }

    /// Whether a literal of one of the grid's candidates follows.
    #[inline]
    pub(super) fn implies(&self, Literal { candidate, on }: Literal) -> bool {
        if on { self.is_on(candidate) } else { !self.marks.has(candidate) }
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
        let (mut pending, mut word) = (NodeSet::default(), start / 64);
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
        let (mut complexity, mut counted) = (0, NodeSet::default());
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
