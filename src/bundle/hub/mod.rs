//! Checkpoints from the Hugging Face hub, through the cache that other clients use.
//!
//! The hf-hub crate would do, but 0.4 asks for a file's metadata in a way that some mirrors don't
//! answer, and 1.0 needs an async runtime.

mod cache;
mod client;
mod proxy;
mod retry;

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::hugging_face::{
    ADDED_TOKENS, CONFIG, CRF, ConfigFile, PICKLED_WEIGHTS, SPECIAL_TOKENS, TOKENIZER, TOKENIZER_CONFIG, VOCABULARY,
    WEIGHTS,
};
use crate::error::{Error, Result};
use cache::Snapshot;
use client::{Client, Lookup};

/// Of each list, the first file that the hub has is needed. The import names what is still missing.
const FILES: [&[&str]; 2] = [&[VOCABULARY, TOKENIZER], &[WEIGHTS, PICKLED_WEIGHTS]];

/// `name` or `owner/name`. Where `owner` is a folder here, it is taken for a mistyped path.
pub fn is_name(model: &Path) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_./".contains(character);
    let has_shape = match model.components().collect::<Vec<_>>()[..] {
        [Component::Normal(_)] => true,
        [Component::Normal(owner), Component::Normal(_)] => !Path::new(owner).exists(),
        _ => false,
    };
    has_shape && model.to_str().is_some_and(|name| name.chars().all(is_plain) && !name.ends_with('/'))
}

/// Gives the folder in the cache that holds the checkpoint. One that is there whole is used without
/// asking the hub, so that a resumed run has the same base.
pub fn download(name: &str) -> Result<PathBuf> {
    let failed = |error: Error| error.at("there is no such folder, and it could not be downloaded").at(name);
    let is_whole = |snapshot: &Snapshot| needed(snapshot).is_ok_and(|mut all| all.all(|files| snapshot.has_any(files)));
    let offline = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().find(|name| is_on(name));
    let client = Client::new(name);
    if let Some(snapshot) = Snapshot::latest(name).filter(is_whole) {
        if offline.is_none() {
            // A mirror may never say for certain that the file is absent, so the cache must do when it is out of reach.
            let _ = fetch_optional(&client, &snapshot, TOKENIZER_CONFIG)
                .and_then(|()| fetch_added_tokens(&client, &snapshot));
        }
        return Ok(snapshot.folder());
    }
    if let Some(offline) = offline {
        return Err(failed(Error::model(format_args!("{offline} is set, and the cache does not hold all its files"))));
    }

    let Lookup::Found(config) = client.find("main", CONFIG).map_err(failed)? else {
        return Err(failed(Error::model("the hub has no such model")));
    };
    let snapshot = Snapshot::new(name, config.commit.clone());
    snapshot.add(CONFIG, &config.etag, |path| client.download(&config, path)).map_err(failed)?;
    let needed = needed(&snapshot)?;
    fetch_optional(&client, &snapshot, TOKENIZER_CONFIG).map_err(failed)?;
    // A needed file is asked for even if it is marked absent: without it the run would fail anyway.
    for files in needed {
        for file in files {
            if !snapshot.has_any(files) {
                fetch(&client, &snapshot, file).map_err(failed)?;
            }
        }
    }
    fetch_added_tokens(&client, &snapshot).map_err(failed)?;
    snapshot.make_latest()?;
    Ok(snapshot.folder())
}

/// The files besides the config. It fails for a model that can't be run, before weights are fetched.
fn needed(snapshot: &Snapshot) -> Result<impl Iterator<Item = &'static [&'static str]> + use<>> {
    let has_crf = ConfigFile::read(&snapshot.folder())?.has_crf();
    Ok(FILES.into_iter().chain(has_crf.then_some(&[CRF] as &[&str])))
}

fn fetch_optional(client: &Client, snapshot: &Snapshot, file: &str) -> Result<()> {
    let is_settled = snapshot.has_any(&[file]) || snapshot.is_absent(file);
    if is_settled { Ok(()) } else { fetch(client, snapshot, file) }
}

/// The files that tell of tokens beyond `vocab.txt`, where the model has embeddings for any.
fn fetch_added_tokens(client: &Client, snapshot: &Snapshot) -> Result<()> {
    let rows = ConfigFile::read(&snapshot.folder())?.encoder.vocab_size;
    if !fs::read_to_string(snapshot.folder().join(VOCABULARY)).is_ok_and(|pieces| pieces.lines().count() < rows) {
        return Ok(());
    }
    [ADDED_TOKENS, SPECIAL_TOKENS, TOKENIZER].into_iter().try_for_each(|file| fetch_optional(client, snapshot, file))
}

fn fetch(client: &Client, snapshot: &Snapshot, file: &str) -> Result<()> {
    match client.find(&snapshot.commit, file)? {
        Lookup::Found(remote) => snapshot.add(file, &remote.etag, |path| client.download(&remote, path)),
        Lookup::AbsentFrom(commit) if commit == snapshot.commit => snapshot.mark_absent(file),
        Lookup::AbsentFrom(_) | Lookup::NotFound => Ok(()),
    }
}

/// An environment variable, unless it is empty.
fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_on(name: &str) -> bool {
    setting(name).is_some_and(|value| ["1", "on", "true", "yes"].contains(&&*value.to_lowercase()))
}

fn home() -> PathBuf {
    let caches =
        setting("XDG_CACHE_HOME").map_or_else(|| env::home_dir().unwrap_or_default().join(".cache"), PathBuf::from);
    setting("HF_HOME").map_or(caches.join("huggingface"), PathBuf::from)
}
