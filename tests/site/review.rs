//! `--review`, and the settings that it saves. tests/browser/review.test.js has the page itself.

use serde_json::Value;

use crate::support::*;

const REVIEW: &[&str] = &["--review", "review.html"];

const GIRTH: &str = "The girth of a graph is the length of its shortest cycle.";
const KEEP: &str =
    "[[keep]]\nterm = 'girth'\npage = 'b.html'\nquote = 'The girth of a graph is the length of its shortest cycle.'";

/// What the review page says of a term.
#[track_caller]
fn reviewed(site: &Site, name: &str) -> Value {
    let page = site.read("../review.html");
    let json = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(json).unwrap();
    data["terms"].as_array().unwrap().iter().find(|term| term["name"] == name).unwrap().clone()
}

#[test]
fn it_changes_nothing_in_the_site_and_the_summary_names_the_most_linked_terms() {
    let body = "<p>A <dfn>snark</dfn> is cubic.</p><p>A <dfn>matroid</dfn> has bases.</p>\
        <h2>One</h2><p>A matroid, a snark.</p><h2>Two</h2><p>A matroid.</p>";
    let [plain, site] = [(); 2].map(|()| Site::of(body));
    assert_has(&plain.mark(NO_MODEL).out, "Most linked: matroid (2), snark (1)\n");
    assert_has(&site.mark(&[NO_MODEL, REVIEW].concat()).out, "Review: review.html, with 2 new terms\n");
    assert!(plain.files("") == site.files(""));
    site.mark(&[NO_MODEL, REVIEW, &["--terms-only"]].concat());
    assert_eq!(reviewed(&site, "matroid")["links"], 2);
}

#[test]
fn it_is_never_written_into_the_site_or_over_a_users_file() {
    let site = Site::of(D);
    site.write("../notes.html", page("Mine."));
    site.write("../terms.toml", "# Mine.");
    site.write("../assets/logo.svg", "");
    let refuses = |arguments: &[&str], cause| {
        let before = site.files("..");
        let run = site.run(&[&["--review"], arguments].concat());
        assert_ne!(run.status, Some(0), "{arguments:?}");
        assert_has(&run.err, cause);
        assert!(site.files("..") == before, "{arguments:?}");
    };
    refuses(&["site/review.html"], "would be published");
    refuses(&["assets/../site/definienda/review.html"], "would be published");
    refuses(&["out/review.html", "--out", "out"], "would be published");
    refuses(&["site/review.html", "--out", "out", "--overwrite"], "would be published");
    refuses(&["notes.html"], "replace it with --overwrite");
    refuses(&["terms.toml", "--config", "terms.toml", "--overwrite"], "read as input");
    refuses(&["absent/review.html"], "absent/review.html");
    #[cfg(unix)]
    for (link, target, review) in [
        ("../alias.html", "site/review.html", "alias.html"),
        ("assets", "../assets", "assets/review.html"),
        ("later.html", "../later.html", "later.html"),
    ] {
        std::os::unix::fs::symlink(target, site.path(link)).unwrap();
        refuses(&[review], "would be published");
    }
    site.mark(&["--review", "notes.html", "--overwrite"]);
    site.mark(&["--review", "notes.html"]);
}

#[test]
fn it_has_no_text_that_is_not_public() {
    let secret = "<p>A <dfn>snark</dfn> is secret.</p>";
    let public = "<p hidden>Secret snarks.</p><p>Before <span hidden>secret</span>. A <dfn>snark</dfn> is cubic. \
        <span class=note>A secret snark.</span></p><p style='display:none'>Secret.</p><p>One more snark.</p>";
    let site = Site::new(&[
        ("index.html", page(public)),
        ("secret/a.html", page(secret)),
        ("secret.html", page_with("<meta name=robots content=noindex>", secret)),
    ]);
    site.mark(&[REVIEW, &["--exclude", "secret/", "--ignore", ".note"]].concat());
    assert_has(&site.read("../review.html"), "One more snark.");
    assert!(!site.read("../review.html").to_lowercase().contains("secret"));
}

#[test]
fn a_weak_candidate_is_offered_and_can_be_kept_without_running_the_model_again() {
    let site = Site::of(&format!("<p>{D}</p><p>Trees are bipartite.</p>"));
    assert_has(&site.mark(&[NO_MODEL, REVIEW].concat()).out, "2 passages, 2 of them new");
    let term = reviewed(&site, "bipartite");
    assert_eq!((&term["isProposed"], &term["links"]), (&false.into(), &1.into()));
    assert_eq!(term["candidates"][0]["text"], D);
    assert!(site.terms().is_empty());

    assert_has(&site.mark_with("[[keep]]\nterm = 'Bipartite'").out, "0 of them new");
    assert_eq!(site.links("index.html"), ["bipartite > #term-bipartite"]);
    for score in ["0.3", "0.5"] {
        assert_has(&site.mark(&["--min-score", score]).out, "0 of them new");
        assert!(site.terms().contains(&"bipartite".into()));
    }
}

#[test]
fn only_approved_terms_are_published() {
    let site = Site::of("<p>A <dfn>snark</dfn>, a <dfn>matroid</dfn>, a <dfn>flow</dfn>.</p><p>Snarks, matroids.</p>");
    let config = "only_approved = true\nremove = ['flow']\nkeep = [{ term = 'snarks' }, { term = 'flow' }]\n\
        add = [{ term = 'DAG', definition = 'No cycle.' }]";
    assert_has(&site.mark_with(config).out, "Not published until you approve them: matroid\n");
    assert_eq!(site.terms(), ["DAG", "snark"]);
    assert_eq!(site.links("index.html"), ["Snarks > #term-snark"]);
}

#[test]
fn a_kept_definition_is_followed_through_edits() {
    let other = "A <dfn>girth</dfn> holds a saddle on a horse.";
    let edited = "The girth of a simple graph is the length of its shortest cycle.";
    let reworded = "We call the length of the shortest cycle in a graph the girth.";
    let cases = [
        ("b.html", GIRTH, GIRTH, Value::Null),
        ("b.html", edited, edited, Value::Null),
        ("moved.html", edited, edited, Value::Null),
        ("b.html", reworded, reworded, "reworded".into()),
        (
            "b.html",
            "The girth is in the table of the next section.",
            "A girth holds a saddle on a horse.",
            "gone".into(),
        ),
    ];
    for (name, sentence, expected, change) in cases {
        let body = format!("<p>Now to girth. {sentence} The girth of a tree is infinite.</p>");
        let site = Site::new(&[("a.html", page(&format!("<p>{other}</p>"))), (name, page(&body))]);
        site.write("../terms.toml", KEEP);
        let run = site.mark(&[NO_MODEL, REVIEW, &["--config", "terms.toml"]].concat());
        assert_eq!(site.catalog()["terms"][0]["definitions"].as_array().unwrap().len(), 1);
        assert_eq!(site.definition("girth", "text"), expected);
        assert_eq!(reviewed(&site, "girth")["change"], change, "{sentence}");
        assert_eq!(run.err.contains("line 2: no page has the sentence"), change == "gone", "{}", run.err);
    }
}

#[test]
fn the_authors_words_go_with_the_page_that_they_were_about() {
    let site = Site::new(&[("a.html", page("<p>Nothing.</p>")), ("b.html", page(&format!("<p>{GIRTH}</p>")))]);
    site.mark_with(&format!("{KEEP}\ndefinition = 'Of $G$: <its> shortest cycle.'"));
    assert_eq!(site.definition("girth", "html"), "Of <math><mi>G</mi></math>: &lt;its&gt; shortest cycle.");
    assert_eq!(site.definition("girth", "url"), "b.html#term-girth");
    let run = site.mark(&["--config", "terms.toml", "--exclude", "b.html"]);
    assert_eq!(run.err, "warning: terms.toml, line 2: no page defines \"girth\"\n");
    assert!(site.terms().is_empty());
}

#[test]
fn each_edition_has_its_own_kept_definition() {
    let body = page(&format!("<p>A <dfn>girth</dfn> holds a saddle.</p><p>{GIRTH}</p><h2>Use</h2><p>Odd girth.</p>"));
    let site = Site::new(&[("1.0/index.html", &body), ("2.0/index.html", &body)]);
    site.mark_with(&KEEP.replace("b.html", "1.0/"));
    let definitions = site.catalog()["terms"][0]["definitions"].as_array().unwrap().clone();
    assert_eq!(Vec::from_iter(definitions.iter().map(|definition| &definition["text"])), [GIRTH, GIRTH]);
}

#[test]
fn a_faulty_entry_names_its_line() {
    let cases = [
        ("\nkeep = ['girth']", "line 2: invalid type: string \"girth\", expected a [[keep]] table with a `term`"),
        ("[[keep]]\nterm = 'girth'\npage = 'a.html'", "line 2: the `page` of a kept term needs a `quote`"),
        ("[[keep]]\nterm = 'girth'\ndefinition = ' '", "line 2: the `quote` or `definition` of a kept term is empty"),
    ];
    for (config, cause) in cases {
        assert_has(&Site::of(D).run_with(config).err, &format!("error: terms.toml, {cause}"));
    }
}
