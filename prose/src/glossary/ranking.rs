//! Weighing a term's definitions with the whole document in view.
//!
//! Evidence is added to the log-odds of the model's score. The weights were set by reading the glossaries of real
//! sites; docs/sites.md says how those are judged.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::decisions::Decided;
use super::definition::{Definition, Origin, log_odds};
use super::{Page, Settings};
use crate::document::BlockRole;
use crate::read::html::Fragment;

/// The model's candidates that score this much are taken for terms where other evidence is weighed.
pub(super) const CONFIDENT: f32 = 0.5;
/// As many plain terms as this are assumed, so that a few emphasized ones make no habit.
const ASSUMED_PLAIN: usize = 3;
/// What a plain candidate loses where the author emphasizes every term.
const PLAIN_COST: f32 = 2.5;
/// As many emphasized terms as this are assumed, so that a few stressed words make no habit.
const ASSUMED_TERMS: usize = 20;
/// What an emphasized candidate loses where half of the emphasis, or more, is on stressed words and names.
const STRESS_COST: f32 = 2.0;
/// What a plain candidate loses if its word is on every page.
const SPREAD_COST: f32 = 4.0;
/// What the best definition of a word that is on every page must have to spare, for other pages to link to it.
const LINK_COST: f32 = 4.0;
/// The log-odds of an explanation that neither help nor harm a candidate, and those for one that its heading names.
const EXPLAINED: f32 = 2.0;
const EXPLAINED_TOPIC: f32 = 1.0;
/// A label that heads more items than this is a field of a form, such as "Returns".
const MOST_LABELS: usize = 2;

/// Beyond these log-odds, the model's score no longer tells a good definition from a better one.
const CERTAIN: f32 = 3.0;
/// Parts the ranks of guesses, of definition boxes, of the author's marks and of the author's decisions.
const TIER: f32 = 20.0;
/// A guess that scores this much can be a meaning of its own.
const STRONG: f32 = 0.9;
/// Definitions whose ranks differ by no more than this are equally good.
pub(super) const MARGIN: f32 = 1.0;

/// A definition among the others of its term.
#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    /// The page's index. A definition that the author spells out is on no page.
    pub page: Option<usize>,
    pub definition: &'a Definition,
    /// What its card shows.
    pub excerpt: &'a Fragment,
    /// The model's score after all evidence, or 1 for the author's own.
    pub score: f32,
    /// Higher is better.
    pub rank: f32,
    /// Whether links may lead to it.
    pub is_meaning: bool,
    /// Whether it is too weak for a word that so many pages use.
    pub(super) is_local: bool,
    pub rejection: Option<Rejection>,
}

/// Why a definition is not published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    LowScore,
    Unexplained,
    NotEmphasized,
    Widespread,
    Copy,
    Defined,
    NotChosen,
    Dropped,
    NotApproved,
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::LowScore => "its score is too low",
            Self::Unexplained => "the text seems only to mention it",
            Self::NotEmphasized => "it is not emphasized, as other terms are",
            Self::Widespread => "the word is used everywhere, and this does not clearly define it",
            Self::Copy => "it repeats another page",
            Self::Defined => "it is the abbreviation of a term that is defined there",
            Self::NotChosen => "another definition was chosen",
            Self::Dropped => "the term was dropped",
            Self::NotApproved => "the term is not approved",
        })
    }
}

impl Ranked<'_> {
    pub fn is_abbreviation(&self) -> bool {
        self.definition.evidence.origin == Origin::Abbreviation
    }

    /// Whether the author set it apart as a definition.
    pub(super) fn is_stated(&self) -> bool {
        self.rank > TIER / 2.0
    }

    /// Whether it holds its own beside the term's best definition.
    fn is_strong(&self, best: &Self) -> bool {
        let is_set_apart = |ranked: &Self| ranked.is_stated() || ranked.definition.evidence.is_emphasized;
        let is_sure = self.rank >= log_odds(STRONG) && self.definition.evidence.role != BlockRole::Example;
        self.is_stated() || is_sure && (is_set_apart(self) || !is_set_apart(best))
    }
}

pub(super) struct Ranker<'a, 'b> {
    pages: &'b [Page<'a>],
    settings: &'b Settings<'a, 'b>,
    /// The share of its terms that the document emphasizes.
    emphasis: f32,
    /// The share of its emphasis that is on no term.
    stress: f32,
}

impl<'a, 'b> Ranker<'a, 'b> {
    pub fn new(pages: &'b [Page<'a>], settings: &'b Settings<'a, 'b>) -> Self {
        let mut is_emphasized = HashMap::<&str, bool>::new();
        for Definition { key, evidence, .. } in pages.iter().flat_map(|page| page.definitions) {
            if matches!(evidence.origin, Origin::Model | Origin::Element) && evidence.score >= CONFIDENT {
                *is_emphasized.entry(key).or_default() |= evidence.is_emphasized || evidence.origin == Origin::Element;
            }
        }
        let emphasized = is_emphasized.values().filter(|&&is_so| is_so).count();
        let others = settings.spread.emphasized().saturating_sub(emphasized);
        let share = |part: usize, whole: usize| part as f32 / whole as f32;
        let emphasis = share(emphasized, is_emphasized.len() + ASSUMED_PLAIN);
        Self { pages, settings, emphasis, stress: share(others, others + emphasized + ASSUMED_TERMS) }
    }

    /// `found` are one term's definitions in reading order, each with its page.
    pub fn rank(&self, found: &[(Option<usize>, &'a Definition)], decided: &Decided<'a>) -> Vec<Ranked<'a>> {
        let mut all = Vec::from_iter(found.iter().map(|&(page, definition)| self.weigh(page, definition)));
        let edition = |ranked: &Ranked| ranked.page.map(|page| self.pages[page].edition);
        let mut editions = HashMap::<_, Vec<&mut Ranked>>::new();
        all.iter_mut().for_each(|ranked| editions.entry(edition(ranked)).or_default().push(ranked));
        let is_approved = decided.is_kept || found.iter().any(|(_, found)| found.is_added || found.is_chosen);
        for mut own in editions.into_values() {
            reject_fields(&mut own);
            place_abbreviations(&mut own);
            obey(&mut own, decided, is_approved || !self.settings.only_approved);
            own.retain(|ranked| ranked.rejection.is_none());
            self.find_meanings(&mut own);
            if let (Some(wording), Some(best)) = (decided.wording, best_of(own.iter().map(|ranked| &**ranked))) {
                own[best].excerpt = wording;
            }
        }
        all
    }

    fn weigh(&self, page: Option<usize>, definition: &'a Definition) -> Ranked<'a> {
        let (evidence, excerpt) = (&definition.evidence, &definition.excerpt.fragment);
        let ranked = Ranked {
            page,
            definition,
            excerpt,
            score: 1.0,
            rank: 0.0,
            is_meaning: false,
            is_local: false,
            rejection: None,
        };
        if definition.is_added || definition.is_chosen {
            return Ranked { rank: 3.0 * TIER, ..ranked };
        } else if definition.is_copy {
            return Ranked { score: evidence.score, rank: -TIER, rejection: Some(Rejection::Copy), ..ranked };
        } else if evidence.origin == Origin::Abbreviation {
            return Ranked { rank: TIER, ..ranked };
        } else if evidence.origin.is_authored() {
            let is_aside = matches!(evidence.role, BlockRole::Example | BlockRole::Caption | BlockRole::Links);
            let is_mention =
                evidence.role != BlockRole::Definition && evidence.explanation.is_some_and(|it| it.score < 0.5);
            return Ranked { rank: 2.0 * TIER - if is_aside || is_mention { 2.0 * MARGIN } else { 0.0 }, ..ranked };
        }

        let is_plain = !evidence.is_emphasized && evidence.origin == Origin::Model;
        let is_boxed = evidence.role == BlockRole::Definition && (!is_plain || self.emphasis < 0.5);
        let is_singled_out = is_boxed || evidence.is_in_heading;
        let plain_cost = if is_plain && !is_singled_out { PLAIN_COST * self.emphasis } else { 0.0 };
        let stress_cost =
            if evidence.is_emphasized && !is_singled_out { STRESS_COST * (2.0 * self.stress).min(1.0) } else { 0.0 };
        let is_bare = !evidence.is_emphasized && !is_boxed;
        let spread = self.settings.spread.of(&definition.key);
        let spread_cost = if is_bare { SPREAD_COST * spread.powi(2) } else { 0.0 };

        let (own, threshold) =
            (evidence.log_odds() + evidence.support() - stress_cost, log_odds(self.settings.min_score));
        let explained = own + explanation_support(definition);
        let total = explained - plain_cost - spread_cost;
        let steps = [
            (own.max(explained), Rejection::LowScore),
            (explained, Rejection::Unexplained),
            (explained - plain_cost, Rejection::NotEmphasized),
            (total, Rejection::Widespread),
        ];
        let failed = steps.into_iter().find(|&(odds, _)| odds < threshold);
        let rank = (total + stress_cost - (evidence.log_odds() - CERTAIN).max(0.0)).max(-TIER / 4.0);
        Ranked {
            score: 1.0 / (1.0 + (-total).exp()),
            rank: rank + if is_boxed && failed.is_none() { TIER } else { 0.0 },
            is_local: !is_boxed && evidence.explanation.is_some() && total - LINK_COST * spread < threshold,
            rejection: failed.map(|(_, rejection)| rejection),
            ..ranked
        }
    }

    /// The best definition is a meaning. So is a strong one that is the best of its part, or as good as that.
    fn find_meanings(&self, published: &mut [&mut Ranked<'a>]) {
        let Some(best) = best_of(published.iter().map(|ranked| &**ranked)) else { return };
        let part = |ranked: &Ranked| ranked.page.map(|page| self.pages[page].part);
        let (mut of_part, mut of_page) = (HashMap::new(), HashMap::new());
        for (index, ranked) in published.iter().enumerate() {
            for leader in [of_part.entry(part(ranked)).or_insert(index), of_page.entry(ranked.page).or_insert(index)] {
                *leader = if ranked.rank > published[*leader].rank { index } else { *leader };
            }
        }
        for index in 0..published.len() {
            let ranked = &*published[index];
            let is_peer = ranked.rank + MARGIN >= published[of_part[&part(ranked)]].rank
                && (ranked.is_stated() || of_page[&ranked.page] == index);
            published[index].is_meaning = index == best || is_peer && ranked.is_strong(published[best]);
        }
    }
}

/// What it adds to the log-odds that the model finds a term explained, or only mentioned.
fn explanation_support(Definition { evidence, excerpt, .. }: &Definition) -> f32 {
    let Some(explanation) = evidence.explanation.filter(|_| evidence.role != BlockRole::Definition) else { return 0.0 };
    let even = if evidence.is_in_heading { EXPLAINED_TOPIC } else { EXPLAINED };
    let support = log_odds(explanation.score).clamp(-CERTAIN, CERTAIN) - even;
    // The model has read only one of the card's blocks.
    if excerpt.passages.len() > 1 { support.max(support / 2.0) } else { support }
}

/// The index of the first that has the highest rank.
pub(super) fn best_of<'a>(all: impl Iterator<Item = &'a Ranked<'a>>) -> Option<usize> {
    all.enumerate().min_by(|(_, one), (_, other)| other.rank.total_cmp(&one.rank)).map(|(index, _)| index)
}

fn reject_fields(all: &mut [&mut Ranked]) {
    let is_label = |ranked: &Ranked| ranked.definition.evidence.origin == Origin::List && !ranked.is_stated();
    let wordings = all.iter().filter(|ranked| is_label(ranked)).map(|ranked| &ranked.excerpt.text);
    if HashSet::<_>::from_iter(wordings).len() > MOST_LABELS {
        for ranked in all.iter_mut().filter(|ranked| is_label(ranked)) {
            ranked.rejection.get_or_insert(Rejection::Widespread);
        }
    }
}

/// Beside a definition of the term, its abbreviation only tells from where on that is known.
fn place_abbreviations(all: &mut [&mut Ranked]) {
    let place = |ranked: &Ranked| (ranked.page, ranked.definition.passage);
    let defining = all.iter().filter(|ranked| ranked.rejection.is_none() && !ranked.is_abbreviation());
    let defining = Vec::from_iter(defining.map(|ranked| place(ranked)));
    for ranked in all.iter_mut().filter(|ranked| ranked.is_abbreviation() && !defining.is_empty()) {
        ranked.rank = -TIER / 2.0;
        if defining.binary_search(&place(ranked)).is_ok() {
            ranked.rejection.get_or_insert(Rejection::Defined);
        }
    }
}

/// Applies the author's decisions to a term's definitions in one edition.
fn obey(all: &mut [&mut Ranked], decided: &Decided, is_approved: bool) {
    if decided.is_kept && all.iter().all(|ranked| ranked.rejection.is_some()) {
        best_of(all.iter().map(|ranked| &**ranked)).into_iter().for_each(|best| all[best].rejection = None);
    }
    let has_choice = all.iter().any(|ranked| ranked.definition.is_chosen);
    for ranked in all {
        let Definition { is_added, is_chosen, .. } = *ranked.definition;
        let verdicts = [
            (decided.is_dropped && !is_added, Rejection::Dropped),
            (has_choice && !is_chosen, Rejection::NotChosen),
            (!is_approved, Rejection::NotApproved),
        ];
        let verdict = verdicts.into_iter().find_map(|(applies, rejection)| applies.then_some(rejection));
        ranked.rejection = ranked.rejection.or(verdict);
    }
}
