//! TeX for MathML that comes without any. Its text alone would not tell `d_k` from `dk`.

use std::borrow::Cow;

use super::page_text::PageText;
use super::text_block::Inset;
use super::tree::{NodeId, Tree};

const MOST_DEPTH: usize = 32;

const ACCENTS: &[(&str, &str)] = &[
    ("^ˆ\u{302}", "hat"),
    ("¯‾―_\u{304}\u{305}", "bar"),
    ("~˜\u{303}", "tilde"),
    ("→\u{20d7}", "vec"),
    ("˙.\u{307}", "dot"),
    ("¨\u{308}", "ddot"),
];

const VARIANTS: &[(&str, &str)] = &[
    ("bold", "mathbf"),
    ("bold-italic", "mathbf"),
    ("double-struck", "mathbb"),
    ("script", "mathcal"),
    ("fraktur", "mathfrak"),
    ("sans-serif", "mathsf"),
];

impl PageText {
    pub(crate) fn tex<'a>(&self, formula: &'a Inset) -> Cow<'a, str> {
        let tree = &self.tree;
        match formula.mathml.filter(|&math| tree.text(math).trim() == formula.content) {
            Some(math) => tex(tree, math, 0).into(),
            None => formula.content.as_str().into(),
        }
    }

    /// For a glossary that leaves the page, and so has only a formula's text to show.
    pub(super) fn write_mathml_as_tex(&mut self) {
        for index in 0..self.passages.len() {
            let written = Vec::from_iter(self.passages[index].insets.iter().map(|inset| self.tex(inset).into_owned()));
            self.passages[index].insets.iter_mut().zip(written).for_each(|(inset, tex)| inset.content = tex);
        }
    }
}

fn tex(tree: &Tree, id: NodeId, depth: usize) -> String {
    let node = &tree[id];
    let text = || tree.text(id).trim().replace(['{', '}', '\\', '$'], " ");
    match &*node.name {
        name if name.starts_with("annotation") || depth > MOST_DEPTH => return String::new(),
        // Without the invisible operators.
        "mn" | "mo" => return text().replace(|sign| ('\u{2061}'..='\u{2064}').contains(&sign), ""),
        "mtext" | "ms" => return format!(r"\text{{{}}}", text()),
        "mi" => return identifier(text(), &node.attribute("mathvariant").unwrap_or_default()),
        _ => {}
    }
    let children = tree.children(id).filter(|&child| !tree[child].is_text());
    let parts = Vec::from_iter(children.map(|child| tex(tree, child, depth + 1)));
    let script = |part: &str| if part.chars().count() == 1 { part.to_owned() } else { format!("{{{part}}}") };
    let accent = |sign: &str| ACCENTS.iter().find(|(signs, _)| !sign.is_empty() && signs.contains(sign));
    match (&*node.name, &parts[..]) {
        ("mover", [base, sign]) if accent(sign).is_some() => {
            format!(r"\{}{{{base}}}", accent(sign).map_or("", |(_, name)| name))
        }
        ("msub" | "munder", [base, under]) => format!("{base}_{}", script(under)),
        ("msup" | "mover", [base, over]) => format!("{base}^{}", script(over)),
        ("msubsup" | "munderover", [base, under, over]) => format!("{base}_{}^{}", script(under), script(over)),
        ("mfrac", [over, under]) if node.attribute("linethickness").is_some_and(|bar| is_zero(&bar)) => {
            format!(r"\begin{{matrix}}{over}\\{under}\end{{matrix}}")
        }
        ("mfrac", [over, under]) => format!(r"\frac{{{over}}}{{{under}}}"),
        ("msqrt", _) => format!(r"\sqrt{{{}}}", parts.concat()),
        ("mfenced", _) => format!("({})", parts.join(",")),
        _ => parts.concat(),
    }
}

fn identifier(name: String, variant: &str) -> String {
    let is_upright = name.chars().count() > 1 || variant == "normal" && name.is_ascii();
    match VARIANTS.iter().find(|(own, _)| *own == variant).map(|&(_, command)| command) {
        Some(command) => format!(r"\{command}{{{name}}}"),
        None if is_upright => format!(r"\mathrm{{{name}}}"),
        None => name,
    }
}

fn is_zero(length: &str) -> bool {
    length.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0)
}
