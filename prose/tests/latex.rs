//! What a LaTeX source prints, and what each block of it is for.

use definienda_prose::Error;
use definienda_prose::document::BlockRole::{
    self, Bibliography, Caption, Cell, Definition, Example, Heading, Note, Paragraph,
};
use definienda_prose::document::{Block, Document, Syntax};

fn blocks(source: &str) -> Result<Vec<Block>, Error> {
    Ok(Document::read(source, Syntax::Latex)?.blocks)
}

fn spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_prints(preamble: &str, cases: &[(&str, &str)]) {
    for (body, printed) in cases {
        for line_end in ["\n", "\r\n"] {
            let source = format!("{preamble}\\begin{{document}}{body}\\end{{document}}").replace('\n', line_end);
            let texts = Vec::from_iter(blocks(&source).unwrap().iter().map(|block| spaced(&block.prose.text)));
            assert_eq!(texts.join(" | ").trim_matches([' ', '|']), *printed, "{body}");
        }
    }
}

fn refusal(source: &str) -> String {
    blocks(source).expect_err("a refusal").to_string()
}

#[test]
fn an_acronym_prints_its_words_and_not_its_key() {
    let preamble = r"\newacronym[longplural={linear systems, all}]{ls}{LS}{linear system}
        \newglossaryentry{v1}{name={vertex}, description={a point, name=no}, plural=vertices}
        \acrodef{ode}[ODE]{ordinary equation}\acrodef{PDE}{partial equation}
        \DeclareAcronym{kf}{short = KF, long = K\'alm\'an filter}\newacronym{me}{\acs{me}}{\acl{me}}";
    assert_prints(
        preamble,
        &[
            (r"\acrshort{ls}, \gls{ls}, \gls{ls}", "LS, linear system (LS), LS"),
            (r"\Acrlong{ls}; \acrlongpl{ls}; \acrfull*{ls}", "Linear system; linear systems, all; linear system (LS)"),
            (r"\gls[hyper=false]{v1} \Glspl{v1} \glslink{v1}{node}\glsadd{v1}", "vertex Vertices node"),
            (r"\acp{ode}, \ac{ode}, \acresetall\ac{ode}", "ordinary equations (ODEs), ODE, ordinary equation (ODE)"),
            (r"\acs{PDE} \acl{kf}", "PDE Kálmán filter"),
            (r"\gls{tree} \gls{sym:3} \acl{gone} \acl{me}", "tree ?? ?? ??"),
        ],
    );
    assert_prints(r"\def\ac#1{acyclic #1}", &[(r"\ac{graph}", "acyclic graph")]);
}

#[test]
fn an_acronym_maps_back_to_its_whole_command() {
    let source = r"\newacronym{x1}{SVD}{decomposition}The \acrlong{x1}.";
    let block = &blocks(source).unwrap()[0];
    assert_eq!(&source[block.prose.source_of(&(4..17))], r"\acrlong{x1}");
}

#[test]
fn code_is_taken_as_it_is_written() {
    assert_prints(
        r"\lstnewenvironment{shell}[1][]{}{}\newminted{rust}{}\excludecomment{draft}",
        &[
            (r"\mintinline[style=bw]{py}{{a} % $b} so", "{a} % $b so"),
            (r"\mintinline{c}|}%| \lstinline[language=C]!%x! \lstinline%y% \Verb+\z+ so", r"}% %x y \z so"),
            (r"One\inputminted{c}{a.c}two\lstinputlisting[x]{b.c}", "One | two"),
            (r"One\begin{shell}$ {\end{shell}\begin{rustcode}%\end{rustcode}\begin{draft}x\end{draft}two", "One | two"),
        ],
    );
}

#[test]
fn only_branches_that_may_be_printed_are_read() {
    assert_prints(
        r"\newif\iflong\longtrue\newif\ifdraft\let\ifold=\iffalse\newif\ifweb\ifx\a\b\webtrue\fi",
        &[
            ("a \\if0\nno\n\n\\fi b \\if 0 no\\else c\\fi", "a b c"),
            ("\\if0%\n\\section{no}\\fi \\if11a\\else no\\fi", "a"),
            (r"\iffalse \ifx\a\b no\else no\fi $a\iff b$ \ifthenelse{x}{y}{z} \ifof \ifdraft no\fi no\else a\fi", "a"),
            (r"\iftrue a\else no \iftrue no\fi no\fi\ b", "a b"),
            (r"\ifnum 0=1 no\fi \ifnum2>1 a\else no\fi", "a"),
            (r"\iflong a\else no\fi \ifdraft no\fi \ifold no\fi \drafttrue\ifdraft b\fi", "a b"),
            (r"\ifweb a \else b \fi \ifnum\value{page}>1 c \else d\fi", "a b c d"),
            (r"\iftrue \ifdefined\x a \else b \fi \ifclass c \else d\fi \else no\fi", "a b c d"),
        ],
    );
    assert_eq!(refusal("Text\n\\iffalse more"), r"line 2: the \fi of \iffalse never comes");
}

#[test]
fn a_note_follows_the_paragraph_that_it_is_written_in() {
    assert_prints(
        "",
        &[
            ("A ring\\footnote[2]{Or rng.\n\nRarely.} is.\n\nNext", "A ring is. | Or rng. | Rarely. | Next"),
            (r"\section{Rings\marginpar{New}}Text", "Rings | New | Text"),
        ],
    );
    let source = r"A \emph{local\footnote{Not \textbf{global} so} ring} is";
    let paragraphs = blocks(source).unwrap();
    let stressed = paragraphs.iter().map(|one| (&one.prose.text[one.stressed[0].clone()], one.emphasis.len()));
    assert_eq!(Vec::from_iter(stressed), [("local ring", 1), ("global", 1)]);
    assert_eq!(refusal("Text\n\\footnote{open"), "line 2: a brace is never closed");
}

#[test]
fn a_paragraph_has_the_role_of_its_environment() {
    let preamble = r"\newtheorem{idea}[theorem]{D\'efinition}\newtheorem*{task}{Exercise}\newtheorem{fact}{Lemma}
        \declaretheorem[style=plain, name={Example}]{case}\newenvironment{key}{\begin{defn}}{\end{defn}}";
    let roles = |body: &str| -> Vec<BlockRole> {
        let paragraphs = blocks(&format!("{preamble}\\begin{{document}}{body}")).unwrap();
        paragraphs.iter().map(|paragraph| paragraph.role).collect()
    };
    for (name, role) in [
        ("definition*", Definition),
        ("idea", Definition),
        ("key", Definition),
        ("task", Example),
        ("case", Example),
        ("solution", Example),
        ("fact", Paragraph),
    ] {
        let body = format!(r"\begin{{{name}}}A\footnote{{B}}\begin{{itemize}}\item C\end{{itemize}}\end{{{name}}}D");
        assert_eq!(roles(&body), [role, Note, role, Paragraph], "{name}");
    }
    assert_eq!(roles(r"\section{A}\begin{figure}\caption[a]{B}\end{figure}"), [Heading, Caption]);
    assert_eq!(roles(r"\begin{tabular}{l}A\end{tabular}\begin{thebibliography}{9}\bibitem{a}B"), [Cell, Bibliography]);
}

#[test]
fn a_table_gives_the_cells_that_have_words() {
    let table = r"\begin{tabular}[t]{l|p{2cm}}\toprule \multicolumn{2}{c}{Both}\\[1pt]\cmidrule(lr){1-2} a \& b & 12\\
        \hline c & d\end{tabular}After";
    assert_prints("", &[(table, "Both | a & b | c | d | After")]);
}

#[test]
fn a_test_of_a_macro_is_decided_by_the_preamble() {
    assert_prints(
        r"\documentclass{book}\def\mode{long}\def\full{long}\newcommand{\blind}{0}\providecommand{\blind}{1}\def\none{}
        \iffalse\def\answers{}\fi\ifpdf\def\perhaps{}\fi",
        &[
            (r"\ifdefined\mode a\else no\fi\ \ifdefined\answers no\else b\fi", "a b"),
            (r"\ifx\answers\undefined a\else no\fi\ \ifx\undefined\mode no\else b\fi", "a b"),
            (r"\ifx\mode\full a\else no\fi\ \ifx\mode\blind no\fi \ifx\none\empty b\else no\fi", "a b"),
            (r"\if0\blind a\else no\fi\ \if1\blind no\fi \ifnum\blind=1 no\else b\fi", "a b"),
            (r"\ifdefined\late no\fi\def\late{}\ifdefined\late a\fi", "a"),
            (r"\ifdefined\perhaps a \else b\fi", "a b"),
        ],
    );
    // What is not read may define anything.
    assert_prints(r"\documentclass{book}\input{setup}", &[(r"\ifdefined\answers a \else b\fi", "a b")]);
}
