//! Checks what the `tiled` crate takes on trust. It recurses as deep as a file nests, allocates
//! whatever a count says, inflates data without bound, and indexes past a layer that is too short.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use quick_xml::events::{BytesStart, Event};

use crate::error::Problem;
use crate::files;
use crate::limits::{self, Tally};

/// `tiled` keeps an infinite layer in chunks of this many cells each way.
const CHUNK_SIDE: usize = 16;
/// Keeps `tiled`'s sums of sizes and positions within 32 bits.
const LARGEST_NUMBER: i64 = 1 << 28;

/// The counts run on from a map through its tilesets and templates.
pub struct Preflight {
    bytes: Tally,
    cells: Tally,
    tiles: Tally,
    tilesets: Tally,
}

/// What the enclosing elements say of the tile data that comes next.
#[derive(Default)]
struct Layer {
    infinite: bool,
    cells: usize,
    encoding: String,
    compression: String,
}

impl Preflight {
    pub fn new() -> Self {
        Self {
            bytes: Tally::new(limits::BYTES),
            cells: Tally::new(limits::CELLS),
            tiles: Tally::new(limits::TILES),
            tilesets: Tally::new(limits::TILESETS),
        }
    }

    /// Returns the text, less the colour properties that are not set, which `tiled` refuses.
    pub fn check(&mut self, path: &Path, text: String, is_map: bool) -> Result<String, Problem> {
        self.bytes.add(text.len())?;
        let mut reader = quick_xml::Reader::from_str(&text);
        let mut unset = Vec::new();
        self.walk(&mut reader, path, is_map, &mut unset)
            .map_err(|problem| match problem {
                Problem::Malformed(_) if !text.trim_end().ends_with('>') => Problem::CutOff,
                Problem::Malformed(why) => {
                    let before = text.bytes().take(reader.buffer_position());
                    let line = 1 + before.filter(|byte| *byte == b'\n').count();
                    Problem::Malformed(format!("line {line}: {why}"))
                }
                other => other,
            })?;
        let starts = [0].into_iter().chain(unset.iter().map(|range| range.end));
        let ends = unset.iter().map(|range| range.start).chain([text.len()]);
        Ok(starts
            .zip(ends)
            .map(|(start, end)| &text[start..end])
            .collect())
    }

    fn walk(
        &mut self,
        reader: &mut quick_xml::Reader<&[u8]>,
        path: &Path,
        is_map: bool,
        unset: &mut Vec<Range<usize>>,
    ) -> Result<(), Problem> {
        let (mut depth, mut layer) = (0, Layer::default());
        loop {
            let (element, is_empty) = match reader.read_event().map_err(xml_problem)? {
                Event::Start(element) => (element, false),
                Event::Empty(element) => (element, true),
                Event::End(_) if depth <= 1 => return Ok(()),
                Event::End(_) => {
                    depth -= 1;
                    continue;
                }
                Event::Eof => return Err(Problem::CutOff),
                _ => continue,
            };
            let name = element.local_name();
            match name.as_ref() {
                b"map" if depth == 0 => layer.infinite = attribute(&element, "infinite")? == "1",
                b"tileset" | b"template" if depth == 0 && is_map => return Err(Problem::NotAMap),
                _ if depth == 0 && is_map => return Err(Problem::OtherFormat),
                b"tileset" => self.tileset(&element, is_map)?,
                b"object" => self.object(&element, path)?,
                b"layer" if !layer.infinite => self.cells(&element, &mut layer, 1)?,
                b"chunk" => self.cells(&element, &mut layer, CHUNK_SIDE)?,
                b"data" => {
                    layer.encoding = attribute(&element, "encoding")?;
                    layer.compression = attribute(&element, "compression")?;
                }
                b"property" if is_empty && is_unset_colour(&element)? => {
                    let end = reader.buffer_position();
                    unset.push(end - element.len() - "</>".len()..end);
                }
                _ => {}
            }
            let holder: &[u8] = if layer.infinite { b"chunk" } else { b"data" };
            if name.as_ref() == holder && layer.cells > 0 {
                let data = match is_empty {
                    true => Default::default(),
                    false => reader.read_text(element.name()).map_err(xml_problem)?,
                };
                check_data(&data, &layer)?;
                layer.cells = 0;
            } else if !is_empty {
                depth += 1;
                limits::check(depth, &limits::NESTING)?;
            } else if depth == 0 {
                return Ok(());
            }
        }
    }

    fn tileset(&mut self, element: &BytesStart, in_map: bool) -> Result<(), Problem> {
        self.tilesets.add(usize::from(in_map))?;
        for size in ["tilewidth", "spacing", "margin"] {
            number(element, size)?;
        }
        self.tiles.add(size(element, "tilecount")?)
    }

    /// An object gets its own copy of its template.
    fn object(&mut self, element: &BytesStart, path: &Path) -> Result<(), Problem> {
        let template = attribute(element, "template")?;
        if template.is_empty() {
            return Ok(());
        }
        // One that is missing is reported when it is opened.
        let folder = path.parent().unwrap_or(path);
        self.bytes
            .add(files::size(&folder.join(template)).unwrap_or(0))
    }

    /// Counts a layer or a chunk, which takes memory in squares of `side` cells.
    fn cells(
        &mut self,
        element: &BytesStart,
        layer: &mut Layer,
        side: usize,
    ) -> Result<(), Problem> {
        number(element, "x")?;
        number(element, "y")?;
        let (width, height) = (size(element, "width")?, size(element, "height")?);
        layer.cells = width.saturating_mul(height);
        let [width, height] = [width, height].map(|cells| cells.max(1).next_multiple_of(side));
        self.cells.add(width.saturating_mul(height))?;
        if layer.cells == 0 {
            return Err(Problem::Malformed(
                "a tile layer has no width or no height".into(),
            ));
        }
        Ok(())
    }
}

fn check_data(data: &str, layer: &Layer) -> Result<(), Problem> {
    let damaged = |why: &dyn std::fmt::Display| {
        Problem::Malformed(format!("a layer's tile data is damaged ({why})"))
    };
    let found = match (layer.encoding.as_str(), layer.compression.as_str()) {
        ("csv", "") => data.split(',').count(),
        ("base64", compression @ ("" | "zlib" | "gzip")) => {
            let decoded = base64::prelude::BASE64_STANDARD.decode(data.trim());
            let bytes = decoded.map_err(|error| damaged(&error))?;
            let tiles: Box<dyn Read> = match compression {
                "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
                "gzip" => Box::new(GzDecoder::new(&bytes[..])),
                _ => Box::new(&bytes[..]),
            };
            let mut enough = tiles.take(4 * (layer.cells as u64 + 1));
            let length = io::copy(&mut enough, &mut io::sink()).map_err(|error| damaged(&error))?;
            length as usize / 4
        }
        ("", _) => return Err(Problem::LayerFormat("XML".into())),
        (encoding, compression) => {
            let name = format!("{encoding} {compression}");
            return Err(Problem::LayerFormat(name.trim().escape_debug().to_string()));
        }
    };
    if found != layer.cells || (layer.encoding == "csv" && data.contains('<')) {
        return Err(damaged(&format_args!(
            "it should have {} tiles",
            layer.cells
        )));
    }
    Ok(())
}

fn is_unset_colour(property: &BytesStart) -> Result<bool, Problem> {
    Ok(attribute(property, "type")? == "color" && attribute(property, "value")?.is_empty())
}

/// Empty if it is missing. Of two with one name, `tiled` takes the last, so that is an error here.
fn attribute(element: &BytesStart, name: &str) -> Result<String, Problem> {
    let mut found = None;
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| xml_problem(error.into()))?;
        if attribute.key.local_name().as_ref() == name.as_bytes() {
            let value = attribute.unescape_value().map_err(xml_problem)?;
            if found.replace(value.into_owned()).is_some() {
                return Err(Problem::Malformed(format!("`{name}` is given twice")));
            }
        }
    }
    Ok(found.unwrap_or_default())
}

fn number(element: &BytesStart, name: &str) -> Result<i64, Problem> {
    let text = attribute(element, name)?;
    let number = if text.is_empty() {
        Ok(0)
    } else {
        text.parse::<i64>()
    };
    let valid = number
        .ok()
        .filter(|number| (-LARGEST_NUMBER..=LARGEST_NUMBER).contains(number));
    let why = || format!("`{name}` is {text:?}, and not a whole number within ±{LARGEST_NUMBER}");
    valid.ok_or_else(|| Problem::Malformed(why()))
}

fn size(element: &BytesStart, name: &str) -> Result<usize, Problem> {
    let negative = |_| Problem::Malformed(format!("`{name}` is negative"));
    number(element, name)?.try_into().map_err(negative)
}

fn xml_problem(error: quick_xml::Error) -> Problem {
    match error {
        quick_xml::Error::UnexpectedEof(_) => Problem::CutOff,
        other => Problem::Malformed(other.to_string()),
    }
}
