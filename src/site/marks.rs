//! The markup that goes into a page. It is only ever inserted, and can be taken out again byte for byte.

use std::ops::Range;

use definienda_prose::glossary::Link;
use definienda_prose::read::html::{Node, PageText, Role, Roles, Tree};
use definienda_prose::symbols::{Formula, Notation, Symbol};
use html_escape::encode_double_quoted_attribute;

use super::own_files::{CARDS, WIDGET};
use super::page::Page;
use super::terms::Terms;
use super::urls;

const TERM: &str = "definienda-term";
const USE: &str = "definienda-use";
/// Gives an id to the author's own `<dfn>`.
const ANCHOR: &str = "definienda-anchor";
/// Stands before the formula that gives a symbol, with its id and its card.
const SYMBOL: &str = "definienda-symbol";
/// Goes around a formula that has no element for [`HOLDS`].
const FORMULA: &str = "definienda-formula";
/// The attribute with the ids of a formula's symbols.
const HOLDS: &str = "data-definienda-symbols";
pub const SCRIPT: &str = "definienda-cards";

struct Mark {
    around: Range<usize>,
    /// Empty for attributes that go into the page's own tag.
    name: &'static str,
    attributes: String,
}

/// `index` is the page's.
pub fn insert(prose: &PageText, page: &Page, index: usize, terms: &Terms, links: &[Link]) -> String {
    let (mut marks, is_ascii) = (Vec::new(), prose.tree.source.is_ascii());
    for (definition, id) in terms.on_page(index).filter(|(definition, _)| definition.id.is_none()) {
        let mut id = Some(format!("id=\"{}\" ", attribute(id, is_ascii)));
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

    marks.sort_by_key(|mark| mark.around.start);
    marks.extend(notation(prose, page, &marks, is_ascii));
    marks.insert(0, script(prose, page, &marks));
    marks.sort_by_key(|mark| (mark.around.start, mark.around.end));
    apply(&prose.tree.source, marks)
}

/// For a page that hydrates. Frameworks pass over what they don't know at the end of the head.
pub fn insert_widget(prose: &PageText, page: &Page) -> String {
    let attributes = format!("class=\"{SCRIPT}\" type=\"module\" src=\"{}?terms=terms.json\"", page.link_to(WIDGET));
    apply(&prose.tree.source, vec![Mark { attributes, ..script(prose, page, &[]) }])
}

fn apply(source: &str, marks: Vec<Mark>) -> String {
    let (mut marked, mut copied) = (String::new(), 0);
    for Mark { around, name, attributes } in marks {
        let (before, inside) = (&source[copied..around.start], &source[around.clone()]);
        match name {
            "" => marked.extend([before, " ", &attributes]),
            _ => marked.extend([before, "<", name, " ", &attributes, ">", inside, "</", name, ">"]),
        }
        copied = around.end;
    }
    marked + &source[copied..]
}

/// A page that is all ASCII may declare any encoding.
fn attribute(value: &str, is_ascii: bool) -> String {
    let escape = |sign: char| if is_ascii && !sign.is_ascii() { format!("&#{};", sign as u32) } else { sign.into() };
    encode_double_quoted_attribute(value).chars().map(escape).collect()
}

/// The marks of symbols and formulas. `others` are in order, and a formula inside one of them is left to that.
fn notation(prose: &PageText, page: &Page, others: &[Mark], is_ascii: bool) -> Vec<Mark> {
    let (Notation { symbols, formulas }, mut marks) = (&page.notation, Vec::new());
    let other = |around: &Range<usize>| {
        let next = others.get(others.partition_point(|mark| mark.around.end <= around.start));
        next.filter(|mark| mark.around.start < around.end)
    };
    for (index, Symbol { name, meaning, formula, .. }) in symbols.iter().enumerate() {
        let Formula { passage, range, .. } = &formulas[*formula];
        let Some(around) = prose.wrappable(*passage, range).into_iter().next() else { continue };
        let start = other(&around).map_or(around.start, |mark| mark.around.start.min(around.start));
        let (id, [name, meaning]) = (page.symbol_id(index), [name, meaning].map(|own| attribute(&own.html, is_ascii)));
        let attributes = format!("id=\"{id}\" class=\"{SYMBOL}\" data-name=\"{name}\" data-meaning=\"{meaning}\"");
        marks.push(Mark { around: start..start, name: "span", attributes });
    }
    for Formula { passage, range, symbols } in formulas.iter().filter(|formula| !formula.symbols.is_empty()) {
        let [around] = &prose.wrappable(*passage, range)[..] else { continue };
        if other(around).is_some() || prose.touches(*passage, range, Role::Interactive) {
            continue;
        }
        let ids = Vec::from_iter(symbols.iter().map(|&symbol| page.symbol_id(symbol))).join(" ");
        let attributes = format!("{HOLDS}=\"{ids}\"");
        // A script that sets formulas replaces `<math>` and `<script>`, and styles may ask where another element stands.
        let own = prose.passages[*passage].nodes_in(range).map(|node| &prose.tree[node]);
        match own.take(1).find(|node| node.is(Role::Formula) && !["math", "script"].contains(&&*node.name)) {
            Some(node) => marks.push(Mark { around: after_name(node)..after_name(node), name: "", attributes }),
            None if prose.is_arranged(*passage, range) => {}
            None => marks.push(Mark {
                around: around.clone(),
                name: "span",
                attributes: format!("class=\"{FORMULA}\" {attributes}"),
            }),
        }
    }
    marks
}

/// The end of the name in an element's start tag.
fn after_name(node: &Node) -> usize {
    node.outer.start + 1 + node.name.len()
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
    let position =
        others.iter().filter(|mark| !mark.name.is_empty()).map(|mark| mark.around.start).fold(position, usize::min);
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
    let is_own_script = |target: &String| target == CARDS || target == WIDGET;
    let is_ours = address.is_none_or(|address| urls::targets(page, &address).iter().any(is_own_script));
    is_ours.then(|| remove(&tree)).flatten().unwrap_or(source)
}

/// The source without the marks of an earlier run, if it has any.
pub fn remove(tree: &Tree) -> Option<String> {
    let ours = [("dfn", TERM), ("a", USE), ("span", ANCHOR), ("span", SYMBOL), ("span", FORMULA), ("script", SCRIPT)];
    let marks = tree.elements().map(|(_, node)| node).filter(|node| {
        ours.iter().any(|&(name, class)| node.name == name && node.attribute("class").is_some_and(|own| own == class))
    });
    let mut tags: Vec<_> =
        marks.flat_map(|node| [node.outer.start..node.inner.start, node.inner.end..node.outer.end]).collect();
    let start = format!(" {HOLDS}=\"");
    tags.extend(tree.elements().filter(|(_, node)| node.is(Role::Formula)).filter_map(|(_, node)| {
        let ids = tree.source.get(after_name(node)..node.inner.start)?.strip_prefix(&start)?;
        Some(after_name(node)..after_name(node) + start.len() + ids.find('"')? + 1)
    }));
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
