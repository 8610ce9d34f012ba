//! Pages that a script builds anew. It would throw marks away, so their cards come from the widget.

use std::path::Path;

use definienda_prose::read::html::{Node, Role, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hydration {
    Static,
    /// Its author has it load the widget.
    WithWidget,
    WithoutWidget,
}

impl Hydration {
    pub fn of(tree: &Tree) -> Self {
        match tree.first(|node| node.is(Role::Hydration)) {
            None => Self::Static,
            Some(_) if tree.first(loads_widget).is_some() => Self::WithWidget,
            Some(_) => Self::WithoutWidget,
        }
    }
}

fn loads_widget(node: &Node) -> bool {
    let is_widget = |address: &str| {
        let path = address.split('?').next().unwrap_or_default();
        ["definienda/widget.js", "definienda/embed.js"].iter().any(|name| path.ends_with(name))
    };
    node.name == "script" && node.attribute("src").is_some_and(|address| is_widget(&address))
}

/// What to do about such a page, where the site in `folder` has no widget to load.
pub fn advice(page: &str, folder: &Path) -> String {
    let folder = folder.display().to_string();
    let quote = if folder.contains(' ') { "\"" } else { "" };
    format!(
        "{page} hydrates: its scripts would throw marks away, so such pages have no cards without the widget. \
         Run this before definienda site:\n  npx definienda-copy {quote}{folder}{quote} --no-model"
    )
}
