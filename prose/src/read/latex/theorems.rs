//! What a theorem-like box holds, going by its name or title.

use crate::document::BlockRole;
use crate::read::titles::role_of_title;

/// What authors call an environment, when its declaration is not at hand.
const DEFINITION_NAMES: &[&str] = &["def", "defi", "defin", "definition", "definitions", "defn", "defns", "dfn"];
const EXAMPLE_NAMES: &[&str] =
    &["eg", "ex", "exa", "exam", "exer", "exo", "exmp", "expl", "prob", "sol", "soln", "xca"];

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
    } else if is_named(&["proof"]) || titled.contains(&Some(BlockRole::Proof)) {
        Some(BlockRole::Proof)
    } else {
        (is_named(EXAMPLE_NAMES) || titled.contains(&Some(BlockRole::Example))).then_some(BlockRole::Example)
    }
}
