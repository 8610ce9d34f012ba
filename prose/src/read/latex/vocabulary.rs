//! What the commands and environments of LaTeX and its common packages do to prose.

use crate::document::BlockRole;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    /// Prints this, and not its options nor so many arguments.
    Prints(&'static str, usize),
    /// The same, after which a paragraph starts.
    Parts(usize),
    /// Prints a letter or sign.
    Letter(&'static str),
    Accent(char),
    /// Stresses its argument.
    Stress,
    /// Stresses the rest of its group.
    StressOn,
    Heading,
    Caption,
    /// Prints its argument at the foot of the page, or in the margin.
    Note,
    /// Prints its argument as it is written.
    Verbatim,
    /// The same, after its options and so many other arguments.
    Code(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Environment {
    Formula,
    /// Code and pictures.
    NoProse,
    /// A table or a bibliography, with so many arguments before its content.
    List(BlockRole, usize),
    /// Is no break in a paragraph.
    Inline,
    Block,
}

pub fn command(name: &str) -> Option<Command> {
    use Command::{Accent, Caption, Code, Heading, Letter, Note, Parts, Prints, Stress, StressOn, Verbatim};
    Some(match name {
        "emph" | "textit" | "textbf" | "textsl" | "underline" => Stress,
        "em" | "it" | "itshape" | "bf" | "bfseries" | "sl" | "slshape" => StressOn,
        "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "subparagraph" | "title"
        | "frametitle" => Heading,
        "caption" | "subcaption" => Caption,
        "footnote" | "footnotetext" | "endnote" | "marginpar" | "marginnote" | "sidenote" => Note,
        "verb" | "spverb" | "url" | "nolinkurl" | "path" => Verbatim,
        "lstinline" | "Verb" => Code(0),
        "mintinline" | "mint" => Code(1),
        "lstinputlisting" | "verbatiminput" | "VerbatimInput" | "includeonly" | "addbibresource" => Parts(1),
        "inputminted" => Parts(2),
        "printglossary" | "printglossaries" | "printacronyms" | "printbibliography" => Parts(0),
        "glsadd" | "glslink" | "glsdisp" | "glsreset" | "includecomment" | "cline" | "rowcolor" | "cellcolor"
        | "noalign" => Prints("", 1),
        "par" | "item" | "maketitle" | "tableofcontents" | "newpage" | "clearpage" => Parts(0),
        "bibitem" | "bibliography" | "bibliographystyle" | "author" | "date" | "address" | "email" | "keywords"
        | "subjclass" | "documentclass" | "usepackage" | "RequirePackage" => Parts(1),
        // Readers see a number here, though only TeX knows which.
        "ref" | "pageref" | "autoref" | "cref" | "Cref" | "vref" => Prints("1", 1),
        "eqref" => Prints("(1)", 1),
        "cite" | "citep" | "citet" | "autocite" | "parencite" | "textcite" => Prints("[1]", 1),
        "label" | "index" | "glossary" | "thanks" | "todo" | "nocite" | "includegraphics" | "color" | "textcolor"
        | "colorbox" | "href" | "hyperlink" | "hypertarget" | "raisebox" | "scalebox" | "parbox" | "phantom"
        | "pagestyle" | "thispagestyle" | "theoremstyle" | "newcounter" | "stepcounter" | "refstepcounter"
        | "markright" | "setlist" | "hypersetup" | "captionsetup" | "graphicspath" | "sisetup" | "newlength"
        | "SweaveOpts" | "lstset" | "tikzset" | "xymatrix" => Prints("", 1),
        "hspace" | "vspace" => Prints(" ", 1),
        "setcounter"
        | "addtocounter"
        | "setlength"
        | "addtolength"
        | "numberwithin"
        | "markboth"
        | "rule"
        | "nomenclature"
        | "DeclareMathOperator"
        | "setkeys"
        | "settowidth"
        | "multicolumn"
        | "multirow"
        | "resizebox" => Prints("", 2),
        "addcontentsline" | "definecolor" => Prints("", 3),
        "footnotemark" | "hyperref" | "makebox" | "framebox" => Prints("", 0),
        "\\" | "newline" | "linebreak" => Prints(" ", 0),
        "Large" | "LARGE" | "Huge" | "-" | "/" | "@" | "!" => Letter(""),
        " " | "\n" | "\r" | "\t" | "," | ";" | ":" | "quad" | "qquad" | "hfill" | "enspace" | "space" => Letter(" "),
        "%" => Letter("%"),
        "&" => Letter("&"),
        "#" => Letter("#"),
        "_" | "textunderscore" => Letter("_"),
        "{" => Letter("{"),
        "}" => Letter("}"),
        // Bare, it would open a formula.
        "$" => Letter("\\$"),
        "dots" | "ldots" | "textellipsis" => Letter("…"),
        "textendash" => Letter("–"),
        "textemdash" => Letter("—"),
        "slash" => Letter("/"),
        "S" => Letter("§"),
        "ss" => Letter("ß"),
        "o" => Letter("ø"),
        "O" => Letter("Ø"),
        "l" => Letter("ł"),
        "L" => Letter("Ł"),
        "ae" => Letter("æ"),
        "oe" => Letter("œ"),
        "aa" => Letter("å"),
        "AA" => Letter("Å"),
        "i" => Letter("ı"),
        "`" => Accent('\u{300}'),
        "'" => Accent('\u{301}'),
        "^" => Accent('\u{302}'),
        "~" => Accent('\u{303}'),
        "=" => Accent('\u{304}'),
        "u" => Accent('\u{306}'),
        "." => Accent('\u{307}'),
        "\"" => Accent('\u{308}'),
        "r" => Accent('\u{30a}'),
        "H" => Accent('\u{30b}'),
        "v" => Accent('\u{30c}'),
        "c" => Accent('\u{327}'),
        "k" => Accent('\u{328}'),
        _ => return None,
    })
}

pub fn environment(name: &str) -> Environment {
    match name.trim_end_matches('*') {
        "equation" | "align" | "alignat" | "flalign" | "gather" | "multline" | "eqnarray" | "displaymath" | "math"
        | "dmath" | "IEEEeqnarray" => Environment::Formula,
        "verbatim" | "Verbatim" | "BVerbatim" | "LVerbatim" | "spverbatim" | "lstlisting" | "minted" | "alltt"
        | "comment" | "filecontents" | "code" | "asy" | "picture" | "tikzpicture" | "tikzcd" | "pspicture" | "xy"
        | "tabbing" | "Highlighting" | "knitrout" | "Sinput" | "Soutput" | "Scode" | "CodeInput" | "CodeOutput"
        | "tcblisting" | "algorithmic" | "theindex" => Environment::NoProse,
        "tabular" if name.ends_with('*') => Environment::List(BlockRole::Cell, 2),
        "tabularx" | "tabulary" | "xltabular" => Environment::List(BlockRole::Cell, 2),
        "tabular" | "longtable" | "supertabular" | "tblr" => Environment::List(BlockRole::Cell, 1),
        "thebibliography" => Environment::List(BlockRole::Bibliography, 1),
        "subequations" | "em" | "sloppypar" | "small" | "footnotesize" => Environment::Inline,
        _ => Environment::Block,
    }
}

/// Whether a command sets the font for the rest of its group.
pub fn is_switch(name: &str) -> bool {
    command(name) == Some(Command::StressOn) || ends_stress(name)
}

pub fn ends_stress(name: &str) -> bool {
    ["rm", "upshape", "normalfont", "sf"].contains(&name)
}

/// That of the section which a command opens, as [`Block::level`](crate::document::Block::level) has it.
pub(super) fn level(command: &str) -> u8 {
    let sections = ["part", "chapter", "section", "subsection", "subsubsection"];
    sections.iter().position(|&name| name == command).map_or(0, |index| 1 + index as u8)
}
