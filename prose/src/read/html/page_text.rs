//! Reading a page's prose, block by block.

use std::ops::Range;
use std::{iter, mem};

use super::font::Font;
use super::roles::{Role, Roles};
use super::text_block::{GAP, Inset, InsetKind, Segment, TextBlock};
use super::tree::{Node, NodeId, Tree};
use super::{block_role, content, formula};
use crate::document::BlockRole;
use crate::slices::range_of;

pub struct PageText {
    pub tree: Tree,
    pub passages: Vec<TextBlock>,
}

impl PageText {
    /// Reads the selected elements, or else the page's main text. Parts that are marked as another language than
    /// `language` are left out.
    pub fn read(tree: Tree, roles: &Roles, language: &str) -> Self {
        let mut reader = Reader::new(&tree, language, BlockRole::Paragraph);
        for root in content::roots(&tree, roles) {
            if root == Tree::ROOT {
                reader.read_children(root);
            } else {
                let around = Vec::from_iter(tree.lineage(tree[root].parent));
                reader.role =
                    around.iter().rfold(BlockRole::Paragraph, |role, &id| block_role::inside(&tree, id, role));
                reader.read(root);
            }
            reader.end_passage();
        }
        Self { passages: reader.passages, tree }
    }

    /// By the usual roles, and the page's own styles and language.
    pub fn of_page(mut tree: Tree) -> Self {
        tree.apply_own_styles();
        let pages = tree.elements().filter(|(_, node)| node.name == "html" || node.name == "body");
        let language = pages.filter_map(|(_, node)| node.attribute("lang")).last().unwrap_or("en".into()).into_owned();
        Self::read(tree, &Roles::default(), &language)
    }

    /// The passages that have text from a node, and that text's range in each. A note inside a sentence counts only
    /// for the nodes that are in it.
    pub fn within(&self, id: NodeId) -> impl Iterator<Item = (usize, Range<usize>)> {
        let nodes = self.tree.subtree(id);
        let mut first = self.passages.partition_point(|passage| passage.reach <= nodes.start);
        if let Some(host) = self.passages.get(first).filter(|host| host.range_of(&nodes).is_none()) {
            let notes = &self.passages[first + 1..][..host.notes];
            first += 1 + notes.partition_point(|note| note.nodes().end <= nodes.start);
        }
        let indices = iter::successors(Some(first), |&index| Some(index + 1 + self.passages.get(index)?.notes));
        indices.map_while(move |index| Some((index, self.passages.get(index)?.range_of(&nodes)?)))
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
    passages: Vec<TextBlock>,
    passage: TextBlock,
    /// Those that were written inside `passage`.
    notes: Vec<TextBlock>,
    is_in_note: bool,
    /// How many headings have begun.
    section: usize,
    role: BlockRole,
    font: Font,
    is_in_link: bool,
}

impl<'a> Reader<'a> {
    fn new(tree: &'a Tree, language: &'a str, role: BlockRole) -> Self {
        Self {
            tree,
            language,
            passages: Vec::new(),
            passage: TextBlock::default(),
            notes: Vec::new(),
            is_in_note: false,
            section: 0,
            role,
            font: Font::default(),
            is_in_link: false,
        }
    }

    fn read_children(&mut self, parent: NodeId) {
        let tree = self.tree;
        let outer = (self.font, self.is_in_link);
        self.font = self.font.inside(&tree[parent]);
        self.is_in_link |= tree[parent].is(Role::Link);
        tree.children(parent).for_each(|child| self.read(child));
        (self.font, self.is_in_link) = outer;
    }

    /// The sentence goes on around a note, which follows its passage.
    fn read_note(&mut self, id: NodeId) {
        self.push(GAP, self.tree[id].outer.clone(), id, false);
        let mut reader = Self { is_in_note: true, ..Self::new(self.tree, self.language, BlockRole::Note) };
        reader.read_children(id);
        reader.end_passage();
        self.notes.append(&mut reader.passages);
    }

    fn read(&mut self, id: NodeId) {
        let node = &self.tree[id];
        // It takes no room, so it parts neither words nor passages.
        if node.is(Role::Hidden) {
            return;
        }
        let is_note = node.is(Role::InlineNote) && !self.is_in_note;
        let is_block = (node.is(Role::Block) || node.is(Role::Heading)) && !is_note && !node.is(Role::NoteMark);
        let outer_role = self.role;
        if is_block {
            self.end_passage();
            self.role = block_role::inside(self.tree, id, outer_role);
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
        } else if is_note {
            self.read_note(id);
        } else {
            if node.is(Role::Heading) {
                self.section += 1;
                self.passage.level = block_role::level(self.tree, id);
            }
            let (start, passages) = (self.passage.text.len(), self.passages.len());
            self.read_children(id);
            let is_abbreviation = ["abbr", "acronym"].contains(&&*node.name) && passages == self.passages.len();
            if let Some(long) = is_abbreviation.then(|| node.attribute("title")).flatten()
                && let Some(short) = self.passage.text.get(start..)
            {
                self.passage.abbreviations.push((range_of(short.trim(), &self.passage.text), long.into_owned()));
            }
        }
        if is_block {
            self.end_passage();
            self.role = outer_role;
        }
    }

    fn is_ignored(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        node.is(Role::Ignored)
            || node.is(Role::Excluded)
            || node.is(Role::NoteMark)
            || node.is_foreign(self.language)
            || self.tree.is_script_input(id)
    }

    fn push_text(&mut self, id: NodeId) {
        let (source, Range { mut start, end }) = (&self.tree.source, self.tree[id].inner.clone());
        while start < end {
            let rest = &source[start..end];
            let reference = leading_reference(self.tree, rest);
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
            is_in_link: self.is_in_link,
        });
    }

    fn end_passage(&mut self) {
        let (mut passage, mut notes) = (mem::take(&mut self.passage), mem::take(&mut self.notes));
        notes.iter_mut().for_each(|note| note.section = self.section);
        if passage.text.contains(|character: char| character.is_alphanumeric() || character.is_ascii_graphic()) {
            find_written_formulas(&mut passage);
            let role = if self.role == BlockRole::Paragraph { block_role::of_paragraph(&passage) } else { self.role };
            let reach = passage.nodes().end.max(notes.last().map_or(0, |note| note.reach));
            notes.iter_mut().for_each(|note| note.reach = reach);
            let (section, is_heading) = (self.section, role == BlockRole::Heading);
            self.passages.push(TextBlock { section, is_heading, role, notes: notes.len(), reach, ..passage });
        }
        self.passages.append(&mut notes);
    }
}

/// Adds the formulas that are still TeX to those that are elements.
fn find_written_formulas(passage: &mut TextBlock) {
    let mut start = 0;
    for element in mem::take(&mut passage.insets) {
        passage.insets.extend(formula::in_text(&passage.text, start..element.range.start));
        start = element.range.end;
        passage.insets.push(element);
    }
    passage.insets.extend(formula::in_text(&passage.text, start..passage.text.len()));
}

/// A character reference, decoded, and its length. Minifiers leave out the semicolon.
fn leading_reference(tree: &Tree, text: &str) -> Option<(String, usize)> {
    let rest = text.strip_prefix('&')?;
    let after = rest.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '#');
    let name = &rest[..rest.len() - after.len()];
    let reference = format!("&{name};");
    let decoded = (tree.decode)(&reference);
    (decoded != reference).then(|| (decoded.into_owned(), 1 + name.len() + usize::from(after.starts_with(';'))))
}
