//! The files that a run will write, known before it does any work.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::folder::{Entry, Folder, Listing};
use super::own_files::{CARDS, CATALOG, CATALOG_SCRIPT, GLOSSARY, GLOSSARY_SCRIPT, GLOSSARY_STYLE, RECORD};
use super::record::{self, Record};
use crate::error::{Error, Result};

pub struct Plan {
    /// Those of the folder `definienda`.
    pub own: Vec<Entry>,
    /// The rest of the site, if it goes to another folder.
    pub copies: Vec<Entry>,
    /// The pages that an earlier run put in that folder, and that the site no longer has.
    pub leftovers: Vec<Entry>,
    /// The files that the run replaces, each with whether nothing of the user's is lost by that.
    pub replaced: Vec<(PathBuf, bool)>,
}

impl Plan {
    pub fn new(folder: &Folder, listing: &Listing, terms_only: bool) -> Result<Self> {
        let (in_input, record) = (Record::read(folder.input()), Record::read(folder.output()));
        let script = Entry::named(CATALOG_SCRIPT);
        // The data of an earlier run's cards may quote what is now excluded.
        let has_cards = !terms_only
            || folder.source(&script).is_file() && in_input.has(&script)?
            || folder.destination(&script).is_file() && record.has(&script)?;
        let names = [GLOSSARY, GLOSSARY_STYLE, GLOSSARY_SCRIPT, CATALOG]
            .into_iter()
            .chain([CATALOG_SCRIPT, CARDS].into_iter().filter(|_| has_cards));
        let mut plan = Self {
            own: names.map(Entry::named).collect(),
            copies: Vec::new(),
            leftovers: Vec::new(),
            replaced: Vec::new(),
        };
        let own = Vec::from_iter(plan.own.iter().cloned().chain([Entry::named(RECORD)]));

        if !folder.is_in_place() {
            // These are not copied, so the author's would be missing from the site.
            for entry in own.iter().filter(|entry| folder.source(entry).is_file()) {
                plan.replaced.push((folder.source(entry), in_input.has(entry)?));
            }
            plan.copies
                .extend(listing.files.iter().filter(|file| own.iter().all(|own| own.name != file.name)).cloned());
            plan.leftovers = leftovers(folder, listing, &record)?;
        }
        for entry in own.iter().chain(&plan.copies) {
            if !exists(folder, entry)? {
                continue;
            }
            let (source, path) = (folder.source(entry), folder.destination(entry));
            let is_copy = || {
                let has_source = !folder.is_in_place() && source.is_file();
                Ok::<_, Error>(has_source && record::hash_file(&source)? == record::hash_file(&path)?)
            };
            let is_own = record.has(entry)? || is_copy()?;
            plan.replaced.push((path, is_own));
        }
        Ok(plan)
    }

    pub fn has_cards(&self) -> bool {
        self.own.iter().any(|entry| entry.name == CARDS)
    }
}

/// Whether a destination exists. It fails unless only real folders lead there, and a plain file or nothing is there.
fn exists(folder: &Folder, entry: &Entry) -> Result<bool> {
    let (mut path, destination) = (folder.output().to_owned(), folder.destination(entry));
    for part in &entry.path {
        path.push(part);
        let cause = match fs::symlink_metadata(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            Err(cause) => return Err(Error::io(&path, cause)),
            Ok(found) if found.is_symlink() => "this run would write through a symbolic link; remove it",
            Ok(found) if path == destination && !found.is_file() => "this run would put a file here; move it",
            Ok(found) if path != destination && !found.is_dir() => "this run would put a folder here; move it",
            Ok(_) => continue,
        };
        return Err(Error::usage(cause).at(path.display()));
    }
    Ok(true)
}

fn leftovers(folder: &Folder, listing: &Listing, record: &Record) -> Result<Vec<Entry>> {
    // Only a folder that has been written to is searched, as any other may be large or partly closed.
    if !folder.destination(&Entry::named(GLOSSARY)).is_file() {
        return Ok(Vec::new());
    }
    let current: HashSet<&str> = listing.files.iter().map(|entry| &*entry.name).chain([GLOSSARY]).collect();
    let mut pages = Vec::new();
    for entry in Listing::of(folder.output(), false).unwrap_or_default().files {
        // Where case does not count, a page that was renamed from `A.html` to `a.html` is still there.
        let is_gone = || !current.contains(&*entry.name) && !folder.source(&entry).is_file();
        if entry.is_page() && is_gone() && record.has_leftover(&entry)? {
            pages.push(entry);
        }
    }
    Ok(pages)
}
