//! Programs that misbehave are stopped and reported, and the race goes on.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::{fs, io, thread};

use sudex_harness::{Error, Program, ProgramError, Status};

use super::*;

/// A script, with the file of puzzles as `$1` and `argument` as `$2`.
fn shell(name: &str, script: &str, argument: &Path) -> Program {
    Program::new(name, "sh", ["-c", script, "sh", "{}", argument.to_str().unwrap()])
}

/// Starts a child that holds a pipe open for as long as it lives, and waits for it.
const HANGS_WITH_A_CHILD: &str = "sleep 600 >\"$2\" & wait";

/// A named pipe, and a thread that reports when a writer has opened it and when all have gone.
fn lifeline(folder: &Path) -> (PathBuf, Receiver<()>) {
    let pipe = folder.join("lifeline");
    let (sender, events) = mpsc::channel();
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let path = pipe.clone();
    thread::spawn(move || {
        let mut pipe = fs::File::open(path).unwrap();
        sender.send(()).unwrap();
        io::copy(&mut pipe, &mut io::sink()).unwrap();
        sender.send(())
    });
    (pipe, events)
}

#[track_caller]
fn expect_event(events: &Receiver<()>) {
    events.recv_timeout(Duration::from_secs(60)).expect("the child starts, and later ends");
}

#[test]
fn each_kind_of_failure_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, events) = lifeline(folder.path());
    let failures = [
        (HANGS_WITH_A_CHILD, "hung, or needs more time"),
        ("echo 'bad flag' >&2; exit 4", "ended with exit status: 4: bad flag"),
        ("kill -9 $$", "ended with signal: 9"),
        ("yes", "flooded its output"),
        ("yes >&2", "flooded its output"),
        ("true", "printed too few lines: 0 for a file of 1"),
        ("echo hello", "printed no answer, but: hello"),
    ];
    let programs = failures
        .iter()
        .enumerate()
        .map(|(index, (script, _))| shell(&format!("p{index}"), script, &pipe));
    let bench = programs
        .chain(["absent=./no/such/program".parse().unwrap()])
        .fold(bench(), Bench::with_program);
    let run = bench.run(&[costing("honest", |_| 1000)], &[corpus(5)]).unwrap();
    for (index, (_, reason)) in failures.iter().enumerate() {
        assert_shows(run.report(), &format!("p{index} failed: {reason}"));
    }
    assert_shows(run.report(), "absent failed: could not run ./no/such/program");
    assert_eq!(standing(&run, "honest").status, Status::Ranked);
    expect_event(&events);
    expect_event(&events);
}

#[test]
fn an_interrupt_kills_the_program_and_its_children() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, events) = lifeline(folder.path());
    static RAISED: AtomicBool = AtomicBool::new(false);
    let bench = Bench::new()
        .with_time_cap(Duration::from_secs(600))
        .with_program(shell("sleeper", HANGS_WITH_A_CHILD, &pipe))
        .with_interrupt(|| RAISED.load(Relaxed));
    let race = thread::spawn(move || bench.run(&[], &[corpus(1)]));
    expect_event(&events);
    RAISED.store(true, Relaxed);
    expect_event(&events);
    assert_eq!(race.join().unwrap(), Err(Error::Interrupted));
}

#[test]
fn a_program_gets_enough_puzzles_to_dwarf_its_start_up() {
    // The program notes its cost in microseconds, and the clock adds them up.
    let folder = tempfile::tempdir().unwrap();
    let costs = folder.path().join("costs");
    // It knows the one puzzle of the corpus, and crashes on the probes.
    let script = r#"grep -q '[1-4].*[1-4].*[1-4]' "$1" && exit 1
        echo $((40000 + 100 * $(wc -l <"$1"))) >>"$2"; sed 's/.*/none/' "$1""#;
    let program = shell("runtime", script, &costs);
    let bench = bench().with_rounds(2).with_program(program).with_clock(move || {
        let costs = fs::read_to_string(&costs).unwrap_or_default();
        Duration::from_micros(costs.lines().filter_map(|line| line.parse::<u64>().ok()).sum())
    });
    let clashing = format!("11{}", ".".repeat(14)).parse().unwrap();
    let run = bench.run(&[], &[Corpus::of("unsolvable", [clashing])]).unwrap();
    let speed = standing(&run, "runtime").puzzles_per_second.unwrap();
    assert!((9000.0..10_000.0).contains(&speed), "{speed}");
}

#[test]
fn a_command_is_split_into_words_and_nothing_more() {
    let expected = Program::new("a b", "./my solver", ["--in={}", "$HOME;", "*"]);
    assert_eq!("a b='./my solver' --in={} $HOME; *".parse(), Ok(expected));
    assert_eq!("a=./solver 'open".parse::<Program>(), Err(ProgramError::OpenQuote));
    for incomplete in ["./solver {}", "=./solver", "a= "] {
        assert_eq!(incomplete.parse::<Program>(), Err(ProgramError::Incomplete));
    }
}
