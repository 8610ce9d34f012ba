//! `terms.json`, which the cards and the widget read.

use definienda_prose::glossary::Usage;
use serde_json::json;

use super::page::Page;
use super::terms::Terms;

const VERSION: u32 = 1;

pub fn json(pages: &[Page], terms: &Terms, usage: &[Usage]) -> String {
    let entries = terms.glossary.terms.iter().zip(&terms.list).zip(usage).map(|((term, addresses), usage)| {
        let mut entry = term.json(usage);
        entry["id"] = json!(addresses.id);
        for (index, (ranked, url)) in term.definitions.iter().zip(&addresses.urls).enumerate() {
            let (definition, page) = (&mut entry["definitions"][index], ranked.page.map(|page| &pages[page]));
            definition["url"] = json!(url);
            definition["title"] = json!(page.map_or("Glossary", |page| &page.title));
            if let Some(html) = page.and_then(|page| page.title_html.as_ref()) {
                definition["titleHtml"] = json!(html);
            }
        }
        entry.to_string()
    });
    let urls = json!(Vec::from_iter(pages.iter().map(|page| &page.url)));
    let chains = json!(Vec::from_iter(pages.iter().map(|page| page.chain)));
    // One term at a time, since a tree of all would take many times the room of its text.
    let entries = Vec::from_iter(entries).join(",");
    format!(r#"{{"version":{VERSION},"pages":{urls},"chains":{chains},"terms":[{entries}]}}"#)
}

/// The same with `symbols`: the JSON of each page that has any, by the page's index. Marked pages carry their own.
pub fn with_symbols(json: &str, symbols: &[(usize, String)]) -> String {
    let pages = Vec::from_iter(symbols.iter().map(|(page, notation)| format!("\"{page}\":{notation}"))).join(",");
    format!(r#"{},"symbols":{{{pages}}}}}"#, json.strip_suffix('}').expect("it is an object"))
}

/// A page on file:// may load a script, but not fetch. It is ASCII, since a script is read in its page's encoding.
pub fn script(json: &str) -> String {
    let mut script = String::from("self.definiendaTerms=");
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => script.push(byte.into()),
            _ => script += &format!("\\u{unit:04x}"),
        }
    }
    script + ";"
}
