//! What every command does about the files that are in the way of its output.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Child, Command, Stdio};
use std::thread;

use crate::support::{Workspace, run};

const ROW: &str = r#"{"text":"A ring has a product.","spans":[{"start":2,"end":6,"text":"ring","label":"TERM"}]}"#;
const CHAPTER: &str = r"\begin{definition}A \emph{ring} is a group that also has a product.\end{definition}";
const EVAL: &str = "eval in.jsonl --predictions in.jsonl";
const TRAIN: &str = "train tiny.toml --max-steps 1";
const IS_INPUT: &str = "this is read as input";
const IN_USE: &str = "another run is writing to this folder";

/// Adds a corpus as a file, as a brat folder and as LaTeX.
fn with_corpora(workspace: Workspace) -> Workspace {
    workspace.write("in.jsonl", format!("{ROW}\n"));
    workspace.write("brat/a.txt", "A ring has a product.");
    workspace.write("brat/a.ann", "T1\tTERM 2 6\tring\n");
    workspace.write("book/one.tex", CHAPTER);
    workspace.write("book/two.tex", CHAPTER.replace("ring", "field"));
    workspace
}

/// Mode, owner and group.
fn access(workspace: &Workspace, path: &str) -> (u32, u32, u32) {
    let file = workspace.path(path).metadata().unwrap();
    (file.mode() & 0o777, file.uid(), file.gid())
}

/// Gives what it has set. Only root can change the owner.
fn restrict(workspace: &Workspace, path: &str, mode: u32) -> (u32, u32, u32) {
    fs::set_permissions(workspace.path(path), PermissionsExt::from_mode(mode)).unwrap();
    let _ = chown(workspace.path(path), Some(1234), Some(5678));
    access(workspace, path)
}

fn make_pipe(workspace: &Workspace, name: &str) {
    run(Command::new("mkfifo").arg(workspace.path(name))).succeeds();
}

#[test]
fn no_name_of_an_input_is_written_to() {
    let workspace = with_corpora(Workspace::empty());
    symlink("in.jsonl", workspace.path("soft.jsonl")).unwrap();
    fs::hard_link(workspace.path("in.jsonl"), workspace.path("hard.jsonl")).unwrap();
    fs::hard_link(workspace.path("book/one.tex"), workspace.path("chapter.jsonl")).unwrap();
    workspace.write("dataset_info.json", "{}");
    let before = workspace.files("");
    for name in ["in.jsonl", "book/../in.jsonl", "soft.jsonl", "hard.jsonl", "dataset_info.json"] {
        for command in ["convert in.jsonl", "convert soft.jsonl", &format!("{EVAL} --csv"), &format!("{EVAL} --errors")]
        {
            workspace.run(&format!("{command} {name} --overwrite")).is_wrong_usage(&format!("{name}: {IS_INPUT}"));
        }
    }
    workspace.run("harvest book/one.tex --out chapter.jsonl --overwrite").is_wrong_usage(IS_INPUT);
    workspace.run("harvest book --out chapter.jsonl --overwrite").is_wrong_usage(IS_INPUT);
    workspace.run("eval brat/a.ann --predictions in.jsonl --csv brat/a.txt --overwrite").is_wrong_usage(IS_INPUT);
    run(workspace.command("convert - in.jsonl").stdin(File::open(workspace.path("in.jsonl")).unwrap()))
        .is_wrong_usage(IS_INPUT);
    assert_eq!(workspace.files(""), before);
}

#[test]
fn no_model_is_replaced_by_one_that_is_made_from_it() {
    let workspace = Workspace::new();
    symlink("float", workspace.path("alias")).unwrap();
    workspace.recipe("sweep.toml", "[sweep]\nbase = ['tiny', 'cells/cell-002']");
    workspace.run("quantize float --bits 8 --out cells/cell-002").succeeds();
    let before = workspace.files("");
    for command in [
        "quantize float --bits 4 --out alias",
        "calibrate float definitions-dev.jsonl --out float",
        "export tiny-bert --out tiny-bert",
        "train tiny.toml --base alias --out float",
        "train tiny.toml --teacher float --out float",
        "train sweep.toml --out cells",
        "eval definitions-dev.jsonl --model float --csv float/manifest.json",
    ] {
        workspace.run(&format!("{command} --overwrite")).is_wrong_usage(IS_INPUT);
    }
    assert!(workspace.files("") == before);

    // These replace nothing that they read.
    workspace.run("export float --out float").succeeds();
    workspace.run("eval definitions-dev.jsonl --model float --csv float/dev.csv").succeeds();
}

#[test]
fn a_run_replaces_nothing_that_it_reads() {
    let workspace = Workspace::new();
    workspace.write("work/training.json", workspace.read("definitions-dev.jsonl"));
    workspace.write("work/report.html", "train = '../definitions-dev.jsonl'");
    let before = workspace.files("work");
    for arguments in [
        "tiny.toml --train work/training.json",
        "tiny.toml --dev work/training.json",
        "tiny.toml --test work/training.json",
        "tiny.toml --teacher float --raw work",
        "tiny.toml --base bilstm --word-vectors work/training.json",
        "work/report.html",
        "work/report.html --folds 2",
    ] {
        workspace.run(&format!("train {arguments} --out work --overwrite")).is_wrong_usage(IS_INPUT);
    }
    assert!(workspace.files("work") == before);
}

#[test]
fn in_a_corpus_folder_only_earlier_output_is_replaced() {
    let workspace = with_corpora(Workspace::empty());
    for command in ["harvest book --out book/", "convert brat brat/", "eval brat --predictions brat --csv brat/"] {
        let folder = command.rsplit(' ').next().unwrap();
        let mine = r#"{"text":"Labelled by hand.","spans":[]}"#;
        workspace.write(format!("{folder}mine.jsonl"), mine);
        workspace.run(&format!("{command}mine.jsonl --overwrite")).is_wrong_usage("with all of the folder");
        assert_eq!(workspace.read(&format!("{folder}mine.jsonl")), mine);

        let name = if command.starts_with("eval") { "scores.csv" } else { "all.jsonl" };
        workspace.run(&format!("{command}{name}")).succeeds();
        let earlier = workspace.read(&format!("{folder}{name}"));
        workspace.write("book/one.tex", CHAPTER.replace("ring", "rng"));
        workspace.write("brat/a.ann", workspace.read("brat/a.ann").replace("TERM", "TERMS"));
        workspace.run(&format!("{command}{name}")).succeeds();
        assert_ne!(workspace.read(&format!("{folder}{name}")), earlier);
    }
}

#[test]
fn a_brat_folder_can_hold_its_own_conversion_to_text() {
    let workspace = with_corpora(Workspace::empty());
    workspace.run("convert brat brat/all.txt").succeeds();
    workspace.write("brat/b.txt", "A field.\r\n\r\nIt divides.");
    workspace.write("brat/b.ann", "");
    for _ in 0..2 {
        workspace.run("convert brat brat/all.txt").succeeds();
        assert_eq!(workspace.read("brat/all.txt"), "A ring has a product.\n\nA field.\r\n\r\nIt divides.\n\n");
    }
    workspace.write("brat/waiting.txt", "Not yet annotated.\n\n");
    workspace.write("plain/only.txt", "Not yet annotated.\n\n");
    for arguments in ["brat brat/waiting.txt", "brat brat/a.txt", "brat brat/a.ann", "plain plain/only.txt --from brat"]
    {
        workspace.run(&format!("convert {arguments} --overwrite")).is_wrong_usage(IS_INPUT);
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_on_request() {
    let workspace = with_corpora(Workspace::empty());
    let (scores, errors) = (format!("{EVAL} --csv"), format!("{EVAL} --errors"));
    for (command, name, content) in [
        ("harvest book --out", "intro.tex", CHAPTER),
        ("harvest book --out", "Makefile", "all:\n"),
        ("harvest book --out", "package.json", "{\n  \"name\": \"notes\"\n}\n"),
        ("convert in.jsonl --to csv", "notes.md", "# Notes\n"),
        ("convert in.jsonl", "index.html", "<!doctype html>\n<h1>Home</h1>\n"),
        ("convert in.jsonl", "grades.csv", "name,grade\nAda,1\n"),
        ("convert in.jsonl", "guests.tsv", "Ada\nBo\n"),
        ("convert in.jsonl", "notes.txt", "Buy milk.\n\nCall Bo.\n"),
        ("convert in.jsonl", "events.jsonl", "{\"level\": \"info\"}\n"),
        ("convert in.jsonl", "train.txt", "A O\nring B-TERM\n\n"),
        (&scores, "corpus.csv", "sentence,word_labels\nA ring,O B-TERM\n"),
        (&errors, "other.jsonl", ROW),
    ] {
        workspace.write(name, content);
        workspace.run(&format!("{command} {name}")).fails(&format!("{name}: this file is of another kind"));
        assert_eq!(workspace.read(name), content);
        workspace.run(&format!("{command} {name} --overwrite")).succeeds();
        assert_ne!(workspace.read(name), content);
        workspace.run(&format!("{command} {name}")).succeeds();
    }
    workspace.run("convert in.jsonl brat/a.txt").fails("brat/a.txt: this file is of another kind");
}

#[test]
fn a_command_writes_over_its_own_file_under_any_name() {
    let workspace = with_corpora(Workspace::empty());
    workspace.write("bare.jsonl", r#"{"text":"A ring."}"#);
    workspace.write("tree.jsonl", r#"{"text":"A B-tree","spans":[{"start":2,"end":8,"label":"TERM"}]}"#);
    for format in ["jsonl", "huggingface", "csv", "tsv", "conll", "html", "text"] {
        let name = format!("{format}.out");
        workspace.write(&name, "");
        for input in ["in", "bare", "tree", "in"] {
            workspace.run(&format!("convert {input}.jsonl {name} --to {format}")).succeeds();
            assert_eq!(
                workspace.read(&name),
                workspace.run(&format!("convert {input}.jsonl - --to {format}")).succeeds()
            );
        }
    }
}

#[test]
fn in_an_output_folder_the_users_files_stay() {
    let workspace = Workspace::new();
    let (train, folds) = (TRAIN.to_owned(), format!("{TRAIN} --folds 2"));
    let names = ["training.json", "results.json", "scores.csv", "report.html", "checkpoint.safetensors"];
    let others = [
        (&folds[..], "summary.csv"),
        (&folds, "report.html"),
        (&folds, "cell-002/fold.jsonl"),
        ("quantize float --bits 8", "manifest.json"),
        ("export float", "vocab.txt"),
    ];
    for (number, (command, name)) in names.map(|name| (&train[..], name)).into_iter().chain(others).enumerate() {
        let out = format!("out-{number}");
        workspace.write(format!("{out}/{name}"), r#"{"version": "mine"}"#);
        let before = workspace.files(&out);
        let ran = workspace.run(&format!("{command} --out {out}"));
        ran.fails(&format!("{out}/{name}: this command did not write this file"));
        assert!(ran.err.lines().count() == 1 && workspace.files(&out) == before, "{}", ran.err);
        workspace.run(&format!("{command} --out {out} --overwrite")).succeeds();
        assert!(workspace.files(&out).values().all(|bytes| !bytes.ends_with(b"\"mine\"}")));
    }

    workspace.write("cells/cell-002", "mine");
    workspace.run(&format!("{folds} --out cells")).is_wrong_usage("cells/cell-002: this is a file");
    assert!(!workspace.path("cells/cell-001").exists());
    workspace.write("out-5/scores.csv", "mine");
    workspace.run(&format!("{folds} --out out-5 --summarize")).fails("out-5/scores.csv: this command did not write");
    workspace.write("float/report.html", "mine");
    workspace.run("train tiny.toml --out float --resume").fails("float/report.html: this command did not write");
}

#[test]
fn names_that_only_look_like_ours_are_left_alone() {
    let workspace = with_corpora(Workspace::new());
    let names = [
        "all.csv.partial",
        "manifest.json.partial",
        "checkpoint.safetensors.partial",
        "export.partial/notes.txt",
        "weights-0123456789ab.safetensors",
    ];
    names.iter().for_each(|name| workspace.write(format!("out/{name}"), "mine"));
    for command in ["convert in.jsonl out/all.csv", &format!("{TRAIN} --out out"), "export float --out out"] {
        workspace.run(command).succeeds();
    }
    names.iter().for_each(|name| assert_eq!(workspace.read(&format!("out/{name}")), "mine"));

    let longest = format!("{}.csv", "a".repeat(251));
    workspace.run(&format!("convert in.jsonl {longest}")).succeeds();
    assert_eq!(workspace.read(&longest), workspace.read("out/all.csv"));
}

#[test]
fn an_impossible_output_is_refused_before_anything_is_read() {
    let workspace = Workspace::empty();
    workspace.write("folder/file", "mine");
    let eval = "eval absent.jsonl --model absent/";
    workspace.run(&format!("{eval} --csv missing/a.csv")).fails("missing/a.csv: No such file");
    workspace.run(&format!("{eval} --csv folder")).is_wrong_usage("folder: this is a folder");
    workspace.run(&format!("{eval} --csv a.csv --errors folder/../a.csv")).is_wrong_usage("two outputs");
    workspace.run("harvest absent --out folder/file").fails("folder/file: this file is of another kind");
    for command in ["train --train absent --out", "quantize absent/ --bits 4 --out", "convert absent --to brat"] {
        workspace.run(&format!("{command} folder/file")).is_wrong_usage("folder/file: this is a file");
    }
    workspace.run("train --train absent --out new/model").fails("absent: No such file");
    assert!(workspace.files("").len() == 1 && !workspace.path("new").exists());
}

#[test]
fn a_replaced_file_keeps_its_mode_and_owner() {
    let workspace = with_corpora(Workspace::empty());
    let scores = format!("{EVAL} --csv");
    for (command, name, mode) in
        [("convert in.jsonl", "a.conll", 0o600), ("harvest book --out", "a.jsonl", 0o664), (&scores, "a.csv", 0o440)]
    {
        workspace.write(name, "");
        let earlier = restrict(&workspace, name, mode);
        workspace.run(&format!("{command} {name}")).succeeds();
        assert!(access(&workspace, name) == earlier && !workspace.read(name).is_empty(), "{name}");
    }
    fs::create_dir(workspace.path("empty")).unwrap();
    let earlier = restrict(&workspace, "empty", 0o750);
    workspace.run("convert in.jsonl empty --to brat").succeeds();
    assert_eq!((access(&workspace, "empty"), workspace.files("empty").len()), (earlier, 2));
}

#[test]
fn a_replaced_model_is_as_private_as_it_was() {
    let workspace = Workspace::new();
    workspace.run("export tiny --out exported").succeeds();
    for (command, out) in [(TRAIN, "float"), ("quantize float --bits 8", "tiny"), ("export float", "exported")] {
        let paths = || Vec::from_iter(workspace.files(out).into_keys().map(|name| format!("{out}/{}", name.display())));
        let modes = [0o600, 0o640].into_iter().cycle();
        let earlier = Vec::from_iter(paths().iter().zip(modes).map(|(path, mode)| restrict(&workspace, path, mode)));
        workspace.run(&format!("{command} --out {out} --overwrite")).succeeds();
        assert_eq!(Vec::from_iter(paths().iter().map(|path| access(&workspace, path))), earlier, "{command}");
    }
}

#[test]
fn pipes_and_devices_are_written_to() {
    let workspace = with_corpora(Workspace::empty());
    make_pipe(&workspace, "pipe");
    workspace.run(&format!("{EVAL} --csv scores.csv")).succeeds();
    let (row, scores) = (workspace.read("in.jsonl"), workspace.read("scores.csv"));
    for (command, expected) in [("convert in.jsonl", &row), (&format!("{EVAL} --csv"), &scores)] {
        let pipe = workspace.path("pipe");
        let reader = thread::spawn(|| fs::read_to_string(pipe).unwrap());
        workspace.run(&format!("{command} pipe")).succeeds();
        assert!(workspace.path("pipe").metadata().unwrap().file_type().is_fifo());
        assert_eq!(&reader.join().unwrap(), expected);
    }

    // Through a link of the test's own, so that a fault here could not replace the system's.
    symlink("/dev/fd/1", workspace.path("stdout")).unwrap();
    assert_eq!(workspace.run("convert in.jsonl stdout").succeeds(), row);
    let mut log = File::create(workspace.path("log")).unwrap();
    log.write_all(b"before\n").unwrap();
    run(workspace.command(&format!("{EVAL} --csv stdout")).stdout(log)).succeeds();
    assert_eq!(workspace.read("log"), format!("before\n{scores}{}", workspace.run(EVAL).succeeds()));
}

#[test]
fn a_link_that_is_named_is_followed_and_one_in_a_folder_is_not() {
    let workspace = with_corpora(Workspace::new());
    symlink("book/latest.jsonl", workspace.path("link.jsonl")).unwrap();
    for input in ["brat", "in.jsonl"] {
        workspace.run(&format!("convert {input} link.jsonl")).succeeds();
    }
    assert!(
        workspace.path("link.jsonl").is_symlink() && workspace.read("book/latest.jsonl") == workspace.read("in.jsonl")
    );
    symlink("book/one.tex", workspace.path("disguised.jsonl")).unwrap();
    workspace.run("convert in.jsonl disguised.jsonl").fails("of another kind");
    symlink("loop.jsonl", workspace.path("loop.jsonl")).unwrap();
    workspace.run("convert in.jsonl loop.jsonl").fails("loop.jsonl: Too many levels of symbolic links");

    let before = workspace.files("float");
    fs::create_dir(workspace.path("out")).unwrap();
    symlink("../float/report.html", workspace.path("out/report.html")).unwrap();
    workspace.run(&format!("{TRAIN} --out out")).fails("out/report.html: this command did not write");
    workspace.run(&format!("{TRAIN} --out out --overwrite")).succeeds();
    assert!(!workspace.path("out/report.html").is_symlink() && workspace.files("float") == before);
}

/// A run that holds its folder, as it waits for a test set from a pipe. It is killed when dropped.
struct Waiting {
    child: Child,
    _pipe: File,
}

impl Waiting {
    fn start(workspace: &Workspace, arguments: &str) -> Self {
        let _ = fs::remove_file(workspace.path("slow.jsonl"));
        make_pipe(workspace, "slow.jsonl");
        let child = workspace.command(&format!("{arguments} --test slow.jsonl")).stderr(Stdio::null()).spawn().unwrap();
        // This returns once the run has opened the other end.
        Self { child, _pipe: File::options().write(true).open(workspace.path("slow.jsonl")).unwrap() }
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_folder_has_one_run_at_a_time_and_a_kill_frees_it() {
    let workspace = Workspace::new();
    let first = Waiting::start(&workspace, &format!("{TRAIN} --out out"));
    for command in [TRAIN, "quantize float --bits 8", "calibrate float definitions-dev.jsonl", "export float"] {
        workspace.run(&format!("{command} --out float/../out --overwrite")).fails(IN_USE);
    }
    drop(first);
    workspace.run("quantize float --bits 4 --out out").succeeds();
    assert!(workspace.files("out") == workspace.files("tiny"));
}

#[test]
fn cells_run_side_by_side_but_none_twice() {
    let workspace = Workspace::new();
    let folds = format!("{TRAIN} --folds 3 --resume --out out");
    let second = Waiting::start(&workspace, &format!("{folds} --cell 2"));
    workspace.run(&format!("{folds} --cell 2")).fails(&format!("out/cell-002: {IN_USE}"));
    workspace.run(&folds).fails(&format!("out/cell-002: {IN_USE}"));
    workspace.run(&format!("{folds} --cell 1")).succeeds();
    workspace.run(&format!("{folds} --summarize")).tells("1 of 3 cells have finished");
    drop(second);

    let all = Waiting::start(&workspace, &folds);
    workspace.run(&format!("{folds} --cell 3")).fails(&format!("out: {IN_USE}"));
    assert!(!workspace.path("out/cell-003").exists());
    drop(all);
    workspace.run(&folds).tells("3 of 3 cells have finished");
}
