//! Setting formulas as MathML.

use html_escape::{encode_double_quoted_attribute, encode_text};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::alphabets;
use super::roles::Roles;
use super::text_block::{Inset, InsetKind};
use super::tree::{NodeId, Tree};
use crate::error::{Error, Result};

/// Longer TeX is shown as it is. The converter recurses on every brace.
const TEX_LIMIT: usize = 2000;

const ELEMENTS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace \
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const ATTRIBUTES: &str = "accent accentunder columnalign columnspan depth display displaystyle fence form height \
    largeop linethickness lspace mathvariant maxsize minsize movablelimits rowspan rspace scriptlevel separator \
    stretchy symmetric voffset width";

type Convert = dyn Fn(&Inset) -> Option<Tree> + Send + Sync;

/// Sets formulas as MathML Core, which browsers show with no script.
pub struct Typesetter {
    /// A function, so that a program that sets no TeX links neither the converter nor a parser.
    convert: Box<Convert>,
}

impl Default for Typesetter {
    fn default() -> Self {
        Self::new(Vec::new()).expect("only a macro can be faulty")
    }
}

impl Typesetter {
    /// `macros` has each one's name and its expansion. An error comes with the index of the faulty one.
    pub fn new(macros: Vec<(String, String)>) -> Result<Self, (usize, Error)> {
        let converter = LatexToMathML::new(MathCoreConfig { macros, ..MathCoreConfig::default() })
            .map_err(|(cause, index, _)| (index, Error::new(cause.error_message())))?;
        Ok(Self { convert: Box::new(move |formula| convert(&converter, formula)) })
    }

    /// Keeps a page's own MathML, and shows TeX as it is.
    pub fn without_tex() -> Self {
        Self { convert: Box::new(|_| None) }
    }

    /// Whether it can set a formula's TeX.
    pub(crate) fn knows(&self, formula: &Inset) -> bool {
        (self.convert)(formula).is_some()
    }

    /// `own` is the page's MathML. KaTeX's leans on attributes that browsers ignore, so TeX is preferred.
    pub(crate) fn write(&self, formula: &Inset, own: Option<(&Tree, NodeId)>, html: &mut String) {
        let has_tex = own.is_none_or(|(tree, id)| tree.subtree(id).any(|inner| tree[inner].name == "annotation"));
        match (has_tex.then(|| (self.convert)(formula)).flatten(), own) {
            (Some(converted), _) => converted.children(Tree::ROOT).for_each(|id| copy(&converted, id, html)),
            (None, Some((tree, id))) => copy(tree, id, html),
            (None, None) => *html += &format!("<code>{}</code>", encode_text(&formula.content)),
        }
    }
}

fn convert(converter: &LatexToMathML, Inset { content, kind, .. }: &Inset) -> Option<Tree> {
    if content.len() > TEX_LIMIT {
        return None;
    }
    let display = if *kind == InsetKind::DisplayFormula { MathDisplay::Block } else { MathDisplay::Inline };
    // An equation's number belongs to its page.
    let unnumbered = ["align", "equation", "gather", "multline"]
        .iter()
        .fold(content.clone(), |tex, name| tex.replace(&format!("{{{name}}}"), &format!("{{{name}*}}")));
    let mathml = converter.convert_with_local_state(&unnumbered, display).ok()?.mathml;
    Tree::parse(mathml, &Roles { selectors: Vec::new() }).ok()
}

/// Copies MathML without anything that could run, load, or offend a Content-Security-Policy.
fn copy(tree: &Tree, id: NodeId, html: &mut String) {
    let node = &tree[id];
    if node.is_text() {
        let variant = tree[node.parent].attribute("mathvariant").unwrap_or_default();
        return *html += &encode_text(&alphabets::styled(&tree.text(id), &variant));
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
