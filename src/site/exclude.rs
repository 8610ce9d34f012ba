//! The pages that `--exclude` names.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use globset::Glob;

use super::folder::{Folder, Listing};
use crate::error::{Error, Result};

/// The pages, folders and links that `patterns` match. One that matches none is an error, since what it was meant
/// to hold back would be published.
pub fn resolve(patterns: &[String], folder: &Folder, listing: &Listing) -> Result<HashSet<PathBuf>> {
    let pages = listing.files.iter().filter(|entry| entry.is_page());
    let paths = Vec::from_iter(pages.chain(&listing.folders).chain(&listing.links).map(|entry| &entry.path));
    let mut excluded = HashSet::new();
    for pattern in patterns {
        let within =
            PathBuf::from(pattern.replace(path::MAIN_SEPARATOR, "/").trim_start_matches("./").trim_matches('/'));
        let (mut is_matched, mut fault) = (false, None);
        for reading in [within].into_iter().chain(from_working_folder(pattern.as_ref(), folder.real_input())) {
            let glob = Glob::new(&reading.to_string_lossy()).map_err(|cause| fault = Some(cause.kind().to_string()));
            let glob = glob.ok().map(|glob| glob.compile_matcher());
            // A name such as `[draft]` is also taken as it stands.
            let is_meant =
                |path: &&&PathBuf| ***path == reading || glob.as_ref().is_some_and(|glob| glob.is_match(path));
            for &path in paths.iter().filter(is_meant) {
                is_matched = true;
                excluded.insert(path.clone());
            }
        }
        if !is_matched {
            let cause =
                fault.unwrap_or_else(|| format!("it matches no page or folder in {}", folder.input().display()));
            return Err(Error::usage(cause).at(format_args!("--exclude {pattern:?}")));
        }
    }
    Ok(excluded)
}

/// A path as a shell completes it, made to start from the site's root.
fn from_working_folder(path: &Path, real_root: &Path) -> Option<PathBuf> {
    // The shortest start that leads into the site, so that links within the site keep their names.
    let starts = Vec::from_iter(path.ancestors());
    starts.into_iter().rev().find_map(|start| {
        let rest = path.strip_prefix(start).ok().filter(|rest| !rest.starts_with("..") && !rest.has_root())?;
        let real = Path::new(".").join(start).canonicalize().ok()?;
        Some(real.strip_prefix(real_root).ok()?.join(rest).components().collect())
    })
}
