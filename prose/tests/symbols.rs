//! Which symbol gets which meaning, and which later formulas hold it.

mod stand_in;

use definienda_prose::document::{Document, Syntax};
use definienda_prose::glossary::{Entry, entries};
use definienda_prose::tagging::Span;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stand_in::glossary;

/// As "symbol = meaning: use, use".
fn symbols(source: &str, syntax: Syntax) -> Vec<String> {
    let line = |Entry { term, meaning, uses, .. }| {
        let uses = Vec::from_iter(uses.into_iter().map(|(_, range)| source[range].trim()));
        format!("{term} = {meaning}: {}", uses.join(", ")).trim_end_matches([':', ' ']).to_owned()
    };
    glossary(source, syntax).into_iter().map(line).collect()
}

#[test]
fn meanings_go_to_their_symbols() {
    let cases: &[(&str, &[&str])] = &[
        ("Let ‣$G$ be «a finite group».", &["$G$ = a finite group"]),
        (r"We tune ‹the discount factor› ‣$\gamma$.", &[r"$\gamma$ = the discount factor"]),
        ("Here ‣$m$ and ‣$q$ are «the mass» and «charge», respectively.", &["$m$ = the mass", "$q$ = charge"]),
        ("Here ‣$m$ and ‣$q$ are «the mass and charge», respectively.", &["$m$ = the mass", "$q$ = charge"]),
        ("Here ‣$m, q$ are «the mass» and «charge».", &["$m$ = the mass", "$q$ = charge"]),
        ("Here ‣$a$, ‣$b$ and ‣$c$ are «the mass and charge», respectively.", &[]),
        ("Let ‣$A$ and ‣$B$ be «sets».", &["$A$ = sets", "$B$ = sets"]),
        ("Here ‣$n$ is «the size», and ‣$k$ is «the rank».", &["$n$ = the size", "$k$ = the rank"]),
        (r"Let ‣$f\colon X\to Y$ be «a map».", &["$f$ = a map"]),
        (r"Let ‣$0<p\le 1$ be «a chance».", &["$p$ = a chance"]),
        (r"Let ‣$x_1,\dots,x_n \in V$ be «points».", &[r"$x_1,\dots,x_n$ = points"]),
        (r"Let ‣${\bf v}=(a,b),$ be «a vector».", &[r"${\bf v}$ = a vector"]),
        (r"Write ‣$\operatorname{Aut}(G)$ for «its symmetries».", &[r"$\operatorname{Aut}(G)$ = its symmetries"]),
        ("Let ‣$x+y$ be «the sum», and ‣$[a,b]$ «an interval».", &[]),
        ("Take ‣$x$. Then «a group» acts.", &[]),
        ("See ‹Appendix› ‣B now.", &[]),
        ("Take ‹the rate› ‣η now.", &["$η$ = the rate"]),
        ("Here ‣$A$ and ‣$d$ are «its area and thickness».", &["$A$ = its area", "$d$ = thickness"]),
        ("Let ‣$n, m$ be «a type», and let ‣$a$, ‣$b$ be «a sequence».", &[]),
        ("The speed of light ‣$c$ is «a constant».", &["$c$ = a constant"]),
        ("Here ‣BFS is «a search».", &[]),
        ("Let ‣G be «a group». Then G acts on A.", &["$G$ = a group: G"]),
    ];
    for &(text, right) in cases {
        assert_eq!(symbols(text, Syntax::Text), right, "{text}");
    }
}

/// For cases in which the stand-in's signs would be in the way. Each is found by its last occurrence.
fn meanings(text: &str, symbol: &str, meaning: &str) -> Vec<String> {
    let [symbol, meaning] = [symbol, meaning].map(|words| text.rfind(words).map(|at| at..at + words.len()).unwrap());
    let label = if symbol.start < meaning.start { "MEANING" } else { "APPOSITION" };
    let span = |(range, label): (_, &str)| Span { range, term: String::new(), label: label.into(), score: 0.9 };
    let mut spans = Vec::from([(symbol, "SYMBOL"), (meaning, label)].map(span));
    spans.sort_by_key(|span| span.range.start);
    let found = entries(&Document::read(text, Syntax::Text).unwrap(), &[spans], 0.3);
    found.into_iter().map(|entry| entry.meaning).collect()
}

#[test]
fn the_ending_of_a_word_is_no_symbol() {
    for (text, count) in [("The car's: a name.", 0), ("The car(s): a name.", 0), ("The s: a name.", 1)] {
        assert_eq!(meanings(text, "s", "a name").len(), count, "{text}");
    }
}

#[test]
fn a_sentence_about_something_else_gives_no_meaning() {
    assert_eq!(meanings("The girth of a simple graph $G$ is the least length.", "$G$", "the least length"), [""; 0]);
    assert_eq!(meanings("Think of a graph where $G$ is the group.", "$G$", "the group"), ["the group"]);
}

#[test]
fn a_documents_own_macros_are_expanded() {
    let source = r"\newcommand{\vx}{\mathbf{x}} \newcommand{\of}[1]{#1y} \DeclareMathOperator{\tr}{tr} \def\loop{\loop}
        Let ‣$\vx$ be «the value $\tr\of{\alpha}$ of $\loop$». We get $A\mathbf{x}$.";
    let right = r"$\mathbf{x}$ = the value $\operatorname{tr}\alpha y$ of $\loop$: $A\mathbf{x}$";
    assert_eq!(symbols(source, Syntax::Latex), [right]);
}

#[test]
fn a_definite_meaning_has_the_clause_that_tells_which_it_is() {
    let cases = [
        ("Let $i$ be the first time such that $X(0,j)=1$ and stop.", "the first time", " such that $X(0,j)=1$"),
        ("Take the least index $i$ which fits it, and stop.", "the least index", " $i$ which fits it"),
        ("Let $i$ be the least index for which it holds.", "the least index", " for which it holds"),
        ("Let $i$ be the index such that $$x=1$$ holds.", "the index", ""),
        ("Let $i$ be a map such that all is well.", "a map", ""),
    ];
    for (text, meaning, clause) in cases {
        assert_eq!(meanings(text, "$i$", meaning), [format!("{meaning}{clause}")]);
    }
}

#[test]
fn a_formula_holds_a_symbol_however_that_is_spelt() {
    #[rustfmt::skip]
    let cases = [
        ("d_k", r"\sqrt{d_{k}}", true), ("d_k", "d_v", false), ("d_k", "d", false), ("d", "d_k", false),
        ("k", "d_k", false), ("x", "x^2+1", true), ("x", "x'", false), ("x", "x^*", false), ("x", r"\hat x", false),
        ("x", r"\mathbf{x}", false), (r"\mathbf{x}", r"A{\bf x}", true), (r"\hat{\theta}", r"\widehat θ", true),
        (r"\eta", r"w - \eta\nabla L", true), (r"\eta", r"\beta", false), ("t", r"e^{-\lambda t}", true),
        ("e", "e^x", false), ("T", "A^T", false), ("x_i", "x_j - x_1", true), ("x_i", "x", false),
        ("s_t", "s_{t+1}", true), ("i", r"\sum_{i=1}^n i", false), ("n", r"\sum_{i=1}^n i", true),
        ("d", r"\int f\,dx", false), ("m", r"3\,\mathrm{m}", false), ("a", r"x \text{ is a root}", false),
        ("n", r"\sin x", false), (r"\Delta t", r"v\Delta t", true), (r"\Delta t", "t", false), ("f(x)", "f(0)", true),
        (r"\sigma^2", r"\sigma", false), (r"\sigma^2", r"2\sigma^{2}", true), ("c", r"\begin{array}{c}1\end{array}", false),
        (r"v_\text{max}", r"v_{\mathrm{max}}", true), (r"\R", r"x\in\R", true), ("y", r"\forall y\, P(y)", false),
    ];
    for (symbol, formula, is_held) in cases {
        let found = glossary(&format!("Here ‣${symbol}$ is «the thing». We get ${formula}$."), Syntax::Text);
        assert_eq!(found[0].uses.len(), usize::from(is_held), "{symbol} in {formula}");
    }
}

#[test]
fn a_symbol_means_what_it_was_last_given() {
    let text = "See $x+0$. Let ‣$x$ be «a point». See $x+1$. Now ‣$x$ is «a long line». See $x+2$ and ‹the line› ‣$x$. \
        Let $x=3$. Let $x\\in S$. See $x+4$.";
    assert_eq!(symbols(text, Syntax::Text), ["$x$ = a point: $x+1$", "$x$ = a long line: $x+2$, $x$, $x=3$"]);
}

#[test]
fn where_explains_the_formula_before_it() {
    let source = "Let ‣$r$ be «a radius». We step by\n\n$$w - r g$$\n\nwhere ‣$r$ is «the rate».";
    assert_eq!(symbols(source, Syntax::Markdown), ["$r$ = a radius", "$r$ = the rate: $$w - r g$$"]);
}

#[test]
fn a_meaning_ends_with_its_proof_or_section_in_every_markup() {
    let right = ["$x$ = a point: $x+1$, $x+3$, $x+4$", "$x$ = a line: $x+2$", "$y$ = a plane: $y+4$"];
    let [point, line, plane] = ["Let ‣$x$ be «a point». So $x+1$.", "Let ‣$x$ be «a line».", "Let ‣$y$ be «a plane»."];
    let (inner, after, below, next) = ("So $x+2$.", "So $x+3$.", "So $x+4$ and $y+4$.", "So $x+5$ and $y+5$.");
    let latex = format!(
        "\\section{{A}}\n{point}\n\\begin{{proof}}\n{line}\n\n{inner}\n\\end{{proof}}\n{after} {plane}\n\
        \\subsection{{B}}\n\\paragraph{{Aside}} {below}\n\\section{{C}}\n{next}"
    );
    let markdown = |proof: &str| {
        format!("# T\n\n## A\n\n{point}\n\n{proof}\n\n{after} {plane}\n\n### B\n\n{below}\n\n## C\n\n{next}")
    };
    let html = format!(
        "<h2>A</h2><p>{point}</p><div class=ltx_proof><h4>Proof</h4><p>{line}</p><p>{inner}</p></div>\
        <p>{after} {plane}</p><div class=ltx_theorem><h2>Lemma</h2></div><h3>B</h3><p>{below}</p><h2>C</h2><p>{next}</p>"
    );
    let rst = format!(
        "A\n===\n\n{point}\n\n.. proof::\n\n   {line}\n\n   {inner}\n\n{after} {plane}\n\nB\n---\n\n{below}\n\nC\n===\n\n{next}"
    );
    for (source, syntax) in [
        (latex, Syntax::Latex),
        (markdown(&format!("::: proof\n{line}\n\n{inner}\n:::")), Syntax::Markdown),
        (markdown(&format!("*Proof.* {line}\n\n{inner} ∎")), Syntax::Markdown),
        (html, Syntax::Html),
        (rst, Syntax::Rst),
    ] {
        assert_eq!(symbols(&source, syntax), right, "{source}");
    }
}

#[test]
fn mathml_without_tex_keeps_its_structure() {
    let [keys, values] = ["k", "v"].map(|index| format!("<math><msub><mi>d</mi><mi>{index}</mi></msub></math>"));
    let page =
        format!("<p>Here ‣{keys} is «the width». Compare {values}, <math><mi>d</mi><mi>k</mi></math> and {keys}.</p>");
    assert_eq!(symbols(&page, Syntax::Html), [format!("$d_k$ = the width: {keys}")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tex_is_read_and_a_symbol_is_a_part_of_its_formula(
        tex in r"(x|α|𝑥|_|\^|'|\{|\}|\(|\)|,|=| |1|\\hat|\\rm |\\text|\\dots|\\sum|\\begin|\\,|\\mathbf\{x\}){1,14}",
    ) {
        for entry in glossary(&format!("Let ‣$y{tex}y$ and ‣${{{tex}}}$ be «things». So ${{{tex}}}$."), Syntax::Text) {
            let name = entry.term.trim_matches('$');
            let (one, other) = (format!("y{tex}y"), format!("{{{tex}}}"));
            prop_assert!(one.contains(name) || other.contains(name), "{}", name);
        }
    }

    #[test]
    fn spans_may_start_and_end_anywhere(
        text in r"((the|a|of|and|group|G|,|\.|\$x\$|\$a b c\$|\$m, q \\in V\$|`a b`|\*so\*|\(AG\)) ){1,16}",
        cuts in prop::collection::vec((0..3usize, 1..12usize, 0..4usize), 0..8),
    ) {
        let document = Document::read(&text, Syntax::Markdown).unwrap();
        let found = Vec::from_iter(document.blocks.iter().map(|block| {
            let mut end = 0;
            let spans = cuts.iter().map(|&(gap, size, label)| {
                let (start, label) = (end + gap, ["TERM", "SYMBOL", "MEANING", "APPOSITION"][label]);
                end = start + size;
                Span { range: start..end, term: String::new(), label: label.into(), score: 0.9 }
            });
            Vec::from_iter(spans.filter(|span| block.prose.text.get(span.range.clone()).is_some()))
        }));
        for entry in entries(&document, &found, 0.3) {
            prop_assert!(text.get(entry.place.1).is_some());
        }
    }
}

#[test]
fn a_meaning_inside_its_symbols_formula_is_none() {
    assert!(meanings("Let $x + y z$ be so.", "$x", "y").is_empty());
}
