//! Going through a file's first lines until they settle its layout.

use super::table::Preamble;
use super::tally::Tally;
use super::{Finding, Place, ReadRequest, diagnose, document, line, table, variants};
use sudex_corpus::Format;
use sudex_corpus::Symbols;
use sudex_corpus::error::Refusal;
use sudex_corpus::input::Input;
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::names;
use sudex_corpus::notation::{Confidence, Evidence, Notation, Probe, cells};
use sudex_corpus::rules::Rules;
use sudex_corpus::syntax::{Lines, Syntax, lines};
use sudex_corpus::text::{before_comment, decode, is_comment};

pub(super) enum Outcome {
    Found(Box<Finding>),
    /// The file is a JSON document, whose records have yet to be taken out.
    Document,
}

pub(super) struct Survey<'a> {
    request: &'a ReadRequest,
    /// The notation in which damage is judged while the real one is unknown.
    likeliest: Notation,
    preamble: Preamble,
    tally: Tally,
    first_damaged: Option<Place>,
    /// Whether there have been only comments and empty lines so far.
    is_at_top: bool,
    /// Whether a header has named a column of ids, and then each cell.
    has_index: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(request: &'a ReadRequest) -> Self {
        let size = request.options.fixed_size().unwrap_or(9);
        let symbols = request.options.symbols.unwrap_or(Symbols::usual(size));
        Self {
            request,
            likeliest: Notation::shapeless(size, symbols),
            preamble: Preamble::default(),
            tally: Tally::default(),
            first_damaged: None,
            is_at_top: true,
            has_index: false,
        }
    }

    pub(super) fn run(mut self, input: &mut Input) -> Result<Outcome, Refusal> {
        let mut place = Place::START;
        while place.offset < PREFIX_BYTES && input.has_more(&mut place.offset) {
            let at_line = |refusal: Refusal| refusal.at(place.line);
            let line_len = input.line(place.offset).map(|(_, len)| len);
            if self.is_at_top
                && document::is_json(input, place.offset, self.request).map_err(at_line)?
            {
                return Ok(Outcome::Document);
            }
            if let Some(finding) = self.study(input, place).map_err(at_line)? {
                return Ok(Outcome::Found(finding.into()));
            }
            let len = table::wait_for_row(input, place).or(line_len);
            let len = len.ok_or_else(Refusal::too_long).map_err(at_line)?;
            place = place.after(&input.window(place.offset).text[..len]);
        }
        self.conclude(input, place.offset).map(|finding| Outcome::Found(finding.into()))
    }

    /// The layout, if the line at `place` settles it.
    fn study(&mut self, input: &mut Input, place: Place) -> Result<Option<Finding>, Refusal> {
        let request = self.request;
        if self.is_at_top
            && let Some(finding) = document::find_xml(input, place, request)?
        {
            return Ok(Some(finding));
        }
        let line = input.line(place.offset).map(|(line, _)| line.to_vec());
        let Some(line) = line.filter(|line| !line.is_empty()) else { return Ok(None) };
        let here = |finding: Finding| finding.at(place, line.len());
        let mut found = document::find_json_line(&line, request)?.map(here);
        // Some of these notations have commas in them, so only a header makes them part of a table.
        if found.is_none() && !self.preamble.names_columns(input) {
            found = variants::find(&line, request).map(here);
        }
        let may_be_table = request.allows(&[Format::Csv, Format::Tsv]);
        if found.is_none() && may_be_table {
            found = table::find(input, place, &self.preamble, request)?;
        }
        let cells = &line[if self.has_index { lines::index_len(&line) } else { 0 }..];
        if found.is_none() && !is_comment(&line) {
            // A puzzle amid other text in a table's field is no sign of a line file.
            let is_row = || may_be_table && self.preamble.ends_in_header_for(input, place);
            found = line::find(&line, self.is_at_top, self.has_index, request).map(here);
            found = found.filter(|_| !is_row());
        }
        let text = decode(cells);
        if found.is_none()
            && self.preamble.end.is_none()
            && let Some((4.., has_index)) = cells::named_cells(&text)
        {
            // Digits alone in rising order may be a grid's first row.
            if has_index || text.len() > 4 * 25 {
                (self.has_index, self.is_at_top) = (has_index, false);
                return Ok(None);
            }
        }
        self.note(place, &line, found.is_some());
        let row = if is_comment(&line) { "" } else { before_comment(&text) };
        let settled = self.tally.add(row, found, &request.options)?;
        let Some(finding) = settled else { return Ok(None) };
        let finding = self.with_solutions(self.completed(finding, place), input);
        Ok(Some(self.with_regions(finding, input)))
    }

    /// Looks for a jigsaw's map, drawn straight below the first drawing.
    fn with_regions(&self, mut finding: Finding, input: &mut Input) -> Finding {
        let Syntax::Grids(_) = finding.syntax else { return finding };
        let size = finding.probe.size;
        let mut offset = finding.place.offset;
        offset += input.line(offset).map_or(0, |(_, len)| len);
        let mut rows = Vec::new();
        while rows.len() < size
            && offset < PREFIX_BYTES
            && let Some((line, len)) = input.line(offset).filter(|it| !it.0.trim_ascii().is_empty())
        {
            rows.extend(Some(decode(line).into_owned()).filter(|row| !cells::is_frame(row)));
            offset += len;
        }
        if cells::holds_region_map(&rows.join(" "), size) {
            let mut rules = Rules::chosen(&self.request.options);
            rules.add_regions(&self.request.options);
            finding.rules = Some(rules);
        }
        finding
    }

    /// A drawing is known only by its last row, which is at `place`.
    fn completed(&self, mut finding: Finding, place: Place) -> Finding {
        let Syntax::Grids(grids) = &mut finding.syntax else { return finding };
        grids.has_index = self.has_index;
        finding.at(place, 0)
    }

    /// Looks for the label of a solution below the first drawing. Someone who types a grid waits for
    /// its answer after an empty line, so only a file with titles is read past one.
    fn with_solutions(&self, mut finding: Finding, input: &mut Input) -> Finding {
        let Syntax::Grids(grids) = &mut finding.syntax else { return finding };
        let top = input.prefix(finding.place.offset);
        let has_titles = top.windows(3).any(|word| word.iter().all(u8::is_ascii_lowercase));
        let mut offset = finding.place.offset;
        offset += input.line(offset).map_or(0, |(_, len)| len);
        while let Some((line, len)) = input.line(offset).filter(|_| offset < PREFIX_BYTES) {
            let text = decode(line);
            grids.has_solutions = names::labels_solution(&text) && !self.request.wants_answers;
            if !cells::is_frame(&text) || (text.trim().is_empty() && !has_titles) {
                break;
            }
            offset += len;
        }
        if grids.has_solutions && finding.probe.is_open() {
            finding.columns.solution = Some(finding.columns.names.len());
            finding.columns.names.push("solution".into());
        } else {
            grids.has_solutions = false;
        }
        finding
    }

    /// Keeps track of where the titles end and the records begin.
    fn note(&mut self, place: Place, line: &[u8], holds_grid: bool) {
        let text = decode(line);
        let is_damaged = || {
            self.likeliest.looks_like_puzzle(before_comment(&text))
                && !table::is_header(line, &self.likeliest)
        };
        if self.first_damaged.is_none() && !holds_grid && !is_comment(line) && is_damaged() {
            self.first_damaged = Some(place);
        }
        if holds_grid || self.first_damaged.is_some() {
            self.preamble.end.get_or_insert(place);
        }
        if self.preamble.end.is_none() && cells::words(&text).next().is_some() {
            self.preamble.titles.push(place);
        }
        self.is_at_top &= is_comment(line) || line.trim_ascii().is_empty();
    }

    /// The best guess once a prefix has settled nothing. Damaged puzzles are still records.
    fn conclude(mut self, input: &Input, len: usize) -> Result<Finding, Refusal> {
        let prefix = input.prefix(len);
        let ReadRequest { options, wants_answers, .. } = self.request;
        let best = std::mem::take(&mut self.tally).best_guess();
        let is_sound =
            best.as_ref().is_some_and(|best| best.probe.is_open() && best.format != Format::Grid);
        if !is_sound && !wants_answers {
            variants::refuse_unknown_killer(prefix, best.is_some())?;
        }
        if let Some(finding) = best {
            return Ok(self.completed(finding, Place::START));
        }
        let probe = Probe::new(self.likeliest.size(), Evidence::default());
        // A model may have failed every time.
        if *wants_answers
            && let Some(finding) = self.preamble.without_grids(input, probe, self.request)
        {
            return Ok(finding);
        }
        let damaged = self.first_damaged.filter(|_| !diagnose::is_binary(prefix));
        if let Some(place) = damaged {
            diagnose::check_size(&prefix[place.offset..])
                .map_err(|refusal| refusal.at(place.line))?;
        }
        let is_empty = prefix.len() < PREFIX_BYTES && prefix.trim_ascii().is_empty();
        let may_be_lines = self.request.allows(&[Format::Line]) && options.column.is_none();
        if !(*wants_answers || is_empty || (damaged.is_some() && may_be_lines)) {
            return Err(diagnose::no_puzzle(prefix, options));
        }
        let syntax = Syntax::Lines(Lines::default());
        let columns = Lines::columns_with(false, false, false);
        Ok(Finding::new(Format::Line, syntax, columns, probe, Confidence::Weak))
    }
}
