//! brat's standoff format: a `.txt` file for each document, with an `.ann` file beside it.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use definienda_prose::document::Syntax;

use super::input::{Input, files_in, has_extension, lines, place};
use super::offsets::Unit;
use super::passage::field;
use super::standoff::{self, Link, Mark};
use super::{Loss, Options, Passage, Passages, STANDARD_INPUT};
use crate::error::{Error, Result};

pub fn is_annotated(path: &Path) -> bool {
    has_extension(path, &["txt"]) && path.with_extension("ann").is_file()
}

/// `path` is a folder, or either file of one document.
pub fn read(path: &Path, options: &Options) -> Result<Passages> {
    if path == STANDARD_INPUT {
        return Err(Error::usage("brat is read from files, as it needs two"));
    }
    let (folder, files) = match path.metadata().map_err(|cause| Error::io(path, cause))?.is_dir() {
        true => (path, files_in(path)?),
        false => (path.parent().unwrap_or(path), vec![path.to_owned()]),
    };
    if options.from.is_none() && !files.iter().any(|file| has_extension(file, &["ann"]) || is_annotated(file)) {
        return Err(Error::input("a folder is read as brat, but this one has no .ann file").at(path.display()));
    }
    let texts = files.iter().filter(|file| has_extension(file, &["txt", "ann"])).map(|file| file.with_extension("txt"));
    let is_other_document = |file: &&PathBuf| Syntax::from_path(file).is_some_and(|syntax| syntax != Syntax::Text);
    let mut others = Vec::from_iter(files.iter().filter(is_other_document).map(|file| file.display().to_string()));
    let (folder, options) = (folder.to_owned(), options.clone());
    Ok(Box::new(BTreeSet::from_iter(texts).into_iter().map(move |text| {
        let mut passage = document(&text, &folder, &options)?;
        if !passage.is_unannotated {
            passage.losses.extend(others.drain(..).map(|place| (Loss::Unannotated, place)));
        }
        Ok(passage)
    })))
}

fn document(path: &Path, folder: &Path, options: &Options) -> Result<Passage> {
    let stem = path.strip_prefix(folder).unwrap_or(path).with_extension("");
    let id = Vec::from_iter(stem.iter().map(|part| part.to_string_lossy())).join("/");
    let mut passage = Passage {
        place: path.display().to_string(),
        text: Input::open(path, options)?.one_passage()?,
        fields: [("id".to_owned(), field(&id))].into(),
        is_unannotated: !is_annotated(path),
        ..Passage::default()
    };
    if !passage.is_unannotated {
        let annotations = Input::open(&path.with_extension("ann"), options)?;
        passage.place.clone_from(&annotations.name);
        annotate(&mut passage, &annotations.text()?)?;
    }
    Ok(passage)
}

fn annotate(passage: &mut Passage, annotations: &str) -> Result<()> {
    let (mut marks, mut links, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
    for (number, line) in lines(annotations).filter(|(_, line)| !line.trim().is_empty()) {
        let place = place(&passage.place, number);
        let fault = |cause: &str| Error::input(cause).at(&place);
        let (id, rest) = line.trim().split_once('\t').ok_or_else(|| fault("an id and a tab must start the line"))?;
        match id.chars().next() {
            Some('T') if !ids.insert(id) => return Err(fault(&format!("there is a {id} already"))),
            Some('T') => marks.push(mark(id, rest, &place).ok_or_else(|| fault("a span must have LABEL START END"))?),
            Some('R') => {
                links.push(link(rest, &place).ok_or_else(|| fault("a relation must have LABEL Arg1:T1 Arg2:T2"))?)
            }
            Some('E' | 'A' | 'M' | 'N' | '#' | '*') => passage.losses.push((Loss::OtherAnnotation, place)),
            _ => return Err(fault(&format!("{id:?} is not an id that brat gives"))),
        }
    }
    // brat shows a text only once it has such a file, so every text starts with an empty one.
    if annotations.trim().is_empty() {
        passage.lose(Loss::MaybeUnannotated);
    }
    let units = [Unit::CodePoints, Unit::CrlfAsOne, Unit::AfterMark, Unit::Utf16];
    standoff::attach(passage, marks, Some(links), &units);
    Ok(())
}

fn mark(id: &str, rest: &str, place: &str) -> Option<Mark> {
    let (position, text) = rest.split_once('\t').map_or((rest, None), |(position, text)| (position, Some(text)));
    let (label, parts) = position.split_once(' ')?;
    let range = |part: &str| -> Option<Range<usize>> {
        let (start, end) = part.trim().split_once(' ')?;
        Some(start.parse().ok()?..end.trim().parse().ok()?)
    };
    let parts = parts.split(';').map(range).collect::<Option<_>>()?;
    Some(Mark {
        id: id.into(),
        parts,
        label: label.into(),
        text: text.map(String::from),
        place: place.into(),
        ..Mark::default()
    })
}

fn link(rest: &str, place: &str) -> Option<Link> {
    let [label, first, second] = Vec::from_iter(rest.split_whitespace())[..] else { return None };
    let (first, second) = (first.split_once(':')?, second.split_once(':')?);
    let (head, tail) = if first.0 == "Arg2" { (second.1, first.1) } else { (first.1, second.1) };
    Some(Link { head: head.into(), tail: tail.into(), label: label.into(), place: place.into(), ..Link::default() })
}
