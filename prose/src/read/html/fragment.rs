//! Writing a piece of a page so that it can stand anywhere: as text, and as inert HTML.

use std::ops::Range;

use html_escape::encode_text;

use super::page_text::PageText;
use super::text_block::{GAP, Inset, InsetKind, Part};
use super::tree::{Node, NodeId, Tree};
use super::typesetter::Typesetter;

/// The elements that are kept.
const KEPT: &[&str] = &[
    "b",
    "blockquote",
    "dd",
    "dl",
    "dt",
    "em",
    "i",
    "li",
    "ol",
    "p",
    "pre",
    "strong",
    "sub",
    "sup",
    "table",
    "td",
    "th",
    "tr",
    "ul",
];

/// The attributes that are kept, as they number items and lay out cells.
const KEPT_ATTRIBUTES: &[(&str, &[&str])] = &[
    ("ol", &["start", "type", "reversed"]),
    ("li", &["value"]),
    ("td", &["colspan", "rowspan"]),
    ("th", &["colspan", "rowspan"]),
];

#[derive(Clone, Default)]
pub struct Fragment {
    /// On one line, with formulas between dollar signs.
    pub text: String,
    /// With formulas as MathML.
    pub html: String,
}

impl PageText {
    /// A phrase, without the emphasis that it has on the page.
    pub fn phrase(&self, passage: usize, range: &Range<usize>, typesetter: &Typesetter) -> Fragment {
        let mut writer = Writer::new(&self.tree, typesetter);
        self.passages[passage].parts(range).into_iter().for_each(|part| writer.write(part));
        writer.finish()
    }

    /// Ranges of passages, in order, with the lists, tables and emphasis that lie within them.
    pub(crate) fn fragment(&self, ranges: &[(usize, Range<usize>)], typesetter: &Typesetter) -> Fragment {
        let tree = &self.tree;
        let passages: Vec<Vec<Part>> = ranges.iter().map(|(index, range)| self.passages[*index].parts(range)).collect();
        let node = |&(Part::Text(_, node) | Part::Inset(_, node)): &Part| node;
        let (Some(first), Some(last)) = (passages.iter().flatten().next(), passages.iter().flatten().next_back())
        else {
            return Fragment::default();
        };
        let holder = tree.lineage(node(first)).find(|&id| tree.subtree(id).contains(&node(last)));
        let mut holder = holder.unwrap_or(Tree::ROOT);
        // Items and cells can't stand without their list or table.
        while ["dl", "ol", "ul", "table", "tbody", "thead", "tr"].contains(&&*tree[holder].name) {
            holder = tree[holder].parent;
        }

        let mut writer = Writer::new(tree, typesetter);
        for parts in passages {
            for part in parts {
                let inside = tree.lineage(node(&part)).take_while(|&id| id != holder);
                writer.enter(inside.filter(|&id| KEPT.contains(&&*tree[id].name)).collect());
                writer.write(part);
            }
            writer.fragment.text.push(' ');
            writer.fragment.html.push(' ');
        }
        writer.finish()
    }
}

impl Typesetter {
    /// Plain text with TeX in it.
    pub fn text(&self, text: &str) -> Fragment {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (mut html, mut written) = (String::new(), 0);
        for formula in Inset::find(&text) {
            html += &encode_text(&text[written..formula.range.start]);
            self.write(&formula, None, &mut html);
            written = formula.range.end;
        }
        Fragment { html: html + &encode_text(&text[written..]), text }
    }
}

fn start_tag(node: &Node) -> String {
    let names = KEPT_ATTRIBUTES.iter().filter(|(element, _)| *element == node.name).flat_map(|(_, names)| *names);
    let is_plain =
        |value: &str| value.len() < 10 && value.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '-');
    let attribute =
        |name| node.attribute(name).filter(|value| is_plain(value)).map(|value| format!(" {name}=\"{value}\""));
    format!("<{}{}>", node.name, String::from_iter(names.copied().filter_map(attribute)))
}

struct Writer<'a> {
    tree: &'a Tree,
    typesetter: &'a Typesetter,
    fragment: Fragment,
    /// Outermost first.
    open: Vec<NodeId>,
}

impl<'a> Writer<'a> {
    fn new(tree: &'a Tree, typesetter: &'a Typesetter) -> Self {
        Self { tree, typesetter, fragment: Fragment::default(), open: Vec::new() }
    }

    /// Closes and opens elements so that just those of `lineage` are open.
    fn enter(&mut self, mut lineage: Vec<NodeId>) {
        lineage.reverse();
        let shared = self.open.iter().zip(&lineage).take_while(|(open, wanted)| open == wanted).count();
        let html = &mut self.fragment.html;
        html.extend(self.open[shared..].iter().rev().map(|&id| format!("</{}>", self.tree[id].name)));
        html.extend(lineage[shared..].iter().map(|&id| start_tag(&self.tree[id])));
        self.open = lineage;
    }

    fn write(&mut self, part: Part) {
        let Fragment { text, html } = &mut self.fragment;
        match part {
            Part::Text(GAP, _) => {}
            Part::Text(_, node) if self.tree[node].name == "br" => {
                text.push(' ');
                html.push_str("<br>");
            }
            Part::Text(words, _) => {
                text.push_str(words);
                html.push_str(&encode_text(words));
            }
            Part::Inset(code, _) if code.kind == InsetKind::Code => {
                text.push_str(&code.content);
                *html += &format!("<code>{}</code>", encode_text(&code.content));
            }
            Part::Inset(formula, _) => {
                let dollars = if formula.kind == InsetKind::DisplayFormula { "$$" } else { "$" };
                text.extend([dollars, &formula.content, dollars]);
                self.typesetter.write(formula, formula.mathml.map(|id| (self.tree, id)), html);
            }
        }
    }

    fn finish(mut self) -> Fragment {
        self.enter(Vec::new());
        let Fragment { text, html } = self.fragment;
        let words: Vec<&str> = text.split(|c: char| c.is_whitespace() || c.is_control()).collect();
        let words: Vec<&str> = words.into_iter().filter(|word| !word.is_empty()).collect();
        Fragment { text: words.join(" ").replace('\u{ad}', ""), html: html.trim().to_owned() }
    }
}
