//! Settling a file's layout from the shortest prefix that leaves no doubt.
//!
//! Each line is tried as a JSON record, a table's row, a line with a puzzle and a grid's row. Lines
//! are asked for one at a time, so the outcome cannot depend on how much has happened to arrive.

mod columns;
mod diagnose;
mod document;
mod line;
mod rows;
mod survey;
mod table;
mod tally;
mod variants;

use sudex_board::BoxSize;

use survey::{Outcome, Survey};

use crate::document::Document;
use sudex_corpus::Layout;
use sudex_corpus::error::{ReadErrorKind, Refusal};
use sudex_corpus::input::Input;
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::notation::{Confidence, Evidence, Notation, Probe, cells};
use sudex_corpus::rules::{self, Rules};
use sudex_corpus::syntax::{Columns, Syntax, json, lines};
use sudex_corpus::text::{count_lines, decode, is_comment};
use sudex_corpus::{Format, ReadOptions};

/// What the caller wants from a file.
#[derive(Clone)]
pub(crate) struct ReadRequest {
    pub(crate) options: ReadOptions,
    /// Whether the file holds answers, so that any column of grids will do for now.
    pub(crate) wants_answers: bool,
    /// The names of columns that the caller expects.
    pub(crate) names: Vec<String>,
}

impl ReadRequest {
    pub(crate) fn puzzles(options: &ReadOptions) -> Self {
        let names = options.column.iter().map(ToString::to_string).collect();
        Self { options: options.clone(), wants_answers: false, names }
    }

    /// The options for a record that has these rules.
    fn options_for(&self, rules: &Rules) -> ReadOptions {
        let mut options = self.options.clone();
        options.variant = rules.variant;
        options
    }

    fn allows(&self, formats: &[Format]) -> bool {
        self.options.format.is_none_or(|format| formats.contains(&format))
    }
}

/// What one record says of its file.
#[derive(Clone, Debug)]
struct Finding {
    format: Format,
    syntax: Syntax,
    columns: Columns,
    probe: Probe,
    confidence: Confidence,
    /// The rules that the record states.
    rules: Option<Rules>,
    /// Where the record is, and its length.
    place: Place,
    len: usize,
}

impl Finding {
    fn new(
        format: Format,
        syntax: Syntax,
        columns: Columns,
        probe: Probe,
        confidence: Confidence,
    ) -> Self {
        Self {
            format,
            syntax,
            columns,
            probe,
            confidence,
            rules: None,
            place: Place::START,
            len: 0,
        }
    }

    fn at(self, place: Place, len: usize) -> Self {
        Self { place, len, ..self }
    }
}

/// The start of a line.
#[derive(Clone, Copy, Debug)]
struct Place {
    offset: usize,
    line: u64,
}

impl Place {
    const START: Self = Self { offset: 0, line: 1 };

    fn after(self, text: &[u8]) -> Self {
        Self { offset: self.offset + text.len(), line: self.line + count_lines(text) }
    }
}

/// Works out the layout, and consumes none of the input. If that is a JSON document, it is replaced
/// by the document's records.
pub(crate) fn settle(
    input: &mut Input,
    name: &str,
    request: &ReadRequest,
) -> Result<Layout, Refusal> {
    let options = &request.options;
    if let (Some(boxes), Some(size)) = (options.boxes, options.symbols.and_then(|s| s.size()))
        && boxes.size() != size
    {
        let cause = format!("{boxes} boxes need {} symbols, not {size}", boxes.size());
        return Err(ReadErrorKind::Options.because(cause));
    }
    variants::join_iss_lines(input, name)?;
    let mut finding = match Survey::new(request).run(input)? {
        Outcome::Found(finding) => *finding,
        Outcome::Document => {
            let text = std::mem::replace(input, Input::empty());
            *input = Input::new(Box::new(Document::new(text, options, request.wants_answers)));
            document::find_json(input, request)?.ok_or_else(|| diagnose::no_record(options))?
        }
    };
    let metadata = document::metadata(input.prefix(finding.place.offset), &finding, request);
    if let Syntax::Json(json) | Syntax::JsonLines(json) = &mut finding.syntax {
        json.metadata_line = metadata.map(|index| index as u64 + 1);
    }
    let Finding { format, syntax, columns, mut probe, rules, place, len, .. } = finding;
    if options.symbols.is_none() && !probe.is_variant {
        let width = if format == Format::Grid { probe.size } else { probe.size * probe.size };
        probe.seen = gather_symbols(input, probe, width);
    }
    if format == Format::Grid && !probe.is_plausible(options) {
        return Err(diagnose::unsupported_size(probe.size));
    }
    let rules = rules.unwrap_or_else(|| Rules::chosen(options));
    let mut stated = request.options_for(&rules);
    stated.boxes = rules.boxes.filter(|boxes| boxes.size() == probe.size);
    let mut layout = Layout::new(format, syntax, columns, Notation::new(&probe, &stated)?);
    layout.name = name.into();
    // Where a drawing ends depends on whether it has a map, so all of a file's have one or none.
    layout.options =
        if format == Format::Grid { request.options_for(&rules) } else { options.clone() };
    layout.keeps_every_line = request.wants_answers;
    // Some solutions fit two kinds of box. Such a record is then read as the first one was.
    if stated.boxes.is_none()
        && let Some(boxes) =
            proven_boxes(&layout, &input.prefix(place.offset + len)[place.offset..])
    {
        stated.boxes = Some(boxes);
        layout.notation = Notation::new(&probe, &stated)?;
    }
    Ok(layout)
}

/// The boxes that the stored solution of a record proves.
fn proven_boxes(layout: &Layout, record: &[u8]) -> Option<BoxSize> {
    let column = layout.columns.solution.filter(|_| !layout.keeps_every_line)?;
    let fields = match &layout.syntax {
        Syntax::Json(_) => layout.fields(json::numbered(record.trim_ascii_end()).1),
        _ => layout.fields(record.trim_ascii_end()),
    };
    rules::proven_boxes(&layout.answer(fields.content(Some(column)))?, layout.notation.boxes()?)
}

/// Looks through the prefix for stretches of `width` cells, until they leave one choice of symbols.
fn gather_symbols(
    input: &mut Input,
    Probe { size, mut seen, .. }: Probe,
    width: usize,
) -> Evidence {
    let mut offset = 0;
    while !seen.is_conclusive(size)
        && offset < PREFIX_BYTES
        && let Some((line, len)) = input.line(offset)
    {
        offset += len;
        let stretches = lines::words(line).chain(lines::stretches(line));
        for text in stretches.filter(|_| !is_comment(line)).map(|range| decode(&line[range])) {
            let cells = cells::split(&text, width, size).filter(|c| !cells::is_region_map(c, size));
            let more = cells.and_then(|cells| Evidence::of(&cells, &text));
            let together = more.map(|more| seen.with(more, false));
            seen = together.filter(|together| together.symbols(size).is_some()).unwrap_or(seen);
        }
    }
    seen
}
