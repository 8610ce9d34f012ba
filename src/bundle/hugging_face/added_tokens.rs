//! Tokens from `add_tokens`. transformers cuts them out of a text before it tokenizes the rest, and we don't, so a
//! model that was trained with them would be given other ids than it knows.

use std::path::Path;

use serde_json::Value;

use super::{ADDED_TOKENS, SPECIAL_TOKENS, TOKENIZER, TOKENIZER_CONFIG, read_json};
use crate::error::{Error, Result};

/// Some releases of transformers list these among the added ones, and don't mark them as special.
const USUAL: [&str; 10] = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<pad>", "<unk>", "<s>", "</s>", "<mask>"];

/// Refuses a checkpoint that has any. Special tokens pass, as they are no part of a text.
pub fn check(folder: &Path) -> Result<()> {
    let read = |name| if folder.join(name).exists() { read_json(&folder.join(name)) } else { Ok(Value::Null) };
    let (config, tokenizer) = (read(TOKENIZER_CONFIG)?, read(TOKENIZER)?);
    let (ids, roles) = (read(ADDED_TOKENS)?, read(SPECIAL_TOKENS)?);

    let in_config = entries(&config["added_tokens_decoder"]).map(|(_, token)| (TOKENIZER_CONFIG, token));
    let in_tokenizer = tokenizer["added_tokens"].as_array().into_iter().flatten().map(|token| (TOKENIZER, token));
    let (marked, plain): (Vec<_>, Vec<_>) =
        in_config.chain(in_tokenizer).partition(|(_, token)| token["special"] == true);
    let is_role = |key: &str| key.ends_with("_token") || key.ends_with("_special_tokens");
    let with_roles = entries(&config).chain(entries(&roles)).filter(|(key, _)| is_role(key));
    let with_roles = with_roles.flat_map(|(_, one)| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice));
    let special = marked.into_iter().map(|(_, token)| token).chain(with_roles).filter_map(content);
    let special = Vec::from_iter(special.chain(USUAL));

    let plain = plain.into_iter().filter_map(|(file, token)| Some((file, content(token)?)));
    let mut added = plain.chain(entries(&ids).map(|(token, _)| (ADDED_TOKENS, token)));
    added.find(|(_, token)| !special.contains(token)).map_or(Ok(()), |(file, token)| {
        Err(Error::model(format_args!(
            "tokens from `add_tokens`, such as {token:?}, are not supported; to read them as ordinary text, as when \
             training on from this model, delete them from this file in a copy of the folder"
        ))
        .at(folder.join(file).display()))
    })
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A token is written as its text, or as an object that holds it.
fn content(token: &Value) -> Option<&str> {
    token.as_str().or(token["content"].as_str())
}
