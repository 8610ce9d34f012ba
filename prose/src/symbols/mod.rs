//! The symbols of one page: where each is given a meaning, and the formulas that hold it while it has that.
//!
//! The model tells where a meaning is given. The rules here only withhold one, since a wrong meaning is worse than none.

mod json;
mod keys;
mod pairing;
mod scope;
mod tex;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::document::BlockRole;
use crate::read::html::{Fragment, InsetKind, PageText, TextBlock, Typesetter};
use crate::slices::{bare_words, range_of, words};
use crate::tagging::Findings;
use crate::terms;
use pairing::{Given, is_indefinite};

/// A symbol that scores less is left out, whatever the threshold for terms.
const LEAST_SCORE: f32 = 0.3;
/// A longer meaning is none, in bytes.
const MEANING_LIMIT: usize = 300;
/// The most symbols on one formula's card.
const MOST_SHOWN: usize = 12;
/// After one of these a symbol is something new, even if the text does not say what.
const INTRODUCERS: &[&str] = &["let", "fix", "pick", "all", "any", "each", "every", "some", "exist", "exists"];

#[derive(Default)]
pub struct Notation {
    /// In the page's order.
    pub symbols: Vec<Symbol>,
    /// Those that give or hold a symbol, in the page's order.
    pub formulas: Vec<Formula>,
}

pub struct Symbol {
    pub name: Fragment,
    pub meaning: Fragment,
    /// The index of the formula that it is given in.
    pub formula: usize,
    pub score: f32,
}

pub struct Formula {
    pub passage: usize,
    pub range: Range<usize>,
    /// The indices of the symbols that it holds, but for those that it gives.
    pub symbols: Vec<usize>,
}

/// The index of a passage, and a byte of it.
type Place = (usize, usize);

impl PageText {
    /// `found` has what the model found in each passage.
    pub fn notation(&self, found: &[Findings], min_score: f32, typesetter: &Typesetter) -> Notation {
        let mut given = Vec::new();
        for (passage, (block, found)) in self.passages.iter().zip(found).enumerate() {
            let own = pairing::pair(block, &found.notation).into_iter().filter(|_| block.may_define());
            let own = own.filter(|own| own.score >= min_score.max(LEAST_SCORE));
            given.extend(own.map(|own| (self.start_of_meaning(passage, &own), passage, own)));
        }
        if given.is_empty() {
            return Notation::default();
        }
        given.sort_by_key(|&(from, ..)| from);
        let is_bare =
            |(_, passage, own): &&(Place, usize, Given)| self.passages[*passage].insets_in(&own.formula).is_empty();
        let bare =
            given.iter().filter(is_bare).map(|(_, passage, own)| &self.passages[*passage].text[own.formula.clone()]);
        let bare = HashSet::from_iter(bare);
        let mut giving = vec![Vec::new(); self.passages.len()];
        given.iter().for_each(|(_, passage, own)| giving[*passage].push(own.formula.clone()));

        let mut reader = Reader::new(self, typesetter);
        let mut given = given.iter().peekable();
        for (passage, block) in self.passages.iter().enumerate() {
            let others = formulas(block, &bare).into_iter().map(|range| (range, false));
            let mut ranges = Vec::from_iter(giving[passage].drain(..).map(|range| (range, true)).chain(others));
            ranges.sort_by_key(|(range, _)| range.start);
            ranges.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
            for (range, is_giving) in ranges {
                while let Some((_, at, own)) = given.next_if(|(from, ..)| *from <= (passage, range.start)) {
                    reader.give(*at, own);
                }
                if !is_giving {
                    reader.forget_if_new(passage, &range);
                }
                reader.resolve(passage, range);
            }
        }
        reader.notation
    }

    /// That of its sentence, since "where" explains the formula before it. That formula may be a block of its own.
    fn start_of_meaning(&self, passage: usize, given: &Given) -> Place {
        let sentences = self.passages[passage].sentences();
        let start = sentences.around(&given.formula).start;
        let before = passage.checked_sub(1).filter(|_| start == 0 && sentences.continues());
        let display = before.and_then(|before| {
            let last = self.passages[before].insets.last().filter(|_| self.passages[before].ends_in_display())?;
            Some((before, last.range.start))
        });
        display.unwrap_or((passage, start))
    }

    fn tex_at(&self, passage: usize, range: &Range<usize>) -> Cow<'_, str> {
        let block = &self.passages[passage];
        block.insets_in(range).first().map_or(block.text[range.clone()].into(), |formula| self.tex(formula))
    }
}

/// A block's formulas, and the words that are spelt as a symbol without delimiters was.
fn formulas(block: &TextBlock, bare: &HashSet<&str>) -> Vec<Range<usize>> {
    if matches!(block.role, BlockRole::Heading | BlockRole::Links | BlockRole::Bibliography) {
        return Vec::new();
    }
    let formulas = block.insets.iter().filter(|inset| inset.kind != InsetKind::Code).map(|inset| inset.range.clone());
    let words = words(if bare.is_empty() { "" } else { &block.text });
    let words = words.filter(|word| bare.contains(word) && !["a", "A", "I"].contains(word));
    let words = words.map(|word| range_of(word, &block.text)).filter(|word| block.insets_in(word).is_empty());
    formulas.chain(words).collect()
}

/// Goes through a page in order.
struct Reader<'a> {
    page: &'a PageText,
    typesetter: &'a Typesetter,
    /// See [`scope::ends`].
    ends: Vec<usize>,
    /// For each key, the latest last: a symbol or none, and the passage at which that ends.
    meanings: HashMap<String, Vec<(Option<usize>, usize)>>,
    /// The symbols of formulas that lie ahead.
    waiting: HashMap<Place, Vec<usize>>,
    notation: Notation,
}

impl<'a> Reader<'a> {
    fn new(page: &'a PageText, typesetter: &'a Typesetter) -> Self {
        let (meanings, waiting, notation) = Default::default();
        Self { page, typesetter, ends: scope::ends(&page.passages), meanings, waiting, notation }
    }

    fn give(&mut self, passage: usize, given: &Given) {
        let tex = self.page.tex_at(passage, &given.formula);
        let declared = keys::declared(&tex);
        let is_respective = declared.len() == given.meanings.len();
        let text = &self.page.passages[passage].text;
        let fits_all = declared.len() == 1 || is_respective || !is_indefinite(&text[given.meanings[0].clone()]);
        for (index, symbol) in declared.into_iter().enumerate() {
            let range = &given.meanings[if is_respective { index } else { 0 }];
            let meaning = self.page.phrase(passage, range, self.typesetter);
            let earlier = self.meaning_of(&symbol.keys[0], passage).map(|index| &self.notation.symbols[index].meaning);
            if earlier.is_some_and(|earlier| is_reminder(&meaning.text, &earlier.text, given.is_apposition)) {
                continue;
            }
            let is_fit = fits_all && range.len() <= MEANING_LIMIT && self.page.passages[passage].has_words_in(range);
            let index = is_fit.then_some(self.notation.symbols.len());
            self.bind(symbol.keys, index, passage);
            if let Some(index) = index {
                let name = self.typesetter.text(&format!(r"\({}\)", symbol.tex));
                let name = Fragment { text: format!("${}$", symbol.tex), ..name };
                self.notation.symbols.push(Symbol { name, meaning, formula: 0, score: given.score });
                self.waiting.entry((passage, given.formula.start)).or_default().push(index);
            }
        }
    }

    fn forget_if_new(&mut self, passage: usize, range: &Range<usize>) {
        let before = self.page.passages[passage].text[..range.start].trim_end();
        let word = before[before.trim_end_matches(char::is_alphabetic).len()..].to_lowercase();
        let tex = self.page.tex_at(passage, range);
        if INTRODUCERS.contains(&&*word) && !keys::is_assignment(&tex) {
            keys::declared(&tex).into_iter().for_each(|symbol| self.bind(symbol.keys, None, passage));
        }
    }

    fn resolve(&mut self, passage: usize, range: Range<usize>) {
        let own = self.waiting.remove(&(passage, range.start)).unwrap_or_default();
        let mut symbols = keys::held(&self.page.tex_at(passage, &range), &mut |key| self.meaning_of(key, passage));
        symbols.retain(|symbol| !own.contains(symbol));
        symbols.truncate(MOST_SHOWN);
        own.iter().for_each(|&symbol| self.notation.symbols[symbol].formula = self.notation.formulas.len());
        if !own.is_empty() || !symbols.is_empty() {
            self.notation.formulas.push(Formula { passage, range, symbols });
        }
    }

    fn bind(&mut self, keys: Vec<String>, symbol: Option<usize>, passage: usize) {
        keys.into_iter().for_each(|key| self.meanings.entry(key).or_default().push((symbol, self.ends[passage])));
    }

    fn meaning_of(&mut self, key: &str, passage: usize) -> Option<usize> {
        let all = self.meanings.get_mut(key)?;
        while all.pop_if(|(_, end)| *end <= passage).is_some() {}
        all.last()?.0
    }
}

/// Whether a meaning says nothing new, as "the matrix" does after "the adjacency matrix of the graph".
fn is_reminder(meaning: &str, earlier: &str, is_apposition: bool) -> bool {
    let (meaning, earlier) = (meaning.to_lowercase(), earlier.to_lowercase());
    let is_repeated = |word: &str| word == "the" || bare_words(&earlier).any(|own| terms::is_same(own, word));
    meaning == earlier || is_apposition && !is_indefinite(&meaning) && bare_words(&meaning).all(is_repeated)
}
