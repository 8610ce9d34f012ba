//! A file that is being written, under a hidden name beside its own.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::{io, thread};

use sha2::{Digest, Sha256};

use super::identity::is_at;
use super::{access, held};

const PREFIX: &str = ".definienda-";
const SUFFIX: &str = ".partial";

/// It is removed when dropped, unless it was finished.
pub struct Partial {
    path: PathBuf,
    /// Held, to tell it from one that a killed run has left.
    file: Option<File>,
    earlier: Option<Metadata>,
    is_kept: bool,
}

/// No user's file has such a name, and it is never too long. It is the same in each run, so leftovers don't pile up.
pub fn beside(path: &Path) -> PathBuf {
    let hash = Sha256::digest(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!("{PREFIX}{}{SUFFIX}", hex::encode(&hash[..8])))
}

/// The mode and owner that [`Partial::leave`] has kept for this path.
pub fn withdrawn(path: &Path) -> Option<Metadata> {
    beside(path).symlink_metadata().ok().filter(|left| left.is_file() && left.len() == 0)
}

/// Removes those of a folder that nobody is writing.
#[cfg(any(feature = "site", feature = "train"))]
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(&path)
            && !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
            && is_at(&file, &path)
        {
            let _ = fs::remove_file(path);
        }
    }
}

impl Partial {
    /// If it replaces an `earlier` file, it is private until it is finished. It waits for another writer of `target`.
    pub fn create(target: &Path, earlier: Option<Metadata>) -> io::Result<Self> {
        let (path, mut options) = (beside(target), held::options());
        options.create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if earlier.is_some() { 0o600 } else { 0o666 });
        loop {
            match options.open(&path) {
                Ok(file) if hold(&file, &path) => return Ok(Self { path, file: Some(file), earlier, is_kept: false }),
                Ok(_) => {}
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => remove_when_free(&path)?,
                Err(cause) => return Err(cause),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn finish(mut self, target: &Path) -> io::Result<()> {
        self.file.iter().try_for_each(File::sync_all)?;
        self.earlier.iter().for_each(|earlier| access::give(&self.path, earlier));
        held::close_on_windows(&mut self.file);
        held::rename(&self.path, target)?;
        self.is_kept = true;
        Ok(())
    }

    /// Leaves it empty, with the earlier file's mode and owner. Unlike a note in memory, that outlasts a kill.
    #[cfg(feature = "train")]
    pub fn leave(mut self) {
        self.earlier.iter().for_each(|earlier| access::give(&self.path, earlier));
        self.is_kept = true;
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_kept {
            held::close_on_windows(&mut self.file);
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Waits for the file's lock, and tells whether it is then still at `path`.
fn hold(file: &File, path: &Path) -> bool {
    if cfg!(unix) {
        let _ = file.lock();
    }
    is_at(file, path)
}

fn remove_when_free(path: &Path) -> io::Result<()> {
    let Ok(there) = path.symlink_metadata() else { return Ok(()) };
    let removed = match there.is_file().then(|| File::options().write(true).open(path)) {
        Some(Ok(file)) if !hold(&file, path) => Ok(()),
        Some(Err(cause)) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        _held => fs::remove_file(path),
    };
    match removed {
        Err(cause) if held::is_in_use(&cause) => thread::sleep(held::PAUSE),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        _ => {}
    }
    Ok(())
}
