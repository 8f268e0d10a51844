//! The cells of a tile layer, in each way that Tiled stores them.

use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::error::Problem;
use crate::limits::Tally;
use crate::map::grid::Grid;
use crate::map::model::{Cell, Gid};
use crate::tree::Element;

/// Those that are not empty. `tally` counts all.
pub fn cells(layer: &Element, grid: &Grid, tally: &mut Tally) -> Result<Vec<Cell>, Problem> {
    let mut cells = Vec::new();
    let Some(data) = layer.child("data") else {
        return Ok(cells);
    };
    let mut blocks: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
    if blocks.is_empty() && !data.content.trim().is_empty() {
        blocks.push((layer, data));
    }
    for (frame, holder) in blocks {
        let (left, top) = (
            frame.whole("x")?.unwrap_or(0),
            frame.whole("y")?.unwrap_or(0),
        );
        let width = frame.count("width")?.unwrap_or(grid.columns as u32) as usize;
        let height = frame.count("height")?.unwrap_or(grid.rows as u32) as usize;
        tally.add(width.saturating_mul(height))?;
        let gids = decode(data, &holder.content, width * height)?
            .into_iter()
            .enumerate();
        cells.extend(
            gids.filter(|(_, gid)| gid.number() != 0)
                .map(|(index, gid)| Cell {
                    row: top + (index / width) as i32,
                    column: left + (index % width) as i32,
                    gid,
                }),
        );
    }
    Ok(cells)
}

/// Some writers give a flipped tile's number as a negative one.
pub fn gid(text: &str) -> Option<Gid> {
    let number: i64 = text.trim().parse().ok()?;
    (i64::from(i32::MIN)..=u32::MAX.into())
        .contains(&number)
        .then_some(Gid(number as u32))
}

fn decode(data: &Element, text: &str, count: usize) -> Result<Vec<Gid>, Problem> {
    let damaged =
        |why: &dyn Display| data.malformed(format!("a layer's tile data is damaged ({why})"));
    let gids: Vec<Gid> = match (data.text("encoding"), data.text("compression")) {
        ("" | "csv", _) => {
            let gids = text.trim().split_terminator(',').take(count + 1).map(gid);
            gids.collect::<Option<_>>()
                .ok_or_else(|| damaged(&"it has something that is no tile's number"))?
        }
        ("base64", compression @ ("" | "zlib" | "gzip" | "zstd")) => {
            let letters: String = text.split_ascii_whitespace().collect();
            let packed = base64::prelude::BASE64_STANDARD
                .decode(letters)
                .map_err(|error| damaged(&error))?;
            let unpacked: Box<dyn Read> = match compression {
                "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(GzDecoder::new(&packed[..])),
                "zstd" => {
                    Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?)
                }
                _ => Box::new(&packed[..]),
            };
            let mut bytes = Vec::new();
            let mut enough = unpacked.take(4 * (count as u64 + 1));
            enough
                .read_to_end(&mut bytes)
                .map_err(|error| damaged(&error))?;
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|four| Gid(u32::from_le_bytes(*four)))
                .collect()
        }
        (encoding, compression) => {
            let name = format!("{encoding} {compression}");
            return Err(Problem::LayerFormat(name.trim().escape_debug().to_string()));
        }
    };
    if gids.len() != count {
        return Err(damaged(&format_args!("it should have {count} tiles")));
    }
    Ok(gids)
}
