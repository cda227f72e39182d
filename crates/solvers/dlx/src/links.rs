//! The linked lists, and the reversible steps of the dance.
//!
//! Node `i` is the head of item `i`'s list. The nodes of the options follow, and those of one
//! option form a ring. Every step has an inverse, and steps must be undone last to first.

mod setup;

use std::cmp::Reverse;
use std::iter::successors;

use sudex_cover::{Bounds, Colour, OptionId};

/// Added to the length of an item's list while the item is not an active primary one.
const INACTIVE: u32 = 1 << 29;

/// The lengths that are tested at once, in vector code, for a forced move.
const RUN: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The neighbours in the item's list (Knuth's `ULINK` and `DLINK`).
    up: u32,
    down: u32,
    /// Knuth's `TOP`.
    item: u32,
    /// The next node of the option. A ring gives a walk the same length from any start, which
    /// predicts better than wrapping round at a spacer.
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    /// The neighbours among the active primary items. A secondary item is its own neighbour.
    left: u32,
    right: u32,
    /// The chosen options that hold the item. A plain search does not keep it up.
    uses: u32,
}

/// What never changes about a node.
#[derive(Clone, Copy, Debug)]
struct Label {
    option: OptionId,
    colour: Option<Colour>,
}

/// The item with the fewest ways to go on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub item: u32,
    /// Zero at a dead end, one for a forced move.
    pub ways: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Links {
    nodes: Vec<Node>,
    /// The last is the head of the list of active primary items.
    items: Vec<Item>,
    /// The length of each item's list (`LEN`), padded with inactive items to a whole [`RUN`].
    lens: Vec<u32>,
    /// A secondary item counts as having an upper bound of one.
    bounds: Vec<Bounds>,
    labels: Vec<Label>,
    /// The inverse of `Node::next`, kept apart since only undoing a choice needs it.
    previous: Vec<u32>,
    /// A node of a primary item in each option.
    handles: Vec<u32>,
    /// The first node of each option, and then the number of nodes.
    starts: Vec<u32>,
    /// The first and last node of each node's option, if options are long and keep their rings.
    spans: Vec<(u32, u32)>,
    /// The heads, the items and the lengths before any option is listed.
    bare: (Vec<Node>, Vec<Item>, Vec<u32>),
    /// Only colours ever change a ring.
    has_colours: bool,
}

impl Links {
    /// A node that stays in the option's ring whatever happens.
    pub(crate) fn handle(&self, option: OptionId) -> u32 {
        self.handles[option.index()]
    }

    pub(crate) fn option(&self, node: u32) -> OptionId {
        self.labels[node as usize].option
    }

    pub(crate) fn item(&self, node: u32) -> u32 {
        self.nodes[node as usize].item
    }

    /// The node below, which is the item's head after the last.
    pub(crate) fn down(&self, node: u32) -> u32 {
        self.nodes[node as usize].down
    }

    /// Whether as many chosen options hold the item as may, if they give it no colour.
    pub(crate) fn is_used_up(&self, item: usize) -> bool {
        self.items[item].uses >= self.bounds[item].upper
    }

    /// Whether exactly one more option must hold the item.
    pub(crate) fn needs_exactly_one(&self, item: u32) -> bool {
        let bounds = self.bounds[item as usize];
        let uses = self.items[item as usize].uses;
        bounds.lower == bounds.upper && uses + 1 == bounds.upper
    }

    /// The first active item that is forced, or else the first with the fewest options: looking on
    /// for a dead end costs about as much as it spares. `None` if all are covered.
    pub(crate) fn shortest(&self) -> Option<Choice> {
        let root = self.items.len() as u32 - 1;
        let Item { left: last, right: first, .. } = self.items[root as usize];
        if first == root {
            return None;
        }
        // Most moves are forced, and reading the lengths in order beats following the links.
        let runs = self.lens.as_chunks::<RUN>().0;
        let live = first as usize / RUN..=last as usize / RUN;
        for (run, lens) in live.clone().zip(&runs[live]) {
            // Taking two from a length of 0 or 1 sets its sign.
            let signs = lens.map(|len| len.wrapping_sub(2));
            if signs.iter().fold(0, |any, sign| any | sign) >> 31 != 0 {
                let forced = signs.iter().rev().fold(0, |bits, sign| bits << 1 | sign >> 31);
                let item = (run * RUN) as u32 + forced.trailing_zeros();
                return Some(Choice { item, ways: self.lens[item as usize] });
            }
        }
        let mut best = Choice { item: first, ways: self.lens[first as usize] };
        let mut item = self.items[first as usize].right;
        while item != root && best.ways > 2 {
            if self.lens[item as usize] < best.ways {
                best = Choice { item, ways: self.lens[item as usize] };
            }
            item = self.items[item as usize].right;
        }
        Some(best)
    }

    /// Like [`Self::shortest`] under multiplicities. An item that needs `n` more of its `len`
    /// options has `len + 1 - n` candidates for the first of them; with `n` zero, one way is to
    /// take none. Ties go to the item with less slack, then to the longer list.
    pub(crate) fn tightest(&self) -> Option<Choice> {
        let root = self.items.len() as u32 - 1;
        let mut best = None;
        let mut item = self.items[root as usize].right;
        while item != root {
            let Item { right, uses, .. } = self.items[item as usize];
            let len = self.lens[item as usize];
            let Bounds { lower, upper } = self.bounds[item as usize];
            let need = lower.saturating_sub(uses);
            if len < need {
                return Some(Choice { item, ways: 0 });
            }
            let rank = (len + 1 - need, upper - uses - need, Reverse(len), item);
            if len > 0 && best.is_none_or(|best| rank < best) {
                best = Some(rank);
            }
            item = right;
        }
        best.map(|(ways, _, _, item)| Choice { item, ways })
    }

    /// Whether the active items form a ring, and each has a ring of as many nodes as it counts.
    pub(crate) fn is_consistent(&self) -> bool {
        let root = self.items.len() as u32 - 1;
        let right = |&item: &u32| Some(self.items[item as usize].right);
        successors(right(&root), right).take_while(|&item| item != root).all(|item| {
            let left = self.items[item as usize].left;
            let len = self.lens[item as usize];
            let list = successors(Some(self.down(item)), |&node| Some(self.down(node)));
            let is_listed = |&node: &u32| {
                node != item
                    && self.item(node) == item
                    && self.down(self.nodes[node as usize].up) == node
            };
            right(&left) == Some(item) && list.take_while(is_listed).count() == len as usize
        })
    }

    #[inline(always)]
    fn deactivate(&mut self, item: u32) {
        let Item { left, right, .. } = self.items[item as usize];
        self.items[left as usize].right = right;
        self.items[right as usize].left = left;
        self.lens[item as usize] += INACTIVE;
    }

    #[inline(always)]
    fn activate(&mut self, item: u32) {
        let Item { left, right, .. } = self.items[item as usize];
        self.items[left as usize].right = item;
        self.items[right as usize].left = item;
        self.lens[item as usize] -= INACTIVE;
    }

    /// Deactivates an item, and hides its options from the lists of all other items.
    pub(crate) fn cover(&mut self, item: u32) {
        self.deactivate(item);
        self.for_options(item, |node| node.down, unlink);
    }

    pub(crate) fn uncover(&mut self, item: u32) {
        self.for_options(item, |node| node.up, relink);
        self.activate(item);
    }

    /// Goes `onward` through an item's list, and applies `step` to the siblings of each node.
    #[inline(always)]
    fn for_options(
        &mut self,
        item: u32,
        onward: impl Fn(Node) -> u32,
        step: impl Fn(&mut [Node], &mut [u32], u32) + Copy,
    ) {
        if !self.spans.is_empty() {
            return self.for_long_options(item, onward, step);
        }
        let nodes = &mut self.nodes[..];
        let lens = &mut self.lens[..];
        let mut node = onward(nodes[item as usize]);
        while node != item {
            for_siblings(nodes, lens, node, step);
            node = onward(nodes[node as usize]);
        }
    }

    /// Kept out of line, since it would slow the steps on short options.
    #[inline(never)]
    fn for_long_options(
        &mut self,
        item: u32,
        onward: impl Fn(Node) -> u32,
        step: impl Fn(&mut [Node], &mut [u32], u32),
    ) {
        let nodes = &mut self.nodes[..];
        let lens = &mut self.lens[..];
        let mut node = onward(nodes[item as usize]);
        while node != item {
            let (first, last) = self.spans[node as usize];
            (first..last).for_each(|other| step(nodes, lens, other + u32::from(other >= node)));
            node = onward(nodes[node as usize]);
        }
    }

    /// Hides the options that do not give the item this colour. The others are done with the item,
    /// so their nodes leave their rings, and later steps need not test for them.
    fn purify(&mut self, item: u32, colour: Colour) {
        let mut node = self.down(item);
        while node != item {
            if self.labels[node as usize].colour == Some(colour) {
                let previous = self.previous[node as usize];
                let next = self.nodes[node as usize].next;
                self.nodes[previous as usize].next = next;
                self.previous[next as usize] = previous;
            } else {
                for_siblings(&mut self.nodes, &mut self.lens, node, unlink);
            }
            node = self.down(node);
        }
    }

    fn unpurify(&mut self, item: u32, colour: Colour) {
        let mut node = self.nodes[item as usize].up;
        while node != item {
            if self.labels[node as usize].colour == Some(colour) {
                let previous = self.previous[node as usize];
                let next = self.nodes[node as usize].next;
                self.nodes[previous as usize].next = node;
                self.previous[next as usize] = node;
            } else {
                for_siblings(&mut self.nodes, &mut self.lens, node, relink);
            }
            node = self.nodes[node as usize].up;
        }
    }

    /// Takes the node's option out of every list, its own included (Knuth's `tweak`).
    pub(crate) fn detach(&mut self, node: u32) {
        unlink(&mut self.nodes, &mut self.lens, node);
        for_siblings(&mut self.nodes, &mut self.lens, node, unlink);
    }

    pub(crate) fn attach(&mut self, node: u32) {
        for_siblings(&mut self.nodes, &mut self.lens, node, relink);
        relink(&mut self.nodes, &mut self.lens, node);
    }

    /// Records that a chosen option holds the node's item, and hides what that rules out.
    /// `PLAIN` promises that the problem has neither colours nor multiplicities.
    #[inline(always)]
    pub(crate) fn commit<const PLAIN: bool>(&mut self, node: u32) {
        let item = self.item(node);
        if PLAIN {
            return self.cover(item);
        }
        self.items[item as usize].uses += 1;
        if self.items[item as usize].uses == self.bounds[item as usize].upper {
            match self.labels[node as usize].colour {
                None => self.cover(item),
                Some(colour) => self.purify(item, colour),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn uncommit<const PLAIN: bool>(&mut self, node: u32) {
        let item = self.item(node);
        if PLAIN {
            return self.uncover(item);
        }
        if self.items[item as usize].uses == self.bounds[item as usize].upper {
            match self.labels[node as usize].colour {
                None => self.uncover(item),
                Some(colour) => self.unpurify(item, colour),
            }
        }
        self.items[item as usize].uses -= 1;
    }

    /// Commits the other nodes of the node's option.
    pub(crate) fn commit_siblings<const PLAIN: bool>(&mut self, node: u32) {
        let mut sibling = self.nodes[node as usize].next;
        while sibling != node {
            self.commit::<PLAIN>(sibling);
            sibling = self.nodes[sibling as usize].next;
        }
    }

    pub(crate) fn uncommit_siblings<const PLAIN: bool>(&mut self, node: u32) {
        let mut sibling = self.previous[node as usize];
        while sibling != node {
            self.uncommit::<PLAIN>(sibling);
            sibling = self.previous[sibling as usize];
        }
    }
}

/// Applies `step` to the other nodes of an option. They lie in different lists, so the order does
/// not matter, and hiding and unhiding can both walk forwards.
#[inline(always)]
fn for_siblings(
    nodes: &mut [Node],
    lens: &mut [u32],
    node: u32,
    step: impl Fn(&mut [Node], &mut [u32], u32),
) {
    let mut sibling = nodes[node as usize].next;
    while sibling != node {
        let next = nodes[sibling as usize].next;
        step(nodes, lens, sibling);
        sibling = next;
    }
}

#[inline(always)]
fn unlink(nodes: &mut [Node], lens: &mut [u32], node: u32) {
    let Node { up, down, item, .. } = nodes[node as usize];
    nodes[up as usize].down = down;
    nodes[down as usize].up = up;
    lens[item as usize] -= 1;
}

#[inline(always)]
fn relink(nodes: &mut [Node], lens: &mut [u32], node: u32) {
    let Node { up, down, item, .. } = nodes[node as usize];
    nodes[up as usize].down = node;
    nodes[down as usize].up = node;
    lens[item as usize] += 1;
}
