//! A reader for each format.

pub mod html;
pub mod latex;
pub mod markdown;
