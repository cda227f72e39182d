//! The sparse sets, and the moves on them.
//!
//! A *node* is an entry of an option. Each item owns a run of `cells`, which lists its nodes: the
//! first `size` belong to live options, and the rest to removed ones, the latest first. A move
//! that returns `false` has run into a dead end and is left half made, to be undone by restoring a mark.

use std::ops::Range;

use sudex_cover::{Colour, OptionId, Problem};

use crate::counters::{CLOSED, CLOSING, Counters, SIZE, Undoable};

#[derive(Clone, Copy, Debug)]
struct Node {
    item: u32,
    /// Where the node stands in `cells` (Knuth's `LOC`).
    cell: u32,
    /// Where its item's run starts.
    run: u32,
    /// The next node of the option, in a ring.
    next: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Sets<L> {
    pub state: L,
    /// The number that each item of the problem has here, where the primary ones come first.
    pub places: Vec<usize>,
    nodes: Vec<Node>,
    cells: Vec<u32>,
    /// The cell of each node before any move.
    homes: Vec<u32>,
    /// Where each item's run starts.
    runs: Vec<u32>,
    /// The option and the colour of each node.
    labels: Vec<(OptionId, Option<Colour>)>,
    /// Where each option's nodes start, and then the total.
    option_starts: Vec<u32>,
    /// The mark of the counters before any move.
    origin: usize,
}

impl<L: Undoable> Sets<L> {
    pub(crate) fn new(problem: &Problem) -> Self {
        let order: Vec<_> = problem.primary_items().chain(problem.secondary_items()).collect();
        let mut values: Vec<_> =
            order.iter().map(|&item| problem.options_with(item).len() as u32).collect();
        let mut places = vec![0; order.len()];
        let mut runs = Vec::new();
        let mut total = 0;
        for (place, item) in order.iter().enumerate() {
            places[item.index()] = place;
            runs.push(total);
            total += values[place];
        }
        let bounds = order.iter().filter_map(|&item| problem.bounds(item));
        let primaries = bounds.clone().count();
        let bounded = problem.has_multiplicities();
        if bounded {
            values.extend(bounds.clone().map(|b| b.lower).chain(bounds.map(|b| b.upper)));
        }
        let mut state = L::new(Counters { values, items: order.len(), primaries, bounded });
        let mut sets = Self {
            origin: state.mark(),
            state,
            places,
            nodes: Vec::with_capacity(total as usize),
            cells: vec![0; total as usize],
            homes: Vec::with_capacity(total as usize),
            runs,
            labels: Vec::with_capacity(total as usize),
            option_starts: vec![0],
        };
        problem.options().for_each(|option| sets.append(problem, option));
        let mut free = sets.runs.clone();
        for node in &sets.nodes {
            sets.homes.push(free[node.item as usize]);
            free[node.item as usize] += 1;
        }
        sets.reset();
        sets
    }

    fn append(&mut self, problem: &Problem, option: OptionId) {
        let first = self.nodes.len() as u32;
        let end = first + problem.entries(option).len() as u32;
        for (after, entry) in (first + 1..).zip(problem.entries(option)) {
            let item = self.places[entry.item.index()];
            let next = if after == end { first } else { after };
            self.nodes.push(Node { item: item as u32, cell: 0, run: self.runs[item], next });
            self.labels.push((option, entry.colour));
        }
        self.option_starts.push(end);
    }

    /// Undoes every move, and puts each set back in the problem's order, so that a search does
    /// not depend on the one before.
    pub(crate) fn reset(&mut self) {
        self.state.restore(self.origin);
        for (index, (node, &home)) in (0..).zip(self.nodes.iter_mut().zip(&self.homes)) {
            node.cell = home;
            self.cells[home as usize] = index;
        }
    }

    /// The cells of an item's live options.
    pub(crate) fn live_cells(&self, item: usize) -> Range<usize> {
        let run = self.runs[item] as usize;
        run..run + (self.state.get(item) & SIZE) as usize
    }

    pub(crate) fn option_in(&self, cell: usize) -> OptionId {
        self.labels[self.cells[cell] as usize].0
    }

    fn nodes_of(&self, option: OptionId) -> Range<usize> {
        self.option_starts[option.index()] as usize..self.option_starts[option.index() + 1] as usize
    }

    /// Whether an option can still be chosen, provided that no move has been left half made.
    ///
    /// An option that was removed through a set stays in that set, which is then closed. It is
    /// either gone from a primary item that is open, or has a primary item that is closed.
    pub(crate) fn is_live(&self, option: OptionId) -> bool {
        self.nodes[self.nodes_of(option)].iter().all(|node| {
            let size = self.state.get(node.item as usize);
            let primary = (node.item as usize) < self.state.counters().primaries;
            !primary || (size < CLOSED && node.cell < node.run + size)
        })
    }

    /// Removes a live option.
    pub(crate) fn exclude(&mut self, option: OptionId) {
        for node in self.nodes_of(option) {
            remove(&mut self.nodes, &mut self.cells, &mut self.state, node);
        }
    }

    /// Closes a primary item that has room for one more option, and removes its options from all
    /// other sets. Each of them can then be [taken](Self::take) in turn.
    pub(crate) fn branch_on(&mut self, item: usize) {
        self.close::<false>(item, |_| false);
    }

    /// Chooses an option that has been removed from every open set.
    pub(crate) fn take(&mut self, option: OptionId) -> bool {
        for node in self.nodes_of(option) {
            let item = self.nodes[node].item as usize;
            if self.spend(item) {
                self.state.set(item, self.state.get(item) | CLOSING);
            }
        }
        self.nodes_of(option).all(|node| {
            let item = self.nodes[node].item as usize;
            match self.labels[node].1 {
                _ if self.state.get(item) & !SIZE != CLOSING => true,
                None => self.close::<true>(item, |_| false),
                colour => self.close::<true>(item, |other| other == colour),
            }
        })
    }

    /// Counts a chosen option towards an item's bounds, and says whether that closes the item.
    fn spend(&mut self, item: usize) -> bool {
        let counters = self.state.counters();
        if !counters.bounded || item >= counters.primaries {
            return true;
        }
        let (need, room) = counters.demand(item);
        debug_assert!(need <= room && room > 0, "a full item was covered again");
        let need_index = counters.need_index(item);
        let room_index = counters.room_index(item);
        self.state.set(need_index, need.saturating_sub(1));
        self.state.set(room_index, room - 1);
        room == 1
    }

    /// Freezes an item's set, and removes its options from the other sets, but for those whose
    /// colour `agrees`. If `WARY`, it gives up on emptying an item that must be covered.
    #[inline]
    fn close<const WARY: bool>(
        &mut self,
        item: usize,
        agrees: impl Fn(Option<Colour>) -> bool,
    ) -> bool {
        let live = self.live_cells(item);
        let Self { nodes, cells, state, labels, .. } = self;
        let nodes = &mut nodes[..];
        let cells = &mut cells[..];
        state.close(item);
        for cell in live {
            let start = cells[cell] as usize;
            if labels.get(start).is_some_and(|label| agrees(label.1)) {
                continue;
            }
            let mut node = nodes[start].next as usize;
            while node != start {
                let Node { item, next, .. } = nodes[node];
                if remove(nodes, cells, state, node) == 0 && WARY {
                    let counters = state.counters();
                    if (item as usize) < counters.primaries && counters.demand(item as usize).0 > 0
                    {
                        return false;
                    }
                }
                node = next as usize;
            }
        }
        true
    }
}

/// Swaps a node behind the live ones of its item, unless that is closed. Returns the item's size.
#[inline(always)]
fn remove(nodes: &mut [Node], cells: &mut [u32], state: &mut impl Undoable, node: usize) -> u32 {
    let Node { item, cell, run, .. } = nodes[node];
    let size = state.get(item as usize);
    if size >= CLOSED {
        return size;
    }
    debug_assert_eq!(cells[cell as usize], node as u32, "a node has lost its cell");
    debug_assert!((run..run + (size & SIZE)).contains(&cell), "a node was removed twice");
    let last_cell = run + ((size - 1) & SIZE);
    let last_node = std::mem::replace(&mut cells[last_cell as usize], node as u32);
    cells[cell as usize] = last_node;
    nodes[last_node as usize].cell = cell;
    nodes[node].cell = last_cell;
    state.set(item as usize, size - 1);
    size - 1
}
