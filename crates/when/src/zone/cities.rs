//! Zones by the name of a place: our own table first, then the tz database.

use chrono_tz::{TZ_VARIANTS, Tz};

/// Lines of `Zone: name, name`.
const TABLE: &str = include_str!("cities.txt");
/// Words that surround a place's name without changing it.
const PADDING: [&str; 14] = [
    "в",
    "во",
    "по",
    "из",
    "г",
    "город",
    "я",
    "время",
    "времени",
    "in",
    "i'm",
    "time",
    "timezone",
    "standard",
];
const CASE_ENDINGS: [&str; 19] = [
    "ему", "ому", "ого", "ое", "ой", "ом", "ем", "ий", "ый", "ах", "а", "я", "е", "ы", "и", "у",
    "ю", "ь", "й",
];
const CONTINENTS: [&str; 9] = [
    "Africa",
    "America",
    "Antarctica",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
];

/// The zone of the place called `text`, in any grammatical case.
pub(super) fn find(text: &str) -> Option<Tz> {
    let wanted = plain(text);
    let stem = stems(&wanted);
    let exact = names().find(|(name, _)| plain(name) == wanted);
    let (_, zone) = exact.or_else(|| names().find(|(name, _)| stems(&plain(name)) == stem))?;
    zone.parse().ok()
}

/// The known name that `text` most likely misspells.
pub(super) fn nearest(text: &str) -> Option<String> {
    let wanted = plain(text);
    let allowed = (wanted.chars().count() / 4).min(3);
    names()
        .map(|(name, _)| (strsim::osa_distance(&plain(name), &wanted), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name.to_owned())
}

/// Every name with its zone's, in order of precedence.
fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let ours = TABLE
        .lines()
        .filter_map(|line| line.split_once(": "))
        .flat_map(|(zone, names)| names.split(", ").map(move |name| (name, zone)));
    let zones = || TZ_VARIANTS.iter().map(|tz| tz.name());
    let cities = zones()
        .filter(|zone| CONTINENTS.iter().any(|continent| zone.starts_with(continent)))
        .filter_map(|zone| Some((zone.rsplit_once('/')?.1, zone)))
        .filter(|(city, _)| !["North", "South", "West", "Center"].contains(city));
    ours.chain(zones().map(|zone| (zone, zone))).chain(cities)
}

fn plain(name: &str) -> String {
    let lower = name.to_lowercase().replace('ё', "е");
    // The sign in "Etc/GMT-3" is no hyphen.
    let separates =
        |c: char| c.is_whitespace() || "_.,".contains(c) || (c == '-' && !lower.contains("gmt"));
    let words = lower.split(separates).filter(|word| !word.is_empty() && !PADDING.contains(word));
    words.collect::<Vec<_>>().join(" ")
}

fn stems(plain: &str) -> String {
    let stem =
        |word| CASE_ENDINGS.iter().find_map(|end| str::strip_suffix(word, end)).unwrap_or(word);
    plain.split(' ').map(stem).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_the_table_has_a_real_zone() {
        for (name, zone) in names() {
            assert!(zone.parse::<Tz>().is_ok(), "{name}: {zone}");
        }
    }
}
