//! The small words in and around a name.

/// A name may have these, and its abbreviation leave them out.
pub const FUNCTION_WORDS: &str = "a an and as at by de des du for from in into la of on or per the to with";
/// These belong to the sentence around a name.
pub const CLAUSE_WORDS: &str = "also are be been but called can could had has have if is it its known may named see \
    so such than that their then these they this was we were when where which while who will";
/// What may lie between the two forms, as in "(hereafter referred to as the X)".
const LINKS: &str = "a abbr. abbreviated abbreviation acronym aka also an are as be called commonly denoted for \
    henceforth hereafter hereinafter i.e. is just known often or referred short simply sometimes termed the to usually \
    which";
pub const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&sign| sign == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Capitals make a word a name: "WHO", "vitamin A".
pub fn is_small(word: &str) -> bool {
    let may_be = word.len() <= 6 && !word.ends_with(char::is_uppercase);
    may_be && (is_among(word, FUNCTION_WORDS) || is_among(word, CLAUSE_WORDS))
}

fn is_link(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && is_among(word.trim_end_matches(','), LINKS)
}

pub fn after_links(mut text: &str) -> &str {
    while let Some((_, rest)) = text.trim_start().split_once(' ').filter(|(word, _)| is_link(word)) {
        text = rest;
    }
    text.trim_start()
}

pub fn before_links(mut text: &str) -> &str {
    while let Some((rest, _)) = text.trim_end().rsplit_once(' ').filter(|(_, word)| is_link(word)) {
        text = rest;
    }
    text.trim_end_matches([' ', ',', '('])
}

/// What follows a phrase, however many spaces lie between its words.
pub fn after_phrase<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    // Most places are ruled out here, at no cost.
    (text.bytes().next() == phrase.bytes().next()).then_some(())?;
    let rest = phrase.split(' ').try_fold(text, |rest, word| rest.trim_start().strip_prefix(word))?;
    (!rest.starts_with(|sign: char| sign.is_alphanumeric() || sign == '-')).then_some(rest)
}

pub fn last_word(text: &str) -> &str {
    text.trim_end().rsplit([' ', '(', '[', '—']).next().unwrap_or(text)
}

pub fn unquoted(text: &str) -> &str {
    text.trim().strip_prefix(QUOTES).map_or(text.trim(), |inner| inner.trim_matches(QUOTES).trim_end_matches(','))
}
