//! The site's files, and where each of them goes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Entry {
    /// From the site's root.
    pub path: PathBuf,
    /// The same with slashes.
    pub name: String,
}

impl Entry {
    pub fn named(name: &str) -> Self {
        Self { path: name.into(), name: name.into() }
    }

    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), name: path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/") }
    }

    pub fn is_page(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
    }
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Entry>,
    pub folders: Vec<Entry>,
    pub links: Vec<Entry>,
}

impl Listing {
    pub fn of(root: &Path, follows_links: bool) -> Result<Self> {
        let mut listing = Self::default();
        for found in WalkDir::new(root).min_depth(1).follow_links(follows_links).sort_by_file_name() {
            let found = found.map_err(|cause| match (cause.path(), cause.io_error()) {
                (Some(path), Some(inner)) => Error::io(path, inner),
                _ => Error::io(root, &cause),
            })?;
            let entry = Entry::at(found.path().strip_prefix(root).unwrap_or(found.path()));
            // The lock, and what a killed run left half written.
            if [".definienda.", ".definienda-"]
                .iter()
                .any(|start| found.file_name().to_string_lossy().starts_with(start))
            {
                continue;
            }
            if found.path_is_symlink() {
                listing.links.push(entry.clone());
            }
            if found.file_type().is_file() {
                listing.files.push(entry);
            } else if found.file_type().is_dir() {
                listing.folders.push(entry);
            }
        }
        Ok(listing)
    }
}

pub struct Folder {
    input: PathBuf,
    real_input: PathBuf,
    /// None when the site is marked in place.
    output: Option<PathBuf>,
    real_output: PathBuf,
}

impl Folder {
    pub fn new(input: &Path, output: Option<&Path>) -> Result<Self> {
        let real_input = input.canonicalize().map_err(|cause| Error::io(input, cause))?;
        if !real_input.is_dir() {
            return Err(Error::usage("this is a file, and a site is a folder").at(input.display()));
        }
        let mut folder = Self { input: input.into(), real_output: real_input.clone(), real_input, output: None };
        if let Some(output) = output {
            folder.real_output = real_path(output).map_err(|cause| Error::io(output, cause))?;
            if folder.real_output == folder.real_input {
                return Ok(folder);
            }
            folder.output = Some(output.into());
            folder.check_apart(input, &folder.real_input)?;
        }
        Ok(folder)
    }

    pub fn input(&self) -> &Path {
        &self.input
    }

    pub fn real_input(&self) -> &Path {
        &self.real_input
    }

    pub fn output(&self) -> &Path {
        self.output.as_ref().unwrap_or(&self.input)
    }

    pub fn is_in_place(&self) -> bool {
        self.output.is_none()
    }

    pub fn source(&self, entry: &Entry) -> PathBuf {
        self.input.join(&entry.path)
    }

    pub fn destination(&self, entry: &Entry) -> PathBuf {
        self.output().join(&entry.path)
    }

    /// In place, symbolic links are not followed: marking would change files outside the site, or one file twice.
    pub fn list(&self) -> Result<Listing> {
        let listing = Listing::of(&self.input, !self.is_in_place())?;
        for link in listing.links.iter().filter(|_| !self.is_in_place()).map(|link| self.source(link)) {
            self.check_apart(&link, &link.canonicalize().map_err(|cause| Error::io(&link, cause))?)?;
        }
        Ok(listing)
    }

    fn check_apart(&self, input: &Path, real: &Path) -> Result<()> {
        if self.real_output.starts_with(real) || real.starts_with(&self.real_output) {
            let cause = format!("--out must lie apart from {}, neither in it nor around it", input.display());
            return Err(Error::usage(cause).at(self.output().display()));
        }
        Ok(())
    }

    /// Gives nothing for a file that the site does not have.
    pub fn read_text(&self, path: &Path) -> Result<String> {
        let path = self.input.join(path);
        let bytes = if path.is_file() { fs::read(&path).map_err(|cause| Error::io(&path, cause))? } else { Vec::new() };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// At most `limit` bytes and one more.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::io(path, cause))?;
    Ok(bytes)
}

/// Where a path leads, though its end may not exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path::absolute(path)?.components() {
        match component {
            // Without its root, `Z:` is that drive's working folder.
            Component::Prefix(_) => {
                real.push(component);
                continue;
            }
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}
