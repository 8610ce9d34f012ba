//! The kinds of thing that a reader, a model or a writer may be unable to keep.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Unannotated,
    MaybeUnannotated,
    SecondOpinion,
    NoTagColumn,
    UnreadTags,
    EarlierColumn,
    TermNotFound,
    AbsentKeyphrase,
    Misplaced,
    DisplacedSpans,
    DisplacedEmphasis,
    Discontinuous,
    IllFormed,
    LooseRelation,
    OtherAnnotation,
    Overlap,
    /// What the format that is written has no room for.
    Unwritten(&'static str),
}

impl Loss {
    pub fn description(self) -> &'static str {
        match self {
            Self::Unannotated => "texts that nobody has annotated, left out",
            Self::MaybeUnannotated => {
                "texts with no annotation, kept, though the export does not say if anyone read them"
            }
            Self::NoTagColumn => {
                "sentences with columns of which none holds tags like O and B-NAME, read as unlabelled"
            }
            Self::UnreadTags => "sentences with tags in a further column that is left out",
            Self::EarlierColumn => "sentences whose spans come from an earlier column, as the last is all O",
            Self::SecondOpinion => "further annotations of the same text, left out",
            Self::TermNotFound => "listed terms that are not found in their text",
            Self::AbsentKeyphrase => "keyphrases that don't occur in their text, which tagging can't find",
            Self::Misplaced => "spans whose offsets disagree with the text or hold none, left out",
            Self::DisplacedSpans => {
                "rows whose spans are read in the text that --text-column gives, and not in their `text`"
            }
            Self::DisplacedEmphasis => "rows whose `emphasis` is of another text than the one that is read, left out",
            Self::Discontinuous => "discontinuous spans, read from their first part to their last",
            Self::IllFormed => "spans whose tags break the file's scheme, kept but not scored strictly",
            Self::LooseRelation => "relations that lack a span at one end, left out",
            Self::OtherAnnotation => "annotations that are neither spans nor relations, left out",
            Self::Overlap => "spans that overlap another, which one tag for each word can't hold",
            Self::Unwritten(description) => description,
        }
    }
}
