//! What a heading names, where its section takes that up.
//!
//! An author who has put a term in a heading seldom emphasizes it again, and a model that reads emphasis would pass it
//! over. So the model is also asked what it makes of the sentence if the term is emphasized.

use std::ops::Range;

use super::candidates::Candidate;
use crate::document::BlockRole;
use crate::read::html::{PageText, TextBlock};
use crate::slices::{bare_words, overlap, range_of};
use crate::tagging::Findings;
use crate::terms;

pub(super) const ARTICLES: &[&str] = &["a", "an", "any", "the"];
const CONJUNCTIONS: &[&str] = &["and", "or", "versus", "vs"];
/// The most words in a topic, and the most topics in a heading.
const MOST: usize = 4;
/// The score of a topic that the author emphasizes, if the model gives it none.
const EMPHASIZED: f32 = 0.4;

pub struct Topic {
    pub passage: usize,
    pub range: Range<usize>,
    /// Whether the author emphasizes it inside a sentence. If not, it opens one.
    pub is_emphasized: bool,
}

impl PageText {
    /// For each phrase of a heading, the first place in its section that singles it out. In the order of the sections.
    pub fn topics(&self) -> Vec<Topic> {
        let (mut topics, mut phrases) = (Vec::new(), Vec::new());
        for (passage, block) in self.passages.iter().enumerate() {
            if block.role == BlockRole::Heading {
                phrases = phrases_of(&block.text);
            } else if !phrases.is_empty() && block.may_define() {
                phrases.retain(|phrase| find(phrase, passage, block).map(|topic| topics.push(topic)).is_none());
            }
        }
        topics
    }

    /// The topics that the model passed over, though the author emphasizes them, or though it took another of the same
    /// heading: "Rings and fields" names two things of a kind.
    pub(super) fn missed_topics(&self, found: &[Findings]) -> Vec<Candidate> {
        let score = |topic: &Topic| {
            let terms = found.get(topic.passage).into_iter().flat_map(|found| &found.terms);
            terms.filter(|term| overlap(&term.range, &topic.range)).map(|term| term.score).fold(0.0, f32::max)
        };
        let (topics, mut missed) = (self.topics(), Vec::new());
        let section = |topic: &Topic| self.passages[topic.passage].section;
        for siblings in topics.chunk_by(|one, next| section(one) == section(next)) {
            let best = siblings.iter().map(score).fold(0.0, f32::max);
            for topic in siblings.iter().filter(|topic| score(topic) == 0.0 && (topic.is_emphasized || best > 0.0)) {
                let score = if topic.is_emphasized { EMPHASIZED } else { best.min(EMPHASIZED) };
                let (passage, range) = (topic.passage, topic.range.clone());
                missed.push(Candidate { score, passage, range, ..Candidate::default() });
            }
        }
        missed
    }
}

/// The phrases that a heading lists, as words in lower case.
fn phrases_of(heading: &str) -> Vec<Vec<String>> {
    let is_article = |word: &String| ARTICLES.contains(&word.as_str());
    let mut phrases = Vec::new();
    for part in heading.split([',', ':', ';', '(', ')']).filter(|part| !part.contains(['\\', '$'])) {
        let words = Vec::from_iter(bare_words(part).map(str::to_lowercase));
        for phrase in words.split(|word| CONJUNCTIONS.contains(&word.as_str()) || word.starts_with(char::is_numeric)) {
            let phrase = &phrase[usize::from(phrase.first().is_some_and(is_article))..];
            if phrase.len() <= MOST && phrase.iter().any(|word| word.len() > 2) && !phrase.iter().any(is_article) {
                phrases.push(phrase.to_vec());
            }
        }
    }
    phrases.truncate(MOST);
    phrases
}

fn find(phrase: &[String], passage: usize, block: &TextBlock) -> Option<Topic> {
    let (text, key) = (&block.text, phrase.join(" "));
    let (words, mut emphasis) = (Vec::from_iter(bare_words(text)), block.emphasis());
    emphasis.sort_by_key(|range| range.end);
    let opens = |at: usize| {
        let before = text[..range_of(words[at], text).start].trim_end();
        at == 0 || before.ends_with(['.', '!', '?']) && words[at].starts_with(char::is_uppercase)
    };
    words.windows(phrase.len()).enumerate().find_map(|(at, window)| {
        // Most words are ruled out here, at no cost.
        window[0].chars().next()?.to_lowercase().next().filter(|&initial| key.starts_with(initial))?;
        let range = range_of(window[0], text).start..range_of(window[phrase.len() - 1], text).end;
        let is_opening = opens(at) || at > 0 && ARTICLES.contains(&&*words[at - 1].to_lowercase()) && opens(at - 1);
        // What opens a block in bold may be a title, such as "Example".
        let is_emphasized =
            at > 0 && emphasis.get(emphasis.partition_point(|other| other.end < range.end)) == Some(&range);
        let is_named = (is_opening || is_emphasized) && terms::is_same(&window.join(" ").to_lowercase(), &key);
        (is_named && !text[range.end..].starts_with('-')).then_some(Topic { passage, range, is_emphasized })
    })
}
