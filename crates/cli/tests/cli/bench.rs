//! `sudex bench` and `sudex solvers`.

use crate::support::{Folder, PROPER, Run, file_of, sudex};

fn with_puzzles() -> Folder {
    let folder = Folder::new();
    folder.write("four.txt", file_of(&["1..4.4....4.4..1", "12.4.41.2.434.21"]));
    folder
}

/// The words of the report's first line that begins with this one.
#[track_caller]
fn row<'a>(run: &'a Run, name: &str) -> Vec<&'a str> {
    let mut rows = run.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|row| row.first() == Some(&name)).unwrap_or_else(|| panic!("no {name} in {run:?}"))
}

#[test]
fn every_solver_has_a_row() {
    let run = with_puzzles().run("bench four.txt --time 0.1 --rounds 2", "").exits(0);
    assert_eq!(row(&run, "simd"), ["simd", "unsupported"]);
    for engine in sudex::Registry::standard().engines() {
        assert_ne!(row(&run, engine.name())[1], "WRONG");
    }
}

#[test]
fn a_saved_run_gives_the_same_reports_again() {
    let folder = with_puzzles();
    let flags = "--solvers dlx --time 0.1 --json run.json --html run.html --svg run.svg";
    let measured = folder.run(&format!("bench four.txt {flags}"), "").exits(0);
    assert_eq!(folder.json("run.json")["races"][0]["corpus"]["records"], 2);

    let again = |flags: &str| folder.run(&format!("bench --load run.json {flags}"), "").exits(0);
    assert_eq!(again("").stdout, measured.stdout);
    assert_eq!(again("--html").stdout, folder.read("run.html"));
    assert_eq!(again("--svg").stdout, folder.read("run.svg"));
    assert!(again("--markdown").stdout.contains("| dlx |"));
    assert!(again("--baseline run.json").stdout.contains("0 regressions"));
    assert_eq!(again("--json run.json").stdout, measured.stdout);
}

#[test]
fn exact_cover_instances_are_raced() {
    let folder = with_puzzles();
    folder.write("small.dlx", "a b\na\nb\na b\n");
    let run = folder.run("bench small.dlx --solvers dlx,cells --time 0.1", "").exits(0);
    assert!(run.stdout.contains("small.dlx: 2 items, 3 options"), "{}", run.stdout);
    std::fs::create_dir(folder.path().join("set")).unwrap();
    folder.write("set/one.dlx", "a\na |2\n").write("set/two.dlx", "a\na |3\na |1\n");
    let run = folder.run("bench set --minimize --time 0.1", "").exits(0);
    assert!(run.stdout.contains("2 of 2"), "{}", run.stdout);
    folder.run("bench --cover --solvers dlx --time 0.1", "a\na\n").exits(0);
    folder.run("bench small.dlx four.txt", "").exits(2).says("separate runs");
    folder.run("bench small.dlx --solvers simd", "").exits(2).says("choose from");
}

#[test]
fn a_damaged_record_is_named_and_left_out() {
    let puzzles = file_of(&[PROPER, &PROPER[1..], PROPER]);
    let run = sudex("bench --solvers simd --time 0.1", puzzles).exits(1).says("<stdin>:2");
    assert!(run.stdout.contains("2 puzzles"), "{}", run.stdout);
}

#[test]
fn mistakes_are_refused_before_the_race() {
    let folder = with_puzzles();
    folder.write("newer.json", r#"{"version": 99}"#).write("cut.json", r#"{"version": 1, "ra"#);
    for (flags, cause) in [
        ("four.txt --solvers dxl", "choose from auto, simd"),
        ("four.txt --solvers dlx,dlx", "two contenders"),
        ("four.txt --external sudex=cat", "two contenders"),
        ("four.txt --external cat", "a name and a command"),
        ("four.txt --time 0", "seconds above 0"),
        ("four.txt --json --html", "two reports"),
        ("four.txt --html no/such/page.html", "cannot write"),
        ("four.txt missing.txt", "missing.txt"),
        ("--json four.txt", "four.txt holds puzzles"),
        ("four.txt --html ./four.txt", "four.txt is an input"),
        ("four.txt --baseline newer.json", "newer.json: the run has format version 99"),
        ("--load cut.json", "cut.json: not a saved benchmark run"),
        ("--load cut.json four.txt", "cannot be used with"),
    ] {
        assert_eq!(folder.run(&format!("bench {flags}"), "").exits(2).says(cause).stdout, "");
    }
}

#[test]
fn solvers_lists_what_each_supports() {
    let run = sudex("solvers", "").exits(0);
    assert_eq!(row(&run, "simd")[..4], ["simd", "yes", "-", "-"]);
    assert_eq!(row(&run, "dlx")[..5], ["dlx", "yes", "yes", "yes", "yes"]);
    assert_eq!(row(&run, "Vector")[2], sudex::simd::Level::best().name());
}

#[cfg(unix)]
mod externals {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    /// Races stand-ins, each a script in which `$S` is sudex and `$1` the file of puzzles.
    fn race(flags: &str, scripts: &[(&str, &str)]) -> Run {
        let folder = Folder::new();
        folder.write("puzzles.txt", file_of(&[PROPER]));
        let mut command = folder
            .command(&format!("bench puzzles.txt --solvers dlx --time 0.05 --rounds 1 {flags}"));
        for (name, script) in scripts {
            folder.write(name, script);
            command.arg("--external").arg(format!("{name}=sh {name} {{}}"));
        }
        finished(&mut command)
    }

    fn finished(command: &mut Command) -> Run {
        let output = command.env("S", env!("CARGO_BIN_EXE_sudex")).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn assert_ranked(run: &Run, names: &[&str]) {
        for name in names {
            assert!(row(run, name).iter().any(|word| word.ends_with('×')), "{}", run.stdout);
        }
    }

    const FIRST: &str = r#""$S" solve -q --first "$1""#;

    #[test]
    fn the_usual_outputs_are_ranked_against_sudex() {
        let pairs = r#""$S" solve -q "$1" | paste -d, "$1" -"#;
        let counts = r#""$S" count -q --limit 2 "$1" >tally
            "$S" solve -q --first "$1" | paste -d: "$1" tally -"#;
        let run = race("", &[("pairs", pairs), ("counts", counts)]).exits(0);
        assert_ranked(&run, &["sudex", "pairs", "counts"]);
    }

    #[test]
    fn counting_programs_need_show_no_solution() {
        let run = race("--limit 9", &[("counter", r#""$S" count -q "$1""#)]).exits(0);
        assert_ranked(&run, &["sudex", "counter"]);
    }

    #[test]
    fn a_program_that_cannot_tell_of_a_second_solution_is_ranked_only_for_the_first() {
        let run = race("", &[("terse", FIRST)]).exits(0);
        assert!(row(&run, "terse").contains(&"unproven") && run.stdout.contains("with --first"));
        assert_ranked(&race("--first", &[("terse", FIRST)]).exits(0), &["sudex", "terse"]);
    }

    #[test]
    fn cheats_are_wrong() {
        let constant = format!("sed 's/.*/{}/' \"$1\"", crate::support::SOLUTION);
        let lazy = format!("{FIRST} | sed 's/^[1-9]/1:&/'");
        let cheats =
            [("constant", &*constant), ("lazy", &lazy), ("idle", "sed 's/.*/multiple/' $1")];
        let run = race("", &cheats).exits(3);
        for (name, _) in cheats {
            assert_eq!(row(&run, name), [name, "WRONG"]);
        }
        assert_ranked(&run, &["sudex"]);
    }

    #[test]
    fn exact_cover_programs_are_raced_against_sudex() {
        let folder = Folder::new();
        folder.write("small.dlx", "a b | x\na x:red\nb x:red\nb x:blue\na b\n");
        let counts = r#"echo "Altogether $("$S" cover -q) solutions, 9 mems" >&2"#;
        let shows = r#""$S" cover -q --first"#;
        for (task, knuth, liar) in [("", counts, "liar=echo 3"), ("--first", shows, "liar=echo 0")]
        {
            folder.write("knuth", knuth);
            let mut command = folder
                .command(&format!("bench small.dlx --solvers dlx --time 0.1 --rounds 1 {task}"));
            let run = finished(command.args(["--external", "knuth=sh knuth", "--external", liar]));
            assert_ranked(&run, &["dlx", "sudex", "knuth"]);
            assert_eq!(row(&run.exits(3), "liar"), ["liar", "WRONG"]);
        }
    }

    #[test]
    fn a_crash_is_a_finding() {
        let run = race("", &[("crash", "exit 9")]).exits(1);
        assert_eq!(row(&run, "crash"), ["crash", "failed"]);
    }

    #[test]
    fn a_signal_ends_the_program_and_its_children() {
        let folder = with_puzzles();
        folder.write("hang", "sleep 600 >lifeline & wait");
        let lifeline = folder.path().join("lifeline");
        assert!(Command::new("mkfifo").arg(&lifeline).status().unwrap().success());
        let mut command = folder
            .command("bench four.txt --solvers simd --time 60 --rounds 10000 --json run.json");
        let mut bench = command.args(["--external", "hang=sh hang"]).spawn().unwrap();

        // The pipe opens when the child starts, and ends when it does.
        let mut lifeline = std::fs::File::open(lifeline).unwrap();
        Command::new("sh").args(["-c", &format!("kill -TERM {}", bench.id())]).status().unwrap();
        assert_eq!(bench.wait().unwrap().signal(), Some(15));
        assert_eq!(std::io::copy(&mut lifeline, &mut std::io::sink()).unwrap(), 0);
        assert!(!folder.path().join("run.json").exists());
    }
}
