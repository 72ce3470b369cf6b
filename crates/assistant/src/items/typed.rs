//! An item as people type it: `call the bank by friday !high #work`.

use agenda::items::{Detail, Due, Fields, Kind, Priority};
use memory::Words;
use sanitize::Clean;
use when::{Moment, Question, Undated};

use crate::command::after;

const HIGH: &str = "high|urgent|urgently|asap|important|p1|1|высокий|срочно|важно";
const MEDIUM: &str = "medium|med|normal|p2|2|средний";
const LOW: &str = "low|p3|3|низкий";
const SECRET: &str = "secret|private|секрет|секретно|личное";
/// Priorities in words, which count at either end of the text only.
const IN_WORDS: [(&str, Priority); 3] = [
    (
        "not urgent|low priority|priority low|не срочно|низкий приоритет|приоритет низкий",
        Priority::Low,
    ),
    ("medium priority|priority medium|средний приоритет|приоритет средний", Priority::Medium),
    (
        "high priority|priority high|urgently|urgent|asap|срочно|высокий приоритет|приоритет высокий",
        Priority::High,
    ),
];
const DETAILS: [(&str, Detail); 11] = [
    ("category|категория", Detail::Category),
    ("source|источник", Detail::Source),
    ("area|область", Detail::Area),
    ("project|проект", Detail::Project),
    ("platform|платформа", Detail::Platform),
    ("format|формат", Detail::ContentType),
    ("url|ссылка", Detail::Url),
    ("mood|настроение", Detail::Mood),
    ("energy|энергия", Detail::Energy),
    ("type|тип", Detail::Type),
    ("context|контекст", Detail::Context),
];

/// Time words that gave no due date.
pub(super) enum Unused {
    Undated(Undated),
    /// An hour whose day is in doubt.
    Doubtful(Box<Question>),
    /// They were all that there was, and so are no title either.
    Alone(String, Undated),
}

/// Changes in `fields` whatever `text` speaks of, and leaves the rest.
pub(super) fn apply(fields: &mut Fields, kind: Kind, text: &str, moment: Moment) -> Option<Unused> {
    let (mut unused, mut why) = (None, Undated::NoDate);
    let words = text.split_inclusive(char::is_whitespace);
    let mut title: String = words.filter(|word| !take_marker(fields, kind, word.trim())).collect();
    if matches!(kind, Kind::Task | Kind::Post) {
        title = take_priority(fields, &title);
        match when::find_due(&title, moment) {
            // "Monday or Tuesday" is not Monday with a title.
            Ok(due) if !due.rest.is_empty() && when::is_only_time(&title) => {}
            Ok(due) => {
                title = take_priority(fields, &due.rest);
                match due.question {
                    Some(question) => unused = Some(Unused::Doubtful(Box::new(question))),
                    None => fields.due = Some(keeping_time(stored(&due), fields.due, moment)),
                }
            }
            Err(undated) => (unused, why) = (Some(Unused::Undated(undated)), undated),
        }
    }
    let title = title.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ':' | '—'));
    if when::is_only_time(title) {
        return match unused {
            Some(Unused::Doubtful(_)) => unused,
            _ => Some(Unused::Alone(title.to_owned(), why)),
        };
    }
    if !title.is_empty() {
        fields.title = Clean::new(title);
    }
    unused
}

/// A new day alone keeps the old time of day, unless that would lie in the past.
pub(crate) fn keeping_time(new: Due, old: Option<Due>, Moment { now, zone }: Moment) -> Due {
    let (Due::On(day), Some(Due::At(old))) = (new, old) else { return new };
    let at = zone.instant(day.and_time(zone.local(old).time()));
    if at > now { Due::At(at) } else { new }
}

/// A day or a time, and nothing else.
pub(crate) fn read_due(text: &str, moment: Moment) -> Option<Due> {
    when::find_due(text, moment)
        .ok()
        .filter(|due| !due.rest.contains(char::is_alphanumeric))
        .as_ref()
        .map(stored)
}

fn stored(due: &when::Due) -> Due {
    due.at.map_or(Due::On(due.date), Due::At)
}

fn take_marker(fields: &mut Fields, kind: Kind, word: &str) -> bool {
    let word = word.trim_end_matches([',', '.', ';']);
    let name = Words::of(word);
    let is_flag = word.starts_with('!');
    if word.starts_with(['!', '#']) && name.are(SECRET) {
        fields.secret = true;
    } else if (is_flag && name.are(HIGH)) || matches!(word, "!!" | "!!!") {
        fields.priority = Some(Priority::High);
    } else if is_flag && name.are(MEDIUM) {
        fields.priority = Some(Priority::Medium);
    } else if is_flag && name.are(LOW) {
        fields.priority = Some(Priority::Low);
    } else if let Some(tag) =
        word.strip_prefix('#').filter(|tag| tag.starts_with(char::is_alphabetic))
    {
        if fields.tags.len() >= Fields::MOST_TAGS {
            return false;
        }
        if !fields.tags.iter().any(|known| known.to_lowercase() == tag.to_lowercase()) {
            fields.tags.push(Clean::new(tag));
        }
    } else if let Some((detail, value)) = detail(kind, word) {
        fields.details.insert(detail, Clean::new(value));
    } else {
        return false;
    }
    true
}

fn detail(kind: Kind, word: &str) -> Option<(Detail, &str)> {
    let (name, value) = word.split_once([':', '=']).filter(|(_, value)| !value.is_empty())?;
    let (_, detail) = DETAILS.iter().find(|(names, _)| Words::of(name).are(names))?;
    (Detail::of(kind).contains(detail) && detail.accepts(value)).then_some((*detail, value))
}

fn take_priority(fields: &mut Fields, whole: &str) -> String {
    let text = whole.trim().trim_end_matches([',', '.', '!']);
    let last_gaps = || text.rmatch_indices(' ').map(|(at, _)| at).take(2);
    for (phrases, priority) in IN_WORDS {
        let trailing = || {
            last_gaps().find(|at| after(&text[*at..], phrases) == Some("")).map(|at| &text[..at])
        };
        if let Some(rest) = after(text, phrases).or_else(trailing) {
            fields.priority = Some(priority);
            return rest.to_owned();
        }
    }
    whole.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(kind: Kind, text: &str) -> Fields {
        let mut fields = Fields::default();
        apply(
            &mut fields,
            kind,
            text,
            Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC },
        );
        fields
    }

    #[test]
    fn markers_leave_the_title() {
        let task = typed(Kind::Task, "call the bank by friday !HIGH #work #Work");
        assert_eq!(task.title.as_str(), "call the bank");
        assert_eq!((task.priority, task.tags.len()), (Some(Priority::High), 1));
        assert_eq!(task.due, Some(Due::On("2027-01-15".parse().unwrap())));

        let task = typed(Kind::Task, "сдать отчёт, не срочно, завтра в 15:00 !секрет");
        assert_eq!(
            (task.title.as_str(), task.priority, task.secret),
            ("сдать отчёт", Some(Priority::Low), true)
        );
        assert_eq!(task.due, Some(Due::At("2027-01-14T15:00:00Z".parse().unwrap())));
    }

    #[test]
    fn what_only_looks_like_a_marker_stays() {
        for text in ["fix bug #12", "find the urgent care address", "mood:4 lighting"] {
            assert_eq!(
                typed(Kind::Task, text),
                Fields { title: Clean::new(text), ..Fields::default() }
            );
        }
        let entry = typed(Kind::Journal, "tomorrow will be better mood:4 energy:9");
        assert_eq!(
            (entry.title.as_str(), entry.details.len(), entry.due),
            ("tomorrow will be better energy:9", 1, None)
        );
    }

    #[test]
    fn fuzz_an_item_keeps_to_its_limits() {
        let samples = [
            "call the bank by friday at 5pm !high #work #Work",
            "срочно купить хлеб завтра #дом !секрет",
            "good day mood:4 energy=2 type:note",
            "launch 15.03.2027 url:https://a.b платформа:tg, low priority",
        ];
        let moment = crate::fuzz::moment();
        fuzzer::Fuzzer::text(samples).run(|text| {
            let (kind, mut fields) = (Kind::ALL[text.len() % Kind::ALL.len()], Fields::default());
            apply(&mut fields, kind, &Clean::new(text), moment);
            assert!(
                fields.tags.len() <= Fields::MOST_TAGS
                    && fields.tags.iter().all(|tag| !tag.is_empty())
            );
            assert!(
                fields
                    .details
                    .iter()
                    .all(|(name, value)| Detail::of(kind).contains(name) && name.accepts(value))
            );
            assert!(fields.due.and_then(Due::instant).is_none_or(|at| at > moment.now));
            !fields.title.is_empty()
        });
    }
}
