//! The cargo project of an image, made from sources that this program carries.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use super::{Recipe, guest, layouts};
use crate::arch::Architecture;
use crate::error::DeviceError;

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
const LOCK_FILE: &str = include_str!(concat!(env!("OUT_DIR"), "/lock"));

/// Identifies the engine, the player and the protocol. An image reports it when it starts.
pub(crate) static SOURCES_HASH: LazyLock<u64> =
    LazyLock::new(|| fingerprint(SOURCES.iter().flat_map(|&(path, text)| [path, text])));

/// A hash of several texts.
pub(super) fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    checksum(texts.into_iter().flat_map(|text| text.bytes().chain([0])))
}

/// FNV-1a, which unlike the standard hasher is the same under every compiler.
pub(super) fn checksum(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn main_file(recipe: &Recipe, runtime: &str) -> String {
    let layouts = recipe.layouts.iter().copied();
    let layouts: Vec<_> = layouts.map(layouts::expression).collect();
    let counter = recipe.setup.and_then(|setup| setup.counter());
    let options = counter.map(|read| format!("\n        .with_counter({read})"));
    let setup = recipe.setup.map(|setup| setup.statements());
    let template = match recipe.is_game {
        true => include_str!("../../template/game.rs.in"),
        false => include_str!("../../template/main.rs.in"),
    };
    template
        .replace("{chip}", &recipe.chip)
        .replace("{sources}", &format!("{:#018x}", *SOURCES_HASH))
        .replace("{runtime}", &runtime.replace('-', "_"))
        .replace("{setup}", &setup.unwrap_or_default())
        .replace("{options}", &options.unwrap_or_default())
        .replace(
            "{serve}",
            if recipe.guest.is_some() {
                "serve_guest(create)"
            } else {
                "serve()"
            },
        )
        .replace("{layouts}", &layouts.join(", "))
}

/// The files beside the carried sources.
pub(super) fn own_files(recipe: &Recipe) -> Vec<(&'static str, String)> {
    let architecture = Architecture::of_rust_target(&recipe.rust_target);
    let (runtime, runtime_version) = architecture.runtime();
    let manifest = include_str!("../../template/Cargo.toml.in")
        .replace("{runtime}", runtime)
        .replace("{runtime_version}", runtime_version)
        .replace("{features}", &format!("{:?}", recipe.features));
    let config = format!("[build]\ntarget = \"{}\"\n", recipe.rust_target);
    // A guest's comes first, to take its sections before the runtime's script does.
    let own = recipe.guest.as_ref().map(|_| guest::SCRIPT);
    let scripts = format!(
        "{:?}",
        [own.as_slice(), architecture.linker_scripts()].concat()
    );
    let watched = format!("{:?}", [own.as_slice(), &["memory.x"]].concat());
    let memory = (recipe.memory).linker_script(architecture, recipe.instruction_bus_offset);
    let mut files = vec![
        ("Cargo.toml", manifest),
        ("Cargo.lock", LOCK_FILE.to_owned()),
        (".cargo/config.toml", config),
        (
            "build.rs",
            include_str!("../../template/build.rs.in")
                .replace("{scripts}", &scripts)
                .replace("{watched}", &watched),
        ),
        ("memory.x", memory),
        ("src/main.rs", main_file(recipe, runtime)),
    ];
    if let Some(compiled) = &recipe.guest {
        guest::extend(recipe, compiled, &mut files);
    }
    files
}

impl Recipe {
    /// Writes the image's whole cargo project into `folder`, for a user to change and build. Unlike a
    /// stock image, it reports the messages of panics.
    pub fn write_project(&self, folder: &Path) -> Result<(), DeviceError> {
        let mut recipe = self.clone();
        recipe.features.push("panic-messages");
        write(&recipe, folder)
    }
}

/// Leaves alone the files that are right already, so that cargo rebuilds only what changed.
pub(super) fn write(recipe: &Recipe, folder: &Path) -> Result<(), DeviceError> {
    let own = own_files(recipe);
    for (path, text) in own
        .iter()
        .map(|(path, text)| (*path, text.as_str()))
        .chain(SOURCES.iter().copied())
    {
        let path = folder.join(path);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            continue;
        }
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&path, text))
            .map_err(DeviceError::file(&path))?;
    }
    if let Some(compiled) = &recipe.guest {
        guest::copy_objects(compiled, folder).map_err(DeviceError::file(folder))?;
    }
    remove_stale_files(folder, Path::new("sources")).map_err(DeviceError::file(folder))
}

/// Another version may have left a file that rustc would trip over, such as `a.rs` beside `a/mod.rs`.
fn remove_stale_files(project: &Path, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(project.join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            remove_stale_files(project, &path)?;
        } else if !SOURCES
            .iter()
            .any(|(carried, _)| path == Path::new(carried))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use physlab_engine::Layout;

    use super::*;
    use crate::{Chip, MemoryPlan};

    #[test]
    fn a_project_left_by_another_version_is_made_exactly_this_ones() {
        let chip = Chip::named("RP2040").unwrap();
        let recipe = Recipe::new(
            &chip,
            MemoryPlan::new(&chip, false).unwrap(),
            "thumbv6m-none-eabi",
            &[Layout::AOS],
        );
        let folder = tempfile::tempdir().unwrap();
        let (carried, stray) = (
            folder.path().join(SOURCES[0].0),
            folder.path().join("sources/engine/src/gone.rs"),
        );
        write(&recipe, folder.path()).unwrap();
        for path in [&carried, &stray] {
            fs::write(path, "older").unwrap();
        }
        write(&recipe, folder.path()).unwrap();
        assert_eq!(fs::read_to_string(carried).unwrap(), SOURCES[0].1);
        assert!(!stray.exists());
    }
}
