//! Counting and listing tilings, all of them or one of each class.

use std::ops::ControlFlow;

use sudex_cover::{BigUint, Ending, OptionId, Total};
use sudex_pipeline::{Outlet, Shard, Threads, in_order};
use sudex_search::{Report, Search};

use crate::{Board, Tiling, TilingError, statement};

impl Tiling {
    /// Counts the tilings by a search of the [problem](Self::problem).
    ///
    /// [Distinct](Self::distinct) ones are counted by Burnside's lemma: their number is the mean, over
    /// all symmetries, of the tilings that a symmetry maps to themselves. Each of those is a count of
    /// its own, with the same solver, budget and checkers.
    pub fn count(&self, search: &Search<'_>) -> Result<Report, TilingError> {
        if self.symmetries.is_empty() {
            return Ok(search.total()?);
        } else if search.shard() != Shard::WHOLE {
            return Err(TilingError::DistinctShard);
        }
        let whole = search.clone().with_limit(u64::MAX).total()?;
        let mut ending = if whole.is_complete() { Ending::Exhausted } else { whole.ending };
        let mut sum = whole.total.clone();
        for symmetry in &self.symmetries {
            if ending != Ending::Exhausted || sum == BigUint::ZERO {
                break;
            }
            let problem = statement::problem(&self.layout, &symmetry.orbits(&self.layout))?;
            let fixed = search.of(&problem).with_limit(u64::MAX).total()?;
            ending = if fixed.is_complete() { ending } else { fixed.ending };
            sum += fixed.total;
        }
        let count = sum / (self.symmetries.len() + 1);
        Ok(whole.with_total(Total { count, ending }, search.limit()))
    }

    /// Shows each tiling to `visit`, or the first of each class if they are
    /// [distinct](Self::distinct). `Break` cancels.
    pub fn list(
        &self,
        search: &Search<'_>,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()> + Send,
    ) -> Result<Report, TilingError> {
        if self.symmetries.is_empty() {
            return Ok(search.list(visit)?);
        }
        let mut classes = 0;
        let report = search.clone().with_limit(u64::MAX).list(|solution| {
            if self.symmetries.iter().any(|symmetry| symmetry.lessens(solution)) {
                return ControlFlow::Continue(());
            }
            classes += 1;
            visit(solution)?;
            if classes < search.limit() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        let total = Total { count: classes.into(), ending: report.ending };
        Ok(report.with_total(total, search.limit()))
    }
}

/// Counts the tilings of many boards side by side, with the settings of `search`, and shows the
/// reports to `each` in order. `tiling` makes a board ready.
pub fn count_boards<E: From<TilingError> + Send>(
    boards: &[Board],
    tiling: impl Fn(&Board) -> Result<Tiling, TilingError> + Sync,
    search: &Search<'_>,
    mut each: impl FnMut(&Board, &Tiling, Report) -> Result<(), E> + Send,
) -> Result<(), E> {
    let threads_each = Threads::new(search.threads().get().div_ceil(boards.len().max(1)));
    let count = |index: usize, _: &Outlet<'_, _>| {
        let tiling = tiling(&boards[index])?;
        let report = tiling.count(&search.of(tiling.problem()).with_threads(threads_each))?;
        Ok((index, tiling, report))
    };
    in_order(
        search.threads(),
        (0..boards.len()).map(Ok),
        || count,
        |counted: Result<_, TilingError>| {
            let (index, tiling, report) = counted?;
            each(&boards[index], &tiling, report)
        },
    )
}
