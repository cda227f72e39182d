//! Cutting a count down to one branch of each orbit.
//!
//! A *branching* decides a set of options, and each of its *ways* is the subset that is chosen. A
//! symmetry that keeps the set, and all that was decided before, maps one way to another with as
//! many solutions. So one way of each orbit is searched, and its count is multiplied by the size of
//! the orbit. The symmetries that keep that way too may then be used below it.
//!
//! The set is as a rule the options of an item. But only symmetries that leave the item in its place
//! can serve then: two of the eight of a chessboard, for a row of queens. So the set may also be an
//! orbit of options, which every symmetry keeps.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;

use sudex_cover::{Budget, ItemId, Meter, OptionId, Problem};
use sudex_symmetry::{Graph, Labels, Orbits, Symmetry};

use crate::auto::{SearchCost, chain_factor};
use crate::beam::Beam;
use crate::plan::Root;
use crate::ways::Position;

/// Branching at a root may take this share of the work that its search is predicted to take.
const SHARE: f64 = 1.0 / 24.0;
/// The entries that the search for symmetries looks at in one unit of work.
const ENTRIES_PER_WORK: f64 = 16.0;
/// With work for fewer passes over the entries than this, nothing would be found.
const FEWEST_PASSES: f64 = 32.0;
const MOST_ITEMS_TRIED: usize = 4;
/// The first branching of a long search is chosen among this many by [`Beam`]s. One node of those
/// takes about as long as this many steps.
const MOST_ITEMS_SAMPLED: usize = 16;
const STEPS_PER_LOOK: f64 = 4.0;
/// It takes this many looks to see that a search is long, and this many to choose.
const LOOKS_FOR_SIZE: f64 = 1024.0;
const FEWEST_LOOKS: f64 = 32_768.0;
const MOST_ROOTS: usize = 4096;
/// A branching on an orbit of options counts as this many times wider than the item that it wears
/// down, since it must be repeated for each of that item's orbits.
const ORBIT_HANDICAP: f64 = 2.0;

/// Roots whose counts, times their weights, add up to the problem's; none if no symmetry is of use.
///
/// A search of the whole is predicted to have this `cost`, and follows this `order` of items, unless
/// that is empty. Finding the roots takes no more than `most_work`.
pub(crate) fn roots(
    problem: &Problem,
    cost: SearchCost,
    order: &[ItemId],
    most_work: f64,
) -> Vec<Root> {
    let work_left = most_work.min(2.0 * SHARE * cost.work());
    let least_work = FEWEST_PASSES * problem.entry_count() as f64 / ENTRIES_PER_WORK;
    if work_left < least_work {
        return Vec::new();
    }
    let mut cutter = Cutter { problem, graph: Graph::new(problem), cost, order, work_left };
    let mut waiting = VecDeque::from([Root::whole(cost.steps as f64)]);
    let mut roots = Vec::new();
    while let Some(root) = waiting.pop_front() {
        let has_room = roots.len() + waiting.len() < MOST_ROOTS;
        let is_worthwhile = has_room && cutter.allowance(root.steps) >= least_work;
        match is_worthwhile.then(|| cutter.best_branching(&root)).flatten() {
            Some(branching) => waiting.extend(branching.roots),
            None => roots.push(root),
        }
    }
    if roots.iter().all(|root| root.weight == 1) { Vec::new() } else { roots }
}

struct Cutter<'a> {
    problem: &'a Problem,
    graph: Graph,
    cost: SearchCost,
    order: &'a [ItemId],
    work_left: f64,
}

/// Options to decide together, and how many of them a solution may hold.
struct Choice {
    options: Vec<OptionId>,
    sizes: RangeInclusive<usize>,
}

struct Branching {
    /// The item whose options it decides, unless they are an orbit.
    item: Option<ItemId>,
    /// One for each orbit of ways.
    roots: Vec<Root>,
    /// The size of the largest orbit.
    gain: u64,
}

impl Branching {
    /// What a branching on an item with this many options is judged by; less is better. A tree grows
    /// with about the square root of its first item's options, and shrinks with the gain.
    ///
    /// Random probes below each way judge worse. As many as can be afforded miss the few deep paths
    /// of a tiling, and have preferred the item that took three times as long.
    fn merit(&self, options: f64) -> f64 {
        options / (self.gain as f64 * self.gain as f64)
    }
}

impl Cutter<'_> {
    fn allowance(&self, steps: f64) -> f64 {
        self.work_left.min(SHARE * self.cost.of(steps as u64).work())
    }

    /// Runs a part of the search for symmetries, on the allowance of a root.
    fn metered<T>(&mut self, root: &Root, work: impl FnOnce(&Graph, &mut Meter<'_>) -> T) -> T {
        let entries = self.allowance(root.steps) * ENTRIES_PER_WORK;
        let mut meter = Meter::new(Budget::steps(entries as u64));
        let result = work(&self.graph, &mut meter);
        self.work_left -= meter.spent() as f64 / ENTRIES_PER_WORK;
        result
    }

    fn best_branching(&mut self, root: &Root) -> Option<Branching> {
        let work_before = self.work_left;
        let labels = self.metered(root, |graph, meter| graph.labels(root.scope(), meter)).ok()?;
        if labels.are_all_distinct() {
            return None;
        }
        let mut position = Position::new(self.problem, root.scope());
        let mut items = self.items_to_try(&position, &labels);
        // The item that the search would branch on.
        let natural = match self.order {
            [] => *items.iter().min_by_key(|it| it.options)?,
            _ => *items.first()?,
        };
        items.sort_by_key(|it| it.options.saturating_mul(it.alike * it.alike));

        let mut best: Option<Branching> = None;
        let mut to_beat = natural.options as f64;
        // A gain times the items alike is at most the number of symmetries, and as a rule just that.
        let mut symmetries = None;
        for Candidate { item, options, alike } in items.iter().copied().take(MOST_ITEMS_TRIED) {
            let gain = best.as_ref().map_or(1.0, |best| best.gain as f64);
            let may_gain = symmetries.map_or(options, |it: usize| options.min(it / alike));
            let is_hopeless = options as f64 >= to_beat * may_gain as f64 * may_gain as f64;
            if is_hopeless || work_before - self.work_left > self.allowance(root.steps / gain) {
                continue;
            }
            let Some(branching) = self.on_item(root, &mut position, &labels, item) else {
                continue;
            };
            symmetries = symmetries.max(Some(branching.gain as usize * alike));
            if branching.merit(options as f64) < to_beat {
                to_beat = branching.merit(options as f64);
                best = Some(branching);
            }
        }

        let label = labels.of_option(position.open_options(natural.item).next()?);
        let is_alike = |&it: &OptionId| labels.of_option(it) == label && position.is_open(it);
        let orbit: Vec<_> = self.problem.options().filter(is_alike).collect();
        let width = ORBIT_HANDICAP * natural.options as f64;
        if width < to_beat * orbit.len() as f64 * orbit.len() as f64 {
            let branching = self.on_orbit(root, &mut position, &labels, orbit, natural);
            best = branching.filter(|branching| branching.merit(width) < to_beat).or(best);
        }
        let best = best?;
        let Some((mut beam, looks)) = self.beam_for(root, &best) else { return Some(best) };

        // Which piece of a solid is placed first can halve the search, and no simple measure tells.
        let item = best.item;
        let gain = best.gain;
        let alike = items.iter().find(|it| Some(it.item) == item)?.alike;
        items.retain(|it| it.alike <= alike && Some(it.item) != item);
        let others = items.iter().take(MOST_ITEMS_SAMPLED - 1);
        let others = others.filter_map(|it| self.on_item(root, &mut position, &labels, it.item));
        let mut branchings = vec![best];
        branchings.extend(others.filter(|branching| branching.gain >= gain));
        let sets: Vec<_> = branchings.iter().map(|branching| &branching.roots[..]).collect();
        let cheapest = beam.cheapest(&sets, looks);
        Some(branchings.swap_remove(cheapest))
    }

    /// A beam and the looks that it may take, if this is the first branching of a long search for
    /// the tightest item.
    fn beam_for(&self, root: &Root, branching: &Branching) -> Option<(Beam, f64)> {
        let is_first = root.forced.is_empty() && root.excluded.is_empty();
        let work_per_look = STEPS_PER_LOOK * chain_factor(self.problem) * self.cost.of(1).work();
        let looks = |steps: f64| self.allowance(steps) / work_per_look;
        let is_long = looks(root.steps / branching.gain as f64) >= 4.0 * LOOKS_FOR_SIZE
            && looks(f64::MAX) >= FEWEST_LOOKS;
        if !(is_first && is_long && self.order.is_empty() && branching.item.is_some()) {
            return None;
        }
        let mut beam = Beam::new(self.problem)?;
        let looks = looks(beam.nodes(&branching.roots, LOOKS_FOR_SIZE));
        (looks >= FEWEST_LOOKS).then_some((beam, looks))
    }

    fn on_item(
        &mut self,
        root: &Root,
        position: &mut Position<'_>,
        labels: &Labels,
        item: ItemId,
    ) -> Option<Branching> {
        let options: Vec<_> = position.open_options(item).collect();
        let choice = Choice { options, sizes: position.demand(item) };
        let ways = position.ways(&choice.options, &choice.sizes)?;
        let symmetries = self.metered(root, |graph, meter| {
            let labels = graph.fixing(labels, item, meter);
            labels.map_or(Vec::new(), |labels| graph.generators(&labels, meter))
        });
        let branching = self.branching(root, &choice, &ways, symmetries, |_| 1.0)?;
        Some(Branching { item: Some(item), ..branching })
    }

    /// Branches on an orbit that holds some options of the `natural` item.
    fn on_orbit(
        &mut self,
        root: &Root,
        position: &mut Position<'_>,
        labels: &Labels,
        options: Vec<OptionId>,
        natural: Candidate,
    ) -> Option<Branching> {
        let choice = Choice { sizes: 0..=options.len(), options };
        let ways = position.ways(&choice.options, &choice.sizes)?;
        let symmetries = self.metered(root, |graph, meter| graph.generators(labels, meter));
        // Choosing any one option leaves about as much as choosing one of that item's.
        let size = |way: &[OptionId]| way.iter().fold(1.0, |size, _| size / natural.options as f64);
        self.branching(root, &choice, &ways, symmetries, size)
    }

    /// One item of each class that has a choice of options: the earliest that the search comes to.
    fn items_to_try(&self, position: &Position<'_>, labels: &Labels) -> Vec<Candidate> {
        let order = self.order;
        let unordered = self.problem.primary_items().filter(|_| order.is_empty());
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut places = HashMap::new();
        for item in order.iter().copied().chain(unordered) {
            let options = position.open_options(item).count();
            if options > 1 {
                let place = *places.entry(labels.of_item(item)).or_insert_with(|| {
                    candidates.push(Candidate { item, options, alike: 0 });
                    candidates.len() - 1
                });
                candidates[place].alike += 1;
            }
        }
        candidates
    }

    /// The branching on a choice, if it has an orbit of several ways. The search below a way is
    /// taken to be in proportion to its `size`.
    fn branching(
        &self,
        root: &Root,
        choice: &Choice,
        ways: &[Vec<OptionId>],
        mut symmetries: Vec<Symmetry>,
        size: impl Fn(&[OptionId]) -> f64,
    ) -> Option<Branching> {
        // Labels are hashes, so that a symmetry keeps them proves nothing.
        symmetries.retain(|symmetry| {
            [&root.forced, &root.excluded, &choice.options].iter().all(|set| keeps(symmetry, set))
        });
        let orbits = self.representatives(ways, &symmetries);
        let gain = orbits.iter().map(|&(_, orbit)| orbit).max().filter(|&gain| gain > 1)?;
        root.weight.checked_mul(gain).filter(|_| orbits.len() <= MOST_ROOTS / 4)?;

        let whole: f64 = ways.iter().map(|way| size(way)).sum();
        let child = |(way, orbit): (&[OptionId], u64)| {
            let steps = (root.steps * size(way) / whole).max(1.0);
            let mut child = Root { weight: root.weight * orbit, steps, ..root.clone() };
            child.forced.extend(way);
            // A full item rules out its other options by itself.
            if way.len() < *choice.sizes.end() {
                child.excluded.extend(choice.options.iter().filter(|it| !way.contains(it)));
            }
            child
        };
        Some(Branching { item: None, roots: orbits.into_iter().map(child).collect(), gain })
    }

    /// The way of each orbit that lies earliest in the search's order, with the size of the orbit.
    /// The ways are in lexicographic order.
    fn representatives<'w>(
        &self,
        ways: &'w [Vec<OptionId>],
        symmetries: &[Symmetry],
    ) -> Vec<(&'w [OptionId], u64)> {
        let mut orbits = Orbits::new(ways.len());
        for symmetry in symmetries {
            for (index, way) in ways.iter().enumerate() {
                if let Ok(other) = ways.binary_search(&image(symmetry, way)) {
                    orbits.join(index, other);
                }
            }
        }
        let order = self.order;
        let lateness = |way: &[OptionId]| -> usize {
            let entries = way.iter().flat_map(|&option| self.problem.entries(option));
            entries.filter_map(|entry| order.iter().position(|&item| item == entry.item)).sum()
        };
        let mut chosen: Vec<_> = ways.iter().map(|way| (&way[..], 0)).collect();
        for (index, way) in ways.iter().enumerate() {
            let (earliest, size) = &mut chosen[orbits.least(index)];
            *size += 1;
            if lateness(way) < lateness(earliest) {
                *earliest = way;
            }
        }
        chosen.retain(|&(_, size)| size > 0);
        chosen
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    item: ItemId,
    options: usize,
    /// The items of its class. The more they are, the fewer symmetries leave it in its place.
    alike: usize,
}

/// What some options become, ascending.
fn image(symmetry: &Symmetry, options: &[OptionId]) -> Vec<OptionId> {
    let mut images: Vec<_> = options.iter().map(|&option| symmetry.image(option)).collect();
    images.sort_unstable();
    images
}

fn keeps(symmetry: &Symmetry, options: &[OptionId]) -> bool {
    let mut sorted = options.to_vec();
    sorted.sort_unstable();
    image(symmetry, options) == sorted
}
