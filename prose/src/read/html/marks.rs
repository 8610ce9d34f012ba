//! The phrases that a page's author marked, for a document's blocks.

use super::page_text::PageText;
use super::roles::Role;
use super::tree::{NodeId, Tree};
use crate::document::Block;

const STRESS: &[&str] = &["b", "em", "i", "strong"];

/// `blocks` are those of the passages, in order.
pub fn add(prose: &PageText, blocks: &mut [Block]) {
    for (id, node) in prose.tree.elements() {
        if node.is(Role::DefinedTerm) {
            prose.within(whole_code(&prose.tree, id)).for_each(|(index, range)| blocks[index].terms.push(range));
        } else if STRESS.contains(&node.name.as_str()) {
            prose.within(id).for_each(|(index, range)| blocks[index].stressed.push(range));
        }
    }
    for (block, passage) in blocks.iter_mut().zip(&prose.passages) {
        block
            .placeholders
            .extend(passage.insets.iter().map(|inset| (inset.range.clone(), passage.written(&inset.range))));
    }
}

/// Code is never entered, so `<code><dfn>…</dfn></code>` is known by its outer element.
fn whole_code(tree: &Tree, id: NodeId) -> NodeId {
    tree.lineage(id)
        .take_while(|&outer| tree[id].outer == tree[outer].inner || outer == id)
        .filter(|&outer| tree[outer].is(Role::Code))
        .last()
        .unwrap_or(id)
}
