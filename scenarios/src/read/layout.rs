//! Files that declare a layout.

use std::path::Path;

use physlab_engine::{Block, Declaration, DeclarationError, FieldGroup, Layout};

use super::text::context::Context;
use super::text::diagnostic::{Checked, Diagnostic, Mistake, quote};
use super::text::files::Files;
use super::text::parse::parse;
use super::text::syntax::Value;
use super::text::values::Item;
use super::text::{size, source};

const KEYWORD: &str = "Layout";

/// A file of the form `Layout(arrays: […])`, which `docs/layouts.md` describes.
#[derive(Clone, Debug)]
pub struct LayoutFile {
    name: String,
    text: String,
    declaration: Declaration,
}

impl LayoutFile {
    /// Reads and checks a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let (label, bytes) = source::open(path)?;
        Self::parse(&label, &bytes)
    }

    /// Takes the encodings that a scenario may have. `label` is the file's path: errors show it,
    /// and its stem names the layout.
    pub fn parse(label: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let stem = Path::new(label).file_stem().unwrap_or_default();
        let name = stem.to_string_lossy().into_owned();
        let files = Files::load(label, bytes)?;
        let context = Context::new(&files);
        let declaration = declaration(&context).map_err(|mistake| context.diagnostic(mistake))?;
        if Layout::ALL.iter().any(|layout| layout.name() == name) {
            let message = format!("{} is a built-in layout: rename the file", quote(&name));
            return Err(Diagnostic::unplaced(label, message));
        }
        Ok(Self {
            name,
            text: files.own_text().to_owned(),
            declaration,
        })
    }

    /// Whether a file is sound RON that starts with `Layout`, and so is not meant as a scenario.
    pub fn is_at(path: &Path) -> bool {
        let text = source::read(path).ok();
        let text = text.and_then(|bytes| source::decode("", &bytes).ok());
        text.filter(|text| text.contains(KEYWORD))
            .is_some_and(|text| parse(&text).is_ok_and(|root| root.name().of(&text) == KEYWORD))
    }

    /// The file's stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The source as UTF-8, with no byte-order mark, and a line feed at the end of every line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The arrays that it declares.
    pub fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    /// The layout. Its name and declaration, about 100 bytes, are never freed.
    pub fn leak(&self) -> Layout {
        let declaration = Box::leak(Box::new(self.declaration));
        Layout::declared(self.name.clone().leak(), declaration)
    }
}

fn declaration(context: &Context) -> Checked<Declaration> {
    let root = Item::top(&context.files.all[0].root, KEYWORD, context);
    size::check([root])?;
    let arrays = root.record(KEYWORD, &["arrays"])?.need("arrays")?.list()?;
    arrays.into_iter().try_fold(Declaration::new(), add_array)
}

fn add_array(before: Declaration, array: Item) -> Checked<Declaration> {
    let fields = array.record("Array", &["groups", "block"])?;
    let block = fields.optional("block", block)?.unwrap_or(Block::Bodies(1));
    let names: Vec<&str> = FieldGroup::ALL.iter().map(|group| group.name()).collect();
    let (list, mut groups) = (fields.need("groups")?, Vec::new());
    let mut outcome = Err(list.mistake(DeclarationError::NoGroups.to_string()));
    // One by one, so that a mistake is shown at the group that makes it.
    for item in list.list()? {
        groups.push(item.keyword("group", &names, FieldGroup::ALL)?);
        let declared = before.with_array(&groups, block);
        outcome = Ok(declared.map_err(|error| item.mistake(error.to_string()))?);
    }
    outcome
}

fn block(item: Item) -> Checked<Block> {
    let Value::Number(number) = item.node.value else {
        return match item.node.value {
            Value::Form { .. } => item.keyword("block", &["All"], &[Block::All]),
            _ => Err(bad_block(item)),
        };
    };
    let block = Block::Bodies(number as u32);
    let is_valid = Declaration::new()
        .with_array(FieldGroup::ALL, block)
        .is_ok();
    (is_valid && number.fract() == 0.0)
        .then_some(block)
        .ok_or_else(|| bad_block(item))
}

fn bad_block(item: Item) -> Mistake {
    let most = super::text::values::grouped(Block::MOST_BODIES);
    item.must_be(&format!("1, a multiple of 8 up to {most}, or `All`"))
}
