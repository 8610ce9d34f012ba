//! Promises that hold for any page, however broken.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

const WORDS: &[&str] = &[
    " Betti poset ",
    " Betti",
    " poset",
    "posets ",
    " girth ",
    " Girths",
    " $p$-adic ",
    "-adic ",
    "p",
    " ",
    "\r\n",
    ". ",
    "é",
    "𝒜",
    "\u{feff}",
    "\u{200b}",
    "&amp;",
    "&amp",
    "&",
    "&#x1F600;",
    "&nbsp;",
    "&shy;",
    "< ",
    ">",
    "$",
    "$$",
    r"\(",
    r"\)",
    r"\[x.\]",
    "Definition ",
    "<dfn>girth</dfn>",
    "<dfn>Betti poset</dfn>",
    "<dfn>p-adic</dfn>",
    "<!-- c -->",
    "<br>",
    "<img src=a>",
    "<code>girth</code>",
    "<math><mi>p</mi></math>",
    "<script>girth</script>",
    "<h2>girth</h2>",
    "<title>t</title>",
    "<dl class=glossary><dt>poset<dd>",
];
const ELEMENTS: &[&str] = &[
    "p",
    "P",
    "div",
    "em",
    "b",
    "span",
    "a href=x",
    "a",
    "dfn",
    "ul",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "h2",
    "sup",
    "head",
    "body",
    "main",
    "blockquote",
    "div class=definition",
    "span class=math",
    "svg",
    "label",
];

/// Words, elements around more of the same, and stray tags.
fn soup() -> impl Strategy<Value = String> {
    let name = |element: &'static str| element.split(' ').next().unwrap();
    let leaf = prop_oneof![
        12 => select(WORDS).prop_map(String::from),
        1 => select(ELEMENTS).prop_map(|element| format!("<{element}>")),
        1 => select(ELEMENTS).prop_map(move |element| format!("</{}>", name(element))),
    ];
    let piece = leaf.prop_recursive(2, 8, 3, move |inner| {
        (select(ELEMENTS), prop::collection::vec(inner, 0..4))
            .prop_map(move |(element, inside)| format!("<{element}>{}</{}>", inside.concat(), name(element)))
    });
    prop::collection::vec(piece, 0..20).prop_map(|pieces| pieces.concat())
}

fn any_page() -> impl Strategy<Value = String> {
    // A term is published with its best definition alone, so the pages define different ones.
    let with_sentence = (soup(), "[b-d][aeiou][l-n]i", soup())
        .prop_map(|(before, prefix, after)| page(&format!("{before}<p>{}</p>{after}", D.replacen("bi", &prefix, 1))));
    prop_oneof![1 => with_sentence, 2 => soup().prop_map(|body| page(&body)), 2 => soup()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_marks_are_added_and_a_second_run_changes_nothing(pages in prop::collection::vec(any_page(), 100)) {
        let site = Site::of("<dfn>girth</dfn>, <dfn>Betti poset</dfn>, <dfn>$p$-adic</dfn>");
        pages.iter().enumerate().for_each(|(index, page)| site.write(&format!("{index}.html"), page));
        // A low threshold has the model mark all manner of things.
        site.mark(&["--min-score", "0"]);
        let once = site.files("");
        site.mark(&["--min-score", "0"]);

        let (mut links, mut definitions) = (0, 0);
        for (index, page) in pages.iter().enumerate() {
            let name = format!("{index}.html");
            let marked = String::from_utf8(once[&name].clone()).unwrap();
            assert_eq!(&unmarked(&marked), page);
            assert_eq!(site.read(&name), marked);
            links += marked.matches("definienda-use").count();
            definitions += marked.matches("definienda-term").count();
        }
        assert!(site.files("") == once);
        assert!(links >= 10 && definitions >= 5, "{links} links and {definitions} definitions prove little");
    }
}
