//! Finding a formula's TeX, whether or not it has been rendered, and setting it as MathML.

use std::ops::Range;

use html_escape::{encode_double_quoted_attribute, encode_text};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::fragment::Fragment;
use super::passage::{Inset, InsetKind};
use super::roles::{Role, Roles};
use super::tree::{NodeId, Tree};
use crate::error::{Error, Result};
use crate::formulas::formulas;

/// Longer TeX is shown as it is. The converter recurses on every brace.
const TEX_LIMIT: usize = 2000;

const ELEMENTS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace \
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const ATTRIBUTES: &str = "accent accentunder columnalign columnspan depth display displaystyle fence form height \
    largeop linethickness lspace mathvariant maxsize minsize movablelimits rowspan rspace scriptlevel separator \
    stretchy symmetric voffset width";

/// The formulas that are still TeX in a range of some text.
pub fn in_text(text: &str, range: Range<usize>) -> impl Iterator<Item = Inset> {
    formulas(&text[range.clone()]).map(move |(found, content)| {
        let range = range.start + found.start..range.start + found.end;
        let written = &text[range.clone()];
        let is_environment = written.starts_with(r"\begin");
        let is_display = is_environment || written.starts_with("$$") || written.starts_with(r"\[");
        let kind = if is_display { InsetKind::DisplayFormula } else { InsetKind::Formula };
        let tex = if is_environment { written } else { content };
        // Between single dollar signs, a per cent sign may be prose that no script renders.
        let is_surely_tex = is_display || !written.starts_with('$') || tex.contains('\n');
        Inset { range, kind, content: if is_surely_tex { printed(tex) } else { tex.trim().into() }, mathml: None }
    })
}

/// TeX without its comments.
fn printed(tex: &str) -> String {
    let lines = tex.split('\n').map(|line| {
        let is_escaped = |at: usize| (at - line[..at].trim_end_matches('\\').len()) % 2 == 1;
        line.match_indices('%').find(|&(at, _)| !is_escaped(at)).map_or(line, |(at, _)| &line[..at])
    });
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

impl Inset {
    /// The formulas in a text that is on no page.
    pub fn find(text: &str) -> impl Iterator<Item = Self> {
        in_text(text, 0..text.len())
    }
}

/// The kind, the TeX and the MathML of a formula that is an element. It may hold several copies of itself.
pub fn in_element(tree: &Tree, id: NodeId) -> (InsetKind, String, Option<NodeId>) {
    let find = |name: &str| tree.subtree(id).find(|&inner| tree[inner].name == name);
    let attribute = |element: &str, name: &str| Some(tree[find(element)?].attribute(name)?.into_owned());
    let is_display = tree.subtree(id).any(|inner| tree[inner].is(Role::DisplayFormula));
    let kind = if is_display { InsetKind::DisplayFormula } else { InsetKind::Formula };

    let annotation = find("annotation").filter(|&annotation| {
        tree[annotation].attribute("encoding").is_some_and(|encoding| encoding.to_lowercase().ends_with("tex"))
    });
    let tex = annotation
        .map(|annotation| tree.text(annotation))
        .or_else(|| attribute("math", "alttext"))
        .or_else(|| attribute("img", "alt"))
        .unwrap_or_else(|| tree.text(find("math").or_else(|| find("script")).unwrap_or(id)));
    let tex = tex.trim();
    let delimited = in_text(tex, 0..tex.len()).next().filter(|inset| inset.range == (0..tex.len()));
    let mathml = find("math");
    match delimited {
        Some(inset) if inset.kind == InsetKind::DisplayFormula => (inset.kind, inset.content, mathml),
        Some(inset) => (kind, inset.content, mathml),
        // Text that is already rendered may say "5%".
        None if mathml.is_some() && annotation.is_none() || !tex.contains(" %") && !tex.contains('\n') => {
            (kind, tex.to_owned(), mathml)
        }
        None => (kind, printed(tex), mathml),
    }
}

/// Sets formulas as MathML Core, which browsers show with no script.
pub struct Typesetter {
    converter: LatexToMathML,
}

impl Typesetter {
    /// `macros` has each one's name and its expansion. An error comes with the index of the faulty one.
    pub fn new(macros: Vec<(String, String)>) -> Result<Self, (usize, Error)> {
        let converter = LatexToMathML::new(MathCoreConfig { macros, ..MathCoreConfig::default() })
            .map_err(|(cause, index, _)| (index, Error::new(cause.error_message())))?;
        Ok(Self { converter })
    }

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

    /// `own` is the page's MathML. KaTeX's leans on `mathvariant`, which browsers ignore, so TeX is preferred.
    pub(crate) fn write(&self, formula: &Inset, own: Option<(&Tree, NodeId)>, html: &mut String) {
        let has_tex = own.is_none_or(|(tree, id)| tree.subtree(id).any(|inner| tree[inner].name == "annotation"));
        match (has_tex.then(|| self.convert(formula)).flatten(), own) {
            (Some(converted), _) => converted.children(Tree::ROOT).for_each(|id| copy(&converted, id, html)),
            (None, Some((tree, id))) => copy(tree, id, html),
            (None, None) => *html += &format!("<code>{}</code>", encode_text(&formula.content)),
        }
    }

    fn convert(&self, Inset { content, kind, .. }: &Inset) -> Option<Tree> {
        if content.len() > TEX_LIMIT {
            return None;
        }
        let display = if *kind == InsetKind::DisplayFormula { MathDisplay::Block } else { MathDisplay::Inline };
        // An equation's number belongs to its page.
        let unnumbered = ["align", "equation", "gather", "multline"]
            .iter()
            .fold(content.clone(), |tex, name| tex.replace(&format!("{{{name}}}"), &format!("{{{name}*}}")));
        let mathml = self.converter.convert_with_local_state(&unnumbered, display).ok()?.mathml;
        Tree::parse(mathml, &Roles { selectors: Vec::new() }).ok()
    }
}

/// Copies MathML without anything that could run, load, or offend a Content-Security-Policy.
fn copy(tree: &Tree, id: NodeId, html: &mut String) {
    let node = &tree[id];
    if node.is_text() {
        return *html += &encode_text(&tree.text(id));
    }
    if node.name.starts_with("annotation") || node.is_withheld() && node.name != "math" {
        return;
    }
    let name = ELEMENTS.split(' ').find(|&name| name == node.name);
    if let Some(name) = name {
        let style = node.attribute("style").unwrap_or_default();
        let side = ["left", "right"].into_iter().find(|side| style.contains(&format!("text-align: {side}")));
        let alignment = side.map(|side| ("columnalign", side.into()));
        *html += &format!("<{name}");
        for (key, value) in ATTRIBUTES.split(' ').filter_map(|key| Some((key, node.attribute(key)?))).chain(alignment) {
            *html += &format!(" {key}=\"{}\"", encode_double_quoted_attribute(&value));
        }
        html.push('>');
    }
    tree.children(id).for_each(|child| copy(tree, child, html));
    html.extend(name.map(|name| format!("</{name}>")));
}
