//! Dealing groups of records to parts, in proportion to their shares.

use std::cmp::Reverse;

use sudex_board::SeededRng;

/// Records that go to the same part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub(super) records: u32,
    /// That of its first record.
    pub(super) stratum: u32,
}

/// The part of each group.
///
/// Groups are taken stratum by stratum, the largest first and equals in a random order, and each
/// goes to the part that is furthest behind its share (the Sainte-Laguë rule). So every stratum,
/// and every size of group, is divided as the whole is, to within about one group.
pub(super) fn deal(groups: &[Group], strata: usize, shares: &[f64], seed: u64) -> Vec<u8> {
    let mut rng = SeededRng::new(seed, 0);
    let mut order: Vec<_> = (0..groups.len() as u32).collect();
    rng.shuffle(&mut order);
    // Strata of one record would otherwise be dealt in the file's order, whatever the seed.
    let mut turns: Vec<_> = (0..strata as u32).collect();
    rng.shuffle(&mut turns);
    order.sort_by_cached_key(|&group| {
        let Group { records, stratum } = groups[group as usize];
        (turns[stratum as usize], Reverse(records))
    });

    let mut parts = vec![0; groups.len()];
    let mut sizes = vec![0.0; shares.len()];
    for group in order {
        let records = f64::from(groups[group as usize].records);
        let fullness = |part: usize| (sizes[part] + records / 2.0) / shares[part];
        let emptiest = (0..shares.len()).min_by(|&a, &b| fullness(a).total_cmp(&fullness(b)));
        let part = emptiest.expect("there is a part");
        sizes[part] += records;
        parts[group as usize] = part as u8;
    }
    parts
}
