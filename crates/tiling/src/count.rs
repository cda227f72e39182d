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
    let count = |board: &Board, search: &Search<'_>| {
        let tiling = tiling(board)?;
        tiling.count(&search.of(tiling.problem())).map(|report| (tiling, report))
    };
    let Some((first, others)) = boards.split_first() else { return Ok(()) };
    let (first_tiling, report) = count(first, search)?;
    let threads_each = Threads::new(search.threads().get().div_ceil(others.len().max(1)));
    let settings = search.clone().like(&report).with_threads(threads_each);
    each(first, &first_tiling, report)?;
    let work = |index: usize, _: &Outlet<'_, _>| (index, count(&others[index], &settings));
    in_order(
        search.threads(),
        (0..others.len()).map(Ok),
        || work,
        |(index, counted)| {
            let (tiling, report) = counted?;
            each(&others[index], &tiling, report)
        },
    )
}
