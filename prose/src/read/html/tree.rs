//! A page's elements and text, each with its place in the source.
//!
//! lol_html gives tokens with their positions, and matches selectors. The parsers that build a whole
//! tree give no positions, so the end tags that HTML lets authors and minifiers omit are supplied here.

mod writer;

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter;
use std::ops::{Index, Range};
use std::rc::Rc;

use html_escape::decode_html_entities;
use lol_html::html_content::{Element, EndTag, TextChunk, TextType};
use lol_html::{DocumentContentHandlers, ElementContentHandlers, HtmlRewriter, Selector, Settings, element};

use super::roles::{Role, Roles};
use crate::error::{Error, Result};
use crate::slices::line_ends;
pub(super) use writer::TreeWriter;

/// Browsers stop nesting here too.
const DEPTH_LIMIT: usize = 512;

const IN_HEAD: &[&str] = &["base", "link", "meta", "noscript", "script", "style", "template", "title"];

/// Nodes are numbered in document order, so a node's descendants are the ids that follow it.
pub type NodeId = usize;

pub struct Tree {
    pub source: String,
    nodes: Vec<Node>,
    /// Decodes character references. A tree that was not parsed has none, and so needs no table of them.
    pub(super) decode: fn(&str) -> Cow<'_, str>,
}

#[derive(Default)]
pub struct Node {
    /// In lower case. Text and the root have none.
    pub name: String,
    pub parent: NodeId,
    /// The id after its last descendant.
    pub after: NodeId,
    /// Its bytes with and without its tags. An omitted end tag has no length.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
    attributes: Vec<(String, String)>,
    roles: u64,
}

impl Node {
    pub fn is(&self, role: Role) -> bool {
        self.roles & (1 << role as u32) != 0
    }

    pub fn is_text(&self) -> bool {
        self.name.is_empty()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str().into())
    }

    pub(crate) fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|(name, _)| name.as_str())
    }

    /// Whether nothing in it may be shown anywhere else.
    pub(crate) fn is_withheld(&self) -> bool {
        self.is(Role::Hidden) || self.is(Role::Excluded)
    }

    pub fn has_end_tag(&self) -> bool {
        self.inner.end < self.outer.end
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Tree {
    pub const ROOT: NodeId = 0;

    pub fn parse(source: String, roles: &Roles) -> Result<Self> {
        let shared = Rc::new(RefCell::new(Builder { nodes: vec![Node::default()], open: vec![Self::ROOT], roles: 0 }));
        let builder = &shared;
        let mut settings = Settings::new();
        // Handlers run in this order, so an element's roles are known when it is opened.
        for (role, selector) in &roles.selectors {
            let handlers = ElementContentHandlers::default().element(move |_: &mut Element| {
                builder.borrow_mut().roles |= 1 << *role as u32;
                Ok(())
            });
            settings = settings.append_element_content_handler((Cow::Borrowed(selector), handlers));
        }
        let on_element = element!("*", move |element: &mut Element| {
            let (id, builder) = (builder.borrow_mut().open(element)?, Rc::clone(builder));
            if !element.can_have_content() {
                return Ok(());
            }
            element.on_end_tag(Box::new(move |tag: &mut EndTag| {
                builder.borrow_mut().close(id, tag);
                Ok(())
            }))
        });
        let on_text = DocumentContentHandlers::default().text(move |text: &mut TextChunk| {
            builder.borrow_mut().text(text);
            Ok(())
        });
        let settings = settings.append_element_content_handler(on_element).append_document_content_handler(on_text);

        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        let parsed = rewriter.write(source.as_bytes()).and_then(|()| rewriter.end());
        let mut builder = shared.take();
        if let Err(cause) = parsed {
            let read = builder.nodes.last().map_or(0, |node| node.outer.end);
            let line = 1 + line_ends(&source.as_bytes()[..read]);
            // lol_html goes on for paragraphs.
            let cause = cause.to_string();
            let cause = cause.split(". ").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
            return Err(Error::new(cause).at(format_args!("line {line}")));
        }
        builder.close_from(0, source.len());
        Ok(Self { source, nodes: builder.nodes, decode: |text| decode_html_entities(text) })
    }

    /// Calls `found` with each element that a selector matches, and that selector's index.
    pub fn each_match<'a>(&self, selectors: impl Iterator<Item = &'a Selector>, found: impl FnMut(NodeId, usize)) {
        let (found, mut settings) = (&RefCell::new(found), Settings::new());
        for (index, selector) in selectors.enumerate() {
            let handlers = ElementContentHandlers::default().element(move |element: &mut Element| {
                let start = element.source_location().bytes().start;
                found.borrow_mut()(self.nodes.partition_point(|node| node.outer.start <= start) - 1, index);
                Ok(())
            });
            settings = settings.append_element_content_handler((Cow::Borrowed(selector), handlers));
        }
        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        // The same source was parsed without fault to make the tree.
        let _ = rewriter.write(self.source.as_bytes()).and_then(|()| rewriter.end());
    }

    pub(crate) fn assign(&mut self, id: NodeId, role: Role) {
        self.nodes[id].roles |= 1 << role as u32;
    }

    /// The node and all that is in it.
    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        id..self[id].after
    }

    pub fn elements(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.is_text())
    }

    pub fn first(&self, is_wanted: impl Fn(&Node) -> bool) -> Option<NodeId> {
        self.elements().find(|(_, node)| is_wanted(node)).map(|(id, _)| id)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.siblings_from(id + 1, id)
    }

    pub fn later_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.siblings_from(self[id].after, self[id].parent)
    }

    fn siblings_from(&self, first: NodeId, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let within = move |id: NodeId| (id < self[parent].after).then_some(id);
        iter::successors(within(first), move |&id| within(self[id].after))
    }

    /// The node, its parent, and so on up to the root, which is left out.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| Some(self[id].parent)).take_while(|&id| id != Self::ROOT)
    }

    /// The text in a node, less that of the notes and the ignored and withheld elements in it.
    pub fn text(&self, id: NodeId) -> String {
        let node = &self[id];
        if node.is_text() || ["script", "title"].contains(&&*node.name) {
            return (self.decode)(&self.source[node.inner.clone()]).into_owned();
        }
        let is_shown = |&child: &NodeId| {
            let is_aside =
                [Role::Ignored, Role::InlineNote, Role::NoteMark].into_iter().any(|role| self[child].is(role));
            !is_aside && !self[child].is_withheld()
        };
        self.children(id).filter(is_shown).map(|child| self.text(child)).collect()
    }
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    open: Vec<NodeId>,
    /// Of the element that is about to be opened.
    roles: u64,
}

impl Builder {
    fn open(&mut self, element: &Element) -> Result<NodeId> {
        let tag = element.source_location().bytes();
        let node = Node {
            name: element.tag_name(),
            inner: tag.end..tag.end,
            outer: tag,
            attributes: element
                .attributes()
                .iter()
                .map(|attribute| (attribute.name(), decoded(attribute.value())))
                .collect(),
            roles: std::mem::take(&mut self.roles),
            ..Node::default()
        };
        while let Some(depth) = self.implicitly_closed(&node) {
            self.close_from(depth, node.outer.start);
        }
        if self.open.len() > DEPTH_LIMIT {
            return Err(Error::new(format_args!("elements are nested more than {DEPTH_LIMIT} deep")));
        }
        let id = self.push(node);
        if element.can_have_content() {
            self.open.push(id);
        }
        Ok(id)
    }

    /// The depth of an open element that the start of `next` ends.
    fn implicitly_closed(&self, next: &Node) -> Option<usize> {
        let innermost = |closed: &[&str], scopes: &[&str]| {
            let name = |depth: usize| self.nodes[self.open[depth]].name.as_str();
            let found = (0..self.open.len()).rfind(|&at| closed.contains(&name(at)) || scopes.contains(&name(at)));
            found.filter(|&depth| closed.contains(&name(depth)))
        };
        let sibling = match next.name.as_str() {
            "li" => innermost(&["li"], &["ul", "ol", "menu", "table"]),
            "dt" | "dd" => innermost(&["dt", "dd"], &["dl", "table"]),
            "td" | "th" => innermost(&["td", "th", "caption"], &["table"]),
            "tr" => innermost(&["tr", "caption"], &["table"]),
            "tbody" | "tfoot" => innermost(&["thead", "tbody", "tr", "caption"], &["table"]),
            "option" => innermost(&["option"], &["select"]),
            "a" => innermost(&["a"], &["td", "th", "svg"]),
            _ => None,
        };
        let top = self.open.len() - 1;
        let leaves_head = self.nodes[self.open[top]].name == "head" && !IN_HEAD.contains(&next.name.as_str());
        let follows_heading = next.is(Role::Heading) && self.nodes[self.open[top]].is(Role::Heading);
        let ends_paragraph = next.is(Role::Block) && next.name != "label";
        let paragraph = || innermost(&["p"], &["button", "object", "svg", "template"]).filter(|_| ends_paragraph);
        sibling.or_else(paragraph).or((leaves_head || follows_heading).then_some(top))
    }

    /// An end tag also comes here for the unclosed elements inside its own.
    fn close(&mut self, id: NodeId, tag: &EndTag) {
        let Ok(depth) = self.open.binary_search(&id) else { return };
        let bytes = tag.source_location().bytes();
        self.close_from(depth, bytes.start);
        if self.nodes[id].name == tag.name() {
            self.nodes[id].outer.end = bytes.end;
            // A link inside it would end it early, even if it is only an anchor.
            self.nodes[id].roles |= u64::from(self.nodes[id].name == "a") << Role::Interactive as u32;
        }
    }

    fn close_from(&mut self, depth: usize, position: usize) {
        let after = self.nodes.len();
        for id in self.open.drain(depth..) {
            let node = &mut self.nodes[id];
            (node.after, node.inner.end, node.outer.end) = (after, position, position);
        }
    }

    fn text(&mut self, chunk: &TextChunk) {
        let bytes = chunk.source_location().bytes();
        if chunk.text_type() != TextType::Data || bytes.is_empty() {
            return;
        }
        match &mut self.nodes[..] {
            [_, .., last] if last.is_text() && last.outer.end == bytes.start => {
                (last.inner.end, last.outer.end) = (bytes.end, bytes.end);
            }
            _ => _ = self.push(Node { inner: bytes.clone(), outer: bytes, ..Node::default() }),
        }
    }

    fn push(&mut self, node: Node) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(Node { parent: self.open.last().copied().unwrap_or(Tree::ROOT), after: id + 1, ..node });
        id
    }
}

fn decoded(value: String) -> String {
    if value.contains('&') { decode_html_entities(&value).into_owned() } else { value }
}
