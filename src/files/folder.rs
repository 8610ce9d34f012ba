//! Files that belong together. They are written aside, and appear only when all are whole.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::stream::links;
use super::{access, held, lock, partial, remove};
use crate::error::{Error, Result};

/// Whether [`create_folder`] can make a folder here.
pub fn check_new_folder(path: &Path) -> Result<()> {
    if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::usage("the folder is not empty; name a new one").at(path.display()));
    }
    lock::check_is_no_file(path)
}

/// Makes a folder of files, given by name and content. It takes the place, mode and owner of an empty one.
pub fn create_folder(path: &Path, mut files: impl Iterator<Item = (String, String)>) -> Result<()> {
    // Under its real name, since for `.` there would be no other name beside it.
    let real = path.canonicalize().unwrap_or_else(|_| links(path.components().as_path()).last().unwrap_or_default());
    let earlier = real.metadata().ok();
    // No lock guards this one. Of two runs, the second finds that the folder is no longer empty.
    let own_name = real.with_added_extension(std::process::id().to_string());
    let created = Aside::create(&own_name, earlier.is_some()).and_then(|aside| {
        // Should the file system take two names for one, that is an error and no loss.
        files.try_for_each(|(name, content)| File::create_new(aside.0.join(name))?.write_all(content.as_bytes()))?;
        earlier.iter().for_each(|earlier| access::give(&aside.0, earlier));
        held::rename(&aside.0, &real)
    });
    created.map_err(|cause| Error::io(path, cause))
}

/// Replaces the files of a locked folder that have these names by those that `write` makes in the folder it is given.
///
/// The last name is absent while they are moved, so a reader that needs it never finds a mix of old and new.
pub fn replace_together(folder: &Path, names: &[&str], write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let aside = Aside::create(&folder.join("together"), true).map_err(|cause| Error::io(folder, cause))?;
    write(&aside.0)?;
    let moves = Vec::from_iter(names.iter().map(|name| (aside.0.join(name), folder.join(name))));
    let first_earlier = moves.iter().find_map(|(_, old)| access::of(old));
    let written = || moves.iter().filter(|(new, _)| new.exists());
    for (new, old) in written() {
        access::of(old).or(first_earlier.clone()).iter().for_each(|earlier| access::give(new, earlier));
    }
    moves.iter().rev().try_for_each(|(_, old)| remove(old))?;
    written().try_for_each(|(new, old)| held::rename(new, old).map_err(|cause| Error::io(old, cause)))
}

/// A hidden folder, which is removed when this is dropped.
struct Aside(PathBuf);

impl Aside {
    #[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
    fn create(beside: &Path, is_private: bool) -> io::Result<Self> {
        let (path, mut builder) = (partial::beside(beside), DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, if is_private { 0o700 } else { 0o777 });
        // One may be left from a run that was killed.
        let _ = fs::remove_dir_all(&path);
        builder.create(&path).map(|()| Self(path))
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
