//! Terms that stand apart from their descriptions, as in a description list.
//!
//! In "Euler trail: A walk that takes every edge once", a model that reads the description takes "walk" for the term.
//! It is right that something is defined, and so its score goes to the label.

use std::collections::HashMap;
use std::ops::Range;

use super::candidates::Candidate;
use super::definition::Origin;
use super::topics::ARTICLES;
use crate::read::html::{NodeId, PageText, Role, TextBlock};
use crate::slices::bare_words;
use crate::tagging::Findings;

/// A longer label is a title or a question.
const MOST_WORDS: usize = 5;
/// The score of a label that is described by a noun phrase, or that stands among such labels, and that of any other.
const DESCRIBED: f32 = 0.7;
const UNDESCRIBED: f32 = 0.2;

impl PageText {
    /// The labels of description lists that could be terms. Under the heading "Glossary", the author says that they are.
    pub(super) fn labels(&self, found: &[Findings]) -> Vec<Candidate> {
        let items = self.tree.elements().filter(|(_, node)| node.name == "dt" && !node.is(Role::GlossaryTerm));
        let mut labels = Vec::from_iter(items.filter_map(|(id, node)| Some((node.parent, self.label(id, found)?))));
        let mut lists = HashMap::<NodeId, (usize, usize)>::new();
        for (list, label) in &labels {
            let (described, all) = lists.entry(*list).or_default();
            (*described, *all) = (*described + usize::from(label.score >= DESCRIBED), *all + 1);
        }
        for (_, label) in labels.iter_mut().filter(|(list, _)| 2 * lists[list].0 >= lists[list].1) {
            label.score = label.score.max(DESCRIBED);
        }
        let is_title = |block: &&TextBlock| block.is_heading && bare_words(&block.text).any(is_glossary);
        let glossaries = Vec::from_iter(self.passages.iter().filter(is_title).map(|heading| heading.section));
        let entry = |(_, label): (_, Candidate)| match glossaries.binary_search(&self.passages[label.passage].section) {
            Ok(_) => Candidate { origin: Origin::Glossary, score: 1.0, ..label },
            Err(_) => label,
        };
        labels.into_iter().map(entry).collect()
    }

    fn label(&self, id: NodeId, found: &[Findings]) -> Option<Candidate> {
        let (passage, range) = self.within(id).next()?;
        let block = &self.passages[passage];
        let text =
            block.text[range.clone()].trim_end_matches(|sign: char| sign.is_whitespace() || ":\u{200b}".contains(sign));
        let range = range.start + text.len() - text.trim_start().len()..range.start + text.len();
        let is_phrase = text.trim_start().starts_with(char::is_alphabetic)
            && bare_words(text).nth(MOST_WORDS).is_none()
            && text.chars().all(|sign| sign.is_alphanumeric() || sign.is_whitespace() || "-–'’()\\$".contains(sign));
        let (described, _) = self.description(passage, &range)?.next()?;
        if !is_phrase || !block.may_define() || !self.passages[described].may_define() {
            return None;
        }
        let opening = bare_words(&self.passages[described].text).next().unwrap_or_default().to_lowercase();
        let prior = if ARTICLES.contains(&&*opening) { DESCRIBED } else { UNDESCRIBED };
        let opens = |span: &Range<usize>| bare_words(&self.passages[described].text[..span.start]).nth(1).is_none();
        let terms = found.get(described).into_iter().flat_map(|found| &found.terms);
        let score = terms.filter(|term| opens(&term.range)).map(|term| term.score).fold(prior, f32::max);
        Some(Candidate { origin: Origin::List, score, passage, range, node: Some(id), explanation: None })
    }
}

fn is_glossary(word: &str) -> bool {
    word.eq_ignore_ascii_case("glossary")
}
