//! One block of prose, and where each part of it came from.

use std::ops::Range;

use super::font::Font;
use super::tree::NodeId;
use crate::document::BlockRole;
use crate::sentences::Sentences;

/// Stands for an ignored element. It parts words and shows nothing.
pub(crate) const GAP: &str = "\u{200b}";

#[derive(Default)]
pub struct TextBlock {
    /// What a model reads.
    pub text: String,
    /// In order.
    pub insets: Vec<Inset>,
    /// How many headings came before it or are it.
    pub section: usize,
    pub is_heading: bool,
    pub role: BlockRole,
    /// As [`Block::level`](crate::document::Block::level).
    pub level: u8,
    /// The short forms whose long form the author has declared, each with that.
    pub(crate) abbreviations: Vec<(Range<usize>, String)>,
    /// How many of the passages after it are notes that were written inside it.
    pub notes: usize,
    /// The id after its last node and those of its notes, or for such a note, that of its host. It never decreases
    /// from one passage to the next.
    pub(crate) reach: NodeId,
    /// In order, and covering `text`.
    pub(crate) segments: Vec<Segment>,
}

/// A formula or a piece of code, which is read as one word and never entered.
pub struct Inset {
    pub range: Range<usize>,
    pub kind: InsetKind,
    /// The code, or the TeX without its delimiters.
    pub content: String,
    /// The page's own `<math>` for it, if there is one.
    pub(crate) mathml: Option<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InsetKind {
    Code,
    Formula,
    DisplayFormula,
}

pub(crate) struct Segment {
    pub text: Range<usize>,
    pub source: Range<usize>,
    pub node: NodeId,
    /// Whether the text is the source's own bytes. If not, it maps back only as a whole.
    pub is_verbatim: bool,
    pub font: Font,
    pub is_in_link: bool,
}

/// A stretch of a passage, with the node that it starts in.
pub(crate) enum Part<'a> {
    Text(&'a str, NodeId),
    Inset(&'a Inset, NodeId),
}

impl TextBlock {
    pub fn insets_in(&self, range: &Range<usize>) -> &[Inset] {
        overlapping(&self.insets, |inset| &inset.range, range)
    }

    pub(crate) fn segments_in(&self, range: &Range<usize>) -> &[Segment] {
        overlapping(&self.segments, |segment| &segment.text, range)
    }

    /// The nodes that a range of the text came from.
    pub fn nodes_in(&self, range: &Range<usize>) -> impl Iterator<Item = NodeId> + use<'_> {
        self.segments_in(range).iter().map(|segment| segment.node)
    }

    /// What is in italics or bold. Ranges overlap where one emphasis lies inside another.
    pub fn emphasis(&self) -> Vec<Range<usize>> {
        let deepest = self.segments.iter().map(|segment| segment.font.depth()).max().unwrap_or(0);
        let ranges = (1..=deepest).flat_map(|depth| {
            let reaches = move |segment: &Segment| segment.font.depth() >= depth;
            let runs = self.segments.chunk_by(move |one, next| reaches(one) == reaches(next));
            runs.filter(move |run| reaches(&run[0])).map(|run| run[0].text.start..run[run.len() - 1].text.end)
        });
        ranges.collect()
    }

    pub fn sentences(&self) -> Sentences<'_> {
        Sentences::new(&self.text, &self.insets)
    }

    /// Whether it has letters besides those of a range, its formulas and its code.
    pub(crate) fn has_words_outside(&self, range: &Range<usize>) -> bool {
        self.has_words_in(&(0..range.start)) || self.has_words_in(&(range.end..self.text.len()))
    }

    pub(crate) fn has_words_in(&self, range: &Range<usize>) -> bool {
        let mut letters = self.text[range.clone()].match_indices(char::is_alphabetic).map(|(at, _)| range.start + at);
        letters.any(|at| self.insets_in(&(at..at + 1)).is_empty())
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// The part of the text that came from some nodes.
    pub(crate) fn range_of(&self, nodes: &Range<NodeId>) -> Option<Range<usize>> {
        let [start, end] = [nodes.start, nodes.end].map(|id| self.segments.partition_point(|part| part.node < id));
        (start < end).then(|| self.segments[start].text.start..self.segments[end - 1].text.end)
    }

    /// From its first node to its last.
    pub fn nodes(&self) -> Range<NodeId> {
        let node = |segment: Option<&Segment>| segment.map_or(0, |segment| segment.node);
        node(self.segments.first())..node(self.segments.last()) + 1
    }

    /// A range's text with its code written out, and its formulas between dollar signs.
    pub fn written(&self, range: &Range<usize>) -> String {
        let write = |part: Part| match part {
            Part::Text(text, _) => text.replace(GAP, " "),
            Part::Inset(Inset { kind, content, .. }, _) => match kind {
                InsetKind::Code => content.clone(),
                InsetKind::Formula => format!("${content}$"),
                InsetKind::DisplayFormula => format!(" $${content}$$ "),
            },
        };
        self.parts(range).into_iter().map(write).collect()
    }

    pub(crate) fn parts(&self, range: &Range<usize>) -> Vec<Part<'_>> {
        let (mut parts, mut start) = (Vec::new(), range.start);
        while start < range.end {
            let rest = start..range.end;
            let (segment, inset) = (&self.segments_in(&rest)[0], self.insets_in(&rest).first());
            if let Some(inset) = inset.filter(|inset| inset.range.start <= start) {
                parts.push(Part::Inset(inset, segment.node));
                start = inset.range.end;
            } else {
                let end = segment.text.end.min(inset.map_or(range.end, |inset| inset.range.start));
                parts.push(Part::Text(&self.text[start..end], segment.node));
                start = end;
            }
        }
        parts
    }
}

fn overlapping<'a, T>(sorted: &'a [T], range_of: impl Fn(&T) -> &Range<usize>, range: &Range<usize>) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|item| range_of(item).end <= range.start)..];
    &rest[..rest.partition_point(|item| range_of(item).start < range.end)]
}
