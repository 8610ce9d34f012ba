//! Text that knows where in a source each part of it came from.

use std::ops::Range;

use crate::slices::range_of;

#[derive(Clone, Debug, Default)]
pub struct Mapped {
    pub text: String,
    /// In order, and covering `text`: a range of it, and the source that it came from.
    segments: Vec<(Range<usize>, Range<usize>)>,
}

impl Mapped {
    pub(super) fn push(&mut self, text: &str, source: Range<usize>) {
        if text.is_empty() {
            return;
        }
        let range = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        match self.segments.last_mut() {
            Some((before, from))
                if from.end == source.start && before.len() == from.len() && range.len() == source.len() =>
            {
                (before.end, from.end) = (range.end, source.end);
            }
            _ => self.segments.push((range, source)),
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        other.segments.iter().for_each(|(text, source)| self.push(&other.text[text.clone()], source.clone()));
    }

    /// The same text, which was read from that of `outer`, mapped to the source of `outer`.
    pub(super) fn through(&self, outer: &Self) -> Self {
        let mut mapped = Self::default();
        for (text, source) in &self.segments {
            if text.len() != source.len() {
                let start = source.start.min(outer.text.len() - 1);
                mapped.push(&self.text[text.clone()], outer.source_of(&(start..source.end.max(start + 1))));
                continue;
            }
            let mut start = text.start;
            while start < text.end {
                let at = source.start + start - text.start;
                let end = self.text.ceil_char_boundary(text.end.min(start + outer.segment(at).0.end - at));
                mapped.push(&self.text[start..end], outer.source_of(&(at..at + end - start)));
                start = end;
            }
        }
        mapped
    }

    /// Each run of the text between spaces, or each part of one, with the source that it came from. If the two are
    /// equally long, they match byte for byte.
    pub(super) fn words(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let words = self.segments.iter().flat_map(|(text, _)| self.text[text.clone()].split_whitespace());
        words.map(|word| range_of(word, &self.text)).map(|word| (word.clone(), self.source_of(&word)))
    }

    fn segment(&self, position: usize) -> &(Range<usize>, Range<usize>) {
        &self.segments[self.segments.partition_point(|(text, _)| text.end <= position)]
    }

    /// The bytes of the source that a range of the text came from. The range must not be empty.
    pub fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let source_of = |position: usize| {
            let (text, source) = self.segment(position);
            let own = source.start + position - text.start;
            if text.len() == source.len() { own..own + 1 } else { source.clone() }
        };
        let (first, last) = (source_of(range.start), source_of(range.end - 1));
        // A macro may print its arguments in another order.
        first.start.min(last.start)..first.end.max(last.end)
    }
}
