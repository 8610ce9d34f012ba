//! Entries for LaTeX's package glossaries. The file compiles alone, and can also be input in a preamble.

use std::collections::{BTreeSet, HashSet};

use super::merge::Merged;
use super::{one_line, rewritten};
use crate::glossary::Kind;
use crate::read::html::{Inset, Typesetter};
use crate::slices::leading;
use crate::terms;
use crate::word_rules::TEX_LETTERS;

const START: &str = r"% Compile this file twice, or \input it in a preamble after \usepackage{glossaries}.
\makeatletter
\ifx\documentclass\@twoclasseserror
  \def\definiendaend{}
\else
  \documentclass{article}
  \usepackage[T1]{fontenc}
  \usepackage{amsmath,amssymb}
  \usepackage[acronym,symbols,nonumberlist,nopostdot,sort=def]{glossaries}
  \makenoidxglossaries
  \def\definiendaend{\begin{document}\glsaddall\null\printnoidxglossaries\end{document}}
\fi
\@ifundefined{@glotype@symbols@title}{\def\definiendasymbols{main}}{\def\definiendasymbols{symbols}}
\AtEndPreamble{\@ifundefined{mathbb}{\RequirePackage{amssymb}}{}}
% pdfLaTeX would stop at a character that it has no glyph for.
\protected\def\definiendasign#1{\mbox{\@ifundefined{UTFviii@defined}{#1}{\@ifundefined{u8:\detokenize{#1}}{?}{#1}}}}
\let\definiendafields\gls@assign@field
\def\definiendarestore{\let\gls@assign@field\definiendafields}
\makeatother
\glsnoexpandfields

";

/// Fonts of packages that may not be loaded, each with one of LaTeX's own.
const FONTS: &[(&str, &str)] = &[
    ("bm", "boldsymbol"),
    ("boldsymbol", "mathbf"),
    ("mathbb", "mathbf"),
    ("mathfrak", "mathsf"),
    ("mathscr", "mathcal"),
    ("operatorname", "mathrm"),
    ("text", "textrm"),
];

/// Those that work inside a formula in a line of text.
const ENVIRONMENTS: &[&str] = &["aligned", "array", "bmatrix", "cases", "matrix", "pmatrix", "smallmatrix", "vmatrix"];

/// pdfLaTeX has no glyphs for these.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    (r"\le", "≤"), (r"\ge", "≥"), (r"\ne", "≠"), (r"\approx", "≈"), (r"\equiv", "≡"), (r"\sim", "∼"), (r"\in", "∈"),
    (r"\notin", "∉"), (r"\subset", "⊂"), (r"\subseteq", "⊆"), (r"\cup", "∪"), (r"\cap", "∩"), (r"\emptyset", "∅"),
    (r"\to", "→"), (r"\mapsto", "↦"), (r"\Rightarrow", "⇒"), (r"\times", "×"), (r"\cdot", "⋅"), (r"\circ", "∘"),
    (r"\pm", "±"), ("-", "−"), (r"\sum", "∑"), (r"\int", "∫"), (r"\partial", "∂"), (r"\nabla", "∇"), (r"\surd", "√"),
    (r"\forall", "∀"), (r"\exists", "∃"), ("'", "′"), (r"\mathbb{R}", "ℝ"), (r"\mathbb{N}", "ℕ"), (r"\mathbb{Z}", "ℤ"),
    (r"\mathbb{Q}", "ℚ"), (r"\mathbb{C}", "ℂ"), (r"\prod", "∏"), (r"\bigcup", "⋃"), (r"\bigcap", "⋂"), (r"\setminus", "∖"),
    (r"\langle", "⟨"), (r"\rangle", "⟩"), (r"\ast", "∗"), (r"\otimes", "⊗"), (r"\oplus", "⊕"), (r"\wedge", "∧"),
    (r"\vee", "∨"), (r"\circ", "◦"), (r"\|", "∥"), (r"\top", "⊤"), (r"\supset", "⊃"), (r"\supseteq", "⊇"),
];

pub fn write(merged: &Merged, typesetter: &Typesetter) -> String {
    let escaped = |text: &str| rewritten(&one_line(text), words, |inset| formula(inset, typesetter));
    let (mut entries, mut labels) = (String::new(), HashSet::new());
    for (order, line) in merged.lines().enumerate() {
        let (entry, name) = (line.entry, escaped(&line.name()));
        let stem = String::from_iter(terms::slug(&entry.term).chars().filter(char::is_ascii));
        let stem =
            if entry.kind == Kind::Symbol || stem.is_empty() { format!("{}-{stem}", entry.kind.name()) } else { stem };
        let label = if labels.contains(&stem) { format!("{stem}:{}", labels.len()) } else { stem };
        let (term, meaning) = (escaped(&entry.term), escaped(&line.meaning()));
        let meaning = if meaning.ends_with('.') { meaning + r"\nopostdesc" } else { meaning };
        entries += &match entry.kind {
            Kind::Term => {
                format!(
                    r"\newglossaryentry{{{label}}}{{name={{{name}}},text={{{term}}},sort={{{order:06}}},description={{{meaning}}}}}"
                )
            }
            Kind::Abbreviation => {
                format!(
                    r"\newacronym[sort={{{order:06}}},description={{{meaning}}}]{{{label}}}{{{name}}}{{{}}}",
                    escaped(&entry.meaning)
                )
            }
            Kind::Symbol => {
                format!(
                    r"\newglossaryentry{{{label}}}{{type=\definiendasymbols,name={{{name}}},sort={{{order:06}}},description={{{meaning}}}}}"
                )
            }
        };
        entries.push('\n');
        labels.insert(label);
    }
    // A formula may use a command of a package that is not loaded.
    let spares =
        BTreeSet::from_iter(commands(&entries)).into_iter().filter(|name| !name.starts_with("end")).map(|name| {
            let font = FONTS.iter().find(|(own, _)| *own == name).map(|(_, font)| format!(r"\{font}"));
            format!("  \\providecommand{{\\{name}}}{{{}}}\n", font.unwrap_or(format!(r"\mathrm{{{name}}}")))
        });
    let spares = String::from_iter(spares);
    format!("{START}{entries}\n\\definiendarestore\n\\AtBeginDocument{{%\n{spares}}}\n\\definiendaend\n")
}

fn words(text: &str) -> String {
    let escape = |sign: char| match sign {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{sign}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        _ => character(sign),
    };
    text.chars().map(escape).collect()
}

/// One that may do more than print mathematics is shown as text.
fn formula(inset: &Inset, typesetter: &Typesetter) -> String {
    if !is_safe(inset, typesetter) {
        return format!(r"\texttt{{{}}}", words(&inset.content));
    }
    format!(r"\ensuremath{{{}}}", String::from_iter(inset.content.chars().map(character)))
}

/// In a formula or outside one.
fn character(sign: char) -> String {
    match command_for(sign) {
        Some(command) => format!(r"\ensuremath{{{command}}}"),
        None if sign.is_ascii() => sign.into(),
        None => format!(r"\definiendasign{{{sign}}}"),
    }
}

/// The typesetter knows no command that reads, writes or defines.
fn is_safe(inset: &Inset, typesetter: &Typesetter) -> bool {
    let tex = &inset.content;
    let environments = tex.split(r"\begin{").skip(1).map(|rest| leading(rest, |sign| sign != '}'));
    let has_rows = tex.replace(r"\&", "").contains('&') || tex.contains(r"\\");
    environments.clone().all(|name| ENVIRONMENTS.contains(&name))
        && (!has_rows || environments.count() > 0)
        && !tex.replace(r"\%", "").replace(r"\#", "").contains(['%', '#', '$'])
        && !tex.contains("^^")
        && !commands(tex).any(|name| ["tag", "label", "notag", "nonumber", "newcommand", "def"].contains(&name))
        && typesetter.knows(inset)
}

fn commands(tex: &str) -> impl Iterator<Item = &str> {
    tex.split('\\').skip(1).map(|rest| leading(rest, |sign| sign.is_ascii_alphabetic())).filter(|name| !name.is_empty())
}

fn command_for(sign: char) -> Option<&'static str> {
    let mut known = SIGNS.iter().chain(TEX_LETTERS).filter(|_| !sign.is_ascii());
    known.find(|(_, own)| own.starts_with(sign)).map(|&(command, _)| command)
}
