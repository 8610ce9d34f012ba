//! What a reader is shown of a term.

mod excerpt;

pub use excerpt::Excerpt;
