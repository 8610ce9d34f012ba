//! A page whose text lies on its side, or on its head, is read as if it had been turned upright.

use super::Glyph;

/// Quarter turns about the page's corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn(u8);

impl Turn {
    /// The one after which most glyphs run from left to right.
    pub fn for_glyphs(glyphs: &[Glyph]) -> Self {
        let runs_right = |turn: Self, Glyph { matrix: [a, b, ..], .. }: &Glyph| {
            let [x, y] = turn.point([*a, *b]);
            x > y.abs()
        };
        let turns = (0..4).rev().map(Self);
        turns.max_by_key(|&turn| glyphs.iter().filter(|glyph| runs_right(turn, glyph)).count()).unwrap_or_default()
    }

    pub fn back(self) -> Self {
        Self((4 - self.0) % 4)
    }

    pub fn point(self, point: [f32; 2]) -> [f32; 2] {
        (0..self.0).fold(point, |[x, y], _| [y, -x])
    }

    pub fn glyph(self, glyph: Glyph) -> Glyph {
        let [a, b, c, d, e, f] = glyph.matrix;
        let [[a, b], [c, d], [e, f]] = [[a, b], [c, d], [e, f]].map(|pair| self.point(pair));
        Glyph { matrix: [a, b, c, d, e, f], ..glyph }
    }
}
