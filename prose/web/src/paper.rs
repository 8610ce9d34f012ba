//! A document in the reader page: a PDF that comes a page at a time, or any other source.

use std::ops::Range;

use definienda_prose::document::{Document, Syntax};
use definienda_prose::glossary::{self, Entry};
use definienda_prose::read::html::Typesetter;
use definienda_prose::read::pdf::{Glyph, Layout, Pages, Positions, Rectangle, check_size};
use definienda_prose::tagging::{Blocks, Span, Tagger};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::article::Article;
use crate::json::{index, items, parse, string, without_nulls};
use crate::model::Model;

/// A glyph is its code point, its font, its matrix and its advance.
const NUMBERS_PER_GLYPH: usize = 9;

#[wasm_bindgen]
pub struct Paper {
    pages: Pages,
    document: Document,
    view: View,
    settings: String,
    model: Model,
    found: Vec<Vec<Span>>,
    typesetter: Typesetter,
}

enum View {
    Pdf(Positions),
    Article(Article),
}

#[wasm_bindgen]
impl Paper {
    /// `from` is a file's extension. A PDF has no text yet, and `size` has its bytes and its pages.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, from: &str, size: &str, settings: &str) -> Result<Self, String> {
        let size = parse(size);
        let (document, view) = if from == "pdf" {
            check_size(index(&size[0]), index(&size[1])).map_err(|error| error.to_string())?;
            (Document::plain("", None), View::Pdf(Positions::default()))
        } else {
            let syntax = Syntax::from_name(from).unwrap_or_default();
            let document = Document::read(text, syntax).map_err(|error| error.to_string())?;
            let article = Article::of(&document);
            (document, View::Article(article))
        };
        let (found, model, settings) =
            (vec![Vec::new(); document.blocks.len()], Model::new(settings), settings.to_owned());
        Ok(Self { pages: Pages::default(), document, view, settings, model, found, typesetter: Typesetter::default() })
    }

    /// `page` has its number and the names of its fonts.
    #[wasm_bindgen(js_name = addPage)]
    pub fn add_page(&mut self, page: &str, numbers: &[f32]) -> Result<String, String> {
        let page = parse(page);
        let glyphs = numbers.as_chunks::<NUMBERS_PER_GLYPH>().0.iter().map(|&[code, font, matrix @ .., advance]| {
            let character = char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            Glyph { character, font: font as usize, matrix, advance }
        });
        let fonts = Vec::from_iter(items(&page[1]).iter().map(string));
        self.pages.add(index(&page[0]), &fonts, &Vec::from_iter(glyphs)).map_err(|error| error.to_string())?;
        Ok("null".into())
    }

    /// From now on the document is the pages with these numbers, or with `null`, all. Gives [`Document::blank_pages`].
    #[wasm_bindgen(js_name = layOut)]
    pub fn lay_out(&mut self, numbers: &str) -> Result<String, String> {
        let numbers = parse(numbers);
        self.model = Model::new(&self.settings);
        let Layout { document, positions } = if numbers.is_null() {
            self.pages.check_text().map_err(|error| error.to_string())?;
            self.pages.layout()
        } else {
            // A few pages don't show their author's habits, and most authors do emphasize their terms.
            self.model.is_trusted = Some(true);
            self.pages.layout_of(|number| items(&numbers).iter().any(|own| index(own) == number))
        };
        self.found = vec![Vec::new(); document.blocks.len()];
        (self.document, self.view) = (document, View::Pdf(positions));
        Ok(json!(self.document.blank_pages()).to_string())
    }

    /// The paragraphs to show, of a document that has no pages.
    pub fn article(&self) -> String {
        match &self.view {
            View::Article(article) => article.json(&self.document, &self.typesetter).to_string(),
            View::Pdf(_) => "[]".into(),
        }
    }

    /// An input's `node` is its page or its paragraph. One without can't define a term, and need not be read.
    pub fn ask(&mut self) -> String {
        let Self { document, view, model, .. } = self;
        let node_of = |block: usize| match &*view {
            _ if !document.may_define(block) => None,
            View::Pdf(_) => document.page_at(document.blocks[block].start()),
            View::Article(article) => Some(article.first_of(block)),
        };
        model.ask(&Blocks::of_document(document), node_of)
    }

    /// A long block's spans may come in several answers, in order.
    pub fn learn(&mut self, answers: &str) -> String {
        for (block, spans) in self.model.learn(answers) {
            self.found[block].extend(self.model.for_glossary(spans));
        }
        "[]".into()
    }

    /// The entries, as far as the document has been read. www/reader/entries.ts has their type.
    pub fn glossary(&self) -> String {
        let entries = glossary::entries(&self.document, &self.found, self.model.min_score);
        let ranges = entries.iter().flat_map(|entry| [&entry.place, &entry.extent].into_iter().chain(&entry.uses));
        let ranges = ranges.map(|(_, range)| range.clone());
        let mut places = match &self.view {
            View::Pdf(positions) => ranges.map(|range| rectangles(positions, &range)).collect(),
            View::Article(article) => article.places(&self.document, ranges),
        }
        .into_iter();
        let entry = |Entry { kind, term, meaning, abbreviation, definition, score, uses, .. }: &Entry| {
            let [name_html, meaning_html] = [term, meaning].map(|text| self.typesetter.text(text).html);
            let [place, extent] = [places.next(), places.next()];
            let entry = json!({
                "kind": kind.name(), "term": term, "meaning": meaning, "abbreviation": abbreviation,
                "definition": definition, "score": score, "termHtml": name_html, "meaningHtml": meaning_html,
                "place": place, "extent": extent, "uses": Value::from_iter(places.by_ref().take(uses.len())),
            });
            without_nulls(entry)
        };
        Value::from_iter(entries.iter().map(entry)).to_string()
    }
}

fn rectangles(positions: &Positions, range: &Range<usize>) -> Value {
    let row = |Rectangle { page, column, left, top, right, bottom }| {
        let [left, top, right, bottom] = [left, top, right, bottom].map(|at| (f64::from(at) * 10.0).round() / 10.0);
        json!([page, left, top, right, bottom, column])
    };
    positions.rectangles(range).into_iter().map(row).collect()
}
