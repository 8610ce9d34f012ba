use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Workspace, run};

/// Three epochs, scored at steps that fall within them, with a checkpoint after every step.
const TRAIN: &str = "train often.toml --epochs 3 --out";

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.recipe("often.toml", "score_every = 5\ncheckpoint_seconds = 0\njoin = 0.1");
    workspace
}

/// Kills a run some time after it has told two scores. Gives its log, and whether it had finished.
fn interrupt(workspace: &Workspace, out: &str, delay: Duration) -> (String, bool) {
    let mut child = workspace.command(&format!("{TRAIN} {out} --resume")).stderr(Stdio::piped()).spawn().unwrap();
    let (mut log, mut told) = (String::new(), BufReader::new(child.stderr.take().unwrap()));
    while log.matches(": loss").count() < 2 && told.read_line(&mut log).unwrap() > 0 {}
    sleep(delay);
    child.kill().unwrap();
    let status = child.wait().unwrap();
    assert!(!log.contains("error"), "{log}");
    (log, status.success())
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one() {
    let workspace = workspace();
    workspace.run(&format!("{TRAIN} unbroken")).succeeds();

    let mut resumed = 0;
    // The delays land the kills in steps, in scoring and in writing.
    for round in 0.. {
        let (log, has_finished) = interrupt(&workspace, "broken", Duration::from_millis(round * 7 % 23));
        resumed += usize::from(log.contains("going on after step"));
        workspace.run("info --model broken").succeeds();
        if has_finished || log.contains("finished already") {
            break;
        }
    }
    workspace.run(&format!("{TRAIN} broken --resume")).tells("this run has finished already");
    assert!(resumed >= 2, "it was resumed {resumed} times");
    assert!(workspace.files("broken") == workspace.files("unbroken"));
}

#[test]
fn the_number_of_threads_does_not_change_the_weights() {
    let workspace = workspace();
    for threads in ["1", "3"] {
        let mut command =
            workspace.command(&format!("train tiny.toml --max-steps 6 --batch-size 64 --out on-{threads}"));
        run(command.env("RAYON_NUM_THREADS", threads)).succeeds();
    }
    assert!(workspace.files("on-1") == workspace.files("on-3"));
}

#[test]
fn only_the_same_run_is_resumed() {
    let workspace = workspace();
    interrupt(&workspace, "model", Duration::ZERO);
    // The next run would clear away the lock and whatever else the kill has left.
    workspace.run(&format!("{TRAIN} model")).fails("go on with --resume");
    let before = workspace.files("model");
    let other = "model/training.json: that run had other settings, other data or another base";

    workspace.run(&format!("{TRAIN} model --resume --seed 2")).fails(other);
    workspace.run(&format!("{TRAIN} model --resume --base float")).fails(other);
    for corpus in ["definitions-train.jsonl", "definitions-dev.jsonl"] {
        let text = workspace.read(corpus);
        workspace.write(corpus, text.replacen("TERM", "OTHER", 1));
        workspace.run(&format!("{TRAIN} model --resume")).fails(other);
        workspace.write(corpus, text);
    }
    assert!(workspace.files("model") == before);

    workspace.write("model/checkpoint.safetensors", &before[std::path::Path::new("checkpoint.safetensors")][..5000]);
    workspace.run(&format!("{TRAIN} model --resume")).fails("model/checkpoint.safetensors: the checkpoint is damaged");
}
