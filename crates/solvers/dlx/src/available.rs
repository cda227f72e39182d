//! The options that a search starts with, as a set of bits.

use sudex_cover::{ItemId, OptionId, Problem};

/// Some of a problem's options.
#[derive(Clone, Debug)]
pub(crate) struct Available {
    words: Vec<u64>,
    options: usize,
    /// The options of each item in turn, as the bits that they have in each word.
    masks: Vec<(usize, u64)>,
    /// Where each item's masks start, and then their number.
    starts: Vec<usize>,
}

impl Available {
    pub(crate) fn new(problem: &Problem) -> Self {
        let mut masks = Vec::new();
        let mut starts = vec![0];
        for item in problem.items() {
            for near in problem.options_with(item).chunk_by(|&a, &b| bit(a).0 == bit(b).0) {
                masks.push((bit(near[0]).0, near.iter().fold(0, |mask, &it| mask | bit(it).1)));
            }
            starts.push(masks.len());
        }
        let options = problem.options().len();
        Self { words: vec![0; options / 64 + 1], options, masks, starts }
    }

    /// Puts every option back.
    pub(crate) fn fill(&mut self) {
        self.words.fill(u64::MAX);
        self.words[self.options / 64] = (1 << (self.options % 64)) - 1;
    }

    pub(crate) fn remove(&mut self, option: OptionId) {
        let (word, mask) = bit(option);
        self.words[word] &= !mask;
    }

    /// Removes every option that holds the item.
    #[inline]
    pub(crate) fn remove_item(&mut self, item: ItemId) {
        for &(word, mask) in &self.masks[self.starts[item.index()]..self.starts[item.index() + 1]] {
            self.words[word] &= !mask;
        }
    }

    /// Replaces what the list holds with the options, in order.
    pub(crate) fn list(&self, list: &mut Vec<OptionId>) {
        list.clear();
        for (word, &bits) in self.words.iter().enumerate() {
            let mut rest = bits;
            while rest != 0 {
                list.push(OptionId::new(64 * word + rest.trailing_zeros() as usize));
                rest &= rest - 1;
            }
        }
    }
}

/// An option's word, and its bit there.
fn bit(option: OptionId) -> (usize, u64) {
    (option.index() / 64, 1 << (option.index() % 64))
}
