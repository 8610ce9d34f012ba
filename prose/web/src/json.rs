//! JSON from and for the package's own TypeScript. One type for all of it keeps the parser small.

use serde_json::Value;

pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).expect("JavaScript writes valid JSON")
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn index(number: &Value) -> usize {
    number.as_u64().unwrap_or_default() as usize
}

pub fn string(text: &Value) -> String {
    text.as_str().unwrap_or_default().to_owned()
}

/// In TypeScript, a field that has no value is left out.
pub fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
