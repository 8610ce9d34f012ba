//! Writing the site. Each file is replaced whole or not at all, and only when it differs.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::compression::Compression;
use super::folder::{Entry, Folder};
use super::own_files::RECORD;
use super::page::PAGE_LIMIT;
use super::plan::Plan;
use super::record::{self, Record};
use crate::error::{Error, Result};
use crate::files;

pub struct Output<'a> {
    folder: &'a Folder,
    plan: &'a Plan,
    record: Record,
    overwrite: bool,
    done: HashSet<PathBuf>,
    warnings: Vec<String>,
}

impl<'a> Output<'a> {
    /// Copies what is no page, so that a page never asks for a file that is not there yet.
    pub fn begin(folder: &'a Folder, plan: &'a Plan, overwrite: bool) -> Result<Self> {
        let record = Record::read(folder.output());
        let mut output = Self { folder, plan, record, overwrite, done: HashSet::new(), warnings: Vec::new() };
        plan.own.iter().chain(&plan.copies).for_each(|entry| output.record.expect(entry));
        output.write_record()?;
        for entry in plan.copies.iter().filter(|entry| !entry.is_page() && Compression::split(&entry.name).is_none()) {
            output.copy(entry)?;
        }
        Ok(output)
    }

    /// Copies what has not been written, and gives the warnings.
    pub fn finish(mut self) -> Result<Vec<String>> {
        let plan = self.plan;
        plan.copies.iter().try_for_each(|entry| self.copy(entry))?;
        let noted = Vec::from_iter(plan.leftovers.iter().filter(|entry| self.record.names(entry)));
        plan.own.iter().chain(&plan.copies).chain(noted).try_for_each(|entry| self.record.note(entry))?;
        self.write_record()?;
        Ok(self.warnings)
    }

    /// Writes a file and its compressed copies. `original` is a page without marks.
    pub fn write(&mut self, entry: &Entry, content: &str, original: Option<&str>) -> Result<()> {
        self.write_bytes(entry, content.as_bytes())?;
        for (extension, compression) in Compression::BY_EXTENSION {
            let sibling = Entry::at(&entry.path.with_added_extension(extension));
            let (source, destination) = (self.folder.source(&sibling), self.folder.destination(&sibling));
            let is_copied = !self.folder.is_in_place() && source.is_file();
            let path = if is_copied { &source } else { &destination };
            let Ok(found) = fs::symlink_metadata(path) else { continue };
            let is_writable = is_copied || found.is_file();
            let old = path.is_file().then(|| compression.expand(File::open(path)?, PAGE_LIMIT + content.len()));
            let old = old.and_then(io::Result::ok).unwrap_or_default();
            let is_version =
                original.is_some_and(|page| old == page.as_bytes()) || record::is_signed(&entry.name, &old);
            let is_changed = original != Some(content);
            if old == content.as_bytes() || !is_version && !is_changed {
                continue;
            }
            if is_writable && (is_version || is_copied || self.overwrite) {
                let bytes = compression.compress(content.as_bytes()).map_err(|cause| Error::io(&destination, cause))?;
                self.write_bytes(&sibling, &bytes)?;
            } else {
                let cause = match is_writable {
                    true => {
                        format!("this is no copy of {}, so it stays as it is; --overwrite makes it one", entry.name)
                    }
                    false => format!("this differs from {}, but is no plain file and stays as it is", entry.name),
                };
                self.warnings.push(format!("{}: {cause}", path.display()));
            }
        }
        Ok(())
    }

    fn write_record(&mut self) -> Result<()> {
        self.write_bytes(&Entry::named(RECORD), self.record.text().as_bytes())
    }

    fn write_bytes(&mut self, entry: &Entry, bytes: &[u8]) -> Result<()> {
        self.done.insert(entry.path.clone());
        if fs::read(self.folder.destination(entry)).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.replace(entry, |file| file.write_all(bytes))
    }

    fn copy(&mut self, entry: &Entry) -> Result<()> {
        if !self.done.insert(entry.path.clone()) {
            return Ok(());
        }
        let (source, destination) = (self.folder.source(entry), self.folder.destination(entry));
        if destination.is_file() && record::hash_file(&source)? == record::hash_file(&destination)? {
            return Ok(());
        }
        let mut original = File::open(&source).map_err(|cause| Error::io(&source, cause))?;
        self.replace(entry, |file| io::copy(&mut original, file).map(drop))
    }

    /// A new file has the mode of its counterpart in the input.
    fn replace(&self, entry: &Entry, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let destination = self.folder.destination(entry);
        let folder = destination.parent().unwrap_or(&destination);
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
        files::replace_like(&destination, &self.folder.source(entry), |partial| write(&mut File::create(partial)?))
    }
}
