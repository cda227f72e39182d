//! Testing a proposed symmetry against the matrix. Nothing else can make a [`Symmetry`].

use sudex_cover::OptionId;

use crate::Graph;

/// A permutation of a problem's options that maps its solutions to its solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    images: Vec<u32>,
}

impl Symmetry {
    /// The option that this one becomes.
    #[inline]
    pub fn image(&self, option: OptionId) -> OptionId {
        OptionId::new(self.images[option.index()] as usize)
    }
}

impl Graph {
    /// The symmetry that these permutations of the points and the options are, if they are one.
    pub(crate) fn checked(&self, points: &[u32], options: Vec<u32>) -> Option<Symmetry> {
        let keeps_its_kind = |(point, &image): (usize, &u32)| {
            self.bounds.get(point) == self.bounds.get(image as usize)
                && points[self.items[point] as usize] == self.items[image as usize]
        };
        let mut held_by = vec![u32::MAX; points.len()];
        let keeps_its_points = |(option, &image): (usize, &u32)| {
            let own = self.points_of(option);
            let theirs = self.points_of(image as usize);
            theirs.iter().for_each(|&point| held_by[point as usize] = image);
            own.len() == theirs.len()
                && own.iter().all(|&point| held_by[points[point as usize] as usize] == image)
        };
        let is_symmetry = points.iter().enumerate().all(keeps_its_kind)
            && options.iter().enumerate().all(keeps_its_points);
        is_symmetry.then_some(Symmetry { images: options })
    }
}

#[cfg(test)]
mod tests {
    use sudex_cover::Instance;

    use super::*;

    fn passes(text: &str, points: &[u32], options: &[u32]) -> bool {
        let graph = Graph::new(text.parse::<Instance>().unwrap().problem());
        graph.checked(points, options.into()).is_some()
    }

    #[test]
    fn a_swap_must_keep_options_bounds_and_the_owners_of_colours() {
        assert!(passes("a b \n a \n b", &[1, 0], &[1, 0]));
        assert!(!passes("a b \n a \n b", &[0, 1], &[1, 0]));
        assert!(!passes("a b \n a \n a b", &[0, 1], &[1, 0]));
        assert!(!passes("a 0:1|b \n a \n b", &[1, 0], &[1, 0]));
        assert!(passes("a | x y \n a x:1 \n a y:2", &[0, 2, 1, 4, 3], &[1, 0]));
        assert!(!passes("a | x y \n a x:1 \n a y:2", &[0, 1, 2, 4, 3], &[1, 0]));
        assert!(!passes("a | x \n a x \n a x:1", &[0, 2, 1], &[1, 0]));
    }
}
