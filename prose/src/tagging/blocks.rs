//! The blocks of one document or page, as a model is to read them.

use super::Tagger;
use super::trust::{Contrast, Evidence, contrast, has_emphasis};
use crate::document::{BlockRole, Document};
use crate::read::html::PageText;
use crate::text::Text;

pub struct Blocks<'a> {
    inputs: Vec<Input<'a>>,
    /// Emphasis that comes with plain text is the caller's word for it, and is not weighed.
    is_vouched_for: bool,
    /// Blocks that are read once more, as if what their heading names were emphasized.
    topics: Vec<Input<'a>>,
    /// A page's blocks without emphasis are read as plain text, which finds more. The glossary then weighs what is found
    /// against the author's habits.
    is_page: bool,
}

struct Input<'a> {
    /// Among the document's blocks, or the page's passages.
    index: usize,
    text: &'a str,
    emphasis: Contrast,
    may_define: bool,
}

impl<'a> Blocks<'a> {
    /// With its headings, in which a model may find other things than terms.
    pub fn of_document(document: &'a Document) -> Self {
        let is_vouched_for = document.is_plain();
        let inputs = document.blocks.iter().enumerate().map(|(index, block)| {
            let emphasis = match is_vouched_for {
                true => document.has_typography.then(|| block.emphasis.clone()),
                // A definition defines something, whether or not its author has emphasized that.
                false if block.role == BlockRole::Definition && block.emphasis.is_empty() => None,
                false => contrast(&block.prose.text, &block.emphasis),
            };
            Input { index, text: &block.prose.text, emphasis, may_define: document.may_define(index) }
        });
        Self { inputs: inputs.collect(), topics: Vec::new(), is_vouched_for, is_page: false }
    }

    /// Only the blocks that may define a term, since a page is read only for its terms.
    pub fn of_page(prose: &'a PageText) -> Self {
        let input =
            |index: usize, emphasis| Input { index, text: &prose.passages[index].text, emphasis, may_define: true };
        let passages = prose.passages.iter().enumerate().filter(|(_, passage)| passage.may_define());
        let inputs = passages.map(|(index, passage)| input(index, contrast(&passage.text, &passage.emphasis())));
        let topics = prose.topics().into_iter().filter(|topic| !topic.is_emphasized);
        let topics = topics.map(|topic| input(topic.passage, Some(vec![topic.range])));
        Self { inputs: inputs.collect(), topics: topics.collect(), is_vouched_for: false, is_page: true }
    }

    /// What they show of their author's use of emphasis, unless the model reads none.
    pub async fn weigh<T: Tagger>(&self, tagger: &mut T) -> Result<Option<Evidence>, T::Error> {
        if !tagger.reads_emphasis() {
            return Ok(None);
        }
        Evidence::gather(&Vec::from_iter(self.prose()), tagger).await.map(Some)
    }

    /// What they show when they are read in one way only.
    pub async fn glance<T: Tagger>(&self, is_trusted: bool, tagger: &mut T) -> Result<Evidence, T::Error> {
        let blocks = Vec::from_iter(self.inputs.iter().map(|input| input.text(true)));
        let texts = Vec::from_iter(self.texts(is_trusted).take(blocks.len()).map(|(_, text)| text));
        Evidence::glance(&blocks, &texts, tagger).await
    }

    /// Whether to read them with their emphasis, going by them alone.
    pub async fn is_trusted<T: Tagger>(&self, tagger: &mut T) -> Result<bool, T::Error> {
        if self.is_vouched_for || !self.prose().any(|text| has_emphasis(&text)) {
            return Ok(self.is_vouched_for);
        }
        Ok(self.weigh(tagger).await?.is_some_and(Evidence::is_trusted))
    }

    /// What the model is given, each with the index of its block. A block of a page may come again at the end.
    pub fn texts(&self, is_trusted: bool) -> impl Iterator<Item = (usize, Text<'_>)> {
        let is_plain = |input: &Input| self.is_page && !has_emphasis(&input.text(true));
        let own = self.inputs.iter().map(move |input| (input.index, input.text(is_trusted && !is_plain(input))));
        own.chain(self.topics.iter().map(|topic| (topic.index, topic.text(true))))
    }

    fn prose(&self) -> impl Iterator<Item = Text<'_>> {
        self.inputs.iter().filter(|input| input.may_define).map(|input| input.text(true))
    }
}

impl Input<'_> {
    fn text(&self, is_trusted: bool) -> Text<'_> {
        Text { text: self.text, emphasis: self.emphasis.as_deref().filter(|_| is_trusted) }
    }
}
