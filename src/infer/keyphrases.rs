//! Spans as a ranked list of phrases.

use std::collections::BTreeSet;

use super::Predictor;
use crate::bundle::Task;
use crate::document::Keyphrase;
use crate::error::Result;
use crate::text::stemmed;

/// Brings out more phrases than the likeliest tagging has, for a cut-off to choose from.
const SPAN_BIAS: f32 = 2.0;

impl Predictor {
    /// Without `min_score`, the model's own applies.
    pub async fn keyphrases(&self, texts: &[impl AsRef<str>], min_score: Option<f32>) -> Result<Vec<Vec<Keyphrase>>> {
        self.spec.expect(Task::Keyphrases)?;
        let passages = self.find(&super::plain(texts), SPAN_BIAS, super::Search::at(min_score)).await?;
        Ok(passages
            .into_iter()
            .map(|tagged| rank(tagged.spans.into_iter().map(|span| Keyphrase { text: span.text, score: span.score })))
            .collect())
    }
}

/// Best first. Of those with the same stems, only the best stays.
fn rank(phrases: impl IntoIterator<Item = Keyphrase>) -> Vec<Keyphrase> {
    let (mut phrases, mut seen) = (Vec::from_iter(phrases), BTreeSet::from([stemmed("")]));
    phrases.sort_by(|one, other| other.score.total_cmp(&one.score));
    phrases.retain(|phrase| seen.insert(stemmed(&phrase.text)));
    phrases
}

/// With a classifier's labels ranked among them, which stand for keywords that don't occur.
#[cfg(not(target_family = "wasm"))]
pub fn merged(
    model: &Predictor,
    classifier: Option<&Predictor>,
    texts: &[impl AsRef<str>],
    min_score: Option<f32>,
) -> Result<Vec<Vec<Keyphrase>>> {
    let present = pollster::block_on(model.keyphrases(texts, min_score))?;
    let Some(classifier) = classifier else { return Ok(present) };
    let both = present.into_iter().zip(pollster::block_on(classifier.classify(texts, None))?);
    Ok(both.map(|(present, labels)| rank(present.into_iter().chain(labels.into_iter().map(Keyphrase::from)))).collect())
}
