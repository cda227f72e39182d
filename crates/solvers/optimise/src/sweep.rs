//! A search for one solution that covers the items in a fixed order.
//!
//! Where options are long, as large tiles are, ruling out the rivals of each one taken costs
//! microseconds. This search rules out nothing: it tests the few options that start at the first
//! uncovered item against a bitset of the covered ones. It looks at many more nodes, but each is a
//! hundred times cheaper. Runs are short, and each tries the options in an order of its own.
//!
//! A *stock* is an item that several options may hold, such as a kind of tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sudex_cover::SeededRng;
use sudex_cover::{Bounds, Halt, Meter};

use crate::lists::Lists;
use crate::matrix::Word;
use crate::restarts::luby;
use crate::{Matrix, Outcome, Searcher, TURN};

/// The most that chance, its stock, and each doubling of its length add to an option's merit.
const CHANCE: usize = 1000;
const LIKING: usize = 2000;
const PER_DOUBLING: usize = 150;
/// Dead ends are remembered in a table small enough for a core's cache.
const DEAD_ENDS: usize = 1 << 15;

/// An option, filed under the first of its items in the order.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// Its items among the 64 from that one on, which is enough to reject most.
    near: u64,
    /// The sum of its items' random keys.
    key: u64,
    option: u32,
    /// Its one item that may be covered several times, or else a slot past the items.
    stock: u32,
}

/// A candidate that is taken: the place of its item, and its index there.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    place: usize,
    index: usize,
}

#[derive(Debug)]
pub(crate) struct Sweep<'a> {
    matrix: &'a Matrix,
    rng: SeededRng,
    /// For each item that must be covered once, in order, the options that start at it.
    candidates: Vec<Vec<Candidate>>,
    /// The items of each option that may be covered only once, by their places.
    shapes: Lists<Word>,
    covered: Vec<u64>,
    /// How many more options may hold each item that is a stock.
    room: Vec<u32>,
    /// The sum of the keys of the options taken. Two states may share one, so this search can miss
    /// a solution, and proves nothing.
    key: u64,
    dead_ends: Vec<u64>,
    taken: Vec<Cursor>,
    next: Cursor,
    runs: u64,
    /// The turns that this run has left.
    turns_left: u64,
}

impl<'a> Sweep<'a> {
    /// Whether each option has no colour, an item that must be covered once, and at most one stock.
    pub(crate) fn suits(matrix: &Matrix) -> bool {
        (0..matrix.ids.len() as u32).all(|option| {
            let bounds = matrix.primaries[option].iter().map(|&item| matrix.bounds[item as usize]);
            matrix.secondaries[option].iter().all(|held| held.agreeing.is_empty())
                && bounds.clone().any(|bounds| bounds == Bounds::ONCE)
                && bounds.filter(|bounds| bounds.upper > 1).count() <= 1
        })
    }

    pub(crate) fn new(matrix: &'a Matrix, mut rng: SeededRng) -> Self {
        let (order, starts) = order(matrix);
        let items = matrix.bounds.len();
        // The place after the order is never covered, and the optional items come after that.
        let mut places: Vec<_> = (order.len() as u32 + 1..).take(items).collect();
        (0..).zip(&order).for_each(|(place, &item)| places[item as usize] = place);
        let keys: Vec<_> = (0..items).map(|_| rng.next_u64()).collect();
        let mut candidates = vec![Vec::new(); order.len() + 1];
        let mut shapes = Lists::default();
        let mut shape = Vec::new();
        for ((option, held), start) in (0..).zip(matrix.constraints.iter()).zip(starts) {
            let is_stock = |item: &&u32| matrix.bounds[**item as usize].upper > 1;
            shape.clear();
            shape.extend(held.iter().filter(|it| !is_stock(it)).map(|&it| places[it as usize]));
            shape.sort_unstable();
            shapes.push(Word::pack(&shape));
            candidates[start as usize].push(Candidate {
                near: shape.iter().map(|place| 1u64.unbounded_shl(place - start)).sum(),
                key: held.iter().fold(0, |key, &item| keys[item as usize].wrapping_add(key)),
                option,
                stock: held.iter().find(is_stock).map_or(items as u32, |&item| item),
            });
        }
        Self {
            matrix,
            rng,
            candidates,
            shapes,
            covered: vec![0; (order.len() + items) / 64 + 2],
            room: Vec::new(),
            key: 0,
            dead_ends: vec![0; DEAD_ENDS],
            taken: Vec::new(),
            next: Cursor::default(),
            runs: 0,
            turns_left: 0,
        }
    }

    /// Orders each item's options anew: by chance, by a liking for each stock, and by length.
    fn restart(&mut self) {
        self.runs += 1;
        self.turns_left = luby(self.runs).isqrt();
        self.covered.fill(0);
        self.room = self.matrix.bounds.iter().map(|it| it.upper).chain([u32::MAX]).collect();
        (self.key, self.next) = (1, Cursor::default());
        self.taken.clear();
        let likings: Vec<_> = self.room.iter().map(|_| self.rng.below(LIKING)).collect();
        let per_doubling = self.rng.below(PER_DOUBLING);
        for candidates in &mut self.candidates {
            candidates.sort_by_cached_key(|candidate| {
                let doublings = self.matrix.primaries[candidate.option].len().ilog2() as usize;
                Reverse(
                    self.rng.below(CHANCE)
                        + likings[candidate.stock as usize]
                        + per_doubling * doublings,
                )
            });
        }
    }

    /// The first candidate from `next` on that fits, and does not lead to a known dead end.
    #[inline(always)]
    fn fitting(&self) -> Option<usize> {
        let Cursor { place, index } = self.next;
        let words =
            u128::from(self.covered[place / 64 + 1]) << 64 | u128::from(self.covered[place / 64]);
        let near = (words >> (place % 64)) as u64;
        let fits = |candidate: &Candidate| {
            let key = self.key.wrapping_add(candidate.key);
            (candidate.near & near == 0) & (self.room[candidate.stock as usize] > 0)
                && self.shapes[candidate.option]
                    .iter()
                    .all(|it| self.covered[it.index as usize] & it.bits == 0)
                && self.dead_ends[key as usize % DEAD_ENDS] != key
        };
        self.candidates[place][index..].iter().position(fits).map(|skipped| index + skipped)
    }

    /// Covers or uncovers the items of a candidate.
    #[inline(always)]
    fn toggle(&mut self, cursor: Cursor) -> Candidate {
        let candidate = self.candidates[cursor.place][cursor.index];
        for word in &self.shapes[candidate.option] {
            self.covered[word.index as usize] ^= word.bits;
        }
        candidate
    }

    #[inline(always)]
    fn take(&mut self, cursor: Cursor) {
        let candidate = self.toggle(cursor);
        self.room[candidate.stock as usize] -= 1;
        self.key = self.key.wrapping_add(candidate.key);
        self.taken.push(cursor);
        let mut word = cursor.place / 64;
        while self.covered[word] == u64::MAX {
            word += 1;
        }
        self.next =
            Cursor { place: word * 64 + self.covered[word].trailing_ones() as usize, index: 0 };
    }

    #[inline(always)]
    fn give_up(&mut self, cursor: Cursor) {
        if self.next.index > 0 {
            self.dead_ends[self.key as usize % DEAD_ENDS] = self.key;
        }
        let candidate = self.toggle(cursor);
        self.room[candidate.stock as usize] += 1;
        self.key = self.key.wrapping_sub(candidate.key);
        self.next = Cursor { index: cursor.index + 1, ..cursor };
    }

    fn is_solved(&self) -> bool {
        let mut stocks = self.matrix.bounds.iter().zip(&self.room).filter(|(it, _)| it.upper > 1);
        self.next.place + 1 == self.candidates.len()
            && stocks.all(|(bounds, room)| bounds.upper - room >= bounds.lower)
    }
}

impl Searcher for Sweep<'_> {
    fn advance(&mut self, meter: &mut Meter<'_>) -> Result<Outcome, Halt> {
        if self.turns_left == 0 {
            self.restart();
        }
        self.turns_left -= 1;
        let mut work = 0;
        while work < TURN {
            work += 8 + self.candidates[self.next.place].len() as u64 / 2;
            if let Some(index) = self.fitting() {
                meter.step()?;
                self.take(Cursor { index, ..self.next });
                if self.is_solved() {
                    let id = |it: &Cursor| {
                        self.matrix.ids[self.candidates[it.place][it.index].option as usize]
                    };
                    return Ok(Outcome::Found(self.taken.iter().map(id).collect()));
                }
            } else if let Some(cursor) = self.taken.pop() {
                self.give_up(cursor);
            } else {
                self.turns_left = 0;
                break;
            }
        }
        Ok(Outcome::Paused)
    }

    fn runs(&self) -> u64 {
        self.runs
    }
}

/// The items that must be covered once, and for each option the place of its first. Next comes
/// always the item that starts the fewest options, which on a board is a corner of what is left.
fn order(matrix: &Matrix) -> (Vec<u32>, Vec<u32>) {
    let options_of = |item| matrix.columns[item].iter().flat_map(|word| word.options());
    let items = 0..matrix.bounds.len() as u32;
    let count =
        |item| (matrix.bounds[item as usize] == Bounds::ONCE).then(|| options_of(item).count());
    let mut counts: Vec<_> = items.clone().map(count).collect();
    let mut queue: BinaryHeap<_> =
        items.filter_map(|it| Some(Reverse((counts[it as usize]?, it)))).collect();
    let mut order = Vec::new();
    let mut starts = vec![u32::MAX; matrix.ids.len()];
    let mut changed = Vec::new();
    while let Some(Reverse((_, item))) = queue.pop() {
        if counts[item as usize].take().is_none() {
            continue;
        }
        for option in options_of(item) {
            if starts[option as usize] == u32::MAX {
                starts[option as usize] = order.len() as u32;
                changed.extend_from_slice(&matrix.primaries[option]);
            }
        }
        changed.sort_unstable();
        for same in changed.chunk_by(u32::eq) {
            if let Some(count) = &mut counts[same[0] as usize] {
                *count -= same.len();
                queue.push(Reverse((*count, same[0])));
            }
        }
        changed.clear();
        order.push(item);
    }
    (order, starts)
}
