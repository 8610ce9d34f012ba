//! How much of a page is the definition of a term: its box, or its sentence and what completes that.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::read::html::{Fragment, GAP, InsetKind, NodeId, Passage, Prose, Role, Typesetter};

/// The most of a page that one definition takes, in bytes of text.
const LIMIT: usize = 3000;
/// How far from a term its sentence's ends are looked for, in bytes.
const REACH: usize = 600;
/// How much a brief excerpt has on each side of its term, in bytes.
const BRIEF_REACH: usize = 100;

/// A range of a passage.
type Stretch = (usize, Range<usize>);

#[derive(Clone, Default)]
pub struct Excerpt {
    pub fragment: Fragment,
    pub passages: Range<usize>,
}

impl Excerpt {
    /// What it adds to the output.
    pub fn bytes(&self) -> usize {
        self.fragment.text.len() + self.fragment.html.len()
    }
}

impl Prose {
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
        let (text, sentence) = (&self.passages[passage].text, self.passages[passage].sentence_around(term));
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
        Excerpt { fragment, passages: indices().min().unwrap_or(passage)..indices().max().unwrap_or(passage) + 1 }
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
        let is_titled = passage.text.len() <= LIMIT && is_definition_title(passage.text.trim_start());
        let sentence = if is_titled { passage.whole() } else { passage.sentence_around(term) };
        let mut stretches = self.beginning(index, &sentence);
        let is_clipped = sentence.end < passage.text.len() && passage.is_unfinished(&sentence);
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
            [.., opening, formula, rest] if sentence.start == 0 && rest.continues() && formula.is_display() => {
                let (opening_range, formula_range) = (opening.last_sentence(), formula.whole());
                let opens = !opening.is_heading && opening.is_unfinished(&opening_range);
                opens.then_some((index - 2, opening_range)).into_iter().chain([(index - 1, formula_range)]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The display formula, list or clause that goes on with a stretch.
    fn completion(&self, (index, range): &Stretch) -> Option<Box<dyn Iterator<Item = Stretch> + '_>> {
        let (passage, next) = (&self.passages[*index], self.passages.get(index + 1)?);
        if range.end < passage.text.len() || next.is_heading {
            return None;
        }
        let is_unfinished = passage.is_unfinished(range);
        let is_new_list =
            |&id: &NodeId| id >= passage.nodes().end && ["ol", "ul", "dl"].contains(&&*self.tree[id].name);
        if let Some(list) = self.tree.lineage(next.nodes().start).filter(is_new_list).last() {
            let announces = is_unfinished || passage.text[range.clone()].contains("following");
            return announces.then(|| Box::new(self.within(list)) as _);
        }
        let goes_on = next.is_display() || passage.ends_in_display() && next.continues();
        (is_unfinished && goes_on).then(|| Box::new([(index + 1, next.sentence_around(&(0..0)))].into_iter()) as _)
    }

    /// As many stretches as fit the limit, and whether any were left out.
    fn limited(&self, stretches: impl Iterator<Item = Stretch>) -> (Vec<Stretch>, bool) {
        let (mut kept, mut size) = (Vec::new(), 0);
        for stretch in stretches {
            size += self.size(&stretch);
            if size > LIMIT {
                let (index, Range { start, .. }) = stretch;
                if kept.is_empty() {
                    kept.push((index, start..self.passages[index].sentence_around(&(start..start)).end));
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

fn is_definition_title(text: &str) -> bool {
    let word = text.trim_start_matches(GAP).split(|character: char| !character.is_alphabetic()).next();
    word.is_some_and(|word| ["definition", "definitions"].iter().any(|title| word.eq_ignore_ascii_case(title)))
}

impl Passage {
    /// The sentences that a range touches.
    fn sentence_around(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(range.start.saturating_sub(REACH));
        let near = start..self.text.ceil_char_boundary((range.end + REACH).min(self.text.len()));
        let masked = self.masked(&near);
        let breaks = || masked.split_sentence_bound_indices().map(|(at, _)| near.start + at);
        let start = breaks().take_while(|&at| at <= range.start).last().unwrap_or(near.start);
        let end = breaks().find(|&at| at >= range.end && at > start).unwrap_or(near.end);
        let has_more = self.text[end..].contains(|c: char| c.is_alphanumeric());
        start..if has_more { end } else { self.text.len() }
    }

    fn last_sentence(&self) -> Range<usize> {
        let end = self.text.trim_end().len();
        self.sentence_around(&(self.text.floor_char_boundary(end.saturating_sub(1))..end))
    }

    /// A range's text, as long as it was, with no line breaks and with a plain word for each inset.
    fn masked(&self, range: &Range<usize>) -> String {
        let mut masked = self.text[range.clone()].replace(['\n', '\r'], " ");
        for inset in self.insets_in(range) {
            let within = inset.range.start.max(range.start) - range.start..inset.range.end.min(range.end) - range.start;
            let last = if inset.kind != InsetKind::Code && ends_sentence(&inset.content) { "." } else { "x" };
            masked.replace_range(within.clone(), &("x".repeat(within.len() - 1) + last));
        }
        masked
    }

    fn is_unfinished(&self, range: &Range<usize>) -> bool {
        let masked = self.masked(range);
        let is_closer = |character: char| character.is_whitespace() || ")]\"'”’\u{200b}".contains(character);
        !masked.trim_end_matches(is_closer).ends_with(['.', '!', '?'])
    }

    fn continues(&self) -> bool {
        self.text.trim_start().starts_with(char::is_lowercase)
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

/// Whether TeX ends in a full stop, perhaps inside its environments.
fn ends_sentence(tex: &str) -> bool {
    let mut tex = tex.trim_end();
    while let Some((before, _)) = tex.strip_suffix('}').and_then(|tex| tex.rsplit_once('{'))
        && let Some(before) = before.strip_suffix(r"\end")
    {
        tex = before.trim_end();
    }
    tex.ends_with('.') && !tex.ends_with(r"\right.") && !tex.ends_with("..")
}
