//! A row's `emphasis`: ranges of its text, in code points.

use std::ops::Range;

use super::row::{Offset, Row};
use crate::corpus::offsets::{Offsets, Unit};
use crate::corpus::passage::EMPHASIS;
use crate::corpus::{Loss, Passage};
use crate::error::{Error, Result};

/// The name that the field gets where its text becomes `original_text`.
const DISPLACED: &str = "original_emphasis";

/// As a row gives it, before a reader has made the passage's text.
pub struct Emphasis {
    ranges: Vec<[Offset; 2]>,
    /// What the ranges count in, if the row has a `text`.
    text: Option<String>,
}

impl Emphasis {
    /// A field of that name that is no list means something else, and is kept like any other.
    pub fn of(row: &Row) -> Result<Option<Self>> {
        if !row.written(EMPHASIS).is_some_and(|value| value.starts_with('[')) {
            return Ok(None);
        }
        Ok(row.get(EMPHASIS)?.map(|ranges| Self { ranges, text: row.get("text").ok().flatten() }))
    }

    pub fn attach(self, passage: &mut Passage) -> Result<()> {
        if self.text.is_none_or(|own| passage.text.starts_with(&own)) {
            passage.emphasis = Some(locate(&passage.text, self.ranges)?);
        } else if let Some(field) = passage.fields.remove(EMPHASIS) {
            passage.fields.insert(DISPLACED.into(), field);
            passage.lose(Loss::DisplacedEmphasis);
        }
        Ok(())
    }
}

fn locate(text: &str, written: Vec<[Offset; 2]>) -> Result<Vec<Range<usize>>> {
    let offsets = Offsets::new(text, Unit::CodePoints);
    let ranges = written.into_iter().map(|[Offset(start), Offset(end)]| {
        offsets.bytes(&(start..end)).ok_or_else(|| {
            Error::input(format_args!(
                "the emphasis from {start} to {end} is empty, backwards or past the text, which has {} characters",
                text.chars().count()
            ))
        })
    });
    ranges.collect()
}
