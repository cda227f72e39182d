//! Scoring a model's or another solver's answers, by puzzles and by cells.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::score::{AnswerOptions, Answers, Scoring};
//! use sudex_engine::job::{Job, Source};
//!
//! let puzzles: [Puzzle; 1] = ["..31 ...4 4... .2..".parse()?];
//! let replies = "It is <answer>2431312443121243</answer>\n".as_bytes();
//! let answers = Answers::stream("replies", replies, AnswerOptions::default());
//! let (scores, _) = Scoring::new(answers).run(Job::new(Source::puzzles(&puzzles)), drop)?;
//! assert_eq!((scores.total.right, scores.total.puzzles), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod join;
mod mark;
mod pairing;

use indexmap::IndexMap;
pub(crate) use mark::check;
pub use mark::{Flaw, Mark, Score};
pub use pairing::Answers;
use serde::{Serialize, Serializer};
use sudex_board::{Grid, Monitor, Outcome, Shape};
use sudex_corpus::{Batch, Layout, ReadError, Record, Rows};
pub use sudex_detect::AnswerOptions;
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads};
use sudex_engine::solve::{self, Answer, Question, Solve};

use self::pairing::Pairing;
use crate::labels::Labels;

/// The operation that marks an answer to each record. An [audit](crate::audit) can do it on the side.
#[non_exhaustive]
pub struct Scoring<'a> {
    /// The answers.
    pub answers: Answers<'a>,
    /// Labels to break the score down by.
    pub by: Option<Labels<'a>>,
    /// The solver and its checks, which find what a wrong answer's cells should have been.
    pub solve: Solve,
}

/// One record's answer, and how it did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marked {
    /// The grid that was found in the answer.
    pub grid: Option<Grid>,
    /// The answer's line in its file.
    pub line: Option<u64>,
    /// The mark, unless the record is invalid or has no solution.
    pub mark: Option<Mark>,
}

/// How all the answers did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The score of all records.
    #[serde(flatten)]
    pub total: Score,
    /// The answers that belong to no record.
    pub surplus: u64,
    /// The column that was scored, if the file has columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// What paired the answers of a file with the records, unless that was their order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paired_by: Option<String>,
    /// The score of each label, if a breakdown was asked for: numbers in order, and then the rest.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    pub by: Vec<(String, Score)>,
}

fn as_map<S: Serializer>(scores: &[(String, Score)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(scores.iter().map(|(label, score)| (label, score)))
}

/// Why some answers have no score.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// Two records, or two answers, have one id.
    #[error("{file}:{line}: the id {id:?} comes twice, so answers cannot be joined by it")]
    #[non_exhaustive]
    RepeatedId {
        /// The name of the file with the second.
        file: String,
        /// Its line.
        line: u64,
        /// The id.
        id: String,
    },
    /// No answer has the id, or the puzzle, of any record.
    #[error("{file}: no answer has the {key} of a record")]
    #[non_exhaustive]
    NothingJoined {
        /// The name of the file of answers.
        file: String,
        /// What they were to be paired by.
        key: String,
    },
    /// The records or the answers could not be read.
    #[error(transparent)]
    Job(#[from] job::Error),
}

impl From<ReadError> for ScoreError {
    fn from(error: ReadError) -> Self {
        Self::Job(error.into())
    }
}

impl<'a> Scoring<'a> {
    /// Scores these answers with the usual solver.
    pub fn new(answers: Answers<'a>) -> Self {
        Self { answers, by: None, solve: Solve::unique() }
    }

    /// Marks the answer to every record of a job, and gives each mark to `each` in input order.
    pub fn run(
        self,
        job: Job<'_>,
        mut each: impl FnMut(Marked) + Send,
    ) -> Result<(Scores, solve::Summary), ScoreError> {
        job.require_whole()?;
        let Self { answers, by, mut solve } = self;
        solve.question = Question::Unique;
        let worker =
            |block: &Block<'_>, outcomes: &[Outcome], _: &mut Page<'_>, _: &dyn Monitor| {
                let labels = by.as_ref().map(|labels| labels.of_block(block)).transpose()?;
                Ok((block.batch().clone(), outcomes.to_vec(), labels.unwrap_or_default()))
            };
        let mut scorer = Scorer::new(answers);
        let collect = |solved: Result<(Batch, Vec<Outcome>, Vec<String>), ReadError>,
                       _: Option<&mut Rows>| {
            let (batch, outcomes, labels) = solved?;
            let mut labels = labels.into_iter();
            for answer in Answer::all((0..).zip(batch.records()), &outcomes) {
                each(scorer.mark(batch.layout(), &answer.record, answer.outcome, labels.next())?);
            }
            Ok::<_, ScoreError>(())
        };
        let job = job.reading(Reads::Fields);
        let solving = solve.run_with(job, &Contents::results([]), || worker, collect)?;
        Ok((scorer.finish()?, solving))
    }
}

/// Takes the records in order. The answers are opened once the puzzles' layout is known.
pub(crate) struct Scorer<'a> {
    unopened: Option<Answers<'a>>,
    pairing: Option<Pairing<'a>>,
    records: u64,
    total: Score,
    by: IndexMap<String, Score>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(answers: Answers<'a>) -> Self {
        Self {
            unopened: Some(answers),
            pairing: None,
            records: 0,
            total: Score::default(),
            by: IndexMap::new(),
        }
    }

    /// Marks the answer to the next record, whose file has this layout.
    pub(crate) fn mark(
        &mut self,
        file: &Layout,
        record: &Record<'_>,
        outcome: Option<&Outcome>,
        label: Option<String>,
    ) -> Result<Marked, ScoreError> {
        let index = self.records as usize;
        self.records += 1;
        let answer = self.pairing(file)?.next(index, record)?;
        let mark = Mark::of(record, outcome, answer.grid.as_ref().map_err(|&flaw| flaw));
        self.total.add(mark);
        if let Some(label) = label {
            self.by.entry(label).or_default().add(mark);
        }
        Ok(Marked { grid: answer.grid.ok(), line: answer.line, mark })
    }

    fn pairing(&mut self, puzzles: &Layout) -> Result<&mut Pairing<'a>, ScoreError> {
        if let Some(answers) = self.unopened.take() {
            self.pairing = Some(answers.open(puzzles)?);
        }
        Ok(self.pairing.as_mut().expect("a failure to open ends the run"))
    }

    pub(crate) fn finish(mut self) -> Result<Scores, ScoreError> {
        self.pairing(&Layout::for_shape(&Shape::CLASSIC))?;
        let pairing = self.pairing.expect("it has just been opened");
        let number = |label: &str| label.parse().unwrap_or(f64::INFINITY);
        let by = self.by.sorted_by(|a, _, b, _| number(a).total_cmp(&number(b)).then(a.cmp(b)));
        Ok(Scores {
            total: self.total,
            column: pairing.column(),
            paired_by: pairing.key(),
            surplus: pairing.surplus(self.records)?,
            by: by.collect(),
        })
    }
}
