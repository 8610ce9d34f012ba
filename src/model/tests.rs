//! The tokenizer and encoder against transformers. tests/reference/hidden_states.py wrote its values.

use std::path::Path;

use burn::backend::Flex;
use safetensors::SafeTensors;
use serde::Deserialize;

use super::bert::Bert;
use super::{Batch, Config, Parameters};
use crate::bundle::{Bundle, read_floats};
use crate::kernels::{Matrix, Weight};
use crate::text::{Reader, TextRules};

/// The files keep one value in so many.
const STRIDE: usize = 7;

#[derive(Deserialize)]
struct Inputs {
    texts: Vec<(String, Vec<u32>)>,
    scientific: (String, Vec<u32>),
    mask: u32,
    sequences: Vec<Sequence>,
}

#[derive(Deserialize)]
struct Sequence {
    ids: Vec<u32>,
    rows: Vec<usize>,
}

fn assert_matches_pytorch(checkpoint: &str) {
    let name = Path::new(checkpoint).file_name().unwrap().display();
    let bytes = std::fs::read(format!("tests/fixtures/pytorch/{name}.safetensors")).unwrap();
    let (_, header) = SafeTensors::read_metadata(&bytes).unwrap();
    let inputs: Inputs = serde_json::from_str(&header.metadata().as_ref().unwrap()["inputs"]).unwrap();
    let bundle = Bundle::find(checkpoint.as_ref()).unwrap();

    let reader = Reader { window: 512, ..bundle.reader().unwrap() };
    for (text, ids) in &inputs.texts {
        assert_eq!(reader.read(text).unwrap().windows[0].ids, *ids, "{text}");
    }
    assert_eq!(reader.tokenizer.mask().unwrap(), inputs.mask);
    let (reader, (text, ids)) = (Reader { rules: TextRules::Scientific, ..reader }, &inputs.scientific);
    assert_eq!(reader.read(text).unwrap().windows[0].ids, *ids);

    let (mut batch, device, config) = (Batch::default(), Default::default(), bundle.spec.encoder);
    inputs.sequences.iter().for_each(|sequence| batch.push(&sequence.ids, &sequence.rows));
    let weights = bundle.weights.into_iter();
    let parameters: Parameters<Flex> =
        weights.map(|(name, stored)| (name, Weight::Float(stored.into_floats().into_tensor(&device)))).collect();
    for (tensor, layers) in [("first_layer", 1), ("last_layer", config.layers)] {
        let hidden = Bert::new(&Config { layers, ..config.clone() }, &parameters).forward(&batch, None, &device);
        let ours = pollster::block_on(Matrix::read(hidden)).unwrap();
        let theirs = read_floats(&SafeTensors::deserialize(&bytes).unwrap().tensor(tensor).unwrap()).unwrap();
        let ours = ours.values.iter().step_by(STRIDE);
        assert_eq!(ours.len(), theirs.values.len());
        let differences = ours.zip(&theirs.values).map(|(ours, theirs)| (ours - theirs).abs());
        let largest = differences.max_by(f32::total_cmp).unwrap();
        println!("{name}, layer {layers}: the largest difference is {largest:.1e}");
        assert!(largest < 1e-4);
    }
}

#[test]
fn tiny_checkpoints_match_pytorch() {
    for family in ["bert", "roberta", "xlm-roberta"] {
        assert_matches_pytorch(&format!("tests/fixtures/tiny-{family}"));
    }
}

#[test]
#[cfg(feature = "hub")]
fn minilm_matches_pytorch() {
    assert_matches_pytorch("sentence-transformers/all-MiniLM-L6-v2");
}

#[test]
#[cfg(feature = "hub")]
#[ignore = "downloads 440 MB"]
fn specter_matches_pytorch() {
    assert_matches_pytorch("sentence-transformers/allenai-specter");
}

#[test]
#[cfg(feature = "hub")]
#[ignore = "downloads 1.6 GB"]
fn roberta_and_xlm_roberta_match_pytorch() {
    assert_matches_pytorch("FacebookAI/roberta-base");
    assert_matches_pytorch("FacebookAI/xlm-roberta-base");
}
