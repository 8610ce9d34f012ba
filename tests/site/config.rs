//! The author's TOML file.

use crate::support::*;

fn book() -> Site {
    let first = "<dl><dt><dfn>matroid</dfn><dd>One.<dt><dfn>pregeometry</dfn><dd>Two.</dl><p>An <dfn>example</dfn>.</p>\
        <p>The girth, in passing.</p>\
        <h2 id=cycles>Cycles</h2><p>Girths measure cycles.</p>";
    let second = "<p>Examples, combinatorial geometries, girth, a DAG.</p>";
    Site::new(&[("a/index.html", chapter("../b.html", first)), ("b.html", page(second))])
}

#[test]
fn terms_are_added_removed_and_aliased() {
    let site = book();
    let run = site.mark_with(
        r#"
        remove = ["Examples", "absent"]
        [aliases]
        matroid = ["pregeometry", "combinatorial geometry"]
        [[add]]
        term = "girth"
        page = "/a/#cycles"
        [[add]]
        term = "DAG"
        definition = 'A digraph $D$ with <no> cycle.'
        "#,
    );
    assert_eq!(run.err, "warning: terms.toml, line 2: no page defines \"absent\"\n");
    assert_eq!(site.terms(), ["DAG", "girth", "matroid"]);
    assert_eq!(site.definition("girth", "text"), "Girths measure cycles.");
    assert_eq!(site.definition("DAG", "html"), "A digraph <math><mi>D</mi></math> with &lt;no&gt; cycle.");
    let links = [
        "combinatorial geometries > a/index.html#term-matroid-2",
        "girth > a/index.html#term-girth",
        "DAG > definienda/glossary.html#term-dag",
    ];
    assert_eq!(site.links("b.html"), links);
    assert_has(&site.read("definienda/glossary.html"), "<dt id=\"term-dag\">");
}

#[test]
fn a_term_that_is_removed_later_loses_its_marks() {
    let site = Site::of(&format!("<p>{D}</p><p>Trees are bipartite.</p>"));
    site.mark(&[]);
    assert_has(&site.read("index.html"), "<dfn");
    site.write("../terms.toml", "\u{feff}remove = [ \" Bipartite \" ]\r\n");
    site.mark(&["--config", "terms.toml"]);
    assert!(!site.read("index.html").contains("term-bipartite"));
}

#[test]
fn another_language_can_be_the_sites_own() {
    let site =
        Site::new(&[("de.html", "<html lang=de><dfn>Garbe</dfn>"), ("en.html", "<html lang=en><dfn>sheaf</dfn>")]);
    site.mark_with("language = 'de-CH'");
    assert_eq!(site.terms(), ["Garbe"]);
}

#[test]
fn a_fault_names_its_line_and_nothing_is_written() {
    let cases = [
        ("\nremove = 'set'", "line 2: invalid type"),
        ("\n\nremoved = []", "line 3: unknown field `removed`"),
        ("remove = [\n' ']", "line 2: the term is empty"),
        ("\nlanguage = 'English'", "line 2: the language must be a code"),
        ("[[add]]\nterm = 'girth'", "line 2: an added term needs either `page` or `definition`"),
        (
            "[[add]]\nterm = 'girth'\npage = 'c.html'",
            "line 2: \"girth\" is added on a page that the site does not have",
        ),
        ("[[add]]\nterm = 'sheaf'\npage = 'b.html'", "line 2: \"sheaf\" is not in the prose of b.html"),
        ("[macros]\nR = '\\mathb{R}'", "line 2: "),
    ];
    for (config, cause) in cases {
        let site = book();
        let before = site.files("");
        let run = site.run_with(config);
        assert_eq!(run.status, Some(1), "{config}");
        assert_has(&run.err, &format!("error: terms.toml, {cause}"));
        assert_eq!(site.files(""), before);
    }
}

#[test]
fn capitals_tell_terms_apart_and_the_configuration_may_leave_them_out() {
    let site = Site::of("<p>One <dfn>mPa</dfn>, one <dfn>MPa</dfn>, and <dfn>CRISPR</dfn>.</p><p>5 MPa, crispr.</p>");
    site.mark_with("remove = ['crispr']");
    assert_eq!(site.terms(), ["MPa", "mPa"]);
    assert_eq!(site.links("index.html"), ["MPa > #term-mpa"]);
}
