//! Judging how many solutions each puzzle has, without taking any one solver's word.
//!
//! A count stands when two solvers agree on it and one of them is a referee. When claims differ,
//! votes do not matter: everyone is asked to list solutions, and the most that anyone can show,
//! valid and distinct, is the count.

use std::time::{Duration, Instant};

use super::deck::{Card, Deck, Problem};
use super::player::{Claim, Entrant, Evidence, Player, Terms};
use super::saved::{Doubts, Mode};

/// Nobody can tell which solver suits a problem, so all get a short try before any gets a long
/// one: these fractions of the sitting.
const SHARES: [u32; 3] = [256, 16, 2];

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

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ruling {
    /// Nobody has contradicted the claims, but no second solver got to them.
    #[default]
    Unconfirmed,
    /// Solvers disagree, and there was no time to list the solutions.
    Disputed,
    Count(u64),
}

/// The distinct claims about one case.
#[derive(Default)]
struct Page {
    claims: Vec<Filed>,
    ruling: Ruling,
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

    pub fn doubts(&self, deck: &Deck<P>) -> Doubts {
        let ruled = |ruling| {
            let pages = self.pages.iter().filter(move |page| page.ruling == ruling);
            pages.filter_map(|page| Some(deck.line(page.claims.first()?.card)))
        };
        let disputed_lines = ruled(Ruling::Disputed).collect();
        Doubts { unconfirmed: ruled(Ruling::Unconfirmed).count(), disputed_lines }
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
            let stands = matches!(page.ruling, Ruling::Count(count) if page.allows(count));
            if stands || page.claims.is_empty() {
                continue;
            }
            page.ruling = self.court.hear(page, deck, &sitting);
            let Ruling::Count(count) = page.ruling else { continue };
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
    fn hear(&mut self, page: &Page, deck: &Deck<P>, sitting: &Sitting<'_>) -> Ruling {
        let arbitrate = |court: &mut Self| {
            court.arbitrate(page, deck, sitting).map_or(Ruling::Disputed, Ruling::Count)
        };
        if page.is_split() {
            return arbitrate(self);
        }
        if sitting.0.limit == 1 && !page.allows(0) {
            // The solution that came with the claim has been checked, and proves it.
            return Ruling::Count(1);
        }
        let exact = || page.claims.iter().filter(|filed| filed.claim.is_exact());
        let mut count = exact().next().map(|filed| filed.claim.least);
        let mut voices: Vec<_> = exact()
            .map(|filed| &self.contenders[filed.contender])
            .filter(|contender| is_own_voice(&contender.name))
            .map(|contender| contender.name.clone())
            .collect();
        while voices.len() < 2 || !self.referees.iter().any(|(name, _)| voices.contains(name)) {
            let problem = deck.draw(page.claims[0].card);
            let Some(opinion) = self.consult(&problem, &mut voices, sitting) else {
                return Ruling::Unconfirmed;
            };
            if !page.allows(opinion) || *count.get_or_insert(opinion) != opinion {
                return arbitrate(self);
            }
        }
        count.map_or(Ruling::Unconfirmed, Ruling::Count)
    }

    /// The count of a referee that has not spoken yet, which joins the `voices`.
    fn consult(&mut self, problem: &P, voices: &mut Vec<String>, sitting: &Sitting) -> Option<u64> {
        for share in SHARES {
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

    /// The most solutions that anyone can show, once that is enough to judge every claim.
    fn arbitrate(&mut self, page: &Page, deck: &Deck<P>, sitting: &Sitting<'_>) -> Option<u64> {
        let problem = deck.draw(page.claims[0].card);
        let claimant = |filed: &Filed| &self.contenders[filed.contender];
        // A program cannot be asked to list.
        let listers = || page.claims.iter().filter(|it| claimant(it).mode == Mode::InProcess);
        let mut parties: Vec<_> =
            listers().map(claimant).map(|party| (party.name.clone(), party.player())).collect();
        let mut hearing = Hearing::default();
        for share in SHARES {
            for (name, player) in parties.iter_mut().chain(&mut self.referees) {
                if player.supports(&problem) && !hearing.has_heard(name) {
                    hearing.add(name, &player.testify(&problem, &sitting.grant(share)?));
                }
                if hearing.most >= sitting.0.limit {
                    return Some(sitting.0.limit);
                }
            }
            // Solutions in hand refute a lower claim. Only the lack of them refutes a higher one,
            // so its maker must have had the time to list them.
            let is_higher = |filed: &Filed| filed.claim.least > hearing.most;
            let needed = if page.claims.iter().any(is_higher) { 2 } else { 1 };
            let is_awaited = |it: &Filed| is_higher(it) && !hearing.has_heard(&claimant(it).name);
            if hearing.backers() >= needed && !listers().any(is_awaited) {
                return Some(hearing.most);
            }
        }
        None
    }
}

/// The evidence on one problem so far.
#[derive(Default)]
struct Hearing {
    most: u64,
    /// Who has searched to the end, and how many solutions they showed.
    complete: Vec<(String, u64)>,
}

impl Hearing {
    fn add(&mut self, witness: &str, evidence: &Evidence) {
        self.most = self.most.max(evidence.count());
        if evidence.complete {
            self.complete.push((witness.into(), evidence.count()));
        }
    }

    fn has_heard(&self, witness: &str) -> bool {
        self.complete.iter().any(|(name, _)| name == witness)
    }

    /// The independent searches that ended with the most solutions shown.
    fn backers(&self) -> usize {
        let agrees = |(name, count): &&(String, u64)| *count == self.most && is_own_voice(name);
        self.complete.iter().filter(agrees).count()
    }
}

/// Whether a solver's word adds to another's. These two only pass on what a built-in solver says.
fn is_own_voice(name: &str) -> bool {
    !matches!(name, "auto" | "sudex")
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
