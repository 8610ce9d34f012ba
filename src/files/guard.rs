//! Decides, before any work, whether a command may write where it was told to. docs/cli.md has the rules.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::identity::{Id, id};
use super::partial::Partial;
use super::stream::{is_stream, links};
use super::{Lock, names};
use crate::error::{Error, Result};

/// Knows what a command reads, and whether it was given `--overwrite`.
pub struct Guard {
    files: HashSet<Id>,
    /// Each with the files under it, which are listed only if something there may be at stake.
    folders: Vec<(PathBuf, OnceCell<HashSet<Id>>)>,
    /// The single files that were granted, by their real folders and their names.
    granted: Vec<(Option<Id>, PathBuf)>,
    overwrite: bool,
}

/// A file that a command may replace or remove in its output folder.
pub struct Output {
    pub path: PathBuf,
    /// Whether the file that is there now comes from an earlier run of the command.
    pub is_own: bool,
}

impl Output {
    pub fn new(path: PathBuf, is_own: impl FnOnce(&Path) -> bool) -> Self {
        Self { is_own: is_own(&path), path }
    }
}

impl Guard {
    /// `inputs` are files, and folders that are read as corpora. Their readers report those that are missing.
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>, overwrite: bool) -> Self {
        let (folders, files): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| input.is_dir());
        Self {
            files: files.iter().filter(|file| file.is_file()).filter_map(|file| id(file)).collect(),
            folders: folders.into_iter().map(|folder| (folder, OnceCell::new())).collect(),
            granted: Vec::new(),
            overwrite,
        }
    }

    /// For a file that the user has named. Gives the path to write to, which for a link is where that leads.
    ///
    /// Of a file that is there, `is_alike` tells whether it is of the kind that is written, and `is_own` whether an
    /// earlier run of the command wrote it.
    pub fn file(
        &mut self,
        path: &Path,
        is_alike: impl FnOnce(&Path) -> bool,
        is_own: impl FnOnce(&Path) -> bool,
    ) -> Result<PathBuf> {
        self.check_not_read(path)?;
        if is_stream(path) {
            return Ok(path.into());
        }
        let real = links(path).last().unwrap_or_default();
        let has_content = match path.metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => false,
            there => there.map_err(|cause| Error::io(path, cause))?.len() > 0,
        };
        if has_content {
            let is_alike = is_alike(&real);
            self.check_outside_corpora(path, || is_alike && is_own(&real))?;
            self.ask_for_overwrite(path, is_alike, "this file is of another kind than the output")?;
        }
        let name = real.file_name().unwrap_or_default();
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let name = if ignores_case { names::folded(&name.to_string_lossy()).into() } else { name.into() };
        let place = (id(&real.with_file_name(".")), name);
        if self.granted.contains(&place) {
            return Err(Error::usage("two outputs would be written to this file").at(path.display()));
        }
        // A folder that is missing or read-only shows now, and not after the work.
        Partial::create(&real, None).map_err(|cause| Error::io(path, cause))?;
        self.granted.push(place);
        Ok(real)
    }

    /// Takes a folder for this run. Its `outputs` are looked at once no other run can change them.
    pub fn folder(&self, folder: &Path, outputs: impl FnOnce(&Path) -> Vec<Output>) -> Result<Lock> {
        let lock = Lock::new(folder)?;
        self.check(&outputs(folder))?;
        Ok(lock)
    }

    /// What no flag allows is told first, so that nobody is sent to try `--overwrite` in vain.
    pub fn check(&self, outputs: &[Output]) -> Result<()> {
        outputs.iter().try_for_each(|output| self.check_not_read(&output.path))?;
        let taken = outputs.iter().filter(|Output { path, .. }| path.symlink_metadata().is_ok() && !is_stream(path));
        // No command makes links.
        let foreign = Vec::from_iter(taken.filter(|output| !output.is_own || output.path.is_symlink()));
        foreign.iter().try_for_each(|output| self.check_outside_corpora(&output.path, || false))?;
        let cause = "this command did not write this file, and needs its name";
        foreign.iter().try_for_each(|output| self.ask_for_overwrite(&output.path, false, cause))
    }

    fn check_not_read(&self, path: &Path) -> Result<()> {
        let cause = if path.is_dir() {
            "this is a folder, where a file is to be written"
        } else if id(path).is_some_and(|id| self.files.contains(&id)) {
            "this is read as input, and would be written over; choose another output"
        } else {
            return Ok(());
        };
        Err(Error::usage(cause).at(path.display()))
    }

    fn check_outside_corpora(&self, path: &Path, is_own: impl FnOnce() -> bool) -> Result<()> {
        let Some(file) = id(path) else { return Ok(()) };
        let list = |folder| WalkDir::new(folder).into_iter().filter_map(|entry| id(entry.ok()?.path())).collect();
        match self.folders.iter().find(|(folder, files)| files.get_or_init(|| list(folder)).contains(&file)) {
            Some((folder, _)) if !is_own() => Err(Error::usage(format_args!(
                "this is read as input, with all of the folder {}, and would be written over; choose another output",
                folder.display()
            ))
            .at(path.display())),
            _ => Ok(()),
        }
    }

    fn ask_for_overwrite(&self, path: &Path, is_replaceable: bool, cause: &str) -> Result<()> {
        if is_replaceable || self.overwrite {
            return Ok(());
        }
        Err(Error::input(format_args!("{cause}; choose another output, or replace it with --overwrite"))
            .at(path.display()))
    }
}
