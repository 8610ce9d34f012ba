//! What a title such as "Definition 2" says of the text that it stands over, in any format.

use crate::document::{Block, BlockRole};
use crate::slices::leading;

/// Parts of the word for a definition in several languages, without the first syllable and its accent.
const DEFINITION_STEMS: &[&str] = &["finition", "finici", "finiz", "finiç", "finitie", "finicj", "пределени"];
const EXAMPLE_STEMS: &[&str] = &[
    "example",
    "exempl",
    "ejemplo",
    "esempi",
    "beispiel",
    "пример",
    "exerci",
    "exercí",
    "ejercicio",
    "eserciz",
    "aufgabe",
    "übung",
    "problem",
    "solution",
    "lösung",
];

const PROOF_WORDS: &[&str] = &["proof", "proofs", "pf", "preuve", "démonstration", "beweis", "доказательство"];

/// The role that a word such as "Definition" or "Exercises" gives to what it is the title of.
pub(crate) fn role_of_title(title: &str) -> Option<BlockRole> {
    let title = title.to_lowercase();
    let roles = [(DEFINITION_STEMS, BlockRole::Definition), (EXAMPLE_STEMS, BlockRole::Example)];
    let role = roles.into_iter().find(|(stems, _)| stems.iter().any(|stem| title.contains(stem)));
    role.map(|(_, role)| role).or(PROOF_WORDS.contains(&&*title).then_some(BlockRole::Proof))
}

pub(crate) fn role_of_first_word(text: &str) -> Option<BlockRole> {
    role_of_title(leading(text.trim_start_matches(|sign: char| !sign.is_alphanumeric()), char::is_alphabetic))
}

/// Gives a paragraph the role of its run-in title, which is set apart, unlike the first word of a sentence.
pub(crate) fn apply_run_in(block: &mut Block) {
    if block.role == BlockRole::Paragraph && block.emphasis.iter().any(|range| range.start == 0) {
        block.role = role_of_first_word(&block.prose.text).unwrap_or_default();
    }
}
