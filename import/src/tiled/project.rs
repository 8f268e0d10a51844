//! Classes and enums. A map holds only the values that differ from theirs, which are in its project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::json;
use crate::error::{Error, Problem};
use crate::files;
use crate::limits::{self, Tally};
use crate::map::model::Properties;
use crate::tree::{self, Element, Syntax};

/// Where Tiled kept classes before it had projects.
const OBJECT_TYPES: &str = "objecttypes.xml";

#[derive(Default)]
pub struct Project {
    /// The name of the file that it was read from.
    pub name: Option<String>,
    /// The members of each class, as `<properties>`.
    classes: HashMap<String, Element>,
    /// The values of each enum that is stored as a number.
    enums: HashMap<String, Vec<String>>,
    /// The enum of each member that has one, since JSON does not name it beside the value.
    members: HashMap<String, String>,
}

impl Project {
    /// The one in the map's folder, or else in the nearest folder above it that has one.
    pub fn find(map: &Path, bytes: &mut Tally) -> Result<Self, Error> {
        let mut project = Self::default();
        let map = map.canonicalize().unwrap_or_default();
        if let Some(path) = map.ancestors().skip(1).find_map(in_folder) {
            project.name = path
                .file_name()
                .map(|name| name.to_string_lossy().into_owned());
            let older = project.add(&path, bytes)?;
            // Every project once named such a file, whether or not there was one.
            if let Some(older) = older.filter(|older| older.is_file()) {
                project.add(&older, bytes)?;
            }
        }
        Ok(project)
    }

    /// Returns the file of object types that it names.
    fn add(&mut self, path: &Path, bytes: &mut Tally) -> Result<Option<PathBuf>, Error> {
        let fail = |problem| Error::new(path, problem);
        let text = files::read(path).map_err(fail)?;
        bytes.add(text.len()).map_err(fail)?;
        let (root, syntax) = tree::parse(&text).map_err(fail)?;
        let older = root
            .get("objectTypesFile")
            .map(|name| path.with_file_name(name));
        for child in root.children {
            match child.name.as_str() {
                "propertyTypes" => child
                    .children
                    .into_iter()
                    .for_each(|it| self.define(it, syntax)),
                "objecttype" | "" => self.define(child, syntax),
                _ => {}
            }
        }
        Ok(older)
    }

    fn define(&mut self, mut definition: Element, syntax: Syntax) {
        let name = definition.text("name").to_owned();
        if definition.text("type") == "enum" {
            if definition.text("storageType") == "int" && !definition.flag("valuesAsFlags") {
                self.enums
                    .insert(name, definition.list("values").map(String::from).collect());
            }
            return;
        }
        let members = match syntax {
            Syntax::Xml => definition,
            Syntax::Json => json::properties(definition.children.pop().unwrap_or_default()),
        };
        for member in members
            .children
            .iter()
            .filter(|member| member.child("properties").is_none())
        {
            let named = (member.text("name").to_owned(), type_of(member).to_owned());
            self.members
                .extend(Some(named).filter(|(_, kind)| !kind.is_empty()));
        }
        self.classes.insert(name, members);
    }

    /// The default members of a class. They are counted in `bytes`, since each user gets a copy.
    pub fn defaults(
        &self,
        class: &str,
        depth: usize,
        bytes: &mut Tally,
    ) -> Result<Properties, Problem> {
        let Some(members) = self.classes.get(class) else {
            return Ok(Properties::new());
        };
        let mut defaults = self.properties(members, &Properties::new(), depth + 1, bytes)?;
        defaults.retain(|_, value| !value.is_empty());
        Ok(defaults)
    }

    /// The values of a `<properties>`, with the members of a class in its place. `outer` has the
    /// defaults of its owner's class, which win over a member's own. `depth` counts those owners.
    pub fn properties(
        &self,
        list: &Element,
        outer: &Properties,
        depth: usize,
        bytes: &mut Tally,
    ) -> Result<Properties, Problem> {
        limits::check(depth, &limits::NESTING)?;
        let (mut members, mut own) = (Properties::new(), Properties::new());
        for property in list.all("property") {
            let name = property.text("name");
            let value = property
                .get("value")
                .or(property.get("default"))
                .unwrap_or(&property.content);
            if depth > 0 {
                bytes.add(r#"<property name="" value=""/>"#.len() + name.len() + value.len())?;
            }
            if property.text("type") == "color" && value.is_empty() {
                continue;
            }
            if property.text("type") != "class" && !property.has("properties") {
                own.insert(name.to_owned(), self.value(property, value, depth));
                continue;
            }
            let mut inner = self.defaults(type_of(property), depth, bytes)?;
            for (name, value) in &mut inner {
                if let Some(nearer) = outer.get(name) {
                    bytes.add(nearer.len())?;
                    value.clone_from(nearer);
                }
            }
            if let Some(list) = property.child("properties") {
                inner.extend(self.properties(list, &inner, depth + 1, bytes)?);
            }
            // Games in Rust save an enum as a class with this member, and a flag as one with none.
            match inner.remove(":variant") {
                None if !inner.is_empty() => {}
                variant => drop(own.insert(name.to_owned(), variant.unwrap_or("true".into()))),
            }
            members.extend(inner);
        }
        members.extend(own);
        Ok(members)
    }

    fn value(&self, property: &Element, value: &str, depth: usize) -> String {
        let of_member = self
            .members
            .get(property.text("name"))
            .filter(|_| depth > 0);
        let kind = match type_of(property) {
            "" => of_member.map_or("", String::as_str),
            kind => kind,
        };
        let variant = || self.enums.get(kind)?.get(value.parse::<usize>().ok()?);
        match property.text("type") {
            // The number of an object is no quantity, and a file that is not set is no flag.
            kind @ ("object" | "file" | "list") => kind.to_owned(),
            _ => variant().map_or(value, String::as_str).to_owned(),
        }
    }
}

/// A project spells it in another way than a map does.
fn type_of(property: &Element) -> &str {
    property
        .get("propertytype")
        .unwrap_or(property.text("propertyType"))
}

fn in_folder(folder: &Path) -> Option<PathBuf> {
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let projects = paths.filter(|path| path.extension().is_some_and(|it| it == "tiled-project"));
    (projects.min()).or(Some(folder.join(OBJECT_TYPES)).filter(|path| path.is_file()))
}
