//! One tag for each word of a sentence, where any Unicode space parts words.

use definienda_prose::slices::range_of;

use crate::corpus::tags::Decoder;
use crate::error::{Error, Result};

pub fn decode(text: &str, labels: &str) -> Result<Decoder> {
    // A data frame writes a list as `['O', 'B-TERM']`.
    let listed = labels.trim().strip_prefix('[').and_then(|inside| inside.strip_suffix(']'));
    let labels = listed.unwrap_or(labels).split(|sign: char| sign.is_whitespace() || sign == ',');
    let labels = Vec::from_iter(labels.map(|label| label.trim_matches(['\'', '"'])).filter(|label| !label.is_empty()));
    let words = text.split_whitespace().count();
    if words != labels.len() {
        return Err(Error::input(format_args!(
            "the sentence has {words} words, but there are {} labels",
            labels.len()
        )));
    }

    let mut decoder = Decoder::default();
    text.split_whitespace().zip(labels).try_for_each(|(word, tag)| decoder.push(range_of(word, text), tag))?;
    for (range, ..) in &mut decoder.spans {
        *range = range_of(without_punctuation(&text[range.clone()]), text);
    }
    Ok(decoder)
}

/// A word between spaces brings along the punctuation around it, which is not part of the span.
fn without_punctuation(span: &str) -> &str {
    fn trim(text: &str) -> &str {
        text.trim_start_matches(['"', '`', '“', '‘']).trim_end_matches(['.', ',', ';', ':', '!', '?', '"', '”']).trim()
    }
    let mut rest = trim(span);
    for (open, close) in [('(', ')'), ('[', ']')] {
        let inside = match (rest.matches(open).count(), rest.matches(close).count()) {
            (opens, closes) if opens > closes => rest.strip_prefix(open).or(rest.strip_suffix(open)),
            (opens, closes) if opens < closes => rest.strip_suffix(close),
            (1, 1) => rest.strip_prefix(open).and_then(|inside| inside.strip_suffix(close)),
            _ => None,
        };
        rest = inside.map_or(rest, trim);
    }
    if rest.is_empty() { span } else { rest }
}
