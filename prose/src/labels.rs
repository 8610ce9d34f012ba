//! The labels of what a model finds for a glossary.

/// A term, where it is defined.
pub const TERM: &str = "TERM";

/// A formula that is given a meaning, a meaning that follows its formula, and one that comes before it.
pub const SYMBOL_LABELS: [&str; 3] = ["SYMBOL", "MEANING", "APPOSITION"];

/// For a term that its own sentence explains, that needs the sentence before, and that needs the next.
pub const EXPLAINED_LABELS: [&str; 3] = ["EXPLAINED", "EXPLAINED_BEFORE", "EXPLAINED_AFTER"];

/// For a term that is only mentioned, and for words that are none.
pub const UNEXPLAINED_LABELS: [&str; 2] = ["MENTIONED", "NO_TERM"];
