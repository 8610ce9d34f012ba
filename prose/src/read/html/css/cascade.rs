//! Which declarations win. One that hides counts where it always applies, and any other where a reader can make it apply.

use std::collections::HashMap;

use super::elements::{ElementId, Elements};
use super::matching::When;
use super::selector::Specificity;
use super::{Declaration, Effect, Property, StyleSheet, inline};
use crate::read::html::{NodeId, Tree};

/// What the cascade goes by: importance, being inline, layer, specificity and order.
type Rank = (bool, bool, usize, Specificity, usize);

/// The layer of the rules that are in none.
const UNLAYERED: usize = usize::MAX;

#[derive(Default)]
struct Winners(HashMap<(ElementId, Property), (Rank, Effect)>);

/// The winning effect of each property that hides or arranges an element.
pub fn effects(tree: &Tree, sheets: &[&StyleSheet]) -> Vec<(NodeId, Property, Effect)> {
    let elements = Elements::of(tree);
    let mut layers = HashMap::new();
    for (place, layer) in sheets.iter().flat_map(|sheet| &sheet.layers).enumerate() {
        layers.entry(layer).or_insert(place);
    }
    let (mut winners, mut among) = (Winners::default(), elements.all());
    for effect in [Effect::Hides, Effect::Arranges, Effect::Shows] {
        // Most rules show, and they matter only where another has done something else.
        if effect == Effect::Shows {
            among = Vec::from_iter(winners.0.keys().map(|&(id, _)| id));
            among.sort_unstable();
            among.dedup();
        }
        let has_effect = |declaration: &(usize, &Declaration)| declaration.1.effect == effect;
        let mut order = 0;
        for rule in sheets.iter().flat_map(|sheet| &sheet.rules) {
            let declarations = Vec::from_iter((order..).zip(&rule.declarations).filter(has_effect));
            order += rule.declarations.len();
            let layer = rule.layer.as_ref().map_or(UNLAYERED, |layer| layers[layer]);
            for selector in rule.selectors.iter().filter(|_| !declarations.is_empty()) {
                let shown = if selector.is_only_state() { When::AtFirst } else { When::Ever };
                let when = if effect == Effect::Hides { When::Always } else { shown };
                for id in elements.matching(selector, &among, when) {
                    for &(order, declaration) in &declarations {
                        winners.declare(id, declaration, false, layer, selector.specificity, order);
                    }
                }
            }
        }
        for &id in &among {
            let declarations = tree[elements.node(id)].attribute("style").map(|style| inline(&style));
            for (order, declaration) in declarations.iter().flatten().enumerate().filter(has_effect) {
                winners.declare(id, declaration, true, UNLAYERED, [0; 3], order);
            }
        }
    }
    let won = winners.0.into_iter().map(|((id, property), (_, effect))| (elements.node(id), property, effect));
    won.filter(|&(node, _, effect)| node != Tree::ROOT && effect != Effect::Shows).collect()
}

impl Winners {
    fn declare(
        &mut self,
        id: ElementId,
        &Declaration { property, effect, is_important }: &Declaration,
        is_inline: bool,
        layer: usize,
        specificity: Specificity,
        order: usize,
    ) {
        // Importance turns the order of layers around.
        let layer = if is_important { UNLAYERED - layer } else { layer };
        let rank = (is_important, is_inline, layer, specificity, order);
        let winner = self.0.entry((id, property)).or_insert((rank, effect));
        if rank > winner.0 {
            *winner = (rank, effect);
        }
    }
}
