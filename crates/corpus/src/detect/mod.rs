//! Settling a file's layout from the shortest prefix that leaves no doubt.
//!
//! Each line is tried as a JSON record, a table's row, a line with a puzzle and a grid's row. Lines
//! are asked for one at a time, so the outcome cannot depend on how much has happened to arrive.

mod columns;
mod diagnose;
mod document;
mod line;
pub(crate) mod names;
mod probe;
mod rows;
mod survey;
mod table;
mod tally;

use probe::{Confidence, Probe};
use survey::Survey;

use crate::error::Refusal;
use crate::layout::Columns;
use crate::limits::PREFIX_BYTES;
use crate::notation::{Evidence, Notation, cells};
use crate::read::Input;
use crate::syntax::{Syntax, lines};
use crate::text::{decode, is_comment};
use crate::{Format, Layout, ReadOptions};

/// What the caller wants from a file.
pub(crate) struct Goal {
    pub(crate) options: ReadOptions,
    /// Whether the file holds answers, so that any column of grids will do for now.
    pub(crate) wants_answers: bool,
}

impl Goal {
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
}

/// The start of a line.
#[derive(Clone, Copy, Debug)]
struct Place {
    offset: usize,
    line: u64,
}

/// Works out the layout, and leaves the input where it was.
pub(crate) fn layout(input: &mut Input, goal: &Goal) -> Result<Layout, Refusal> {
    let options = &goal.options;
    if let (Some(boxes), Some(size)) = (options.boxes, options.symbols.and_then(|s| s.size()))
        && boxes.size() != size
    {
        let needed = boxes.size();
        return Err(Refusal::new(format_args!("--box {boxes} needs {needed} symbols, not {size}")));
    }
    let Finding { format, syntax, columns, mut probe, .. } = Survey::new(goal).run(input)?;
    if options.symbols.is_none() {
        let width = if format == Format::Grid { probe.size } else { probe.size * probe.size };
        probe.seen = gather_symbols(input, probe, width);
    }
    Ok(Layout::new(format, syntax, columns, Notation::new(probe.size, &probe.seen, options)?))
}

/// Looks through the prefix for stretches of `width` cells, until they leave one choice of symbols.
fn gather_symbols(input: &mut Input, Probe { size, mut seen }: Probe, width: usize) -> Evidence {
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
