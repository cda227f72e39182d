//! The records that `audit -o` writes: all of them annotated, or only the clean ones.

use anyhow::{Result, bail};
use sudex::audit::{Examined, Flaw, Mark, Standing};
use sudex::corpus::{Encoder, Format, OutputFormat, Record, Value};

use crate::answering::Row;
use crate::flags::WriteFlags;

const ANNOTATIONS: [&str; 6] =
    ["clean", "difficulty", "stored_answer", "duplicate_of", "equivalent_to", "overlaps"];
const MARKS: [&str; 3] = ["scored_answer", "cells", "right_cells"];

#[derive(Clone, Copy)]
pub(super) enum Table {
    Nothing,
    Clean,
    Annotated { with_marks: bool },
}

impl Table {
    pub(super) fn asked_for(write: &WriteFlags, clean: bool, with_marks: bool) -> Result<Self> {
        match (&write.file.output, write.format()) {
            (None, None) => Ok(Self::Nothing),
            (None, Some(_)) => bail!("--to is the format of --output; for the report, use --json"),
            _ if clean => Ok(Self::Clean),
            (_, Some(format)) if !format.is_structured() => {
                bail!("the {format} format has no room for annotations; use csv, jsonl or --clean")
            }
            _ => Ok(Self::Annotated { with_marks }),
        }
    }

    pub(super) fn default_format(self) -> fn(Format) -> OutputFormat {
        match self {
            Self::Nothing => |_| OutputFormat::Line,
            Self::Clean => OutputFormat::keeping,
            Self::Annotated { .. } => |input| match OutputFormat::keeping(input) {
                format if format.is_structured() => format,
                _ => OutputFormat::Csv,
            },
        }
    }

    pub(super) fn columns(self) -> Vec<&'static str> {
        match self {
            Self::Nothing | Self::Clean => Vec::new(),
            Self::Annotated { with_marks: false } => Row::columns(&ANNOTATIONS),
            Self::Annotated { with_marks: true } => {
                Row::columns(&[&ANNOTATIONS[..], &MARKS].concat())
            }
        }
    }

    pub(super) fn write(
        self,
        encoder: &Encoder,
        out: &mut Vec<u8>,
        record: &Record<'_>,
        examined: Option<&Examined>,
        standing: &Standing,
        mark: Option<Mark>,
    ) {
        let with_marks = match self {
            Self::Clean if standing.is_clean => return encoder.record(out, record, &[]),
            Self::Clean | Self::Nothing => return,
            Self::Annotated { with_marks } => with_marks,
        };
        let number = |number: Option<u64>| number.map_or(Value::Null, Value::Number);
        let word = |word: Option<&'static str>| word.map_or(Value::Null, Value::Text);
        let values = [
            Value::Bool(standing.is_clean),
            word(examined.and_then(|it| it.difficulty).map(|class| class.name())),
            word(examined.and_then(|it| it.stored_answer).map(judgement)),
            number(standing.duplicate_of),
            number(standing.equivalent_to),
            number(standing.overlaps),
            word(mark.map(|mark| judgement(mark.result))),
            number(mark.map(|mark| mark.cells)),
            number(mark.map(|mark| mark.right_cells)),
        ];
        let values = if with_marks { &values } else { &values[..ANNOTATIONS.len()] };
        let outcome = examined.map(|it| &it.outcome);
        let row = Row { index: standing.record - 1, record: *record, outcome };
        row.write(encoder, out, Value::Null, values);
    }
}

fn judgement(result: Result<(), Flaw>) -> &'static str {
    match result {
        Ok(()) => "right",
        Err(Flaw::Missing) => "missing",
        Err(Flaw::Malformed) => "malformed",
        Err(_) => "wrong",
    }
}
