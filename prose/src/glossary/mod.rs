//! What a reader is shown of a term.

mod excerpt;
mod outline;
mod uses;

pub use excerpt::Excerpt;
pub use outline::{DefinedTerm, Outline, Sentence};
pub use uses::{Matcher, Use};
