//! Files with a puzzle on each line.

use std::io::{self, Read};

use sudex_corpus::{Batch, Column, Format, ReadOptions, StoredSolution};
use sudex_detect::Reader;

use crate::support::*;

#[test]
fn every_blank_and_line_ending_reads_alike() {
    let [a, b] = puzzles();
    for blank in [".", "0", "_", "-", "*", "x"] {
        for ending in ["\n", "\r\n", "\r", " \n"] {
            let file = read(format!("{a}{ending}{ending}{b}").replace('.', blank)).holds(&[&a, &b]);
            assert_eq!((file.layout().format(), file.record(1).line()), (Format::Line, 3));
        }
    }
}

#[test]
fn titles_counts_and_comments_are_skipped_and_counted() {
    let [a, b] = puzzles();
    let rule = "-".repeat(16);
    let top = format!("Hardest 110626\n{rule}\n49151\n2024-03-10 12:30:45\n");
    let text = format!("{top}{a}\n#{b}\n// note\n2024-03-11\n{b} # easy\n");
    assert_eq!(read(text).holds(&[&a, &b]).skipped, 7);
}

#[test]
fn ids_ratings_and_solutions_become_columns() {
    let [a, b] = puzzles();
    let solved = solution(0);
    for gap in [" ", "\t", ";", ":", "  |  "] {
        let hash = "1234567890123456789012345678901234567890";
        let file =
            read(format!("{hash}{gap}{a}{gap}7.2{gap}{solved}{gap}x\n{b}\n")).holds(&[&a, &b]);
        assert_eq!(file.layout().columns(), ["id", "puzzle", "solution", "extra"]);
        assert_eq!(file.record(0).fields(), [hash, &a, &solved, "7.2 x"]);
        assert_eq!(file.record(0).solution(), StoredSolution::Grid(solved.parse().unwrap()));
        assert_eq!(file.record(1).solution(), StoredSolution::Absent);
    }
}

#[test]
fn the_grid_with_blanks_is_the_puzzle_wherever_it_stands() {
    let open = puzzle(0);
    let full = solution(0);
    read(format!("{full} {open}\n{open} {full}\n{full}\n")).holds(&[&open, &open, &full]);
}

#[test]
fn a_solution_never_stands_in_for_its_damaged_puzzle() {
    let open = puzzle(0);
    let full = solution(0);
    let text = format!("{} {full}\n{full} {open}1\n{open} {full}\n", &open[1..]);
    read(text).holds(&["1: expected 81 cells, found 80", "2: expected 81 cells, found 82", &open]);
}

#[test]
fn two_puzzles_on_a_line_need_a_column() {
    let [a, b] = puzzles();
    read(format!("{a} {b}\n")).holds(&["1: the line holds two puzzles"]);
    let second = options(|options| options.column = Some(Column::Number(3)));
    read_with(format!("7 {a} {b}\n7 {b} {a}\n"), &second).holds(&[&b, &a]);
}

#[test]
fn a_puzzle_cut_anywhere_is_invalid_even_as_the_first_record() {
    let [a, b] = puzzles().map(|puzzle| format!("..{}", &puzzle[2..]).replace('9', "."));
    for len in 4..81 {
        let expected = format!("1: expected 81 cells, found {len}");
        read(format!("{}\n{b}\n{a}\n", &a[..len])).holds(&[&expected, &b, &a]);
    }
}

#[test]
fn damage_is_named() {
    let a = puzzle(0);
    let with = |stray| format!("{}{stray}{}", &a[..40], &a[41..]);
    let text = format!(
        "{}\n{}\n{}\n{a}{a}\n{} 12\n4.3E+78\n",
        with("x"),
        with("§"),
        with("\x1b"),
        &a[2..]
    );
    read(text).holds(&[
        "1: \"x\" at r5c5 is neither a blank nor one of 123456789",
        "2: \"§\" at r5c5",
        r#"3: "\u{1b}" at r5c5"#,
        "4: expected 81 cells, found 162",
        "5: expected 81 cells, found 79",
        "6: 4.3E+78 is a puzzle that a spreadsheet has rounded",
    ]);
}

#[test]
fn cells_may_stand_apart_on_one_line() {
    let [a, b] = puzzles();
    let rows = |puzzle, gap, between_rows| drawn(puzzle, gap).trim().replace('\n', between_rows);
    for (gap, between_rows) in [(" ", " "), (",", ","), ("", " "), ("", "/"), ("", "|")] {
        let text =
            format!("{}\n{};7.2\n", rows(&a, gap, between_rows), rows(&b, gap, between_rows));
        read(text).holds(&[&a, &b]);
    }
}

#[test]
fn a_file_without_puzzles_is_named_for_what_it_is() {
    read("").holds(&[]);
    read("\n \n").holds(&[]);
    for (text, kind) in [
        (&b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n"[..], "Git LFS pointer"),
        (b"PK\x03\x04\x14\0", "zip archive is truncated"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "binary data"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a PNG image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "a JPEG image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "an Office document"),
        (b"7z\xbc\xaf\x27\x1c\0\x04", "a 7-Zip archive"),
        (b"Rar!\x1a\x07\0\xcf\x90\x73\0\0", "a RAR archive"),
        (b"SQLite format 3\0\x10\0\xff", "an SQLite database"),
        (b"<!DOCTYPE html>\n<html>Sign in</html>", "web page"),
        (b"{\"error\": \"not found\"}", "JSON without a board"),
        (b"puzzle,solution\n", "header without rows"),
        (b"name,age\nx,3\n", "table with the columns \"name\", \"age\""),
        (b"# nothing yet\n", "only comments"),
        (b"Dear \x1b[31mreader of this long letter", r"Dear \u{1b}[31m"),
    ] {
        assert!(read(text).fails(kind).records.is_empty());
    }
}

/// A source that would keep its reader waiting.
struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader asked for more while it held a whole record")
    }
}

#[test]
fn a_whole_record_is_handed_out_without_waiting_for_more() {
    let a = puzzle(0);
    let large = sized(16, 0);
    for text in [
        format!("{a}\n"),
        format!("{a}\r"),
        format!("{}\n", solution(0)),
        format!("{}\n", ".".repeat(81)),
        format!("?{}\n", &a[1..]),
        format!("{large}\n"),
        format!("id,puzzle\n1,\"{a}\"\n"),
        format!("{{\"puzzle\": \"{a}\"}}\n"),
        format!("{}\n", nested(&a)),
        format!("{}\n", drawn(&a, " ")),
    ] {
        let source = io::Cursor::new(text).chain(Silence);
        let mut reader = Reader::new("pipe", source, &ReadOptions::default()).unwrap().chunks();
        let mut batch = Batch::default();
        reader.next_chunk(1 << 16).unwrap().unwrap().parse(&mut batch);
        assert_eq!(batch.len(), 1);
    }
}

#[test]
fn chunks_keep_to_the_hint_and_batches_can_be_thinned() {
    let [a, b, c] = puzzles();
    let text = format!("{a}\n{}\n{b}\n{c}\n", &a[1..]).repeat(100);
    let size = text.len() as u64;
    let mut reader =
        Reader::new("file", io::Cursor::new(text), &ReadOptions::default()).unwrap().chunks();
    let mut batch = Batch::default();
    reader.next_chunk(400).unwrap().unwrap().parse(&mut batch);
    assert_eq!((batch.len(), batch.puzzles().len()), (4, 3));

    batch.retain(|position| position % 2 == 1);
    assert_eq!(batch.puzzles(), [c.parse().unwrap()]);
    let kept: Vec<_> =
        batch.records().map(|record| (record.line(), record.puzzle().is_ok())).collect();
    assert_eq!(kept, [(2, false), (4, true)]);

    assert_eq!(reader.next_chunk(1).unwrap().unwrap().size(), 82);
    while reader.next_chunk(1000).unwrap().is_some() {}
    assert_eq!(reader.bytes_read(), size);
}

#[test]
fn only_a_regular_file_knows_how_much_is_left() {
    let [puzzle] = puzzles();
    let text = format!("{puzzle}\n").repeat(5000);
    let options = ReadOptions::default();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let mut reader = Reader::open(&file, &options).unwrap().chunks();
    let mut left = text.len();
    while let Some(chunk) = reader.next_chunk(30_000).unwrap() {
        left -= chunk.size();
        assert_eq!(reader.bytes_left(), Some(left as u64));
    }
    assert_eq!(left, 0);
    assert_eq!(
        Reader::new("pipe", io::Cursor::new(text), &options).unwrap().chunks().bytes_left(),
        None
    );
}

#[test]
fn large_chunks_keep_every_record_and_its_line() {
    let all: [_; 7] = puzzles();
    for ending in ["\n", "\r\n", "\r"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, (all.join(ending) + ending).repeat(150)).unwrap();
        // One of these hints ends a read between a CR and its LF.
        for hint in 20_000..20_083 {
            let mut reader = Reader::open(&file, &ReadOptions::default()).unwrap().chunks();
            let mut batch = Batch::default();
            let mut line = 0;
            while let Some(chunk) = reader.next_chunk(hint).unwrap() {
                chunk.parse(&mut batch);
                for record in batch.records() {
                    assert_eq!(record.puzzle().unwrap().to_string(), all[line % all.len()]);
                    line += 1;
                    assert_eq!(record.line(), line as u64);
                }
            }
            assert_eq!(line, 150 * all.len());
        }
    }
}
