//! What the review's script is told. pkg/src/review/data.ts explains the fields.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ptr;

use definienda_prose::glossary::{Action, Decision, Origin, Ranked, Rejection, Term, Usage};
use definienda_prose::read::html::Fragment;
use definienda_prose::terms as words;
use serde::Serialize;
use serde_json::json;

use super::notes::{Mention, Notes, Place, TermNotes, is_proposed};
use crate::error::{Error, Result};
use crate::site::config::{Config, Name};
use crate::site::quotes::{Choices, Fate};

pub struct Review<'a> {
    config: &'a Config,
    entries: Vec<Entry<'a>>,
    /// Each name in the config, with the id of its term.
    ids: Vec<(&'a str, &'a str)>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    id: &'a str,
    name: &'a str,
    html: String,
    links: usize,
    is_published: bool,
    is_proposed: bool,
    is_everyday: bool,
    decision: Decided<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    candidates: Vec<Candidate<'a>>,
}

/// The script compares decisions as text, so its own have their fields in this order.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Decided<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    into: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_local: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    origin: &'static str,
    score: f32,
    is_used: bool,
    choice: Choice<'a>,
    spelling: &'a str,
    text: &'a str,
    html: &'a str,
    before: &'a str,
    after: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source<'a>>,
}

#[derive(Default, Serialize)]
struct Choice<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<&'a str>,
}

#[derive(Serialize)]
struct Source<'a> {
    title: &'a str,
    url: &'a str,
}

impl<'a> Review<'a> {
    /// `names` has the name that each of the `decisions` is about, and `usage` is that of the published terms.
    pub fn new(
        notes: &'a Notes,
        usage: &[Usage],
        config: &'a Config,
        (names, decisions): (&[&'a Name], &[Decision]),
        choices: &'a Choices,
    ) -> Self {
        let aliases = HashMap::<_, _>::from_iter(config.aliases.iter().map(|(name, all)| (ptr::from_ref(name), all)));
        let kept = config.keep.iter().zip(&choices.fates);
        let fates = HashMap::<_, _>::from_iter(kept.map(|(kept, fate)| (ptr::from_ref(&kept.name), *fate)));
        let mut review = Self { config, entries: Vec::new(), ids: Vec::new() };
        for (index, (term, own)) in notes.terms.iter().enumerate() {
            let own_names = || term.decisions.iter().map(|&decision| ptr::from_ref(names[decision]));
            let is_proposed = is_proposed(term);
            let decision = decided(term, decisions);
            let fate = own_names().filter_map(|name| fates.get(&name)).max();
            let doubt = term.others.first().and_then(|best| best.rejection);
            let mut entries = vec![Entry {
                id: &term.key,
                name: &term.name.text,
                html: term.name.html.clone(),
                links: usage.get(index).map_or(own.links, |usage| usage.links),
                is_published: index < usage.len(),
                is_proposed,
                is_everyday: term.is_everyday,
                change: match fate.filter(|_| decision.verdict == Some("keep")) {
                    Some(Fate::Reworded) => Some("reworded"),
                    Some(Fate::Gone) => Some("gone"),
                    _ => None,
                },
                doubt: doubt.filter(|_| !is_proposed && decision.verdict.is_none()).map(|doubt| doubt.to_string()),
                decision,
                candidates: Vec::new(),
            }];
            review.ids.extend(term.decisions.iter().map(|&decision| (&*names[decision].written, &*term.key)));

            // An alias is listed as a term of its own, so that it can be separated again.
            let (mut seen, mut members) = (HashSet::from([&*term.key]), Vec::new());
            let own_aliases = own_names().filter_map(|name| aliases.get(&name).copied()).flatten();
            for alias in own_aliases.filter(|alias| seen.insert(&alias.key)) {
                review.ids.push((&alias.written, &alias.key));
                members.push(alias);
                entries.push(Entry {
                    id: &alias.key,
                    name: &alias.text,
                    html: config.typesetter.text(&alias.text).html,
                    decision: Decided { verdict: Some("merge"), into: Some(&term.key), is_local: None },
                    ..Entry::default()
                });
            }
            for candidate in candidates(term, own, notes, choices) {
                let key = words::key(candidate.spelling);
                let member = members.iter().position(|alias| alias.matches(&key) && !words::is_same(&key, &term.key));
                entries[member.map_or(0, |member| member + 1)].candidates.push(candidate);
            }
            review.entries.extend(entries);
        }
        // Of those with as many links, the least sure is the likeliest to be wrong, and the surest the best to add.
        let score = |entry: &Entry| entry.candidates.first().map_or(0.0, |best| best.score);
        let order = |entry: &Entry| if entry.is_proposed { score(entry) } else { 2.0 - score(entry) };
        review.entries.sort_by(|one, other| order(one).total_cmp(&order(other)));
        review.entries.sort_by_key(|entry| Reverse(entry.links));
        review
    }

    /// How many terms wait for a decision.
    pub fn new_terms(&self) -> usize {
        let is_new = |entry: &&Entry| entry.change.is_some() || entry.is_proposed && entry.decision.verdict.is_none();
        self.entries.iter().filter(is_new).count()
    }

    pub(super) fn json(&self, id: &str, root: &str, path: &str) -> Result<String> {
        #[derive(Serialize)]
        struct Data<'a> {
            id: &'a str,
            root: &'a str,
            config: serde_json::Value,
            terms: &'a [Entry<'a>],
        }
        let settings: toml::Table = toml::from_str(&self.config.text).map_err(Error::input)?;
        let config = json!({ "path": path, "text": self.config.text, "settings": settings, "ids": self.ids });
        serde_json::to_string(&Data { id, root, config, terms: &self.entries }).map_err(Error::input)
    }
}

fn decided<'a>(term: &Term, decisions: &[Decision]) -> Decided<'a> {
    let actions = || term.decisions.iter().map(|&index| &decisions[index].action);
    let is_added = term.definitions.iter().chain(&term.others).any(|ranked| ranked.definition.is_added);
    let verdict = if !is_added && actions().any(|action| matches!(action, Action::Drop)) {
        Some("drop")
    } else {
        (is_added || actions().any(|action| matches!(action, Action::Keep))).then_some("keep")
    };
    let is_set = actions().any(|action| matches!(action, Action::LinkEverywhere(_)));
    Decided { verdict, into: None, is_local: is_set.then_some(term.is_everyday) }
}

/// Those in use, then the others from the best down, and then the mentions. Each wording comes once.
fn candidates<'a>(term: &'a Term, own: &'a TermNotes, notes: &'a Notes, choices: &'a Choices) -> Vec<Candidate<'a>> {
    let on_page = |place: &'a Place, spelling, excerpt: &'a Fragment| {
        let (page, [before, after]) = (&notes.pages[place.page], &place.context);
        Candidate {
            origin: "mention",
            score: 0.0,
            is_used: false,
            choice: Choice { page: Some(&page.entry.name), quote: Some(&place.quote), definition: None },
            spelling,
            text: &excerpt.text,
            html: &excerpt.html,
            before,
            after,
            source: Some(Source { title: &page.title, url: &place.url }),
        }
    };
    let found = |ranked: &'a Ranked| {
        let (definition, shown) = (ranked.definition, ranked.excerpt);
        let (spelling, score, is_used) = (&*definition.name.text, ranked.score, ranked.is_meaning);
        let Some(page) = ranked.page else {
            let (text, html, before, after) = (&*shown.text, &*shown.html, "", "");
            let choice = Choice { definition: Some(text), ..Choice::default() };
            return Candidate {
                origin: "config",
                score,
                is_used,
                choice,
                spelling,
                text,
                html,
                before,
                after,
                source: None,
            };
        };
        let (passage, start) = (definition.passage, definition.range.start);
        let original = choices.originals.get(&(page, passage, start)).unwrap_or(&definition.excerpt.fragment);
        let mut candidate = on_page(&notes.places[page][&(passage, start)], spelling, original);
        candidate.choice.definition = (shown.text != original.text).then_some(&shown.text);
        let (origin, score) = match definition.evidence.origin {
            _ if definition.is_added => ("config", score),
            Origin::Config => ("mention", score),
            Origin::Abbreviation => ("abbreviation", score),
            origin if origin.is_authored() => ("author", score),
            // The ranking gives 1 to whatever is chosen.
            _ if definition.is_chosen => ("model", definition.evidence.score),
            _ => ("model", score),
        };
        Candidate { origin, score, is_used, ..candidate }
    };
    let mut ranked = Vec::from_iter(term.definitions.iter().chain(&term.others));
    ranked.sort_by(|one, other| other.rank.total_cmp(&one.rank));
    ranked.sort_by_key(|ranked| (!ranked.is_meaning, !matches!(ranked.rejection, None | Some(Rejection::NotApproved))));
    let mention = |mention: &'a Mention| on_page(&mention.place, &mention.spelling, &mention.excerpt);
    let mut all =
        Vec::from_iter(ranked.into_iter().map(found).chain(own.emphasized.iter().chain(&own.plain).map(mention)));
    let (mut texts, mut quotes) = (HashSet::new(), HashSet::new());
    all.retain(|one| texts.insert(one.text) & one.choice.quote.is_none_or(|quote| quotes.insert(quote)));
    all
}
