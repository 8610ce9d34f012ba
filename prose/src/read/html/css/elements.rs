//! A page's elements as selectors see them: without text, and with the tags that HTML lets an author omit.

use std::collections::HashMap;

use crate::read::html::{NodeId, Tree};

/// An index into [`Elements::list`], which is in document order.
pub type ElementId = usize;

pub struct Elements<'a> {
    pub(super) tree: &'a Tree,
    pub(super) list: Vec<Element<'a>>,
    /// Those of each type, `.class` and `#id`, in order.
    named: HashMap<String, Vec<ElementId>>,
    root: Option<ElementId>,
}

pub(super) struct Element<'a> {
    pub name: &'a str,
    /// One whose tags were omitted has the tree's root, which has no attributes.
    pub node: NodeId,
    pub parent: Option<ElementId>,
    pub previous: Option<ElementId>,
    pub last_child: Option<ElementId>,
}

impl<'a> Elements<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut elements = Self { tree, list: Vec::new(), named: HashMap::new(), root: None };
        let mut of_node = vec![None; tree[Tree::ROOT].after];
        for (id, node) in tree.elements() {
            of_node[id] = Some(elements.place(&node.name, id, of_node[node.parent]));
        }
        elements
    }

    pub fn all(&self) -> Vec<ElementId> {
        Vec::from_iter(0..self.list.len())
    }

    pub fn node(&self, id: ElementId) -> NodeId {
        self.list[id].node
    }

    pub(super) fn named(&self, name: &str) -> &[ElementId] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    fn place(&mut self, name: &'a str, node: NodeId, parent: Option<ElementId>) -> ElementId {
        let omitted = match (parent.map(|parent| self.list[parent].name), name) {
            (None, "html") | (Some("html"), "head" | "body") => return self.push(name, node, parent),
            (None, _) => "html",
            (Some("html"), _) => "body",
            (Some("table"), "tr") => "tbody",
            _ => return self.push(name, node, parent),
        };
        let open = (*self.last_child(parent)).filter(|&last| self.list[last].name == omitted);
        let parent = open.unwrap_or_else(|| self.push(omitted, Tree::ROOT, parent));
        self.place(name, node, Some(parent))
    }

    fn push(&mut self, name: &'a str, node: NodeId, parent: Option<ElementId>) -> ElementId {
        let id = self.list.len();
        let previous = self.last_child(parent).replace(id);
        self.list.push(Element { name, node, parent, previous, last_child: None });

        let [classes, own_id] = ["class", "id"].map(|name| self.tree[node].attribute(name));
        let classes = classes.iter().flat_map(|all| all.split_ascii_whitespace()).map(|class| format!(".{class}"));
        for key in classes.chain(own_id.map(|own| format!("#{own}"))).chain([name.to_owned()]) {
            let named = self.named.entry(key).or_default();
            named.extend((named.last() != Some(&id)).then_some(id));
        }
        id
    }

    fn last_child(&mut self, parent: Option<ElementId>) -> &mut Option<ElementId> {
        match parent {
            Some(parent) => &mut self.list[parent].last_child,
            None => &mut self.root,
        }
    }
}
