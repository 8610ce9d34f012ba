//! Shows a training run: as a bar on a terminal, and otherwise as a line now and then.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::{print, tell};
use crate::error::Result;
use crate::train::Event;

/// How often a log that is not a terminal gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Shows the events of some work, and prints its results if it succeeds.
pub fn show(work: impl FnOnce(&mut dyn FnMut(Event)) -> Result<()>) -> Result<()> {
    let mut progress = Progress::new();
    let outcome = work(&mut |event| progress.show(event));
    progress.bar.finish_and_clear();
    outcome.and_then(|()| print(&progress.results))
}

struct Progress {
    bar: ProgressBar,
    /// When the first step ended, and its number. Rates are counted from there.
    origin: Option<(Instant, usize)>,
    last_line: Instant,
    tokens: usize,
    smoothed_loss: f64,
    results: String,
}

impl Progress {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg}").expect("the template is valid");
        Self {
            bar: ProgressBar::no_length().with_style(style),
            origin: None,
            last_line: Instant::now(),
            tokens: 0,
            smoothed_loss: 0.0,
            results: String::new(),
        }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Note(note) => self.bar.suspend(|| tell(&note)),
            Event::Result(lines) => self.results += &lines,
            Event::Step { done, total, loss, tokens } => {
                // The next cell of an experiment starts again.
                if done as u64 != self.bar.position() + 1 {
                    (self.origin, self.tokens) = (None, 0);
                }
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                let Some((since, first)) = self.origin else {
                    (self.origin, self.smoothed_loss) = (Some((Instant::now(), done)), loss);
                    return;
                };
                self.tokens += tokens;
                self.smoothed_loss += (loss - self.smoothed_loss) / (done - first + 1).min(50) as f64;
                let left = HumanDuration(since.elapsed().mul_f64((total - done) as f64 / (done - first) as f64));
                let rate = self.tokens as f64 / since.elapsed().as_secs_f64();
                let message = format!("loss {:.4}, {rate:.0} tokens/s, {left} left", self.smoothed_loss);
                if done == total {
                    self.bar.suspend(|| tell(&format!("learnt at {rate:.0} tokens/s")));
                } else if self.bar.is_hidden() && self.last_line.elapsed() >= LOG_INTERVAL {
                    tell(&format!("step {done} of {total}: {message}"));
                    self.last_line = Instant::now();
                }
                self.bar.set_message(message);
            }
        }
    }
}
