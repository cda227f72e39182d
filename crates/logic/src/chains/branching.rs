//! Chains with branches: Nishio, multiple chains, and dynamic chains of every level.

use sudex_board::Halt;

use super::proof::{Form, Proof};
use super::prover::Prover;
use crate::Technique;
use crate::geometry::{Constraint, Need};
use crate::sets::Cells;
use crate::step::Literal;

/// The simplest proof, and any others of at most `wanted` complexity. Each conclusion comes once,
/// and the scale's preference first.
pub(super) fn proofs(prover: &mut Prover<'_, '_>, wanted: u32) -> Result<Vec<Proof>, Halt> {
    let (marks, technique) = (prover.marks, prover.technique);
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
            if has_three || technique != Technique::MultipleChains {
                for &(constraint, bit) in candidate.constraints() {
                    if marks.mask(constraint).0 & (bit.0 - 1) == 0 {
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
    wanted: u32,
}

impl Shortlist {
    /// The most that a proof of this may cost and still be of use.
    fn bound(&self, conclusion: Literal) -> u32 {
        self.least[conclusion.index()].min(self.best.max(self.wanted))
    }

    fn offer(&mut self, proof: Proof) {
        if proof.complexity <= self.bound(proof.conclusion) {
            self.least[proof.conclusion.index()] = proof.complexity;
            self.best = self.best.min(proof.complexity);
            self.proofs.push(proof);
        }
    }

    /// Offers what all branches of an argument imply. The first assumes that `first` is on.
    fn offer_common_ends(&mut self, prover: &Prover<'_, '_>, form: Form, first: crate::Candidate) {
        let first = Literal::on(first);
        let mut trails = [prover.trail(first); 9];
        let mut count = 0;
        let (mut on, mut off) = ([Cells::ALL; 9], prover.marks.places);
        for trail in form.assumptions(prover.marks, first).map(|assumed| prover.trail(assumed)) {
            for digit in 0..9 {
                on[digit] &= trail.on[digit];
                off[digit] -= trail.marks.places[digit];
            }
            trails[count] = trail;
            count += 1;
        }
        let trails = &trails[..count];
        for (is_on, common) in [(true, on), (false, off)] {
            if common == [Cells::NONE; 9] {
                continue;
            }
            for node in trails[0].nodes.iter().filter(|node| node.literal.on == is_on) {
                let conclusion = node.literal;
                if !common[usize::from(conclusion.candidate.digit)]
                    .contains(conclusion.candidate.cell)
                {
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
        let limit = self.best.max(self.wanted);
        self.proofs.sort_by_key(|proof| (proof.complexity, precedence(proof.form)));
        self.proofs.retain(|proof| {
            let is_first = std::mem::take(&mut self.least[proof.conclusion.index()]) != 0;
            is_first && proof.complexity <= limit
        });
        self.proofs
    }
}

/// Between proofs of equal complexity, the least is preferred.
fn precedence(form: Form) -> u8 {
    let is_cell = |constraint: Constraint| matches!(constraint.need(), Need::DigitFor { .. });
    match form {
        Form::Double(_) => 0,
        Form::Cases(constraint) if is_cell(constraint) => 1,
        Form::Cases(_) => 2,
        _ => 3,
    }
}
