//! Going through a file's first lines until they settle its layout.

use super::probe::{Confidence, Probe, fixed_size};
use super::table::Preamble;
use super::tally::Tally;
use super::{Finding, Goal, Place, diagnose, document, line, table};
use crate::error::Refusal;
use crate::limits::PREFIX_BYTES;
use crate::notation::{Evidence, Notation, cells};
use crate::read::Input;
use crate::syntax::{Lines, Syntax};
use crate::text::{before_comment, count_lines, decode, is_comment};
use crate::{Format, Symbols};

pub(super) struct Survey<'a> {
    goal: &'a Goal,
    /// The notation in which damage is judged while the real one is unknown.
    likeliest: Notation,
    preamble: Preamble,
    tally: Tally,
    first_damaged: Option<Place>,
    /// Whether there have been only comments and empty lines so far.
    is_at_top: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(goal: &'a Goal) -> Self {
        let size = fixed_size(&goal.options).unwrap_or(9);
        let symbols = goal.options.symbols.unwrap_or(Symbols::usual(size));
        Self {
            goal,
            likeliest: Notation::shapeless(size, symbols),
            preamble: Preamble::default(),
            tally: Tally::default(),
            first_damaged: None,
            is_at_top: true,
        }
    }

    pub(super) fn run(mut self, input: &mut Input) -> Result<Finding, Refusal> {
        let mut place = Place { offset: 0, line: 1 };
        while place.offset < PREFIX_BYTES && input.has_more(&mut place.offset) {
            let at_line = |refusal: Refusal| refusal.at(place.line);
            let line_len = input.line(place.offset).map(|(_, len)| len);
            if place.offset == 0 {
                let text = input.window(0).text;
                diagnose::check_signature(&text[..line_len.unwrap_or(text.len())])?;
            }
            if let Some(finding) = self.study(input, place).map_err(at_line)? {
                return Ok(finding);
            }
            let len = table::wait_for_row(input, place).or(line_len);
            let len = len.ok_or_else(Refusal::too_long).map_err(at_line)?;
            place.line += count_lines(&input.window(place.offset).text[..len]);
            place.offset += len;
        }
        self.conclude(input.prefix(place.offset))
    }

    /// The layout, if the line at `place` settles it.
    fn study(&mut self, input: &mut Input, place: Place) -> Result<Option<Finding>, Refusal> {
        let goal = self.goal;
        let line = input.line(place.offset).map(|(line, _)| line.to_vec());
        let mut found = document::find_json_line(line.as_deref().unwrap_or_default(), goal)?;
        if found.is_none()
            && self.is_at_top
            && let Some(finding) = document::find(input, place.offset, goal)?
        {
            return Ok(Some(finding));
        }
        let Some(line) = line.filter(|line| !line.is_empty()) else { return Ok(None) };
        let may_be_table = goal.allows(&[Format::Csv, Format::Tsv]);
        if found.is_none() && may_be_table {
            found = table::find(input, place, &self.preamble, goal)?;
        }
        if found.is_none() && !is_comment(&line) {
            // A puzzle amid other text in a table's field is damage, and no sign of a line file.
            let is_row = || may_be_table && self.preamble.ends_in_header_for(input, place);
            found = line::find(&line, self.is_at_top, goal).filter(|_| !is_row());
        }
        self.note(place, &line, found.is_some());
        let text = decode(&line);
        self.tally.add(
            if is_comment(&line) { "" } else { before_comment(&text) },
            found,
            &goal.options,
        )
    }

    /// Keeps track of where the titles end and the records begin.
    fn note(&mut self, place: Place, line: &[u8], holds_grid: bool) {
        let text = decode(line);
        let is_damaged = || self.likeliest.looks_like_puzzle(before_comment(&text));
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
    fn conclude(self, prefix: &[u8]) -> Result<Finding, Refusal> {
        if let Some(finding) = self.tally.best_guess() {
            return Ok(finding);
        }
        let Goal { options, wants_answers } = self.goal;
        let damaged = self.first_damaged.filter(|_| !diagnose::is_binary(prefix));
        if let Some(place) = damaged {
            diagnose::check_size(&prefix[place.offset..])
                .map_err(|refusal| refusal.at(place.line))?;
        }
        let is_empty = prefix.len() < PREFIX_BYTES && prefix.trim_ascii().is_empty();
        let may_be_lines = self.goal.allows(&[Format::Line]) && options.column.is_none();
        if !(*wants_answers || is_empty || (damaged.is_some() && may_be_lines)) {
            return Err(diagnose::no_puzzle(prefix, options));
        }
        Ok(Finding {
            format: Format::Line,
            syntax: Syntax::Lines(Lines::default()),
            columns: Lines::columns_with(false, false, false),
            probe: Probe { size: self.likeliest.size(), seen: Evidence::default() },
            confidence: Confidence::Weak,
        })
    }
}
