//! Words without their endings, by which phrases are compared.

use std::ops::Range;

use definienda_prose::slices::range_of;
use rust_stemmers::{Algorithm, Stemmer};

/// Each run of letters and digits, as Porter's second English stemmer leaves it in lower case.
pub fn stems(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let words = text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    words
        .map(|word| (range_of(word, text), Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()))
}

/// With a space before and after each word, so that one phrase is in another if its string is.
pub fn stemmed(phrase: &str) -> String {
    stems(phrase).fold(" ".to_owned(), |joined, (_, stem)| joined + &stem + " ")
}
