//! Finding a formula's TeX, whether or not it has been rendered.

use std::ops::Range;

use super::roles::Role;
use super::text_block::{Inset, InsetKind};
use super::tree::{NodeId, Tree};
use crate::formulas::formulas;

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
