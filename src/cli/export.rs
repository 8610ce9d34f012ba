use std::path::PathBuf;

use super::{inputs, tell};
use crate::bundle::{Bundle, is_taken};
use crate::error::{Error, Result};
use crate::model::Head;
use crate::text::TextRules;

/// Write a model as a folder that Hugging Face's transformers loads
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda export my-model --out my-model-hf")]
pub struct Arguments {
    /// A model's folder, a Hugging Face folder or hub name, or `default`: the built-in model
    model: PathBuf,
    /// The folder for the result
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the checkpoint in DIR
    #[arg(long)]
    overwrite: bool,
}

pub fn run(Arguments { model, out, overwrite }: Arguments) -> Result<()> {
    let _lock = inputs::guard([], [&model], overwrite).folder(&out, Bundle::exported_files)?;
    if is_taken(&out) && !overwrite {
        return Err(
            Error::input("it holds a checkpoint's files already; replace them with --overwrite").at(out.display())
        );
    }
    let bundle = Bundle::find(&model)?;
    let has_crf = bundle.spec.head == Head::Crf && !bundle.spec.labels.is_empty();
    let has_own_rules = bundle.spec.text_rules == TextRules::Scientific;
    let has_side_heads = !bundle.spec.side_heads.is_empty();
    bundle.export(&out)?;
    tell(&format!("{} holds the model for transformers", out.display()));
    if has_crf {
        tell("note: transformers gives the scores before the CRF; pytorch-crf decodes them with crf.safetensors");
    }
    if has_side_heads {
        tell("note: transformers has no class for the side heads, so they are left out");
    }
    if has_own_rules {
        tell("note: the model was trained with markup skipped and each formula as one word; transformers does neither");
    }
    Ok(())
}
