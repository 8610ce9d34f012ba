//! Where sentences end, and which of them a term gets.

use std::ops::Range;

use definienda_prose::glossary::Outline;
use definienda_prose::read::html::{Inset, PageText, Roles, Tree, Typesetter};
use definienda_prose::sentences::Sentences;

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

#[test]
fn the_authors_term_wins_and_an_address_is_none() {
    let text = "See ring.py now. A local ring has one ideal. A ring is:";
    let outline = Outline::new(text, &find("local ring", text), &find("ring", text));
    let terms = outline.terms.iter().map(|term| {
        (&text[term.range.clone()], term.found, &text[term.sentence.range.clone()], term.sentence.announces_list)
    });
    let expected = [("local ring", None, "A local ring has one ideal. ", false), ("ring", Some(2), "A ring is:", true)];
    assert_eq!(Vec::from_iter(terms), expected);
    assert!(outline.terms[0].forms.inflected.contains("local rings"));
}

#[test]
fn a_titled_block_is_one_definition() {
    let text = "Definition 3. Fix a set. A ring has sums.";
    assert_eq!(Outline::new(text, &[], &find("ring", text)).terms[0].sentence.range, 0..text.len());
}

#[test]
fn a_note_does_not_part_a_sentence_from_its_list() {
    let page = "<p>A ring<span class=sidenote>Old word.</span> has:</p><ul><li>sums</ul>";
    let prose = PageText::of_page(Tree::parse(page.into(), &Roles::default()).unwrap());
    let excerpt = prose.excerpt(0, &(2..6), &Typesetter::new(Vec::new()).unwrap());
    assert_eq!(excerpt.fragment.text, "A ring has: sums");
}
