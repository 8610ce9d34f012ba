//! How widely each word is used in a document, and how much is emphasized.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::read::html::PageText;
use crate::slices::bare_words;
use crate::terms;

/// Fewer pages or sections than this tell nothing.
const ENOUGH: u32 = 8;

#[derive(Default)]
pub struct Spread {
    /// By the word's hash, which takes a fraction of its room.
    words: HashMap<u64, [Count; 2]>,
    /// The hashes of the phrases in italics or bold.
    emphasized: HashSet<u64>,
    pages: u32,
    sections: u32,
}

/// The pages or sections that have a word.
#[derive(Clone, Copy, Default)]
struct Count {
    total: u32,
    last: u32,
}

impl Spread {
    pub fn add(&mut self, page: &PageText) {
        self.pages += 1;
        for block in page.passages.iter().filter(|block| block.may_define()) {
            let phrases = block.emphasis().into_iter().filter(|range| range.len() < block.text.trim().len());
            self.emphasized.extend(phrases.map(|range| hash(&block.text[range].to_lowercase())));
        }
        let mut lower_case = String::new();
        for section in page.passages.chunk_by(|one, next| one.section == next.section) {
            self.sections += 1;
            let texts = section.iter().filter(|block| block.may_define()).map(|block| &block.text);
            for word in texts.flat_map(|text| bare_words(text)) {
                lower_case.clear();
                lower_case.extend(word.chars().flat_map(char::to_lowercase));
                let counts = self.words.entry(hash(&lower_case)).or_default();
                for (count, current) in counts.iter_mut().zip([self.pages, self.sections]) {
                    *count = Count { total: count.total + u32::from(count.last != current), last: current };
                }
            }
        }
    }

    /// How many different phrases are emphasized.
    pub(super) fn emphasized(&self) -> usize {
        self.emphasized.len()
    }

    /// The share of pages that use a term of one word, or of sections if there are few pages.
    pub(super) fn of(&self, key: &str) -> f32 {
        let totals = [self.pages, self.sections];
        let Some(unit) = totals.iter().position(|&total| total >= ENOUGH) else { return 0.0 };
        let key = key.to_lowercase();
        let forms = [terms::plurals(&key), terms::singulars(&key), vec![key]].concat();
        let counts = forms.iter().filter_map(|form| self.words.get(&hash(form)));
        counts.map(|counts| counts[unit].total).max().unwrap_or(0) as f32 / totals[unit] as f32
    }
}

fn hash(word: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(word)
}
