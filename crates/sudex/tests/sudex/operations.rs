//! Operations, called on puzzles in memory and on files.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex::audit::{DatasetAudit, Defect};
use sudex::board::{Monitor, Puzzle, SeededRng, Shape, Task, Transform};
use sudex::canon;
use sudex::corpus::{Damage, ReadOptions, Reader};
use sudex::difficulty::{Difficulty, Grader};
use sudex::generate::{Generate, Request};
use sudex::job::{Block, Contents, Error, Event, Job, Page, Sink, Source};
use sudex::pipeline::{Shard, Threads};
use sudex::reduce::{Reduce, is_minimal};
use sudex::scramble::Scramble;
use sudex::solve::{Checking, Question, Solve};

use crate::constraints::mixed;
use crate::puzzles::{assorted, filled, hard, solver, thinned};

#[test]
fn a_slice_gets_the_outcomes_of_its_puzzles_on_any_number_of_threads() {
    let mut puzzles = assorted(&Shape::CLASSIC, 300);
    puzzles.extend(assorted(&Shape::usual(6).unwrap(), 30));
    let mut alone = solver("auto");
    let expected: Vec<_> = puzzles.iter().map(|it| Ok(alone.solve(it, &Task::unique()))).collect();
    for threads in [1, 4] {
        let job = Job::new(Source::puzzles(&puzzles)).with_threads(Threads::new(threads));
        let solve = Solve::unique().with_verification().with_cross_check(Checking::Usual);
        let (outcomes, summary) = solve.collect(job).unwrap();
        assert_eq!(outcomes, expected);
        assert_eq!(summary.cross_check.as_ref().unwrap().get("dlx").unwrap().confirmed, 330);
        assert!(summary.is_complete());
    }
}

#[test]
fn a_file_and_a_slice_are_written_alike() {
    let folder = tempfile::tempdir().unwrap();
    let puzzles = hard(40);
    let [input, from_file, from_slice] =
        ["in.txt", "a.jsonl", "b.jsonl"].map(|it| folder.path().join(it));
    std::fs::write(
        &input,
        puzzles.iter().map(|it| format!("{}\n", it.givens())).collect::<String>(),
    )
    .unwrap();
    for (source, output) in [
        (Source::files([&input], &ReadOptions::default()), &from_file),
        (Source::puzzles(&puzzles), &from_slice),
    ] {
        let job = Job::new(source).with_shard(Shard::new(2, 3).unwrap());
        let summary = Solve::unique().run(job.with_sink(Sink::file(output).unwrap())).unwrap();
        assert_eq!(summary.counts.unique, 13);
    }
    let text = std::fs::read_to_string(from_file).unwrap();
    assert_eq!((text.lines().count(), &text), (13, &std::fs::read_to_string(from_slice).unwrap()));
}

#[test]
fn an_invalid_record_is_reported_and_spoils_no_other() {
    let puzzles = hard(3);
    let puzzle = |index: usize, puzzle: &mut Puzzle| {
        puzzle.clone_from(&puzzles[index]);
        if index == 1 { Err(Damage::new("lost")) } else { Ok(()) }
    };
    let mut reported = Vec::new();
    let job = Job::new(Source::from_fn(9, 3, puzzle)).with_listener(|event| {
        if let Event::Invalid { index, record, .. } = event {
            reported.push((index, record.view().line()));
        }
    });
    let (outcomes, summary) = Solve::unique().collect(job).unwrap();
    assert_eq!(outcomes.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!((summary.totals.invalid, summary.is_complete(), reported), (1, false, vec![(1, 2)]));
}

#[test]
fn one_break_of_the_monitor_cancels_every_worker_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let polls = AtomicU64::new(0);
    let monitor = |_| match polls.fetch_add(1, Relaxed) {
        5 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let endless = vec![Puzzle::empty(Shape::CLASSIC); 100];
    let job =
        Job::new(Source::puzzles(&endless)).with_threads(Threads::new(3)).with_monitor(&monitor);
    let job = job.with_sink(Sink::file(folder.path().join("counts.txt")).unwrap());
    assert!(matches!(Solve::new(Question::Count(u64::MAX)).run(job), Err(Error::Cancelled)));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn errors_have_kinds_and_name_no_flag() {
    let small = [Puzzle::empty(Shape::usual(4).unwrap())];
    let mut solve = Solve::unique();
    let job = || Job::new(Source::puzzles(&small));
    solve.solver = "simd".into();
    let unsupported = solve.run(job()).unwrap_err();
    assert!(matches!(unsupported, Error::Unsupported { line: 1, .. }));
    let sharded =
        canon::deduplicate(job().with_shard(Shard::new(1, 2).unwrap()), drop).unwrap_err();
    assert!(matches!(sharded, Error::Sharded));
    let missing = solve.run(Job::new(Source::files(["nowhere.txt"], &ReadOptions::default())));
    assert!(matches!(missing, Err(Error::Read(_))));
    assert!(!format!("{unsupported} {sharded}").contains("--"));
}

#[test]
fn scrambled_copies_overlap_their_originals_and_deduplicate_to_them() {
    let originals = hard(4);
    let copies = std::sync::Mutex::new(Vec::new());
    let mut scramble = Scramble::default();
    scramble.copies = 3;
    let job = Job::new(Source::puzzles(&originals)).with_threads(Threads::ONE);
    scramble.for_each(job, |image| copies.lock().unwrap().push(image.puzzle)).unwrap();
    let copies = copies.into_inner().unwrap();

    let mut kept = Vec::new();
    canon::deduplicate(Job::new(Source::puzzles(&copies)), |is_kept| kept.push(is_kept)).unwrap();
    assert_eq!(kept, [true, false, false].repeat(4));

    let mut audit = DatasetAudit::default();
    audit.against = Some(Source::puzzles(&originals[..3]));
    let report = audit.run(Job::new(Source::puzzles(&copies))).unwrap().report;
    assert_eq!([Defect::Overlap, Defect::Equivalent].map(|it| report.count(it)), [9, 8]);
}

#[test]
fn a_split_notices_an_input_that_changes_under_it() {
    let puzzles = hard(4);
    let reads = std::sync::atomic::AtomicUsize::new(0);
    let source = Source::from_fn(9, 4, |index, puzzle| {
        let pass = reads.fetch_add(1, std::sync::atomic::Ordering::Relaxed) / 4;
        puzzle.clone_from(&puzzles[(index + pass) % 4]);
        Ok(())
    });
    let sinks = vec![Sink::new(std::io::sink()), Sink::new(std::io::sink())];
    let split = sudex::split::Split::new([0.5, 0.5]).unwrap().run(Job::new(source), sinks);
    assert!(matches!(split, Err(sudex::split::SplitError::SourceChanged)));
}

#[test]
fn an_audit_grades_each_puzzle_as_a_grader_does_alone() {
    let mut puzzles = assorted(&Shape::CLASSIC, 60);
    let generate = Generate::new(Request::new(Shape::CLASSIC), 1000);
    generate.run(None, |made| puzzles.push(made.puzzle)).unwrap();
    let mut grader = Grader::new();
    let summary =
        DatasetAudit::default().for_each(Job::new(Source::puzzles(&puzzles)), |audited| {
            if let Some(class) = audited.examined.unwrap().difficulty {
                assert_eq!(class, grader.grade(audited.record.puzzle().unwrap()));
            }
        });
    let classes = summary.unwrap().report.difficulty;
    assert!(Difficulty::ALL.iter().all(|class| classes[class] > 50));
}

#[test]
fn deduplicating_keeps_exactly_the_first_puzzle_of_each_form() {
    let mut puzzles = Vec::new();
    let full = filled(&Shape::CLASSIC, &mut SeededRng::new(1, 0));
    for stream in 0..3000 {
        let rng = &mut SeededRng::new(2, stream);
        // Very sparse grids fall into few classes, and have the most ties.
        let blanks = if stream % 2 == 0 { 81 - rng.below(6) } else { rng.below(82) };
        let mut puzzle = thinned(&full, blanks, rng);
        puzzle.set(rng.below(81), rng.below(10) as u8);
        let image = Transform::random(&Shape::CLASSIC, rng).puzzle(&puzzle);
        puzzles.extend([puzzle, image]);
    }
    let mut kept = Vec::new();
    canon::deduplicate(Job::new(Source::puzzles(&puzzles)), |is_kept| kept.push(is_kept)).unwrap();
    let mut forms = HashSet::new();
    assert_eq!(kept, puzzles.iter().map(|it| forms.insert(canon::form(it))).collect::<Vec<_>>());
    assert!((1500..2900).contains(&forms.len()));
}

/// The index and line of each invalid record, and the number of all.
fn invalid_lines(source: Source<'_>, threads: usize) -> (Vec<(u64, u64)>, Result<u64, String>) {
    let mut lines = Vec::new();
    let table = Contents::records();
    let mut job = Job::new(source.clone()).with_threads(Threads::new(threads));
    let job = job.beside(&source).with_listener(|event| {
        if let Event::Invalid { index, record, .. } = event {
            lines.push((index, record.view().line()));
        }
    });
    let idle = |_: &Block<'_>, _: &mut Page<'_>, _: &dyn Monitor| ();
    let totals = job.run(&table, || idle, |(), _| Ok::<_, Error>(()));
    (lines, totals.map(|totals| totals.records).map_err(|error| error.to_string()))
}

#[test]
fn workers_that_read_their_own_parts_of_a_file_find_what_a_stream_gives() {
    let puzzle = hard(1)[0].givens().to_string();
    let rng = &mut SeededRng::new(4, 0);
    for (ending, last) in [("\n", 0), ("\r\n", 0), ("\r", 0), ("\n", 2 << 20)] {
        let line = |_| match rng.below(400) {
            0 => format!("# {}{ending}", "long ".repeat(rng.below(3000))),
            1..20 => format!("{}{ending}", &puzzle[1..]),
            20..40 => ending.into(),
            _ => format!("{puzzle}{ending}"),
        };
        let text = (0..20_000).map(line).collect::<String>() + &"x".repeat(last);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let name = file.path().display().to_string();
        let options = ReadOptions::default();
        let stream = Reader::new(name, std::io::Cursor::new(text), &options).unwrap();
        let expected = invalid_lines(Source::reader(stream), 1);
        assert!(expected.0.len() > 500 && expected.1.is_ok() == (last == 0));
        for threads in [1, 5] {
            assert_eq!(invalid_lines(Source::files([file.path()], &options), threads), expected);
        }
    }
}

#[test]
fn a_puzzle_is_minimal_exactly_if_it_is_proper_and_no_thinner_one_is() {
    let is_proper = |it: &Puzzle| solver("backtrack").solve(it, &Task::unique()).count == 1;
    let puzzles = [mixed(6, 30), assorted(&Shape::usual(4).unwrap(), 90)].concat();
    let mut reduced = Vec::new();
    let job = Job::new(Source::puzzles(&puzzles));
    Reduce::default().run(job, |it| reduced.extend(it.map(|(puzzle, _)| puzzle))).unwrap();
    assert!(reduced.len() > 10 && reduced.iter().all(is_minimal));
    for puzzle in puzzles.iter().chain(&reduced) {
        let is_needed = |cell| {
            let mut thinner = puzzle.clone();
            thinner.set(cell, 0);
            puzzle.givens().cells()[cell] == 0 || !is_proper(&thinner)
        };
        let expected = is_proper(puzzle) && (0..puzzle.shape().cell_count()).all(is_needed);
        assert_eq!(is_minimal(puzzle), expected, "{puzzle}");
    }
}
