//! Who may read a file: its mode, owner and group.

use std::fs::{self, Metadata};
use std::path::Path;

/// That of a plain file.
pub fn of(path: &Path) -> Option<Metadata> {
    fs::metadata(path).ok().filter(Metadata::is_file)
}

/// Goes as far as the system lets it: only root gives files away, and some file systems have no modes.
pub fn give(path: &Path, earlier: &Metadata) {
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
        let (owner, group, mode) = (Some(earlier.uid()), Some(earlier.gid()), earlier.mode());
        let _ = chown(path, owner, group).or_else(|_| chown(path, None, group));
        let has_group = fs::metadata(path).is_ok_and(|now| now.gid() == earlier.gid());
        // Another group gets only the rights that everybody had.
        fs::Permissions::from_mode(if has_group { mode } else { mode & (!0o070 | (mode << 3)) })
    };
    #[cfg(not(unix))]
    let permissions = earlier.permissions();
    let _ = fs::set_permissions(path, permissions);
}
