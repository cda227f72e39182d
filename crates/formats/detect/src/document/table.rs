//! Turning the columns of a JSON table into records. Columns may be longer than memory, and the
//! first record needs something from the last of them, so they wait in temporary files.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use super::outline::{Outline, Shape};
use super::output::{Output, on_one_line};
use sudex_corpus::ReadOptions;
use sudex_corpus::error::ReadErrorKind;
use sudex_corpus::limits::{COLUMN_PREFIX_BYTES, COLUMNS};
use sudex_corpus::names::{self, Role};
use sudex_corpus::syntax::json;
use sudex_corpus::text::excerpt;

/// A shorter column stays in memory.
const SPOOL_BYTES: usize = 1 << 18;

/// The elements of a column in which grids are looked for.
const SAMPLE: u64 = 200;

/// The columns so far.
#[derive(Default)]
pub(super) struct ColumnStore {
    columns: Vec<(Column, BufWriter<SpooledTempFile>)>,
    /// The names for a column whose elements are rows.
    pub(super) header: Vec<String>,
    bytes: usize,
}

#[derive(Default)]
struct Column {
    name: String,
    len: u64,
    /// As JSON, or empty in an array.
    first_key: Vec<u8>,
    /// The first element with a puzzle, or else with any grid.
    grid: Option<(Outline, Element)>,
}

/// A value, with its key if it has one.
#[derive(Clone, Default)]
struct Element {
    line: u64,
    key: Vec<u8>,
    value: Vec<u8>,
}

impl ColumnStore {
    pub(super) fn start_column(&mut self, name: String) -> io::Result<()> {
        if self.columns.len() == COLUMNS {
            return Err(names::too_many_columns().into());
        }
        let spool = BufWriter::new(SpooledTempFile::new(SPOOL_BYTES));
        self.columns.push((Column { name, ..Column::default() }, spool));
        Ok(())
    }

    /// Adds to the last column.
    pub(super) fn push(
        &mut self,
        line: u64,
        key: &[u8],
        value: &[u8],
        options: &ReadOptions,
    ) -> io::Result<()> {
        self.bytes += value.len() + 1;
        if self.bytes > COLUMN_PREFIX_BYTES && self.columns.iter().all(|it| it.0.grid.is_none()) {
            let cause = format!(
                "no puzzle found in the first {} MiB of columns",
                COLUMN_PREFIX_BYTES >> 20
            );
            return Err(ReadErrorKind::Limit.because(cause).into());
        }
        let (column, spool) = self.columns.last_mut().expect("a column has been started");
        if column.len == 0 {
            column.first_key = key.into();
        }
        if column.len < SAMPLE
            && !column.is_open()
            && let Some(outline) = Outline::of(value, true, options)
            && (outline.is_open || column.grid.is_none())
        {
            column.grid = Some((outline, Element { line, key: key.into(), value: value.into() }));
        }
        column.len += 1;
        spool.write_all(&line.to_le_bytes())?;
        for text in [key, value] {
            spool.write_all(&on_one_line(text))?;
            spool.write_all(b"\n")?;
        }
        Ok(())
    }

    /// The records. The columns that are no part of them are noted in `out`.
    pub(super) fn finish(self, out: &mut Output, options: &ReadOptions) -> io::Result<Records> {
        let is_chosen = |column: &Column| matches!(&options.column, Some(sudex_corpus::Column::Name(name)) if column.name.eq_ignore_ascii_case(name));
        let rank = |column: &Column| {
            (column.grid.is_none(), !is_chosen(column), !column.is_open(), Role::of(&column.name))
        };
        let all: Vec<_> = self.columns.iter().map(|(column, _)| column).collect();
        let Some(main) = (0..all.len())
            .min_by_key(|&index| rank(all[index]))
            .filter(|&main| all[main].grid.is_some())
        else {
            return Ok(Records::default());
        };
        let is_aligned = |column: &Column| match all[main].first_key.is_empty() {
            true => column.first_key.is_empty() && column.len == all[main].len,
            false => {
                column.first_key == all[main].first_key
                    || (column.grid.is_some() && !column.first_key.is_empty() && !column.is_open())
            }
        };
        // Lists of puzzles under names of equal standing, such as `easy` and `hard`, are groups.
        let is_peer = |column: &Column| column.is_open() && rank(column) == rank(all[main]);
        let peers = || all.iter().filter(|column| is_peer(column));
        let are_groups = peers().count() > 1
            && peers().any(|peer| peer.first_key.is_empty() || !is_aligned(peer));
        let are_kept: Vec<_> = all
            .iter()
            .map(|column| if are_groups { is_peer(column) } else { is_aligned(column) })
            .collect();

        let main = are_kept[..main].iter().filter(|&&is_kept| is_kept).count();
        let mut cursors = Vec::new();
        for ((column, spool), is_kept) in self.columns.into_iter().zip(are_kept) {
            match (is_kept, &column.grid) {
                (true, _) => cursors.push(Cursor::new(column, spool)?),
                (false, Some((_, element))) => out.note(element.line, &element.value),
                (false, None) => {}
            }
        }
        Ok(Records {
            main: if are_groups { 0 } else { main },
            are_groups,
            cursors,
            header: self.header,
        })
    }
}

impl Column {
    fn is_open(&self) -> bool {
        self.grid.as_ref().is_some_and(|(outline, _)| outline.is_open)
    }

    fn has_rows(&self) -> bool {
        self.grid.as_ref().is_some_and(|(outline, _)| matches!(outline.shape, Shape::Series { .. }))
    }
}

struct Cursor {
    column: Column,
    /// The name as JSON.
    name: String,
    spool: BufReader<SpooledTempFile>,
    next: Option<Element>,
}

impl Cursor {
    fn new(column: Column, spool: BufWriter<SpooledTempFile>) -> io::Result<Self> {
        let mut spool = spool.into_inner()?;
        spool.rewind()?;
        let name = json::string(&column.name);
        let next = Some(Element::default());
        let mut cursor = Self { column, name, spool: BufReader::new(spool), next };
        cursor.advance().map(|()| cursor)
    }

    fn advance(&mut self) -> io::Result<()> {
        if self.spool.fill_buf()?.is_empty() {
            self.next = None;
        }
        let Some(Element { line, key, value }) = &mut self.next else { return Ok(()) };
        let mut number = [0; 8];
        io::Read::read_exact(&mut self.spool, &mut number)?;
        *line = u64::from_le_bytes(number);
        for text in [key, value] {
            text.clear();
            self.spool.read_until(b'\n', text)?;
            text.pop();
        }
        Ok(())
    }
}

/// The records of a table that has been read to its end.
#[derive(Default)]
pub(super) struct Records {
    cursors: Vec<Cursor>,
    /// The cursor with the puzzles.
    main: usize,
    /// Whether the columns follow one another, rather than stand side by side.
    are_groups: bool,
    header: Vec<String>,
}

impl Records {
    /// Writes another record, and says whether there was one.
    pub(super) fn write_next(&mut self, out: &mut Output) -> io::Result<bool> {
        while self.are_groups && self.cursors.get(self.main).is_some_and(|it| it.next.is_none()) {
            self.main += 1;
        }
        let Some(main) = self.cursors.get(self.main) else { return Ok(false) };
        let Some(Element { line, key, value }) = &main.next else { return self.check_end() };
        if (self.are_groups || self.cursors.len() == 1) && !main.column.has_rows() {
            out.record(*line, value);
            return self.cursors[self.main].advance().map(|()| true);
        }
        let key = key.clone();
        let mut object = out.object(*line);
        // Keys that merely count the rows are not worth a column.
        if !matches!(&main.column.first_key[..], b"" | b"\"0\"") {
            object.member("\"index\"", &key);
        }
        let side_by_side =
            if self.are_groups { self.main..self.main + 1 } else { 0..self.cursors.len() };
        for cursor in &mut self.cursors[side_by_side] {
            match cursor.next.as_ref().filter(|element| element.key == key) {
                Some(row) if cursor.column.has_rows() => object.row(&self.header, &row.value),
                Some(element) => object.member(&cursor.name, &element.value),
                None => continue,
            }
            cursor.advance()?;
        }
        object.close();
        Ok(true)
    }

    fn check_end(&self) -> io::Result<bool> {
        let is_left = |cursor: &&Cursor| cursor.next.is_some() && cursor.column.grid.is_some();
        let Some(cursor) = self.cursors.iter().find(is_left) else { return Ok(false) };
        let [name, main] = [cursor, &self.cursors[self.main]].map(|it| excerpt(&it.column.name));
        let cause = format!("the keys of {name} are not those of {main}, in the same order");
        Err(ReadErrorKind::Ambiguous.because(cause).into())
    }
}
