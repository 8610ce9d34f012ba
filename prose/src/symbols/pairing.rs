//! From the model's symbols and meanings in a block to which belongs to which.

use std::ops::Range;

use crate::read::html::{InsetKind, TextBlock};
use crate::slices::{bare_words, range_of};
use crate::tagging::{Mention, Part};

/// The most bytes between a symbol and its meaning.
const REACH: usize = 120;
/// A meaning's score is that of its exact bounds, and a word more or less does no harm.
const LEAST_MEANING: f32 = 0.1;

pub struct Given {
    pub formula: Range<usize>,
    /// One, or one for each symbol of a formula such as `m, q`.
    pub meanings: Vec<Range<usize>>,
    pub is_apposition: bool,
    pub score: f32,
}

/// In the order of the formulas.
pub fn pair(block: &TextBlock, mentions: &[Mention]) -> Vec<Given> {
    let mentions = Vec::from_iter(mentions.iter().flat_map(|mention| as_formulas(block, mention)));
    let is_listed = |one: &Mention, next: &Mention| {
        one.part == next.part
            && bare_words(between(block, one, next)).all(|word| ["and", "or"].contains(&word))
            && !between(block, one, next).contains([';', ':'])
            && is_near(block, one, next)
    };
    let lists = Vec::from_iter(mentions.chunk_by(is_listed));
    let mut given = Vec::new();
    for (index, &symbols) in lists.iter().enumerate().filter(|(_, list)| list[0].part == Part::Symbol) {
        let (first, last) = (&symbols[0], &symbols[symbols.len() - 1]);
        let after = lists.get(index + 1).filter(|list| list[0].part == Part::Meaning && is_near(block, last, &list[0]));
        let before = lists[..index]
            .last()
            .filter(|list| list[0].part == Part::Apposition && is_near(block, &list[list.len() - 1], first));
        let Some(&meanings) = after.or(before) else { continue };
        if meanings.iter().any(|meaning| meaning.score < LEAST_MEANING) {
            continue;
        }
        let mut ranges = Vec::from_iter(meanings.iter().map(|meaning| meaning.range.clone()));
        let sentence = &block.text[block.sentences().around(&last.range)];
        if let ([whole], true) = (&ranges[..], symbols.len() > 1 && sentence.contains("respectively")) {
            ranges = items(&block.text, whole.clone());
        }
        for (position, symbol) in symbols.iter().enumerate() {
            let meanings = match ranges.len() {
                count if count == symbols.len() => vec![ranges[position].clone()],
                count if count == 1 || symbols.len() == 1 => ranges.clone(),
                _ => continue,
            };
            given.push(Given {
                formula: symbol.range.clone(),
                meanings,
                is_apposition: after.is_none(),
                score: symbol.score,
            });
        }
    }
    given
}

/// A symbol stands for each formula that it touches. Plain text may have one with no delimiters.
fn as_formulas(block: &TextBlock, mention: &Mention) -> Vec<Mention> {
    let insets = block.insets_in(&mention.range);
    if mention.part != Part::Symbol || insets.is_empty() {
        return vec![mention.clone()];
    }
    let formulas = insets.iter().filter(|inset| inset.kind != InsetKind::Code);
    formulas.map(|inset| Mention { range: inset.range.clone(), ..mention.clone() }).collect()
}

fn between<'a>(block: &'a TextBlock, one: &Mention, next: &Mention) -> &'a str {
    block.text.get(one.range.end..next.range.start).unwrap_or_default()
}

fn is_near(block: &TextBlock, one: &Mention, next: &Mention) -> bool {
    between(block, one, next).len() <= REACH && block.sentences().around(&one.range).end > next.range.start
}

/// Those of a list such as "the mass and charge".
fn items(text: &str, list: Range<usize>) -> Vec<Range<usize>> {
    let items = text[list].split(", ").flat_map(|part| part.trim_start_matches("and ").split(" and "));
    items.map(str::trim).filter(|item| !item.is_empty()).map(|item| range_of(item, text)).collect()
}
