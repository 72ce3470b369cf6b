//! Commands, and the plain words that do the same.

use agenda::items::Kind;
use memory::Words;

use crate::press::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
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
    Show(View),
    Find,
    Done,
    Edit,
    Delete,
    Remember,
    Memory,
    Search,
    Forget,
    Stats,
    Usage,
    Family,
    Export,
    ForgetMe,
    Event,
    Shopping,
    Unknown,
}

const fn list(kind: Kind) -> Command {
    Command::Show(View::List(kind, 0))
}

const NAMES: &[(&str, Command)] = &[
    ("remember", Command::Remember),
    ("memory", Command::Memory),
    ("search", Command::Search),
    ("forget", Command::Forget),
    ("stats", Command::Stats),
    ("usage", Command::Usage),
    ("export", Command::Export),
    ("forget_me", Command::ForgetMe),
    ("family", Command::Family),
    ("events", Command::Event),
    ("event", Command::Event),
    ("shopping", Command::Shopping),
    ("buy", Command::Shopping),
    ("start", Command::Start),
    ("help", Command::Help),
    ("status", Command::Status),
    ("context", Command::Context),
    ("sync", Command::Sync),
    ("invite", Command::Invite),
    ("people", Command::People),
    ("token", Command::Token),
    ("tokens", Command::Tokens),
    ("prefs", Command::Prefs),
    ("set", Command::Set),
    ("unset", Command::Unset),
    ("tz", Command::Zone),
    ("reminders", Command::Reminders),
    ("why", Command::Why),
    ("reminders_on", Command::Notices(true)),
    ("reminders_off", Command::Notices(false)),
    ("addtask", Command::Add(Kind::Task)),
    ("idea", Command::Add(Kind::Idea)),
    ("post", Command::Add(Kind::Post)),
    ("journal", Command::Add(Kind::Journal)),
    ("list", Command::List),
    ("tasks", Command::List),
    ("ideas", list(Kind::Idea)),
    ("posts", list(Kind::Post)),
    ("today", Command::Show(View::Today)),
    ("tomorrow", Command::Show(View::Tomorrow)),
    ("week", Command::Show(View::Week)),
    ("find", Command::Find),
    ("done", Command::Done),
    ("edit", Command::Edit),
    ("delete", Command::Delete),
];

/// Whole messages.
const PHRASES: &[(&str, Command)] = &[
    ("remember|remember this|remember that|remember it", Command::Remember),
    (
        "memory|what do you remember|what do you remember about me|what do you know about me|\
         память|что ты помнишь|что ты обо мне помнишь|что ты помнишь обо мне|что ты обо мне знаешь|что ты знаешь обо мне",
        Command::Memory,
    ),
    ("help|what can you do|помощь|справка|что ты умеешь", Command::Help),
    ("export|export my data|экспорт|выгрузи мои данные", Command::Export),
    ("forget me|delete my data|erase my data|забудь меня|удали мои данные", Command::ForgetMe),
    ("family|семья|моя семья", Command::Family),
    ("events|calendar|события|календарь", Command::Event),
    (
        "shopping|shopping list|the shopping list|what do we need to buy|what do i need to buy|what to buy|whats on the shopping list|\
         покупки|список покупок|что купить|что нужно купить|что надо купить",
        Command::Shopping,
    ),
    ("tokens|api tokens|токены", Command::Tokens),
    ("status|статус", Command::Status),
    ("sync|sync notion|sync now|синхронизируй", Command::Sync),
    ("preferences|settings|настройки|предпочтения", Command::Prefs),
    (
        "reminders|what reminders do i have|напоминания|какие у меня напоминания|список напоминаний",
        Command::Reminders,
    ),
    (
        "tasks|todo list|to do list|task list|задачи|дела|список задач|список дел|какие у меня задачи",
        Command::List,
    ),
    ("ideas|идеи", list(Kind::Idea)),
    ("posts|посты", list(Kind::Post)),
    ("journal|дневник", list(Kind::Journal)),
    (
        "whats today|whats on today|what is on today|what do i have today|whats due today|todays tasks|tasks for today|\
         что сегодня|что на сегодня|что у меня сегодня|что у меня на сегодня|задачи на сегодня|дела на сегодня",
        Command::Show(View::Today),
    ),
    (
        "whats on tomorrow|what do i have tomorrow|tasks for tomorrow|\
         что завтра|что на завтра|что у меня завтра|что у меня на завтра|задачи на завтра|дела на завтра",
        Command::Show(View::Tomorrow),
    ),
    (
        "whats on this week|what do i have this week|что на неделе|что на этой неделе|дела на неделю",
        Command::Show(View::Week),
    ),
];
const FILLERS: [&str; 12] = [
    "please",
    "what are",
    "show",
    "list",
    "me",
    "all",
    "my",
    "пожалуйста",
    "покажи",
    "мне",
    "все",
    "мои",
];

const POLITE: &str = "please|пожалуйста";

const FORGETTING: &str = "forget everything about|forget all about|forget about|forget that|forget|\
    забудь все про|забудь все о|забудь про|забудь об|забудь о|забудь что|забудь, что|забудь";
/// With these in it, a sentence is for the rules of reminders or for the planner.
const OF_REMINDERS: &str = "remind*|напомн*|напомина*";

/// The starts of messages whose rest is the argument. One that ends in a colon needs it typed.
const OPENINGS: &[(&str, Command)] = &[
    (
        "search my messages for|search memory for|найди в памяти|поищи в памяти|найди в переписке",
        Command::Search,
    ),
    (
        "add a new task|add a task|add task|new task:|create a task|create task|add a todo|add todo|add to my list|\
         add to my tasks|add to my todo list|task:|todo:|to do:|to-do:|добавь задачу|добавить задачу|создай задачу|\
         создать задачу|запиши задачу|поставь задачу|заведи задачу|новая задача:|добавь в задачи|запиши в задачи|\
         добавь в список дел|добавь в дела|задача:|дело:",
        Command::Add(Kind::Task),
    ),
    (
        "add an idea|add idea|new idea:|idea:|добавь идею|запиши идею|новая идея:|идея:",
        Command::Add(Kind::Idea),
    ),
    (
        "add a post|add post|new post:|post:|добавь пост|запланируй пост|новый пост:|пост:",
        Command::Add(Kind::Post),
    ),
    (
        "add to my journal|journal:|запиши в дневник|добавь в дневник|в дневник:|дневник:",
        Command::Add(Kind::Journal),
    ),
    (
        "complete task|finish task|close task|закрой задачу|заверши задачу|выполни задачу",
        Command::Done,
    ),
    (
        "delete the task|delete task|remove the task|remove task|удали задачу|удалить задачу",
        Command::Delete,
    ),
    ("edit task|change task|измени задачу|изменить задачу", Command::Edit),
    ("find task|найди задачу|найди идею", Command::Find),
    (
        "set my timezone to|set my time zone to|set timezone to|timezone:|часовой пояс:|поставь часовой пояс",
        Command::Zone,
    ),
];

impl Command {
    /// `/name@bot arguments`. A path such as `/etc/hosts` is no command.
    pub(crate) fn parse(text: &str) -> Option<(Self, &str)> {
        let text = text.strip_prefix('/')?;
        let (head, arguments) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let name = head.split('@').next()?.to_lowercase();
        if !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return None;
        }
        let known = NAMES.iter().find(|(known, _)| *known == name);
        Some((known.map_or(Self::Unknown, |(_, command)| *command), arguments.trim()))
    }

    /// Typed as a command or in plain words.
    pub(crate) fn either_way(text: &str) -> Option<(Self, &str)> {
        Self::parse(text).or_else(|| Self::in_plain_words(text))
    }

    pub(crate) fn in_plain_words(text: &str) -> Option<(Self, &str)> {
        let bare = FILLERS.iter().fold(text, |rest, filler| after(rest, filler).unwrap_or(rest));
        let words = Words::of(bare);
        if let Some((_, command)) = PHRASES.iter().find(|(phrases, _)| words.are(phrases)) {
            return Some((*command, ""));
        }
        let text = after(text, POLITE).unwrap_or(text);
        if words.contain(OF_REMINDERS)
            && after(text, "remember|запомни|запомните|forget|забудь").is_some()
        {
            return None;
        }
        let asked = after(text, "can you please|could you please|can you|could you");
        if let Some(rest) = after(asked.unwrap_or(text), FORGETTING)
            .filter(|_| asked.is_some() || !text.ends_with('?'))
        {
            let rest = without_courtesy(rest);
            let is_idiom =
                rest.is_empty() || Words::of(rest).are("it|that|this|about it|это|этом|него|все");
            return (!is_idiom).then_some((Self::Forget, rest));
        }
        if text.ends_with('?') {
            return None;
        }
        if let Some(rest) = after(text, "remember|запомни|запомните")
            && after(rest, "to|when|what|how|where|who|why").is_none()
        {
            let rest = after(rest, POLITE).unwrap_or(rest);
            return Some((Self::Remember, after(rest, "that|что").unwrap_or(rest)));
        }
        OPENINGS.iter().find_map(|(openings, command)| Some((*command, after(text, openings)?)))
    }

    /// The command nearest to a mistyped one.
    pub(crate) fn nearest(text: &str) -> Option<&'static str> {
        let typed: String =
            text.chars().skip(1).take_while(|c| !c.is_whitespace()).take(32).collect();
        let distance = |name: &&str| strsim::damerau_levenshtein(name, &typed.to_lowercase());
        NAMES.iter().map(|(name, _)| *name).filter(|name| distance(name) <= 2).min_by_key(distance)
    }
}

/// The words without a "please" at either end.
pub(crate) fn without_courtesy(text: &str) -> &str {
    let text = after(text, POLITE).unwrap_or(text).trim_end_matches(['.', '!', '?', ' ']);
    let polite = text.rsplit_once([' ', ',']).filter(|(_, last)| Words::of(last).are(POLITE));
    polite.map_or(text, |(rest, _)| rest.trim_end_matches([',', ' ']))
}

/// The rest of `text` after the first of the `openings` that it starts with, in any letter case.
pub(crate) fn after<'a>(text: &'a str, openings: &str) -> Option<&'a str> {
    openings.split('|').find_map(|opening| {
        let rest = opening.split(' ').try_fold(text, |rest, word| {
            let rest = rest.trim_start();
            let end =
                rest.char_indices().nth(word.chars().count()).map_or(rest.len(), |(at, _)| at);
            let ends_here = word.ends_with(':') || !rest[end..].starts_with(char::is_alphanumeric);
            (ends_here && rest[..end].to_lowercase().replace('ё', "е") == word)
                .then(|| &rest[end..])
        })?;
        Some(
            rest.trim_start_matches(|c: char| {
                c.is_whitespace() || matches!(c, ':' | ',' | '—' | '–')
            }),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_as_typed() {
        assert_eq!(
            Command::parse("/SET@aide_bot\n tone  short "),
            Some((Command::Set, "tone  short"))
        );
        assert_eq!(Command::parse("/lsit"), Some((Command::Unknown, "")));
        assert_eq!(Command::nearest("/lsit"), Some("list"));
        assert_eq!(Command::parse("/etc/hosts is where?"), None);
    }

    #[test]
    fn plain_words_stand_for_commands() {
        let task = Command::Add(Kind::Task);
        let cases = [
            ("Show me my tasks!", Some((Command::List, ""))),
            ("Покажи мои напоминания", Some((Command::Reminders, ""))),
            ("What’s on today?", Some((Command::Show(View::Today), ""))),
            ("ДОБАВЬ  ЗАДАЧУ: купить хлеб", Some((task, "купить хлеб"))),
            ("todo: call Bob", Some((task, "call Bob"))),
            (
                "Запомни, пожалуйста, что у Маши аллергия",
                Some((Command::Remember, "у Маши аллергия")),
            ),
            (
                "remember that I take the 8:15 train",
                Some((Command::Remember, "I take the 8:15 train")),
            ),
            ("can you forget about Zelda, please?", Some((Command::Forget, "Zelda"))),
            ("забудь Зельду", Some((Command::Forget, "Зельду"))),
            ("forget it", None),
            ("forget about the dentist reminder", None),
            ("запомни: ключ у Оли, и напомни завтра забрать", None),
            ("remember to call Bob tomorrow", None),
            ("Remember our trip?", None),
            ("New task force was announced", None),
            ("задача не из простых", None),
            ("todos are boring", None),
            ("my tasks are too many", None),
        ];
        for (text, meaning) in cases {
            assert_eq!(Command::in_plain_words(text), meaning, "{text}");
        }
    }
}
