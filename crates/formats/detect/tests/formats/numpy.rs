//! NumPy's arrays and archives, in and out.

use std::io::{Cursor, Read, Write};

use sudex_board::Grid;
use sudex_corpus::{AddedColumn, ColumnKind, Format, OutputFormat, Value, WriteOptions, Writer};
use zip::write::SimpleFileOptions;

use crate::rows::{reversed, turn_all, written_with};
use crate::support::*;

fn digits(grids: &[&str]) -> Vec<u8> {
    grids.iter().flat_map(|grid| grid.parse::<Grid>().unwrap().cells().to_vec()).collect()
}

fn widened<const N: usize>(digits: &[u8], bytes: impl Fn(u8) -> [u8; N]) -> Vec<u8> {
    digits.iter().copied().flat_map(bytes).collect()
}

fn utf_32(text: &str) -> Vec<u8> {
    text.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect()
}

fn array_in(order: &str, item: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{item}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:<117}\n").as_bytes(), data].concat()
}

fn array(item: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    array_in("False", item, shape, data)
}

fn archive(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        writer.start_file(format!("{name}.npy"), SimpleFileOptions::default()).unwrap();
        writer.write_all(array).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// An array's type and shape, and its data.
fn parts(array: &[u8]) -> (String, &[u8]) {
    let (header, data) =
        array[10..].split_at(usize::from(u16::from_le_bytes([array[8], array[9]])));
    (String::from_utf8_lossy(header).replace([' ', ','], ""), data)
}

#[track_caller]
fn assert_same(one: Vec<u8>, other: impl AsRef<[u8]>) {
    assert_eq!(parts(&one), parts(other.as_ref()));
}

fn member(archive: &[u8], name: &str) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut bytes = Vec::new();
    archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn any_type_shape_and_order_is_read() {
    let [a, b] = puzzles();
    let cells = digits(&[&a, &b]);
    let by_column: Vec<_> =
        (0..162).map(|at| cells[at % 2 * 81 + at / 2 % 9 * 9 + at / 18]).collect();
    for bytes in [
        array("|u1", "2, 81", &cells),
        array("|u1", "2, 9, 9, 1", &cells),
        array(">i2", "2, 9, 9", &widened(&cells, |digit| [0, digit])),
        array("<f4", "2, 81", &widened(&cells, |digit| f32::from(digit).to_le_bytes())),
        array("<U82", "2,", &utf_32(&format!("{a}\0{b}\0"))),
        array("|S81", "2,", format!("{a}{b}").as_bytes()),
        array_in("True", "|u1", "2, 9, 9", &by_column),
    ] {
        assert_eq!(read(bytes).holds(&[&a, &b]).layout().format(), Format::Npy);
    }
}

#[test]
fn one_grid_is_told_from_a_list_and_a_pair_from_a_grid() {
    let open = puzzle(0);
    let full = solution(0);
    let large = sized(16, 0);
    let small = sized(4, 0);
    read(array("|u1", "81,", &digits(&[&open]))).holds(&[&open]);
    read(array("|u1", "9, 9", &digits(&[&open]))).holds(&[&open]);
    assert_eq!(read(array("|u1", "16, 16", &digits(&[&large]))).puzzles(), [large.parse().ok()]);
    read(array("|u1", "16, 16", &digits(&[&*small; 16]))).holds(&[&*small; 16]);
    let pair = read(array("|u1", "1, 2, 9, 9", &digits(&[&full, &open]))).holds(&[&open]);
    assert_eq!(pair.layout().solution_column(), Some(0));
}

#[test]
fn what_cannot_be_read_is_named() {
    let [a, b] = puzzles();
    let whole = array("|u1", "2, 81", &digits(&[&a, &b]));
    read(&whole[..whole.len() - 1]).holds(&[&a, "file: the NumPy file is truncated"]);
    read([&whole[..], &whole].concat()).holds(&[&a, &b, "file: more data follows"]);
    read(array("|O", "2,", b"")).fails("Python objects");
    read(array("|u1", "2, 80", &[0; 160])).fails("the shape [80]");
    read(array("|u1", "2, x", b"")).fails("header is malformed");
    read(array("<i8", "1, 999999, 999999", b"")).fails("longer than the limit");

    let uneven = archive(&[("train", whole), ("test", array("|u1", "1, 81", &digits(&[&b])))]);
    read(&uneven).fails("\"train\" and \"test\" differ in length");
    read_with(&uneven, &options(|options| options.column = "test".parse().ok())).holds(&[&b]);
}

#[test]
fn an_archive_with_a_wrong_checksum_is_refused() {
    let mut bytes = written_with(
        OutputFormat::Npz,
        &WriteOptions::default(),
        read(puzzle(0)).layout(),
        &[],
        |rows| {
            rows.puzzle(&puzzle(0).parse().unwrap(), &[]);
        },
    );
    let cells = bytes.windows(81).position(|bytes| bytes == digits(&[&puzzle(0)])).unwrap();
    bytes[cells] ^= 1;
    read(bytes).fails("a checksum is wrong");
}

#[test]
fn digits_plus_one_are_read_and_written_only_on_request() {
    let a = puzzle(0);
    let plain = digits(&[&a]);
    let tokens = array("|u1", "1, 81,", &widened(&plain, |digit| [digit + 1]));
    let plus_one = options(|options| options.plus_one = true);
    read(&tokens).fails("each digit plus one");
    let file = read_with(&tokens, &plus_one).holds(&[&a]);
    assert!(
        read_with(array("|u1", "1, 81", &plain), &plus_one).puzzles().iter().all(Option::is_none)
    );

    for (is_plus_one, expected) in [(true, tokens), (false, array("|u1", "1, 81,", &plain))] {
        let mut options = WriteOptions::default();
        options.plus_one = is_plus_one;
        let write = |format| {
            written_with(format, &options, file.layout(), &[], |rows| {
                rows.record(&file.record(0), &[])
            })
        };
        assert_same(write(OutputFormat::Npy), &expected);
        assert_same(member(&write(OutputFormat::Npz), "puzzle"), expected);
    }
}

#[test]
fn an_array_of_answers_has_the_puzzles_type_and_zeros_for_none() {
    let [a, b] = puzzles();
    let full = solution(0);
    let file = read(array(">i2", "2, 9, 9", &widened(&digits(&[&a, &b]), |digit| [0, digit])));
    let added = [AddedColumn::new("solution", ColumnKind::Grid)];
    let out =
        written_with(OutputFormat::Npy, &WriteOptions::default(), file.layout(), &added, |rows| {
            rows.answer(&file.record(0), Value::Grid(&full.parse().unwrap()), &[]);
            rows.answer(&file.record(1), Value::Text("multiple"), &[]);
        });
    let cells = digits(&[&full, &".".repeat(81)]);
    assert_same(out, array(">i2", "2, 9, 9,", &widened(&cells, |digit| [0, digit])));
}

#[test]
fn what_an_array_cannot_hold_is_refused() {
    let nine = read(puzzle(0));
    let four = read(sized(4, 0));
    let marks = read(format!("1.3......{}", "123456789".repeat(80)));
    let grid = |file: &File| file.puzzles().remove(0).unwrap();
    for (answer, cause) in [
        (Value::Number(2), "only grids"),
        (Value::Puzzle(&grid(&four)), "different sizes"),
        (Value::Puzzle(&grid(&marks)), "pencilmarks"),
    ] {
        let mut writer = Writer::new(Vec::new(), OutputFormat::Npy, &WriteOptions::default());
        let mut rows = writer.encoder(nine.layout(), &[]).unwrap().rows(2);
        rows.record(&nine.record(0), &[]);
        rows.answer(&nine.record(0), answer, &[]);
        assert!(writer.write(rows).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn an_archive_has_a_typed_array_for_each_column() {
    let [a, b] = puzzles();
    let file = read(format!(
        "{{\"id\":7,\"r\":1,\"name\":\"é\",\"puzzle\":\"{a}\"}}\n{{\"id\":-1,\"name\":\"ab\",\"puzzle\":\"{b}\"}}"
    ));
    let added = [AddedColumn::new("exact", ColumnKind::Bool)];
    let out =
        written_with(OutputFormat::Npz, &WriteOptions::default(), file.layout(), &added, |rows| {
            (0..2).for_each(|row| rows.record(&file.record(row), &[Value::Bool(row == 0)]));
        });
    assert_same(member(&out, "id"), array("<i8", "2,", &[7i64, -1].map(i64::to_le_bytes).concat()));
    assert_same(
        member(&out, "r"),
        array("<f8", "2,", &[1.0, f64::NAN].map(f64::to_le_bytes).concat()),
    );
    assert_same(member(&out, "name"), array("<U2", "2,", &utf_32("é\0ab")));
    assert_same(member(&out, "puzzle"), array("|u1", "2, 81,", &digits(&[&a, &b])));
    assert_same(member(&out, "exact"), array("|b1", "2,", &[1, 0]));
    read(out).holds(&[&a, &b]);
}

#[test]
fn an_archives_arrays_keep_their_types_when_the_puzzle_is_replaced() {
    let open = puzzle(0);
    let full = solution(0);
    let arrays = |open: &str, full: &str| {
        [
            ("x", array("<i2", "1, 9, 9,", &widened(&digits(&[open]), |digit| [digit, 0]))),
            ("y", array("<U81", "1,", &utf_32(full))),
            ("rating", array("<f4", "1,", &1.2f32.to_le_bytes())),
        ]
    };
    let not_a_column = ("vocabulary", array("|u1", "3,", &[1, 2, 3]));
    let file =
        read(archive(&[&arrays(&open, &full)[..], &[not_a_column]].concat())).holds(&[&open]);
    assert_eq!((file.skipped, file.record(0).field(2).unwrap()), (1, "1.2".into()));
    let out =
        written_with(OutputFormat::Npz, &WriteOptions::default(), file.layout(), &[], |rows| {
            turn_all(&file, rows);
        });
    for (name, expected) in arrays(&reversed(&open), &reversed(&full)) {
        assert_same(member(&out, name), expected);
    }
}
