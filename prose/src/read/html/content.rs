//! Which elements hold a page's main text.

use super::roles::{Role, Roles};
use super::tree::{Node, NodeId, Tree};

/// The selected elements, else `main`, else the articles if they are most of the page, else all of it. In order, and
/// none inside another.
pub fn roots(tree: &Tree, roles: &Roles) -> Vec<NodeId> {
    let is_left_out = |node: &Node| node.is(Role::Ignored) || node.is_withheld();
    if roles.assigns(Role::Selected) {
        return outermost(tree, Tree::ROOT, |node| node.is(Role::Selected), is_left_out);
    } else if tree.first(|node| node.is(Role::Main)).is_some() {
        return outermost(tree, Tree::ROOT, |node| node.is(Role::Main), is_left_out);
    }
    // A comment, a teaser or a theorem is an `article` too.
    let mut articles = outermost(tree, Tree::ROOT, |node| node.name == "article", is_beside_text);
    let in_articles: usize = articles.iter().map(|&id| letters(tree, id)).sum();
    if articles.is_empty() || 2 * in_articles < letters(tree, Tree::ROOT) {
        return vec![Tree::ROOT];
    }
    // What the user excludes was counted, so that excluding it does not bring in the rest of the page.
    articles.retain(|&id| !tree.lineage(id).any(|outer| is_left_out(&tree[outer])));
    articles
}

fn is_beside_text(node: &Node) -> bool {
    node.is(Role::Ignored) || node.is(Role::Hidden) || node.is(Role::Peripheral)
}

/// How many letters of running text an element has. Menus are mostly links, so those don't count.
fn letters(tree: &Tree, id: NodeId) -> usize {
    let texts = outermost(tree, id, Node::is_text, |node| is_beside_text(node) || node.is(Role::Link));
    texts.into_iter().map(|text| tree.text(text).matches(char::is_alphabetic).count()).sum()
}

fn outermost(
    tree: &Tree,
    parent: NodeId,
    is_wanted: impl Fn(&Node) -> bool,
    is_passed_over: impl Fn(&Node) -> bool,
) -> Vec<NodeId> {
    let (mut found, mut id) = (Vec::new(), parent + 1);
    while id < tree[parent].after {
        let node = &tree[id];
        if !is_passed_over(node) && is_wanted(node) {
            found.push(id);
        }
        id = if is_passed_over(node) || is_wanted(node) { node.after } else { id + 1 };
    }
    found
}
