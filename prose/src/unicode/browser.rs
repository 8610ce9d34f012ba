//! Regular expressions, by JavaScript.

use std::ops::Range;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::utf16::Offsets;

#[wasm_bindgen(inline_js = r"
const patterns = [];
export const compile = (source) => patterns.push(new RegExp(source, 'gu')) - 1;
export const test = (pattern, text) => text.search(patterns[pattern]) >= 0;
export const edges = (pattern, text) =>
  Uint32Array.from([...text.matchAll(patterns[pattern])].flatMap(({ 0: found, index }) => [index, index + found.length]));
")]
extern "C" {
    fn compile(source: &str) -> u32;
    fn test(pattern: u32, text: &str) -> bool;
    /// The start and the end of each match, in UTF-16 units.
    fn edges(pattern: u32, text: &str) -> Vec<u32>;
}

pub struct Pattern(u32);

impl Pattern {
    pub const BACKTRACKS: bool = true;

    pub fn new(pattern: &str) -> Self {
        Self(compile(&crate::word_rules::for_javascript(pattern)))
    }

    pub fn is_match(&self, text: &str) -> bool {
        test(self.0, text)
    }

    pub fn find_iter(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let (edges, offsets) = (edges(self.0, text), Offsets::new(text));
        (0..edges.len()).step_by(2).filter_map(move |at| offsets.bytes([edges[at] as usize, edges[at + 1] as usize]))
    }
}
