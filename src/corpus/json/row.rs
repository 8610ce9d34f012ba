//! One JSON object. A reader takes the fields that it knows, and the rest stay as they were written.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::corpus::Passage;
use crate::corpus::columns::{self, TITLE_AND_ABSTRACT};
use crate::corpus::passage::{Fields, field};
use crate::error::{Error, Result};

pub struct Row<'a> {
    pub fields: Fields,
    pub place: &'a str,
}

impl<'a> Row<'a> {
    pub fn parse(line: &str, place: &'a str) -> Result<Self> {
        if line.trim_start().starts_with('[') {
            return Err(Error::input("this is a JSON array, where a passage must be an object"));
        }
        let fields = serde_json::from_str(line).map_err(|fault| {
            Error::input(format_args!("not a JSON object: {} at column {}", cause(&fault), fault.column()))
        })?;
        Ok(Self { fields, place })
    }

    /// A field's JSON. A null is as good as no field.
    pub fn written(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(|value| value.get()).filter(|&value| value != "null")
    }

    pub fn has(&self, name: &str) -> bool {
        self.written(name).is_some()
    }

    pub fn is_object(&self, name: &str) -> bool {
        self.written(name).is_some_and(|value| value.starts_with('{'))
    }

    pub fn is_string(&self, name: &str) -> bool {
        self.written(name).is_some_and(|value| value.starts_with('"'))
    }

    /// Reads a field and leaves it.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.written(name).map(serde_json::from_str).transpose();
        value.map_err(|fault| Error::input(format_args!("in `{name}`: {}", cause(&fault))))
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.get(name);
        self.fields.remove(name);
        value
    }

    /// Of each item in a list, the fields that are not read. A fault in the list is told when that is read.
    pub fn other_fields(&self, list: &str, read: &[&str]) -> Vec<Fields> {
        let others = |item: Box<RawValue>| {
            let mut fields: Fields = serde_json::from_str(item.get()).unwrap_or_default();
            fields.retain(|name, _| !read.contains(&name.as_str()));
            fields
        };
        self.get::<Vec<_>>(list).ok().flatten().unwrap_or_default().into_iter().map(others).collect()
    }

    /// Makes `text` of the named fields, or where there is none, of a title and an abstract.
    pub fn join_text(&mut self, named: &[String]) -> Result<()> {
        if let Some(missing) = named.iter().find(|name| !self.fields.contains_key(*name)) {
            return Err(Error::input(format_args!("there is no `{missing}` field")));
        }
        let names = match named {
            [] if self.has("text") || !self.has(TITLE_AND_ABSTRACT[1]) => return Ok(()),
            [] => TITLE_AND_ABSTRACT.to_vec(),
            named => named.iter().map(String::as_str).collect(),
        };
        let parts = names.into_iter().map(|name| self.get::<String>(name)).collect::<Result<Vec<_>>>()?;
        let text = field(&columns::join(parts.iter().flatten().map(String::as_str)));
        if let Some(own) = self.fields.insert("text".into(), text).filter(|_| !named.is_empty() && named != ["text"]) {
            self.fields.insert(columns::DISPLACED_TEXT.into(), own);
        }
        Ok(())
    }

    pub fn into_passage(self, text: String) -> Passage {
        Passage::row(self.place, text, self.fields)
    }
}

pub fn no_text() -> Error {
    Error::input("there is no `text` field")
}

/// Without serde's position, which is not one in the file.
pub fn cause(fault: &serde_json::Error) -> String {
    fault.to_string().replace(&format!(" at line {} column {}", fault.line(), fault.column()), "")
}

/// An offset or index. Data frames write whole numbers as `27.0`.
#[derive(Clone, Copy)]
pub struct Offset(pub usize);

impl<'de> Deserialize<'de> for Offset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let whole = value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        whole
            .map(|number| Self(number as usize))
            .ok_or_else(|| D::Error::custom(format_args!("{value} is not an offset")))
    }
}

/// An id or label, which tools write as a string or a number.
#[derive(Clone, Default)]
pub struct Name(pub String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Ok(Self(name)),
            Value::Number(number) => Ok(Self(number.to_string())),
            other => Err(D::Error::custom(format_args!("{other} is neither a string nor a number"))),
        }
    }
}
