//! Notices when the model says that a reminder will come.

use memory::Words;

const PROMISES: &str = "ill remind|i will remind|i shall remind|ill be sure to remind|ill make sure to remind|\
    will remind you|going to remind|gonna remind|ill ping|i will ping|ill notify|i will notify|ill alert|i will alert|\
    ill nudge|ill message you|ill text you|ill wake you|ill let you know at|ill let you know tomorrow|\
    ill let you know in|ill let you know on|be reminded|be notified|\
    напомню|напомним|буду напоминать|уведомлю|оповещу|разбужу|пингану|напишу тебе в|напишу вам в";
/// "Remind" in the sense of "repeat", unless a time to come goes with it.
const REPEATS: &str = "remind you that|напомню что";
const DENIALS: &str = "не напомню|не буду напоминать";
const REMINDER: &str = "reminder*|alarm|напоминани*|напоминалк*|будильник";
const MADE: &str = "set|created|added|scheduled|saved|moved|rescheduled|ill send|i will send|youll get|you will get|\
    youll receive|you will receive|поставил*|поставлен*|поставлю|установил*|установлен*|создал*|создан*|добавил*|\
    добавлен*|сохранил*|сохранен*|запланир*|настроил*|настроен*|записал*|перенес*|пришлю|отправлю|придет|получишь|\
    получите|готово";
const NOT_MADE: &str = "i can|i could|cant|cannot|couldnt|would you|want me|if you|tell me when|no reminder*|not set|\
    havent|didnt|to set|могу|можно|хочешь|хотите|нет|не поставил*|не поставлен*|не создан*|не сохранен*|не удалось";

pub(super) fn promises_a_reminder(text: &str) -> bool {
    text.split_inclusive(['.', '!', '?', '\n']).filter(|sentence| !sentence.ends_with('?')).any(
        |sentence| {
            let words = Words::of(sentence);
            let only_repeats = words.contain(REPEATS) && !when::mentions_time(sentence);
            (words.contain(PROMISES) && !words.contain(DENIALS) && !only_repeats)
                || (words.contain(REMINDER) && words.contain(MADE) && !words.contain(NOT_MADE))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::promises_a_reminder;

    #[test]
    fn promises_are_told_from_offers() {
        for text in [
            "Sure! I’ll remind you not to be late.",
            "Done. **Reminder set** for 5pm",
            "I've scheduled a reminder for tomorrow.",
            "Хорошо, напомню завтра в 9!",
            "Напоминание поставлено.",
            "I'll remind you that the rent is due tomorrow.",
            "Завтра в 9 напомню, что пора платить.",
        ] {
            assert!(promises_a_reminder(text), "{text}");
        }
        for text in [
            "Would you like me to set a reminder?",
            "I can set a reminder if you tell me when.",
            "You have no reminders set.",
            "Напомню, что вы говорили про отпуск.",
            "I'll remind you that you said so yesterday.",
            "Могу поставить напоминание.",
        ] {
            assert!(!promises_a_reminder(text), "{text}");
        }
    }

    #[test]
    fn fuzz_nothing_before_a_promise_hides_it() {
        fuzzer::Fuzzer::text([
            "Done! I'll remind you that it's at 5pm.",
            "Напоминание поставлено. Хочешь ещё?",
        ])
        .run(|text| {
            assert!(promises_a_reminder(&format!("{text}\nI will remind you at 9.")));
            promises_a_reminder(text)
        });
    }
}
