//! The vector instruction sets that this CPU has.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use fearless_simd::Level as Token;

/// A vector instruction set. Holding one proves that this CPU can run it.
///
/// The names are `avx512`, `avx2`, `sse4.2` and `sse2` on x86, `neon` on 64-bit Arm, and
/// `portable` elsewhere. The default is the [best](Level::best).
///
/// ```
/// use sudex_simd::Level;
///
/// assert_eq!(Level::available()[0], Level::best());
/// assert_eq!(Level::best().name().parse(), Ok(Level::best()));
/// assert!("mmx".parse::<Level>().is_err());
/// ```
#[derive(Clone, Copy)]
pub struct Level(Token);

/// A name that is no level of this CPU.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this CPU has no vector level called {name:?}: choose from {}",
    available.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
)]
#[non_exhaustive]
pub struct UnavailableLevel {
    /// The name asked for.
    pub name: String,
    /// The levels that there are, best first.
    pub available: Vec<Level>,
}

impl Level {
    /// The fastest level of this CPU.
    pub fn best() -> Self {
        Self(Token::new())
    }

    /// Every level of this CPU, best first.
    pub fn available() -> Vec<Self> {
        let best = Token::new();
        let tokens = [
            Some(best),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            best.as_avx2().map(Token::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            best.as_sse4_2().map(Token::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            best.as_sse2().map(Token::Sse2),
        ];
        let mut levels: Vec<_> = tokens.into_iter().flatten().map(Self).collect();
        levels.dedup();
        levels
    }

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
            _ => "portable",
        }
    }

    pub(crate) fn token(self) -> Token {
        self.0
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::best()
    }
}

/// For other code that runs on the same vector library.
impl From<Level> for Token {
    fn from(level: Level) -> Self {
        level.0
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Level {}

impl Hash for Level {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl FromStr for Level {
    type Err = UnavailableLevel;

    fn from_str(name: &str) -> Result<Self, UnavailableLevel> {
        let available = Self::available();
        let named = available.iter().find(|level| level.name().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| UnavailableLevel { name: name.into(), available })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({self})")
    }
}
