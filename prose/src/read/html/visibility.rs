//! Which elements a reader can neither see nor open.
//!
//! No script is run. A rule that hides counts only if it always applies, and one that shows counts if a reader can
//! make it apply, so tabs and tooltips of pure CSS are read. What scripts open is known by its controls.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::css::{self, Effect, Media, Property, StyleSheet};
use super::roles::Role;
use super::tree::{Node, NodeId, Tree};

/// What browsers hide, and the classes of Bootstrap, Tailwind and others, whose sheets are often on another host.
static CONVENTIONS: LazyLock<StyleSheet> = LazyLock::new(|| {
    let css = "[hidden]:not([hidden=until-found]), [popover], .sr-only, .visually-hidden, .screen-reader-text, \
        .is-hidden, .invisible, .d-none:not([class*=-block]):not([class*=-inline]):not([class*=-flex]), \
        .hidden:not([class*=':block']):not([class*=':inline']):not([class*=':flex']) { display: none !important }";
    StyleSheet::parse(css, Media::Always)
});

/// A `<style>`, or a `<link>` to a sheet.
pub enum Style {
    Own(StyleSheet),
    Linked { href: String, media: Media },
}

impl Tree {
    /// In the order in which they apply.
    pub fn styles(&self) -> impl Iterator<Item = Style> {
        let is_sheet = |rel: &str| rel.contains("stylesheet") && !rel.contains("alternate");
        let styles = self.elements().filter(|(_, node)| node.name == "style" || node.name == "link");
        styles.filter(|(_, node)| self[node.parent].name != "template").filter_map(move |(_, node)| {
            // A sheet that loads late starts as one for printing.
            let media = node.attribute("media").filter(|_| node.attribute("onload").is_none());
            let media = Media::of(&media.unwrap_or_default());
            if node.name == "style" {
                return Some(Style::Own(StyleSheet::parse(&self.source[node.inner.clone()], media)));
            }
            let href = node.attribute("href")?.into_owned();
            is_sheet(&node.attribute("rel")?.to_ascii_lowercase()).then_some(Style::Linked { href, media })
        })
    }

    /// For a page by itself, whose linked sheets are not at hand.
    pub(super) fn apply_own_styles(&mut self) {
        let own = |style| if let Style::Own(sheet) = style { Some(sheet) } else { None };
        let sheets = Vec::from_iter(self.styles().filter_map(own));
        self.apply_styles(sheets.iter());
    }

    /// Gives elements the roles `Hidden` and `Arranged`. `sheets` are the page's, in its order.
    pub fn apply_styles<'a>(&mut self, sheets: impl Iterator<Item = &'a StyleSheet>) {
        let openable = self.openable();
        for (id, property, effect) in css::effects(self, &Vec::from_iter(sheets.chain([&*CONVENTIONS]))) {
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
