//! Compression, text encodings and Parquet.

use std::io::Write;

use crate::support::*;

pub(crate) fn gzip(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_gzip_member_is_read() {
    let [a, b] = puzzles();
    read([gzip(format!("\u{feff}{a}\n{}", &b[..9])), gzip(&b[9..])].concat()).holds(&[&a, &b]);
}

#[test]
fn a_truncated_gzip_gives_only_whole_records_and_then_an_error() {
    let all: [_; 50] = puzzles();
    let whole = gzip(all.join("\n") + "\n");
    for len in [5, whole.len() / 2, whole.len() - 1] {
        let file = File::split(&whole[..len], &options(|_| {}), 100, 100)
            .fails("file: the gzip data is truncated");
        assert_eq!(file.lines()[..file.records.len()], all[..file.records.len()]);
        assert_eq!(file.records.is_empty(), len == 5);
    }
}

#[test]
fn utf_16_is_read_in_either_order_with_or_without_a_mark() {
    let a = puzzle(0);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["\u{feff}", ""] {
            let text = format!("{mark}name,puzzle\r\n数独,{a}\r\n");
            let file = read(text.encode_utf16().flat_map(order).collect::<Vec<_>>()).holds(&[&a]);
            assert_eq!(file.record(0).fields()[0], "数独");
        }
    }
}

#[cfg(feature = "zstd")]
#[test]
fn every_zstd_frame_is_read() {
    let [a, b] = puzzles();
    let frames =
        [&a, &b].map(|p| zstd::encode_all(format!("{p}\n").as_bytes(), 1).unwrap()).concat();
    read(&frames).holds(&[&a, &b]);
    read(&frames[..frames.len() - 3]).holds(&[&a, "file: the zstd data is truncated"]);
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_rows_are_records() {
    use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
    use parquet::file::writer::SerializedFileWriter;
    use sudex_corpus::Format;
    use sudex_detect::Reader;

    let [a, b] = puzzles();
    let schema = "message set { required int64 id; optional binary question (UTF8); }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    for text in [&a, &b] {
        let mut group = writer.next_row_group().unwrap();
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int64Type>().write_batch(&[7, 8], None, None).unwrap();
        column.close().unwrap();
        let mut column = group.next_column().unwrap().unwrap();
        let values = [ByteArray::from(text.as_str())];
        column.typed::<ByteArrayType>().write_batch(&values, Some(&[0, 1]), None).unwrap();
        column.close().unwrap();
        group.close().unwrap();
    }
    let bytes = writer.into_inner().unwrap();

    let expected = ["1: the puzzle is missing", &a, "3: the puzzle is missing", &b];
    let file = read(&bytes).holds(&expected);
    assert_eq!(file.layout().format(), Format::Parquet);
    assert_eq!(file.record(1).fields(), ["8", &a]);
    read(&bytes[..bytes.len() - 9]).fails("the Parquet file is truncated");

    let on_disk = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&on_disk, &bytes).unwrap();
    File::of(Reader::open(&on_disk, &options(|_| {})), 100).holds(&expected);
}

#[test]
fn bzip2_and_xz_are_read_to_their_last_stream() {
    let [a, b] = puzzles();
    let bzip2 = |text: &str| {
        let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        writeln!(encoder, "{text}").and_then(|()| encoder.finish()).unwrap()
    };
    let xz = |text: &str| {
        let options = lzma_rust2::XzOptions::with_preset(0);
        let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
        writeln!(encoder, "{text}").and_then(|()| encoder.finish()).unwrap()
    };
    for (name, bytes) in
        [("bzip2", [bzip2(&a), bzip2(&b)].concat()), ("xz", [xz(&a), xz(&b)].concat())]
    {
        read(&bytes).holds(&[&a, &b]);
        File::split(&bytes[..bytes.len() - 9], &options(|_| {}), 100, 100)
            .fails(&format!("the {name} data"));
    }
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn folders_and_archives_give_their_data_files_in_name_order() {
    let [a, b, c, d] = puzzles();
    read(zip(&[("README.md", &b), ("__MACOSX/a.txt", &b), ("set/a.txt", &a)])).holds(&[&a]);
    read(zip(&[("[Content_Types].xml", "")])).fails("a spreadsheet");
    let archive = zip(&[("2.csv", &format!("id,puzzle\n1,{c}\n")), ("1.txt", &b)]);
    read(&archive).fails("several files, such as \"1.txt\", \"2.csv\"");

    let folder = tempfile::tempdir().unwrap();
    assert!(sudex_detect::data_files(&folder).is_err());
    std::fs::create_dir(folder.path().join("c")).unwrap();
    for (name, bytes) in [
        ("c/part-0", gzip(&d)),
        ("b.zip", archive),
        ("a.txt", a.clone().into()),
        ("_SUCCESS", vec![1]),
        ("LICENSE", vec![1]),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let readers = sudex_detect::Reader::open_all(&folder, &options(|_| {}));
    assert_eq!(
        readers.flat_map(|reader| File::of(reader, 100).lines()).collect::<Vec<_>>(),
        [a, b, c, d]
    );
}

#[test]
fn western_text_keeps_its_letters_and_signs() {
    let a = puzzle(0);
    for (bytes, text) in [
        (&b"Bob\x92s \x805"[..], "Bob’s €5"),
        (b"\x80", "€"),
        (b"M\xfcller", "Müller"),
        (b"S\xe3o Jo\xe3o", "São João"),
        (b"ni\xf1o", "niño"),
        (b"\xc5se", "Åse"),
        (b"\x93tr\xe8s\x94 \x96 \xa35", "“très” – £5"),
    ] {
        let file = read([b"name,puzzle\n", bytes, b",", a.as_bytes()].concat());
        assert_eq!(file.record(0).fields()[0], text);
    }
}

#[test]
fn one_encoding_holds_for_every_field_of_a_file() {
    let a = puzzle(0);
    for (name, words) in [
        ("windows-1251", ["сложный", "легко"]),
        ("windows-1251", ["легко", "легко"]),
        ("windows-1250", ["könnyű", "nehéz"]),
        ("windows-1253", ["εύκολο", "δύσκολο"]),
        ("gbk", ["简单", "困难"]),
        ("gbk", ["难", "易"]),
        ("big5", ["困難", "簡單"]),
        ("euc-kr", ["어려움", "쉬움"]),
        ("euc-kr", ["상", "하"]),
        ("shift_jis", ["初級", "上級"]),
        ("shift_jis", ["難しい①", "簡単②"]),
    ] {
        let text = format!("level,puzzle\n{},{a}\n{},{a}\n", words[0], words[1]);
        let encoding = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap();
        let file = read(encoding.encode(&text).0);
        assert_eq!([0, 1].map(|row| file.record(row).field(0).unwrap()), words);
    }
}

#[test]
fn bytes_of_another_encoding_stop_the_run_unless_one_is_named() {
    let a = puzzle(0);
    let bytes = [format!("{a} né\n{a} n").as_bytes(), b"\xe9\n"].concat();
    let file = read(&bytes).holds(&[&a, "file:2: the file seems to be in UTF-8"]);
    assert_eq!(file.hints, [sudex_corpus::Hint::Encoding]);
    let named = read_with(&bytes, &options(|options| options.encoding = "latin1".parse().ok()));
    assert_eq!(named.record(1).field(1).unwrap(), "né");
}

#[test]
fn threads_that_read_their_own_lines_use_the_encoding_of_the_file() {
    let a = puzzle(0);
    let lines = |word: &str, count| format!("{a} {word}\n").repeat(count);
    let text = lines("easy", 3000) + &lines("сложный", 400) + &lines("да", 2000);
    let on_disk = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&on_disk, encoding_rs::WINDOWS_1251.encode(&text).0).unwrap();
    let mut chunks = sudex_detect::Reader::open(&on_disk, &options(|_| {})).unwrap().chunks();
    let mut batch = sudex_corpus::Batch::default();
    let mut read = String::new();
    while let Some(span) = chunks.next_span(1 << 15).unwrap() {
        span.parse(&mut batch).unwrap();
        read.extend(batch.records().map(|record| record.fields().join(" ") + "\n"));
    }
    assert!(read == text);
}
