//! What the dialects write on lines of their own, as CommonMark: directives, fenced divs, admonitions and callouts.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Dialect;
use crate::document::{BlockRole, Syntax};
use crate::mapped::Mapped;
use crate::read::directives::{Argument, Directive, is_language, is_name_character};
use crate::read::includes::{Content, Include};
use crate::read::rst;
use crate::read::titles::role_of_first_word;
use crate::slices::{leading, lines, range_of};

/// Ends the paragraph before it, and prints nothing.
const RULE: &str = "___";

pub struct Rewritten {
    /// It has the source's lines, so that a fault's line is right.
    pub markdown: Mapped,
    /// In order: from where in the source each role holds.
    pub roles: Vec<(usize, Option<BlockRole>)>,
    /// What is no part of the Markdown: includes, and boxes of reStructuredText.
    pub embedded: Content,
}

pub fn rewrite(source: &str, dialect: Dialect) -> Rewritten {
    let mut writer = Writer {
        source,
        dialect,
        done: Rewritten { markdown: Mapped::default(), roles: Vec::new(), embedded: Content::default() },
        boxes: Vec::new(),
        state: State::BetweenBlocks,
    };
    let start = source.len() - source.trim_start_matches('\u{feff}').len();
    let body = start + front_matter(&source[start..]).map_or(0, |range| range.end);
    let mut lines = lines(&source[start..]).peekable();
    while let Some((line, end)) = lines.next() {
        if range_of(line, source).start >= body {
            writer.line(line, lines.peek().map_or("", |(next, _)| next));
        }
        writer.put(if end.is_empty() { "" } else { "\n" }, end);
    }
    if let State::Hidden(hidden) = writer.state {
        writer.end_hidden(hidden, source.len());
    }
    writer.done
}

/// The role of a box that Markdown itself closes, by how its source begins: `!!! definition` or `> [!example]`.
pub fn role_of_opener(source: &str) -> Option<BlockRole> {
    let head = source[..source.floor_char_boundary(60)].trim_start_matches([' ', '\t', '>']);
    let name = ["!!! ", "??? ", "???+ ", "[!"].iter().find_map(|opener| head.strip_prefix(opener))?;
    let (name, title) = name.split_at(leading(name, is_name_character).len());
    Directive::named(name).role().or_else(|| role_of_first_word(lines(title).next()?.0))
}

#[derive(Clone, Copy)]
enum State<'a> {
    BetweenBlocks,
    Paragraph,
    /// Up to this fence, the lines are the parser's to skip.
    Code(&'a str),
    Hidden(Hidden<'a>),
    /// Just after a directive's name, where `:key: value` may stand.
    Options,
    YamlOptions,
    /// MDX's `import` or `export`, which an empty line ends.
    Script,
}

/// A box whose lines are left out of the Markdown, up to its fence.
#[derive(Clone, Copy)]
struct Hidden<'a> {
    fence: &'a str,
    directive: Directive,
    argument: &'a str,
    /// Where in the source its first line ends.
    body: usize,
}

struct Writer<'a> {
    source: &'a str,
    dialect: Dialect,
    done: Rewritten,
    /// The fence and role of each open box, outermost first.
    boxes: Vec<(&'a str, Option<BlockRole>)>,
    state: State<'a>,
}

impl<'a> Writer<'a> {
    fn line(&mut self, line: &'a str, next: &str) {
        // MDX has no indented code, and authors indent what lies between tags.
        let line = if self.dialect == Dialect::Mdx { line.trim_ascii_start() } else { line };
        let (margin, rest) = line.split_at(leading(line, |sign| " \t>".contains(sign)).len());
        let text = rest.trim_ascii_end();
        self.put(margin, margin);
        self.state = match self.state {
            State::Code(fence) => {
                self.put(rest, rest);
                if closes(text, fence) { State::BetweenBlocks } else { self.state }
            }
            State::Hidden(hidden) if closes(text, hidden.fence) => {
                self.end_hidden(hidden, range_of(line, self.source).start);
                State::BetweenBlocks
            }
            State::YamlOptions if text == "---" => State::BetweenBlocks,
            State::Script if text.is_empty() => State::BetweenBlocks,
            State::Hidden(_) | State::YamlOptions | State::Script => self.state,
            State::Options if text == "---" && next.contains(':') => State::YamlOptions,
            State::Options if is_option(text) => State::Options,
            State::BetweenBlocks if self.dialect == Dialect::Mdx && is_script(text) => State::Script,
            // MyST's comments.
            State::BetweenBlocks | State::Options if text.starts_with("% ") && !text.ends_with("%%") => self.state,
            _ => self.block_line(margin, rest, next),
        };
    }

    fn block_line(&mut self, margin: &str, line: &'a str, next: &str) -> State<'a> {
        let text = line.trim_ascii_end();
        if let Some(fence) = fence(text) {
            return self.fenced(text, fence, next);
        }
        let callout = text.strip_prefix("[!").filter(|_| margin.contains('>')).and_then(|rest| rest.split_once(']'));
        if ["!!! ", "??? ", "???+ ", "=== \""].iter().any(|opener| text.starts_with(opener)) {
            // What follows is indented by four, as in a list's item that begins so.
            self.put("-   #", text);
        } else if let Some((name, title)) = callout.filter(|(name, _)| name.chars().all(is_name_character)) {
            // In a callout of one line, the title is all that it says.
            self.put(if next.trim_start().starts_with('>') { "# " } else { "" }, name);
            let title = title.trim_start_matches(['+', '-', ' ']);
            self.put(title, title);
        } else if let Some(include) = self.shortcode_include(text) {
            self.done.embedded.includes.push(include);
            self.put(RULE, text);
        } else if text.starts_with('(') && text.ends_with(")=") || text == "+++" || text.starts_with("+++ {") {
            self.put(RULE, text);
        } else {
            self.put(line, line);
            let item = text.trim_start_matches(|sign: char| sign.is_ascii_digit() || "-*+.) ".contains(sign));
            return match fence(item).filter(|fence| !fence.starts_with(':')) {
                Some(fence) => State::Code(fence),
                None if text.is_empty() || text.starts_with('#') => State::BetweenBlocks,
                None => State::Paragraph,
            };
        }
        State::BetweenBlocks
    }

    fn fenced(&mut self, line: &'a str, fence: &'a str, next: &str) -> State<'a> {
        let (info, has_colons) = (line[fence.len()..].trim_ascii_start(), fence.starts_with(':'));
        // Pandoc closes a div with any three colons.
        let closes_box = |(open, _): &mut (&str, _)| closes(line, if open.starts_with(':') { ":::" } else { open });
        if self.boxes.pop_if(closes_box).is_some() || has_colons && info.is_empty() {
            self.put_edge(fence);
            return State::BetweenBlocks;
        }
        let (directive, argument) = directive(info);
        let is_box = match directive {
            Directive::Literal => false,
            Directive::Unknown => !is_chunk(info, next),
            _ => info.starts_with('{'),
        };
        if !(has_colons || is_box) {
            self.put(line, line);
            return State::Code(fence);
        }
        if matches!(directive, Directive::Literal | Directive::Include | Directive::Rst) {
            self.put(RULE, fence);
            return State::Hidden(Hidden { fence, directive, argument, body: range_of(line, self.source).end });
        }
        let titled = info.split_once("title=").and_then(|(_, title)| role_of_first_word(title));
        self.boxes.push((fence, directive.role_with(argument).or(titled).or(self.role())));
        match directive {
            Directive::Prose(kind @ (Argument::Text | Argument::Title), _) if !argument.is_empty() => {
                self.done.roles.push((range_of(fence, self.source).start, self.role()));
                // Only MyST, which has braces, lets a box's text begin on its first line.
                self.put(if kind == Argument::Text && info.starts_with('{') { "" } else { "# " }, fence);
                self.put(argument, argument);
            }
            Directive::Prose(Argument::Caption, _) if !argument.is_empty() => {
                let range = range_of(argument, self.source);
                self.done.roles.extend([(range.start, Some(BlockRole::Caption)), (range.end, self.role())]);
                self.put(argument, argument);
                self.put("\n", &argument[argument.len()..]);
            }
            _ => self.put_edge(fence),
        }
        State::Options
    }

    fn end_hidden(&mut self, Hidden { fence, directive, argument, body }: Hidden, end: usize) {
        let text = &self.source[body..end];
        if directive == Directive::Include {
            let at = range_of(fence, self.source).start;
            self.done.embedded.includes.extend(Include::directive(argument, text, at, Syntax::Markdown, self.role()));
        } else if directive == Directive::Rst {
            let mut part = Mapped::default();
            part.push(text, body..end);
            self.done.embedded.embed(rst::read(text), &part);
        }
    }

    /// Quarto's `{{< include file >}}`, or mdBook's `{{#include file}}`, which mostly names code.
    fn shortcode_include(&self, line: &str) -> Option<Include> {
        let inside = |opener: &str, closer: &str| {
            line.strip_prefix(opener)?.strip_suffix(closer)?.trim().strip_prefix("include ")
        };
        let quarto = inside("{{<", ">}}");
        let path = quarto.or_else(|| inside("{{#", "}}").filter(|path| path.ends_with(".md")))?;
        Some(Include {
            at: range_of(line, self.source).start,
            path: path.trim().trim_matches(['"', '\'']).to_owned(),
            syntax: Syntax::Markdown,
            role: self.role(),
            starts_from_main: quarto.is_some(),
            options: Vec::new(),
        })
    }

    fn role(&self) -> Option<BlockRole> {
        self.boxes.last().and_then(|&(_, role)| role)
    }

    fn put_edge(&mut self, fence: &str) {
        self.done.roles.push((range_of(fence, self.source).start, self.role()));
        self.put(RULE, fence);
    }

    fn put(&mut self, text: &str, instead_of: &str) {
        self.done.markdown.push(text, range_of(instead_of, self.source));
    }
}

fn fence(line: &str) -> Option<&str> {
    let fence = leading(line, |sign| "`~:".contains(sign) && line.starts_with(sign));
    let is_code_span = fence.starts_with('`') && line[fence.len()..].contains('`') && !line.contains("} ");
    (fence.len() >= 3 && !is_code_span).then_some(fence)
}

fn closes(line: &str, fence: &str) -> bool {
    line.starts_with(fence) && line.chars().all(|sign| fence.starts_with(sign))
}

/// Reads `{name} argument`, `{name, option=1}`, `{.class #def-label}`, `name argument` and `name[argument]`.
fn directive(info: &str) -> (Directive, &str) {
    let Some((inside, argument)) = info.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
        let name = leading(info, is_name_character);
        return (Directive::named(name), info[name.len()..].trim_matches([' ', '[', ']', ':']));
    };
    let name = leading(inside, is_name_character);
    let attributes = inside.split([' ', ',']).filter_map(|word| match word.split_at_checked(1)? {
        (".", class) => Some(class),
        ("#", id) => id.split('-').next().filter(|prefix| Directive::named(prefix).role().is_some()),
        _ => None,
    });
    let directive = match name {
        "" => attributes.map(Directive::named).find(|&own| own != Directive::Unknown).unwrap_or(Directive::Unknown),
        name => Directive::named(name),
    };
    (directive, argument.trim_matches([' ', ':']))
}

/// Whether a fence with an unknown name holds code. A directive has nothing but its name in its braces.
fn is_chunk(info: &str, next: &str) -> bool {
    let name = info.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or("", |(name, _)| name);
    let has_chunk_option = ["#|", "//|", "%%|"].iter().any(|start| next.trim_start().starts_with(start));
    !name.starts_with(char::is_alphabetic)
        || !name.chars().all(is_name_character)
        || is_language(name)
        || has_chunk_option
}

fn is_option(line: &str) -> bool {
    let key = line.strip_prefix(':').and_then(|rest| rest.split_once(':'));
    key.is_some_and(|(key, _)| !key.is_empty() && key.chars().all(is_name_character))
}

fn is_script(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("export ")
}

/// With these options the parser would also take any later text between two rules.
fn front_matter(source: &str) -> Option<Range<usize>> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let source = source.starts_with(['-', '+']).then(|| source.replace("\r\n", " \n").replace('\r', "\n"))?;
    let (first, range) = Parser::new_ext(&source, options).into_offset_iter().next()?;
    matches!(first, Event::Start(Tag::MetadataBlock(_))).then_some(range)
}
