//! Writes a bundle to a folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::loader::sha256;
use super::manifest::{FileEntry, Format, MANIFEST, Manifest};
use super::{Bundle, shard};
use crate::error::{Error, Result};
use crate::files::{self, Output, peek};
use crate::model::{SIDE_PREFIX, Side};
use crate::text::TokenizerKind;

/// A file's name is a stem, the start of its hash and an extension.
const VOCABULARY: (&str, &str) = ("vocab", "txt");
const TOKENIZER: (&str, &str) = ("tokenizer", "json");
const SHARD: (&str, &str) = ("weights", "safetensors");
const NAME_DIGITS: usize = 12;

impl Bundle {
    /// Files are named by their content and the manifest comes last. So whenever this is stopped,
    /// the folder holds either the model that was there or the new one, whole.
    pub fn save(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;

        let (earlier, mut files) = (stored_files(folder), Vec::new());
        let mut store = |(stem, extension): (&str, &str), bytes: &[u8]| {
            let sha256 = sha256(bytes);
            let name = format!("{stem}-{}.{extension}", &sha256[..NAME_DIGITS]);
            let file = FileEntry { name, bytes: bytes.len(), sha256 };
            file.check().map_err(|error| error.at(folder.display()))?;
            // Its name is new, but it stands for an earlier model's file, and is as private as that.
            let replaced = earlier.iter().find(|path| name_parts(path).is_some_and(|(other, _)| other == stem));
            let replaced = replaced.cloned().unwrap_or_else(|| folder.join(MANIFEST));
            files::replace_like(&folder.join(&file.name), &replaced, |partial| fs::write(partial, bytes))?;
            files.push(file);
            Ok(())
        };
        let is_list = self.spec.tokenizer.kind == TokenizerKind::WordPiece;
        store(if is_list { VOCABULARY } else { TOKENIZER }, self.vocabulary.as_bytes())?;
        // A new side head or gate leaves the tagger's own files as they are, and so in a visitor's cache.
        let (sides, own): (Vec<_>, _) = self.weights.iter().partition(|(name, _)| name.starts_with(SIDE_PREFIX));
        let (gate, sides): (Vec<_>, _) =
            sides.into_iter().partition(|(name, _)| name.starts_with(&Side::Gate.part("")));
        for weights in [own, sides, gate].into_iter().filter(|weights| !weights.is_empty()) {
            shard::write(weights, |bytes| store(SHARD, bytes))?;
        }

        let manifest =
            Manifest { format: Format::default(), spec: self.spec.clone(), probe: self.probe.clone(), files };
        files::write(
            &folder.join(MANIFEST),
            (serde_json::to_string_pretty(&manifest).map_err(Error::model)? + "\n").as_bytes(),
        )?;

        for path in earlier.iter().filter(|path| manifest.files.iter().all(|file| !path.ends_with(&file.name))) {
            // A file that stays behind does no harm.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    /// The files of a folder that [`Self::save`] would replace or remove.
    pub fn saved_files(folder: &Path) -> Vec<Output> {
        let manifest = Output::new(folder.join(MANIFEST), |path| peek::has_keys(path, &["format", "encoder", "files"]));
        [manifest]
            .into_iter()
            .chain(stored_files(folder).into_iter().map(|path| Output { path, is_own: true }))
            .collect()
    }
}

/// What earlier saves wrote besides the manifest: the files that it lists, and those of a save that was stopped.
fn stored_files(folder: &Path) -> Vec<PathBuf> {
    let manifest = peek::head(&folder.join(MANIFEST));
    let is_stored = |path: &PathBuf| {
        let has_hash = |hash| path.is_file() && fs::read(path).is_ok_and(|bytes| sha256(&bytes).starts_with(hash));
        name_parts(path).is_some_and(|(_, hash)| manifest.contains(hash) || has_hash(hash))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_stored).collect()
}

/// The stem and the hash, if the file is named as a save names them.
fn name_parts(path: &Path) -> Option<(&str, &str)> {
    let (stem, rest) = path.file_name()?.to_str()?.split_once('-')?;
    let (hash, extension) = rest.split_once('.')?;
    ([VOCABULARY, TOKENIZER, SHARD].contains(&(stem, extension)) && hash.len() == NAME_DIGITS).then_some((stem, hash))
}
