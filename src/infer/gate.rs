//! Most of a book defines nothing. A gate tells which windows those are, so that the encoder need not read them.

use super::Predictor;
use crate::bundle::gate::promise;
use crate::error::Result;
use crate::model::Side;
use crate::text::{Reading, Window};

impl Predictor {
    /// For each window of the readings, whether it is worth reading.
    pub(super) async fn worth_reading(
        &self,
        readings: &[Reading],
        is_gated: bool,
        for_glossary: bool,
    ) -> Result<Vec<bool>> {
        let windows = || readings.iter().flat_map(|reading| &reading.windows);
        let Some(gate) = self.spec.gate.filter(|_| is_gated) else { return Ok(windows().map(|_| true).collect()) };
        let wants_symbols = for_glossary && self.spec.side_heads.contains_key(&Side::Symbols);
        let passes = |(window, [term, symbol]): (&Window, [f32; 2])| {
            let own = if window.has_typography() { gate.emphasis } else { gate.plain };
            let reaches = |promise: f32, threshold: Option<f32>| threshold.is_none_or(|threshold| promise >= threshold);
            reaches(term, if for_glossary { own.guesses } else { own.terms })
                || wants_symbols && reaches(symbol, own.symbols)
        };
        Ok(windows().zip(self.promises(&Vec::from_iter(windows())).await?).map(passes).collect())
    }

    /// Of all their tokens, those that tagging skips.
    #[cfg(feature = "train")]
    pub async fn skipped_share(&self, readings: &[Reading]) -> Result<f64> {
        let lengths = readings.iter().flat_map(|reading| &reading.windows).map(|window| window.ids.len());
        let is_read = self.worth_reading(readings, true, false).await?;
        let skipped: usize =
            lengths.clone().zip(is_read).filter(|(_, is_read)| !is_read).map(|(length, _)| length).sum();
        Ok(skipped as f64 / lengths.sum::<usize>().max(1) as f64)
    }

    /// Each window's [`promise`].
    pub async fn promises(&self, windows: &[&Window]) -> Result<Vec<[f32; 2]>> {
        let scores = self.run(self.batched(windows.iter().copied()), |batch| self.engine.gate(batch)).await?;
        let mut rows = scores.iter().flat_map(|scores| scores.rows());
        Ok(windows.iter().map(|window| promise(rows.by_ref().take(window.words.len()), window.ids.len())).collect())
    }
}
