//! The task of labelling spans: a BIO tag for each word, from a corpus, a teacher or both.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::losses::{self, Loss};
use super::schedule::Stream;
use super::splits::Splits;
use super::teacher::Teacher;
use super::{Minibatch, Recipe, Task, heads, typography};
use crate::bundle::{self, Bundle, Spec, Stored};
use crate::corpus::Passage;
use crate::document::Span;
use crate::error::{Error, Result};
use crate::kernels::crf::{self, Usage};
use crate::kernels::{Kernels, Matrix};
use crate::model::{Batch, Dropout, EncoderKind, Head, Network, Parameters, Subject, TRANSITIONS, float};
use crate::text::{Reader, Reading, Window};

/// How many passages make a joined one.
const JOINED: usize = 4;

pub struct Tagging {
    spec: Spec,
    examples: Vec<Example>,
    mean_words: f64,
    teacher: Option<Teacher>,
    teacher_weight: f32,
    has_base_head: bool,
}

struct Example {
    passage: usize,
    window: Window,
    /// Raw text has none.
    tags: Option<Vec<usize>>,
    /// For each word, how sure its tag is.
    chances: Vec<f32>,
    /// Whether the teacher, if there is one, has a say.
    is_taught: bool,
}

impl Tagging {
    /// Also gives the model a new head, unless its own knows all the labels.
    pub fn new(
        model: &mut Bundle,
        splits: &Splits,
        mut teacher: Option<Teacher>,
        recipe: &Recipe,
        note: &mut dyn FnMut(String),
    ) -> Result<Self> {
        let has_base_head = fit_head(model, splits, teacher.as_ref(), recipe, note)?;
        let unlabelled = splits.raw.iter().map(|passage| Passage { spans: None, ..passage.clone() });
        let mut passages =
            [join_some(as_read(&splits.train, recipe)?, recipe), join_some(unlabelled.collect(), recipe)].concat();
        let mut is_taught = vec![true; passages.len()];
        passages.extend(join_some(as_read(&splits.labels_only, recipe)?, recipe));
        is_taught.resize(passages.len(), false);

        let distinct = passages.len();
        let has_typography = passages.iter().any(|passage| passage.emphasis.is_some());
        let can_read_it = recipe.task == bundle::Task::Tag && model.spec.encoder.kind == EncoderKind::Bert;
        if recipe.tag.emphasis && has_typography && can_read_it && !model.spec.emphasis {
            typography::add_types(model);
        }
        model.spec.emphasis &= recipe.tag.emphasis;
        if model.spec.emphasis && has_typography {
            note("passages that have `emphasis` are learnt with it, and again as plain text".into());
            let is_blind = teacher.as_ref().is_some_and(|teacher| !teacher.spec().emphasis);
            for (index, passage) in passages.iter().enumerate().filter(|(_, passage)| passage.emphasis.is_some()) {
                is_taught.push(is_taught[index]);
                // A teacher that can't see emphasis would teach its student to pass it over.
                is_taught[index] &= !(is_blind && passage.spans.is_some());
            }
            passages = typography::both_ways(passages, recipe.seed);
        }

        let readings = read_all(&model.reader()?, &model.spec, &passages, recipe)?;
        teacher.as_mut().map(|teacher| teacher.read(&passages, &readings, recipe)).transpose()?;
        let (mut examples, mut unfit) = (Vec::new(), Vec::new());
        for (index, (passage, reading)) in passages.iter().zip(readings).enumerate() {
            let (mut tags, mut chances) = (vec![crf::OUTSIDE; reading.words.len()], vec![1.0; reading.words.len()]);
            for span in passage.spans.iter().flatten() {
                let label =
                    model.spec.labels.iter().position(|label| *label == span.label).expect("the head has every label");
                let fault = mark(&mut tags, &reading, span, label);
                if recipe.tag.soft_labels && fault != Some(LEFT_OUT) {
                    chances[reading.words_in(&(span.start..span.end))].fill(chance_of(span, passage)?);
                }
                unfit.extend(fault.filter(|_| index < distinct).map(|fault| (fault, &passage.place)));
            }
            examples.extend(reading.windows.into_iter().map(|window| Example {
                passage: index,
                tags: passage.spans.is_some().then(|| within(&tags, &window)),
                chances: chances[window.words.clone()].to_vec(),
                is_taught: is_taught[index],
                window,
            }));
        }
        if examples.is_empty() {
            return Err(Error::input("no passage to train on has a word, from here to the last").at(&splits
                .train
                .first()
                .unwrap_or_else(|| &splits.raw[0])
                .place));
        }
        for fault in [LEFT_OUT, WIDENED] {
            let places = Vec::from_iter(unfit.iter().filter(|(own, _)| *own == fault));
            if let Some((_, first)) = places.first() {
                note(format!("warning: {} spans are {fault}; the first: {first}", places.len()));
            }
        }
        let words: usize = examples.iter().map(|example| example.window.words.len()).sum();
        let mean_words = words as f64 / examples.len() as f64;
        let (spec, teacher_weight) = (model.spec.clone(), recipe.tag.teacher_weight);
        Ok(Self { spec, examples, mean_words, teacher, teacher_weight, has_base_head })
    }

    /// What each example's tags should be: the corpus's, the teacher's, or a blend of them.
    fn targets(&self, examples: &[&Example]) -> Result<Vec<Usage>> {
        let taught = examples.iter().filter(|example| example.is_taught);
        let stretches = Vec::from_iter(taught.map(|example| (example.passage, example.window.words.clone())));
        let beliefs = self.teacher.as_ref().map(|teacher| teacher.beliefs(&stretches)).transpose()?;
        let mut beliefs = beliefs.into_iter().flatten();
        let target = |example: &&Example| {
            let tags = crf::tag_count(self.spec.labels.len());
            let gold = example.tags.as_ref().map(|path| Usage::of_doubtful(path, &example.chances, tags));
            match (gold, if example.is_taught { beliefs.next() } else { None }) {
                (Some(gold), Some(belief)) => gold.blend(&belief, self.teacher_weight),
                (gold, belief) => gold.or(belief).expect("raw text comes with a teacher"),
            }
        };
        Ok(examples.iter().map(target).collect())
    }
}

impl Task for Tagging {
    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.window.ids.len()).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        let numbers = self.examples.iter().flat_map(|Example { window, tags, chances, .. }| {
            window
                .ids
                .iter()
                .copied()
                .chain(window.token_types.iter().map(|&kind| kind.into()))
                .chain(tags.iter().flatten().map(|&tag| tag as u32))
                .chain(chances.iter().filter(|&&chance| chance < 1.0).map(|chance| chance.to_bits()))
        });
        let teacher = self.teacher.iter().flat_map(|teacher| teacher.fingerprint.iter().copied());
        numbers.flat_map(u32::to_le_bytes).chain(teacher).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let (examples, mut batch) =
            (Vec::from_iter(minibatch.examples.iter().map(|&at| &self.examples[at])), Batch::default());
        examples.iter().for_each(|Example { window, .. }| batch.push_window(window));
        let targets = self.targets(&examples)?;
        let emissions = Network::new(&self.spec.encoder, Subject::Word, parameters).emissions(&batch, dropout);
        let (loss, objective) = match self.spec.head {
            Head::Crf => losses::crf(emissions, float(parameters, TRANSITIONS), &targets)?,
            Head::Softmax => {
                let (shares, tags) = (targets.iter().flat_map(|target| &target.emissions), emissions.dims()[1]);
                losses::softmax(emissions, shares.enumerate().map(|(at, &share)| (at / tags, at % tags, share)))?
            }
        };
        // Not by this batch's own words: batches are grouped by length, so that would favour short passages.
        let words = self.mean_words * examples.len() as f64;
        Ok((loss / words, objective / words))
    }

    fn scores_base(&self) -> bool {
        self.has_base_head
    }
}

/// Documents are learnt from as they will be read: by their prose.
pub fn as_read(passages: &[Passage], recipe: &Recipe) -> Result<Vec<Passage>> {
    let read = |passage: &Passage| match recipe.task {
        bundle::Task::Keyphrases => Ok(vec![passage.in_prose()?.into_owned()]),
        _ => passage.in_blocks(),
    };
    Ok(passages.iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

pub fn read_all(reader: &Reader, spec: &Spec, passages: &[Passage], recipe: &Recipe) -> Result<Vec<Reading>> {
    let read = |passage: &Passage| crate::infer::read(reader, spec, passage.as_text(), recipe.tag.split_paragraphs);
    passages.par_iter().map(read).collect()
}

/// Gives the model a head for the labels of the corpus, or of the teacher. Tells whether that is its own.
fn fit_head(
    model: &mut Bundle,
    splits: &Splits,
    teacher: Option<&Teacher>,
    recipe: &Recipe,
    note: &mut dyn FnMut(String),
) -> Result<bool> {
    let (used, own) = (labels_in(splits.train.iter().chain(&splits.labels_only)), &model.spec.labels);
    let labels = match teacher {
        Some(teacher) => teacher.spec().labels.clone(),
        None if used.is_empty() => {
            let fault = "no passage to train on has a span, from here to the last";
            return Err(Error::input(fault).at(&splits.train[0].place));
        }
        None if used.iter().all(|label| own.contains(label)) => own.clone(),
        None => used.iter().cloned().collect(),
    };
    if let Some(label) = used.iter().find(|label| !labels.contains(label)) {
        let fault = format!("the teacher has no label {label}, only {}; --rename or --drop it", labels.join(", "));
        return Err(Error::usage(fault));
    }
    for label in labels_in(splits.watched().1).into_iter().filter(|label| !labels.contains(label)) {
        note(format!("warning: the label {label} is in the {} set, but not in the training set", splits.watched().0));
    }

    let is_own = labels == *own;
    if is_own {
        note(format!("going on from the base's head, with its labels: {}", labels.join(", ")));
    } else if own.is_empty() {
        note(format!("a new head, with the labels: {}", labels.join(", ")));
    } else {
        let (new, old) = (labels.join(", "), own.join(", "));
        note(format!("a new head, with the labels: {new}. The base's has {old}; to go on from that, --rename yours"));
    }
    if !is_own {
        (model.spec.calibration, model.spec.emphasis_calibration) = (None, None);
        model.spec.min_score = recipe.min_score();
    }
    model.spec.head = recipe.head.unwrap_or(if is_own { model.spec.head } else { Head::Crf });
    heads::fit(model, labels, is_own, recipe.seed)?;
    if model.spec.head == Head::Softmax {
        model.weights.insert(TRANSITIONS.into(), Stored::Float(Matrix::zeros(model.weights[TRANSITIONS].shape())));
    }
    Ok(is_own)
}

fn labels_in<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> BTreeSet<String> {
    passages.into_iter().flat_map(|passage| passage.spans.iter().flatten()).map(|span| span.label.clone()).collect()
}

/// Strings a share of the passages together. Corpora have a paragraph a row, but people paste whole
/// pages, so a model must also have seen spans late in a window and amid other matter.
fn join_some(mut passages: Vec<Passage>, recipe: &Recipe) -> Vec<Passage> {
    let count = (recipe.tag.join * passages.len() as f32) as usize;
    if count > 0 {
        passages.shuffle(&mut Stream::Join.generator(recipe.seed, 0));
        let chosen = passages.split_off(passages.len() - count);
        passages.extend(
            chosen.chunks(JOINED).map(|parts| join(parts, if recipe.tag.split_paragraphs { "\n" } else { "\n\n" })),
        );
    }
    passages
}

fn join(parts: &[Passage], joint: &str) -> Passage {
    let (mut text, mut spans, mut emphasis) = (String::new(), Vec::new(), Vec::new());
    for part in parts {
        let shift = |span: &Span| Span { start: text.len() + span.start, end: text.len() + span.end, ..span.clone() };
        spans.extend(part.spans.iter().flatten().map(shift));
        emphasis.extend(part.emphasis.iter().flatten().map(|range| text.len() + range.start..text.len() + range.end));
        text += &part.text;
        text += joint;
    }
    let place = Vec::from_iter(parts.iter().map(|part| part.place.as_str())).join(" or ");
    let emphasis = parts.iter().all(|part| part.emphasis.is_some()).then_some(emphasis);
    Passage { place, text, emphasis, spans: parts[0].spans.is_some().then_some(spans), ..Passage::default() }
}

fn chance_of(span: &Span, passage: &Passage) -> Result<f32> {
    let fault = || Error::input("with `soft_labels`, a span's score must be from 0 to 1").at(&passage.place);
    Some(span.score).filter(|score| (0.0..=1.0).contains(score)).ok_or_else(fault)
}

const LEFT_OUT: &str = "left out, as they hold no word or share one with another span";
const WIDENED: &str = "learnt as whole words, though they start or end inside one";

/// Tags the words that a span touches, and tells how that falls short of the span, if it does.
pub fn mark(tags: &mut [usize], reading: &Reading, span: &Span, label: usize) -> Option<&'static str> {
    let Range { start: first, end } = reading.words_in(&(span.start..span.end));
    let tags = &mut tags[first..end];
    if tags.is_empty() || tags.iter().any(|&tag| tag != crf::OUTSIDE) {
        return Some(LEFT_OUT);
    }
    tags.fill(crf::continuing(label));
    tags[0] = crf::beginning(label);
    (reading.words[first].start < span.start || reading.words[end - 1].end > span.end).then_some(WIDENED)
}

/// A window's tags. Where it opens inside a span, the rest of that begins anew, to be a legal path.
pub fn within(tags: &[usize], window: &Window) -> Vec<usize> {
    let mut tags = tags[window.words.clone()].to_vec();
    if !crf::is_legal(crf::OUTSIDE, tags[0]) {
        tags[0] -= 1;
    }
    tags
}
