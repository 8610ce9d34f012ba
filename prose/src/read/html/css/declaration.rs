//! The ways in which CSS hides an element.

use super::syntax::Item;

/// How far off the screen an element must lie to count as hidden, in any unit.
const FAR: f32 = -999.0;

/// Declarations of one property override each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Property {
    Display,
    Visibility,
    ContentVisibility,
    Opacity,
    FontSize,
    Color,
    Clip,
    Offset,
    Size,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Hides,
    Shows,
    /// Shows each child in a box of its own, as flex and grid do.
    Arranges,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub property: Property,
    pub effect: Effect,
    pub is_important: bool,
}

pub(super) fn pairs(items: &[Item]) -> Vec<(String, String)> {
    let pairs = items.iter().filter(|(_, block)| block.is_none()).filter_map(|(text, _)| text.split_once(':'));
    pairs.map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_lowercase())).collect()
}

pub(super) fn read(items: &[Item]) -> Vec<Declaration> {
    let pairs = pairs(items);
    let has = |part: &str, word: &str| pairs.iter().any(|(name, value)| name.contains(part) && value.contains(word));
    // What fades or slides in is hidden only at first.
    let moves = has("animation", "") || has("transition", "");
    let (clips, is_painted) = (has("overflow", "hidden"), has("background-clip", "text"));

    let declaration = |(name, whole): &(String, String)| {
        let value = whole.split('!').next()?.split("/*").next()?.trim();
        let number = value.trim_end_matches(|sign: char| sign.is_alphabetic() || sign == '%').parse::<f32>().ok();
        let is_zero = number == Some(0.0);
        let (property, hides) = match name.as_str() {
            "display" => (Property::Display, value == "none"),
            "visibility" => (Property::Visibility, ["hidden", "collapse"].contains(&value)),
            "content-visibility" => (Property::ContentVisibility, value == "hidden"),
            "opacity" => (Property::Opacity, is_zero && !moves),
            "font-size" => (Property::FontSize, is_zero),
            "color" => (Property::Color, value == "transparent" && !is_painted && !moves),
            "clip" => (Property::Clip, value.starts_with("rect(") && is_speck(value)),
            "clip-path" => (Property::Clip, ["inset(50%)", "inset(100%)"].contains(&value) && !moves),
            "left" | "top" | "text-indent" => (Property::Offset, number.is_some_and(|offset| offset <= FAR)),
            "width" | "height" => (Property::Size, number.is_some() && is_speck(value) && clips && !moves),
            _ => return None,
        };
        let arranges = property == Property::Display && (value.ends_with("flex") || value.ends_with("grid"));
        let shown = if arranges { Effect::Arranges } else { Effect::Shows };
        let effect = if hides { Effect::Hides } else { shown };
        Some(Declaration { property, effect, is_important: whole.contains("important") })
    };
    let mut declarations = Vec::from_iter(pairs.iter().filter_map(declaration));
    // Several names share these properties, and any one of them hides.
    let is_shared = |one: &Declaration| matches!(one.property, Property::Clip | Property::Offset | Property::Size);
    declarations.sort_by_key(|one| is_shared(one) && one.effect == Effect::Hides);
    declarations
}

/// Whether no length in a value is more than a pixel.
fn is_speck(value: &str) -> bool {
    value.split(['(', ')', ',', ' ']).all(|length| ["rect", "", "0", "0px", "1px"].contains(&length))
}
