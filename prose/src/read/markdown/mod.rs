//! The prose of CommonMark and its dialects.
//!
//! pulldown-cmark does the parsing. What it does not know is first rewritten as what it does, with a map to the source.

mod boxes;
mod spans;

use std::mem;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::directives::CODE;
use crate::document::{Block, BlockRole};
use crate::error::Result;
use crate::slices::leading;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_MATH);

/// The dialects add to each other and are read as one, but for MDX, which gives braces and indentation another meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Markdown,
    Mdx,
}

pub fn blocks(source: &str) -> Result<Vec<Block>> {
    read(source, Dialect::Markdown)
}

pub fn mdx_blocks(source: &str) -> Result<Vec<Block>> {
    read(source, Dialect::Mdx)
}

fn read(source: &str, dialect: Dialect) -> Result<Vec<Block>> {
    let boxes::Rewritten { markdown, roles } = boxes::rewrite(source, dialect);
    let markdown = spans::rewrite(&markdown.text, dialect).through(&markdown);
    let role_of_box =
        |start: usize| boxes::role_of_opener(source.get(markdown.source_of(&(start..start + 1)).start..)?);
    let mut blocks = parse(&markdown.text, role_of_box)?;
    for block in &mut blocks {
        block.prose = block.prose.through(&markdown);
        if block.role == BlockRole::Paragraph {
            let passed = &roles[..roles.partition_point(|&(start, _)| start <= block.start())];
            block.role = passed.last().and_then(|&(_, role)| role).unwrap_or_default();
        }
    }
    blocks.sort_by_key(Block::start);
    Ok(blocks)
}

/// `role_of_box` tells that of the list item or quotation which starts at a position.
fn parse(markdown: &str, role_of_box: impl Fn(usize) -> Option<BlockRole>) -> Result<Vec<Block>> {
    let mut reader = Reader { markdown, ..Reader::default() };
    // All HTML blocks are one page, in which each has its own place.
    let mut html = String::new();
    let mut events = Parser::new_ext(markdown, EXTENSIONS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::Image { .. })) => {
                if !is_inline(tag.to_end()) {
                    reader.end_block();
                }
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => {
                let role = match tag {
                    Tag::Heading { .. } => Some(BlockRole::Heading),
                    Tag::TableCell => Some(BlockRole::Cell),
                    Tag::FootnoteDefinition(_) => Some(BlockRole::Note),
                    Tag::Item | Tag::BlockQuote(_) if !range.is_empty() => role_of_box(range.start),
                    _ => None,
                };
                reader.open(&tag, role);
            }
            Event::End(end) if !is_inline(end) => reader.close(end),
            Event::Rule => reader.end_block(),
            Event::Html(_) if range.start >= html.len() => {
                html.extend(blanks(&markdown[html.len()..range.start]));
                html += &markdown[range];
            }
            event => reader.inline(event, range),
        }
    }
    if !html.is_empty() {
        reader.blocks.extend(super::html::blocks(&html)?);
    }
    reader.blocks.retain(|block| !block.prose.text.is_empty());
    Ok(reader.blocks)
}

#[derive(Default)]
struct Reader<'a> {
    markdown: &'a str,
    blocks: Vec<Block>,
    block: Block,
    /// For each open container, the role of what lies in it, and whether that is in a list.
    containers: Vec<(BlockRole, bool)>,
    /// Where in the block each open emphasis began.
    emphasis: Vec<usize>,
    is_in_code: bool,
    is_in_link: bool,
    has_link: bool,
    has_unlinked_words: bool,
}

impl Reader<'_> {
    fn open(&mut self, tag: &Tag, role: Option<BlockRole>) {
        self.end_block();
        let (outer, is_in_list) = self.containers.last().copied().unwrap_or_default();
        self.containers.push((role.unwrap_or(outer), is_in_list || *tag == Tag::Item));
    }

    fn close(&mut self, end: TagEnd) {
        if end == TagEnd::DefinitionListTitle && !self.block.prose.text.is_empty() {
            self.block.emphasis.push(0..self.block.prose.text.len());
        }
        self.end_block();
        self.containers.pop();
    }

    fn end_block(&mut self) {
        let (role, is_in_list) = self.containers.last().copied().unwrap_or_default();
        let is_link = role == BlockRole::Paragraph && is_in_list && self.has_link && !self.has_unlinked_words;
        self.blocks.push(Block { role: if is_link { BlockRole::Links } else { role }, ..mem::take(&mut self.block) });
        self.emphasis.clear();
        (self.is_in_code, self.has_link, self.has_unlinked_words) = (false, false, false);
    }

    fn inline(&mut self, event: Event, range: Range<usize>) {
        let Block { prose, emphasis, .. } = &mut self.block;
        let here = prose.text.len();
        match emphasis_edge(&event) {
            Some(Edge::Start) => self.emphasis.push(here),
            Some(Edge::End) => {
                emphasis.extend(self.emphasis.pop().filter(|&start| start < here).map(|start| start..here))
            }
            None => {}
        }
        match event {
            Event::Start(Tag::Link { .. }) => (self.is_in_link, self.has_link) = (true, true),
            Event::End(TagEnd::Link) => self.is_in_link = false,
            Event::InlineHtml(tag) => {
                let name = tag_name(&tag);
                match name.trim_matches('/') {
                    "br" => prose.push("\n", range),
                    "code" | "kbd" | "samp" | "script" | "style" | "tt" => {
                        self.is_in_code = !name.starts_with('/');
                        prose.push(if self.is_in_code { CODE } else { "" }, range);
                    }
                    _ => {}
                }
            }
            _ if self.is_in_code => {}
            Event::Text(text) => {
                // Markdown takes the backslash off `\(` and `\)`, which MathJax and a model both need.
                if text.starts_with(['(', ')', '[', ']']) && self.markdown[..range.start].ends_with('\\') {
                    prose.push("\\", range.start - 1..range.start);
                }
                self.has_unlinked_words |= !self.is_in_link && text.contains(char::is_alphabetic);
                prose.push(&text, range);
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => prose.push(&format!(r"\({tex}\)"), range),
            Event::Code(_) => prose.push(CODE, range),
            Event::SoftBreak | Event::HardBreak => prose.push("\n", range),
            _ => {}
        }
    }
}

enum Edge {
    Start,
    End,
}

fn emphasis_edge(event: &Event) -> Option<Edge> {
    match event {
        Event::Start(Tag::Emphasis | Tag::Strong) => Some(Edge::Start),
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => Some(Edge::End),
        Event::InlineHtml(tag) => {
            let name = tag_name(tag);
            let is_emphasis = ["b", "cite", "dfn", "em", "i", "strong", "var"].contains(&name.trim_start_matches('/'));
            is_emphasis.then(|| if name.starts_with('/') { Edge::End } else { Edge::Start })
        }
        _ => None,
    }
}

/// In lower case, with its slashes.
fn tag_name(tag: &str) -> String {
    leading(&tag[1..], |sign| sign == '/' || sign.is_ascii_alphabetic()).to_ascii_lowercase()
}

/// A space for each byte, but for the ends of lines.
fn blanks(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' })
}

fn is_inline(end: TagEnd) -> bool {
    matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}
