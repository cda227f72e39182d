//! Weighing what the lines of a prefix say, where no single one is enough.

use super::Finding;
use super::rows::Streaks;
use sudex_corpus::error::{Hint, ReadErrorKind, Refusal};
use sudex_corpus::notation::Confidence;
use sudex_corpus::{Format, ReadOptions};

#[derive(Default)]
pub(super) struct Tally {
    streaks: Streaks,
    /// The first of the most confident findings of each kind, and how many there were of it.
    votes: Vec<(Finding, usize)>,
}

impl Tally {
    /// Counts a line, with what it says as a record of its own. Returns the layout that it settles.
    pub(super) fn add(
        &mut self,
        line: &str,
        found: Option<Finding>,
        options: &ReadOptions,
    ) -> Result<Option<Finding>, Refusal> {
        let may_be_grid = options.format.is_none_or(|format| format == Format::Grid);
        let streak =
            if may_be_grid { self.streaks.add(line, found.is_some(), options) } else { None };
        match (streak, found) {
            (Some(grid), _) if grid.is_grid() && grid.rows_that_are_puzzles == grid.rows => {
                let large = grid.rows;
                let small = grid.rows.isqrt();
                let cause = format!(
                    "this could end one {large}x{large} grid or {large} puzzles of {small}x{small}"
                );
                Err(ReadErrorKind::Ambiguous.because(cause).hinting(Hint::GridOrLine))
            }
            (Some(grid), _) if grid.is_grid() => Ok(Some(grid.finding())),
            (Some(_), Some(found)) => {
                Ok(self.vote(Finding { confidence: Confidence::Weak, ..found }))
            }
            (None, Some(found)) => Ok(self.vote(found)),
            (_, None) => Ok(None),
        }
    }

    fn vote(&mut self, found: Finding) -> Option<Finding> {
        let kind = |f: &Finding| (f.format, f.probe.size, f.probe.seen.symbols(f.probe.size));
        let Some((best, votes)) = self.votes.iter_mut().find(|(f, _)| kind(f) == kind(&found))
        else {
            self.votes.push((found.clone(), 1));
            return (found.confidence == Confidence::Sure).then_some(found);
        };
        let is_seconded = found.confidence.min(best.confidence) == Confidence::Likely;
        let is_settled = is_seconded || found.confidence == Confidence::Sure;
        *votes += 1;
        if found.confidence > best.confidence {
            *best = found;
        }
        is_settled.then(|| best.clone())
    }

    /// The layout that explains the most lines, when none has been settled.
    pub(super) fn best_guess(self) -> Option<Finding> {
        let votes =
            self.votes.into_iter().rev().filter(|(f, _)| f.probe.size == 9 || !f.probe.is_drawn());
        let voted = votes.max_by_key(|(finding, votes)| (finding.confidence, *votes));
        let to_beat = voted.as_ref().map_or(0, |(_, votes)| *votes);
        let grid = self.streaks.longest().filter(|streak| streak.rows > to_beat);
        grid.map(|streak| streak.finding()).or(voted.map(|(finding, _)| finding))
    }
}
