//! Notices when the model says that a reminder will come.

use words::Words;

use crate::lexicon::{DENIALS, MADE, NOT_MADE, PROMISES, REMINDER_OR_ALARM, REPEATS};

pub fn promises_a_reminder(text: &str) -> bool {
    text.split_inclusive(['.', '!', '?', '\n']).filter(|sentence| !sentence.ends_with('?')).any(
        |sentence| {
            let words = Words::of(sentence);
            let only_repeats = words.contain(REPEATS) && !when::mentions_time(sentence);
            (words.contain(PROMISES) && !words.contain(DENIALS) && !only_repeats)
                || (words.contain(REMINDER_OR_ALARM)
                    && words.contain(MADE)
                    && !words.contain(NOT_MADE))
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
