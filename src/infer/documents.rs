//! A model as the prose crate sees it, which takes documents through it.

use definienda_prose::document::Document;
use definienda_prose::glossary::{self, Entry};
use definienda_prose::tagging::{self, Tagger};

use super::{Predictor, Search};
use crate::document::Span;
use crate::error::{Error, Result};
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
        let found =
            tagging::tag_documents(self.tagger(false), documents, min_score.unwrap_or(self.spec.min_score)).await?;
        let found = documents.iter().zip(found).map(|(document, spans)| {
            let spans = spans.into_iter().map(|(file, tagging::Span { range, term, label, score })| {
                let span = Span { term, ..Span::new(&document.files[file].source, range, &label, score) };
                DocumentSpan { span, file }
            });
            spans.collect()
        });
        Ok(found.collect())
    }

    /// For each document, its terms, abbreviations and symbols in the order of their definitions.
    pub async fn glossaries(&self, documents: &[&Document]) -> Result<Vec<Vec<Entry>>> {
        let tagger = self.tagger(true);
        let found = tagging::read_documents(tagger, documents, 0.0).await?;
        let entries = documents.iter().zip(found).map(|(document, blocks)| {
            let blocks = Vec::from_iter(blocks.into_iter().map(|spans| tagger.for_glossary(spans)));
            glossary::entries(document, &blocks, self.spec.min_score)
        });
        Ok(entries.collect())
    }

    pub fn tagger(&self, with_sides: bool) -> AsTagger<'_> {
        AsTagger { model: self, with_sides }
    }
}

#[derive(Clone, Copy)]
pub struct AsTagger<'a> {
    model: &'a Predictor,
    with_sides: bool,
}

impl Tagger for AsTagger<'_> {
    type Error = Error;

    fn reads_emphasis(&self) -> bool {
        self.model.spec.emphasis
    }

    fn labels(&self) -> &[String] {
        &self.model.spec.labels
    }

    async fn tag(&mut self, texts: &[Text<'_>], min_score: f32) -> Result<Vec<Vec<tagging::Span>>> {
        let span =
            |Span { start, end, term, label, score, .. }| tagging::Span { range: start..end, term, label, score };
        let found =
            self.model.tag_with(texts, Search { with_sides: self.with_sides, ..Search::at(Some(min_score)) }).await?;
        Ok(found.into_iter().map(|spans| spans.into_iter().map(span).collect()).collect())
    }
}
