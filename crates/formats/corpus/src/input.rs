//! The bytes that have arrived but are not yet in a chunk.

use std::io::{self, Read};

use crate::text::count_lines;
use crate::window::{Edge, Window};

/// The first read is small, for a quick start; reads grow while the source keeps filling them.
const SMALLEST_READ: usize = 1 << 14;
const LARGEST_READ: usize = 1 << 17;

/// A source of bytes that can be looked into before they are taken.
pub struct Input {
    source: Box<dyn Read + Send>,
    /// Its unread part is `start..end`; the rest is room to read into.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    read_size: usize,
    edge: Edge,
    /// A failed read is reported once the records before it are out.
    error: Option<io::Error>,
    /// The line of the first unread byte.
    line: u64,
    /// Whether the last byte taken was a CR whose LF, if it has one, had not arrived.
    is_after_cr: bool,
}

impl Input {
    /// The bytes of a source.
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            read_size: SMALLEST_READ,
            edge: Edge::Open,
            error: None,
            line: 1,
            is_after_cr: false,
        }
    }

    /// No bytes.
    pub fn empty() -> Self {
        Self::new(Box::new(io::empty()))
    }

    /// The number of unread bytes.
    pub fn len(&self) -> usize {
        self.end - self.start
    }

    /// Whether no byte is unread.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The first `len` unread bytes.
    pub fn prefix(&self, len: usize) -> &[u8] {
        &self.buffer[self.start..self.end][..len]
    }

    /// The unread bytes from `offset` on.
    pub fn window(&self, offset: usize) -> Window<'_> {
        Window::new(&self.buffer[self.start + offset..self.end], self.edge)
    }

    /// The line of the first unread byte.
    pub fn line_number(&self) -> u64 {
        self.line
    }

    /// Forgets the unread bytes, because the source now goes on from the start of this line.
    pub(crate) fn restart_at(&mut self, line: u64) {
        (self.start, self.end, self.line) = (0, 0, line);
    }

    /// The error that ended the source, if one did.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.error.take()
    }

    /// Reads once from the source, and says whether it was still open.
    pub fn fill(&mut self) -> bool {
        self.read(self.read_size)
    }

    /// Reads until `len` bytes are unread or the source ends, and little more than that.
    pub fn fill_to(&mut self, len: usize) {
        while self.len() < len && self.read((len - self.len()).max(SMALLEST_READ)) {}
    }

    fn read(&mut self, most: usize) -> bool {
        if self.edge != Edge::Open {
            return false;
        }
        self.make_room(most);
        match self.source.read(&mut self.buffer[self.end..][..most]) {
            Ok(0) => self.edge = Edge::End,
            Ok(len) => {
                self.end += len;
                self.read_size = self.read_size.max(len * 2).min(LARGEST_READ);
                if std::mem::take(&mut self.is_after_cr) && self.buffer[self.start] == b'\n' {
                    self.start += 1;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.edge, self.error) = (Edge::Hidden, Some(error)),
        }
        true
    }

    /// Moves the unread bytes to the front, with this much room after them.
    fn make_room(&mut self, room: usize) {
        let unread = self.start..self.end;
        let len = self.len();
        if self.buffer.len() < len + room {
            // Unlike growing the old one, this takes memory that the calling thread has in cache.
            let mut larger = vec![0; 2 * len + room];
            larger[..len].copy_from_slice(&self.buffer[unread]);
            self.buffer = larger;
        } else if self.start > 0 {
            self.buffer.copy_within(unread, 0);
        }
        (self.start, self.end) = (0, len);
    }

    /// Reads until `find` has an answer for the window at `offset`, or that cannot grow.
    pub fn wait_for<T>(
        &mut self,
        offset: usize,
        mut find: impl FnMut(Window) -> Option<T>,
    ) -> Option<T> {
        loop {
            let window = self.window(offset);
            let found = find(window);
            if found.is_some() || window.edge != Edge::Open {
                return found;
            }
            self.fill();
        }
    }

    /// Whether another line starts at `offset`, which moves past an LF that arrived after its CR.
    pub fn has_more(&mut self, offset: &mut usize) -> bool {
        let mut next = |offset| self.wait_for(offset, |window| window.text.first().copied());
        if *offset > 0 && next(*offset - 1) == Some(b'\r') && next(*offset) == Some(b'\n') {
            *offset += 1;
        }
        next(*offset).is_some()
    }

    /// Waits for the line at `offset`, and gives its length with the ending too.
    pub fn line(&mut self, offset: usize) -> Option<(&[u8], usize)> {
        self.wait_for(offset, |window| window.line().map(|_| ()))?;
        self.window(offset).line()
    }

    /// Removes the first `len` unread bytes.
    pub(crate) fn take(&mut self, len: usize) -> Vec<u8> {
        let text = self.split_off(len);
        self.line += count_lines(&text);
        self.finish_line(text.ends_with(b"\r"));
        text
    }

    /// The same, where they are not needed.
    pub fn skip(&mut self, len: usize) {
        let ends_in_cr = self.prefix(len).ends_with(b"\r");
        self.line += count_lines(self.prefix(len));
        self.start += len;
        self.finish_line(ends_in_cr);
    }

    fn finish_line(&mut self, ends_in_cr: bool) {
        if ends_in_cr {
            self.is_after_cr = self.start == self.end;
            self.start += usize::from(self.window(0).text.starts_with(b"\n"));
        }
    }

    /// A large chunk takes the buffer with it. That saves a copy, and one buffer that every
    /// thread reads into would keep moving between their caches.
    fn split_off(&mut self, len: usize) -> Vec<u8> {
        if self.start > 0 || len < SMALLEST_READ.max(self.end / 2) {
            self.start += len;
            return self.buffer[self.start - len..self.start].to_vec();
        }
        self.buffer.truncate(self.end);
        self.end -= len;
        let rest = self.buffer.split_off(len);
        std::mem::replace(&mut self.buffer, rest)
    }
}
