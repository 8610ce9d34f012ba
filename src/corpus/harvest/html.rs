//! Terms in HTML: `<dfn>`, and emphasis in a definition's box.

use std::collections::BTreeSet;
use std::ops::Range;

use definienda_prose::document::BlockRole;
use definienda_prose::read::html::{NodeId, PageText, Role, Roles, TextBlock, Tree};

use super::prose::{Block, words_outside};
use crate::corpus::input::line_counter;
use crate::error::Result;

const STRESS: &[&str] = &["b", "em", "i", "strong"];

pub fn blocks(source: String) -> Result<Vec<Block>> {
    let prose = PageText::of_page(Tree::parse(source, &Roles::default())?);
    let tree = &prose.tree;

    let mut blocks = Vec::from_iter(prose.passages.iter().map(|_| Block::default()));
    for (id, node) in tree.elements() {
        if node.is(Role::DefinedTerm) {
            prose.within(whole_code(tree, id)).for_each(|(index, range)| blocks[index].terms.push(range));
        } else if STRESS.contains(&node.name.as_str()) {
            prose.within(id).for_each(|(index, range)| blocks[index].stressed.push(range));
        }
    }
    let mut line_of = line_counter(&tree.source);
    for (block, passage) in blocks.iter_mut().zip(&prose.passages) {
        let first = passage.nodes().start;
        block.line = line_of(tree[first].outer.start);
        block.words = words_outside(&passage.text, passage.insets.iter().map(|inset| inset.range.clone()));
        block.is_heading = passage.is_heading;
        block.is_definition =
            passage.role != BlockRole::Note && tree.lineage(first).any(|id| tree[id].is(Role::DefinitionBox));
        block.emphasis = passage.emphasis();
        write(block, passage);
    }
    Ok(blocks)
}

/// Code is never entered, so `<code><dfn>…</dfn></code>` is known by its outer element.
fn whole_code(tree: &Tree, id: NodeId) -> NodeId {
    tree.lineage(id)
        .take_while(|&outer| tree[id].outer == tree[outer].inner || outer == id)
        .filter(|&outer| tree[outer].is(Role::Code))
        .last()
        .unwrap_or(id)
}

/// Gives a block its text, with one space for each run of them, and moves its ranges from the passage's text to that.
fn write(block: &mut Block, passage: &TextBlock) {
    let ranges = Vec::from_iter(block.terms.iter_mut().chain(&mut block.stressed).chain(&mut block.emphasis));
    let widened = Vec::from_iter(ranges.iter().map(|range| widened(passage, range)));
    let edges = widened.iter().flat_map(|range| [range.start, range.end]).chain([passage.text.len()]);
    let edges = Vec::from_iter(BTreeSet::from_iter(edges));

    let (mut text, mut start, mut moved) = (String::new(), 0, Vec::new());
    for &edge in &edges {
        for sign in passage.written(&(start..edge)).chars() {
            if !sign.is_whitespace() {
                text.push(sign);
            } else if !text.is_empty() && !text.ends_with(' ') {
                text.push(' ');
            }
        }
        moved.push(text.len());
        start = edge;
    }
    text.truncate(text.trim_end().len());
    let moved = |edge: usize| moved[edges.partition_point(|&other| other < edge)].min(text.len());
    ranges.into_iter().zip(widened).for_each(|(range, old)| *range = moved(old.start)..moved(old.end));
    block.text = text;
}

/// A mark that starts or ends inside a formula takes all of it.
fn widened(passage: &TextBlock, range: &Range<usize>) -> Range<usize> {
    let insets = passage.insets_in(range).iter();
    insets.fold(range.clone(), |range, inset| range.start.min(inset.range.start)..range.end.max(inset.range.end))
}
