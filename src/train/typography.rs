//! Teaching a tagger to read an author's emphasis, without leaning on it.

use std::ops::Range;

use definienda_prose::slices::{overlap, range_of, words};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::schedule::Stream;
use crate::bundle::{Bundle, Stored};
use crate::corpus::Passage;
use crate::kernels::Matrix;
use crate::model::TYPE_EMBEDDINGS;
use crate::text::TYPOGRAPHY_TYPES;

/// The share of passages that get emphasis on words that are no term.
const STRAY: f64 = 0.15;

/// The share that is set in italics as a whole, as LaTeX sets a theorem.
const ALL_ITALIC: f64 = 0.04;

/// Gives a model a token type for each state of typography. At first they all read as plain text did.
pub fn add_types(model: &mut Bundle) {
    let table = model.weights[TYPE_EMBEDDINGS].clone().into_floats();
    let width = table.shape[1];
    let rows = Matrix { shape: [TYPOGRAPHY_TYPES, width], values: table.values[..width].repeat(TYPOGRAPHY_TYPES) };
    model.weights.insert(TYPE_EMBEDDINGS.into(), Stored::Float(rows));
    (model.spec.encoder.token_types, model.spec.emphasis) = (TYPOGRAPHY_TYPES, true);
}

/// Each passage whose typography is known comes twice: with it, and as the plain text that a visitor pastes.
pub fn both_ways(mut passages: Vec<Passage>, seed: u64) -> Vec<Passage> {
    let (mut generator, mut plain) = (Stream::Typography.generator(seed, 0), Vec::new());
    for passage in passages.iter_mut().filter(|passage| passage.emphasis.is_some()) {
        plain.push(Passage { emphasis: None, ..passage.clone() });
        if generator.random_bool(ALL_ITALIC) {
            passage.emphasis = Some(in_italics(passage, generator.random()));
        } else if generator.random_bool(STRAY) {
            let stray = stray_phrase(passage, &mut generator);
            passage.emphasis.get_or_insert_default().extend(stray);
        }
    }
    passages.append(&mut plain);
    passages
}

/// What was emphasized is either upright amid the italics, or lost in them.
fn in_italics(passage: &Passage, keeps_contrast: bool) -> Vec<Range<usize>> {
    let mut upright = passage.emphasis.clone().filter(|_| keeps_contrast).unwrap_or_default();
    upright.sort_by_key(|range| range.start);
    let starts = [0].into_iter().chain(upright.iter().map(|range| range.end));
    let ends = upright.iter().map(|range| range.start).chain([passage.text.len()]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

/// Up to three words that lie apart from every term. Short words at its ends would give it away.
fn stray_phrase(passage: &Passage, generator: &mut ChaCha8Rng) -> Option<Range<usize>> {
    let words = Vec::from_iter(words(&passage.text).map(|word| range_of(word, &passage.text)));
    let phrases = words.windows(generator.random_range(1..=3)).filter_map(|phrase| {
        let (first, last) = (phrase.first()?, phrase.last()?);
        (first.len().min(last.len()) > 3).then_some(first.start..last.end)
    });
    let phrase = Vec::from_iter(phrases).choose(generator)?.clone();
    let around = phrase.start.saturating_sub(2)..phrase.end + 2;
    (!passage.spans.iter().flatten().any(|span| overlap(&(span.start..span.end), &around))).then_some(phrase)
}
