use super::{ModelArguments, print, tell};
use crate::bench::{self, Report, Speed};
use crate::bundle::Bundle;
use crate::error::{Error, Result};
use crate::report::{Cell, Table};

/// Check a device against the CPU, for tagging and training, and time both
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda bench --device cuda")]
pub struct Arguments {
    /// Write JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(Arguments { json, model: ModelArguments { model, device } }: Arguments) -> Result<()> {
    let (device, bundle) = (device.device.find()?, Bundle::find(&model)?);
    let report = device.guard(|| bench::run(bundle, &device, tell))?;
    print(&if json { serde_json::to_string(&report).map_err(Error::input)? + "\n" } else { describe(&report) })?;
    match report.passed {
        true => Ok(()),
        false => Err(Error::device(format_args!("{device} gives wrong results, as the report shows"))),
    }
}

fn describe(report: &Report) -> String {
    let Report { version, device, cpu_threads, encoder, peak, tagging, .. } = report;
    let billions = |per_second: f64| Cell::Text(format!("{:.1}", per_second / 1e9));
    let mut kernels = Table::new(["matrix product", "tokens", "products/ns", "share of peak", "result"]);
    for own in &report.kernels {
        let name = Cell::Text(format!("{}{}", own.variant, if own.is_chosen { " (in use)" } else { "" }));
        let (rate, result) = (billions(own.products_per_second), verdict(own.is_right).into());
        kernels.push([name, Cell::Count(own.tokens), rate, Cell::Share(own.share_of_peak), result]);
    }

    let mut speeds = Table::new(["work", "tokens", "tokens/s", "share of peak", "times the CPU"]);
    let mut add = |work: &str, tokens: usize, speed: Speed| {
        let ratio = speed.cpu_tokens_per_second.map_or(1.0, |cpu| speed.tokens_per_second / cpu);
        let rate = Cell::Count(speed.tokens_per_second.round() as usize);
        speeds.push([work.into(), Cell::Count(tokens), rate, Cell::Share(speed.share_of_peak), Cell::Share(ratio)]);
    };
    add("tagging", tagging.tokens, tagging.speed);
    let mut checks = Vec::from_iter(tagging.check.map(|check| {
        let (shared, all, gap) = (check.shared_spans, check.spans, 100.0 * check.largest_gap);
        format!(
            "Tagging is {}: {shared} of {all} spans agree with the CPU, and tag scores within {gap:.2}%.",
            verdict(check.passed)
        )
    }));
    for run in &report.training {
        let precision = if run.bf16 { " in bf16" } else { "" };
        add(&format!("training a {}-layer model{precision}", run.layers), run.tokens, run.speed);
        checks.extend(run.check.map(|check| {
            let (steps, gap) = (run.steps, 100.0 * check.largest_gap);
            format!(
                "Training{precision} is {}: over {steps} steps, the loss is within {gap:.2}% of the CPU's.",
                verdict(check.passed)
            )
        }));
    }
    if checks.is_empty() {
        checks.push("The CPU is what other devices are compared with, so only its products were checked.".into());
    }
    format!(
        "definienda {version} on {device}, with {cpu_threads} CPU threads and a model of {} × {}\n\
         Peak: {} products/ns, in {}\n\n{kernels}\n{speeds}\n{}\n",
        encoder.layers,
        encoder.hidden_size,
        billions(peak.products_per_second),
        peak.instruction,
        checks.join("\n"),
    )
}

fn verdict(is_right: bool) -> &'static str {
    if is_right { "right" } else { "WRONG" }
}
