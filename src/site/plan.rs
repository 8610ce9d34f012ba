//! The files that a run will write, checked before it does any work.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;

use super::folder::{Entry, Folder, Listing};
use super::record::{self, Record};
use super::{CARDS, CATALOG, CATALOG_SCRIPT, GLOSSARY, GLOSSARY_STYLE, Options, RECORD};
use crate::error::{Error, Result};

pub struct Plan {
    /// Those of the folder `definienda`.
    pub own: Vec<Entry>,
    /// The rest of the site, if it goes to another folder.
    pub copies: Vec<Entry>,
    /// The pages that an earlier run put in that folder, and that the site no longer has.
    pub leftovers: Vec<Entry>,
}

impl Plan {
    pub fn new(folder: &Folder, listing: &Listing, record: &Record, options: &Options) -> Result<Self> {
        let in_input = Record::read(folder.input());
        let script = Entry::named(CATALOG_SCRIPT);
        // The data of an earlier run's cards may quote what is now excluded.
        let has_cards = !options.terms_only
            || folder.source(&script).is_file() && in_input.has(&script)?
            || folder.destination(&script).is_file() && record.has(&script)?;
        let names = [GLOSSARY, GLOSSARY_STYLE, CATALOG]
            .into_iter()
            .chain([CATALOG_SCRIPT, CARDS].into_iter().filter(|_| has_cards));
        let mut plan = Self { own: names.map(Entry::named).collect(), copies: Vec::new(), leftovers: Vec::new() };
        let own = Vec::from_iter(plan.own.iter().cloned().chain([Entry::named(RECORD)]));

        if !folder.is_in_place() {
            for entry in own.iter().filter(|entry| !options.overwrite && folder.source(entry).is_file()) {
                in_input.has(entry)?.then_some(()).ok_or_else(|| not_ours().at(folder.source(entry).display()))?;
            }
            plan.copies
                .extend(listing.files.iter().filter(|file| own.iter().all(|own| own.name != file.name)).cloned());
            plan.leftovers = leftovers(folder, listing, record)?;
        }
        let inputs: HashSet<_> = options.other_inputs().filter_map(|path| path.canonicalize().ok()).collect();
        for entry in own.iter().chain(&plan.copies) {
            if !exists(folder, entry)? {
                continue;
            }
            let (source, path) = (folder.source(entry), folder.destination(entry));
            if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
                return Err(Error::usage("this is an input of the command, and would be replaced").at(path.display()));
            }
            let is_copy = || {
                let has_source = !folder.is_in_place() && source.is_file();
                Ok::<_, Error>(has_source && record::hash_file(&source)? == record::hash_file(&path)?)
            };
            if !options.overwrite && !record.has(entry)? && !is_copy()? {
                return Err(not_ours().at(path.display()));
            }
        }
        Ok(plan)
    }

    pub fn has_cards(&self) -> bool {
        self.own.iter().any(|entry| entry.name == CARDS)
    }
}

fn not_ours() -> Error {
    Error::usage("this run would replace a file that definienda did not write; move it, or pass --overwrite")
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
        if entry.is_page() && !current.contains(&*entry.name) && record.has(&entry)? {
            pages.push(entry);
        }
    }
    Ok(pages)
}
