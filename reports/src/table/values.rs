//! Values with a fixed spelling in the files.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use strum::{IntoStaticStr, VariantArray};

/// How a case ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It ran and its checks held.
    #[default]
    Ok,
    /// It ran and a check failed.
    Failed,
    /// It cannot run here; the note says why.
    Skipped,
    /// It broke off; the note says why.
    Error,
}

impl Status {
    /// The word in `summary.csv`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the case was played, so that its figures mean something.
    pub fn ran(self) -> bool {
        matches!(self, Self::Ok | Self::Failed)
    }
}

/// What the costs of a case count.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Unit {
    /// Nanoseconds, on the host.
    #[default]
    Ns,
    /// Core cycles, on a board.
    Cycles,
    /// Instructions, on an emulator. They are not time.
    Instructions,
}

impl Unit {
    /// The word in `summary.csv`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A 64-bit hash, written as `h` and 16 hex digits so that no spreadsheet takes it for a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub u64);

impl Hash {
    /// FNV-1a. Stored files hold its results, so it can never change.
    pub fn of_text(text: &str) -> Self {
        Self(text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        }))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(['h', 'H'])?;
        let whole = digits.len() == 16 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(digits, 16)
            .ok()
            .filter(|_| whole)
            .map(Self)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "h{:016x}", self.0)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("expected `h` and 16 hex digits"))
    }
}
