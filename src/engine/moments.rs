//! What an encoder's linear layers are given on some text, so that their weights can be rounded to suit it.

use std::collections::BTreeMap;

use burn::backend::Flex;
use burn::prelude::*;
use burn_flex::FlexDevice;

use crate::bundle::Bundle;
use crate::error::{Error, Result};
use crate::kernels::{Epilogue, Kernels, Matrix, Weight};
use crate::model::{Batch, Bert, EncoderKind};

/// About how much text is read: several tokens for each input of the widest layer.
const SAMPLE_BYTES: usize = 100_000;
const BATCH_TOKENS: usize = 1024;

/// `XᵀX` for the inputs `X` of each linear layer, by the name of its weight.
pub fn input_moments(bundle: &Bundle, texts: &[&str]) -> Result<BTreeMap<String, Matrix>> {
    if bundle.spec.encoder.kind != EncoderKind::Bert {
        return Err(Error::usage("--fit is for BERT encoders"));
    }
    let floats = bundle.weights.iter().map(|(name, stored)| {
        (name.clone(), Weight::Float(stored.clone().into_floats().into_tensor::<Flex>(&FlexDevice)))
    });
    let encoder = Bert::new(&bundle.spec.encoder, &floats.collect());
    let mut sums = BTreeMap::<String, Tensor<Flex, 2>>::new();
    for batch in sample(bundle, texts)? {
        encoder.trace(&batch, &FlexDevice, |name, input| {
            let (columns, [_, width]) = (input.clone().transpose(), input.dims());
            let then = sums.remove(&name).map_or(Epilogue::Nothing, Epilogue::Add);
            let no_bias = Matrix::zeros([1, width]).into_tensor(&FlexDevice);
            sums.insert(name, Flex::project(columns.clone(), &Weight::Float(columns), no_bias, then));
        });
    }
    sums.into_iter().map(|(name, sum)| Ok((name, pollster::block_on(Matrix::read(sum))?))).collect()
}

/// Windows from all over the texts.
fn sample(bundle: &Bundle, texts: &[&str]) -> Result<Vec<Batch>> {
    let (reader, mut windows) = (bundle.reader()?, Vec::new());
    for text in texts {
        windows.extend(reader.read(text)?.windows);
    }
    if windows.is_empty() {
        return Err(Error::input("the text for --fit has no word"));
    }
    let stride = (texts.iter().map(|text| text.len()).sum::<usize>() / SAMPLE_BYTES).max(1);
    let mut batches = Vec::<Batch>::new();
    for window in windows.iter().step_by(stride) {
        if batches.last().is_none_or(|last| last.ids.len() >= BATCH_TOKENS) {
            batches.push(Batch::default());
        }
        batches.last_mut().expect("one was just added").push(&window.ids, &window.word_starts);
    }
    Ok(batches)
}
