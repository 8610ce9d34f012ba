//! What a card shows as the definition.

use crate::support::*;

/// Marks a page for each case, on which `@` is a term of its own, and compares a field of its definition.
#[track_caller]
fn assert_excerpts(field: &str, cases: &[(&str, &str)]) {
    let site = Site::of("Home.");
    for (index, (body, _)) in cases.iter().enumerate() {
        site.write(&format!("{index}.html"), page(&body.replace('@', &format!("<dfn>t{index}</dfn>"))));
    }
    site.mark_with("[macros]\n'\\R' = '\\mathbb{R}'");
    for (index, (body, expected)) in cases.iter().enumerate() {
        let term = format!("t{index}");
        assert_eq!(site.definition(&term, field).replace(&term, "@"), *expected, "{body}");
    }
}

#[test]
fn a_definition_is_its_sentence_with_what_completes_it() {
    assert_excerpts(
        "text",
        &[
            ("<p>Before. It is @, e.g. if $f. G$ is 0.5\nlong. After.</p>", "It is @, e.g. if $f. G$ is 0.5 long."),
            ("<p>No. It is @ if:</p><ol><li>one,<li><p>two.</ol><p>After.", "It is @ if: one, two."),
            ("<p>It is @ under the following terms.<ul><li>One.</ul>", "It is @ under the following terms. One."),
            ("<p>It is @.</p><ul><li>Other news.</ul>", "It is @."),
            ("<ul><li>It is @ if small<li>Other news</ul>", "It is @ if small"),
            ("<p>It is @ if $$a = b.$$ After.</p>", "It is @ if $$a = b.$$"),
            (r"<p>The @ is<div class=math>\[a\]</div><p>where a is odd. After.", "The @ is $$a$$ where a is odd."),
            ("<p>The @ is<p>$$a.$$<p>after.", "The @ is $$a.$$"),
            ("<p>Before. The sum<p>$$a$$<p>is its @. After.", "The sum $$a$$ is its @."),
            ("<p>A @<sup><a href=#n>1</a></sup>, in <code>a. B</code>.", "A @, in a. B."),
        ],
    );
}

#[test]
fn a_definition_box_is_taken_whole() {
    let long = format!("<div class=definition><p>A @.<p>{}</div>", "Much more. ".repeat(400));
    assert_excerpts(
        "text",
        &[
            ("<div class=definition><p>Let. A @.<p>More.</div><p>After.", "Let. A @. More."),
            ("<div class=admonition><p class=admonition-title>Definition 2<p>Let. A @.</div>", "Let. A @."),
            ("<div class=admonition><p class=admonition-title>Note<p>Let. A @.</div>", "A @."),
            ("<div class=custom-block><p class=custom-block-title>Definition 2<p>Let. A @.</div>", "Let. A @."),
            ("<aside><p class=starlight-aside__title>Definition 2<p>Let. A @.</aside>", "Let. A @."),
            ("<p>A @ is:<div class=language-c><span class=lang>c</span><pre>x</pre></div>", "A @ is: x"),
            ("<blockquote><p><b>Definition.</b> A @.<p>More.</blockquote>", "Definition. A @. More."),
            ("<p><b>Definition 1.</b> Let. A @. More.<p>After.", "Definition 1. Let. A @. More."),
            ("<dl><dt>@<dd>Its meaning.<dt>Other<dd>No.</dl>", "Its meaning."),
            (&long, "A @."),
        ],
    );
}

#[test]
fn formulas_become_mathml_and_lists_stay_lists() {
    assert_excerpts(
        "html",
        &[
            (r"A @ in $\R^2$.", "A @ in <math><msup><mi>ℝ</mi><mn>2</mn></msup></math>."),
            (
                "A @ in <math><mi mathvariant=double-struck>RAk1</mi></math>",
                "A @ in <math><mi mathvariant=\"double-struck\">ℝ𝔸𝕜1</mi></math>",
            ),
            (r"A @ is \[x\]", "A @ is <math display=\"block\"><mi>x</mi></math>"),
            (r"A @ is $\unknown &lt; 1$", r"A @ is <code>\unknown &lt; 1</code>"),
            (
                "<p>A <em class=x>@</em> has<ul><li>a<li>b</ul>",
                "<p>A <em>@</em> has </p><ul><li>a </li><li>b </li></ul>",
            ),
        ],
    );
}

#[test]
fn text_stays_text_and_markup_stays_inert() {
    let typed = "&lt;img src=x onerror=alert(1)&gt;";
    let live =
        "<math onclick=a()><mi style='color:red' href='javascript:a()'>x</mi></math><b onclick=a()>y</b><img src=x>";
    let site = Site::of(&format!("<h1>{typed}</h1><p>A <dfn>\"{typed}</dfn> is {typed} {live}</p>"));
    site.mark(NO_MODEL);
    let html = site.definition("\"<img src=x onerror=alert(1)>", "html");
    assert_eq!(html, format!("A \"{typed} is {typed} <math><mi>x</mi></math><b>y</b>"));
    assert!(!site.read("definienda/glossary.html").contains("<img"));
}

#[test]
fn an_endless_sentence_or_list_is_cut_and_says_so() {
    let (words, items) = ("and so on ".repeat(300), "<li>one more item".repeat(400));
    let site = Site::of(&format!("<p>A <dfn>matroid</dfn> {words}<p>A <dfn>sheaf</dfn> has<ul>{items}</ul>"));
    site.mark(NO_MODEL);
    for term in ["matroid", "sheaf"] {
        let text = site.definition(term, "text");
        assert!(text.ends_with(" …") && (500..3500).contains(&text.len()), "{text}");
    }
}
