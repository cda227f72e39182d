//! Belief propagation: an estimate of how many of the solutions hold each option.
//!
//! Each option tells each of its items the odds that it is taken, going by its other items alone.
//! That is exact on a tree, and good where two options seldom share two items, as in a Latin square.

use crate::state::State;

/// The rounds of messages at the root, and after each stretch of guesses.
const FIRST_ROUNDS: usize = 6;
const LATER_ROUNDS: usize = 2;
/// Keeps the messages finite and above zero.
const LEAST_ODDS: f32 = 1e-4;

#[derive(Debug, Default)]
pub(crate) struct Beliefs {
    /// One for each primary entry.
    messages: Vec<f32>,
    /// For each item, the sum of the messages to it.
    sums: Vec<f32>,
    odds: Vec<f32>,
    /// The beliefs hold until fewer items than this are open.
    stale_below: usize,
}

impl Beliefs {
    pub(crate) fn restart(&mut self, state: &mut State<'_>) {
        self.messages.clear();
        self.messages.resize(state.matrix.primaries.total(), 1.0);
        self.sums.resize(state.matrix.bounds.len(), 0.0);
        self.odds.resize(state.matrix.ids.len(), 1.0);
        self.propagate(state, FIRST_ROUNDS);
    }

    /// Propagates again if a twentieth of the items have closed since the last time.
    pub(crate) fn refresh(&mut self, state: &mut State<'_>) {
        if state.open_items().len() < self.stale_below {
            self.propagate(state, LATER_ROUNDS);
        }
    }

    pub(crate) fn odds(&self, option: u32) -> f32 {
        self.odds[option as usize]
    }

    fn propagate(&mut self, state: &mut State<'_>, rounds: usize) {
        let primaries = &state.matrix.primaries;
        let sums = &mut self.sums[..];
        let live: Vec<_> = state.live_options().collect();
        sums.fill(0.0);
        for &option in &live {
            for (&item, message) in
                primaries[option].iter().zip(&self.messages[primaries.range(option)])
            {
                sums[item as usize] += message;
            }
        }
        for &option in (0..rounds).flat_map(|_| &live) {
            let items = &primaries[option];
            let messages = &mut self.messages[primaries.range(option)];
            let mut odds = 1.0;
            for (&item, &message) in items.iter().zip(&*messages) {
                let rivals = (sums[item as usize] - message).max(LEAST_ODDS);
                odds *= state.need(item).max(1) as f32 / rivals;
            }
            for (&item, message) in items.iter().zip(messages) {
                let rivals = (sums[item as usize] - *message).max(LEAST_ODDS);
                let fresh = odds * rivals / state.need(item).max(1) as f32;
                // The geometric mean with the last message damps oscillation.
                *message = (fresh.clamp(LEAST_ODDS, 1.0 / LEAST_ODDS) * *message).sqrt();
                sums[item as usize] = rivals + *message;
            }
            self.odds[option as usize] = odds;
            state.work += 4 * items.len() as u64;
        }
        self.stale_below = state.open_items().len() * 19 / 20;
    }
}
