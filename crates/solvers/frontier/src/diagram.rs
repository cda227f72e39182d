//! All the states of all layers, each with the number of ways to finish from it.

use std::sync::Arc;

use sudex_cover::{BigUint, Halt, Meter, OptionId};

use crate::layers::Layers;
use crate::rows::{Index, Shape, add, to_big};
use crate::sieve::Sieve;

/// The solutions of a problem, numbered from 0. Any of them can be had at once, without the others.
#[derive(Debug)]
pub struct Diagram {
    layers: Arc<Layers>,
    levels: Vec<Level>,
}

/// The states of one layer.
#[derive(Clone, Debug)]
struct Level {
    shape: Shape,
    list: Vec<u64>,
    index: Index,
}

impl Level {
    /// The ways to finish from a state; no words at all if there is none.
    fn ways(&self, state: &[u64]) -> &[u64] {
        self.index.number(self.shape, &self.list, state).unwrap_or_default()
    }
}

impl Diagram {
    /// Takes the same steps as a count, and halts as [`Halt::Unsupported`] if memory is short.
    pub(crate) fn new(
        layers: Arc<Layers>,
        most_bytes: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Halt> {
        let shape = Shape { state: layers.words, number: 0 };
        let mut levels =
            vec![Level { shape, list: Vec::new(), index: Index::default() }; layers.len() + 1];
        levels[0].list.clone_from(&layers.start);
        let mut diagram = Self { layers, levels };
        // Numbers and lists that grow take about as much again as the states and their indices.
        diagram.reach_states(most_bytes / 2, meter)?;
        diagram.count_ways(most_bytes, meter)?;
        Ok(diagram)
    }

    fn reach_states(&mut self, most_bytes: usize, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let layers = &self.layers;
        let mut sieve = Sieve::default();
        let mut next = self.layers.start.clone();
        let mut bytes = size_of_val(&next[..]);
        for layer in 0..layers.len() {
            let (done, later) = self.levels.split_at_mut(layer + 1);
            let Level { shape, list, index } = &mut done[layer];
            bytes -= size_of_val(&list[..]);
            index.merge(*shape, list);
            *index = Index::default();
            list.shrink_to_fit();
            bytes += size_of_val(&list[..]);
            sieve.rebuild(layers, layer);
            for state in list.chunks_exact(layers.words) {
                let mut made = 0;
                sieve.for_fitting(state, |index| {
                    next.copy_from_slice(state);
                    if let Some(target) = layers.follow(layer, index, &mut next) {
                        later[target - layer - 1].list.extend_from_slice(&next);
                        made += 1;
                    }
                });
                meter.spend(made.max(1) as u64 - 1)?;
                bytes += made * size_of_val(state);
                if bytes > most_bytes {
                    return Err(Halt::Unsupported);
                }
            }
        }
        Ok(())
    }

    /// Works back from the last layer, and drops the states that lead to no solution.
    fn count_ways(&mut self, most_bytes: usize, meter: &Meter<'_>) -> Result<(), Halt> {
        let layers = &self.layers;
        let mut sieve = Sieve::default();
        let mut next = self.layers.start.clone();
        let mut shape = Shape { state: layers.words, number: 1 };
        let mut bytes = 0;
        for layer in (0..=layers.len()).rev() {
            let (done, later) = self.levels.split_at_mut(layer + 1);
            let mut list = Vec::new();
            if layer == layers.len() {
                list = [vec![0; layers.words], vec![1]].concat();
            } else {
                sieve.rebuild(layers, layer);
                for state in done[layer].list.chunks_exact(layers.words) {
                    let start = list.len();
                    list.extend_from_slice(state);
                    list.resize(start + shape.row(), 0);
                    let sum = &mut list[start + shape.state..];
                    sieve.for_fitting(state, |index| {
                        next.copy_from_slice(state);
                        if let Some(target) = layers.follow(layer, index, &mut next) {
                            add(sum, later[target - layer - 1].ways(&next));
                        }
                    });
                    if sum.iter().all(|&word| word == 0) {
                        list.truncate(start);
                    }
                }
            }
            let mut index = Index::default();
            index.merge(shape, &mut list);
            list.shrink_to_fit();
            bytes += size_of_val(&list[..]) + index.bytes();
            // A layer has fewer than 2^32 moves, so a sum of numbers below that cannot overflow.
            let is_filling =
                list.chunks_exact(shape.row()).any(|row| row[shape.row() - 1] >> 32 != 0);
            done[layer] = Level { shape, list, index };
            shape.number += usize::from(is_filling);
            if bytes > most_bytes {
                return Err(Halt::Unsupported);
            }
            if meter.monitor().is_some_and(|monitor| monitor.poll(0).is_break()) {
                return Err(Halt::Cancelled);
            }
        }
        Ok(())
    }

    /// The number of solutions.
    pub fn total(&self) -> BigUint {
        to_big(self.levels[0].ways(&self.layers.start))
    }

    /// The options of the solution with this number, or `None` if there are not so many.
    pub fn solution(&self, mut number: BigUint) -> Option<Vec<OptionId>> {
        let layers = &self.layers;
        let mut layer = 0;
        let mut options = Vec::new();
        let mut state = layers.start.clone();
        let mut next = layers.start.clone();
        while layer < layers.len() {
            let mut fitting = layers.moves(layer).filter(|&index| layers.fits(index, &state));
            let (index, target) = fitting.find_map(|index| {
                next.copy_from_slice(&state);
                let target = layers.follow(layer, index, &mut next)?;
                let ways = to_big(self.levels[target].ways(&next));
                if number < ways {
                    return Some((index, target));
                }
                number -= ways;
                None
            })?;
            options.extend(layers.options[index]);
            state.copy_from_slice(&next);
            layer = target;
        }
        (number == BigUint::ZERO).then_some(options)
    }
}
