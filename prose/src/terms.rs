//! What makes two phrases the same term: their words, whatever the number, the encoding of accents, and the case,
//! unless capitals make another word.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use crate::read::html::{Inset, InsetKind};
use crate::unicode::{Pattern, nfkc, nfkd};
use crate::word_rules::{self, ENDINGS, HYPHENS, NOT_PLURAL, PREPOSITIONS, SIGNS, TEX_LETTERS};

static WORD: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(word_rules::WORD));
static CASED: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(word_rules::CASED));
static SHOUTED: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(word_rules::SHOUTED));

/// A word, a sign, a formula or a piece of code.
pub struct Word {
    pub range: Range<usize>,
    /// Has no space. That of code is empty.
    pub key: String,
    /// Whether a hyphen ties it to the word before.
    pub is_tied: bool,
    pub is_inset: bool,
}

impl Word {
    /// Its key, if its capitals are only for emphasis.
    pub(crate) fn calm_key(&self) -> String {
        if self.key.starts_with(char::is_uppercase) && SHOUTED.is_match(&self.key) {
            self.key.to_lowercase()
        } else {
            self.key.clone()
        }
    }
}

/// The keys by which the uses of a term are known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forms {
    pub names: BTreeSet<String>,
    /// Of its names in the other number.
    pub inflected: BTreeSet<String>,
}

impl Forms {
    /// A lone letter or formula means something else on every page, and so has none.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let is_word = |word: &Word| !word.is_inset && word.key.chars().count() > 1;
        let names = names.into_iter().map(words_of).filter(|words| words.iter().any(is_word));
        let names = BTreeSet::from_iter(names.map(join));
        let inflected = names.iter().flat_map(|key| [plurals(key), singulars(key)].concat());
        Self { inflected: inflected.filter(|key| !names.contains(key)).collect(), names }
    }
}

/// `insets` are the text's formulas and code, in order.
pub fn split(text: &str, insets: &[Inset]) -> Vec<Word> {
    let (mut words, mut start, mut tied_at) = (Vec::<Word>::new(), 0, None);
    for inset in insets.iter().map(Some).chain([None]) {
        let end = inset.map_or(text.len(), |inset| inset.range.start.max(start));
        for found in WORD.find_iter(&text[start..end]) {
            let range = start + found.start..start + found.end;
            let found = &text[range.clone()];
            if HYPHENS.contains(found) {
                tied_at = words.last().filter(|last| last.range.end == range.start).map(|_| range.end);
            } else {
                let is_tied = tied_at == Some(range.start);
                words.push(Word { range, key: fold(found), is_tied, is_inset: false });
            }
        }
        if let Some(inset) = inset {
            start = inset.range.end.max(end);
            words.push(Word {
                range: end..start,
                key: inset_key(inset),
                is_tied: tied_at == Some(end),
                is_inset: true,
            });
        }
    }
    words
}

fn fold(word: &str) -> String {
    let word = match word.is_ascii() {
        true => word.to_owned(),
        false => nfkc(&replace(word, SIGNS)).replace(' ', ""),
    };
    if word.contains(char::is_uppercase) && !CASED.is_match(&word) { word.to_lowercase() } else { word }
}

fn replace(text: &str, table: &[(&str, &str)]) -> String {
    table
        .iter()
        .fold(text.to_owned(), |text, (from, to)| if text.contains(from) { text.replace(from, to) } else { text })
}

/// `$p$-adic` and `p-adic` are one term, as are `$\sigma$-algebra` and `σ-algebra`.
fn inset_key(Inset { kind, content, .. }: &Inset) -> String {
    if *kind == InsetKind::Code {
        return String::new();
    }
    let tex = replace(&String::from_iter(content.split_whitespace()), TEX_LETTERS);
    if WORD.find_iter(&tex).next() == Some(0..tex.len()) { fold(&tex) } else { format!("${tex}$") }
}

fn words_of(term: &str) -> Vec<Word> {
    split(term, &Vec::from_iter(Inset::find(term)))
}

fn join(words: Vec<Word>) -> String {
    Vec::from_iter(words.into_iter().map(|word| word.key)).join(" ")
}

/// The key of a term that is written as text, with any formulas between dollar signs.
pub fn key(term: &str) -> String {
    join(words_of(term))
}

pub fn plurals(key: &str) -> Vec<String> {
    inflect(key, |word| {
        let endings = ENDINGS.iter().filter(|(singular, _)| word.ends_with(singular));
        // "ion" must not become "ia".
        let endings = endings.filter(|(singular, plural)| plural.len() > 1 || singular.is_empty() || word.len() > 4);
        endings.map(|(singular, plural)| word[..word.len() - singular.len()].to_owned() + plural).collect()
    })
}

/// For a term that is defined in the plural. Only endings in -s are undone, as "meta" is no plural of "metum".
pub fn singulars(key: &str) -> Vec<String> {
    inflect(key, |word| {
        let is_plural = word.len() > 3 && word.ends_with('s') && !NOT_PLURAL.iter().any(|end| word.ends_with(end));
        let endings = ENDINGS.iter().filter(|_| is_plural);
        endings.filter_map(|(singular, plural)| Some(word.strip_suffix(plural)?.to_owned() + singular)).collect()
    })
}

/// Changes the head: the last word, or that before a preposition, as in "degrees of freedom".
fn inflect(key: &str, forms: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    let end = PREPOSITIONS.iter().filter_map(|word| key.find(word)).min().unwrap_or(key.len());
    let start = key[..end].rfind(' ').map_or(0, |space| space + 1);
    let head = &key[start..end];
    let forms = if head.len() > 1 && head.chars().all(char::is_alphabetic) { forms(head) } else { Vec::new() };
    forms.iter().map(|form| [&key[..start], form, &key[end..]].concat()).collect()
}

/// Whether two keys differ at most in number.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || plurals(a).iter().any(|plural| plural == b) || plurals(b).iter().any(|plural| plural == a)
}

/// The words of a term that an id can hold.
pub fn slug(term: &str) -> String {
    let plain = nfkd(term).replace(|character| is_combining_mark(character) || character == '\u{ad}', "");
    let plain = String::from_iter(plain.chars().flat_map(char::to_lowercase));
    let words = plain.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}
