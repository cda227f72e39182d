//! The search for symmetries.

use sudex_cover::{Halt, Meter, OptionId};

use crate::labels::mix;
use crate::{Graph, Labels, Orbits, Symmetry};

/// A longer path is cut short, which bounds both its memory and the depth of recursion.
const LONGEST_PATH: usize = 48;
/// Sorting by label takes about as long as this many passes over the graph.
const PASSES_PER_SORT: u64 = 2;

/// A labelling on the *path*, along which one option after another is singled out.
struct Stage {
    labels: Labels,
    ranking: Ranking,
    /// The class from which the next option is singled out, that one first. Empty at the end.
    class: Vec<u32>,
}

/// The points and the options in the order of their labels, and then of their numbers.
struct Ranking {
    points: Vec<u32>,
    options: Vec<u32>,
}

struct Search<'a, 'm> {
    graph: &'a Graph,
    meter: &'a mut Meter<'m>,
    /// Whether each option has the points of an earlier one. No labelling tells those apart, and
    /// singling out all of them would make the path long.
    is_copy: Vec<bool>,
    path: Vec<Stage>,
}

impl Graph {
    /// Symmetries that keep these labels. As a rule they generate all such, apart from swaps of
    /// identical options. If the meter runs out, they are those found by then.
    pub fn generators(&self, labels: &Labels, meter: &mut Meter<'_>) -> Vec<Symmetry> {
        let mut found = Vec::new();
        let mut search = Search { graph: self, meter, is_copy: self.copies(), path: Vec::new() };
        let _cut_short = search.descend(labels.clone()).and_then(|()| search.ascend(&mut found));
        found
    }

    fn copies(&self) -> Vec<bool> {
        let hash = |option| {
            let points = self.points_of(option).iter();
            points.fold(0_u64, |sum, &point| sum.wrapping_add(mix(point.into())))
        };
        let hashes: Vec<_> = (0..self.option_count()).map(hash).collect();
        let mut is_copy = vec![false; hashes.len()];
        for pair in ranked(&hashes).windows(2) {
            is_copy[pair[1] as usize] = hashes[pair[0] as usize] == hashes[pair[1] as usize];
        }
        is_copy
    }
}

impl Search<'_, '_> {
    /// Makes the path. Singling out from the largest class keeps it short.
    fn descend(&mut self, mut labels: Labels) -> Result<(), Halt> {
        loop {
            let ranking = self.rank(&labels)?;
            let mut options = ranking.options.clone();
            options.retain(|&option| !self.is_copy[option as usize]);
            let label = |option: &u32| labels.options[*option as usize];
            let largest = options.chunk_by(|a, b| label(a) == label(b)).max_by_key(|it| it.len());
            let class = largest.filter(|class| class.len() > 1 && self.path.len() < LONGEST_PATH);
            let Some(class) = class else {
                self.path.push(Stage { labels, ranking, class: Vec::new() });
                return Ok(());
            };
            let next = self.graph.singling_out(&labels, class[0] as usize, self.meter)?;
            self.path.push(Stage { labels, ranking, class: class.into() });
            labels = next;
        }
    }

    /// From the end of the path back, maps each stage's option to all others that it can become.
    /// What was found further down fixes the options before it, and spares most of the tries.
    fn ascend(&mut self, found: &mut Vec<Symmetry>) -> Result<(), Halt> {
        let mut orbits = Orbits::new(self.graph.option_count());
        for depth in (0..self.path.len() - 1).rev() {
            let class = self.path[depth].class.clone();
            for &other in &class[1..] {
                let other = other as usize;
                if orbits.least(other) != other {
                    continue;
                }
                let image = self.graph.singling_out(&self.path[depth].labels, other, self.meter)?;
                if let Some(symmetry) = self.complete(depth + 1, &image)? {
                    for option in 0..self.graph.option_count() {
                        orbits.join(option, symmetry.image(OptionId::new(option)).index());
                    }
                    found.push(symmetry);
                }
            }
        }
        Ok(())
    }

    /// A symmetry that takes the labels at this depth of the path to `image`.
    fn complete(&mut self, depth: usize, image: &Labels) -> Result<Option<Symmetry>, Halt> {
        if self.path[depth].labels.signature() != image.signature() {
            return Ok(None);
        }
        // Pairing each class off in order often works long before the end of the path.
        let theirs = self.rank(image)?;
        let Stage { labels, ranking: ours, class } = &self.path[depth];
        let points = pairing(&ours.points, &theirs.points);
        if let Some(found) = self.graph.checked(&points, pairing(&ours.options, &theirs.options)) {
            return Ok(Some(found));
        }
        let wanted = class.first().map(|&option| labels.options[option as usize]);
        for (option, &label) in image.options.iter().enumerate() {
            if Some(label) == wanted && !self.is_copy[option] {
                let next = self.graph.singling_out(image, option, self.meter)?;
                if let Some(found) = self.complete(depth + 1, &next)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    fn rank(&mut self, labels: &Labels) -> Result<Ranking, Halt> {
        self.meter.spend(PASSES_PER_SORT * self.graph.size())?;
        Ok(Ranking { points: ranked(&labels.points), options: ranked(&labels.options) })
    }
}

fn ranked(labels: &[u64]) -> Vec<u32> {
    let mut members: Vec<_> = labels.iter().copied().zip(0..).collect();
    members.sort_unstable();
    members.into_iter().map(|(_, member)| member).collect()
}

/// The permutation that takes each member of one ranking to the one in its place in the other.
fn pairing(from: &[u32], to: &[u32]) -> Vec<u32> {
    let mut images = vec![0; from.len()];
    from.iter().zip(to).for_each(|(&member, &image)| images[member as usize] = image);
    images
}
