//! models/rebuild.sh, with toy corpora and a tiny encoder in place of the real ones.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{DEFINITION, Workspace, lines, rows, run, terms};

fn copy_scripts_and_bases(workspace: &Workspace) {
    let recipes = fs::read_dir("models/recipes").unwrap().map(|entry| entry.unwrap().path());
    for path in recipes.chain(["models/rebuild.sh".into(), "models/select_rows.py".into()]) {
        // The tiny encoder has fewer positions than that.
        workspace.write(&path, fs::read_to_string(&path).unwrap().replace("window = 256", ""));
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

fn write_corpora(workspace: &Workspace) {
    let plain = workspace.read("definitions-train.jsonl");
    workspace.write("data/book-definitions/train.jsonl", &plain);
    workspace.write("data/book-definitions/dev.jsonl", lines(rows(&plain).into_iter().take(20)));
    workspace.write("data/arxiv-definitions/dev.csv", "sentence,word_labels\nA graph .,\"O,B-MATH_TERM,O\"\n");
    workspace.write("data/arxiv-definitions/train.csv", workspace.read("data/arxiv-definitions/dev.csv"));
    for name in ["model-written", "model-written-short"] {
        let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(plain.as_bytes()).unwrap();
        workspace.write(format!("models/data/{name}.jsonl.gz"), packed.finish().unwrap());
    }
    for split in ["train", "dev"] {
        let mut book = rows(&workspace.read(&format!("definitions-{split}.jsonl")));
        for (index, row) in book.iter_mut().enumerate() {
            let spans = row["spans"].as_array_mut().unwrap();
            // Calibrating takes some mistakes, so this author leaves a few terms unmarked.
            spans.truncate(if split == "dev" && index % 2 == 0 { 1 } else { usize::MAX });
            row["emphasis"] = spans.iter().map(|span| json!([span["start"], span["end"]])).collect();
        }
        workspace.write(format!("data/field-definitions/{split}/book.jsonl"), lines(book));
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
    script.args(
        "--device cpu --layers 2 --freeze-layers 0 --train-size 48 --epochs 20 --max-steps 60 --lr 3e-3".split(' '),
    );
    run(script.env("HF_HUB_OFFLINE", "1")).succeeds();

    for model in ["models/default", "models/light"] {
        let manifest = workspace.json(&format!("{model}/manifest.json"));
        assert_eq!((&manifest["bits"], &manifest["emphasis"]), (&json!(4), &json!(true)));
        assert!(manifest["calibration"].is_object());
        let tagged = workspace.pipe(DEFINITION, &format!("tag --model {model} --min-score 0 --format jsonl")).json();
        assert_eq!(terms(&tagged), ["bipartite"]);
    }
}
