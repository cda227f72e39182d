//! The variables in the order of their part in recent conflicts.

/// How much more each conflict counts than the one before.
const BUMP_GROWTH: f64 = 1.05;
/// Activities are scaled down before they can overflow.
const LARGEST_BUMP: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

/// A binary heap with the most active variable on top. It holds at least those that are open.
#[derive(Debug)]
pub(crate) struct Activity {
    activities: Vec<f64>,
    heap: Vec<u32>,
    /// Where each variable is in the heap.
    places: Vec<u32>,
    /// What the next conflict adds to an activity.
    bump: f64,
}

impl Activity {
    pub(crate) fn new(variables: usize) -> Self {
        let heap: Vec<_> = (0..variables as u32).collect();
        Self { activities: vec![0.0; variables], places: heap.clone(), heap, bump: 1.0 }
    }

    /// Adds variables, until there are this many.
    pub(crate) fn grow_to(&mut self, variables: usize) {
        let known = self.places.len();
        self.activities.resize(variables, 0.0);
        self.places.resize(variables, ABSENT);
        (known..variables).for_each(|variable| self.insert(variable));
    }

    #[inline]
    pub(crate) fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.bump;
        if self.places[variable] != ABSENT {
            self.rise(variable as u32, self.places[variable] as usize);
        }
    }

    /// Makes all conflicts so far count less than the next.
    pub(crate) fn decay(&mut self) {
        self.bump *= BUMP_GROWTH;
        if self.bump > LARGEST_BUMP {
            self.activities.iter_mut().for_each(|activity| *activity /= self.bump);
            self.bump = 1.0;
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.rise(variable as u32, self.heap.len() - 1);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<usize> {
        let top = *self.heap.first()?;
        let last = self.heap.pop()?;
        if !self.heap.is_empty() {
            self.sink(last);
        }
        self.places[top as usize] = ABSENT;
        Some(top as usize)
    }

    fn activity_at(&self, place: usize) -> f64 {
        self.activities[self.heap[place] as usize]
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn rise(&mut self, variable: u32, mut place: usize) {
        let activity = self.activities[variable as usize];
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    /// Puts a variable in the place of the top one, and lets it sink.
    fn sink(&mut self, variable: u32) {
        let activity = self.activities[variable as usize];
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            if self.activity_at(child) <= activity {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
    }
}
