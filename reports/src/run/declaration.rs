//! What `run.json` says of a declared layout, so that a report needs no reader for its file.

use serde::{Deserialize, Serialize};

/// The arrays of a layout that the user declared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DeclaredLayout {
    /// As in the `layout` column.
    pub name: String,
    /// Every group is in one of them.
    pub arrays: Vec<DeclaredArray>,
    /// Set only in stored runs of an earlier release, whose kernels were slow for mixed declarations.
    pub has_overhead: bool,
}

/// One array of a declared layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DeclaredArray {
    /// The names of its groups, in order.
    pub groups: Vec<String>,
    /// The bodies in a block; `None` is all of them.
    pub block: Option<u32>,
}
