//! Which text of a page is read, and what each passage of it is for.

use definienda_prose::document::BlockRole::{
    Bibliography, Caption, Cell, Definition, Example, Heading, Links, Note, Paragraph,
};
use definienda_prose::read::html::{PageText, Role, Roles, TextBlock, Tree, blocks};

fn prose(page: &str) -> PageText {
    PageText::of_page(Tree::parse(page.to_owned(), &Roles::default()).unwrap())
}

fn text(passage: &TextBlock) -> String {
    Vec::from_iter(passage.written(&passage.whole()).split_whitespace()).join(" ")
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (page, read) in cases {
        assert_eq!(Vec::from_iter(prose(page).passages.iter().map(text)).join(" | "), *read, "{page}");
    }
}

#[test]
fn articles_are_the_main_text_only_if_they_are_most_of_it() {
    assert_reads(&[
        ("<p>Logo<article>A ring has units.</article><p><a href=x>A long, long menu of links</a>", "A ring has units."),
        ("<p>A ring has units.<article>Teaser</article>", "A ring has units. | Teaser"),
        ("<p>Rings.<div id=comments><article>Thanks a lot!</article></div>", "Rings. | Thanks a lot!"),
        ("<article>Rings.</article><aside><article>A much longer teaser</article></aside>", "Rings."),
        ("<p>Rings.<template><article>A much longer pattern</article></template>", "Rings."),
        ("<p>A much longer banner<main>Rings.</main>", "Rings."),
    ]);
}

#[test]
fn excluding_the_article_does_not_bring_in_the_rest() {
    let mut roles = Roles::default();
    roles.add(Role::Excluded, ".private").unwrap();
    let tree = Tree::parse("<p>Logo<div class=private><article>Rings have units.</article></div>".into(), &roles);
    assert!(PageText::read(tree.unwrap(), &roles, "en").passages.is_empty());
}

#[test]
fn a_note_follows_the_passage_that_it_is_written_in() {
    for note in [
        "<span class='ltx_note ltx_role_footnote'><sup class=ltx_note_mark>4</sup><span class=ltx_note_content>\
         <sup class=ltx_note_mark>4</sup><span class='ltx_tag ltx_tag_note'>4</span>Or rng.</span></span>",
        "<details class=ptx-footnote><summary class=ptx-footnote__number>4</summary><div>Or rng.</div></details>",
        "<label class='margin-toggle sidenote-number'>4</label><input type=checkbox><span class=sidenote>Or rng.</span>",
    ] {
        let page = format!("<div><i>A ring{note} has</i> units.</div><p>Next.");
        assert_reads(&[(&page, "A ring has units. | Or rng. | Next.")]);
        let blocks = blocks(&page).unwrap();
        assert_eq!((blocks[1].role, blocks[1].emphasis.len()), (Note, 0));
        assert!(page[blocks[1].start()..].contains("Or rng."));
    }
}

#[test]
fn an_element_is_found_before_in_and_after_notes() {
    let note = |text: &str| format!("<span class=sidenote>So <dfn>{text}</dfn></span>");
    let [b, d, e, f] = ["b", "d", "e", "f"].map(note);
    let prose = prose(&format!("<div><p><dfn>a</dfn>{b}<dfn>c</dfn>{d}{e}<p>{f}<p><dfn>g</dfn></div>"));
    let found = |name: &str| {
        let elements = prose.tree.elements().filter(|(_, node)| node.name == name);
        let places = elements.flat_map(|(id, _)| prose.within(id));
        Vec::from_iter(places.map(|(index, range)| prose.passages[index].written(&range).replace(' ', "")))
    };
    assert_eq!(found("dfn"), ["a", "b", "c", "d", "e", "f", "g"]);
    assert_eq!(found("div"), ["ac", "Sof", "g"]);
}

#[test]
fn what_generators_add_is_not_read() {
    assert_reads(&[
        (
            "<ul><li><span class='ltx_tag ltx_tag_item'>(a)</span><p>Let <span class=ltx_ERROR>\\foo</span></ul>\
             <table class=ltx_eqn_table><tr><td><math alttext=a></math><td class=ltx_eqn_eqno>(1)</table>",
            "Let | $$a$$",
        ),
        ("<div class=para>Rings.<div class=autopermalink><a href=#a>Link</a></div></div>", "Rings."),
        ("<h2>Rings<a href=#a class=anchor-section>#</a></h2>", "Rings"),
    ]);
    let page = "<p><span class=ltx_font_italic>Rings</span> <cite class=ltx_cite>[Noether]</cite>";
    let block = &blocks(page).unwrap()[0];
    assert_eq!(Vec::from_iter(block.emphasis.iter().map(|range| &block.prose.text[range.clone()])), ["Rings"]);
}

#[test]
fn a_passage_has_the_role_of_what_it_is_in() {
    for (page, roles) in [
        ("<div class=definition><p>A<table><tr><td>B</table></div><p>C", &[Definition, Definition, Paragraph][..]),
        ("<article class=definition-like><h3>A</h3><div class=para>B</div></article>", &[Heading, Definition]),
        ("<div class='ltx_theorem ltx_theorem_idea'><h6>D&eacute;finition 2</h6><p>A</div>", &[Heading, Definition]),
        ("<div class=ltx_theorem><h6>Lemma 2</h6><p>A</div>", &[Heading, Paragraph]),
        ("<div class=admonition><p class=admonition-title>Exercise<p>A</div>", &[Example]),
        ("<div class=exercise><p>A<div class=definition>B</div></div>", &[Example, Definition]),
        ("<p><b>Example 3.</b> A<p>Examples abound.", &[Example, Paragraph]),
        ("<table><caption>A<tr><th>B<td><p>C</table><figcaption>D</figcaption>", &[Caption, Cell, Cell, Caption]),
        ("<table><tr><td class=ltx_eqn_cell><math alttext=a></math></table>", &[Paragraph]),
        ("<ul><li>1. <a href=a>A</a><li>See <a href=b>B</a></ul><div class=toc>C</div>", &[Links, Paragraph, Links]),
        ("<section class=footnotes><ol><li><p>A</ol></section>", &[Note]),
        ("<div class=references><h2>A</h2><table><tr><td>B</table></div>", &[Heading, Bibliography]),
    ] {
        assert_eq!(Vec::from_iter(blocks(page).unwrap().iter().map(|block| block.role)), roles, "{page}");
    }
}
