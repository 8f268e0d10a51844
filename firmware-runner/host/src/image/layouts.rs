//! A layout as the Rust expression that makes it.

use physlab_engine::Layout;

pub(super) fn expression(layout: Layout) -> String {
    let name = layout.name();
    let is_built_in = Layout::ALL.iter().any(|built_in| built_in.name() == name);
    let Some(declaration) = layout.declaration().filter(|_| !is_built_in) else {
        return format!("Layout::{}", name.to_uppercase().replace('-', "_"));
    };
    let array = |(groups, block): (&[_], _)| {
        let groups: Vec<_> = groups
            .iter()
            .map(|it| format!("FieldGroup::{it:?}"))
            .collect();
        format!("(&[{}], Block::{block:?})", groups.join(", "))
    };
    let arrays: Vec<_> = declaration.arrays().map(array).collect();
    format!(
        "physlab_firmware::declared_layout!({name:?}, {})",
        arrays.join(", ")
    )
}
