//! Puts a bundle together from its files, wherever they come from, and checks each.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::manifest::{FileEntry, Manifest};
use super::shard::{self, BandName};
use super::{Bundle, Stored};
use crate::error::{Error, Result};
use crate::model::Parameter;

pub struct Loader {
    manifest: Manifest,
    shapes: BTreeMap<String, [usize; 2]>,
    vocabulary: Option<String>,
    bands: BTreeMap<BandName, Stored>,
}

impl Loader {
    pub fn new(manifest: &[u8]) -> Result<Self> {
        let manifest = Manifest::parse(manifest)?;
        Ok(Self {
            shapes: manifest.spec.parameters().into_iter().map(|Parameter { name, shape, .. }| (name, shape)).collect(),
            manifest,
            vocabulary: None,
            bands: BTreeMap::new(),
        })
    }

    pub fn files(&self) -> &[FileEntry] {
        &self.manifest.files
    }

    /// Takes one of [`Self::files`]. After an error, the same file can be tried again.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add_hashed(name, bytes, &sha256(bytes))
    }

    /// The same with the SHA-256 of the bytes, which a browser works out ten times as fast as WebAssembly.
    pub fn add_hashed(&mut self, name: &str, bytes: &[u8], hash: &str) -> Result<()> {
        let index = self
            .files()
            .iter()
            .position(|file| file.name == name)
            .ok_or_else(|| Error::model("the manifest lists no such file"))?;
        verify(&self.files()[index], bytes, hash)?;
        if index == 0 {
            self.vocabulary = Some(str::from_utf8(bytes).map_err(Error::model)?.to_owned());
        } else {
            self.bands.extend(shard::read(bytes, |name| self.shapes.get(name).map(|shape| shape[1]))?);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Bundle> {
        let Manifest { spec, probe, .. } = self.manifest;
        let vocabulary = self.vocabulary.ok_or_else(|| Error::model("there is no vocabulary"))?;
        let mut weights: BTreeMap<String, Stored> = BTreeMap::new();
        for ((name, row), band) in self.bands {
            if row == 0 {
                weights.insert(name, band);
            } else if !weights
                .get_mut(&name)
                .is_some_and(|matrix| matrix.shape() == [row, band.shape()[1]] && append(matrix, band))
            {
                return Err(Error::model(format_args!("the rows of {name} from {row} on don't follow those before")));
            }
        }
        let bundle = Bundle { spec, vocabulary, weights, probe };
        bundle.check()?;
        Ok(bundle)
    }
}

impl Bundle {
    /// Makes sure of all that the model and its kernels take for granted of the weights.
    fn check(&self) -> Result<()> {
        for Parameter { name, shape, role, .. } in self.spec.parameters() {
            let fault = match self.weights.get(&name) {
                None => "is missing".into(),
                Some(stored) if stored.shape() != shape => {
                    format!("has the shape {:?}, but the model needs {shape:?}", stored.shape())
                }
                Some(Stored::Packed(_)) if !role.may_be_packed() => "must not be quantized".into(),
                Some(_) => continue,
            };
            return Err(Error::model(format_args!("the tensor {name} {fault}")));
        }
        Ok(())
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn verify(file: &FileEntry, bytes: &[u8], hash: &str) -> Result<()> {
    let (size, listed) = (bytes.len(), file.bytes);
    let fault = match size {
        _ if size == listed && hash == file.sha256 => return Ok(()),
        _ if bytes.trim_ascii_start().get(..2).is_some_and(|start| start == b"<!" || start == b"<h") => {
            "this is an HTML page, so the model's file is probably missing".into()
        }
        _ if size < listed => format!("the file is cut off: it has {size} of {listed} bytes"),
        _ if size > listed => format!("the wrong file: it has more than the {listed} bytes that the manifest lists"),
        _ => "the wrong file, or a damaged one: its SHA-256 hash is not the one that the manifest lists".into(),
    };
    Err(Error::model(fault))
}

/// Adds a band's rows to a matrix, if both are stored the same way.
fn append(matrix: &mut Stored, band: Stored) -> bool {
    fn join<T>(values: &mut Vec<T>, more: Vec<T>) {
        values.reserve_exact(more.len());
        values.extend(more);
    }
    match (matrix, band) {
        (Stored::Float(matrix), Stored::Float(band)) => {
            matrix.shape[0] += band.shape[0];
            join(&mut matrix.values, band.values);
        }
        (Stored::Packed(matrix), Stored::Packed(band)) if matrix.bits == band.bits => {
            matrix.shape[0] += band.shape[0];
            join(&mut matrix.codes, band.codes);
            join(&mut matrix.multipliers, band.multipliers);
            join(&mut matrix.scales, band.scales);
        }
        _ => return false,
    }
    true
}
