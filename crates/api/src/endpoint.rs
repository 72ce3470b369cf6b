//! A route and its description, both made from the types of its handler, so that they can't disagree.

use std::{io::Read, time::Duration};

use axum::{
    Json,
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{Method, StatusCode},
    routing::{MethodFilter, MethodRouter, on},
};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use url::form_urlencoded;

use crate::{
    Api,
    caller::Caller,
    error::{Error, Result},
};

const MAX_BODY_BYTES: usize = 16 << 20;
const BODY_DEADLINE: Duration = Duration::from_secs(60);

pub(crate) struct Endpoint {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) input: fn() -> Value,
    pub(crate) output: fn() -> Value,
    pub(crate) handler: MethodRouter<Api>,
}

/// An authenticated request.
pub(crate) struct Call<I> {
    pub(crate) caller: Caller,
    /// From the body if the method has one, and else from the query string.
    pub(crate) input: I,
    /// The number that ends the path, if one does.
    pub(crate) id: Option<i64>,
}

impl Endpoint {
    pub(crate) fn new<I, O, F>(
        (method, path): (Method, &'static str),
        (name, summary): (&'static str, &'static str),
        answer: fn(Call<I>) -> F,
    ) -> Self
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema + Send + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let handle = move |State(api): State<Api>, request: Request| async move {
            let (head, body) = request.into_parts();
            let caller = api.authenticate(&head.headers).await?;
            let input = match has_body(&head.method) {
                true => read_body(body).await?,
                false => read_query(head.uri.query().unwrap_or_default())?,
            };
            let id = head.uri.path().rsplit('/').next().and_then(|id| id.parse().ok());
            answer(Call { caller, input, id }).await.map(Json)
        };
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
        let (input, output) = (input_schema::<I>, output_schema::<O>);
        Self { method, path, name, summary, input, output, handler: on(filter, handle) }
    }
}

pub(crate) fn has_body(method: &Method) -> bool {
    [Method::POST, Method::PUT, Method::PATCH].contains(method)
}

/// A parameter with no value is one that was left out.
fn read_query<I: DeserializeOwned>(query: &str) -> Result<I> {
    let given = form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    Ok(serde_path_to_error::deserialize(pairs)?)
}

/// It is JSON whatever its `Content-Type` says, as `curl -d` says otherwise.
async fn read_body<I: DeserializeOwned + Send + 'static>(body: Body) -> Result<I> {
    let too_slow =
        |_| Error::about(StatusCode::REQUEST_TIMEOUT, "body", "took over a minute to arrive");
    let too_big = |_| {
        let problem =
            format!("over {} MiB, or cut short; send less at a time", MAX_BODY_BYTES >> 20);
        Error::about(StatusCode::PAYLOAD_TOO_LARGE, "body", problem)
    };
    let reading = tokio::time::timeout(BODY_DEADLINE, to_bytes(body, MAX_BODY_BYTES));
    let bytes = reading.await.map_err(too_slow)?.map_err(too_big)?;
    // Sanitizing megabytes takes long enough to hold up a chat.
    let parsing = tokio::task::spawn_blocking(move || {
        let mut text = Vec::new();
        decoding::reader(&*bytes)
            .read_to_end(&mut text)
            .map_err(|error| Error::invalid("body", error))?;
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(Error::invalid("body", "must be a JSON object in UTF-8"));
        }
        let mut json = serde_json::Deserializer::from_slice(&text);
        let input = serde_path_to_error::deserialize(&mut json)?;
        json.end().map_err(|error| Error::invalid("body", error))?;
        Ok(input)
    });
    parsing.await.map_err(|error| Error::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
}

pub(crate) fn input_schema<T: JsonSchema>() -> Value {
    schema::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

pub(crate) fn output_schema<T: JsonSchema>() -> Value {
    schema::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn schema<T: JsonSchema>(mut settings: SchemaSettings) -> Value {
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::fields::{Count, Flag, Id, Phrase, Text, Time};

    #[derive(serde::Deserialize)]
    struct Input {
        user_id: Id,
        text: Option<Text<20>>,
        phrase: Option<Phrase<20>>,
        limit: Option<Count<1, 1000>>,
        archive: Option<Flag>,
        at: Option<Time>,
    }

    /// Tells whether it was accepted.
    fn check(input: Result<Input>) -> bool {
        let Input { user_id, text, phrase, limit, archive, at } = match input {
            Ok(input) => input,
            Err(error) => {
                let said = error.into_message();
                assert!(!said.contains(fuzzer::SECRET) && said.chars().count() <= 602, "{said}");
                return false;
            }
        };
        assert!((1..=200).contains(&user_id.as_str().chars().count()));
        assert!(text.is_none_or(|text| text.0.chars().count() <= 20 && !text.0.contains('\0')));
        assert!(phrase.is_none_or(|text| (1..=20).contains(&text.0.trim().chars().count())));
        assert!(limit.is_none_or(|limit| (1..=1000).contains(&limit.0)));
        assert!(at.is_none_or(|at| serde_json::from_value::<Time>(serde_json::json!(at)).unwrap() == at));
        archive.is_some()
    }

    #[test]
    fn fuzz_a_query_keeps_to_the_schema() {
        let sample = "user_id=7&text=%D1%8F+b&phrase=pin+1234&limit=10&archive=True&at=2027-01-13+10:00:00&x=";
        fuzzer::Fuzzer::text([sample]).run(|query| check(read_query(query)));
    }

    #[test]
    fn fuzz_a_body_keeps_to_the_schema() {
        let sample = r#"{"user_id": 7.0, "text": "я b", "phrase": "pin 1234", "limit": 10, "archive": "1", "at": "2027-01-13T10:00:00+03:00"}"#;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        fuzzer::Fuzzer::json([sample])
            .run_bytes(|body| check(runtime.block_on(read_body(body.to_vec().into()))));
    }
}
