//! What a sentence needs of the text around it to be understood.

use std::ops::Range;

use super::excerpt::{Image, Stretch, Stretches};
use super::topics::ARTICLES;
use crate::document::BlockRole;
use crate::read::html::{InsetKind, NodeId, PageText, Role, TextBlock, Tree};
use crate::slices::bare_words;
use crate::tagging::Sentence;
use crate::terms;

/// These point back at something wherever they stand before the term.
const DEMONSTRATIVES: &[&str] = &["this", "these", "those", "such"];
/// These do if the sentence says little after the term.
const PRONOUNS: &[&str] = &["it", "its", "they", "them", "their", "that"];
const LITTLE: usize = 3;
/// After a demonstrative, these make it point at nothing in the text.
const IDIOMS: &[&str] = &["as", "that", "book", "chapter", "section", "manual", "document", "paper"];

/// A sentence with one of these before its term has said what the term is a name for.
const NAMING: &[&str] = &["call", "called", "known", "named", "referred", "said", "say", "termed"];

/// What a sentence may announce.
const DISPLAYS: &[&str] = &["dl", "figure", "ol", "pre", "table", "ul"];
/// A sentence goes on only within these.
const COMPARTMENTS: &[&str] =
    &["article", "aside", "blockquote", "caption", "dd", "details", "dt", "figcaption", "li", "section", "td", "th"];
/// The most code that is quoted before a sentence, in bytes.
const SHORT_CODE: usize = 400;
/// How many nodes may lie between a sentence and its image.
const IMAGE_REACH: usize = 30;

impl PageText {
    /// What comes before a sentence that a display formula has broken, or that only gives a name to what was just said.
    pub(super) fn beginning(
        &self,
        index: usize,
        sentence: &Range<usize>,
        term: &Range<usize>,
        needed: Sentence,
    ) -> Vec<Stretch> {
        let passage = &self.passages[index];
        let refers_back = refers_back(&passage.text[sentence.start..term.start], &passage.text[term.end..sentence.end]);
        if sentence.start > 0 {
            let end = passage.text.floor_char_boundary(sentence.start - 1);
            let before = (refers_back || needed == Sentence::Previous)
                .then(|| passage.sentences().around(&(end..end)).start..sentence.start);
            return Vec::from_iter(before.map(|range| (index, range)));
        }
        let previous = |index: usize| {
            let before = index.checked_sub(1).filter(|&before| !self.passages[before].is_heading)?;
            self.next_block(before).filter(|&(after, _)| after == index).map(|_| (before, &self.passages[before]))
        };
        match previous(index) {
            Some((at, shown))
                if shown.is_display() && passage.sentences().continues() || refers_back && !shown.may_define() =>
            {
                let opening = previous(at).map(|(at, opening)| (at, opening.sentences().last()));
                let opening = opening.filter(|(at, range)| self.passages[*at].sentences().is_unfinished(range));
                let is_short = shown.is_display() || shown.is_code() && self.size(&(at, shown.whole())) <= SHORT_CODE;
                opening.into_iter().chain([(at, shown.whole())]).filter(|_| is_short).collect()
            }
            Some((at, before)) if refers_back => vec![(at, before.sentences().last())],
            _ => Vec::new(),
        }
    }

    /// A sentence with the next, if it only brings a term up at its end and the next goes on about that.
    pub(super) fn with_sequel(
        &self,
        index: usize,
        sentence: Range<usize>,
        term: &Range<usize>,
        needed: Sentence,
    ) -> Range<usize> {
        let passage = &self.passages[index];
        let (before, after) = (&passage.text[sentence.start..term.start], &passage.text[term.end..sentence.end]);
        if sentence.end == passage.text.len() {
            return sentence;
        }
        let next = passage.sentences().around(&(sentence.end..sentence.end));
        let lower_case =
            |range: &Range<usize>| Vec::from_iter(bare_words(&passage.text[range.clone()]).map(str::to_lowercase));
        let (opening, name) = (lower_case(&next), lower_case(term));
        let subject = &opening[usize::from(opening.first().is_some_and(|word| ARTICLES.contains(&&**word)))..];
        let is_repeated =
            subject.get(..name.len()).is_some_and(|words| terms::is_same(&words.join(" "), &name.join(" ")));
        let is_about_it = is_repeated || opening.first().is_some_and(|word| ["these", "they"].contains(&&**word));
        let is_naming = bare_words(before).any(|word| NAMING.contains(&word));
        let is_last = bare_words(before).nth(LITTLE).is_some() && bare_words(after).nth(LITTLE).is_none();
        let is_brought_up = is_last && !is_naming && !refers_back(before, after);
        let goes_on = needed == Sentence::Next || is_about_it && is_brought_up;
        if goes_on { sentence.start..next.end.max(sentence.end) } else { sentence }
    }

    /// The display formula, list, code, table or clause that goes on with a stretch.
    pub(super) fn completion(&self, stretch @ (index, range): &Stretch) -> Option<Stretches<'_>> {
        let passage = &self.passages[*index];
        let (after, next) =
            self.next_block(*index).filter(|_| range.end == passage.text.len() && !passage.is_code())?;
        if self.announced_image(stretch).is_some() {
            return None;
        }
        let is_new_display = |&id: &NodeId| id >= passage.nodes().end && DISPLAYS.contains(&&*self.tree[id].name);
        let display = self.tree.lineage(next.nodes().start).filter(is_new_display).last();
        // Some generators set an equation in a table.
        if let Some(display) = display.filter(|&id| !next.is_display() || self.tree[id].name != "table") {
            let is_announced = passage.sentences().announces_list(range) && next.role != BlockRole::Links;
            let parts = self.within(display).filter(|&(index, _)| self.passages[index].role != BlockRole::Caption);
            return is_announced.then(|| Box::new(parts) as _);
        }
        let goes_on = next.is_display() || passage.ends_in_display() && next.sentences().continues();
        (passage.sentences().is_unfinished(range) && goes_on)
            .then(|| Box::new([(after, next.sentences().first())].into_iter()) as _)
    }

    pub(super) fn announced_image(&self, (index, range): &Stretch) -> Option<Image> {
        let (tree, passage) = (&self.tree, &self.passages[*index]);
        if range.end < passage.text.len() || passage.is_code() || !passage.sentences().announces_list(range) {
            return None;
        }
        let last_word = passage.text.rfind(char::is_alphanumeric)?;
        let start = passage.nodes_in(&(last_word..last_word + 1)).next()?;
        let next = self.passages.get(index + 1 + passage.notes);
        let next_word = next.and_then(|next| {
            let first = next.text.find(char::is_alphanumeric)?;
            next.nodes_in(&(first..first + 1)).next()
        });
        let mut between = (start..next_word.unwrap_or(tree[Tree::ROOT].after)).take(IMAGE_REACH);
        let id = between.find(|&id| tree[id].name == "img" && !tree[id].is(Role::Formula))?;
        let is_left_out = |outer: NodeId| tree[outer].is_withheld() || outer != id && tree[outer].is(Role::Ignored);
        // One in the running text is an icon, unless a colon leads to it.
        let is_icon = passage.nodes().contains(&id) && !passage.text[last_word..].contains(':');
        if is_icon || tree.lineage(id).any(is_left_out) || !self.is_in_compartment(start, id) {
            return None;
        }
        let description = tree[id].attribute("alt").unwrap_or_default().into();
        Some(Image { address: tree[id].attribute("src")?.into(), description })
    }

    /// The block that a reader takes to go on from another, with its index.
    pub(super) fn next_block(&self, index: usize) -> Option<(usize, &TextBlock)> {
        let passage = &self.passages[index];
        let after = index + 1 + passage.notes;
        let next = self.passages.get(after).filter(|next| !next.is_heading)?;
        let is_equation = passage.is_display() && passage.role != BlockRole::Cell;
        (is_equation || self.is_in_compartment(passage.nodes().start, next.nodes().start)).then_some((after, next))
    }

    /// Whether `other` lies in the same item, cell or box as `node`.
    fn is_in_compartment(&self, node: NodeId, other: NodeId) -> bool {
        let is_compartment = |&id: &NodeId| COMPARTMENTS.contains(&&*self.tree[id].name);
        self.tree.lineage(node).find(is_compartment).is_none_or(|id| self.tree.subtree(id).contains(&other))
    }
}

/// Whether a sentence leans on the one before, going by its words on each side of the term.
fn refers_back(before: &str, after: &str) -> bool {
    let before = Vec::from_iter(bare_words(before).map(str::to_lowercase));
    let says_little = bare_words(after).nth(LITTLE).is_none() && after.trim_end().ends_with('.');
    // Further on, a sentence has had room to say what it speaks of.
    before.iter().enumerate().take(5).any(|(at, word)| {
        let is_idiom = before.get(at + 1).is_some_and(|next| IDIOMS.contains(&&**next));
        let is_pronoun = PRONOUNS.contains(&&**word) && (word != "that" || at == 0);
        DEMONSTRATIVES.contains(&&**word) && !is_idiom || is_pronoun && says_little
    })
}

impl TextBlock {
    /// Whether it starts with a display formula.
    fn is_display(&self) -> bool {
        let inset = self.insets.first().filter(|inset| inset.kind == InsetKind::DisplayFormula);
        inset.is_some_and(|inset| !self.text[..inset.range.start].contains(char::is_alphanumeric))
    }

    pub(crate) fn ends_in_display(&self) -> bool {
        let inset = self.insets.last().filter(|inset| inset.kind == InsetKind::DisplayFormula);
        inset.is_some_and(|inset| !self.text[inset.range.end..].contains(char::is_alphanumeric))
    }

    pub(crate) fn is_code(&self) -> bool {
        matches!(&self.insets[..], [inset] if inset.kind == InsetKind::Code) && !self.has_words_outside(&(0..0))
    }
}
