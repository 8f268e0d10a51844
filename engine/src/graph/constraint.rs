//! What the graph needs to know of contacts and of joints.

use super::schedule::Schedule;
use crate::base::rows::{Length, Rows};
use crate::bodies::{Bodies, Place};
use alloc::vec::Vec;
use core::ops::Range;

/// For rows whose bodies sleep, or cannot move.
pub(crate) const IDLE_BUCKET: usize = 0;
pub(crate) const SENSOR_BUCKET: usize = 1;
pub(crate) const OVERFLOW_BUCKET: usize = 2;
/// From here on, each zone has a bucket for each colour and each kind that may have it.
pub(crate) const FIRST_ZONE_BUCKET: usize = 3;

/// The pools and the schedule, with a scratch list that has room for every row.
type Parts<'a, L, K> = (&'a mut [Rows<L>], &'a mut Schedule<K>, &'a mut Vec<u64>);

pub(crate) trait Constraints {
    /// What the rows of one block have in common.
    type Kind: Copy + PartialEq;
    type Length: Length;
    const COLOURS: Range<u8>;
    /// The field of a row that names its constraint.
    const ID: usize;

    /// The kinds that may have a colour.
    fn kinds(colour: u8) -> impl Iterator<Item = Self::Kind>;
    fn bucket(zone: usize, colour: u8, kind: Self::Kind) -> usize;
    /// The sides whose bodies it moves.
    fn moved_sides(kind: Self::Kind) -> Range<usize>;

    fn pools(&self) -> &[Rows<Self::Length>];
    fn pool_of(kind: Self::Kind) -> usize;
    fn parts(&mut self) -> Parts<'_, Self::Length, Self::Kind>;
    fn schedule(&self) -> &Schedule<Self::Kind>;
    fn count(&self) -> usize;

    /// Its row, kind and colour.
    fn locate(&self, id: u32) -> (u32, Self::Kind, u8);
    fn places(&self, bodies: &Bodies, id: u32) -> [Place; 2];
    /// The order of the overflow, which must be the same in a loaded snapshot, and the way back from it.
    fn key(&self, id: u32) -> u64;
    fn find(&self, key: u64) -> Option<u32>;
    fn move_row(&mut self, id: u32, bucket: usize);
}
