//! The prose of CommonMark, with the extensions of GitHub and of site generators.

use std::mem;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::document::{Block, BlockRole};
use crate::error::Result;
use crate::slices::leading;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_MATH);

/// What stands for a piece of code, so that the model reads one word.
const CODE: &str = r"\(x\)";

pub fn blocks(source: &str) -> Result<Vec<Block>> {
    let (mut blocks, mut block, mut is_in_code) = (Vec::new(), Block::default(), false);
    // All HTML blocks are one page, in which each has its own place.
    let mut html = String::new();
    // Where in the block each open emphasis began.
    let mut emphasis = Vec::new();
    let markdown = without_additions(source);
    let mut events = Parser::new_ext(&markdown, EXTENSIONS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let here = block.prose.text.len();
        match emphasis_edge(&event) {
            Some(Edge::Start) => emphasis.push(here),
            Some(Edge::End) => {
                block.emphasis.extend(emphasis.pop().filter(|&start| start < here).map(|start| start..here))
            }
            None if matches!(&event, Event::Start(tag) if !is_inline(tag.to_end())) => emphasis.clear(),
            None => {}
        }
        match event {
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::Image { .. })) => {
                if !is_inline(tag.to_end()) {
                    blocks.push(mem::take(&mut block));
                }
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => {
                let role = if matches!(tag, Tag::Heading { .. }) { BlockRole::Heading } else { BlockRole::Paragraph };
                blocks.push(mem::replace(&mut block, Block { role, ..Block::default() }));
            }
            Event::End(end) if !is_inline(end) => {
                blocks.push(mem::take(&mut block));
                is_in_code = false;
            }
            Event::Html(_) if range.start >= html.len() => {
                html.extend(blanks(&markdown[html.len()..range.start]));
                html += &markdown[range];
            }
            Event::InlineHtml(tag) => {
                let name = tag_name(&tag);
                match name.trim_matches('/') {
                    "br" => block.prose.push("\n", range),
                    "code" | "kbd" | "samp" | "script" | "style" | "tt" => {
                        is_in_code = !name.starts_with('/');
                        block.prose.push(if is_in_code { CODE } else { "" }, range);
                    }
                    _ => {}
                }
            }
            _ if is_in_code => {}
            Event::Text(text) => {
                // Markdown takes the backslash off `\(` and `\)`, which MathJax and a model both need.
                let is_delimiter = text.starts_with(['(', ')', '[', ']']) && markdown[..range.start].ends_with('\\');
                if is_delimiter {
                    block.prose.push("\\", range.start - 1..range.start);
                }
                block.prose.push(&text, range);
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => block.prose.push(&format!(r"\({tex}\)"), range),
            Event::Code(_) => block.prose.push(CODE, range),
            Event::SoftBreak | Event::HardBreak => block.prose.push("\n", range),
            _ => {}
        }
    }
    if !html.is_empty() {
        blocks.extend(super::html::blocks(&html)?);
    }
    blocks.retain(|block| !block.prose.text.is_empty());
    blocks.sort_by_key(Block::start);
    Ok(blocks)
}

enum Edge {
    Start,
    End,
}

fn emphasis_edge(event: &Event) -> Option<Edge> {
    match event {
        Event::Start(Tag::Emphasis | Tag::Strong | Tag::DefinitionListTitle) => Some(Edge::Start),
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::DefinitionListTitle) => Some(Edge::End),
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

/// The source with every byte in its place, less the front matter and the first lines of MkDocs' boxes.
fn without_additions(source: &str) -> String {
    let body = front_matter(source).map_or(0, |range| range.end);
    let mut markdown = String::from_iter(blanks(&source[..body]));
    for line in source[body..].split_inclusive('\n') {
        let start = leading(line, |sign| sign == ' ' || sign == '\t').len();
        let opens_box = ["!!! ", "??? ", "???+ ", "=== \""].iter().any(|opener| line[start..].starts_with(opener));
        if opens_box && line[start..].trim_ascii_end().len() > 4 {
            // What follows is indented by four, as in a list's item that begins so.
            markdown.extend([&line[..start], "-   #"]);
            markdown.extend(blanks(line).skip(start + 5));
        } else {
            markdown += line;
        }
    }
    markdown
}

/// With these options the parser would also take any later text between two rules.
fn front_matter(source: &str) -> Option<Range<usize>> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let (first, range) = Parser::new_ext(source, options).into_offset_iter().next()?;
    matches!(first, Event::Start(Tag::MetadataBlock(_))).then_some(range)
}

/// A space for each byte, but for the ends of lines.
fn blanks(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' })
}

fn is_inline(end: TagEnd) -> bool {
    matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}
