//! Remembering which puzzles have been seen, in a few bytes each.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

use indexmap::IndexMap;
use indexmap::map::Entry;
use siphasher::sip128::{Hasher128, SipHasher24};
use sudex_board::{Grid, Puzzle, Shape, Transform, Variant};

use super::{full_grid, representative};

/// Sixteen bytes that stand for a puzzle, shape and pencilmarks included, while a process runs.
///
/// It is a 128-bit SipHash-2-4 under a random key, so no input can be made to collide. Among a
/// billion different puzzles, the chance that any two share a fingerprint is below 10^-20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint([u64; 2]);

impl Fingerprint {
    /// The fingerprint of a puzzle as it stands. For that of its class, see [`Self::of_class`].
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        Self::hash(puzzle)
    }

    /// The fingerprint of some cells, whatever their rules.
    pub(crate) fn of_grid(grid: &Grid) -> Self {
        Self::hash(grid.cells())
    }

    /// Half of the bits.
    pub(crate) fn short(self) -> u64 {
        self.0[0]
    }

    fn hash(value: impl Hash) -> Self {
        static KEY: LazyLock<[u64; 2]> =
            LazyLock::new(|| [0, 1].map(|half| RandomState::new().hash_one(half)));
        let mut hasher = SipHasher24::new_with_keys(KEY[0], KEY[1]);
        value.hash(&mut hasher);
        let hash = hasher.finish128();
        Self([hash.h1, hash.h2])
    }

    /// A fingerprint that exactly the puzzles equivalent to this share. It is quicker to find than
    /// that of the [form](super::form), and need not equal it.
    pub(crate) fn of_class(puzzle: &Puzzle) -> Self {
        let quick = puzzle.as_classic().and_then(representative::of);
        match quick.and_then(|givens| Puzzle::classic(givens).ok()) {
            Some(member) => Self::of(&member),
            None => Self::of(&Transform::canonical(puzzle).puzzle(puzzle)),
        }
    }

    /// A fingerprint that exactly the solutions equivalent to this one share. Cages and the like are
    /// left out: they state a puzzle, as its givens do.
    pub(crate) fn of_solution(shape: &Shape, solution: &Grid) -> Self {
        let shape = shape.without_constraints();
        let boxes = shape.boxes().filter(|_| shape.variant() == Variant::Classic);
        let quick = boxes.and_then(|boxes| full_grid::representative(solution, boxes));
        let full =
            |grid| Puzzle::new(shape.clone(), grid).expect("a solution has its shape's size");
        match quick {
            Some(member) => Self::of(&full(member)),
            None => Self::of(&super::form(&full(solution.clone()))),
        }
    }
}

/// Remembers a value for the first puzzle with each fingerprint.
// A plain hash map would keep up to half of its wide slots empty. Here the entries lie packed.
#[derive(Clone, Debug)]
pub(crate) struct FirstSeen<T>(IndexMap<Fingerprint, T>);

impl<T> FirstSeen<T> {
    /// Nothing seen yet.
    pub(crate) fn new() -> Self {
        Self(IndexMap::new())
    }

    /// The value that came first with this fingerprint. If there is none, `value` becomes that.
    pub(crate) fn insert_if_new(&mut self, fingerprint: Fingerprint, value: T) -> Option<&T> {
        match self.0.entry(fingerprint) {
            Entry::Occupied(first) => Some(first.into_mut()),
            Entry::Vacant(slot) => {
                slot.insert(value);
                None
            }
        }
    }

    /// The value that came first with this fingerprint.
    pub(crate) fn get(&self, fingerprint: Fingerprint) -> Option<&T> {
        self.0.get(&fingerprint)
    }

    /// The value that came first with this fingerprint, to change. If there is none, `value` is it.
    pub(crate) fn first_or(&mut self, fingerprint: Fingerprint, value: T) -> &mut T {
        self.0.entry(fingerprint).or_insert(value)
    }
}

impl<T> Default for FirstSeen<T> {
    fn default() -> Self {
        Self::new()
    }
}
