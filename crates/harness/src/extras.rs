//! Measurements besides throughput: single puzzles, and several threads at once.

use std::cmp::Reverse;
use std::sync::Barrier;
use std::{panic, slice, thread};

use super::deck::{Card, Hand, Problem};
use super::meet::Meet;
use super::player::nanos;
use super::saved::{Finish, Heat, Latency, Mode, Scaled};

impl<P: Problem> Meet<'_, P> {
    /// Times the contender's records one at a time, for as long as two turns.
    pub fn measure_latency(&mut self, id: usize) -> Result<(), Finish> {
        let records = self.runners[id].timing.own().records;
        if self.runners[id].entrant.mode == Mode::WholeProcess || records == 1 {
            return Ok(());
        }
        let allowance = nanos(self.slice() * 2);
        let mut times = Vec::new();
        let mut spent = 0;
        for case in 0..records {
            let time = self.time_alone(id, case)?;
            times.push((time, case));
            spent += time;
            if spent > allowance {
                break;
            }
        }

        // A puzzle that met a hiccup of the machine must not pass for a hard one, so the slowest
        // get a second try.
        times.sort_by_key(|&(time, _)| Reverse(time));
        let suspects = (times.len() / 20).max(8);
        for (time, case) in times.iter_mut().take(suspects) {
            if spent > allowance * 2 {
                break;
            }
            let again = self.time_alone(id, *case)?;
            *time = again.min(*time);
            spent += again;
        }

        times.sort();
        let percentile = |share: usize| times[(times.len() * share).div_ceil(100).max(1) - 1].0;
        let worst = Card { case: times[times.len() - 1].1, pass: 0 };
        self.runners[id].timing.latency = Some(Latency {
            puzzles: times.len(),
            percentile_nanos: (0..=100).map(percentile).collect(),
            worst_line: self.deck.line(worst),
            worst_puzzle: self.deck.draw(worst).text(),
        });
        Ok(())
    }

    fn time_alone(&mut self, id: usize, case: usize) -> Result<u64, Finish> {
        let card = Card { case, pass: 0 };
        let (problem, terms) = (self.deck.draw(card), self.generous_terms());
        let played = self.runners[id].player.play(slice::from_ref(&problem), &terms);
        Ok(self.file(id, played, |_| card)?.nanos())
    }

    /// Takes one sample for each number of threads that was asked for.
    pub fn measure_scaling(&mut self, id: usize) -> Result<(), Finish> {
        if self.runners[id].entrant.mode == Mode::WholeProcess {
            return Ok(());
        }
        let &Heat { records, puzzles, .. } = self.runners[id].timing.own();
        for (index, &threads) in self.bench.threads.iter().enumerate() {
            let time = self.time_together(id, Hand { records, puzzles }, threads)?;
            let scaling = &mut self.runners[id].timing.scaling;
            if scaling.len() == index {
                scaling.push(Scaled { threads, puzzles, nanos: Vec::new() });
            }
            scaling[index].nanos.push(time);
        }
        Ok(())
    }

    /// The time of the slowest of `threads` solvers that all play the same hand at once.
    fn time_together(&mut self, id: usize, hand: Hand, threads: usize) -> Result<u64, Finish> {
        let mut terms = self.generous_terms();
        terms.patience *= threads as u32;
        let (problems, start) = (self.deck.deal(hand), Barrier::new(threads));
        let mut players: Vec<_> = (0..threads).map(|_| self.runners[id].entrant.player()).collect();
        let turns: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (players.iter_mut())
                .map(|player| {
                    scope.spawn(|| {
                        start.wait();
                        player.play(problems, &terms)
                    })
                })
                .collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.map(|turn| turn.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        });
        turns.into_iter().try_fold(0, |slowest, played| {
            Ok(self.file(id, played, |position| hand.card(position))?.nanos().max(slowest))
        })
    }
}
