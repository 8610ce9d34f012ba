//! Which uses are linked, and where to.

use crate::support::*;

/// The links that `text` gets on a page after one that defines `terms`.
fn links(terms: &[&str], text: &str) -> Vec<String> {
    let definitions: String = terms.iter().map(|term| format!("<p>Here is <dfn>{term}</dfn>.</p>")).collect();
    let site = Site::new(&[("a.html", chapter("b.html", &definitions)), ("b.html", page(text))]);
    site.mark(NO_MODEL);
    site.links("b.html").iter().map(|link| link.replace("a.html#term-", "")).collect()
}

#[test]
fn plurals_and_capitals_are_linked() {
    let terms = ["matroid", "homotopy", "simplex", "sheaf", "degree of freedom", "Cliques", "étale", "Hahn–Banach"];
    let text = "Matroids, HOMOTOPIES, simplices, sheaves, degrees of freedom, a clique, e\u{301}tale, Hahn-Banach.";
    let expected = [
        "Matroids > matroid",
        "HOMOTOPIES > homotopy",
        "simplices > simplex",
        "sheaves > sheaf",
        "degrees of freedom > degree-of-freedom",
        "clique > cliques",
        "e\u{301}tale > etale",
        "Hahn-Banach > hahn-banach",
    ];
    assert_eq!(links(&terms, text), expected);
}

#[test]
fn the_longest_match_wins_even_when_it_was_linked_before() {
    let terms = ["poset", "Betti poset", "Betti poset ideal"];
    let found = links(&terms, "A Betti poset, a Betti poset ideal, the Betti poset again, and a poset.");
    assert_eq!(found, ["Betti poset > betti-poset", "Betti poset ideal > betti-poset-ideal", "poset > poset"]);
}

#[test]
fn parts_of_words_letters_and_lowered_acronyms_are_no_uses() {
    let found =
        links(&["poset", "MAP", "G", "$\\chi$"], r"A subposet, a non-poset, poset-like, a map G, $\chi$, MAPs.");
    assert_eq!(found, ["MAPs > map"]);
}

#[test]
fn only_the_first_use_in_a_section_is_linked() {
    let found = links(&["girth"], "<p>Girth, girth.</p><p>girth</p><h2>On girth</h2><p>GIRTH, girth</p>");
    assert_eq!(found, ["Girth > girth", "GIRTH > girth"]);
}

#[test]
fn nothing_is_linked_inside_headings_links_code_or_formulas() {
    let holders = [
        "<h3>girth</h3>",
        "<a href=x><em>girth</em></a>",
        "<code>girth</code>",
        "<pre>girth</pre>",
        "<button>girth</button>",
        "<label>girth</label>",
        "<abbr title=\"shortest cycle\">girth</abbr>",
        r"$\text{girth} &lt; 3$",
        r"\(girth\)",
        "$$ girth <br> = 3 $$",
        r"\begin{align} girth \end{align}",
        "<math><mi>girth</mi></math>",
        "<svg><text>girth</text></svg>",
    ];
    let text = holders.map(|holder| format!("<h2>Next</h2>{holder}")).concat() + "<h2>Last</h2>It costs $5, Girth $10.";
    assert_eq!(links(&["girth"], &text), ["Girth > girth"]);
}

#[test]
fn of_the_authors_marks_a_use_leads_to_the_nearest_earlier_by_next_links() {
    let (used, defined) = ("<h2>Use</h2><p>A matroid.</p>", "<h2>Definition</h2><p>A <dfn>matroid</dfn>.</p>");
    let site = Site::new(&[
        ("index.html", chapter("z/", used)),
        ("z/index.html", chapter("/manual/m%20n", defined)),
        ("m n.html", chapter("https://example.org/manual/c/d.html#top", &[used, defined, used].concat())),
        ("c/d.html", page(&format!("{used}<nav><a rel=\"next prefetch\" href=\"../index.html\">Again</a></nav>"))),
    ]);
    site.mark(NO_MODEL);
    assert_eq!(site.catalog()["pages"], serde_json::json!(["index.html", "z/index.html", "m%20n.html", "c/d.html"]));
    assert_eq!(site.links("index.html"), [""; 0]);
    assert_eq!(site.links("m n.html"), ["matroid > z/index.html#term-matroid", "matroid > #term-matroid"]);
    assert_eq!(site.links("c/d.html"), ["matroid > ../m%20n.html#term-matroid"]);
    assert_has(&site.read("c/d.html"), "src=\"../definienda/cards.js\"></script></head>");
}

#[test]
fn a_page_with_no_head_may_begin_with_a_use() {
    let site = Site::new(&[("a.html", page("A <dfn>Betti poset</dfn>.")), ("b.html", "<em>Betti</em> posets.".into())]);
    site.mark(NO_MODEL);
    assert_has(
        &site.read("b.html"),
        "</script><a class=\"definienda-use\" href=\"a.html#term-betti-poset\"><em>Betti</em>",
    );
}

#[test]
fn without_next_links_pages_go_by_their_names() {
    let names = ["ch10.html", "ch2.html", "ch2/a.html", "index.html", "appendix.html"];
    let site = Site::new(&names.map(|name| (name, page("A matroid."))));
    site.write("ch10.html", page("A <dfn>matroid</dfn>."));
    site.mark(NO_MODEL);
    let order = ["index.html", "appendix.html", "ch2.html", "ch2/a.html", "ch10.html"];
    assert_eq!(site.catalog()["pages"], serde_json::json!(order));
    assert_eq!(site.links("ch2.html"), ["matroid > ch10.html#term-matroid"]);
}

#[test]
fn everyday_words_are_linked_only_on_their_own_page() {
    let defining = "<p>A <dfn>set</dfn>, an <dfn>order</dfn>, a <dfn>partial order</dfn>.</p><p>Sets.</p>";
    let site = Site::new(&[("a.html", page(defining)), ("b.html", page("In order to set a partial order."))]);
    assert_has(&site.mark(NO_MODEL).out, "linked only on their own page: order, set\n");
    assert_eq!(site.links("a.html"), ["Sets > #term-set"]);
    assert_eq!(site.links("b.html"), ["partial order > a.html#term-partial-order"]);

    site.mark_with("link_everywhere = ['set']\nlink_locally = ['partial order']");
    assert_eq!(site.links("b.html"), ["set > a.html#term-set"]);
}

#[test]
fn the_authors_own_marks_are_honoured() {
    let own = D.replace("bipartite", "<dfn id=\"mine\">bipartite</dfn>");
    let uses = r#"<p>A <a href="g.html#term-clique"><span class="xref std-term">clique</span></a>, cliques.</p>
        <h2 id="term-girth">More</h2><p>The <dfn>girth</dfn>.</p><p>Bipartite cliques of girth 4.</p>"#;
    let glossary = r##"<dl class="simple glossary"><dt id="term-clique">clique<a class="headerlink" href="#">¶</a></dt>
        <dt id="term-complete-subgraph">complete subgraph</dt><dd><p>All adjacent.</p></dd></dl>"##;
    let site = Site::new(&[("a.html", chapter("g.html", &format!("<p>{own}</p>{uses}"))), ("g.html", page(glossary))]);
    assert_has(&site.mark(&["--min-score", "0.9"]).out, "4 definitions, 4 of them the author's");
    assert_eq!(site.links("a.html"), ["Bipartite > #mine", "cliques > g.html#term-clique", "girth > #term-girth-2"]);
    assert_has(&site.read("a.html"), &own);
    assert_has(&site.read("a.html"), r#"<dfn><span id="term-girth-2" class="definienda-anchor"></span>girth</dfn>"#);
    assert_has(&site.read("g.html"), glossary);
    assert_eq!(site.definition("clique", "text"), "All adjacent.");
    assert_eq!(site.definition("complete subgraph", "text"), "All adjacent.");
}
