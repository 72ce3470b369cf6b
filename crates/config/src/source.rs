//! Looks up the text of each setting, and collects what is wrong with it.

use std::collections::HashMap;

use crate::env_file::{self, EnvFile};
use crate::proxy;
use crate::table::{self, Setting};
use crate::value::Parsed;

/// An unknown name with one of these is taken for a misspelling of ours.
const OUR_PREFIXES: [&str; 3] = ["TG_", "NOTION_", "TELEGRAM_"];
/// The most edits between a misspelt name and the one that was meant.
const MAX_TYPOS: usize = 2;

type Layer = HashMap<&'static str, String>;

#[derive(Default)]
pub(crate) struct Source {
    /// The strongest first.
    layers: Vec<Layer>,
    /// Whether some name is one that only the earlier Node bot read.
    pub(crate) has_retired: bool,
    pub(crate) problems: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Source {
    /// Adds values that yield to all those added before. Of two with one name, the later wins.
    pub(crate) fn add(&mut self, pairs: impl IntoIterator<Item = (String, String)>) {
        let mut layer = Layer::new();
        for (name, value) in pairs {
            self.has_retired |= table::RETIRED.contains(&name.as_str());
            let Some(name) = table::known(&name).or_else(|| proxy::usual_variable(&name)) else {
                continue;
            };
            let value = env_file::tidy(&value);
            if !value.is_empty() {
                layer.insert(name, value);
            }
        }
        self.layers.push(layer);
    }

    pub(crate) fn add_file(&mut self, file: EnvFile) {
        self.problems.extend(file.problems);
        self.warnings.extend(file.pairs.iter().filter_map(|(name, value)| doubt(name, value)));
        self.add(file.pairs);
    }

    pub(crate) fn is_set(&self, setting: Setting) -> bool {
        self.given(&[setting]).is_some()
    }

    /// A setting's text, unchecked.
    pub(crate) fn text(&self, setting: Setting) -> Option<&str> {
        self.given(&[setting]).map(|(_, text)| text)
    }

    /// The value of a setting that has a default. A bad value is noted, and the default stands in
    /// so that reading goes on to find the other problems.
    pub(crate) fn get<T>(&mut self, setting: Setting, parse: impl Fn(&str) -> Parsed<T>) -> T {
        self.optional(setting, &parse)
            .unwrap_or_else(|| parse(setting.default).expect("the table's defaults are valid"))
    }

    pub(crate) fn optional<T>(
        &mut self,
        setting: Setting,
        parse: impl Fn(&str) -> Parsed<T>,
    ) -> Option<T> {
        self.first_of(&[setting], parse)
    }

    /// The value of the first of `settings` that is set, in the strongest layer that sets any.
    pub(crate) fn first_of<T>(
        &mut self,
        settings: &[Setting],
        parse: impl Fn(&str) -> Parsed<T>,
    ) -> Option<T> {
        let (name, text) = self.given(settings)?;
        // Cyrillic in UTF-16 with no BOM comes out as valid UTF-8, every other character a control one.
        let is_garbled =
            |c: char| c == char::REPLACEMENT_CHARACTER || c.is_control() && !c.is_whitespace();
        let parsed = if text.contains(is_garbled) {
            Err("has letters in an unknown encoding: save it as UTF-8".to_owned())
        } else {
            parse(text)
        };
        parsed.map_err(|remedy| self.problems.push(format!("{name} {remedy}"))).ok()
    }

    fn given(&self, settings: &[Setting]) -> Option<(&'static str, &str)> {
        self.layers.iter().find_map(|layer| {
            let mut names = settings.iter().flat_map(|setting| setting.names());
            names.find_map(|name| Some((name, layer.get(name)?.as_str())))
        })
    }
}

/// A warning about a line of `.env` that can be read but may not do what was meant.
fn doubt(name: &str, value: &str) -> Option<String> {
    if table::known(name).or_else(|| proxy::usual_variable(name)).is_some() {
        return value.contains("${").then(|| {
            format!("{name} in .env holds ${{...}}, which is not expanded: write the value itself")
        });
    }
    if table::RETIRED.contains(&name) {
        return None;
    }
    let meant = table::names()
        .filter(|known| known.len().abs_diff(name.len()) <= MAX_TYPOS)
        .map(|known| (strsim::osa_distance(name, known), known))
        .filter(|(typos, known)| *typos <= MAX_TYPOS.min(known.len() / 5))
        .min();
    match meant {
        Some((_, meant)) => Some(format!("{name} in .env is not a setting: did you mean {meant}?")),
        None => OUR_PREFIXES.iter().any(|prefix| name.starts_with(prefix)).then(|| {
            format!("{name} in .env is not a setting and is ignored: .env.example lists them all")
        }),
    }
}
