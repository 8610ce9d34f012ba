//! models/rebuild.sh, with toy corpora and a tiny encoder in place of the real ones.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::side_heads::symbol_rows;
use crate::support::{Workspace, lines, rows, run};

fn copy_scripts_and_bases(workspace: &Workspace) {
    let recipes = fs::read_dir("models/recipes").unwrap().map(|entry| entry.unwrap().path());
    for path in recipes.chain(["rebuild.sh", "select_rows.py", "unpack.py"].map(|name| Path::new("models").join(name)))
    {
        // The tiny encoder has fewer positions, layers and units than those.
        let text =
            fs::read_to_string(&path).unwrap().replace("default 2 3", "default 1 2").replace("light 3 5", "light 1 2");
        let fits = |line: &&str| {
            !["window", "layers", "freeze_layers", "intermediate_size"].iter().any(|key| line.starts_with(key))
        };
        let size = if text.contains("\nbase = ") { "layers = 2\nfreeze_layers = 0\n" } else { "" };
        workspace.write(&path, size.to_owned() + &Vec::from_iter(text.lines().filter(fits)).join("\n"));
    }
    // A folder beside a recipe comes before the hub's model of that name.
    for base in
        ["sentence-transformers/allenai-specter", "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"]
    {
        for (name, bytes) in workspace.files("tiny-bert") {
            workspace.write(Path::new("models/recipes").join(base).join(name), bytes);
        }
    }
}

fn write_data(workspace: &Workspace, name: &str, rows: &str) {
    let path = workspace.path(format!("models/data/{name}.jsonl.bz2"));
    workspace.write(&path, rows);
    let pack =
        "import bz2, pathlib, sys; path = pathlib.Path(sys.argv[1]); path.write_bytes(bz2.compress(path.read_bytes()))";
    run(Command::new("python3").args(["-c", pack]).arg(path)).succeeds();
}

fn write_corpora(workspace: &Workspace) {
    let plain = workspace.read("definitions-train.jsonl");
    workspace.write("data/book-definitions/train.jsonl", &plain);
    workspace.write("data/book-definitions/dev.jsonl", lines(rows(&plain).into_iter().take(20)));
    workspace.write("data/arxiv-definitions/dev.csv", "sentence,word_labels\nA graph .,\"O,B-MATH_TERM,O\"\n");
    workspace.write(
        "data/arxiv-definitions/train.csv",
        workspace.read("data/arxiv-definitions/dev.csv") + "A tree .,\"O,O,O\"\n",
    );
    write_data(workspace, "model-written", &plain);
    write_data(workspace, "model-written-short", &plain);
    write_data(workspace, "model-written-symbols", &lines(symbol_rows()));
    let mut labelled = Vec::new();
    for split in ["train", "dev"] {
        let mut book = rows(&workspace.read(&format!("definitions-{split}.jsonl")));
        for (index, row) in book.iter_mut().enumerate() {
            row["id"] = json!(format!("{split}-{index}"));
            labelled.extend(row["spans"].get(0).map(|span| (split, row["id"].clone(), span.clone())));
            let spans = row["spans"].as_array_mut().unwrap();
            // Calibrating takes some mistakes, so this author leaves a few terms unmarked.
            spans.truncate(if split == "dev" && index % 2 == 0 { 1 } else { usize::MAX });
            row["emphasis"] = spans.iter().map(|span| json!([span["start"], span["end"]])).collect();
        }
        workspace.write(format!("data/field-definitions/{split}/book.jsonl"), lines(book));
    }
    for (name, label) in [("symbols", "SYMBOL"), ("explanations", "EXPLAINED")] {
        let row = |(split, id, span): &(_, Value, Value)| json!({"id": id, "split": split, "spans": [[span["start"], span["end"], label]]});
        write_data(workspace, name, &lines(labelled.iter().map(row)));
    }
}

#[test]
fn every_stage_runs_and_gives_two_models_that_read_emphasis() {
    let workspace = Workspace::new();
    copy_scripts_and_bases(&workspace);
    write_corpora(&workspace);
    let programs = Path::new(env!("CARGO_BIN_EXE_definienda")).parent().unwrap().display().to_string();
    let mut script = Command::new("bash");
    script.arg(workspace.path("models/rebuild.sh")).env("PATH", format!("{programs}:{}", env::var("PATH").unwrap()));
    script.args("--device cpu --train-size 48 --epochs 20 --max-steps 60 --lr 3e-3".split(' '));
    run(script.env("HF_HUB_OFFLINE", "1")).succeeds();

    for model in ["models/default", "models/light"] {
        let manifest = workspace.json(&format!("{model}/manifest.json"));
        assert_eq!((&manifest["bits"], &manifest["emphasis"]), (&json!(4), &json!(true)));
        assert!(manifest["calibration"].is_object());
        assert_eq!(
            Vec::from_iter(manifest["side_heads"].as_object().unwrap().keys()),
            ["explanations", "symbols", "gate"]
        );
        let scores = workspace.run(&format!("eval data/field-definitions/dev.jsonl --model {model} --json")).json();
        assert!(scores["exact_f1"].as_f64().unwrap() > 0.5, "{model}: {scores}");
    }
}
