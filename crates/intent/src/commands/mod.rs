//! Commands, typed with a slash or in plain words.

mod arguments;
mod plain;

use agenda::items::Kind;

pub(crate) use self::plain::without_courtesy;
use crate::{Intent, Mistake, Scene};

/// A slip of up to so many letters still suggests a command.
const MAX_SLIP: usize = 2;
const MAX_NAME_CHARS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Start,
    Help,
    Status,
    Context,
    Sync,
    Invite,
    People,
    Token,
    Tokens,
    Prefs,
    Set,
    Unset,
    Zone,
    Reminders,
    Why,
    Notices(bool),
    Add(Kind),
    List,
    ListOf(Kind),
    Today,
    Tomorrow,
    Week,
    Month,
    Calendars,
    Find,
    Done,
    Edit,
    Delete,
    Undo,
    Remember,
    Memory,
    Search,
    Forget,
    Stats,
    Usage,
    Pictures,
    Family,
    Export,
    ForgetMe,
    Event,
    Shopping,
    Lists,
    Unknown,
}

/// The first name of each command is its canonical one.
const NAMES: &[(&str, Name)] = &[
    ("remember", Name::Remember),
    ("memory", Name::Memory),
    ("search", Name::Search),
    ("forget", Name::Forget),
    ("stats", Name::Stats),
    ("usage", Name::Usage),
    ("pictures", Name::Pictures),
    ("export", Name::Export),
    ("forget_me", Name::ForgetMe),
    ("family", Name::Family),
    ("events", Name::Event),
    ("event", Name::Event),
    ("shopping", Name::Shopping),
    ("buy", Name::Shopping),
    ("lists", Name::Lists),
    ("start", Name::Start),
    ("help", Name::Help),
    ("status", Name::Status),
    ("context", Name::Context),
    ("sync", Name::Sync),
    ("invite", Name::Invite),
    ("people", Name::People),
    ("token", Name::Token),
    ("tokens", Name::Tokens),
    ("prefs", Name::Prefs),
    ("set", Name::Set),
    ("unset", Name::Unset),
    ("tz", Name::Zone),
    ("reminders", Name::Reminders),
    ("why", Name::Why),
    ("reminders_on", Name::Notices(true)),
    ("reminders_off", Name::Notices(false)),
    ("addtask", Name::Add(Kind::Task)),
    ("idea", Name::Add(Kind::Idea)),
    ("post", Name::Add(Kind::Post)),
    ("journal", Name::Add(Kind::Journal)),
    ("list", Name::List),
    ("tasks", Name::List),
    ("ideas", Name::ListOf(Kind::Idea)),
    ("posts", Name::ListOf(Kind::Post)),
    ("today", Name::Today),
    ("tomorrow", Name::Tomorrow),
    ("week", Name::Week),
    ("month", Name::Month),
    ("calendars", Name::Calendars),
    ("find", Name::Find),
    ("done", Name::Done),
    ("edit", Name::Edit),
    ("delete", Name::Delete),
    ("undo", Name::Undo),
];

/// `/name@bot arguments`. A path such as `/etc/hosts` is no command.
fn typed(text: &str) -> Option<(Name, &str)> {
    let text = text.strip_prefix('/')?;
    let (head, arguments) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let name = head.split('@').next()?.to_lowercase();
    if !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let known = NAMES.iter().find(|(known, _)| *known == name);
    Some((known.map_or(Name::Unknown, |(_, name)| *name), arguments.trim()))
}

/// The command and its arguments, typed with a slash or in plain words.
pub(crate) fn either_way(text: &str) -> Option<(Name, &str)> {
    typed(text).or_else(|| plain::read(text))
}

fn nearest(text: &str) -> Option<&'static str> {
    let typed = text.chars().skip(1).take_while(|c| !c.is_whitespace()).take(MAX_NAME_CHARS);
    let typed = String::from_iter(typed).to_lowercase();
    let distance = |name: &&str| strsim::damerau_levenshtein(name, &typed);
    NAMES
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| distance(name) <= MAX_SLIP)
        .min_by_key(distance)
}

pub(crate) fn slash(text: &str, scene: &Scene) -> Option<Intent> {
    Some(match typed(text)? {
        (Name::Unknown, _) => Intent::Mistake(Mistake::UnknownCommand(nearest(text))),
        (name, words) => arguments::read(name, words, scene),
    })
}

pub(crate) fn plain(text: &str, scene: &Scene) -> Option<Intent> {
    plain::read(text).map(|(name, words)| arguments::read(name, words, scene))
}

pub(crate) fn forgetting(text: &str, scene: &Scene) -> Option<Intent> {
    let (name, words) = plain::read(text).filter(|(name, _)| *name == Name::Forget)?;
    Some(arguments::read(name, words, scene))
}

/// The canonical name of a typed `/command`, or "unknown". `None` for any other text.
pub fn command_name(text: &str) -> Option<&'static str> {
    let (name, _) = typed(text)?;
    Some(NAMES.iter().find(|(_, known)| *known == name).map_or("unknown", |(name, _)| name))
}

/// False for a `/command` that reads the same whatever was said before it, and whoever is in the family.
pub fn needs_context(text: &str) -> bool {
    typed(text).is_none_or(|(name, _)| {
        matches!(name, Name::Why | Name::Done | Name::Edit | Name::Delete | Name::Undo)
    })
}

/// Such a message must not be logged, or forgetting would leave a copy behind.
pub fn is_request_to_forget(text: &str) -> bool {
    let text = memory::facts::sharing::for_partners(text).unwrap_or(text);
    matches!(either_way(text.trim()), Some((Name::Forget, _)))
}

/// Whether a message is worth searching later: it is no command in plain words, and states no
/// routine, which is found as its fact instead.
pub fn is_talk(text: &str) -> bool {
    plain::read(text).is_none() && memory::facts::stated_routines(text).is_empty()
}

/// What `/search`, or the same in plain words, looks for.
pub fn search_words(text: &str) -> Option<&str> {
    either_way(text).filter(|(name, _)| *name == Name::Search).map(|(_, words)| words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_as_typed() {
        assert_eq!(typed("/SET@aide_bot\n tone  short "), Some((Name::Set, "tone  short")));
        assert_eq!(nearest("/lsit"), Some("list"));
        let names = ["/tasks", "/lsit", "/etc/hosts is where?", "tasks"].map(command_name);
        assert_eq!(names, [Some("list"), Some("unknown"), None, None]);
        assert_eq!(["/today", "/done", "today"].map(needs_context), [false, true, true]);
        assert_eq!(search_words("найди в памяти котёл"), Some("котёл"));
    }

    #[test]
    fn fuzz_a_command_s_arguments_are_the_person_s_own_words() {
        let samples = [
            "/set@todo_bot tz Europe/Berlin",
            "/reminders_on",
            "/lsit",
            "Please show me all my tasks",
            "could you forget about Ёжик, please?",
            "Запомни, что я живу в Риге",
            "добавь задачу: купить хлеб",
            "to-do: call Bob",
        ];
        fuzzer::Fuzzer::text(samples).run(|text| {
            assert!(text.contains(without_courtesy(text)));
            if let Some(name) = nearest(text) {
                assert_ne!(typed(&format!("/{name}")).unwrap().0, Name::Unknown);
            }
            let Some((name, arguments)) = either_way(text) else { return false };
            assert!(text.contains(arguments));
            assert!(name != Name::Unknown || text.starts_with('/'));
            true
        });
    }
}
