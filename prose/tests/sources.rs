//! Markdown's dialects, notebooks and reStructuredText, as their readers see them.

use definienda_prose::document::{Block, BlockRole, Document, Syntax};
use definienda_prose::spelling::spell;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A block on one line: its role unless it is a paragraph, and its text with emphasis between ⟨ and ⟩.
fn shown(block: &Block) -> String {
    let mut text = block.prose.text.clone();
    let mut edges = Vec::from_iter(block.emphasis.iter().flat_map(|range| [(range.start, '⟨'), (range.end, '⟩')]));
    edges.sort_unstable();
    edges.into_iter().rev().for_each(|(at, edge)| text.insert(at, edge));
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    if block.role == BlockRole::Paragraph { text } else { format!("{:?}: {text}", block.role) }
}

fn check(syntax: Syntax, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            let source = source.replace('\n', line_end);
            let blocks = Document::read(&source, syntax).unwrap().blocks;
            assert_eq!(Vec::from_iter(blocks.iter().map(shown)).join(" / "), *expected, "{source:?}");
        }
    }
}

#[test]
fn markup_within_a_line_of_markdown_reads_as_it_renders() {
    check(
        Syntax::Markdown,
        &[
            ("A [[ring]], a [[Fields|field]] and ![[plot.png]].", "A ring, a field and ."),
            ("A {term}`ring <Ring>` or {dfn}`field` {cite:p}`knuth`.", "A ring or ⟨field⟩ ."),
            ("{math}`n^2` and {py:func}`len`", r"\(n^2\) and \(x\)"),
            ("A [ring]{.dfn #r}, a [**field**]{.smallcaps}, [a](b){target=\"_blank\"}", "A ⟨ring⟩, a ⟨field⟩, a"),
            (r"(ref:a) A ring\index{ring}, see \@ref(fig:a).", "A ring, see 1."),
            ("So\n\\begin{align}\na_1 *b* \\\\ c_1\n\\end{align}", r"So \( a_1 *b* \\ c_1 \)"),
            ("As in [[1]](#lang).", "As in [1]."),
            ("The set [0, 1] {a, b} and a==b==c", "The set [0, 1] {a, b} and a==b==c"),
            ("A ==ring== {{< var x >}} [@knuth, p. 3] by [@me](url)", "A ring by @me"),
            ("A ring^[See *[Lang](l)*.] is a set.", "A ring is a set. / Note: See ⟨Lang⟩."),
            ("One %% no %% two\n\n%%\nno\n\nno\n%%\nthree", "One two / three"),
            ("`a %% b` is `c %% d`, and %% stays", r"\(x\) is \(x\), and %% stays"),
            ("```\n%%time\n```\nOne\n```\n%%time\n```", "One"),
        ],
    );
}

#[test]
fn boxes_of_markdown_hold_prose_and_give_it_their_role() {
    check(
        Syntax::Markdown,
        &[
            ("---\ntitle: no\n---\nOne", "One"),
            ("\u{feff}---\ntitle: no\n---\nOne", "One"),
            ("```{prf:definition} Ring\n:label: r\nOne\n```\nTwo", "Heading: Ring / Definition: One / Two"),
            ("```{note} One\ntwo\n```\n```{figure} a.png\n---\nname: no\n---\nThree\n```", "One two / Caption: Three"),
            ("````{exercise}\n```python\n:::\n```\n```{tip}\nOne\n```\n````\nTwo", "Example: One / Two"),
            ("```{definition, r, name=\"Ring\"}\nOne\n```\n```{r}\n# no\n```", "Definition: One"),
            ("````md\n```{note}\nno\n```\n````\nOne", "One"),
            (":::{code-cell} python\nno\n:::\nOne", "One"),
            ("::: {#def-ring}\n## Ring\nOne\n:::\nTwo", "Heading: Ring / Definition: One / Two"),
            (
                ":::: example\n::: {.hidden}\nno\n:::\nOne\n::::\n:::tip[Two]\nThree\n:::",
                "Example: One / Heading: Two / Three",
            ),
            ("- One\n  ```{definition}\n  Two\n  ```\n- Three", "One / Definition: Two / Three"),
            ("```{keyidea} no\n:name: no\nOne\n```\n```{nim}\n#| echo: false\nno\n```\n```{=html}\nno\n```", "One"),
            ("```{eval-rst}\n.. note:: A :dfn:`ring`\n\n.. no\n```\nTwo", "A ⟨ring⟩ / Two"),
            (
                "```{admonition} Definition 1\nOne\n```\n**Example 2.** Two",
                "Heading: Definition 1 / Definition: One / Example: ⟨Example 2.⟩ Two",
            ),
            (
                "::: {.callout-note title=\"Exercise\"}\nOne\n:::\n::: {#refs}\nTwo\n:::",
                "Example: One / Bibliography: Two",
            ),
            (
                "![One](a.png){#fig-a}\n\n![no](a.png)\n\n| a |\n|---|\n\nTable: Two",
                "Caption: One / Cell: a / Caption: Table: Two",
            ),
            ("```{table} One\n| a |\n|---|\n```", "Caption: One / Cell: a"),
            ("(ring)=\n# Ring\n% no\nOne", "Heading: Ring / One"),
            ("> [!definition]- Ring\n> One\n\n> [!note] Two", "Heading: Ring / Definition: One / Two"),
            ("!!! example \"Ring\"\n\n    One\n\nTwo", "Example: One / Two"),
            ("- [One](a)\n- See [two](b)\n\n| a |\n|---|\n| b |", "Links: One / See two / Cell: a / Cell: b"),
            ("Ring\n: One[^1]\n\n[^1]: Two", "⟨Ring⟩ / One / Note: Two"),
        ],
    );
}

#[test]
fn scripts_and_components_of_mdx_are_not_prose() {
    check(
        Syntax::Mdx,
        &[
            ("import {A} from 'a'\nexport const b = {\n  c: 1 }\n\nOne\nimport duties", "One import duties"),
            ("{/* no\n\nno */}\n\nOne {props.a} $\\frac{a}{b}$", r"One \(\frac{a}{b}\)"),
            ("<Tabs>\n  <Tab on={() => 1}\n    a=\"b\">\n    A *ring*\n  </Tab>\n</Tabs>", "A ⟨ring⟩"),
            ("A <Term id=\"r\">ring</Term> or <em style={{a: 1}}>field</em>", "A ring or ⟨field⟩"),
        ],
    );
}

#[test]
fn restructured_text_reads_as_it_renders() {
    check(
        Syntax::Rst,
        &[
            (
                "====\nRing\n====\n\n1. Sub\n------\nOne\ntwo\n\n----\n\nThree",
                "Heading: Ring / Heading: 1. Sub / One two / Three",
            ),
            ("A :dfn:`ring`, *a*, **b**, `c`, `d`:term: and :term:`e <f>`", "A ⟨ring⟩, ⟨a⟩, ⟨b⟩, ⟨c⟩, d and e"),
            ("``a*`` :math:`n^2` :py:func:`len` `b <url>`_ c_ [1]_ d\\ e", r"\(x\) \(n^2\) \(x\) b c de"),
            ("2 * 3 * 4, a*b*c, \"*\" or \"*\", a_b, \\*c*", "2 * 3 * 4, a*b*c, \"*\" or \"*\", a_b, *c*"),
            ("One::\n\n   no\n\n   no\n\nTwo ::\n\n\tno\n\n::\n\n  no\n\n>>> no\nno\n\nThree", "One: / Two / Three"),
            (".. note:: One::\n\n      no\n\n   Two", "One: / Two"),
            (".. no\n   no\n\n.. _no: url\n.. |a| replace:: no\n\n..\n\n   One", "One"),
            (".. code-block:: c\n\n   no\n\n.. toctree::\n\n   no\n\nOne", "One"),
            (".. definition:: Ring\n   :label: a\n      b\n\n   One\n\nTwo", "Heading: Ring / Definition: One / Two"),
            (".. note:: One\n   two\n\n.. function:: no(a)\n\n   Three\n\n   :param a: Four", "One two / Three / Four"),
            (
                ".. admonition:: Example\n\n   One\n\n.. list-table:: Two\n\n   * - a",
                "Heading: Example / Example: One / Caption: Two / Cell: a",
            ),
            (
                ".. function:: no(a)\n              no(a, b)\n\n   One\n\n.. aside-box:: One two three four five",
                "One / One two three four five",
            ),
            ("(1)\n   .. index::\n      no\n\n   One\n\n.. [#]\n   .. no\n\n..\u{a0}no", "One"),
            ("* One ``a\n  + b`` two", r"One \(x\) two"),
            ("+-----------+-------+\n| ``a | b`` | .. no |\n+-----------+-------+", r"Cell: \(x\)"),
            ("* :doc:`One <a>`\n* `Two <b>`_\n* See `three`_", "Links: One / Links: Two / See three"),
            ("- One\n  two\n- Three::\n\n    no\n\n  Four\n\n#. Five", "One two / Three: / Four / Five"),
            (
                ".. glossary::\n\n   ring\n      One\n\n.. [#a] Two\n.. [Lang] Three",
                "⟨ring⟩ / One / Note: Two / Bibliography: Three",
            ),
            (
                "+---+---+\n| a | c |\n| b |   |\n+---+---+\n\n==  ==\nd   e\n==  ==",
                "Cell: a b / Cell: c / Cell: d / Cell: e",
            ),
        ],
    );
}

#[test]
fn a_terminals_colour_codes_are_no_part_of_a_source() {
    for (syntax, comment) in [(Syntax::Rst, ".. no"), (Syntax::Markdown, "<!-- no -->"), (Syntax::Latex, "% no")] {
        check(syntax, &[(&format!("\x1b[1;32m{comment}\x1b[0m\n\nO\x1b[mne"), "One")]);
    }
}

#[test]
fn a_notebook_gives_its_markdown_cells_with_their_places_in_the_json() {
    let source = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# One\n", "A *K\u00e4hler* \ud835\udc9c \"b\"\n", "\ud835 c"]},
        {"cell_type": "code", "source": "# no", "outputs": [{"text": "no"}]},
        {"source": "Two", "cell_type": "markdown"}]}"##;
    check(Syntax::Notebook, &[(source, "Heading: One / A ⟨Kähler⟩ 𝒜 \"b\" \u{fffd} c / Two")]);
    let document = Document::read(source, Syntax::Notebook).unwrap();
    assert_eq!(&source[document.source_of(1, &document.blocks[1].emphasis[0]).1], r"K\u00e4hler");
}

#[test]
fn a_faulty_notebook_is_refused_with_its_line() {
    for (source, message) in [
        ("{\n\"cells\": [", "line 2: not a notebook: EOF"),
        (r#"{"worksheets": []}"#, "line 1: there is no list of `cells`"),
        ("{\"cells\": [\n\n7]}", "line 3: in the cell: there is no `cell_type`"),
        (r#"{"cells": [{"cell_type": "markdown", "source": [1]}]}"#, "line 1: in the cell: `source` is not a string"),
    ] {
        let fault = Document::read(source, Syntax::Notebook).unwrap_err().to_string();
        assert!(fault.starts_with(message), "{fault}");
    }
}

#[test]
fn a_term_is_spelled_as_a_reader_would_write_it() {
    for (marked, term) in [
        ("an ⟨inde-\r\n  composable⟩ one", "indecomposable"),
        ("⟨well-\nfounded⟩", "well-founded"),
        ("⟨Cohen-\nMacaulay\n ring⟩", "Cohen-Macaulay ring"),
        (r"⟨\(k\)-regular⟩", "$k$-regular"),
        ("⟨$k$-\nregular⟩", "$k$-regular"),
        (r#"⟨M\"obius⟩"#, "Möbius"),
        (r"\emph{⟨right} \emph{Artinian⟩}", "right Artinian"),
        ("is **⟨locally** ﬁnite⟩", "locally finite"),
        ("⟨semi\u{ad}group⟩", "semigroup"),
    ] {
        let (start, end) = (marked.find('⟨').unwrap(), marked.find('⟩').unwrap() - '⟨'.len_utf8());
        assert_eq!(spell(&marked.replace(['⟨', '⟩'], ""), Some(start..end)), [term]);
    }
    for (source, syntax) in [
        ("`Send`-safe", Syntax::Markdown),
        (":class:`~a.Send`-safe", Syntax::Rst),
        ("<tt>Send</tt>-safe", Syntax::Html),
    ] {
        let document = Document::read(source, syntax).unwrap();
        let text = &document.blocks[0].prose.text;
        assert_eq!(document.with_code(0, &(0..text.len()), spell(text, Some(0..text.len())).concat()), "Send-safe");
    }
}

const PARTS: &str = "word¦word¦é𝒜¦ ¦   ¦\t¦\n¦\n\n¦\r¦\r\n¦*¦**¦`¦``¦```¦:::¦::¦{note}¦{dfn}¦{math}¦{.dfn}¦{¦}¦[¦]¦[[¦]]¦![[¦|¦^[¦%%¦==¦\
    $¦\\¦> ¦- ¦# ¦---¦!!! a¦[!tip]¦<A>¦<p>¦</p>¦<b>¦.. ¦note:: ¦:dfn:¦_¦+--+¦==  ==¦: ¦[^1]¦&amp;¦{/*¦*/}¦(¦)";

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_word_leads_back_to_itself(parts in prop::collection::vec(prop::sample::select(Vec::from_iter(PARTS.split('¦'))), 0..25)) {
        let text = parts.concat();
        let notebook = serde_json::json!({"cells": [{"cell_type": "markdown", "source": parts}]}).to_string();
        for (source, syntax) in [(&text, Syntax::Markdown), (&text, Syntax::Mdx), (&text, Syntax::Rst), (&notebook, Syntax::Notebook)] {
            let document = Document::read(source, syntax).unwrap();
            for (index, Block { prose, emphasis, .. }) in document.blocks.iter().enumerate() {
                prop_assert!(emphasis.iter().all(|range| prose.text.get(range.clone()).is_some_and(|text| !text.is_empty())));
                let words = Vec::from_iter(prose.text.match_indices("word").map(|(start, _)| start..start + 4));
                prop_assert_eq!(spell(&prose.text, words.clone()).len(), words.len());
                for word in words {
                    let (_, range) = document.source_of(index, &word);
                    prop_assert!(source[range.clone()].contains('w'), "{:?}", syntax);
                    let found = document.locate([range]).remove(0);
                    prop_assert!(found.is_some_and(|(block, text)| block == index && text.contains(&word.start)));
                }
            }
        }
    }
}
