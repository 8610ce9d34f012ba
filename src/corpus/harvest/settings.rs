//! What counts as a mark of a term, and how much is kept.

use crate::corpus::Options;

#[derive(Default)]
pub struct Settings {
    pub reading: Options,
    /// LaTeX commands that mark a term wherever they stand, without their backslashes.
    pub macros: Vec<String>,
    /// LaTeX environments that are definitions, beside those that say so.
    pub environments: Vec<String>,
    /// The most passages without a term, for each with one.
    pub negatives: f64,
}
