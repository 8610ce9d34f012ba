//! From the model's symbols and meanings in a block to which belongs to which.

use std::ops::Range;

use crate::read::html::{InsetKind, TextBlock};
use crate::slices::{bare_words, range_of};
use crate::tagging::{Mention, Part};

/// The most bytes between a symbol and its meaning.
const REACH: usize = 120;
/// These open a clause without which "the smallest set" would be another thing.
const RESTRICTIVE: &[&str] = &["by", "of", "such", "that", "where", "which", "whose"];
const CLAUSE_STARTS: &[&str] = &["and", "if", "let", "then", "where", "with"];
const CLAUSE_ENDS: &[&str] = &[" and ", " then "];

pub struct Given {
    pub formula: Range<usize>,
    /// One, or one for each symbol of a formula such as `m, q`.
    pub meanings: Vec<Range<usize>>,
    pub is_apposition: bool,
    /// That the symbol and its meaning are both right.
    pub score: f32,
}

/// In the order of the formulas.
pub fn pair(block: &TextBlock, mentions: &[Mention]) -> Vec<Given> {
    let mut mentions = Vec::from_iter(mentions.iter().flat_map(|mention| as_formulas(block, mention)));
    // The model may have taken one formula for several words.
    mentions.dedup_by(|next, kept| next.range.start < kept.range.end);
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
        let after = after.filter(|_| !is_in_complement(block, &first.range));
        let before = lists[..index]
            .last()
            .filter(|list| list[0].part == Part::Apposition && is_near(block, &list[list.len() - 1], first));
        let Some(&meanings) = after.or(before) else { continue };
        if after.is_none() && symbols.iter().any(|symbol| may_be_label(block, &symbol.range, &meanings[0].range)) {
            continue;
        }
        let meanings_score = meanings.iter().map(|meaning| meaning.score).fold(1.0, f32::min);
        let mut ranges = Vec::from_iter(meanings.iter().map(|meaning| meaning.range.clone()));
        let sentence = &block.text[block.sentences().around(&last.range)];
        if let ([whole], [_, _, ..]) = (&ranges[..], symbols) {
            let (words, items) = (&block.text[whole.clone()], items(&block.text, whole.clone()));
            if sentence.contains("respectively") || items.len() == symbols.len() && is_definite(words) {
                ranges = items;
            } else if is_indefinite(words) {
                // One thing can't be what several symbols stand for.
                continue;
            }
        } else if let [meaning] = &mut ranges[..] {
            meaning.end = restriction_end(block, meaning, &last.range).unwrap_or(meaning.end);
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
                score: symbol.score * meanings_score,
            });
        }
    }
    given
}

/// A symbol stands for each formula that it touches. Plain text may have one with no delimiters.
fn as_formulas(block: &TextBlock, mention: &Mention) -> Vec<Mention> {
    let insets = block.insets_in(&mention.range);
    if mention.part != Part::Symbol {
        return vec![mention.clone()];
    } else if insets.is_empty() {
        // Not an acronym, nor the end of "author's" or "file(s)".
        let word = &block.text[mention.range.clone()];
        let is_acronym = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let before = block.text[..mention.range.start].trim_end_matches(['(', '\'', '’']);
        return Vec::from_iter((!is_acronym && !before.ends_with(char::is_alphanumeric)).then(|| mention.clone()));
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

/// Whether a symbol is letters that nothing sets apart from the words before it, as in "Appendix B" and "task A".
fn may_be_label(block: &TextBlock, symbol: &Range<usize>, words: &Range<usize>) -> bool {
    let emphasis = |range| block.segments_in(range).first().map(|segment| segment.font.depth());
    block.insets_in(symbol).is_empty()
        && block.text[symbol.clone()].bytes().all(|byte| byte.is_ascii_alphanumeric())
        && emphasis(symbol) <= emphasis(words)
}

/// Whether a symbol ends a phrase such as "of a graph $G$". What follows then speaks of something before that.
fn is_in_complement(block: &TextBlock, symbol: &Range<usize>) -> bool {
    const PREPOSITIONS: &[&str] = &["of", "on", "over", "in"];
    let before = &block.text[block.text.floor_char_boundary(symbol.start.saturating_sub(REACH))..symbol.start];
    let is_word =
        |word: &&str| word.chars().all(|sign| sign.is_lowercase() || sign == '-') && !CLAUSE_STARTS.contains(word);
    let words = Vec::from_iter(before.split_whitespace().rev().take_while(is_word).take(4));
    words.windows(2).skip(1).any(|pair| ["a", "an"].contains(&pair[0]) && PREPOSITIONS.contains(&pair[1]))
}

/// The end of the clause that tells which one a definite meaning is, if that is near and has no display.
fn restriction_end(block: &TextBlock, meaning: &Range<usize>, symbol: &Range<usize>) -> Option<usize> {
    let (start, text) = (meaning.end.max(symbol.end), &block.text);
    let mut words = text[start..].strip_prefix(' ')?.split_whitespace();
    let is_restricted = words.next().is_some_and(|word| RESTRICTIVE.contains(&word)) || words.next() == Some("which");
    let is_adjacent = symbol.end <= meaning.start || text[meaning.end..symbol.start].trim().is_empty();
    if !is_restricted || !is_adjacent || !is_definite(&text[meaning.clone()]) {
        return None;
    }
    let sentence = block.sentences().around(&(start..start));
    let rest = &text[start..text.floor_char_boundary(sentence.end.clamp(start, start + REACH))];
    let is_open = |at: &usize| block.insets_in(&(start + at..start + at + 1)).is_empty();
    let signs = rest.match_indices([',', ';', ':', '.', '(', ')']).map(|(at, _)| at);
    let words = CLAUSE_ENDS.iter().flat_map(|word| rest.match_indices(word)).map(|(at, _)| at);
    let end = start + rest[..signs.chain(words).filter(is_open).min()?].trim_end().len();
    let has_display =
        block.insets_in(&(meaning.start..end)).iter().any(|inset| inset.kind == InsetKind::DisplayFormula);
    (!has_display && bare_words(&text[start..end]).nth(1).is_some()).then_some(end)
}

fn is_definite(phrase: &str) -> bool {
    opens_with(phrase, &["the", "its", "their"])
}

pub fn is_indefinite(phrase: &str) -> bool {
    opens_with(phrase, &["a", "an"])
}

fn opens_with(phrase: &str, words: &[&str]) -> bool {
    phrase.split_once(' ').is_some_and(|(first, _)| words.iter().any(|word| first.eq_ignore_ascii_case(word)))
}
