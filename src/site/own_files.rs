//! The files that are added to a site, from its root.

pub const GLOSSARY: &str = "definienda/glossary.html";
pub const GLOSSARY_STYLE: &str = "definienda/glossary.css";
pub const GLOSSARY_SCRIPT: &str = "definienda/glossary.js";
pub const CATALOG: &str = "definienda/terms.json";
pub const CATALOG_SCRIPT: &str = "definienda/terms.js";
pub const CARDS: &str = "definienda/cards.js";
pub const RECORD: &str = "definienda/written.txt";
/// `definienda-copy` adds this one.
pub const WIDGET: &str = "definienda/widget.js";
