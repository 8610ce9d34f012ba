//! Spans in documents: found in the prose, block by block, and placed in the source.

use definienda_prose::document::{Block, BlockRole, Document, Syntax};

use super::Predictor;
use super::trust::{self, Contrast};
use crate::document::Span;
use crate::error::Result;
use crate::text::Text;

pub struct DocumentSpan {
    /// In the source of its file.
    pub span: Span,
    /// An index of the document's files.
    pub file: usize,
}

impl Predictor {
    /// For each document, its spans in the order of their files and places. Those of one file never overlap.
    pub async fn tag_documents(
        &self,
        documents: &[&Document],
        min_score: Option<f32>,
    ) -> Result<Vec<Vec<DocumentSpan>>> {
        let mut emphases = Vec::new();
        for document in documents {
            emphases.extend(self.emphasis_to_read(document).await?);
        }
        let blocks = documents.iter().flat_map(|document| &document.blocks);
        let texts = Vec::from_iter(blocks.zip(&emphases).map(as_text));
        let mut found = self.tag_texts(&texts, min_score).await?.into_iter();
        Ok(documents.iter().map(|document| in_source(document, found.by_ref().take(document.blocks.len()))).collect())
    }

    /// What the model is given with each block. Emphasis that comes with plain text is the caller's word for it.
    async fn emphasis_to_read(&self, document: &Document) -> Result<Vec<Contrast>> {
        let blocks = &document.blocks;
        if document.syntax == Syntax::Text {
            return Ok(blocks.iter().map(|block| document.has_typography.then(|| block.emphasis.clone())).collect());
        }
        let emphases = Vec::from_iter(blocks.iter().map(|block| trust::contrast(&block.prose.text, &block.emphasis)));
        let prose = blocks.iter().zip(&emphases).filter(|(block, _)| block.role != BlockRole::Heading);
        let is_trusted = self.trusts(&Vec::from_iter(prose.map(as_text))).await?;
        Ok(if is_trusted { emphases } else { vec![None; blocks.len()] })
    }
}

fn as_text<'a>((block, emphasis): (&'a Block, &'a Contrast)) -> Text<'a> {
    Text { text: &block.prose.text, emphasis: emphasis.as_deref() }
}

fn in_source(document: &Document, found: impl Iterator<Item = Vec<Span>>) -> Vec<DocumentSpan> {
    let mut placed = Vec::new();
    for (block, spans) in found.enumerate() {
        // A heading names a topic, and defines nothing.
        let is_heading = document.blocks[block].role == BlockRole::Heading;
        for span in spans.into_iter().filter(|span| !(is_heading && span.label == "TERM")) {
            let range = span.start..span.end;
            let (file, slice) = document.source_of(block, &range);
            let term = document.with_code(block, &range, span.term);
            let span = Span { term, ..Span::new(&document.files[file].source, slice, &span.label, span.score) };
            placed.push(DocumentSpan { span, file });
        }
    }
    // One macro may print several terms.
    placed.sort_by_key(|found| (found.file, found.span.start));
    placed.dedup_by(|next, kept| next.file == kept.file && next.span.start < kept.span.end);
    placed
}
