//! The glyphs that a page draws. hayro parses the file and its fonts, and this follows the text operators of
//! ISO 32000-1, section 9. hayro's own interpreter would not tell a font's name, which is what says that it is italic.

use std::sync::Arc;

use definienda_prose::read::pdf::Glyph;
use hayro_cmap::BfString;
use hayro_font::hayro_syntax::content::TypedIter;
use hayro_font::hayro_syntax::content::ops::TypedInstruction as Operator;
use hayro_font::hayro_syntax::object::{Array, Dict, Name, Number, Object, Stream};
use hayro_font::hayro_syntax::page::{Page, Resources};
use hayro_font::kurbo::{Affine, Rect};
use hayro_font::{CMapResolverFn, Font, FontCache, FontGlyph, FontQuery, FontResolverFn, UNITS_PER_EM};

/// A form may draw itself.
const MOST_DEPTH: usize = 16;
/// Forms that draw each other many times can go on for ever. A page with a detailed map has a million operators.
const MOST_OPERATORS: usize = 20_000_000;
/// Every page may draw the same.
const MOST_OPERATORS_IN_ALL: usize = 10 * MOST_OPERATORS;
/// What unpacking a stream counts as: so many operators, and one for every so many bytes.
const OPERATORS_PER_STREAM: usize = 100;
const BYTES_PER_OPERATOR: usize = 20;

pub struct Reader<'a> {
    cache: FontCache<'a>,
    font_resolver: FontResolverFn,
    cmap_resolver: CMapResolverFn,
    operators: usize,
}

#[derive(Default)]
pub struct Drawing {
    pub fonts: Vec<String>,
    pub glyphs: Vec<Glyph>,
    bounds: Rect,
    operators: usize,
}

#[derive(Clone, Default)]
struct State<'a> {
    transform: Affine,
    /// With its index among the page's.
    font: Option<(Font<'a>, usize)>,
    size: f64,
    character_spacing: f64,
    word_spacing: f64,
    scaling: f64,
    leading: f64,
    rise: f64,
    text_matrix: Affine,
    line_matrix: Affine,
}

impl<'a> Reader<'a> {
    pub fn new() -> Self {
        let font_resolver: FontResolverFn = Arc::new(|query| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(font) => Some(font.pick_standard_font().get_font_data()),
        });
        Self {
            cache: FontCache::new(),
            font_resolver,
            cmap_resolver: Arc::new(hayro_cmap::load_embedded),
            operators: 0,
        }
    }

    /// An error is the cause, for a user.
    pub fn read(&mut self, page: &Page<'a>) -> Result<Drawing, &'static str> {
        let streams = match page.raw().get::<Object>("Contents") {
            Some(Object::Array(parts)) => Vec::from_iter(parts.iter::<Object>().map(Object::into_stream)),
            None if !page.raw().contains_key("Contents") => Vec::new(),
            other => vec![other.and_then(Object::into_stream)],
        };
        let mut content = Vec::new();
        for stream in streams {
            let part = stream.and_then(|stream| stream.decoded_data().ok());
            content
                .extend(part.ok_or("the PDF is broken: this page's content is missing or can't be unpacked")?.iter());
            content.push(b' ');
        }
        let (width, height) = page.render_dimensions();
        let mut drawing = Drawing { bounds: Rect::new(0.0, 0.0, width.into(), height.into()), ..Drawing::default() };
        let state = State {
            transform: Affine::new(page.initial_transform(true).as_coeffs()),
            scaling: 1.0,
            ..State::default()
        };
        self.run(&content, page.resources(), state, 0, &mut drawing);
        self.operators += drawing.operators;
        let is_endless = drawing.operators > MOST_OPERATORS || self.operators > MOST_OPERATORS_IN_ALL;
        if is_endless { Err("the PDF draws more than the limit, as if without end") } else { Ok(drawing) }
    }

    fn run(
        &self,
        content: &[u8],
        resources: &Resources<'a>,
        mut state: State<'a>,
        depth: usize,
        drawing: &mut Drawing,
    ) {
        drawing.operators += OPERATORS_PER_STREAM + content.len() / BYTES_PER_OPERATOR;
        let (mut operators, mut saved) = (TypedIter::new(content), Vec::new());
        let matrix = |numbers: [Number; 6]| Affine::new(numbers.map(|number| number.as_f64()));
        while let Some(operator) = operators.next().filter(|_| drawing.operators <= MOST_OPERATORS) {
            drawing.operators += 1;
            match operator {
                Operator::SaveState(_) => saved.push(state.clone()),
                Operator::RestoreState(_) => state = saved.pop().unwrap_or(state),
                Operator::Transform(m) => state.transform *= matrix([m.0, m.1, m.2, m.3, m.4, m.5]),
                Operator::BeginText(_) => state.start_line(Affine::IDENTITY),
                Operator::SetTextMatrix(m) => state.start_line(matrix([m.0, m.1, m.2, m.3, m.4, m.5])),
                Operator::NextLine(to) => state.move_line(to.0.as_f64(), to.1.as_f64()),
                Operator::NextLineAndSetLeading(to) => {
                    state.leading = -to.1.as_f64();
                    state.move_line(to.0.as_f64(), to.1.as_f64());
                }
                Operator::NextLineUsingLeading(_) => state.move_line(0.0, -state.leading),
                Operator::CharacterSpacing(value) => state.character_spacing = value.0.as_f64(),
                Operator::WordSpacing(value) => state.word_spacing = value.0.as_f64(),
                Operator::HorizontalScaling(value) => state.scaling = value.0.as_f64() / 100.0,
                Operator::TextLeading(value) => state.leading = value.0.as_f64(),
                Operator::TextRise(value) => state.rise = value.0.as_f64(),
                Operator::TextFont(font) => {
                    state.size = font.1.as_f64();
                    state.font = resources.get_font(font.0).and_then(|dictionary| self.font(&dictionary, drawing));
                }
                Operator::ShowText(text) => state.show(text.0.as_bytes(), drawing),
                Operator::NextLineAndShowText(text) => {
                    state.move_line(0.0, -state.leading);
                    state.show(text.0.as_bytes(), drawing);
                }
                Operator::ShowTextWithParameters(text) => {
                    (state.word_spacing, state.character_spacing) = (text.0.as_f64(), text.1.as_f64());
                    state.move_line(0.0, -state.leading);
                    state.show(text.2.as_bytes(), drawing);
                }
                Operator::ShowTexts(texts) => state.show_spaced(texts.0, drawing),
                Operator::XObject(name) if depth < MOST_DEPTH => {
                    let form = resources.get_x_object(name.0);
                    form.into_iter()
                        .for_each(|form| self.run_form(&form, resources, state.clone(), depth + 1, drawing));
                }
                _ => {}
            }
        }
    }

    /// A figure that can't be unpacked takes nothing from the prose.
    fn run_form(
        &self,
        form: &Stream<'a>,
        outer: &Resources<'a>,
        mut state: State<'a>,
        depth: usize,
        drawing: &mut Drawing,
    ) {
        let dictionary = form.dict();
        if dictionary.get::<Name>("Subtype").as_deref() == Some(b"Form")
            && let Ok(content) = form.decoded_data()
        {
            state.transform *= dictionary.get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
            let own = dictionary.get::<Dict>("Resources").map(Resources::new);
            self.run(&content, own.as_ref().unwrap_or(outer), state, depth, drawing);
        }
    }

    fn font(&self, dictionary: &Dict<'a>, drawing: &mut Drawing) -> Option<(Font<'a>, usize)> {
        let font = self.cache.font(dictionary, &self.font_resolver, &self.cmap_resolver)?;
        let described = || dictionary.get::<Dict>("FontDescriptor")?.get::<Name>("FontName");
        let name = dictionary.get::<Name>("BaseFont").or_else(described);
        let name = name.map_or(String::new(), |name| String::from_utf8_lossy(&name).into_owned());
        let index = drawing.fonts.iter().position(|own| *own == name).unwrap_or_else(|| {
            drawing.fonts.push(name);
            drawing.fonts.len() - 1
        });
        Some((font, index))
    }
}

impl State<'_> {
    fn start_line(&mut self, matrix: Affine) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.start_line(self.line_matrix * Affine::translate((x, y)));
    }

    fn advance(&mut self, distance: f64) {
        self.text_matrix *= Affine::translate((distance * self.scaling, 0.0));
    }

    fn show_spaced(&mut self, parts: &Array, drawing: &mut Drawing) {
        for part in parts.iter::<Object>() {
            match part {
                Object::String(text) => self.show(text.as_bytes(), drawing),
                Object::Number(kern) => self.advance(-kern.as_f64() / 1000.0 * self.size),
                _ => {}
            }
        }
    }

    fn show(&mut self, bytes: &[u8], drawing: &mut Drawing) {
        let Some((font, index)) = self.font.clone() else { return };
        let mut at = 0;
        while at < bytes.len() {
            let code = font.read_code(bytes, at);
            at += usize::from(code.len.max(1));
            let text = match font.glyph(font.map_code(code), code) {
                FontGlyph::Outline(glyph) => glyph.as_unicode(),
                FontGlyph::Type3(glyph) => glyph.as_unicode(),
            };
            let characters = match text {
                Some(BfString::Char(character)) => vec![character],
                Some(BfString::String(ligature)) => ligature.chars().collect(),
                // The code of a simple font is mostly its character, and that of any other is arbitrary.
                None => vec![u8::try_from(code.value).ok().filter(|_| code.len == 1).map_or('\u{fffd}', char::from)],
            };
            let advance = font.code_advance(code).x / f64::from(UNITS_PER_EM) / characters.len().max(1) as f64;
            for character in characters {
                let own = Affine::new([self.size * self.scaling, 0.0, 0.0, self.size, 0.0, self.rise]);
                let matrix = self.transform * self.text_matrix * own;
                // What lies outside the page is not shown.
                if drawing.bounds.contains(matrix.translation().to_point()) {
                    let [matrix @ .., advance] = numbers(matrix, advance);
                    drawing.glyphs.push(Glyph { character, font: index, matrix, advance });
                }
                self.advance(advance * self.size);
            }
            let is_space = code.len == 1 && code.value == 32;
            self.advance(self.character_spacing + if is_space { self.word_spacing } else { 0.0 });
        }
    }
}

/// JSON has no infinity.
fn numbers(matrix: Affine, advance: f64) -> [f32; 7] {
    let [a, b, c, d, e, f] = matrix.as_coeffs();
    [a, b, c, d, e, f, advance].map(|number| Some(number as f32).filter(|number| number.is_finite()).unwrap_or(0.0))
}
