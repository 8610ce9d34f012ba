//! Only what a reader can see or open is quoted, and only prose is marked.

use crate::support::*;

const STYLES: &str = r#"@import url("more.css"); /* .shown { display: none } */
    span, .note { display: inline } .active { display: block !important }
    .staff, #marks { display : none } main .answers > span { visibility: hidden }
    @media print { .staff { display: inline } .screen { display: none } }
    @media screen { .paper { display: none } } @media (max-width: 40em) { .wide { display: none } }
    .outer { color: red; & .inner { opacity: 0 } } .outer::before { display: none }
    .sheet { display: none } input:checked + .sheet { display: block }
    .tip span { visibility: hidden } .tip:hover span { visibility: visible }
    .slide { display: none } .slide.is-active { display: block } .fold:not(.open) { display: none }
    .fade { opacity: 0; transition: opacity 1s } .undone { display: none } main .undone { display: inline }
    body { display: none }"#;

/// The definition of a term whose sentence ends in each of `endings`.
fn sentences(endings: &[&str], options: &[&str]) -> Vec<String> {
    let site = Site::new(&[("css/main.css", STYLES), ("css/more.css", "@import 'main.css'; .far { left: -9999px }")]);
    let head = "<link rel=stylesheet href='/book/css/main.css?v=1'><style>.own { display: none }</style>";
    let sentence = |(index, ending)| format!("<p>A <dfn>t{index}</dfn> is{ending}.</p>");
    let body = String::from_iter(endings.iter().enumerate().map(sentence));
    site.write("a/index.html", page_with(head, &format!("<main>{body}</main>")));
    site.mark(&[NO_MODEL, options].concat());
    let definition =
        |index| site.definition(&format!("t{index}"), "text") + &site.definition(&format!("t{index}"), "html");
    (0..endings.len()).map(definition).collect()
}

#[test]
fn hidden_words_are_not_quoted() {
    let endings = [
        "<span hidden> aside</span>",
        "<b style='color: red; DISPLAY: none !important'> aside</b>",
        "<span style='visibility:hidden'> aside</span>",
        "<span style='opacity:0'> aside</span>",
        "<span style='font-size:0px'> aside</span>",
        "<span style='color:transparent'> aside</span>",
        "<span style='position:absolute; left:-10000px; top:0'> aside</span>",
        "<span style='clip:rect(0, 0, 0, 0)'> aside</span>",
        "<span style='height:0; width:5em; overflow:hidden'> aside</span>",
        "<span class=sr-only> aside</span>",
        "<span class=d-none> aside</span>",
        "<span class='staff note'> aside</span>",
        "<span id=marks> aside</span>",
        "<span class=own> aside</span>",
        "<span class=far> aside</span>",
        "<span class=paper> aside</span>",
        "<i class=answers><span> aside</span></i>",
        "<i class=outer><i class=inner> aside</i></i>",
        "<span class=sheet> aside</span>",
        " <code>x<span hidden> aside</span></code>",
        " <code><!-- aside --></code>",
        " \\(x % aside\n\\)",
        " <span class=math>x % aside</span>",
        " <math><mi>x</mi><mtext style='display:none'>aside</mtext></math>",
        " <img class='math private' alt=aside>",
        " <code>x<span class=private> aside</span></code>",
    ];
    for (sentence, ending) in sentences(&endings, &["--ignore", ".private"]).iter().zip(endings) {
        assert!(!sentence.contains("aside"), "{ending}: {sentence}");
    }
}

#[test]
fn what_a_reader_can_see_or_open_is_quoted() {
    let endings = [
        "<span class=shown> aside</span>",
        "<span aria-hidden=true> aside</span>",
        "<span class=screen> aside</span>",
        "<span class=wide> aside</span>",
        "<span class=outer> aside</span>",
        "<span class=undone> aside</span>",
        "<span class=staff style='display:inline'> aside</span>",
        "<span class='d-none d-md-inline'> aside</span>",
        "<span class=fade> aside</span>",
        "<input><span class=sheet> aside</span>",
        "<i class=tip><span> aside</span></i>",
        "<span class=slide> aside</span>",
        "<span class=fold> aside</span>",
        "<span hidden=until-found> aside</span>",
        "<span hidden role=tabpanel> aside</span>",
        "<span hidden id=a> aside</span><button aria-controls='z a'>More</button>",
        "<span hidden id=b> aside</span><button onclick=\"toggle('b')\">More</button>",
        "<span popover id=c> aside</span><button popovertarget=c>More</button>",
        "<button aria-expanded=false>More</button><span hidden> aside</span>",
        "<span class='book-tab-content hidden'> aside</span>",
        r" \(5\% aside\)",
        " <span class=math>5% aside</span>",
    ];
    for (sentence, ending) in sentences(&endings, &[]).iter().zip(endings) {
        assert!(sentence.contains("aside"), "{ending}: {sentence}");
    }
}

#[test]
fn hidden_blocks_define_nothing_and_give_no_title() {
    let site = Site::of(
        "<h1 hidden>Draft</h1><h1>Shea<i hidden>x</i>ves</h1><div hidden><article>A <dfn>matroid</dfn>.</article></div>\
         <article><div class=definition><p>A <dfn>sheaf</dfn> glues.<p hidden>Draft.</div></article>",
    );
    site.mark(&[NO_MODEL, &["--selector", "h1, article"]].concat());
    assert_eq!(site.terms(), ["sheaf"]);
    assert_eq!([site.definition("sheaf", "text"), site.definition("sheaf", "title")], ["A sheaf glues.", "Sheaves"]);
}

#[test]
fn an_ignore_that_matches_nothing_is_named() {
    let run = Site::of("<p class=a>One.<p>Two.").mark(&["--ignore", ".a", "--ignore", ".b"]);
    assert_eq!(run.err, "warning: --ignore \".b\" matches nothing on any page\n");
}

#[test]
fn no_link_goes_where_it_would_break_something() {
    let fragile = [
        "<div class=mermaid>graph LR\n girth --- cycle</div>",
        "<div class=unheard-of>digraph { girth }</div>",
        "<my-chart>a -&gt; girth</my-chart>",
        "<py-script>import girth</py-script>",
        "<datalist><option>girth</datalist>",
        "Mail girth@example.org or me@girth.org.",
        "See https://example.org/a?q=girth, www.girth.org and doi:10.1/girth.",
        "Open girth.py, /usr/girth, a/girth/b, C:\\girth\\b and .girth.",
        "Call girth(), max_girth, graph::girth, --girth, girth=3 or #girth.",
        r"Hello {{ girth }}, {% if girth %}, `girth + 1` and \ref{girth}.",
        "<a name=here>girth</a> <span onclick=go()>girth</span>",
        "<p style='display:flex'>The girth is odd.",
    ];
    let prose = ["<div class=note>The Girth is {3}.</div>", "Size/GIRTH, i.e. this.", "We use Node.js."];
    let sections = String::from_iter(fragile.iter().chain(&prose).map(|text| format!("<h2>Next</h2>{text}")));
    let site = Site::of(&format!("<p>The <dfn>girth</dfn> and <dfn>Node.js</dfn>.</p>{sections}"));
    site.mark(NO_MODEL);
    assert_eq!(site.links("index.html"), ["Girth > #term-girth", "GIRTH > #term-girth", "Node.js > #term-node-js"]);
}

#[test]
fn a_diagram_is_no_part_of_a_card() {
    let site = Site::of("<div class=definition><p>A <dfn>sheaf</dfn> glues.<pre class=mermaid>graph LR</pre></div>");
    site.mark(NO_MODEL);
    assert_eq!(site.definition("sheaf", "text"), "A sheaf glues.");
}

#[test]
fn marks_suit_xhtml_and_any_encoding() {
    let xhtml = r#"<html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="latin1"/></head>"#;
    let site = Site::new(&[("index.html", format!("{xhtml}<body><p>A <dfn>&sigma;-field</dfn>.</p></body></html>"))]);
    site.mark(NO_MODEL);
    assert_has(&site.read("index.html"), r#"defer="defer""#);
    assert_has(&site.read("index.html"), r#"id="term-&#963;-field""#);
    assert_has(&site.read("definienda/terms.js"), r#""term":"\u03c3-field""#);
}

#[test]
fn the_output_grows_with_the_input() {
    let terms = |glue: &str| String::from_iter((0..200).map(|index| format!("<dfn>t{index}</dfn>{glue}")));
    let long = "many words ".repeat(3000);
    let bodies = [
        format!("<h1>{}", terms(" is so. ")),
        format!("<title>{long}</title><p>{}", terms(" is so. ")),
        format!("<p>{}<code>{long}</code>", terms(" ")),
        format!("<div class=definition><p>{}</div>", terms(" ")),
        format!("<p>{}<math alttext=x><mi width='{long}'>x</mi></math>", terms(" ")),
        format!("<p>A <dfn id='{}'>t199</dfn>.{}", "i".repeat(30_000), "<h2>Next</h2>A t199.".repeat(200)),
    ];
    for body in bodies {
        let site = Site::new(&[("index.html", &body)]);
        site.mark(NO_MODEL);
        assert_has(&site.definition("t199", "text"), "t199");
        let largest = site.files("").values().map(Vec::len).max().unwrap();
        assert!(largest < 100_000 + 25 * body.len(), "{largest} bytes for {}", &body[..40]);
    }
}
