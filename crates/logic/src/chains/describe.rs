//! Turns a proof into a step, with every node that it uses.

use std::collections::BTreeSet;

use sudex_board::{Halt, Meter};

use super::linear;
use super::proof::{Form, Proof};
use super::prover::{Pool, Prover};
use super::trail::{Cause, Ground, Lemma, Trail};
use crate::deduction::{Deduction, Link, Literal, Reason};
use crate::marks::Marks;

/// The step of a proof, but for its chains.
pub(super) fn outline(proof: Proof) -> Deduction {
    let Proof { technique, form, conclusion: Literal { candidate, on }, .. } = proof;
    let step = Deduction::placing(technique, candidate, Reason::Chains(form));
    let step =
        if on { step } else { Deduction { placed: Vec::new(), removed: vec![candidate], ..step } };
    Deduction { rating: proof.rating(), ..step }
}

/// The whole step. This repeats work that was paid for, so it takes nothing from the budget.
pub(super) fn step(marks: &Marks, proof: Proof, pool: &mut Pool) -> Result<Deduction, Halt> {
    let meter = &mut Meter::default();
    let mut prover = Prover::new(marks, proof.technique, pool, meter);
    for assumed in proof.form.assumptions(marks, proof.conclusion) {
        prover.follow(assumed)?;
    }
    let mut step = outline(proof);
    let inner_pool = &mut Pool::default();
    for (trail, ends) in prover.ends(proof) {
        step.chains.push(match proof.form {
            Form::Reversal => line(linear::forcing_chain(marks, trail)),
            Form::Cycle { .. } => {
                let cycle = || linear::cycle(marks, trail, proof.form);
                (step.placed, step.removed) =
                    (Vec::new(), linear::cycle_removals(marks, cycle()).collect());
                step.removed.sort_unstable();
                let mut nodes = Vec::from_iter([proof.conclusion].into_iter().chain(cycle()));
                nodes.reverse();
                line(nodes)
            }
            _ => branch(marks, trail, &ends, inner_pool)?,
        });
    }
    Ok(step)
}

/// A chain in which each node follows from the one before.
fn line(nodes: Vec<Literal>) -> Vec<Link> {
    let infer = |(at, literal): (usize, _)| Link {
        literal,
        from: Vec::from_iter(at.checked_sub(1)),
        by: None,
    };
    nodes.into_iter().enumerate().map(infer).collect()
}

/// The nodes of a trail that lead to some ends.
fn branch(
    marks: &Marks,
    trail: &Trail,
    ends: &[Literal],
    pool: &mut Pool,
) -> Result<Vec<Link>, Halt> {
    let used: BTreeSet<_> = ends.iter().flat_map(|&end| trail.ancestors(marks, end)).collect();
    let used = Vec::from_iter(used);
    let infer = |&index: &usize| {
        let mut from = Vec::new();
        trail.for_each_parent(marks, index, |parent| {
            from.push(used.partition_point(|&at| at < parent))
        });
        from.sort_unstable();
        from.dedup();
        let node = trail.nodes[index];
        let by = match node.cause {
            Cause::Lemma(lemma) => {
                lemma_step(marks, trail, &trail.lemmas[usize::from(lemma)], pool)?
            }
            _ => None,
        };
        Ok(Link { literal: node.literal, from, by: by.map(Box::new) })
    };
    used.iter().map(infer).collect()
}

fn lemma_step(
    base: &Marks,
    trail: &Trail,
    lemma: &Lemma,
    pool: &mut Pool,
) -> Result<Option<Deduction>, Halt> {
    let mut stalled = base.clone();
    for node in trail.nodes[..lemma.after].iter().filter(|node| !node.literal.on) {
        stalled.remove(node.literal.candidate);
    }
    match lemma.ground {
        Ground::Pattern(technique, set) => Ok(set.step(technique, &stalled)),
        Ground::Chain(proof) => step(&stalled, proof, pool).map(Some),
    }
}
