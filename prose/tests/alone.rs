//! The glossary of one document, and of a page that a browser mirrors.

use std::ops::Range;

use definienda_prose::document::{Document, Syntax};
use definienda_prose::glossary::{Entry, entries};
use definienda_prose::labels::TERM;
use definienda_prose::read::html::{Mirror, MirroredNode, Role, Typesetter};
use definienda_prose::slices::range_of;
use definienda_prose::spelling::spell;
use definienda_prose::tagging::Span;

/// The model's terms are what stands between "called" and "if".
fn glossary(document: &Document) -> Vec<Entry> {
    let found = document.blocks.iter().map(|block| {
        let text = &block.prose.text;
        let ranges = text.split("called ").skip(1).map(|rest| range_of(rest.split(" if").next().unwrap(), text));
        let span = |range: Range<usize>| Span {
            term: spell(text, [range.clone()]).concat(),
            range,
            label: TERM.into(),
            score: 0.9,
        };
        ranges.map(span).collect()
    });
    entries(document, &Vec::from_iter(found), 0.25)
}

#[test]
fn pasted_text_gives_each_term_once_in_clean_words() {
    let text = "We like irreducible things.\n\nFix a ring. A module is called irre-\nducible if it has no \\emph{proper} \
        part. Irreducible ones abound.\n\nA ring is called local if it has one maximal ideal. So it is irreducible.";
    let found = glossary(&Document::plain(text, None));
    assert_eq!(Vec::from_iter(found.iter().map(|entry| &entry.term)), ["irreducible", "local"]);
    assert_eq!(found[0].meaning, "A module is called irreducible if it has no proper part.");
    assert_eq!(&text[found[0].place.1.clone()], "irre-\nducible");
    let uses = found[0].uses.iter().map(|(_, range)| &text[range.clone()]);
    assert_eq!(Vec::from_iter(uses), ["Irreducible", "irreducible"]);
}

#[test]
fn a_source_gives_its_best_definition_with_its_code() {
    let source = "A step is called pure if we like it.\n\n::: {.definition}\nA step is called *pure* if `run` has no \
        effect & ends.\n:::\n\nTwo **pure** steps commute.";
    let [entry] = &glossary(&Document::read(source, Syntax::Markdown).unwrap())[..] else { panic!("one term") };
    assert_eq!(entry.meaning, "A step is called pure if run has no effect & ends.");
    assert_eq!(entry.place.1.start, source.find("*pure*").unwrap() + 1);
    assert_eq!(Vec::from_iter(entry.uses.iter().map(|(_, range)| range.start)), [source.rfind("pure").unwrap()]);
}

fn element(depth: usize, name: &str, roles: &[Role]) -> MirroredNode {
    MirroredNode { depth, name: name.into(), roles: roles.to_vec(), ..MirroredNode::default() }
}

fn text(depth: usize, text: &str) -> MirroredNode {
    MirroredNode { depth, text: text.into(), ..MirroredNode::default() }
}

#[test]
fn a_mirrored_page_is_read_as_it_shows_and_leads_back_to_its_nodes() {
    let nodes = vec![
        element(0, "footer", &[Role::Ignored, Role::Block]),
        element(1, "p", &[Role::Main, Role::Block]),
        text(2, r"𝒜 &lt; \(\mathbb{R}\) has a "),
        element(2, "dfn", &[Role::DefinedTerm, Role::Italic]),
        text(3, "long ray"),
        element(2, "button", &[Role::Ignored]),
        text(3, "Copy"),
        text(2, "."),
    ];
    let mirror = Mirror::new(nodes, "en");
    let read = &mirror.page.passages[0].text;
    assert_eq!(read, "𝒜 &lt; \\(x\\) has a long ray\u{200b}.");
    let locate = |phrase: &str| read.find(phrase).and_then(|start| mirror.locate(0, &(start..start + phrase.len())));
    assert_eq!(locate(r"\(x\) has"), Some([[2, 8], [2, 26]]));
    assert_eq!(locate("a long"), Some([[2, 27], [4, 4]]));

    let definitions = mirror.page.definitions(&[Default::default()], &[], &Typesetter::without_tex());
    assert_eq!(definitions[0].name.text, "long ray");
    assert_eq!(definitions[0].excerpt.fragment.text, r"𝒜 &lt; $\mathbb{R}$ has a long ray.");
}
