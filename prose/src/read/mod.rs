//! A reader for each format.

pub(crate) mod directives;
pub mod html;
pub mod includes;
pub mod latex;
pub(crate) mod markdown;
pub(crate) mod notebook;
pub mod pdf;
pub(crate) mod rst;
pub(crate) mod terminal;
pub(crate) mod titles;
