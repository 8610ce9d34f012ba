//! What the dialects write within a line, as CommonMark: roles, bracketed spans, notes, comments, shortcodes and JSX.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::{Dialect, EXTENSIONS};
use crate::inline::{Construct, Source};
use crate::mapped::Mapped;
use crate::read::directives::{TextRole, is_name_character, link_title};
use crate::slices::{leading, range_of};

/// How far the end of attributes, a tag or an expression is looked for, in bytes. It keeps time linear.
const REACH: usize = 1000;

/// Obsidian's, and MDX's.
const COMMENTS: [(&str, &str); 2] = [("%%", "%%"), ("{/*", "*/}")];
/// The shortcodes of Quarto, Hugo, mdBook and Jekyll, Pandoc's citations, and bookdown's index and labels.
const UNSHOWN: [(&str, &str); 7] =
    [("\\index{", "}"), ("(ref:", ")"), ("{{<", ">}}"), ("{{%", "%}}"), ("{{#", "}}"), ("{%", "%}"), ("[@", "]")];

enum Edit {
    Replace(&'static str),
    /// Pandoc's `^[a note]` moves to the end, as a footnote.
    OpenNote,
    CloseNote,
}

pub fn rewrite(markdown: &str, dialect: Dialect) -> Mapped {
    let mut finder = Finder {
        markdown,
        dialect,
        last_closers: COMMENTS.map(|(_, closer)| markdown.rfind(closer)),
        brackets: Vec::new(),
        edits: Vec::new(),
    };
    let (mut at, mut literals) = (0, literals(markdown, dialect).into_iter().peekable());
    while let Some(character) = markdown[at..].chars().next() {
        at = match literals.next_if(|literal| literal.start <= at) {
            Some(literal) => at.max(literal.end),
            None => finder.construct(at).unwrap_or(at + character.len_utf8()),
        };
    }
    finder.edits.sort_by_key(|(range, _)| range.start);
    apply(markdown, finder.edits)
}

/// Code, formulas and HTML, in which none of this is markup.
fn literals(markdown: &str, dialect: Dialect) -> Vec<Range<usize>> {
    let events = Parser::new_ext(markdown, EXTENSIONS).into_offset_iter().filter(|(event, _)| match event {
        Event::Start(Tag::CodeBlock(_)) | Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => true,
        Event::Html(_) | Event::InlineHtml(_) => dialect != Dialect::Mdx,
        _ => false,
    });
    events.map(|(_, range)| range).collect()
}

fn apply(markdown: &str, edits: Vec<(Range<usize>, Edit)>) -> Mapped {
    let (mut body, mut notes, mut depth, mut at) = (Mapped::default(), Mapped::default(), 0, 0);
    for (range, edit) in edits {
        let written = if depth > 0 { &mut notes } else { &mut body };
        written.push(&markdown[at..range.start], at..range.start);
        at = range.end;
        match edit {
            Edit::Replace(text) => {
                // Lines keep their numbers.
                let line_ends = "\n".repeat(markdown[range.clone()].matches('\n').count());
                written.push(&(text.to_owned() + &line_ends), range);
            }
            Edit::OpenNote => {
                notes.push(if depth == 0 { "\n\n[^note]: " } else { " " }, range);
                depth += 1;
            }
            Edit::CloseNote => depth -= 1,
        }
    }
    body.push(&markdown[at..], at..markdown.len());
    body.append(&notes);
    body
}

struct Finder<'a> {
    markdown: &'a str,
    dialect: Dialect,
    /// For each kind of comment. One that opens later is never closed, and needs no search.
    last_closers: [Option<usize>; 2],
    /// The `[` or `^[` that are open in this paragraph.
    brackets: Vec<Range<usize>>,
    edits: Vec<(Range<usize>, Edit)>,
}

impl Finder<'_> {
    /// Notes the edits for what starts here, and gives its end.
    fn construct(&mut self, at: usize) -> Option<usize> {
        let (before, rest) = self.markdown.split_at(at);
        if !rest.starts_with(['%', '{', '[', ']', '^', '\\', '\n', '=', '<', '(']) {
            return None;
        }
        let near = &rest[..rest.floor_char_boundary(REACH)];
        if let Some(length) = self.comment(at).or_else(|| unshown(near)) {
            return self.replace(at..at + length, "");
        }
        match near.as_bytes() {
            _ if near.starts_with("\\@ref(") => self.replace(at..at + near.find(')')? + 1, "1"),
            _ if near.starts_with("\\begin{") => self.environment(at, near),
            [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => Some(at + 2),
            [b'\n', b'\n', ..] => {
                self.brackets.clear();
                None
            }
            [b'[', ..] | [b'^', b'[', ..] => {
                let end = at + 1 + usize::from(near.starts_with('^'));
                self.brackets.push(at..end);
                Some(end)
            }
            [b']', ..] => self.close_bracket(at, &near[1..]),
            [b'=', b'=', ..] => self.highlight(at, before, &near[2..]),
            [b'{', ..] if self.dialect == Dialect::Mdx => {
                let length = jsx_length(near, '}')?;
                self.replace(at..at + length, if before.ends_with('=') { "\"\"" } else { "" })
            }
            [b'{', ..] => self.role(at, near).or_else(|| {
                let length =
                    attributes(near).filter(|_| before.ends_with([')', '`', '*']) || near.starts_with("{:"))?;
                self.replace(at..at + length.len(), "")
            }),
            [b'<', ..] if self.dialect == Dialect::Mdx && is_component(&near[1..]) => {
                self.replace(at..at + jsx_length(near, '>')?, "")
            }
            _ => None,
        }
    }

    fn comment(&self, at: usize) -> Option<usize> {
        COMMENTS.iter().zip(self.last_closers).find_map(|((opener, closer), last)| {
            let inside = self.markdown[at..].strip_prefix(opener).filter(|_| last >= Some(at + opener.len()))?;
            // `100%%` is an escaped per cent sign.
            let is_comment = *opener != "%%" || !self.markdown[..at].ends_with(|last: char| last.is_ascii_digit());
            Some(opener.len() + inside.find(closer).filter(|_| is_comment)? + closer.len())
        })
    }

    /// LaTeX's displayed formulas, which Pandoc, MyST and Jupyter take without dollar signs.
    fn environment(&mut self, at: usize, near: &str) -> Option<usize> {
        let (Construct::Formula(tex), length) = Source::new(near).construct_at(0)? else { return None };
        let tex = range_of(tex, self.markdown);
        self.replace(at..tex.start, "$$");
        self.replace(tex.end..at + length, "$$")
    }

    /// Ends a note, or a span such as `[words]{.class}`.
    fn close_bracket(&mut self, at: usize, after: &str) -> Option<usize> {
        let opener = self.brackets.pop()?;
        // In `x^[a](b)` the brackets are a link's.
        if opener.len() == 2 && !after.starts_with('(') {
            self.edits.extend([(opener, Edit::OpenNote), (at..at + 1, Edit::CloseNote)]);
            return None;
        }
        // `[[1]](address)` is a link whose text has brackets, and no wiki link.
        if after.starts_with("](") && self.markdown[..opener.start].ends_with('[') {
            self.replace(opener, "&#91;");
            return self.replace(at..at + 1, "&#93;");
        }
        let attributes = attributes(after)?;
        let mut classes = attributes.split(['{', '}', ' ']).filter_map(|word| word.strip_prefix('.'));
        let is_marked = classes.any(|class| class == "term" || TextRole::named(class) == TextRole::Term);
        let (open, close) = if is_marked { ("<dfn>", "</dfn>") } else { ("", "") };
        self.replace(opener, open);
        self.replace(at..at + 1 + attributes.len(), close)
    }

    /// Obsidian's `==words==`.
    fn highlight(&mut self, at: usize, before: &str, after: &str) -> Option<usize> {
        let (content, _) = after.split_once("==")?;
        let is_word = |character: char| character.is_alphanumeric();
        // What may hold other constructs is left alone, as their edits would cross this one.
        if before.ends_with(is_word) || !content.starts_with(is_word) || content.contains(['\n', '`', '$', '[', '{']) {
            return None;
        }
        let end = at + 2 + content.len();
        self.replace(at..at + 2, "");
        self.replace(end..end + 2, "")
    }

    /// MyST's ``{name}`content` ``.
    fn role(&mut self, at: usize, near: &str) -> Option<usize> {
        let name = leading(&near[1..], is_name_character);
        let code = near[1 + name.len()..].strip_prefix('}').filter(|_| !name.is_empty())?;
        let ticks = Some(leading(code, |sign| sign == '`')).filter(|ticks| !ticks.is_empty())?;
        let (content, _) = code[ticks.len()..].split_once(ticks)?;
        let (shown, open, close) = match TextRole::named(name) {
            TextRole::Code => return self.replace(at..range_of(code, self.markdown).start, ""),
            TextRole::Hidden => (&content[..0], "", ""),
            TextRole::Math => (content.trim(), "$", "$"),
            TextRole::Plain => (link_title(content), "", ""),
            TextRole::Emphasis => (link_title(content), "<em>", "</em>"),
            TextRole::Term => (link_title(content), "<dfn>", "</dfn>"),
        };
        let shown = range_of(shown, self.markdown);
        self.replace(at..shown.start, open);
        self.replace(shown.end..range_of(content, self.markdown).end + ticks.len(), close)
    }

    fn replace(&mut self, range: Range<usize>, text: &'static str) -> Option<usize> {
        self.edits.push((range.clone(), Edit::Replace(text)));
        Some(range.end)
    }
}

fn unshown(text: &str) -> Option<usize> {
    UNSHOWN.iter().find_map(|(opener, closer)| {
        let (inside, after) = text.strip_prefix(opener)?.split_once(closer)?;
        let is_link = *closer == "]" && after.starts_with(['(', '[']);
        (!is_link && !inside.contains("\n\n")).then_some(opener.len() + inside.len() + closer.len())
    })
}

/// `{.class #id key=value}` at the start of a text, or kramdown's `{: .class}`.
fn attributes(text: &str) -> Option<&str> {
    let (inside, _) = text.strip_prefix('{')?.split_once('}')?;
    let are_attributes = inside.trim_start().starts_with(['.', '#', ':']) || inside.contains("=\"");
    (are_attributes && !inside.contains('\n')).then(|| &text[..inside.len() + 2])
}

/// HTML's own elements are in lower case, and stay for its reader.
fn is_component(tag: &str) -> bool {
    tag.trim_start_matches('/').starts_with(|first: char| first.is_ascii_uppercase() || first == '>')
}

/// Up to and with the first `closer` outside any braces.
fn jsx_length(text: &str, closer: char) -> Option<usize> {
    let mut depth = 0;
    let end = text.find(|sign| {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        sign == closer && depth == 0
    });
    end.map(|end| end + 1)
}
