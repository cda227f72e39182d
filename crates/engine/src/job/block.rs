//! The records that a worker is given at a time.

use sudex_corpus::{Batch, Record, RowEncoder};
use sudex_pipeline::Shard;

/// Consecutive records of one file, or those of them that belong to the job's shard.
pub struct Block<'a> {
    pub(super) batch: &'a Batch,
    pub(super) encoder: Option<&'a RowEncoder>,
    pub(super) shard: Shard,
    pub(super) first_rank: u64,
    /// The bytes read from the source for it, before decompression, to show progress by.
    pub(super) source_bytes: u64,
}

impl<'a> Block<'a> {
    /// The records.
    pub fn batch(&self) -> &'a Batch {
        self.batch
    }

    /// The same block with a corrected copy of its records.
    pub(crate) fn with_batch(&self, batch: &'a Batch) -> Self {
        Self { batch, ..*self }
    }

    /// Their encoder, if the job has a sink.
    pub fn encoder(&self) -> Option<&'a RowEncoder> {
        self.encoder
    }

    /// Each record with its index, from 0, in the whole input: all files and all shards.
    pub fn records(&self) -> impl Iterator<Item = (u64, Record<'a>)> + use<'a> {
        let shard = self.shard;
        (self.first_rank..)
            .zip(self.batch.records())
            .map(move |(rank, record)| (shard.index(rank), record))
    }

    /// The number of this run's records that came before the block.
    pub(crate) fn first_rank(&self) -> u64 {
        self.first_rank
    }

    /// For each of the batch's puzzles, the number of this run's records that came before it.
    pub fn puzzle_ranks(&self) -> impl Iterator<Item = u64> + use<'a> {
        let ranked = (self.first_rank..).zip(self.batch.records());
        ranked.filter_map(|(rank, record)| record.puzzle().is_ok().then_some(rank))
    }
}
