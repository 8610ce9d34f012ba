//! What the words of one block say about its excerpts, for a caller that holds the document's structure itself.

use std::ops::Range;

use super::excerpt::is_titled_definition;
use crate::machine_text::MachineText;
use crate::read::html::Inset;
use crate::sentences::Sentences;
use crate::terms::Forms;

pub struct Outline {
    pub first: Sentence,
    pub last: Sentence,
    /// Whether it starts in the middle of a sentence.
    pub continues: bool,
    /// In order.
    pub terms: Vec<DefinedTerm>,
}

pub struct Sentence {
    pub range: Range<usize>,
    pub is_unfinished: bool,
    pub announces_list: bool,
}

pub struct DefinedTerm {
    pub range: Range<usize>,
    /// Its index among those that the model found, unless the author marked it.
    pub found: Option<usize>,
    pub forms: Forms,
    /// The whole block, if that is titled.
    pub sentence: Sentence,
}

impl Outline {
    /// `marked` are the author's terms and `found` the model's, each in order. Where they overlap, the author wins.
    pub fn new(text: &str, marked: &[Range<usize>], found: &[Range<usize>]) -> Self {
        let insets = Vec::from_iter(Inset::find(text));
        let (sentences, machine_text) = (Sentences::new(text, &insets), MachineText::in_text(text, &insets));
        let is_titled = is_titled_definition(text);
        let sentence = |range: Range<usize>| Sentence {
            is_unfinished: sentences.is_unfinished(&range),
            announces_list: sentences.announces_list(&range),
            range,
        };
        let is_free = |range: &Range<usize>| {
            let next = marked.get(marked.partition_point(|other| other.end <= range.start));
            next.is_none_or(|next| range.end <= next.start) && !machine_text.is_cut_by(range)
        };
        let found = found.iter().enumerate().filter(|(_, range)| is_free(range));
        let places = marked.iter().map(|range| (None, range)).chain(found.map(|(index, range)| (Some(index), range)));
        let term = |(found, range): (_, &Range<usize>)| {
            let forms = Forms::of([text.get(range.clone())?]);
            let sentence = sentence(if is_titled { 0..text.len() } else { sentences.around(range) });
            Some(DefinedTerm { range: range.clone(), found, forms, sentence })
        };
        let mut terms = Vec::from_iter(places.filter_map(term));
        terms.sort_by_key(|term| term.range.start);
        let (first, last) = (sentence(sentences.first()), sentence(sentences.last()));
        Self { first, last, continues: sentences.continues(), terms }
    }
}
