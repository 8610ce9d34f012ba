use serde_json::{Value, json};

use super::{ModelArguments, print};
use crate::Device;
use crate::bundle::Bundle;
use crate::error::Result;
use crate::model::{EncoderKind, Subject};

/// Describe a model, and each device or why it can't be used
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda info --model my-model --json")]
pub struct Arguments {
    /// Write JSON instead of a list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(Arguments { json, model: ModelArguments { model, device } }: Arguments) -> Result<()> {
    let bundle = Bundle::find(&model)?;
    let (spec, encoder) = (&bundle.spec, &bundle.spec.encoder);
    let mut facts = json!({
        "model": model.to_string_lossy(),
        "task": spec.task,
        "labels": spec.labels,
        "head": matches!(spec.subject(), Some(Subject::Word)).then_some(spec.head),
        "architecture": if encoder.kind == EncoderKind::Bert { json!(spec.architecture) } else { json!(encoder.kind) },
        "tokenizer": spec.tokenizer.kind,
        "layers": encoder.layers,
        "hidden_size": encoder.hidden_size,
        "heads": encoder.heads,
        "intermediate_size": encoder.intermediate_size,
        "vocab_size": encoder.vocab_size,
        "parameters": spec.parameters().iter().map(|own| own.shape[0] * own.shape[1]).sum::<usize>(),
        "bits": spec.bits,
        "bytes": bundle.bytes(),
        "window": spec.window,
        "text_rules": spec.text_rules,
        "emphasis": spec.emphasis,
        "side_heads": Vec::from_iter(spec.side_heads.keys()),
        "min_score": (f64::from(spec.min_score) * 1e6).round() / 1e6,
        "device": device.device.find()?.to_string(),
    });

    let more_gpus = (1..).map(Device::Cuda).take_while(|device| device.find().is_ok());
    let devices =
        [Device::Cpu, Device::Wgpu, Device::Cuda(0)].into_iter().chain(more_gpus).map(|device| match device.find() {
            Ok(found) => {
                let bf16 = if found.has_bf16() { ", with bf16" } else { ", without bf16" };
                let detail = format!("{found} is available{}", if found.is_cuda() { bf16 } else { "" });
                json!({"name": device.to_string(), "available": true, "bf16": found.has_bf16(), "detail": detail})
            }
            Err(error) => {
                json!({"name": device.to_string(), "available": false, "bf16": false, "detail": error.to_string()})
            }
        });
    if json {
        facts["devices"] = devices.collect();
        return print(&format!("{facts}\n"));
    }
    let facts = facts.as_object().into_iter().flatten().map(|(name, value)| format!("{name:<18} {}\n", plain(value)));
    print(&facts.chain(["\n".into()]).chain(devices.map(|device| plain(&device["detail"]) + "\n")).collect::<String>())
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}
