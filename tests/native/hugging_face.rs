//! Folders as transformers writes them. src/model/tests.rs compares the numbers with PyTorch's.

use std::collections::BTreeMap;
use std::fs;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

use crate::export::tensors;
use crate::support::{DEFINITION, Workspace, load, rows, terms};

/// Writes the model `float` in the style of the first BERT checkpoints: a bare config, vocab.txt,
/// and the old names of tensors. Its tags come in another order than ours. `edit` sees each tensor.
pub fn export(workspace: &Workspace, folder: &str, edit: impl Fn(&str, &mut [f32])) {
    let files = workspace.json("float/manifest.json")["files"].clone();
    let [vocabulary, shard] = [0, 1].map(|index| format!("float/{}", files[index]["name"].as_str().unwrap()));
    workspace.write(format!("{folder}/vocab.txt"), workspace.read(&vocabulary));
    let mut config = workspace.json("tiny-bert/config.json");
    config.as_object_mut().unwrap().retain(|key, _| key != "model_type" && key != "layer_norm_eps");
    config["id2label"] = json!({"0": "B-TERM", "1": "I-TERM", "2": "O"});
    workspace.write(format!("{folder}/config.json"), config.to_string());

    let mut tensors = BTreeMap::new();
    for (band, tensor) in SafeTensors::deserialize(&fs::read(workspace.path(shard)).unwrap()).unwrap().tensors() {
        let name = band.replace("@0", "").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let mut values: Vec<f32> = bytemuck::pod_collect_to_vec(tensor.data());
        let (third, mut shape) = (values.len() / 3, Vec::from_iter(tensor.shape().iter().copied().filter(|&n| n > 1)));
        edit(&name, &mut values);
        if name.starts_with("classifier") {
            values.rotate_left(third);
            tensors.insert(name, (shape, values));
        } else if name.contains("qkv") {
            shape[0] /= 3;
            for (part, values) in ["query", "key", "value"].into_iter().zip(values.chunks(third)) {
                tensors.insert(format!("bert.{}", name.replace("qkv", part)), (shape.clone(), values.to_vec()));
            }
        } else if !name.starts_with("crf") {
            tensors.insert(format!("bert.{name}"), (shape, values));
        }
    }
    let views = tensors.iter().map(|(name, (shape, values))| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values)).unwrap())
    });
    workspace.write(format!("{folder}/model.safetensors"), safetensors::serialize(views, None).unwrap());
}

#[test]
fn a_token_classifier_tags_as_it_is() {
    let workspace = Workspace::new();
    export(&workspace, "old", |_, _| {});
    let text = format!("The Euler number of a ring counts the ideals that form a chain. {DEFINITION}");
    assert_eq!(terms(&workspace.pipe(text, "tag --model old --format jsonl").json()), ["Euler number", "bipartite"]);
    assert_eq!(workspace.run("info --model old --json").json()["text_rules"], "plain");
}

#[test]
fn a_bare_encoder_is_described_and_quantized_but_cannot_tag() {
    let workspace = Workspace::new();
    for (base, task) in
        [("tiny-bert", "tag"), ("old-bert", "mlm"), ("tiny-roberta", "mlm"), ("tiny-xlm-roberta", "mlm")]
    {
        workspace.run(&format!("quantize {base} --bits 4 --out packed --overwrite")).succeeds();
        for model in [base, "packed"] {
            let info = workspace.run(&format!("info --json --model {model}")).json();
            assert_eq!((&info["task"], &info["labels"]), (&json!(task), &json!([])));
            workspace.run(&format!("tag --model {model}")).fails(&format!("{model}: this is an encoder with no head"));
        }
    }
    workspace.edit_json("tiny-roberta/config.json", |config| config["tie_word_embeddings"] = json!(false));
    assert_eq!(workspace.run("info --json --model tiny-roberta").json()["task"], "tag");
}

/// tests/reference/entities.py wrote the pipeline's.
fn assert_finds_the_pipelines_entities(checkpoint: &str) {
    let (model, name) = (load(checkpoint).unwrap(), checkpoint.rsplit('/').next().unwrap());
    let passages = rows(&fs::read_to_string(format!("tests/fixtures/pytorch/{name}.jsonl")).unwrap());
    assert!(passages.iter().flat_map(terms).count() > 10);
    for passage in passages {
        let text = passage["text"].as_str().unwrap();
        let points = |bytes: usize| text[..bytes].chars().count();
        let spans = model.tag(text).unwrap().into_iter();
        let spans =
            spans.map(|span| json!({"start": points(span.start), "end": points(span.end), "label": span.label}));
        assert_eq!(spans.collect::<Value>(), passage["spans"], "{text}");
    }
}

#[test]
fn a_token_classifier_gives_the_pipelines_entities() {
    assert_finds_the_pipelines_entities("tests/fixtures/tiny-ner");
}

#[test]
#[ignore = "downloads 430 MB"]
fn bert_base_ner_gives_the_pipelines_entities() {
    assert_finds_the_pipelines_entities("dslim/bert-base-NER");
}

#[test]
#[cfg(feature = "wgpu")]
fn a_softmax_head_gives_the_same_entities_on_a_gpu() {
    let scores = Workspace::new().run("eval pytorch/tiny-ner.jsonl --model tiny-ner --json --device wgpu").json();
    assert_eq!(scores["strict"]["f1"], 1.0);
}

#[test]
fn roberta_and_xlm_roberta_train_and_quantize_under_both_rules() {
    let workspace = Workspace::new();
    for (base, rules) in
        [("roberta", "plain"), ("roberta", "scientific"), ("xlm-roberta", "plain"), ("xlm-roberta", "scientific")]
    {
        workspace.recipe("rules.toml", &format!("text_rules = '{rules}'"));
        workspace.run(&format!("train rules.toml --base tiny-{base} --out {base}-{rules}")).succeeds();
        workspace.run(&format!("quantize {base}-{rules} --bits 8 --out packed --overwrite")).succeeds();
        assert!(workspace.f1("packed") > 0.85, "{base}, {rules}: {}", workspace.f1("packed"));
        assert_eq!(workspace.files("packed").len(), 3);
    }
}

/// Both files have transposed weights, and weights that lie side by side in one storage.
#[test]
fn pickled_weights_are_read_in_both_of_pytorchs_formats() {
    let workspace = Workspace::new();
    let expected = tensors(&workspace, "pytorch/old-bert.safetensors");
    let files =
        ["old-bert/pytorch_model.bin", "pytorch/old-bert.bin"].map(|path| fs::read(workspace.path(path)).unwrap());
    assert_eq!(files.each_ref().map(|bytes| bytes.starts_with(b"PK")), [false, true]);
    for bytes in files {
        workspace.write("old-bert/pytorch_model.bin", &bytes);
        workspace.run("export old-bert --out out --overwrite").succeeds();
        assert!(tensors(&workspace, "out/model.safetensors") == expected);

        for length in [0, 100, bytes.len() / 2, bytes.len() - 30] {
            workspace.write("old-bert/pytorch_model.bin", &bytes[..length]);
            workspace.run("info --model old-bert").fails("old-bert/pytorch_model.bin: ");
        }
    }
}

#[test]
fn a_pickle_is_never_executed() {
    let workspace = Workspace::new();
    // Python would make the folder `made`.
    workspace.write("old-bert/pytorch_model.bin", b"\x80\x02cos\nmkdir\nX\x04\x00\x00\x00made\x85R.");
    workspace.run("info --model old-bert").fails("old-bert/pytorch_model.bin: ");
    assert!(!workspace.path("made").exists());
}

#[test]
fn where_no_file_says_so_the_vocabulary_shows_whether_case_is_kept() {
    let workspace = Workspace::new();
    let lowercases = || {
        workspace.run("export old-bert --out out --overwrite").succeeds();
        workspace.json("out/tokenizer_config.json")["do_lower_case"] == true
    };
    assert!(lowercases());
    workspace
        .write("old-bert/vocab.txt", workspace.read("old-bert/vocab.txt").replace("\nc", "\nC").replace("\ns", "\nS"));
    assert!(!lowercases());
    workspace.write("old-bert/tokenizer_config.json", r#"{"do_lower_case": true}"#);
    assert!(lowercases());
}

#[test]
fn a_damaged_tokenizer_is_named() {
    for (base, key, value, message) in [
        ("tiny-roberta", "/model/merges/0", json!("long".repeat(99) + " er"), "the merge of"),
        ("tiny-roberta", "/added_tokens/4/id", json!(4_000_000_000u32), "the vocabulary has 4000000001 pieces"),
        ("tiny-roberta", "/pre_tokenizer", json!(null), "only byte-level BPE"),
        ("tiny-xlm-roberta", "/model/unk_id", json!(9999), "The `unk_id` is larger"),
        (
            "tiny-xlm-roberta",
            "/normalizer/precompiled_charsmap",
            json!("BAAAAAAAAAA="),
            "precompiled_charsmap is damaged",
        ),
    ] {
        let workspace = Workspace::new();
        workspace.edit_json(&format!("{base}/tokenizer.json"), |json| *json.pointer_mut(key).unwrap() = value);
        workspace.run(&format!("info --model {base}")).fails(&format!("{base}/tokenizer.json: {message}"));
    }
}

#[test]
fn a_checkpoint_of_another_kind_is_refused() {
    for (file, key, value, message) in [
        ("config.json", "/model_type", json!("deberta"), "config.json: model_type is \"deberta\", and only"),
        ("config.json", "/hidden_act", json!("relu"), "config.json: hidden_act is \"relu\""),
        ("config.json", "/is_decoder", json!(true), "config.json: is_decoder is true"),
        ("config.json", "/num_hidden_layers", json!(3), "model.safetensors: bert.encoder.layer.2.attention.self.query"),
        ("config.json", "/intermediate_size", json!(64), "model.safetensors: encoder.layer.0.intermediate.dense"),
        ("tokenizer.json", "/model", json!({"type": "WordLevel"}), "tokenizer.json: the model is WordLevel"),
        ("tokenizer.json", "/normalizer", json!({"type": "NFKC"}), "tokenizer.json: the step NFKC is not supported"),
    ] {
        let workspace = Workspace::new();
        workspace.edit_json(&format!("tiny-bert/{file}"), |json| *json.pointer_mut(key).unwrap() = value);
        workspace.run("train tiny.toml --out model").fails(&format!("tiny-bert/{message}"));
    }
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    let workspace = Workspace::new();
    let fails = |message| workspace.run("info --model old").fails(message);
    export(&workspace, "old", |_, values| values[0] = f32::NAN);
    fails("old/model.safetensors: bert.embeddings.word_embeddings.weight: a value is infinite or not a number");

    export(&workspace, "old", |_, _| {});
    workspace.write("old/vocab.txt", workspace.read("old/vocab.txt").replace("[CLS]", "<s>"));
    fails("old/vocab.txt: the vocabulary has no [CLS]");
    workspace.write("old/model.safetensors", &fs::read(workspace.path("old/model.safetensors")).unwrap()[..9000]);
    fails("old/model.safetensors: cut off");
    for (file, message) in [
        ("model.safetensors", "neither model.safetensors nor pytorch_model.bin"),
        ("vocab.txt", "neither vocab.txt nor tokenizer.json"),
    ] {
        fs::remove_file(workspace.path("old").join(file)).unwrap();
        fails(message);
    }
}

#[test]
fn a_checkpoint_with_added_tokens_is_refused_unless_they_are_special() {
    let workspace = Workspace::new();
    let refusal = |file: &str| format!("{file}: tokens from `add_tokens`, such as \"étale\", are not supported");
    workspace.write("tiny-ner/added_tokens.json", r#"{"[CLS]": 2, "étale": 9000}"#);
    workspace.run("tag --model tiny-ner --text a").fails(&refusal("tiny-ner/added_tokens.json"));
    workspace.write("tiny-ner/special_tokens_map.json", r#"{"additional_special_tokens": ["étale"]}"#);
    workspace.run("tag --model tiny-ner --text a").succeeds();

    let token = json!({"id": 9000, "content": "étale", "special": false});
    workspace.write("old-bert/tokenizer_config.json", json!({"added_tokens_decoder": {"9000": token}}).to_string());
    workspace.run("info --model old-bert").fails(&refusal("old-bert/tokenizer_config.json"));
    workspace.edit_json("tiny-roberta/tokenizer.json", |json| json["added_tokens"].as_array_mut().unwrap().push(token));
    workspace.run("train tiny.toml --base tiny-roberta --out model").fails(&refusal("tiny-roberta/tokenizer.json"));
}
