//! A model whose beliefs another is to learn.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::Recipe;
use super::tag::read_all;
use crate::bundle::{Bundle, Spec, Stored, Task};
use crate::corpus::Passage;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};
use crate::infer::Predictor;
use crate::kernels::Matrix;
use crate::kernels::crf::{Chain, Usage};
use crate::model::{CLASSIFIER, TRANSITIONS};
use crate::text::{Reader, Reading};

/// It is asked about words, not pieces, so its tokenizer and window may differ from its student's.
pub struct Teacher {
    predictor: Predictor,
    reader: Reader,
    transitions: Matrix,
    pub fingerprint: Vec<u8>,
    readings: Vec<Reading>,
    /// Each word's tag scores, by passage. They are worked out when first needed, so that a resumed
    /// run does not begin by reading the whole corpus.
    emissions: RefCell<HashMap<usize, Vec<f32>>>,
}

impl Teacher {
    pub fn load(model: &Path, device: &ResolvedDevice) -> Result<Self> {
        let bundle = Bundle::find(model)?;
        let [Some(transitions), Some(classifier)] = [TRANSITIONS, CLASSIFIER[0]].map(|name| {
            bundle.weights.get(name).filter(|_| bundle.spec.task == Task::Tag).cloned().map(Stored::into_floats)
        }) else {
            return Err(Error::model("a teacher must be a model that tags").at(model.display()));
        };
        let spec = serde_json::to_vec(&bundle.spec).map_err(Error::model)?;
        Ok(Self {
            fingerprint: [&spec, bytemuck::cast_slice::<f32, u8>(&classifier.values)].concat(),
            reader: bundle.reader()?,
            predictor: pollster::block_on(Predictor::load(bundle, device))
                .map_err(|error| error.at(model.display()))?,
            transitions,
            readings: Vec::new(),
            emissions: RefCell::default(),
        })
    }

    pub fn spec(&self) -> &Spec {
        &self.predictor.spec
    }

    /// Takes the passages, of which the student has these readings.
    pub fn read(&mut self, passages: &[Passage], students: &[Reading], recipe: &Recipe) -> Result<()> {
        self.readings = read_all(&self.reader, self.spec(), passages, recipe)?;
        match self.readings.iter().zip(students).position(|(own, student)| own.words != student.words) {
            Some(at) => {
                let fault =
                    "the teacher cuts this text into other words than its student; they need the same text_rules";
                Err(Error::input(fault).at(&passages[at].place))
            }
            None => Ok(()),
        }
    }

    /// What the teacher expects of the tags of some words, each of the passage with the given number.
    pub fn beliefs(&self, stretches: &[(usize, Range<usize>)]) -> Result<Vec<Usage>> {
        let mut known = self.emissions.borrow_mut();
        let mut new =
            Vec::from_iter(stretches.iter().map(|(passage, _)| *passage).filter(|at| !known.contains_key(at)));
        new.sort_unstable();
        new.dedup();
        let readings = Vec::from_iter(new.iter().map(|&passage| &self.readings[passage]));
        known.extend(new.into_iter().zip(pollster::block_on(self.predictor.emissions(&readings))?));

        let tags = self.transitions.shape[1];
        let belief = |(passage, words): &(usize, Range<usize>)| {
            let emissions = &known[passage][words.start * tags..words.end * tags];
            Chain { emissions, transitions: &self.transitions.values, tags }.expected().0
        };
        Ok(stretches.iter().map(belief).collect())
    }
}
