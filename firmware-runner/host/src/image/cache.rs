//! Builds images with plain cargo, and keeps them in the user's cache folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use super::{Image, Recipe, project};
use crate::error::DeviceError;
use crate::guest::{CompiledGuest, Guest};

/// The end of cargo's output that an error quotes.
const QUOTED_LINES: usize = 40;
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// A folder of built images. Several processes may share it.
#[derive(Debug, Clone)]
pub struct ImageCache {
    folder: PathBuf,
    is_cancelled: Option<fn() -> bool>,
}

impl ImageCache {
    /// The cache in the user's cache folder.
    pub fn for_user() -> Result<Self, DeviceError> {
        let base = physlab_abi::compile::cache_folder().ok_or(DeviceError::NoCacheFolder)?;
        Ok(Self::at(base.join("firmware")))
    }

    /// A cache in `folder`, which must be an absolute path.
    pub fn at(folder: PathBuf) -> Self {
        Self {
            folder,
            is_cancelled: None,
        }
    }

    /// The same, with builds that end as [`DeviceError::Cancelled`] once this says so.
    pub fn cancelled_by(self, is_cancelled: fn() -> bool) -> Self {
        Self {
            is_cancelled: Some(is_cancelled),
            ..self
        }
    }

    /// `guest`, compiled for `rust_target`. If it has not been yet, `building` is called first.
    pub fn compile(
        &self,
        guest: &Guest,
        rust_target: &str,
        building: impl FnOnce(),
    ) -> Result<CompiledGuest, DeviceError> {
        let is_cancelled = self.is_cancelled.unwrap_or(|| false);
        guest.compile(
            rust_target,
            &self.folder.join("guests"),
            is_cancelled,
            building,
        )
    }

    /// The image for `recipe`. If it is missing or damaged it is built, and `building` is called first.
    pub fn get(&self, recipe: &Recipe, building: impl FnOnce()) -> Result<Image, DeviceError> {
        // One project folder serves every image, so that they share their compiled dependencies.
        let project = self.folder.join("project");
        fs::create_dir_all(&project).map_err(DeviceError::file(&project))?;
        let path = self.folder.join(format!(
            "{}-{:016x}.elf",
            recipe.chip,
            key(recipe, *project::SOURCES_HASH, &project)?
        ));
        if let Some(image) = read_intact(&path) {
            return Ok(image);
        }

        building();
        let lock_path = self.folder.join("lock");
        let _lock = File::create(&lock_path)
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(DeviceError::file(&lock_path))?;
        // Another process may have built it while this one waited.
        if let Some(image) = read_intact(&path) {
            return Ok(image);
        }
        project::write(recipe, &project)?;
        let elf = fs::read(build(recipe, &project, self.is_cancelled)?)
            .map_err(DeviceError::file(&project))?;
        let unfinished = path.with_extension("part");
        fs::write(&unfinished, &elf)
            .and_then(|()| fs::rename(&unfinished, &path))
            .and_then(|()| fs::write(path.with_extension("sum"), checksum(&elf)))
            .map_err(DeviceError::file(&path))?;
        Image::read(&path)
    }
}

/// The image at `path`, if it still has the checksum that was stored beside it.
fn read_intact(path: &Path) -> Option<Image> {
    let stored = fs::read_to_string(path.with_extension("sum")).ok()?;
    Image::read(path)
        .ok()
        .filter(|image| checksum(&image.elf) == stored)
}

fn checksum(elf: &[u8]) -> String {
    format!("{:016x}", project::checksum(elf.iter().copied()))
}

/// Covers all that decides an image's bytes: its files, the hash of the carried sources, the compiler and its flags.
fn key(recipe: &Recipe, sources: u64, project: &Path) -> Result<u64, DeviceError> {
    let compiler = env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = run(Command::new(compiler).arg("-vV").current_dir(project))?.stdout;
    let mut inputs: Vec<String> = env::vars_os()
        .map(|(name, value)| (name.display().to_string(), value))
        .filter(|(name, _)| {
            name.ends_with("RUSTFLAGS") || name.starts_with("CARGO_PROFILE_RELEASE")
        })
        .map(|(name, value)| format!("{name}={}", value.display()))
        .collect();
    inputs.sort();
    inputs.push(sources.to_string());
    inputs.push(String::from_utf8_lossy(&version).into_owned());
    inputs.extend(project::own_files(recipe).into_iter().map(|(_, text)| text));
    Ok(project::fingerprint(inputs.iter().map(String::as_str)))
}

fn build(
    recipe: &Recipe,
    project: &Path,
    is_cancelled: Option<fn() -> bool>,
) -> Result<PathBuf, DeviceError> {
    let mut command = Command::new("cargo");
    command
        .args([
            "build",
            "--release",
            "--quiet",
            "--color",
            "never",
            "--target-dir",
            "target",
        ])
        .args(["--target", &recipe.rust_target])
        .current_dir(project)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    // The group holds its compilers too. Ctrl-C does not reach it, so only a caller who can cancel gets one.
    #[cfg(target_os = "linux")]
    if is_cancelled.is_some() {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let mut cargo = command.spawn().map_err(not_started(&command))?;
    let mut stderr = cargo.stderr.take().expect("it is piped");
    let log = thread::spawn(move || {
        let mut bytes = Vec::new();
        // What was read before a failure is still worth quoting.
        let _ = io::Read::read_to_end(&mut stderr, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let status = loop {
        if let Some(status) = cargo.try_wait().map_err(DeviceError::file(project))? {
            break status;
        }
        if is_cancelled.is_some_and(|is_cancelled| is_cancelled()) {
            end(cargo);
            return Err(DeviceError::Cancelled);
        }
        thread::sleep(CANCEL_POLL);
    };
    if status.success() {
        Ok(project.join(recipe.built_path()))
    } else {
        Err(diagnose(recipe, &log.join().unwrap_or_default()))
    }
}

/// It may have ended by itself just now, so a failure here is none.
fn end(mut cargo: Child) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&cargo), Signal::KILL);
    }
    let _ = cargo.kill();
    let _ = cargo.wait();
}

fn run(command: &mut Command) -> Result<Output, DeviceError> {
    command
        .stdin(Stdio::null())
        .output()
        .map_err(not_started(command))
}

fn not_started(command: &Command) -> impl FnOnce(io::Error) -> DeviceError {
    |error| match error.kind() {
        io::ErrorKind::NotFound => DeviceError::NoCargo,
        _ => DeviceError::file(Path::new(command.get_program()))(error),
    }
}

fn diagnose(recipe: &Recipe, log: &str) -> DeviceError {
    if log.contains("can't find crate for `core`") {
        return DeviceError::NoRustTarget {
            rust_target: recipe.rust_target.clone(),
        };
    }
    let excess = |region: &str| {
        let words = format!("in region '{region}': overflowed by ");
        let excess = |line: &str| line.split_once(&words)?.1.split(' ').next()?.parse().ok();
        log.lines().filter_map(excess).max()
    };
    if let Some(excess) = excess("RAM") {
        let available = recipe.memory.data.end - recipe.memory.data.start;
        let needed = available.saturating_add(excess);
        return DeviceError::OutOfMemory { needed, available };
    }
    if let Some(excess) = excess("FLASH") {
        let available = recipe.memory.code.end - recipe.memory.code.start;
        return DeviceError::ImageTooBig {
            chip: recipe.chip.clone(),
            needed: available.saturating_add(excess),
            available,
            runs_from_ram: recipe.memory.runs_from_ram,
        };
    }
    // The linker's command line would bury its words.
    let lines = Vec::from_iter(log.lines().filter(|line| !line.contains("\"-flavor\"")));
    DeviceError::Build {
        log: lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n"),
    }
}

#[cfg(test)]
mod tests {
    use physlab_engine::Layout;

    use super::*;
    use crate::{Chip, MemoryPlan};

    /// Its own files do not name the engine's version, as the player's do.
    #[test]
    fn the_engine_alone_is_measured_again_when_its_sources_change() {
        let chip = Chip::named("RP2040").unwrap();
        let memory = MemoryPlan::new(&chip, false).unwrap();
        let game = Recipe::new(&chip, memory, "thumbv6m-none-eabi", &[Layout::AOS]).game();
        let key_of = |sources| key(&game, sources, Path::new(".")).unwrap();
        assert_eq!(key_of(1), key_of(1));
        assert_ne!(key_of(1), key_of(2));
    }
}
