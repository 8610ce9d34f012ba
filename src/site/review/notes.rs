//! What a review needs from the text of the pages, noted as each goes by.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use definienda_prose::glossary::{Definition, Excerpt, Glossary, Matcher, Ranked, Rejection, Term, Use};
use definienda_prose::read::html::{Fragment, PageText, TextBlock, Typesetter};
use definienda_prose::tagging::Sentence;

use crate::site::page::Page;
use crate::site::quotes::{quote, widened};
use crate::site::urls;

/// How much is shown on each side of a definition, in bytes.
const CONTEXT: usize = 100;
/// How much of the text on each side of a term its link looks for, in bytes.
const LINK_REACH: usize = 30;

/// How many of a term's mentions are offered, of the emphasized ones and of the others.
const MENTIONS: usize = 3;
/// A mention with a longer excerpt is shown by its nearest words, in bytes.
const MENTION_LIMIT: usize = 4000;

pub struct Notes<'a> {
    pub(super) pages: &'a [Page],
    /// The published ones, and then the rejected.
    pub(super) terms: Vec<(&'a Term<'a>, TermNotes)>,
    /// For each page, those of its definitions by block and start.
    pub(super) places: Vec<HashMap<(usize, usize), Place>>,
    /// Each with the indices of its terms. Weak candidates have their own, so that they take no uses from the rest.
    matchers: [(Matcher, Vec<usize>); 2],
    typesetter: &'a Typesetter,
}

#[derive(Default)]
pub(super) struct TermNotes {
    /// About how many links it would get if it were published.
    pub links: usize,
    pub emphasized: Vec<Mention>,
    /// The first on each of its first pages.
    pub plain: Vec<Mention>,
    /// The texts of its candidates and mentions.
    known: HashSet<String>,
}

/// A sentence that has a term, and may define it though nothing found that.
pub(super) struct Mention {
    pub spelling: String,
    pub excerpt: Fragment,
    pub place: Place,
}

pub(super) struct Place {
    pub page: usize,
    pub quote: String,
    /// From the site's root.
    pub url: String,
    /// The HTML before and after the excerpt.
    pub context: [String; 2],
}

impl<'a> Notes<'a> {
    pub fn new(glossary: &'a Glossary<'a>, pages: &'a [Page], typesetter: &'a Typesetter) -> Self {
        let terms = glossary.terms.iter().chain(&glossary.rejected);
        let notes = |term: &Term| {
            let known = term.definitions.iter().chain(&term.others).map(|ranked| ranked.excerpt.text.clone());
            TermNotes { known: known.collect(), ..TermNotes::default() }
        };
        let terms = Vec::from_iter(terms.map(|term| (term, notes(term))));
        let matchers = [true, false].map(|is_strong| {
            let indices = Vec::from_iter((0..terms.len()).filter(|&index| is_proposed(terms[index].0) == is_strong));
            (Matcher::new(indices.iter().map(|&index| &terms[index].0.forms)), indices)
        });
        Self { pages, terms, places: Vec::new(), matchers, typesetter }
    }

    /// Pages must come in reading order.
    pub fn add(&mut self, page: usize, prose: &PageText) {
        let (pages, typesetter) = (self.pages, self.typesetter);
        let place = |passage: usize, range: &Range<usize>, context| {
            let url = format!("{}#{}", pages[page].url, text_fragment(&prose.passages[passage], range));
            Place { page, quote: quote(prose, passage, range), url, context }
        };
        let own = |Definition { passage, range, excerpt, .. }: &Definition| {
            ((*passage, range.start), place(*passage, range, context(prose, excerpt, typesetter)))
        };
        self.places.push(pages[page].definitions.iter().map(own).collect());

        let (mut sections, mut tried, mut is_linked) = (HashSet::new(), HashSet::new(), HashMap::new());
        for (passage, block) in prose.passages.iter().enumerate().filter(|(_, block)| !block.is_heading) {
            let mut emphasis = block.emphasis();
            emphasis.sort_by_key(|range| range.end);
            let uses = self.matchers.iter().flat_map(|(matcher, indices)| {
                matcher.uses(&block.text, &block.insets).into_iter().map(|Use { term, range }| (indices[term], range))
            });
            for (index, range) in uses {
                let (term, notes) = &mut self.terms[index];
                let first = *is_linked.entry(index).or_insert_with(|| first_linked_block(term, pages, page));
                if first.is_some_and(|first| passage >= first) && sections.insert((index, block.section)) {
                    notes.links += 1;
                }
                if self.places[page].contains_key(&(passage, range.start)) {
                    continue;
                }

                let next = emphasis.get(emphasis.partition_point(|other| other.end <= range.start));
                let is_emphasized = next.is_some_and(|next| next.start < range.end && next.len() <= 2 * range.len());
                let mentions = if is_emphasized { &mut notes.emphasized } else { &mut notes.plain };
                let has_page = !is_emphasized && mentions.last().is_some_and(|last| last.place.page == page);
                if mentions.len() == MENTIONS || has_page || !block.may_define() || !tried.insert((index, passage)) {
                    continue;
                }
                let mut excerpt = prose.excerpt(passage, &range, Sentence::Own, typesetter);
                if excerpt.bytes() > MENTION_LIMIT {
                    excerpt = prose.brief_excerpt(passage, &range, typesetter);
                }
                if notes.known.insert(excerpt.fragment.text.clone()) {
                    let (spelling, place) =
                        (block.text[range.clone()].into(), place(passage, &range, Default::default()));
                    mentions.push(Mention { spelling, excerpt: excerpt.fragment, place });
                }
            }
        }
    }
}

/// Whether the evidence is enough to publish it, whatever the config says.
pub(super) fn is_proposed(term: &Term) -> bool {
    let is_held_back = |ranked: &Ranked| matches!(ranked.rejection, Some(Rejection::NotApproved | Rejection::Dropped));
    !term.definitions.is_empty() || term.others.iter().any(is_held_back)
}

/// From where on a page the uses of a rejected term would lead to its best candidate.
fn first_linked_block(term: &Term, pages: &[Page], page: usize) -> Option<usize> {
    let Ranked { page: own, definition, .. } = *term.others.first()?;
    let own = own?;
    let is_known = own < page || pages[own].chain != pages[page].chain;
    if own == page { Some(definition.excerpt.passages.end) } else { (is_known && !term.is_everyday).then_some(0) }
}

/// The rest of the excerpt's first and last blocks, as far as it is near.
fn context(prose: &PageText, excerpt: &Excerpt, typesetter: &Typesetter) -> [String; 2] {
    let [(first, start), (last, end)] = excerpt.bounds;
    let [opening, closing] = [first, last].map(|index| &prose.passages[index].text);
    let before = widened(opening, &(start..start), CONTEXT).start..start;
    let after = end..widened(closing, &(end..end), CONTEXT).end;
    let dots = |is_cut: bool| if is_cut { " … " } else { "" };
    let html = |passage: usize, range: &Range<usize>| prose.phrase(passage, range, typesetter).html;
    [
        format!("{}{}", dots(before.start > 0), html(first, &before)),
        format!("{}{}", html(last, &after), dots(after.end < closing.len())),
    ]
}

/// Has a browser scroll to a term, since only a published definition has an id.
fn text_fragment(block: &TextBlock, term: &Range<usize>) -> String {
    let near = widened(&block.text, term, LINK_REACH);
    // Formulas and code don't read as they do on the page.
    let start = block.insets_in(&(near.start..term.start)).last().map_or(near.start, |inset| inset.range.end);
    let end = block.insets_in(&(term.end..near.end)).first().map_or(near.end, |inset| inset.range.start);
    let words = Vec::from_iter(block.text[start.min(term.start)..end.max(term.end)].split_whitespace());
    format!(":~:text={}", urls::encode(&words.join(" ")).replace('-', "%2D"))
}
