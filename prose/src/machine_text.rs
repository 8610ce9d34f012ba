//! Text that a program reads, and that a tag put into it would spoil.

use std::ops::Range;
use std::sync::LazyLock;

use crate::read::html::{Inset, TextBlock};
use crate::unicode::Pattern;
use crate::word_rules;

static IN_PROSE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(&word_rules::machine_text(Pattern::BACKTRACKS)));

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
        Self(IN_PROSE.find_iter(&text).collect())
    }

    pub fn covers(&self, phrase: &Range<usize>) -> bool {
        self.0.contains(phrase)
    }

    /// Whether a phrase starts or ends inside one. A term such as "Node.js" may hold one whole.
    pub fn is_cut_by(&self, phrase: &Range<usize>) -> bool {
        [phrase.start, phrase.end].into_iter().any(|edge| {
            let next = self.0.get(self.0.partition_point(|range| range.end <= edge));
            next.is_some_and(|range| range.start < edge)
        })
    }
}
