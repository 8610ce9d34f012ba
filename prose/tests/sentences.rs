//! Where sentences end, and which of them a term gets.

use std::ops::Range;

use definienda_prose::read::html::{Inset, PageText, Roles, Tree, Typesetter};
use definienda_prose::sentences::Sentences;
use definienda_prose::tagging::{Findings, Guess};

#[test]
fn sentences_end_at_the_bars() {
    let cases = [
        "A tree (a.k.a. Cayley graph) is thin. |It is measured w.r.t. Haar measure, cf. The Book. |Done.",
        "It is due to P. J. Cameron and A. A. Markov. |Names differ, e.g. Menger's.",
        "Take a graph G. |The rest is as in Fig. 3, Thm. B and No. 7 on p. 12. |Say no. |Stop.",
        "Jones et al. (1999) prove it a.e. |We follow Jones et al. |This helps.",
        "Ask the SEC. |Rules differ. |There are n! orders. |Why? |Nobody knows.",
        r"Let \(n = 1\text{.}\) |Roots are $r \mbox{. }$ |Take \[ x.\, \label{a} \] |Stop.",
        r"Let $\left\{ x \right.$ Be one, and $1, 2, ...$ Be many. |$G$ is a group, i.e. $G$ acts.",
        r"See \begin{align} a &= b. \\ \end{align} |Version 1.2 of it\nis old.",
    ];
    for marked in cases {
        let text = marked.replace('|', "");
        let (insets, mut start) = (Vec::from_iter(Inset::find(&text)), 0);
        for sentence in marked.split('|') {
            for at in [start, start + sentence.len() - 2] {
                assert_eq!(&text[Sentences::new(&text, &insets).around(&(at..at + 1))], sentence);
            }
            start += sentence.len();
        }
    }
}

/// Stands in for the model.
fn find(word: &str, text: &str) -> Vec<Range<usize>> {
    text.match_indices(word).map(|(at, _)| at..at + word.len()).collect()
}

/// The terms and excerpts of a paragraph in which the model marks each "ring".
fn rings_in(paragraph: &str) -> Vec<(String, String)> {
    let page = PageText::of_page(Tree::parse(format!("<p>{paragraph}"), &Roles::default()).unwrap());
    let guess = |range| Guess { range, score: 0.9, explanation: None, is_prompted: false };
    let terms = find("ring", &page.passages[0].text).into_iter().map(guess);
    let found = Findings { terms: terms.collect(), ..Findings::default() };
    let definitions = page.definitions(&[found], &[], &Typesetter::without_tex());
    definitions.into_iter().map(|definition| (definition.name.text, definition.excerpt.fragment.text)).collect()
}

#[test]
fn the_authors_term_wins_and_an_address_is_none() {
    let found = rings_in("See ring.py now. A <dfn>local ring</dfn> has one ideal. A ring has sums.");
    let expected = [("local ring", "A local ring has one ideal."), ("ring", "A ring has sums.")];
    assert_eq!(found, expected.map(|(term, excerpt)| (term.to_owned(), excerpt.to_owned())));
}

#[test]
fn a_titled_block_is_one_definition() {
    let text = "Definition 3. Fix a set. A ring has sums.";
    assert_eq!(rings_in(text)[0].1, text);
}

#[test]
fn a_note_does_not_part_a_sentence_from_its_list() {
    let page = "<p>A ring<span class=sidenote>Old word.</span> has:</p><ul><li>sums</ul>";
    let prose = PageText::of_page(Tree::parse(page.into(), &Roles::default()).unwrap());
    let excerpt =
        prose.excerpt(0, &(2..6), definienda_prose::tagging::Sentence::Own, &Typesetter::new(Vec::new()).unwrap());
    assert_eq!(excerpt.fragment.text, "A ring has: sums");
}
