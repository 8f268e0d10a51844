//! The layouts that users declare in files.
//!
//! A [`Layout`] borrows its declaration for good, so its file is kept as long: a run saves the text,
//! and `ab` sends it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use physlab_engine::Layout;
use physlab_scenarios::LayoutFile;
use serde::{Deserialize, Serialize};

use super::Case;
use crate::base::error::Error;

static KNOWN: Mutex<Vec<(Layout, Arc<LayoutFile>)>> = Mutex::new(Vec::new());

/// The file's layout, which `--layout` knows by name from now on.
pub fn add(file: LayoutFile) -> Result<Layout, String> {
    let name = file.name();
    let mut taken = Layout::ALL
        .iter()
        .map(|layout| layout.name())
        .chain(["all"]);
    if taken.any(|word| word.eq_ignore_ascii_case(name.trim())) {
        return Err(format!(
            "`{name}` already has a meaning in --layout: rename the file"
        ));
    }
    if name.contains('=') {
        return Err(
            "in a case's id, a name with `=` would read as an axis: rename the file".to_owned(),
        );
    }
    let layout = file.leak();
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.push((layout, Arc::new(file)));
    Ok(layout)
}

fn find(is_wanted: impl Fn(&Layout) -> bool) -> Option<(Layout, Arc<LayoutFile>)> {
    let known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.iter().rfind(|(layout, _)| is_wanted(layout)).cloned()
}

pub fn named(name: &str) -> Option<Layout> {
    find(|layout| layout.name() == name).map(|(layout, _)| layout)
}

/// A layout's file, on its way to a run's folder or to another process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutText {
    pub name: String,
    pub text: String,
}

impl LayoutText {
    /// Does in this process what [`add`] did in the sender.
    pub fn declare(self) -> Result<Layout, String> {
        let file = LayoutFile::parse(&format!("{}.ron", self.name), self.text.as_bytes());
        add(file.map_err(|mistake| mistake.to_string())?)
    }
}

impl Case {
    /// The file that declares its layout, unless that is a built-in.
    pub fn layout_text(&self) -> Option<LayoutText> {
        let (_, file) = find(|layout| Some(*layout) == self.axes.layout)?;
        Some(LayoutText {
            name: file.name().to_owned(),
            text: file.text().to_owned(),
        })
    }
}

/// Two layouts of one name would have one id, and only the first would run.
pub(super) fn refuse_shared_names<'a>(
    layouts: impl Iterator<Item = &'a Layout>,
) -> Result<(), Error> {
    let mut seen = HashMap::new();
    for layout in layouts {
        if seen
            .insert(layout.name(), layout)
            .is_some_and(|other| other != layout)
        {
            return Err(Error::Usage(format!(
                "two different layouts are called `{}`: rename one of the files",
                layout.name()
            )));
        }
    }
    Ok(())
}
