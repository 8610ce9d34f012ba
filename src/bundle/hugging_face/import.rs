//! From a checkpoint's folder to a bundle.

use std::collections::BTreeMap;
use std::path::Path;

use super::config::{ConfigFile, OwnSettings};
use super::tags::{TagOrder, set_illegal_transitions};
use super::tensors::Tensors;
use super::{CONFIG, CRF, PICKLED_WEIGHTS, WEIGHTS, added_tokens, either, names, tokenizer};
use crate::bundle::{Bundle, Spec, Stored, Task};
use crate::error::{Error, Result};
use crate::kernels::Matrix;
use crate::model::{CLASSIFIER, Head, Parameter, Role, masked_head_parameters};
use crate::text::TextRules;

/// BERT was trained on no longer sequences.
const WINDOW: usize = 512;

pub fn import(folder: &Path) -> Result<Bundle> {
    let in_file = |name: &'static str| move |error: Error| error.at(folder.join(name).display());
    let config = ConfigFile::read(folder)?;
    let (vocabulary, tokenizer, vocabulary_file) = tokenizer::read(folder)?;
    // A model that was exported from here has learnt to do without them.
    if config.own.is_none() {
        added_tokens::check(folder)?;
    }
    let weights_file = either(folder, [WEIGHTS, PICKLED_WEIGHTS])?;
    let tensors = Tensors::open(&folder.join(weights_file)).map_err(in_file(weights_file))?;

    let order = TagOrder::new(&config.tags);
    let OwnSettings { head, text_rules, window, calibration, min_score, emphasis, emphasis_calibration } =
        config.own.unwrap_or(OwnSettings {
            head: if order.is_some() { Head::Softmax } else { Head::default() },
            text_rules: TextRules::Plain,
            window: WINDOW.min(config.encoder.positions),
            calibration: None,
            min_score: 0.0,
            emphasis: false,
            emphasis_calibration: None,
        });
    let spec = Spec {
        task: if order.is_none() && has_masked_head(&tensors, &config) { Task::Mlm } else { Task::Tag },
        labels: order.as_ref().map(|order| order.labels.clone()).unwrap_or_default(),
        head,
        calibration,
        emphasis_calibration,
        emphasis,
        min_score,
        thresholds: Default::default(),
        at_least_one: false,
        pairing: None,
        window,
        text_rules,
        tokenizer,
        architecture: config.architecture,
        encoder: config.encoder.clone(),
        side_heads: Default::default(),
        gate: None,
        bits: 32,
        from_4_bits: false,
    };
    spec.check().map_err(in_file(CONFIG))?;

    let mut weights = BTreeMap::new();
    for parameter in spec.parameters() {
        let Parameter { name, shape, role, .. } = parameter.clone();
        let values = match &order {
            Some(order) if role == Role::Transitions && config.has_crf() => {
                read_transitions(&folder.join(CRF), order, config.tags.len(), shape).map_err(in_file(CRF))?
            }
            _ if role == Role::Transitions => Matrix::zeros(shape).values,
            Some(order) if CLASSIFIER.contains(&name.as_str()) => {
                read_classifier(&tensors, &name, order, &config).map_err(in_file(weights_file))?
            }
            _ => read_stacked(&tensors, &parameter, &config).map_err(in_file(weights_file))?,
        };
        weights.insert(name, Stored::Float(Matrix { shape, values }));
    }
    let bundle = Bundle { spec, vocabulary, weights, probe: None };
    bundle.reader().map_err(in_file(vocabulary_file))?;
    Ok(bundle)
}

/// Ours has no last matrix of its own, so a head that has one is left behind.
fn has_masked_head(tensors: &Tensors, config: &ConfigFile) -> bool {
    let mut parts = masked_head_parameters(&config.encoder)
        .into_iter()
        .flat_map(|own| names::parts(config.architecture, &own.name));
    config.shares_embeddings && parts.all(|part| tensors.has(&part))
}

fn read_stacked(tensors: &Tensors, parameter: &Parameter, config: &ConfigFile) -> Result<Vec<f32>> {
    let &Parameter { ref name, shape: [rows, columns], role, .. } = parameter;
    let skipped = if role == Role::PositionTable { config.skipped_positions } else { 0 };
    let parts = names::parts(config.architecture, name);
    let shape = names::part_shape(role, [skipped + rows, columns], parts.len());
    let mut values = tensors.read(&parts[0], &shape)?;
    for part in &parts[1..] {
        values.extend(tensors.read(part, &shape)?);
    }
    values.drain(..skipped * columns);
    Ok(values)
}

fn read_classifier(tensors: &Tensors, name: &str, order: &TagOrder, config: &ConfigFile) -> Result<Vec<f32>> {
    let (tags, width) = (config.tags.len(), config.encoder.hidden_size);
    Ok(if name == CLASSIFIER[0] {
        order.arrange(&tensors.read(name, &[tags, width])?, width)
    } else {
        order.arrange_bias(&tensors.read(name, &[tags])?)
    })
}

fn read_transitions(path: &Path, order: &TagOrder, tags: usize, shape: [usize; 2]) -> Result<Vec<f32>> {
    if !path.exists() {
        return Err(Error::model(format_args!(
            "the file is missing; to tag without the CRF, set definienda.head to \"softmax\" in {CONFIG}"
        )));
    }
    let (tensors, [transitions, start, end]) = (Tensors::open(path)?, names::CRF_PARTS);
    let transitions = order.arrange(&tensors.read(transitions, &[tags, tags])?, tags);
    let rows = [transitions, tensors.read(start, &[tags])?, tensors.read(end, &[tags])?].concat();
    let mut transitions = Matrix { shape, values: rows.chunks(tags).flat_map(|row| order.arrange(row, 1)).collect() };
    set_illegal_transitions(&mut transitions, 0.0);
    Ok(transitions.values)
}
