//! Keeps standard output for the result, while an engine in this process prints what it likes.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// The real standard output, while it is reserved.
static RESERVED: Mutex<Option<File>> = Mutex::new(None);

/// While this lives, only [`write`] reaches standard output. All else goes to standard error.
pub struct Reservation {
    descriptor: libc::c_int,
}

impl Reservation {
    pub fn new() -> io::Result<Self> {
        #[cfg(unix)]
        let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        #[cfg(windows)]
        let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
        flush();
        // SAFETY: these calls take no pointers. Descriptor 1 stays open, so whoever holds it still
        // writes to an open file.
        let descriptor = unsafe {
            let saved = libc::dup(1);
            if saved < 0 || libc::dup2(2, 1) < 0 {
                return Err(io::Error::last_os_error());
            }
            saved
        };
        *RESERVED.lock().unwrap_or_else(PoisonError::into_inner) = Some(copy.into());
        Ok(Self { descriptor })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        flush();
        // SAFETY: as in `new`; and nothing else knows the descriptor that is closed.
        unsafe {
            libc::dup2(self.descriptor, 1);
            libc::close(self.descriptor);
        }
        *RESERVED.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Empties Rust's buffer and C's, so that their text goes where it was written to.
fn flush() {
    // It is not the result, so its loss is no failure.
    let _ = io::stdout().flush();
    // SAFETY: a null stream stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Writes to the real standard output.
pub fn write(text: &str) -> io::Result<()> {
    match &mut *RESERVED.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(file) => file.write_all(text.as_bytes()),
        None => {
            let mut out = io::stdout().lock();
            out.write_all(text.as_bytes()).and_then(|()| out.flush())
        }
    }
}
