//! Which of a page's text is in italics or bold, going by its elements, their classes and their `style` attributes.

use super::css;
use super::roles::Role;
use super::tree::Node;

/// Deeper emphasis looks no different, and each level takes a pass over the passage.
const DEPTH_LIMIT: u8 = 3;

/// The least `font-weight` that is bold.
const BOLD: f32 = 600.0;

/// How many elements around a text set it in italics, and how many in bold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Font {
    italic: u8,
    bold: u8,
}

impl Font {
    pub fn of_depth(depth: usize) -> Self {
        Self { italic: depth.min(DEPTH_LIMIT.into()) as u8, bold: 0 }
    }

    /// The font of an element's content, where `self` is its parent's.
    pub fn inside(self, node: &Node) -> Self {
        let by_role = |off, on| if node.is(off) { Some(false) } else { node.is(on).then_some(true) };
        let (mut italic, mut bold) = (by_role(Role::Upright, Role::Italic), by_role(Role::Medium, Role::Bold));
        for (property, value) in css::properties(&node.attribute("style").unwrap_or_default()) {
            let words = || value.split([' ', '!']);
            let is_italic = words().any(|word| ["italic", "oblique"].contains(&word));
            let is_bold = words().any(|word| word.starts_with("bold") || word.parse().is_ok_and(|at: f32| at >= BOLD));
            match property.as_str() {
                _ if value.starts_with("inherit") || value.contains("var(") => {}
                "font-style" => italic = Some(is_italic),
                "font-weight" => bold = Some(is_bold),
                "font" => (italic, bold) = (Some(is_italic), Some(is_bold)),
                _ => {}
            }
        }
        let nested = |depth: u8, is_on: Option<bool>| match is_on {
            Some(true) => DEPTH_LIMIT.min(depth + 1),
            Some(false) => 0,
            None => depth,
        };
        Self { italic: nested(self.italic, italic), bold: nested(self.bold, bold) }
    }

    pub fn depth(self) -> u8 {
        self.italic + self.bold
    }
}
