//! From the head's probability of a span to the share of such spans that are right.

use serde::{Deserialize, Serialize};

/// Platt's scaling: a straight line in log-odds. It never changes which of two spans is likelier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub slope: f32,
    pub shift: f32,
    /// The bonus for opening a span with which it was fitted. The likeliest path alone has few spans below even odds,
    /// so the bonus proposes their bounds, and the threshold then decides.
    #[serde(default)]
    pub span_bias: f32,
}

impl Calibration {
    pub fn apply(self, probability: f32) -> f32 {
        1.0 / (1.0 + (-self.slope * Self::log_odds(probability) - self.shift).exp())
    }

    /// Devices round the last digits of a near certainty differently, so those don't count.
    pub fn log_odds(probability: f32) -> f32 {
        let probability = probability.clamp(1e-4, 1.0 - 1e-4);
        (probability / (1.0 - probability)).ln()
    }

    pub fn is_valid(self) -> bool {
        self.slope.is_finite() && self.slope > 0.0 && self.shift.is_finite() && self.span_bias.is_finite()
    }
}
