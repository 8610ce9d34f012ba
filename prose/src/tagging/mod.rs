//! Taking documents through a model: what it is given to read, and where its spans lie in the source.

mod blocks;
mod findings;
mod readings;
pub mod trust;

use std::ops::Range;

use crate::document::Document;
use crate::labels::TERM;
use crate::text::Text;
pub use blocks::Blocks;
pub use findings::{Explanation, Findings, Guess, Mention, Part, Sentence};
pub use readings::Readings;
use readings::Remembering;

/// A labelled range of a text, in bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub range: Range<usize>,
    /// The words as a reader would write them.
    pub term: String,
    pub label: String,
    pub score: f32,
}

/// A model that finds spans.
pub trait Tagger {
    type Error;

    fn reads_emphasis(&self) -> bool;

    fn labels(&self) -> &[String];

    /// For each text, the spans that score at least `min_score`, in order. Which spans it finds must not depend on
    /// `min_score` in any other way. Those of its side heads may follow, with labels that are not among its own.
    fn tag(&mut self, texts: &[Text], min_score: f32) -> impl Future<Output = Result<Vec<Vec<Span>>, Self::Error>>;

    /// A model may also mark a term's definition, or other things.
    fn is_term(&self, label: &str) -> bool {
        label == TERM || !self.labels().iter().any(|own| own == TERM)
    }

    fn is_own(&self, label: &str) -> bool {
        self.labels().iter().any(|own| own == label)
    }

    /// Its terms, labelled [`TERM`], and what its side heads found.
    fn for_glossary(&self, spans: Vec<Span>) -> Vec<Span> {
        let kept = |span: Span| match self.is_term(&span.label) {
            true => Some(Span { label: TERM.into(), ..span }),
            false => (!self.is_own(&span.label)).then_some(span),
        };
        spans.into_iter().filter_map(kept).collect()
    }
}

/// For each document, its spans in the source, each with the index of its file. They are in the order of their files
/// and places, and never overlap.
pub async fn tag_documents<T: Tagger>(
    tagger: T,
    documents: &[&Document],
    min_score: f32,
) -> Result<Vec<Vec<(usize, Span)>>, T::Error> {
    let found = read_documents(tagger, documents, min_score).await?;
    Ok(documents
        .iter()
        .zip(found)
        .map(|(document, found)| in_source(document, found.into_iter().enumerate()))
        .collect())
}

/// For each document, the spans of each of its blocks.
pub async fn read_documents<T: Tagger>(
    tagger: T,
    documents: &[&Document],
    min_score: f32,
) -> Result<Vec<Vec<Vec<Span>>>, T::Error> {
    let mut tagger = Remembering::new(tagger);
    let blocks = Vec::from_iter(documents.iter().map(|document| Blocks::of_document(document)));
    let mut texts = Vec::new();
    for blocks in &blocks {
        let is_trusted = blocks.is_trusted(&mut tagger).await?;
        texts.extend(blocks.texts(is_trusted).map(|(_, text)| text));
    }
    let mut found = tagger.tag(&texts, min_score).await?.into_iter();
    Ok(documents.iter().map(|document| found.by_ref().take(document.blocks.len()).collect()).collect())
}

/// From the spans of some blocks, each with its index, to spans in the source, each with the index of its file.
pub fn in_source(document: &Document, found: impl IntoIterator<Item = (usize, Vec<Span>)>) -> Vec<(usize, Span)> {
    let mut placed = Vec::new();
    for (block, spans) in found {
        for span in spans.into_iter().filter(|span| span.label != TERM || document.may_define(block)) {
            let (file, range) = document.source_of(block, &span.range);
            let term = document.with_code(block, &span.range, span.term);
            placed.push((file, Span { range, term, ..span }));
        }
    }
    // One macro may print several terms.
    placed.sort_by_key(|(file, span)| (*file, span.range.start));
    placed.dedup_by(|(file, next), (kept_file, kept)| file == kept_file && next.range.start < kept.range.end);
    placed
}
