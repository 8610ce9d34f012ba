//! The rules of a style sheet that hide or show elements.

mod attribute;
mod cascade;
mod declaration;
mod elements;
mod matching;
mod selector;
mod syntax;

use cssparser::{Parser, ParserInput, Token};

pub(super) use cascade::effects;
use declaration::Declaration;
pub(super) use declaration::{Effect, Property};
use selector::List;
use syntax::{inside, rest, split};

/// Of rules inside rules.
const DEPTH_LIMIT: usize = 16;

#[derive(Default)]
pub struct StyleSheet {
    /// The address of each sheet that it imports, and when that applies.
    pub imports: Vec<(String, Media)>,
    rules: Vec<Rule>,
    /// Each mention of a cascade layer. The first gives it its rank.
    layers: Vec<String>,
}

struct Rule {
    selectors: List,
    layer: Option<String>,
    declarations: Vec<Declaration>,
}

/// What a block lies in.
#[derive(Clone, Copy)]
struct Context<'a> {
    selectors: Option<&'a List>,
    layer: Option<&'a str>,
    media: Media,
    depth: usize,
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
        sheet.read(css.trim_start_matches('\u{feff}'), Context { selectors: None, layer: None, media, depth: 0 });
        sheet
    }

    fn read(&mut self, css: &str, context: Context) {
        let Context { selectors, layer, media, depth } = context;
        if media == Media::Never || depth > DEPTH_LIMIT {
            return;
        }
        let items = split(css, &Token::Semicolon);
        let mut declarations = declaration::read(&items);
        // What is hidden only at times can be seen at others.
        declarations.retain(|one| media == Media::Always || one.effect != Effect::Hides);
        if let Some(selectors) = selectors.filter(|_| !declarations.is_empty()) {
            self.rules.push(Rule { selectors: selectors.clone(), layer: layer.map(String::from), declarations });
        }
        let inner = Context { depth: depth + 1, ..context };
        let under = |condition| Context { media: media.min(condition), ..inner };
        for (head, block) in items {
            let mut input = ParserInput::new(head);
            let mut parser = Parser::new(&mut input);
            let keyword = match parser.next() {
                Ok(Token::AtKeyword(keyword)) => Some(keyword.to_ascii_lowercase()),
                _ => None,
            };
            match (keyword.as_deref(), block) {
                (None, Some(block)) => {
                    self.read(block, Context { selectors: Some(&selector::parse(head, selectors)), ..inner });
                }
                (Some("scope"), Some(block)) if parser.expect_parenthesis_block().is_ok() => {
                    let roots = selector::parse(inside(&mut parser), selectors);
                    self.read(block, Context { selectors: Some(&roots), ..inner });
                }
                (Some("media"), Some(block)) => self.read(block, under(Media::of(rest(&mut parser)))),
                (Some("supports" | "container"), Some(block)) => self.read(block, under(Media::Sometimes)),
                (Some("layer"), block) => {
                    // A layer inside another is taken for part of that.
                    let names = layer.unwrap_or_else(|| rest(&mut parser)).split(',');
                    let names = Vec::from_iter(names.map(|name| name.split('.').next().unwrap_or(name).trim()));
                    self.layers.extend(names.iter().map(|&name| name.to_owned()));
                    block.into_iter().for_each(|block| self.read(block, Context { layer: Some(names[0]), ..inner }));
                }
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
fn inline(style: &str) -> Vec<Declaration> {
    declaration::read(&split(style, &Token::Semicolon))
}

/// The same, as names and values in lower case.
pub(super) fn properties(style: &str) -> Vec<(String, String)> {
    declaration::pairs(&split(style, &Token::Semicolon))
}
