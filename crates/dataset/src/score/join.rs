//! Finding answers by their ids or their puzzles.

use std::collections::{HashMap, VecDeque};

/// Answers that wait for the records with their keys. Those with one key go out in their order.
///
/// Keys are compared as trimmed text, with `7.0` the same as `7`: data frames write whole numbers so
/// once a column has a gap. An empty key matches nothing.
pub(super) struct Join<T> {
    by_key: HashMap<String, VecDeque<T>>,
    /// Whether the caller chose the keys, so that one that comes twice is a mistake.
    is_one_to_one: bool,
    added: u64,
    taken: u64,
}

/// A key that two answers have, or two records with an answer.
pub(super) struct Repeated;

impl<T> Join<T> {
    pub(super) fn new(is_one_to_one: bool) -> Self {
        Self { by_key: HashMap::new(), is_one_to_one, added: 0, taken: 0 }
    }

    pub(super) fn add(&mut self, key: &str, answer: T) -> Result<(), Repeated> {
        self.added += 1;
        if !plain(key).is_empty() {
            let waiting =
                self.by_key.entry(plain(key).into()).or_insert(VecDeque::with_capacity(1));
            if self.is_one_to_one && !waiting.is_empty() {
                return Err(Repeated);
            }
            waiting.push_back(answer);
        }
        Ok(())
    }

    /// Takes out the answer to the record with this key, if there is one.
    pub(super) fn take(&mut self, key: &str) -> Result<Option<T>, Repeated> {
        let Some(waiting) = self.by_key.get_mut(plain(key)) else { return Ok(None) };
        if self.is_one_to_one && waiting.is_empty() {
            return Err(Repeated);
        }
        self.taken += u64::from(!waiting.is_empty());
        Ok(waiting.pop_front())
    }

    /// The number of answers that no record has taken.
    pub(super) fn surplus(&self) -> u64 {
        self.added - self.taken
    }

    /// Whether there are answers, and no record has taken any.
    pub(super) fn is_untouched(&self) -> bool {
        self.added > 0 && self.taken == 0
    }
}

fn plain(key: &str) -> &str {
    let key = key.trim();
    key.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(key)
}
