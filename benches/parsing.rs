//! Reading the same puzzles in each format, and the rules check that every answer goes through.

use std::io::Cursor;
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use sudex::Auto;
use sudex::board::{Shape, Solver, Task};
use sudex::corpus::{
    AddedColumn, Batch, ColumnKind, Layout, OutputFormat, ReadOptions, Reader, Value, WriteOptions,
    Writer,
};
use sudex_benches::load;

/// Enough copies of the corpus that recognising the format is a small part of the time.
const COPIES: usize = 20;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let solve = |puzzle| {
        (Auto::new().solve(&puzzle, &Task::first()).solution.expect("it is proper"), puzzle)
    };
    let corpus: Vec<_> = load("minimal").into_iter().map(solve).collect();
    let records = || corpus.iter().cycle().take(COPIES * corpus.len());

    let mut group = criterion.benchmark_group("parsing");
    group.throughput(Throughput::Elements(records().count() as u64));
    for &format in OutputFormat::WRITABLE.iter().filter(|format| !format.is_binary()) {
        let layout = Arc::new(Layout::for_shape(&Shape::CLASSIC));
        let mut writer = Writer::new(Vec::new(), format, &WriteOptions::default());
        let added = [AddedColumn::new("solution", ColumnKind::Grid)];
        let mut rows = writer.encoder(&layout, &added).expect("memory takes a header").rows(0);
        records().for_each(|(solution, puzzle)| rows.puzzle(puzzle, &[Value::Grid(solution)]));
        let text = writer.write(rows).and_then(|()| writer.finish()).expect("memory takes rows");
        let text = Arc::<[u8]>::from(text);
        assert_eq!(count_puzzles(&text), records().count());
        group.bench_function(format.name(), |bencher| bencher.iter(|| count_puzzles(&text)));
    }
    group.bench_function("rules-check", |bencher| {
        bencher
            .iter(|| records().filter(|(solution, puzzle)| puzzle.check(solution).is_ok()).count());
    });
    group.finish();
    criterion.final_summary();
}

fn count_puzzles(text: &Arc<[u8]>) -> usize {
    let source = Cursor::new(Arc::clone(text));
    let mut reader = Reader::new("memory", source, &ReadOptions::default())
        .expect("the format is known")
        .chunks();
    let mut batch = Batch::default();
    let mut puzzles = 0;
    while let Some(chunk) = reader.next_chunk(1 << 17).expect("memory reads") {
        chunk.parse(&mut batch);
        puzzles += batch.puzzles().len();
    }
    puzzles
}
