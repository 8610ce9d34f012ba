//! How much of a page is the definition of a term: its box, or its sentence and what completes that.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::read::html::{Fragment, GAP, InsetKind, NodeId, PageText, Role, TextBlock, Typesetter};
use crate::sentences::Sentences;
use crate::word_rules::{DEFINITION_TITLE, compile};

/// The most of a page that one definition takes, in bytes of text.
const LIMIT: usize = 3000;
/// How much a brief excerpt has on each side of its term, in bytes.
const BRIEF_REACH: usize = 100;

/// A range of a passage.
type Stretch = (usize, Range<usize>);

#[derive(Clone, Default)]
pub struct Excerpt {
    pub fragment: Fragment,
    pub passages: Range<usize>,
    /// How many of those come before and after the term's own, not counting headings.
    pub reach: [usize; 2],
}

impl Excerpt {
    /// What it adds to the output.
    pub fn bytes(&self) -> usize {
        self.fragment.text.len() + self.fragment.html.len()
    }
}

impl PageText {
    pub fn excerpt(&self, passage: usize, term: &Range<usize>, typesetter: &Typesetter) -> Excerpt {
        let node = self.passages[passage].nodes_in(term).next().unwrap_or_default();
        let (stretches, is_cut) = match self.tree.lineage(node).find_map(|id| self.description(id)) {
            Some(description) => self.limited(self.within(description)),
            None => self.definition_box(node).map_or_else(|| self.sentence(passage, term), |whole| (whole, false)),
        };
        self.excerpt_of(passage, &stretches, is_cut, typesetter)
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
        Excerpt { fragment, passages, reach }
    }

    /// The `<dd>` that describes a `<dt>`. Several names may share it.
    fn description(&self, id: NodeId) -> Option<NodeId> {
        const MOST_SIBLINGS: usize = 40;
        let mut siblings = (self.tree[id].name == "dt").then(|| self.tree.later_siblings(id).take(MOST_SIBLINGS))?;
        siblings.find(|&sibling| self.tree[sibling].name == "dd" && !self.tree[sibling].is_withheld())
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

    fn sentence(&self, index: usize, term: &Range<usize>) -> (Vec<Stretch>, bool) {
        let passage = &self.passages[index];
        let sentence =
            if is_titled_definition(&passage.text) { passage.whole() } else { passage.sentences().around(term) };
        let mut stretches = self.beginning(index, &sentence);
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

    /// What comes before a sentence that a display formula has broken.
    fn beginning(&self, index: usize, sentence: &Range<usize>) -> Vec<Stretch> {
        match &self.passages[..=index] {
            [.., opening, formula, rest]
                if sentence.start == 0 && rest.sentences().continues() && formula.is_display() =>
            {
                let (opening_range, formula_range) = (opening.sentences().last(), formula.whole());
                let opens = !opening.is_heading && opening.sentences().is_unfinished(&opening_range);
                opens.then_some((index - 2, opening_range)).into_iter().chain([(index - 1, formula_range)]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The display formula, list or clause that goes on with a stretch.
    fn completion(&self, (index, range): &Stretch) -> Option<Box<dyn Iterator<Item = Stretch> + '_>> {
        let passage = &self.passages[*index];
        let after = index + 1 + passage.notes;
        let next = self.passages.get(after)?;
        if range.end < passage.text.len() || next.is_heading {
            return None;
        }
        let is_unfinished = passage.sentences().is_unfinished(range);
        let is_new_list =
            |&id: &NodeId| id >= passage.nodes().end && ["ol", "ul", "dl"].contains(&&*self.tree[id].name);
        if let Some(list) = self.tree.lineage(next.nodes().start).filter(is_new_list).last() {
            return passage.sentences().announces_list(range).then(|| Box::new(self.within(list)) as _);
        }
        let goes_on = next.is_display() || passage.ends_in_display() && next.sentences().continues();
        (is_unfinished && goes_on).then(|| Box::new([(after, next.sentences().first())].into_iter()) as _)
    }

    /// As many stretches as fit the limit, and whether any were left out.
    fn limited(&self, stretches: impl Iterator<Item = Stretch>) -> (Vec<Stretch>, bool) {
        let (mut kept, mut size) = (Vec::new(), 0);
        for stretch in stretches {
            size += self.size(&stretch);
            if size > LIMIT {
                let (index, Range { start, .. }) = stretch;
                if kept.is_empty() {
                    kept.push((index, start..self.passages[index].sentences().around(&(start..start)).end));
                }
                return (kept, true);
            }
            kept.push(stretch);
        }
        (kept, false)
    }

    fn size(&self, (index, range): &Stretch) -> usize {
        let insets = self.passages[*index].insets_in(range).iter().take(LIMIT);
        range.len() + insets.map(|inset| inset.content.len().saturating_sub(inset.range.len())).sum::<usize>()
    }
}

/// Whether a block is one definition, by its title.
pub(super) fn is_titled_definition(block: &str) -> bool {
    block.len() <= LIMIT && is_definition_title(block.trim_start())
}

fn is_definition_title(text: &str) -> bool {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| compile(DEFINITION_TITLE));
    TITLE.is_match(text.trim_start_matches(GAP))
}

impl TextBlock {
    fn sentences(&self) -> Sentences<'_> {
        Sentences::new(&self.text, &self.insets)
    }

    /// Whether it starts with a display formula.
    fn is_display(&self) -> bool {
        let inset = self.insets.first().filter(|inset| inset.kind == InsetKind::DisplayFormula);
        inset.is_some_and(|inset| !self.text[..inset.range.start].contains(char::is_alphanumeric))
    }

    fn ends_in_display(&self) -> bool {
        let inset = self.insets.last().filter(|inset| inset.kind == InsetKind::DisplayFormula);
        inset.is_some_and(|inset| !self.text[inset.range.end..].contains(char::is_alphanumeric))
    }
}
