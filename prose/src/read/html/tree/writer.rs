//! Making a tree from nodes that are known already, without a parser.

use super::{Builder, Node, NodeId, Role, Tree};

/// The tree's source is then its text, with a byte for each start tag.
pub(crate) struct TreeWriter {
    builder: Builder,
    source: String,
}

impl Default for TreeWriter {
    fn default() -> Self {
        let builder = Builder { nodes: vec![Node::default()], open: vec![Tree::ROOT], ..Builder::default() };
        Self { builder, source: String::new() }
    }
}

impl TreeWriter {
    /// How long the source is so far.
    pub fn position(&self) -> usize {
        self.source.len()
    }

    pub fn open(&mut self, name: &str, attributes: &[(String, String)], roles: &[Role]) -> NodeId {
        let start = self.position();
        self.source.push('<');
        self.push_element(name, attributes, roles, start)
    }

    /// Opens an element that takes no room, and so keeps the offsets in a text.
    pub fn open_within_text(&mut self, roles: &[Role]) -> NodeId {
        self.push_element("span", &[], roles, self.position())
    }

    fn push_element(&mut self, name: &str, attributes: &[(String, String)], roles: &[Role], start: usize) -> NodeId {
        let id = self.builder.push(Node {
            name: name.to_owned(),
            outer: start..self.position(),
            inner: self.position()..self.position(),
            attributes: attributes.to_vec(),
            roles: roles.iter().fold(0, |bits, &role| bits | 1 << role as u32),
            ..Node::default()
        });
        self.builder.open.push(id);
        id
    }

    /// Closes elements until at most `depth` are open.
    pub fn close_to(&mut self, depth: usize) {
        self.builder.close_from(self.builder.open.len().min(depth + 1), self.source.len());
    }

    pub fn text(&mut self, text: &str) {
        let bytes = self.position()..self.position() + text.len();
        self.source.push_str(text);
        if !bytes.is_empty() {
            self.builder.push(Node { inner: bytes.clone(), outer: bytes, ..Node::default() });
        }
    }

    pub fn finish(mut self) -> Tree {
        self.builder.close_from(0, self.source.len());
        Tree { source: self.source, nodes: self.builder.nodes, decode: |text| text.into() }
    }
}
