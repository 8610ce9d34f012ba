//! The files that a command's arguments have it read, which no output may replace.

use std::path::{Path, PathBuf};

use crate::bundle::{Bundle, MANIFEST};
use crate::corpus::{self, STANDARD_INPUT};
use crate::files::Guard;

/// `corpora` may also name any other file that is read.
pub fn guard<'a>(
    corpora: impl IntoIterator<Item = &'a PathBuf>,
    models: impl IntoIterator<Item = &'a PathBuf>,
    overwrite: bool,
) -> Guard {
    let corpora = corpora.into_iter().flat_map(|corpus| of_corpus(corpus));
    Guard::new(corpora.chain(models.into_iter().flat_map(|model| of_model(model))), overwrite)
}

fn of_corpus(path: &Path) -> Vec<PathBuf> {
    if path == STANDARD_INPUT {
        // The shell may have opened a file for it.
        return vec!["/dev/stdin".into()];
    }
    if path.is_dir() {
        return vec![path.into()];
    }
    let tag_names = path.with_file_name("dataset_info.json");
    corpus::sources(path).unwrap_or_default().into_iter().chain([path.into(), tag_names]).collect()
}

/// Only the model's own files count: its folder is a fine place for its scores, or for its export.
fn of_model(model: &Path) -> Vec<PathBuf> {
    if model.as_os_str() == "default" {
        return Vec::new();
    }
    let files = if model.join(MANIFEST).exists() { Bundle::saved_files(model) } else { Bundle::exported_files(model) };
    files.into_iter().map(|file| file.path).collect()
}
