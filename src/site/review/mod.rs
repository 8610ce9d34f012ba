//! The page on which an author reviews the terms. See docs/review.md. Its script is in pkg/src/review.

mod data;
mod notes;

use std::fs;
use std::path::{Path, PathBuf};

use html_escape::encode_text;
use sha2::{Digest, Sha256};

use super::folder::{self, Folder, Listing};
use super::urls;
use crate::error::{Error, Result};
use crate::files;
pub use data::Review;
pub use notes::Notes;

const TEMPLATE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("../../../assets/review.js");

/// Whether the start of a file shows that it is a review.
pub fn is_review(head: &str) -> bool {
    head.contains(r#"<meta name="generator" content="definienda review""#)
}

/// A review has what is not published, so no part of the site may hold it or lead to it.
pub fn check_place(path: &Path, folder: &Folder, listing: &Listing) -> Result<()> {
    let places = [path.to_owned(), path.with_file_name("."), files::target(path)];
    let places = places.iter().map(|place| real_path(place)).collect::<Result<Vec<_>>>()?;
    let links = listing.links.iter().map(|link| folder.source(link));
    for part in [folder.input(), folder.output()].map(Path::to_owned).into_iter().chain(links) {
        let real = real_path(&files::target(&part))?;
        if places.iter().any(|place| place.starts_with(&real)) {
            let cause = format!("a review here would be published with {}; put it outside the site", part.display());
            return Err(Error::usage(cause).at(path.display()));
        }
    }
    Ok(())
}

impl Review<'_> {
    /// `config` is the path of the configuration, if one was given.
    pub fn write(&self, path: &Path, folder: &Folder, config: Option<&Path>) -> Result<()> {
        let id = hex::encode(&Sha256::digest(folder.real_input().as_os_str().as_encoded_bytes())[..8]);
        let root = relative_url(&real_path(&path.with_file_name("."))?, &real_path(folder.output())?);
        let config = config.map_or("terms.toml".into(), Path::to_string_lossy);
        // Nothing in the data can then end its element.
        let json = self.json(&id, &root, &config)?.replace('<', "\\u003c");
        let scripts =
            format!("<script id=\"data\" type=\"application/json\">{json}</script>\n<script>{SCRIPT}</script>");
        let name = folder.real_input().file_name().unwrap_or_default().to_string_lossy();
        let page = TEMPLATE.replace("{{site}}", &encode_text(&name)).replace("<!-- scripts -->", &scripts);
        let target = files::target(path);
        files::write(if files::is_stream(path) { path } else { &target }, page.as_bytes())
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| folder::real_path(path)).map_err(|cause| Error::io(path, cause))
}

/// How a page in one folder links to another folder.
fn relative_url(from: &Path, to: &Path) -> String {
    // On Windows no relative address leads to another drive.
    if from.components().next() != to.components().next() {
        return files::names::folder_url(&to.to_string_lossy(), urls::encode);
    }
    let url = |path: &Path| String::from_iter(path.iter().map(|part| urls::encode(&part.to_string_lossy()) + "/"));
    urls::relative(&url(from), &url(to))
}
