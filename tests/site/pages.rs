//! What is read as prose, and how a definition is marked.

use crate::support::*;

const BETTI: &str = "of a poset P is the set of its homologically contributing elements.";

#[test]
fn a_definition_is_marked_and_listed() {
    let site = Site::of(&format!("<h1>Graphs</h1><p>This is the first chapter. {D} The proof is short.</p>"));
    let run = site.mark(&[]);
    assert_has(
        &site.read("index.html"),
        r#"called <dfn id="term-bipartite" class="definienda-term">bipartite</dfn> if"#,
    );
    let score = site.catalog()["terms"][0]["definitions"][0]["score"].clone();
    assert!((0.25..=1.0).contains(&score.as_f64().unwrap()), "{score}");
    let definition = serde_json::json!({
        "text": D, "url": "index.html#term-bipartite", "html": D, "title": "Graphs", "score": score, "meaning": true,
    });
    let forms = serde_json::json!({"names": ["bipartite"], "inflected": ["bipartites"]});
    let terms = serde_json::json!([{
        "kind": "term", "term": "bipartite", "id": "term-bipartite", "forms": forms,
        "uses": 0, "best": 0, "targets": [], "definitions": [definition],
    }]);
    assert_eq!(
        site.catalog(),
        serde_json::json!({"version": 1, "pages": ["index.html"], "chains": [0], "terms": terms, "symbols": {}})
    );
    assert_has(&site.read("definienda/glossary.html"), r#"<a href="../index.html#term-bipartite">Graphs</a>"#);
    assert_has(&run.out, "Found 1 term with 1 definition");
    assert_eq!(run.err, "");
}

#[test]
fn a_term_split_over_elements_is_one_term() {
    let [first, further] =
        [r#"<dfn id="term-betti-poset" class="definienda-term">"#, r#"<dfn class="definienda-term">"#];
    let cases = [
        ("The <span>Betti</span> poset", format!("The {first}<span>Betti</span> poset</dfn>")),
        ("The <b><i>Betti poset</i></b>", format!("The <b><i>{first}Betti poset</dfn></i></b>")),
        ("<span>The Betti</span> poset", format!("<span>The {first}Betti</dfn></span>{further} poset</dfn>")),
        ("The Betti<!-- --> poset", format!("The {first}Betti</dfn><!-- -->{further} poset</dfn>")),
        ("The B&#101;tti&nbsp;po&shy;set", format!("The {first}B&#101;tti&nbsp;po&shy;set</dfn>")),
        ("İ𝒜 &amp; so. The Betti\r\nposet", format!("The {first}Betti\r\nposet</dfn>")),
    ];
    for (written, marked) in cases {
        let site = Site::of(&format!("<p>{written} {BETTI}</p>"));
        site.mark(&[]);
        assert_eq!(site.terms(), ["Betti poset"], "{written}");
        assert_has(&site.read("index.html"), &marked);
    }
}

#[test]
fn words_of_adjacent_blocks_and_cells_do_not_join() {
    let apart =
        "<table><tr><td>gir<td>th<tr><td>Betti</td><td>poset</td></table><ul><li>gir<li>th</ul><div>Betti</div>poset";
    let joined = "<table><tr><td>the</td><td>girth</td><td>of</td></tr></table>";
    let site =
        Site::of(&format!("<p>The <dfn>girth</dfn> and the <dfn>Betti poset</dfn>.</p>{apart}<h2>Next</h2>{joined}"));
    site.mark(NO_MODEL);
    assert_eq!(site.links("index.html"), ["girth > #term-girth"]);
    assert_has(&site.read("index.html"), "girth</a></td><td>of");
}

#[test]
fn a_formula_is_read_once_and_stays_whole() {
    let katex = r#"<span class="katex"><span class="katex-mathml"><math><semantics><mi>p</mi><annotation encoding="application/x-tex">p</annotation></semantics></math></span><span class="katex-html" aria-hidden="true">p</span></span>"#;
    let mathjax = r#"<mjx-container class="MathJax"><mjx-math><mjx-c class="mjx-c1D45D"></mjx-c></mjx-math><mjx-assistive-mml><math><mi>p</mi></math></mjx-assistive-mml></mjx-container>"#;
    let forms = [
        "$p$",
        r"\(p\)",
        r#"<span class="math notranslate">\(p\)</span>"#,
        r#"<script type="math/tex">p</script>"#,
        r#"<img class="math" alt="p">"#,
        katex,
        mathjax,
    ];
    for formula in forms {
        let site = Site::of(&format!("<p>The {formula}-adic norm is small.</p><p>Take {formula}-adic norms.</p>"));
        site.mark_with("[[add]]\nterm = 'p-adic norm'\npage = 'index.html'");
        assert_eq!(site.definition("p-adic norm", "text"), "The $p$-adic norm is small.");
        assert_eq!(site.definition("p-adic norm", "html"), "The <math><mi>p</mi></math>-adic norm is small.");
        assert_has(&site.read("index.html"), &format!("class=\"definienda-term\">{formula}-adic norm</dfn>"));
        assert_eq!(site.links("index.html"), [format!("{formula}-adic norms > #term-p-adic-norm")]);
    }
}

#[test]
fn code_navigation_scripts_and_headings_are_left_alone() {
    let elements = ["pre", "code", "nav", "script", "style", "textarea", "template", "h2", "footer"];
    let body: String = elements.map(|name| format!("<{name}>{D}</{name}>")).concat();
    let site = Site::of(&format!("{body}<!-- {D} --><p title=\"{D}\">Hello.</p><p lang=de>{D}</p>"));
    site.mark(&[]);
    assert_eq!(site.terms(), [""; 0]);
}

#[test]
fn closed_details_and_inactive_tabs_are_read() {
    let scripted =
        Site::of(&format!("<details data-collapsed><summary>More</summary><p style=display:none>{D}</details>"));
    scripted.mark(&[]);
    assert_eq!(scripted.terms(), ["bipartite"]);

    let site = Site::of(&format!(
        "<details><summary>More</summary>{D}</details><div hidden role=tabpanel>The Betti poset {BETTI}</div>"
    ));
    site.mark(&[]);
    assert_eq!(site.terms(), ["Betti poset", "bipartite"]);
}

#[test]
fn the_content_is_main_unless_options_say_otherwise() {
    let body = "<div id=side><dfn>girth</dfn></div><main><p class=x><dfn>matroid</dfn><p><dfn>sheaf</dfn></main>";
    let cases: [(&[&str], &[&str]); 4] = [
        (&[], &["matroid", "sheaf"]),
        (&["--ignore", ".x"], &["sheaf"]),
        (&["--selector", "#side, .x"], &["girth", "matroid"]),
        (&["--selector", "body", "--ignore", "main", "--ignore", "#none"], &["girth"]),
    ];
    for (options, terms) in cases {
        let site = Site::of(body);
        site.mark(&[NO_MODEL, options].concat());
        assert_eq!(site.terms(), terms, "{options:?}");
    }
    for (selector, cause) in [("p >", "the selector \"p >\""), (".absent", "finds no text on any page")] {
        let run = Site::of(body).run(&["--selector", selector]);
        assert_eq!(run.status, Some(2));
        assert_has(&run.err, cause);
    }
}

#[test]
fn some_pages_are_skipped_and_named() {
    let defining = page(&format!("<p>{D}</p>"));
    let skipped = [
        ("print.html", defining.clone()),
        ("print_page/index.html", defining.clone()),
        ("404.html", defining.clone()),
        ("de/index.html", defining.replace("\"en\"", "\"de-AT\"")),
        ("drafts/deep/a.html", defining.clone()),
        ("based.html", page_with("<base href=\"/\">", D)),
    ];
    let site = Site::new(&skipped);
    site.write("index.html", defining.replace("\"en\"", "EN-gb"));
    site.write("api/print.html", chapter("../index.html", "<p>Prints a line.</p>"));
    let run = site.mark(&["--exclude", "./drafts/"]);
    assert_eq!(site.catalog()["pages"], serde_json::json!(["api/print.html", "index.html"]));
    for (name, content) in skipped {
        assert_eq!(site.read(name), content);
        assert_has(&run.out, name);
    }
}

#[test]
fn a_hydrating_site_without_the_widget_is_told_how_to_get_it() {
    let hydrating = [
        page(&format!("<div id=__docusaurus><p>{D}</div>")),
        page_with("<meta name=\"generator\" content=\"VitePress v1.6\">", D),
        page_with("<meta name=\"generator\" content=\"mystmd\"/>", D),
        page_with("<script src=\"/_next/static/main.js\"></script>", D),
    ];
    for content in hydrating {
        let site = Site::new(&[("index.html", &content)]);
        assert_eq!(site.mark(&["--terms-only"]).err, "");
        assert_eq!(site.definition("bipartite", "url"), "index.html#term-bipartite");
        assert_has(&site.mark(&[]).err, "npx definienda-copy site --no-model");
        assert_eq!(site.read("index.html"), content);
    }
}

#[test]
fn a_hydrating_page_gets_the_widget_once_and_no_marks() {
    let generator = "<meta name=\"generator\" content=\"mystmd\"/>";
    let plain = page_with(generator, D);
    let with_widget = page_with(&format!("{generator}<script src=\"/definienda/embed.js?start=click\"></script>"), D);
    let site = Site::new(&[("a/b.html", &*plain), ("own.html", &with_widget), ("definienda/widget.js", "")]);
    site.mark(&["--terms-only"]);
    assert_eq!(site.read("a/b.html"), plain);

    let tag = r#"<script class="definienda-cards" type="module" src="../definienda/widget.js?terms=terms.json">"#;
    for arguments in [&[][..], &[], &["--terms-only"]] {
        let run = site.mark(arguments);
        assert_eq!(run.err, "");
        assert_has(&run.out, "the widget was added to 1 page.");
        assert_eq!(site.read("a/b.html"), plain.replace("</head>", &format!("{tag}</script></head>")));
        assert_eq!(site.read("own.html"), with_widget);
    }
    site.mark(&["--exclude", "a"]);
    assert_eq!(site.read("a/b.html"), plain);
}
