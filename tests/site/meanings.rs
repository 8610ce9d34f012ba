//! What the layout of a site tells: its order, parts, editions and copies, and how its pages are addressed.

use serde_json::json;

use crate::support::*;

const DEFINED: &str = "<p>A <dfn>lattice</dfn> is an order with meets and joins.</p>";
const USED: &str = "<p>Take a lattice.</p>";

fn marked(pages: &[(&str, String)]) -> Site {
    let site = Site::new(pages);
    site.mark(NO_MODEL);
    site
}

#[test]
fn each_part_keeps_its_own_meaning_and_the_catalog_says_so() {
    let site = marked(&[
        ("crystals/a.html", page("<p>A <dfn>lattice</dfn> is a grid of points.</p>")),
        ("crystals/b.html", page(USED)),
        ("orders/a/index.html", page(&USED.repeat(2))),
        ("orders/b/index.html", page(DEFINED)),
    ]);
    assert_eq!(site.links("crystals/b.html"), ["lattice > a.html#term-lattice"]);
    assert_eq!(site.links("orders/a/index.html"), ["lattice > ../b/index.html#term-lattice"]);
    let term = &site.catalog()["terms"][0];
    assert_eq!([&term["kind"], &term["uses"], &term["best"]], [&json!("term"), &json!(3), &json!(0)]);
    assert_eq!([&term["targets"], &term["definitions"][1]["score"]], [&json!([[1, 0], [2, 1]]), &json!(1.0)]);
}

#[test]
fn an_edition_keeps_to_itself() {
    for [old, new] in [["v1/", "v2/"], ["0.9/", "latest/"], ["docs/1.x/", "docs/"], ["first/", "second/"]] {
        let site = Site::of("<h1>Editions</h1>");
        for folder in [old, new] {
            site.write(&format!("{folder}a.html"), chapter("b.html", &format!("<h1>Start</h1>{USED}")));
            site.write(&format!("{folder}b.html"), chapter("c.html", &format!("<h1>Orders</h1>{DEFINED}")));
            site.write(&format!("{folder}c.html"), page(&format!("<h1>End</h1>{USED}<p>A quantale.")));
        }
        site.write(&format!("{new}a.html"), chapter("b.html", "<h1>Start</h1><p>A <dfn>quantale</dfn> is new."));
        site.mark(NO_MODEL);
        assert_eq!(site.links(&format!("{old}a.html")), [""; 0], "{old}");
        assert_eq!(site.links(&format!("{old}c.html")), ["lattice > b.html#term-lattice"], "{old}");
        assert_eq!(site.links(&format!("{new}c.html")).len(), 2, "{old}");
    }
}

#[test]
fn numbered_chapters_are_no_editions() {
    let site = marked(&[
        ("1.1/index.html", page(&format!("<h1>Orders</h1>{DEFINED}"))),
        ("1.1/exercises.html", page("<h1>Exercises</h1>")),
        ("1.2/index.html", page(&format!("<h1>Maps</h1>{USED}"))),
        ("1.2/exercises.html", page("<h1>Exercises</h1>")),
    ]);
    assert_eq!(site.links("1.2/index.html"), ["lattice > ../1.1/index.html#term-lattice"]);
}

#[test]
fn a_copy_is_neither_a_target_nor_an_entry() {
    let other = "<p>A <dfn>chain</dfn> is an order with no choice.</p>";
    let copies = [
        ("a-tag.html", page("<h1>Tag</h1><h2><a href=post.html>Post</a></h2><p>A <dfn>lattice</dfn> is …</p>")),
        (
            "a-mirror.html",
            page_with("<link rel=canonical href=https://example.org/post>", "<p>Old <dfn>lattice</dfn>."),
        ),
        ("all.html", page(&format!("<h1>All</h1>{DEFINED}{other}"))),
        ("index.html", page(&format!("<h1>Post</h1>{DEFINED}"))),
        ("a-piece.html", DEFINED.into()),
        ("knowl/lattice.html", page("<p>One <dfn>lattice</dfn>.")),
    ];
    for copy in copies {
        let site = marked(&[
            ("post.html", page(&format!("<h1>Post</h1>{DEFINED}"))),
            ("second.html", page(&format!("<h1>Second</h1>{other}"))),
            ("use.html", page(USED)),
            copy.clone(),
        ]);
        assert_eq!(site.links("use.html"), ["lattice > post.html#term-lattice"], "{}", copy.0);
        assert_eq!(site.catalog()["terms"][1]["definitions"].as_array().unwrap().len(), 1, "{}", copy.0);
    }
}

#[test]
fn any_generators_next_link_gives_the_order() {
    let links = [
        "<a class='next-button button' href=a.html>On</a>",
        "<a class='navigation navigation-next' href=a.html></a>",
        "<div class='nav-page nav-page-next'><a href=a.html>Rings</a></div>",
        "<a accesskey=N href=a.html>Rings</a>",
        "<a href=a.html>[Next Chapter]</a>",
        "<a href=a.html><img alt=Next src=n.png></a>",
        "<b>Up:</b> <a href=c.html>Top</a> <b>Next:</b> <a href=a.html>Rings</a>",
        "Next: <a href=a.html>Rings</a>",
    ];
    for link in links {
        let first = page(&format!("<a href=c.html>Next steps</a>{USED}{link}"));
        let site = marked(&[("a.html", page(USED)), ("b.html", first), ("c.html", page(USED))]);
        assert_eq!(site.catalog()["pages"], json!(["b.html", "a.html", "c.html"]), "{link}");
    }
}

#[test]
fn links_hold_wherever_the_pages_own_do() {
    let cases = [
        ("", "<a href=/my%20book/orders>Back</a>", "/my%20book/"),
        ("", "<a href=/orders/>Back</a><a href=/>Home</a>", "/"),
        ("<link rel=canonical href=https://example.org/book/maps>", "", "/book/"),
        ("", "<a href=orders>Back</a>", ""),
        ("", "<a href=../orders/>Back</a><a href=/>Home</a>", "../"),
        ("<link rel=canonical href=https://example.org/book/maps/>", "", "../"),
    ];
    for (head, links, root) in cases {
        let site = marked(&[
            ("orders/index.html", page(DEFINED)),
            ("maps/index.html", page_with(head, &[USED, links].concat())),
        ]);
        assert_eq!(site.links("maps/index.html"), [format!("lattice > {root}orders/index.html#term-lattice")]);
        assert_has(&site.read("maps/index.html"), &format!("src=\"{root}definienda/cards.js\""));
    }
}

#[test]
fn a_card_has_the_sites_own_image_and_a_typeset_title() {
    let body = r#"<h1>In \(L^2\)</h1><p>A <dfn>kite</dfn> looks so:<p><img src="../art/a b.png" alt='Four "sides"'>
        <p>A <dfn>dart</dfn> looks so:<p><img src="https://example.org/dart.png">"#;
    let site = marked(&[("shapes/a.html", page(body))]);
    assert_has(&site.definition("kite", "html"), r#"<img src="../art/a%20b.png" alt="Four &quot;sides&quot;">"#);
    assert_eq!(site.definition("dart", "html"), "A dart looks so:");
    assert_has(&site.definition("kite", "titleHtml"), "In <math>");
    assert!(!site.read("definienda/glossary.html").contains("L^2"));
}
