//! Box2D's sources, which cargo fetches in the crate `boxdd-sys`, as it does for the host's peer.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use physlab_abi::compile::Sources;
use tempfile::TempDir;

use crate::error::DeviceError;

const VERSION: &str = env!("BOXDD_SYS_VERSION");
/// Its NEON is not a Cortex-M's. By default it has static room for 128 worlds.
const FLAGS: &str =
    "-O3 -flto -std=gnu17 -Iinclude -DNDEBUG -DBOX2D_DISABLE_SIMD -DB2_MAX_WORLDS=1";
/// Well below its flash and its RAM on any chip and for any scene. An empty world has room for 16
/// contacts in each of its colours.
pub(super) const LEAST_BYTES: (u64, u64) = (120 << 10, 100 << 10);
const BINDINGS: &str = "bindings.rs";

/// The sources, which are kept in `cache`, and their declarations in Rust.
pub(super) fn fetch(cache: &Path) -> Result<(Sources, String), DeviceError> {
    let folder = cache.join(format!("boxdd-sys-{}", VERSION.trim_start_matches('=')));
    if !folder.exists() {
        let work = fs::create_dir_all(cache)
            .and_then(|()| TempDir::with_prefix_in("work-", cache))
            .map_err(DeviceError::file(cache))?;
        let (package, unfinished) = (package(work.path())?, work.path().join("box2d"));
        prepare(&package, &unfinished).map_err(DeviceError::file(&package))?;
        // Another process may have been quicker.
        (fs::rename(unfinished, &folder)
            .or_else(|error| folder.exists().then_some(()).ok_or(error)))
        .map_err(DeviceError::file(&folder))?;
    }
    let bindings = folder.join(BINDINGS);
    let sources = Sources {
        flags: FLAGS.split(' ').map(str::to_owned).collect(),
        ..Sources::find(&folder)?
    };
    Ok((
        sources,
        fs::read_to_string(&bindings).map_err(DeviceError::file(&bindings))?,
    ))
}

/// Where cargo has the crate. It builds nothing.
fn package(work: &Path) -> Result<PathBuf, DeviceError> {
    let manifest = format!(
        "[package]\nname = \"fetch\"\nedition = \"2024\"\n[lib]\npath = \"none.rs\"\n[workspace]\n\
         [dependencies]\nboxdd-sys = \"{VERSION}\"\n"
    );
    fs::write(work.join("Cargo.toml"), manifest)
        .and_then(|()| {
            fs::write(
                work.join("Cargo.lock"),
                include_str!(concat!(env!("OUT_DIR"), "/lock")),
            )
        })
        .map_err(DeviceError::file(work))?;
    let output = Command::new("cargo")
        .args([
            "metadata",
            "--quiet",
            "--format-version=1",
            "--filter-platform=host-tuple",
        ])
        .current_dir(work)
        .stdin(Stdio::null())
        .output()
        .map_err(|_| DeviceError::NoCargo)?;
    let found = || {
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).ok()?;
        let packages = metadata["packages"].as_array()?;
        let package = packages.iter().find(|it| it["name"] == "boxdd-sys")?;
        Some(
            Path::new(package["manifest_path"].as_str()?)
                .parent()?
                .to_owned(),
        )
    };
    found().ok_or_else(|| DeviceError::NoBox2d {
        log: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    })
}

/// Copies the sources with the patches that the crate gives them on the host.
fn prepare(package: &Path, to: &Path) -> io::Result<()> {
    for folder in ["src", "include/box2d"] {
        fs::create_dir_all(to.join(folder))?;
        for entry in fs::read_dir(package.join("third-party/box2d").join(folder))? {
            let entry = entry?;
            fs::write(
                to.join(folder).join(entry.file_name()),
                fs::read(entry.path())?,
            )?;
        }
    }
    for entry in fs::read_dir(package.join("patches"))? {
        let text = fs::read_to_string(entry?.path())?;
        let patch = diffy::Patch::from_str(&text).map_err(io::Error::other)?;
        let file = to.join(patch.original().unwrap_or_default());
        let patched = diffy::apply(&fs::read_to_string(&file)?, &patch);
        fs::write(file, patched.map_err(io::Error::other)?)?;
    }
    let bindings = fs::read_to_string(package.join("src/bindings_pregenerated.rs"))?;
    let bindings = bindings.replace("::std::os::raw::", "::core::ffi::");
    fs::write(to.join(BINDINGS), bindings.replace("::std::", "::core::"))
}
