//! A page as a browser shows it, read by the same rules as a file.

use std::ops::Range;

use super::page_text::PageText;
use super::roles::{CONVENTIONS, Role, Roles};
use super::text_block::GAP;
use super::tree::TreeWriter;
use crate::formulas::formulas;
use crate::slices::range_of;
use crate::utf16::Offsets;

/// The browser knows these better than a selector does.
const OBSERVED: &[Role] = &[Role::Main, Role::Italic, Role::Bold, Role::Upright, Role::Medium];

/// A node of the DOM that a reader can see or open.
#[derive(Default)]
pub struct MirroredNode {
    /// How many elements are around it.
    pub depth: usize,
    /// Empty for text.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    /// What holds the prose is [`Role::Main`].
    pub roles: Vec<Role>,
    pub text: String,
}

/// The index of a mirrored node, and an offset in its text in UTF-16 units.
pub type Position = [usize; 2];

pub struct Mirror {
    pub page: PageText,
    /// Where each mirrored node starts in the tree's source.
    starts: Vec<usize>,
    offsets: Offsets,
}

impl Mirror {
    /// The roles that an element gets by matching a selector.
    pub fn conventions() -> impl Iterator<Item = (Role, &'static str)> {
        CONVENTIONS.iter().copied().filter(|(role, _)| !OBSERVED.contains(role))
    }

    /// `nodes` are in document order.
    pub fn new(mut nodes: Vec<MirroredNode>, language: &str) -> Self {
        // What the caller has chosen to read is prose, wherever it stands.
        let mut inner_depth = 0;
        for node in nodes.iter_mut().rev() {
            if node.depth < inner_depth || node.roles.contains(&Role::Main) {
                inner_depth = node.depth;
                node.roles.retain(|&role| role != Role::Ignored);
            }
        }

        let (mut writer, mut starts) = (TreeWriter::default(), Vec::new());
        for MirroredNode { depth, name, attributes, roles, text } in &nodes {
            writer.close_to(*depth);
            starts.push(writer.position());
            if !name.is_empty() {
                writer.open(name, attributes, roles);
            }
            // As elements, formulas give the model the same text before and after a script renders them.
            let mut written = 0;
            for (range, _) in formulas(text) {
                writer.text(&text[written..range.start]);
                writer.open_within_text(&[Role::Formula]);
                writer.text(&text[range.clone()]);
                writer.close_to(*depth + usize::from(!name.is_empty()));
                written = range.end;
            }
            writer.text(&text[written..]);
        }
        let tree = writer.finish();
        let offsets = Offsets::new(&tree.source);
        Self { page: PageText::read(tree, &Roles { selectors: Vec::new() }, language), starts, offsets }
    }

    /// Where the words in a range of a passage start and end. Formulas and code end in their last node.
    pub fn locate(&self, passage: usize, range: &Range<usize>) -> Option<[Position; 2]> {
        let passage = &self.page.passages[passage];
        let phrase = passage.text[range.clone()].trim_matches(|sign: char| sign.is_whitespace() || GAP.contains(sign));
        let range = range_of(phrase, &passage.text);
        let segments = passage.segments_in(&range);
        let (first, last) = (segments.first()?, segments.last()?);
        let start = first.source.start + if first.is_verbatim { range.start - first.text.start } else { 0 };
        let end = last.source.end - if last.is_verbatim { last.text.end.saturating_sub(range.end) } else { 0 };
        let position = |byte: usize, inside: usize| {
            let node = self.starts.partition_point(|&start| start <= inside) - 1;
            let [from, to] = self.offsets.units(&(self.starts[node]..byte));
            [node, to - from]
        };
        (start < end).then(|| [position(start, start), position(end, end - 1)])
    }
}
