//! A PDF as one passage, whose text is its prose.

pub mod glyphs;
mod process;

use std::ops::Range;
use std::sync::Arc;

use definienda_prose::document::Document;

use super::input::Input;
use super::passage::{Passage, emphasis_field, field};
use crate::error::{Error, Result};
#[cfg(feature = "cli")]
pub use process::serve_if_asked;

/// A PDF without text is refused, unless it `may_be_empty`.
pub fn read(mut input: Input, may_be_empty: bool) -> Result<Passage> {
    let pages = process::read(&mut input).map_err(|cause| Error::input(cause).at(&input.name))?;
    if !may_be_empty || pages.has_text() {
        pages.check_text().map_err(|cause| Error::input(cause).at(&input.name))?;
    }
    let document = pages.layout().document;
    let text = document.files[0].source.clone();
    let emphasis = emphasis(&document);
    let id = input.path.is_some().then(|| ("id".to_owned(), field(&input.name)));
    Ok(Passage {
        // So that the row reads much the same when it is read again as text.
        fields: id.into_iter().chain([emphasis_field(&text, &emphasis)]).collect(),
        text,
        emphasis: Some(emphasis),
        document: Some(Arc::new(document)),
        place: input.name,
        ..Passage::default()
    })
}

/// In order and apart.
fn emphasis(document: &Document) -> Vec<Range<usize>> {
    let blocks = document.blocks.iter().enumerate();
    let ranges =
        blocks.flat_map(|(index, block)| block.emphasis.iter().map(move |range| document.source_of(index, range).1));
    let mut ranges = Vec::from_iter(ranges);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    ranges
}
