//! Pipes and devices, which are written to and never replaced.

use std::fs::File;
use std::io::{self, Write};
use std::iter;
use std::path::{self, Component, Path, PathBuf, Prefix};

use super::identity::id;

/// As many as Linux follows.
const LINK_LIMIT: usize = 40;

/// Also true of `/dev/stdout` and `/dev/fd/3` where the shell has opened a plain file for them.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = |name: PathBuf| {
        let folder = name.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    };
    cfg!(windows) && is_windows_device(path)
        || path.metadata().is_ok_and(|there| !there.is_dir() && (!there.is_file() || links(path).any(is_descriptor)))
}

/// `NUL` is short for `\\.\NUL`. Such a device has no metadata, and to ask a pipe for any would use up its connection.
fn is_windows_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(start)) => {
            matches!(start.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
        }
        _ => false,
    })
}

/// A path, and each that it leads to as a symbolic link. The last need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    iter::successors(Some(path.to_owned()), target).take(1 + LINK_LIMIT)
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened anew, these two would have a position of their own, and what is printed later would land on top.
    let is = |name: &str| id(path).is_some_and(|own| id(name.as_ref()) == Some(own));
    let mut stream: Box<dyn Write> = if is("/dev/stdout") {
        Box::new(io::stdout())
    } else if is("/dev/stderr") {
        Box::new(io::stderr())
    } else {
        Box::new(File::options().append(true).open(path)?)
    };
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // The reader has all that it wants, as `head` has.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
