//! `export`, and reading its folders back.

use std::collections::BTreeMap;
use std::fs;

use safetensors::{Dtype, SafeTensors};
use serde_json::json;

use crate::support::Desk;

/// A file's tensors, each with its shape.
pub fn tensors(desk: &Desk, path: &str) -> BTreeMap<String, (Vec<usize>, Vec<f32>)> {
    let bytes = fs::read(desk.path(path)).unwrap();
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

fn names(desk: &Desk, folder: &str) -> Vec<String> {
    desk.files(folder).into_keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn an_exported_model_is_read_back_whole() {
    let desk = Desk::new();
    desk.edit_json("float/manifest.json", |manifest| manifest["min_score"] = json!(0.75));
    desk.run("export float --out out").tells("pytorch-crf decodes them with crf.safetensors");
    assert_eq!(
        names(&desk, "out"),
        ["config.json", "crf.safetensors", "model.safetensors", "tokenizer_config.json", "vocab.txt"]
    );
    assert_eq!(desk.json("out/config.json")["id2label"], json!({"0": "O", "1": "B-TERM", "2": "I-TERM"}));

    desk.run("quantize float --bits 8 --out direct").succeeds();
    desk.run("quantize out --bits 8 --out round-trip").succeeds();
    assert!(desk.files("direct") == desk.files("round-trip"));

    fs::remove_file(desk.path("out/crf.safetensors")).unwrap();
    desk.run("tag --model out").fails("out/crf.safetensors: the file is missing; to tag without the CRF");
    desk.edit_json("out/config.json", |config| config["definienda"]["head"] = json!("softmax"));
    assert!(desk.f1("out") > 0.8);
}

#[test]
fn the_crf_has_pytorch_crfs_names_and_forbids_what_ours_does() {
    let desk = Desk::new();
    desk.run("export float --out out").succeeds();
    let forbidden = tensors(&desk, "out/crf.safetensors").into_iter().map(|(name, (shape, values))| {
        (name, json!([shape, Vec::from_iter((0..values.len()).filter(|&index| values[index] < -1000.0))]))
    });
    let expected = json!({"end_transitions": [[3], []], "start_transitions": [[3], [2]], "transitions": [[3, 3], [2]]});
    assert_eq!(forbidden.collect::<serde_json::Value>(), expected);
}

#[test]
fn a_quantized_model_is_exported_as_floats() {
    let desk = Desk::new();
    desk.run("export tiny --out out").succeeds();
    desk.write("tiny.jsonl", desk.run("tag definitions-dev.jsonl --model tiny --format jsonl").succeeds());
    assert!(desk.run("eval tiny.jsonl --model out --json").json()["strict"]["f1"].as_f64().unwrap() > 0.99);
}

#[test]
fn a_checkpoint_from_transformers_leaves_as_it_came() {
    let desk = Desk::new();
    for (checkpoint, class) in [("tiny-roberta", "RobertaForMaskedLM"), ("tiny-xlm-roberta", "XLMRobertaForMaskedLM")] {
        desk.run(&format!("export {checkpoint} --out out --overwrite")).succeeds();
        let mut expected = tensors(&desk, &format!("{checkpoint}/model.safetensors"));
        // No token has the first two positions.
        let (shape, positions) = expected.get_mut("roberta.embeddings.position_embeddings.weight").unwrap();
        positions[..2 * shape[1]].fill(0.0);
        assert!(tensors(&desk, "out/model.safetensors") == expected);
        assert_eq!(desk.read("out/tokenizer.json"), desk.read(&format!("{checkpoint}/tokenizer.json")));

        let (ours, theirs) = (desk.json("out/config.json"), desk.json(&format!("{checkpoint}/config.json")));
        assert_eq!(ours["architectures"], json!([class]));
        for (key, value) in ours.as_object().unwrap() {
            assert!(*value == theirs[key] || ["definienda", "layer_norm_eps"].contains(&key.as_str()), "{key}");
        }
    }
}

#[test]
fn a_checkpoint_is_replaced_only_when_asked_and_other_files_stay() {
    let desk = Desk::new();
    desk.write("out/README.md", "A model card");
    desk.run("export float --out out").succeeds();
    let before = desk.files("out");
    desk.run("export tiny-roberta --out out").fails("out: it holds a checkpoint's files already");

    desk.write("old-bert/vocab.txt", desk.read("old-bert/vocab.txt").replace("[PAD]", "[NONE]"));
    desk.run("export old-bert --out out --overwrite").fails("the vocabulary has no [PAD]");
    assert!(desk.files("out") == before);

    desk.run("export tiny-roberta --out out --overwrite").succeeds();
    assert_eq!(
        names(&desk, "out"),
        ["README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    );
    desk.run("export absent/ --out new").fails("absent/: there is no such folder");
    assert!(!desk.path("new").exists());
}
