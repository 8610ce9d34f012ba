//! The keys that only one task, or one kind of base, has. In a file they stand beside all the others.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::Side;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct TagRecipe {
    pub join: f32,
    pub split_paragraphs: bool,
    pub emphasis: bool,
    pub soft_labels: bool,
    pub teacher: Option<PathBuf>,
    pub teacher_weight: f32,
    #[serde(deserialize_with = "super::one_or_more")]
    pub raw: Vec<PathBuf>,
    #[serde(deserialize_with = "super::one_or_more")]
    pub labels_only: Vec<PathBuf>,
    pub side_head: Option<Side>,
    pub gate_recall: f32,
}

impl Default for TagRecipe {
    fn default() -> Self {
        Self {
            join: 0.0,
            split_paragraphs: false,
            emphasis: true,
            soft_labels: false,
            teacher: None,
            teacher_weight: 0.5,
            raw: Vec::new(),
            labels_only: Vec::new(),
            side_head: None,
            gate_recall: 0.99,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassifyRecipe {
    pub most_frequent: Option<usize>,
    pub positive_weights: BTreeMap<String, f32>,
    pub balance: f32,
    pub at_least_one: bool,
}

impl Default for ClassifyRecipe {
    fn default() -> Self {
        Self { most_frequent: None, positive_weights: BTreeMap::new(), balance: 0.5, at_least_one: false }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct RelateRecipe {
    pub distance: usize,
    pub context: usize,
    pub negatives: f32,
}

impl Default for RelateRecipe {
    fn default() -> Self {
        Self { distance: 30, context: 16, negatives: 3.0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct MlmRecipe {
    pub mask_rate: f32,
}

impl Default for MlmRecipe {
    fn default() -> Self {
        Self { mask_rate: 0.15 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BiLstmRecipe {
    pub hidden_size: Option<usize>,
    pub word_vectors: Option<PathBuf>,
}
