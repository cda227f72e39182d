//! Problems of up to 128 items, whose places share tables in part. What every solver must do is
//! tested with the others, on smaller problems.

use std::ops::ControlFlow::Continue;

use sudex_cover::{Budget, ItemId, Meter, Problem, Scope, SeededRng, Solver};
use sudex_fill::Fill;

/// A problem that takes more would keep the naive search too long.
const MOST_STEPS: Budget = Budget::steps(2000);

/// A strip of cells, some pieces and some secondary items. A few shapes lie at most places, some of
/// them twice, and one solution is planted.
fn strip(rng: &mut SeededRng) -> Problem {
    let pieces = 2 + rng.below(3);
    let secondary = rng.below(3);
    let length = [3, 9, (128 - secondary) / pieces - 1][rng.below(3)];
    let cells = pieces * length;
    let has_pieces = rng.below(4) > 0;
    let mut builder = Problem::builder();
    for item in 0..cells + if has_pieces { pieces } else { 0 } {
        builder.primary(item.to_string()).unwrap();
    }
    let extras: Vec<_> =
        (0..secondary).map(|it| builder.secondary(format!("s{it}")).unwrap()).collect();
    for piece in 0..pieces {
        let straight: Vec<_> = (0..length).collect();
        let gapped = |rng: &mut SeededRng| {
            let gap = rng.below(length);
            let width = 1 + rng.below(2 * length);
            (0..length).map(|it| if it > gap { it + width } else { it }).collect::<Vec<_>>()
        };
        let others: Vec<_> = (0..rng.below(160 / pieces)).map(|_| gapped(rng)).collect();
        for (index, shape) in [straight].iter().chain(&others).enumerate() {
            let extra = extras.get(rng.below(8)).filter(|_| index > 0);
            for place in 0..cells.saturating_sub(shape[length - 1]) {
                let is_planted = index == 0 && place == piece * length;
                let copies = if is_planted { 1 } else { [0, 1, 1, 1, 1, 1, 1, 2][rng.below(8)] };
                // Without pieces to run out, few options keep the solutions few.
                let is_kept = has_pieces || is_planted || rng.below(pieces) == 0;
                let items =
                    shape.iter().map(|it| place + it).chain(has_pieces.then_some(cells + piece));
                let items = items.map(ItemId::new).chain(extra.copied());
                for _ in 0..copies * usize::from(is_kept) {
                    builder.option_of(items.clone()).unwrap();
                }
            }
        }
    }
    builder.build()
}

/// For each primary item, the items of each of its options.
fn holders(problem: &Problem) -> Vec<Vec<u128>> {
    let items = |option| problem.entries(option).iter().map(|it| 1 << it.item.index()).sum();
    let options: Vec<u128> = problem.options().map(items).collect();
    let own = |item| problem.options_with(item).iter().map(|it| options[it.index()]).collect();
    problem.primary_items().map(own).collect()
}

/// The solutions, by trying each option of the first open item.
fn naive_count(holders: &[Vec<u128>], covered: u128) -> u64 {
    let Some(options) = holders.get(covered.trailing_ones() as usize) else { return 1 };
    let fitting = options.iter().filter(|&items| items & covered == 0);
    fitting.map(|items| naive_count(holders, covered | items)).sum()
}

#[test]
fn counts_and_lists_agree_with_a_naive_search() {
    let mut widths = std::collections::BTreeSet::new();
    let mut largest = 0;
    for seed in 0..60 {
        let problem = strip(&mut SeededRng::new(seed, 0));
        let mut fill = Fill::new(&problem, &[]).unwrap();
        if fill.search(Scope::ALL, &mut Meter::new(MOST_STEPS), &mut |_| Continue(())).is_err() {
            continue;
        }
        let expected = naive_count(&holders(&problem), 0);
        assert!(expected > 0);
        widths.insert(fill.words());
        largest = largest.max(problem.items().len());
        let meter = &mut Meter::default();
        assert_eq!(fill.count(Scope::ALL, u64::MAX, meter).count, expected, "seed {seed}");
        let mut listed = 0;
        let searched = fill.search(Scope::ALL, meter, &mut |solution| {
            listed += 1;
            assert!(listed > 100 || problem.check(solution).is_ok(), "seed {seed}");
            Continue(())
        });
        assert_eq!((searched, listed), (Ok(()), expected), "seed {seed}");
    }
    assert!(widths.len() > 1 && largest == 128, "{widths:?} words, {largest} items");
}
