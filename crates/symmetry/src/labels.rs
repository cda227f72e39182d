//! Labels that any symmetry keeps, and their refinement.

use sudex_cover::{Halt, ItemId, Meter, OptionId, Scope};

use crate::Graph;

/// What sets a point or an option apart from the others.
#[derive(Clone, Copy)]
enum Mark {
    Forced = 1,
    Excluded,
    SingledOut,
    Coloured,
    Owner,
}

/// A label for each point and each option of a [`Graph`]. A symmetry that keeps what has been
/// marked maps each to one with the same label.
#[derive(Clone, Debug)]
pub struct Labels {
    pub(crate) points: Vec<u64>,
    pub(crate) options: Vec<u64>,
}

impl Labels {
    /// The label of an item. Items with one label are likely to be symmetric, and others never are.
    pub fn of_item(&self, item: ItemId) -> u64 {
        self.points[item.index()]
    }

    /// The same for an option.
    pub fn of_option(&self, option: OptionId) -> u64 {
        self.options[option.index()]
    }

    /// Whether the labels tell all options apart, which leaves no symmetry of any use.
    pub fn are_all_distinct(&self) -> bool {
        distinct(&self.options) == self.options.len()
    }

    /// The same for two labellings that a symmetry maps to each other.
    pub(crate) fn signature(&self) -> u64 {
        self.points.iter().fold(0, |sum, &label| sum.wrapping_add(label))
    }
}

impl Graph {
    /// The labels for the symmetries that keep a scope: its forced options, and its excluded ones.
    pub fn labels(&self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Result<Labels, Halt> {
        let label = |point: usize| match self.bounds.get(point) {
            Some(Some(bounds)) => mix(u64::from(bounds.lower) << 32 | u64::from(bounds.upper)),
            Some(None) => 0,
            None => marked(0, Mark::Coloured),
        };
        let points = (0..self.items.len()).map(label).collect();
        let mut options = vec![0; self.option_count()];
        scope.forced.iter().for_each(|it| options[it.index()] = marked(0, Mark::Forced));
        scope.excluded.iter().for_each(|it| options[it.index()] = marked(0, Mark::Excluded));
        self.refined(Labels { points, options }, meter)
    }

    /// The labels for those of the symmetries that also leave an item in its place.
    pub fn fixing(
        &self,
        labels: &Labels,
        item: ItemId,
        meter: &mut Meter<'_>,
    ) -> Result<Labels, Halt> {
        let label = labels.of_item(item);
        let mut labels = labels.clone();
        if labels.points.iter().filter(|&&other| other == label).count() == 1 {
            return Ok(labels);
        }
        labels.points[item.index()] = marked(label, Mark::SingledOut);
        self.refined(labels, meter)
    }

    pub(crate) fn singling_out(
        &self,
        labels: &Labels,
        option: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Labels, Halt> {
        let mut labels = labels.clone();
        labels.options[option] = marked(labels.options[option], Mark::SingledOut);
        self.refined(labels, meter)
    }

    fn refined(&self, mut labels: Labels, meter: &mut Meter<'_>) -> Result<Labels, Halt> {
        let mut classes = distinct(&labels.points);
        loop {
            meter.spend(self.size())?;
            self.exchange(&mut labels);
            let before = std::mem::replace(&mut classes, distinct(&labels.points));
            if classes <= before {
                return Ok(labels);
            }
        }
    }

    /// Mixes the sum of its neighbours' labels into each label, the options' first.
    fn exchange(&self, Labels { points, options }: &mut Labels) {
        let mut sums = vec![0_u64; points.len()];
        let mut add = |point: usize, label| sums[point] = sums[point].wrapping_add(label);
        for (option, label) in options.iter_mut().enumerate() {
            let held = self.points_of(option).iter().map(|&point| point as usize);
            *label = mix(held.clone().fold(mix(*label), |sum, it| sum.wrapping_add(points[it])));
            held.for_each(|point| add(point, *label));
        }
        for (point, &item) in self.items.iter().enumerate().skip(self.bounds.len()) {
            add(item as usize, marked(points[point], Mark::Coloured));
            add(point, marked(points[item as usize], Mark::Owner));
        }
        for (label, sum) in points.iter_mut().zip(sums) {
            *label = mix(mix(*label).wrapping_add(sum));
        }
    }
}

fn distinct(labels: &[u64]) -> usize {
    let mut labels = labels.to_vec();
    labels.sort_unstable();
    labels.dedup();
    labels.len()
}

fn marked(label: u64, mark: Mark) -> u64 {
    mix(mix(label) ^ mark as u64)
}

/// A bijection that spreads each bit over all the others.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let value = (value ^ value >> 32).wrapping_add(1).wrapping_mul(ODD);
    let value = (value ^ value >> 29).wrapping_mul(ODD);
    value ^ value >> 32
}
