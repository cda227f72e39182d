//! Files of answers, in which nothing that is malformed may shift what follows.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

use sudex_board::{BoxSize, Grid};

use crate::Reader;
use crate::answer_column::{self, Place};
use crate::layout::ReadRequest;
use sudex_corpus::Layout;
use sudex_corpus::OutputFormat;
use sudex_corpus::error::{ReadError, ReadErrorKind};
use sudex_corpus::{Batch, Chunks};
use sudex_corpus::{Column, Format, ReadOptions};
use sudex_corpus::{OwnedRecord, Record};

/// The records from which the column of answers is chosen. The first few may all be refusals.
const SAMPLE: usize = 200;

/// One line or row of a file of answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The grid, which may have blanks; `None` if the answer is malformed.
    pub grid: Option<Grid>,
    /// Whether all of the line or row is empty. Past the last puzzle, that is no answer at all.
    pub is_empty: bool,
    /// Its id, or the givens of its puzzle on one line, as the file's [`AnswerKey`] says.
    pub key: Option<String>,
}

/// What pairs the answers of a file with their records, in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnswerKey {
    /// A column that both files have.
    Id(Column),
    /// The puzzle, which each answer repeats.
    Puzzle,
}

/// Where a file has its answers. In a file of lines, a column's number counts words.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnswerOptions {
    /// The column of answers. Without one, the file must leave no doubt about it.
    pub column: Option<Column>,
    /// The column of ids. Without one, the key is the puzzle or an id, if both files have one.
    pub id: Option<Column>,
    /// Whether the answers are paired with the records in order, whatever keys they have.
    pub in_order: bool,
}

/// An iterator over a file of answers, in which a malformed one keeps its place.
///
/// Every line of a line file is an answer, unless it is a comment without a grid. So is every row
/// of a table and every JSON record. Each is read as by [`Layout::answer`].
pub struct AnswerReader {
    chunks: Chunks,
    batch: Batch,
    ready: VecDeque<OwnedRecord>,
    /// An error waits until the records before it are out.
    error: Option<ReadError>,
    place: Place,
    key: Option<(AnswerKey, Place)>,
    count: Count,
}

/// What has been read, for telling whether a line was taken for what it is not.
#[derive(Default)]
struct Count {
    /// The answers, up to the last that is not an empty line.
    answers: u64,
    empty_lines_since: u64,
    first_without_grid: Option<u64>,
    last_with_grid: u64,
    first_skipped: Option<u64>,
}

impl AnswerReader {
    /// Opens the answers to puzzles of this layout. Unless the options say where they are, they are
    /// in the column with a name such as `prediction`, or else in the only other one with grids. The
    /// puzzles' own solutions are never chosen.
    pub fn open(
        path: impl AsRef<Path>,
        puzzles: &Layout,
        options: &AnswerOptions,
    ) -> Result<Self, ReadError> {
        let is_csv = OutputFormat::for_path(&path) == Some(OutputFormat::Csv);
        let request = request(puzzles, is_csv.then_some(Format::Csv), options);
        Self::start(Reader::open_for(path.as_ref(), &request)?, puzzles, options)
    }

    /// The same for any source of bytes, with a name for messages.
    pub fn new(
        name: impl Into<String>,
        source: impl Read + Send + 'static,
        puzzles: &Layout,
        options: &AnswerOptions,
    ) -> Result<Self, ReadError> {
        let reader =
            Reader::new_for(&name.into(), Box::new(source), &request(puzzles, None, options));
        Self::start(reader?, puzzles, options)
    }

    fn start(reader: Reader, puzzles: &Layout, options: &AnswerOptions) -> Result<Self, ReadError> {
        let mut answers = Self {
            chunks: reader.chunks(),
            batch: Batch::default(),
            ready: VecDeque::new(),
            error: None,
            place: Place::Whole,
            key: None,
            count: Count::default(),
        };
        while answers.ready.len() < SAMPLE && answers.read_more() {}
        let layout = answers.chunks.layout();
        let refuse = |refusal| ReadError::content(layout.name(), refusal);
        let sample: Vec<_> = answers.ready.iter().take(SAMPLE).map(OwnedRecord::view).collect();
        let named = |column| Place::named(column, layout).map_err(refuse);
        answers.place = match &options.column {
            Some(column) => named(column)?,
            None => answer_column::choose(layout, &sample, puzzles).map_err(refuse)?,
        };
        answers.key = match &options.id {
            _ if options.in_order => None,
            Some(column) => Some((AnswerKey::Id(column.clone()), named(column)?)),
            None => answer_column::key(layout, &sample, answers.place, puzzles),
        };
        Ok(answers)
    }

    /// What pairs the answers with their records, unless that is their order.
    pub fn key(&self) -> Option<&AnswerKey> {
        self.key.as_ref().map(|(key, _)| key)
    }

    /// The file's name, as given.
    pub fn name(&self) -> &str {
        self.chunks.layout().name()
    }

    /// The name of the column that the answers come from, if the file has columns.
    pub fn column(&self) -> Option<&str> {
        match self.place {
            Place::Column(index) => Some(&self.chunks.layout().columns()[index]),
            Place::Whole | Place::Word(_) => None,
        }
    }

    /// Once all have been read, tests whether the answers can be paired in order with this many
    /// puzzles. If the numbers differ, and a line may have been a refusal rather than a comment or a
    /// title rather than an answer, then all after it may be shifted and no score would be true.
    pub fn check_count(&self, puzzles: u64) -> Result<(), ReadError> {
        let Count { answers, empty_lines_since, last_with_grid, .. } = self.count;
        let (line, taken_for) = match (self.count.first_skipped, self.count.first_without_grid) {
            (Some(line), _) if answers + empty_lines_since < puzzles => (line, "a comment"),
            (_, Some(line)) if answers > puzzles && line < last_with_grid => (line, "an answer"),
            _ => return Ok(()),
        };
        let refusal = ReadErrorKind::Ambiguous.because(format_args!(
            "it is unclear whether this line is an answer: taking it for {taken_for} gives \
             {answers} answers to {puzzles} puzzles"
        ));
        Err(ReadError::content(self.name(), refusal.at(line)))
    }

    /// Parses another chunk, and says whether there was one.
    fn read_more(&mut self) -> bool {
        match self.chunks.next_chunk(1 << 16) {
            Ok(Some(chunk)) => chunk.parse(&mut self.batch),
            Ok(None) => return false,
            Err(error) => {
                self.error = Some(error);
                return false;
            }
        }
        self.ready.extend(self.batch.records().map(Record::into_owned));
        self.count.first_skipped = self.count.first_skipped.or(self.batch.first_skipped);
        true
    }
}

fn request(puzzles: &Layout, format: Option<Format>, wanted: &AnswerOptions) -> ReadRequest {
    let mut options = ReadOptions::default();
    options.format = format;
    // Boxes one cell high fix the size, and suit any.
    options.boxes = BoxSize::new(1, puzzles.size()).ok();
    options.symbols = Some(*puzzles.symbols());
    options.encoding = puzzles.options.encoding;
    options.plus_one = puzzles.options.plus_one;
    let names = [&wanted.column, &wanted.id].into_iter().flatten().map(Column::to_string).collect();
    ReadRequest { options, wants_answers: true, names }
}

impl Count {
    fn add(&mut self, answer: &Answer) {
        if answer.is_empty {
            self.empty_lines_since += 1;
        } else {
            self.answers += 1 + std::mem::take(&mut self.empty_lines_since);
        }
        match answer.grid {
            Some(_) => self.last_with_grid = answer.line,
            None => _ = self.first_without_grid.get_or_insert(answer.line),
        }
    }
}

impl Iterator for AnswerReader {
    type Item = Result<Answer, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.read_more() {}
        let Some(record) = self.ready.pop_front() else { return self.error.take().map(Err) };
        let record = record.view();
        let key = self.key.as_ref().and_then(|(key, place)| match key {
            AnswerKey::Id(_) => place.text(&record).map(Into::into),
            AnswerKey::Puzzle => place.puzzle(&record).map(|givens| givens.to_string()),
        });
        let answer = Answer {
            line: record.line(),
            grid: self.place.answer(&record),
            is_empty: answer_column::is_empty(&record),
            key,
        };
        self.count.add(&answer);
        Some(Ok(answer))
    }
}
