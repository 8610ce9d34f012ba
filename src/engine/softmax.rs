//! The head that tags each word by itself. With no sums over paths, the host does its decoding.

use super::{Engine, Pass, Pending, Wanted};
use crate::kernels::Matrix;
use crate::kernels::crf::{Decoded, OUTSIDE, beginning, begun_label, continuing, is_legal};
use crate::model::Batch;

/// Takes the emissions of another engine, and leaves its CRF unused.
pub struct Softmax(pub Box<dyn Engine>);

impl Engine for Softmax {
    fn emissions(&self, batch: &Batch) -> Pending<'_, Matrix> {
        self.0.emissions(batch)
    }

    fn decode(&self, batch: &Batch, span_bias: f32, _: Wanted) -> Pending<'_, Pass> {
        let (emissions, word_counts) = (self.emissions(batch), batch.word_counts.clone());
        Box::pin(async move {
            let emissions = emissions.await?;
            let mut words = emissions.rows();
            let sequences = word_counts.iter().map(|&count| Vec::from_iter(words.by_ref().take(count)));
            Ok(Pass { words: sequences.flat_map(|words| decode(&words, span_bias)).collect(), ..Pass::default() })
        })
    }

    fn gate(&self, batch: &Batch) -> Pending<'_, Matrix> {
        self.0.gate(batch)
    }

    #[cfg(feature = "train")]
    fn states(&self, batch: &Batch, layer: usize) -> Pending<'_, Matrix> {
        self.0.states(batch, layer)
    }
}

fn decode(words: &[&[f32]], span_bias: f32) -> Vec<Decoded> {
    let (path, chances) = (likeliest(words, span_bias), Vec::from_iter(words.iter().map(|word| softmax(word))));
    let score =
        |word: usize| begun_label(path[word]).map_or(0.0, |label| span_probability(&path, word, label, &chances));
    (0..path.len()).map(|word| Decoded { tag: path[word], score: score(word) }).collect()
}

/// Each word's best tag. As in transformers' pipeline, an I that continues nothing begins a span.
fn likeliest(words: &[&[f32]], span_bias: f32) -> Vec<usize> {
    let mut previous = OUTSIDE;
    let best = words.iter().map(|scores| {
        let score = |tag: usize| scores[tag] + if previous == OUTSIDE && tag != OUTSIDE { span_bias } else { 0.0 };
        let tag = (0..scores.len()).fold(OUTSIDE, |best, tag| if score(tag) > score(best) { tag } else { best });
        previous = if is_legal(previous, tag) { tag } else { tag - 1 };
        previous
    });
    best.collect()
}

pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let sum: f32 = scores.iter().map(|score| (score - top).exp()).sum();
    scores.iter().map(|score| (score - top).exp() / sum).collect()
}

/// That the span opens at `start`, goes on as far as on the path, and no further.
fn span_probability(path: &[usize], start: usize, label: usize, chances: &[Vec<f32>]) -> f32 {
    let (begin, inside) = (beginning(label), continuing(label));
    let end = (start + 1..path.len()).find(|&word| path[word] != inside).unwrap_or(path.len());
    let is_open = chances[..start].last().map_or(0.0, |before| before[begin] + before[inside]);
    let opens = chances[start][begin] + chances[start][inside] * (1.0 - is_open);
    let goes_on: f32 = chances[start + 1..end].iter().map(|word| word[inside]).product();
    opens * goes_on * chances.get(end).map_or(1.0, |after| 1.0 - after[inside])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// O, then B and I of two labels.
    const WORDS: [&[f32]; 4] = [
        &[1.0, 0.5, 0.2, 0.0, 0.3],
        &[0.0, 0.4, 2.0, 0.1, 0.0],
        &[0.3, 0.0, 1.5, 0.2, 0.9],
        &[0.5, 0.0, 0.6, 0.1, 1.0],
    ];

    #[test]
    fn a_score_is_the_sum_over_all_taggings_that_have_the_span() {
        let decoded = decode(&WORDS, 0.0);
        assert_eq!(Vec::from_iter(decoded.iter().map(|word| word.tag)), [0, 1, 2, 3]);

        let (mut of_first, mut of_second) = (0.0, 0.0);
        for number in 0..5usize.pow(4) {
            let tags = [0, 1, 2, 3].map(|word| number / 5usize.pow(word) % 5);
            let chance: f32 = WORDS.iter().zip(tags).map(|(word, tag)| softmax(word)[tag]).product();
            let certain = tags.map(|chosen| [0, 1, 2, 3, 4].map(|tag| f32::from(tag == chosen)));
            let path = likeliest(&certain.each_ref().map(|word| &word[..]), 0.0);
            of_first += chance * f32::from(path[1..3] == [1, 2] && path[3] != 2);
            of_second += chance * f32::from(path[3] == 3);
        }
        assert!((decoded[1].score - of_first).abs() < 1e-5 && (decoded[3].score - of_second).abs() < 1e-5);
    }

    #[test]
    fn boldness_opens_a_span_and_leaves_its_probability() {
        let [cautious, bold] = [0.0, 1.0].map(|span_bias| decode(&WORDS[..1], span_bias)[0]);
        let chances = softmax(WORDS[0]);
        assert_eq!((cautious.tag, bold.tag, bold.score), (OUTSIDE, 1, chances[1] + chances[2]));
    }
}
