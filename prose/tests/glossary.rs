//! Which terms and definitions are chosen, and where uses lead. In a page, `{90 girth}` stands in for a model that
//! gives "girth" a score of 0.9. In `{90/20 girth}` it also gives 0.2 for an explanation, and `<` or `>` after that for
//! one in the sentence before or after.

use definienda_prose::glossary::{Action, Decision, Definition, Glossary, Page, Rejection, Settings, Spread, Usage};
use definienda_prose::read::html::{PageText, Roles, Tree, Typesetter};
use definienda_prose::tagging::{Blocks, Explanation, Findings, Guess, Sentence, Span};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Book {
    /// Each with its part.
    pages: Vec<(String, PageText, Vec<Definition>)>,
    spread: Spread,
    decisions: Vec<Decision>,
    only_approved: bool,
    min_score: f32,
}

fn read(page: &str) -> (PageText, Vec<Definition>) {
    let (mut source, mut guesses) = (String::new(), Vec::new());
    for (index, piece) in page.split(['{', '}']).enumerate() {
        match piece.split_once(' ').filter(|_| index % 2 == 1) {
            Some((scores, term)) => {
                guesses.push((source.len(), scores));
                source += &format!("<span>{term}</span>");
            }
            None => source += piece,
        }
    }
    let text = PageText::of_page(Tree::parse(source, &Roles::default()).unwrap());
    let mut found = vec![Findings::default(); text.passages.len()];
    for (start, scores) in guesses {
        let (block, range) = text.within(text.tree.first(|node| node.outer.start == start).unwrap()).next().unwrap();
        let sentence = match scores.chars().last() {
            Some('<') => Sentence::Previous,
            Some('>') => Sentence::Next,
            _ => Sentence::Own,
        };
        let mut scores =
            scores.trim_end_matches(['<', '>']).split('/').map(|score| score.parse::<f32>().unwrap() / 100.0);
        let (score, explanation) = (scores.next().unwrap(), scores.next().map(|score| Explanation { score, sentence }));
        found[block].terms.push(Guess { range, score, explanation, is_prompted: false });
    }
    let definitions = text.definitions(&found, &[], &Typesetter::new(Vec::new()).unwrap());
    (text, definitions)
}

impl Book {
    /// A page may start with its part and a bar.
    fn new(pages: &[impl AsRef<str>]) -> Self {
        let mut spread = Spread::default();
        let pages = Vec::from_iter(pages.iter().map(|page| {
            let (part, page) = page.as_ref().split_once('|').unwrap_or(("", page.as_ref()));
            let (text, definitions) = read(page);
            spread.add(&text);
            (part.to_owned(), text, definitions)
        }));
        Self { pages, spread, decisions: Vec::new(), only_approved: false, min_score: 0.5 }
    }

    fn decide(&mut self, term: &str, action: Action) {
        self.decisions.push(Decision { term: term.into(), action });
    }

    fn glossary(&self) -> Glossary<'_> {
        let pages = self.pages.iter().map(|(part, _, definitions)| Page { definitions, part, ..Page::default() });
        let Self { min_score, only_approved, ref decisions, ref spread, .. } = *self;
        let settings = Settings { min_score, only_approved, decisions, spread, is_everyday: &|word| word == "set" };
        Glossary::new(&Vec::from_iter(pages), &settings)
    }

    fn terms(&self) -> Vec<String> {
        self.glossary().terms.into_iter().map(|term| term.name.text).collect()
    }

    fn rejection(&self, term: &str) -> Option<Rejection> {
        self.glossary().rejected.iter().find(|rejected| rejected.name.text == term)?.others[0].rejection
    }

    /// What each link on a page shows.
    fn cards(&self, page: usize) -> Vec<String> {
        let glossary = self.glossary();
        let links = glossary.uses(page, &self.pages[page].1).into_iter().filter(|link| link.is_marked);
        links.map(|link| glossary.terms[link.term].definitions[link.definition.unwrap()].excerpt.text.clone()).collect()
    }
}

const USE: &str = "<h2>Later</h2><p>We compute the girth.";

#[test]
fn a_use_leads_to_the_best_definition_wherever_that_is() {
    let pairs = [
        ("<p>Good is the <dfn>girth</dfn>.", "<p>Bad is the <em>{99 girth}</em>."),
        ("<div class=definition><p>Good is the {60 girth}.</div>", "<p>Bad is the {99 girth}."),
        ("<p>Good is the {98 girth}.", "<p>Bad is the {55 girth}."),
        ("<p>Good is the <em>{85 girth}</em>.", "<p>Bad is the {85 girth}."),
        ("<p>Good is the {85 girth}.", "<div class=exercise><p>Bad is the {90 girth}.</div>"),
        ("<p>Good is the <dfn>girth</dfn>.", "<div class=exercise><p>Bad is the <dfn>girth</dfn>.</div>"),
        ("<h2>Girths</h2><p>Good is the {80 girth}.", "<p>Bad is the {85 girth}."),
        ("<p>Good is the {80 girth}.", "<p>Bad is the <a href=x>{90 girth}</a>."),
    ];
    for (good, bad) in pairs {
        for order in [[good, bad], [bad, good]] {
            let apart = Book::new(&[order[0], order[1], USE]);
            let together = Book::new(&[[order[0], "<h2>Next</h2>", order[1], USE].concat()]);
            assert_eq!(apart.cards(2), ["Good is the girth."], "{order:?}");
            assert_eq!(together.cards(0).last().unwrap(), "Good is the girth.", "{order:?}");
            let term = &apart.glossary().terms[0];
            assert_eq!(term.definitions[term.best].excerpt.text, "Good is the girth.");
        }
    }
}

#[test]
fn of_the_guesses_in_one_section_the_best_is_kept() {
    let book = Book::new(&["<p>Bad is the {20 girth}. Good is the {90 girth}.", USE]);
    assert_eq!(book.cards(1), ["Good is the girth."]);
}

#[test]
fn strong_definitions_in_two_parts_are_two_meanings() {
    let book = Book::new(&[
        "systems|<p>The <dfn>kernel</dfn> runs programs.",
        "algebra|<p>First, kernels.",
        "algebra/maps|<p>The <em>{97 kernel}</em> goes to zero.",
        "statistics|<p>The {97 kernel} is mentioned.",
        "statistics|<p>A kernel.",
        "systems/drivers|<p>A kernel.",
    ]);
    assert_eq!(book.cards(1), ["The kernel goes to zero."]);
    assert_eq!([book.cards(4), book.cards(5)], [["The kernel runs programs."]; 2]);
}

#[test]
fn a_use_before_the_term_is_introduced_is_not_linked() {
    let book = Book::new(&[USE, "<p>The {90 girth} is a length.", USE]);
    assert_eq!([book.cards(0).len(), book.cards(2).len()], [0, 1]);
}

#[test]
fn a_plain_term_needs_more_where_the_author_emphasizes_terms() {
    let book = |tag: &str| {
        let others = (0..20).map(|index| format!("<p>A <{tag}>{{95 term{index}}}</{tag}> is one."));
        Book::new(&[String::from_iter(others) + "<p>The {60 girth} is short.<p>A {99 tree} has no cycle."])
    };
    assert_eq!(book("em").rejection("girth"), Some(Rejection::NotEmphasized));
    assert_eq!(book("em").terms().last().unwrap(), "tree");
    assert_eq!(book("span").terms().len(), 22);
}

#[test]
fn emphasis_counts_for_less_where_most_of_it_is_on_other_things() {
    let stressed = String::from_iter((0..60).map(|index| format!("<p>It is <em>not{index}</em> so.")));
    let terms = "<p>Name it <em>{55 demo}</em> now.<p>Open <em>{65 src/main.rs}</em> now.<p>Run <b class=manpage>{65 make}</b> now.<p>A <em>{90 tree}</em> has no cycle.";
    assert_eq!(Book::new(&[terms]).terms(), ["demo", "tree"]);
    assert_eq!(Book::new(&[terms, &stressed]).terms(), ["tree"]);
}

#[test]
fn a_heading_singles_out_what_it_names() {
    let page = "<h2>2.1 The Ring and the Field</h2><p>See a ring. A {60 ring} has sums.<p>Fields divide.\
        <h2>Ideals</h2><p>We call such a set an <em>ideal</em>.<h2>Summary</h2><p><b>Summary</b> of it all.";
    assert_eq!(Book::new(&[page]).terms(), ["Fields", "ideal", "ring"]);
    let (text, _) = read(page);
    let blocks = Blocks::of_page(&text);
    let asked = blocks.texts(false).filter_map(|(_, text)| Some(&text.text[text.emphasis?[0].clone()]));
    assert_eq!(Vec::from_iter(asked), ["ring", "Fields", "Summary"]);
}

#[test]
fn a_topic_that_is_only_the_subject_of_another_definition_is_no_term() {
    let terms = |paragraph: &str, own_reading: &[(&str, f32)]| {
        let (page, _) = read(&format!("<h1>Graphs</h1><p>{paragraph}"));
        let span = |&(term, score): &(&str, f32)| {
            let start = paragraph.find(term).unwrap();
            Span { range: start..start + term.len(), term: term.into(), label: "TERM".into(), score }
        };
        let mut found = vec![Findings::default(); 2];
        found[1].add(own_reading.iter().map(span));
        found[1].add([span(&("graph", 0.8))]);
        let definitions = page.definitions(&found, &[], &Typesetter::without_tex());
        Vec::from_iter(definitions.into_iter().map(|definition| definition.name.text))
    };
    let sentence = "A graph is called bipartite if it has no odd cycle.";
    assert_eq!(terms(sentence, &[("bipartite", 0.9)]), ["bipartite"]);
    assert_eq!(terms(sentence, &[("bipartite", 0.2)]), ["graph", "bipartite"]);
    assert_eq!(
        terms("A graph is a set of pairs, called edges.", &[("graph", 0.3), ("edges", 0.9)]),
        ["graph", "edges"]
    );
    assert_eq!(terms("A graph is a set of pairs. We call them edges.", &[("edges", 0.9)]), ["graph", "edges"]);
}

#[test]
fn a_word_on_every_page_needs_a_real_definition() {
    let book = |first: &str, others: &str| Book::new(&[&[first], &[others; 12][..]].concat());
    let (passing, everywhere) = ("<p>{85 Zig} has loops.", "<p>Zig is fun.");
    assert_eq!(book(passing, everywhere).rejection("Zig"), Some(Rejection::Widespread));
    assert_eq!(book(passing, "<p>It is fun.").terms(), ["Zig"]);
    assert_eq!(book("<p><em>{85 Zig}</em> is a language.", everywhere).cards(5), ["Zig is a language."]);
}

#[test]
fn a_term_that_is_only_mentioned_is_left_out_or_outranked() {
    let (mention, definition) = ("<p>We return to the {95/20 girth}.", "<p>The {70/95 girth} is a length.");
    assert_eq!(Book::new(&[mention]).rejection("girth"), Some(Rejection::Unexplained));
    assert_eq!(
        Book::new(&[definition, "<p>We return to the {99/60 girth}.", USE]).cards(2),
        ["The girth is a length."]
    );

    let marked = |page: &str| page.replace('{', "<dfn>{").replace('}', "}</dfn>");
    assert_eq!(Book::new(&[&marked(mention), USE]).cards(1), ["We return to the girth."]);
    assert_eq!(Book::new(&[&marked(definition), &marked(mention), USE]).cards(2), ["The girth is a length."]);
}

#[test]
fn a_headword_before_a_dash_needs_no_sentence() {
    let terms = |dash: &str| Book::new(&[format!("<p>“<b>{{70/10 Program}}</b>” {dash} a set of policies.")]).terms();
    assert_eq!((terms("–"), terms("has")), (vec!["Program".to_owned()], Vec::new()));
}

#[test]
fn other_pages_link_to_a_word_on_every_page_only_if_it_is_clearly_explained() {
    let cards = |first: &str| Book::new(&[&[first], &["<p>Zig is fun."; 12][..]].concat()).cards(5);
    assert_eq!(cards("<p><em>{95/97 Zig}</em> is a language."), ["Zig is a language."]);
    assert_eq!(cards("<p><em>{95/70 Zig}</em> has loops."), [""; 0]);
}

#[test]
fn a_card_has_the_sentence_that_the_model_asks_for() {
    let card = |side: &str| {
        Book::new(&[
            &format!("<p>Take a cycle. We measure the {{90/95{side} girth}} in two ways here. Count its edges."),
            USE,
        ])
        .cards(1)
    };
    let own = "We measure the girth in two ways here.";
    assert_eq!(
        [card(""), card("<"), card(">")].concat(),
        [own, &format!("Take a cycle. {own}"), &format!("{own} Count its edges.")]
    );
}

#[test]
fn what_is_not_prose_yields_no_terms() {
    let page = "<h2>The {99 heading}</h2><ul><li><a href=a>A {99 chapter} of it</a></ul><p>{99 Previous}\
        <p>{99 Next}: <a href=b>Rings</a>, Up: <a href=c>Top</a><table><tr><td>A {99 cell} is small.</table>\
        <p>A \"{99 half\" quoted} word.<div class=references><p>Noether, On {99 ideals}.</div>";
    assert_eq!(Book::new(&[page]).terms(), [""; 0]);
    let layout = "<table><tr><td><h1>Graphs</h1><p>The {99 girth} is a length.</table>";
    assert_eq!(Book::new(&[layout]).terms(), ["girth"]);
}

#[test]
fn a_label_is_the_term_and_not_the_kind_of_thing_that_it_is() {
    let list = "<dl><dt>Ore domain<dd>A {80 ring} with common multiples.<dt>Unit:<dd>Has an inverse.\
        <dt><code>--all</code><dd>A {80 flag} for all.<dt>Why rings?<dd>A fair question.</dl>\
        <dl><dt>Windows<dd>Run the installer.</dl>";
    let book = Book::new(&[list, "<p>An Ore domain."]);
    assert_eq!(book.terms(), ["Ore domain", "Unit"]);
    assert_eq!(book.cards(1), ["A ring with common multiples."]);

    let glossary = "<h1>A. Glossary</h1><dl><dt>girth<dd>Counts a {90 cycle}'s edges.</dl>";
    let book = Book::new(&[USE, "<p>Bad is the <em>{99 girth}</em>.", glossary]);
    assert_eq!([book.terms(), book.cards(0)], [["girth"], ["Counts a cycle's edges."]]);

    let fields = ["sum", "product", "quotient"].map(|result| format!("<dl><dt>Result<dd>The {result} of both.</dl>"));
    assert_eq!(Book::new(&fields).terms(), [""; 0]);
}

#[test]
fn singular_and_plural_are_one_entry() {
    let pairs =
        [("coset", "Cosets"), ("vertex", "vertices"), ("point at infinity", "points at infinity"), ("DAG", "DAGs")];
    for (singular, plural) in pairs {
        let book = Book::new(&[format!("<p>All {{90 {plural}}} are."), format!("<p>A {{90 {singular}}} is.")]);
        assert_eq!(book.terms(), [singular]);
    }
}

#[test]
fn a_card_holds_what_is_needed_and_no_more() {
    let cases = [
        ("<p>No. It may read too far. This is called an @. No.", "It may read too far. This is called an @."),
        ("<p>No. Some have no cycle.<p>We call them @.", "Some have no cycle. We call them @."),
        ("<p>Type:<pre>x = 1</pre><p>This line is an @.", "Type: x = 1 This line is an @."),
        ("<p>No.<h2>Title</h2><p>This is an @.", "This is an @."),
        ("<p>No. In this section an @ is a map.", "In this section an @ is a map."),
        ("<p>An @ is written as follows:<div><pre>a -> b</pre></div><p>No.", "An @ is written as follows: a -> b"),
        ("<p>An @ has:<table><caption>No<tr><td>a<td>b<tr><td>c</table><p>No.", "An @ has: a b c"),
        (
            "<p>Locks bring the risk of an @. These occur in a cycle. No.",
            "Locks bring the risk of an @. These occur in a cycle.",
        ),
        ("<p>The main tool here is the @. An arrow is a map. No.", "The main tool here is the @. An @ is a map."),
        ("<p>A map of sets is called an @. An arrow is drawn, no.", "A map of sets is called an @."),
        ("<p>An @ is a map.<pre>no</pre>", "An @ is a map."),
        ("<p>An @ is bounded below.<ul><li>No</ul>", "An @ is bounded below."),
        ("<ul><li>An @, a map<li><ul><li>No</ul></ul>", "An @, a map"),
        ("<table><tr><td>An @ maps<td>$$n$$</table>", "An @ maps"),
        ("<p>The @ is<table><tr><td>$$a.$$<td>(1)</table>", "The @ is $$a.$$"),
        ("<table><tr><td>@<td>3<td>A kind of map.<tr><td>No<td>No, not this one.</table>", "A kind of map."),
        ("<h3>2. The @</h3><p>A kind of map.<p>No.", "A kind of map."),
        ("<p>@:<p>A map with:<ul><li>parts</ul><p>No.", "A map with: parts"),
    ];
    for (page, expected) in cases {
        let (_, definitions) = read(&page.replace('@', "<dfn>arrow</dfn>"));
        assert_eq!(definitions[0].excerpt.fragment.text.replace("arrow", "@"), expected, "{page}");
    }
}

#[test]
fn a_card_keeps_the_numbers_of_items_and_the_image_that_it_announces() {
    let excerpt = |page: &str| read(page).1.remove(0).excerpt;
    let html = excerpt("<p>A <dfn>ring</dfn> has:<ol start=3 type=a onclick=x><li>sums<li value=7>products</ol>")
        .fragment
        .html;
    assert!(html.contains(r#"<ol start="3" type="a"><li>sums </li><li value="7">"#), "{html}");
    let image = |page: &str| excerpt(page).image.map(|image| image.address);
    assert_eq!(image("<p>A <dfn>kite</dfn> looks so:<p><img src=k.png><ul><li>No</ul>").unwrap(), "k.png");
    assert_eq!(image("<p>A <dfn>kite</dfn> flies <img src=k.png>"), None);
    assert_eq!(image("<p>A <dfn>kite</dfn> flies.<p><img src=k.png>"), None);
    assert_eq!(image("<p>A <dfn>kite</dfn> looks so:<nav><img src=k.png></nav>"), None);
}

#[test]
fn the_author_decides() {
    let pages = [
        "<p>The {10 girth} is weak. A {90 tree} is fine. A {90 wood} is too.",
        "<p>A {60 tree} grows.",
        "<p>Girth, woods.",
    ];
    let mut book = Book::new(&pages);
    book.decide("Girths", Action::Keep);
    book.decide("tree", Action::Alias(vec!["wood".into()]));
    book.decide("absent", Action::Drop);
    assert_eq!(book.cards(2), ["The girth is weak.", "A tree is fine."]);
    assert_eq!(book.glossary().unmatched, [2]);

    book.only_approved = true;
    assert_eq!(book.rejection("tree"), Some(Rejection::NotApproved));
    book.pages[1].2[0].is_chosen = true;
    book.decide("girth", Action::Reword(Typesetter::new(Vec::new()).unwrap().text("A length.")));
    assert_eq!(book.cards(2), ["A length.", "A tree grows."]);
    book.decide("woods", Action::Drop);
    assert_eq!(book.terms(), ["girth"]);
}

fn any_page() -> impl Strategy<Value = String> {
    let term = prop::sample::select(&["girth", "set", "trees", "tree"][..]);
    let shape = prop::sample::select(&["@", "<dfn>@</dfn>", "{# @}", "<em>{# @}</em>"][..]);
    let opening = prop::sample::select(&["<p>", "<h2>Title</h2><p>", "<p class=definition>", "<p class=example>"][..]);
    let block = (opening, shape, term, 1..100u8).prop_map(|(opening, shape, term, score)| {
        format!("{opening}A {} is one.</p>", shape.replace('@', term).replace('#', &score.to_string()))
    });
    let part = prop::sample::select(&["", "a", "a/b", "c"][..]);
    (part, prop::collection::vec(block, 1..5)).prop_map(|(part, blocks)| format!("{part}|{}", blocks.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A reader of terms.json has only `targets` and `meaning`.
    #[test]
    fn the_catalog_tells_where_every_use_leads(pages in prop::collection::vec(any_page(), 1..6)) {
        let book = Book::new(&pages);
        let glossary = book.glossary();
        let mut usage = Usage::of(&glossary);
        let links = Vec::from_iter(book.pages.iter().enumerate().map(|(page, (_, text, _))| glossary.uses(page, text)));
        links.iter().enumerate().for_each(|(page, links)| glossary.count(page, links, &mut usage));
        for (page, link) in links.iter().enumerate().flat_map(|(page, links)| links.iter().map(move |link| (page, link))) {
            let own = glossary.terms[link.term].definitions.iter().rposition(|ranked| {
                ranked.is_meaning && ranked.page == Some(page) && ranked.definition.passage < link.passage
            });
            let target = usage[link.term].targets.iter().rfind(|&&(from, _)| from <= page).and_then(|&(_, target)| target);
            prop_assert_eq!(link.definition, own.or(target));
        }
        for term in &glossary.terms {
            prop_assert!(term.definitions[term.best].is_meaning);
            prop_assert!(term.definitions.iter().all(|ranked| ranked.score >= 0.499));
        }
    }

    #[test]
    fn a_higher_threshold_adds_no_term(pages in prop::collection::vec(any_page(), 1..4), min_score in 0.5f32..=1.0) {
        let book = Book::new(&pages);
        let keys = |book: &Book| Vec::from_iter(book.glossary().terms.into_iter().map(|term| term.key));
        let all = keys(&book);
        let fewer = keys(&Book { min_score, ..book });
        prop_assert!(fewer.iter().all(|key| all.contains(key)));
    }
}
