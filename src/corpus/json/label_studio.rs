//! Label Studio's tasks: the text in `data`, and each annotator's `result` in `annotations`.

use serde::Deserialize;
use serde_json::Value;

use super::row::{Name, Offset, Row, cause};
use crate::corpus::offsets::Unit;
use crate::corpus::passage::{Fields, field};
use crate::corpus::standoff::{self, Link, Mark};
use crate::corpus::{Loss, Passage};
use crate::error::{Error, Result};

/// For a relation that was drawn but given no label.
const RELATED: &str = "RELATED";

#[derive(Deserialize)]
struct Annotation {
    result: Option<Vec<Item>>,
    was_cancelled: Option<bool>,
    /// The older name of `was_cancelled`.
    skipped: Option<bool>,
    ground_truth: Option<bool>,
}

/// A region, a relation, or the answer to some other question.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    id: Name,
    r#type: String,
    to_name: String,
    value: Value,
    from_id: Name,
    to_id: Name,
    direction: String,
    labels: Option<Vec<String>>,
    /// The annotator's note.
    meta: Value,
    score: Value,
}

#[derive(Deserialize)]
pub struct Region {
    start: Offset,
    end: Offset,
    text: Option<String>,
    labels: Vec<String>,
}

impl Region {
    pub fn marks(self, id: &str, fields: &Fields, place: &str) -> Vec<Mark> {
        let parts = Vec::from_iter(Some(self.start.0..self.end.0));
        let mark = |label| Mark {
            id: id.into(),
            parts: parts.clone(),
            label,
            text: self.text.clone(),
            fields: fields.clone(),
            place: place.into(),
        };
        self.labels.into_iter().map(mark).collect()
    }
}

pub fn read(mut row: Row) -> Result<Passage> {
    let list = if row.has("completions") { "completions" } else { "annotations" };
    let mut annotations: Vec<Annotation> = row.take(list)?.unwrap_or_default();
    annotations.retain(|annotation| annotation.was_cancelled != Some(true) && annotation.skipped != Some(true));
    annotations.sort_by_key(|annotation| annotation.ground_truth != Some(true));
    let mut annotations = annotations.into_iter();
    let items = annotations.next().map(|annotation| annotation.result.unwrap_or_default());

    let place = row.place;
    let mut data = Row { fields: row.take("data")?.unwrap_or_default(), place };
    let text = take_text(&mut data, items.as_deref().unwrap_or_default())?;
    row.fields.extend(data.fields);
    let mut passage = Passage { is_unannotated: items.is_none(), ..row.into_passage(text) };
    annotations.for_each(|_| passage.lose(Loss::SecondOpinion));
    let Some(items) = items else { return Ok(passage) };

    let (mut marks, mut links) = (Vec::new(), Vec::new());
    for item in items {
        match item.r#type.as_str() {
            "labels" => {
                let region = Region::deserialize(&item.value)
                    .map_err(|fault| Error::input(format_args!("in `{list}`: {}", cause(&fault))))?;
                if region.labels.is_empty() {
                    passage.lose(Loss::OtherAnnotation);
                }
                marks.extend(region.marks(&item.id.0, &item.fields(), place));
            }
            "relation" => links.extend(item.links(place)),
            _ => passage.lose(Loss::OtherAnnotation),
        }
    }
    // Older versions count as JavaScript does.
    let units = [Unit::CodePoints, Unit::Utf16, Unit::CrlfAsOne];
    standoff::attach(&mut passage, marks, Some(links).filter(|links| !links.is_empty()), &units);
    Ok(passage)
}

/// A project names the text's field itself, and mostly gives the same name to what is labelled.
fn take_text(data: &mut Row, items: &[Item]) -> Result<String> {
    let strings = Vec::from_iter(data.fields.keys().filter(|name| data.is_string(name)));
    let named = |wanted: &str| strings.iter().find(|name| name.as_str() == wanted);
    let labelled = items.iter().find(|item| item.r#type == "labels").and_then(|item| named(&item.to_name));
    let name = labelled.or_else(|| named("text")).or(strings.first().filter(|_| strings.len() == 1));
    let name = name.ok_or_else(|| Error::input("`data` has no `text`, nor just one other string"))?.to_string();
    Ok(data.take(&name)?.unwrap_or_default())
}

impl Item {
    fn fields(&self) -> Fields {
        let given = [("meta", &self.meta), ("score", &self.score)].into_iter().filter(|(_, value)| !value.is_null());
        given.map(|(name, value)| (name.to_owned(), field(value))).collect()
    }

    fn links(&self, place: &str) -> Vec<Link> {
        let (forward, backward) = ((&self.from_id.0, &self.to_id.0), (&self.to_id.0, &self.from_id.0));
        let directions = match self.direction.as_str() {
            "left" => vec![backward],
            "bi" => vec![forward, backward],
            _ => vec![forward],
        };
        let labels = self.labels.clone().filter(|labels| !labels.is_empty()).unwrap_or_else(|| vec![RELATED.into()]);
        let mut links = Vec::new();
        for (head, tail) in directions {
            let link = |label: &String| Link {
                head: head.clone(),
                tail: tail.clone(),
                label: label.clone(),
                fields: self.fields(),
                place: place.into(),
            };
            links.extend(labels.iter().map(link));
        }
        links
    }
}
