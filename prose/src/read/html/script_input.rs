//! Elements whose text a script reads, though no convention names them.

use super::formula;
use super::roles::Role;
use super::tree::{NodeId, Tree};
use crate::word_rules::CODE_SIGNS;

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
        !has_sentence && CODE_SIGNS.iter().any(|sign| text.contains(sign))
    }
}
