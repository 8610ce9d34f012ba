//! A document without pages, as the paragraphs that the reader page shows.

use std::ops::Range;

use definienda_prose::document::{Block, BlockRole, Document};
use definienda_prose::paragraphs::paragraphs;
use definienda_prose::read::html::Typesetter;
use definienda_prose::slices::overlap;
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};

use crate::json::without_nulls;

pub struct Article(Vec<Paragraph>);

struct Paragraph {
    block: usize,
    /// Of its block's text.
    range: Range<usize>,
    offsets: Offsets,
}

impl Article {
    pub fn of(document: &Document) -> Self {
        let paragraphs = document.blocks.iter().enumerate().flat_map(|(block, Block { prose, .. })| {
            let paragraph = move |range: Range<usize>| Paragraph {
                block,
                offsets: Offsets::new(&prose.text[range.clone()]),
                range,
            };
            paragraphs(&prose.text).into_iter().map(paragraph)
        });
        Self(paragraphs.collect())
    }

    pub fn first_of(&self, block: usize) -> usize {
        self.0.partition_point(|own| own.block < block)
    }

    /// www/reader/article-view.ts has the type.
    pub fn json(&self, document: &Document, typesetter: &Typesetter) -> Value {
        let paragraph = |paragraph: &Paragraph| {
            let (block, Range { start, .. }) = (&document.blocks[paragraph.block], paragraph.range.clone());
            let text = &block.prose.text[paragraph.range.clone()];
            let emphasis = block.emphasis.iter().filter(|range| overlap(range, &paragraph.range));
            let insets = definienda_prose::formulas::formulas(text).map(|(range, _)| {
                let own = start + range.start..start + range.end;
                let written = block.placeholders_in(&own).first().map_or(&text[range], |(_, written)| written.trim());
                let html = written.starts_with(['$', '\\']).then(|| typesetter.text(written).html);
                without_nulls(json!({"range": paragraph.units(&own), "text": written, "html": html}))
            });
            json!({
                "text": text,
                "level": if block.role == BlockRole::Heading { block.level.clamp(1, 6) } else { 0 },
                "isDefinition": block.role == BlockRole::Definition,
                "emphasis": Value::from_iter(emphasis.map(|range| json!(paragraph.units(range)))),
                "insets": Value::from_iter(insets),
            })
        };
        self.0.iter().map(paragraph).collect()
    }

    /// For each range of the source, a list of its paragraph and its range there. That is empty if it is in none.
    pub fn places(&self, document: &Document, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Value> {
        let place = |(block, range): (usize, Range<usize>)| {
            let index = self.0.partition_point(|own| (own.block, own.range.end) <= (block, range.start));
            let [start, end] = self.0.get(index).filter(|own| own.block == block)?.units(&range);
            Some(json!([index, start, end]))
        };
        document.locate(ranges).into_iter().map(|found| Value::from_iter(found.and_then(place))).collect()
    }
}

impl Paragraph {
    fn units(&self, range: &Range<usize>) -> [usize; 2] {
        let [start, end] =
            [range.start, range.end].map(|at| at.clamp(self.range.start, self.range.end) - self.range.start);
        self.offsets.units(&(start..end))
    }
}
