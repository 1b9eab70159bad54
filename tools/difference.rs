//! Tells a stored job from the one at hand.

use serde_json::Value;

/// The first place at which two descriptions differ, in words.
pub(crate) fn difference(place: &str, stored: &Value, given: &Value) -> Option<String> {
    let inside = |key: &dyn std::fmt::Display| format!("{place} {key}");
    match (stored, given) {
        (Value::Object(old), Value::Object(new)) => {
            old.keys().chain(new.keys()).find_map(|key| difference(&inside(key), &stored[key], &given[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (1..).zip(old.iter().zip(new)).find_map(|(number, (old, new))| difference(&inside(&number), old, new))
        }
        _ if stored == given => None,
        _ => Some(match [stored, given].map(Value::to_string) {
            [old, new] if old.len() + new.len() < 200 => format!("{}: {old} there, {new} here", place.trim()),
            _ => format!("it differs in{place}"),
        }),
    }
}
