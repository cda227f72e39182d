//! Each puzzle's steps, as text or as data.

use sudex_corpus::{ColumnKind, OutputFormat, Rows, Value};
use sudex_engine::job::Job;
use sudex_engine::solve::{Answer, Solve, Summary};
use sudex_logic::{Explanation, Ratings, Unrated};

use super::{Case, NoRating, Rate, RateError, mistake, refuse_format, row};

/// The operation that gives the steps that solve each puzzle, or says where it has gone wrong.
/// Formats with columns hold the steps as JSON, and the others as sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explain {
    /// The limits. A puzzle that meets one keeps the steps found until then.
    pub rate: Rate,
    /// Whether each sentence is followed by the grid of candidates that it speaks of.
    pub grids: bool,
}

impl Explain {
    /// Writes each record's steps to the job's sink, and gives them to `each` in input order. Only
    /// a record without exactly one solution is an error there.
    pub fn run(
        &self,
        job: Job<'_>,
        each: impl FnMut(Result<Explanation, NoRating>) + Send,
    ) -> Result<Summary, RateError> {
        self.run_on(job, false, each)
    }

    /// Runs on a job that must have one record, and returns that record's explanation.
    pub fn only(&self, job: Job<'_>) -> Result<(Explanation, Summary), RateError> {
        job.require_whole()?;
        let mut only = None;
        let summary = self.run_on(job, true, |explanation| only = explanation.ok())?;
        Ok((only.ok_or(RateError::NoProperPuzzle)?, summary))
    }

    fn run_on(
        &self,
        job: Job<'_>,
        is_single: bool,
        mut each: impl FnMut(Result<Explanation, NoRating>) + Send,
    ) -> Result<Summary, RateError> {
        refuse_format(&job, OutputFormat::Grid)?;
        let explain = |Case { answer, puzzle, rater, mut meter, rows }: Case<'_, '_>| {
            if is_single && answer.index > 0 {
                let file = answer.record.layout().name().into();
                let line = answer.record.line();
                return Err(RateError::SecondRecord { file, line });
            }
            if let Some(puzzle) =
                answer.record.puzzle().ok().filter(|it| it.shape().has_constraints())
            {
                let file = answer.record.layout().name().into();
                let shape = puzzle.shape().clone();
                return Err(RateError::Constraints { file, line: answer.record.line(), shape });
            }
            let explanation = puzzle.map(|puzzle| rater.explain(puzzle, &mut meter));
            let ratings = explanation.as_ref().map_or_else(|&word| Err(word), |it| Ok(it.ratings?));
            if let Some(rows) = rows {
                self.write(rows, &answer, ratings, explanation.as_ref().ok());
            }
            Ok((ratings, explanation))
        };
        let table = row::table(&[("steps", ColumnKind::Json)]);
        self.rate
            .run_with(job, &Solve::unique(), &table, explain, |_, explanation| each(explanation))
    }

    fn write(
        &self,
        rows: &mut Rows,
        answer: &Answer<'_>,
        ratings: Result<Ratings, NoRating>,
        explanation: Option<&Explanation>,
    ) {
        let detail = match (answer.record.puzzle(), explanation.map(|it| it.ratings)) {
            (Ok(puzzle), _) if ratings == Err(NoRating::None) => Some(mistake(puzzle)),
            (_, Some(Err(stuck @ Unrated::Stuck))) => Some(stuck.to_string()),
            _ => None,
        };
        if rows.format().is_structured() {
            let steps = explanation.map_or(&[][..], |explanation| &explanation.steps);
            let json = serde_json::to_string(steps).expect("steps always serialise");
            return row::write(
                rows,
                answer,
                ratings,
                detail.or(answer.detail()),
                &[Value::Json(&json)],
            );
        }
        let puzzle = answer.record.puzzle().map(|puzzle| format!("{puzzle}  ")).unwrap_or_default();
        let mut text = format!("record {}: {puzzle}{}\n", answer.index + 1, row::brief(ratings));
        for (number, grid) in (1..).zip(explanation.into_iter().flat_map(Explanation::grids)) {
            let step = grid.step;
            let indent = "\n          ";
            let sentence = format!("{step:#}").replace('\n', indent);
            text += &format!("{number:3} {:>4}  {}: {sentence}\n", step.rating, step.technique);
            if self.grids {
                text += &format!("{grid}\n\n");
            }
        }
        text.extend(detail.map(|detail| format!("  {detail}\n")));
        row::write_text(rows, answer, &text);
    }
}
