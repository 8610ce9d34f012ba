//! Documents, projects and folders, as their authors write them.

use std::path::Path;
use std::sync::LazyLock;

use definienda::Syntax;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::{DEFINITION, Files, Workspace, load, seeded, terms};

/// `@` is a definition that must be found, and `!` one that must not.
const DOCUMENTS: [(&str, &str, &str); 3] = [
    (
        "a.md",
        "**étale**",
        "---\ntitle: !\n---\n# !\n\n```\n!\n```\n\n    !\n\n<!-- ! -->\n\n- 😀 `!` ![!](a.png)\n- @\n\n<div>@</div>\n\n> @\n\n[a]: b.html \"!\"\n",
    ),
    (
        "a.tex",
        r"\emph{\'etale}",
        "\\documentclass{article}\\title{!}\n\\begin{document}\\section{!}\n% !\n\\begin{verbatim}\n!\n\\end{verbatim}\n😀\n\n\\begin{definition}@\\end{definition}\n@\\end{document}\n!",
    ),
    (
        "a.html",
        "<em>&eacute;tale</em>",
        "<title>!</title><script>'!'</script><h1>!</h1><!-- ! --><pre>!</pre><p title='!'>😀<p>@<nav>!</nav><li>@",
    ),
];

#[test]
fn only_prose_is_tagged_and_offsets_point_into_the_source() {
    let workspace = Workspace::new();
    for (file, marked, template) in DOCUMENTS {
        let (wanted, unwanted) = (DEFINITION.replace("bipartite", marked), DEFINITION);
        let source = template
            .replace("<!", "<\0")
            .replace("![", "\0[")
            .replace('!', unwanted)
            .replace('\0', "!")
            .replace('@', &wanted);
        let word = ["&eacute;tale", r"\'etale", "étale"].into_iter().find(|word| marked.contains(word)).unwrap();
        for source in [source.clone(), source.replace('\n', "\r\n")] {
            workspace.write(file, &source);
            let row = workspace.run(&format!("tag --model tiny --format jsonl {file}")).json();
            assert_eq!((&row["id"], &row["text"]), (&file.into(), &source.clone().into()));
            assert_eq!(terms(&row), vec![word; template.matches('@').count()], "{file}");
        }
    }
    workspace.write("bad.tex", "Fine.\n\\begin{verbatim}");
    workspace.run("tag --model tiny bad.tex").fails("bad.tex, line 2: \\end{verbatim} never comes");
}

#[test]
fn what_authors_write_around_a_definition_does_not_hide_it() {
    let workspace = Workspace::new();
    for (file, template) in [
        ("rules.md", "Text.\n\n---\n@\n\nMore\n\n---\n"),
        ("boxes.md", "!!! note \"Définition\"\n\n    ???+ tip\n        @\n\n            ~\n\n=== \"Tab\"\n    @"),
        ("inline.md", "So <code>~</code><br/>\n\n<nav>\n\n<p>~</p>\n</nav>\n\n@"),
        ("address.tex", "\\href{http://a.example/b%20c}{See}\\footnote{\\url{a%20b}} % ~\n\n@"),
        ("listing.tex", "@\n\\begin{verbatim}\n\\begin{document}\n\\end{verbatim}"),
        ("preamble.tex", "\\def\\bt{\\begin{verbatim}}~\\begin{document}@"),
        ("closer.tex", "\\def\\et{\\end{tabular}}\\begin{tabular}{l}\\eta ~\\et @"),
        ("link.html", "<a lang=de>Deutsch</a><p lang=en>@"),
    ] {
        workspace
            .write(file, template.replace('~', DEFINITION).replace('@', &DEFINITION.replace("bipartite", "planar")));
        let row = workspace.run(&format!("tag --model tiny --format jsonl {file}")).json();
        assert_eq!(terms(&row), vec!["planar"; template.matches('@').count()], "{file}");
    }
    workspace.write("break.md", DEFINITION.replace(" bipartite", "<BR>bipartite"));
    assert_eq!(terms(&workspace.run("tag --model tiny --format jsonl break.md").json()), ["bipartite"]);
}

#[test]
fn each_kind_of_source_is_known_by_its_extension_or_by_name() {
    let workspace = Workspace::new();
    let cells = r#"{"cells": [{"cell_type": "code", "source": "~"}, {"cell_type": "markdown", "source": ["@"]}]}"#;
    for (file, name, template) in [
        ("a.qmd", "markdown", "```{r}\n~\n```\n::: {#def-a}\n@\n:::"),
        ("a.Rmd", "markdown", "```{r}\n~\n```\n```{definition}\n@\n```"),
        ("a.mdx", "mdx", "{/* ~ */}\n<Note>\n    @\n</Note>"),
        ("a.ipynb", "notebook", cells),
        ("a.rst", "rst", ".. ~\n\n.. note::\n\n   @"),
    ] {
        let source = template.replace('~', DEFINITION).replace('@', &DEFINITION.replace("bipartite", "planar"));
        workspace.write(file, &source);
        let row = workspace.run(&format!("tag --model tiny --format jsonl {file}")).json();
        assert_eq!((terms(&row), &row["syntax"]), (vec!["planar".into()], &name.into()), "{file}");
        assert_eq!(
            terms(&workspace.pipe(&source, &format!("tag --model tiny --format jsonl --from {name}")).json()),
            ["planar"]
        );
    }
}

#[test]
fn a_span_has_its_term_in_the_command_and_in_the_library() {
    let (workspace, source) = (Workspace::new(), DEFINITION.replace("bipartite", r"\'etale"));
    for from in ["text", "latex"] {
        let row = workspace.pipe(&source, &format!("tag --model tiny --format jsonl --from {from}")).json();
        assert_eq!([&row["spans"][0]["text"], &row["spans"][0]["term"]], [r"\'etale", "étale"]);
    }
    let spans = load(workspace.path("tiny"))
        .unwrap()
        .tag_document(&format!("% {DEFINITION}\n{source}"), Syntax::Latex)
        .unwrap();
    assert_eq!(Vec::from_iter(spans.iter().map(|span| (&*span.text, &*span.term))), [(r"\'etale", "étale")]);
}

#[test]
fn a_model_scores_one_on_its_own_answers_to_a_document() {
    let workspace = Workspace::new();
    workspace.write("a.md", format!("{DEFINITION}\n\n```\n{}\n```", DEFINITION.replace("bipartite", "planar")));
    workspace.write("a.jsonl", workspace.run("tag --model tiny --format jsonl a.md").succeeds());
    assert_eq!(workspace.run("eval a.jsonl --model tiny --json").json()["exact_f1"], 1.0);
    assert_eq!(terms(&workspace.run("tag --model tiny --format jsonl a.jsonl").json()), ["bipartite"]);
}

/// Each row's id and terms.
fn answers(workspace: &Workspace, paths: &str) -> String {
    let rows = workspace.run(&format!("tag --model tiny --format jsonl {paths}")).rows();
    Vec::from_iter(rows.iter().map(|row| format!("{}:{}", row["id"].as_str().unwrap(), terms(row).concat()))).join(" ")
}

#[test]
fn included_files_and_the_documents_of_a_folder_are_each_answered_once() {
    let workspace = Workspace::new();
    workspace.write("book/main.tex", r"\input{macros}\begin{document}\include{chapters/one}\end{document}");
    workspace.write("book/macros.tex", r"\newcommand{\gone}[1]{}");
    workspace.write(
        "book/chapters/one.tex",
        format!(r"\gone{{{DEFINITION}}} {}", DEFINITION.replace("bipartite", "planar")),
    );
    workspace.write("book/notes.md", DEFINITION);
    workspace.write("book/script.py", DEFINITION);
    assert_eq!(answers(&workspace, "book/main.tex"), "book/main.tex: book/chapters/one.tex:planar");
    assert_eq!(answers(&workspace, "book"), "book/main.tex: book/chapters/one.tex:planar book/notes.md:bipartite");
    assert_eq!(answers(&workspace, "book --from markdown"), "book/notes.md:bipartite");
    assert_eq!(answers(&workspace, "book/main.tex book/chapters/one.tex").matches("one.tex").count(), 1);
    let rows = workspace.run("tag --model tiny --format jsonl book/main.tex").rows();
    assert_eq!(rows[1]["spans"][0]["file"], "book/chapters/one.tex");
    let brat = "tag --model tiny --format brat book/main.tex";
    workspace.run(brat).is_wrong_usage("one.tex: a brat file describes one text");
    workspace.write("book/chapters/one.tex", "Thanks.");
    workspace.run(brat).succeeds();
}

#[test]
fn brat_files_hide_no_other_document_of_their_folder() {
    let workspace = Workspace::new();
    workspace.write("mixed/notes.md", DEFINITION.replace("bipartite", "planar"));
    workspace.write("mixed/old/a.ann", "");
    assert_eq!(answers(&workspace, "mixed"), "mixed/notes.md:planar");
    workspace.write("mixed/old/a.txt", DEFINITION);
    assert_eq!(answers(&workspace, "mixed"), "old/a:bipartite mixed/notes.md:planar");
    workspace.run("convert mixed -").tells("left out: 1; the first: mixed/notes.md");
}

#[test]
fn an_include_can_neither_leave_the_folder_nor_loop() {
    let workspace = Workspace::new();
    workspace.write("outside.tex", DEFINITION);
    workspace.write("book/loop.tex", r"\input{loop}");
    #[cfg(unix)]
    std::os::unix::fs::symlink(workspace.path("outside.tex"), workspace.path("book/link.tex")).unwrap();
    for path in ["../outside", "link", "absent", workspace.path("outside").to_str().unwrap()] {
        workspace.write("book/main.tex", format!(r"Text. \input{{{path}}}"));
        let ran = workspace.run("tag --model tiny book/main.tex");
        ran.tells(&format!("book/main.tex: the included file {path}.tex is left out"));
        assert!(!ran.out.contains("bipartite"), "{path}");
    }
    workspace.run("tag --model tiny book/loop.tex").fails("loop.tex includes itself");
}

#[test]
fn markdown_and_restructured_text_include_only_files_below_them() {
    let workspace = Workspace::new();
    workspace.write("outside.md", DEFINITION);
    workspace.write("book/index.qmd", "{{< include parts/_one.qmd >}}\n\n{{< include ../outside.md >}}");
    workspace.write("book/parts/_one.qmd", DEFINITION);
    workspace.write("book/notes.rst", ".. include:: parts/two.rst\n   :start-line: 1");
    workspace.write("book/parts/two.rst", format!("{DEFINITION}\n\n{}", DEFINITION.replace("bipartite", "planar")));
    assert_eq!(answers(&workspace, "book/notes.rst"), "book/notes.rst: book/parts/two.rst:planar");
    assert_eq!(
        answers(&workspace, "book"),
        "book/index.qmd: book/parts/_one.qmd:bipartite book/notes.rst: book/parts/two.rst:bipartiteplanar"
    );
    workspace.run("tag --model tiny book/index.qmd").tells("the included file ../outside.md is left out");
}

#[test]
fn the_rows_of_a_project_are_read_again_with_its_macros() {
    let workspace = Workspace::new();
    workspace.write("main.tex", r"\newcommand{\gone}[1]{}\begin{document}\input{one}\end{document}");
    workspace.write("one.tex", format!(r"\gone{{{DEFINITION}}} {}", DEFINITION.replace("bipartite", "planar")));
    workspace.write("rows.jsonl", workspace.run("tag --model tiny --format jsonl main.tex").succeeds());
    assert_eq!(answers(&workspace, "rows.jsonl"), "main.tex: one.tex:planar");
}

#[test]
fn a_row_with_markup_trains_the_model_that_its_prose_does() {
    let workspace = Workspace::new();
    let train = |name: &str, text: String, mut row: Value| {
        let start = text.rfind("bipartite").unwrap();
        (row["spans"], row["text"]) = (json!([{"start": start, "end": start + 9, "label": "TERM"}]), text.into());
        workspace.write(format!("{name}.jsonl"), format!("{row}\n").repeat(4));
        let recipe = format!("train tiny.toml --train {name}.jsonl --max-steps 2 --out {name}");
        workspace.run(&recipe).succeeds();
        workspace.pipe(DEFINITION, &format!("tag --model {name} --min-score 0 --format jsonl")).json()
    };
    let source = format!("# Graphs\n\n```\n{DEFINITION}\n```\n\n<!-- no -->\n\n{DEFINITION}");
    let learnt = train("source", source, json!({"syntax": "markdown"}));
    assert_eq!(learnt, train("prose", DEFINITION.into(), json!({"emphasis": []})));
    let weights = |name: &str| {
        Vec::from_iter(
            workspace
                .files(name)
                .into_iter()
                .filter(|(path, _)| path.extension().is_some_and(|own| own == "safetensors")),
        )
    };
    assert!(!weights("source").is_empty() && weights("source") == weights("prose"));
}

#[test]
fn a_document_without_prose_is_named() {
    let workspace = Workspace::new();
    workspace.write("code.md", format!("```\n{DEFINITION}\n```"));
    workspace.run("tag --model tiny code.md").tells("code.md: no prose was found in it, read as markdown");
}

#[test]
fn the_files_before_a_faulty_one_are_answered() {
    let workspace = Workspace::new();
    workspace.write("good.md", DEFINITION);
    workspace.write("bad.md", format!("Fine.\n\n<hr>\n\n{}", "<div>".repeat(600)));
    let ran = workspace.run("tag --model tiny --format jsonl good.md good.md good.md bad.md");
    ran.fails("bad.md, line 5: elements are nested");
    assert_eq!(ran.out.lines().count(), 3);
}

#[test]
fn any_markup_gives_sorted_slices_of_its_source() {
    let parts = vec![
        DEFINITION,
        "A map is called ",
        "étale",
        " if so. ",
        "𝒜",
        "\n",
        "\n\n",
        "*",
        "`",
        "$",
        r"\(",
        r"\)",
        "> ",
        "- ",
        "|",
        "&amp;",
        "<p>",
        "<b>",
        "</b>",
        "{",
        "}",
        r"\emph{",
        r"\'e",
        "--",
        r"\def\a#1{#1 é#1}",
        r"\a{planar}",
        "\t",
    ];
    let sources = prop::collection::vec(prop::collection::vec(prop::sample::select(parts), 0..30), 40);
    let workspace = Workspace::new();
    let check = |sources: Vec<Vec<&str>>| {
        for extension in ["md", "html", "tex"] {
            let names = Vec::from_iter((0..sources.len()).map(|index| format!("{index}.{extension}")));
            names
                .iter()
                .zip(&sources)
                .for_each(|(name, parts)| workspace.write(name, parts.concat() + &"}".repeat(30)));
            for row in workspace.run(&format!("tag --model tiny --format jsonl {}", names.join(" "))).rows() {
                let edges = row["spans"].as_array().unwrap().iter().flat_map(|span| [&span["start"], &span["end"]]);
                prop_assert!(
                    edges.map(|edge| edge.as_u64()).is_sorted() && terms(&row).iter().all(|term| !term.is_empty())
                );
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(4)).run(&sources, check).unwrap();
}

/// Holds the model `styled`, which takes "graph" for the term of `TWINS` unless "group" is emphasized.
fn desk_with_styled_model() -> Workspace {
    static MODEL: LazyLock<Files> = LazyLock::new(|| {
        let workspace = Workspace::new();
        workspace.write("twins.jsonl", include_str!("../site/twins.jsonl").repeat(80));
        workspace
            .run("train tiny.toml --train twins.jsonl --train definitions-train.jsonl --epochs 6 --out styled")
            .succeeds();
        workspace.files("styled")
    });
    let workspace = Workspace::empty();
    MODEL.iter().for_each(|(path, bytes)| workspace.write(Path::new("styled").join(path), bytes));
    workspace
}

const TWINS: &str = "𝒜 graph and a group.";

fn tagged(workspace: &Workspace, file: &str, source: &str) -> Value {
    workspace.write(file, source);
    workspace.run(&format!("tag --model styled --format jsonl {file}")).json()
}

fn scores(row: &Value) -> Vec<Value> {
    row["spans"].as_array().unwrap().iter().map(|span| span["score"].clone()).collect()
}

#[test]
fn the_model_is_given_the_emphasis_of_each_markup() {
    let workspace = desk_with_styled_model();
    let cases = [
        ("a.md", "group", "graph"),
        ("a.md", "*group*", "group"),
        ("a.md", "__group__", "group"),
        ("a.md", "<DFN id=g>group</DFN>", "group"),
        ("a.md", "[**group**](a.html)", "group"),
        ("a.md", "<b>\n\ngroup</b>", "graph"),
        ("a.html", "<i>group</i>", "group"),
        ("a.html", "<u>group</u>", "graph"),
        ("a.tex", r"\emph{group}", "group"),
        ("a.tex", r"\textsc{group}", "graph"),
    ];
    for (file, marked, term) in cases {
        let found = terms(&tagged(&workspace, file, &TWINS.replace("group", marked)));
        assert_eq!(found.contains(&"group".into()), term == "group", "{marked}: {found:?}");
    }
}

#[test]
fn emphasis_counts_only_in_a_document_whose_terms_have_it() {
    let workspace = desk_with_styled_model();
    let last_term = |definition: &str| {
        let source = format!("{}{}", format!("{definition}\n\n").repeat(12), TWINS.replace("group", "*group*"));
        terms(&tagged(&workspace, "a.md", &source)).pop().unwrap()
    };
    assert_eq!(last_term(&DEFINITION.replace("bipartite", "*bipartite*")), "group");
    assert_eq!(last_term(DEFINITION), "graph");
}

#[test]
fn amid_italics_only_contrast_is_emphasis() {
    let workspace = desk_with_styled_model();
    let given = |emphasis: Value| {
        scores(&tagged(&workspace, "a.jsonl", &json!({"text": DEFINITION, "emphasis": emphasis}).to_string()))
    };
    let (plain, styled) = (given(Value::Null), given(json!([[18, 27]])));
    assert!(plain.len() == 1 && plain != styled);
    let cases = [
        ("a.html", "<p><i>@</i><p>𝒜 graph and a <i>group</i>.", "bipartite", &plain),
        ("a.html", "<p><i>@</i>", "<b>bipartite</b>", &styled),
        ("a.html", "<p class=ltx_font_italic>@", "<em class=ltx_font_upright>bipartite</em>", &styled),
        ("a.html", "<p><i>@</i>", "</i>bipartite<i>", &styled),
        ("a.tex", r"{\it @}", r"\emph{bipartite}", &styled),
        ("a.md", "_@_", "**bipartite**", &styled),
    ];
    for (file, template, marked, expected) in cases {
        let source = template.replace('@', &DEFINITION.replace("bipartite", marked));
        assert_eq!(scores(&tagged(&workspace, file, &source))[0], expected[0], "{source}");
    }
}
