//! Telling a text in which an annotator found nothing from one that nobody has read. The exports of doccano and of
//! Label Studio's JSON-MIN have a row for both.

use std::collections::HashSet;

use super::doccano::{LISTS, settle_empty_list};
use crate::corpus::{Loss, Passage};

/// Where doccano's API and its older exports say that a text is done.
const APPROVALS: [&str; 2] = ["is_confirmed", "annotation_approver"];

/// JSON-MIN names each row's annotation, or has a blank for it.
const ANNOTATION: &str = "annotation_id";

/// Of the rows without spans, marks those that nobody has annotated, and counts those where the export does not tell.
pub fn find_unannotated(passages: &mut [Passage]) {
    let has_spans = passages.iter().any(|passage| passage.spans.is_some());
    // In a project where nobody approves anything, the lack of an approval says nothing.
    let uses_approvals = passages.iter().any(|passage| is_approved(passage) == Some(true));
    for passage in passages.iter_mut().filter(|passage| passage.spans.is_none() && passage.terms.is_none()) {
        let written = |name: &str| passage.fields.get(name).map(|value| value.get());
        let lists = Vec::from_iter(LISTS.into_iter().filter_map(written));
        let is_empty = !lists.is_empty() && lists.iter().all(|list| list.replace(' ', "") == "[]");
        // An empty list of a whole passage's labels is also how this project says that it has none.
        let is_export = has_spans || written("Comments").is_some();
        let is_done = is_filled(passage, ANNOTATION).or(is_approved(passage).filter(|_| is_empty && uses_approvals));
        match is_done {
            Some(is_done) => passage.is_unannotated |= !is_done,
            None if is_empty && is_export => passage.lose(Loss::MaybeUnannotated),
            None => {}
        }
    }
}

/// An empty list is one of spans only if other rows have spans.
pub fn settle_empty_lists(passages: &mut [Passage]) {
    if passages.iter().any(|passage| passage.spans.is_some()) {
        passages.iter_mut().for_each(settle_empty_list);
    }
}

/// JSON-MIN has a row for each annotation of a task, the newest first.
pub fn drop_second_opinions(passages: &mut Vec<Passage>) {
    let (mut seen, mut dropped) = (HashSet::new(), Vec::new());
    passages.retain(|passage| {
        let task = passage.id().filter(|_| is_filled(passage, ANNOTATION) == Some(true));
        let is_first = task.is_none_or(|task| seen.insert((task, passage.text.clone())));
        dropped.extend((!is_first).then(|| (Loss::SecondOpinion, passage.place.clone())));
        is_first
    });
    if let Some(first) = passages.first_mut() {
        first.losses.extend(dropped);
    }
}

fn is_approved(passage: &Passage) -> Option<bool> {
    APPROVALS.into_iter().filter_map(|name| is_filled(passage, name)).max()
}

/// `None` if there is no such field.
fn is_filled(passage: &Passage, name: &str) -> Option<bool> {
    passage.fields.get(name).map(|value| !["null", "false", "\"\""].contains(&value.get()))
}
