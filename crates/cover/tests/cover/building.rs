//! The builder and the check.

use sudex_cover::{Bounds, BuildError, Instance, ItemId, OptionId, Problem, Violation};

#[test]
fn a_refused_option_leaves_no_trace() {
    let mut builder = Problem::builder();
    let a = builder.primary("a").unwrap();
    builder.secondary("x").unwrap();
    let refusals = [
        (vec!["a", "b"], BuildError::UnknownItem("b".into())),
        (vec!["a", "x:1", "x:1"], BuildError::RepeatedItem("x".into())),
        (vec!["x", "a:1"], BuildError::ColouredPrimary("a".into())),
        (vec!["a", "x:"], BuildError::BadName("".into())),
        (vec!["x"], BuildError::NoPrimaryItem),
        (vec![], BuildError::NoPrimaryItem),
    ];
    for (names, error) in refusals {
        assert_eq!(builder.option(names), Err(error));
    }
    assert_eq!(builder.option_of([a, ItemId::new(2)]), Err(BuildError::Foreign));
    assert_eq!(builder.option(["x:red", "a"]), Ok(OptionId::new(0)));
    let problem = builder.build();
    assert_eq!(problem.to_string(), "a | x\nx:red a\n");
    assert_eq!(problem.options_with(a), [OptionId::new(0)]);
}

#[test]
fn names_and_bounds_must_be_writable() {
    let mut builder = Problem::builder();
    for name in ["", "a b", "a:b", "a|b", "a\n", "\u{1b}[2J", "a\u{a0}b"] {
        assert_eq!(builder.primary(name), Err(BuildError::BadName(name.into())));
    }
    for (lower, upper) in [(0, 0), (3, 2)] {
        let error = BuildError::BadBounds { item: "a".into(), bounds: Bounds { lower, upper } };
        assert_eq!(builder.primary_within("a", lower..=upper), Err(error));
    }
    builder.primary("größe").unwrap();
    assert_eq!(builder.secondary("größe"), Err(BuildError::DuplicateItem("größe".into())));
}

#[test]
fn the_check_says_what_is_wrong() {
    let instance: Instance =
        "1:2|a b | x \n a \n a x:1 \n a x:2 \n b x:1 \n b x \n a".parse().unwrap();
    let check = |indices: &[usize]| {
        let options: Vec<_> = indices.iter().map(|&index| OptionId::new(index)).collect();
        instance.problem().check(&options)
    };
    assert_eq!(check(&[3, 1, 0]), Ok(()));
    assert_eq!(check(&[6]), Err(Violation::UnknownOption(OptionId::new(6))));
    assert_eq!(check(&[0, 0, 3]), Err(Violation::RepeatedOption(OptionId::new(0))));
    for clashing in [[2, 3], [1, 4], [4, 1]] {
        assert_eq!(check(&clashing), Err(Violation::Clash("x".into())));
    }
    assert_eq!(check(&[0]).unwrap_err().to_string(), "item \"b\" is covered 0 times, not 1");
    let overfull = check(&[0, 1, 3, 5]).unwrap_err();
    assert_eq!(overfull.to_string(), "item \"a\" is covered 3 times, not 1:2");
}

#[test]
fn options_cost_one_until_any_is_given_a_cost() {
    let mut builder = Problem::builder();
    builder.primary("a").unwrap();
    let [first, second] = [(); 2].map(|()| builder.option(["a"]).unwrap());
    assert_eq!(builder.clone().build().total_cost(&[first, second]), 2);
    builder.set_cost(first, u64::MAX).unwrap();
    assert_eq!(builder.set_cost(second, 1), Err(BuildError::CostOverflow));
    assert_eq!(builder.set_cost(OptionId::new(2), 0), Err(BuildError::Foreign));
    builder.set_cost(first, 7).unwrap();
    builder.option(["a"]).unwrap();
    assert_eq!(builder.build().to_string(), "a\na |7\na |0\na |0\n");
}
