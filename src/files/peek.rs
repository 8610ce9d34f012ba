//! A look at a file, to tell what wrote it. What is absent, unreadable or a pipe looks empty.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::de::IgnoredAny;

const HEAD_BYTES: u64 = 1 << 20;

/// How a file begins.
pub fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = open(path).map(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn first_line(path: &Path) -> String {
    head(path).lines().next().unwrap_or_default().to_owned()
}

pub fn ends_with(path: &Path, end: &str) -> bool {
    let mut bytes = vec![0; end.len()];
    let read = |mut file: File| file.seek(SeekFrom::End(-(end.len() as i64))).and_then(|_| file.read_exact(&mut bytes));
    open(path).map(read).is_some_and(|read| read.is_ok()) && bytes == end.as_bytes()
}

/// Whether it begins with a JSON object that has all these keys.
pub fn has_keys(path: &Path, keys: &[&str]) -> bool {
    let first = |file| serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter().next()?.ok();
    let object: Option<BTreeMap<String, IgnoredAny>> = open(path).and_then(first);
    object.is_some_and(|object| keys.iter().all(|&key| object.contains_key(key)))
}

fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}
