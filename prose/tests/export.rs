//! Abbreviations among a document's entries, and glossaries as files.

mod stand_in;

use definienda_prose::document::Syntax;
use definienda_prose::export::{Format, write};
use definienda_prose::glossary::{Entry, Kind};
use stand_in::glossary;

/// As "kind name = meaning (uses)".
fn lines(source: &str, syntax: Syntax) -> Vec<String> {
    let line = |entry: Entry| {
        let (uses, line) = (entry.uses.len(), write(&[(String::new(), vec![entry])], Format::Text));
        let [name, kind, meaning] = Vec::from_iter(line.trim_end().split('\t'))[..] else { panic!("three cells") };
        format!("{kind} {name} = {meaning} ({uses})")
    };
    glossary(source, syntax).into_iter().map(line).collect()
}

#[test]
fn a_term_and_its_abbreviation_are_one_entry() {
    let sentence = "It is called mass function (MF) if it sums to one.";
    let right = [format!("term mass function (MF) = {sentence} (3)")];
    let uses = "\n\nEach MF is a mass function, and MFs add.";
    for marked in ["*mass function* (MF)", "*mass function (MF)*"] {
        assert_eq!(lines(&(sentence.replace("mass function (MF)", marked) + uses), Syntax::Markdown), right);
    }
    assert_eq!(
        lines(
            &format!("We use a mass function (MF) here.\n\nIt is called *MF* if it sums to one.{uses}"),
            Syntax::Markdown
        ),
        ["term mass function (MF) = It is called MF if it sums to one. (3)"]
    );
    assert_eq!(
        lines(&format!("{sentence}{uses}"), Syntax::Text),
        [format!("abbreviation MF = mass function. {sentence} (3)")]
    );
}

#[test]
fn an_abbreviation_is_used_only_in_its_own_capitals() {
    let text = "We give odds ratios (ORs). One OR is high, or so, and the odds ratio is low.";
    assert_eq!(lines(text, Syntax::Text), ["abbreviation ORs = odds ratios (1)"]);
}

#[test]
fn a_declared_abbreviation_needs_no_aligned_letters() {
    let latex =
        r"\newacronym{pb}{Pb}{lead}\acrodef{ECG}{heart tracing} We find \gls{pb}, more \gls{pb} and an \acs{ECG}.";
    assert_eq!(lines(latex, Syntax::Latex), ["abbreviation Pb = lead (1)", "abbreviation ECG = heart tracing (0)"]);
    let html =
        r#"<p>An <abbr title="heart &amp; tracing">ECG</abbr> is an <abbr title="heart &amp; tracing">ECG</abbr>.</p>"#;
    assert_eq!(lines(html, Syntax::Html), ["abbreviation ECG = heart & tracing (1)"]);
}

fn entry(kind: Kind, term: &str, meaning: &str) -> Entry {
    Entry { kind, term: term.into(), meaning: meaning.into(), score: 0.5, ..Entry::default() }
}

#[test]
fn several_documents_give_each_term_once_and_symbols_by_document() {
    let first = vec![
        entry(Kind::Term, "spanning trees", "Poor."),
        entry(Kind::Abbreviation, "ST", "spanning tree"),
        entry(Kind::Abbreviation, "DAG", "directed acyclic graph"),
        entry(Kind::Symbol, "$G$", "a graph"),
    ];
    let second = vec![
        Entry { score: 0.9, ..entry(Kind::Term, "spanning tree", "Good.") },
        entry(Kind::Term, "Cycle", "A loop."),
        entry(Kind::Abbreviation, "DAGs", "directed acyclic graphs"),
        entry(Kind::Symbol, "$G$", "a group"),
    ];
    assert_eq!(
        write(&[("a.md".into(), first), ("b.md".into(), second)], Format::Markdown),
        "# Glossary\n\n## Terms\n\n- **Cycle**: A loop.\n- **spanning tree (ST)**: Good.\n\n## Abbreviations\n\n\
        - **DAG**: directed acyclic graph\n\n## Symbols in a.md\n\n- **$G$**: a graph\n\n## Symbols in b.md\n\n- **$G$**: a group\n"
    );
}

#[test]
fn text_stays_text_in_every_format() {
    let meaning = "<script>[a](b) 5% & \"q\"\u{1b} \\input{x} with $\\input{x}$ and $x<α$";
    let written = |format| write(&[(String::new(), vec![entry(Kind::Term, "=1+1", meaning)])], format);
    assert!(!written(Format::Text).contains('\u{1b}'));
    assert!(
        written(Format::Markdown).contains(r#"\<script\>\[a\](b) 5% \& "q" \\input\{x\} with $\input{x}$ and $x< α$"#)
    );
    assert!(
        written(Format::Csv)
            .contains(r#""'=1+1","<script>[a](b) 5% & ""q"" \input{x} with \(\input{x}\) and \(x<α\)""#)
    );
    let html = written(Format::Html);
    assert!(html.contains("&lt;script&gt;") && html.contains("<mi>α</mi>"));
    let latex = written(Format::Latex);
    assert!(
        latex.contains(r"5\% \& ")
            && latex.contains(r"\ensuremath{x<\ensuremath{\alpha}}")
            && !latex.contains(r"\input{")
    );
}

#[test]
fn a_meaning_can_be_set_outside_its_document() {
    let fraction = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    let cases = [
        (format!("<p>It is called half if it is {fraction}."), Syntax::Html, r"if it is \(\frac{1}{2}\)."),
        (
            format!("<p>It is called half if it is {}.", fraction.replace("<mfrac>", "<mfrac linethickness=0pt>")),
            Syntax::Html,
            r"1\\2",
        ),
        (r"It is called cheap if it costs \$5.".into(), Syntax::Latex, "if it costs $5."),
        (
            r"It is called low if \begin{align} x &< 1\tag{3} \end{align}".into(),
            Syntax::Latex,
            r"\begin{aligned}x &< 1\end{aligned}",
        ),
        ("We use reinforcement learn-\ning (RL).".into(), Syntax::Text, "\"reinforcement learning\""),
    ];
    for (source, syntax, right) in cases {
        let csv = write(&[(String::new(), stand_in::glossary(&source, syntax))], Format::Csv);
        assert!(csv.starts_with("#separator:Comma\r\n#html:false\r\n") && csv.contains(right), "{csv}");
    }
}
