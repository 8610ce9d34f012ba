//! A model's folder, whole and damaged.

use std::fs;

use serde_json::{Value, json};

use crate::support::Workspace;

fn listed_file(workspace: &Workspace, index: usize) -> String {
    format!("tiny/{}", workspace.json("tiny/manifest.json")["files"][index]["name"].as_str().unwrap())
}

#[test]
fn info_describes_the_model() {
    let workspace = Workspace::new();
    let info = workspace.run("info --model tiny --json").json();
    let facts = json!({"task": "tag", "labels": ["TERM"], "layers": 2, "hidden_size": 32, "bits": 4, "window": 48});
    for (name, fact) in facts.as_object().unwrap() {
        assert_eq!(info[name], *fact, "{name}");
    }
    assert!(workspace.run("info --model tiny").succeeds().contains("\nhidden_size        32\n"));
}

#[test]
fn a_missing_cut_off_or_wrong_file_is_named() {
    let workspace = Workspace::new();
    for file in [0, 1].map(|index| listed_file(&workspace, index)) {
        let whole = fs::read(workspace.path(&file)).unwrap();
        let mut flipped = whole.clone();
        *flipped.last_mut().unwrap() ^= 1;
        for (bytes, cause) in [
            (&whole[..100], "the file is cut off: it has 100 of"),
            (&[], "the file is cut off: it has 0 of"),
            (&flipped, "the wrong file, or a damaged one"),
            (&whole.repeat(2), "the wrong file: it has more than"),
            (b"<!DOCTYPE html><title>Not found</title>", "this is an HTML page"),
        ] {
            workspace.write(&file, bytes);
            workspace.run("tag --model tiny").fails(&format!("{file}: {cause}"));
        }
        fs::remove_file(workspace.path(&file)).unwrap();
        for command in
            ["tag --model", "info --model", "quantize --bits 8 --out new", "train tiny.toml --out new --base"]
        {
            workspace.run(&format!("{command} tiny")).fails(&format!("{file}: the file is missing"));
        }
        workspace.write(&file, whole);
    }
    assert!(!workspace.path("new").exists());
}

#[test]
fn a_wrong_manifest_is_named() {
    let workspace = Workspace::new();
    let whole = workspace.read("tiny/manifest.json");
    let fails = |cause| workspace.run("tag --model tiny").fails(&format!("tiny/manifest.json: {cause}"));
    for (text, cause) in [(&whole[..200], "the file is cut off"), ("{\"name\": \"An app\"}", "not the manifest of a")] {
        workspace.write("tiny/manifest.json", text);
        fails(cause);
    }
    for (key, value, cause) in [
        ("/version", json!(2), "the model has format version 2"),
        ("/window", json!(65), "the window is 65 tokens"),
        ("/labels", json!(["A", "B"]), "the probe does not fit"),
        ("/labels", json!(["A\nB"]), "the label \"A\\nB\" is blank or has a control character"),
        ("/encoder/heads", json!(0), "heads is 0"),
        ("/encoder/layer_norm_epsilon", json!(-1), "the layer norm's epsilon"),
        ("/encoder/layers", json!(3), "the tensor encoder.layer.2.attention.self.qkv.weight is missing"),
        ("/encoder/positions", json!(128), "the tensor embeddings.position_embeddings.weight has the shape"),
        ("/files/0/name", json!("../tiny.toml"), "\"../tiny.toml\" is not the name of a file in the model's folder"),
        ("/files", json!([]), "there is no vocabulary"),
    ] {
        let mut manifest: Value = whole.parse().unwrap();
        *manifest.pointer_mut(key).unwrap() = value;
        workspace.write("tiny/manifest.json", manifest.to_string());
        fails(cause);
    }
}

#[test]
fn a_path_that_is_no_model_is_named() {
    let workspace = Workspace::new();
    workspace.run("tag --model ./absent").fails("./absent: there is no such folder");
    workspace.run("tag --model scores/absent").fails("scores/absent: there is no such folder\n");
    workspace.run("tag --model scores").fails("scores: the folder holds no model");
    workspace.run("tag --model tiny/manifest.json").fails("tiny/manifest.json: this is a file");
}

#[test]
fn a_model_that_gets_its_own_probe_wrong_is_not_used() {
    let workspace = Workspace::new();
    workspace.edit_json("tiny/manifest.json", |manifest| manifest["probe"]["emissions"][0] = json!(100));
    workspace.run("tag --model tiny").fails("tiny: it gives wrong results");
}
