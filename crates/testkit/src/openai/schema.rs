//! The subset of JSON Schema that strict tools and structured outputs accept.

use serde_json::Value;

use super::items;

const REFUSED_KEYWORDS: [&str; 8] =
    ["allOf", "oneOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas"];
const MAX_DEPTH: usize = 10;
const MAX_PROPERTIES: usize = 5_000;
const MAX_ENUM_VALUES: usize = 1_000;
const MAX_CHARACTERS: usize = 120_000;

/// Says why the schema is outside the subset, if it is.
pub fn check_strict(schema: &Value) -> Result<(), String> {
    if schema["type"] != "object" || schema.get("anyOf").is_some() {
        return Err("the root must be of type 'object'".into());
    }
    let mut size = Size::default();
    size.walk(schema, 1)?;
    if size.properties > MAX_PROPERTIES
        || size.enum_values > MAX_ENUM_VALUES
        || size.characters > MAX_CHARACTERS
    {
        return Err("the schema is too large".into());
    }
    Ok(())
}

#[derive(Default)]
struct Size {
    properties: usize,
    enum_values: usize,
    characters: usize,
}

impl Size {
    fn walk(&mut self, schema: &Value, depth: usize) -> Result<(), String> {
        if let Some(keyword) = REFUSED_KEYWORDS.iter().find(|word| schema.get(word).is_some()) {
            return Err(format!("'{keyword}' is not permitted"));
        }
        if ["type", "anyOf", "$ref"].iter().all(|word| schema.get(word).is_none()) {
            return Err("schema must have a 'type' key".into());
        }
        let is = |name: &str| {
            schema["type"] == name || items(&schema["type"]).iter().any(|each| each == name)
        };
        if is("object") {
            self.walk_object(schema, depth)?;
        }
        if is("array") {
            self.walk(schema.get("items").ok_or("array schema missing items")?, depth)?;
        }
        for value in items(&schema["enum"]) {
            self.enum_values += 1;
            self.characters += super::text(value).chars().count();
        }
        let definitions = schema["$defs"].as_object().into_iter().flat_map(|defs| defs.values());
        items(&schema["anyOf"]).iter().chain(definitions).try_for_each(|one| self.walk(one, depth))
    }

    fn walk_object(&mut self, schema: &Value, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!("more than {MAX_DEPTH} levels of nesting"));
        }
        if schema["additionalProperties"] != false {
            return Err("'additionalProperties' is required to be supplied and to be false".into());
        }
        let required = items(&schema["required"]);
        if let Some(extra) =
            required.iter().find(|name| schema["properties"].get(super::text(name)).is_none())
        {
            return Err(format!("extra required key {extra} supplied"));
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if !required.iter().any(|each| each == name) {
                return Err(format!("'required' must include every property. Missing '{name}'"));
            }
            self.properties += 1;
            self.characters += name.chars().count();
            self.walk(property, depth + 1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holding(property: Value) -> Value {
        json!({"type": "object", "properties": {"a": property}, "required": ["a"], "additionalProperties": false})
    }

    #[test]
    fn accepts_the_strict_subset() {
        for property in [
            json!({"type": ["string", "null"], "enum": ["x", null]}),
            json!({"type": "array", "items": holding(json!({"type": "integer"}))}),
            json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]}),
        ] {
            assert_eq!(check_strict(&holding(property)), Ok(()));
        }
    }

    #[test]
    fn refuses_the_rest() {
        let deep = (0..MAX_DEPTH).fold(json!({"type": "string"}), |inner, _| holding(inner));
        let optional = json!({"type": "object", "properties": {"b": {"type": "string"}}, "additionalProperties": false});
        for (property, why) in [
            (json!({"oneOf": []}), "oneOf"),
            (json!({"description": "anything"}), "'type'"),
            (json!({"type": "array"}), "items"),
            (json!({"type": ["object", "null"]}), "additionalProperties"),
            (json!({"type": "integer", "enum": (0..1001).collect::<Vec<_>>()}), "too large"),
            (optional, "Missing 'b'"),
            (deep, "nesting"),
        ] {
            let error = check_strict(&holding(property)).unwrap_err();
            assert!(error.contains(why), "{error}");
        }
    }
}
