//! What a corpus says of whole passages: their labels or their keyphrases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::columns::key;
use super::{Goal, Loss, Options, Passage};
use crate::document::{Label, Span};
use crate::error::{Error, Result};
use crate::metrics::Patterns;
use crate::text::stems;

const LABELS: [&str; 2] = ["labels", "label"];
const KEYPHRASES: [&str; 2] = ["keyphrases", "keywords"];

/// The label of the spans where keyphrases occur.
const KEYPHRASE: &str = "KEYPHRASE";

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings or of objects with a `label` or `text`")]
enum Written {
    Cell(String),
    One(serde_json::Number),
    List(Vec<Item>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Item {
    Name(String),
    Number(serde_json::Number),
    Scored {
        #[serde(alias = "text")]
        label: String,
        score: Option<f32>,
    },
}

/// Whether the labels are keywords, whose spellings are many.
pub fn are_keywords(options: &Options) -> bool {
    options.goal == Goal::Keyphrases
        || options.label_column.as_ref().is_some_and(|name| KEYPHRASES.contains(&&*key(name)))
}

/// Reads a passage's `labels` from its fields.
pub fn read(passage: &mut Passage, options: &Options) -> Result<()> {
    let usual = if options.goal == Goal::Keyphrases { KEYPHRASES } else { LABELS };
    let names = options.label_column.as_deref().map_or(usual.to_vec(), |name| vec![name]);
    let field = |name: &&str| passage.fields.iter().find(|(own, value)| key(own) == key(name) && value.get() != "null");
    let Some((name, value)) = names.iter().find_map(field) else {
        let (wanted, there) =
            (names.join("` or `"), Vec::from_iter(passage.fields.keys().map(String::as_str)).join(", "));
        return Err(Error::input(format_args!(
            "there is no `{wanted}`; name one of these with --label-column: {there}"
        )));
    };
    let written =
        serde_json::from_str(value.get()).map_err(|fault| Error::input(format_args!("in `{name}`: {fault}")))?;
    let items = match written {
        Written::Cell(cell) => split(&cell, options).map(|label| Item::Name(label.into())).collect(),
        Written::One(number) => vec![Item::Number(number)],
        Written::List(items) => items,
    };
    let mut seen = BTreeSet::new();
    let labels = items.into_iter().filter_map(|item| {
        let (label, score) = match item {
            Item::Name(label) => (label, None),
            Item::Number(number) => (number.to_string(), None),
            Item::Scored { label, score } => (label, score),
        };
        let is_lowered = options.goal == Goal::Labels && are_keywords(options);
        let old = if is_lowered { label.trim().to_lowercase() } else { label.trim().to_owned() };
        let label = options.rename.get(&old).unwrap_or(&old).clone();
        let is_kept = !label.is_empty() && !options.drop.contains(&old) && !options.drop.contains(&label);
        (is_kept && seen.insert(label.clone())).then(|| Label { label, score: score.unwrap_or(1.0) })
    });
    passage.labels = Some(labels.collect());
    Ok(())
}

fn split<'a>(cell: &'a str, options: &'a Options) -> Box<dyn Iterator<Item = &'a str> + 'a> {
    if let Some(list) = cell.trim().strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
        return Box::new(list_items(list));
    }
    match &options.label_separator {
        Some(separator) => Box::new(cell.split(separator.as_str())),
        None if are_keywords(options) => Box::new(cell.split(';')),
        None => Box::new(cell.split([';', '|', ','])),
    }
}

/// A data frame writes a list as `['a', 'b, c']`, and an array as `['a' 'b']`.
fn list_items(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        list = list.trim_start_matches(|sign: char| sign == ',' || sign.is_whitespace());
        let quote = list.chars().next().filter(|first| ['\'', '"'].contains(first));
        let inside = &list[usize::from(quote.is_some())..];
        // An apostrophe inside a word closes nothing.
        let ends_item =
            |&(at, _): &(usize, &str)| quote.is_none() || !inside[at + 1..].starts_with(char::is_alphanumeric);
        let end = inside.match_indices(quote.unwrap_or(',')).find(ends_item).map_or(inside.len(), |(at, _)| at);
        let item = (!list.is_empty()).then(|| &inside[..end]);
        list = inside.get(end + 1..).unwrap_or_default();
        item
    })
}

/// Gives a span to every place where a keyphrase occurs, by its stems, outside the longer ones.
pub fn align(passage: &mut Passage) {
    let (ranges, words): (Vec<_>, Vec<_>) = stems(&passage.text).unzip();
    let phrases =
        passage.labels.iter().flatten().map(|phrase| Vec::from_iter(stems(&phrase.label).map(|(_, stem)| stem)));

    let (mut spans, mut is_taken, mut absent) = (BTreeMap::new(), vec![false; words.len()], 0);
    let longest_first = BTreeSet::from_iter(phrases.map(|phrase| (Reverse(phrase.len()), phrase)));
    let starts = Patterns::new(longest_first.iter().map(|(_, phrase)| &phrase[..])).starts_in(&words);
    for (&(Reverse(length), _), starts) in longest_first.iter().zip(starts) {
        absent += usize::from(starts.is_empty());
        for start in starts {
            if !is_taken[start..start + length].contains(&true) {
                is_taken[start..start + length].fill(true);
                spans.insert(
                    start,
                    Span::new(&passage.text, ranges[start].start..ranges[start + length - 1].end, KEYPHRASE, 1.0),
                );
            }
        }
    }
    (0..absent).for_each(|_| passage.lose(Loss::AbsentKeyphrase));
    (passage.spans, passage.is_aligned) = (Some(spans.into_values().collect()), true);
}
