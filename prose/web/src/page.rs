//! The page that the widget is on.

use std::collections::HashMap;

use definienda_prose::glossary::{Glossary, Usage};
use definienda_prose::labels::TERM;
use definienda_prose::read::html::{Mirror, MirroredNode, Role, Typesetter};
use definienda_prose::tagging::{Blocks, Findings, Tagger};
use definienda_prose::terms::slug;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::json::{index, items, parse, string};
use crate::model::Model;

/// What the widget calls the roles that it sees for itself.
const OBSERVED: &[(&str, Role)] = &[
    ("root", Role::Main),
    ("excluded", Role::Excluded),
    ("block", Role::Block),
    ("formula", Role::Formula),
    ("display", Role::DisplayFormula),
    ("italic", Role::Italic),
    ("upright", Role::Upright),
    ("bold", Role::Bold),
    ("medium", Role::Medium),
];

/// Those whose matches a [`Page`] is to be told.
#[wasm_bindgen]
pub fn selectors() -> String {
    Value::from_iter(Mirror::conventions().map(|(_, selector)| selector)).to_string()
}

#[wasm_bindgen]
pub struct Page {
    mirror: Mirror,
    model: Model,
    found: Vec<Findings>,
}

#[wasm_bindgen]
impl Page {
    /// `nodes` has a line for each. `matches` has the indices of the nodes for each of [`selectors`].
    #[wasm_bindgen(constructor)]
    pub fn new(nodes: &str, matches: &str, language: &str, settings: &str) -> Self {
        let mut nodes = Vec::from_iter(nodes.lines().map(|line| node(&parse(line))));
        for ((role, _), matched) in Mirror::conventions().zip(items(&parse(matches))) {
            items(matched).iter().for_each(|node| nodes[index(node)].roles.push(role));
        }
        let mirror = Mirror::new(nodes, language);
        Self { found: vec![Findings::default(); mirror.page.passages.len()], mirror, model: Model::new(settings) }
    }

    pub fn ask(&mut self) -> String {
        let Self { mirror, model, .. } = self;
        let node_of = |passage: usize| Some(mirror.locate(passage, &mirror.page.passages[passage].whole())?[0][0]);
        model.ask(&Blocks::of_page(&mirror.page), node_of)
    }

    /// Gives the places of the terms, before the glossary has chosen among them.
    pub fn learn(&mut self, answers: &str) -> String {
        let mut places = Vec::new();
        for (passage, spans) in self.model.learn(answers) {
            let spans = self.model.for_glossary(spans);
            let likely = spans.iter().filter(|span| span.label == TERM && span.score >= self.model.min_score);
            places.extend(likely.filter_map(|span| self.mirror.locate(passage, &span.range)));
            self.found[passage].add(spans);
        }
        json!(places).to_string()
    }

    /// Its terms as terms.json has them, but that each definition has an anchor and a place for its address.
    pub fn glossary(&self) -> String {
        let page = &self.mirror.page;
        let definitions = page.definitions(&self.found, &[], &Typesetter::without_tex());
        let (glossary, links) = Glossary::of_page(page, &definitions, self.model.min_score);
        let mut usage = Usage::of(&glossary);
        glossary.count(0, &links, &mut usage);
        let mut terms = Vec::from_iter(glossary.terms.iter().zip(&usage).map(|(term, usage)| term.json(usage)));
        let mut counts = HashMap::<String, usize>::new();
        for (order, &(term, position)) in glossary.on_page(0).iter().enumerate() {
            let (json, term) = (&mut terms[term]["definitions"][position], &glossary.terms[term]);
            let ranked = &term.definitions[position];
            let slug = slug(&term.name.text);
            let count = *counts.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(1);
            json["anchor"] = json!(if count == 1 { format!("term-{slug}") } else { format!("term-{slug}-{count}") });
            json["place"] = json!(self.mirror.locate(ranked.definition.passage, &ranked.definition.range));
            json["order"] = json!(order);
            json["rank"] = json!(ranked.rank);
            json["outrankedAbove"] = json!(ranked.outranked_above());
        }
        Value::from(terms).to_string()
    }

    /// Its symbols as terms.json has a page's, and each formula's place.
    pub fn notation(&self) -> String {
        let page = &self.mirror.page;
        let notation = page.notation(&self.found, self.model.min_score, &Typesetter::without_tex());
        let mut json = notation.json(page);
        for (index, formula) in notation.formulas.iter().enumerate() {
            json["formulas"][index]["place"] = json!(self.mirror.locate(formula.passage, &formula.range));
        }
        json.to_string()
    }
}

fn node(node: &Value) -> MirroredNode {
    let is_observed = |name: &str| items(&node["roles"]).iter().any(|role| role == name);
    MirroredNode {
        depth: index(&node["depth"]),
        name: string(&node["name"]),
        attributes: items(&node["attributes"]).iter().map(|pair| (string(&pair[0]), string(&pair[1]))).collect(),
        roles: OBSERVED.iter().filter(|(name, _)| is_observed(name)).map(|&(_, role)| role).collect(),
        text: string(&node["text"]),
    }
}
