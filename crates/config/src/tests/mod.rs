mod example;
mod files;
mod fuzz;
mod proxies;
mod topics;
mod values;

use crate::Settings;

/// Settings from `NAME=value` pairs separated by `|`.
fn read(pairs: &str) -> Settings {
    Settings::from_pairs(split(pairs)).unwrap()
}

fn problems(pairs: &str) -> String {
    Settings::from_pairs(split(pairs)).unwrap_err().to_string()
}

fn split(pairs: &str) -> impl Iterator<Item = (&str, &str)> {
    pairs.split('|').filter_map(|pair| pair.split_once('='))
}
