//! The definitions on one page: those that its author marked or configured, and those that the model found.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use definienda_prose::glossary::Excerpt;
use definienda_prose::machine_text::MachineText;
use definienda_prose::read::html::{InsetKind, NodeId, PageText, Role, Typesetter};
use definienda_prose::terms as words;

use super::config::{Config, Source};
use super::finder::Ranges;
use super::page::{Definition, Origin, Page};
use super::urls;

/// Anything longer is no term, in bytes. An id as long is not used, since every link would repeat it.
const TERM_LIMIT: usize = 200;

/// A page's excerpts take at most this many bytes, and this many more for each byte of the page.
const EXCERPTS_BASE: usize = 100_000;
const EXCERPTS_GROWTH: usize = 16;

struct Candidate {
    origin: Origin,
    passage: usize,
    range: Range<usize>,
    node: Option<NodeId>,
}

/// Fills in a page's definitions, in the page's order. Where two overlap, or one section defines a term twice, the
/// author's wins over the model's, and then the first.
pub fn survey(mut page: Page, prose: &PageText, found: &[Ranges], config: &Config) -> Page {
    let modelled = found.iter().enumerate().flat_map(|(passage, ranges)| {
        let machine_text = (!ranges.is_empty()).then(|| MachineText::of(&prose.passages[passage]));
        let ranges =
            ranges.iter().filter(move |range| machine_text.as_ref().is_some_and(|text| !text.is_cut_by(range)));
        ranges.map(move |range| Candidate { origin: Origin::Model, passage, range: range.clone(), node: None })
    });
    let candidates =
        added(&page, prose, config).chain(marked(prose)).chain(modelled.filter(|term| term.is_prose(prose)));
    let mut candidates: Vec<Candidate> = candidates.collect();
    candidates.sort_by_key(|candidate| candidate.node.is_none());

    let (mut kept, mut defined) = (BTreeMap::<(usize, usize), Definition>::new(), HashSet::new());
    for Candidate { origin, passage, range, node } in candidates {
        let before = kept.range_mut((passage, 0)..(passage, range.end)).next_back();
        if let Some((_, other)) = before.filter(|(_, other)| other.range.end > range.start) {
            other.is_added |= origin == Origin::Config;
            continue;
        }
        let name = prose.phrase(passage, &range, &config.typesetter);
        let key = words::key(&name.text);
        let is_term = name.text.len() <= TERM_LIMIT && key.contains(char::is_alphanumeric);
        let is_new = defined.insert((prose.passages[passage].section, key.clone()));
        if is_term && (is_new || origin != Origin::Model) {
            let id = node.and_then(|node| prose.tree[node].attribute("id"));
            let (id, excerpt) = (id.filter(|id| (1..=TERM_LIMIT).contains(&id.len())), Excerpt::default());
            let (place, id, is_added) = ((passage, range.start), id.map(String::from), origin == Origin::Config);
            kept.insert(place, Definition { name, key, origin, is_added, passage, range, excerpt, id, node });
        }
    }
    page.definitions = kept.into_values().collect();
    quote(&mut page.definitions, prose, &config.typesetter);
    page
}

/// Gives the definitions their excerpts. Many terms may share one long text, and then each gets only its share.
fn quote(definitions: &mut [Definition], prose: &PageText, typesetter: &Typesetter) {
    let mut left = EXCERPTS_BASE + EXCERPTS_GROWTH * prose.tree.source.len();
    let share = left / definitions.len().max(1);
    let all_fit = definitions.iter_mut().all(|definition| {
        definition.excerpt = prose.excerpt(definition.passage, &definition.range, typesetter);
        left = left.saturating_sub(definition.excerpt.bytes());
        left > 0
    });
    for Definition { name, passage, range, excerpt, .. } in definitions.iter_mut().filter(|_| !all_fit) {
        if excerpt.passages.is_empty() {
            *excerpt = prose.excerpt(*passage, range, typesetter);
        }
        if excerpt.bytes() > share {
            excerpt.fragment = prose.brief_excerpt(*passage, range, typesetter).fragment;
        }
        if excerpt.bytes() > share {
            excerpt.fragment = typesetter.text(&format!("{} …", name.text));
        }
    }
}

fn marked(prose: &PageText) -> impl Iterator<Item = Candidate> {
    prose.tree.elements().filter_map(|(id, node)| {
        let origins = [(Role::GlossaryTerm, Origin::Glossary), (Role::DefinedTerm, Origin::Element)];
        let (_, origin) = origins.into_iter().find(|&(role, _)| node.is(role))?;
        let (passage, range) = prose.within(id).next()?;
        Some(Candidate { origin, passage, range, node: Some(id) })
    })
}

/// The first occurrence of each term that the configuration places on this page.
fn added(page: &Page, prose: &PageText, config: &Config) -> impl Iterator<Item = Candidate> {
    config.add.iter().filter_map(move |addition| {
        let Source::Page { route, id } = &addition.source else { return None };
        let from = match id {
            _ if route != urls::route(&page.entry.name) => return None,
            Some(id) => prose.tree.first(|node| node.attribute("id").is_some_and(|found| found == *id))?,
            None => 0,
        };
        let length = addition.name.key.split(' ').count();
        let passages = prose.passages.iter().enumerate();
        passages.filter(|(_, passage)| !passage.is_heading && passage.nodes().end > from).find_map(|(at, passage)| {
            let words = words::split(&passage.text, &passage.insets);
            let phrases = words.windows(length).filter(|phrase| {
                let keys: Vec<&str> = phrase.iter().map(|word| word.key.as_str()).collect();
                addition.name.matches(&keys.join(" "))
            });
            let machine_text = MachineText::of(passage);
            let mut ranges = phrases.map(|phrase| phrase[0].range.start..phrase[length - 1].range.end);
            let range = ranges.find(|range| !machine_text.is_cut_by(range))?;
            Some(Candidate { origin: Origin::Config, passage: at, range, node: None })
        })
    })
}

impl Candidate {
    /// Whether it holds no code, and no part of a formula without the rest.
    fn is_prose(&self, prose: &PageText) -> bool {
        let mut insets = prose.passages[self.passage].insets_in(&self.range).iter();
        let is_inside = |range: &Range<usize>| self.range.start <= range.start && range.end <= self.range.end;
        !self.range.is_empty() && insets.all(|inset| inset.kind == InsetKind::Formula && is_inside(&inset.range))
    }
}
