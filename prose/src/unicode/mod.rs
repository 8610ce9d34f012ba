//! Regular expressions and normal forms.
//!
//! Their code and tables would be most of prose.wasm, and every browser has them, so there they are the browser's own.

#[cfg(feature = "browser")]
mod browser;
mod forms;
#[cfg(not(feature = "browser"))]
mod native;

#[cfg(feature = "browser")]
pub use browser::Pattern;
pub use forms::{nfc, nfkc, nfkd};
#[cfg(not(feature = "browser"))]
pub use native::Pattern;
