//! The markup that goes into a page. It is only ever inserted, and can be taken out again byte for byte.

use std::ops::Range;

use definienda_prose::glossary::Link;
use definienda_prose::read::html::{PageText, Roles, Tree};
use html_escape::encode_double_quoted_attribute;

use super::own_files::CARDS;
use super::page::Page;
use super::terms::Terms;
use super::urls;

const TERM: &str = "definienda-term";
const USE: &str = "definienda-use";
/// Gives an id to the author's own `<dfn>`.
const ANCHOR: &str = "definienda-anchor";
pub const SCRIPT: &str = "definienda-cards";

struct Mark {
    around: Range<usize>,
    name: &'static str,
    attributes: String,
}

/// `index` is the page's.
pub fn insert(prose: &PageText, page: &Page, index: usize, terms: &Terms, links: &[Link]) -> String {
    let (mut marks, is_ascii) = (Vec::new(), prose.tree.source.is_ascii());
    for (definition, id) in terms.on_page(index).filter(|(definition, _)| definition.id.is_none()) {
        // A page that is all ASCII may declare any encoding.
        let escape =
            |sign: char| if is_ascii && !sign.is_ascii() { format!("&#{};", sign as u32) } else { sign.into() };
        let id: String = encode_double_quoted_attribute(id).chars().map(escape).collect();
        let mut id = Some(format!("id=\"{id}\" "));
        let mut attributes = |class| format!("{}class=\"{class}\"", id.take().unwrap_or_default());
        if let Some(node) = definition.node {
            let start = prose.tree[node].inner.start;
            marks.push(Mark { around: start..start, name: "span", attributes: attributes(ANCHOR) });
        } else {
            let ranges = prose.wrappable(definition.passage, &definition.range).into_iter();
            marks.extend(ranges.map(|around| Mark { around, name: "dfn", attributes: attributes(TERM) }));
        }
    }
    for link in links.iter().filter(|link| link.is_marked) {
        let Some(definition) = link.definition else { continue };
        let attributes = format!("class=\"{USE}\" href=\"{}\"", page.link_to(&terms.list[link.term].urls[definition]));
        let ranges = prose.wrappable(link.passage, &link.range).into_iter();
        marks.extend(ranges.map(|around| Mark { around, name: "a", attributes: attributes.clone() }));
    }

    marks.insert(0, script(prose, page, &marks));
    marks.sort_by_key(|mark| (mark.around.start, mark.around.end));
    let (source, mut marked, mut copied) = (&prose.tree.source, String::new(), 0);
    for Mark { around, name, attributes } in marks {
        let (before, inside) = (&source[copied..around.start], &source[around.clone()]);
        marked.extend([before, "<", name, " ", &attributes, ">", inside, "</", name, ">"]);
        copied = around.end;
    }
    marked + &source[copied..]
}

/// Every page has it, because some themes keep the first page's scripts as the reader moves on.
/// It comes before the other marks, so it can't fall inside one.
fn script(prose: &PageText, page: &Page, others: &[Mark]) -> Mark {
    let tree = &prose.tree;
    let head = tree.first(|node| node.name == "head").filter(|&head| tree[head].after < prose.passages[0].nodes().end);
    let title = || tree.first(|node| node.name == "title" && node.has_end_tag());
    let title = || title().filter(|&title| title < prose.passages[0].nodes().start && tree.lineage(title).count() <= 2);
    let position = head.map(|head| tree[head].inner.end).or_else(|| Some(tree[title()?].outer.end));
    let position = position.unwrap_or_else(|| prose.start());
    let position = others.iter().map(|mark| mark.around.start).fold(position, usize::min);
    let is_xml = tree.first(|node| node.name == "html" && node.attribute("xmlns").is_some()).is_some();
    let defer = if is_xml { "defer=\"defer\"" } else { "defer" };
    let attributes = format!("class=\"{SCRIPT}\" {defer} src=\"{}\"", page.link_to(CARDS));
    Mark { around: position..position, name: "script", attributes }
}

/// A page without the marks of earlier runs on this site. Those of a site inside it, with cards of its own, stay.
pub fn without_ours(source: String, page: &str, roles: &Roles) -> String {
    let Some(Ok(tree)) = source.contains("definienda-").then(|| Tree::parse(source.clone(), roles)) else {
        return source;
    };
    let script = tree.first(|node| node.attribute("class").is_some_and(|class| class == SCRIPT));
    let address = script.and_then(|id| tree[id].attribute("src"));
    let is_ours = address.is_none_or(|address| urls::targets(page, &address).iter().any(|target| target == CARDS));
    is_ours.then(|| remove(&tree)).flatten().unwrap_or(source)
}

/// The source without the marks of an earlier run, if it has any.
pub fn remove(tree: &Tree) -> Option<String> {
    let ours = [("dfn", TERM), ("a", USE), ("span", ANCHOR), ("script", SCRIPT)];
    let marks = tree.elements().map(|(_, node)| node).filter(|node| {
        ours.iter().any(|&(name, class)| node.name == name && node.attribute("class").is_some_and(|own| own == class))
    });
    let mut tags: Vec<_> =
        marks.flat_map(|node| [node.outer.start..node.inner.start, node.inner.end..node.outer.end]).collect();
    if tags.is_empty() {
        return None;
    }
    tags.sort_by_key(|tag| (tag.start, tag.end));
    let (mut original, mut copied) = (String::with_capacity(tree.source.len()), 0);
    for tag in tags {
        original += &tree.source[copied..tag.start];
        copied = tag.end;
    }
    Some(original + &tree.source[copied..])
}
