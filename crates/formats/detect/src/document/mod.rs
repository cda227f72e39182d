//! Finding the records of a JSON document, however they are wrapped.
//!
//! A [`Document`] turns any document into JSON Lines, so that choosing the puzzles and reading them
//! is the same for both. Everything in a list of records is a record, sound or not. Nothing outside
//! one is, and it becomes a comment.

mod outline;
mod output;
mod table;

use std::io::{self, Read};

use outline::{Outline, Shape};
use output::Output;
use table::ColumnStore;

use sudex_corpus::ReadOptions;
use sudex_corpus::error::{ReadErrorKind, Refusal};
use sudex_corpus::input::Input;
use sudex_corpus::limits::JSON_DEPTH;
use sudex_corpus::names::Role;
use sudex_corpus::syntax::json::{self, Flaw, children, filler_len, value_len};
use sudex_corpus::text::is_comment;
use sudex_corpus::window::{Edge, Window};

/// Whether a value that is alone on its line is the start of a document, rather than of JSON Lines.
/// `has_more` tells whether another line follows, and may have to wait to find out.
pub(crate) fn starts_on_line(
    value: &[u8],
    options: &ReadOptions,
    has_more: impl FnOnce() -> bool,
) -> bool {
    match Outline::of(value, true, options) {
        None | Some(Outline { shape: Shape::Field | Shape::Record, .. }) => false,
        Some(Outline { shape: Shape::Keyed, .. }) => children(value).count() > 2 && !has_more(),
        Some(Outline { is_open, .. }) => is_open || value.starts_with(b"[") || !has_more(),
    }
}

/// Whether a value, or the start of one, holds a grid or may be a table that does.
pub(crate) fn holds_records(value: &[u8], is_whole: bool, options: &ReadOptions) -> bool {
    Outline::of(value, is_whole, options).is_some()
}

/// The records of a document, or of several in a row.
pub(crate) struct Document {
    input: Input,
    walk: Walk,
    /// The records of the table that has just ended.
    table: Option<table::Records>,
    /// An error waits until the records before it are out.
    error: Option<io::Error>,
}

/// Where in the document the input is.
struct Walk {
    options: ReadOptions,
    wants_answers: bool,
    /// The arrays and objects that have been entered, each with its closing bracket.
    open: Vec<(Container, u8)>,
    /// What the values outside of any are.
    top: Container,
    /// The key that has just been passed, as JSON, while its value is awaited.
    key: Option<Vec<u8>>,
    table: ColumnStore,
    out: Output,
}

/// What is done with the values in an array or an object.
enum Container {
    /// Each is looked into. Objects with most of the `model` keys are records.
    Wrapper {
        model: Vec<String>,
        is_open: bool,
    },
    Records,
    /// Each is a row, with these names once the first has been seen.
    Rows(Option<Vec<String>>),
    /// Each array or object is a column of the walk's table.
    ColumnStore,
    Column,
    Skipped,
}

/// What one step did.
enum Step {
    Passed(usize),
    EndedTable,
    NeedsMore,
}

impl Document {
    pub(crate) fn new(input: Input, options: &ReadOptions, wants_answers: bool) -> Self {
        let walk = Walk {
            options: options.clone(),
            wants_answers,
            open: Vec::new(),
            top: Container::Wrapper { model: Vec::new(), is_open: false },
            key: None,
            table: ColumnStore::default(),
            out: Output::default(),
        };
        Self { input, walk, table: None, error: None }
    }

    /// Takes a step, and says whether another is possible without waiting.
    fn advance(&mut self) -> io::Result<bool> {
        let Self { input, walk, table, .. } = self;
        if let Some(records) = table {
            if !records.write_next(&mut walk.out)? {
                *table = None;
            }
            return Ok(true);
        }
        let window = input.window(0);
        let line = input.line_number();
        let fault = match (walk.step(window, line), window.edge) {
            (Ok(Step::Passed(len)), _) => {
                input.skip(len);
                return Ok(true);
            }
            (Ok(Step::EndedTable), _) => {
                input.skip(1);
                return self.end_table();
            }
            (Ok(Step::NeedsMore), Edge::Open) => return Ok(walk.out.0.is_empty() && input.fill()),
            (Ok(Step::NeedsMore), Edge::End) if walk.open.is_empty() => return Ok(false),
            (Ok(Step::NeedsMore), Edge::End) => {
                ReadErrorKind::Syntax.because("the document is truncated").at(line).into()
            }
            (Ok(Step::NeedsMore), Edge::Hidden) => {
                input.take_error().unwrap_or_else(|| Refusal::too_long().at(line).into())
            }
            (Err(error), _) => error,
        };
        // The records of a table that is cut short go out first, as far as they have come.
        self.end_table()?;
        self.error = Some(fault);
        Ok(true)
    }

    fn end_table(&mut self) -> io::Result<bool> {
        let Walk { table, out, options, .. } = &mut self.walk;
        self.table = Some(std::mem::take(table).finish(out, options)?);
        Ok(true)
    }
}

impl Read for Document {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.walk.out.0.len() < buffer.len() && (self.error.is_none() || self.table.is_some())
        {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => (self.table, self.error) = (None, self.error.take().or(Some(error))),
            }
        }
        let out = &mut self.walk.out.0;
        if let Some(error) = self.error.take_if(|_| out.is_empty()) {
            return Err(error);
        }
        let len = out.as_slice().read(buffer)?;
        out.drain(..len);
        Ok(len)
    }
}

impl Walk {
    /// Deals with what starts the window, once enough has arrived to tell.
    fn step(&mut self, window: Window, line: u64) -> io::Result<Step> {
        let text = window.text;
        let closer = self.open.last().map(|&(_, closer)| closer);
        let Some(&first) = text.first() else { return Ok(Step::NeedsMore) };
        if let filler @ 1.. = filler_len(text) {
            return Ok(Step::Passed(filler));
        }
        if Some(first) == closer {
            self.key = None;
            let is_table = matches!(self.open.pop(), Some((Container::ColumnStore, _)));
            return Ok(if is_table { Step::EndedTable } else { Step::Passed(1) });
        }
        if closer.is_none() && matches!(first, b'#' | b'/' | b'`') {
            let Some((comment, _)) = window.line() else { return Ok(Step::NeedsMore) };
            if is_comment(comment) {
                self.out.note(line, comment);
                return Ok(Step::Passed(comment.len()));
            }
        }
        let refuse = |flaw: Flaw| Err(Refusal::from(flaw).at(line).into());
        let is_container = first == b'[' || first == b'{';
        let is_key = closer == Some(b'}') && self.key.is_none();
        let container = self.open.last().map_or(&self.top, |(container, _)| container);
        let may_enter = is_container
            && matches!(
                container,
                Container::Wrapper { .. } | Container::ColumnStore | Container::Skipped
            );
        // A container that is not whole is still entered, as far as it is sound.
        let (value, is_whole) = match value_len(text) {
            // A number may go on in what has yet to arrive.
            Ok(len) if len == text.len() && !is_container && window.edge != Edge::End => {
                return Ok(Step::NeedsMore);
            }
            Ok(len) => (&text[..len], true),
            Err(Flaw::Unfinished) if window.edge == Edge::Open => return Ok(Step::NeedsMore),
            Err(Flaw::Unfinished) if may_enter => (text, false),
            Err(Flaw::Malformed(at)) if may_enter => (&text[..at], false),
            Err(Flaw::Unfinished) if window.edge == Edge::Hidden => return Ok(Step::NeedsMore),
            Err(flaw) => return refuse(flaw),
        };
        if is_key {
            self.key = Some(value.into());
            return if is_container {
                refuse(Flaw::Malformed(0))
            } else {
                Ok(Step::Passed(value.len()))
            };
        }
        let key = self.key.take().unwrap_or_default();
        match self.visit(&key, value, is_whole, line)? {
            None => Ok(Step::Passed(value.len())),
            Some(_) if self.open.len() == JSON_DEPTH => refuse(Flaw::TooDeep),
            Some(container) => {
                self.open.push((container, if first == b'{' { b'}' } else { b']' }));
                Ok(Step::Passed(1))
            }
        }
    }

    /// Writes a value, or says what kind of container to enter it as.
    fn visit(
        &mut self,
        key: &[u8],
        value: &[u8],
        is_whole: bool,
        line: u64,
    ) -> io::Result<Option<Container>> {
        let Self { options, out, table, .. } = self;
        let is_top = self.open.is_empty();
        let name = json::field(key).text;
        match self.open.last_mut().map_or(&mut self.top, |(container, _)| container) {
            Container::Records if outline::is_puzzle_key(&name, options) => {
                let mut object = out.object(line);
                object.member("\"puzzle\"", key);
                object.member("\"solution\"", value);
                object.close();
            }
            Container::Records => out.record(line, value),
            Container::Rows(names @ None) if let Some(header) = outline::header_row(value) => {
                *names = Some(header)
            }
            Container::Rows(names) => {
                let mut object = out.object(line);
                object.row(names.get_or_insert_default(), value);
                object.close();
            }
            Container::Column => table.push(line, key, value, options)?,
            Container::Skipped => return Ok((!is_whole).then_some(Container::Skipped)),
            Container::ColumnStore
                if let Some(header) = outline::header(&name, value)
                    && is_whole =>
            {
                table.header = header
            }
            Container::ColumnStore => match Outline::of(value, is_whole, options) {
                Some(Outline { shape: Shape::Field, .. }) => out.note(line, value),
                _ if children(value).next().is_none() && is_whole => out.note(line, value),
                _ => {
                    return table.start_column(name.into_owned()).map(|()| Some(Container::Column));
                }
            },
            Container::Wrapper { model, .. } if is_whole && outline::is_like(value, model) => {
                out.record(line, value)
            }
            &mut Container::Wrapper { is_open, .. } => {
                return Ok(self.look_into(&name, value, is_whole, line, is_open, is_top));
            }
        }
        Ok(None)
    }

    /// The same for a value of a wrapper, which may have puzzles elsewhere.
    fn look_into(
        &mut self,
        name: &str,
        value: &[u8],
        is_whole: bool,
        line: u64,
        has_puzzles: bool,
        is_top: bool,
    ) -> Option<Container> {
        let outline = Outline::of(value, is_whole, &self.options);
        let wrapper = |is_open| Container::Wrapper {
            model: outline::model_keys(value, &self.options),
            is_open,
        };
        let is_wanted = |outline: &Outline| match Role::of(name) {
            Role::Solution(_) => self.wants_answers && !has_puzzles,
            Role::Derived | Role::Regions => outline.is_open && outline.shape != Shape::Record,
            _ => outline.is_open || !has_puzzles,
        };
        let Some(Outline { shape, is_open }) = outline else {
            self.out.note(line, value);
            return (!is_whole).then(|| wrapper(false));
        };
        match shape {
            Shape::Field | Shape::Record if is_top => self.top = Container::Records,
            Shape::Keyed if is_top && children(value).count() == 2 => self.top = Container::Records,
            Shape::Series { is_mixed: true }
                if is_top && is_whole && outline::is_lone_row(value, &self.options) =>
            {
                self.top = Container::Rows(None)
            }
            _ if shape == Shape::Field || !outline.as_ref().is_some_and(is_wanted) => {
                self.out.note(line, value);
                return (!is_whole).then_some(Container::Skipped);
            }
            Shape::Field | Shape::Record => {
                self.out.record(line, value);
                return None;
            }
            Shape::Series { .. } | Shape::Keyed | Shape::List => return Some(Container::Records),
            Shape::Rows => return Some(Container::Rows(None)),
            Shape::ColumnStore => return Some(Container::ColumnStore),
            Shape::Wrapper => return Some(wrapper(is_open)),
        }
        // The first of several documents says what they all are, itself included.
        self.visit(b"", value, is_whole, line).ok().flatten()
    }
}
