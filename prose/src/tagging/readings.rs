//! Keeping a model's answers, so that it reads no text twice.

use std::collections::BTreeMap;

use super::{Span, Tagger};
use crate::text::Text;

type Key = (String, Option<Vec<[usize; 2]>>);

/// What a model has found in some texts.
#[derive(Default)]
pub struct Readings(BTreeMap<Key, Vec<Span>>);

impl Readings {
    pub fn insert(&mut self, text: &Text, spans: Vec<Span>) {
        self.0.insert(key(text), spans);
    }

    /// For each text, the spans that score at least `min_score`. Or else the texts that it does not have.
    pub fn get<'a>(&self, texts: &[Text<'a>], min_score: f32) -> Result<Vec<Vec<Span>>, Vec<Text<'a>>> {
        let (mut found, mut unread) = (Vec::new(), Vec::new());
        for text in texts {
            match self.0.get(&key(text)) {
                Some(spans) => found.push(spans.iter().filter(|span| span.score >= min_score).cloned().collect()),
                None => unread.push(*text),
            }
        }
        if unread.is_empty() { Ok(found) } else { Err(unread) }
    }
}

fn key(Text { text, emphasis }: &Text) -> Key {
    ((*text).to_owned(), emphasis.map(|ranges| ranges.iter().map(|range| [range.start, range.end]).collect()))
}

/// A model that is asked only about texts that are new to it, and at any score, so that one reading serves every call.
pub(super) struct Remembering<T> {
    tagger: T,
    readings: Readings,
}

impl<T> Remembering<T> {
    pub fn new(tagger: T) -> Self {
        Self { tagger, readings: Readings::default() }
    }
}

impl<T: Tagger> Tagger for Remembering<T> {
    type Error = T::Error;

    fn reads_emphasis(&self) -> bool {
        self.tagger.reads_emphasis()
    }

    fn labels(&self) -> &[String] {
        self.tagger.labels()
    }

    async fn tag(&mut self, texts: &[Text<'_>], min_score: f32) -> Result<Vec<Vec<Span>>, T::Error> {
        let unread = match self.readings.get(texts, min_score) {
            Ok(found) if !texts.is_empty() => return Ok(found),
            // Even with no text, a model may refuse the task.
            found => found.err().unwrap_or_default(),
        };
        for (text, spans) in unread.iter().zip(self.tagger.tag(&unread, 0.0).await?) {
            self.readings.insert(text, spans);
        }
        Ok(self.readings.get(texts, min_score).ok().expect("a model answers for every text"))
    }
}
