//! What a run keeps in its folder besides the model, so that it can be killed and resumed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use safetensors::SafeTensors;

use super::record::{Record, VERSION};
use super::results::{self, FOLD, REPORT, RESULTS, SCORES};
use super::{Matrices, Recipe, bilstm};
use crate::bundle::{Bundle, MANIFEST, float_view, read_floats};
use crate::error::{Error, Result};
use crate::files::{self, Output, peek};

const RECORD: &str = "training.json";
const CHECKPOINT: &str = "checkpoint.safetensors";

/// What to do about an earlier run in the same folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Fresh,
    Resume,
    Overwrite,
}

impl Start {
    /// Refuses to write over what the user has not asked to lose.
    pub(super) fn check(self, out: &Path) -> Result<()> {
        let has = |name| out.join(name).exists();
        let fault = match self {
            Self::Fresh if has(MANIFEST) || has(CHECKPOINT) => {
                "it holds an earlier run or model; go on with --resume, or replace it with --overwrite"
            }
            Self::Resume if has(MANIFEST) && !has(RECORD) => "it holds a model, but no run to resume",
            _ => return Ok(()),
        };
        Err(Error::input(fault).at(out.display()))
    }
}

impl Recipe {
    /// The models that its runs read, whose folders can't be their output.
    pub fn models(&self) -> impl Iterator<Item = &PathBuf> {
        let bases = if self.sweep.base.is_empty() { std::slice::from_ref(&self.base) } else { &self.sweep.base[..] };
        bases.iter().filter(|base| *base != Path::new(bilstm::NAME)).chain(&self.tag.teacher)
    }

    /// Every file that its run may replace or remove in a folder.
    pub fn outputs(&self, out: &Path) -> Vec<Output> {
        let has_run = peek::has_keys(&out.join(RECORD), &["version", "fingerprint"]);
        let names = [RECORD, CHECKPOINT].into_iter().chain(self.fold.map(|_| FOLD));
        let of_run = names.map(|name| Output { path: out.join(name), is_own: has_run });
        of_run.chain(results::outputs(out)).chain(Bundle::saved_files(out)).collect()
    }
}

impl Record {
    /// Where a run that is yet to start goes on from, and the state that it had there.
    pub fn open(self, out: &Path, start: Start) -> Result<(Self, Matrices)> {
        let (path, checkpoint) = (out.join(RECORD), out.join(CHECKPOINT));
        if start == Start::Resume && path.exists() {
            let record = fs::read(&path)
                .map_err(Error::input)
                .and_then(|json| self.same_run(&json))
                .map_err(|error| error.at(path.display()))?;
            if record.finished || !checkpoint.exists() {
                return Ok((record, Matrices::new()));
            }
            return self.read_checkpoint(&checkpoint).map_err(|error| error.at(checkpoint.display()));
        }
        fs::create_dir_all(out).map_err(|cause| Error::io(out, cause))?;
        [CHECKPOINT, RESULTS, SCORES, REPORT].into_iter().try_for_each(|name| files::withdraw(&out.join(name)))?;
        self.write(out)?;
        Ok((self, Matrices::new()))
    }

    /// Weights, moments and progress are one file, so they can't be out of step.
    pub fn write_checkpoint(&self, out: &Path, state: &Matrices) -> Result<()> {
        let metadata = HashMap::from([(RECORD.to_owned(), serde_json::to_string(self).map_err(Error::input)?)]);
        let tensors = state.iter().map(|(name, matrix)| (name, float_view(matrix)));
        files::replace_like(&out.join(CHECKPOINT), &out.join(MANIFEST), |path| {
            safetensors::serialize_to_file(tensors, Some(metadata), path).map_err(io::Error::other)
        })
    }

    pub fn finish(&mut self, out: &Path) -> Result<()> {
        self.finished = true;
        self.write(out)?;
        files::remove(&out.join(CHECKPOINT))
    }

    fn write(&self, out: &Path) -> Result<()> {
        files::write(&out.join(RECORD), &serde_json::to_vec_pretty(self).map_err(Error::input)?)
    }

    fn read_checkpoint(&self, path: &Path) -> Result<(Self, Matrices)> {
        let damaged = |cause| Error::model(format_args!("the checkpoint is damaged or cut off: {cause}"));
        let bytes = fs::read(path).map_err(Error::model)?;
        let (_, header) = SafeTensors::read_metadata(&bytes).map_err(damaged)?;
        let json = header
            .metadata()
            .as_ref()
            .and_then(|metadata| metadata.get(RECORD))
            .ok_or_else(|| Error::model("this is not a checkpoint"))?;
        let record = self.same_run(json.as_bytes())?;
        let tensors = SafeTensors::deserialize(&bytes).map_err(damaged)?.tensors().into_iter();
        Ok((record, tensors.map(|(name, tensor)| Ok((name, read_floats(&tensor)?))).collect::<Result<_>>()?))
    }

    fn same_run(&self, json: &[u8]) -> Result<Self> {
        let record: Self = serde_json::from_slice(json).map_err(Error::input)?;
        if record.version != VERSION {
            return Err(Error::input(format_args!(
                "the run has format version {}; upgrade definienda",
                record.version
            )));
        }
        if record.fingerprint != self.fingerprint {
            return Err(Error::input(
                "that run had other settings, other data or another base; resume with the same, or start again with --overwrite",
            ));
        }
        Ok(record)
    }
}
