//! A corpus from the marks that authors put on the terms that they define.

mod paragraph;
mod settings;
mod verdict;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use definienda_prose::labels::TERM;
use definienda_prose::read::latex;

use super::documents::{Documents, missing_files};
use super::input::{Input, files_in, has_extension, place};
use super::passage::{emphasis_field, field};
use super::{Format, Passage};
use crate::document::Span;
use crate::error::{Error, ErrorKind, Result};
use paragraph::{Paragraph, paragraphs};
pub use settings::Settings;
use verdict::Verdict;

#[derive(Default)]
pub struct Harvest {
    pub passages: Vec<Passage>,
    /// All that were read.
    pub files: Vec<PathBuf>,
    /// Paragraphs that may define something, but mark no term that can be used.
    pub doubtful: usize,
    pub repeats: usize,
    /// Paragraphs that define nothing, beyond those that were wanted.
    pub spare: usize,
    /// Which files were left out, and why.
    pub warnings: Vec<String>,
}

pub fn harvest(paths: &[PathBuf], settings: &Settings) -> Result<Harvest> {
    let (mut harvest, mut documents) = (Harvest::default(), Vec::new());
    let mut latex = latex::Settings {
        term_commands: settings.macros.clone(),
        definition_environments: settings.environments.clone(),
        ..latex::Settings::default()
    };
    // A preamble is often a file of its own, so all declarations are known before any prose is read.
    for path in paths {
        for (file, format) in sources(path, settings)? {
            if format.is_none_or(|format| format == Format::Latex)
                && let Ok(source) = Input::open(&file, &settings.reading).and_then(Input::one_passage)
            {
                latex.macros.learn(&source);
            }
            documents.extend(format.map(|_| (file.clone(), path.is_dir())));
            harvest.files.push(file);
        }
    }

    let (mut reader, mut seen) = (Documents::new(&harvest.files, &settings.reading).sharing(latex), HashSet::new());
    for (file, is_found) in documents {
        match reader.open(&file).and_then(Iterator::collect::<Result<Vec<_>>>) {
            Ok(passages) => passages.iter().try_for_each(|passage| harvest.add_document(passage, &mut seen))?,
            Err(fault) if is_found && fault.kind() != ErrorKind::Usage => {
                harvest.warnings.push(format!("{fault}; the file is left out"));
            }
            Err(fault) => return Err(fault),
        }
    }
    harvest.thin_out(settings.negatives);
    Ok(harvest)
}

/// The files at a path with their formats. Styles and classes have none, as they only declare.
fn sources(path: &Path, settings: &Settings) -> Result<Vec<(PathBuf, Option<Format>)>> {
    let is_style = |file: &Path| has_extension(file, &["sty", "cls"]);
    let is_markup = |format: &Format| format.syntax().is_some() && *format != Format::Text;
    if path.is_dir() {
        let is_wanted = |format: &Format| is_markup(format) && settings.reading.from.is_none_or(|from| from == *format);
        let files = files_in(path)?.into_iter().map(|file| (Format::of_name(&file).filter(is_wanted), file));
        return Ok(files
            .filter(|(format, file)| format.is_some() || is_style(file))
            .map(|(format, file)| (file, format))
            .collect());
    }
    path.metadata().map_err(|cause| Error::io(path, cause))?;
    let format = settings.reading.from.or_else(|| Format::of_name(path)).filter(is_markup);
    if format.is_none() && !is_style(path) {
        return Err(
            Error::usage("only documents with markup are harvested; if it is one, give --from").at(path.display())
        );
    }
    Ok(vec![(path.to_owned(), format.filter(|_| !is_style(path)))])
}

impl Harvest {
    fn add_document(&mut self, passage: &Passage, seen: &mut HashSet<String>) -> Result<()> {
        let document = passage.document()?;
        self.warnings.extend(missing_files(passage));
        for (file, paragraphs) in document.files.iter().zip(paragraphs(&document)) {
            let name = passage.place_of(file);
            if !file.path.is_empty() && !paragraphs.is_empty() {
                self.files.push(name.clone().into());
            }
            self.add(&name, paragraphs, seen);
        }
        Ok(())
    }

    fn add(&mut self, name: &str, blocks: Vec<Paragraph>, seen: &mut HashSet<String>) {
        let verdicts = Vec::from_iter(blocks.iter().map(Paragraph::verdict));
        // Where an author marks nothing, the lack of a mark says nothing.
        if !verdicts.iter().any(|verdict| matches!(verdict, Verdict::Defines(_))) {
            self.doubtful += verdicts.iter().filter(|verdict| !matches!(verdict, Verdict::NoProse)).count();
            return;
        }
        for (number, (block, verdict)) in (1..).zip(blocks.into_iter().zip(verdicts)) {
            let terms = match verdict {
                Verdict::Defines(terms) => terms,
                Verdict::Plain => Vec::new(),
                Verdict::Doubtful => {
                    self.doubtful += 1;
                    continue;
                }
                Verdict::NoProse => continue,
            };
            if !seen.insert(block.text.clone()) {
                self.repeats += 1;
                continue;
            }
            let spans = terms.into_iter().map(|term| Span::new(&block.text, term, TERM, 1.0)).collect();
            let emphasis = block.merged_emphasis();
            let fields = [
                ("id".into(), field(&format!("{name}#{number}"))),
                ("line".into(), field(&block.line)),
                emphasis_field(&block.text, &emphasis),
            ];
            let passage = Passage::row(&place(name, block.line), block.text, fields.into());
            self.passages.push(Passage { spans: Some(spans), emphasis: Some(emphasis), ..passage });
        }
    }

    pub fn defining(&self) -> usize {
        self.passages.iter().filter(|passage| !passage.term_texts().is_empty()).count()
    }

    /// The negatives that stay are evenly spread.
    fn thin_out(&mut self, ratio: f64) {
        let (found, mut index) = (self.passages.len() - self.defining(), 0);
        let wanted = ((ratio * self.defining() as f64).round() as usize).min(found);
        self.passages.retain(|passage| {
            !passage.term_texts().is_empty() || {
                index += 1;
                index * wanted / found > (index - 1) * wanted / found
            }
        });
        self.spare = found - wanted;
    }
}
