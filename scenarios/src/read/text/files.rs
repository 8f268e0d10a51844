//! A scenario's file, and the files that it includes.
//!
//! Their texts lie end to end in one string, so a [`Span`] says which file it is in.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use super::diagnostic::{Diagnostic, Mistake, Span, quote};
use super::parse::parse;
use super::source;
use super::syntax::{Node, Value};
use crate::limits::{FILE_BYTES, INCLUDED_FILES, NESTING};

/// The top-level field that holds the texts of included files.
pub const INCLUDED: &str = "included";

#[derive(Clone, Debug, Default)]
pub struct Files {
    pub text: String,
    /// The scenario's own first, then the others in order of first mention.
    pub all: Vec<File>,
    /// By where an `Include` starts: its file's place in `all`.
    includes: HashMap<u32, usize>,
    /// Where each `Place`, `Include` and call of `random` starts, in order. Their places in this
    /// list seed the draws, which therefore do not change with comments or spacing.
    sites: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct File {
    /// The path that errors show.
    pub label: PathBuf,
    /// Whether the text came from `label` on disk, by an `Include`.
    pub from_disk: bool,
    pub root: Node,
    /// The places in [`Files::all`] of the files that it includes.
    pub includes: Vec<usize>,
    /// The path from the scenario's own folder, with `/` between its parts.
    name: String,
    span: Span,
}

impl Files {
    pub fn load(label: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let label = Path::new(label);
        let name = label.file_name().unwrap_or_default().to_string_lossy();
        let mut loader = Loader::default();
        loader.add(label.into(), name.into(), bytes, false)?;
        loader.files.sites.sort_unstable();
        Ok(loader.files)
    }

    pub fn own_text(&self) -> &str {
        self.all[0].span.of(&self.text)
    }

    /// The root of the file that an `Include` names.
    pub fn included_by(&self, include: &Node) -> Option<&Node> {
        let &place = self.includes.get(&include.span.start)?;
        Some(&self.all[place].root)
    }

    /// How many sites come before this node.
    pub fn site_number(&self, node: &Node) -> u64 {
        self.sites.partition_point(|&site| site < node.span.start) as u64
    }

    /// The file that a span is in, and where that file's text starts.
    pub fn file_of(&self, span: Span) -> (&File, usize) {
        let after = (self.all).partition_point(|file| file.span.start <= span.start);
        let file = &self.all[after - 1];
        (file, file.span.start as usize)
    }

    /// `FILE:LINE:COLUMN`.
    pub fn position(&self, span: Span) -> String {
        let (file, start) = self.file_of(span);
        let before = &self.text[start..span.start as usize];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{line}:{column}", file.label.display())
    }

    pub fn diagnostic(&self, mut mistake: Mistake) -> Diagnostic {
        let (file, start) = self.file_of(mistake.span);
        let Span { start: from, end } = mistake.span;
        mistake.span = Span::new(from as usize - start, end as usize - start);
        let label = file.label.display().to_string();
        Diagnostic::new(&label, file.span.of(&self.text), mistake)
    }

    /// The scenario's own text, with every included file written into it.
    pub fn standalone(&self) -> Cow<'_, str> {
        let own = self.own_text();
        let fields = self.all[0].root.children();
        let Some(last) = (fields.last()).filter(|_| self.all.iter().any(|file| file.from_disk))
        else {
            return own.into();
        };
        let mut map = String::from("{\n");
        for file in &self.all[1..] {
            let text = file.span.of(&self.text);
            let runs = text
                .split('"')
                .map(|rest| rest.len() - rest.trim_start_matches('#').len());
            let fence = "#".repeat(runs.max().unwrap_or(0) + 1);
            let _ = writeln!(map, "        {:?}: r{fence}\"{text}\"{fence},", file.name);
        }
        map.push_str("    }");
        let (span, new) = match self.all[0].root.field(own, INCLUDED) {
            Some(old) => (old.span, map),
            None => (
                Span::at(last.key.start as usize),
                format!("{INCLUDED}: {map},\n    "),
            ),
        };
        [&own[..span.start as usize], &new, &own[span.end as usize..]]
            .concat()
            .into()
    }
}

#[derive(Default)]
struct Loader {
    files: Files,
    /// By name: a file's place in `files.all`.
    places: HashMap<String, usize>,
    /// By name: the texts that files carry in `included`.
    carried: HashMap<String, Box<str>>,
    /// The places of the files that are being loaded, outermost first.
    open: Vec<usize>,
    bytes_from_disk: usize,
}

impl Loader {
    fn add(
        &mut self,
        label: PathBuf,
        name: String,
        bytes: &[u8],
        from_disk: bool,
    ) -> Result<usize, Diagnostic> {
        let shown = label.display().to_string();
        let text = source::decode(&shown, bytes)?;
        let mut root = parse(&text).map_err(|m| Diagnostic::new(&shown, &text, m))?;
        let (place, start) = (self.files.all.len(), self.files.text.len());
        if start > 0 {
            root.shift(start as u32);
        }
        self.files.text.push_str(&text);
        if from_disk || place == 0 {
            self.bytes_from_disk += bytes.len();
        }

        let mut includes = Vec::new();
        for field in root.children() {
            match field.key.of(&self.files.text) {
                INCLUDED => self.carry(&name, field),
                "bodies" | "prefabs" => self.survey(field, &mut includes),
                "name" | "about" => {}
                _ if place == 0 => self.survey(field, &mut includes),
                _ => {}
            }
        }
        self.places.entry(name.clone()).or_insert(place);
        self.files.all.push(File {
            label,
            from_disk,
            root,
            includes: Vec::new(),
            name,
            span: Span::new(start, self.files.text.len()),
        });
        self.open.push(place);
        for (include, argument, path) in includes {
            let found = self.include(place, argument, &path)?;
            self.files.includes.insert(include, found);
            self.files.all[place].includes.push(found);
        }
        self.open.pop();
        Ok(place)
    }

    fn carry(&mut self, carrier: &str, map: &Node) {
        for [name, text] in map.children().as_chunks().0 {
            if let (Value::Text(name), Value::Text(text)) = (&name.value, &text.value) {
                let name = beside(carrier, name);
                self.carried.entry(name).or_insert_with(|| text.clone());
            }
        }
    }

    /// Finds the sites, and for each `Include` its start, its argument's span and its path.
    fn survey(&mut self, node: &Node, includes: &mut Vec<(u32, Span, Box<str>)>) {
        let is_site = match (node.name().of(&self.files.text), &node.value) {
            ("Include", _) => {
                if let [only] = node.children()
                    && let Value::Text(path) = &only.value
                {
                    includes.push((node.span.start, only.span, path.clone()));
                }
                true
            }
            (_, Value::Text(text)) => text.contains("random") && text.contains('('),
            (name, _) => name == "Place",
        };
        if is_site {
            self.files.sites.push(node.span.start);
        }
        for child in node.children() {
            self.survey(child, includes);
        }
    }

    fn include(&mut self, from: usize, span: Span, path: &str) -> Result<usize, Diagnostic> {
        let path = &path.replace('\\', "/");
        let includer = &self.files.all[from];
        let name = beside(&includer.name, path);
        let label = (includer.label.parent().unwrap_or(Path::new(""))).join(path);
        let refuse = |mistake| Err(self.files.diagnostic(mistake));
        let carried = self.carried.get(&name);
        match self.places.get(&name) {
            // A copy of a scenario may be saved under the name of a file that it carries.
            Some(0) if carried.is_some() => drop(self.places.remove(&name)),
            Some(place) if self.open.contains(place) => {
                let message = format!("{} includes itself", quote(&name));
                return refuse(Mistake::new(span, message).hint("files cannot include in a cycle"));
            }
            Some(&place) => return Ok(place),
            None => {}
        }
        if self.open.len() > NESTING {
            let message = format!("files include each other deeper than the limit of {NESTING}");
            return refuse(Mistake::new(span, message));
        } else if self.files.all.len() > INCLUDED_FILES {
            let message = format!("too many included files: the limit is {INCLUDED_FILES}");
            return refuse(Mistake::new(span, message));
        }
        let from_disk = carried.is_none();
        let bytes =
            match carried.map_or_else(|| source::read(&label), |text| Ok(text.as_bytes().into())) {
                Ok(bytes) => bytes,
                Err(error) => {
                    let message = format!("cannot read {}: {error}", label.display());
                    let hint = "an included file is found beside the one that names it";
                    return refuse(Mistake::new(span, message).hint(hint));
                }
            };
        if from_disk && self.bytes_from_disk + bytes.len() > FILE_BYTES {
            let limit = FILE_BYTES >> 20;
            let message = format!("with this file the scenario is past the limit of {limit} MiB");
            return refuse(Mistake::new(span, message));
        }
        self.add(label, name, &bytes, from_disk)
            .map_err(|error| error.via(&format!("included at {}", self.files.position(span))))
    }
}

/// The name of the file at `path`, as seen from the file named `from`.
fn beside(from: &str, path: &str) -> String {
    let joined = Path::new(from).with_file_name("").join(path);
    let mut parts = Vec::new();
    for part in joined.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    (PathBuf::from_iter(parts).to_string_lossy()).replace('\\', "/")
}
