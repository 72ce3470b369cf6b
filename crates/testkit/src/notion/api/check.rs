//! The shapes that many requests share. `at` names the place in the body, for the message.

use serde_json::{Map, Value};

use super::{Checked, Refusal};
use crate::notion::Run;

const MAX_ITEMS: usize = 100;
pub(super) const MAX_TEXT_UNITS: usize = 2_000;
const MAX_OPTION_UNITS: usize = 100;

pub(super) fn require(holds: bool, at: &str, should: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(fails(at, should)) }
}

pub(super) fn fails(at: &str, should: &str) -> Refusal {
    Refusal::invalid(format!("body failed validation: {at} should {should}."))
}

/// The entries of an object; an absent one has none.
pub(super) fn entries<'a>(
    value: &'a Value,
    at: &str,
) -> Checked<impl Iterator<Item = (&'a String, &'a Value)> + use<'a>> {
    require(value.is_object() || value.is_null(), at, "be an object")?;
    Ok(value.as_object().into_iter().flat_map(Map::iter))
}

pub(super) fn only_keys(value: &Value, at: &str, allowed: &[&str]) -> Checked<()> {
    match entries(value, at)?.find(|(key, _)| !allowed.contains(&key.as_str())) {
        Some((key, _)) => Err(fails(&format!("{at}.{key}"), "be not present")),
        None => Ok(()),
    }
}

/// The one entry that says what kind of thing `value` is, which a `type` key must agree with.
pub(super) fn tagged<'a>(
    value: &'a Value,
    at: &str,
    besides: &[&str],
) -> Checked<(&'a str, &'a Value)> {
    let mut tags =
        entries(value, at)?.filter(|(key, _)| *key != "type" && !besides.contains(&key.as_str()));
    match (tags.next(), tags.next()) {
        (Some((tag, content)), None) if value.get("type").is_none_or(|kind| kind == tag) => {
            Ok((tag, content))
        }
        _ => Err(fails(at, "have exactly one type")),
    }
}

pub(super) fn string<'a>(value: &'a Value, at: &str) -> Checked<&'a str> {
    value.as_str().ok_or_else(|| fails(at, "be a string"))
}

pub(super) fn short_string<'a>(value: &'a Value, at: &str, units: usize) -> Checked<&'a str> {
    let text = string(value, at)?;
    require(text.encode_utf16().count() <= units, at, &format!("have length ≤ {units}"))?;
    Ok(text)
}

pub(super) fn flag(value: &Value, at: &str) -> Checked<Option<bool>> {
    require(value.is_boolean() || value.is_null(), at, "be a boolean")?;
    Ok(value.as_bool())
}

pub(super) fn array<'a>(value: &'a Value, at: &str) -> Checked<&'a [Value]> {
    let items = value.as_array().ok_or_else(|| fails(at, "be an array"))?;
    require(items.len() <= MAX_ITEMS, at, "have length ≤ 100")?;
    Ok(items)
}

pub(super) fn optional_array<'a>(value: &'a Value, at: &str) -> Checked<&'a [Value]> {
    if value.is_null() { Ok(&[]) } else { array(value, at) }
}

pub(super) fn page_size(value: &Value) -> Checked<usize> {
    let size =
        if value.is_null() { Some(MAX_ITEMS) } else { value.as_u64().map(|size| size as usize) };
    size.filter(|size| (1..=MAX_ITEMS).contains(size))
        .ok_or_else(|| fails("page_size", "be from 1 to 100"))
}

pub(super) fn option_name(value: &Value, at: &str) -> Checked<String> {
    let name = short_string(value, at, MAX_OPTION_UNITS)?;
    require(!name.is_empty() && !name.contains(','), at, "be an option name without commas")?;
    Ok(name.into())
}

pub(super) fn runs(value: &Value, at: &str) -> Checked<Vec<Run>> {
    array(value, at)?.iter().map(|item| run(item, at)).collect()
}

fn run(value: &Value, at: &str) -> Checked<Run> {
    only_keys(value, at, &["type", "text", "annotations", "plain_text", "href"])?;
    only_keys(&value["text"], at, &["content", "link"])?;
    let text =
        short_string(&value["text"]["content"], &format!("{at}.text.content"), MAX_TEXT_UNITS)?
            .into();
    Ok(match &value["text"]["link"] {
        Value::Null if value["annotations"]["bold"] == true => Run::Bold(text),
        Value::Null => Run::Plain(text),
        link => Run::Link { text, url: short_string(&link["url"], at, MAX_TEXT_UNITS)?.into() },
    })
}
