//! The words, floats and lists that an encoded program is made of.
//!
//! Everything is a 32-bit word in little-endian base 128, so small numbers take one byte. A float is
//! its bits with the bytes reversed, which makes round values short too. Lists have their length in
//! front. A field that belongs to a feature is there only if the program uses that feature.

use alloc::vec::Vec;
use core::fmt;

use physlab_engine::{BodyKind, BroadPhase, Pose, Rotation, Vec2};

use crate::adapter::{Feature, Features};
use crate::random::mix;

pub const MAGIC: [u8; 3] = *b"plp";
pub const VERSION: u8 = 2;
/// The tag of a choice that a later engine adds. Decoding refuses it.
pub const UNKNOWN: u32 = u32::MAX;
pub const KINDS: [BodyKind; 3] = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
pub const BROAD_PHASES: [BroadPhase; 4] = [
    BroadPhase::Auto,
    BroadPhase::Tree,
    BroadPhase::Rebuild,
    BroadPhase::Off,
];

pub fn checksum(bytes: &[u8]) -> [u8; 4] {
    let sum = (bytes.iter()).fold(1, |sum, &byte| mix(sum ^ u32::from(byte)));
    sum.to_le_bytes()
}

/// Why bytes are not a [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// They are cut off, changed, or something else altogether.
    Damaged,
    /// They are in this version of the encoding, which is not the one that this build reads.
    Version(u8),
    /// The program does not fit in memory.
    OutOfMemory,
    /// The program uses these features, which the decoder was built without.
    Lacks(Features),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("the program is damaged"),
            Self::Version(found) => write!(f, "the program has version {found}, not {VERSION}"),
            Self::OutOfMemory => f.write_str("the program does not fit in memory"),
            Self::Lacks(features) => {
                f.write_str("the program uses what this build lacks")?;
                (features.iter()).try_for_each(|feature| write!(f, "; {}", feature.name()))
            }
        }
    }
}

impl core::error::Error for DecodeError {}

pub struct Writer {
    pub bytes: Vec<u8>,
    pub features: Features,
}

impl Writer {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    pub fn word(&mut self, mut word: u32) {
        while word >= 0x80 {
            self.bytes.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.bytes.push(word as u8);
    }

    pub fn words(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.word(word));
    }

    pub fn flag(&mut self, flag: bool) {
        self.word(flag.into());
    }

    pub fn float(&mut self, float: f32) {
        self.word(float.to_bits().swap_bytes());
    }

    pub fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|&float| self.float(float));
    }

    pub fn tagged(&mut self, tag: u32, floats: &[f32]) {
        self.word(tag);
        self.floats(floats);
    }

    pub fn vector(&mut self, vector: Vec2) {
        self.floats(&[vector.x, vector.y]);
    }

    pub fn points(&mut self, points: &[Vec2]) {
        self.list(points, |out, &point| out.vector(point));
    }

    pub fn rotation(&mut self, rotation: Rotation) {
        self.floats(&[rotation.cos, rotation.sin]);
    }

    pub fn pose(&mut self, pose: Pose) {
        self.vector(pose.position);
        self.rotation(pose.rotation);
    }

    pub fn choice<T: PartialEq>(&mut self, choices: &[T], chosen: T) {
        let place = choices.iter().position(|choice| *choice == chosen);
        self.word(place.map_or(UNKNOWN, |place| place as u32));
    }

    pub fn option<T>(&mut self, option: Option<T>, write: fn(&mut Self, T)) {
        self.flag(option.is_some());
        if let Some(value) = option {
            write(self, value);
        }
    }

    pub fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T)) {
        self.word(items.len() as u32);
        items.iter().for_each(|item| write(self, item));
    }
}

/// The first error sticks, and reading goes on with zeros: a branch after every field would cost a
/// microcontroller kilobytes of flash.
///
/// `LINKED` is the bits of the features that it can read. The optimiser drops the code of the rest.
pub struct Reader<'a, const LINKED: u32> {
    pub rest: &'a [u8],
    pub error: Option<DecodeError>,
    pub features: Features,
    pub counts: Counts,
}

/// The lengths of the lists read so far, which later numbers point into.
#[derive(Default)]
pub struct Counts {
    pub groups: usize,
    pub named_members: usize,
    pub ranges: usize,
    pub compounds: usize,
    pub entries: usize,
    pub joints: usize,
    pub query_names: usize,
    pub queries: usize,
}

impl<const LINKED: u32> Reader<'_, LINKED> {
    #[inline(always)]
    pub fn has(&self, feature: Feature) -> bool {
        self.has_any(Features::NONE.with(feature))
    }

    #[inline(always)]
    pub fn has_any(&self, features: Features) -> bool {
        Features::from_bits(LINKED).intersects(features) && self.features.intersects(features)
    }

    pub fn require(&mut self, condition: bool) {
        if !condition {
            self.error.get_or_insert(DecodeError::Damaged);
        }
    }

    #[inline(never)]
    pub fn word(&mut self) -> u32 {
        let mut word = 0;
        for shift in [0, 7, 14, 21, 28] {
            let Some((&byte, rest)) = self.rest.split_first() else {
                break;
            };
            self.rest = rest;
            word |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return word;
            }
        }
        self.require(false);
        0
    }

    #[inline(never)]
    pub fn below(&mut self, bound: usize) -> u32 {
        let word = self.word();
        let within = (word as usize) < bound;
        self.require(within);
        if within { word } else { 0 }
    }

    pub fn positive(&mut self) -> u32 {
        let word = self.word();
        self.require(word > 0);
        word
    }

    pub fn byte(&mut self) -> u8 {
        self.below(256) as u8
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len()) as usize]
    }

    #[inline(never)]
    pub fn float(&mut self) -> f32 {
        f32::from_bits(self.word().swap_bytes())
    }

    pub fn vector(&mut self) -> Vec2 {
        Vec2::new(self.float(), self.float())
    }

    pub fn rotation(&mut self) -> Rotation {
        Rotation {
            cos: self.float(),
            sin: self.float(),
        }
    }

    pub fn pose(&mut self) -> Pose {
        Pose {
            position: self.vector(),
            rotation: self.rotation(),
        }
    }

    pub fn points(&mut self) -> Vec<Vec2> {
        self.list(|reader| Some(reader.vector()))
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        // An item takes a byte at least, so a false length cannot ask for much.
        let length = self.below(self.rest.len()) as usize;
        let mut items = Vec::new();
        if items.try_reserve_exact(length).is_err() {
            self.error.get_or_insert(DecodeError::OutOfMemory);
        }
        while items.len() < length && self.error.is_none() {
            match read(self) {
                Some(item) => items.push(item),
                None => self.require(false),
            }
        }
        items
    }
}
