//! What a caller knows of a LaTeX source that the source does not say.

use super::macros::Macros;

#[derive(Default)]
pub struct Settings {
    /// Is read before the source's own.
    pub preamble: String,
    /// Those of the files around this one. The source's own take their place.
    pub macros: Macros,
    /// The commands that mark a term, without their backslashes.
    pub term_commands: Vec<String>,
    /// The environments that are definitions, beside those that say so.
    pub definition_environments: Vec<String>,
}
