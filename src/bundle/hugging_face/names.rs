//! What transformers and pytorch-crf call our tensors.

use crate::bundle::manifest::Architecture;
use crate::model::Role;

/// The parts of our transitions, from top to bottom.
pub const CRF_PARTS: [&str; 3] = ["transitions", "start_transitions", "end_transitions"];

/// The tensors that make up one of ours, from top to bottom.
pub fn parts(architecture: Architecture, name: &str) -> Vec<String> {
    let is_bert = architecture == Architecture::Bert;
    let name = match name.strip_prefix("mlm.") {
        Some("bias") if is_bert => "cls.predictions.bias".into(),
        Some(part) if is_bert => format!("cls.predictions.transform.{part}"),
        Some(part) => format!("lm_head.{}", part.replace("LayerNorm", "layer_norm")),
        None if name.starts_with("classifier.") => name.into(),
        None => format!("{}.{name}", if is_bert { "bert" } else { "roberta" }),
    };
    if name.contains(".qkv.") {
        ["query", "key", "value"].map(|part| name.replace("qkv", part)).into()
    } else {
        vec![name]
    }
}

/// The shape of each of the parts. Our vectors are matrices of one row.
pub fn part_shape(role: Role, [rows, columns]: [usize; 2], parts: usize) -> Vec<usize> {
    if matches!(role, Role::Bias | Role::Gain) { vec![columns / parts] } else { vec![rows / parts, columns] }
}

/// The names that a tensor may have in a file: a bare encoder's have no prefix, the first
/// checkpoints say gamma and beta, and of two tied tensors either may have been saved.
pub fn spellings(name: &str) -> Vec<String> {
    let tied = match name {
        "bert.embeddings.word_embeddings.weight" => Some("cls.predictions.decoder.weight"),
        "roberta.embeddings.word_embeddings.weight" => Some("lm_head.decoder.weight"),
        "cls.predictions.bias" => Some("cls.predictions.decoder.bias"),
        "lm_head.bias" => Some("lm_head.decoder.bias"),
        _ => None,
    };
    let bare = name.strip_prefix("bert.").or(name.strip_prefix("roberta."));
    let old =
        |name: &str| name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
    [Some(name), bare, tied].into_iter().flatten().flat_map(|name| [name.to_owned(), old(name)]).collect()
}
