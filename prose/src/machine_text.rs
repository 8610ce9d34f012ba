//! Text that a program reads, and that a tag put into it would spoil.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::read::html::{Inset, NodeId, Role, TextBlock, Tree, formula};
use crate::word_rules;

static IN_PROSE: LazyLock<Regex> = LazyLock::new(|| word_rules::compile(&word_rules::machine_text(false)));

/// The addresses, names of files and the like in a passage.
pub struct MachineText(Vec<Range<usize>>);

impl MachineText {
    pub fn of(passage: &TextBlock) -> Self {
        Self::in_text(&passage.text, &passage.insets)
    }

    pub fn in_text(text: &str, insets: &[Inset]) -> Self {
        // A formula's TeX is full of such signs.
        let mut text = text.to_owned();
        insets.iter().for_each(|inset| text.replace_range(inset.range.clone(), &"$".repeat(inset.range.len())));
        Self(IN_PROSE.find_iter(&text).map(|found| found.range()).collect())
    }

    /// Whether a phrase starts or ends inside one. A term such as "Node.js" may hold one whole.
    pub fn is_cut_by(&self, phrase: &Range<usize>) -> bool {
        [phrase.start, phrase.end].into_iter().any(|edge| {
            let next = self.0.get(self.0.partition_point(|range| range.end <= edge));
            next.is_some_and(|range| range.start < edge)
        })
    }
}

impl Tree {
    /// Whether an element that no convention names looks like a script's input: a custom element, or a `div` with
    /// an attribute, that holds only text, with the signs of source code and no full stop at its end.
    pub(super) fn is_script_input(&self, id: NodeId) -> bool {
        let node = &self[id];
        let is_hook = node.name.contains('-') || node.name == "div" && node.attribute_names().next().is_some();
        if !is_hook || node.is(Role::DefinitionBox) || !self.children(id).all(|child| self[child].is_text()) {
            return false;
        }
        let mut text = self.text(id);
        for formula in Vec::from_iter(formula::in_text(&text, 0..text.len())) {
            text.replace_range(formula.range.clone(), &"x".repeat(formula.range.len()));
        }
        let has_sentence = text.trim_end().ends_with(['.', '?', '!']);
        !has_sentence && ["->", "=>", "{", "@start", ";\n", "()"].iter().any(|sign| text.contains(sign))
    }
}
