//! What the highest levels try when a dynamic trail stalls: patterns, and then inner chains.
//!
//! The grid itself has none of these, or an easier step would have been taken. So whatever is
//! found here depends on the trail's assumption.
//!
//! For speed, an inner chain always refutes one candidate and is never a cycle, unlike the scale's.

use std::convert::Infallible;
use std::ops::ControlFlow;

use sudex_board::{Halt, Meter};

use super::proof::{Form, Proof};
use super::prover::{Pool, Prover};
use super::screen::Screening;
use super::trail::{Cause, Ground, Trail};
use super::{Wanted, branching, linear};
use crate::Technique::{self, *};
use crate::deduction::Literal;
use crate::geometry::Constraint;
use crate::marks::{Changes, Marks};
use crate::patterns::{fish, intersections, subsets};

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
    let mut stalled = base.clone();
    let mut removed = 0;
    while trail.is_stalled() {
        let off = trail.nodes[removed..].iter().filter(|node| !node.literal.on);
        off.for_each(|node| stalled.remove(node.literal.candidate));
        removed = trail.nodes.len();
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
                HiddenPair => subsets::hidden(stalled, Changes::ALL, 2, &mut add),
                NakedPair => subsets::naked(stalled, Changes::ALL, 2, &mut add),
                _ => fish::find(stalled, Changes::ALL, 2, &mut add),
            };
        }
        if !trail.is_stalled() {
            return;
        }
    }
}

/// Adds every removal that the prover's technique finds, the simplest first.
fn add_chains(trail: &mut Trail, base: &Marks, prover: &mut Prover<'_, '_>) -> Result<(), Halt> {
    let mut proofs = inner_proofs(prover)?;
    proofs.sort_by_key(|proof| proof.complexity);
    for proof in proofs {
        let premises = premises(prover, proof).into_iter();
        let relied_on = premises.flat_map(|premise| {
            (base.mask(premise) - prover.marks.mask(premise))
                .iter()
                .map(move |bit| premise.option(bit))
        });
        trail.add_lemma(
            Ground::Chain(proof),
            relied_on,
            std::iter::once(proof.conclusion.candidate),
        );
    }
    Ok(())
}

/// A proof for each candidate that fails if it is on. Only where none does are cases considered,
/// which the scale always does: they need the trail of every candidate.
fn inner_proofs(prover: &mut Prover<'_, '_>) -> Result<Vec<Proof>, Halt> {
    let marks = prover.marks;
    let technique = prover.technique;
    let mut proofs = Vec::new();
    if technique <= DynamicChains {
        let failures = Screening::of(marks).failures(technique, u32::MAX, prover.meter)?;
        let mut removable = Vec::from_iter(failures.iter().map(|failure| failure.candidate));
        removable.sort_unstable();
        for assumed in removable.iter().copied().map(Literal::on) {
            let trail = prover.follow(assumed)?;
            proofs.extend(match technique {
                // A chain that returns the way it went is implied by the shorter one at its far end.
                ForcingChain => linear::reversal(trail, technique).filter(|_| {
                    linear::is_simple(linear::forcing_chain(marks, trail).into_iter().skip(1))
                }),
                MultipleChains => emptied(marks, trail),
                _ => prover.contradiction(assumed),
            });
        }
        if removable.is_empty() || !proofs.is_empty() || technique != DynamicChains {
            return Ok(proofs);
        }
    }
    proofs = branching::proofs(prover, Wanted::All, None)?;
    proofs.retain(|proof| !proof.conclusion.on);
    Ok(proofs)
}

/// The simplest multiple chains that remove the start of a static trail. They are read backwards,
/// as chains from that candidate that turn off every option of a constraint.
fn emptied(marks: &Marks, trail: &Trail) -> Option<Proof> {
    let off = trail.nodes.iter().filter(|node| !node.literal.on);
    let emptied =
        off.flat_map(|node| node.literal.candidate.constraints()).filter(|&&(constraint, bit)| {
            marks.is_first(constraint, bit) && trail.has_emptied(constraint)
        });
    let proof = |&(constraint, _): &(Constraint, _)| Proof {
        technique: MultipleChains,
        form: Form::Emptied(constraint),
        conclusion: !trail.nodes[0].literal,
        complexity: trail.complexity(marks, marks.options(constraint).map(Literal::off)),
    };
    emptied.map(proof).min_by_key(|proof| proof.complexity)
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
