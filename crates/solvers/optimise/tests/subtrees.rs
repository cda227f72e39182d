//! However a tree is paused and split, its parts together find the least cost.

use sudex_cover::SeededRng;
use sudex_cover::{Budget, ItemId, Meter, Problem};
use sudex_optimise::{Matrix, Subtree};

const ITEMS: usize = 16;

/// A random set partitioning problem, and its least cost by dynamic programming over subsets.
fn partitioning(rng: &mut SeededRng, has_multiplicity: bool) -> (Problem, Option<u64>) {
    let mut builder = Problem::builder();
    (0..ITEMS).for_each(|item| _ = builder.primary(item.to_string()).unwrap());
    // It never binds, but it keeps the search out of its endgame.
    let spare = has_multiplicity.then(|| builder.primary_within("spare", 0..=99).unwrap());
    let mut least: Vec<Option<u64>> = vec![None; 1 << ITEMS];
    least[0] = Some(0);
    for _ in 0..90 {
        let set = (0..2 + rng.below(4)).fold(0, |set, _| set | 1usize << rng.below(ITEMS));
        let items = (0..ITEMS).filter(|item| set >> item & 1 == 1).map(ItemId::new);
        let option = builder.option_of(items.chain(spare)).unwrap();
        let cost = 500 + rng.below(500) as u64;
        builder.set_cost(option, cost).unwrap();
        for rest in (0..1 << ITEMS).filter(|rest| rest & set == 0) {
            let ways = [least[rest | set], least[rest].map(|it| it + cost)];
            least[rest | set] = ways.into_iter().flatten().min();
        }
    }
    (builder.build(), least[(1 << ITEMS) - 1])
}

#[test]
fn the_parts_of_a_split_tree_miss_nothing() {
    let mut splits = 0;
    for seed in 0..50 {
        let rng = &mut SeededRng::new(seed, 0);
        let (problem, least) = partitioning(rng, seed % 4 != 0);
        let matrix = Matrix::new(&problem);
        let mut trees = Vec::from_iter(Subtree::whole(&matrix, u64::MAX));
        let mut best = None;
        while !trees.is_empty() {
            let mut tree = trees.swap_remove(rng.below(trees.len()));
            tree.must_beat(best.unwrap_or(u64::MAX));
            // The relaxation's own solution is tried at once, for up to a step for each item.
            let steps = 1 << rng.below(if problem.has_multiplicities() { 5 } else { 12 });
            let _paused = tree.advance(&mut Meter::new(Budget::steps(steps)));
            if let Some(solution) = tree.take_best() {
                assert_eq!(problem.check(&solution), Ok(()));
                assert!(best.is_none_or(|best| problem.total_cost(&solution) < best));
                best = Some(problem.total_cost(&solution));
            }
            trees.extend(tree.split().inspect(|_| splits += 1));
            trees.extend((!tree.is_done()).then_some(tree));
        }
        assert_eq!(best, least, "{problem}");
    }
    assert!(splits > 100, "{splits}");
}

#[test]
fn costs_are_flat_only_if_in_proportion_to_items_with_exact_bounds() {
    let is_flat = |text: &str| {
        Matrix::new(text.parse::<sudex_cover::Instance>().unwrap().problem()).has_flat_costs()
    };
    assert!(is_flat("a b | x \n a x |2 \n b |2 \n a b |4"));
    assert!(!is_flat("a b \n a \n b \n a b"));
    assert!(!is_flat("1:2|a \n a \n a"));
}
