//! Chains with branches: Nishio, multiple chains, and dynamic chains of every level.

use sudex_board::Halt;

use super::Wanted;
use super::linear::strong_links;
use super::proof::{Form, Proof};
use super::prover::Prover;
use super::trail::{Inferences, Trail};
use crate::Technique;
use crate::deduction::Literal;
use crate::geometry::{Candidate, Constraint};
use crate::marks::Marks;
use crate::sets::Mask;

/// The best proof of each conclusion that is wanted, in the scale's order of preference. `failing`
/// is every candidate that Nishio or multiple chains remove, if that is known.
pub(super) fn proofs(
    prover: &mut Prover<'_, '_>,
    wanted: Wanted,
    failing: Option<&[Candidate]>,
) -> Result<Vec<Proof>, Halt> {
    let mut list =
        Shortlist { proofs: Vec::new(), least: [u32::MAX; Literal::COUNT], best: u32::MAX, wanted };
    match prover.technique {
        Technique::Nishio => nishio(prover, failing, &mut list)?,
        Technique::MultipleChains => multiple(prover, failing, &mut list)?,
        _ => dynamic(prover, &mut list)?,
    }
    Ok(list.into_proofs())
}

fn nishio(
    prover: &mut Prover<'_, '_>,
    failing: Option<&[Candidate]>,
    list: &mut Shortlist,
) -> Result<(), Halt> {
    let marks = prover.marks;
    let fails = |candidate: Candidate| failing.is_none_or(|failing| failing.contains(&candidate));
    for candidate in marks.undecided() {
        let mut partners = strong_links(marks, Inferences::of(Technique::Nishio), candidate);
        let on = fails(candidate).then_some(Literal::on(candidate));
        let off = partners.next().is_some_and(fails).then_some(Literal::off(candidate));
        for assumed in on.into_iter().chain(off) {
            list.offer_contradiction(prover, assumed)?;
        }
    }
    Ok(())
}

/// A static trail cannot clash, or a forcing chain would have been taken. Its links hold backwards
/// too, so the cases of a constraint agree on something only if a failing candidate empties it.
fn multiple(
    prover: &mut Prover<'_, '_>,
    failing: Option<&[Candidate]>,
    list: &mut Shortlist,
) -> Result<(), Halt> {
    let marks = prover.marks;
    let mut may_agree = [failing.is_none(); Constraint::COUNT];
    for &candidate in failing.unwrap_or_default() {
        let trail = prover.follow(Literal::on(candidate))?;
        Constraint::all().for_each(|it| may_agree[it.index()] |= trail.has_emptied(it));
    }
    // The scale's multiple chains pass over a house whose first cell has two candidates.
    for candidate in marks.undecided().filter(|it| marks.digits(it.cell).len() >= 3) {
        for &(constraint, bit) in candidate.constraints() {
            if marks.is_first(constraint, bit) && may_agree[constraint.index()] {
                marks
                    .options(constraint)
                    .try_for_each(|it| prover.follow(Literal::on(it)).map(drop))?;
                list.offer_common_ends(prover, Form::Cases(constraint), candidate);
            }
        }
    }
    Ok(())
}

fn dynamic(prover: &mut Prover<'_, '_>, list: &mut Shortlist) -> Result<(), Halt> {
    let marks = prover.marks;
    let has_lemmas = prover.technique > Technique::DynamicChains;
    let mut followed_off = [false; 729];
    for candidate in marks.undecided() {
        list.offer_contradiction(prover, Literal::on(candidate))?;
        if has_lemmas || is_worth_turning_off(prover, candidate)? {
            list.offer_contradiction(prover, Literal::off(candidate))?;
            followed_off[candidate.index()] = true;
        }
    }
    for candidate in marks.undecided() {
        if marks.digits(candidate.cell).len() >= 3 && followed_off[candidate.index()] {
            list.offer_common_ends(prover, Form::Double(candidate), candidate);
        }
        for &(constraint, bit) in candidate.constraints() {
            if marks.is_first(constraint, bit) {
                list.offer_common_ends(prover, Form::Cases(constraint), candidate);
            }
        }
    }
    Ok(())
}

/// Without lemmas, a candidate that is off implies just what the other end of a strong link does when
/// that is on. That trail is needed anyway, and tells whether this one could prove anything.
fn is_worth_turning_off(prover: &mut Prover<'_, '_>, candidate: Candidate) -> Result<bool, Halt> {
    let marks = prover.marks;
    let Some(partner) = strong_links(marks, Inferences::of(prover.technique), candidate).next()
    else {
        return Ok(false);
    };
    if prover.follow(Literal::on(partner))?.clash.is_some() {
        return Ok(true);
    }
    let trails = [candidate, partner].map(|on| prover.trail(Literal::on(on)));
    let is_any = |cells: [Mask; 81]| cells != [Mask::NONE; 81];
    Ok(marks.digits(candidate.cell).len() >= 3
        && common_ends(marks, &trails).into_iter().any(is_any))
}

/// For each cell, the digits that all of some trails turn on, and those that they turn off.
#[inline]
fn common_ends(marks: &Marks, trails: &[&Trail]) -> [[Mask; 81]; 2] {
    let mut on = [Mask::ALL; 81];
    let mut off: [Mask; 81] = std::array::from_fn(|cell| marks.options[cell]);
    for trail in trails {
        for (cell, &live) in trail.live_digits().iter().enumerate() {
            on[cell] &= trail.on[cell];
            off[cell] -= live;
        }
    }
    [on, off]
}

struct Shortlist {
    proofs: Vec<Proof>,
    /// For each conclusion, the least complexity so far.
    least: [u32; Literal::COUNT],
    best: u32,
    wanted: Wanted,
}

impl Shortlist {
    /// The most that a proof of this may cost and still be of use.
    fn bound(&self, conclusion: Literal) -> u32 {
        match self.wanted {
            Wanted::Simplest => self.best,
            Wanted::All => self.least[conclusion.index()],
        }
    }

    fn offer(&mut self, proof: Proof) {
        if proof.complexity <= self.bound(proof.conclusion) {
            self.least[proof.conclusion.index()] = proof.complexity;
            self.best = self.best.min(proof.complexity);
            self.proofs.push(proof);
        }
    }

    fn offer_contradiction(
        &mut self,
        prover: &mut Prover<'_, '_>,
        assumed: Literal,
    ) -> Result<(), Halt> {
        prover.follow(assumed)?;
        prover.contradiction(assumed).into_iter().for_each(|proof| self.offer(proof));
        Ok(())
    }

    /// Offers what all branches of an argument imply. The first assumes that `first` is on.
    fn offer_common_ends(&mut self, prover: &Prover<'_, '_>, form: Form, first: Candidate) {
        let first = Literal::on(first);
        let mut trails = [prover.trail(first); 9];
        let mut count = 0;
        for trail in form.assumptions(prover.marks, first).map(|assumed| prover.trail(assumed)) {
            trails[count] = trail;
            count += 1;
        }
        let trails = &trails[..count];
        for (is_on, common) in [true, false].into_iter().zip(&common_ends(prover.marks, trails)) {
            if common.iter().fold(Mask::NONE, |any, &digits| any | digits).is_empty() {
                continue;
            }
            for node in trails[0].nodes.iter().filter(|node| node.literal.on == is_on) {
                let conclusion = node.literal;
                if !common[conclusion.candidate.cell()].contains(conclusion.candidate.digit) {
                    continue;
                }
                // Depths are replaced by complexities for as long as the sum stays of use.
                let bound = self.bound(conclusion);
                let mut complexity: u32 = trails.iter().map(|trail| trail.depth(conclusion)).sum();
                for trail in trails {
                    if complexity <= bound {
                        complexity +=
                            trail.complexity(prover.marks, [conclusion]) - trail.depth(conclusion);
                    }
                }
                self.offer(Proof { technique: prover.technique, form, conclusion, complexity });
            }
        }
    }

    fn into_proofs(mut self) -> Vec<Proof> {
        self.proofs.sort_by_key(|proof| (proof.complexity, precedence(proof.form)));
        self.proofs.retain(|proof| {
            let is_first = std::mem::take(&mut self.least[proof.conclusion.index()]) != 0;
            is_first && (self.wanted == Wanted::All || proof.complexity == self.best)
        });
        self.proofs
    }
}

/// Between proofs of equal complexity, the least is preferred.
fn precedence(form: Form) -> u8 {
    match form {
        Form::Double(_) => 0,
        Form::Cases(constraint) if constraint.is_cell() => 1,
        Form::Cases(_) => 2,
        _ => 3,
    }
}
