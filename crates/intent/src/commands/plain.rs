//! The plain words that stand for commands.

use agenda::items::Kind;
use words::{Phrases, Words};

use super::Name;
use crate::lexicon::*;

const MAX_WORDS_BEFORE_A_VIEW: usize = 5;

/// Whole messages.
const WHOLE: [(Phrases, Name); 21] = [
    (REMEMBER_ALONE, Name::Remember),
    (MEMORY, Name::Memory),
    (HELP, Name::Help),
    (EXPORT, Name::Export),
    (FORGET_ME, Name::ForgetMe),
    (FAMILY, Name::Family),
    (EVENTS, Name::Event),
    (CALENDARS, Name::Calendars),
    (SHOPPING, Name::Shopping),
    (TOKENS, Name::Tokens),
    (STATUS, Name::Status),
    (SYNC, Name::Sync),
    (PREFERENCES, Name::Prefs),
    (REMINDERS, Name::Reminders),
    (TASKS, Name::List),
    (IDEAS, Name::ListOf(Kind::Idea)),
    (POSTS, Name::ListOf(Kind::Post)),
    (JOURNAL, Name::ListOf(Kind::Journal)),
    (PLANS_TODAY, Name::Today),
    (PLANS_TOMORROW, Name::Tomorrow),
    (PLANS_THIS_WEEK, Name::Week),
];

/// The starts of messages whose rest is the argument.
const OPENINGS: [(Phrases, Name); 10] = [
    (SEARCHING, Name::Search),
    (ADDING_A_TASK, Name::Add(Kind::Task)),
    (ADDING_AN_IDEA, Name::Add(Kind::Idea)),
    (ADDING_A_POST, Name::Add(Kind::Post)),
    (ADDING_TO_JOURNAL, Name::Add(Kind::Journal)),
    (FINISHING_A_TASK, Name::Done),
    (DELETING_A_TASK, Name::Delete),
    (EDITING_A_TASK, Name::Edit),
    (FINDING_A_TASK, Name::Find),
    (SETTING_THE_ZONE, Name::Zone),
];

pub(super) fn read(text: &str) -> Option<(Name, &str)> {
    let words =
        Words::of((0..MAX_WORDS_BEFORE_A_VIEW).fold(text, |rest, _| BEFORE_A_VIEW.skip(rest)));
    if let Some((_, name)) = WHOLE.into_iter().find(|(phrases, _)| words.are(*phrases)) {
        return Some((name, ""));
    }
    let text = PLEASE.skip(text);
    // That is for the rules of reminders, or for the planner.
    if REMEMBER.after(text).or(FORGET.after(text)).is_some() && words.contain(OF_REMINDERS) {
        return None;
    }
    // "Forget the fence task" and "forget the milk" take something off a list.
    let is_listed = |rest: &str| {
        words.contain(OF_TASKS)
            || (rest.is_ascii() && POSSESSIVE.after(rest).is_some_and(memory::goods::is_known))
    };
    if FORGET.after(text).is_some_and(is_listed) {
        return None;
    }
    let asked = CAN_YOU.after(text);
    if asked.is_none() && text.ends_with('?') {
        return None;
    }
    let request = asked.unwrap_or(text);
    if let Some(rest) = FORGETTING.after(request).map(without_courtesy) {
        let is_idiom = rest.is_empty()
            || NOTHING_TO_FORGET.is(rest)
            || CALLED_OFF.is(rest)
            || CALLED_OFF.before(rest).is_some();
        return (!is_idiom).then_some((Name::Forget, OUTDATED.before(rest).unwrap_or(rest)));
    }
    if let Some(rest) = REMEMBER.after(text).filter(|rest| NO_FACT.after(rest).is_none()) {
        return Some((Name::Remember, FACT_OPENING.skip(PLEASE.skip(rest))));
    }
    OPENINGS.into_iter().find_map(|(openings, name)| Some((name, openings.after(text)?)))
}

/// The words without a "please" at either end.
pub(crate) fn without_courtesy(text: &str) -> &str {
    let text = PLEASE.skip(text).trim_end_matches(['.', '!', '?', ' ']);
    PLEASE.before(text).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_stand_for_commands() {
        let task = Name::Add(Kind::Task);
        let cases = [
            ("Show me my tasks!", Some((Name::List, ""))),
            ("Покажи мои напоминания", Some((Name::Reminders, ""))),
            ("What’s on today?", Some((Name::Today, ""))),
            ("ДОБАВЬ  ЗАДАЧУ: купить хлеб", Some((task, "купить хлеб"))),
            ("todo: call Bob", Some((task, "call Bob"))),
            ("Запомни, пожалуйста, что у Маши аллергия", Some((Name::Remember, "у Маши аллергия"))),
            (
                "remember that I take the 8:15 train",
                Some((Name::Remember, "I take the 8:15 train")),
            ),
            ("can you forget about Zelda, please?", Some((Name::Forget, "Zelda"))),
            ("забудь Зельду", Some((Name::Forget, "Зельду"))),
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
            assert_eq!(read(text), meaning, "{text}");
        }
    }
}
