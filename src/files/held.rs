//! Files that a run keeps open to show that they are its own, and moving them into place.
//!
//! On Unix a lock says so. On Windows a lock would keep out our own writer, which opens the file by its name. There
//! the file is opened so that nobody can remove or rename it, and so its holder must close it before doing either.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

pub const PAUSE: Duration = Duration::from_millis(50);
const RENAME_TRIES: usize = 40;

pub fn options() -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    // FILE_SHARE_READ and FILE_SHARE_WRITE, without FILE_SHARE_DELETE.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x2);
    options
}

/// Call this before the file is removed or renamed. On Unix its lock has to outlast that.
pub fn close_on_windows(file: &mut Option<File>) {
    file.take_if(|_| cfg!(windows));
}

/// Whether this is Windows' ERROR_SHARING_VIOLATION.
pub fn is_in_use(cause: &io::Error) -> bool {
    cfg!(windows) && cause.raw_os_error() == Some(32)
}

/// Replaces a file or an empty folder, as Unix does.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(unix) {
        return fs::rename(from, to);
    }
    // Windows replaces no read-only file, and on some file systems no folder.
    if from.is_dir() {
        let _ = fs::remove_dir(to);
    }
    let read_only = to.symlink_metadata().ok().filter(|there| there.is_file() && there.permissions().readonly());
    if let Some(mut permissions) = read_only.as_ref().map(fs::Metadata::permissions) {
        #[expect(clippy::permissions_set_readonly_false, reason = "it is too generous only on Unix")]
        permissions.set_readonly(false);
        fs::set_permissions(to, permissions)?;
    }
    // Virus scanners and indexers open each new file for a moment.
    let may_pass = |cause: &io::Error| is_in_use(cause) || cause.kind() == io::ErrorKind::PermissionDenied;
    for _ in 1..RENAME_TRIES {
        match fs::rename(from, to) {
            Err(cause) if may_pass(&cause) => thread::sleep(PAUSE),
            renamed => return renamed,
        }
    }
    fs::rename(from, to).inspect_err(|_| read_only.iter().for_each(|earlier| super::access::give(to, earlier)))
}
