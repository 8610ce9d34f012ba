//! What makes two phrases the same term: their words, whatever the case, the accents' encoding and the number.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::read::html::{Inset, InsetKind};

/// Endings in the singular and the plural. A form that is no word matches nothing, so these can be generous.
const ENDINGS: &[(&str, &str)] = &[
    ("", "s"),
    ("s", "ses"),
    ("x", "xes"),
    ("z", "zes"),
    ("o", "oes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("y", "ies"),
    ("f", "ves"),
    ("fe", "ves"),
    ("ex", "ices"),
    ("ix", "ices"),
    ("is", "es"),
    ("us", "i"),
    ("um", "a"),
    ("on", "a"),
    ("a", "ae"),
    ("ma", "mata"),
    ("eau", "eaux"),
    ("child", "children"),
    ("genus", "genera"),
];

/// A word, a sign, a formula or a piece of code.
pub struct Word {
    pub range: Range<usize>,
    /// Has no space. That of code is empty.
    pub key: String,
    /// Whether a hyphen ties it to the word before.
    pub is_tied: bool,
}

pub fn split(text: &str, insets: &[Inset]) -> Vec<Word> {
    let is_letter =
        |character: char| character.is_alphanumeric() || is_combining_mark(character) || character == '\u{ad}';
    let (mut words, mut insets) = (Vec::<Word>::new(), insets.iter().peekable());
    let (mut start, mut tied_at) = (0, None);
    while let Some(character) = text[start..].chars().next() {
        let mut end = start + character.len_utf8();
        let key = if let Some(inset) = insets.next_if(|inset| inset.range.start <= start) {
            end = inset.range.end;
            Some(inset_key(inset))
        } else if is_letter(character) {
            end = text.len() - text[start..].trim_start_matches(is_letter).len();
            Some(fold(&text[start..end]))
        } else if matches!(character, '-' | '\u{2010}'..='\u{2013}') {
            tied_at = words.last().filter(|last| last.range.end == start).map(|_| end);
            None
        } else {
            let is_space = character.is_whitespace() || character == '\u{200b}';
            (!is_space).then(|| if character == '’' { '\'' } else { character }.to_string())
        };
        let is_tied = tied_at == Some(start);
        words.extend(key.map(|key| Word { range: start..end, key, is_tied }));
        start = end;
    }
    words
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkc().filter(|&letter| letter != '\u{ad}' && letter != ' ').flat_map(char::to_lowercase).collect()
}

/// `$p$-adic` and `p-adic` are one term.
fn inset_key(Inset { kind, content, .. }: &Inset) -> String {
    let tex: String = content.split_whitespace().collect();
    match kind {
        InsetKind::Code => String::new(),
        _ if !tex.is_empty() && tex.chars().all(char::is_alphanumeric) => fold(&tex),
        _ => format!("${tex}$"),
    }
}

/// The key of a term that is written as text, with any formulas between dollar signs.
pub fn key(term: &str) -> String {
    let insets: Vec<Inset> = Inset::find(term).collect();
    split(term, &insets).into_iter().map(|word| word.key).collect::<Vec<_>>().join(" ")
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
        let is_plural =
            word.len() > 3 && word.ends_with('s') && !["ss", "us", "is", "ics"].iter().any(|end| word.ends_with(end));
        let endings = ENDINGS.iter().filter(|_| is_plural);
        endings.filter_map(|(singular, plural)| Some(word.strip_suffix(plural)?.to_owned() + singular)).collect()
    })
}

/// Changes the head: the last word, or that before "of", as in "degrees of freedom".
fn inflect(key: &str, forms: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    let end = key.find(" of ").unwrap_or(key.len());
    let start = key[..end].rfind(' ').map_or(0, |space| space + 1);
    let head = &key[start..end];
    let forms = if head.len() > 1 && head.chars().all(char::is_alphabetic) { forms(head) } else { Vec::new() };
    forms.iter().map(|form| [&key[..start], form, &key[end..]].concat()).collect()
}

/// Whether two keys differ at most in number.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || plurals(a).iter().any(|plural| plural == b) || plurals(b).iter().any(|plural| plural == a)
}

/// The words of a key that an id can hold.
pub fn slug(key: &str) -> String {
    let plain: String = key.nfkd().filter(|&character| !is_combining_mark(character)).collect();
    let words = plain.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Short capitals, such as "MAP", are another word in lower case.
pub fn is_acronym(name: &str) -> bool {
    let letters = name.strip_suffix('s').unwrap_or(name);
    (2..=4).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_uppercase())
}
