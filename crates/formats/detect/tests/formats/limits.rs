//! Input past the limits is refused, even if it never ends.

use std::io::{self, Read};

use sudex_detect::Reader;

use crate::support::*;
use crate::wrappings::gzip;

/// The same bytes for ever.
struct Endless(io::Cursor<Vec<u8>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.set_position(self.0.position() % self.0.get_ref().len() as u64);
        self.0.read(buffer)
    }
}

fn endless(start: impl Into<Vec<u8>>, filling: impl AsRef<[u8]>) -> File {
    let filling = filling.as_ref().repeat(1 + (1 << 16) / filling.as_ref().len());
    let source = io::Cursor::new(start.into()).chain(Endless(io::Cursor::new(filling)));
    File::of(Reader::new("file", source, &options(|_| {})), 1 << 16)
}

#[test]
fn a_record_without_end_is_refused_after_the_records_before_it() {
    let a = puzzle(0);
    let too_long = "a record is longer than the limit of 1 MiB";
    endless("", "1").holds(&[&format!("file:1: {too_long}")]);
    endless("", gzip(vec![b'0'; 1 << 16])).holds(&[&format!("file:1: {too_long}")]);
    for (start, filling) in [
        (format!("{a}\n"), "."),
        (format!("{a},x\n{a},\""), "text\n"),
        (format!("{{\"p\":\"{a}\"}}\n"), "["),
        (format!("[\"{a}\",\n\""), "1"),
        (format!("<opensudoku><game data='{a}'/>\n<game data='"), "1"),
    ] {
        endless(start, filling).holds(&[&a, &format!("file:2: {too_long}")]);
    }
}

#[test]
fn a_puzzle_must_come_within_the_prefix() {
    for filling in ["\n", "# a note\n", "some words, and more\n", "\"\n", "[1]\n", "<a>"] {
        assert!(endless("", filling).fails("1 MiB").records.is_empty());
    }
}

#[test]
fn json_may_not_nest_without_end() {
    endless("", "[").fails("deeper than the limit of 64 levels");
    let a = puzzle(0);
    let deep = format!("{{\"p\":\"{a}\",\"x\":{}{}}}", "[".repeat(64), "]".repeat(64));
    read(format!("{{\"p\":\"{a}\"}}\n{deep}\n")).holds(&[&a, "2: the JSON is nested deeper"]);
}

#[test]
fn a_table_may_not_be_absurdly_wide() {
    read(format!("{}{}\n", "x,".repeat(4096), puzzle(0)))
        .fails("more columns than the limit of 4096");
}
