//! Keeps two runs from sharing an output folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::identity::is_at;
use super::{held, partial};
use crate::error::{Error, Result};

/// A file and not the folder itself, since that can't be locked on Windows, nor among the machines of a cluster.
const NAME: &str = ".definienda.lock";

/// A run that ends removes the file, and perhaps its folder, from under one that starts. That one tries again.
const TRIES: usize = 8;

/// Holds a folder until it is dropped. The system lets go of a killed run's, so the file that it leaves is harmless.
#[must_use]
pub struct Lock {
    folder: PathBuf,
    /// The folders that were made for it, innermost first. They are removed again if they stay empty.
    made: Vec<PathBuf>,
    file: Option<File>,
}

impl Lock {
    /// Makes the folder if need be.
    pub fn new(folder: &Path) -> Result<Self> {
        check_is_no_file(folder)?;
        let is_missing = |folder: &&Path| folder.symlink_metadata().is_err();
        let made = Vec::from_iter(folder.ancestors().take_while(is_missing).map(Path::to_owned));
        let path = folder.join(NAME);
        for tries_left in (0..TRIES).rev() {
            let file = match fs::create_dir_all(folder).and_then(|()| open(&path)) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound && tries_left > 0 => continue,
                opened => opened.map_err(|cause| Error::io(folder, cause))?,
            };
            refuse_if_held(file.try_lock(), folder)?;
            if is_at(&file, &path) {
                return Ok(Self { folder: folder.into(), made, file: Some(file) });
            }
        }
        Err(in_use(folder))
    }

    /// Fails if a run holds the folder. Any number of runs may ask at once.
    #[cfg(feature = "train")]
    pub fn check_free(folder: &Path) -> Result<()> {
        check_is_no_file(folder)?;
        File::open(folder.join(NAME)).map_or(Ok(()), |file| refuse_if_held(file.try_lock_shared(), folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        partial::sweep(&self.folder);
        held::close_on_windows(&mut self.file);
        let _ = fs::remove_file(self.folder.join(NAME));
        let _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

pub fn check_is_no_file(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::usage("this is a file, and the output is a folder").at(folder.display()));
    }
    Ok(())
}

/// One that another user's run has left may only be read, which will do for a lock.
fn open(path: &Path) -> io::Result<File> {
    let opened = held::options().create(true).truncate(false).open(path);
    opened.or_else(|cause| File::open(path).map_err(|_| cause))
}

/// A file system that has no locks must not stop every run.
fn refuse_if_held(locked: Result<(), TryLockError>, folder: &Path) -> Result<()> {
    if matches!(locked, Err(TryLockError::WouldBlock)) { Err(in_use(folder)) } else { Ok(()) }
}

fn in_use(folder: &Path) -> Error {
    Error::io(folder, "another run is writing to this folder; wait for it to end, or choose another")
}
