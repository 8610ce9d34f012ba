//! The definitions on one page: those that its author marked or configured, and those that the model found.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::definition::{Definition, Evidence, Origin};
use super::ranking::CONFIDENT;
use crate::document::BlockRole;
use crate::machine_text::MachineText;
use crate::read::html::{InsetKind, NodeId, PageText, Role, TextBlock, Typesetter};
use crate::slices::bare_words;
use crate::tagging::{Explanation, Findings, Guess, Sentence, trust};
use crate::terms;

/// Anything longer is no term, in bytes. An id as long is not used, since every link would repeat it.
const TERM_LIMIT: usize = 200;
/// How much of a heading may name a term, in bytes.
const HEADING_LIMIT: usize = 200;

/// A page's excerpts take at most this many bytes, and this many more for each byte of the page.
const EXCERPTS_BASE: usize = 100_000;
const EXCERPTS_GROWTH: usize = 16;

#[derive(Default)]
pub(super) struct Candidate {
    pub origin: Origin,
    pub score: f32,
    pub passage: usize,
    pub range: Range<usize>,
    pub node: Option<NodeId>,
    pub explanation: Option<Explanation>,
}

impl TextBlock {
    /// Whether a model should look for terms in it. A heading names a topic, and a table's cell gives a value.
    pub fn may_define(&self) -> bool {
        let is_prose =
            !matches!(self.role, BlockRole::Heading | BlockRole::Links | BlockRole::Cell | BlockRole::Bibliography);
        is_prose && self.has_words_outside(&(0..0))
    }
}

impl PageText {
    /// The candidates at any score, in the page's order. `found` has the model's spans for each block, and `added`
    /// the blocks and ranges that a configuration names.
    ///
    /// Where two overlap, the author's wins over the model's. Of a term's guesses in one section, only the best is kept.
    pub fn definitions(
        &self,
        found: &[Findings],
        added: &[(usize, Range<usize>)],
        typesetter: &Typesetter,
    ) -> Vec<Definition> {
        let added = added.iter().cloned().map(|(passage, range)| Candidate {
            origin: Origin::Config,
            score: 1.0,
            passage,
            range,
            ..Candidate::default()
        });
        let mut context = Context::new(self);
        let guesses = self.guesses(found, &mut context);
        let mut kept = BTreeMap::<(usize, usize), Definition>::new();
        let mut defined = HashSet::new();
        for candidate in self.marked(found).chain(added).chain(self.labels(found)).chain(guesses) {
            let Candidate { origin, passage, ref range, node, .. } = candidate;
            let before = kept.range_mut((passage, 0)..(passage, range.end)).next_back();
            if let Some((_, other)) = before.filter(|(_, other)| other.range.end > range.start) {
                other.is_added |= origin == Origin::Config;
                continue;
            }
            let name = self.phrase(passage, range, typesetter);
            let key = terms::key(&name.text);
            let is_term = name.text.len() <= TERM_LIMIT && key.contains(char::is_alphanumeric);
            let is_new = defined.insert((self.passages[passage].section, key.clone()));
            if is_term && (is_new || origin != Origin::Model) && (origin.is_authored() || candidate.is_prose(self)) {
                let id = node.and_then(|node| self.tree[node].attribute("id"));
                let id = id.filter(|id| (1..=TERM_LIMIT).contains(&id.len())).map(String::from);
                let (evidence, is_added) = (context.evidence(&candidate), origin == Origin::Config);
                let definition =
                    Definition { name, key, passage, evidence, is_added, id, node, ..Definition::default() };
                kept.insert((passage, range.start), Definition { range: range.clone(), ..definition });
            }
        }
        let mut definitions = Vec::from_iter(kept.into_values());
        self.quote(&mut definitions, typesetter);
        self.add_abbreviations(&mut definitions, typesetter);
        definitions
    }

    fn marked(&self, found: &[Findings]) -> impl Iterator<Item = Candidate> {
        let is_rated = found.iter().flat_map(|own| &own.terms).any(|term| term.explanation.is_some());
        let passed_over = is_rated.then_some(Explanation { score: 0.0, sentence: Sentence::Own });
        self.tree.elements().filter_map(move |(id, node)| {
            let origins = [(Role::GlossaryTerm, Origin::Glossary), (Role::DefinedTerm, Origin::Element)];
            let (_, origin) = origins.into_iter().find(|&(role, _)| node.is(role))?;
            let (passage, range) = self.within(id).next()?;
            // Where a description explains the term, the model has not seen the two together.
            let is_in_sentence = self.description(passage, &range).is_none();
            let rated = found.get(passage).and_then(|own| own.explanation_of(&range));
            let explanation = rated.or(passed_over).filter(|_| is_in_sentence);
            Some(Candidate { origin, score: 1.0, passage, range, node: Some(id), explanation })
        })
    }

    /// The model's spans that could be terms, best first.
    fn guesses(&self, found: &[Findings], context: &mut Context) -> Vec<Candidate> {
        let labels = self.tree.elements().filter(|(_, node)| node.name == "dt" || node.is(Role::DefinedTerm));
        let descriptions = labels.filter_map(|(id, _)| {
            let (passage, range) = self.within(id).next()?;
            Some(self.description(passage, &range)?.next()?.0)
        });
        let descriptions = HashSet::<usize>::from_iter(descriptions);
        let mut guesses = Vec::new();
        for (passage, (block, found)) in self.passages.iter().zip(found).enumerate() {
            if found.terms.is_empty() || !block.may_define() {
                continue;
            }
            let machine_text = MachineText::of(block);
            for Guess { range, score, explanation, is_prompted } in found.terms.iter().cloned() {
                // In "A graph is called bipartite if…", the heading's topic is only the subject.
                let is_defined = |other: &Guess| !other.is_prompted && other.score >= CONFIDENT;
                if is_prompted && found.terms_in(&block.sentences().around(&range)).any(is_defined) {
                    continue;
                }
                let guess = Candidate { origin: Origin::Model, score, passage, range, node: None, explanation };
                let evidence = context.evidence(&guess);
                // The start of a description is about its label.
                let is_incidental = descriptions.contains(&passage) && !evidence.is_emphasized;
                let is_explained = block.has_words_outside(&guess.range);
                if is_explained && !is_incidental && !machine_text.is_cut_by(&guess.range) {
                    guesses.push((evidence.log_odds() + evidence.support(), guess));
                }
            }
        }
        for topic in self.missed_topics(found) {
            guesses.push((f32::MIN, topic));
        }
        guesses.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        guesses.into_iter().map(|(_, guess)| guess).collect()
    }

    /// Gives the definitions their excerpts. Many terms may share one long text, and then each gets only its share.
    fn quote(&self, definitions: &mut [Definition], typesetter: &Typesetter) {
        let mut left = EXCERPTS_BASE + EXCERPTS_GROWTH * self.tree.source.len();
        let share = left / definitions.len().max(1);
        let all_fit = definitions.iter_mut().all(|definition| {
            definition.excerpt =
                self.excerpt(definition.passage, &definition.range, definition.evidence.needed(), typesetter);
            left = left.saturating_sub(definition.excerpt.bytes());
            left > 0
        });
        for Definition { name, passage, range, excerpt, evidence, .. } in definitions.iter_mut().filter(|_| !all_fit) {
            if excerpt.passages.is_empty() {
                *excerpt = self.excerpt(*passage, range, evidence.needed(), typesetter);
            }
            if excerpt.bytes() > share {
                (excerpt.fragment, excerpt.image) = (self.brief_excerpt(*passage, range, typesetter).fragment, None);
            }
            if excerpt.bytes() > share {
                excerpt.fragment = typesetter.text(&format!("{} …", name.text));
            }
        }
    }
}

impl Candidate {
    /// Whether it holds no code, and no part of a formula, quotation or parenthesis without the rest.
    fn is_prose(&self, page: &PageText) -> bool {
        let mut insets = page.passages[self.passage].insets_in(&self.range).iter();
        let is_inside = |range: &Range<usize>| self.range.start <= range.start && range.end <= self.range.end;
        let text = &page.passages[self.passage].text[self.range.clone()];
        let is_paired =
            [['"'; 2], ['“', '”'], ['(', ')']].iter().all(|signs| text.matches(*signs).count().is_multiple_of(2));
        !text.is_empty() && is_paired && insets.all(|inset| inset.kind == InsetKind::Formula && is_inside(&inset.range))
    }
}

/// What a page shows around its candidates.
struct Context<'a> {
    page: &'a PageText,
    /// The words of each section's heading, in lower case.
    headings: HashMap<usize, Vec<String>>,
    /// What stands out in each block that was asked about, by where it ends.
    emphasis: HashMap<usize, Vec<Range<usize>>>,
}

impl<'a> Context<'a> {
    fn new(page: &'a PageText) -> Self {
        let headings = page.passages.iter().filter(|block| block.role == BlockRole::Heading);
        let heading = |block: &TextBlock| lower_case(&block.text[..block.text.floor_char_boundary(HEADING_LIMIT)]);
        Self {
            page,
            headings: headings.map(|block| (block.section, heading(block))).collect(),
            emphasis: HashMap::new(),
        }
    }

    fn evidence(&mut self, &Candidate { origin, score, passage, ref range, explanation, .. }: &Candidate) -> Evidence {
        let block = &self.page.passages[passage];
        let emphasis = self.emphasis.entry(passage).or_insert_with(|| {
            let mut ranges = trust::contrast(&block.text, &block.emphasis()).unwrap_or_default();
            ranges.sort_by_key(|range| range.end);
            ranges
        });
        // A whole sentence in italics does not single out its term.
        let next = emphasis.get(emphasis.partition_point(|other| other.end <= range.start));
        let is_emphasized = next.is_some_and(|next| next.start < range.end && next.len() <= 2 * range.len());

        let term = lower_case(&block.text[range.clone()]);
        let heading = self.headings.get(&block.section).filter(|_| !term.is_empty());
        let is_named = |phrase: &[String]| terms::is_same(&phrase.join(" "), &term.join(" "));
        Evidence {
            origin,
            score,
            role: block.role,
            is_emphasized: is_emphasized && origin != Origin::List,
            is_in_heading: heading.is_some_and(|heading| heading.windows(term.len()).any(is_named)),
            is_name: self.page.touches(passage, range, Role::Name)
                || MachineText::in_text(&block.text[range.clone()], &[]).covers(&(0..range.len())),
            is_in_link: self.page.touches(passage, range, Role::Link),
            explanation: explanation.filter(|_| !(is_emphasized && is_headword(&block.text, range))),
        }
    }
}

/// As in "“Program” – the set of policies", which is no sentence that a model could find explanatory.
fn is_headword(text: &str, term: &Range<usize>) -> bool {
    let after = text[term.end..].trim_start_matches(['”', '"', '’']);
    term.start < 8
        && !text[..term.start].contains(char::is_alphanumeric)
        && [" - ", " – "].iter().any(|dash| after.starts_with(dash))
}

fn lower_case(text: &str) -> Vec<String> {
    bare_words(text).map(str::to_lowercase).collect()
}
