//! Numbers as the words of a snapshot.

use crate::base::error::SnapshotError::{self, Damaged};
use crate::base::math::Vec2;
use alloc::vec::Vec;

pub(super) type Result<T> = core::result::Result<T, SnapshotError>;

pub(super) fn require(holds: bool) -> Result<()> {
    holds.then_some(()).ok_or(Damaged)
}

pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn words(&mut self, words: &[u32]) {
        for word in words {
            self.0.extend_from_slice(&word.to_le_bytes());
        }
    }

    pub fn numbers(&mut self, numbers: &[f32]) {
        for number in numbers {
            self.words(&[number.to_bits()]);
        }
    }

    pub fn long(&mut self, long: u64) {
        self.words(&[long as u32, (long >> 32) as u32]);
    }

    pub fn choice<T: PartialEq>(&mut self, options: &[T], chosen: T) {
        let before = options.iter().take_while(|&option| *option != chosen);
        self.words(&[before.count() as u32]);
    }
}

/// What is still to be read.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn word(&mut self) -> Result<u32> {
        let (word, rest) = self.0.split_first_chunk().ok_or(Damaged)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*word))
    }

    pub fn long(&mut self) -> Result<u64> {
        Ok(u64::from(self.word()?) | u64::from(self.word()?) << 32)
    }

    pub fn number(&mut self) -> Result<f32> {
        self.word().map(f32::from_bits)
    }

    pub fn fill(&mut self, numbers: &mut [f32]) -> Result<()> {
        for number in numbers {
            *number = self.number()?;
        }
        Ok(())
    }

    /// Up to four numbers, with zeros after them.
    pub fn numbers(&mut self, count: usize) -> Result<[f32; 4]> {
        let mut numbers = [0.0; 4];
        self.fill(&mut numbers[..count]).map(|()| numbers)
    }

    pub fn vector(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.number()?, self.number()?))
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.word()?.try_into().map_err(|_| Damaged)
    }

    pub fn choice<T: Copy>(&mut self, options: &[T]) -> Result<T> {
        options.get(self.word()? as usize).copied().ok_or(Damaged)
    }

    pub fn flag(&mut self) -> Result<bool> {
        self.choice(&[false, true])
    }

    /// A count of items that take a word or more each, so that a false one cannot claim memory.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.word()? as usize;
        require(count <= self.0.len() / 4).map(|()| count)
    }

    /// Takes the next `words` words, to be read apart.
    pub fn take(&mut self, words: usize) -> Result<Self> {
        let bytes = words.checked_mul(4).ok_or(Damaged)?;
        let (taken, rest) = self.0.split_at_checked(bytes).ok_or(Damaged)?;
        self.0 = rest;
        Ok(Self(taken))
    }
}
