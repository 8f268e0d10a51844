//! XML. No entity that a file defines is expanded, and no DTD is fetched.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::Element;
use crate::error::Problem;
use crate::limits::{self, Tally};

pub fn parse(text: &str) -> Result<Element, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut elements = Tally::new(limits::ELEMENTS);
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = reader.buffer_position() as usize;
        line += (text.as_bytes()[counted..position].iter())
            .filter(|byte| **byte == b'\n')
            .count();
        counted = position;
        let malformed = |error: quick_xml::Error| match text.trim_end().ends_with('>') {
            true => Problem::Malformed(format!("line {line}: {error}")),
            false => Problem::CutOff,
        };
        match (reader.read_event().map_err(malformed)?, open.last_mut()) {
            (Event::Start(start), _) => {
                let element = element(&start, line).map_err(malformed)?;
                element.check_attributes()?;
                open.push(element);
                limits::check(open.len(), &limits::NESTING)?;
            }
            (Event::Text(text), Some(parent)) => parent.content += &text,
            (Event::CData(text), Some(parent)) => parent.content += &text,
            (Event::GeneralRef(entity), Some(parent)) => {
                parent
                    .content
                    .extend(entity.resolve_char_ref().map_err(malformed)?);
            }
            (Event::End(_), _) => {
                let element = open.pop().unwrap_or_default();
                match open.last_mut() {
                    None => return Ok(element),
                    // Tiled's oldest layers have an element for each cell, too many to keep.
                    Some(data)
                        if element.name == "tile" && matches!(&*data.name, "data" | "chunk") =>
                    {
                        data.content
                            .extend([element.get("gid").unwrap_or("0"), ","]);
                    }
                    Some(parent) => {
                        elements.add(1)?;
                        parent.children.push(element);
                    }
                }
            }
            (Event::Eof, _) => return Err(Problem::CutOff),
            _ => {}
        }
    }
}

fn element(start: &BytesStart, line: usize) -> Result<Element, quick_xml::Error> {
    let mut element = Element::named(start.local_name().as_ref());
    element.line = Some(line);
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element.set(attribute.key.as_ref(), value.into_owned());
    }
    Ok(element)
}
