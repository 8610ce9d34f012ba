//! A site that format version 1 marked. Every release must open it, so it is never made anew.

use std::fs;

use crate::support::*;

#[test]
fn its_marks_are_replaced_as_if_it_were_new() {
    let folder = "tests/fixtures/version-1/site";
    let own =
        ["cards.js", "glossary.css", "glossary.html", "terms.js", "terms.json"].map(|it| format!("definienda/{it}"));
    let names = own.iter().map(String::as_str).chain(["index.html", "trees.html"]);
    let site = Site::new(&Vec::from_iter(names.map(|name| (name, fs::read(format!("{folder}/{name}")).unwrap()))));
    let before = site.files("");
    assert_has(&site.mark(&[]).out, "Found 2 terms with 2 definitions, 1 of them the author's.\nLinked 2 later uses.");
    for name in ["index.html", "trees.html"] {
        assert_eq!(site.read(name).as_bytes(), before[name]);
    }

    site.mark_with("remove = ['girth']");
    assert_has(&site.read("index.html"), "<p>A graph is called bipartite if");
    assert_has(&site.read("index.html"), "<p>The <dfn>girth</dfn> of");
    assert_has(&site.read("trees.html"), "Every tree is bipartite, and has an infinite girth.");
}
