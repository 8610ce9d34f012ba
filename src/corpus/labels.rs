//! Renaming, dropping and checking labels.

use std::collections::BTreeMap;

use super::passage::Fields;
use super::{Options, Passage};
use crate::document::{check_label, fold};
use crate::error::{Error, Result};

/// A relation goes when either of its spans does.
pub fn relabel(passage: &mut Passage, Options { rename, drop, .. }: &Options) {
    let keep = |label: &mut String| {
        let is_dropped = drop.contains(label);
        if let Some(name) = rename.get(label) {
            label.clone_from(name);
        }
        !is_dropped && !drop.contains(label)
    };
    let Some(spans) = &mut passage.spans else { return };
    let (mut new_indices, mut kept) = (Vec::new(), 0..);
    spans.retain_mut(|span| {
        let is_kept = keep(&mut span.label);
        new_indices.push(if is_kept { kept.next() } else { None });
        is_kept
    });
    keep_fields(&mut passage.span_fields, new_indices.iter().map(Option::is_some));
    let Some(relations) = &mut passage.relations else { return };
    let mut are_kept = Vec::new();
    relations.retain_mut(|relation| {
        let ends = new_indices[relation.head].zip(new_indices[relation.tail]);
        (relation.head, relation.tail) = ends.unwrap_or_default();
        let is_kept = ends.is_some() && keep(&mut relation.label);
        are_kept.push(is_kept);
        is_kept
    });
    keep_fields(&mut passage.relation_fields, are_kept.into_iter());
}

fn keep_fields(fields: &mut Vec<Fields>, mut are_kept: impl Iterator<Item = bool>) {
    fields.retain(|_| are_kept.next() == Some(true));
}

/// Two spellings of a label, as `TERM` and `Term`, would be learnt and scored as two labels.
pub fn check_labels<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> Result<()> {
    let mut spellings = BTreeMap::new();
    for Passage { spans, relations, labels, place, .. } in passages {
        let of_spans = spans.iter().flatten().map(|span| &span.label);
        for label in of_spans.chain(labels.iter().flatten().map(|own| &own.label)) {
            check_label(label).map_err(|error| error.at(place))?;
            let (first, first_place) = *spellings.entry(fold(label)).or_insert((label, place));
            if first != label {
                let fault =
                    format!("the label {label:?} is spelt {first:?} in {first_place}; mend one, or --rename it");
                return Err(Error::input(fault).at(place));
            }
        }
        for relation in relations.iter().flatten() {
            check_label(&relation.label).map_err(|error| error.at(place))?;
        }
    }
    Ok(())
}
