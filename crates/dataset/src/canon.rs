//! Canonical forms, and remembering which have been seen.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::canon::{self, Fingerprint, FirstSeen};
//!
//! let mut classes = FirstSeen::new();
//! let mut earlier = Vec::new();
//! for (name, text) in [("a", "12.. .... .... ...."), ("b", ".... .... ...4 ...3")] {
//!     let puzzle: Puzzle = text.parse()?;
//!     earlier.push(classes.meet(Fingerprint::of(&canon::form(&puzzle)), name).copied());
//! }
//! assert_eq!(earlier, [None, Some("a")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use siphasher::sip128::{Hasher128, SipHasher24};
use sudex_board::{Puzzle, Transform};

/// The one puzzle that stands for all those equivalent to this; see [`Transform::canonical`].
pub fn form(puzzle: &Puzzle) -> Puzzle {
    Transform::canonical(puzzle).puzzle(puzzle)
}

/// Sixteen bytes that stand for a puzzle, shape and pencilmarks included, while a process runs.
///
/// It is a 128-bit SipHash-2-4 under a random key, so no input can be made to collide. Among a
/// billion different puzzles, the chance that any two share a fingerprint is below 10^-20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u64; 2]);

impl Fingerprint {
    /// The fingerprint of a puzzle as it stands. For that of its class, pass its [`form`].
    pub fn of(puzzle: &Puzzle) -> Self {
        static KEY: LazyLock<[u64; 2]> =
            LazyLock::new(|| [0, 1].map(|half| RandomState::new().hash_one(half)));
        let mut hasher = SipHasher24::new_with_keys(KEY[0], KEY[1]);
        puzzle.hash(&mut hasher);
        let hash = hasher.finish128();
        Self([hash.h1, hash.h2])
    }
}

/// Remembers a value for the first puzzle with each fingerprint.
// A hash map would keep up to half of its wide slots empty, and double them to grow. Here the
// entries lie packed, and only their indices have slots.
#[derive(Clone, Debug)]
pub struct FirstSeen<T> {
    entries: Vec<(Fingerprint, T)>,
    indices: HashTable<usize>,
}

impl<T> FirstSeen<T> {
    /// Nothing seen yet.
    pub fn new() -> Self {
        Self { entries: Vec::new(), indices: HashTable::new() }
    }

    /// The value that came first with this fingerprint. If there is none, `value` becomes that.
    pub fn meet(&mut self, fingerprint: Fingerprint, value: T) -> Option<&T> {
        let entries = &mut self.entries;
        let matches = |&index: &usize| entries[index].0 == fingerprint;
        match self.indices.entry(fingerprint.0[0], matches, |&index| entries[index].0.0[0]) {
            Entry::Occupied(slot) => Some(&entries[*slot.get()].1),
            Entry::Vacant(slot) => {
                slot.insert(entries.len());
                entries.push((fingerprint, value));
                None
            }
        }
    }

    /// The value that came first with this fingerprint.
    pub fn get(&self, fingerprint: Fingerprint) -> Option<&T> {
        let matches = |&index: &usize| self.entries[index].0 == fingerprint;
        self.indices.find(fingerprint.0[0], matches).map(|&index| &self.entries[index].1)
    }
}

impl<T> Default for FirstSeen<T> {
    fn default() -> Self {
        Self::new()
    }
}
