//! Abbreviations and symbols.

use crate::support::{Site, assert_has, page, unmarked};

const GIVEN: &str =
    r"<h1>Groups</h1><p>Let \(G\) be a finite group, and let <span class=math>\(n\)</span> be its order.";
const USED: &str = r"<p>So \(G \ne 1\) and <span class=math>\(n + 1\)</span>, but not \(H\).";

#[test]
fn a_formula_names_the_symbols_that_its_own_page_has_given() {
    let (first, second) = (page(&format!("{GIVEN}{USED}")), page(USED));
    let site = Site::new(&[("a.html", &first), ("b.html", &second)]);
    site.mark(&[]);
    let marked = site.read("a.html");
    assert_has(&marked, r#"data-meaning="a finite group"></span>\(G\)"#);
    assert_has(&marked, r#"<span class="definienda-formula" data-definienda-symbols="symbol-1">\(G \ne 1\)</span>"#);
    assert_has(&marked, r#"<span data-definienda-symbols="symbol-2" class=math>\(n + 1\)</span>, but not \(H\)."#);
    assert_eq!(unmarked(&marked).replace(r#" data-definienda-symbols="symbol-2""#, ""), first);
    assert!(!site.read("b.html").contains("data-definienda-symbols"));

    assert_eq!(site.catalog()["symbols"]["0"]["symbols"][1]["meaning"], "its order");
    assert_eq!(site.terms(), [""; 0]);
    assert_has(&site.read("definienda/glossary.html"), r#"<a href="../a.html#symbol-1">"#);

    let once = site.files("");
    site.mark(&[]);
    assert_eq!(site.files(""), once);
    site.mark(&["--exclude", "a.html"]);
    assert_eq!(site.read("a.html"), first);
    assert!(site.files("definienda").values().all(|file| !String::from_utf8_lossy(file).contains("finite group")));
}

#[test]
fn a_meaning_stays_text() {
    let site = Site::of(r#"<p>Let \(G\) be the "&lt;img src=x&gt;" group of a graph.<p>So \(G \ne 1\)."#);
    site.mark(&[]);
    assert_has(&site.read("index.html"), "data-meaning=\"the &quot;&amp;lt;img src=x&amp;gt;");
    assert!(!site.read("definienda/glossary.html").contains("<img"));
}

#[test]
fn a_term_and_its_abbreviation_are_one_entry_and_both_are_linked() {
    let defined = "<p>A <dfn>minimum spanning tree (MST)</dfn> joins all vertices at the least cost.";
    let used = "<h2>One</h2><p>Take two MSTs.<h2>Two</h2><p>Take a minimum spanning tree.";
    let site = Site::new(&[("a.html", page(defined)), ("b.html", page(used))]);
    site.mark(&[]);
    assert_eq!(site.terms(), ["minimum spanning tree"]);
    let links = site.links("b.html");
    let (words, targets): (Vec<_>, Vec<_>) = links.iter().map(|link| link.split_once(" > ").unwrap()).unzip();
    assert_eq!((words, targets[0]), (vec!["MSTs", "minimum spanning tree"], targets[1]));
}
