//! An item as people type it: `call the bank by friday !high #work`.

pub(crate) mod repeats;

use std::collections::BTreeMap;

use agenda::items::{Detail, Due, Fields, Kind, Priority, Repeat};
use sanitize::Clean;
use when::{Edit, Moment, Phrasing, Question, Undated};
use words::{Phrases, Words};

use crate::lexicon::*;

/// These count at either end of the text only.
const PRIORITIES_IN_WORDS: [(Phrases, Priority); 3] = [
    (LOW_IN_WORDS, Priority::Low),
    (MEDIUM_IN_WORDS, Priority::Medium),
    (HIGH_IN_WORDS, Priority::High),
];
const DETAILS: [(Phrases, Detail); 11] = [
    (DETAIL_CATEGORY, Detail::Category),
    (DETAIL_SOURCE, Detail::Source),
    (DETAIL_AREA, Detail::Area),
    (DETAIL_PROJECT, Detail::Project),
    (DETAIL_PLATFORM, Detail::Platform),
    (DETAIL_FORMAT, Detail::ContentType),
    (DETAIL_URL, Detail::Url),
    (DETAIL_MOOD, Detail::Mood),
    (DETAIL_ENERGY, Detail::Energy),
    (DETAIL_TYPE, Detail::Type),
    (DETAIL_CONTEXT, Detail::Context),
];

/// What some words say of an item. What they don't speak of is empty.
#[derive(Clone, Debug, Default)]
pub struct ItemWords {
    pub title: Option<Clean>,
    pub priority: Option<Priority>,
    pub tags: Vec<Clean>,
    pub details: BTreeMap<Detail, Clean>,
    pub secret: bool,
    pub due: Option<Due>,
    /// With it, `due` is the first time.
    pub repeat: Option<Repeat>,
    /// Of `due`.
    pub phrasing: Phrasing,
    pub unused: Option<Unused>,
}

/// Time words that gave no due date.
#[derive(Clone, Debug)]
pub enum Unused {
    Undated(Undated),
    /// An hour whose day is in doubt.
    Doubtful(Box<Question>),
    /// They were all that there was, and so are no title either. They may still move a due date.
    Alone(Option<Edit>, Undated),
}

impl ItemWords {
    pub fn read(kind: Kind, text: &str, moment: Moment) -> Self {
        let (mut item, mut why) = (Self::default(), Undated::NoDate);
        let words = text.split_inclusive(char::is_whitespace);
        let mut title: String = words.filter(|word| !item.take_marker(kind, word.trim())).collect();
        let is_dated = matches!(kind, Kind::Task | Kind::Post);
        if is_dated {
            title = item.take_priority(&title);
        }
        if let Some(found) = (kind == Kind::Task).then(|| repeats::find(&title, moment)).flatten() {
            title = item.take_priority(&found.rest);
            (item.due, item.repeat) = (Some(found.first), Some(found.repeat));
        } else if is_dated {
            match when::find_due(&title, moment) {
                // "Monday or Tuesday" is not Monday with a title.
                Ok(due) if !due.rest.is_empty() && when::is_only_time(&title) => {}
                Ok(due) => {
                    title = item.take_priority(&due.rest);
                    match due.question {
                        Some(question) => item.unused = Some(Unused::Doubtful(Box::new(question))),
                        None => {
                            (item.due, item.phrasing) =
                                (Some(stored(&due)), Phrasing::of(text, moment))
                        }
                    }
                }
                Err(undated) => (item.unused, why) = (Some(Unused::Undated(undated)), undated),
            }
        }
        let title = title.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ':' | '—'));
        if !when::is_only_time(title) {
            item.title = (!title.is_empty()).then(|| Clean::new(title));
        } else if !matches!(item.unused, Some(Unused::Doubtful(_))) {
            item.unused = Some(Unused::Alone(Edit::of_time(title, moment), why));
        }
        item
    }

    fn take_marker(&mut self, kind: Kind, word: &str) -> bool {
        let word = word.trim_end_matches([',', '.', ';']);
        let name = Words::of(word);
        let is_flag = word.starts_with('!');
        if word.starts_with(['!', '#']) && name.are(SECRET) {
            self.secret = true;
        } else if (is_flag && name.are(HIGH)) || matches!(word, "!!" | "!!!") {
            self.priority = Some(Priority::High);
        } else if is_flag && name.are(MEDIUM) {
            self.priority = Some(Priority::Medium);
        } else if is_flag && name.are(LOW) {
            self.priority = Some(Priority::Low);
        } else if let Some(tag) =
            word.strip_prefix('#').filter(|tag| tag.starts_with(char::is_alphabetic))
        {
            if self.tags.len() >= Fields::MAX_TAGS {
                return false;
            }
            if !self.tags.iter().any(|known| known.to_lowercase() == tag.to_lowercase()) {
                self.tags.push(Clean::new(tag));
            }
        } else if let Some((detail, value)) = detail(kind, word) {
            self.details.insert(detail, Clean::new(value));
        } else {
            return false;
        }
        true
    }

    fn take_priority(&mut self, whole: &str) -> String {
        let text = whole.trim().trim_end_matches([',', '.', '!']);
        for (phrases, priority) in PRIORITIES_IN_WORDS {
            if let Some(rest) = phrases.after(text).or_else(|| phrases.before(text)) {
                self.priority = Some(priority);
                return rest.to_owned();
            }
        }
        whole.to_owned()
    }
}

/// A new day alone keeps the old time of day, unless that would lie in the past.
pub fn keeping_time(new: Due, old: Option<Due>, Moment { now, zone }: Moment) -> Due {
    let (Due::On(day), Some(Due::At(old))) = (new, old) else { return new };
    let at = zone.instant(day.and_time(zone.local(old).time()));
    if at > now { Due::At(at) } else { new }
}

/// A day or a time, and nothing else.
pub fn read_due(text: &str, moment: Moment) -> Option<Due> {
    let due = when::find_due(text, moment).ok()?;
    (!due.rest.contains(char::is_alphanumeric)).then(|| stored(&due))
}

fn stored(due: &when::Due) -> Due {
    due.at.map_or(Due::On(due.date), Due::At)
}

fn detail(kind: Kind, word: &str) -> Option<(Detail, &str)> {
    let (name, value) = word.split_once([':', '=']).filter(|(_, value)| !value.is_empty())?;
    let (_, detail) = DETAILS.into_iter().find(|(names, _)| names.is(name))?;
    (Detail::of(kind).contains(&detail) && detail.accepts(value)).then_some((detail, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moment() -> Moment {
        Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC }
    }

    fn typed(kind: Kind, text: &str) -> (String, ItemWords) {
        let item = ItemWords::read(kind, text, moment());
        (item.title.clone().unwrap_or_default().into_string(), item)
    }

    #[test]
    fn markers_leave_the_title() {
        let (title, task) = typed(Kind::Task, "call the bank by friday !HIGH #work #Work");
        assert_eq!(
            (&*title, task.priority, task.tags.len()),
            ("call the bank", Some(Priority::High), 1)
        );
        assert_eq!(task.due, Some(Due::On("2027-01-15".parse().unwrap())));

        let (title, task) = typed(Kind::Task, "сдать отчёт, не срочно, завтра в 15:00 !секрет");
        assert_eq!(
            (&*title, task.priority, task.secret),
            ("сдать отчёт", Some(Priority::Low), true)
        );
        assert_eq!(task.due, Some(Due::At("2027-01-14T15:00:00Z".parse().unwrap())));
    }

    #[test]
    fn what_only_looks_like_a_marker_stays() {
        for text in ["fix bug #12", "find the urgent care address", "mood:4 lighting"] {
            let (title, task) = typed(Kind::Task, text);
            assert_eq!(
                (&*title, task.priority, task.tags.len() + task.details.len()),
                (text, None, 0)
            );
        }
        let (title, entry) = typed(Kind::Journal, "tomorrow will be better mood:4 energy:9");
        assert_eq!(
            (&*title, entry.details.len(), entry.due),
            ("tomorrow will be better energy:9", 1, None)
        );
    }

    #[test]
    fn time_words_alone_are_no_title() {
        let (title, task) = typed(Kind::Task, "next week");
        assert!(title.is_empty() && matches!(task.unused, Some(Unused::Alone(Some(_), _))));
    }

    #[test]
    fn fuzz_an_item_keeps_to_its_limits() {
        let samples = [
            "call the bank by friday at 5pm !high #work #Work",
            "срочно купить хлеб завтра #дом !секрет",
            "good day mood:4 energy=2 type:note",
            "launch 15.03.2027 url:https://a.b платформа:tg, low priority",
        ];
        fuzzer::Fuzzer::text(samples).run(|text| {
            let kind = Kind::ALL[text.len() % Kind::ALL.len()];
            let item = ItemWords::read(kind, &Clean::new(text), moment());
            assert!(
                item.tags.len() <= Fields::MAX_TAGS && item.tags.iter().all(|tag| !tag.is_empty())
            );
            assert!(
                item.details
                    .iter()
                    .all(|(name, value)| Detail::of(kind).contains(name) && name.accepts(value))
            );
            assert!(item.due.and_then(Due::instant).is_none_or(|at| at > moment().now));
            item.title.is_some()
        });
    }
}
