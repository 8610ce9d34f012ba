//! `export`, and reading its folders back.

use std::collections::BTreeMap;
use std::fs;

use safetensors::{Dtype, SafeTensors};
use serde_json::json;

use crate::support::Workspace;

/// A file's tensors, each with its shape.
pub fn tensors(workspace: &Workspace, path: &str) -> BTreeMap<String, (Vec<usize>, Vec<f32>)> {
    let bytes = fs::read(workspace.path(path)).unwrap();
    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter().map(|(name, tensor)| {
        let values = match tensor.dtype() {
            Dtype::F16 => {
                tensor.data().as_chunks().0.iter().map(|&half| half::f16::from_le_bytes(half).into()).collect()
            }
            _ => bytemuck::pod_collect_to_vec(tensor.data()),
        };
        (name, (tensor.shape().to_vec(), values))
    });
    tensors.collect()
}

fn names(workspace: &Workspace, folder: &str) -> Vec<String> {
    workspace.files(folder).into_keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn an_exported_model_is_read_back_whole() {
    let workspace = Workspace::new();
    workspace.edit_json("float/manifest.json", |manifest| manifest["min_score"] = json!(0.75));
    workspace.run("export float --out out").tells("pytorch-crf decodes them with crf.safetensors");
    assert_eq!(
        names(&workspace, "out"),
        ["config.json", "crf.safetensors", "model.safetensors", "tokenizer_config.json", "vocab.txt"]
    );
    assert_eq!(workspace.json("out/config.json")["id2label"], json!({"0": "O", "1": "B-TERM", "2": "I-TERM"}));

    workspace.run("quantize float --bits 8 --out direct").succeeds();
    workspace.run("quantize out --bits 8 --out round-trip").succeeds();
    assert!(workspace.files("direct") == workspace.files("round-trip"));

    fs::remove_file(workspace.path("out/crf.safetensors")).unwrap();
    workspace.run("tag --model out").fails("out/crf.safetensors: the file is missing; to tag without the CRF");
    workspace.edit_json("out/config.json", |config| config["definienda"]["head"] = json!("softmax"));
    assert!(workspace.f1("out") > 0.8);
}

#[test]
fn the_crf_has_pytorch_crfs_names_and_forbids_what_ours_does() {
    let workspace = Workspace::new();
    workspace.run("export float --out out").succeeds();
    let forbidden = tensors(&workspace, "out/crf.safetensors").into_iter().map(|(name, (shape, values))| {
        (name, json!([shape, Vec::from_iter((0..values.len()).filter(|&index| values[index] < -1000.0))]))
    });
    let expected = json!({"end_transitions": [[3], []], "start_transitions": [[3], [2]], "transitions": [[3, 3], [2]]});
    assert_eq!(forbidden.collect::<serde_json::Value>(), expected);
}

#[test]
fn a_quantized_model_is_exported_as_floats() {
    let workspace = Workspace::new();
    workspace.run("export tiny --out out").succeeds();
    workspace.write("tiny.jsonl", workspace.run("tag definitions-dev.jsonl --model tiny --format jsonl").succeeds());
    assert!(workspace.run("eval tiny.jsonl --model out --json").json()["strict"]["f1"].as_f64().unwrap() > 0.99);
}

#[test]
fn a_checkpoint_from_transformers_leaves_as_it_came() {
    let workspace = Workspace::new();
    for (checkpoint, class) in [("tiny-roberta", "RobertaForMaskedLM"), ("tiny-xlm-roberta", "XLMRobertaForMaskedLM")] {
        workspace.run(&format!("export {checkpoint} --out out --overwrite")).succeeds();
        let mut expected = tensors(&workspace, &format!("{checkpoint}/model.safetensors"));
        // No token has the first two positions.
        let (shape, positions) = expected.get_mut("roberta.embeddings.position_embeddings.weight").unwrap();
        positions[..2 * shape[1]].fill(0.0);
        assert!(tensors(&workspace, "out/model.safetensors") == expected);
        assert_eq!(workspace.read("out/tokenizer.json"), workspace.read(&format!("{checkpoint}/tokenizer.json")));

        let (ours, theirs) = (workspace.json("out/config.json"), workspace.json(&format!("{checkpoint}/config.json")));
        assert_eq!(ours["architectures"], json!([class]));
        for (key, value) in ours.as_object().unwrap() {
            assert!(*value == theirs[key] || ["definienda", "layer_norm_eps"].contains(&key.as_str()), "{key}");
        }
    }
}

#[test]
fn a_checkpoint_is_replaced_only_when_asked_and_other_files_stay() {
    let workspace = Workspace::new();
    workspace.write("out/README.md", "A model card");
    workspace.run("export float --out out").succeeds();
    let before = workspace.files("out");
    workspace.run("export tiny-roberta --out out").fails("out: it holds a checkpoint's files already");

    workspace.write("old-bert/vocab.txt", workspace.read("old-bert/vocab.txt").replace("[PAD]", "[NONE]"));
    workspace.run("export old-bert --out out --overwrite").fails("the vocabulary has no [PAD]");
    assert!(workspace.files("out") == before);

    workspace.run("export tiny-roberta --out out --overwrite").succeeds();
    assert_eq!(
        names(&workspace, "out"),
        ["README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    );
    workspace.run("export absent/ --out new").fails("absent/: there is no such folder");
    assert!(!workspace.path("new").exists());
}
