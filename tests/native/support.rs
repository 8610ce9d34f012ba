//! A folder to work in, with the fixtures and a tiny model, and the command run there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use definienda::{Device, Model, Options};
use serde_json::Value;

use crate::scratch::Scratch;

pub const DEFINITION: &str = "A graph is called bipartite if its vertices split into two independent sets.";

/// The contents of a folder, by paths within it.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Holds all of tests/fixtures, the model `float` that tiny.toml trains, and that at 4 bits as `tiny`.
pub struct Workspace(Scratch);

impl Workspace {
    pub fn new() -> Self {
        static FILES: LazyLock<Files> = LazyLock::new(|| {
            let workspace = Workspace::with(&files_in("tests/fixtures".as_ref()));
            workspace.run("train tiny.toml --out float").succeeds();
            workspace.run("quantize float --bits 4 --out tiny").succeeds();
            workspace.files("")
        });
        Self::with(&FILES)
    }

    /// For the commands that need no model.
    pub fn empty() -> Self {
        Self::with(&Files::new())
    }

    fn with(files: &Files) -> Self {
        let workspace = Self(Scratch::new());
        files.iter().for_each(|(path, bytes)| workspace.write(path, bytes));
        workspace
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        self.read(path).parse().unwrap()
    }

    /// The rows of a CSV file, each with its cells under the header's names.
    pub fn sheet(&self, path: &str) -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_path(self.path(path)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) {
        let mut json = self.json(path);
        edit(&mut json);
        self.write(path, json.to_string());
    }

    pub fn files(&self, folder: &str) -> Files {
        files_in(&self.path(folder))
    }

    /// Writes tiny.toml with some lines added.
    pub fn recipe(&self, name: &str, lines: &str) {
        self.write(name, self.read("tiny.toml") + lines);
    }

    /// Arguments are parted by spaces. Unless they say otherwise, it runs on the CPU and offline.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_definienda"));
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        let runs_no_model =
            ["completions", "convert", "help", "export", "harvest"].iter().any(|name| arguments.starts_with(name));
        if !runs_no_model && !arguments.contains("--device") {
            command.args(["--device", "cpu"]);
        }
        for variable in ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_ENDPOINT", "HF_TOKEN"] {
            command.env_remove(variable);
        }
        command.env("XDG_CACHE_HOME", self.path("cache"));
        // Tests run side by side, so more threads would only wait for each other.
        command.envs([("HF_HOME", "hf"), ("HF_HUB_OFFLINE", "1"), ("RAYON_NUM_THREADS", "1")]).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        run(&mut self.command(arguments))
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Ran {
        self.write("piped", input);
        run(self.command(arguments).stdin(fs::File::open(self.path("piped")).unwrap()))
    }

    /// Strict F1 on the dev set.
    pub fn f1(&self, model: &str) -> f64 {
        let scores = self.run(&format!("eval definitions-dev.jsonl --json --model {model}")).json();
        scores["strict"]["f1"].as_f64().unwrap()
    }
}

fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), out, err }
}

#[derive(Debug)]
#[must_use]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Gives what it printed.
    #[track_caller]
    pub fn succeeds(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.err);
        &self.out
    }

    #[track_caller]
    pub fn tells(&self, note: &str) {
        self.ends_with(0, note);
    }

    #[track_caller]
    pub fn fails(&self, message: &str) {
        self.ends_with(1, message);
    }

    #[track_caller]
    pub fn is_wrong_usage(&self, message: &str) {
        self.ends_with(2, message);
        assert_eq!(self.out, "");
    }

    #[track_caller]
    fn ends_with(&self, status: i32, message: &str) {
        assert!(self.status == Some(status) && self.err.contains(message), "expected {message:?}, got {self:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        self.succeeds().parse().unwrap()
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        rows(self.succeeds())
    }
}

pub fn rows(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

pub fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// The texts of a row's spans, cut out by their offsets.
pub fn terms(row: &Value) -> Vec<String> {
    let text: Vec<char> = row["text"].as_str().unwrap().chars().collect();
    let slice = |span: &Value| {
        let [start, end] = ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize);
        text[start..end].iter().collect()
    };
    row["spans"].as_array().unwrap().iter().map(slice).collect()
}

/// A row's spans as `LABEL text`, and then its relations as `LABEL head > tail`.
pub fn marks(row: &Value) -> Vec<String> {
    let (texts, label) = (terms(row), |item: &Value| item["label"].as_str().unwrap().to_owned());
    let spans =
        row["spans"].as_array().unwrap().iter().zip(&texts).map(|(span, text)| format!("{} {text}", label(span)));
    let relations = row["relations"].as_array().into_iter().flatten().map(|relation| {
        let [head, tail] = ["head", "tail"].map(|end| &texts[relation[end].as_u64().unwrap() as usize]);
        format!("{} {head} > {tail}", label(relation))
    });
    spans.chain(relations).collect()
}

pub fn load(model: impl AsRef<Path>) -> Result<Model, definienda::Error> {
    let mut options = Options::default();
    options.device = Device::Cpu;
    Model::load(model, options)
}

/// The spans that a model finds, by their offsets in bytes.
pub fn found<'a>(model: &Model, text: &'a str) -> Vec<(usize, &'a str)> {
    let spans = model.tag(text).unwrap();
    assert!(spans.iter().all(|span| span.text == text[span.start..span.end]));
    spans.iter().map(|span| (span.start, &text[span.start..span.end])).collect()
}

/// The definition is found once, wherever it lies among the windows of a long text.
pub fn assert_found_amid(model: &Model, filler: &str, words_before: impl IntoIterator<Item = usize>) {
    for count in words_before {
        let mut before = Vec::from_iter(filler.split(' ').rev().cycle().take(count));
        before.reverse();
        let text = format!("{} {DEFINITION} {}", before.join(" "), [filler; 8].join(" "));
        assert_eq!(found(model, &text), [(text.find("bipartite").unwrap(), "bipartite")], "after {count} words");
    }
}

/// Passages of the dev set, some of which need several windows, give the same alone and together.
pub fn assert_batching_changes_nothing(model: &Model) {
    let rows = rows(&fs::read_to_string("tests/fixtures/definitions-dev.jsonl").unwrap());
    let texts = Vec::from_iter(rows[..40].iter().map(|row| row["text"].as_str().unwrap()));
    let together = model.tag_all(&texts).unwrap();
    assert!(together.concat().len() > 20);
    assert_eq!(together, Vec::from_iter(texts.iter().map(|text| model.tag(text).unwrap())));
}

/// Property tests repeat exactly.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
