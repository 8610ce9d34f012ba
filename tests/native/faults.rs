//! A full disk, a kill and too little memory, each brought about by a limit on the process.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::support::{DEFINITION, Files, Ran, Workspace, run};

/// A file that grows past 4 KiB kills the process, or with the signal ignored fails to be written.
const KILL: &str = "ulimit -f 4 -c 0";
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 4";
const TWO_GIGABYTES: &str = "ulimit -v 2000000";

fn run_under(limit: &str, workspace: &Workspace, arguments: &str) -> Ran {
    let (inner, mut shell) = (workspace.command(arguments), Command::new("bash"));
    shell.args(["-c", &format!("{limit}; exec \"$@\""), "bash"]).arg(inner.get_program()).args(inner.get_args());
    shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    run(shell.current_dir(workspace.path("")))
}

/// Runs a command that would replace what `folder` holds, and sees that what `is_kept` stays as it was.
fn assert_survives(workspace: &Workspace, arguments: &str, folder: &str, is_kept: fn(&str) -> bool) {
    let kept =
        || Files::from_iter(workspace.files(folder).into_iter().filter(|(path, _)| is_kept(path.to_str().unwrap())));
    let before = kept();
    assert!(!before.is_empty());
    let is_whole = || {
        let after = kept();
        before.iter().all(|(path, bytes)| after.get(path) == Some(bytes))
    };

    run_under(FULL_DISK, workspace, arguments).fails("File too large");
    assert!(is_whole() && workspace.files(folder).keys().all(|path| path.extension() != Some("partial".as_ref())));
    assert_eq!(run_under(KILL, workspace, arguments).status, None);
    assert!(is_whole());

    workspace.run(arguments).succeeds();
    assert!(!is_whole(), "the command replaces nothing");
}

#[test]
fn train_leaves_the_earlier_model() {
    let is_of_the_model = |name: &str| ["manifest", "vocab", "weights"].iter().any(|start| name.starts_with(start));
    assert_survives(
        &Workspace::new(),
        "train tiny.toml --max-steps 2 --out float --overwrite",
        "float",
        is_of_the_model,
    );
}

#[test]
fn quantize_leaves_the_earlier_model() {
    assert_survives(&Workspace::new(), "quantize float --bits 8 --out tiny --overwrite", "tiny", |_| true);
}

#[test]
fn export_leaves_the_earlier_checkpoint() {
    let workspace = Workspace::new();
    workspace.run("export tiny --out out").succeeds();
    assert_survives(&workspace, "export float --out out --overwrite", "out", |_| true);
}

#[test]
fn what_a_kill_leaves_half_written_is_cleared_away() {
    let workspace = Workspace::new();
    for command in ["train tiny.toml --max-steps 2", "export float", "quantize float --bits 8"] {
        assert_eq!(run_under(KILL, &workspace, &format!("{command} --overwrite --out littered")).status, None);
        assert!(
            workspace.files("littered").keys().any(|path| path.to_str().unwrap().contains(".partial")),
            "{command}"
        );
        workspace.run(&format!("{command} --overwrite --out littered")).succeeds();
        workspace.run(&format!("{command} --overwrite --out clean")).succeeds();
        assert!(workspace.files("littered") == workspace.files("clean"), "{command}");
    }
}

#[test]
fn a_private_file_is_private_while_it_is_written() {
    let workspace = Workspace::new();
    workspace.write("out/all.conll", "earlier O\n");
    fs::set_permissions(workspace.path("out/all.conll"), PermissionsExt::from_mode(0o600)).unwrap();
    let killed = run_under(&format!("umask 0; {KILL}"), &workspace, "convert definitions-train.jsonl out/all.conll");
    assert_eq!(killed.status, None);
    let mode = |name| workspace.path("out").join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(Vec::from_iter(workspace.files("out").into_keys().map(mode)), [0o600, 0o600]);
}

#[test]
fn convert_leaves_the_earlier_corpus() {
    let workspace = Workspace::new();
    workspace.write("out/all.conll", "earlier O\n");
    assert_survives(&workspace, "convert definitions-train.jsonl out/all.conll", "out", |_| true);
}

#[test]
fn site_leaves_the_earlier_pages() {
    let workspace = Workspace::new();
    workspace.write("book/index.html", format!("<p>{DEFINITION}</p><pre>{}</pre>", "code ".repeat(2000)));
    assert_survives(&workspace, "site book --model tiny --cache cache", "book", |_| true);
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let workspace = Workspace::new();
    for (name, content, cause) in [
        ("long.txt", "a ".repeat(9 << 20), "16 MiB"),
        ("long.jsonl", json!({"text": "a ".repeat(9 << 20)}).to_string(), "16 MiB"),
        ("deep.jsonl", format!("{{\"text\": \"a\", \"spans\": {}", "[".repeat(1 << 20)), "line 1"),
        ("deep.html", "<div>".repeat(1 << 20), "512 deep"),
        ("deep.tex", "\\emph{".repeat(1 << 20), "512 deep"),
    ] {
        workspace.write(name, content);
        let ran = run_under(TWO_GIGABYTES, &workspace, &format!("tag --model tiny {name}"));
        [name, cause].iter().for_each(|part| ran.fails(part));
    }
}

#[test]
fn no_number_in_a_manifest_makes_the_loader_allocate_without_bound() {
    let workspace = Workspace::new();
    let whole = workspace.read("tiny/manifest.json");
    let sizes = ["vocab_size", "hidden_size", "layers", "heads", "intermediate_size", "positions", "token_types"];
    let keys = sizes.map(|size| format!("/encoder/{size}")).into_iter();
    for key in keys.chain(["/window", "/files/0/bytes", "/files/1/bytes", "/probe/ids/0"].map(String::from)) {
        for number in [1_000_000, u32::MAX.into(), u64::MAX] {
            workspace.write("tiny/manifest.json", &whole);
            workspace.edit_json("tiny/manifest.json", |manifest| *manifest.pointer_mut(&key).unwrap() = json!(number));
            run_under(TWO_GIGABYTES, &workspace, "tag --model tiny --text a").fails("error: tiny");
        }
    }
}
