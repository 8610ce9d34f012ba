//! The empty page that an author adds to a book, so that its generator lists the glossary in the navigation.

use std::path::Path;

use definienda_prose::read::html::{Role, Roles, Tree};

use super::folder;
use super::page::PAGE_LIMIT;

/// Whether a file is blank, or a page whose main text is only a title. Nothing is lost by replacing it.
pub fn is_placeholder(path: &Path) -> bool {
    let Ok(Ok(source)) = folder::read(path, PAGE_LIMIT).map(String::from_utf8) else { return false };
    // mdBook makes this of a chapter that is listed and missing, and copies it as it is if its name ends in .html.
    let is_blank = source.trim().is_empty() || source.starts_with("# ") && source.trim().lines().count() == 1;
    is_blank || Tree::parse(source, &Roles::default()).is_ok_and(|tree| has_only_title(&tree))
}

fn has_only_title(tree: &Tree) -> bool {
    let main = tree.first(|node| node.is(Role::Main));
    let title = main.and_then(|main| tree.subtree(main).find(|&id| tree[id].name == "h1"));
    let Some((main, title)) = main.zip(title) else { return false };
    let header = tree.lineage(title).find(|&id| tree[id].name == "header").map_or(0..0, |id| tree.subtree(id));
    tree.subtree(main).all(|id| {
        // Quarto puts breadcrumbs beside the title, and an empty `div` for the authors.
        let is_in_nav = || tree.lineage(id).any(|outer| tree[outer].name == "nav");
        if header.contains(&id) && (tree[id].name == "div" || is_in_nav()) {
            return true;
        }
        let is_of_title = tree.subtree(title).contains(&id) || tree.subtree(id).contains(&title);
        // Sphinx writes a label as an empty `span`.
        is_of_title || tree[id].name == "span" || tree[id].is_text() && tree.text(id).trim().is_empty()
    })
}
