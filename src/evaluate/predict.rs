//! A model's answers, in the form that a corpus has them.

use std::collections::BTreeSet;
use std::iter;

use definienda_prose::document::Document;

use crate::bundle::Task;
use crate::corpus::{self, Passage, field};
use crate::document::Label;
use crate::error::{Error, Result};
use crate::infer::documents::DocumentSpan;
use crate::infer::{Predictor, keyphrases, labels};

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

/// The answers of several classifiers' vote, or of one model with a `helper` that finds the entities to relate, or the
/// keywords that don't occur.
pub fn predict_together(gold: &[Passage], voters: &[&Predictor], helper: Option<&Predictor>) -> Result<Vec<Passage>> {
    match (voters, helper) {
        ([model], None) => predict(gold, model),
        ([model], Some(tagger)) if model.spec.task == Task::Relate => predict(&tagged(gold.to_vec(), tagger)?, model),
        ([model], classifier) => {
            let found = keyphrases::merged(model, classifier, &corpus::prose(gold)?, Some(0.0))?.into_iter();
            Ok(found.map(|phrases| Passage::of_labels(phrases.into_iter().map(Label::from).collect())).collect())
        }
        (voters, _) => Ok(labels::vote(voters, &corpus::prose(gold)?)?.into_iter().map(Passage::of_labels).collect()),
    }
}

/// The passage with the relations that a model finds between its spans.
pub fn related(mut passage: Passage, model: &Predictor) -> Result<Passage> {
    corpus::settle_empty_list(&mut passage);
    if passage.spans.is_none() {
        let cause = "there are no spans to relate; give them, or find them with --tagger";
        return Err(Error::input(cause).at(&passage.place));
    }
    let relations = pollster::block_on(model.relate(&[passage.in_prose()?.with_spans()], None))?.pop();
    Ok(Passage { relations, ..passage })
}

async fn answers(passages: &[Passage], model: &Predictor) -> Result<Vec<Passage>> {
    Ok(match model.spec.task {
        Task::Tag | Task::Mlm => {
            let spans = |found: Vec<DocumentSpan>| Some(found.into_iter().map(|found| found.span).collect());
            let found = find(passages, model).await?.into_iter();
            found.map(|found| Passage { spans: spans(found), ..Passage::default() }).collect()
        }
        Task::Classify => {
            model.classify(&corpus::prose(passages)?, None).await?.into_iter().map(Passage::of_labels).collect()
        }
        Task::Keyphrases => {
            let found = model.keyphrases(&corpus::prose(passages)?, Some(0.0)).await?.into_iter();
            found.map(|phrases| Passage::of_labels(phrases.into_iter().map(Label::from).collect())).collect()
        }
        Task::Relate => {
            let prose = passages.iter().map(Passage::in_prose).collect::<Result<Vec<_>>>()?;
            let found = model.relate(&Vec::from_iter(prose.iter().map(|passage| passage.with_spans())), None).await?;
            let related = |(passage, relations): (&Passage, _)| Passage {
                spans: passage.spans.clone(),
                relations: Some(relations),
                ..Passage::default()
            };
            passages.iter().zip(found).map(related).collect()
        }
    })
}

async fn find(passages: &[Passage], tagger: &Predictor) -> Result<Vec<Vec<DocumentSpan>>> {
    let documents = passages.iter().map(Passage::document).collect::<Result<Vec<_>>>()?;
    tagger.tag_documents(&Vec::from_iter(documents.iter().map(|document| &**document)), None).await
}

/// The passages with a model's spans for their own. An included file with prose follows its main file as a passage,
/// since offsets count in one file.
pub fn tagged(passages: Vec<Passage>, tagger: &Predictor) -> Result<Vec<Passage>> {
    let found = pollster::block_on(find(&passages, tagger))?;
    let mut tagged = Vec::new();
    for (mut main, found) in passages.into_iter().zip(found) {
        let document = main.document.take();
        document.iter().for_each(|document| main.record_preamble(&document.files[0]));
        let included = document.as_ref().map_or(Vec::new(), |document| included_files(&main, document));
        let (is_project, mut found) = (!included.is_empty(), found.into_iter().peekable());
        for (file, passage) in iter::once((0, main)).chain(included) {
            let spans = iter::from_fn(|| found.next_if(|found| found.file == file)).map(|found| found.span);
            let mut passage = passage.predicted(spans.collect());
            passage.record_syntax();
            for fields in passage.span_fields.iter_mut().filter(|_| is_project) {
                fields.insert("file".into(), field(&passage.place));
            }
            for (span, fields) in passage.spans.iter().flatten().zip(&mut passage.span_fields) {
                let page = document.as_ref().and_then(|document| document.page_at(span.start));
                fields.extend(page.map(|page| (corpus::PAGE.into(), field(&page))));
            }
            tagged.push(passage);
        }
    }
    Ok(tagged)
}

/// Those that have prose, in order, each with its index.
fn included_files(main: &Passage, document: &Document) -> Vec<(usize, Passage)> {
    let passage = |&index: &usize| {
        let file = &document.files[index];
        let place = main.place_of(file);
        let (text, fields) = (file.source.clone(), [("id".to_owned(), field(&place))].into());
        let mut passage = Passage { place, text, fields, syntax: file.syntax, is_included: true, ..Passage::default() };
        passage.record_preamble(file);
        (index, passage)
    };
    BTreeSet::from_iter(document.block_files()).into_iter().filter(|&&index| index > 0).map(passage).collect()
}

/// The F1 by which a model is compared with others.
pub fn f1(gold: &[Passage], model: &Predictor) -> Result<f64> {
    Ok(super::rows(model.spec.task, gold, &predict(gold, model)?, model.spec.min_score)[0].figures.f1)
}
