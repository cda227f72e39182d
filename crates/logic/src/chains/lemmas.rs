//! What the highest levels try when a dynamic trail stalls: patterns, and then inner chains.
//!
//! The grid itself has none of these, or an easier step would have been taken. So whatever is
//! found here depends on the trail's assumption.

use std::convert::Infallible;
use std::ops::ControlFlow;

use sudex_board::{Halt, Meter};

use super::proof::{Form, Proof};
use super::prover::{Pool, Prover};
use super::trail::{Cause, Ground, Trail};
use super::{branching, linear};
use crate::Technique::{self, *};
use crate::geometry::Constraint;
use crate::marks::Marks;
use crate::patterns::{fish, intersections, subsets};
use crate::step::Literal;

/// Carries a trail on until it clashes, or until nothing that its technique allows helps.
pub(super) fn extend(
    trail: &mut Trail,
    base: &Marks,
    technique: Technique,
    pool: &mut Pool,
    meter: &mut Meter<'_>,
) -> Result<(), Halt> {
    let inner_techniques: &[_] = match technique {
        NestedChains => &[ForcingChain],
        NestedMultipleChains => &[ForcingChain, MultipleChains],
        NestedDynamicChains => &[DynamicChains],
        DoublyNestedChains => &[DynamicChains, NestedChains],
        _ => &[],
    };
    while trail.is_stalled() {
        let stalled = trail.marks.clone();
        add_patterns(trail, base, &stalled);
        for &inner in inner_techniques {
            if trail.is_stalled() {
                add_chains(trail, base, &mut Prover::new(&stalled, inner, pool, meter))?;
            }
        }
        if trail.is_stalled() {
            break;
        }
        trail.resume(u32::MAX);
    }
    Ok(())
}

/// Adds all patterns of the first kind that has any.
fn add_patterns(trail: &mut Trail, base: &Marks, stalled: &Marks) {
    for kind in [&[Pointing, Claiming][..], &[HiddenPair], &[NakedPair], &[XWing]] {
        for &technique in kind {
            let mut add = |set| {
                trail.add_lemma(
                    Ground::Pattern(technique, set),
                    set.obstacles(base),
                    set.removals(stalled),
                );
                ControlFlow::<Infallible>::Continue(())
            };
            let ControlFlow::Continue(()) = match technique {
                Pointing => intersections::pointing(stalled, &mut add),
                Claiming => intersections::claiming(stalled, &mut add),
                HiddenPair => subsets::hidden(stalled, 2, &mut add),
                NakedPair => subsets::naked(stalled, 2, &mut add),
                _ => fish::find(stalled, 2, &mut add),
            };
        }
        if !trail.is_stalled() {
            return;
        }
    }
}

/// Adds every removal that the prover's technique finds, the simplest first.
fn add_chains(trail: &mut Trail, base: &Marks, prover: &mut Prover<'_, '_>) -> Result<(), Halt> {
    let mut proofs = match prover.technique {
        ForcingChain | MultipleChains => static_proofs(prover)?,
        _ => branching::proofs(prover, u32::MAX)?,
    };
    proofs.retain(|proof| !proof.conclusion.on);
    proofs.sort_by_key(|proof| proof.complexity);
    for proof in proofs {
        let relied_on =
            premises(prover, proof).into_iter().flat_map(|premise| base.options(premise));
        trail.add_lemma(
            Ground::Chain(proof),
            relied_on,
            std::iter::once(proof.conclusion.candidate),
        );
    }
    Ok(())
}

/// Static links hold backwards too, so the trail of a candidate shows all chains that remove it.
fn static_proofs(prover: &mut Prover<'_, '_>) -> Result<Vec<Proof>, Halt> {
    let (marks, technique) = (prover.marks, prover.technique);
    let mut proofs = Vec::new();
    for assumed in marks.undecided().map(Literal::on) {
        let trail = prover.follow(assumed)?;
        if technique == ForcingChain {
            // A chain that returns the way it went is implied by the shorter one at its far end.
            let is_shortest = |_: &_| linear::is_simple(&linear::forcing_chain(marks, trail)[1..]);
            proofs.extend(linear::reversal(trail, technique).filter(is_shortest));
            continue;
        }
        let touched = trail.nodes.iter().filter(|node| !node.literal.on);
        let emptied = touched.flat_map(|node| node.literal.candidate.constraints()).filter(
            |&&(constraint, bit)| {
                marks.mask(constraint).0 & (bit.0 - 1) == 0
                    && marks.options(constraint).all(|option| trail.implies(Literal::off(option)))
            },
        );
        let proof = |&(constraint, _): &(Constraint, _)| Proof {
            technique,
            form: Form::Emptied(constraint),
            conclusion: !assumed,
            complexity: trail.complexity(marks, marks.options(constraint).map(Literal::off)),
        };
        proofs.extend(emptied.map(proof).min_by_key(|proof| proof.complexity));
    }
    Ok(proofs)
}

/// The constraints of which a proof needs to know all options.
fn premises(prover: &Prover<'_, '_>, proof: Proof) -> Vec<Constraint> {
    let mut premises = match proof.form {
        Form::Cases(constraint) | Form::Emptied(constraint) => vec![constraint],
        _ => Vec::new(),
    };
    for (trail, ends) in prover.ends(proof) {
        for index in ends.into_iter().flat_map(|end| trail.ancestors(prover.marks, end)) {
            match trail.nodes[index].cause {
                Cause::Last(constraint) => premises.push(constraint),
                // Only doubly nested chains come here. To rely on every cell is to rely on all.
                Cause::Lemma(_) => return (0..81).map(Constraint::cell).collect(),
                Cause::Assumed | Cause::Excluded(_) => {}
            }
        }
    }
    premises
}
