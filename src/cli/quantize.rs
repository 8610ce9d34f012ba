use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::DecimalBytes;

use super::{CorpusArguments, DeviceArgument, OutArguments, print, tell};
use crate::bundle::Bundle;
use crate::corpus;
use crate::engine::{input_moments, record_probe};
use crate::error::{Error, Result};
use crate::evaluate;
use crate::infer::Predictor;
use crate::kernels::Bits;

/// Make a model small enough for a web page
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  definienda quantize my-model --bits 4 --out my-model-4bit --fit train.jsonl --check dev.jsonl"
)]
pub struct Arguments {
    /// A model's folder, or a Hugging Face folder or hub name
    model: PathBuf,
    /// Bits for each weight
    #[arg(long, value_parser = PossibleValuesParser::new(["4", "8"]).map(|bits| if bits == "4" { Bits::Four } else { Bits::Eight }))]
    bits: Bits,
    #[command(flatten)]
    out: OutArguments,
    /// Round so that the model's results change least on text like this: a corpus or plain text. May be repeated
    #[arg(long, value_name = "TEXT")]
    fit: Vec<PathBuf>,
    /// Score both models on this corpus, and write nothing if F1 falls by more than --max-loss
    #[arg(long, value_name = "DATA")]
    check: Option<PathBuf>,
    /// The most F1 that --check lets go
    #[arg(long, value_name = "F1", default_value_t = 0.01, requires = "check", allow_negative_numbers = true)]
    max_loss: f64,
    #[command(flatten)]
    corpus: CorpusArguments,
    #[command(flatten)]
    device: DeviceArgument,
}

pub fn run(Arguments { model, bits, out, fit, check, max_loss, corpus, device }: Arguments) -> Result<()> {
    if max_loss.is_nan() {
        return Err(Error::usage("--max-loss must be a number"));
    }
    let _lock = out.lock(&model, fit.iter().chain(&check))?;
    let (out, options) = (out.out, corpus.options());
    let original = Bundle::find(&model)?;
    let options = corpus::Options { goal: evaluate::goal(original.spec.task), ..options };
    let passages = check.as_ref().map(|data| corpus::read_labelled(data, &options)).transpose()?;
    let sample = fit.iter().map(|path| corpus::read_raw(path, &options)).collect::<Result<Vec<_>>>()?.concat();
    let needs_fit = fit.is_empty() && original.spec.from_4_bits && bits == Bits::Four;
    let stand_in = if needs_fit { original.stand_in_text() } else { Vec::new() };
    let texts = Vec::from_iter(sample.iter().map(|passage| &passage.text).chain(&stand_in).map(String::as_str));
    let moments =
        if fit.is_empty() && stand_in.is_empty() { Default::default() } else { input_moments(&original, &texts)? };
    let mut quantized = original.clone().quantize(bits, moments);
    if !quantized.spec.labels.is_empty() {
        quantized.probe = Some(record_probe(&quantized)?);
    }

    if let Some((passages, data)) = passages.zip(check) {
        let device = device.device.find()?;
        let score = |bundle| evaluate::f1(&passages, &pollster::block_on(Predictor::load(bundle, &device))?);
        let before = score(original)?;
        if before == 0.0 {
            return Err(Error::input("the model scores 0 here even before quantizing, so nothing can be checked; do the labels need --rename?").at(data.display()));
        }
        let after = score(quantized.clone())?;
        let loss = before - after;
        print(&format!(
            "F1 {before:.4} before and {after:.4} after: a loss of {loss:.4}, where {max_loss} is allowed\n"
        ))?;
        if loss > max_loss {
            return Err(Error::model(
                "quantizing costs more than is allowed, so nothing was written; try --fit or --bits 8, or raise --max-loss",
            ));
        }
    }
    quantized.save(&out)?;
    tell(&format!("{} holds the {}-bit model: {}", out.display(), bits as u8, DecimalBytes(quantized.bytes() as u64)));
    Ok(())
}
