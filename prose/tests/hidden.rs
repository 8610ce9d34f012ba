//! Which words a page's own styles hide.

use definienda_prose::read::html::{PageText, Role, Roles, Tree};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each word is one letter, and the text of one element.
const BODY: &str = "<div class=box lang=en-GB><p class=x>a<p id=two>b<i data-to='Staff room'>c</i><p class=x>d</div>\
    <section><input><b class='x active'>e</b><u>f</u><b>g</b></section><table><tr><td>h</table>";

fn shown(css: &str, body: &str) -> String {
    let prose = PageText::of_page(Tree::parse(format!("<style>{css}</style>{body}"), &Roles::default()).unwrap());
    prose.passages.iter().flat_map(|passage| passage.text.matches(char::is_alphanumeric)).collect()
}

#[track_caller]
fn assert_hides(css: &str, letters: &str) {
    let shown = shown(css, BODY);
    assert_eq!(String::from_iter(('a'..='h').filter(|&letter| !shown.contains(letter))), letters, "{css}");
}

#[test]
fn every_kind_of_selector_hides() {
    for (selector, letters) in [
        (":is(u, #two) , :where(section) > .x", "bcef"),
        (".x:not(.box > *)", "e"),
        ("p:not(:first-child, :has(i))", "d"),
        ("p:has(+ p > i)", "a"),
        (":has(> input ~ u)", "efg"),
        ("div:has(u), section:has(> i)", ""),
        (".x + p", "bc"),
        (".x ~ *", "bcdfg"),
        ("input + b ~ b", "g"),
        ("p:nth-last-child(odd)", "ad"),
        (":nth-child(2 of .x)", "d"),
        ("section > :nth-child(-n + 3)", "ef"),
        ("b:last-of-type, u:only-of-type", "fg"),
        (":empty + b", "e"),
        ("[data-to~=room]", "c"),
        ("[data-to^=staff]", ""),
        ("[data-to^=staff i]", "c"),
        (".x:lang(en)", "ad"),
        (":root > body > table > tbody > tr > TD", "h"),
        ("<!-- u", "f"),
        ("u::before, u:after, u >, :not(u:unheard-of(1))", ""),
    ] {
        assert_hides(&format!("{selector} {{ display: none }}"), letters);
    }
}

#[test]
fn nested_rules_hide() {
    for (css, letters) in [
        (".box, section { .x { display: none } }", "ade"),
        (".x { + u { display: none } }", "f"),
        (".x { section & { display: none } }", "e"),
        (".x { & ~ & { display: none } }", "d"),
        ("p { &:not(.x) { @media screen { display: none } } }", "bc"),
        ("section > b { body > & { display: none } }", ""),
        (".box::before { p { display: none } }", ""),
        ("@scope (section) { .x, :scope > u { display: none } }", "ef"),
    ] {
        assert_hides(css, letters);
    }
}

#[test]
fn the_cascade_decides() {
    for (css, letters) in [
        (":is(#none, u) { display: none } section u { display: inline }", "f"),
        (":where(section u) { display: none } u { display: inline }", ""),
        ("u { display: none } :where(section u) { display: inline }", "f"),
        ("u { display: none } @layer base { section u { display: inline } }", "f"),
        ("@layer a, b; @layer b { u { display: none } } @layer a { section u { display: inline } }", "f"),
        ("@layer a { u { display: none !important } } section u { display: inline !important }", "f"),
    ] {
        assert_hides(css, letters);
    }
}

#[test]
fn what_a_reader_can_open_is_read() {
    for (css, letters) in [
        (".x { display: none } :checked ~ .x { display: block }", "ad"),
        (".x { display: none } :has(:checked) > .x { display: block }", "ad"),
        (".x { display: none; .box:is(:hover, :focus-within) & { display: block } }", "e"),
        ("input:not(:checked) ~ *, .box:not(:hover) p, input:checked + b { display: none }", ""),
        ("p { display: none } :target { display: block }", "ad"),
        (".x { display: none } .active { display: block }", "ad"),
        (":is(u, b:hover) { display: none }", "f"),
    ] {
        assert_hides(css, letters);
    }
}

#[test]
fn attributes_hide_without_a_sheet() {
    assert_eq!(shown("", "<p>a<i hidden>b</i><i style='display: none'>c</i><i class=sr-only>d</i>"), "a");
}

/// Matching each element by itself would take cubic time here.
#[test]
fn many_siblings_and_deep_rules_are_no_burden() {
    let body = format!("<p>{}<b>y</b>", "<i>x</i>".repeat(20_000));
    assert_eq!(shown("u ~ i ~ i ~ b, i:has(~ i ~ u), i:has(~ b) { display: none }", &body), "y");
    let doubling = format!("p {{ {} display: none", "&& {".repeat(100));
    assert_eq!(shown(&format!("b {{ display: none }} {} {{}} {doubling}", ":is(".repeat(5000)), "<p>x<b>y</b>"), "x");
}

fn element() -> impl Strategy<Value = String> {
    let wrapped = |inner: BoxedStrategy<String>| {
        ("[biu]", "[xy ]{0,3}", inner)
            .prop_map(|(name, class, inner)| format!("<{name} class='{class}'>{inner}</{name}>"))
    };
    wrapped(Just(String::new()).boxed()).prop_recursive(4, 30, 4, move |inner| {
        wrapped(prop::collection::vec(inner, 0..4).prop_map(|children| children.concat()).boxed())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn matches_agree_with_those_of_lol_html(
        body in element(),
        selector in r"([biu](\.[xy])?( | > )){0,2}[biu](\.[xy]|:not\(\.x\)|:nth-child\([12]n\+[12]\)|:first-of-type)?",
    ) {
        let mut roles = Roles::default();
        roles.add(Role::Excluded, &selector).unwrap();
        let page = format!("<style>{selector} {{ display: none }}</style><p>{body}");
        let tree = PageText::of_page(Tree::parse(page, &roles).unwrap()).tree;
        prop_assert!(tree.elements().all(|(_, node)| node.is(Role::Hidden) == node.is(Role::Excluded)));
    }
}
