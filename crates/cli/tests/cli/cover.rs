//! `sudex cover`.

use std::io::Read;

use crate::support::{Folder, repository, sudex};

/// Option 2 has no primary item. The solutions are 1 and 3, and 4 and 5.
const MENU: &str = "| lunch\nsoup main | wine\nsoup wine:white\nwine\nmain wine:white\nmain wine:red\nsoup wine:red\n";

fn data(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("data/cover/{name}"))).unwrap()
}

/// Items with two options each.
fn coins(count: usize) -> String {
    let names: Vec<_> = (0..count).map(|coin| format!("c{coin}")).collect();
    format!("{}\n{1}\n{1}\n", names.join(" "), names.join("\n"))
}

#[test]
fn the_instances_of_the_repository_have_their_stated_counts() {
    for (name, count) in
        [("queens-8.dlx", "92"), ("pentominoes-3x20.dlx", "8"), ("word-squares.dlx", "4")]
    {
        for solver in ["auto", "cells", "dlx"] {
            assert_eq!(
                sudex(&format!("cover --solver {solver}"), data(name)).exits(0).lines(),
                [count]
            );
        }
    }
    assert_eq!(sudex("cover --limit 20", data("pentominoes-6x10.dlx")).exits(0).lines(), ["20+"]);
}

#[test]
fn solutions_name_options_by_input_number_and_text() {
    let run = sudex("cover --list", MENU).exits(0).says("<stdin>:4: option dropped");
    assert_eq!(
        run.stdout,
        "1: soup wine:white\n3: main wine:white\n\n4: main wine:red\n5: soup wine:red\n\n"
    );
    run.says("2 solutions in");

    let folder = Folder::new();
    folder.run("cover --list -o all.jsonl", "a\"b c\nc\na\"b\n").exits(0);
    let expected = serde_json::json!([{"number": 1, "text": "c"}, {"number": 2, "text": "a\"b"}]);
    assert_eq!(folder.json("all.jsonl"), expected);
    assert_eq!(sudex("cover --list --to jsonl --from dlx", "0:1|a").exits(0).stdout, "[]\n");
}

#[test]
fn a_limit_is_an_answer_and_a_spent_budget_is_not() {
    let folder = Folder::new();
    let queens = data("queens-8.dlx");
    assert_eq!(sudex("cover --limit 92", &queens).exits(0).lines(), ["92+"]);
    assert_eq!(sudex("cover --limit 93 -q", &queens).exits(0).stderr, "");
    let run = folder.run("cover --budget 100 --summary s.json", &queens).exits(1);
    assert_eq!(run.says("the budget ran out").lines(), ["unknown"]);
    let summary = folder.json("s.json");
    assert_eq!((&summary["exact"], &summary["guesses"]), (&false.into(), &100.into()));
    assert_eq!((&summary["solver"], &summary["answered_by"]), (&"auto".into(), &"bitset".into()));
}

#[test]
fn a_count_of_any_size_is_exact_and_the_64_bit_members_are_full() {
    let folder = Folder::new();
    let total = "36893488147419103232";
    assert_eq!(folder.run("cover --summary s.json", coins(65)).exits(0).lines(), [total]);
    let summary = folder.json("s.json");
    assert_eq!((&summary["total"], &summary["complete"]), (&total.into(), &true.into()));
    assert_eq!((&summary["count"], &summary["exact"]), (&u64::MAX.into(), &false.into()));
    let run = sudex("cover --solver bitset", coins(65)).exits(0).says("does not fit in 64 bits");
    assert_eq!(run.lines(), [format!("{}+", u64::MAX)]);
}

#[test]
fn one_solution_or_the_cheapest() {
    let priced = "a b\na |2\nb |3\na b |7\n";
    assert_eq!(sudex("cover --first --seed 3", "a b\nb\na\n").exits(0).stdout, "1: b\n2: a\n\n");
    assert_eq!(sudex("cover --first", "a b\na\n").exits(0).says("no solution").stdout, "none\n");
    assert_eq!(sudex("cover --minimize", priced).exits(0).stdout, "5\n1: a |2\n2: b |3\n\n");
    assert_eq!(sudex("cover --minimize", "a b\na\n").exits(0).lines(), ["none"]);
    let run = sudex("cover --minimize --budget 0 --to jsonl", data("pentominoes-6x10.dlx"));
    assert_eq!(run.exits(1).says("the budget ran out").lines(), ["\"unknown\""]);
}

#[test]
fn samples_are_written_as_a_list_is() {
    let run = sudex("cover --sample 40 --seed 1 --to jsonl", MENU).exits(0);
    let mut drawn = run.lines();
    let listed = sudex("cover --list --to jsonl", MENU);
    assert_eq!(drawn.len(), 40);
    drawn.sort();
    drawn.dedup();
    assert_eq!(drawn, listed.lines());
    sudex("cover --sample 1", "a b\na\n").exits(0).says("no solution to draw");
}

#[test]
fn no_flag_is_ignored_in_silence() {
    for flags in [
        "--seed 1",
        "--seed 1 --list",
        "--probes 9 --limit 1",
        "--estimate --to jsonl",
        "--first --solver dlx",
        "--minimize --cross-check-budget 9",
        "--minimize --cross-check=dlx",
        "--first --cross-check",
        "--sample 1 --limit 1",
        "--list --checkpoint state",
        "--list -o all.parquet",
    ] {
        assert_eq!(sudex(&format!("cover {flags}"), MENU).exits(2).stdout, "", "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_count_says_how_far_it_got_and_leaves_its_checkpoint() {
    let folder = Folder::new();
    folder.write("coins.dlx", coins(60)).write("menu.dlx", MENU);
    let child = folder.command("cover coins.dlx --solver dlx --checkpoint state").spawn().unwrap();
    while !folder.path().join("state").exists() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("kill").args(["-TERM", &child.id().to_string()]).status().unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.starts_with("interrupted at about") && said.contains("at least"), "{said}");
    folder
        .run("cover menu.dlx --checkpoint state", "")
        .exits(2)
        .says("state: the checkpoint belongs to another problem");
    let run = folder.run("cover coins.dlx --checkpoint state", "").exits(0);
    assert_eq!(run.lines(), [(1_u64 << 60).to_string()]);
}

#[test]
fn the_list_is_the_same_for_any_threads_and_shards_add_up() {
    let list = |flags: &str| sudex(&format!("cover --list {flags}"), coins(14)).exits(0).stdout;
    let whole = list("-j 1");
    assert!(list("-j 5") == whole);
    let mut expected: Vec<_> = whole.split_terminator("\n\n").collect();
    let shards = (1..=3).map(|part| list(&format!("--shard {part}/3"))).collect::<String>();
    let mut found: Vec<_> = shards.split_terminator("\n\n").collect();
    expected.sort();
    found.sort();
    assert!(found == expected && found.len() == 1 << 14);
}

#[test]
fn a_cross_check_accounts_for_each_checker() {
    let folder = Folder::new();
    let queens = data("queens-8.dlx");
    folder
        .run("cover --cross-check --summary s.json", &queens)
        .exits(0)
        .says("backtrack  confirmed 1 of 1");
    let summary = folder.json("s.json");
    let checkers = summary["checkers"].as_object().unwrap();
    assert_eq!(checkers.keys().collect::<Vec<_>>(), ["backtrack", "dlx"]);
    assert_eq!(checkers["dlx"]["confirmed"], summary["parts"]);
    sudex("cover --cross-check=cells --cross-check-budget 5", &queens)
        .exits(1)
        .says("cells confirmed nothing");
    sudex("cover --cross-check=bitset", &queens).exits(1).says("nothing was cross-checked");
}

#[test]
fn an_estimate_is_printed_without_searching() {
    let run = sudex("cover --estimate --probes 20", coins(100)).exits(0);
    assert_eq!(run.lines()[0], "solutions  1.27e30 +/- 0.00e0");
    assert_eq!(run.lines()[3], "probes     20");
    sudex("cover --estimate --probes 20", data("queens-8.dlx")).exits(0).says("too few");
    sudex("cover --estimate --list", MENU).exits(2);
}

#[test]
fn refusals_name_the_file_the_line_and_the_cause() {
    let folder = Folder::new();
    folder.write("bad.dlx", "a b\na\n\nb c\n").write("image", b"\x89PNG\0\0\0");
    folder.run("cover bad.dlx -o out.txt", "").exits(2).says("bad.dlx:4: unknown item \"c\"");
    assert!(!folder.path().join("out.txt").exists());
    folder.run("cover missing.dlx", "").exits(2).says("missing.dlx");
    folder.run("cover image", "").exits(2).says("image: the file is a PNG image");
    sudex("cover", b"\x89\x01\0\0\x9f\0").exits(2).says("this is not text");
    sudex("cover", b"caf\xc3\xa9\ncaf\xe9\n").exits(2).says("name its encoding with --encoding");
    sudex("cover --solver simd", MENU)
        .exits(2)
        .says("choose from auto, bitset, cells, dlx, backtrack");
    sudex("cover --solver bitset", coins(20_000)).exits(2).says("the limit is 64 MiB");
    sudex("cover", "1 0\n0 1\n").exits(2).says("say which with --from");
    assert_eq!(sudex("cover --from matrix", "1 0\n0 1\n").exits(0).lines(), ["1"]);
}

#[test]
fn any_encoding_and_any_compression_is_read() {
    let folder = Folder::new();
    let listed = "1: größe\n2: café\n\n";
    let text = "\u{feff}größe café\ngröße\ncafé\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"gr\xf6\xdfe caf\xe9\ngr\xf6\xdfe\ncaf\xe9\n"] {
        assert_eq!(sudex("cover --list", bytes).exits(0).stdout, listed);
    }
    assert_eq!(sudex("cover --list --encoding koi8-r", b"\xc1\n\xc1\n").stdout, "1: а\n\n");
    folder.run("tile --pieces pentominoes --board 3x20 --dlx -o p.dlx.gz", "").exits(0);
    assert_eq!(folder.run("cover p.dlx.gz", "").exits(0).lines(), ["8"]);
}

#[test]
fn a_least_cost_is_read_from_or_library_and_confirmed() {
    let text = "3 4\n3 2 1 2\n4 1 3\n9 3 1 2 3\n2 1 1\n";
    let run = sudex("cover --minimize --cross-check", text).exits(0);
    assert_eq!(run.says("recount    confirmed the least cost").lines()[0], "7");
    sudex("cover --minimize --cross-check --cross-check-budget 0", data("pentominoes-3x20.dlx"))
        .exits(1)
        .says("recount confirmed nothing");
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let folder = Folder::new();
    let mut child =
        folder.write("coins.dlx", coins(60)).command("cover coins.dlx --list").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
