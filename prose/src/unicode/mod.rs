//! Regular expressions and normal forms.
//!
//! Their code and tables would be most of prose.wasm, and every browser has them, so there they are the browser's own.

#[cfg(feature = "browser")]
mod browser;
#[cfg(not(feature = "browser"))]
mod native;

#[cfg(feature = "browser")]
pub use browser::*;
#[cfg(not(feature = "browser"))]
pub use native::*;
