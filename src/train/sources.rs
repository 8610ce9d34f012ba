//! A hash of what a run starts from besides its corpora: its base, its teacher and its word vectors.

use std::fs::File;
use std::io::{BufRead, BufReader};

use sha2::{Digest, Sha256};

use super::Recipe;
use crate::bundle::Bundle;
use crate::error::{Error, Result};

/// Only contents count, so the files may be moved.
pub fn hash(recipe: &Recipe) -> Result<String> {
    let mut hash = Sha256::new();
    for model in recipe.models() {
        let Bundle { spec, vocabulary, weights, .. } = Bundle::find(model)?;
        hash.update(serde_json::to_vec(&(spec, vocabulary)).map_err(Error::model)?);
        weights.into_values().for_each(|stored| hash.update(bytemuck::cast_slice(&stored.into_floats().values)));
    }
    // A pipe can be read only once.
    if let Some(path) = recipe.bilstm.word_vectors.as_ref().filter(|path| path.is_file()) {
        for line in BufReader::new(File::open(path).map_err(|cause| Error::io(path, cause))?).split(b'\n') {
            hash.update(line.map_err(|cause| Error::io(path, cause))?);
        }
    }
    Ok(hex::encode(hash.finalize()))
}
