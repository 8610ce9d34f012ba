//! What a theorem-like box holds, going by its name or title. Pages made from LaTeX have the same titles.

use crate::document::BlockRole;

/// What authors call an environment, when its declaration is not at hand.
const DEFINITION_NAMES: &[&str] = &["def", "defi", "defin", "definition", "definitions", "defn", "defns", "dfn"];
const EXAMPLE_NAMES: &[&str] =
    &["eg", "ex", "exa", "exam", "exer", "exo", "exmp", "expl", "prob", "sol", "soln", "xca"];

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

/// The role that a word such as "Definition" or "Exercises" gives to what it is the title of.
pub(crate) fn role_of_title(title: &str) -> Option<BlockRole> {
    let title = title.to_lowercase();
    let roles = [(DEFINITION_STEMS, BlockRole::Definition), (EXAMPLE_STEMS, BlockRole::Example)];
    roles.into_iter().find(|(stems, _)| stems.iter().any(|stem| title.contains(stem))).map(|(_, role)| role)
}

/// `declared` is a theorem's title, or the code that begins another environment.
pub(super) fn role_of_environment(name: &str, declared: &str) -> Option<BlockRole> {
    let name = name.trim_end_matches('*').to_lowercase();
    // A declaration may choose amsthm's style `definition` for something else.
    let declared = declared.to_lowercase().replace("style{definition}", "");
    let is_named =
        |names: &[&str]| names.iter().any(|known| name == *known || declared.contains(&format!("\\begin{{{known}}}")));
    let titled = [role_of_title(&name), role_of_title(&declared)];
    if is_named(DEFINITION_NAMES) || titled.contains(&Some(BlockRole::Definition)) {
        Some(BlockRole::Definition)
    } else {
        (is_named(EXAMPLE_NAMES) || titled.contains(&Some(BlockRole::Example))).then_some(BlockRole::Example)
    }
}
