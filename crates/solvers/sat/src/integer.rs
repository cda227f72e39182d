//! Whole numbers in the order encoding: a literal for "at least this" for each value that one can have.

use std::ops::RangeInclusive;

use batsat::Lit;

use crate::formula::Formula;

#[derive(Clone, Debug)]
pub(crate) struct Integer {
    /// Ascending and never empty, each with the literal that says that the number is at least that.
    values: Vec<(i32, Lit)>,
}

impl Integer {
    /// A number that has one of these values. Without any, the formula has no model.
    pub(crate) fn new(formula: &mut Formula, values: impl IntoIterator<Item = i32>) -> Self {
        let mut values: Vec<_> = values.into_iter().map(|it| (it, formula.truth())).collect();
        values.sort_unstable_by_key(|&(value, _)| value);
        values.dedup_by_key(|&mut (value, _)| value);
        if values.is_empty() {
            formula.at_least_one([]);
            values.push((0, formula.truth()));
        }
        for index in 1..values.len() {
            values[index].1 = formula.variable();
            formula.at_least_one([!values[index].1, values[index - 1].1]);
        }
        Self { values }
    }

    /// The number that has the value of whichever case is true. One must be.
    pub(crate) fn by_cases(formula: &mut Formula, cases: &[(i32, Lit)]) -> Self {
        let number = Self::new(formula, cases.iter().map(|&(value, _)| value));
        for &(value, case) in cases {
            formula.at_least_one([!case, number.at_least(value)]);
            formula.at_least_one([!case, number.at_most(value)]);
        }
        for value in number.values() {
            let own = cases.iter().filter(|case| case.0 == value).map(|&(_, case)| case);
            formula.at_least_one(own.chain([!number.at_least(value), !number.at_most(value)]));
        }
        number
    }

    pub(crate) fn at_least(&self, value: i32) -> Lit {
        let place = self.values.partition_point(|&(own, _)| own < value);
        self.values.get(place).map_or(!self.values[0].1, |&(_, literal)| literal)
    }

    pub(crate) fn at_most(&self, value: i32) -> Lit {
        !self.at_least(value + 1)
    }

    pub(crate) fn times(&self, weight: i32) -> Self {
        let scaled = |value| match weight {
            1.. => (value * weight, self.at_least(value)),
            0 => (0, self.values[0].1),
            _ => (value * weight, self.at_most(value)),
        };
        let mut values: Vec<_> = self.values().map(scaled).collect();
        values.sort_unstable_by_key(|&(value, _)| value);
        Self { values }
    }

    /// Has this be less than another, whenever `condition` is true.
    pub(crate) fn less_than(&self, formula: &mut Formula, other: &Self, condition: Lit) {
        for &(value, literal) in &self.values {
            formula.at_least_one([!condition, !literal, other.at_least(value + 1)]);
        }
    }

    /// Has some numbers add up to a total, through each of their partial sums.
    pub(crate) fn add_up(formula: &mut Formula, terms: &[Self], total: i32) {
        let mut least_left: i32 = terms.iter().map(Self::least).sum();
        let mut greatest_left: i32 = terms.iter().map(Self::greatest).sum();
        let mut sum = Self::new(formula, [0]);
        for term in terms {
            least_left -= term.least();
            greatest_left -= term.greatest();
            sum = sum.plus(formula, term, total - greatest_left..=total - least_left);
        }
    }

    /// The sum of two numbers, which has to lie in a range.
    fn plus(&self, formula: &mut Formula, other: &Self, range: RangeInclusive<i32>) -> Self {
        let pairs = || self.values().flat_map(|a| other.values().map(move |b| (a, b)));
        let sum = Self::new(formula, pairs().map(|(a, b)| a + b).filter(|it| range.contains(it)));
        for (a, b) in pairs() {
            formula.at_least_one([!self.at_least(a), !other.at_least(b), sum.at_least(a + b)]);
            formula.at_least_one([!self.at_most(a), !other.at_most(b), sum.at_most(a + b)]);
        }
        sum
    }

    fn values(&self) -> impl Iterator<Item = i32> {
        self.values.iter().map(|&(value, _)| value)
    }

    fn least(&self) -> i32 {
        self.values[0].0
    }

    fn greatest(&self) -> i32 {
        self.values[self.values.len() - 1].0
    }
}
