//! A labelled document as a model reads it: its prose, with the spans moved there from the source.
//!
//! A span that is not in the prose of one block becomes empty. So it holds no word, and the others keep their indices.

use std::borrow::Cow;
use std::ops::Range;

use definienda_prose::document::{BLOCK_BREAK, Document, Syntax};
use definienda_prose::tagging::Blocks;

use super::passage::Passage;
use crate::document::Span;
use crate::error::Result;

impl Passage {
    /// All of its prose as one text, as it is classified, related and searched for keyphrases.
    pub fn in_prose(&self) -> Result<Cow<'_, Self>> {
        if self.syntax == Syntax::Text {
            return Ok(Cow::Borrowed(self));
        }
        let document = self.document()?;
        let (text, mut starts) = (document.prose(), vec![0]);
        for block in &document.blocks {
            starts.push(starts[starts.len() - 1] + block.prose.text.len() + BLOCK_BREAK.len());
        }
        let moved = self.located(&document).map(|(span, found)| {
            let range = found.map_or(0..0, |(block, range)| starts[block] + range.start..starts[block] + range.end);
            Span::new(&text, range, &span.label, span.score)
        });
        let spans = self.spans.is_some().then(|| moved.collect());
        let (relations, labels) = (self.relations.clone(), self.labels.clone());
        Ok(Cow::Owned(Self { spans, relations, labels, ..Self::row(&self.place, text, Default::default()) }))
    }

    /// Each block with its emphasis, as it is tagged. Those that can't define a term are left out, unless one is marked.
    pub fn in_blocks(&self) -> Result<Vec<Self>> {
        if self.syntax == Syntax::Text {
            return Ok(vec![self.clone()]);
        }
        let document = self.document()?;
        let blocks = Blocks::of_document(&document);
        let row = |text: &str| Self {
            spans: self.spans.is_some().then(Vec::new),
            ..Self::row(&self.place, text.to_owned(), Default::default())
        };
        let texts = blocks.texts(true).map(|(_, own)| Self { emphasis: own.emphasis.map(Vec::from), ..row(own.text) });
        let mut rows = Vec::from_iter(texts.chain([row("")]));
        for (span, found) in self.located(&document) {
            let (block, range) = found.unwrap_or((document.blocks.len(), 0..0));
            let span = Span::new(&rows[block].text, range, &span.label, span.score);
            rows[block].spans.get_or_insert_default().push(span);
        }
        let may_define = |block: usize| block < document.blocks.len() && document.may_define(block);
        let kept = (0..).zip(rows).filter(|(block, row)| may_define(*block) || !row.with_spans().1.is_empty());
        Ok(kept.map(|(_, row)| row).collect())
    }

    fn located(&self, document: &Document) -> impl Iterator<Item = (&Span, Option<(usize, Range<usize>)>)> + use<'_> {
        let (_, spans) = self.with_spans();
        spans.iter().zip(document.locate(spans.iter().map(|span| span.start..span.end)))
    }
}
