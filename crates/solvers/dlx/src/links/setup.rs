//! Laying out the nodes of a problem, and listing them for a search.

use sudex_cover::{Bounds, OptionId, Problem};

use super::{INACTIVE, Item, Label, Links, Node, RUN};

/// On options of this average length, counting through the nodes beats following their ring.
const LONG: usize = 12;

impl Links {
    /// The nodes of a problem, in no list until a [restart](Self::restart).
    pub(crate) fn new(problem: &Problem) -> Self {
        let root = problem.items().len() as u32;
        let head = Label { option: OptionId::new(0), colour: None };
        let mut links = Self {
            nodes: (0..root).map(|i| Node { up: i, down: i, item: i, next: i }).collect(),
            items: (0..=root).map(|i| Item { left: i, right: i, uses: 0 }).collect(),
            lens: vec![INACTIVE; problem.items().len().next_multiple_of(RUN)],
            bounds: problem.items().map(|i| problem.bounds(i).unwrap_or(Bounds::ONCE)).collect(),
            labels: vec![head; root as usize],
            previous: Vec::new(),
            handles: Vec::with_capacity(problem.options().len()),
            starts: vec![root],
            spans: Vec::new(),
            bare: Default::default(),
            has_colours: problem.has_colours(),
        };
        for item in problem.primary_items() {
            let left = links.items[root as usize].left;
            links.items[item.index()] = Item { left, right: root, uses: 0 };
            links.activate(item.index() as u32);
        }
        links.bare = (links.nodes.clone(), links.items.clone(), links.lens.clone());
        links.nodes.reserve_exact(problem.entry_count());
        links.labels.reserve_exact(problem.entry_count());
        links.previous.resize(root as usize + problem.entry_count(), 0);
        for option in problem.options() {
            links.append(problem, option);
        }
        if !links.has_colours && problem.entry_count() >= LONG * problem.options().len() {
            links.spans = vec![(0, 0); root as usize];
            for &[first, end] in links.starts.array_windows() {
                links.spans.resize(end as usize, (first, end - 1));
            }
        }
        links
    }

    fn append(&mut self, problem: &Problem, option: OptionId) {
        let entries = problem.entries(option);
        let first = self.nodes.len() as u32;
        let secondary = entries.iter().take_while(|entry| problem.bounds(entry.item).is_none());
        self.handles.push(first + secondary.count() as u32);
        for (node, entry) in (first..).zip(entries) {
            let item = entry.item.index() as u32;
            self.nodes.push(Node { up: node, down: node, item, next: node });
            self.labels.push(Label { option, colour: entry.colour });
        }
        self.starts.push(self.nodes.len() as u32);
        self.join_ring(option);
    }

    fn join_ring(&mut self, option: OptionId) {
        let first = self.starts[option.index()];
        let end = self.starts[option.index() + 1];
        for node in first..end {
            let next = if node + 1 == end { first } else { node + 1 };
            self.nodes[node as usize].next = next;
            self.previous[next as usize] = node;
        }
    }

    /// Makes every item active, and lists these options and no others, in this order. That is
    /// quicker than undoing a search that was cut short, and than hiding the other options.
    pub(crate) fn restart(&mut self, options: &[OptionId]) {
        if self.has_colours {
            options.iter().for_each(|&option| self.join_ring(option));
        }
        let nodes = &mut self.nodes[..];
        let lens = &mut self.lens[..];
        nodes[..self.bare.0.len()].copy_from_slice(&self.bare.0);
        self.items.copy_from_slice(&self.bare.1);
        lens.copy_from_slice(&self.bare.2);
        for option in options {
            for node in self.starts[option.index()]..self.starts[option.index() + 1] {
                let item = nodes[node as usize].item;
                let up = nodes[item as usize].up;
                (nodes[node as usize].up, nodes[node as usize].down) = (up, item);
                (nodes[item as usize].up, nodes[up as usize].down) = (node, node);
                lens[item as usize] += 1;
            }
        }
    }

    /// Covers an item that allows one use and has no option listed; `false` if it is covered.
    #[inline]
    pub(crate) fn cover_empty(&mut self, item: usize) -> bool {
        let is_free = std::mem::replace(&mut self.items[item].uses, 1) == 0;
        if is_free {
            self.deactivate(item as u32);
        }
        is_free
    }
}
