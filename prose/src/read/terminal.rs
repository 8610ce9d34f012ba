//! What a terminal leaves in text that is copied from it.

use crate::slices::leading;

/// The length of the colour code that a text starts with, or else 0.
pub(crate) fn colour_code(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("\x1b[") else { return 0 };
    let numbers = leading(rest, |sign| sign.is_ascii_digit() || sign == ';');
    if rest[numbers.len()..].starts_with('m') { numbers.len() + 3 } else { 0 }
}
