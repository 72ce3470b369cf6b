//! JSON Schemas. They are written in OpenAI's strict subset, and made plain for other servers.

use serde_json::{Map, Value, json};

/// An object's schema in the strict subset, where every field is required. A model writes the
/// fields in this order.
pub fn strict_object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    object(fields.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect())
}

fn object(properties: Map<String, Value>) -> Value {
    let required: Vec<_> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// A field that may have no value. It is an `anyOf` because LM Studio refuses a list of types.
pub fn optional(schema: Value) -> Value {
    json!({"anyOf": [schema, {"type": "null"}]})
}

/// A schema that was derived from a type, in the strict subset.
pub fn strict(derived: &Value) -> Value {
    let is_null = |one: &&Value| **one == "null" || one["type"] == "null" || one.is_null();
    let some = |list: &Value| {
        Some(Vec::from_iter(list.as_array()?.iter().filter(|one| !is_null(one)).cloned()))
    };
    let mut schema = match (some(&derived["anyOf"]).as_deref(), some(&derived["oneOf"])) {
        (Some([inner]), _) => strict(inner),
        // An enum with documented variants comes as a choice among constants.
        (_, Some(variants)) => {
            let names = variants
                .iter()
                .flat_map(|one| some(&one["enum"]).unwrap_or_else(|| vec![one["const"].clone()]));
            json!({"type": "string", "enum": Vec::from_iter(names)})
        }
        _ => {
            json!({"type": some(&derived["type"]).and_then(|mut types| types.pop()).unwrap_or(derived["type"].clone())})
        }
    };
    if schema["type"] == "object" {
        let fields = derived["properties"].as_object().into_iter().flatten();
        schema = object(fields.map(|(name, field)| (name.clone(), strict(field))).collect());
    }
    if let Some(names) = some(&derived["enum"]) {
        schema["enum"] = names.into();
    }
    if let Some(items) = derived.get("items") {
        schema["items"] = strict(items);
    }
    // An enum's own comment is written for us.
    if let Some(description) = derived.get("description").filter(|_| schema.get("enum").is_none()) {
        schema["description"] = description.clone();
    }
    let may_be_null = ["anyOf", "type"].iter().any(|key| {
        derived[key].as_array().is_some_and(|list| list.iter().any(|one| is_null(&one)))
    });
    if may_be_null { optional(schema) } else { schema }
}

/// The schema inside an [`optional`] one.
fn inside_optional(schema: &Value) -> Option<&Value> {
    match schema["anyOf"].as_array()?.as_slice() {
        [inner, null] if null["type"] == "null" => Some(inner),
        _ => None,
    }
}

/// The same schema with each optional field as a plain type that is not required. Chat templates
/// drop an `anyOf` or turn its null into text, and Groq refuses an empty `required`.
pub(crate) fn plain(schema: &Value) -> Value {
    let mut schema = inside_optional(schema).unwrap_or(schema).clone();
    let Some(keywords) = schema.as_object_mut() else { return schema };
    if let Some(items) = keywords.get_mut("items") {
        *items = plain(items);
    }
    if let Some(Value::Object(fields)) = keywords.get_mut("properties") {
        let required = fields.iter().filter(|(_, field)| inside_optional(field).is_none());
        let required: Vec<_> = required.map(|(name, _)| json!(name)).collect();
        fields.values_mut().for_each(|field| *field = plain(field));
        if required.is_empty() {
            keywords.retain(|keyword, _| keyword != "required");
        } else {
            keywords.insert("required".to_owned(), required.into());
        }
    }
    schema
}

/// Removes the optional fields in which a model spelt "no value" out as text.
pub fn drop_spelt_nulls(value: &mut Value, schema: &Value) {
    let schema = inside_optional(schema).unwrap_or(schema);
    match value {
        Value::Array(items) => {
            items.iter_mut().for_each(|item| drop_spelt_nulls(item, &schema["items"]));
        }
        Value::Object(fields) => fields.retain(|name, field| {
            let schema = &schema["properties"][name];
            drop_spelt_nulls(field, schema);
            !(inside_optional(schema).is_some() && field.as_str().is_some_and(spells_null))
        }),
        _ => {}
    }
}

/// `None` is Python's null. In lower case it is a word, with which a tool clears a field.
fn spells_null(text: &str) -> bool {
    let text = text.trim().trim_matches('"');
    text.is_empty() || text.eq_ignore_ascii_case("null") || text == "None"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text() -> Value {
        json!({"type": "string"})
    }

    fn task() -> Value {
        let step = strict_object([("note", optional(text()))]);
        strict_object([
            ("title", optional(text())),
            ("kind", text()),
            ("steps", optional(json!({"type": "array", "items": step}))),
        ])
    }

    #[test]
    fn a_plain_schema_has_no_unions_and_keeps_the_declared_order() {
        let expected = concat!(
            r#"{"type":"object","properties":{"title":{"type":"string"},"kind":{"type":"string"},"#,
            r#""steps":{"type":"array","items":{"type":"object","properties":{"note":{"type":"string"}},"#,
            r#""additionalProperties":false}}},"required":["kind"],"additionalProperties":false}"#,
        );
        assert_eq!(plain(&task()).to_string(), expected);
    }

    #[test]
    fn a_spelt_null_is_absent_only_where_a_value_is_optional() {
        for word in ["null", " NULL\n", "\"null\"", "None", ""] {
            let mut value = json!({"title": word, "kind": word, "steps": [{"note": word}]});
            drop_spelt_nulls(&mut value, &task());
            assert_eq!(value, json!({"kind": word, "steps": [{}]}));
        }
        for title in ["none", "null hypothesis"] {
            let mut value = json!({"title": title});
            drop_spelt_nulls(&mut value, &task());
            assert_eq!(value["title"], title);
        }
    }
}
