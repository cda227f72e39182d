//! Every step is sound: against the solution, and link by link.

use std::collections::BTreeSet;

use sudex_board::{Grid, Meter, Puzzle, SeededRng, Solver, Task, Verdict};
use sudex_simd::Simd;

use crate::chains::Chains;
use crate::deduction::{Deduction, Link, Literal};
use crate::geometry::Candidate;
use crate::marks::{Changes, Marks};
use crate::sets::Mask;
use crate::stages::{self, stages};
use crate::{Rater, Rating, Technique};

/// A minimal puzzle and its solution.
fn seeded_puzzle(seed: u64) -> (Puzzle, Grid) {
    let mut rng = SeededRng::new(seed, 0);
    let mut solver = Simd::new();
    let mut puzzle = Puzzle::BLANK_CLASSIC;
    for corner in [0, 30, 60] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        rng.shuffle(&mut digits);
        (0..9).for_each(|at| puzzle.set(corner + at / 3 * 9 + at % 3, digits[at]));
    }
    let solution = solver.solve(&puzzle, &Task::first()).solution.unwrap();
    puzzle = Puzzle::classic(*solution.as_9x9().unwrap()).unwrap();
    let mut cells = Vec::from_iter(0..81);
    rng.shuffle(&mut cells);
    for cell in cells {
        puzzle.set(cell, 0);
        if solver.solve(&puzzle, &Task::unique()).verdict() != Verdict::Unique {
            puzzle.set(cell, solution.cells()[cell]);
        }
    }
    (puzzle, solution)
}

/// The four groups of rivals that a candidate is in, worked out without the crate's tables.
fn groups(of: Candidate) -> [(usize, u8); 4] {
    let row = of.position().row;
    let column = of.position().column;
    let its_box = row / 3 * 3 + column / 3;
    let digit = of.digit();
    [(of.cell(), 0), (row, digit), (9 + column, digit), (18 + its_box, digit)]
}

/// Checks that each node follows from its parents alone, where only `candidates` are left.
fn check_chain(chain: &[Link], candidates: &BTreeSet<Candidate>) {
    assert!(chain[0].from.is_empty() && candidates.contains(&chain[0].literal.candidate));
    for (index, node) in chain.iter().enumerate().skip(1) {
        assert!(node.from.iter().all(|&parent| parent < index));
        let parents = Vec::from_iter(node.from.iter().map(|&parent| chain[parent].literal));
        let is_left = |&other: &Candidate| !parents.contains(&Literal::off(other));
        let Literal { candidate, on } = node.literal;
        let is_rival =
            |other: Candidate, group| other != candidate && groups(other).contains(group);
        let own = &groups(candidate);
        let follows = if let Some(by) = &node.by {
            let left = candidates.iter().copied().filter(is_left).collect();
            by.chains.iter().for_each(|inner| check_chain(inner, &left));
            !on && by.removed.contains(&candidate)
        } else if on {
            own.iter().any(|group| !candidates.iter().any(|it| is_rival(*it, group) && is_left(it)))
        } else {
            parents[0].on && own.iter().any(|group| is_rival(parents[0].candidate, group))
        };
        assert!(follows, "{} does not follow from {parents:?}", node.literal);
    }
}

fn check_step(step: &Deduction, marks: &Marks, solution: &Grid) {
    let is_true = |candidate: Candidate| solution.cells()[candidate.cell()] == candidate.digit();
    assert_ne!(step.placed.is_empty(), step.removed.is_empty(), "{step:?}");
    assert!(step.placed.iter().all(|&placed| marks.has(placed) && is_true(placed)), "{step:?}");
    assert!(step.removed.iter().all(|&gone| marks.has(gone) && !is_true(gone)), "{step:?}");
    assert!(step.technique.ratings().contains(&step.rating) && step.to_step().text.ends_with('.'));
    for chain in &step.chains {
        check_chain(chain, &marks.candidates(marks.empty, Mask::ALL).collect());
        let holds = |node: &Link| is_true(node.literal.candidate) == node.literal.on;
        assert!(!holds(&chain[0]) || chain.iter().all(holds), "{step:?}");
    }
}

/// Solves a puzzle, and checks every step. Wherever singles run out, it also checks the steps of
/// all later stages up to `last`, so that rare techniques get their turn.
fn check_puzzle(puzzle: &Puzzle, solution: &Grid, last: Technique, used: &mut BTreeSet<Technique>) {
    let mut marks = Marks::of(puzzle).unwrap();
    let mut chains = Chains::default();
    let meter = &mut Meter::default();
    chains.start_puzzle(true);
    while !marks.empty.is_empty() {
        let mut first: Option<Deduction> = None;
        for stage in stages() {
            if first.as_ref().is_some_and(|it| it.technique < Technique::Pointing || stage > last) {
                break;
            }
            if let Some(step) =
                stages::step(stage, &marks, Changes::ALL, Rating::default(), &mut chains, meter)
                    .unwrap()
            {
                check_step(&step, &marks, solution);
                used.insert(step.technique);
                first.get_or_insert(step);
            }
        }
        first.expect("some technique applies").apply(&mut marks);
    }
}

#[test]
fn no_step_of_any_technique_removes_a_true_candidate() {
    let mut used = BTreeSet::new();
    // The puzzles follow the solver's first solutions, so which of them need a rare technique varies.
    for seed in 0..10_000 {
        if seed >= 400 && used.len() == Technique::ALL.len() {
            break;
        }
        let last = match seed {
            0..3 => Technique::DoublyNestedChains,
            3..30 => Technique::DynamicChainsPlus,
            _ => Technique::AlignedTripletExclusion,
        };
        let (puzzle, solution) = seeded_puzzle(seed);
        check_puzzle(&puzzle, &solution, last, &mut used);
    }
    assert_eq!(Vec::from_iter(used), Technique::ALL);
}

/// A nested search on an easier grid picks a step that needs no inner chain, so this takes all that
/// it finds, on the grid of a puzzle's hardest step.
#[test]
fn inner_chains_are_sound() {
    let puzzle: Puzzle =
        "..86...4......56.3.........9614..3...3......7.....9.6.1..98....3...24....7..5..92"
            .parse()
            .unwrap();
    let solution = Simd::new().solve(&puzzle, &Task::first()).solution.unwrap();
    let meter = &mut Meter::default();
    let explanation = Rater::new().explain(&puzzle, meter);
    let mut marks = Marks::of(&puzzle).unwrap();
    for step in
        explanation.steps.iter().take_while(|it| it.rating < explanation.ratings.unwrap().er)
    {
        let own = |of: &crate::CellDigit| Candidate { cell: of.cell(9) as u8, digit: of.digit - 1 };
        step.placed.iter().for_each(|placed| marks.place(own(placed)));
        step.removed.iter().for_each(|removed| marks.remove(own(removed)));
    }

    let mut chains = Chains::default();
    let mut inner = BTreeSet::new();
    chains.start_puzzle(true);
    for stage in stages().filter(|&stage| stage >= Technique::NestedChains) {
        let mut next = chains.branching(&marks, stage, Rating::MAX, meter).unwrap();
        while let Some(step) = next {
            check_step(&step, &marks, &solution);
            let lemmas = step.chains.iter().flatten().filter_map(|node| node.by.as_ref());
            inner.extend(lemmas.map(|by| by.technique));
            next = chains.spare(&marks, Rating::MAX, meter).unwrap();
        }
    }
    use Technique::*;
    let all = [
        Pointing,
        Claiming,
        NakedPair,
        XWing,
        HiddenPair,
        ForcingChain,
        MultipleChains,
        DynamicChains,
    ];
    assert!(inner.is_superset(&all.into()), "{inner:?}");
}
