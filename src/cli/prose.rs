//! What a model gets to read of a passage: all of it, or a document's prose alone.

use std::borrow::Cow;

use definienda_prose::document::{Block, BlockRole};
use definienda_prose::read;

use crate::corpus::{Format, Passage};
use crate::document::Span;
use crate::error::{Error, Result};
use crate::infer::{Predictor, trust};
use crate::text::Text;

/// `None` for a passage with no markup.
fn blocks(passage: &Passage) -> Result<Option<Vec<Block>>> {
    let blocks = match passage.format {
        Some(Format::Markdown) => read::markdown::blocks(&passage.text),
        Some(Format::Latex) => read::latex::blocks(&passage.text),
        Some(Format::Html) => read::html::blocks(&passage.text),
        _ => return Ok(None),
    };
    blocks.map(Some).map_err(|fault| Error::from(fault).in_file(&passage.place))
}

pub fn texts(passages: &[Passage]) -> Result<Vec<Cow<'_, str>>> {
    let joined =
        |blocks: Vec<Block>| Vec::from_iter(blocks.into_iter().map(|block| block.prose.text)).join("\n\n").into();
    passages.iter().map(|passage| Ok(blocks(passage)?.map_or(Cow::from(&passage.text), joined))).collect()
}

/// The passages with a model's spans for their own.
pub fn tagged(passages: Vec<Passage>, tagger: &Predictor) -> Result<Vec<Passage>> {
    let documents = passages.iter().map(blocks).collect::<Result<Vec<_>>>()?;
    let emphases = documents.iter().map(|blocks| trusted_emphasis(blocks.as_deref().unwrap_or_default(), tagger));
    let emphases = emphases.collect::<Result<Vec<_>>>()?;
    let texts = passages.iter().zip(&documents).zip(&emphases).flat_map(|((passage, blocks), emphases)| match blocks {
        Some(blocks) => blocks.iter().zip(emphases).map(as_text).collect(),
        None => vec![passage.as_text()],
    });
    let mut found = pollster::block_on(tagger.tag_texts(&Vec::from_iter(texts), None))?.into_iter();
    let predicted = passages.into_iter().zip(documents).map(|(passage, blocks)| {
        let spans = match blocks {
            Some(blocks) => in_source(&passage.text, blocks.iter().zip(found.by_ref())),
            None => found.next().unwrap_or_default(),
        };
        passage.predicted(spans)
    });
    Ok(predicted.collect())
}

/// What the model is to be given with each block of a document.
fn trusted_emphasis(blocks: &[Block], tagger: &Predictor) -> Result<Vec<trust::Contrast>> {
    let emphases = Vec::from_iter(blocks.iter().map(|block| trust::contrast(&block.prose.text, &block.emphasis)));
    let prose =
        Vec::from_iter(blocks.iter().zip(&emphases).filter(|(block, _)| block.role != BlockRole::Heading).map(as_text));
    Ok(if pollster::block_on(tagger.trusts(&prose))? { emphases } else { vec![None; blocks.len()] })
}

fn as_text<'a>((block, emphasis): (&'a Block, &'a trust::Contrast)) -> Text<'a> {
    Text { text: &block.prose.text, emphasis: emphasis.as_deref() }
}

fn in_source<'a>(source: &str, found: impl Iterator<Item = (&'a Block, Vec<Span>)>) -> Vec<Span> {
    let mut placed = Vec::new();
    for (block, spans) in found {
        // A heading names a topic, and defines nothing.
        for span in spans.into_iter().filter(|span| !(block.role == BlockRole::Heading && span.label == "TERM")) {
            let range = block.prose.source_of(&(span.start..span.end));
            let range = source.floor_char_boundary(range.start)..source.ceil_char_boundary(range.end);
            placed.push(Span::new(source, range, &span.label, span.score));
        }
    }
    // One macro may print several terms.
    placed.sort_by_key(|span| span.start);
    placed.dedup_by(|next, kept| next.start < kept.end);
    placed
}
