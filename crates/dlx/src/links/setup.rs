//! Laying out the nodes of a problem, and listing them for a search.

use sudex_cover::{Bounds, OptionId, Problem};

use super::{Item, Label, Links, Node, relink};

/// On options of this average length, counting through the nodes beats following their ring.
const LONG: usize = 12;

impl Links {
    /// The nodes of a problem, in no list until a [restart](Self::restart).
    pub fn new(problem: &Problem) -> Self {
        let root = problem.items().len() as u32;
        let head = Label { option: OptionId::new(0), colour: None };
        let mut links = Self {
            nodes: (0..root).map(|i| Node { up: i, down: i, item: i, next: i }).collect(),
            items: (0..=root).map(|i| Item { left: i, right: i, len: 0, uses: 0 }).collect(),
            bounds: problem.items().map(|i| problem.bounds(i).unwrap_or(Bounds::ONCE)).collect(),
            labels: vec![head; root as usize],
            previous: (0..root).collect(),
            handles: Vec::with_capacity(problem.options().len()),
            starts: vec![root],
            spans: Vec::new(),
            bare_items: Vec::new(),
        };
        links.nodes.reserve_exact(problem.entry_count());
        links.labels.reserve_exact(problem.entry_count());
        for item in problem.primary_items() {
            let left = links.items[root as usize].left;
            links.items[item.index()] = Item { left, right: root, len: 0, uses: 0 };
            links.activate(item.index() as u32);
        }
        for option in problem.options() {
            links.append(problem, option);
        }
        // Only colours ever change a ring.
        if !problem.has_colours() && problem.entry_count() >= LONG * problem.options().len() {
            links.spans = vec![(0, 0); root as usize];
            for length in problem.options().map(|option| problem.entries(option).len()) {
                let (first, end) = (links.spans.len(), links.spans.len() + length);
                links.spans.resize(end, (first as u32, end as u32 - 1));
            }
        }
        links.bare_items = links.items.clone();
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
            self.previous.push(node);
        }
        self.starts.push(self.nodes.len() as u32);
    }

    /// Makes every item active, and lists these options and no others, in this order. That is
    /// quicker than undoing a search that was cut short, and than hiding the other options.
    pub fn restart(&mut self, options: &[OptionId]) {
        let (nodes, items) = (&mut self.nodes[..], &mut self.items[..]);
        items.copy_from_slice(&self.bare_items);
        for (item, head) in (0..).zip(&mut nodes[..items.len() - 1]) {
            (head.up, head.down) = (item, item);
        }
        for option in options {
            let (first, end) = (self.starts[option.index()], self.starts[option.index() + 1]);
            for node in first..end {
                let item = nodes[node as usize].item;
                let up = nodes[item as usize].up;
                nodes[node as usize] = Node { up, down: item, item, next: node + 1 };
                self.previous[node as usize] = node - 1;
                relink(nodes, items, node);
            }
            nodes[end as usize - 1].next = first;
            self.previous[first as usize] = end - 1;
        }
    }
}
