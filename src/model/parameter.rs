//! What each of a model's weights is. Its name is the checkpoint's, and decides nothing.

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// A vector is a matrix of one row.
    pub shape: [usize; 2],
    pub role: Role,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    WordTable,
    PositionTable,
    /// Of the types of tokens, or of entities.
    TypeTable,
    /// The matrix of a dense layer.
    Projection,
    /// A matrix that is too small, or too often used, to be packed: a classifier's or an LSTM's recurrent one.
    ExactMatrix,
    Bias,
    /// A layer norm's.
    Gain,
    /// A CRF's.
    Transitions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Embeddings,
    /// Counted from 0.
    Layer(usize),
    Head,
}

impl Role {
    pub fn may_be_packed(self) -> bool {
        matches!(self, Self::WordTable | Self::PositionTable | Self::Projection)
    }
}

impl Stage {
    pub fn parameter(self, name: impl Into<String>, shape: [usize; 2], role: Role) -> Parameter {
        Parameter { name: name.into(), shape, role, stage: self }
    }

    /// A layer's weight, which has a row for each output unless it is a gain, and its bias.
    pub fn with_bias(self, layer: &str, shape: [usize; 2], role: Role) -> [Parameter; 2] {
        let outputs = shape[usize::from(role == Role::Gain)];
        [
            self.parameter(format!("{layer}.weight"), shape, role),
            self.parameter(format!("{layer}.bias"), [1, outputs], Role::Bias),
        ]
    }

    /// `width` is that of both directions together.
    pub fn lstm(self, layer: &str, input: usize, width: usize) -> [Parameter; 3] {
        let [weight, bias] = self.with_bias(&format!("{layer}.input.dense"), [4 * width, input], Role::Projection);
        [weight, bias, self.parameter(format!("{layer}.recurrent.weight"), [4 * width, width / 2], Role::ExactMatrix)]
    }
}
