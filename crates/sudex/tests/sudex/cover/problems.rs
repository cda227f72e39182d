//! Problems with known answers, random problems, and a solver by the definition.

use std::ops::ControlFlow;

use sudex::board::SeededRng;
use sudex::cover::{Builder, Instance, Meter, OptionId, Problem, Scope, Solver};

pub(crate) type Solution = Vec<OptionId>;

pub(crate) fn parse(text: &str) -> Problem {
    text.parse::<Instance>().unwrap().problem().clone()
}

fn with_primaries(names: impl IntoIterator<Item = String>) -> Builder {
    let mut builder = Problem::builder();
    names.into_iter().for_each(|name| _ = builder.primary(name).unwrap());
    builder
}

fn pairs(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

pub(crate) fn queens(n: usize) -> Problem {
    let mut builder = with_primaries((0..n).flat_map(|i| [format!("r{i}"), format!("c{i}")]));
    for name in (0..2 * n).flat_map(|i| [format!("a{i}"), format!("b{i}")]) {
        builder.secondary(name).unwrap();
    }
    for (r, c) in pairs(n, n) {
        builder.option(format!("r{r} c{c} a{} b{}", r + c, n + r - c).split(' ')).unwrap();
    }
    builder.build()
}

pub(crate) fn dominoes(rows: usize, columns: usize) -> Problem {
    let name = |(row, column)| format!("{row},{column}");
    let mut builder = with_primaries(pairs(rows, columns).map(name));
    for (r, c) in pairs(rows, columns) {
        for other in [(r, c + 1), (r + 1, c)].into_iter().filter(|o| o.0 < rows && o.1 < columns) {
            builder.option([name((r, c)), name(other)]).unwrap();
        }
    }
    builder.build()
}

/// Rows with two of each number up to `n`, in which the two `k`s have `k` places between them.
pub(crate) fn langford(n: usize) -> Problem {
    let numbers = (1..=n).map(|k| format!("k{k}"));
    let mut builder = with_primaries(numbers.chain((0..2 * n).map(|place| place.to_string())));
    for (k, place) in pairs(n + 1, 2 * n).filter(|&(k, place)| k > 0 && place + k + 1 < 2 * n) {
        builder.option(format!("k{k} {place} {}", place + k + 1).split(' ')).unwrap();
    }
    builder.build()
}

/// The partitions of a set: every subset is an option.
pub(crate) fn partitions(n: usize) -> Problem {
    let mut builder = with_primaries((0..n).map(|i| i.to_string()));
    for subset in 1..1usize << n {
        builder.option((0..n).filter(|i| subset >> i & 1 == 1).map(|i| i.to_string())).unwrap();
    }
    builder.build()
}

/// The proper colourings of a cycle: an item for each edge, which colours its two ends.
pub(crate) fn cycle_colourings(length: usize, colours: usize) -> Problem {
    let mut builder = with_primaries((0..length).map(|i| format!("e{i}")));
    (0..length).for_each(|i| _ = builder.secondary(format!("v{i}")).unwrap());
    for i in 0..length {
        for (a, b) in pairs(colours, colours).filter(|(a, b)| a != b) {
            builder.option(format!("e{i} v{i}:{a} v{}:{b}", (i + 1) % length).split(' ')).unwrap();
        }
    }
    builder.build()
}

/// Square 0/1 matrices with this many ones in each row and column.
pub(crate) fn regular_matrices(n: usize, ones: u32) -> Problem {
    let mut builder = Problem::builder();
    for name in (0..n).flat_map(|i| [format!("r{i}"), format!("c{i}")]) {
        builder.primary_within(name, ones..=ones).unwrap();
    }
    pairs(n, n).for_each(|(r, c)| _ = builder.option([format!("r{r}"), format!("c{c}")]).unwrap());
    builder.build()
}

/// Sets of this many queens that between them occupy or attack every square.
pub(crate) fn dominating_queens(n: usize, queens: u32) -> Problem {
    let mut builder = Problem::builder();
    let name = |(row, column)| format!("{row},{column}");
    builder.primary_within("queens", queens..=queens).unwrap();
    pairs(n, n).for_each(|square| _ = builder.primary_within(name(square), 1..=queens).unwrap());
    for (r, c) in pairs(n, n) {
        let reached =
            pairs(n, n).filter(|&(i, j)| i == r || j == c || i.abs_diff(r) == j.abs_diff(c));
        builder.option(reached.map(name).chain(["queens".into()])).unwrap();
    }
    builder.build()
}

/// Items that each have `ways` options of their own.
pub(crate) fn independent(items: usize, ways: usize) -> Problem {
    let mut builder = Problem::builder();
    for item in 0..items {
        let item = builder.primary(item.to_string()).unwrap();
        (0..ways).for_each(|_| _ = builder.option_of([item]).unwrap());
    }
    builder.build()
}

/// Three colours for a graph whose vertices all have neighbours at random. Near 2.3 edges for each
/// vertex such graphs have few colourings or none, and a search meets each failure many times.
pub(crate) fn graph_colourings(vertices: usize, edges: usize, rng: &mut SeededRng) -> Problem {
    let mut builder = with_primaries((0..vertices).map(|i| format!("v{i}")));
    let mut incident = vec![Vec::new(); vertices];
    for edge in 0..edges {
        let one = rng.below(vertices);
        incident[one].push(edge);
        incident[(one + 1 + rng.below(vertices - 1)) % vertices].push(edge);
        (0..3).for_each(|colour| _ = builder.secondary(format!("e{edge}.{colour}")).unwrap());
    }
    for (vertex, colour) in pairs(vertices, 3) {
        let edges = incident[vertex].iter().map(|edge| format!("e{edge}.{colour}"));
        builder.option(edges.chain([format!("v{vertex}")])).unwrap();
    }
    builder.build()
}

/// A problem of primary items alone, with its items and its options in a random order.
pub(crate) fn shuffled(problem: &Problem, seed: u64) -> Problem {
    let rng = &mut SeededRng::new(seed, 0);
    let text = problem.to_string();
    let mut options: Vec<_> = text.lines().collect();
    let mut items: Vec<_> = options.remove(0).split(' ').collect();
    rng.shuffle(&mut items);
    rng.shuffle(&mut options);
    parse(&format!("{}\n{}", items.join(" "), options.join("\n")))
}

/// How large a random problem may be.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub primaries: usize,
    pub options: usize,
    /// Items that no option holds, which push the solvers onto their paths for large problems.
    pub padding: usize,
}

/// A problem with or without secondary items, colours and multiplicities, declared in any order.
pub(crate) fn random(rng: &mut SeededRng, size: Size) -> Problem {
    let colours = rng.below(4);
    let bounded = rng.below(2) == 0;
    let mut kinds = [vec![true; 1 + rng.below(size.primaries)], vec![false; rng.below(4)]].concat();
    rng.shuffle(&mut kinds);
    let mut builder = Problem::builder();
    for (name, &primary) in kinds.iter().enumerate() {
        let lower = if bounded { rng.below(3) as u32 } else { 1 };
        let upper = if bounded { (lower + rng.below(3) as u32).max(1) } else { 1 };
        let name = name.to_string();
        if primary { builder.primary_within(name, lower..=upper) } else { builder.secondary(name) }
            .unwrap();
    }
    (0..size.padding).for_each(|i| _ = builder.secondary(format!("unused{i}")).unwrap());
    let (mut items, longest): (Vec<_>, _) = ((0..kinds.len()).collect(), 2 + rng.below(4));
    for _ in 0..=rng.below(size.options) {
        rng.shuffle(&mut items);
        let length = 1 + rng.below(longest);
        let entry = |&item: &usize| match rng.below(colours + 1) {
            colour if colour > 0 && !kinds[item] => format!("{item}:{colour}"),
            _ => item.to_string(),
        };
        // An option without a primary item is refused, and so left out.
        builder.option(items.iter().take(length).map(entry)).ok();
    }
    builder.build()
}

/// Every subset of the options that meets the definition, sorted.
pub(crate) fn brute_force(problem: &Problem) -> Vec<Solution> {
    let is_solution = |subset: &Solution| {
        let entries: Vec<_> = subset.iter().flat_map(|&option| problem.entries(option)).collect();
        problem.items().filter(|&item| !problem.item_name(item).starts_with("unused")).all(|item| {
            let mut uses = entries.iter().filter(|entry| entry.item == item);
            match problem.bounds(item) {
                Some(bounds) => (bounds.lower..=bounds.upper).contains(&(uses.count() as u32)),
                None => uses.next().is_none_or(|first| {
                    uses.all(|other| first.colour.is_some() && other.colour == first.colour)
                }),
            }
        })
    };
    let mut solutions: Vec<_> = subsets(problem).filter(is_solution).collect();
    solutions.sort();
    solutions
}

pub(crate) fn subsets(problem: &Problem) -> impl Iterator<Item = Solution> {
    (0..1u32 << problem.options().len())
        .map(|bits| problem.options().filter(|option| bits >> option.index() & 1 == 1).collect())
}

/// The solutions in the order found, each sorted.
pub(crate) fn visit_all(solver: &mut dyn Solver, scope: Scope<'_>) -> Vec<Solution> {
    let mut solutions = Vec::new();
    let mut keep = |solution: &[OptionId]| {
        solutions.push(sorted(solution.to_vec()));
        ControlFlow::Continue(())
    };
    solver.search(scope, &mut Meter::default(), &mut keep).unwrap();
    solutions
}

pub(crate) fn sorted<T: Ord>(mut things: Vec<T>) -> Vec<T> {
    things.sort();
    things
}
