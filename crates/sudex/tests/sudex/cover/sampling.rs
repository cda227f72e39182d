//! Solutions drawn uniformly.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use sudex::board::SeededRng;
use sudex::cover::{Budget, Ending, Engine, Halt, Search};
use sudex::pipeline::Threads;

use super::problems::*;

fn sample(search: &Search<'_>, draws: u64, seed: u64) -> Vec<Solution> {
    let mut solutions = Vec::new();
    let keep = |solution: &[_]| {
        solutions.push(solution.to_vec());
        ControlFlow::Continue(())
    };
    search.sample(draws, seed, keep).unwrap();
    solutions
}

fn frequencies<T: Ord>(things: impl IntoIterator<Item = T>) -> BTreeMap<T, f64> {
    let mut frequencies = BTreeMap::new();
    things.into_iter().for_each(|thing| *frequencies.entry(thing).or_default() += 1.0);
    frequencies
}

/// Asserts that Pearson's statistic is within five standard deviations of its mean.
#[track_caller]
fn assert_fits<T: Ord>(seen: &BTreeMap<T, f64>, weights: &BTreeMap<T, f64>) {
    assert!(seen.keys().all(|key| weights.contains_key(key)));
    let scale = seen.values().sum::<f64>() / weights.values().sum::<f64>();
    let term = |(key, weight): (&T, &f64)| {
        (seen.get(key).unwrap_or(&0.0) - weight * scale).powi(2) / (weight * scale)
    };
    let statistic = weights.iter().map(term).sum::<f64>();
    let freedom = weights.len().saturating_sub(1) as f64;
    assert!(statistic <= freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0, "{statistic} for {freedom}");
}

#[test]
fn every_solution_of_a_random_problem_is_as_likely() {
    for seed in 0..150 {
        let problem =
            random(&mut SeededRng::new(seed, 21), Size { primaries: 4, options: 9, padding: 0 });
        let all = frequencies(brute_force(&problem));
        for engine in [Engine::auto(), Engine::frontier()] {
            let draws = 30 * all.len().max(1);
            let drawn = sample(&Search::new(&problem).with_engine(engine), draws as u64, seed);
            assert_eq!(drawn.len(), if all.is_empty() { 0 } else { draws });
            assert_fits(&frequencies(drawn), &all);
        }
    }
}

/// So few draws are found by halving the parts of a search, not by listing them.
#[test]
fn a_few_draws_from_many_solutions_are_uniform_too() {
    let problem = dominoes(6, 6);
    let feature = |solution: &Solution| (solution[0], solution[9].index() % 4, solution[17]);
    let all = visit_all(&mut *Engine::dlx().solver(&problem).unwrap(), sudex::cover::Scope::ALL);
    for engine in [Engine::bitset(), Engine::frontier()] {
        let search = Search::new(&problem).with_engine(engine).with_threads(Threads::ONE);
        let drawn: Vec<_> = (0..300).flat_map(|seed| sample(&search, 4, seed)).collect();
        assert_fits(&frequencies(drawn.iter().map(feature)), &frequencies(all.iter().map(feature)));
    }
}

#[test]
fn draws_from_more_than_64_bits_of_solutions_use_all_of_them() {
    let drawn = sample(&Search::new(&independent(100, 2)), 400, 0);
    let times_taken = frequencies(drawn.into_iter().flatten());
    assert_eq!(times_taken.len(), 200);
    assert!(times_taken.values().all(|times| (150.0..250.0).contains(times)));
}

#[test]
fn a_sample_depends_on_the_seed_and_not_on_the_threads() {
    let problem = dominoes(6, 7);
    for engine in [Engine::auto(), Engine::cells()] {
        let search = Search::new(&problem).with_engine(engine).with_threads(Threads::ONE);
        let drawn = sample(&search, 20, 1);
        assert_eq!(sample(&search.clone().with_threads(Threads::new(3)), 20, 1), drawn);
        assert_ne!(sample(&search, 20, 2), drawn);
    }
}

#[test]
fn nothing_is_drawn_without_a_count_or_after_a_break() {
    let problem = queens(9);
    assert!(sample(&Search::new(&problem).with_budget(Budget::steps(99)), 5, 0).is_empty());
    let mut seen = 0;
    let report = Search::new(&problem).sample(5, 0, |_| {
        seen += 1;
        ControlFlow::Break(())
    });
    assert_eq!((seen, report.unwrap().ending), (1, Ending::Halted(Halt::Cancelled)));
}
