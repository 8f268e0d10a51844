//! Gives a tree of Tiled's JSON the shape that the same file has in XML.

use crate::tree::Element;

/// A map, a tileset, a template, or any part of one.
pub fn reshape(mut element: Element) -> Element {
    for child in std::mem::take(&mut element.children) {
        match child.name.as_str() {
            "properties" => element.children.push(properties(child)),
            "tilesets" => adopt(&mut element, child, "tileset"),
            "objects" => adopt(&mut element, child, "object"),
            "chunks" => adopt(&mut element, child, "chunk"),
            "layers" => element
                .children
                .extend(child.children.into_iter().map(layer)),
            "tiles" => element
                .children
                .extend(child.children.into_iter().map(tile)),
            // Before version 1.2, these lay apart from the tiles.
            "tileproperties" => element
                .children
                .extend(child.children.into_iter().map(|values| {
                    let name = values.name.clone();
                    let mut tile = tile(Element {
                        name,
                        ..Element::default()
                    });
                    tile.children.push(properties(values));
                    tile
                })),
            "polygon" | "polyline" => element.children.push(points(&child)),
            _ => element.children.push(reshape(child)),
        }
    }
    for figure in ["ellipse", "capsule", "point"] {
        if element.flag(figure) {
            element.children.push(Element::named(figure));
        }
    }
    // An empty list is a plain value.
    for figure in ["polygon", "polyline"] {
        if element.remove(figure).is_some() {
            element.children.push(Element::named(figure));
        }
    }
    if element.remove("image").is_some() {
        let mut image = Element::named("image");
        image.set("width", element.text("imagewidth").to_owned());
        image.set("height", element.text("imageheight").to_owned());
        element.children.push(image);
    }
    element
}

fn adopt(parent: &mut Element, list: Element, name: &str) {
    let renamed = |item| Element {
        name: name.to_owned(),
        ..reshape(item)
    };
    parent
        .children
        .extend(list.children.into_iter().map(renamed));
}

fn layer(json: Element) -> Element {
    let mut layer = reshape(json);
    layer.name = layer.remove("type").unwrap_or_default();
    if layer.name != "tilelayer" {
        return layer;
    }
    layer.name = "layer".into();
    let mut data = Element::named("data");
    for key in ["encoding", "compression", "name"] {
        data.set(key, layer.text(key).to_owned());
    }
    data.content = layer.remove("data").unwrap_or_default();
    data.children = layer
        .children
        .extract_if(.., |child| child.name == "chunk")
        .collect();
    for chunk in &mut data.children {
        chunk.content = chunk.remove("data").unwrap_or_default();
    }
    layer.children.push(data);
    layer
}

/// Before version 1.2, a tile's id was its key.
fn tile(json: Element) -> Element {
    let mut tile = reshape(json);
    let key = std::mem::replace(&mut tile.name, "tile".into());
    tile.set("id", key);
    tile
}

fn points(list: &Element) -> Element {
    let point = |point: &Element| format!("{},{} ", point.text("x"), point.text("y"));
    let mut figure = Element::named(&list.name);
    figure.set("points", list.children.iter().map(point).collect());
    figure
}

/// From a list of properties, or from an object of values, as a class is and as all once were.
pub fn properties(json: Element) -> Element {
    let mut all = Element::named("properties");
    let named = |name: String| {
        let mut property = Element::named("property");
        property.set("name", name);
        property
    };
    for (name, value) in json.attributes {
        let mut property = named(name);
        property.set("value", value);
        all.children.push(property);
    }
    for mut child in json.children {
        let (mut property, members) = if child.name.is_empty() {
            let members = child.children.pop();
            (
                Element {
                    name: "property".into(),
                    ..child
                },
                members,
            )
        } else {
            (named(child.name.clone()), Some(child))
        };
        property.children.extend(members.map(properties));
        all.children.push(property);
    }
    all
}
