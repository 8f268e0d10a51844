//! What a guest adds to the project of an image.

use std::path::Path;
use std::{fs, io};

use super::Recipe;
use crate::arch::Architecture;
use crate::guest::CompiledGuest;

pub(super) const SCRIPT: &str = "guest.x";
const BINDINGS: &str = "box2d.rs";

/// Its name holds its hash, so the script differs whenever it does.
fn object_name(guest: &CompiledGuest) -> String {
    let name = guest.build.path.file_name().unwrap_or_default();
    format!("guest-{}", name.display())
}

/// Adds to the texts of the project's own files.
pub(super) fn extend(recipe: &Recipe, guest: &CompiledGuest, files: &mut Vec<(&str, String)>) {
    let (package, folder, create) = match guest.bindings {
        Some(_) => (
            "physlab-peers",
            "peers",
            include_str!("../../template/box2d.rs.in"),
        ),
        None => (
            "physlab-abi",
            "include",
            include_str!("../../template/linked.rs.in"),
        ),
    };
    let guard = match Architecture::of_rust_target(&recipe.rust_target) {
        Architecture::RiscV if recipe.stand_in.is_some() => {
            include_str!("../../template/guard.rs.in")
        }
        Architecture::RiscV | Architecture::CortexM => "fn guard_stack() {}\n",
    };
    let dependency = |package, folder| {
        format!(
            "\n[dependencies.{package}]\npath = \"sources/{folder}\"\ndefault-features = false\n"
        )
    };
    for (path, text) in files.iter_mut() {
        *text += &match *path {
            "Cargo.toml" => {
                dependency(package, folder) + &dependency("physlab-scenarios", "scenarios")
            }
            ".cargo/config.toml" => {
                format!("[env]\nBOX2D_BINDINGS = {{ value = \"{BINDINGS}\", relative = true }}\n")
            }
            "src/main.rs" => {
                format!(
                    "\nuse physlab_scenarios::{{Engine, EngineError, Program}};\n\n{create}\n{guard}"
                )
            }
            _ => continue,
        };
    }
    let constants = if recipe.instruction_bus_offset == 0 {
        "FLASH"
    } else {
        "CONSTANTS"
    };
    let script = include_str!("../../template/guest.x")
        .replace("{object}", &object_name(guest))
        .replace("{constants}", constants)
        .replace("{data}", &guest.data_bytes.to_string());
    files.push((SCRIPT, script));
    files.extend(guest.bindings.clone().map(|text| (BINDINGS, text)));
}

/// Copies in what the script links, in place of any earlier guest.
pub(super) fn copy_objects(guest: &CompiledGuest, project: &Path) -> io::Result<()> {
    for entry in fs::read_dir(project)? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "o") {
            fs::remove_file(path)?;
        }
    }
    fs::write(
        project.join(object_name(guest)),
        fs::read(&guest.build.path)?,
    )?;
    fs::write(project.join("libgcc.a"), fs::read(&guest.libgcc)?)
}
