//! Exact-cover programs are raced, and their counts checked.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use sudex_harness::Status::{Failed, Ranked, Unfinished, Unproven, Wrong};
use sudex_harness::{Error, Program};
use sudex_search::{self as cover, Ending, Instance, Problem, Scope, Tally};

use super::*;

/// Three solutions, in six lines. The probes have eight lines and five, or four lines and none.
fn problem() -> [(&'static str, Problem); 1] {
    [("small", Instance::read_any("a b c\na\nb\nc\na b\na b c\n").unwrap().problem().clone())]
}

/// Races scripts, in which `$N` is the right count, on a clock that gains 100 ms at each reading.
fn with_scripts(scripts: &[(&str, &str)]) -> Bench {
    const COUNT: &str = "case $(($(wc -l))) in 6) N=3;; 8) N=5;; 4) N=0;; esac";
    let program = |&(name, script)| Program::new(name, "sh", ["-c", &format!("{COUNT}; {script}")]);
    let ticks = AtomicU64::new(0);
    let clock = move || Duration::from_millis(100 * ticks.fetch_add(1, Relaxed));
    let bench = bench().with_rounds(1).with_clock(clock);
    scripts.iter().map(program).fold(bench, Bench::with_cover_program)
}

#[test]
fn the_usual_forms_of_a_count_are_ranked() {
    let scripts = [
        ("bare", "echo 'a solution'; echo $N; echo; echo 'done in 2 s' >&2"),
        ("worded", "echo $N solutions >&2"),
        ("knuth", "echo 1:; echo \"Altogether $N solutions, 61+28 mems.\nProfile:\" >&2; exit 11"),
    ];
    let run = with_scripts(&scripts).run_cover(&[], &problem()).unwrap();
    assert_eq!(scripts.map(|(name, _)| standing(&run, name).status), [Ranked; 3]);
    assert!(!run.report().to_string().contains("No second solver"));
}

#[test]
fn a_false_count_is_wrong() {
    let scripts = [
        ("under", "echo 2"),
        ("over", "echo $((N + 1))"),
        ("vast", "echo 2444888770250892795802079170816"),
        ("constant", "echo 3"),
    ];
    let run = with_scripts(&scripts).run_cover(&[], &problem()).unwrap();
    assert_eq!(scripts.map(|(name, _)| standing(&run, name).status), [Wrong; 4]);
    assert_shows(run.report(), "under is wrong: it claims 2 solutions, but the puzzle has 3");
    assert_shows(run.report(), "constant is wrong on a small probe: it claims 3 solutions");
}

#[test]
fn a_claim_of_one_solution_is_not_its_own_proof() {
    let none = Instance::read_any("a b\na\n").unwrap().problem().clone();
    let bench = with_scripts(&[("hopeful", "echo ${N:-1}")]).with_limit(1);
    let run = bench.run_cover(&[], &[("none", none)]).unwrap();
    assert_shows(run.report(), "hopeful is wrong: it claims a solution, but the puzzle has no");
}

/// Prints the options of one item each, or the one of all three, or says that there is none.
fn solver_script(name: &str, pattern: &str) -> Program {
    let script = format!("tail -n +2 | grep -E '{pattern}' || echo none");
    Program::new(name, "sh", ["-c", &script])
}

fn with_programs(programs: impl IntoIterator<Item = Program>) -> Bench {
    programs.into_iter().fold(with_scripts(&[]), Bench::with_cover_program)
}

const SINGLES: &str = r"^i[0-9]( \|.*)?$";
const TRIPLE: &str = "^i. i. i.";

#[test]
fn a_first_solution_must_be_shown_and_is_checked() {
    let programs = [solver_script("shows", SINGLES), solver_script("garbles", "^i. i.$")];
    let bench = with_scripts(&[("boasts", "[ $N = 0 ] && echo 0 || echo 1")]).with_limit(1);
    let bench = programs.into_iter().fold(bench, Bench::with_cover_program);
    let run = bench.run_cover(&[cover::Engine::auto()], &problem()).unwrap();
    let statuses = ["auto", "shows", "garbles", "boasts"].map(|name| standing(&run, name).status);
    assert_eq!(statuses, [Ranked, Ranked, Wrong, Unproven]);
    assert_shows(
        run.report(),
        "garbles is wrong: in one of its solutions, item \"c\" is covered 0",
    );
    assert_shows(run.report(), "boasts prints no solution");
    assert_shows(run.report(), "program CPU time");
}

#[test]
fn a_dearer_solution_is_not_the_cheapest() {
    let bench = with_programs([solver_script("dear", SINGLES), solver_script("cheap", TRIPLE)]);
    let run = bench.minimizing().run_cover(&[cover::Engine::auto()], &problem()).unwrap();
    let statuses = ["auto", "cheap", "dear"].map(|name| standing(&run, name).status);
    assert_eq!(statuses, [Ranked, Ranked, Wrong]);
    assert_shows(
        run.report(),
        "dear is wrong: it gives a solution of cost 3, but there is a solution of cost 1",
    );
    assert_shows(Run::from_json(&run.to_json()).unwrap().report(), "Task: find the least cost");
}

#[test]
fn each_round_shuffles_the_instance_and_an_unsolved_one_costs_twice_the_cap() {
    let orders = Arc::new(Mutex::new(HashSet::new()));
    let seen = Arc::clone(&orders);
    let slow = cover::Engine::new("slow", move |problem: &Problem| {
        seen.lock().unwrap().insert(problem.to_string());
        spend(100_000);
        Ok(Saturates(cover::Engine::dlx().solver(problem)?))
    });
    let picky = cover::Engine::new("picky", |problem: &Problem| match problem.has_colours() {
        true => Err(cover::Unsupported::Colours),
        false => Ok(Saturates(cover::Engine::dlx().solver(problem)?)),
    });
    let coloured = "a | x\na x:1\na x:2".parse::<Instance>().unwrap().problem().clone();
    let problems = [problem()[0].clone(), ("coloured", coloured)];
    let run = bench().with_limit(2).run_cover(&[picky, slow], &problems).unwrap();
    assert!(orders.lock().unwrap().len() > 6);
    assert_shows(run.report(), "slow 2 of 2 200 ms");
    assert_shows(run.report(), "picky 1 of 2 1.65 s");
    assert!(
        run.report().svg().contains("series-1") && run.report().html().contains("Instances solved")
    );
}

#[test]
fn a_count_that_stops_early_is_ranked_only_if_the_task_does() {
    let status = |limit| {
        let bench = with_scripts(&[("two", "[ $N = 0 ] && echo 0 || echo 2+")]).with_limit(limit);
        bench.run_cover(&[], &problem()).unwrap().standings()[0].status
    };
    assert_eq!([2, 9].map(status), [Ranked, Unproven]);
}

#[test]
fn output_without_a_count_is_a_failure_but_a_long_search_is_not() {
    let failures = [
        (
            "refuses",
            "echo $N; printf 'Bad!\\n7: a\\n' >&2; exit 1",
            "ended with exit status: 1: Bad! 7: a",
        ),
        ("killed", "echo Altogether $N solutions; kill -9 $$", "ended with signal: 9"),
        ("silent", "true", "printed no count"),
        ("vague", "echo 1,003 ways", "printed no count, but: 1,003 ways"),
    ];
    let mut scripts = failures.map(|(name, script, _)| (name, script)).to_vec();
    scripts.push(("slow", "sleep 600"));
    let run = with_scripts(&scripts).run_cover(&[], &problem()).unwrap();
    for (name, _, reason) in failures {
        assert_eq!(standing(&run, name).status, Failed);
        assert_shows(run.report(), &format!("{name} failed: {reason}"));
    }
    assert_eq!(standing(&run, "slow").status, Unfinished);
}

/// Takes 100 ms to count up to any limit.
struct Saturates(Box<dyn cover::Solver>);

impl cover::Solver for Saturates {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut cover::Visitor<'_>,
    ) -> Result<(), Halt> {
        self.0.search(scope, meter, visit)
    }

    fn count(&mut self, _: Scope<'_>, limit: u64, _: &mut Meter<'_>) -> Tally {
        spend(100_000);
        Tally { count: limit, ending: Ending::ReachedLimit }
    }
}

#[test]
fn a_count_past_64_bits_is_refused_and_raced_under_a_limit() {
    // Each of 70 items has two options of its own.
    let mut builder = Problem::builder();
    for item in (0..70).map(|item| format!("i{item}")) {
        builder.primary(&item).unwrap();
        builder.option([item.as_str()]).unwrap();
        builder.option([item.as_str()]).unwrap();
    }
    let problems = [("vast", builder.build())];

    let engines = ["frontier", "other"]
        .map(|name| cover::Engine::new(name, |it| Ok(Saturates(cover::Engine::dlx().solver(it)?))));
    let refusal = bench().run_cover(&engines, &problems);
    assert!(matches!(refusal, Err(Error::CountTooLarge { problem, .. }) if problem == "vast"));
    let run = bench().with_limit(1000).run_cover(&engines, &problems).unwrap();
    assert_eq!(standing(&run, "other").status, Ranked);
}
