//! Snapshots: all that a later step reads, and nothing of the layout or the word size.
//!
//! After an 8-byte magic, everything is a little-endian 32-bit word. The first word is the format,
//! and the last two are the FNV-1a 64 checksum of all bytes before them. Bodies go by slot and
//! contacts by key, so equal worlds give equal bytes. Bounds, trees and rows are rebuilt.
//!
//! Nothing that is read is trusted, even under a good checksum.

mod bodies;
#[cfg(feature = "compounds")]
mod compounds;
mod contacts;
#[cfg(feature = "joints")]
mod joints;
mod settings;
mod shapes;
mod traits;
mod v1;
mod v2;
mod words;

use super::{Platform, World};
use crate::base::error::SnapshotError::{self, Damaged};
use alloc::vec::Vec;
use words::{Reader, Result, Writer, require};

const MAGIC: &[u8; 8] = b"physlab\0";
const FORMAT: u32 = 2;

impl World {
    /// The world as bytes, from which [`World::load`] makes one that goes on bit for bit. User
    /// values and payloads are left out.
    pub fn save(&self) -> Vec<u8> {
        let mut out = Writer(MAGIC.to_vec());
        out.words(&[FORMAT]);
        v2::write(self, &mut out);
        out.long(checksum(&out.0));
        out.0
    }

    /// Makes a world from what [`World::save`] wrote, in this release or an earlier one, on any
    /// platform. Handles stay valid. A fixed world takes all the memory that its limits name.
    pub fn load(bytes: &[u8], platform: Platform) -> Result<Self> {
        match open(bytes)? {
            (1, contents) => v1::read(contents, platform),
            (FORMAT, contents) => v2::read(contents, platform),
            _ => Err(Damaged),
        }
        .map(|world| *world)
    }

    /// Loads a snapshot of the present format on this world's platform. Firmware that calls only
    /// this links no reader of older formats.
    pub fn load_like(&self, bytes: &[u8]) -> Result<Self> {
        let (format, contents) = open(bytes)?;
        require(format == FORMAT)?;
        v2::read(contents, self.platform).map(|world| *world)
    }
}

/// The format, and what lies between it and the checksum.
fn open(bytes: &[u8]) -> Result<(u32, Reader<'_>)> {
    let unmarked = bytes.strip_prefix(MAGIC);
    let mut input = Reader(unmarked.ok_or(SnapshotError::NotASnapshot)?);
    let format = input.word()?;
    if format > FORMAT {
        return Err(SnapshotError::NewerVersion {
            found: format,
            supported: FORMAT,
        });
    }
    let (contents, sum) = input.0.split_last_chunk().ok_or(Damaged)?;
    require(checksum(&bytes[..bytes.len() - sum.len()]) == u64::from_le_bytes(*sum))?;
    Ok((format, Reader(contents)))
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |sum, &byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}
