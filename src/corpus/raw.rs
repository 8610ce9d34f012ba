//! Text to learn from without labels, a paragraph or a row at a time.

use std::ops::Range;
use std::path::Path;

use definienda_prose::document::{Block, Syntax};
use definienda_prose::paragraphs::paragraphs;
use definienda_prose::slices::range_of;
use definienda_prose::tagging::trust::contrast;

use super::input::{Input, files_in, has_extension, line_counter, place};
use super::passage::Fields;
use super::read::{format_of_content, open, read};
use super::{Format, Options, Passage, Wanted};
use crate::error::{Error, Result};

/// Text with a sentence a line has no paragraphs, so it is cut after about this many bytes.
const PARAGRAPH_LIMIT: usize = 32 << 10;

/// The rows or paragraphs of a file. In a folder, files of other kinds than text are passed over.
pub fn read_raw(path: &Path, options: &Options) -> Result<Vec<Passage>> {
    let is_text = |file: &Path| match Format::of_name(file) {
        Some(format) => !matches!(format, Format::Brat | Format::Pdf),
        None => file.extension().is_none() || has_extension(file, &["txt", "text"]),
    };
    let mut passages = Vec::new();
    if options.from.or_else(|| Format::of_name(path).filter(|_| !path.is_dir())) == Some(Format::Brat) {
        passages = open(path, options)?.collect::<Result<_>>()?;
    } else if path.is_dir() {
        for file in files_in(path)?.iter().filter(|file| options.from.is_some() || is_text(file)) {
            passages.extend(read_file(file, options)?);
        }
    } else {
        passages = read_file(path, options)?;
    }
    passages.retain(|passage| !passage.text.trim().is_empty());
    if passages.is_empty() {
        return Err(Error::input("there is no text").at(path.display()));
    }
    Ok(passages)
}

fn read_file(path: &Path, options: &Options) -> Result<Vec<Passage>> {
    let mut input = Input::open(path, options)?;
    let name = input.name.clone();
    match options.from.or_else(|| Format::of_name(path)).map_or_else(|| format_of_content(&mut input), Ok)? {
        Format::Text => {
            let text = input.text()?;
            let mut line_of = line_counter(&text);
            let passage = |range: Range<usize>| {
                Passage::row(&place(&name, line_of(range.start)), text[range].to_owned(), Fields::new())
            };
            Ok(limited_paragraphs(&text).into_iter().map(passage).collect())
        }
        format => {
            let mut passages = Vec::new();
            for passage in read(input, format, options, Wanted::Text)? {
                match passage? {
                    plain if plain.syntax == Syntax::Text => passages.push(plain),
                    marked_up => passages.extend(blocks(&marked_up)?),
                }
            }
            Ok(passages)
        }
    }
}

/// A document's blocks that have words, as tagging reads them.
fn blocks(passage: &Passage) -> Result<Vec<Passage>> {
    let (document, mut line_of) = (passage.document()?, line_counter(&passage.text));
    let blocks = document.blocks.iter().filter(|block| block.prose.text.contains(char::is_alphabetic));
    let row = |block: &Block| {
        let (text, whole) = (block.prose.text.trim(), &block.prose.text);
        let own = |at: usize| at.saturating_sub(range_of(text, whole).start).min(text.len());
        let emphasis = contrast(whole, &block.emphasis)
            .map(|ranges| ranges.iter().map(|range| own(range.start)..own(range.end)).collect());
        Passage {
            emphasis,
            ..Passage::row(&place(&passage.place, line_of(block.start())), text.to_owned(), Fields::new())
        }
    };
    Ok(blocks.map(row).collect())
}

/// One that is too long is cut at the end of a line, or else at a space, or else anywhere.
fn limited_paragraphs(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    for mut rest in paragraphs(text).into_iter().map(|range| &text[range]) {
        while !rest.is_empty() {
            let most = &rest[..rest.floor_char_boundary(PARAGRAPH_LIMIT)];
            let space = || most.rfind(['\n', '\r']).or_else(|| most.rfind(' '));
            let part = &most[..(most.len() < rest.len()).then(space).flatten().unwrap_or(most.len())];
            parts.push(range_of(part.trim_end(), text));
            rest = rest[part.len()..].trim_start();
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paragraphs_end_at_empty_lines_or_else_at_the_limit() {
        let texts =
            |text: &str| Vec::from_iter(limited_paragraphs(text).into_iter().map(|range| text[range].to_owned()));
        assert_eq!(texts("\none\r\ntwo\r\n \r\nthree"), ["one\r\ntwo", "three"]);
        for unit in ["a sentence on a line\n", "één ", "é"] {
            let text = unit.repeat(PARAGRAPH_LIMIT);
            let parts = texts(&text);
            assert!(parts.iter().all(|part| part.len() <= PARAGRAPH_LIMIT && part.starts_with(&unit[..2])));
            assert_eq!(parts.concat().replace(['\n', ' '], ""), text.replace(['\n', ' '], ""));
        }
    }

    #[test]
    fn a_folder_gives_the_text_of_its_files_without_markup() {
        let passages = read_raw("tests/sites/chapters".as_ref(), &Options::default()).unwrap();
        assert!(passages.len() > 3 && passages[0].place.ends_with("applications.md, line 1"));
        let passages = read_raw("tests/fixtures/graphs.tex".as_ref(), &Options::default()).unwrap();
        assert_eq!(passages[2].text, "The number of edges at a vertex is its degree.");
        assert_eq!(&passages[1].text[passages[1].emphasis.as_ref().unwrap()[0].clone()], "bipartite");
    }
}
