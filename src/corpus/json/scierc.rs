//! SciERC's rows, which DyGIE and PURE share: a document's `sentences` as lists of tokens, with `ner` and `relations`
//! for each. Offsets count the document's tokens, and include the last.

use super::row::{Offset, Row};
use crate::corpus::Passage;
use crate::corpus::offsets::Unit;
use crate::corpus::standoff::{self, Link, Mark};
use crate::corpus::tags::append;
use crate::error::Result;

type Entity = (Offset, Offset, String);
type Pair = (Offset, Offset, Offset, Offset, String);

pub fn read(mut row: Row) -> Result<Passage> {
    let sentences: Vec<Vec<String>> = row.get("sentences")?.unwrap_or_default();
    let entities: Option<Vec<Vec<Entity>>> = row.take("ner")?;
    let relations: Option<Vec<Vec<Pair>>> = row.take("relations")?;
    if let Some(key) = row.fields.get("doc_key").cloned() {
        row.fields.entry("id".into()).or_insert(key);
    }

    let (mut text, place) = (String::new(), row.place);
    let words = Vec::from_iter(sentences.iter().flatten().map(|token| append(&mut text, token)));
    let mut passage = row.into_passage(text);
    let Some(entities) = entities else { return Ok(passage) };

    let id = |first: Offset, last: Offset| format!("{}-{}", first.0, last.0);
    let mark = |(first, last, label): Entity| {
        let parts = words.get(first.0).zip(words.get(last.0)).map(|(first, last)| first.start..last.end);
        Mark { id: id(first, last), parts: Vec::from_iter(parts), label, place: place.into(), ..Mark::default() }
    };
    let link = |(head, head_end, tail, tail_end, label): Pair| Link {
        head: id(head, head_end),
        tail: id(tail, tail_end),
        label,
        place: place.into(),
        ..Link::default()
    };
    let links = relations.map(|relations| relations.into_iter().flatten().map(link).collect());
    standoff::attach(&mut passage, entities.into_iter().flatten().map(mark).collect(), links, &[Unit::Bytes]);
    Ok(passage)
}
