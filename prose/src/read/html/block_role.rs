//! What a passage is for, going by the elements around it and by how it begins.

use super::roles::Role;
use super::text_block::{GAP, Segment, TextBlock};
use super::tree::{NodeId, Tree};
use crate::document::{BlockRole, SMALLEST_SECTION};
use crate::read::titles::role_of_title;

/// How many nodes of a box may come before its title.
const TITLE_REACH: usize = 20;
/// How many nodes of a cell tell whether it is one of a real table.
const LAYOUT_REACH: usize = 200;
/// A title's first word lies within this many bytes.
const TITLE_BYTES: usize = 60;

/// The role of the text in an element, where `outer` is that of the text around it.
pub fn inside(tree: &Tree, id: NodeId, outer: BlockRole) -> BlockRole {
    let node = &tree[id];
    let roles = [
        (Role::Heading, BlockRole::Heading),
        (Role::Bibliography, BlockRole::Bibliography),
        (Role::DefinitionBox, BlockRole::Definition),
        (Role::ExampleBox, BlockRole::Example),
        (Role::ProofBox, BlockRole::Proof),
        (Role::Note, BlockRole::Note),
        (Role::Caption, BlockRole::Caption),
        (Role::TableOfContents, BlockRole::Links),
    ];
    let named = roles.into_iter().find(|&(role, _)| node.is(role)).map(|(_, role)| role);
    let own = named.or_else(|| node.is(Role::TitledBox).then(|| of_box_title(tree, id))?);
    match (outer, own) {
        (_, Some(BlockRole::Heading)) => BlockRole::Heading,
        (BlockRole::Heading | BlockRole::Bibliography, _) => outer,
        (_, Some(own)) => own,
        // A table in a box is a part of that.
        (BlockRole::Paragraph, None) if node.is(Role::Cell) && !lays_out(tree, id) => BlockRole::Cell,
        _ => outer,
    }
}

/// As [`Block::level`](crate::document::Block::level) has it. The title of a box opens no section.
pub fn level(tree: &Tree, heading: NodeId) -> u8 {
    let node = &tree[heading];
    let number = node.attribute("aria-level").unwrap_or(node.name.trim_start_matches('h').into()).parse().unwrap_or(0);
    let boxes = [Role::DefinitionBox, Role::ExampleBox, Role::ProofBox, Role::TitledBox];
    let is_boxed = tree.lineage(heading).any(|id| boxes.iter().any(|&role| tree[id].is(role)));
    if is_boxed || number > SMALLEST_SECTION { 0 } else { number }
}

/// Whether a cell is a column of the page, as on old sites.
fn lays_out(tree: &Tree, cell: NodeId) -> bool {
    let nodes = || tree.subtree(cell).take(LAYOUT_REACH).map(|id| &tree[id]);
    nodes().any(|node| node.is(Role::Heading)) || nodes().filter(|node| node.name == "p").nth(2).is_some()
}

/// The role of a passage that no element gives one.
pub fn of_paragraph(passage: &TextBlock) -> BlockRole {
    let has_letters = |segment: &&Segment| passage.text[segment.text.clone()].contains(char::is_alphabetic);
    let words = || passage.segments.iter().filter(has_letters);
    let Some(first) = words().next() else { return BlockRole::Paragraph };
    // As in "Next: Rings, Previous: Groups", a word may label each link.
    let is_label = |segment: &Segment| {
        let rest = passage.text[segment.text.start..].trim_start_matches(|sign: char| !sign.is_alphabetic());
        let after = rest.trim_start_matches(char::is_alphabetic);
        after.starts_with(':') && !passage.text[segment.text.clone()].trim_end().contains(": ")
    };
    if words().any(|segment| segment.is_in_link) && words().all(|segment| segment.is_in_link || is_label(segment)) {
        return BlockRole::Links;
    }
    // A run-in title is set apart, and the first word of a sentence about examples is not.
    let titled = (first.font.depth() > 0).then(|| of_first_word(&passage.text));
    titled.flatten().unwrap_or(BlockRole::Paragraph)
}

fn of_box_title(tree: &Tree, id: NodeId) -> Option<BlockRole> {
    let texts = tree.subtree(id).take(TITLE_REACH).filter(|&inner| tree[inner].is_text());
    let mut texts = texts.map(|inner| tree.source[tree[inner].inner.clone()].trim_start());
    let title = texts.find(|text| !text.is_empty())?;
    of_first_word(&(tree.decode)(&title[..title.floor_char_boundary(TITLE_BYTES)]))
}

fn of_first_word(text: &str) -> Option<BlockRole> {
    let text = text.trim_start_matches(|sign: char| sign.is_whitespace() || GAP.contains(sign));
    role_of_title(&String::from_iter(text.chars().take_while(|sign| sign.is_alphabetic())))
}
