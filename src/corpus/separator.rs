//! Reading the mark between sentences as white space.

use super::Passage;

/// Where offsets will be given, each character becomes a space, so that they are still those of the input.
pub fn blank_out(passage: &mut Passage, separator: &str, keeps_offsets: bool) {
    let starts = Vec::from_iter(passage.text.match_indices(separator).map(|(start, _)| start));
    let width = if keeps_offsets { separator.chars().count() } else { 1 };
    passage.text = passage.text.replace(separator, &" ".repeat(width));

    // Spans and emphasis count bytes, of which a character may have had several.
    let saved = |part: &str| part.len() - part.chars().count();
    let moved = |position: usize| match starts.partition_point(|&start| start < position).checked_sub(1) {
        Some(last) => {
            position - last * saved(separator) - saved(&separator[..separator.len().min(position - starts[last])])
        }
        None => position,
    };
    for span in passage.spans.iter_mut().flatten() {
        (span.start, span.end) = (moved(span.start), moved(span.end));
        span.text = passage.text[span.start..span.end].into();
    }
    passage.emphasis.iter_mut().flatten().for_each(|range| *range = moved(range.start)..moved(range.end));
    passage.edges.iter_mut().for_each(|(start, _)| *start = moved(*start));
}
