//! Numbers on the Sudoku Explainer scale.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// A rating, from 0.0 to 20.0 in tenths. It serialises as a number.
///
/// ```
/// let rating: sudex_logic::Rating = "7.2".parse()?;
/// assert_eq!((rating.tenths(), rating.to_string().as_str()), (72, "7.2"));
/// # Ok::<(), sudex_logic::ParseRatingError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// The top of the scale: the rating of a puzzle that none of the techniques can finish.
    pub const MAX: Self = Self(200);

    /// The rating of this many tenths, if it is on the scale.
    pub const fn from_tenths(tenths: u8) -> Option<Self> {
        if tenths <= Self::MAX.0 { Some(Self(tenths)) } else { None }
    }

    /// Ten times the rating.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    pub(crate) const fn plus(self, tenths: usize) -> Self {
        Self(self.0 + tenths as u8)
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

/// A number or a text is not a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rating is a number from 0 to 20 with at most one decimal, such as 7.2")]
#[non_exhaustive]
pub struct ParseRatingError;

impl TryFrom<f64> for Rating {
    type Error = ParseRatingError;

    fn try_from(number: f64) -> Result<Self, ParseRatingError> {
        // The tolerance admits a rating that was stored in single precision.
        Self::from_tenths((number * 10.0).round() as u8)
            .filter(|&nearest| (f64::from(nearest) - number).abs() < 1e-5)
            .ok_or(ParseRatingError)
    }
}

impl FromStr for Rating {
    type Err = ParseRatingError;

    fn from_str(text: &str) -> Result<Self, ParseRatingError> {
        text.parse::<f64>().map_err(|_| ParseRatingError)?.try_into()
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.0 / 10, self.0 % 10))
    }
}

impl Serialize for Rating {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((*self).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rating_survives_text_and_single_precision() {
        for rating in (0..=200).map(Rating) {
            assert_eq!(rating.to_string().parse(), Ok(rating));
            assert_eq!(f64::from(f64::from(rating) as f32).try_into(), Ok(rating));
        }
        assert_eq!("9".parse(), Ok(Rating(90)));
    }

    #[test]
    fn what_is_off_the_scale_is_refused() {
        for text in ["", "7.25", "-1", "20.1", "300", "nan", "inf", "7,2", "hard"] {
            assert_eq!(text.parse::<Rating>(), Err(ParseRatingError), "{text}");
        }
    }
}
