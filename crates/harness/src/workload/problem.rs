//! What a workload needs of a Sudoku or an exact-cover problem.

use sudex_board::{Puzzle, SeededRng, Transform};
use sudex_corpus::Symbols;
use sudex_cover::{BuildError, Entry};

use crate::run::saved::Kind;

pub(crate) trait Problem: Clone + Send + Sync + 'static {
    const KIND: Kind;

    /// A random equivalent, with as many solutions.
    fn scrambled(&self, rng: &mut SeededRng) -> Self;
    /// The whole problem on one line, or nothing if it would not fit on one.
    fn text(&self) -> String;
    /// How many such problems may be held in memory at once.
    fn capacity(&self) -> usize;
}

impl Problem for Puzzle {
    const KIND: Kind = Kind::Sudoku;

    fn scrambled(&self, rng: &mut SeededRng) -> Self {
        Transform::random(self.shape(), rng).puzzle(self)
    }

    fn text(&self) -> String {
        let mut line = Symbols::usual(self.shape().size()).puzzle_text(self);
        // Saved runs hold a hash of these lines, in which regions are labelled as digits are.
        if let Some(regions) = self.shape().regions() {
            line.truncate(line.len() - regions.len());
            let labels = regions.iter().filter_map(|&it| char::from_digit(u32::from(it) + 1, 36));
            line.extend(labels.map(|label| label.to_ascii_uppercase()));
        }
        line
    }

    fn capacity(&self) -> usize {
        if self.as_classic().is_some() { 1 << 18 } else { 1 << 16 }
    }
}

impl Problem for sudex_cover::Problem {
    const KIND: Kind = Kind::Cover;

    /// The same items and options, each in a random order.
    fn scrambled(&self, rng: &mut SeededRng) -> Self {
        shuffled(self, rng).expect("a problem is valid in any order")
    }

    fn text(&self) -> String {
        String::new()
    }

    fn capacity(&self) -> usize {
        ((1 << 22) / (self.entry_count() + 16 * self.items().len() + 1)).clamp(1, 1 << 16)
    }
}

fn shuffled(
    problem: &sudex_cover::Problem,
    rng: &mut SeededRng,
) -> Result<sudex_cover::Problem, BuildError> {
    let mut items: Vec<_> = problem.items().collect();
    let mut options: Vec<_> = problem.options().collect();
    let mut renumbered = items.clone();
    rng.shuffle(&mut items);
    rng.shuffle(&mut options);
    let mut builder = sudex_cover::Problem::builder();
    for item in items {
        let name = problem.item_name(item);
        renumbered[item.index()] = match problem.bounds(item) {
            Some(bounds) => builder.primary_within(name, bounds.lower..=bounds.upper)?,
            None => builder.secondary(name)?,
        };
    }
    for option in options {
        let mut entries = Vec::new();
        for entry in problem.entries(option) {
            let colour =
                entry.colour.map(|it| builder.colour(problem.colour_name(it))).transpose()?;
            entries.push(Entry { item: renumbered[entry.item.index()], colour });
        }
        let added = builder.option_of(entries)?;
        if problem.has_costs() {
            builder.set_cost(added, problem.cost(option))?;
        }
    }
    Ok(builder.build())
}
