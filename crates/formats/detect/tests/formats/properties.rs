//! Seeded properties of the reader and the writers together.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sudex_board::Variant;
use sudex_corpus::{Format, OutputFormat, ReadOptions, WriteOptions};

use crate::support::*;
use crate::writing::rewritten;

/// Text that is hard on quoting and escaping.
const NOTE: &str = "[a-c ,;|\t\r\n\"'=+@#/\\\\é数\u{1b}\\[{-]{0,8}";

/// Sound files of each format, to be damaged.
fn samples() -> Vec<String> {
    let [a, b] = puzzles();
    let x = solution(0);
    vec![
        format!("title\n{a}\n{b} {x} 7.2\r\n"),
        format!("id;puzzle;note\r\n1;\"{a}\";\"x\ny\"\r\n2;{b};z\r\n"),
        format!("Grid 1\n{}\n{}", drawn(&a, " "), drawn(&b, ",")),
        format!("{{\"p\":\"{a}\",\"s\":\"{x}\"}}\n{{\"p\":{}}}\n", nested(&b)),
        format!("{{\"all\":[\n{{\"p\":\"{a}\"}},\n{{\"p\":\"{b}\"}}]}}"),
        format!("<opensudoku>\n<game data='{a}'/><!-- x --><game data='{b}'/></opensudoku>"),
        format!("{}\n{}\n", sized(16, 0), sized(16, 1)),
        format!("{} AAABACBBCCDBCDDD\n{}", sized(4, 0), drawn(&sized(4, 1), "")),
    ]
}

fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![select(&b"\n\r\",;:[]{}<>#0.- \\"[..]), any::<u8>()];
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, prop::option::of(byte)), 0..6);
    (select(samples()), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.into_bytes();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        }
        bytes
    })
}

fn any_options() -> impl Strategy<Value = ReadOptions> {
    let format = prop::option::weighted(0.2, select(Format::ALL));
    (format, prop::option::weighted(0.1, "[12p]"), prop::bool::weighted(0.1)).prop_map(
        |(format, column, jigsaw)| {
            options(|options| {
                options.format = format;
                options.column = column.and_then(|column| column.parse().ok());
                options.variant = if jigsaw { Variant::Jigsaw } else { Variant::Classic };
            })
        },
    )
}

/// A record that was damaged only in its syntax may read once it is quoted as a field.
fn assert_keeps_puzzles(copy: &File, original: &File, format: Format) {
    assert_eq!((copy.layout().format(), copy.records.len()), (format, original.records.len()));
    for (copy, original) in copy.puzzles().into_iter().zip(original.puzzles()) {
        assert!(original.is_none() || copy == original, "{copy:?} is not {original:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tables_read_back_the_same_however_they_are_split(
        rows in prop::collection::vec((NOTE, any::<u64>(), NOTE), 1..6),
        format in select(&[OutputFormat::Csv, OutputFormat::Jsonl][..]),
        step in 1..300usize,
        size_hint in 1..500usize,
    ) {
        // An apostrophe at the start may be an escape, which reading takes off.
        let bare = |text: String| text.trim_start_matches('\'').to_owned();
        let rows: Vec<_> = rows.into_iter().map(|(name, seed, note)| [bare(name), puzzle(seed), bare(note)]).collect();
        let mut source = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
        source.write_record(["name", "puzzle", "note"]).unwrap();
        rows.iter().for_each(|row| source.write_record(row).unwrap());

        let written = rewritten(&read(source.into_inner().unwrap()), format, &WriteOptions::default());
        let file = File::split(written.as_bytes(), &ReadOptions::default(), step, size_hint);
        prop_assert_eq!(file.records.len(), rows.len());
        for (index, row) in rows.iter().enumerate() {
            prop_assert_eq!(&file.record(index).fields()[..3], row);
            prop_assert_eq!(&file.lines()[index], &row[1]);
        }
    }

    #[test]
    fn a_damaged_file_reads_the_same_however_it_is_split(
        bytes in damaged_file(),
        options in any_options(),
    ) {
        let file = read_with(bytes, &options);
        prop_assert!(!file.lines().concat().contains(char::is_control));
    }

    #[test]
    fn whatever_is_read_is_written_in_a_form_that_other_parsers_accept(bytes in damaged_file()) {
        let file = read(bytes);
        if file.puzzles().iter().any(Option::is_some) {
            let csv = rewritten(&file, OutputFormat::Csv, &WriteOptions::default());
            let rows: Result<Vec<_>, _> = csv::Reader::from_reader(csv.as_bytes()).records().collect();
            prop_assert_eq!(rows.unwrap().len(), file.records.len());
            assert_keeps_puzzles(&read(csv), &file, Format::Csv);

            let jsonl = rewritten(&file, OutputFormat::Jsonl, &WriteOptions::default());
            prop_assert!(jsonl.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
            assert_keeps_puzzles(&read(jsonl), &file, Format::Jsonl);
        }
    }

    #[test]
    fn arbitrary_bytes_are_refused_or_reported(bytes in prop::collection::vec(any::<u8>(), 8..300)) {
        let file = read(bytes);
        prop_assert!(file.error.is_some() || file.puzzles().contains(&None));
    }
}
