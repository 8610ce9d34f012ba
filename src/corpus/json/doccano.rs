//! doccano's rows: `label` as `[start, end, label]`, or `entities` with `relations`. Label Studio's JSON-MIN has the
//! same outline.

use serde::Deserialize;
use serde_json::Value;

use super::label_studio::Region;
use super::row::{Name, Offset, Row, no_text};
use crate::corpus::Passage;
use crate::corpus::offsets::Unit;
use crate::corpus::passage::Fields;
use crate::corpus::standoff::{self, Link, Mark};
use crate::error::Result;

/// Where one version or another puts the spans.
pub const LISTS: [&str; 4] = ["label", "labels", "entities", "annotations"];

/// The keys that make up a span and a relation, here or in this project's rows. Others are kept as they are.
const SPAN_KEYS: [&str; 8] = ["id", "start", "end", "start_offset", "end_offset", "label", "labels", "text"];
const RELATION_KEYS: [&str; 7] = ["id", "from_id", "to_id", "type", "head", "tail", "label"];

#[derive(Deserialize)]
#[serde(untagged, expecting = "a span must be [start, end, label], or have `start_offset`, `end_offset` and `label`")]
enum Entity {
    Triple(Offset, Offset, Name),
    Named {
        #[serde(default)]
        id: Name,
        #[serde(alias = "start")]
        start_offset: Offset,
        #[serde(alias = "end")]
        end_offset: Offset,
        label: Name,
    },
    Region(Region),
}

#[derive(Deserialize)]
struct Pair {
    from_id: Name,
    to_id: Name,
    r#type: Name,
}

pub fn wrote(row: &Row) -> bool {
    !lists_of_spans(row).is_empty() || !row.has("text") && row.is_string("data")
}

/// The same fields may hold a whole document's labels. JSON-MIN has a list for each set of labels, under the name that
/// the project gave it.
fn lists_of_spans(row: &Row) -> Vec<String> {
    let is_span = |item: &Value| {
        item[0].is_number() && item[2].is_string() || item["start_offset"].is_number() || item["start"].is_number()
    };
    let is_region = |item: &Value| item["start"].is_number() && item["labels"].is_array();
    let first_of = |name: &str| row.get::<Vec<Value>>(name).ok().flatten()?.into_iter().next();
    let usual = LISTS.into_iter().find(|name| first_of(name).is_some_and(|first| is_span(&first)));
    let others = row.fields.keys().map(String::as_str).filter(|&name| row.has("annotation_id") && Some(name) != usual);
    let others = others.filter(|name| first_of(name).is_some_and(|first| is_region(&first)));
    usual.into_iter().chain(others).map(String::from).collect()
}

pub fn read(mut row: Row) -> Result<Passage> {
    let text = row.take(if row.has("text") { "text" } else { "data" })?.ok_or_else(no_text)?;
    let mut entities = Vec::<(Entity, Fields)>::new();
    for list in lists_of_spans(&row) {
        let fields = row.other_fields(&list, &SPAN_KEYS);
        entities.extend(row.take::<Vec<_>>(&list)?.unwrap_or_default().into_iter().zip(fields));
    }
    if entities.is_empty() {
        return Ok(row.into_passage(text));
    }
    let pair_fields = row.other_fields("relations", &RELATION_KEYS);
    let pairs = row.take::<Vec<Pair>>("relations")?;

    let place = row.place;
    let mark = |id: Name, start: Offset, end: Offset, label: Name, fields| {
        let parts = Vec::from_iter(Some(start.0..end.0));
        vec![Mark { id: id.0, parts, label: label.0, text: None, fields, place: place.into() }]
    };
    let marks = entities.into_iter().flat_map(|(entity, fields)| match entity {
        Entity::Triple(start, end, label) => mark(Name::default(), start, end, label, fields),
        Entity::Named { id, start_offset, end_offset, label } => mark(id, start_offset, end_offset, label, fields),
        Entity::Region(region) => region.marks("", &fields, place),
    });
    let link = |(pair, fields): (Pair, Fields)| Link {
        head: pair.from_id.0,
        tail: pair.to_id.0,
        label: pair.r#type.0,
        fields,
        place: place.into(),
    };
    let links = pairs.map(|pairs| pairs.into_iter().zip(pair_fields).map(link).collect());
    let mut passage = row.into_passage(text);
    // doccano counts as JavaScript does, but keeps the offsets of what was imported.
    standoff::attach(&mut passage, marks.collect(), links, &[Unit::Utf16, Unit::CodePoints, Unit::CrlfAsOne]);
    Ok(passage)
}

/// Takes an empty list for one of spans. JSON-MIN leaves it out, but names the annotation.
pub fn settle_empty_list(passage: &mut Passage) {
    if passage.spans.is_some() || passage.terms.is_some() {
        return;
    }
    let mut take_empty = |name: &str| {
        let is_empty = passage.fields.get(name).is_some_and(|list| list.get().replace(' ', "") == "[]");
        is_empty && passage.fields.remove(name).is_some()
    };
    let (has_list, has_relations) = (LISTS.into_iter().any(&mut take_empty), take_empty("relations"));
    if has_list || passage.fields.get("annotation_id").is_some_and(|id| id.get().parse::<u64>().is_ok()) {
        (passage.spans, passage.relations) = (Some(Vec::new()), has_relations.then(Vec::new));
    }
}
