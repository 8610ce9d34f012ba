use serde_json::{Value, json};

use crate::support::{Workspace, lines, load};

const TEXT: &str = "The ideals of a ring form a chain. Every ring counts the ideals.";

fn sorted(row: &Value) -> Vec<&str> {
    let phrases = row["keyphrases"].as_array().unwrap();
    assert!(phrases.is_sorted_by(|one, other| one["score"].as_f64() >= other["score"].as_f64()));
    let mut texts = Vec::from_iter(phrases.iter().map(|phrase| phrase["text"].as_str().unwrap()));
    texts.sort_unstable();
    texts
}

#[test]
fn phrases_are_learnt_from_lists_and_merged_with_a_classifiers() {
    let workspace = Workspace::new();
    workspace
        .run("train tasks/recipe.toml --task keyphrases --out phrases")
        .tells("keyphrases that don't occur in their text");
    assert_eq!(sorted(&workspace.pipe(TEXT, "keyphrases --model phrases --format jsonl").json()), ["ideals", "ring"]);

    workspace.write(
        "tasks/frequent.toml",
        workspace.read("tasks/recipe.toml") + "label_column = 'keywords'\nmost_frequent = 1",
    );
    workspace.run("train tasks/frequent.toml --task classify --out absent").tells("rarer labels are not learnt");
    let merged = workspace.pipe(TEXT, "keyphrases --model phrases --classifier absent --format jsonl").json();
    assert_eq!(sorted(&merged), ["algebra", "ideals", "ring"]);
    let [phrases, absent] = ["phrases", "absent"].map(|name| load(workspace.path(name)).unwrap());
    assert_eq!([None, Some(&absent)].map(|classifier| phrases.keyphrases(TEXT, classifier).unwrap().len()), [2, 3]);

    let [alone, both] = ["", "--classifier absent"]
        .map(|flag| workspace.run(&format!("eval tasks/dev.jsonl --model phrases --json {flag}")).json());
    assert!(alone["f1"].as_f64() > Some(0.95) && both["scores"][3]["f1"].as_f64() > alone["scores"][3]["f1"].as_f64());
}

#[test]
fn scores_go_by_stems_and_rank() {
    let workspace = Workspace::new();
    let gold = json!({"title": "Neural networks", "abstract": "a b c d e learning", "keywords": "neural network; learned;absent"});
    workspace.write("gold.jsonl", lines([gold]));
    let ranked = ["Neural Networks", "neural network", "absent", "a", "b", "c", "d", "learns", "e"];
    let scores = workspace
        .pipe(lines([json!({"keyphrases": ranked})]), "eval gold.jsonl --predictions - --task keyphrases --json")
        .json();
    let figures = scores["scores"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| [&row["predicted"], &row["gold"], &row["f1"]].map(Value::to_string).join(" "));
    assert_eq!(Vec::from_iter(figures), ["7 2 0.444", "5 2 0.286", "7 2 0.444", "8 3 0.545", "5 3 0.5", "8 3 0.545"]);
}

#[test]
fn a_bilstm_tags_with_either_head() {
    let workspace = Workspace::new();
    for (head, layers) in [("crf", 2), ("softmax", 1)] {
        workspace.write("lstm.toml", workspace.read("tiny.toml").replace("tiny-bert", "bilstm") + "hidden_size = 64");
        workspace.run(&format!("train lstm.toml --head {head} --layers {layers} --epochs 14 --out {head}")).succeeds();
        workspace.run(&format!("quantize {head} --bits 4 --out small --overwrite")).succeeds();
        assert!(workspace.f1("small") > 0.9);
    }
    assert_eq!(workspace.run("info --model small --json").json()["architecture"], "bilstm");
    workspace.run("train tasks/recipe.toml --base bilstm --task classify --out no").fails("a BiLSTM serves only for");
}

#[test]
fn word_vectors_start_a_bilstm() {
    let workspace = Workspace::new();
    workspace.write("tasks/frozen.toml", workspace.read("tasks/recipe.toml").replace("= false", "= true"));
    let train = |vectors: &str| {
        workspace.write("vectors.txt", vectors);
        workspace.run("train tasks/frozen.toml --task keyphrases --base bilstm --word-vectors vectors.txt --max-steps 1 --out lstm --overwrite")
    };
    for vectors in ["ring 0.5 -1 2\nzebra 1 1 1\n", "\u{feff}3 3\r\nRing 0.5 -1 2 \r\n\r\n. . . 0 0 0\r\nzebra 1 1 1"] {
        train(vectors).tells("1 of the corpus's");
        let files = workspace.files("lstm");
        let file = |start: &str| files.iter().find(|(name, _)| name.to_str().unwrap().starts_with(start)).unwrap().1;
        let vocabulary = Vec::from_iter(str::from_utf8(file("vocab")).unwrap().lines());
        assert!(vocabulary.contains(&"zebra"));
        let table = safetensors::SafeTensors::deserialize(file("weights"))
            .unwrap()
            .tensor("embeddings.word_embeddings.weight@0")
            .unwrap();
        let row = vocabulary.iter().position(|piece| *piece == "ring").unwrap();
        assert_eq!(table.data()[16 * row..][..12], [0.5_f32, -1.0, 2.0].map(f32::to_le_bytes).concat());
    }
    train("ring 1 2\ngraph 1\n").fails("vectors.txt, line 2: a word and 2 numbers were expected");
    train("ring 1 2\ngraph 0.1 0.2 0.3\n").fails("vectors.txt, line 2: a word and 2 numbers were expected");
    for (bytes, cause) in [
        (&b"\x1f\x8b\x08\0\0\0\0\0"[..], "vectors.bin: this is a gzip file; unpack it first"),
        (b"1 1\nring \0\0\x80\xbf\n", "vectors.bin, line 2: this is not UTF-8 text; save binary vectors"),
    ] {
        workspace.write("vectors.bin", bytes);
        workspace.run("train tasks/frozen.toml --base bilstm --word-vectors vectors.bin --out none").fails(cause);
    }
    train("ring 1 nan\n").fails("vectors.txt, line 1: \"nan\" is not a number");
}
