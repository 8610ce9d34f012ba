//! From a bundle to a folder that transformers loads.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};

use super::config::OwnSettings;
use super::{
    ADDED_TOKENS, CONFIG, CRF, PICKLED_WEIGHTS, SPECIAL_TOKENS, TOKENIZER, TOKENIZER_CONFIG, VOCABULARY, WEIGHTS,
    names, tags,
};
use crate::bundle::manifest::Architecture;
use crate::bundle::{Bundle, Spec, Task};
use crate::error::{Error, Result};
use crate::files::{self, Output};
use crate::kernels::Matrix;
use crate::model::{EncoderKind, Head, Role, TRANSITIONS};
use crate::text::{TextRules, TokenizerKind};

/// What we write, and what of another checkpoint would be read along with it. The config is last.
const FILES: [&str; 9] =
    [WEIGHTS, PICKLED_WEIGHTS, CRF, VOCABULARY, TOKENIZER, TOKENIZER_CONFIG, ADDED_TOKENS, SPECIAL_TOKENS, CONFIG];

/// pytorch-crf knows no illegal transitions, so they get a score that no path can make up for.
const NEVER: f32 = -10_000.0;

/// Whether an export would replace or remove a file of the folder.
pub fn is_taken(folder: &Path) -> bool {
    FILES.iter().any(|name| folder.join(name).symlink_metadata().is_ok())
}

impl Bundle {
    /// The files of a folder that [`Self::export`] would replace or remove. An import reads no others.
    pub fn exported_files(folder: &Path) -> Vec<Output> {
        let is_own = files::peek::has_keys(&folder.join(CONFIG), &["definienda"]);
        FILES.iter().map(|name| Output { path: folder.join(name), is_own }).collect()
    }

    /// The folder must be locked. While its files are replaced it has no config, so it is never a mix of two models.
    pub fn export(mut self, folder: &Path) -> Result<()> {
        if !matches!(self.spec.task, Task::Tag | Task::Mlm) || self.spec.encoder.kind != EncoderKind::Bert {
            return Err(Error::usage(
                "transformers has no class for this model: only BERT's for `tag` and `mlm` are exported",
            ));
        }
        self.drop_side_heads();
        files::replace_together(folder, &FILES, |aside| self.write_checkpoint(aside))
    }

    fn write_checkpoint(self, folder: &Path) -> Result<()> {
        let padding = self.reader()?.tokenizer.padding()?;
        let Self { spec, vocabulary, mut weights, .. } = self;
        let skipped_positions = spec.architecture.skipped_positions(padding);

        let write_json = |name, json: Value| files::write(&folder.join(name), format!("{json:#}\n").as_bytes());
        write_json(CONFIG, config(&spec, padding))?;
        write_json(TOKENIZER_CONFIG, tokenizer_config(&spec))?;
        let is_list = spec.tokenizer.kind == TokenizerKind::WordPiece;
        files::write(&folder.join(if is_list { VOCABULARY } else { TOKENIZER }), vocabulary.as_bytes())?;

        if let Some(transitions) = weights.remove(TRANSITIONS).filter(|_| spec.head == Head::Crf) {
            write_crf(&folder.join(CRF), transitions.into_floats())?;
        }
        let parameters = spec.parameters_by_name();
        let matrices = Vec::from_iter(weights.into_iter().map(|(name, stored)| {
            let mut matrix = stored.into_floats();
            if parameters[&name].role == Role::PositionTable {
                matrix.values.splice(..0, vec![0.0; skipped_positions * matrix.shape[1]]);
                matrix.shape[0] += skipped_positions;
            }
            (name, matrix)
        }));
        let tensors = matrices.iter().flat_map(|(name, matrix)| {
            let parts = names::parts(spec.architecture, name);
            let shape = names::part_shape(parameters[name].role, matrix.shape, parts.len());
            let values = matrix.values.chunks(shape.iter().product());
            parts.into_iter().zip(values).map(move |(part, values)| (part, view(shape.clone(), values)))
        });
        write_tensors(&folder.join(WEIGHTS), tensors)
    }
}

fn config(spec: &Spec, padding: u32) -> Value {
    let family = match spec.architecture {
        Architecture::Bert => "Bert",
        Architecture::Roberta => "Roberta",
        Architecture::XlmRoberta => "XLMRoberta",
    };
    let class = match spec.task {
        Task::Mlm => "ForMaskedLM",
        _ if spec.labels.is_empty() => "Model",
        _ => "ForTokenClassification",
    };
    let encoder = &spec.encoder;
    let mut config = json!({
        "architectures": [format!("{family}{class}")],
        "model_type": spec.architecture,
        "vocab_size": encoder.vocab_size,
        "hidden_size": encoder.hidden_size,
        "num_hidden_layers": encoder.layers,
        "num_attention_heads": encoder.heads,
        "intermediate_size": encoder.intermediate_size,
        "max_position_embeddings": encoder.positions + spec.architecture.skipped_positions(padding),
        "type_vocab_size": encoder.token_types,
        "layer_norm_eps": encoder.layer_norm_epsilon,
        "hidden_act": "gelu",
        "pad_token_id": padding,
        "definienda": OwnSettings::of(spec),
    });
    if spec.task == Task::Tag && !spec.labels.is_empty() {
        let tags = tags::names(&spec.labels);
        config["id2label"] = tags.iter().enumerate().map(|(row, tag)| (row.to_string(), tag.as_str())).collect();
        config["label2id"] = tags.iter().enumerate().map(|(row, tag)| (tag, row)).collect();
    }
    config
}

fn tokenizer_config(spec: &Spec) -> Value {
    let tokenizer = spec.tokenizer;
    let mut config = match tokenizer.kind {
        TokenizerKind::WordPiece => json!({
            "tokenizer_class": "BertTokenizer",
            "do_lower_case": tokenizer.lowercase,
            "strip_accents": tokenizer.strip_accents,
            "tokenize_chinese_chars": !tokenizer.join_chinese,
        }),
        TokenizerKind::Bpe => json!({
            "tokenizer_class": "RobertaTokenizer",
            "add_prefix_space": tokenizer.prefix_space || spec.text_rules == TextRules::Scientific,
        }),
        TokenizerKind::Unigram => json!({"tokenizer_class": "XLMRobertaTokenizer"}),
    };
    config["model_max_length"] = spec.encoder.positions.into();
    config
}

fn write_crf(path: &Path, mut transitions: Matrix) -> Result<()> {
    tags::set_illegal_transitions(&mut transitions, NEVER);
    let tags = transitions.shape[1];
    let (transitions, ends) = transitions.values.split_at(tags * tags);
    let parts = [view(vec![tags, tags], transitions), view(vec![tags], &ends[..tags]), view(vec![tags], &ends[tags..])];
    write_tensors(path, names::CRF_PARTS.map(String::from).into_iter().zip(parts))
}

fn view(shape: Vec<usize>, values: &[f32]) -> TensorView<'_> {
    TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values)).expect("the values were cut to this shape")
}

fn write_tensors<'a>(path: &Path, tensors: impl Iterator<Item = (String, TensorView<'a>)>) -> Result<()> {
    // transformers 4 refuses a file that doesn't say whose layout it has.
    let metadata = HashMap::from([("format".into(), "pt".into())]);
    files::replace(path, |partial| {
        safetensors::serialize_to_file(tensors, Some(metadata), partial).map_err(io::Error::other)
    })
}
