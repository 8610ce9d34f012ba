//! Files that include others.

use definienda_prose::Error;
use definienda_prose::document::{BlockRole, Document, Syntax};
use definienda_prose::read::latex::Settings;

fn project_in(syntax: Syntax, main: &str, files: &[(&str, &str)]) -> Result<Document, Error> {
    let mut load = |path: &str| match files.iter().find(|(name, _)| *name == path) {
        None if path.starts_with(['.', '/']) => Err(format!("{path} is outside")),
        found => Ok(found.map(|(_, source)| source.to_string())),
    };
    Document::read_with(main, syntax, &Settings::default(), Some(&mut load))
}

fn project(main: &str, files: &[(&str, &str)]) -> Result<Document, Error> {
    project_in(Syntax::Latex, main, files)
}

/// Each block after the path of its file.
fn shown(document: &Document) -> Vec<String> {
    let path = |file: usize| if file == 0 { "main" } else { &document.files[file].path };
    let blocks = document.block_files().iter().zip(&document.blocks);
    blocks.map(|(&file, block)| format!("{}: {}", path(file), block.prose.text.trim())).collect()
}

fn read(main: &str, files: &[(&str, &str)]) -> Vec<String> {
    shown(&project(main, files).unwrap())
}

fn refusal(main: &str, files: &[(&str, &str)]) -> String {
    project(main, files).expect_err("a refusal").to_string()
}

#[test]
fn files_are_read_in_order_and_once() {
    let files = [("a.tex", "One \\input{./x/../b.tex} three"), ("b.tex", "two\\endinput no"), ("c.txt", "four")];
    assert_eq!(
        read("Zero \\include{a}\\input c.txt five \\input{b}", &files),
        ["main: Zero", "a.tex: One", "b.tex: two", "a.tex: three", "c.txt: four", "main: five"]
    );
}

#[test]
fn a_block_maps_back_to_its_own_file() {
    let document = project("\\input{a}", &[("a.tex", "% note\nA \\emph{ring}.")]).unwrap();
    let (file, range) = document.source_of(0, &document.blocks[0].emphasis[0]);
    assert_eq!(&document.files[file].source[range], "ring");
}

#[test]
fn imports_and_subfiles_start_paths_from_their_folder() {
    let files = [
        ("p/a.tex", "\\input{b}\\subimport{q/}{c}\\input{top}"),
        ("p/b.tex", "B"),
        ("p/q/c.tex", "C"),
        ("top.tex", "Top"),
        ("s/d.tex", "\\documentclass[../main]{subfiles}\\begin{document}\\input{e}\\end{document} no"),
        ("s/e.tex", "E"),
    ];
    assert_eq!(
        read("\\import{p/}{a}\\subfile{s/d}End", &files),
        ["p/b.tex: B", "p/q/c.tex: C", "top.tex: Top", "s/e.tex: E", "main: End"]
    );
}

#[test]
fn macros_pass_from_file_to_file() {
    let main = "\\input{setup}\\renewcommand{\\kind}{ring}\\begin{document}\\chap{a}\\late\\end{document}";
    let files = [
        ("setup.tex", "stray \\def\\kind{set}\\def\\dir{text}\\newcommand{\\chap}[1]{\\input{\\dir/#1}}"),
        ("text/a.tex", "\\def\\late{field}A \\kind"),
    ];
    assert_eq!(read(main, &files), ["text/a.tex: A ring", "main: field"]);
}

#[test]
fn what_tex_would_not_include_is_not_loaded() {
    let main = "% \\input{/a}\n\\iffalse\\input{/b}\\fi\\begin{verbatim}\\input{/c}\\end{verbatim}Text";
    assert_eq!(read(main, &[]), ["main: Text"]);
}

#[test]
fn a_missing_file_is_told() {
    let missing = project("\\input{a}", &[("a.tex", "\\input{gone}")]).unwrap().missing;
    assert_eq!(missing, ["gone.tex"]);
}

#[test]
fn a_fault_names_the_way_to_it() {
    let files = [("a.tex", "\n\\input{b}"), ("b.tex", "\\input{./a}"), ("c.tex", "\n\n\\begin{align}")];
    assert_eq!(refusal("\\input{a}", &files), "line 1: a.tex: line 2: b.tex: line 1: a.tex includes itself");
    assert_eq!(refusal("\\input{c}", &files), "line 1: c.tex: line 3: \\end{align} never comes");
    assert_eq!(refusal("\n\\input{x/../../a}", &files), "line 2: ../a.tex is outside");
}

#[test]
fn files_without_end_are_refused() {
    let endless = |main: &str, each: &str| {
        let mut load = |_: &str| Ok(Some(each.to_owned()));
        Document::read_with(main, Syntax::Latex, &Settings::default(), Some(&mut load)).unwrap_err().to_string()
    };
    assert!(endless("\\subimport{d}{a}", "\\subimport{d}{a}").ends_with("more than 32 deep"));
    let many = String::from_iter((0..5000).map(|number| format!("\\input{{{number}}}")));
    assert!(endless(&many, "").ends_with("more than 4096 files are included"));
}

#[test]
fn a_note_may_include_a_file_that_cannot_end_it() {
    let files = [("a.tex", "Two} three")];
    assert_eq!(
        read("One\\footnote{\\input{a} four} five", &files),
        ["main: One five", "a.tex: Two three", "main: four"]
    );
}

#[test]
fn only_the_authors_own_packages_are_read() {
    let main = "\\usepackage[a]{amsmath, own}\\begin{document}A \\kind";
    let document = project(main, &[("own.sty", "stray \\def\\kind{ring}")]).unwrap();
    assert_eq!((shown(&document), document.missing), (vec!["main: A ring".into()], vec![]));
}

#[test]
fn with_its_preamble_a_file_reads_alone_as_in_its_project() {
    let main = r"\documentclass{book}\input{setup}\begin{document}\gls{s} \kind \ifdraft no\fi\input{a}\end{document}";
    let setup = r"\def\kind{\real}\def\real{ring}\def\unused{}\newif\ifdraft\newacronym{s}{S}{set}\newtheorem{idea}{Definition}";
    let chapter =
        r"\begin{idea}A \kind, \gls{s} \ifdraft no\fi \ifdefined\answers no\fi \ifx\real\undefined no\fi\end{idea}";
    let document = project(main, &[("setup.tex", setup), ("a.tex", chapter)]).unwrap();
    assert_eq!(shown(&document), ["main: set (S) ring", "a.tex: A ring, S"]);
    for (block, &file) in document.blocks.iter().zip(document.block_files()) {
        let file = &document.files[file];
        assert!(!file.preamble.contains("unused"));
        let settings = Settings { preamble: file.preamble.clone(), ..Settings::default() };
        let alone = Document::read_with(&file.source, Syntax::Latex, &settings, None).unwrap().blocks;
        assert_eq!(
            Vec::from_iter(alone.iter().map(|own| (&own.prose.text, own.role))),
            [(&block.prose.text, block.role)]
        );
    }
}

#[test]
fn markdown_and_restructured_text_follow_their_includes() {
    let files = [
        ("p/a.md", "A\n\n{{< include b.md >}}\n\n```{include} b.md\n```"),
        ("b.md", "Top"),
        ("p/b.md", "Near"),
        ("c.inc", ".. no\n\nC"),
        ("d.rst", "D1\n\n.. cut\n\nD2\n\n.. end\n\nD3"),
    ];
    let notebook = r#"{"cells": [{"cell_type": "markdown", "source": ["One\n\n", "{{< include b.md >}}"]}]}"#;
    for (syntax, main, expected) in [
        (Syntax::Markdown, "One\n{{< include p/a.md >}}\nTwo", "main: One/p/a.md: A/b.md: Top/p/b.md: Near/main: Two"),
        (Syntax::Markdown, "{{#include b.md}}\n\n{{#include a.rs}}\n\n:::{include} /b.md\n:::", "b.md: Top"),
        (Syntax::Markdown, r"{{#include .\p\a.md}}", "p/a.md: A/b.md: Top/p/b.md: Near"),
        (Syntax::Markdown, "```\n{{< include b.md >}}\n```\n```{include} b.md\n:literal:\n```", ""),
        (Syntax::Markdown, "```{eval-rst}\n.. include:: c.inc\n```", "c.inc: C"),
        (Syntax::Notebook, notebook, "main: One/b.md: Top"),
        (
            Syntax::Rst,
            ".. include:: <isonum.txt>\n.. include:: c.inc\n\nOne\n\n.. include:: b.md",
            "c.inc: C/main: One/b.md: Top",
        ),
        (Syntax::Rst, ".. include:: d.rst\n   :start-after: .. cut\n   :end-before: .. end", "d.rst: D2"),
        (
            Syntax::Rst,
            ".. include:: d.rst\n   :start-line: -1\n\n.. include:: d.rst\n   :end-line: 1",
            "d.rst: D3/d.rst: D1",
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            let document = project_in(syntax, &main.replace('\n', line_end), &files).unwrap();
            assert_eq!((shown(&document).join("/"), document.missing), (expected.into(), vec![]), "{main}");
        }
    }
    let boxed = project_in(Syntax::Markdown, "::: definition\n{{< include b.md >}}\n:::\n{{< include x.md >}}", &files)
        .unwrap();
    assert_eq!((boxed.blocks[0].role, boxed.missing), (BlockRole::Definition, vec!["x.md".into()]));
    let looped = project_in(Syntax::Rst, "\n.. include:: a.rst", &[("a.rst", ".. include:: ./a.rst")]);
    assert_eq!(looped.unwrap_err().to_string(), "line 2: a.rst: line 1: a.rst includes itself");
}
