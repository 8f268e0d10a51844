//! Opens a library.

use std::error::Error as _;
use std::path::Path;
use std::ptr::NonNull;

use physlab_abi::guest::{Call, Library, Linker};

use super::sources;
use crate::base::error::Error;
use crate::plan::OWN_ENGINE;
use crate::runner::worker::whereabouts;

const LONGEST_NAME: usize = 32;

/// It is never unloaded, since it may have started threads.
struct File(&'static libloading::Library);

// SAFETY: the user has named this file as one that implements the header.
unsafe impl Linker for File {
    fn find(&self, name: &'static str) -> Option<(NonNull<()>, Call)> {
        // SAFETY: the address is only passed on.
        let address = *unsafe { self.0.get::<*mut ()>(name.as_bytes()) }.ok()?;
        Some((NonNull::new(address)?, whereabouts::call_named(name)))
    }

    fn note_work() {
        whereabouts::note_work();
    }
}

/// The engine in the library or the C sources at `given`.
pub fn load(given: &str) -> Result<&'static Library, Error> {
    let built = sources::for_host(given)?;
    let _inside = whereabouts::call_named("while it was being loaded").enter();
    let library = match built {
        Some(built) => open(&built.path).map(|mut library| {
            library.name = sources::name_of_file(given).leak();
            library
        }),
        None => open(given.as_ref()).and_then(|it| check_name(it.name).map(|()| it)),
    };
    let library = library.map_err(|fault| sources::refuse(given, fault))?;
    Ok(Box::leak(Box::new(library)))
}

fn open(path: &Path) -> Result<Library, String> {
    // A bare name would be looked for on the system's library path, and not here.
    let path = path.canonicalize().map_err(|cause| cause.to_string())?;
    // SAFETY: the user has named this file as one that implements the header.
    let file = File(Box::leak(Box::new(unsafe { open_file(&path) }?)));
    Library::link(&file).map_err(|unfit| unfit.to_string())
}

/// # Safety
///
/// What the library runs as it is loaded is sound.
unsafe fn open_file(path: &Path) -> Result<libloading::Library, String> {
    // Bound at once, so that a function that it calls and nothing defines is named now, and ends no run.
    #[cfg(unix)]
    // SAFETY: the caller's promise.
    let file = unsafe {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into)
    };
    #[cfg(not(unix))]
    // SAFETY: the caller's promise.
    let file = unsafe { libloading::Library::new(path) };
    file.map_err(|error| error.source().unwrap_or(&error).to_string())
}

/// The name goes into case ids and flags.
fn check_name(name: &str) -> Result<(), String> {
    let allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    if (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(allowed) && name != OWN_ENGINE {
        return Ok(());
    }
    Err(format!(
        "`physlab_describe` names it `{name}`; a name is 1 to {LONGEST_NAME} of a-z, 0-9, `-` and `_`, and not `{OWN_ENGINE}`"
    ))
}
