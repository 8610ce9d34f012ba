//! `config.json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CONFIG, read_text};
use crate::bundle::Calibration;
use crate::bundle::manifest::Architecture;
use crate::error::{Error, Result};
use crate::model::{Config, Head};
use crate::text::TextRules;

pub struct ConfigFile {
    pub architecture: Architecture,
    /// Without the positions that are skipped.
    pub encoder: Config,
    pub skipped_positions: usize,
    /// The names of the classifier's rows, if it has any.
    pub tags: Vec<String>,
    pub shares_embeddings: bool,
    pub own: Option<OwnSettings>,
}

/// What transformers has no keys for. `export` puts it under the key `definienda`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct OwnSettings {
    pub head: Head,
    pub text_rules: TextRules,
    pub window: usize,
    pub calibration: Option<Calibration>,
    pub min_score: f32,
    #[serde(default)]
    pub emphasis: bool,
    pub emphasis_calibration: Option<Calibration>,
}

#[cfg(feature = "cli")]
impl OwnSettings {
    pub fn of(spec: &crate::bundle::Spec) -> Self {
        let &crate::bundle::Spec {
            head,
            text_rules,
            window,
            calibration,
            min_score,
            emphasis,
            emphasis_calibration,
            ..
        } = spec;
        Self { head, text_rules, window, calibration, min_score, emphasis, emphasis_calibration }
    }
}

#[derive(Deserialize)]
struct Keys {
    pad_token_id: Option<u32>,
    id2label: Option<BTreeMap<usize, Value>>,
    tie_word_embeddings: Option<bool>,
    definienda: Option<OwnSettings>,
}

impl ConfigFile {
    /// Fails on an architecture that the encoder can't run.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CONFIG);
        Self::parse(&read_text(&path)?).map_err(|error| error.at(path.display()))
    }

    fn parse(json: &str) -> Result<Self> {
        let architecture = architecture(&json.parse().map_err(Error::model)?)?;
        let keys: Keys = serde_json::from_str(json).map_err(Error::model)?;
        let mut encoder: Config = serde_json::from_str(json).map_err(Error::model)?;
        let skipped_positions = architecture.skipped_positions(keys.pad_token_id.unwrap_or(1));
        encoder.positions = encoder.positions.saturating_sub(skipped_positions);
        let names = keys.id2label.unwrap_or_default();
        Ok(Self {
            architecture,
            encoder,
            skipped_positions,
            tags: (0..names.len())
                .map(|row| names.get(&row)?.as_str().map(str::to_owned))
                .collect::<Option<_>>()
                .unwrap_or_default(),
            shares_embeddings: keys.tie_word_embeddings.unwrap_or(true),
            own: keys.definienda,
        })
    }

    pub fn has_crf(&self) -> bool {
        self.own.is_some_and(|own| own.head == Head::Crf) && !self.tags.is_empty()
    }
}

impl Architecture {
    /// RoBERTa counts positions from after its padding token's id. The rows before are never read.
    pub(super) fn skipped_positions(self, padding: u32) -> usize {
        if self == Self::Bert { 0 } else { padding as usize + 1 }
    }
}

/// The first checkpoints leave out what was then the only choice.
fn architecture(json: &Value) -> Result<Architecture> {
    let given = |key: &str| json.get(key).filter(|value| !value.is_null());
    let refuse = |key: &str, supported: &str| {
        Error::model(format_args!("{key} is {}, and only {supported} supported", json[key]))
    };
    let architecture = given("model_type")
        .map_or(Ok(Architecture::Bert), Architecture::deserialize)
        .map_err(|_| refuse("model_type", r#""bert", "roberta" and "xlm-roberta" are"#))?;
    for (key, supported) in [
        ("hidden_act", Value::from("gelu")),
        ("position_embedding_type", "absolute".into()),
        ("is_decoder", false.into()),
    ] {
        if given(key).is_some_and(|value| *value != supported) {
            return Err(refuse(key, &format!("{supported} is")));
        }
    }
    Ok(architecture)
}
