//! Whatever a format with columns is given, it gives back with the same rules.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use sudex_board::{BoxSize, Puzzle, Variant};
use sudex_corpus::{Layout, OutputFormat, ReadOptions, Rows, WriteError, WriteOptions, Writer};

use crate::support::*;

/// The kinds of record below this number are all that an array of digits can hold.
const DIGITS_ONLY: usize = 6;
const KINDS: usize = 10;

/// A record that states its rules in one of the ways that there are.
fn record(kind: usize, seed: u64) -> Value {
    let tall = thinned(solution_in(BoxSize::new(3, 2).unwrap(), seed), seed).to_string();
    let small = "1..4..2..3......";
    let mut record = json!({
        "id": seed, "puzzle": puzzle(seed), "variant": null, "regions": null,
        "box_height": null, "box_width": null,
    });
    let own = match kind {
        0 => json!({}),
        1 => json!({"variant": "diagonal"}),
        2 => json!({"variant": "windoku"}),
        3 => json!({"puzzle": tall, "box_height": 3, "box_width": 2}),
        4 => json!({"puzzle": sized(16, seed)}),
        5 => json!({"puzzle": sized(6, seed), "variant": "Sudoku X"}),
        6 => json!({"variant": "diagonal, anti-knight"}),
        7 => json!({"puzzle": small, "regions": "AAABACBBCCDBCDDD"}),
        8 => json!({"puzzle": format!("{small} AAABACBBCCDBCDDD")}),
        _ => json!({"puzzle": ".Cage~3~R1C1~R1C2.Thermo~R2C1~R2C2~R2C3"}),
    };
    record.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    record
}

fn written(
    format: OutputFormat,
    layout: &Arc<Layout>,
    fill: impl FnOnce(&mut Rows),
) -> Result<File, WriteError> {
    let mut writer = Writer::new(Vec::new(), format, &WriteOptions::default());
    let mut rows = writer.encoder(layout, &[])?.rows(0);
    fill(&mut rows);
    writer.write(rows)?;
    Ok(File::split(&writer.finish()?, &ReadOptions::default(), usize::MAX, 1 << 16))
}

fn rewritten(format: OutputFormat, file: &File) -> Result<File, WriteError> {
    written(format, file.layout(), |rows| {
        file.records.iter().for_each(|record| rows.record(&record.view(), &[]));
    })
}

fn formats() -> Vec<OutputFormat> {
    let is_built = |format| cfg!(feature = "parquet") || format != OutputFormat::Parquet;
    let all = OutputFormat::WRITABLE.iter().copied();
    all.filter(|&format| format.is_structured() && is_built(format)).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(23),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn records_keep_their_own_rules_through_any_two_formats(
        kinds in prop::collection::vec((0..KINDS, 0..100u64), 1..4),
        route in prop::collection::vec(prop::sample::select(formats()), 2),
    ) {
        let text: String = kinds.iter().map(|&(kind, seed)| format!("{}\n", record(kind, seed))).collect();
        let mut file = surveyed(text);
        let expected = file.puzzles();
        let sizes: Vec<_> = expected.iter().map(|it| it.as_ref().unwrap().shape().size()).collect();
        let fits_array = kinds.iter().all(|it| it.0 < DIGITS_ONLY) && sizes.iter().all(|&it| it == sizes[0]);
        for format in route {
            match rewritten(format, &file) {
                Ok(next) => file = next,
                Err(error) => prop_assert!(format == OutputFormat::Npz && !fits_array, "{error}"),
            }
            prop_assert_eq!(file.puzzles(), expected.clone(), "{}: {:?}", format, file.lines());
        }
    }
}

#[test]
fn rules_that_the_caller_chose_are_stated() {
    let tall = BoxSize::new(3, 2).unwrap();
    for (text, variant, boxes) in [
        (puzzle(0), Variant::Diagonal, None),
        (puzzle(0), Variant::Windoku, None),
        (thinned(solution_in(tall, 0), 0).to_string(), Variant::Diagonal, Some(tall)),
        (format!("puzzle,variant\n{},windoku", puzzle(0)), Variant::Diagonal, None),
    ] {
        let file = read_with(text, &options(|it| (it.variant, it.boxes) = (variant, boxes)));
        let puzzle: Puzzle = file.puzzles().remove(0).unwrap();
        let memory = Layout::for_shape(puzzle.shape()).with_rules(variant, boxes).into();
        for format in formats() {
            assert_eq!(rewritten(format, &file).unwrap().puzzles(), file.puzzles(), "{format}");
            let made = written(format, &memory, |rows| rows.puzzle(&puzzle, &[])).unwrap();
            assert_eq!(made.puzzles(), file.puzzles(), "{format}");
        }
    }
}
