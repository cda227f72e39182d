//! Formats in and out, and faults of files.

use crate::support::{EMPTY, Folder, PROPER, SOLUTION, file_of, sudex};

fn rows(puzzle: &str) -> Vec<&str> {
    (0..9).map(|row| &puzzle[row * 9..][..9]).collect()
}

#[test]
fn formats_are_recognised_by_content_and_can_be_mixed() {
    let folder = Folder::new();
    folder.write("line", format!("Title\r7;{PROPER};2.5\r"));
    folder.write("table", format!("answer\tquestion\n{SOLUTION}\t{PROPER}\n"));
    folder.write("grid", format!("Grid 01\n{}", file_of(&rows(PROPER))));
    folder.write("json", format!("{:#?}", [rows(PROPER)]));
    folder.write("xml", format!("<opensudoku><game data='{PROPER}'/></opensudoku>"));
    let run = folder.run("solve line table grid json xml -", format!("{{\"p\":\"{PROPER}\"}}"));
    assert_eq!(run.exits(0).says("2 skipped").lines(), [SOLUTION; 6]);
}

#[test]
fn an_argument_that_names_no_file_may_be_a_puzzle() {
    assert_eq!(
        sudex(&format!("solve {PROPER} {EMPTY}"), "").exits(0).lines(),
        [SOLUTION, "multiple"]
    );
    sudex(&format!("solve {}", &PROPER[1..]), "").exits(1).says("<argument>:1: expected 81 cells");
    sudex("solve puzzles-2024.txt", "").exits(2).says("puzzles-2024.txt");
    assert_eq!(
        Folder::new().write(EMPTY, PROPER).run(&format!("solve {EMPTY}"), "").lines(),
        [SOLUTION]
    );
}

#[test]
fn flags_settle_what_content_cannot() {
    let table = format!("a,b\n{EMPTY},{PROPER}\n");
    sudex("solve", &table).exits(2).says("<stdin>:2").says("--column");
    assert_eq!(sudex("solve --column b", &table).exits(0).lines(), [SOLUTION]);
    sudex("solve --from grid", PROPER).exits(2).says("no puzzle found as grid");

    let tall_boxes = format!("1.......1{}", ".".repeat(27));
    sudex("solve", &tall_boxes).exits(1).says("--box 3x2");
    assert_eq!(sudex("solve --box 3x2", &tall_boxes).exits(0).lines(), ["multiple"]);

    let jigsaw = "123.3........... AAABACBBCCDBCDDD";
    assert_eq!(sudex("solve", jigsaw).exits(0).lines(), ["none"]);
}

#[test]
fn a_solution_is_written_in_the_inputs_symbols() {
    assert_eq!(sudex("solve", "abc.cdabbadcdcba").exits(0).lines(), ["abcdcdabbadcdcba"]);
    let run = sudex("solve --symbols WORD", "WOR.RDWOOWDRDROW").exits(0);
    assert_eq!(run.lines(), ["WORDRDWOOWDRDROW"]);
}

#[test]
fn csv_keeps_the_inputs_columns_and_adds_its_own() {
    let zeros = PROPER.replace('.', "0");
    let table = format!("name;puzzle;solution\n=cmd();{zeros};x\n\"a, \"\"b\"\"\";oops;\n");
    let run = sudex("solve --to csv", &table).exits(1).says("<stdin>:3: \"oops\" is not a puzzle");
    let lines = run.lines();
    assert!(lines[0].starts_with("name,puzzle,solution,record,status,sudex_solution,clues,"));
    let clues = PROPER.matches(char::is_numeric).count();
    assert!(lines[1].starts_with(&format!("'=cmd(),{zeros},x,1,unique,{SOLUTION},{clues},")));
    assert!(lines[2].starts_with("\"a, \"\"b\"\"\",oops,,2,invalid,,,"));
    assert!(sudex("solve --to csv --no-formula-escape", &table).lines()[1].starts_with("=cmd(),"));
}

#[test]
fn the_extension_chooses_format_and_compression_and_all_read_back() {
    let folder = Folder::new();
    let zstd = cfg!(feature = "zstd").then_some("out.csv.zst");
    let parquet = cfg!(feature = "parquet").then_some("out.parquet");
    let always = ["out.csv", "out.tsv", "out.jsonl", "out.jsonl.gz", "out.npz"];
    for name in always.into_iter().chain(zstd).chain(parquet) {
        folder.run(&format!("solve -o {name}"), file_of(&[PROPER, EMPTY])).exits(0);
        let bytes = std::fs::read(folder.path().join(name)).unwrap();
        assert_eq!(sudex("solve", bytes).exits(0).lines(), [SOLUTION, "multiple"], "{name}");
    }
    assert!(
        folder.read("out.jsonl").starts_with(&format!("{{\"puzzle\":\"{PROPER}\",\"record\":1,"))
    );
    let picture = sudex("solve --to grid", PROPER).exits(0).stdout;
    assert!(picture.starts_with("+-------+-------+-------+\n| 6 2 3 | 5 1 9 | 8 7 4 |\n"));
}

#[test]
fn tables_with_other_columns_are_not_squeezed_into_one_csv() {
    let folder = Folder::new();
    folder
        .write("a", format!("id,puzzle\n1,{PROPER}\n"))
        .write("b", format!("puzzle,rating\n{PROPER},3\n"));
    folder.run("solve a b -o out.csv", "").exits(2).says("b: ").says("JSON Lines");
    assert!(!folder.path().join("out.csv").exists());
    assert!(
        folder.run("solve a b --to jsonl", "").exits(0).lines()[1].contains("\"rating\":\"3\"")
    );
}

#[test]
fn a_read_error_leaves_the_previous_output() {
    let folder = Folder::new();
    folder.run("solve -o whole.gz", file_of(&[PROPER; 100])).exits(0);
    let whole = std::fs::read(folder.path().join("whole.gz")).unwrap();
    folder.write("cut.gz", &whole[..whole.len() - 4]).write("out", "previous");
    folder.run("solve cut.gz -o out", "").exits(2).says("cut.gz: the gzip data is truncated");
    assert_eq!(folder.read("out"), "previous");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn the_output_replaces_an_input_only_if_it_keeps_all_of_it() {
    let folder = Folder::new();
    let lines = file_of(&[PROPER; 5000]);
    let table = format!("puzzle\n{lines}");
    let noted = format!("# By a friend\n{lines}");
    for (name, content, command) in [
        ("a.txt", &lines, "solve"),
        ("a.txt", &lines, "count"),
        ("a.txt", &noted, "canon --dedup"),
        ("a.csv", &table, "solve --shard 1/2"),
    ] {
        let run = folder.write(name, content).run(&format!("{command} {name} -o {name}"), "");
        run.exits(2).says("would replace an input");
        assert_eq!(&folder.read(name), content);
    }
    folder.run("solve a.csv -o a.csv", "").exits(0);
    assert_eq!(folder.read("a.csv").matches(&format!("{PROPER},")).count(), 5000);
    folder.write("a.txt", &lines).run("canon --dedup a.txt -o a.txt", "").exits(0);
    assert_eq!(folder.read("a.txt"), file_of(&[PROPER]));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_directly_and_a_full_one_is_a_failure() {
    assert_eq!(sudex("solve -o /dev/stdout", PROPER).exits(0).lines(), [SOLUTION]);
    sudex("solve -o /dev/full", PROPER).exits(2).says("/dev/full");
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let folder = Folder::new();
    let short_grid = file_of(&rows(PROPER)[..8]);
    for (content, code, message) in [
        ("version https://git-lfs.github.com/spec/v1\n", 2, "in: the file is a Git LFS pointer"),
        ("\x1b[2JHello, this is a note for you", 2, "\"\\u{1b}[2JHello"),
        (&"1".repeat(1 << 21), 2, "in:1: a record is longer than the limit"),
        ("puzzle,solution\n4.3E+78,8.6E+80\n", 1, "in:2: 4.3E+78 is a puzzle that a spreadsheet"),
        (&short_grid, 1, "in:1: the grid has 8 rows, not 9"),
    ] {
        folder.write("in", content).run("solve in", "").exits(code).says(message);
    }
    assert_eq!(folder.write("in", "").run("solve in", "").exits(0).stdout, "");
}

#[test]
fn a_file_holds_what_its_name_says() {
    let folder = Folder::new();
    folder.run("solve -o x.xlsx", PROPER).exits(2).says(".xlsx").says("--to");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    folder.run("solve -o x.xlsx --to line", PROPER).exits(0);
    assert_eq!(folder.read("x.xlsx"), file_of(&[SOLUTION]));

    folder.run("scramble -o x.npy", PROPER).exits(0);
    folder.run("solve x.npy -o y.npy", "").exits(0);
    assert!(std::fs::read(folder.path().join("y.npy")).unwrap().starts_with(b"\x93NUMPY"));
    assert_eq!(folder.run("canon y.npy", "").stdout, sudex("canon", SOLUTION).stdout);
    folder.run("count -o counts.npy", PROPER).exits(2).says(".npz");
}

#[cfg(feature = "parquet")]
#[test]
fn a_dataset_scrambled_in_place_keeps_its_columns_and_its_answers() {
    let folder = Folder::new();
    folder.run("solve -o x.parquet", format!("id,puzzle\n007,{PROPER}\n")).exits(0);
    folder.run("scramble x.parquet -o x.parquet", "").exits(0);
    folder.run("solve x.parquet -o x.jsonl", "").exits(0);
    let row = folder.json("x.jsonl");
    assert_eq!((&row["id"], &row["record"]), (&"007".into(), &1.into()));
    assert!(row["puzzle"] != PROPER && row["solution"] == row["sudex_solution"], "{row}");
}

#[test]
fn output_that_would_be_read_again_is_refused() {
    let folder = Folder::new();
    folder.write("a", file_of(&[PROPER])).write("solved", "");
    let solved = std::fs::File::options().append(true).open(folder.path().join("solved")).unwrap();
    let run = folder.command("solve a solved").stdout(solved).output().unwrap();
    assert!(String::from_utf8(run.stderr).unwrap().contains("solved is an input"));
    assert_eq!((run.status.code(), folder.read("solved")), (Some(2), String::new()));
}

#[cfg(unix)]
#[test]
fn shards_of_json_lines_merge_as_the_manual_says() {
    let folder = Folder::new();
    let record = |index: u64| format!("{{\"id\":{},\"puzzle\":\"{PROPER}\"}}\n", u64::MAX - index);
    folder.write("big", (0..7).map(record).collect::<String>());
    for part in 1..=3 {
        folder.run(&format!("solve big --shard {part}/3 -o part{part}.jsonl"), "").exits(0);
    }
    let merge = r"paste -d '\n' part1.jsonl part2.jsonl part3.jsonl | sed '/^$/d'";
    let merged =
        std::process::Command::new("sh").args(["-c", merge]).current_dir(folder.path()).output();
    assert_eq!(merged.unwrap().stdout, folder.run("solve big --to jsonl", "").stdout.as_bytes());
}

#[cfg(target_os = "linux")]
#[test]
fn any_signal_cleans_up_unless_it_was_inherited_as_ignored() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    const SIGALRM: i32 = 14;
    for (trap, signal, files) in [("", Some(SIGALRM), 0), ("trap '' ALRM;", None, 1)] {
        let folder = Folder::new();
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("{trap} exec \"$0\" solve -q -o out"),
            env!("CARGO_BIN_EXE_sudex"),
        ]);
        let mut child = shell
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        write!(child.stdin.as_mut().unwrap(), "{}", file_of(&[PROPER, &PROPER[..70]])).unwrap();
        // The message about the second record shows that the run is under way.
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill -ALRM {}", child.id())]).status().unwrap();

        // Waiting closes the input, whose end must not pass for the end of the run.
        assert_eq!(child.wait().unwrap().signal(), signal);
        assert_eq!(folder.path().read_dir().unwrap().count(), files);
    }
}

#[cfg(feature = "parquet")]
#[test]
fn a_parquet_column_is_decoded_only_if_the_output_has_it() {
    let folder = Folder::new();
    folder.run("canon --dedup -o x.parquet", format!("puzzle,note\n{PROPER},hello\n")).exits(0);
    let mut bytes = std::fs::read(folder.path().join("x.parquet")).unwrap();
    let note = bytes.windows(5).position(|bytes| bytes == b"hello").unwrap();
    bytes[note] = 0xff;
    assert_eq!(sudex("solve", &bytes).exits(0).lines(), [SOLUTION]);
    sudex("solve --to csv", &bytes).exits(2).says("in the column \"note\"");
}
