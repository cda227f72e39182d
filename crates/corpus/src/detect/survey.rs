//! Going through a file's first lines until they agree on a layout.

use std::collections::BTreeMap;

use super::probe::{Confidence, Probe, fixed_size};
use super::rows::Streaks;
use super::table::Preamble;
use super::{Finding, Goal, Place, diagnose, document, names, table};
use crate::error::Refusal;
use crate::layout::Columns;
use crate::limits::PREFIX_BYTES;
use crate::notation::{Evidence, Notation, cells};
use crate::read::Input;
use crate::syntax::{Json, Lines, Syntax, json, lines};
use crate::text::{before_comment, count_lines, decode, is_comment};
use crate::{Column, Format, Symbols};

pub(super) struct Survey<'a> {
    goal: &'a Goal,
    /// The notation in which damage is judged while the real one is unknown.
    likeliest: Notation,
    preamble: Preamble,
    streaks: Streaks,
    /// By size, the best finding so far and how many lines have agreed with it.
    votes: BTreeMap<usize, (Finding, usize)>,
    first_damaged: Option<Place>,
    /// The text before this offset has been searched as a JSON document.
    searched: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn new(goal: &'a Goal) -> Self {
        let size = fixed_size(&goal.options).unwrap_or(9);
        Self {
            goal,
            likeliest: Notation::shapeless(
                size,
                goal.options.symbols.unwrap_or(Symbols::usual(size)),
            ),
            preamble: Preamble::default(),
            streaks: Streaks::default(),
            votes: BTreeMap::new(),
            first_damaged: None,
            searched: 0,
        }
    }

    fn allows(&self, formats: &[Format]) -> bool {
        self.goal.options.format.is_none_or(|format| formats.contains(&format))
    }

    pub(super) fn run(mut self, input: &mut Input) -> Result<Finding, Refusal> {
        let first = input.wait_for(0, |window| window.text.trim_ascii_start().first().copied());
        if first == Some(b'<')
            && self.allows(&[Format::Xml])
            && let Some(finding) = document::find_xml(input, self.goal)?
        {
            return Ok(finding);
        }
        let mut place = Place { offset: 0, line: 1 };
        while place.offset < PREFIX_BYTES && input.has_more(&mut place.offset) {
            let line_len = input.line(place.offset).map(|(_, len)| len);
            if place.offset == 0 {
                let text = input.window(0).text;
                diagnose::check_signature(&text[..line_len.unwrap_or(text.len())])?;
            }
            let found = self.study(input, place).map_err(|refusal| refusal.at(place.line))?;
            if let Some(finding) = found {
                return Ok(finding);
            }
            let too_long = || Refusal::too_long().at(place.line);
            let len = table::wait_for_row(input, place).or(line_len).ok_or_else(too_long)?;
            place.line += count_lines(&input.window(place.offset).text[..len]);
            place.offset += len;
        }
        self.conclude(input, place.offset)
    }

    /// The layout, if the line at `place` settles it.
    fn study(&mut self, input: &mut Input, place: Place) -> Result<Option<Finding>, Refusal> {
        let line = input.line(place.offset).map(|(line, _)| line.to_vec());
        let mut found = match &line {
            Some(line) if self.allows(&[Format::Json, Format::Jsonl]) => {
                document::find_json_line(line, self.goal)?
            }
            _ => None,
        };
        if found.is_none()
            && let Some(finding) = self.study_document(input, place, line.as_deref())?
        {
            return Ok(Some(finding));
        }
        let Some(line) = line else { return Ok(None) };
        if is_comment(&line) && !line.get(1).is_some_and(u8::is_ascii_alphanumeric) {
            self.preamble.titles.extend(self.preamble.end.is_none().then_some(place));
            return Ok(None);
        }
        if found.is_none() && self.allows(&[Format::Csv, Format::Tsv]) {
            table::wait_for_row(input, place);
            found = table::find(input, place, &self.preamble, self.goal)?;
        }
        if found.is_none() && !is_comment(&line) {
            found = self.study_line(&line)?;
        }
        let text = decode(&line);
        self.note(place, &text, found.is_some());
        self.tally(before_comment(&text), found)
    }

    fn study_document(
        &mut self,
        input: &mut Input,
        place: Place,
        line: Option<&[u8]>,
    ) -> Result<Option<Finding>, Refusal> {
        let text = line.unwrap_or(input.window(place.offset).text);
        let value = text.trim_ascii_start();
        let (start, is_object) = (place.offset + text.len() - value.len(), value.starts_with(b"{"));
        if !(is_object || value.starts_with(b"["))
            || start < self.searched
            || !self.allows(&[Format::Json])
        {
            return Ok(None);
        }
        let is_left_to_lines = match json::value_len(value) {
            Ok(len) => Probe::puzzle(&decode(&value[..len]), &self.goal.options).is_some(),
            // One object below another that is cut short is JSON Lines with a damaged record.
            Err(_) if is_object && line.is_some() => {
                let mut next = place.offset + input.line(place.offset).map_or(0, |(_, len)| len);
                input.has_more(&mut next) && input.window(next).text.starts_with(b"{")
            }
            Err(_) => false,
        };
        if is_left_to_lines {
            return Ok(None);
        }
        let (finding, len) = document::find_json(input, start, self.goal)?;
        self.searched = start + len;
        Ok(finding)
    }

    /// What a line says of its file, if a puzzle stands on it.
    fn study_line(&self, line: &[u8]) -> Result<Option<Finding>, Refusal> {
        let options = &self.goal.options;
        let probe = |range: std::ops::Range<usize>| Probe::puzzle(&decode(&line[range]), options);
        let best = |probe: &Probe| (probe.size, probe.seen.is_open());
        let words = lines::words(line).filter(|word| word.len() >= 16).filter_map(probe);
        let probe = lines::stretches(line).filter_map(probe).chain(words).max_by_key(best);
        // One stray character leaves no doubt either, and whoever sent the line awaits an answer.
        let is_near_miss = line.len() == 81
            && self.likeliest.size() == 9
            && self.likeliest.is_mostly_cells(&decode(line), 79);
        let near_miss = is_near_miss.then(|| Probe { size: 9, seen: Evidence::default() });
        let Some(probe) = probe.or(near_miss) else { return Ok(None) };

        let value = line.trim_ascii();
        let is_json = matches!(value, [b'[' | b'"', ..]) && Json::default().members(value).is_ok();
        let is_asked = matches!(options.format, Some(Format::Json | Format::Jsonl));
        let confidence = probe.confidence(options);
        if is_json && (is_asked || (options.format.is_none() && self.preamble.titles.is_empty())) {
            let (syntax, columns) = (Syntax::JsonLines(Json::default()), Columns::puzzle_only());
            return Ok(Some(Finding { format: Format::Jsonl, syntax, columns, probe, confidence }));
        }
        if !self.allows(&[Format::Line]) {
            return Ok(None);
        }
        let lines = match &options.column {
            Some(Column::Number(number)) => Lines { word: number.checked_sub(1) },
            Some(name) => {
                names::position(name, &Columns::puzzle_only().names).map(|_| Lines::default())?
            }
            None => Lines::default(),
        };
        let columns = lines.columns(
            &Notation::new(probe.size, &probe.seen, options)
                .unwrap_or_else(|_| self.likeliest.clone()),
            line,
        );
        Ok(Some(Finding {
            format: Format::Line,
            syntax: Syntax::Lines(lines),
            columns,
            probe,
            confidence,
        }))
    }

    /// Keeps track of where the titles end and the records begin.
    fn note(&mut self, place: Place, line: &str, holds_grid: bool) {
        let is_damaged = !holds_grid
            && self.first_damaged.is_none()
            && self.likeliest.looks_like_puzzle(before_comment(line));
        if is_damaged {
            self.first_damaged = Some(place);
        }
        if holds_grid || is_damaged {
            self.preamble.end.get_or_insert(place);
        }
        if self.preamble.end.is_none() && cells::words(line).next().is_some() {
            self.preamble.titles.push(place);
        }
    }

    /// Counts a line for the layouts that it fits, and returns the one that this settles.
    fn tally(&mut self, line: &str, found: Option<Finding>) -> Result<Option<Finding>, Refusal> {
        let streak = self
            .allows(&[Format::Grid])
            .then(|| self.streaks.add(line, found.is_some(), &self.goal.options))
            .flatten();
        if let Some(grid) = streak.filter(|streak| streak.is_grid()) {
            if grid.rows_that_are_puzzles < grid.rows {
                return Ok(Some(grid.finding()));
            }
            return Err(Refusal::new(format_args!(
                "this could end one {0}x{0} grid or {0} puzzles of {1}x{1}: \
                 pass --from grid or --from line",
                grid.rows,
                grid.rows.isqrt()
            )));
        }
        let Some(mut found) = found else { return Ok(None) };
        if streak.is_some() {
            found.confidence = Confidence::Weak;
        }
        let (best, votes) =
            self.votes.entry(found.probe.size).or_insert_with(|| (found.clone(), 0));
        let is_settled = found.confidence == Confidence::Sure
            || (found.confidence == Confidence::Likely
                && best.confidence == Confidence::Likely
                && *votes > 0);
        *votes += 1;
        if found.confidence > best.confidence {
            *best = found;
        }
        Ok(is_settled.then(|| best.clone()))
    }

    /// The best guess once the prefix of `len` bytes has settled nothing.
    fn conclude(self, input: &Input, len: usize) -> Result<Finding, Refusal> {
        let text = input.prefix(len);
        let voted = self.votes.values().filter(|(f, _)| f.probe.size == 9 || !f.probe.is_drawn());
        let voted = voted.max_by_key(|(finding, votes)| (finding.confidence, *votes));
        match (voted, self.streaks.longest()) {
            (Some((_, votes)), Some(streak)) if streak.rows > *votes => return Ok(streak.finding()),
            (None, Some(streak)) => return Ok(streak.finding()),
            (Some((finding, _)), _) => return Ok(finding.clone()),
            (None, None) => {}
        }
        let is_whole = len < PREFIX_BYTES;
        let damaged = self.first_damaged.filter(|_| !diagnose::is_binary(text));
        if let Some(place) = damaged {
            diagnose::check_size(&text[place.offset..])
                .map_err(|refusal| refusal.at(place.line))?;
        }
        let is_free = self.allows(&[Format::Line]) && self.goal.options.column.is_none();
        if self.goal.wants_answers
            || text.trim_ascii().is_empty() && is_whole
            || damaged.is_some() && is_free
        {
            return Ok(Finding {
                format: Format::Line,
                syntax: Syntax::Lines(Lines::default()),
                columns: Lines::columns_with(false, false, false),
                probe: Probe { size: self.likeliest.size(), seen: Evidence::default() },
                confidence: Confidence::Weak,
            });
        }
        let mut cause = String::from("no puzzle found");
        if !is_whole {
            cause += &format!(" in the first {} MiB", PREFIX_BYTES >> 20);
        }
        if let Some(format) = self.goal.options.format {
            cause += &format!(" with --from {format}");
        }
        if let Some(column) = &self.goal.options.column {
            cause += &format!(" in --column {column}");
        }
        Err(Refusal::new(format_args!(
            "{cause}: the file seems to be {}",
            diagnose::describe(text)
        )))
    }
}
