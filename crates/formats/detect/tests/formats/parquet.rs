//! Parquet, in and out.

use std::io::Cursor;

use bytes::Bytes;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use sudex_corpus::{AddedColumn, ColumnKind, Format, OutputFormat, Value, WriteOptions, Writer};
use sudex_detect::Reader;

use crate::rows::{reversed, turn_all, written_with};
use crate::support::*;

/// A leaf's values, as text to be parsed by its type, with their definition and repetition levels.
struct Leaf(Vec<Vec<u8>>, Vec<i16>, Vec<i16>);

fn leaf<T: AsRef<[u8]>>(
    values: impl IntoIterator<Item = T>,
    definitions: &[i16],
    repetitions: &[i16],
) -> Leaf {
    Leaf(
        values.into_iter().map(|value| value.as_ref().into()).collect(),
        definitions.into(),
        repetitions.into(),
    )
}

fn required<T: AsRef<[u8]>>(values: impl IntoIterator<Item = T>) -> Leaf {
    leaf(values, &[], &[])
}

fn file_with(fields: &str, leaves: &[Leaf], properties: WriterProperties) -> Vec<u8> {
    fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(values: &[Vec<u8>]) -> Vec<T> {
        values.iter().map(|value| str::from_utf8(value).unwrap().parse().unwrap()).collect()
    }
    let schema = parse_message_type(&format!("message set {{ {fields} }}")).unwrap();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema.into(), properties.into()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for Leaf(values, definitions, repetitions) in leaves {
        let [definitions, repetitions] =
            [definitions, repetitions].map(|it| (!it.is_empty()).then_some(&it[..]));
        let binary: Vec<_> = values.iter().cloned().map(ByteArray::from).collect();
        let mut column = group.next_column().unwrap().unwrap();
        let written = match column.untyped() {
            ColumnWriter::Int32ColumnWriter(it) => {
                it.write_batch(&parsed(values), definitions, repetitions)
            }
            ColumnWriter::Int64ColumnWriter(it) => {
                it.write_batch(&parsed(values), definitions, repetitions)
            }
            ColumnWriter::FloatColumnWriter(it) => {
                it.write_batch(&parsed(values), definitions, repetitions)
            }
            ColumnWriter::ByteArrayColumnWriter(it) => {
                it.write_batch(&binary, definitions, repetitions)
            }
            ColumnWriter::FixedLenByteArrayColumnWriter(it) => it.write_batch(
                &binary.into_iter().map(Into::into).collect::<Vec<_>>(),
                definitions,
                repetitions,
            ),
            _ => unreachable!("no test has this type"),
        };
        written.unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

fn file(fields: &str, leaves: &[Leaf]) -> Vec<u8> {
    file_with(fields, leaves, WriterProperties::default())
}

fn opened(bytes: &[u8]) -> SerializedFileReader<Bytes> {
    SerializedFileReader::new(Bytes::copy_from_slice(bytes)).unwrap()
}

/// The rows as the Parquet library itself shows them.
fn shown(bytes: &[u8]) -> Vec<String> {
    opened(bytes).get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect()
}

/// The records of several files in one Parquet file.
fn joined(files: &[&File], added: &[AddedColumn], values: &[Value]) -> Result<Vec<u8>, String> {
    let mut writer = Writer::new(Vec::new(), OutputFormat::Parquet, &WriteOptions::default());
    let encoders = files.iter().map(|file| writer.encoder(file.layout(), added));
    let encoders = encoders.collect::<Result<Vec<_>, _>>().map_err(|it| it.to_string())?;
    for (file, encoder) in files.iter().zip(encoders) {
        let mut rows = encoder.rows(0);
        file.records.iter().for_each(|record| rows.record(&record.view(), values));
        writer.write(rows).map_err(|it| it.to_string())?;
    }
    writer.finish().map_err(|it| it.to_string())
}

/// Two rows with a column of each awkward type.
fn typed() -> Vec<u8> {
    let fields = "
        required fixed_len_byte_array(16) id (UUID);
        required binary puzzle (STRING);
        optional float rating;
        required fixed_len_byte_array(2) price (DECIMAL(4,2));
        required int64 at (TIMESTAMP(NANOS,false));
        required int32 day (DATE);
        required int64 hash (INTEGER(64,false));
        optional group image { required binary bytes; optional binary path (STRING); }
        optional group steps (LIST) { repeated group list { optional group element (LIST) {
            repeated group list { optional int32 element; } } } }
        required group tags (MAP) { repeated group key_value { required int32 key; optional binary value (STRING); } }";
    let leaves = [
        required([[0x12; 16], [0xab; 16]]),
        required(puzzles::<2>()),
        leaf(["1.2"], &[1, 0], &[]),
        required([[0xff, 0xfb], [0x04, 0xce]]),
        required(["-1", "1700000000000000000"]),
        required(["1", "2147483647"]),
        required(["-1", "0"]),
        leaf([b"\x89P\0"], &[1, 0], &[]),
        leaf([""; 0], &[1, 0], &[]),
        leaf(["7"], &[5, 4, 3, 2, 1], &[0, 2, 1, 1, 0]),
        leaf(["1", "2"], &[1, 1, 0], &[0, 1, 0]),
        leaf(["a"], &[2, 1, 0], &[0, 1, 0]),
    ];
    file(fields, &leaves)
}

#[test]
fn every_type_is_shown_as_its_value() {
    let [a, b] = puzzles();
    let file = read(typed()).holds(&[&a, &b]);
    assert_eq!(file.layout().format(), Format::Parquet);
    #[rustfmt::skip]
    assert_eq!([file.record(0).fields(), file.record(1).fields()], [
        ["12121212-1212-1212-1212-121212121212", &a, "1.2", "-0.05", "1969-12-31 23:59:59.999999999",
         "1970-01-02", "18446744073709551615", r#"{"bytes":"iVAA","path":null}"#, "[[7,null],[],null]",
         r#"{"1":"a","2":null}"#],
        ["abababab-abab-abab-abab-abababababab", &b, "", "12.30", "2023-11-14 22:13:20.000000000",
         "2147483647", "0", "", "[]", "{}"],
    ]);
}

#[test]
fn columns_come_out_as_they_went_in() {
    let input = typed();
    let added = [AddedColumn::new("rating", ColumnKind::Decimal)];
    let before = read(&input);
    let output = joined(&[&before], &added, &[Value::Decimal(7.2)]).unwrap();
    let fields = |bytes: &[u8]| {
        let reader = ParquetRecordBatchReaderBuilder::try_new(Bytes::copy_from_slice(bytes));
        reader.unwrap().schema().fields().to_vec()
    };
    assert_eq!(fields(&output)[..10], fields(&input));
    assert_eq!(fields(&output)[10].name(), "sudex_rating");
    let after = read(&output);
    for row in 0..2 {
        assert_eq!(
            after.record(row).fields(),
            [before.record(row).fields(), vec!["7.2".into()]].concat()
        );
    }
}

#[test]
fn json_values_get_the_narrowest_type_and_table_fields_stay_text() {
    let a = puzzle(0);
    let list = nested(&a);
    let json = surveyed(format!(
        "{{\"id\":9007199254740993,\"r\":1,\"ok\":true,\"mix\":1,\"puzzle\":{list}}}\n\
         {{\"id\":2,\"r\":2.5,\"ok\":null,\"mix\":\"x\",\"puzzle\":{list}}}\n"
    ));
    assert_eq!(
        shown(&joined(&[&json], &[], &[]).unwrap()),
        [
            format!(
                r#"{{id: 9007199254740993, r: 1.0, ok: true, mix: "1", puzzle: "{a}", extra: null}}"#
            ),
            format!(r#"{{id: 2, r: 2.5, ok: null, mix: "x", puzzle: "{a}", extra: null}}"#)
        ]
    );
    let table = read(format!("id,puzzle\n007,{a}\n"));
    assert_eq!(
        shown(&joined(&[&table], &[], &[]).unwrap()),
        [format!(r#"{{id: "007", puzzle: "{a}"}}"#)]
    );
}

#[test]
fn a_later_file_is_placed_by_name_and_gets_a_type_that_holds_both() {
    let a = puzzle(0);
    let first = read(file(
        "optional int64 id; required binary puzzle (STRING);",
        &[leaf(["1"], &[1], &[]), required([&a])],
    ));
    let swapped = read(file(
        "required binary quiz (STRING); required int32 id;",
        &[required([&a]), required(["2"])],
    ));
    let bare = read(format!("puzzle\n{a}\n"));
    let named = read(format!("id,puzzle\nx,{a}\n"));
    let rows = ["1", "2", "null"].map(|id| format!(r#"{{id: {id}, puzzle: "{a}"}}"#));
    assert_eq!(shown(&joined(&[&first, &swapped, &bare], &[], &[]).unwrap()), rows);
    assert_eq!(shown(&joined(&[&swapped, &first, &bare], &[], &[]).unwrap()).len(), 3);
    let refusal = joined(&[&first, &named], &[], &[]).unwrap_err();
    assert!(refusal.contains(r#""id" holds Int64 and later Utf8"#), "{refusal}");
}

/// A file whose puzzle is a list of numbers, each `offset` more than its digit.
fn list_file(puzzle: &str, solution: &str, offset: u32) -> Vec<u8> {
    let numbers = puzzle.chars().map(|cell| (cell.to_digit(10).unwrap_or(0) + offset).to_string());
    let repetitions: Vec<_> = (0..81).map(|cell| (cell > 0).into()).collect();
    let fields = "required group puzzle (LIST) { repeated group list { required int32 element; } }
                  required group meta { required binary answer (STRING); }";
    file(fields, &[leaf(numbers, &[1; 81], &repetitions), required([solution])])
}

#[test]
fn a_replaced_list_stays_a_list_and_a_struct_follows() {
    let open = puzzle(0);
    let full = solution(0);
    for offset in [0, 1] {
        let options = options(|options| options.plus_one = offset == 1);
        let file = read_with(list_file(&open, &full, offset), &options).holds(&[&open]);
        let out = written_with(
            OutputFormat::Parquet,
            &WriteOptions::default(),
            file.layout(),
            &[],
            |rows| {
                assert_eq!(turn_all(&file, rows), [""; 0]);
            },
        );
        assert_eq!(shown(&out), shown(&list_file(&reversed(&open), &reversed(&full), offset)));
    }
}

#[test]
fn a_column_that_is_not_kept_is_not_decoded() {
    let a = puzzle(0);
    let properties = WriterProperties::builder().set_dictionary_enabled(false).build();
    let fields = "required binary puzzle (STRING); required binary note (STRING);";
    let mut bytes = file_with(fields, &[required([&a]), required(["hello"])], properties);
    let length = bytes.windows(9).position(|bytes| bytes == b"\x05\0\0\0hello").unwrap();
    bytes[length] = 99;

    read(&bytes).fails("in the column \"note\"");
    let mut reader = Reader::new("file", Cursor::new(bytes), &options(|_| {})).unwrap().chunks();
    reader.keep_columns(&[]);
    assert_eq!(File::of_chunks(Ok(reader), 100).holds(&[&a]).record(0).fields(), [&a, ""]);
}

#[test]
fn brotli_pages_are_read() {
    let brotli = parquet::basic::Compression::BROTLI(Default::default());
    let properties = WriterProperties::builder().set_compression(brotli).build();
    read(file_with("required binary puzzle;", &[required([puzzle(0)])], properties))
        .holds(&[&puzzle(0)]);
}

#[test]
fn row_groups_are_written_as_they_fill_and_do_not_depend_on_blocks_or_threads() {
    let text = format!("puzzle,note\n{},{}\n", puzzle(0), "x".repeat(1 << 19));
    let file = File::split(text.as_bytes(), &options(|_| {}), usize::MAX, 1 << 16);
    let write = |threads, block: usize| {
        let mut options = WriteOptions::default();
        options.threads = sudex_pipeline::Threads::new(threads);
        let mut out = Vec::new();
        let mut writer = Writer::new(&mut out, OutputFormat::Parquet, &options);
        let mut rows = writer.encoder(file.layout(), &[]).unwrap().rows(0);
        for count in 1..=70 {
            rows.record(&file.record(0), &[]);
            if count % block == 0 {
                writer.write(rows.take()).unwrap();
            }
        }
        writer.finish().unwrap();
        out
    };
    let out = write(1, 1);
    let sizes: Vec<_> =
        opened(&out).metadata().row_groups().iter().map(|it| it.num_rows()).collect();
    assert_eq!(sizes, [32, 32, 6]);
    assert!(out == write(3, 35));
}

#[test]
fn a_file_without_rows_keeps_its_columns() {
    let empty = read(file(
        "required int64 id; required binary quiz (STRING);",
        &[required([""; 0]), required([""; 0])],
    ));
    assert_eq!(empty.layout().puzzle_column(), 1);
    assert_eq!(
        read(joined(&[&empty], &[], &[]).unwrap()).holds(&[]).layout().columns(),
        ["id", "quiz"]
    );
}

#[test]
fn metadata_that_the_output_makes_untrue_goes() {
    let features = r#"{"puzzle":{"dtype":"string","_type":"Value"}}"#;
    let pairs = [
        ("org.apache.spark.sql.parquet.row.metadata", "{}".to_owned()),
        ("huggingface", format!(r#"{{"info":{{"features":{features}}},"fingerprint":"f"}}"#)),
        ("author", "someone".into()),
    ];
    let pairs = pairs.map(|(key, value)| KeyValue::new(key.into(), value)).to_vec();
    let properties = WriterProperties::builder().set_key_value_metadata(Some(pairs)).build();
    let input =
        read(file_with("required binary puzzle (STRING);", &[required([puzzle(0)])], properties));

    let output = joined(&[&input], &[AddedColumn::new("n", ColumnKind::Number)], &[]).unwrap();
    let mut written =
        opened(&output).metadata().file_metadata().key_value_metadata().unwrap().clone();
    written.retain(|pair| pair.key != "ARROW:schema");
    let expected = [
        KeyValue::new("author".into(), "someone".to_owned()),
        KeyValue::new("huggingface".into(), format!(r#"{{"info":{{"features":{features}}}}}"#)),
    ];
    assert_eq!(written, expected);
}

#[test]
fn a_conversation_is_read_and_replaced_inside_its_list() {
    let chat = |open: &str, full: &str| {
        let fields =
            "required group messages (LIST) { repeated group list { required group element {
                      required binary role (STRING); required binary content (STRING); } } }";
        let said = [format!("Solve {open} please"), format!("It is {full}")];
        file(fields, &[leaf(["user", "assistant"], &[1, 1], &[0, 1]), leaf(said, &[1, 1], &[0, 1])])
    };
    let open = puzzle(0);
    let full = solution(0);
    let file = read(chat(&open, &full)).holds(&[&open]);
    let out =
        written_with(OutputFormat::Parquet, &WriteOptions::default(), file.layout(), &[], |rows| {
            turn_all(&file, rows);
        });
    assert_eq!(shown(&out), shown(&chat(&reversed(&open), &reversed(&full))));
}

#[test]
fn each_record_is_written_in_its_own_symbols() {
    let small = sized(4, 0);
    let large = puzzle(0);
    let mixed =
        read(format!("{{\"puzzle\":{}}}\n{{\"puzzle\":{}}}\n", nested(&small), nested(&large)));
    read(joined(&[&mixed], &[], &[]).unwrap()).holds(&[&small, &large]);
}

#[test]
fn a_table_without_puzzles_is_refused_with_its_columns() {
    read(file("required int64 id;", &[required(["1"])])).fails("a table with the columns \"id\"");
}
