//! The prose of CommonMark and its dialects.
//!
//! pulldown-cmark does the parsing. What it does not know is first rewritten as what it does, with a map to the source.

mod boxes;
mod spans;

use std::mem;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::includes::Content;
use crate::document::{Block, BlockRole, SMALLEST_SECTION};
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
pub enum Dialect {
    Markdown,
    Mdx,
}

pub fn read(source: &str, dialect: Dialect) -> Result<Content> {
    let boxes::Rewritten { markdown, roles, embedded: mut content } = boxes::rewrite(source, dialect);
    let markdown = spans::rewrite(&markdown.text, dialect).through(&markdown);
    let source_at = |at: usize| source.get(markdown.source_of(&(at..at + 1)).start..).unwrap_or_default();
    content.blocks.extend(parse(&markdown.text, source_at)?.into_iter().map(|block| block.through(&markdown)));
    for block in content.blocks.iter_mut().filter(|block| block.role == BlockRole::Paragraph) {
        let passed = &roles[..roles.partition_point(|&(start, _)| start <= block.start())];
        block.role = passed.last().and_then(|&(_, role)| role).unwrap_or_default();
    }
    content.blocks.sort_by_key(Block::start);
    Ok(content)
}

/// `source_at` gives the source from a position on, as it was before it was rewritten.
fn parse<'a>(markdown: &str, source_at: impl Fn(usize) -> &'a str) -> Result<Vec<Block>> {
    let mut reader = Reader { markdown, ..Reader::default() };
    // All HTML blocks are one page, in which each has its own place.
    let mut html = String::new();
    let mut events = Parser::new_ext(markdown, EXTENSIONS).into_offset_iter();
    let mut has_ended_table = false;
    while let Some((event, range)) = events.next() {
        let follows_table = mem::replace(&mut has_ended_table, event == Event::End(TagEnd::Table));
        match event {
            // To Pandoc and Quarto, the text of a labelled image is its caption.
            Event::Start(tag @ Tag::Image { .. }) if source_at(range.end - 1).starts_with("){#fig") => {
                reader.open(&tag, Some(BlockRole::Caption));
            }
            Event::End(TagEnd::Image) => reader.close(TagEnd::Image),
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
                    Tag::Item | Tag::BlockQuote(_) if !range.is_empty() => {
                        boxes::role_of_opener(source_at(range.start))
                    }
                    Tag::Paragraph if follows_table && is_table_caption(&markdown[range]) => Some(BlockRole::Caption),
                    _ => None,
                };
                reader.open(&tag, role);
                if let Tag::Heading { level, .. } = tag
                    && level as u8 <= SMALLEST_SECTION
                {
                    reader.block.level = level as u8;
                }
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

/// As Pandoc writes it.
fn is_table_caption(paragraph: &str) -> bool {
    paragraph.starts_with(": ") || paragraph.starts_with("Table: ")
}

#[derive(Default)]
struct Reader<'a> {
    markdown: &'a str,
    blocks: Vec<Block>,
    block: Block,
    /// For each open container, the role of what lies in it, and whether that is in a list.
    containers: Vec<(BlockRole, bool)>,
    /// Where in the block each open emphasis began, and whether it marks a term.
    emphasis: Vec<(usize, bool)>,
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
        let Block { prose, emphasis, stressed, terms, placeholders, .. } = &mut self.block;
        let here = prose.text.len();
        match emphasis_edge(&event) {
            Some(Edge::Start { is_term }) => self.emphasis.push((here, is_term)),
            Some(Edge::End) => {
                if let Some((start, is_term)) = self.emphasis.pop().filter(|&(start, _)| start < here) {
                    emphasis.push(start..here);
                    if is_term { terms } else { stressed }.push(start..here);
                }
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
                        if self.is_in_code {
                            self.block.push_code("", range);
                        }
                    }
                    _ => {}
                }
            }
            Event::Text(text) if self.is_in_code => {
                placeholders.last_mut().into_iter().for_each(|(_, code)| *code += &text)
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
            Event::InlineMath(tex) => self.block.push_formula(&tex, false, range),
            Event::DisplayMath(tex) => self.block.push_formula(&tex, true, range),
            Event::Code(code) => self.block.push_code(&code, range),
            Event::SoftBreak | Event::HardBreak => prose.push("\n", range),
            _ => {}
        }
    }
}

enum Edge {
    Start { is_term: bool },
    End,
}

fn emphasis_edge(event: &Event) -> Option<Edge> {
    match event {
        Event::Start(Tag::Emphasis | Tag::Strong) => Some(Edge::Start { is_term: false }),
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => Some(Edge::End),
        Event::InlineHtml(tag) => {
            let name = tag_name(tag);
            let is_emphasis = ["b", "cite", "dfn", "em", "i", "strong", "var"].contains(&name.trim_start_matches('/'));
            is_emphasis.then(|| if name.starts_with('/') { Edge::End } else { Edge::Start { is_term: name == "dfn" } })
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
