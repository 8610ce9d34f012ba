//! LaTeX files that include others.

use definienda_prose::Error;
use definienda_prose::read::latex::{MissingFile, Project, blocks_of_project};

fn project(main: &str, files: &[(&str, &str)]) -> Result<Project, Error> {
    blocks_of_project(main, |path| match files.iter().find(|(name, _)| *name == path) {
        None if path.starts_with(['.', '/']) => Err(format!("{path} is outside")),
        found => Ok(found.map(|(_, source)| source.to_string())),
    })
}

/// Each block after the path of its file.
fn read(main: &str, files: &[(&str, &str)]) -> Vec<String> {
    let Project { blocks, included, .. } = project(main, files).unwrap();
    let path = |file: usize| file.checked_sub(1).map_or("main", |index| &included[index].path);
    blocks.iter().map(|(file, block)| format!("{}: {}", path(*file), block.prose.text.trim())).collect()
}

fn refusal(main: &str, files: &[(&str, &str)]) -> String {
    project(main, files).err().expect("a refusal").to_string()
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
    let Project { blocks, included, .. } = project("\\input{a}", &[("a.tex", "% note\nA \\emph{ring}.")]).unwrap();
    let (file, block) = &blocks[0];
    assert_eq!(&included[file - 1].source[block.prose.source_of(&block.emphasis[0])], "ring");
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
    assert_eq!(missing, [MissingFile { path: "gone.tex".into(), included_by: 1 }]);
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
        blocks_of_project(main, |_| Ok::<_, String>(Some(each.to_owned()))).err().expect("a refusal").to_string()
    };
    assert!(endless("\\subimport{d}{a}", "\\subimport{d}{a}").ends_with("more than 32 deep"));
    let many = String::from_iter((0..5000).map(|number| format!("\\input{{{number}}}")));
    assert!(endless(&many, "").ends_with("more than 4096 files are included"));
}
