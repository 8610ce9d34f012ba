//! Telling the files that earlier runs wrote into a folder from the user's own.
//!
//! The record has a line for each file. Even names are hashes there, since it is published with the site.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::compression::Compression;
use super::folder::Entry;
use super::marks;
use super::own_files::{CARDS, CATALOG, CATALOG_SCRIPT, GLOSSARY, GLOSSARY_SCRIPT, GLOSSARY_STYLE, RECORD};
use super::page::PAGE_LIMIT;
use super::placeholder::is_placeholder;
use crate::error::{Error, Result};

const HEADER: &str = "definienda site wrote these files, version 1\n";

/// Stands for the content of a file while a run may be replacing it.
const PENDING: &str = "pending";

pub struct Record {
    root: PathBuf,
    /// The hash of each file's content, by that of its name.
    files: BTreeMap<String, String>,
    /// Whether the folder has a run's output but no record, which version 0.1 did not keep.
    is_missing: bool,
}

impl Record {
    pub fn read(root: &Path) -> Self {
        let text = fs::metadata(root.join(RECORD)).is_ok_and(|found| found.is_file());
        let text = text.then(|| fs::read_to_string(root.join(RECORD)).ok()).flatten().unwrap_or_default();
        let lines = text.lines().skip(1).filter_map(|line| line.split_once(' '));
        let files = lines.map(|(name, content)| (name.into(), content.into())).collect();
        let has_output = [GLOSSARY, CATALOG_SCRIPT].iter().any(|name| is_signed_file(&Entry::named(name), root));
        Self { root: root.into(), files, is_missing: text.is_empty() && has_output }
    }

    /// Whether a run wrote a file that exists, or it only keeps the glossary's place. A minifier may have been over it since.
    pub fn has(&self, entry: &Entry) -> Result<bool> {
        let (path, noted) = (self.root.join(&entry.path), self.files.get(&hash(entry.name.as_bytes())));
        let is_signed = || is_signed_file(entry, &self.root);
        Ok(match (noted, entry.name.as_str()) {
            (Some(noted), _) if noted == PENDING || *noted == hash_file(&path)? => true,
            (_, GLOSSARY) => is_signed() || is_placeholder(&path),
            (_, GLOSSARY_SCRIPT | CARDS | CATALOG_SCRIPT | RECORD) => is_signed(),
            // With its lines, it has been edited and not minified.
            (Some(_), GLOSSARY_STYLE) => {
                is_signed() && fs::read_to_string(&path).is_ok_and(|css| css.lines().count() < 3)
            }
            (Some(_), _) => is_signed(),
            (None, CATALOG | GLOSSARY_STYLE) => self.is_missing && is_signed(),
            (None, _) => self.is_missing,
        })
    }

    pub fn names(&self, entry: &Entry) -> bool {
        self.files.contains_key(&hash(entry.name.as_bytes()))
    }

    /// Whether a run put a page there, though the site no longer has it.
    pub fn has_leftover(&self, entry: &Entry) -> Result<bool> {
        if self.names(entry) { self.has(entry) } else { Ok(self.is_missing && is_signed_file(entry, &self.root)) }
    }

    /// Keeps a run that is killed from leaving files that the next would take for the user's.
    pub fn expect(&mut self, entry: &Entry) {
        self.files.insert(hash(entry.name.as_bytes()), PENDING.into());
    }

    /// Notes a file as it is now.
    pub fn note(&mut self, entry: &Entry) -> Result<()> {
        self.files.insert(hash(entry.name.as_bytes()), hash_file(&self.root.join(&entry.path))?);
        Ok(())
    }

    pub fn text(&self) -> String {
        self.files.iter().fold(HEADER.into(), |text, (name, content)| text + name + " " + content + "\n")
    }
}

/// Whether the content of a file with this name shows that a run wrote it.
pub fn is_signed(name: &str, content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    match name {
        GLOSSARY => text.replace('"', "").contains("content=definienda"),
        GLOSSARY_STYLE => text.contains("--definienda-surface"),
        GLOSSARY_SCRIPT => text.contains("#definienda-bar"),
        CATALOG => text.starts_with(r#"{"version":1,"pages":["#),
        CATALOG_SCRIPT => text.starts_with("self.definiendaTerms="),
        CARDS => text.contains("definiendaCards"),
        RECORD => text.lines().next() == HEADER.lines().next(),
        _ => Entry::named(name).is_page() && text.contains(marks::SCRIPT),
    }
}

fn is_signed_file(entry: &Entry, root: &Path) -> bool {
    let (path, mut content) = (root.join(&entry.path), Vec::new());
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return false };
    match Compression::split(&entry.name) {
        Some((plain, compression)) => {
            compression.expand(file, PAGE_LIMIT).is_ok_and(|content| is_signed(plain, &content))
        }
        None => file.take(PAGE_LIMIT as u64).read_to_end(&mut content).is_ok() && is_signed(&entry.name, &content),
    }
}

pub fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(|cause| Error::io(path, cause))?;
    Ok(hex::encode(&hasher.finalize()[..16]))
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..16])
}
