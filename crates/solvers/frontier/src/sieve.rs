//! Finding the moves of a layer that fit a state, sixty-four at a time.

use crate::layers::Layers;

const BATCH: usize = u64::BITS as usize;
const BYTES_PER_WORD: usize = size_of::<u64>();

/// For each byte of a state and each value of it, the moves that it rules out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sieve {
    batches: Vec<Batch>,
    tables: Vec<ByteLookup>,
}

/// Up to sixty-four moves.
#[derive(Clone, Copy, Debug)]
struct Batch {
    first_move: usize,
    moves: u64,
    /// Its tables follow those of the batch before. A byte that rules out no move has none.
    tables: usize,
}

#[derive(Clone, Debug)]
struct ByteLookup {
    word: usize,
    shift: usize,
    ruled_out: [u64; 256],
}

impl Sieve {
    /// Makes this the sieve of a layer, reusing its memory.
    pub(crate) fn rebuild(&mut self, layers: &Layers, layer: usize) {
        self.batches.clear();
        self.tables.clear();
        let moves = layers.moves(layer);
        for first_move in moves.clone().step_by(BATCH) {
            let count = BATCH.min(moves.end - first_move);
            let before = self.tables.len();
            let conflicts = &layers.conflicts[first_move * layers.words..][..count * layers.words];
            for word in 0..layers.words {
                self.add_tables(word, conflicts[word..].iter().copied().step_by(layers.words));
            }
            let moves = u64::MAX >> (BATCH - count);
            let tables = self.tables.len() - before;
            self.batches.push(Batch { first_move, moves, tables });
        }
    }

    /// Adds the tables of one word, given what each move conflicts with in it.
    fn add_tables(&mut self, word: usize, conflicts: impl Iterator<Item = u64>) {
        let mut by_bit = [0_u64; BATCH];
        for (index, mut bits) in conflicts.enumerate() {
            while bits != 0 {
                by_bit[bits.trailing_zeros() as usize] |= 1 << index;
                bits &= bits - 1;
            }
        }
        for (byte, bits) in by_bit.chunks(BYTES_PER_WORD).enumerate() {
            if bits.iter().any(|&moves| moves != 0) {
                let mut ruled_out = [0; 256];
                for (bit, moves) in bits.iter().enumerate() {
                    let (without, with) = ruled_out.split_at_mut(1 << bit);
                    with.iter_mut()
                        .zip(without)
                        .for_each(|(with, without)| *with = *without | moves);
                }
                self.tables.push(ByteLookup { word, shift: 8 * byte, ruled_out });
            }
        }
    }

    /// The look-ups that a state takes.
    pub(crate) fn tables(&self) -> usize {
        self.tables.len()
    }

    /// Calls `each` with the moves that fit, in order.
    #[inline(always)]
    pub(crate) fn for_fitting(&self, state: &[u64], mut each: impl FnMut(usize)) {
        let mut rest = &self.tables[..];
        for batch in &self.batches {
            let (tables, later) = rest.split_at(batch.tables);
            rest = later;
            let mut moves = batch.moves;
            for table in tables {
                moves &= !table.ruled_out[usize::from((state[table.word] >> table.shift) as u8)];
            }
            while moves != 0 {
                each(batch.first_move + moves.trailing_zeros() as usize);
                moves &= moves - 1;
            }
        }
    }
}
