//! A full disk, a kill and too little memory, each brought about by a limit on the process.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::support::{DEFINITION, Desk, Files, Ran, run};

/// A file that grows past 4 KiB kills the process, or with the signal ignored fails to be written.
const KILL: &str = "ulimit -f 4 -c 0";
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 4";
const TWO_GIGABYTES: &str = "ulimit -v 2000000";

fn run_under(limit: &str, desk: &Desk, arguments: &str) -> Ran {
    let (inner, mut shell) = (desk.command(arguments), Command::new("bash"));
    shell.args(["-c", &format!("{limit}; exec \"$@\""), "bash"]).arg(inner.get_program()).args(inner.get_args());
    shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    run(shell.current_dir(desk.path("")))
}

/// Runs a command that would replace what `folder` holds, and sees that what `is_kept` stays as it was.
fn assert_survives(desk: &Desk, arguments: &str, folder: &str, is_kept: fn(&str) -> bool) {
    let kept = || Files::from_iter(desk.files(folder).into_iter().filter(|(path, _)| is_kept(path.to_str().unwrap())));
    let before = kept();
    assert!(!before.is_empty());
    let is_whole = || {
        let after = kept();
        before.iter().all(|(path, bytes)| after.get(path) == Some(bytes))
    };

    run_under(FULL_DISK, desk, arguments).fails("File too large");
    assert!(is_whole() && desk.files(folder).keys().all(|path| path.extension() != Some("partial".as_ref())));
    assert_eq!(run_under(KILL, desk, arguments).status, None);
    assert!(is_whole());

    desk.run(arguments).succeeds();
    assert!(!is_whole(), "the command replaces nothing");
}

#[test]
fn train_leaves_the_earlier_model() {
    let is_of_the_model = |name: &str| ["manifest", "vocab", "weights"].iter().any(|start| name.starts_with(start));
    assert_survives(&Desk::new(), "train tiny.toml --max-steps 2 --out float --overwrite", "float", is_of_the_model);
}

#[test]
fn quantize_leaves_the_earlier_model() {
    assert_survives(&Desk::new(), "quantize float --bits 8 --out tiny --overwrite", "tiny", |_| true);
}

#[test]
fn export_leaves_the_earlier_checkpoint() {
    let desk = Desk::new();
    desk.run("export tiny --out out").succeeds();
    assert_survives(&desk, "export float --out out --overwrite", "out", |_| true);
}

#[test]
fn what_a_kill_leaves_half_written_is_cleared_away() {
    let desk = Desk::new();
    for command in ["train tiny.toml --max-steps 2", "export float", "quantize float --bits 8"] {
        assert_eq!(run_under(KILL, &desk, &format!("{command} --overwrite --out littered")).status, None);
        assert!(desk.files("littered").keys().any(|path| path.to_str().unwrap().contains(".partial")), "{command}");
        desk.run(&format!("{command} --overwrite --out littered")).succeeds();
        desk.run(&format!("{command} --overwrite --out clean")).succeeds();
        assert!(desk.files("littered") == desk.files("clean"), "{command}");
    }
}

#[test]
fn a_private_file_is_private_while_it_is_written() {
    let desk = Desk::new();
    desk.write("out/all.conll", "earlier O\n");
    fs::set_permissions(desk.path("out/all.conll"), PermissionsExt::from_mode(0o600)).unwrap();
    let killed = run_under(&format!("umask 0; {KILL}"), &desk, "convert definitions-train.jsonl out/all.conll");
    assert_eq!(killed.status, None);
    let mode = |name| desk.path("out").join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(Vec::from_iter(desk.files("out").into_keys().map(mode)), [0o600, 0o600]);
}

#[test]
fn convert_leaves_the_earlier_corpus() {
    let desk = Desk::new();
    desk.write("out/all.conll", "earlier O\n");
    assert_survives(&desk, "convert definitions-train.jsonl out/all.conll", "out", |_| true);
}

#[test]
fn site_leaves_the_earlier_pages() {
    let desk = Desk::new();
    desk.write("book/index.html", format!("<p>{DEFINITION}</p><pre>{}</pre>", "code ".repeat(2000)));
    assert_survives(&desk, "site book --model tiny --cache cache", "book", |_| true);
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let desk = Desk::new();
    for (name, content, cause) in [
        ("long.txt", "a ".repeat(9 << 20), "16 MiB"),
        ("long.jsonl", json!({"text": "a ".repeat(9 << 20)}).to_string(), "16 MiB"),
        ("deep.jsonl", format!("{{\"text\": \"a\", \"spans\": {}", "[".repeat(1 << 20)), "line 1"),
        ("deep.html", "<div>".repeat(1 << 20), "512 deep"),
        ("deep.tex", "\\emph{".repeat(1 << 20), "512 deep"),
    ] {
        desk.write(name, content);
        let ran = run_under(TWO_GIGABYTES, &desk, &format!("tag --model tiny {name}"));
        [name, cause].iter().for_each(|part| ran.fails(part));
    }
}

#[test]
fn no_number_in_a_manifest_makes_the_loader_allocate_without_bound() {
    let desk = Desk::new();
    let whole = desk.read("tiny/manifest.json");
    let sizes = ["vocab_size", "hidden_size", "layers", "heads", "intermediate_size", "positions", "token_types"];
    let keys = sizes.map(|size| format!("/encoder/{size}")).into_iter();
    for key in keys.chain(["/window", "/files/0/bytes", "/files/1/bytes", "/probe/ids/0"].map(String::from)) {
        for number in [1_000_000, u32::MAX.into(), u64::MAX] {
            desk.write("tiny/manifest.json", &whole);
            desk.edit_json("tiny/manifest.json", |manifest| *manifest.pointer_mut(&key).unwrap() = json!(number));
            run_under(TWO_GIGABYTES, &desk, "tag --model tiny --text a").fails("error: tiny");
        }
    }
}
