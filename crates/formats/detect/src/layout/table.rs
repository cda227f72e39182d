//! Recognising a table, its separator and its header.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::{Finding, Place, ReadRequest, columns};
use sudex_corpus::Format;
use sudex_corpus::error::Refusal;
use sudex_corpus::input::Input;
use sudex_corpus::names::{self, Role};
use sudex_corpus::notation::{Confidence, Notation, Probe, cells, is_figure};
use sudex_corpus::syntax::{Columns, Field, Syntax, Table, table};
use sudex_corpus::text::is_comment;

const SEPARATORS: [u8; 4] = *b",\t;|";

/// The rows above the first one that holds a puzzle, sound or damaged.
#[derive(Default)]
pub(super) struct Preamble {
    pub(super) titles: Vec<Place>,
    /// Where the records start, once they have.
    pub(super) end: Option<Place>,
    tops: [OnceCell<Top>; SEPARATORS.len()],
}

/// The preamble as read with one separator.
struct Top {
    header: Option<Row>,
    body_line: u64,
}

struct Row {
    line: u64,
    len: usize,
    is_comment: bool,
    fields: Vec<String>,
}

impl Row {
    fn at(input: &Input, place: Place, separator: u8) -> Option<Self> {
        let (row, _) = table::row(input.window(place.offset), separator)?;
        let fields = table::split(row, separator).map(|field| field.trim().to_owned()).collect();
        Some(Self { line: place.line, len: row.len(), is_comment: is_comment(row), fields })
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(String::as_str).filter(|field| !field.is_empty())
    }
}

/// Whether a line is different names, one of them that of a column of puzzles. With many numbered
/// columns, it may be mostly digits.
pub(super) fn is_header(line: &[u8], notation: &Notation) -> bool {
    SEPARATORS.into_iter().any(|separator| {
        let names: Vec<_> = table::split(line, separator).collect();
        let mut seen = HashSet::new();
        names.iter().any(|name| Role::of(name).is_certain())
            && names.iter().all(|name| seen.insert(name) && !notation.looks_like_puzzle(name))
    })
}

/// The length of the row at `place`, which is more than its line if a quoted field spans lines.
pub(super) fn wait_for_row(input: &mut Input, place: Place) -> Option<usize> {
    let len =
        |separator| input.wait_for(place.offset, |window| Some(table::row(window, separator)?.1));
    SEPARATORS.map(len).into_iter().max()?
}

/// What the row at `place` says of its file, if it is a table's and holds a grid.
pub(super) fn find(
    input: &mut Input,
    place: Place,
    preamble: &Preamble,
    request: &ReadRequest,
) -> Result<Option<Finding>, Refusal> {
    let options = &request.options;
    let line = input.window(place.offset).line().map_or(&[][..], |(line, _)| line);
    let is_quoted = line.contains(&b'"');
    let line_len = line.len();
    // An id may start like a comment.
    let is_id = line.get(1).is_some_and(u8::is_ascii_alphanumeric);
    if is_comment(line) && !is_id && !preamble.ends_in_header_for(input, place) {
        return Ok(None);
    }
    wait_for_row(input, place);

    let mut tables = Vec::new();
    for (separator, top) in SEPARATORS.into_iter().zip(&preamble.tops) {
        let Some(row) = Row::at(input, place, separator) else { continue };
        // A grid amid other text is more likely to be on a line of a line file.
        let may_have_prose = || {
            is_quoted || preamble.ends_in_header(input, place, separator) || request.wants_answers
        };
        let is_bare = row.filled().any(|field| Probe::puzzle(field, options).is_some());
        let has_prose = || row.filled().any(|field| Field::text(field).probe(options).is_some());
        if (options.format == Some(Format::Tsv) && separator != b'\t')
            || !(is_bare || (may_have_prose() && has_prose()))
        {
            continue;
        }
        let top = top.get_or_init(|| preamble.top(input, separator, &row, request));
        // Without a header or quotes, other separators are those of a line file's ids and ratings.
        let is_delimited = separator == b',' || is_quoted || options.column.is_some();
        let is_table = row.fields.len() > 1
            && is_delimited
            && (is_bare || row.len > line_len)
            && !request.wants_answers;
        if is_table || top.header.is_some() || options.format.is_some() {
            tables.push((separator, top, row));
        }
    }
    // A row of one field reads alike with any separator.
    let width = |top: &Top| top.header.as_ref().map_or(0, |header| header.fields.len());
    let best =
        tables.into_iter().rev().max_by_key(|(_, top, row)| (row.fields.len() > 1, width(top)));
    let Some((separator, top, row)) = best else { return Ok(None) };

    let mut names = top.header.as_ref().map_or(Vec::new(), |header| header.fields.clone());
    let used =
        |fields: &[String]| fields.iter().rposition(|f| !f.is_empty()).map_or(0, |last| last + 1);
    names.resize(used(&names).max(used(&row.fields)), String::new());
    let fields: Vec<_> = row.fields.iter().take(names.len()).map(Field::text).collect();
    let (format, syntax) = top.syntax(separator);
    let Some(mut finding) =
        columns::choose(names, &fields.iter().collect::<Vec<_>>(), request, format, |_| syntax)?
    else {
        return Ok(None);
    };
    let columns = &mut finding.columns;
    if top.header.is_none() {
        let known = [
            (Some(columns.puzzle), "puzzle"),
            (columns.solution, "solution"),
            (columns.regions, "regions"),
        ];
        for (index, name) in known.into_iter().filter_map(|(index, name)| Some((index?, name))) {
            columns.names[index] = name.into();
        }
    }
    Ok(Some(finding.at(place, row.len)))
}

impl Top {
    fn syntax(&self, separator: u8) -> (Format, Syntax) {
        let header_line = self.header.as_ref().map(|header| header.line);
        let format = if separator == b'\t' { Format::Tsv } else { Format::Csv };
        (format, Syntax::Table(Table { separator, header_line, body_line: self.body_line }))
    }
}

impl Preamble {
    /// Whether the last title has as many fields as the row at `place`, and either a familiar name
    /// or too many fields for that to be chance.
    pub(super) fn ends_in_header_for(&self, input: &Input, place: Place) -> bool {
        SEPARATORS.into_iter().any(|separator| self.ends_in_header(input, place, separator))
    }

    /// Whether some title has the usual name of a column of puzzles.
    pub(super) fn names_columns(&self, input: &Input) -> bool {
        let rows = self
            .titles
            .iter()
            .take(1)
            .flat_map(|&title| SEPARATORS.map(|it| Row::at(input, title, it)));
        rows.flatten()
            .any(|row| !row.is_comment && row.filled().any(|name| Role::of(name).is_certain()))
    }

    fn ends_in_header(&self, input: &Input, place: Place, separator: u8) -> bool {
        let header = self.titles.last().and_then(|&title| Row::at(input, title, separator));
        let Some((header, row)) = header.zip(Row::at(input, place, separator)) else {
            return false;
        };
        let fewest = if header.filled().any(|name| Role::of(name).is_certain()) { 2 } else { 3 };
        !header.is_comment && row.fields.len() >= fewest && row.fields.len() == header.fields.len()
    }

    /// The table or the JSON Lines of a file that has no grid, if its first line shows it to be one.
    pub(super) fn without_grids(
        &self,
        input: &Input,
        probe: Probe,
        request: &ReadRequest,
    ) -> Option<Finding> {
        let place = self.titles.first().copied().or(self.end)?;
        let finding = |(format, syntax), names| {
            let columns = Columns { names: names::distinct(names), ..Columns::default() };
            Finding::new(format, syntax, columns, probe, Confidence::Weak)
        };
        let (line, _) = input.window(place.offset).line()?;
        if line.starts_with(b"{")
            && let Ok(members @ [_, ..]) =
                sudex_corpus::syntax::Json::default().members(line).as_deref()
        {
            let names = members.iter().map(|(name, _)| name.to_string()).collect();
            return Some(finding((Format::Jsonl, Syntax::JsonLines(Default::default())), names));
        }
        let rows =
            SEPARATORS.into_iter().rev().filter_map(|it| Some((it, Row::at(input, place, it)?)));
        let (separator, header) = rows.max_by_key(|(_, row)| row.fields.len())?;
        let names = header
            .filled()
            .any(|name| is_familiar(name, request))
            .then(|| header.fields.clone())?;
        Some(finding(
            Top { body_line: header.line + 1, header: Some(header) }.syntax(separator),
            names,
        ))
    }

    /// The header is the row of names as wide as the data: the last with a familiar name, or else
    /// the first, so that a damaged row below it is not mistaken for it.
    fn top(&self, input: &Input, separator: u8, data: &Row, request: &ReadRequest) -> Top {
        let rows = self.titles.iter().filter_map(|&place| Row::at(input, place, separator));
        let width = data.filled().count();
        let mut rows: Vec<_> = rows.filter(|row| row.filled().count() >= width.min(2)).collect();

        let is_wide = |row: &Row| row.fields.len() + 1 >= width;
        let is_names = |row: &Row| {
            let counts_from_zero = row.filled().zip(0..).all(|(name, n)| name == n.to_string());
            // A number is a name only above something else: above its like, the row is a damaged one.
            let is_name = |(name, below): (&String, &String)| {
                !(is_figure(name) && is_figure(below)) && cells::words(name).count() <= 5
            };
            let has_word = row.filled().any(|name| !is_figure(name));
            // Among answers, a line of prose is more likely than a header of unfamiliar names.
            let may_be_header = !request.wants_answers || request.options.format.is_some();
            may_be_header
                && width > 1
                && is_wide(row)
                && !row.is_comment
                && (counts_from_zero
                    || (has_word && row.fields.iter().zip(&data.fields).all(is_name)))
        };
        let widest = rows.iter().filter(|row| is_names(row)).map(|row| row.filled().count()).max();
        let familiar = |row: &Row| {
            is_wide(row)
                && row.filled().any(|name| is_familiar(name, request))
                && !(row.is_comment && width == 1)
        };
        let header = (rows.iter().rposition(familiar))
            .or(rows.iter().position(|row| is_names(row) && Some(row.filled().count()) == widest));

        let is_data =
            |row: &&Row| width > 1 && !row.is_comment && row.fields.len() == data.fields.len();
        let body_line = match header {
            Some(header) => rows[header].line + 1,
            None if request.wants_answers => 1,
            None => rows
                .iter()
                .find(is_data)
                .map_or(self.end.map_or(data.line, |end| end.line), |row| row.line),
        };
        Top { header: header.map(|index| rows.swap_remove(index)), body_line }
    }
}

fn is_familiar(name: &str, request: &ReadRequest) -> bool {
    let is_expected = |wanted: &String| wanted.eq_ignore_ascii_case(name) && !is_figure(name);
    request.names.iter().any(is_expected)
        || if request.wants_answers {
            names::is_familiar(name)
        } else {
            Role::of(name).is_certain()
        }
}
