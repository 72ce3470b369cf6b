//! The OpenAPI document, generated from the routes.

use serde_json::{Value, json};

use crate::{
    endpoint::{Endpoint, has_body, output_schema},
    error::Error,
};

const REFUSALS: [(&str, &str); 9] = [
    ("400", "A field is missing or wrong."),
    ("401", "The token is missing, unknown or revoked."),
    ("403", "The token is a person's, and can't do this."),
    ("404", "There is no such thing."),
    ("408", "The body took too long to arrive."),
    ("409", "Memory has changed meanwhile."),
    ("413", "The body is too big."),
    ("429", "Too many requests; see Retry-After."),
    ("503", "The database failed; see Retry-After."),
];

pub(crate) fn document(endpoints: &[Endpoint]) -> Value {
    let mut paths = json!({});
    for endpoint in endpoints {
        paths[endpoint.path][endpoint.method.as_str().to_lowercase()] = operation(endpoint);
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "todo_bot memory",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "TG_API_TOKEN serves any user_id. With a token from /token, user_id is `me`.",
        },
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Error": output_schema::<Error>()},
        },
    })
}

fn operation(endpoint: &Endpoint) -> Value {
    let content = |schema: Value| json!({"application/json": {"schema": schema}});
    let mut responses =
        json!({"200": {"description": "Done.", "content": content((endpoint.output)())}});
    for (status, description) in REFUSALS {
        let error = content(json!({"$ref": "#/components/schemas/Error"}));
        responses[status] = json!({"description": description, "content": error});
    }
    let mut operation =
        json!({"operationId": endpoint.name, "summary": endpoint.summary, "responses": responses});

    let mut parameters = Vec::new();
    if endpoint.path.ends_with("{id}") {
        parameters.push(
            json!({"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}),
        );
    }
    if has_body(&endpoint.method) {
        operation["requestBody"] =
            json!({"required": true, "content": content((endpoint.input)())});
    } else {
        parameters.extend(query_parameters(&(endpoint.input)()));
    }
    operation["parameters"] = parameters.into();
    operation
}

fn query_parameters(input: &Value) -> impl Iterator<Item = Value> {
    input["properties"].as_object().into_iter().flatten().map(move |(name, schema)| {
        let mut schema = schema.as_object().cloned().unwrap_or_default();
        // A query string has no nulls, and there an id is always a string.
        if let Some(Value::Array(types)) = schema.get("type") {
            schema.insert("type".to_owned(), types.first().cloned().unwrap_or_default());
        }
        if schema.get("type").is_some_and(|kind| kind == "string") {
            schema.retain(|rule, _| rule != "minimum" && rule != "maximum");
        }
        if let Some(Value::Array(choices)) = schema.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
        let description = schema.remove("description").unwrap_or_else(|| "".into());
        let required = input["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        json!({
            "name": name, "in": "query", "required": required, "allowEmptyValue": !required,
            "description": description, "schema": schema,
        })
    })
}
