//! Whether two names are one file.

use std::fs::File;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[cfg(unix)]
pub type Id = (u64, u64);
#[cfg(not(unix))]
pub type Id = std::path::PathBuf;

/// The same through symbolic links and `..`, and on Unix for hard links too.
pub fn id(path: &Path) -> Option<Id> {
    #[cfg(unix)]
    return path.metadata().ok().map(|file| (file.dev(), file.ino()));
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

/// Whether an open file still has this name. One that was locked after its removal guards nothing.
///
/// On Windows nobody can remove a held file, so no other can have taken its name.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|file| id(path) == Some((file.dev(), file.ino())));
    #[cfg(not(unix))]
    path.exists()
}
