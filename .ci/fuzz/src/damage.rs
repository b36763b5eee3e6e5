//! Alters a sound save. Raw bytes would hardly ever get past the syntax of JSON.

use serde_json::{Value, json};

/// Makes one change for every four bytes: two say where, and two say how.
pub fn altered(sound: &Value, bytes: &[u8]) -> Value {
    let mut save = sound.clone();
    for &[high, low, way, amount] in bytes.as_chunks().0.iter().take(12) {
        let mut places = Vec::new();
        list_places(&save, String::new(), &mut places);
        let pick = |number: usize| &places[number % places.len()];
        let place = usize::from(u16::from_be_bytes([high, low]));
        let nearby = save.pointer(pick(place + usize::from(amount))).cloned().unwrap_or_default();
        alter(save.pointer_mut(pick(place)).expect("it was listed"), way, amount, nearby);
    }
    save
}

fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(index, item): (usize, _)| {
            list_places(item, format!("{place}/{index}"), places);
        }),
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(key, item)| list_places(item, format!("{place}/{key}"), places));
        }
        _ => {}
    }
    places.push(place);
}

fn alter(value: &mut Value, way: u8, amount: u8, nearby: Value) {
    let (small, bits) = (i64::from(amount as i8), amount % 64);
    match (way % 10, &mut *value) {
        (0, _) => *value = nearby,
        (1, _) => *value = Value::Null,
        (2..=5, Value::Array(items)) if !items.is_empty() => {
            items.push(items[usize::from(amount) % items.len()].clone());
        }
        (_, Value::Array(items)) => items.truncate(items.len().saturating_sub(amount.into())),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (2, Value::String(text)) => drop(text.pop()),
        (_, Value::String(text)) => text.push(amount.into()),
        (2, _) => *value = json!(small),
        (3, _) => *value = json!(u64::MAX >> bits),
        (4, _) => *value = json!(i64::MIN >> bits),
        (5, _) => *value = json!(10_f64.powi(small as i32 / 3)),
        (6, _) => *value = json!(-10_f64.powi(small as i32 / 3)),
        (7, _) => *value = json!(value.as_u64().unwrap_or(0) ^ 1 << bits),
        (8, _) => *value = json!(value.as_i64().unwrap_or(0).wrapping_add(small)),
        _ => *value = json!(value.as_f64().unwrap_or(0.0) + small as f64 / 8.0),
    }
}
