//! From a tag for each word to spans. One rule reads IOB1, IOB2, BIOES and BILOU, so the scheme needn't be named.

use std::ops::Range;

use definienda_prose::labels::TERM;

use super::offsets::trimmed;
use super::passage::{Edges, Fields};
use super::{Loss, Passage};
use crate::document::Span;
use crate::error::{Error, Result};

enum Tag<'a> {
    Outside,
    Inside { label: &'a str, may_continue: bool, ends: bool },
}

impl<'a> Tag<'a> {
    fn parse(tag: &'a str) -> Option<Self> {
        let (position, label) = match tag.as_bytes() {
            [b'O' | b'o'] => return Some(Self::Outside),
            [position] => (position, TERM),
            [position, b'-' | b'_', _, ..] => (position, &tag[2..]),
            _ => return None,
        };
        let (may_continue, ends) = match position.to_ascii_uppercase() {
            b'B' => (false, false),
            b'I' | b'M' => (true, false),
            b'E' | b'L' => (true, true),
            b'S' | b'U' => (false, true),
            _ => return None,
        };
        Some(Self::Inside { label, may_continue, ends })
    }
}

pub fn is_tag(tag: &str) -> bool {
    Tag::parse(tag).is_some()
}

/// `O` or such as `B-PER`, but not a bare or small letter, which may as well be a word or a part of speech.
pub fn is_explicit_tag(tag: &str) -> bool {
    tag == "O" || tag.len() > 1 && tag.starts_with(|first: char| first.is_ascii_uppercase()) && is_tag(tag)
}

#[derive(Default)]
pub struct Decoder {
    pub spans: Vec<(Range<usize>, String, Edges)>,
    is_open: bool,
}

impl Decoder {
    /// A tag with nothing to continue begins a span, as it does in IOB1.
    pub fn push(&mut self, word: Range<usize>, tag: &str) -> Result<()> {
        let parsed = Tag::parse(tag)
            .ok_or_else(|| Error::input(format_args!("the label {tag:?} is not O, B-NAME or I-NAME")))?;
        let Tag::Inside { label, may_continue, ends } = parsed else {
            self.close();
            return Ok(());
        };
        match self.spans.last_mut() {
            Some((range, open, edges)) if self.is_open && may_continue && open == label => {
                (range.end, edges.ends) = (word.end, ends);
            }
            _ => self.spans.push((word, label.to_owned(), Edges { begins: !may_continue, ends })),
        }
        self.is_open = !ends;
        Ok(())
    }

    /// The next tag continues nothing.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn attach(self, passage: &mut Passage) {
        let mut spans = Vec::new();
        for (range, label, edges) in self.spans {
            match trimmed(&passage.text, range) {
                Some(range) => {
                    passage.edges.push((range.start, edges));
                    spans.push(Span::new(&passage.text, range, &label, 1.0));
                }
                None => passage.lose(Loss::Misplaced),
            }
        }
        passage.spans = Some(spans);
    }
}

/// Finds the spans that break a file's scheme, which is the one that most of its spans follow.
pub fn find_ill_formed(passages: &mut [Passage]) {
    let edges = Vec::from_iter(passages.iter().flat_map(|passage| &passage.edges).map(|&(_, edges)| edges));
    let is_usual = |mark: fn(&&Edges) -> bool| 2 * edges.iter().filter(mark).count() > edges.len();
    let (must_begin, must_end) = (is_usual(|edges| edges.begins), is_usual(|edges| edges.ends));
    for passage in passages {
        for (start, Edges { begins, ends }) in std::mem::take(&mut passage.edges) {
            if (must_begin && !begins) || (must_end && !ends) {
                passage.ill_formed.push(start);
                passage.lose(Loss::IllFormed);
            }
        }
    }
}

/// Adds a word to a text that is only words with a space between each two.
pub fn append(text: &mut String, word: &str) -> Range<usize> {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(word);
    text.len() - word.len()..text.len()
}

/// A passage that comes a word at a time.
pub struct Sentence {
    passage: Passage,
    tags: Option<Decoder>,
}

impl Sentence {
    pub fn new(place: &str) -> Self {
        Self { passage: Passage::row(place, String::new(), Fields::new()), tags: None }
    }

    pub fn push(&mut self, word: &str, tag: Option<&str>) -> Result<()> {
        let word = append(&mut self.passage.text, word);
        tag.map_or(Ok(()), |tag| self.tags.get_or_insert_default().push(word, tag))
    }

    pub fn finish(mut self) -> Passage {
        if let Some(tags) = self.tags {
            tags.attach(&mut self.passage);
        }
        self.passage
    }
}
