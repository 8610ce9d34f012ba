//! Any document's prose as a page of paragraphs, which is what a glossary is made from.

use std::ops::Range;

use super::font::Font;
use super::formula;
use super::page_text::PageText;
use super::roles::Role;
use super::text_block::{Inset, InsetKind, Segment, TextBlock};
use super::tree::TreeWriter;
use crate::document::{BlockRole, Document};
use crate::paragraphs::paragraphs;

/// The index of a document's block, and a range of it.
pub type Source = (usize, Range<usize>);

impl PageText {
    /// With where each passage came from. A passage's text is that range's own.
    pub fn of_document(document: &Document) -> (Self, Vec<Source>) {
        if let Some(mut page) = document.page() {
            page.write_mathml_as_tex();
            let sources = page.passages.iter().map(TextBlock::whole).enumerate().collect();
            return (page, sources);
        }
        let (mut writer, mut passages, mut sources) = (TreeWriter::default(), Vec::new(), Vec::new());
        let mut section = 0;
        for (index, block) in document.blocks.iter().enumerate() {
            let is_heading = block.role == BlockRole::Heading;
            section += usize::from(is_heading);
            let mut depths = Depths::new(&block.emphasis);
            for range in paragraphs(&block.prose.text) {
                writer.close_to(0);
                let node = writer.open("p", &[], &[Role::Block]);
                let (text, start) = (&block.prose.text[range.clone()], writer.position());
                writer.text(text);
                let segments = depths.runs(&range).into_iter().map(|(text, depth)| Segment {
                    source: start + text.start..start + text.end,
                    text,
                    node,
                    is_verbatim: true,
                    font: Font::of_depth(depth),
                    is_in_link: false,
                });
                let insets = formula::in_text(text, 0..text.len()).map(|inset| {
                    let own = range.start + inset.range.start..range.start + inset.range.end;
                    match block.placeholders_in(&own) {
                        [(range, written)] if *range == own => as_written(inset, written),
                        _ => inset,
                    }
                });
                let declared =
                    block.abbreviations.iter().filter(|(own, _)| range.start <= own.start && own.end <= range.end);
                let declared =
                    declared.map(|(own, long)| (own.start - range.start..own.end - range.start, long.clone()));
                passages.push(TextBlock {
                    text: text.to_owned(),
                    segments: segments.collect(),
                    insets: insets.collect(),
                    section,
                    is_heading,
                    role: block.role,
                    level: block.level,
                    abbreviations: declared.collect(),
                    reach: node + 1,
                    ..TextBlock::default()
                });
                sources.push((index, range));
            }
        }

        (Self { tree: writer.finish(), passages }, sources)
    }
}

/// A block has `$x$` in the place of code, and a formula may be shown otherwise than it stands there.
fn as_written(inset: Inset, written: &str) -> Inset {
    match written.trim().strip_prefix('$').and_then(|rest| rest.strip_suffix('$')) {
        Some(tex) => {
            let kind = if tex.starts_with('$') { InsetKind::DisplayFormula } else { InsetKind::Formula };
            Inset { kind, content: tex.trim_matches('$').trim().to_owned(), ..inset }
        }
        None => Inset { kind: InsetKind::Code, content: written.to_owned(), ..inset },
    }
}

/// How many ranges of emphasis cover each place, as a text is read from its start.
struct Depths {
    /// Each start and end that lies ahead, the nearest last.
    edges: Vec<(usize, isize)>,
    depth: usize,
}

impl Depths {
    fn new(emphasis: &[Range<usize>]) -> Self {
        let mut edges = Vec::from_iter(emphasis.iter().flat_map(|range| [(range.start, 1), (range.end, -1)]));
        edges.sort_unstable_by(|one, other| other.cmp(one));
        Self { edges, depth: 0 }
    }

    /// The stretches of one depth in a range, counted from its start.
    fn runs(&mut self, range: &Range<usize>) -> Vec<(Range<usize>, usize)> {
        let (mut runs, mut start) = (Vec::new(), range.start);
        while start < range.end {
            while let Some((_, step)) = self.edges.pop_if(|(at, _)| *at <= start) {
                self.depth = self.depth.saturating_add_signed(step);
            }
            let end = self.edges.last().map_or(range.end, |&(at, _)| at.min(range.end));
            runs.push((start - range.start..end - range.start, self.depth));
            start = end;
        }
        runs
    }
}
