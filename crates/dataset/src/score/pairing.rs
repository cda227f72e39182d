//! Finding each record's answer: by its puzzle, by its id, or by its place.

use std::io::Read;
use std::path::PathBuf;

use sudex_board::Grid;
use sudex_corpus::{Column, Layout, Record};
use sudex_detect::{AnswerKey, AnswerOptions, AnswerReader};

use super::join::{Join, Repeated};
use super::{Flaw, ScoreError};

/// What the answers in memory are called in messages.
const IN_MEMORY: &str = "the answers";

/// Answers to score, such as a model's predictions.
pub struct Answers<'a> {
    origin: Origin<'a>,
}

enum Origin<'a> {
    Path(PathBuf, AnswerOptions),
    Stream(String, Box<dyn Read + Send + Sync>, AnswerOptions),
    Memory(InMemory<'a>),
}

/// Reads the answer with an index, to the record with an index.
type ReadAnswer<'a> = Box<dyn Fn(usize, usize) -> Result<Grid, Flaw> + Send + Sync + 'a>;

pub(super) struct InMemory<'a> {
    len: usize,
    read: ReadAnswer<'a>,
    /// Those of the records, and those of the answers.
    ids: Option<[&'a [String]; 2]>,
}

impl<'a> Answers<'a> {
    /// The answers in a file.
    pub fn file(path: impl Into<PathBuf>, options: AnswerOptions) -> Self {
        Self { origin: Origin::Path(path.into(), options) }
    }

    /// The answers in a stream, with a name for messages.
    pub fn stream(
        name: impl Into<String>,
        stream: impl Read + Send + Sync + 'static,
        options: AnswerOptions,
    ) -> Self {
        Self { origin: Origin::Stream(name.into(), Box::new(stream), options) }
    }

    /// `len` answers, which `read` gives for the index of an answer and that of its record. They are
    /// paired in order, unless there are `ids`: one for each record, and one for each answer.
    pub fn from_fn(
        len: usize,
        read: impl Fn(usize, usize) -> Result<Grid, Flaw> + Send + Sync + 'a,
        ids: Option<[&'a [String]; 2]>,
    ) -> Self {
        Self { origin: Origin::Memory(InMemory { len, read: Box::new(read), ids }) }
    }

    /// The name of the column that the caller chose.
    pub(crate) fn column_name(&self) -> Option<String> {
        match &self.origin {
            Origin::Path(_, options) | Origin::Stream(.., options) => match &options.column {
                Some(Column::Name(name)) => Some(name.clone()),
                _ => None,
            },
            Origin::Memory(_) => None,
        }
    }

    /// Opens them, for puzzles of this layout.
    pub(super) fn open(self, puzzles: &Layout) -> Result<Pairing<'a>, ScoreError> {
        match self.origin {
            Origin::Path(path, options) => {
                of_file(AnswerReader::open(path, puzzles, &options)?, &options)
            }
            Origin::Stream(name, stream, options) => {
                of_file(AnswerReader::new(name, stream, puzzles, &options)?, &options)
            }
            Origin::Memory(answers) => {
                let mut join = Join::new(true);
                for (index, id) in answers.ids.iter().flat_map(|[_, ids]| ids.iter().enumerate()) {
                    let line = index as u64 + 1;
                    join.add(id, index).map_err(|Repeated| repeated(IN_MEMORY, line, id))?;
                }
                Ok(Pairing::Memory(answers, join))
            }
        }
    }
}

fn of_file<'a>(
    mut reader: AnswerReader,
    options: &AnswerOptions,
) -> Result<Pairing<'a>, ScoreError> {
    if reader.key().is_none() {
        return Ok(Pairing::InOrder(reader));
    }
    let mut join = Join::new(options.id.is_some());
    while let Some(answer) = reader.next().transpose()? {
        if !answer.is_empty {
            let key = answer.key.unwrap_or_default();
            let line = answer.line;
            let paired = Paired { grid: answer.grid.ok_or(Flaw::Malformed), line: Some(line) };
            join.add(&key, paired).map_err(|Repeated| repeated(reader.name(), line, &key))?;
        }
    }
    Ok(Pairing::Joined(reader, join))
}

fn repeated(file: &str, line: u64, id: &str) -> ScoreError {
    ScoreError::RepeatedId { file: file.into(), line, id: id.into() }
}

/// A record's answer.
pub(super) struct Paired {
    pub(super) grid: Result<Grid, Flaw>,
    /// Its line in the file of answers.
    pub(super) line: Option<u64>,
}

impl Paired {
    const MISSING: Self = Self { grid: Err(Flaw::Missing), line: None };
}

/// Answers that are being handed out.
pub(super) enum Pairing<'a> {
    InOrder(AnswerReader),
    Joined(AnswerReader, Join<Paired>),
    Memory(InMemory<'a>, Join<usize>),
}

impl Pairing<'_> {
    /// The answer to the next record, which has this index.
    pub(super) fn next(&mut self, index: usize, record: &Record<'_>) -> Result<Paired, ScoreError> {
        let twice = |id: &str| repeated(record.layout().name(), record.line(), id);
        let paired = match self {
            Self::InOrder(reader) => reader.next().transpose()?.map(|answer| Paired {
                grid: answer.grid.ok_or(Flaw::Malformed),
                line: Some(answer.line),
            }),
            Self::Joined(reader, join) => {
                let key = match reader.key() {
                    Some(AnswerKey::Id(column)) => {
                        record.field(record.layout().position(column)?).map(Into::into)
                    }
                    _ => record.givens().map(|givens| givens.to_string()),
                };
                let key = key.unwrap_or_default();
                join.take(&key).map_err(|Repeated| twice(&key))?
            }
            Self::Memory(answers, join) => {
                let place = match answers.ids.map(|[ids, _]| &ids[index]) {
                    Some(id) => join.take(id).map_err(|Repeated| twice(id))?,
                    None => Some(index).filter(|&index| index < answers.len),
                };
                place.map(|place| Paired { grid: (answers.read)(place, index), line: None })
            }
        };
        Ok(paired.unwrap_or(Paired::MISSING))
    }

    /// The column that the answers come from, if their file has columns.
    pub(super) fn column(&self) -> Option<String> {
        match self {
            Self::InOrder(reader) | Self::Joined(reader, _) => reader.column().map(Into::into),
            Self::Memory(..) => None,
        }
    }

    /// What pairs the answers of a file with the records, unless that is their order.
    pub(super) fn key(&self) -> Option<String> {
        let Self::Joined(reader, _) = self else { return None };
        Some(match reader.key()? {
            AnswerKey::Id(column) => column.to_string(),
            AnswerKey::Puzzle => "puzzle".into(),
        })
    }

    /// The number of answers left after this many records. Empty lines are no answers.
    pub(super) fn surplus(self, records: u64) -> Result<u64, ScoreError> {
        let key = self.key().unwrap_or("id".into());
        let unmatched = |file: &str| ScoreError::NothingJoined { file: file.into(), key };
        match self {
            Self::InOrder(mut reader) => {
                let mut left = 0;
                for answer in &mut reader {
                    left += u64::from(!answer?.is_empty);
                }
                reader.check_count(records)?;
                Ok(left)
            }
            Self::Joined(reader, join) if records > 0 && join.is_untouched() => {
                Err(unmatched(reader.name()))
            }
            Self::Joined(_, join) => Ok(join.surplus()),
            Self::Memory(_, join) if records > 0 && join.is_untouched() => {
                Err(unmatched(IN_MEMORY))
            }
            Self::Memory(answers, _) if answers.ids.is_none() => {
                Ok((answers.len as u64).saturating_sub(records))
            }
            Self::Memory(_, join) => Ok(join.surplus()),
        }
    }
}
