//! Judging how many solutions each puzzle has, without taking any one solver's word.
//!
//! A count stands when two solvers agree on it and one of them is a referee. When claims differ,
//! votes do not matter: everyone is asked to list solutions, and the most that anyone can show,
//! valid and distinct, is the count.

use std::time::{Duration, Instant};

use super::deck::{Card, Deck, Problem};
use super::player::{Claim, Entrant, Player, Terms};

/// A contender's claim that the evidence refutes.
pub(super) struct Blame {
    pub contender: usize,
    pub card: Card,
    pub reason: String,
}

#[derive(Clone, Copy)]
struct Filed {
    contender: usize,
    claim: Claim,
    card: Card,
}

/// The distinct claims about one case.
#[derive(Default)]
struct Page {
    claims: Vec<Filed>,
    /// The count that stands.
    count: Option<u64>,
    /// How many of the claims have been judged.
    judged: usize,
}

impl Page {
    fn allows(&self, count: u64) -> bool {
        self.claims.iter().all(|filed| filed.claim.allows(count))
    }

    fn is_split(&self) -> bool {
        !self.allows(self.claims.iter().map(|filed| filed.claim.least).max().unwrap_or(0))
    }
}

pub(super) struct Ledger<P> {
    pages: Vec<Page>,
    court: Court<P>,
}

impl<P: Problem> Ledger<P> {
    pub fn new(contenders: &[Entrant<P>], referees: &[Entrant<P>]) -> Self {
        let referees = referees.iter().map(|it| (it.name.clone(), it.player())).collect();
        Self { pages: Vec::new(), court: Court { contenders: contenders.to_vec(), referees } }
    }

    pub fn file(&mut self, contender: usize, card: Card, claim: Claim) {
        if self.pages.len() <= card.case {
            self.pages.resize_with(card.case + 1, Page::default);
        }
        let claims = &mut self.pages[card.case].claims;
        if !claims.iter().any(|filed| (filed.contender, filed.claim) == (contender, claim)) {
            claims.push(Filed { contender, claim, card });
        }
    }

    /// The cases with claims that could be neither confirmed nor refuted.
    pub fn unconfirmed(&self) -> usize {
        self.pages.iter().filter(|page| page.count.is_none() && !page.claims.is_empty()).count()
    }

    /// Judges the claims filed since the last call, giving the referees `terms.patience` in all.
    /// The blames are in the order of the deck.
    pub fn settle(&mut self, deck: &Deck<P>, terms: Terms<'_>) -> Vec<Blame> {
        let start = Instant::now();
        let clock = move || start.elapsed();
        let sitting = Sitting(Terms { clock: &clock, ..terms });

        let mut open: Vec<_> =
            self.pages.iter_mut().filter(|page| page.judged < page.claims.len()).collect();
        // If time runs out, it must not be the cases likeliest to expose a fault that go unheard.
        open.sort_by_cached_key(|page| (!deck.is_probe(page.claims[0].card), !page.is_split()));

        let mut blames: Vec<Blame> = Vec::new();
        let mut refuted = vec![false; self.court.contenders.len()];
        for page in open {
            let is_probe = deck.is_probe(page.claims[0].card);
            // One wrong record is enough: a solver that errs on all would use up the sitting.
            page.claims.retain(|filed| !refuted[filed.contender]);
            page.judged = page.claims.len();
            if page.claims.is_empty() || page.count.is_some_and(|count| page.allows(count)) {
                continue;
            }
            page.count = self.court.hear(page, deck, &sitting);
            let Some(count) = page.count else { continue };
            for wrong in page.claims.extract_if(.., |filed| !filed.claim.allows(count)) {
                refuted[wrong.contender] = !is_probe;
                let reason = contrast(wrong.claim, count, terms.limit);
                blames.push(Blame { contender: wrong.contender, card: wrong.card, reason });
            }
            page.judged = page.claims.len();
        }
        blames.sort_by_key(|blame| blame.card);
        blames
    }
}

/// The time that the referees have, by a clock that started with it.
struct Sitting<'a>(Terms<'a>);

impl<'a> Sitting<'a> {
    /// Terms for a search of at most one `share`-th of the sitting; `None` once it is over.
    fn grant(&self, share: u32) -> Option<Terms<'a>> {
        let left = self.0.patience.saturating_sub((self.0.clock)());
        let patience = left.min(self.0.patience / share);
        (patience > Duration::ZERO && !(self.0.interrupted)())
            .then_some(Terms { patience, ..self.0 })
    }
}

struct Court<P> {
    contenders: Vec<Entrant<P>>,
    /// In the order in which they are asked.
    referees: Vec<(String, Box<dyn Player<P>>)>,
}

impl<P: Problem> Court<P> {
    /// The count that stands, if one can be established.
    fn hear(&mut self, page: &Page, deck: &Deck<P>, sitting: &Sitting<'_>) -> Option<u64> {
        if page.is_split() {
            return self.arbitrate(page, deck, sitting);
        }
        if sitting.0.limit == 1 && !page.allows(0) {
            // The solution that came with the claim has been checked, and proves it.
            return Some(1);
        }
        let exact = || page.claims.iter().filter(|filed| filed.claim.is_exact());
        let mut count = exact().next().map(|filed| filed.claim.least);
        let mut voices: Vec<_> = exact()
            .map(|filed| &self.contenders[filed.contender])
            .filter(|contender| contender.is_own_voice())
            .map(|contender| contender.name.clone())
            .collect();
        while voices.len() < 2 || !self.referees.iter().any(|(name, _)| voices.contains(name)) {
            let opinion = self.consult(&deck.draw(page.claims[0].card), &mut voices, sitting)?;
            if !page.allows(opinion) || *count.get_or_insert(opinion) != opinion {
                return self.arbitrate(page, deck, sitting);
            }
        }
        count
    }

    /// The count of a referee that has not spoken yet, which joins the `voices`.
    fn consult(&mut self, problem: &P, voices: &mut Vec<String>, sitting: &Sitting) -> Option<u64> {
        // Nobody can tell which referee suits a problem, so each gets a short try before a long one.
        for share in [256, 16, 1] {
            for index in 0..self.referees.len() {
                let (name, player) = &mut self.referees[index];
                if voices.contains(name) || !player.supports(problem) {
                    continue;
                }
                if let Ok(turn) = player.play(std::slice::from_ref(problem), &sitting.grant(share)?)
                {
                    voices.push(name.clone());
                    self.promote(index, voices);
                    return Some(turn.claims[0].least);
                }
            }
        }
        None
    }

    /// Moves a referee ahead of those that have just failed where it succeeded.
    fn promote(&mut self, index: usize, voices: &[String]) {
        let failed = self.referees[..index].iter().position(|(name, _)| !voices.contains(name));
        if let Some(first) = failed {
            self.referees[first..=index].rotate_right(1);
        }
    }

    /// The most solutions that anyone can show, if that is the limit or two searches end there.
    fn arbitrate(&mut self, page: &Page, deck: &Deck<P>, sitting: &Sitting<'_>) -> Option<u64> {
        let problem = deck.draw(page.claims[0].card);
        let mut parties: Vec<_> = page
            .claims
            .iter()
            .map(|filed| &self.contenders[filed.contender])
            .map(|contender| (contender.name.clone(), contender.player()))
            .collect();
        let (mut most, mut complete) = (0, Vec::new());
        for share in [256, 16, 2] {
            for (name, player) in parties.iter_mut().chain(&mut self.referees) {
                if !player.supports(&problem) || complete.iter().any(|(heard, _)| heard == name) {
                    continue;
                }
                let evidence = player.testify(&problem, &sitting.grant(share)?);
                most = most.max(evidence.count());
                if evidence.complete {
                    complete.push((name.clone(), evidence.count()));
                }
            }
            let agreeing = complete.iter().filter(|&&(_, count)| count == most).count();
            if most >= sitting.0.limit || agreeing >= 2 {
                return Some(most.min(sitting.0.limit));
            }
        }
        // Solutions in hand refute a lower claim, whoever else finished.
        let undercuts_or_meets = |filed: &Filed| filed.claim.least <= most;
        let is_backed = complete.iter().any(|&(_, count)| count == most);
        (is_backed && page.claims.iter().all(undercuts_or_meets)).then_some(most)
    }
}

fn contrast(claim: Claim, count: u64, limit: u64) -> String {
    let in_words = |count, or_more| match (count, or_more) {
        (0, _) => "no solution".into(),
        (1, true) => "a solution".into(),
        (1, false) => "exactly one solution".into(),
        (_, true) => format!("{count} or more solutions"),
        (_, false) => format!("{count} solutions"),
    };
    let claimed = in_words(claim.least, claim.most == limit);
    format!("it claims {claimed}, but the puzzle has {}", in_words(count, count == limit))
}
