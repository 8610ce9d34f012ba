//! A reader for each format.

pub(crate) mod directives;
pub mod html;
pub mod latex;
pub mod markdown;
pub mod notebook;
pub mod rst;
