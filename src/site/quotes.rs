//! Finds the sentences that the config's `[[keep]]` entries quote.
//!
//! A quote is matched loosely and without the model, so a choice survives edits, a move to another page, and a model
//! that no longer takes the sentence for a definition.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;
use std::ops::Range;

use definienda_prose::glossary::{Definition, Matcher};
use definienda_prose::read::html::{Fragment, PageText, TextBlock};
use definienda_prose::terms::{self as words, Forms};

use super::config::Config;
use super::definitions::add_image;
use super::page::Page;

/// How much a quote has on each side of its term, in bytes.
const REACH: usize = 120;
/// The longest quote, in bytes. Code and formulas are written out whole, and so may go far beyond that reach.
const LIMIT: usize = 600;
/// With fewer words beside its term, a sentence is a label, and what follows says more.
const LABEL_WORDS: usize = 3;

/// How alike a sentence and its quote must be, from 0 to 1.
const ALIKE: f32 = 0.6;
/// What it counts for that a sentence is on the page where it was.
const SAME_PAGE: f32 = 0.25;
/// A sentence that is less like its quote than this may now say something else.
const UNCHANGED: f32 = 0.75;

/// On other pages, only blocks with one of this many of a quote's longest words are compared with it.
const CLUES: usize = 3;

pub struct Quotes<'a> {
    config: &'a Config,
    terms: Vec<QuotedTerm>,
    matcher: Matcher,
    /// The index of the term for each of its forms, in lower case.
    by_form: HashMap<String, usize>,
}

struct QuotedTerm {
    forms: Forms,
    /// Those of its names. Every sentence with the term has them, so they tell nothing.
    words: HashSet<String>,
    quotes: Vec<Quote>,
}

struct Quote {
    /// An index of the config's `keep`.
    entry: usize,
    features: HashSet<String>,
    clues: Vec<String>,
}

/// The sentence of a page that is most like a quote.
pub struct Match {
    entry: usize,
    likeness: f32,
    /// With what its page counts for.
    weight: f32,
    definition: Definition,
}

/// What became of the quotes.
pub struct Choices {
    /// For each entry of the config's `keep`.
    pub fates: Vec<Fate>,
    /// The page's own words for each definition that the config rewords, by page, block and start.
    pub originals: HashMap<(usize, usize, usize), Fragment>,
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    NotQuoted,
    Found,
    Reworded,
    Gone,
}

impl<'a> Quotes<'a> {
    pub fn new(config: &'a Config) -> Self {
        let aliases = HashMap::<_, _>::from_iter(config.aliases.iter().map(|(name, aliases)| (&name.key, aliases)));
        let (mut terms, mut by_key, mut by_form) = (Vec::new(), HashMap::new(), HashMap::new());
        for (entry, kept) in config.keep.iter().enumerate() {
            let Some(quote) = &kept.quote else { continue };
            let index = *by_key.entry(&kept.name.key).or_insert_with(|| {
                let names = aliases.get(&kept.name.key).copied().into_iter().flatten().chain([&kept.name]);
                let forms = Forms::of(names.clone().map(|name| name.text.as_str()));
                let keys = names.map(|name| &name.key).chain(&forms.inflected).map(|key| key.to_lowercase());
                by_form.extend(keys.clone().map(|key| (key, terms.len())));
                let words = keys.flat_map(|key| Vec::from_iter(key.split(' ').map(String::from))).collect();
                terms.push(QuotedTerm { forms, words, quotes: Vec::new() });
                terms.len() - 1
            });
            let term = &mut terms[index];
            let mut clues = words_beside(quote, &term.words);
            let features = features(&clues);
            clues.sort_by_key(|word| Reverse(word.len()));
            clues.truncate(CLUES);
            term.quotes.push(Quote { entry, features, clues });
        }
        Self { config, matcher: Matcher::new(terms.iter().map(|term| &term.forms)), terms, by_form }
    }

    /// `page` has its definitions.
    pub fn matches(&self, page: &Page, prose: &PageText) -> Vec<Match> {
        if self.terms.is_empty() {
            return Vec::new();
        }
        let is_named = |quote: &Quote| self.config.keep[quote.entry].route.as_deref() == Some(page.route());
        let mut best = BTreeMap::<usize, (f32, f32, usize, Range<usize>)>::new();
        let mut compare = |term: &QuotedTerm, passage: usize, range: &Range<usize>| {
            let found = features(&words_beside(&quote(prose, passage, range), &term.words));
            for quote in &term.quotes {
                let likeness = dice(&quote.features, &found);
                let weight = likeness + if is_named(quote) { SAME_PAGE } else { 0.0 };
                if weight >= ALIKE && best.get(&quote.entry).is_none_or(|&(other, ..)| weight > other) {
                    best.insert(quote.entry, (weight, likeness, passage, range.clone()));
                }
            }
        };
        let mut defined = HashSet::new();
        for Definition { key, passage, range, .. } in &page.definitions {
            if let Some(&term) = self.by_form.get(&key.to_lowercase()) {
                compare(&self.terms[term], *passage, range);
                defined.insert((term, *passage, prose.passages[*passage].sentences().around(range)));
            }
        }
        for (index, block) in prose.passages.iter().enumerate().filter(|(_, block)| !block.is_heading) {
            for found in self.matcher.uses(&block.text, &block.insets) {
                let (term, near) = (&self.terms[found.term], block.text[near(block, &found.range)].to_lowercase());
                let has_clue = |quote: &Quote| quote.clues.iter().any(|word| near.contains(word));
                if term.quotes.iter().any(|quote| is_named(quote) || has_clue(quote))
                    && !defined.contains(&(found.term, index, block.sentences().around(&found.range)))
                {
                    compare(term, index, &found.range);
                }
            }
        }

        let by_place = |definitions: &[Definition]| {
            let places = definitions.iter().enumerate();
            HashMap::<_, _>::from_iter(places.map(|(index, found)| ((found.passage, found.range.clone()), index)))
        };
        let known = by_place(&page.definitions);
        let places = best.values().map(|(_, _, passage, range)| (*passage, range.clone()));
        let unknown = Vec::from_iter(places.filter(|place| !known.contains_key(place)));
        let mut made =
            if unknown.is_empty() { Vec::new() } else { prose.definitions(&[], &unknown, &self.config.typesetter) };
        made.iter_mut().for_each(|definition| add_image(&mut definition.excerpt, &page.entry.name));
        let sources = [(known, &page.definitions), (by_place(&made), &made)];
        let matches = best.into_iter().filter_map(|(entry, (weight, likeness, passage, range))| {
            let place = (passage, range);
            let definition = sources.iter().find_map(|(places, all)| Some(all[*places.get(&place)?].clone()))?;
            Some(Match { entry, likeness, weight, definition })
        });
        matches.collect()
    }

    /// Marks the best match of each quote as chosen, in each edition of the site, and gives it the config's words.
    pub fn choose(&self, pages: &mut [Page]) -> Choices {
        let mut best = BTreeMap::<_, (usize, Match)>::new();
        for (index, page) in pages.iter_mut().enumerate() {
            for found in mem::take(&mut page.matches) {
                let key = (found.entry, page.edition);
                if best.get(&key).is_none_or(|(_, other)| found.weight > other.weight) {
                    best.insert(key, (index, found));
                }
            }
        }
        let fates = self.config.keep.iter().map(|kept| if kept.quote.is_some() { Fate::Gone } else { Fate::NotQuoted });
        let mut choices = Choices { fates: fates.collect(), originals: HashMap::new() };
        for (page, Match { entry, likeness, definition, .. }) in best.into_values() {
            let place = (page, definition.passage, definition.range.start);
            let Some(chosen) = insert(&mut pages[page].definitions, definition) else { continue };
            let fate = if likeness < UNCHANGED { Fate::Reworded } else { Fate::Found };
            choices.fates[entry] = fate.min(choices.fates[entry]);
            (chosen.is_chosen, chosen.is_copy) = (true, false);
            if let Some(words) = &self.config.keep[entry].definition {
                let original = mem::replace(&mut chosen.excerpt.fragment, self.config.typesetter.text(words));
                choices.originals.entry(place).or_insert(original);
            }
        }
        choices
    }
}

/// A page's definitions are in order and never overlap, so the model's guesses give way.
fn insert(all: &mut Vec<Definition>, new: Definition) -> Option<&mut Definition> {
    let start = all.partition_point(|old| (old.passage, old.range.end) <= (new.passage, new.range.start));
    let end = all.partition_point(|old| (old.passage, old.range.start) < (new.passage, new.range.end));
    if !all[start..end].iter().any(|old| old.range == new.range) {
        if all[start..end].iter().any(|old| old.is_chosen || old.evidence.origin.is_authored()) {
            return None;
        }
        all.splice(start..end, [Definition { is_added: false, ..new }]);
    }
    Some(&mut all[start])
}

/// The words of a term's sentence that are near it.
pub fn quote(prose: &PageText, passage: usize, term: &Range<usize>) -> String {
    let sentence = |block: &TextBlock, range: &Range<usize>| {
        let (sentence, near) = (block.sentences().around(range), near(block, range));
        block.written(&(sentence.start.max(near.start)..sentence.end.min(near.end)))
    };
    let block = &prose.passages[passage];
    let mut quote = sentence(block, term);
    if quote.split_whitespace().count() < block.text[term.clone()].split_whitespace().count() + LABEL_WORDS {
        quote.extend(prose.passages.get(passage + 1).map(|next| format!(" {}", sentence(next, &(0..0)))));
    }
    Vec::from_iter(quote[..quote.floor_char_boundary(LIMIT)].split_whitespace()).join(" ")
}

fn near(block: &TextBlock, range: &Range<usize>) -> Range<usize> {
    widened(&block.text, range, REACH)
}

/// A range with up to `reach` more bytes on each side, in whole words if it has spaces.
pub fn widened(text: &str, range: &Range<usize>, reach: usize) -> Range<usize> {
    let start = text.ceil_char_boundary(range.start.saturating_sub(reach));
    let end = text.floor_char_boundary(range.end + reach);
    let after_space = || text[start..range.start].find(' ').map_or(start, |space| start + space + 1);
    let before_space = || text[range.end..end].rfind(' ').map_or(end, |space| range.end + space);
    (if start == 0 { 0 } else { after_space() })..(if end == text.len() { end } else { before_space() })
}

fn words_beside(text: &str, term: &HashSet<String>) -> Vec<String> {
    let key = words::key(text).to_lowercase();
    let is_telling = |word: &&str| word.contains(char::is_alphanumeric) && !term.contains(*word);
    key.split(' ').filter(is_telling).map(String::from).collect()
}

/// Words and pairs of words. Any two sentences share some words, but few pairs.
fn features(words: &[String]) -> HashSet<String> {
    words.iter().cloned().chain(words.windows(2).map(|pair| pair.join(" "))).collect()
}

/// Dice's coefficient. Features count by their length, since short words are in every sentence.
fn dice(one: &HashSet<String>, other: &HashSet<String>) -> f32 {
    match one.iter().chain(other).map(String::len).sum::<usize>() {
        0 => 1.0,
        total => 2.0 * one.intersection(other).map(String::len).sum::<usize>() as f32 / total as f32,
    }
}
