//! What a model is given to read.

use std::ops::Range;

/// A text, and in bytes what its reader sees in italics or bold. `None` is for unknown typography.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    pub emphasis: Option<&'a [Range<usize>]>,
}

impl<'a> Text<'a> {
    pub fn plain(text: &'a str) -> Self {
        Self { text, emphasis: None }
    }
}
