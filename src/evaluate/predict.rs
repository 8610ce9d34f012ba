//! A model's answers, in the form that a corpus has them.

use crate::bundle::Task;
use crate::corpus::Passage;
use crate::document::Label;
use crate::error::Result;
use crate::infer::Predictor;

/// Passages that are read at a time, so that a large corpus's tokens are never all in memory.
const CHUNK: usize = 256;

/// Relations are between each passage's own spans. Keyphrases come with no cut-off, since the first
/// ten are scored.
pub fn predict(passages: &[Passage], model: &Predictor) -> Result<Vec<Passage>> {
    let mut predicted = Vec::new();
    for chunk in passages.chunks(CHUNK) {
        predicted.extend(pollster::block_on(answers(chunk, model))?);
    }
    Ok(predicted)
}

async fn answers(passages: &[Passage], model: &Predictor) -> Result<Vec<Passage>> {
    let texts = Vec::from_iter(passages.iter().map(|passage| passage.text.as_str()));
    Ok(match model.spec.task {
        Task::Tag | Task::Mlm => {
            let found =
                model.tag_texts(&Vec::from_iter(passages.iter().map(Passage::as_text)), None).await?.into_iter();
            found.map(|spans| Passage { spans: Some(spans), ..Passage::default() }).collect()
        }
        Task::Classify => model.classify(&texts, None).await?.into_iter().map(Passage::of_labels).collect(),
        Task::Keyphrases => {
            let found = model.keyphrases(&texts, Some(0.0)).await?.into_iter();
            found.map(|phrases| Passage::of_labels(phrases.into_iter().map(Label::from).collect())).collect()
        }
        Task::Relate => {
            let found = model.relate(&Vec::from_iter(passages.iter().map(Passage::with_spans)), None).await?;
            let related = |(passage, relations): (&Passage, _)| Passage {
                spans: passage.spans.clone(),
                relations: Some(relations),
                ..Passage::default()
            };
            passages.iter().zip(found).map(related).collect()
        }
    })
}

/// The F1 by which a model is compared with others.
pub fn f1(gold: &[Passage], model: &Predictor) -> Result<f64> {
    Ok(super::rows(model.spec.task, gold, &predict(gold, model)?, model.spec.min_score)[0].figures.f1)
}
