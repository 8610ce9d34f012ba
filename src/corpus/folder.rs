//! Which files of a folder belong to a corpus. A model's vocabulary and a run's report are text, but nobody's prose.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::bundle::{Bundle, MANIFEST};
use crate::error::{Error, Result};
use crate::files::peek;

const RECORD: &str = "training.json";

/// What a run or an experiment leaves beside its models.
const RESULTS: [&str; 6] = [RECORD, "results.json", "scores.csv", "summary.csv", "report.html", "fold.jsonl"];

/// The files in a folder and below it, in order, but for hidden ones and those of models.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && holds_model(entry.path()))
    };
    // The folder that was named is read even if a model was written into it.
    let of_model = if holds_model(folder) { model_files(folder) } else { Vec::new() };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry.map_err(|cause| Error::io(folder, cause))?.into_path();
        files.extend((path.is_file() && !of_model.contains(&path)).then_some(path));
    }
    Ok(files)
}

/// A model, a checkpoint of transformers, a run that has saved no model yet, or an experiment.
fn holds_model(folder: &Path) -> bool {
    let holds_run = |folder: &Path| peek::has_keys(&folder.join(RECORD), &["version", "fingerprint"]);
    let is_cell = |entry: std::fs::DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(b"cell-") && holds_run(&entry.path())
    };
    peek::has_keys(&folder.join(MANIFEST), &["format", "encoder", "files"])
        || peek::has_keys(&folder.join("config.json"), &["hidden_size", "vocab_size"])
        || holds_run(folder)
        || folder.read_dir().into_iter().flatten().flatten().any(is_cell)
}

fn model_files(folder: &Path) -> Vec<PathBuf> {
    let saved = Bundle::saved_files(folder).into_iter().map(|file| file.path);
    saved.chain(RESULTS.map(|name| folder.join(name))).collect()
}
