//! Saved runs, comparisons, and users' text in each format.

use sudex_harness::{LoadError, SettingNames, Status};

use super::*;

/// Written by the first release. It is never to be made afresh.
const VERSION_1: &str = include_str!("run-version-1.json");

#[test]
fn a_run_survives_saving() {
    let engines = [costing("a", |_| 1234), costing("b", |_| 56_789)];
    let run = bench().with_seed(u64::MAX).with_threads([2]).run(&engines, &[corpus(8)]).unwrap();
    assert_eq!(Run::from_json(&run.to_json()), Ok(run));
}

#[test]
fn a_version_1_file_opens() {
    let run = Run::from_json(VERSION_1).unwrap();
    let mut statuses: Vec<_> = run.standings().iter().map(|standing| standing.status).collect();
    statuses.sort();
    statuses.dedup();
    use Status::*;
    assert_eq!(statuses, [Ranked, Unproven, Unfinished, Unsupported, Failed, Wrong]);
    for line in [
        "AMD EPYC, linux x86_64, vector level avx512",
        "dlx 31.8k ±0.6% 59.1× ▎ 16 of 40",
        "simd 0.62 65% 2.34 µs 17.1 µs 17.1 µs line 17 40",
        "simd 2 3.60M ±9.0% 2.08× 104%",
        "idle is wrong on this scramble of line 30",
        "Starting up is 89% of sudex's time",
    ] {
        assert_shows(run.report(), line);
    }
}

#[test]
fn a_version_1_file_is_saved_again_as_it_was() {
    assert_eq!(Run::read(VERSION_1.as_bytes()).unwrap().to_json(), VERSION_1);
}

#[test]
fn advice_names_a_flag_only_if_the_front_supplies_one() {
    let run = Run::from_json(VERSION_1).unwrap();
    assert_shows(run.report(), "Raise the time cap.");
    assert!(!run.report().to_string().contains("--"));
    let mut names = SettingNames::default();
    names.time_cap = "--time";
    assert_shows(run.report().with_setting_names(names), "Raise --time.");
}

#[test]
fn every_format_says_why_a_ratio_is_no_quotient_of_medians() {
    let run = Run::from_json(VERSION_1).unwrap();
    let report = run.report();
    for text in [report.to_string(), report.markdown(), report.html(), report.svg()] {
        assert_eq!(text.matches("can differ from the quotient of two medians").count(), 1);
    }
}

#[test]
fn a_newer_file_is_refused_whatever_it_holds() {
    assert_eq!(Run::from_json(r#"{"version": 2, "races": 7}"#), Err(LoadError::Newer(2)));
}

#[test]
fn a_damaged_file_is_refused() {
    let cut = VERSION_1[..VERSION_1.len() / 2].into();
    let no_rounds = VERSION_1.replacen("\"nanos\": [", "\"nanos\": [], \"were\": [", 1);
    let zero_time = VERSION_1.replacen("\"nanos\": [", "\"nanos\": [0,", 1);
    let same_name = VERSION_1.replace("\"dlx\"", "\"simd\"");
    for text in [cut, no_rounds, zero_time, same_name, "".into(), "{\"version\": 1}".into()] {
        assert!(matches!(Run::from_json(&text), Err(LoadError::Damaged(_))), "{text}");
    }
}

#[test]
fn no_number_in_a_file_can_break_a_report() {
    let lines: Vec<_> = VERSION_1.lines().collect();
    let is_number =
        |line: &str| line.trim_end_matches(',').ends_with(|it: char| it.is_ascii_digit());
    // Of a list, the last entry stands for the others.
    let is_inside_a_list = |line: &str| !line.contains(':') && line.ends_with(',');
    let sound = Run::from_json(VERSION_1).unwrap();
    let mut opened = 0;
    for (index, line) in lines.iter().enumerate() {
        for extreme in
            [0, u64::MAX].into_iter().filter(|_| is_number(line) && !is_inside_a_list(line))
        {
            let start = line.rfind(' ').unwrap_or(0);
            let comma = if line.ends_with(',') { "," } else { "" };
            let mut edited = lines.clone();
            let line = format!("{}{extreme}{comma}", &line[..start]);
            edited[index] = &line;
            let Ok(run) = Run::from_json(&edited.concat()) else { continue };
            let page = run.report().against(&sound).html();
            assert!(!page.contains("NaN") && !page.contains("inf%"), "{line}");
            opened += 1;
        }
    }
    assert!(opened > 20, "{opened}");
}

#[test]
fn a_comparison_shows_regressions_on_the_same_puzzles() {
    let before = [
        costing("worse", |it| 100 * blanks(it)),
        costing("same", |_| 1000),
        costing("better", |_| 2000),
    ];
    let after = [
        costing("worse", |it| 400 * blanks(it)),
        costing("same", |_| 1020),
        costing("better", |_| 1000),
    ];
    let [before, after] =
        [before, after].map(|engines| bench().run(&engines, &[corpus(200)]).unwrap());
    let report = after.report().against(&before);
    assert_shows(report, "Changes: 1 regression and 1 improvement");
    assert_shows(report, "0.25× REGRESSION");
    assert_shows(report, "same 1.00k/s 980/s 0.98× within noise");
    assert_shows(report, "better 500/s 1.00k/s 2.00× faster");
}

#[test]
fn runs_on_other_puzzles_or_tasks_are_not_compared() {
    let run =
        |bench: Bench, count| bench.run(&[costing("a", |_| 20_000)], &[corpus(count)]).unwrap();
    let before = run(bench(), 50);
    assert_shows(run(bench(), 51).report().against(&before), "its puzzles have changed");
    assert_shows(run(bench().with_limit(1), 50).report().against(&before), "had another task");
    assert_shows(run(bench().with_seed(2), 50).report().against(&before), "other puzzles");
}

#[test]
fn names_stay_text_in_every_format() {
    const NAME: &str = "<i>|*&\x1b[2J\n";
    let corpus = Corpus::of(NAME, proper_puzzles(5));
    let broken = scripted("broken", |_, _, _, _| panic!("{NAME}"));
    let run = bench().run(&[costing(NAME, |_| 1000), broken], &[corpus.clone(), corpus]).unwrap();
    let report = run.report().against(&run);
    for markup in [report.html(), report.svg()] {
        assert!(markup.contains("&lt;i&gt;|*&amp;") && !markup.contains("<i>"));
    }
    assert_shows(report.markdown(), r"| \<i\>\|\*\&\\u{1b}\[2J\\n | 1.00k |");
    assert_shows(report, r"<i>|*&\u{1b}[2J\n 1.00k");
    for text in [report.to_string(), report.markdown(), report.html(), report.svg()] {
        assert!(!text.contains('\x1b'));
    }
}

#[test]
fn the_page_has_its_charts_and_needs_nothing_else() {
    let page = Run::from_json(VERSION_1).unwrap().report().html();
    for part in ["class=\"bar best\"", "class=\"median\"", "WRONG", "prefers-color-scheme"] {
        assert!(page.contains(part), "{part}");
    }
    for reference in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}
