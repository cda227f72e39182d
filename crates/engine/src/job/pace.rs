//! The size of chunks: large enough to keep vector lanes full and locks cold, and small enough that
//! all threads finish together, whether a record takes 100 ns or a second.
//!
//! On a Zen 3, chunks of 16 KB were a quarter slower on easy puzzles. Link-time optimisation gained
//! nothing there, nor did threads that spin before they sleep.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use sudex_board::{Outcome, Puzzle};
use sudex_pipeline::Threads;

const CHUNK_TIME: Duration = Duration::from_millis(20);
/// The size of the first chunks, and of the last.
const SMALL_SIZE: usize = 1 << 10;
/// Each write has a fixed cost in the serial stage, which larger chunks would hardly lower.
const LARGEST_SIZE: usize = 1 << 19;
/// A chunk that goes through its memory faster than this spends much of its time in moving data
/// about, so it is to stay in the cache. A slower one gains more by being large: the vector lanes
/// run half empty at the end of each.
///
/// Each thread adds as much again. With more threads it is the one that writes which limits a run.
const FAST_BYTES_PER_SECOND: f64 = 2e9;
const CACHE_BYTES: usize = 1 << 20;
const LARGEST_GROWTH: f64 = 4.0;

/// Sizes chunks by how fast the last one went, and by how much is left.
pub(super) struct Pace {
    size: AtomicUsize,
    threads: Threads,
}

impl Pace {
    pub(super) fn new(threads: Threads) -> Self {
        Self { size: SMALL_SIZE.into(), threads }
    }

    /// Near the end of a file, no thread takes more than its share of what is left.
    pub(super) fn chunk_size(&self, bytes_left: Option<u64>) -> usize {
        let share = bytes_left.map_or(u64::MAX, |left| left / self.threads.get() as u64);
        (self.size.load(Relaxed) as u64).min(share.max(SMALL_SIZE as u64)) as usize
    }

    /// Takes in that a chunk of this size took this long, and was parsed into this many records.
    pub(super) fn record(&self, size: usize, records: usize, elapsed: Duration) {
        // The text is read, is taken in as digits, and has an answer or two about as long.
        let memory = 4 * size + records * (size_of::<Puzzle>() + size_of::<Outcome>());
        let mut growth = CHUNK_TIME.div_duration_f64(elapsed).min(LARGEST_GROWTH);
        if memory as f64 > FAST_BYTES_PER_SECOND * elapsed.as_secs_f64() {
            growth = growth.min((CACHE_BYTES * self.threads.get()) as f64 / memory as f64);
        }
        self.size.store(((size as f64 * growth) as usize).clamp(1, LARGEST_SIZE), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_shrink_to_a_share_of_the_end_of_a_file() {
        let pace = Pace::new(Threads::new(4));
        pace.record(LARGEST_SIZE, 6000, CHUNK_TIME / 2);
        let sizes = [None, Some(1 << 30), Some(40_000), Some(0)].map(|left| pace.chunk_size(left));
        assert_eq!(sizes, [LARGEST_SIZE, LARGEST_SIZE, 10_000, SMALL_SIZE]);
    }

    #[test]
    fn fast_records_come_in_chunks_that_fit_the_cache_until_there_are_many_threads() {
        let sizes = [1, 16].map(|threads| {
            let pace = Pace::new(Threads::new(threads));
            pace.record(LARGEST_SIZE, 0, Duration::from_micros(500));
            pace.chunk_size(None)
        });
        assert_eq!(sizes, [CACHE_BYTES / 4, LARGEST_SIZE]);
    }

    #[test]
    fn slow_records_come_one_at_a_time_wherever_they_are() {
        let pace = Pace::new(Threads::new(4));
        pace.record(82, 1, Duration::from_secs(2));
        assert_eq!([None, Some(0)].map(|left| pace.chunk_size(left)), [1, 1]);
    }
}
