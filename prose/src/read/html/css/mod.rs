//! The rules of a style sheet that hide or show elements.

mod declaration;
mod selector;
mod syntax;

use cssparser::{Parser, ParserInput, Token};

pub(super) use declaration::{Declaration, Effect, Property};
pub(super) use selector::Subject;
use syntax::{rest, split};

/// Limits on nested rules, whose selectors multiply.
const DEPTH_LIMIT: usize = 8;
const NESTED_BYTES: usize = 10_000;

#[derive(Default)]
pub struct StyleSheet {
    /// The address of each sheet that it imports, and when that applies.
    pub imports: Vec<(String, Media)>,
    pub(super) rules: Vec<Rule>,
}

pub(super) struct Rule {
    pub subject: Subject,
    pub declarations: Vec<Declaration>,
}

/// When rules apply to a reader at a screen.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Media {
    Never,
    Sometimes,
    Always,
}

impl Media {
    pub fn of(queries: &str) -> Self {
        let of_query = |query: &str| match query.trim().trim_start_matches("only ") {
            "" | "all" | "screen" => Self::Always,
            query if query.starts_with("print") => Self::Never,
            _ => Self::Sometimes,
        };
        queries.to_ascii_lowercase().split(',').map(of_query).max().unwrap_or(Self::Always)
    }
}

impl StyleSheet {
    pub fn parse(css: &str, media: Media) -> Self {
        let mut sheet = Self::default();
        sheet.read(css.trim_start_matches('\u{feff}'), &[], media, 0);
        sheet
    }

    /// Reads a block that lies in a rule with `selectors`, or with none at the top.
    fn read(&mut self, css: &str, selectors: &[String], media: Media, depth: usize) {
        if media == Media::Never || depth > DEPTH_LIMIT {
            return;
        }
        let items = split(css, &Token::Semicolon);
        let declared = declaration::read(&items);
        for subject in selectors.iter().filter(|_| !declared.is_empty()).filter_map(|css| Subject::parse(css)) {
            // What is hidden only at times can be seen at others.
            let is_lasting = media == Media::Always && !subject.has_state;
            let declarations = declared.iter().filter(|one| is_lasting || one.effect != Effect::Hides).copied();
            self.rules.push(Rule { subject, declarations: declarations.collect() });
        }
        for (head, block) in items {
            let mut input = ParserInput::new(head);
            let mut parser = Parser::new(&mut input);
            let keyword = match parser.next() {
                Ok(Token::AtKeyword(keyword)) => Some(keyword.to_ascii_lowercase()),
                _ => None,
            };
            let mut read =
                |block, selectors: &[String], inner| self.read(block, selectors, media.min(inner), depth + 1);
            match (keyword.as_deref(), block) {
                (None, Some(block)) => read(block, &nested(selectors, head), Media::Always),
                (Some("media"), Some(block)) => read(block, selectors, Media::of(rest(&mut parser))),
                (Some("layer"), Some(block)) => read(block, selectors, Media::Always),
                (Some("supports" | "container"), Some(block)) => read(block, selectors, Media::Sometimes),
                (Some("import"), None) => {
                    let Ok(url) = parser.expect_url_or_string() else { continue };
                    let queries = rest(&mut parser);
                    let inner = if queries.contains("layer") { Media::Always } else { Media::of(queries) };
                    self.imports.push((url.to_string(), media.min(inner)));
                }
                _ => {}
            }
        }
    }
}

/// The declarations of a `style` attribute.
pub(super) fn inline(style: &str) -> Vec<Declaration> {
    declaration::read(&split(style, &Token::Semicolon))
}

/// The same, as names and values in lower case.
pub(super) fn properties(style: &str) -> Vec<(String, String)> {
    declaration::pairs(&split(style, &Token::Semicolon))
}

fn nested(parents: &[String], list: &str) -> Vec<String> {
    let own = split(list, &Token::Comma).into_iter().map(|(selector, _)| selector);
    if parents.is_empty() {
        return own.map(String::from).collect();
    }
    let join = |parent: &str, own: &str| match own.split_once('&') {
        Some((before, after)) => format!("{before}{parent}{after}"),
        None => format!("{parent} {own}"),
    };
    let mut bytes = 0;
    let joined = own.flat_map(|own| parents.iter().map(move |parent| join(parent, own)));
    let fits = |selector: &String| {
        bytes += selector.len();
        bytes <= NESTED_BYTES
    };
    joined.take_while(fits).collect()
}
