//! Reading a page's prose, block by block.

use std::mem;
use std::ops::Range;

use html_escape::decode_html_entities;

use super::font::Font;
use super::formula;
use super::passage::{GAP, Inset, InsetKind, Passage, Segment};
use super::roles::{Role, Roles};
use super::tree::{Node, NodeId, Tree};

pub struct Prose {
    pub tree: Tree,
    pub passages: Vec<Passage>,
}

impl Prose {
    /// Reads the selected elements: by default `main`, else `article`, else the whole page. Parts that are marked as
    /// another language than `language` are left out.
    pub fn read(tree: Tree, roles: &Roles, language: &str) -> Self {
        let defaults: [fn(&Node) -> bool; 2] = [|node| node.is(Role::Main), |node| node.name == "article"];
        let is_content = if roles.assigns(Role::Selected) {
            Some((|node| node.is(Role::Selected)) as fn(&Node) -> bool)
        } else {
            defaults.into_iter().find(|is_content| tree.first(is_content).is_some())
        };
        let mut reader =
            Reader { tree: &tree, language, passages: Vec::new(), passage: Passage::default(), font: Font::default() };
        match is_content {
            Some(is_content) => reader.find_content(Tree::ROOT, is_content),
            None => reader.read_children(Tree::ROOT),
        }
        reader.end_passage();
        Self { passages: reader.passages, tree }
    }

    /// By the usual roles, in the page's own language.
    pub fn of_page(tree: Tree) -> Self {
        let pages = tree.elements().filter(|(_, node)| node.name == "html" || node.name == "body");
        let language = pages.filter_map(|(_, node)| node.attribute("lang")).last().unwrap_or("en".into()).into_owned();
        Self::read(tree, &Roles::default(), &language)
    }

    /// The passages that have text from a node, and that text's range in each.
    pub fn within(&self, id: NodeId) -> impl Iterator<Item = (usize, Range<usize>)> {
        let nodes = self.tree.subtree(id);
        let first = self.passages.partition_point(|passage| passage.nodes().end <= nodes.start);
        let passages = self.passages[first..].iter().zip(first..);
        passages.map_while(move |(passage, index)| Some((index, passage.range_of(&nodes)?)))
    }

    /// Where in the source the prose begins.
    pub fn start(&self) -> usize {
        let first = self.passages.first().map_or(0, |passage| passage.segments[0].source.start);
        self.tree.source.len() - self.tree.source[first..].trim_start_matches('\u{feff}').len()
    }

    /// Whether a tag around a range of a passage would become a row or column of its own.
    pub fn is_arranged(&self, passage: usize, range: &Range<usize>) -> bool {
        self.passages[passage].nodes_in(range).any(|node| self.tree[self.tree[node].parent].is(Role::Arranged))
    }

    /// Whether any of a range of a passage lies in an element with a role.
    pub fn touches(&self, passage: usize, range: &Range<usize>, role: Role) -> bool {
        let mut nodes = self.passages[passage].nodes_in(range).flat_map(|node| self.tree.lineage(node));
        nodes.any(|node| self.tree[node].is(role))
    }
}

impl Node {
    /// Whether it is marked as another language than `language`.
    pub fn is_foreign(&self, language: &str) -> bool {
        let marked = self.attribute("lang").and_then(|tag| primary_language(&tag));
        marked.is_some() && marked != primary_language(language)
    }
}

/// `en` for `en-GB`, and nothing for what names no language.
pub fn primary_language(tag: &str) -> Option<String> {
    let primary = tag.trim().split(['-', '_']).next()?.to_ascii_lowercase();
    ((2..=3).contains(&primary.len()) && primary != "und").then_some(primary)
}

struct Reader<'a> {
    tree: &'a Tree,
    language: &'a str,
    passages: Vec<Passage>,
    passage: Passage,
    font: Font,
}

impl Reader<'_> {
    fn find_content(&mut self, parent: NodeId, is_content: fn(&Node) -> bool) {
        let tree = self.tree;
        for id in tree.children(parent).filter(|&id| !tree[id].is(Role::Ignored) && !tree[id].is_withheld()) {
            if is_content(&tree[id]) {
                self.read(id);
                self.end_passage();
            } else {
                self.find_content(id, is_content);
            }
        }
    }

    fn read_children(&mut self, parent: NodeId) {
        let tree = self.tree;
        let outer = self.font;
        self.font = outer.inside(&tree[parent]);
        tree.children(parent).for_each(|child| self.read(child));
        self.font = outer;
    }

    fn read(&mut self, id: NodeId) {
        let node = &self.tree[id];
        // It takes no room, so it parts neither words nor passages.
        if node.is(Role::Hidden) {
            return;
        }
        let is_block = node.is(Role::Block) || node.is(Role::Heading);
        if is_block {
            self.end_passage();
        }
        // A formula may be an image or a script, which are otherwise ignored.
        let is_formula =
            node.is(Role::Formula) && (!node.is(Role::Ignored) || ["img", "script"].contains(&&*node.name));
        if node.is_text() {
            self.push_text(id);
        } else if is_formula && !node.is(Role::Excluded) {
            let (kind, tex, mathml) = formula::in_element(self.tree, id);
            self.push_inset(id, kind, tex, mathml);
        } else if self.is_ignored(id) {
            self.push(GAP, node.outer.clone(), id, false);
        } else if node.is(Role::Code) {
            self.push_inset(id, InsetKind::Code, self.tree.text(id), None);
        } else if node.name == "br" {
            self.push("\n", node.outer.clone(), id, false);
        } else if node.is(Role::Heading) {
            self.passage.section += 1;
            let was_heading = mem::replace(&mut self.passage.is_heading, true);
            self.read_children(id);
            self.end_passage();
            self.passage.is_heading = was_heading;
        } else {
            self.read_children(id);
        }
        if is_block {
            self.end_passage();
        }
    }

    fn is_ignored(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        node.is(Role::Ignored)
            || node.is(Role::Excluded)
            || node.is_foreign(self.language)
            || self.tree.is_script_input(id)
    }

    fn push_text(&mut self, id: NodeId) {
        let (source, Range { mut start, end }) = (&self.tree.source, self.tree[id].inner.clone());
        while start < end {
            let rest = &source[start..end];
            let reference = leading_reference(rest);
            let length = reference.as_ref().map(|&(_, length)| length);
            let length = length.or_else(|| rest.match_indices('&').map(|(at, _)| at).find(|&at| at > 0));
            let bytes = start..length.map_or(end, |length| start + length);
            start = bytes.end;
            match reference {
                Some((decoded, _)) => self.push(&decoded, bytes, id, false),
                None => self.push(&source[bytes.clone()], bytes, id, true),
            }
        }
    }

    fn push_inset(&mut self, id: NodeId, kind: InsetKind, content: String, mathml: Option<NodeId>) {
        // A model tells formulas apart only when they are one character.
        let is_short = kind != InsetKind::Code && content.len() == 1 && content != "\\";
        let start = self.passage.text.len();
        self.push(&format!(r"\({}\)", if is_short { &content } else { "x" }), self.tree[id].outer.clone(), id, false);
        self.passage.insets.push(Inset { range: start..self.passage.text.len(), kind, content, mathml });
    }

    fn push(&mut self, text: &str, source: Range<usize>, node: NodeId, is_verbatim: bool) {
        let start = self.passage.text.len();
        self.passage.text.push_str(text);
        self.passage.segments.push(Segment {
            text: start..start + text.len(),
            source,
            node,
            is_verbatim,
            font: self.font,
        });
    }

    fn end_passage(&mut self) {
        let next = Passage { section: self.passage.section, is_heading: self.passage.is_heading, ..Passage::default() };
        let mut passage = mem::replace(&mut self.passage, next);
        if !passage.text.contains(|character: char| character.is_alphanumeric() || character.is_ascii_graphic()) {
            return;
        }
        let mut start = 0;
        for element in mem::take(&mut passage.insets) {
            passage.insets.extend(formula::in_text(&passage.text, start..element.range.start));
            start = element.range.end;
            passage.insets.push(element);
        }
        passage.insets.extend(formula::in_text(&passage.text, start..passage.text.len()));
        self.passages.push(passage);
    }
}

/// A character reference, decoded, and its length. Minifiers leave out the semicolon.
fn leading_reference(text: &str) -> Option<(String, usize)> {
    let rest = text.strip_prefix('&')?;
    let after = rest.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '#');
    let name = &rest[..rest.len() - after.len()];
    let reference = format!("&{name};");
    let decoded = decode_html_entities(&reference);
    (decoded != reference).then(|| (decoded.into_owned(), 1 + name.len() + usize::from(after.starts_with(';'))))
}
