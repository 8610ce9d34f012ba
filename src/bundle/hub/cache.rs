//! The cache's layout, as Python's `huggingface_hub` has it: files are blobs named by their ETag,
//! and each commit is a folder of links to them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{home, setting};
use crate::error::{Error, Result};
use crate::files;

/// What the cache has of one commit of a model.
pub struct Snapshot {
    pub commit: String,
    repository: PathBuf,
    locks: PathBuf,
}

impl Snapshot {
    pub fn new(name: &str, commit: String) -> Self {
        let cache = setting("HF_HUB_CACHE").or_else(|| setting("HUGGINGFACE_HUB_CACHE"));
        let cache = cache.map_or_else(|| home().join("hub"), PathBuf::from);
        let folder = format!("models--{}", name.replace('/', "--"));
        Self { commit, repository: cache.join(&folder), locks: cache.join(".locks").join(folder) }
    }

    /// Where the main branch was when the hub was last asked.
    pub fn latest(name: &str) -> Option<Self> {
        let unknown = Self::new(name, String::new());
        Some(Self { commit: fs::read_to_string(unknown.main_branch()).ok()?, ..unknown })
    }

    pub fn make_latest(&self) -> Result<()> {
        let _lock = self.lock("main")?;
        files::write(&with_folder(self.main_branch())?, self.commit.as_bytes())
    }

    pub fn folder(&self) -> PathBuf {
        self.repository.join("snapshots").join(&self.commit)
    }

    pub fn has_any(&self, files: &[&str]) -> bool {
        files.iter().any(|file| self.folder().join(file).exists())
    }

    /// Whether the hub has said that this commit has no such file.
    pub fn is_absent(&self, file: &str) -> bool {
        self.absence(file).exists()
    }

    /// `download` is called unless another commit or process has brought the same content.
    pub fn add(&self, file: &str, etag: &str, download: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let _lock = self.lock(etag)?;
        let blob = with_folder(self.repository.join("blobs").join(etag))?;
        if !blob.exists() {
            files::replace(&blob, download)?;
        }
        // Python believes such a mark before it looks for the file.
        let _ = fs::remove_file(self.absence(file));
        let link = with_folder(self.folder().join(file))?;
        #[cfg(unix)]
        let linked = std::os::unix::fs::symlink(Path::new("../../blobs").join(etag), &link);
        #[cfg(not(unix))]
        let linked = fs::hard_link(&blob, &link);
        if linked.is_ok() || link.exists() {
            return Ok(());
        }
        // FAT and some network drives have no links.
        files::replace(&link, |copy| io::copy(&mut File::open(&blob)?, &mut File::create(copy)?).map(drop))
    }

    pub fn mark_absent(&self, file: &str) -> Result<()> {
        create(self.absence(file)).map(drop)
    }

    fn main_branch(&self) -> PathBuf {
        self.repository.join("refs").join("main")
    }

    fn absence(&self, file: &str) -> PathBuf {
        self.repository.join(".no_exist").join(&self.commit).join(file)
    }

    /// Other processes wait until the result is dropped.
    fn lock(&self, name: &str) -> Result<File> {
        let file = create(self.locks.join(format!("{name}.lock")))?;
        file.lock().map_err(|cause| Error::io(&self.locks, cause))?;
        Ok(file)
    }
}

fn with_folder(path: PathBuf) -> Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::io(&path, cause))?;
    Ok(path)
}

fn create(path: PathBuf) -> Result<File> {
    let path = with_folder(path)?;
    // Windows may refuse to empty a file that another process has locked.
    File::options().write(true).create(true).truncate(false).open(&path).map_err(|cause| Error::io(&path, cause))
}
