//! Rows, the writer, and records from memory.

use std::io;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle};
use sudex_corpus::{
    AddedColumn, Batch, ColumnKind, Damage, Layout, OutputFormat, Rows, StoredSolution, Value,
    WriteOptions, Writer,
};

use crate::support::*;

/// What a writer makes of the rows that `fill` adds.
pub(crate) fn written_with(
    format: OutputFormat,
    options: &WriteOptions,
    layout: &Arc<Layout>,
    added: &[AddedColumn],
    fill: impl FnOnce(&mut Rows),
) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), format, options);
    let mut rows = writer.encoder(layout, added).unwrap().rows(0);
    fill(&mut rows);
    writer.write(rows).unwrap();
    writer.finish().unwrap()
}

fn text(format: OutputFormat, layout: &Arc<Layout>, fill: impl FnOnce(&mut Rows)) -> String {
    String::from_utf8(written_with(format, &WriteOptions::default(), layout, &[], fill)).unwrap()
}

/// An equivalent grid: the same, half turned.
pub(crate) fn turned(grid: &Grid) -> Grid {
    Grid::new(&grid.cells().iter().rev().copied().collect::<Vec<_>>()).unwrap()
}

pub(crate) fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}

struct HalfTurn;

impl sudex_corpus::Change for HalfTurn {
    fn grid(&self, grid: &Grid) -> Grid {
        turned(grid)
    }

    fn description(&self, _: &str) -> Option<String> {
        None
    }
}

/// Adds each record of a file half turned, and gives the fields that the last one left stale.
pub(crate) fn turn_all(file: &File, rows: &mut Rows) -> Vec<String> {
    let mut missed = Default::default();
    for record in file.records.iter().map(|record| record.view()) {
        let old = record.puzzle().unwrap();
        let puzzle = Puzzle::new(old.shape().clone(), turned(old.givens())).unwrap();
        missed = rows.replaced(&record, &puzzle, &HalfTurn, &[]);
    }
    missed
}

#[test]
fn rows_can_be_dropped_and_set_apart() {
    let all: [_; 4] = puzzles();
    let file = read(all.join("\n"));
    let lines = text(OutputFormat::Line, file.layout(), |rows| {
        (0..4).for_each(|index| rows.record(&file.record(index), &[]));
        rows.retain(|position| position % 2 == 1);
        rows.separate();
        rows.record(&file.record(0), &[]);
        assert_eq!(rows.len(), 3);
    });
    assert_eq!(lines, format!("{}\n{}\n\n{}\n", all[1], all[3], all[0]));
}

#[test]
fn decimals_and_json_keep_their_form_in_each_text_format() {
    let a = puzzle(0);
    let file = read(format!("puzzle,note\n{a},\"a\tb\"\n"));
    let added =
        [AddedColumn::new("er", ColumnKind::Decimal), AddedColumn::new("steps", ColumnKind::Json)];
    for (format, expected) in [
        (OutputFormat::Csv, format!("puzzle,note,er,steps\n{a},\"a\tb\",9.0,\"[1,2]\"\n")),
        (OutputFormat::Tsv, format!("puzzle\tnote\ter\tsteps\n{a}\t\"a\tb\"\t9.0\t\"[1,2]\"\n")),
        (
            OutputFormat::Jsonl,
            format!(r#"{{"puzzle":"{a}","note":"a\tb","er":9.0,"steps":[1,2]}}"#) + "\n",
        ),
    ] {
        let out = written_with(format, &WriteOptions::default(), file.layout(), &added, |rows| {
            rows.record(&file.record(0), &[Value::Decimal(9.0), Value::Json("[1,2]")]);
        });
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}

#[test]
fn records_from_memory_are_like_those_of_a_file() {
    let open = puzzle(0);
    let full = solution(0);
    let layout = Arc::new(Layout::in_memory("slice", 9, true));
    let mut batch = Batch::default();
    let stored = StoredSolution::Grid(full.parse().unwrap());
    batch.fill(&layout, 9..12, [StoredSolution::Absent, stored.clone()], |index, puzzle| {
        *puzzle = open.parse().unwrap();
        if index == 9 { Err(Damage::new("lost")) } else { Ok(()) }
    });
    batch.retain(|position| position > 0);

    let first = batch.records().next().unwrap().into_owned();
    assert_eq!((first.view().line(), first.view().solution()), (11, stored));
    let whole = |rows: &mut Rows| batch.records().for_each(|record| rows.record(&record, &[]));
    assert_eq!(text(OutputFormat::Line, &layout, whole), format!("{open}\n{open}\n"));
    let table = format!("puzzle,solution\n{open},{full}\n{open},\n");
    assert_eq!(text(OutputFormat::Csv, &layout, whole), table);
}

#[test]
fn every_field_with_the_puzzle_or_a_solution_is_replaced() {
    let open = puzzle(0);
    let full = solution(0);
    let other = solution(1);
    let header = "puzzle,solution,sudex_solution,final,prediction,canonical,mask";
    let mask = "01".repeat(41)[..81].to_owned();
    let file = read(format!("{header}\n{open},{full},{full},{full},{other},{full},{mask}\n"));
    assert_eq!(file.record(0).other_solutions().iter().map(|it| it.0).collect::<Vec<_>>(), [2, 3]);

    let table = text(OutputFormat::Csv, file.layout(), |rows| {
        assert_eq!(turn_all(&file, rows), ["mask"]);
    });
    let turned = [&open, &full, &full, &full, &other].map(|text| reversed(text)).join(",");
    assert_eq!(table, format!("{header}\n{turned},{full},{mask}\n"));
}

#[test]
fn a_replaced_grid_can_keep_its_notation() {
    let mut options = WriteOptions::default();
    options.keep_notation = true;
    let file = read(
        r#"{"puzzle":[[1,2,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,1]],"solution":"1234 3412 2143 4321"}"#,
    );
    let out = written_with(OutputFormat::Jsonl, &options, file.layout(), &[], |rows| {
        turn_all(&file, rows);
    });
    let expected =
        r#"{"puzzle":[[1,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,2,1]],"solution":"1234 3412 2143 4321"}"#;
    assert_eq!(String::from_utf8(out).unwrap().trim(), expected);
}

#[test]
fn a_failed_write_tells_its_kind() {
    let (reader, pipe) = io::pipe().unwrap();
    let mut writer = Writer::new(pipe, OutputFormat::Line, &WriteOptions::default());
    let file = read(puzzle(0));
    let mut rows = writer.encoder(file.layout(), &[]).unwrap().rows(1);
    rows.record(&file.record(0), &[]);
    drop(reader);
    assert_eq!(writer.write(rows).unwrap_err().io_kind(), Some(io::ErrorKind::BrokenPipe));
}

#[test]
fn grids_in_a_conversation_are_replaced_where_they_stand() {
    let record = |open: &str, full: &str, thought: &str| {
        let turns = [
            ("user", format!("Solve this:\n{}Thanks.", drawn(open, " "))),
            ("assistant", format!("{thought}<answer>{full}</answer>")),
        ];
        let turns = turns.map(|(role, text)| format!(r#"{{"role":"{role}","content":{text:?}}}"#));
        format!(
            r#"{{"messages":[{}],"meta":{{"note":"a","key":{}}}}}"#,
            turns.join(","),
            nested(full)
        ) + "\n"
    };
    let open = puzzle(0);
    let full = solution(0);
    for (thought, missed) in [("", &[][..]), ("So r1c2 is forced. ", &["messages"])] {
        let file = read(record(&open, &full, thought));
        let out = text(OutputFormat::Jsonl, file.layout(), |rows| {
            assert_eq!(turn_all(&file, rows), missed)
        });
        assert_eq!(out, record(&reversed(&open), &reversed(&full), thought));
    }
}
