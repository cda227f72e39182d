//! Chains with branches: Nishio, multiple chains, and dynamic chains of every level.

use sudex_board::Halt;

use super::Wanted;
use super::proof::{Form, Proof};
use super::prover::Prover;
use crate::Technique;
use crate::deduction::Literal;
use crate::geometry::Candidate;
use crate::sets::Mask;

/// The best proof of each conclusion that is wanted, in the scale's order of preference.
pub(super) fn proofs(prover: &mut Prover<'_, '_>, wanted: Wanted) -> Result<Vec<Proof>, Halt> {
    let marks = prover.marks;
    let technique = prover.technique;
    let mut list =
        Shortlist { proofs: Vec::new(), least: [u32::MAX; Literal::COUNT], best: u32::MAX, wanted };
    for candidate in marks.undecided() {
        let [on, off] = [Literal::on(candidate), Literal::off(candidate)];
        // A static trail cannot clash, or a forcing chain would have been taken.
        let assumptions: &[_] =
            if technique == Technique::MultipleChains { &[on] } else { &[on, off] };
        for &assumed in assumptions {
            prover.follow(assumed)?;
            prover.contradiction(assumed).into_iter().for_each(|proof| list.offer(proof));
        }
    }
    if technique != Technique::Nishio {
        for candidate in marks.undecided() {
            let has_three = marks.digits(candidate.cell).len() >= 3;
            if has_three && technique != Technique::MultipleChains {
                list.offer_common_ends(prover, Form::Double(candidate), candidate);
            }
            // The scale's multiple chains pass over a house whose first cell has two candidates.
            if has_three || technique != Technique::MultipleChains {
                for &(constraint, bit) in candidate.constraints() {
                    if marks.is_first(constraint, bit) {
                        list.offer_common_ends(prover, Form::Cases(constraint), candidate);
                    }
                }
            }
        }
    }
    Ok(list.into_proofs())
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

    /// Offers what all branches of an argument imply. The first assumes that `first` is on.
    fn offer_common_ends(&mut self, prover: &Prover<'_, '_>, form: Form, first: Candidate) {
        let first = Literal::on(first);
        let mut trails = [prover.trail(first); 9];
        let mut count = 0;
        let mut on = [Mask::ALL; 81];
        let mut off: [Mask; 81] = std::array::from_fn(|cell| prover.marks.options[cell]);
        for trail in form.assumptions(prover.marks, first).map(|assumed| prover.trail(assumed)) {
            for (cell, &live) in trail.live_digits().iter().enumerate() {
                on[cell] &= trail.on[cell];
                off[cell] -= live;
            }
            trails[count] = trail;
            count += 1;
        }
        let trails = &trails[..count];
        for (is_on, common) in [(true, on), (false, off)] {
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
