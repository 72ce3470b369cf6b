//! `/set`, `/unset` and `/tz`.

mod typed;

use memory::preferences::{Key, Known, Scope};
use sanitize::Clean;
use when::{Moment, UnknownZone, Zone};

use self::typed::Typed;
use crate::{
    Command, Intent, Mistake,
    lexicon::{I_LIVE, IN},
};

/// `KEY VALUE`, `KEY=VALUE` or `KEY: VALUE`, with `project:` before the key for that scope.
pub(crate) fn set(words: &str, moment: Moment) -> Intent {
    let (scope, words) = scoped(words);
    let (key, value) = match typed::read(words) {
        None => return Intent::Mistake(Mistake::SetUsage),
        Some(Typed::Nearly(known, value)) => {
            return Intent::Mistake(Mistake::KeyNearly(known, value.to_owned()));
        }
        Some(Typed::Known(known, value)) => (known.key(), value),
        Some(Typed::Other(key, value)) => (key, value),
    };
    match key.parse::<Key>() {
        Err(invalid) => Intent::Mistake(Mistake::InvalidKey(invalid)),
        Ok(key) if scope.is_none() && Known::of(&key) == Some(Known::Timezone) => {
            set_zone(value, moment)
        }
        Ok(key) => Intent::SetPreference { scope, key, value: Clean::new(value) },
    }
}

pub(crate) fn unset(words: &str) -> Intent {
    let (scope, key) = scoped(words);
    key.parse()
        .map_or(Intent::Mistake(Mistake::UnsetUsage), |key| Intent::RemovePreference { scope, key })
}

fn scoped(text: &str) -> (Option<Scope>, &str) {
    let named = text.split_once(':').and_then(|(name, rest)| {
        let scope = Scope::ALL.into_iter().find(|scope| name.eq_ignore_ascii_case(scope.name()))?;
        Some((Some(scope), rest.trim_start()))
    });
    named.unwrap_or((None, text))
}

pub(crate) fn set_zone(words: &str, moment: Moment) -> Intent {
    if words.is_empty() {
        return Intent::Command(Command::AskZone);
    }
    read_zone(words, moment)
        .map_or_else(|unknown| Intent::Mistake(Mistake::UnknownZone(unknown)), Intent::SetZone)
}

/// A zone by its name, its offset, a city in it or its present time.
pub(crate) fn read_zone(text: &str, moment: Moment) -> Result<Zone, UnknownZone> {
    Zone::from_local_time(text, moment.now)
        .map_or_else(|| text.parse(), Ok)
        .or_else(|unknown| in_city(text).ok_or(unknown))
}

/// "I'm in Berlin", «мы в Берлине».
fn in_city(text: &str) -> Option<Zone> {
    let city = IN.after(I_LIVE.skip(text))?.trim_end_matches(['.', '!']);
    let stem = city.strip_suffix(['е', 'и']);
    let nominatives =
        stem.into_iter().flat_map(|stem| ["", "а", "ь", "я"].map(|ending| [stem, ending].concat()));
    // "In 5" is no offset.
    let names = [city.to_owned()].into_iter().chain(nominatives);
    names.filter(|name| name.starts_with(char::is_alphabetic)).find_map(|name| name.parse().ok())
}
