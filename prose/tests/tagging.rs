//! Documents on their way through a model, with a stand-in for that.

use std::convert::Infallible;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use definienda_prose::document::{Document, Syntax};
use definienda_prose::slices::{range_of, words};
use definienda_prose::tagging::{Span, Tagger, tag_documents};
use definienda_prose::text::Text;

/// In plain text it marks the word after "called", and less surely that after "named". Given emphasis, it marks that.
struct StandIn {
    reads_emphasis: bool,
    labels: Vec<String>,
    /// Each text that it was given.
    read: Vec<(String, Option<Vec<Range<usize>>>)>,
}

impl StandIn {
    fn new(label: &str) -> Self {
        Self { reads_emphasis: true, labels: vec![label.into()], read: Vec::new() }
    }

    fn spans(&self, Text { text, emphasis }: Text) -> Vec<Span> {
        let span = |range: Range<usize>, score| Span {
            term: text[range.clone()].into(),
            range,
            label: self.labels[0].clone(),
            score,
        };
        if let Some(emphasis) = emphasis.filter(|_| self.reads_emphasis) {
            return emphasis.iter().map(|range| span(range.clone(), 0.9)).collect();
        }
        let cued = words(text).zip(words(text).skip(1)).filter_map(|(cue, word)| {
            let (_, score) = [("called", 0.8), ("named", 0.3)].into_iter().find(|(known, _)| *known == cue)?;
            Some(span(range_of(word, text), score))
        });
        cued.collect()
    }

    /// The source of each document's spans.
    fn tag_all(&mut self, documents: &[&Document], min_score: f32) -> Vec<Vec<String>> {
        let found = pin!(tag_documents(self, documents, min_score)).poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(Ok(found)) = found else { panic!("the stand-in never waits") };
        let slices = documents.iter().zip(found).map(|(document, spans)| {
            spans.into_iter().map(|(file, span)| document.files[file].source[span.range].to_owned()).collect()
        });
        slices.collect()
    }

    fn tag_markdown(&mut self, source: &str) -> Vec<String> {
        self.tag_all(&[&markdown(source)], 0.25).concat()
    }
}

impl Tagger for &mut StandIn {
    type Error = Infallible;

    fn reads_emphasis(&self) -> bool {
        self.reads_emphasis
    }

    fn labels(&self) -> &[String] {
        &self.labels
    }

    async fn tag(&mut self, texts: &[Text<'_>], min_score: f32) -> Result<Vec<Vec<Span>>, Infallible> {
        self.read.extend(texts.iter().map(|text| (text.text.to_owned(), text.emphasis.map(<[_]>::to_vec))));
        let kept = |&text| self.spans(text).into_iter().filter(|span| span.score >= min_score).collect();
        Ok(texts.iter().map(kept).collect())
    }
}

fn markdown(source: &str) -> Document {
    Document::read(source, Syntax::Markdown).unwrap()
}

/// Forty definitions with `mark` around their terms, and a last sentence whose reading tells if emphasis is trusted.
fn chapter(mark: &str) -> String {
    let definitions = (0..40).map(|number| format!("This one is called {mark}kind{number}{mark} here.\n\n"));
    String::from_iter(definitions) + "A *stressed* word is called plain."
}

#[test]
fn each_document_is_trusted_by_its_own_terms() {
    let (styled, bare) = (markdown(&chapter("*")), markdown(&chapter("")));
    let found = StandIn::new("TERM").tag_all(&[&styled, &bare, &styled], 0.25);
    assert!(found.iter().all(|terms| terms.len() == 41 && terms[7] == "kind7"));
    assert_eq!(Vec::from_iter(found.iter().map(|terms| &terms[40])), ["stressed", "plain", "stressed"]);
}

#[test]
fn a_few_stressed_words_do_not_outweigh_many_plain_terms() {
    let stressed = "This is *not* a term.\n\n".repeat(4);
    assert_eq!(StandIn::new("TERM").tag_markdown(&(chapter("") + "\n\n" + &stressed)).last().unwrap(), "plain");
}

#[test]
fn a_definition_box_without_emphasis_is_read_as_plain_text() {
    let source = chapter("*") + "\n\nIt is called lost.\n\n::: {.definition}\nIt is called kept.\n:::\n";
    assert_eq!(StandIn::new("TERM").tag_markdown(&source)[40..], ["stressed", "kept"]);
}

#[test]
fn no_text_is_read_twice() {
    for mark in ["*", ""] {
        let mut model = StandIn::new("TERM");
        model.tag_markdown(&chapter(mark));
        assert!(model.read.iter().enumerate().all(|(index, text)| !model.read[..index].contains(text)));
    }
}

#[test]
fn nothing_is_sampled_where_emphasis_cannot_count() {
    let mut blind = StandIn { reads_emphasis: false, ..StandIn::new("TERM") };
    blind.tag_markdown(&chapter("*"));
    let mut model = StandIn::new("TERM");
    model.tag_markdown(&chapter("").replace('*', ""));
    for read in [blind.read, model.read] {
        assert_eq!(read.len(), 41);
        assert!(read.iter().all(|(_, emphasis)| emphasis.is_none()));
    }
}

#[test]
fn the_callers_threshold_holds_in_sampled_blocks_too() {
    let document = markdown(&format!("It is named faint and called clear.\n\n{}", chapter("")));
    let found = |min_score| StandIn::new("TERM").tag_all(&[&document], min_score).concat();
    assert_eq!(found(0.25)[..2], ["faint", "clear"]);
    assert_eq!(found(0.6)[0], "clear");
    assert!(found(0.85).is_empty());
}

#[test]
fn emphasis_that_comes_with_plain_text_is_not_weighed() {
    let text = "Some word is called plain.";
    let (given, unknown) = (Document::plain(text, Some(vec![0..4, 5..9])), Document::plain(text, None));
    let mut model = StandIn::new("TERM");
    assert_eq!(model.tag_all(&[&given, &unknown], 0.25), [vec!["Some", "word"], vec!["plain"]]);
    assert_eq!(model.read.len(), 2);
}

#[test]
fn amid_italics_only_what_stands_out_is_emphasis() {
    let last = |sentence: &str| StandIn::new("TERM").tag_markdown(&format!("{}\n\n{sentence}", chapter("*"))).pop();
    assert_eq!(last("_Any such **ring** of sets is called small by us._").unwrap(), "ring");
    assert_eq!(last("_Any such ring of sets is called small by us._").unwrap(), "small");
}

#[test]
fn a_heading_defines_no_term_but_may_name_other_things() {
    let source = "# A town called Alice\n\nIt is called dry.";
    assert_eq!(StandIn::new("TERM").tag_markdown(source), ["dry"]);
    assert_eq!(StandIn::new("PLACE").tag_markdown(source), ["Alice", "dry"]);
}
