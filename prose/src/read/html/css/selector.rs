//! Parsing selectors, and telling which of their parts change as a page is used.
//!
//! The crates that match selectors answer for one moment. Here the question is what a reader can ever make match.

use std::sync::Arc;

use cssparser::{Parser, ParserInput, Token, parse_nth};

use super::attribute::Attribute;
use super::syntax::{inside, rest, split};

/// The last word of a class or attribute that scripts set.
const STATES: &str = "active checked closed collapsed current expanded focus hover loaded open opened ready revealed \
    selected show shown state target visible within";

/// Parsing and matching recurse, and nested rules multiply a selector's size.
const DEPTH_LIMIT: usize = 16;
const STEP_LIMIT: usize = 64;
const SIZE_LIMIT: usize = 10_000;

/// Selectors of which any may match.
pub type List = Arc<[Selector]>;

/// How many ids, classes and types a selector has.
pub type Specificity = [usize; 3];

const ID: Specificity = [1, 0, 0];
const CLASS: Specificity = [0, 1, 0];
const TYPE: Specificity = [0, 0, 1];

#[derive(Default)]
pub struct Selector {
    pub steps: Vec<Step>,
    pub specificity: Specificity,
    /// How many tests it has, with those of the selectors in it.
    size: usize,
}

/// A compound selector, and the combinator before it.
#[derive(Default)]
pub struct Step {
    pub combinator: Combinator,
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Combinator {
    #[default]
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

pub enum Test {
    /// A type, `.class` or `#id`.
    Name(String),
    Attribute(Attribute),
    Is(List),
    Not(List),
    Has(List),
    Nth(Nth),
    Language(String),
    Empty,
    /// What a reader or a script can change, with the test for how it is at first.
    State(Box<Test>),
}

/// The siblings at the places `step * n + offset`.
pub struct Nth {
    pub step: i32,
    pub offset: i32,
    pub from_end: bool,
    pub of_type: bool,
    pub of: Option<List>,
}

/// The selectors of a rule, which may be nested in a `parent` rule. Those of pseudo-elements are left out.
pub fn parse(css: &str, parent: Option<&List>) -> List {
    let one = |css| {
        let mut reader = Reader { parent, names_parent: false, depth: 0 };
        let mut selector = reader.selector(css)?;
        if parent.is_some() && (!reader.names_parent || selector.steps[0].combinator != Combinator::Descendant) {
            let tests = vec![reader.parent(&mut selector)];
            selector.steps.insert(0, Step { tests, ..Step::default() });
        }
        (selector.size <= SIZE_LIMIT).then_some(selector)
    };
    split(css, &Token::Comma).into_iter().filter_map(|(css, _)| one(css)).collect()
}

impl Selector {
    /// Whether nothing but a state picks its subject, as in `.active`, so that it could come to match anything.
    pub fn is_only_state(&self) -> bool {
        let is_state = |test: &Test| match test {
            Test::Is(list) => list.iter().any(Self::is_only_state),
            test => matches!(test, Test::State(_)),
        };
        self.steps.last().is_some_and(|Step { combinator, tests }| {
            *combinator == Combinator::Descendant && !tests.is_empty() && tests.iter().all(is_state)
        })
    }

    fn count(&mut self, more: Specificity) {
        self.specificity = [0, 1, 2].map(|rank| self.specificity[rank] + more[rank]);
    }

    /// A list counts as its most specific selector.
    fn count_list(&mut self, list: &List, is_specific: bool) {
        self.size = list.iter().fold(self.size, |size, inner| size.saturating_add(inner.size));
        self.count(list.iter().map(|inner| inner.specificity).max().filter(|_| is_specific).unwrap_or_default());
    }
}

struct Reader<'a> {
    parent: Option<&'a List>,
    names_parent: bool,
    depth: usize,
}

impl Reader<'_> {
    fn selector(&mut self, css: &str) -> Option<Selector> {
        let mut input = ParserInput::new(css);
        let (mut parser, mut selector) = (Parser::new(&mut input), Selector::default());
        let mut pending = Some(Combinator::Descendant);
        while let Ok(token) = parser.next_including_whitespace().cloned() {
            let combinator = match token {
                // Old pages wrap their styles in an HTML comment.
                Token::WhiteSpace(_) | Token::CDO | Token::CDC => Some(pending.unwrap_or_default()),
                Token::Delim('>') => Some(Combinator::Child),
                Token::Delim('+') => Some(Combinator::NextSibling),
                Token::Delim('~') => Some(Combinator::LaterSibling),
                _ => None,
            };
            if combinator.is_some() {
                pending = combinator;
                continue;
            }
            selector.steps.extend(pending.take().map(|combinator| Step { combinator, tests: Vec::new() }));
            let tests = self.simple(token, &mut parser, &mut selector)?;
            selector.steps.last_mut()?.tests.extend(tests);
            selector.size = selector.size.saturating_add(1);
        }
        let is_whole = pending.unwrap_or_default() == Combinator::Descendant;
        (is_whole && (1..=STEP_LIMIT).contains(&selector.steps.len())).then_some(selector)
    }

    /// The tests of the simple selector that begins with `token`, which is counted in `selector`.
    fn simple(&mut self, token: Token, parser: &mut Parser, selector: &mut Selector) -> Option<Vec<Test>> {
        let changing = |test, is_state| if is_state { Test::State(Box::new(test)) } else { test };
        let (specificity, tests) = match token {
            Token::Delim('*') => return Some(Vec::new()),
            Token::Delim('&') => return Some(vec![self.parent(selector)]),
            Token::Ident(name) => (TYPE, vec![Test::Name(name.to_ascii_lowercase())]),
            Token::IDHash(id) => (ID, vec![Test::Name(format!("#{id}"))]),
            Token::Delim('.') => {
                let class = parser.expect_ident().ok()?;
                (CLASS, vec![changing(Test::Name(format!(".{class}")), is_state(class))])
            }
            Token::SquareBracketBlock => {
                let css = inside(parser);
                let names_state = css.split(|sign: char| !sign.is_alphanumeric() && sign != '-').any(is_state);
                (CLASS, vec![changing(Test::Attribute(Attribute::parse(css)?), names_state)])
            }
            Token::Colon => match parser.next_including_whitespace().ok()?.clone() {
                Token::Ident(name) if name.eq_ignore_ascii_case("scope") => return Some(vec![self.parent(selector)]),
                Token::Ident(name) => (CLASS, pseudo_class(&name.to_ascii_lowercase())?),
                Token::Function(name) => {
                    return Some(vec![self.function(&name.to_ascii_lowercase(), inside(parser), selector)?]);
                }
                _ => return None,
            },
            _ => return None,
        };
        selector.count(specificity);
        Some(tests)
    }

    fn function(&mut self, name: &str, argument: &str, selector: &mut Selector) -> Option<Test> {
        let mut input = ParserInput::new(argument);
        let mut parser = Parser::new(&mut input);
        let test = match name {
            "is" | "where" => return Some(Test::Is(self.list(name, argument, selector)?)),
            "not" => return Some(Test::Not(self.list(name, argument, selector)?)),
            "has" => return Some(Test::Has(self.list(name, argument, selector)?)),
            "lang" => Test::Language(parser.expect_ident_or_string().ok()?.to_ascii_lowercase()),
            "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" => {
                let (step, offset) = parse_nth(&mut parser).ok()?;
                let has_list = parser.expect_ident_matching("of").is_ok();
                let of = if has_list { Some(self.list(name, rest(&mut parser), selector)?) } else { None };
                Test::Nth(Nth { step, offset, from_end: name.contains("last"), of_type: name.ends_with("type"), of })
            }
            _ => return None,
        };
        selector.count(CLASS);
        Some(test)
    }

    /// The argument of the function `name`. Only `:is` and `:where` pass over a selector that is not understood.
    fn list(&mut self, name: &str, css: &str, selector: &mut Selector) -> Option<List> {
        if self.depth == DEPTH_LIMIT {
            return None;
        }
        self.depth += 1;
        let read = Vec::from_iter(split(css, &Token::Comma).into_iter().map(|(css, _)| self.selector(css)));
        self.depth -= 1;
        let is_valid = ["is", "where"].contains(&name) || read.iter().all(Option::is_some);
        let list = is_valid.then(|| List::from_iter(read.into_iter().flatten()))?;
        selector.count_list(&list, name != "where");
        Some(list)
    }

    /// What `&` stands for.
    fn parent(&mut self, selector: &mut Selector) -> Test {
        self.names_parent = true;
        let Some(parent) = self.parent else { return Test::Name("html".into()) };
        selector.count_list(parent, true);
        Test::Is(Arc::clone(parent))
    }
}

fn pseudo_class(name: &str) -> Option<Vec<Test>> {
    let end = |from_end| Test::Nth(Nth { step: 0, offset: 1, from_end, of_type: name.ends_with("type"), of: None });
    let state = Test::State(Box::new(Test::Is(List::default())));
    Some(match name {
        "before" | "after" | "first-line" | "first-letter" | "host" => return None,
        "root" => vec![Test::Name("html".into())],
        "empty" => vec![Test::Empty],
        "defined" => Vec::new(),
        "link" | "any-link" => vec![Test::Attribute(Attribute::parse("href")?)],
        "first-child" | "first-of-type" => vec![end(false)],
        "last-child" | "last-of-type" => vec![end(true)],
        "only-child" | "only-of-type" => vec![end(false), end(true)],
        "target" => vec![Test::Attribute(Attribute::parse("id")?), state],
        "checked" => vec![Test::Name("input".into()), state],
        // The rest are about the pointer, the focus and forms.
        _ => vec![state],
    })
}

fn is_state(name: &str) -> bool {
    let last = name.rsplit(['-', '_']).next().unwrap_or_default();
    let is_denial = name.split(['-', '_']).any(|word| word == "no" || word == "not");
    ["no-js", "aria-hidden"].contains(&name) || !is_denial && STATES.split(' ').any(|state| state == last)
}
