//! Settling a file's layout from the shortest prefix that leaves no doubt.
//!
//! Each line is tried as a JSON record, a table's row, a line with a puzzle and a grid's row. Lines
//! are asked for one at a time, so the outcome cannot depend on how much has happened to arrive.

mod columns;
mod diagnose;
mod document;
mod line;
mod other_rules;
mod rows;
mod survey;
mod table;
mod tally;

use sudex_board::Variant;

use survey::{Outcome, Survey};

use crate::document::Document;
use sudex_corpus::Layout;
use sudex_corpus::error::{ReadErrorKind, Refusal};
use sudex_corpus::input::Input;
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::notation::{Confidence, Evidence, Notation, Probe, cells};
use sudex_corpus::syntax::{Columns, Fields, Syntax, json, lines};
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

    /// The options for a record that states this variant.
    fn options_for(&self, stated: Option<Variant>) -> ReadOptions {
        let mut options = self.options.clone();
        options.variant = stated.unwrap_or(options.variant);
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
    /// The variant that the record says it is.
    variant: Option<Variant>,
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
            variant: None,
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
    let Finding { format, syntax, columns, mut probe, variant, place, len, .. } = finding;
    if options.symbols.is_none() {
        let width = if format == Format::Grid { probe.size } else { probe.size * probe.size };
        probe.seen = gather_symbols(input, probe, width);
    }
    let stated = request.options_for(variant);
    let mut layout = Layout::new(format, syntax, columns, Notation::new(&probe, &stated)?);
    (layout.name, layout.options) = (name.into(), options.clone());
    layout.keeps_every_line = request.wants_answers;
    if !request.wants_answers {
        let text = input.prefix(place.offset + len);
        let record = match (&layout.syntax, text[place.offset..].trim_ascii_end()) {
            (Syntax::Grids(_), _) => Fields::empty(&layout.columns),
            (Syntax::Json(_), line) => layout.fields(json::numbered(line).1),
            (_, record) => layout.fields(record),
        };
        let is_blank = probe.seen.givens() == 0;
        let doubt = other_rules::doubt(&layout, &record, is_blank, text)?;
        layout.doubt = doubt.map(|doubt| (place.line, doubt));
    }
    Ok(layout)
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
