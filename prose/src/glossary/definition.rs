//! A place that may define a term, and what speaks for it.

use std::ops::Range;

use super::excerpt::Excerpt;
use crate::document::BlockRole;
use crate::read::html::{Fragment, NodeId};
use crate::tagging::{Explanation, Sentence};

#[derive(Clone, Default)]
pub struct Definition {
    pub name: Fragment,
    pub key: String,
    /// For an abbreviation, that of its long form, which is its excerpt.
    pub long_key: Option<String>,
    pub passage: usize,
    pub range: Range<usize>,
    pub excerpt: Excerpt,
    pub evidence: Evidence,
    /// Whether the configuration names this place, whatever else found it.
    pub is_added: bool,
    /// Whether the author has picked it. Then the term's other definitions are not published.
    pub is_chosen: bool,
    /// Whether it only repeats another page, as a teaser does.
    pub is_copy: bool,
    /// The id that the author gave it.
    pub id: Option<String>,
    /// That of the author's element.
    pub node: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A `<dfn>` that was there.
    Element,
    /// An entry in the document's own glossary.
    Glossary,
    Config,
    /// The label of an item in a description list, which may as well be an option or a question.
    List,
    Abbreviation,
    #[default]
    Model,
}

impl Origin {
    pub fn is_authored(self) -> bool {
        matches!(self, Self::Element | Self::Glossary | Self::Config)
    }
}

/// What one page tells of a definition.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub origin: Origin,
    /// The model's, or 1 for the author's own.
    pub score: f32,
    pub role: BlockRole,
    pub is_emphasized: bool,
    /// Whether the heading above it names the term.
    pub is_in_heading: bool,
    /// Whether it is the name of a file, a command or the like, which authors set in italics or bold too.
    pub is_name: bool,
    /// A link leads to where its term is explained, which is elsewhere.
    pub is_in_link: bool,
    pub explanation: Option<Explanation>,
}

impl Evidence {
    /// What the page adds to the log-odds of the model's score.
    pub(super) fn support(&self) -> f32 {
        let role = match self.role {
            BlockRole::Definition => 1.0,
            BlockRole::Example | BlockRole::Caption => -1.0,
            _ => 0.0,
        };
        let signs =
            [(self.is_emphasized, 0.5), (self.is_in_heading, 1.0), (self.is_name, -1.5), (self.is_in_link, -1.5)];
        role + signs.iter().filter(|(is_there, _)| *is_there).map(|(_, weight)| weight).sum::<f32>()
    }

    pub(super) fn needed(&self) -> Sentence {
        self.explanation.map_or(Sentence::Own, |explanation| explanation.sentence)
    }

    /// Finite, so that no score meets a threshold of 1.
    pub(super) fn log_odds(&self) -> f32 {
        log_odds(self.score.clamp(1e-6, 1.0 - 1e-6))
    }
}

pub(super) fn log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}
