//! What a model found in earlier runs: a row of JSON for each passage.
//!
//! Rows are appended as they are found, so an interrupted run is not wasted. A damaged row is only read again.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::files;

/// A passage's spans, each with the number of its label and its score.
pub type Scored = Vec<(Range<usize>, u8, f32)>;

#[derive(Default)]
pub struct Cache {
    file: Option<(PathBuf, File)>,
    earlier: HashMap<String, Scored>,
    used: BTreeMap<String, Scored>,
}

impl Cache {
    pub fn open(path: PathBuf, overwrite: bool) -> Result<Self> {
        // A crash may leave zeros where the first rows were.
        let is_cache = |rows: Vec<u8>| matches!(rows.trim_ascii_start(), [] | [b'['] | [b'[', b'"', ..] | [0, ..]);
        if let Ok(found) = fs::symlink_metadata(&path)
            && (!found.is_file() || !overwrite && fs::read(&path).is_ok_and(|rows| !is_cache(rows)))
        {
            return Err(Error::io(&path, "definienda did not write this file, so it stays as it is"));
        }
        let opened = path.parent().map_or(Ok(()), fs::create_dir_all);
        let opened =
            opened.and_then(|()| Ok((File::options().append(true).create(true).open(&path)?, fs::read(&path)?)));
        let (file, rows) = opened.map_err(|cause| Error::io(&path, cause))?;
        let earlier = rows.split(|&byte| byte == b'\n').filter_map(|row| serde_json::from_slice(row).ok()).collect();
        Ok(Self { file: Some((path, file)), earlier, used: BTreeMap::new() })
    }

    pub fn get(&mut self, key: &str) -> Option<&Scored> {
        self.used.extend(self.earlier.remove_entry(key));
        self.used.get(key)
    }

    pub fn insert(&mut self, key: String, found: Scored) {
        if let Some((_, file)) = &mut self.file {
            // If the disk is full, `close` says so.
            let _ = file.write_all(row((&key, &found)).as_bytes());
        }
        self.used.insert(key, found);
    }

    /// Keeps only the passages that the site still has.
    pub fn close(self) -> Result<()> {
        let Some((path, file)) = self.file else { return Ok(()) };
        // Windows does not always replace a file that is open.
        drop(file);
        files::write(&path, self.used.iter().map(row).collect::<String>().as_bytes())
    }
}

/// The line break comes first, to end a row that a kill has cut.
fn row(entry: (&String, &Scored)) -> String {
    format!("\n{}", serde_json::json!(entry))
}
