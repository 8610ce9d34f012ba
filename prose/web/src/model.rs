//! A model that is elsewhere, and is known by the answers that it has given so far.

use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use definienda_prose::tagging::{Blocks, Readings, Span, Tagger};
use definienda_prose::text::Text;
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};

use crate::json::{index, items, parse, string, without_nulls};

pub struct Model {
    pub min_score: f32,
    reads_emphasis: bool,
    labels: Vec<String>,
    pub is_trusted: Option<bool>,
    readings: Readings,
    /// What it was last asked to read.
    questions: Vec<Question>,
}

pub struct Question {
    /// The index of its block, unless it is only a sample.
    block: Option<usize>,
    text: String,
    emphasis: Option<Vec<Range<usize>>>,
    offsets: Offsets,
}

impl Model {
    pub fn new(settings: &str) -> Self {
        let settings = parse(settings);
        Self {
            min_score: settings["minScore"].as_f64().unwrap_or_default() as f32,
            reads_emphasis: settings["readsEmphasis"].as_bool().unwrap_or_default(),
            labels: items(&settings["labels"]).iter().map(string).collect(),
            is_trusted: settings["isTrusted"].as_bool(),
            readings: Readings::default(),
            questions: Vec::new(),
        }
    }

    /// A sample to read, until it is known whether the emphasis is trusted. Then all blocks.
    pub fn ask(&mut self, blocks: &Blocks, node_of: impl Fn(usize) -> Option<usize>) -> String {
        let trust = self.is_trusted.map_or_else(|| at_once(blocks.is_trusted(self)), Ok);
        self.is_trusted = trust.as_ref().ok().copied();
        self.questions = match trust {
            Ok(is_trusted) => blocks.texts(is_trusted).map(|(block, text)| Question::new(Some(block), text)).collect(),
            Err(sample) => sample,
        };
        let inputs = self.questions.iter().map(|Question { block, text, emphasis, offsets }| {
            let emphasis = emphasis.as_ref().map(|all| Vec::from_iter(all.iter().map(|range| offsets.units(range))));
            without_nulls(json!({"text": text, "emphasis": emphasis, "node": block.and_then(&node_of)}))
        });
        without_nulls(json!({"inputs": Value::from_iter(inputs), "isTrusted": self.is_trusted})).to_string()
    }

    /// Takes pairs of a question's index and its spans at any score. Gives those that are in a block, with the block's index.
    pub fn learn(&mut self, answers: &str) -> Vec<(usize, Vec<Span>)> {
        let mut found = Vec::new();
        for answer in items(&parse(answers)) {
            let Question { block, text, emphasis, offsets } = &self.questions[index(&answer[0])];
            let spans = items(&answer[1]).iter().filter_map(|span| {
                let range = offsets.bytes([index(&span["start"]), index(&span["end"])])?;
                let (term, label, score) = (string(&span["term"]), string(&span["label"]), span["score"].as_f64()?);
                text.get(range.clone()).map(|_| Span { range, term, label, score: score as f32 })
            });
            match block {
                Some(block) => found.push((*block, spans.collect())),
                None => self.readings.insert(&Text { text, emphasis: emphasis.as_deref() }, spans.collect()),
            }
        }
        found
    }
}

impl Question {
    fn new(block: Option<usize>, Text { text, emphasis }: Text) -> Self {
        Self { block, text: text.to_owned(), emphasis: emphasis.map(<[_]>::to_vec), offsets: Offsets::new(text) }
    }
}

impl Tagger for Model {
    /// What it has yet to read.
    type Error = Vec<Question>;

    fn reads_emphasis(&self) -> bool {
        self.reads_emphasis
    }

    fn labels(&self) -> &[String] {
        &self.labels
    }

    async fn tag(&mut self, texts: &[Text<'_>], min_score: f32) -> Result<Vec<Vec<Span>>, Self::Error> {
        let questions = |unread: Vec<Text>| unread.into_iter().map(|text| Question::new(None, text)).collect();
        self.readings.get(texts, min_score).map_err(questions)
    }
}

fn at_once<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("this model never waits"),
    }
}
