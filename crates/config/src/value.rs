//! Parsers for single values, forgiving of the ways that people write them.

use std::fmt::Display;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chrono::{NaiveTime, TimeDelta};
use secrecy::SecretString;
use url::Url;
use when::Zone;

use crate::settings::is_openai;
use crate::{Language, NotionId};

/// A value, or the rest of a sentence that starts with the setting's name and gives the remedy.
/// The remedy never quotes the value.
pub(crate) type Parsed<T> = Result<T, String>;

const YES: &[&str] = &[
    "on",
    "true",
    "1",
    "yes",
    "y",
    "enable",
    "enabled",
    "да",
    "вкл",
    "включить",
    "включи",
    "включен",
    "включена",
    "включено",
    "включены",
    "истина",
];
const NO: &[&str] = &[
    "off",
    "false",
    "0",
    "no",
    "n",
    "disable",
    "disabled",
    "нет",
    "выкл",
    "выключить",
    "выключи",
    "выключен",
    "выключена",
    "выключено",
    "выключены",
    "откл",
    "отключить",
    "отключи",
    "отключен",
    "отключена",
    "отключено",
    "отключены",
    "ложь",
];

/// Reads a yes or a no in Russian or English, in any case, ignoring quotes and a full stop.
pub fn switch(text: &str) -> Option<bool> {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric() && c != '-');
    let word = word.to_lowercase().replace('ё', "е");
    let word = word.as_str();
    (YES.contains(&word) || NO.contains(&word)).then(|| YES.contains(&word))
}

pub(crate) fn flag(text: &str) -> Parsed<bool> {
    switch(text).ok_or_else(|| "must be true or false (or on, off, yes, no, 1, 0)".to_owned())
}

/// Makes a parser take `off`, `none` and their like as "no value".
pub(crate) fn or_off<T>(parse: impl Fn(&str) -> Parsed<T>) -> impl Fn(&str) -> Parsed<Option<T>> {
    move |text| {
        let off = switch(text) == Some(false)
            || ["none", "never"].iter().any(|word| text.eq_ignore_ascii_case(word));
        if off { Ok(None) } else { parse(text).map(Some) }
    }
}

/// Makes a parser take `auto` as "no value".
pub(crate) fn or_auto<T>(parse: impl Fn(&str) -> Parsed<T>) -> impl Fn(&str) -> Parsed<Option<T>> {
    move |text| if text.eq_ignore_ascii_case("auto") { Ok(None) } else { parse(text).map(Some) }
}

/// One of `options`, the first name of each being the one to recommend.
pub(crate) fn choice<T: Copy>(options: &[(&[&str], T)]) -> impl Fn(&str) -> Parsed<T> {
    move |text| {
        let word = text.to_lowercase().replace(['-', ' '], "_");
        let found = options.iter().find(|(names, _)| names.contains(&word.as_str()));
        found.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|(names, _)| names[0]).collect();
            format!("must be one of: {}", names.join(", "))
        })
    }
}

pub(crate) fn number<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Parsed<T>
where
    T: FromStr + PartialOrd + Display,
{
    move |text| {
        whole(text).filter(|number| range.contains(number)).ok_or_else(|| {
            format!(
                "must be a whole number from {} to {}, with no unit",
                range.start(),
                range.end()
            )
        })
    }
}

/// Takes `6000`, `6 000`, `6,000` and `6000.0`, but not `1,5`, nor `6.000`, which may be either.
fn whole<T: FromStr>(text: &str) -> Option<T> {
    let text =
        [".0", ".00", ",0", ",00"].iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
    let groups: Vec<_> = text.split(|c: char| c.is_whitespace() || ",_'".contains(c)).collect();
    groups.iter().skip(1).all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

/// A count of `unit`s, such as [`TimeDelta::seconds`].
pub(crate) fn period(
    unit: fn(i64) -> TimeDelta,
    range: RangeInclusive<i64>,
) -> impl Fn(&str) -> Parsed<TimeDelta> {
    let count = number(range);
    move |text| count(text).map(unit)
}

/// Like [`period`], where zero and `off` mean none.
pub(crate) fn period_or_off(
    unit: fn(i64) -> TimeDelta,
    max: i64,
) -> impl Fn(&str) -> Parsed<Option<TimeDelta>> {
    let parse = or_off(period(unit, 0..=max));
    move |text| Ok(parse(text)?.filter(|period| !period.is_zero()))
}

pub(crate) fn temperature(text: &str) -> Parsed<f32> {
    let number = text.replace(',', ".").parse().ok();
    number
        .filter(|number| (0.0..=2.0).contains(number))
        .ok_or_else(|| "must be a number from 0 to 2, such as 0.3".to_owned())
}

pub(crate) fn fraction(text: &str) -> Parsed<f32> {
    let number = text.replace(',', ".").parse().ok();
    number
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or_else(|| "must be a number from 0 to 1, such as 0.3".to_owned())
}

pub(crate) fn time(text: &str) -> Parsed<NaiveTime> {
    when::time_of_day(text).ok_or_else(|| "must be a time of day, such as 09:00".to_owned())
}

pub(crate) fn zone(text: &str) -> Parsed<Zone> {
    text.parse().map_err(|_| "must be a time zone, such as Europe/Berlin or UTC+3".to_owned())
}

pub(crate) fn language(text: &str) -> Parsed<Language> {
    text.parse().map_err(|_| "must be en or ru, or empty to follow each person".to_owned())
}

/// Any language's code, since the speech model knows more languages than the bot does.
pub(crate) fn language_code(text: &str) -> Parsed<String> {
    let code = language(text)
        .map_or_else(|_| text.split(['-', '_']).next().unwrap_or(text), |known| known.code());
    if (2..=3).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphabetic()) {
        Ok(code.to_ascii_lowercase())
    } else {
        Err("must be a language code, such as ru, en or de".to_owned())
    }
}

pub(crate) fn chat_ids(text: &str) -> Parsed<Vec<i64>> {
    let text = text.replace(['−', '–'], "-");
    let words = text.split(|c: char| c.is_whitespace() || ",;[]\"'".contains(c));
    let mut seen = std::collections::HashSet::new();
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok().filter(|id| *id != 0))
        .filter(|id| seen.insert(*id))
        .collect::<Option<_>>()
        .ok_or_else(|| {
            "must be numeric Telegram ids separated by commas, not @usernames".to_owned()
        })
}

pub(crate) fn model_name(text: &str) -> Parsed<String> {
    if sanitize::sanitize(text).masked > 0 {
        return Err("holds what looks like a key: it must be a model's name".to_owned());
    }
    Ok(text.to_owned())
}

pub(crate) fn lower_case_word(text: &str) -> Parsed<String> {
    if text.chars().all(|c| c.is_ascii_alphabetic()) {
        Ok(text.to_ascii_lowercase())
    } else {
        Err("must be one word, such as none, low or high".to_owned())
    }
}

pub(crate) fn notion_id(text: &str) -> Parsed<NotionId> {
    text.parse().map_err(|error| format!("has {error}"))
}

/// A key that can go in an HTTP header.
pub(crate) fn api_key(text: &str) -> Parsed<SecretString> {
    let key = match text.split_once(' ') {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case("bearer") => key.trim(),
        _ => text,
    };
    if key.chars().all(|c| c.is_ascii_graphic()) {
        Ok(key.into())
    } else {
        Err("has a space or a non-Latin character in it: copy it again, whole".to_owned())
    }
}

/// A port alone is on loopback, so that nothing is opened to the network unasked.
pub(crate) fn listen_address(text: &str) -> Parsed<SocketAddr> {
    let text = text.to_lowercase();
    let text = text.trim_start_matches("http://").trim_end_matches('/');
    let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
    let host = if matches!(host, "" | "localhost") { "127.0.0.1" } else { host };
    format!("{host}:{port}").parse().map_err(|_| {
        "must be an IP address and a port: 127.0.0.1:8080, or 0.0.0.0:8080 for every interface"
            .to_owned()
    })
}

/// The bot's id and its token. The `bot` that precedes a token in URLs is dropped.
pub(crate) fn bot_token(text: &str) -> Parsed<(i64, SecretString)> {
    let token = text.strip_prefix("bot").unwrap_or(text);
    token
        .split_once(':')
        .filter(|(id, _)| id.chars().all(|c| c.is_ascii_digit()))
        .filter(|(_, secret)| !secret.is_empty() && secret.chars().all(|c| c.is_ascii_graphic()))
        .and_then(|(id, _)| Some((id.parse().ok()?, token.into())))
        .ok_or_else(|| {
            "must be the whole token from @BotFather: digits, a colon, letters".to_owned()
        })
}

/// A server's address, less a trailing slash and less `tail`, which the client adds itself.
fn server(text: &str, tail: &str) -> Parsed<Url> {
    let mut url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("must be an address that starts with http:// or https://")?;
    // Addresses are shown in logs and by `doctor`, so they must hold no secret.
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(
            "must have no user name, password or ?query: keys have their own settings".into()
        );
    }
    let path = url.path().trim_end_matches('/');
    let path = path.strip_suffix(tail).unwrap_or(path).to_owned();
    url.set_path(&path);
    url.set_fragment(None);
    Ok(url)
}

fn without_slash(url: &Url) -> String {
    url.as_str().trim_end_matches('/').to_owned()
}

pub(crate) fn telegram_url(text: &str) -> Parsed<Url> {
    server(text, "/bot")
}

/// Telegram posts to HTTPS only.
pub(crate) fn webhook_url(text: &str) -> Parsed<Url> {
    let url = server(text, "/telegram").ok().filter(|url| url.scheme() == "https");
    let mut url = url.ok_or("must be a plain address that starts with https://")?;
    url.set_path(&format!("{}/telegram", url.path().trim_end_matches('/')));
    Ok(url)
}

pub(crate) fn public_url(text: &str) -> Parsed<String> {
    server(text, "/calendar").map(|url| without_slash(&url))
}

pub(crate) fn notion_url(text: &str) -> Parsed<String> {
    server(text, "/v1").map(|url| without_slash(&url))
}

/// The base of an OpenAI-compatible API, even if the whole address of `route` was pasted.
pub(crate) fn model_url(route: &str) -> impl Fn(&str) -> Parsed<String> {
    move |text| {
        let mut url = server(text, route)?;
        if is_openai(&url) && url.path() == "/" {
            url.set_path("/v1");
        }
        Ok(without_slash(&url))
    }
}
