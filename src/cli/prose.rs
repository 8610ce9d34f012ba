//! What a model gets to read of a passage: all of it, or a document's prose alone.

use definienda_prose::document::{Document, Syntax};

use crate::corpus::{Format, Passage};
use crate::error::{Error, Result};
use crate::infer::Predictor;

fn document(passage: &Passage) -> Result<Document> {
    let syntax = match passage.format {
        Some(Format::Markdown) => Syntax::Markdown,
        Some(Format::Latex) => Syntax::Latex,
        Some(Format::Html) => Syntax::Html,
        _ => return Ok(Document::plain(&passage.text, passage.emphasis.clone())),
    };
    Document::read(&passage.text, syntax).map_err(|fault| Error::from(fault).in_file(&passage.place))
}

pub fn texts(passages: &[Passage]) -> Result<Vec<String>> {
    passages.iter().map(|passage| Ok(document(passage)?.prose())).collect()
}

/// The passages with a model's spans for their own.
pub fn tagged(passages: Vec<Passage>, tagger: &Predictor) -> Result<Vec<Passage>> {
    let documents = passages.iter().map(document).collect::<Result<Vec<_>>>()?;
    let found = pollster::block_on(tagger.tag_documents(&Vec::from_iter(&documents), None))?;
    let spans = found.into_iter().map(|found| found.into_iter().map(|found| found.span).collect());
    Ok(passages.into_iter().zip(spans).map(|(passage, spans)| passage.predicted(spans)).collect())
}
