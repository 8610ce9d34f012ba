//! How much of a page is the definition of a term: its description, its box, or its sentence and what that needs.

use std::ops::Range;
use std::sync::LazyLock;

use crate::read::html::{Fragment, GAP, NodeId, PageText, Role, Typesetter};
use crate::tagging::Sentence;
use crate::unicode::Pattern;
use crate::word_rules::DEFINITION_TITLE;

/// The most of a page that one definition takes, in bytes of text.
pub(super) const LIMIT: usize = 3000;
/// How much a brief excerpt has on each side of its term, in bytes.
const BRIEF_REACH: usize = 100;

/// A range of a passage.
pub(super) type Stretch = (usize, Range<usize>);
pub(super) type Stretches<'a> = Box<dyn Iterator<Item = Stretch> + 'a>;

#[derive(Clone, Default)]
pub struct Excerpt {
    pub fragment: Fragment,
    pub passages: Range<usize>,
    /// How many of those come before and after the term's own, not counting headings.
    pub reach: [usize; 2],
    /// Where its text starts and ends, each as a passage and a byte of that.
    pub bounds: [(usize, usize); 2],
    /// What completes its last sentence. Only the caller knows where the address leads, so `fragment` lacks it.
    pub image: Option<Image>,
}

#[derive(Clone)]
pub struct Image {
    /// As the page writes it.
    pub address: String,
    pub description: String,
}

impl Excerpt {
    /// What it adds to the output.
    pub fn bytes(&self) -> usize {
        self.fragment.text.len() + self.fragment.html.len()
    }
}

impl PageText {
    /// `needed` is the sentence that a model takes to explain the term.
    pub fn excerpt(&self, passage: usize, term: &Range<usize>, needed: Sentence, typesetter: &Typesetter) -> Excerpt {
        let node = self.passages[passage].nodes_in(term).next().unwrap_or_default();
        let (stretches, is_cut) = match self.description(passage, term) {
            Some(description) => self.limited(description),
            None => {
                self.definition_box(node).map_or_else(|| self.sentence(passage, term, needed), |whole| (whole, false))
            }
        };
        let image = stretches.last().filter(|_| !is_cut).and_then(|last| self.announced_image(last));
        Excerpt { image, ..self.excerpt_of(passage, &stretches, is_cut, typesetter) }
    }

    /// Only the words of its sentence that are near a term.
    pub fn brief_excerpt(&self, passage: usize, term: &Range<usize>, typesetter: &Typesetter) -> Excerpt {
        let (text, sentence) = (&self.passages[passage].text, self.passages[passage].sentences().around(term));
        let start = text.floor_char_boundary(term.start.saturating_sub(BRIEF_REACH).max(sentence.start));
        let end = text.floor_char_boundary(sentence.end.min(term.end + BRIEF_REACH));
        self.excerpt_of(passage, &[(passage, start..end)], end < sentence.end, typesetter)
    }

    fn excerpt_of(&self, passage: usize, stretches: &[Stretch], is_cut: bool, typesetter: &Typesetter) -> Excerpt {
        let mut fragment = self.fragment(stretches, typesetter);
        if is_cut {
            fragment.text.push_str(" …");
            fragment.html.push_str(" …");
        }
        let indices = || stretches.iter().map(|&(index, _)| index).chain([passage]);
        let passages = indices().min().unwrap_or(passage)..indices().max().unwrap_or(passage) + 1;
        let reach = [passages.start..passage, passage + 1..passages.end]
            .map(|side| self.passages[side].iter().filter(|passage| !passage.is_heading).count());
        let start = stretches.first().map_or((passage, 0), |(index, range)| (*index, range.start));
        let end = stretches.last().map_or(start, |(index, range)| (*index, range.end));
        Excerpt { fragment, passages, reach, bounds: [start, end], image: None }
    }

    /// The text that describes a term which stands apart: the `<dd>` of a `<dt>`, the fullest cell of its row, or the
    /// paragraph after its heading.
    pub(super) fn description(&self, index: usize, term: &Range<usize>) -> Option<Stretches<'_>> {
        const MOST_SIBLINGS: usize = 40;
        let (tree, passage) = (&self.tree, &self.passages[index]);
        let lineage = || passage.nodes_in(term).take(1).flat_map(|node| tree.lineage(node));
        let is_shown = |id: NodeId, name: &str| tree[id].name == name && !tree[id].is_withheld();
        // Several names may share one.
        let label = lineage().find(|&id| tree[id].name == "dt");
        let mut siblings = label.into_iter().flat_map(|label| tree.later_siblings(label).take(MOST_SIBLINGS));
        if let Some(description) = siblings.find(|&sibling| is_shown(sibling, "dd")) {
            return Some(Box::new(self.within(description)));
        } else if !passage.is_heading && passage.has_words_outside(term) {
            return None;
        }

        let cell = lineage().find(|&id| tree[id].is(Role::Cell)).filter(|&cell| self.within(cell).nth(1).is_none());
        if let Some(cell) = cell {
            let others = tree.children(tree[cell].parent).take(MOST_SIBLINGS).filter(|&other| other != cell);
            let length =
                |other: NodeId| self.within(other).take(MOST_SIBLINGS).map(|(_, range)| range.len()).sum::<usize>();
            let fullest = others.max_by_key(|&other| length(other)).filter(|&other| length(other) > 0)?;
            return Some(Box::new(self.within(fullest)));
        }
        let (after, next) = self.next_block(index)?;
        let first = (after, next.whole());
        Some(Box::new([first.clone()].into_iter().chain(self.completion(&first).into_iter().flatten())))
    }

    fn definition_box(&self, node: NodeId) -> Option<Vec<Stretch>> {
        let tree = &self.tree;
        let is_titled_definition = |id: NodeId| {
            const MOST_BEFORE_TITLE: usize = 20;
            let texts = tree.subtree(id).take(MOST_BEFORE_TITLE).filter(|&inner| tree[inner].is_text());
            let mut texts = texts.map(|inner| tree.source[tree[inner].inner.clone()].trim_start());
            texts.find(|text| !text.is_empty()).is_some_and(is_definition_title)
        };
        let is_box =
            |&id: &NodeId| tree[id].is(Role::DefinitionBox) || tree[id].is(Role::TitledBox) && is_titled_definition(id);
        let (stretches, is_cut) = self.limited(self.within(tree.lineage(node).find(is_box)?));
        (!is_cut).then_some(stretches)
    }

    fn sentence(&self, index: usize, term: &Range<usize>, needed: Sentence) -> (Vec<Stretch>, bool) {
        let passage = &self.passages[index];
        let sentence =
            if is_titled_definition(&passage.text) { passage.whole() } else { passage.sentences().around(term) };
        // A model has not seen the list or display that explains such a term, and looks for that nearby.
        let needed = if passage.sentences().announces_list(&sentence) { Sentence::Own } else { needed };
        let mut stretches = self.beginning(index, &sentence, term, needed);
        let sentence = self.with_sequel(index, sentence, term, needed);
        let is_clipped = sentence.end < passage.text.len() && passage.sentences().is_unfinished(&sentence);
        stretches.push((index, sentence));
        while let Some(last) = stretches.last() {
            let (more, is_cut) = self.limited(self.completion(last).into_iter().flatten());
            let is_full = stretches.iter().chain(&more).map(|stretch| self.size(stretch)).sum::<usize>() > 2 * LIMIT;
            if more.is_empty() || is_full {
                return (stretches, is_clipped || is_cut || is_full);
            }
            stretches.extend(more);
            if is_cut {
                break;
            }
        }
        (stretches, true)
    }

    /// As many stretches as fit the limit, and whether any were left out.
    fn limited(&self, stretches: impl Iterator<Item = Stretch>) -> (Vec<Stretch>, bool) {
        let (mut kept, mut size) = (Vec::new(), 0);
        for stretch in stretches {
            size += self.size(&stretch);
            if size > LIMIT {
                let (index, Range { start, .. }) = stretch;
                if kept.is_empty() && !self.passages[index].is_code() {
                    kept.push((index, start..self.passages[index].sentences().around(&(start..start)).end));
                }
                return (kept, true);
            }
            kept.push(stretch);
        }
        (kept, false)
    }

    pub(super) fn size(&self, (index, range): &Stretch) -> usize {
        let insets = self.passages[*index].insets_in(range).iter().take(LIMIT);
        range.len() + insets.map(|inset| inset.content.len().saturating_sub(inset.range.len())).sum::<usize>()
    }
}

/// Whether a block is one definition, by its title.
fn is_titled_definition(block: &str) -> bool {
    block.len() <= LIMIT && is_definition_title(block.trim_start())
}

fn is_definition_title(text: &str) -> bool {
    static TITLE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(DEFINITION_TITLE));
    TITLE.is_match(text.trim_start_matches(GAP))
}
