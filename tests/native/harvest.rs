//! `harvest`, on documents as authors write them.

use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Ran, Workspace, seeded};

fn harvest(name: &str, source: &str, flags: &str) -> Ran {
    let workspace = Workspace::empty();
    workspace.write(name, source);
    workspace.run(&format!("harvest {name} --out - {flags}"))
}

/// Each passage's text, with its terms between ⟦ and ⟧.
fn marked(ran: &Ran) -> Vec<String> {
    let mark = |row: &Value| {
        let mut text = Vec::from_iter(row["text"].as_str().unwrap().chars());
        for span in row["spans"].as_array().unwrap().iter().rev() {
            text.insert(span["end"].as_u64().unwrap() as usize, '⟧');
            text.insert(span["start"].as_u64().unwrap() as usize, '⟦');
        }
        String::from_iter(text)
    };
    ran.rows().iter().map(mark).collect()
}

const PAPER: &str = r"\documentclass{article}
\newtheorem{lemma}{Lemma}
\newtheorem{dd}[lemma]{D\'efinition}
\title{No preamble is ever read as prose}
% \begin{document}
\begin{document}
\section{Graphs and their many kinds}
Graphs are \emph{very} common in practice. % and in comments

\begin{dd}[Two parts]\label{def:two}
A graph $G$ is \emph{bipartite} if it has \emph{no} odd cycle, and
\begin{enumerate}
\item[(a)] {\bf planar,} if it can be drawn.
\end{enumerate}
\end{dd}
\begin{lemma}Every \emph{tree} has two leaves or more.\end{lemma}
A leaf is called lonely if it has no sibling.
\begin{verbatim}
\begin{dd} 100% \emph{code} that is no prose {
\end{verbatim}
\begin{proof}Count the edges in two ways.\end{proof}
\end{document}
Notes after the end are not read.";

#[test]
fn emphasis_in_a_definition_is_a_term_and_plain_prose_a_negative() {
    let definition = "A graph $G$ is ⟦bipartite⟧ if it has no odd cycle, and ⟦planar⟧, if it can be drawn.";
    for source in [PAPER.to_owned(), format!("\u{feff}{}", PAPER.replace('\n', "\r\n")), PAPER.replace('\n', "\r")] {
        let ran = harvest("a.tex", &source, "");
        assert_eq!(marked(&ran), ["Graphs are very common in practice.", definition, "Count the edges in two ways."]);
        assert_eq!(Vec::from_iter(ran.rows().iter().map(|row| row["line"].as_u64().unwrap())), [8, 11, 21]);
        ran.tells("may define a term without marking it: 2");
    }
    assert_eq!(marked(&harvest("a.tex", PAPER, "--negatives 0")), [definition]);
    assert_eq!(marked(&harvest("a.tex", PAPER, "--negatives 1")).len(), 2);
    assert_eq!(marked(&harvest("a.tex", PAPER, "--environment lemma"))[2], "Every ⟦tree⟧ has two leaves or more.");
}

#[test]
fn latex_becomes_the_prose_that_it_prints() {
    for (source, prose) in [
        (r"The \emph{$p$-adic norm} of \(x\) is", "The ⟦$p$-adic norm⟧ of $x$ is"),
        (r#"An \textit{\'etale G\"{o}del--Erd\H os map}\index{map} is"#, "An ⟦étale Gödel–Erdős map⟧ is"),
        (r"A \textbf{\emph{ring}}\footnote{Or \emph{rng}.}~\cite[p.~2]{a} is", "A ⟦ring⟧ [1] is"),
        ("A \\emph{ri%\n  ng} is 5\\% ``real''\\\\[2pt]", "A ⟦ring⟧ is 5% “real”"),
        (
            "A \\emph{sum} is\\begin{align*}a &= \\text{$b$}\\label{x}\n\\end{align*}",
            r"A ⟦sum⟧ is $$\begin{aligned}a &= \text{$b$}\end{aligned}$$",
        ),
        (r"A \emph{sum} is \[a\] or $$b$$ or $c$$d$", "A ⟦sum⟧ is $$a$$ or $$b$$ or $c$$d$"),
        (r"{\rm A \emph{url} is \verb|%{| or \url{a%20b}}", "A ⟦url⟧ is %{ or a%20b"),
        (r"\em A \emph{set} \iffalse was \fi is in \LaTeX\ \unknown{text}", "A ⟦set⟧ is in LaTeX text"),
        (r"\def\cm{Cohen ring}\newcommand{\df}[2][]{\emph{#2}\index{#1}}A \df[x]{\cm} is", "A ⟦Cohen ring⟧ is"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}A \emph{sum} is \be a \ee so", "A ⟦sum⟧ is $$a$$ so"),
        (r"\def\a#1{#1#1}\def\b{\b\b}A \emph{loop} ends \b\a\a\relax", "A ⟦loop⟧ ends"),
    ] {
        let ran = harvest("a.tex", &format!("\\begin{{definition}}{source}\\end{{definition}}"), "");
        assert_eq!(marked(&ran), [prose]);
    }
}

#[test]
fn a_named_macro_marks_terms_anywhere() {
    let source = r"\newcommand{\term}[2]{\index{#1}\textsf{#2}}
        A \term{ring!local}{local ring} has one maximal ideal, its \vocab[x]{heart}, which is {\df small}.";
    let ran = harvest("a.tex", source, r"--macro term --macro \vocab --macro df");
    assert_eq!(marked(&ran), ["A ⟦local ring⟧ has one maximal ideal, its ⟦heart⟧, which is ⟦small⟧."]);
    harvest("a.tex", source, "").fails("no term is marked");
}

const PAGE: &str = r#"<!doctype html><html lang="de"><title>Not prose</title><nav>A <dfn>menu</dfn> is no prose</nav>
<main><h1>The <dfn>heading</dfn> is no passage</h1>
<p>A <dfn><math alttext="p"><mi>p</mi></math>-adic   norm</dfn> of <span class="math">\(x + 1\)</span> is &lt; 1.
<p>Call <code><dfn>run</dfn></code> or <code>stop</code> at once.<p>A <em class="firstterm">row</em> has cells.
<p>Norms turn up all over this page.<p>Norms turn up all over this page.
<p>An <em>ultrametric</em> has a stronger inequality.
<pre>let code be no prose at all</pre>
<div class="definition"><p><b>Definition 2.</b> A <em>ball</em> is round.</div></main>"#;

#[test]
fn dfn_is_a_term() {
    let ran = harvest("a.html", PAGE, "");
    assert_eq!(
        marked(&ran),
        [
            "A ⟦$p$-adic norm⟧ of $x + 1$ is < 1.",
            "Call ⟦run⟧ or stop at once.",
            "A ⟦row⟧ has cells.",
            "Norms turn up all over this page.",
            "Definition 2. A ⟦ball⟧ is round.",
        ]
    );
    assert_eq!(ran.rows()[1]["line"], 4);
    ran.tells("repeated paragraphs: 1");
}

#[test]
fn a_folder_shares_its_declarations_and_outlives_a_bad_file() {
    let workspace = Workspace::new();
    workspace.write("book/style.sty", r"\declaretheorem[name=Definition]{idea}\newcommand{\key}[1]{\emph{#1}}");
    workspace.write("book/a/one.tex", r"\begin{idea}A \key{ring} has a product.\end{idea}");
    workspace.write("book/bad.tex", "Fine.\n\\label{open");
    workspace.write("book/latin.tex", b"caf\xe9");
    workspace.write("book/page.html", PAGE);
    workspace.write("book/unmarked.tex", "Here a field is a ring with inverses.");
    let ran = workspace.run("harvest book --out terms.jsonl");
    ran.tells("book/bad.tex, line 2: a brace is never closed; the file is left out");
    ran.tells("book/latin.tex, line 1: the text is not UTF-8");
    let corpus = marked(&workspace.run("convert terms.jsonl -"));
    assert_eq!((corpus[0].as_str(), corpus.len()), ("A ⟦ring⟧ has a product.", 6));
    workspace.run("train tiny.toml --train terms.jsonl --max-steps 1 --out model").succeeds();

    workspace.run("harvest book/bad.tex --out other.jsonl").fails("book/bad.tex, line 2: a brace is never closed");
    workspace.run("harvest book --out book/page.html").is_wrong_usage("end its name in .jsonl");
    workspace.run("harvest book --out book/a/one.tex").is_wrong_usage("this is read as input");
    workspace.run("harvest terms.jsonl --out other.jsonl").is_wrong_usage("only documents with markup are harvested");
    workspace.run("harvest absent --out other.jsonl").fails("absent: No such file");
    assert!(!workspace.path("other.jsonl").exists());
}

#[test]
fn every_format_is_harvested_with_its_emphasis() {
    let cells = r#"{"cells": [{"cell_type": "markdown", "source": "A <dfn>ring</dfn> $R$ has `mul`, *always*."}]}"#;
    for (file, source) in [
        ("a.md", "A {dfn}`ring` $R$ has `mul`,\n*always*."),
        ("a.qmd", "::: {#def-ring}\n## Ring\nA **ring** $R$ has `mul`, *always*.\n:::"),
        ("a.rst", "A :dfn:`ring` :math:`R` has :func:`~ops.mul`, *always*."),
        ("a.ipynb", cells),
    ] {
        let ran = harvest(file, source, "");
        assert_eq!(marked(&ran), ["A ⟦ring⟧ $R$ has mul, always."], "{file}");
        assert_eq!(emphasized(&ran), ["ring", "always"], "{file}");
    }
}

#[test]
fn an_included_file_is_harvested_once_under_its_own_name() {
    let workspace = Workspace::empty();
    workspace.write("book/main.tex", r"\def\key#1{\emph{#1}}\begin{document}\input{one}\end{document}");
    workspace.write("book/one.tex", "\n\\begin{defn}A \\key{ring} has a product.\\end{defn}");
    for path in ["book/main.tex", "book"] {
        let ran = workspace.run(&format!("harvest {path} --out -"));
        assert_eq!(marked(&ran), ["A ⟦ring⟧ has a product."]);
        assert_eq!((&ran.rows()[0]["id"], &ran.rows()[0]["line"]), (&"book/one.tex#1".into(), &2.into()));
    }
}

const PIECES: &str = r"\emph{ { } $ $$ \[ \] \( é 𝒜 word % \ \' \verb| | [ ] \item \section{ \em \m \def\m#1{#1\m} #1 \begin{defn} \end{defn} \begin{align} \end{align} \begin{comment} \end{comment} -- \term";

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_latex_gives_whole_terms_or_an_error_with_its_line(
        pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split(' ').chain([" ", "\n", "\n\n"]))), 0..40),
    ) {
        let ran = harvest("a.tex", &format!("A \\term{{first}} one.\n\n{}", pieces.concat()), "--macro term");
        if ran.status == Some(0) {
            let passages = marked(&ran);
            prop_assert_eq!(&passages[0], "A ⟦first⟧ one.");
            prop_assert!(!["⟦ ", " ⟧", "⟦⟧"].iter().any(|fault| passages.concat().contains(fault)));
        } else {
            ran.fails("a.tex, line ");
        }
    }
}

/// The emphasized texts of the first passage.
fn emphasized(ran: &Ran) -> Vec<String> {
    let row = &ran.rows()[0];
    let text = Vec::from_iter(row["text"].as_str().unwrap().chars());
    let ranges: Vec<[usize; 2]> = serde_json::from_value(row["emphasis"].clone()).unwrap();
    ranges.into_iter().map(|[start, end]| String::from_iter(&text[start..end])).collect()
}

#[test]
fn a_row_has_all_that_is_in_italics_or_bold() {
    let html = r#"<p>😀  A <dfn>tree</dfn>, <b><i>one</i> two </b>, <u>no</u> <var>three</var>,
        <span class="ltx_text ltx_font_bold">four</span>, <span style="color: red; FONT-STYLE: Italic">five</span>,
        <b style="font-weight: normal">no <span style="font-weight:700">six</span></b>,
        <span data-type="term">seven</span> <span data-type="term" class="no-emphasis">no</span>
        <i>eight <span style="font-style: normal">no</span> $n &lt; 9$</i>."#;
    let expected = ["tree", "one two", "three", "four", "five", "six", "seven", "eight", "$n < 9$"];
    assert_eq!(emphasized(&harvest("a.html", html, "")), expected);

    let latex = r"\newcommand{\new}[1]{\textbf{#1}\index{#1}}
        \begin{definition}An \new{\'etale} map, {\em one \textbf{two}}, \textsl{three}, \texttt{no},
        \bfseries four \normalfont no, {\it five

        six} no \itshape seven\end{definition}
        Nothing here is in italics.";
    let ran = harvest("a.tex", latex, "");
    assert_eq!(emphasized(&ran), ["étale", "one two", "three", "four", "five", "six", "seven"]);
    assert_eq!(ran.rows()[1]["emphasis"], serde_json::json!([]));
}
