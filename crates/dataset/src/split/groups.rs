//! Gathering the records that give each other away, directly or through others.

use super::deal::Group;
use crate::canon::{Fingerprint, FirstSeen};
use crate::grouping::Keys;

/// A disjoint-set forest over the records so far. Each tree's root is its first record.
#[derive(Default)]
pub(super) struct Groups {
    parents: Vec<u32>,
    strata: Vec<u32>,
    puzzles: FirstSeen<u32>,
    solutions: FirstSeen<u32>,
}

impl Groups {
    /// Adds the next record. Returns `None` if there are too many to number.
    pub(super) fn add(&mut self, keys: Keys, stratum: u32) -> Option<()> {
        let record = u32::try_from(self.parents.len()).ok().filter(|&it| it < u32::MAX)?;
        self.parents.push(record);
        self.strata.push(stratum);
        let earlier = |seen: &mut FirstSeen<u32>, key: Option<Fingerprint>| {
            seen.insert_if_new(key?, record).copied()
        };
        let same_puzzle = earlier(&mut self.puzzles, keys.puzzle);
        let same_solution = earlier(&mut self.solutions, keys.solution.map(|it| it.class));
        for other in same_puzzle.into_iter().chain(same_solution) {
            let roots = [self.root(record), self.root(other)];
            self.parents[roots[0].max(roots[1]) as usize] = roots[0].min(roots[1]);
        }
        Some(())
    }

    fn root(&mut self, mut record: u32) -> u32 {
        while self.parents[record as usize] != record {
            let grandparent = self.parents[self.parents[record as usize] as usize];
            self.parents[record as usize] = grandparent;
            record = grandparent;
        }
        record
    }

    /// The groups in the order of their first records, and the index of each record's group.
    pub(super) fn finish(self) -> (Vec<Group>, Vec<u32>) {
        let mut groups = Vec::new();
        let mut indices = self.parents;
        // A parent comes before its children, so its entry already holds the index of the group.
        for (record, stratum) in self.strata.into_iter().enumerate() {
            let parent = indices[record] as usize;
            if parent == record {
                indices[record] = groups.len() as u32;
                groups.push(Group { records: 0, stratum });
            } else {
                indices[record] = indices[parent];
            }
            groups[indices[record] as usize].records += 1;
        }
        (groups, indices)
    }
}
