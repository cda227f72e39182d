//! The short path against the general one.

use std::io::Cursor;
use std::ops::ControlFlow;

use sudex_board::{Grid, Puzzle, SeededRng, Shape, Solver, Transform};
use sudex_corpus::{BarePuzzles, ReadOptions, WriteOptions, Writer};
use sudex_detect::Reader;
use sudex_simd::Level;

use super::*;
use crate::job::{Sink, Source};

const PROPER: &str =
    "...914..6...8....2.......943.1....6...6.5...9..9..2.7..8.2....32....1...7...8....";

/// Disguises of one puzzle, some with clues gone and some with a wrong one.
fn puzzles(count: u64) -> Vec<Puzzle> {
    let proper: Puzzle = PROPER.parse().unwrap();
    let disguise = |index| {
        let rng = &mut SeededRng::new(1, index);
        let mut puzzle = Transform::random(&Shape::CLASSIC, rng).puzzle(&proper);
        match index % 4 {
            0 => (0..30).for_each(|_| puzzle.set(rng.below(81), 0)),
            1 => puzzle.set(rng.below(81), 1 + rng.below(9) as u8),
            _ => {}
        }
        puzzle
    };
    (0..count).map(disguise).collect()
}

/// A table of proper puzzles, with a record for each that `row` makes of an id, a puzzle and its
/// solution.
fn table(count: u64, row: impl Fn(u64, Puzzle, Grid) -> String) -> String {
    let proper: Puzzle = PROPER.parse().unwrap();
    let record = |id| {
        let puzzle = Transform::random(&Shape::CLASSIC, &mut SeededRng::new(2, id)).puzzle(&proper);
        let solution = Simd::new().solve(&puzzle, &Task::first()).solution.unwrap();
        row(id, puzzle, solution)
    };
    (0..count).map(record).collect()
}

fn reader(text: &str) -> Reader {
    Reader::new("text", Cursor::new(text.to_owned()), &ReadOptions::default()).unwrap()
}

fn run(
    text: &str,
    format: OutputFormat,
    operation: impl FnOnce(Job<'_>) -> Summary,
) -> (Vec<u8>, Summary) {
    let mut output = Vec::new();
    let sink = Sink::new(&mut output).with_format(format);
    let mut summary = operation(Job::new(Source::reader(reader(text))).with_sink(sink));
    summary.totals.seconds = 0.0;
    (output, summary)
}

#[test]
fn the_lines_and_the_summary_are_those_of_the_general_path() {
    let lines: Vec<_> = puzzles(400).iter().map(Puzzle::to_string).collect();
    let plain = lines.join("\n") + "\n";
    let texts = [plain.replace('\n', "\r\n"), format!("{plain}# more\n12345\n{plain}"), plain];
    for (level, text) in Level::available().into_iter().cycle().zip(texts.iter().cycle()).take(4) {
        let verified = Solve::unique().with_verification();
        for solve in [Solve::new(Question::First), Solve::unique(), verified] {
            let solve = Solve { level, ..solve };
            let general =
                run(text, OutputFormat::Line, |job| solve.map(job, |_| (), drop).unwrap());
            assert!(general.1.counts.none > 0);
            assert_eq!(run(text, OutputFormat::Line, |job| solve.run(job).unwrap()), general);
        }
    }
}

#[test]
fn so_are_the_rows_of_a_table_whatever_comes_late_in_it() {
    let csv = table(300, |id, puzzle, solution| format!("{id},{puzzle},{solution}\n"));
    let header = "id,puzzle,solution\n";
    let late = |row: &str| format!("{header}{csv}{row}\n{csv}");
    let texts = [
        csv.clone(),
        late("").replace('\n', "\r\n"),
        late("").replace(',', "\t"),
        late(&format!("none,11{},", ".".repeat(79))),
        late(&format!("several,{},", ".".repeat(81))),
        late(&format!("=formula,{PROPER},")),
        table(300, |id, puzzle, _| format!("{{\"id\": {id}, \"puzzle\": \"{puzzle}\"}}\n")),
    ];
    for text in &texts {
        for format in [OutputFormat::Line, OutputFormat::Csv, OutputFormat::Tsv] {
            for solve in [Solve::new(Question::First), Solve::unique()] {
                let general = run(text, format, |job| solve.map(job, |_| (), drop).unwrap());
                assert!(run(text, format, |job| solve.run(job).unwrap()) == general, "{format:?}");
            }
        }
    }
}

#[test]
fn puzzles_in_memory_get_the_general_answers_unless_one_is_no_puzzle() {
    let puzzles = puzzles(600);
    let job = || Job::new(Source::puzzles(&puzzles));
    let solve = Solve::unique().with_verification();
    let (outcomes, general) = solve.collect(job()).unwrap();
    let givens = |index: usize, cells: &mut [u8; 81]| {
        *cells = *puzzles[index].as_classic().unwrap();
        true
    };
    let map = |_, outcomes: &[BareOutcome]| outcomes.to_vec();
    let mut all = Vec::new();
    let bare = solve.map_bare(&job(), 600, givens, map, |more| all.extend(more));
    let bare = bare.unwrap().unwrap();
    assert_eq!((bare.counts, bare.verification), (general.counts, general.verification));
    let solutions = outcomes.iter().map(|it| it.as_ref().unwrap().solution.as_ref()?.as_9x9());
    assert!(solutions.eq(all.iter().map(BareOutcome::solution)));

    for (is_last_read, last) in [(false, 0), (true, 10)] {
        let givens = |index, cells: &mut [u8; 81]| {
            *cells = [last; 81];
            if index < 599 { givens(index, cells) } else { is_last_read }
        };
        assert_eq!(solve.map_bare(&job(), 600, givens, map, drop).unwrap(), None);
    }
}

/// The number of rows that a solver gives for a chunk from the middle of a text, if it takes it.
fn rows_taken(
    solver: &mut BareSolver,
    text: &str,
    format: OutputFormat,
    monitor: &dyn Monitor,
) -> Option<usize> {
    let mut chunks = reader(text).chunks();
    chunks.next_chunk(1000).unwrap();
    let chunk = &chunks.next_chunk(2000).unwrap().unwrap();
    let mut writer = Writer::new(Vec::new(), format, &WriteOptions::default());
    let encoder = writer.encoder(chunks.layout(), &Answer::columns(Answer::SOLUTION)).unwrap();
    let mut puzzles = BarePuzzles::default();
    assert!(encoder.takes_bare_puzzles() && puzzles.read(chunk));
    let mut rows = encoder.rows(0);
    let block = BareBlock { chunk, puzzles: &puzzles, first_index: 0 };
    solver.answer(&block, &mut rows, monitor).then(|| rows.len())
}

#[test]
fn sound_answers_are_taken_at_every_level_and_a_cancelled_search_is_declined() {
    let lines: String = puzzles(100).iter().map(|puzzle| format!("{puzzle}\n")).collect();
    let csv = table(100, |id, puzzle, _| format!("{id},{puzzle}\n"));
    let blanks = (".".repeat(81) + "\n").repeat(100);
    let go_on = &|_| ControlFlow::Continue(());
    for level in Level::available() {
        let total = Arc::default();
        let solve = Solve { level, ..Solve::unique().with_verification() };
        let solver = &mut BareSolver::new(&solve, &total);
        let taken = rows_taken(solver, &lines, OutputFormat::Line, go_on).unwrap()
            + rows_taken(solver, &csv, OutputFormat::Csv, go_on).unwrap();

        solver.task = Task::count(u64::MAX);
        let stop = &|_| ControlFlow::Break(());
        assert_eq!(rows_taken(solver, &blanks, OutputFormat::Line, stop), None);
        assert!(taken > 40 && total.lock().unwrap().answered() == taken as u64);
    }
}
