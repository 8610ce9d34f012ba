//! Choosing the reader of a path, and what the passages of every format then go through.

use std::path::{Path, PathBuf};

use super::format::Format;
use super::input::{self, Input, STANDARD_INPUT};
use super::labels::{self, check_labels};
use super::loss::Loss;
use super::options::{Goal, Options, Wanted};
use super::passage::{self, Passage, Passages, listed};
use super::{brat, conll, json, passage_labels, pdf, separator, table, tags, terms};
use crate::error::{Error, Result};
use crate::text::check_length;

/// Text to tag, from a file, a brat folder or standard input. Only the name tells the format, since prose can look
/// like anything.
pub fn open(path: &Path, options: &Options) -> Result<Passages> {
    let named = options.from.or_else(|| Format::of_name(path));
    if named == Some(Format::Brat) {
        return Ok(finished(brat::read(path, options)?, options, Wanted::Text));
    }
    let (input, format) = open_input(path, named, options)?;
    read(input, format.unwrap_or(Format::Text), options, Wanted::Text)
}

/// A PDF is known by its first bytes too, as it often has no name or comes through a pipe.
fn open_input(path: &Path, named: Option<Format>, options: &Options) -> Result<(Input, Option<Format>)> {
    let mut input = Input::open_bytes(path)?;
    if named == Some(Format::Pdf) || named.is_none() && input.peek()?.starts_with(b"%PDF-") {
        return Ok((input, Some(Format::Pdf)));
    }
    Ok((input.into_text(options)?, named))
}

/// Text to tag that is in no file.
#[cfg(feature = "cli")]
pub fn open_text(text: String, name: &str, options: &Options) -> Result<Passages> {
    read(Input::of_text(text, name), options.from.unwrap_or(Format::Text), options, Wanted::Text)
}

/// All the passages of a corpus, with such labels as they have.
pub fn read_all(path: &Path, options: &Options) -> Result<Vec<Passage>> {
    collect(path, options, Wanted::TextAndLabels)
}

/// All the passages of a corpus, each of which has what the goal needs.
pub fn read_labelled(path: &Path, options: &Options) -> Result<Vec<Passage>> {
    let mut passages = all_labelled(read_all(path, options)?, options)?;
    if options.goal == Goal::Keyphrases {
        passages.iter_mut().for_each(passage_labels::align);
    }
    Ok(passages)
}

/// Another system's answers. They need not be in the corpus's format, and JSON from `tag` is never in its encoding.
pub fn read_predictions(path: &Path, options: &Options) -> Result<Vec<Passage>> {
    let is_json = path == STANDARD_INPUT || Format::of_name(path) == Some(Format::Jsonl);
    let options = Options { from: None, encoding: options.encoding.clone().filter(|_| !is_json), ..options.clone() };
    // The commands write their own fields beside the corpus's.
    let options = if is_json { Options { text_columns: Vec::new(), label_column: None, ..options } } else { options };
    all_labelled(collect(path, &options, Wanted::Answers)?, &options)
}

/// The files that reading a path may open.
pub fn sources(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_dir() {
        let files = input::files_in(path)?.into_iter();
        return Ok(files.filter(|file| input::has_extension(file, &["txt", "ann"])).collect());
    }
    let is_pair = input::has_extension(path, &["ann"]) || brat::is_annotated(path);
    Ok(if is_pair { vec![path.with_extension("txt"), path.with_extension("ann")] } else { vec![path.to_owned()] })
}

fn collect(path: &Path, options: &Options, wanted: Wanted) -> Result<Vec<Passage>> {
    let named = options.from.or_else(|| Format::of_name(path));
    let passages = if named.map_or_else(|| brat::is_annotated(path), |format| format == Format::Brat) {
        finished(brat::read(path, options)?, options, wanted)
    } else {
        let (mut input, named) = open_input(path, named, options)?;
        let format = named.map_or_else(|| format_of_content(&mut input), Ok)?;
        read(input, format, options, wanted)?
    };
    let mut passages = passages.collect::<Result<Vec<_>>>()?;
    if wanted != Wanted::Answers {
        json::find_unannotated(&mut passages);
    }
    json::drop_second_opinions(&mut passages);
    let mut passages = without_unannotated(passages);
    if passages.is_empty() {
        return Err(Error::input("there are no passages").at(path.display()));
    }
    json::settle_empty_lists(&mut passages);
    tags::find_ill_formed(&mut passages);
    for passage in &mut passages {
        if wanted != Wanted::Answers {
            terms::align(passage);
        }
        labels::relabel(passage, options);
    }
    check_labels(&passages)?;
    Ok(passages)
}

pub fn read(input: Input, format: Format, options: &Options, wanted: Wanted) -> Result<Passages> {
    let name = input.name.clone();
    let passages: Passages = match format {
        Format::Jsonl => json::read(input, options, wanted)?,
        Format::Conll => listed(conll::read(&input.text()?, &name)?),
        Format::Csv | Format::Tsv => match input.text()? {
            text if conll::starts_tagged(&text) => listed(conll::read(&text, &name)?),
            text => table::read(text, name, &options.text_columns)?,
        },
        Format::Pdf => listed(vec![pdf::read(input, options.is_listed)?]),
        Format::Brat => return Err(Error::usage("brat is read from files, as it needs two").at(name)),
        Format::Text
        | Format::Markdown
        | Format::Mdx
        | Format::Notebook
        | Format::Rst
        | Format::Latex
        | Format::Html => {
            let id = input.path.is_some().then(|| ("id".to_owned(), passage::field(&name)));
            let text = input.one_passage()?;
            listed(vec![Passage {
                text,
                syntax: format.syntax().unwrap_or_default(),
                place: name,
                fields: id.into_iter().collect(),
                ..Passage::default()
            }])
        }
    };
    Ok(finished(passages, options, wanted))
}

/// What every format's passages go through.
fn finished(passages: Passages, options: &Options, wanted: Wanted) -> Passages {
    let separator = options.sentence_separator.clone().filter(|separator| !separator.is_empty());
    let gets_spans = wanted == Wanted::Text && options.goal == Goal::Spans;
    Box::new(passages.map(move |passage| {
        let mut passage = passage?;
        check_length(passage.text.len()).map_err(|error| error.at(&passage.place))?;
        if let Some(separator) = separator.as_ref().filter(|_| passage.document.is_none()) {
            let keeps_offsets =
                gets_spans || passage.spans.is_some() || passage.terms.is_some() || passage.emphasis.is_some();
            separator::blank_out(&mut passage, separator, keeps_offsets);
        }
        Ok(passage)
    }))
}

/// What nobody has annotated yet must not pass for a passage with no spans.
fn without_unannotated(passages: Vec<Passage>) -> Vec<Passage> {
    let (waiting, mut passages): (Vec<_>, Vec<_>) = passages.into_iter().partition(|passage| passage.is_unannotated);
    let Some(first) = passages.first_mut() else { return waiting };
    first.losses.extend(waiting.into_iter().map(|passage| (Loss::Unannotated, passage.place)));
    passages
}

fn all_labelled(mut passages: Vec<Passage>, options: &Options) -> Result<Vec<Passage>> {
    if matches!(options.goal, Goal::Labels | Goal::Keyphrases) {
        for passage in &mut passages {
            passage_labels::read(passage, options).map_err(|error| error.at(&passage.place))?;
            (passage.spans, passage.relations, passage.terms) = (None, None, None);
        }
        if !passage_labels::are_keywords(options) {
            check_labels(&passages)?;
        }
        return Ok(passages);
    }
    if options.goal == Goal::Relations && passages.iter().all(|passage| passage.relations.is_none()) {
        return Err(Error::input("no passage has `relations`, from here to the last").at(&passages[0].place));
    }
    if let Some(bare) = passages.iter().find(|passage| passage.spans.is_none() && passage.terms.is_none()) {
        let cause = "there are no labels, such as `spans` or `terms` in JSON, `word_labels` in a table, or a tag at \
            the end of each line; if the format was mistaken, name it with --from";
        return Err(Error::input(cause).at(&bare.place));
    }
    Ok(passages)
}

pub fn format_of_content(input: &mut Input) -> Result<Format> {
    let head = input.head()?;
    let opening = String::from_iter(head.chars().filter(|sign| !sign.is_whitespace()).take(3));
    Ok(if opening.starts_with("{\"") || opening == "[{\"" {
        Format::Jsonl
    } else if !conll::starts_tagged(&head) && table::has_labels(&head) {
        Format::Csv
    } else if conll::is_mostly_tagged(&head) {
        Format::Conll
    } else {
        Format::Text
    })
}
