//! Which elements a reader can neither see nor open.
//!
//! No script is run. A rule that hides counts only if it always applies, and one that shows counts if a reader can
//! make it apply, so tabs and tooltips of pure CSS are read. What scripts open is known by its controls.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::css::{self, Declaration, Effect, Media, Property, Rule, StyleSheet};
use super::roles::Role;
use super::tree::{Node, NodeId, Tree};

/// What browsers hide, and the classes of Bootstrap, Tailwind and others, whose sheets are often on another host.
static CONVENTIONS: LazyLock<StyleSheet> = LazyLock::new(|| {
    let css = "[hidden]:not([hidden=until-found]), [popover], .sr-only, .visually-hidden, .screen-reader-text, \
        .is-hidden, .invisible, .d-none:not([class*=-block]):not([class*=-inline]):not([class*=-flex]), \
        .hidden:not([class*=':block']):not([class*=':inline']):not([class*=':flex']) { display: none !important }";
    StyleSheet::parse(css, Media::Always)
});

/// What the cascade goes by: importance, being inline, specificity and order.
type Rank = (bool, bool, [u16; 3], usize);

impl Tree {
    /// Gives elements the roles `Hidden` and `Arranged`. `sheets` are the page's, in its order.
    pub fn apply_styles<'a>(&mut self, sheets: impl Iterator<Item = &'a StyleSheet>) {
        let rules = self.relevant(sheets.chain([&*CONVENTIONS]).flat_map(|sheet| &sheet.rules));
        let mut winners = HashMap::<(NodeId, Property), (Rank, Effect)>::new();
        let mut declare = |id, declarations: &[Declaration], is_inline, specificity, order| {
            for &Declaration { property, effect, is_important } in declarations {
                let rank = (is_important, is_inline, specificity, order);
                let winner = winners.entry((id, property)).or_insert((rank, effect));
                if rank >= winner.0 {
                    *winner = (rank, effect);
                }
            }
        };
        self.each_match(rules.iter().map(|rule| &rule.subject.selector), |id, order| {
            declare(id, &rules[order].declarations, false, rules[order].subject.specificity, order);
        });
        for (id, style) in self.elements().filter_map(|(id, node)| Some((id, node.attribute("style")?))) {
            declare(id, &css::inline(&style), true, [0; 3], 0);
        }

        let openable = self.openable();
        for ((id, property), (_, effect)) in winners {
            // A page is hidden only while it loads, and a script may hold the formula that is shown in its place.
            let is_exempt = openable.contains(&id) || ["html", "body", "script"].contains(&&*self[id].name);
            // Blocks inside may have a size and a colour of their own.
            let is_inherited = matches!(property, Property::FontSize | Property::Color);
            let is_undone = || is_inherited && self.children(id).any(|child| self[child].is(Role::Block));
            match effect {
                Effect::Hides if !is_exempt && !is_undone() => self.assign(id, Role::Hidden),
                Effect::Arranges => self.assign(id, Role::Arranged),
                _ => {}
            }
        }
    }

    /// A theme has thousands of rules, of which few can match and matter on one page.
    fn relevant<'a>(&self, rules: impl Iterator<Item = &'a Rule>) -> Vec<&'a Rule> {
        let values = self.elements().flat_map(|(_, node)| [node.attribute("class"), node.attribute("id")]);
        let values = Vec::from_iter(values.flatten());
        let names: HashSet<&str> = values.iter().flat_map(|value| value.split_ascii_whitespace()).collect();
        let mut rules =
            Vec::from_iter(rules.filter(|rule| rule.subject.names.iter().all(|name| names.contains(&**name))));
        let declarations = rules.iter().flat_map(|rule| &rule.declarations);
        let contested: HashSet<Property> =
            declarations.filter(|one| one.effect != Effect::Shows).map(|one| one.property).collect();
        rules.retain(|rule| rule.declarations.iter().any(|one| contested.contains(&one.property)));
        rules
    }

    /// Panels, and what a control names or stands before.
    fn openable(&self) -> HashSet<NodeId> {
        let named: HashSet<String> = self.elements().flat_map(|(_, node)| controlled_ids(node)).collect();
        let is_named = |node: &Node| node.attribute("id").is_some_and(|id| named.contains(&*id));
        let panels = self.elements().filter(|(_, node)| node.is(Role::Panel) || is_named(node)).map(|(id, _)| id);
        let toggles = self.elements().filter(|(_, node)| node.is(Role::Toggle));
        let toggled = toggles.filter_map(|(id, node)| {
            let control = if self[node.parent].is(Role::Heading) { node.parent } else { id };
            self.later_siblings(control).find(|&sibling| !self[sibling].is_text())
        });
        panels.chain(toggled).collect()
    }
}

fn controlled_ids(node: &Node) -> Vec<String> {
    let is_control = node.is(Role::Toggle);
    let names_ids = |name: &&str| match *name {
        "aria-controls" | "commandfor" | "onclick" => true,
        "href" => is_control,
        name => name.ends_with("target") && name != "target",
    };
    let values = node.attribute_names().filter(names_ids).filter_map(|name| node.attribute(name));
    let ids = |value: &str| Vec::from_iter(value.split([' ', '#', ',', '\'', '"']).map(String::from));
    values.flat_map(|value| ids(&value)).filter(|id| !id.is_empty()).collect()
}
