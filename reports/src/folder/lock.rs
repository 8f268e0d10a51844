//! Keeps other runs out of a folder that is being written.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::WriteError;

/// What is locked where a folder cannot be opened as a file, as on Windows.
pub(super) const FILE: &str = ".physlab-lock";

/// The system lets go of it when the process ends, however that happens.
pub(super) struct Lock {
    _held: File,
    stand_in: Option<PathBuf>,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, WriteError> {
        match File::open(folder) {
            Ok(opened) => Self::hold(opened, None, folder),
            Err(_) => Self::take_stand_in(folder),
        }
    }

    fn take_stand_in(folder: &Path) -> Result<Self, WriteError> {
        let path = folder.join(FILE);
        let file = File::create(&path).map_err(WriteError::at(&path))?;
        Self::hold(file, Some(path), folder)
    }

    fn hold(file: File, stand_in: Option<PathBuf>, folder: &Path) -> Result<Self, WriteError> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(WriteError::Busy {
                folder: folder.to_owned(),
            }),
            // Some network file systems have no locks, and a run must still be possible there.
            _ => Ok(Self {
                _held: file,
                stand_in,
            }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(path) = &self.stand_in {
            // One that is left behind locks nothing, and the next run takes it over.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stands_in_for_the_folder_and_goes_with_its_holder() {
        let folder = tempfile::tempdir().unwrap();
        let take = || Lock::take_stand_in(folder.path());
        let first = take().unwrap();
        for _ in 0..2 {
            assert!(matches!(take(), Err(WriteError::Busy { .. })));
        }
        drop(first);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        take().unwrap();
    }
}
