//! A problem as a chain of layers, and the way of a state along it.
//!
//! A solution makes exactly one *move* in each layer. Each item of the order, as *pivot*, gives
//! layers to those of its options that no earlier pivot holds: one layer for all of them if the
//! pivot takes only one option, and otherwise a layer for each. Where the pivot can do without,
//! taking no option is a move too.

use std::ops::Range;

use sudex_cover::{ItemId, OptionId, Unsupported};

use crate::fields::{Allocator, Field};
use crate::residue::{Kind, Residue};

/// The most memory that the masks of all moves and layers may take.
const MOST_BYTES: u64 = 256 << 20;

/// The layers. States that have passed them all are in layer [`len`](Self::len), and are all zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    /// The words in a state. The tables below have as many entries for each move or layer.
    pub words: usize,
    /// The state before the first layer.
    pub start: Vec<u64>,
    /// The option of each move.
    pub options: Vec<Option<OptionId>>,
    pub conflicts: Vec<u64>,
    changes: Vec<Change>,
    exits: Vec<Exit>,
    /// Where each layer's moves end.
    move_ends: Vec<usize>,
    /// For each layer, what its counters must have reached. Empty if no layer has any such.
    minima: Vec<Vec<Minimum>>,
}

/// What a move does to one word.
#[derive(Clone, Copy, Debug, Default)]
struct Change {
    sets: u64,
    adds: u64,
}

/// What leaving a layer does to one word.
#[derive(Clone, Copy, Debug, Default)]
struct Exit {
    /// The flags of items that must be covered and have no option left.
    required: u64,
    /// The fields of the items that leave the frontier.
    cleared: u64,
    /// The first values of the counters that join it.
    initial: u64,
    /// The bit which says that the next layer's pivot is full, so that its options need no look.
    skips_next: u64,
}

#[derive(Clone, Copy, Debug)]
struct Minimum {
    word: usize,
    mask: u64,
    least: u64,
}

/// The options of one layer.
struct Group {
    pivot: ItemId,
    options: Vec<OptionId>,
    /// The distinct items of those options.
    items: Vec<ItemId>,
}

impl Layers {
    /// `order` must hold every primary item.
    pub(crate) fn new(residue: &Residue<'_>, order: &[ItemId]) -> Result<Self, Unsupported> {
        let groups = groups(residue, order);
        let mut layers_left = vec![0; residue.problem.items().len()];
        groups.iter().flat_map(|it| &it.items).for_each(|item| layers_left[item.index()] += 1);
        let (fields, words) = allocate(residue, &groups, layers_left.clone());
        let masks: usize = groups.iter().map(|group| 3 * group.options.len() + 7).sum();
        let bytes = (masks * words * size_of::<u64>()) as u64;
        if bytes > MOST_BYTES {
            return Err(Unsupported::TooLarge { bytes, limit: MOST_BYTES });
        }

        let mut layers = Self { words, start: vec![0; words], ..Self::default() };
        let mut has_joined = vec![false; fields.len()];
        for group in &groups {
            let joining = group
                .items
                .iter()
                .filter(|it| !std::mem::replace(&mut has_joined[it.index()], true));
            joining.for_each(|item| layers.join(&fields[item.index()]));
            layers.add_moves(residue, group, &fields);
            layers.add_exit(group, &fields, &mut layers_left);
        }
        if layers.minima.iter().all(Vec::is_empty) {
            layers.minima.clear();
        }
        Ok(layers)
    }

    /// One layer without a move, which no state can pass.
    pub(crate) fn impassable() -> Self {
        Self { words: 1, start: vec![0], move_ends: vec![0], ..Self::default() }
    }

    /// The exit of the latest layer, unless there is none yet.
    fn last_exit(&mut self) -> Option<&mut [Exit]> {
        let start = self.exits.len().checked_sub(self.words)?;
        Some(&mut self.exits[start..])
    }

    fn join(&mut self, field: &Field) {
        match self.last_exit() {
            Some(exit) => exit[field.word].initial |= field.value_at(0),
            None => self.start[field.word] |= field.value_at(0),
        }
    }

    fn add_moves(&mut self, residue: &Residue<'_>, group: &Group, fields: &[Field]) {
        let pivot = &fields[group.pivot.index()];
        let is_forced = group.options.iter().any(|&option| residue.is_forced(option));
        if let Some(exit) = self.last_exit().filter(|_| !is_forced) {
            exit[pivot.word].skips_next = pivot.full();
        }
        // A state that does not skip the layer has yet to cover such a pivot.
        let must_cover = pivot.kind == Kind::Flag { exclusive: true, required: true };
        let no_option = (!is_forced && !must_cover).then_some(None);
        for option in group.options.iter().copied().map(Some).chain(no_option) {
            let first = self.conflicts.len();
            self.options.push(option);
            self.conflicts.resize(first + self.words, 0);
            self.changes.resize(first + self.words, Change::default());
            for entry in option.map_or(&[][..], |option| residue.problem.entries(option)) {
                let field = &fields[entry.item.index()];
                let effect = field.effect(entry.colour);
                self.conflicts[first + field.word] |= effect.conflicts;
                self.changes[first + field.word].sets |= effect.sets;
                self.changes[first + field.word].adds |= effect.adds;
            }
        }
        self.move_ends.push(self.options.len());
    }

    fn add_exit(&mut self, group: &Group, fields: &[Field], layers_left: &mut [u32]) {
        let mut exit = vec![Exit::default(); self.words];
        let mut minima = Vec::new();
        for item in &group.items {
            layers_left[item.index()] -= 1;
            let field @ &Field { word, mask, .. } = &fields[item.index()];
            let left = layers_left[item.index()];
            match field.kind {
                Kind::Flag { required: true, .. } if left == 0 => exit[word].required |= mask,
                // Each layer that is left can cover the item once more.
                Kind::Counter(bounds) if bounds.lower > left => {
                    minima.push(Minimum { word, mask, least: field.value_at(bounds.lower - left) });
                }
                _ => {}
            }
            if left == 0 {
                exit[word].cleared |= mask;
            }
        }
        self.exits.extend(exit);
        self.minima.push(minima);
    }

    pub(crate) fn len(&self) -> usize {
        self.move_ends.len()
    }

    pub(crate) fn moves(&self, layer: usize) -> Range<usize> {
        layer.checked_sub(1).map_or(0, |previous| self.move_ends[previous])..self.move_ends[layer]
    }

    pub(crate) fn fits(&self, index: usize, state: &[u64]) -> bool {
        self.conflicts[index * self.words..].iter().zip(state).all(|(mask, word)| mask & word == 0)
    }

    /// Makes a move that fits, and carries the state on to the next layer in which it has a choice.
    /// Returns that layer, or `None` if an item is left short on the way.
    #[inline(always)]
    pub(crate) fn follow(
        &self,
        mut layer: usize,
        index: usize,
        state: &mut [u64],
    ) -> Option<usize> {
        debug_assert!(self.moves(layer).contains(&index) && self.fits(index, state));
        let words = state.len();
        for (word, change) in state.iter_mut().zip(&self.changes[index * words..][..words]) {
            *word = (*word | change.sets) + change.adds;
        }
        loop {
            if let Some(minima) = self.minima.get(layer)
                && minima.iter().any(|it| state[it.word] & it.mask < it.least)
            {
                return None;
            }
            let mut missing = 0;
            let mut skips = 0;
            for (word, exit) in state.iter_mut().zip(&self.exits[layer * words..][..words]) {
                missing |= exit.required & !*word;
                *word = *word & !exit.cleared | exit.initial;
                skips |= *word & exit.skips_next;
            }
            layer += 1;
            if missing != 0 {
                return None;
            }
            if skips == 0 {
                return Some(layer);
            }
        }
    }
}

fn groups(residue: &Residue<'_>, order: &[ItemId]) -> Vec<Group> {
    let problem = residue.problem;
    let mut is_placed = vec![false; problem.options().len()];
    let mut groups = Vec::new();
    let mut last_group = vec![usize::MAX; problem.items().len()];
    for &pivot in order {
        let own = residue.options_with(pivot);
        let own: Vec<_> =
            own.filter(|it| !std::mem::replace(&mut is_placed[it.index()], true)).collect();
        let takes_one = problem.bounds(pivot).is_some_and(|bounds| bounds.upper == 1);
        for options in own.chunks(if takes_one { usize::MAX } else { 1 }) {
            let items =
                options.iter().flat_map(|&option| problem.entries(option)).map(|it| it.item);
            let is_new = |item: &ItemId| {
                std::mem::replace(&mut last_group[item.index()], groups.len()) != groups.len()
            };
            let items = items.filter(is_new).collect();
            groups.push(Group { pivot, options: options.into(), items });
        }
    }
    groups
}

/// The field of each item, and the words in a state.
fn allocate(
    residue: &Residue<'_>,
    groups: &[Group],
    mut layers_left: Vec<u32>,
) -> (Vec<Field>, usize) {
    let mut allocator = Allocator::new();
    let mut fields = vec![allocator.allocate(Kind::Free); layers_left.len()];
    let mut has_joined = vec![false; fields.len()];
    for group in groups {
        for &item in &group.items {
            if !std::mem::replace(&mut has_joined[item.index()], true) {
                fields[item.index()] = allocator.allocate(residue.kind(item));
            }
        }
        for item in &group.items {
            layers_left[item.index()] -= 1;
            if layers_left[item.index()] == 0 {
                allocator.release(&fields[item.index()]);
            }
        }
    }
    (fields, allocator.words())
}
