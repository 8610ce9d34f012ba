//! Writing files without losing any.
//!
//! Before its work, a command shows each output to a `Guard`, which refuses what must not be replaced and takes
//! the `Lock` of an output folder. It then writes with [`write`] or [`replace`], so that a kill or a full disk
//! leaves what was there before.

mod access;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "train")]
mod guard;
mod held;
mod identity;
#[cfg(any(feature = "site", feature = "train"))]
mod lock;
#[cfg(any(feature = "site", feature = "train"))]
pub mod names;
mod partial;
#[cfg(feature = "train")]
pub mod peek;
mod stream;

use std::fs;
use std::io;
use std::path::Path;

use crate::error::{Error, Result};
#[cfg(feature = "cli")]
pub use folder::{check_new_folder, create_folder, replace_together};
#[cfg(feature = "train")]
pub use guard::{Guard, Output};
#[cfg(any(feature = "site", feature = "train"))]
pub use lock::Lock;
use partial::Partial;
pub use stream::is_stream;

/// Where a symbolic link leads in the end, though nothing may be there. Any other path is its own target.
#[cfg(feature = "site")]
pub fn target(path: &Path) -> std::path::PathBuf {
    stream::links(path).last().unwrap_or_default()
}

/// Has `write` make a file under another name, and renames it once it is whole and on disk.
///
/// It gets the mode and owner of the file that it replaces. A link is replaced, and not written through.
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    replace_like(path, path, write)
}

/// As [`replace`], but a file that is new gets the mode and owner of `sibling`, if there is one.
pub fn replace_like(path: &Path, sibling: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let written = if is_stream(path) {
        write(path)
    } else {
        let earlier = access::of(path).or_else(|| partial::withdrawn(path)).or_else(|| access::of(sibling));
        Partial::create(path, earlier).and_then(|partial| write(partial.path()).and_then(|()| partial.finish(path)))
    };
    written.map_err(|cause| Error::io(path, cause))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stream(path) {
        return stream::write(path, bytes).map_err(|cause| Error::io(path, cause));
    }
    replace(path, |partial| fs::write(partial, bytes))
}

/// Removes a file, if it is there. Pipes and devices stay.
#[cfg(feature = "train")]
pub fn remove(path: &Path) -> Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(path, cause)),
        _ => Ok(()),
    }
}

/// Removes a file of a locked folder that is to be written anew later, which will then get its mode and owner.
#[cfg(feature = "train")]
pub fn withdraw(path: &Path) -> Result<()> {
    if let Some(earlier) = access::of(path) {
        Partial::create(path, Some(earlier)).map_err(|cause| Error::io(path, cause))?.leave();
    }
    remove(path)
}
