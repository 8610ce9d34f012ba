//! Text to tag, from files and folders. A document comes with its prose, and with the files that it includes.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Arc;

use definienda_prose::document::{Document, Syntax};
use definienda_prose::read::latex;

use super::format::Format;
use super::input::{Input, files_in, has_extension};
use super::options::{Goal, Options};
use super::passage::{Passage, Passages};
use super::{brat, read};
use crate::error::{Error, Result};
use crate::files::names;

/// Reads several paths so that no included file is answered twice.
pub struct Documents<'a> {
    options: &'a Options,
    /// The real paths of the files that are named, and of those that have been included so far.
    taken: HashSet<PathBuf>,
    /// The files that were found in folders.
    listed: HashSet<PathBuf>,
    shared: Option<latex::Settings>,
}

impl<'a> Documents<'a> {
    pub fn new(paths: &[PathBuf], options: &'a Options) -> Self {
        let taken = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self { options, taken, listed: HashSet::new(), shared: None }
    }

    /// With the declarations of all the named files at hand, none of those has to be read again as an include.
    pub fn sharing(self, declarations: latex::Settings) -> Self {
        Self { shared: Some(declarations), ..self }
    }

    /// The documents in a folder, but for those that another includes. A file stands for itself, and so does a
    /// folder for its texts of brat.
    pub fn files(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let from = self.options.from;
        if !path.is_dir() || from.is_some_and(|format| format.syntax().is_none() && format != Format::Pdf) {
            return Ok(vec![path.to_owned()]);
        }
        let mut files = files_in(path)?;
        let is_brat = from.is_none() && files.iter().any(|file| brat::is_annotated(file));
        // Other documents have no spans to relate.
        files.retain(|file| !is_brat || !has_extension(file, &["txt"]) && self.options.goal != Goal::Relations);
        let syntax = |file: &Path| Syntax::from_path(file).or(has_extension(file, &["txt"]).then_some(Syntax::Text));
        // A PDF beside its source would say all once more.
        let sources = HashSet::<PathBuf>::from_iter(
            files.iter().filter(|file| syntax(file).is_some()).map(|file| file.with_extension("")),
        );
        files.retain(|file| match (from, has_extension(file, &["pdf"])) {
            (None, true) => !sources.contains(&file.with_extension("")),
            (Some(format), true) => format == Format::Pdf,
            (_, false) => syntax(file).is_some_and(|own| from.is_none_or(|format| format.syntax() == Some(own))),
        });
        self.listed.extend(files.iter().cloned());
        if files.is_empty() && !is_brat {
            let cause = "the folder has no document, such as a .md, .tex, .html, .pdf or .txt file";
            return Err(Error::input(cause).at(path.display()));
        }
        let included = self.included_by(&files);
        files.retain(|file| !file.canonicalize().is_ok_and(|real| included.contains(&real)));
        self.taken.extend(files.iter().filter_map(|file| file.canonicalize().ok()));
        Ok(is_brat.then(|| path.to_owned()).into_iter().chain(files).collect())
    }

    /// A file that can't be read includes nothing. Its fault is told when its turn comes.
    fn included_by(&self, files: &[PathBuf]) -> HashSet<PathBuf> {
        let mut included = HashSet::new();
        for (main, syntax) in files.iter().filter_map(|file| Some((file, Syntax::from_path(file)?))) {
            let Ok(source) = Input::open(main, self.options).and_then(Input::one_passage) else { continue };
            let may_include = syntax == Syntax::Latex || syntax != Syntax::Html && source.contains("include");
            if may_include && let Ok(project) = self.project(&source, syntax, Some(main)) {
                let whole = project.files[1..].iter().filter(|file| !file.is_partial);
                included.extend(whole.filter_map(|file| below(main, &file.path)));
            }
        }
        included
    }

    pub fn open(&mut self, path: &Path) -> Result<impl Iterator<Item = Result<Passage>>> {
        let main = path.is_file().then(|| path.to_owned());
        let options = Options { is_listed: self.listed.contains(path), ..self.options.clone() };
        Ok(self.with_prose(read::open(path, &options)?, main))
    }

    /// Text that is in no file, and so can include none.
    pub fn open_text(&mut self, text: String, name: &str) -> Result<impl Iterator<Item = Result<Passage>>> {
        Ok(self.with_prose(read::open_text(text, name, self.options)?, None))
    }

    fn with_prose(&mut self, passages: Passages, main: Option<PathBuf>) -> impl Iterator<Item = Result<Passage>> {
        passages.map(move |passage| {
            let passage = passage?;
            let document = match passage.syntax {
                Syntax::Text => return Ok(passage),
                _ if passage.is_row => passage.document()?,
                syntax => {
                    let project = self.project(&passage.text, syntax, main.as_deref());
                    let mut project = project.map_err(|fault| fault.in_file(&passage.place))?;
                    project.leave_out(|file| match main.as_ref().and_then(|main| below(main, &file.path)) {
                        // Another document may include another part of it.
                        Some(real) if file.is_partial => self.taken.contains(&real),
                        real => real.is_some_and(|real| !self.taken.insert(real)),
                    });
                    Arc::new(project)
                }
            };
            Ok(Passage { document: Some(document), ..passage })
        })
    }

    fn project(&self, source: &str, syntax: Syntax, main: Option<&Path>) -> Result<Document> {
        let mut load = |path: &str| match main.and_then(|main| below(main, path)) {
            None => Ok(None),
            Some(file) if self.shared.is_some() && self.taken.contains(&file) => Ok(Some(String::new())),
            Some(file) => Input::open(&file, self.options)
                .and_then(Input::one_passage)
                .map(Some)
                .map_err(|fault| names::familiar(&fault.to_string())),
        };
        let alone = latex::Settings::default();
        Ok(Document::read_with(source, syntax, self.shared.as_ref().unwrap_or(&alone), Some(&mut load))?)
    }
}

/// The real path of a file that `main` includes, unless it lies outside the folder of `main`, also by way of a link.
fn below(main: &Path, included: &str) -> Option<PathBuf> {
    // Merely to look for `\\server\share`, Windows would log in to a server that the document's author has chosen.
    if let Some(Component::Prefix(start)) = Path::new(included).components().next()
        && !matches!(start.kind(), Prefix::Disk(_))
    {
        return None;
    }
    let folder = Path::new(".").join(main).parent()?.canonicalize().ok()?;
    folder.join(included).canonicalize().ok().filter(|file| file.starts_with(&folder) && file.is_file())
}

/// What a user must know of how a document was read.
pub fn warnings(passage: &Passage) -> Vec<String> {
    let fault = passage.document.as_ref().and_then(|document| match (document.has_prose(), document.blank_pages()) {
        (_, Some([blank, all])) => Some(format!("{blank} of its {all} pages have no text, and may be scanned")),
        (false, _) => Some(format!("no prose was found in it, read as {}", document.syntax.name())),
        (true, None) => None,
    });
    missing_files(passage).chain(fault.map(|fault| format!("{}: {fault}", passage.place))).collect()
}

pub fn missing_files(passage: &Passage) -> impl Iterator<Item = String> {
    passage.document.iter().flat_map(|document| &document.missing).map(|path| {
        format!(
            "{}: the included file {path} is left out, as it is not in the main file's folder or below it",
            passage.place
        )
    })
}
