//! Requests that follow one another with little or nothing between them: "bought carrots still need sugar".
//!
//! With no mark to go by, the second has to be whole by itself, and no possible end of the first.

use agenda::items::Kind;
use when::{Doubt, Reading};
use words::Words;

use super::{
    Clause,
    joints::{Cue, Joint},
};
use crate::{
    Intent, ListOrder, Rule, Scene,
    accounting::{points_elsewhere, reminder_in},
    deeds,
    grammar::{CONTAINER, Role, Sentence},
    hurried::{
        cues::{UNFINISHED, WANTING},
        timed,
    },
    lexicon::{GOODS_LACKING, GOODS_RUN_OUT, JOINING_ANOTHER, TO, TO_THE_LIST},
    rules::Found,
};

/// Whether the words can't be all of a request, which is cheaper to see than to read them.
pub(crate) fn is_unfinished(head: &str) -> bool {
    !head.trim().contains(' ') || UNFINISHED.before(head).is_some()
}

pub(super) fn is_cut(
    head: &Clause,
    joint: &Joint,
    next: &str,
    following: Option<&(Rule, Found)>,
    scene: &Scene,
) -> bool {
    let Some((rule, Found { intent: second, is_tentative: false })) = following else {
        return false;
    };
    let is_opened = matches!(joint.cue, Cue::RunOn | Cue::Request | Cue::Imperative);
    if !is_opened || *rule == Rule::Note || !is_whole(second, scene) {
        return false;
    }
    let is_reminder = reminder_in(second, scene.moment).is_some();
    let is_goods = matches!(second, Intent::Buy { .. });
    let Some((first_rule, Found { intent: first, is_tentative })) = &head.read else {
        let sentence = Sentence::of(head.words);
        // An order that no rule reads is no part of the reminder after it.
        let is_order = joint.has_word && sentence.is(sentence.core.start, Role::Add);
        let is_report = || !deeds::report(head.words, scene).is_empty();
        // "The boiler is leaking add task call the plumber".
        let is_reason = || {
            let core = sentence.core.clone();
            core.len() > 1
                && !sentence.is(core.start, Role::Onto | Role::Link | Role::Add)
                && !sentence.has(Role::Condition | Role::Remind | Role::OtherList | CONTAINER)
                && !sentence.is_question()
                && Sentence::of(next).has(Role::Task | Role::OtherList | CONTAINER)
                // In "2 pints of milk and a loaf on the list" all are goods.
                && (!is_goods || !memory::goods::is_known(head.words))
        };
        return is_order
            || (is_reminder && joint.says_another)
            || (!is_reminder && !when::mentions_time(head.words) && (is_report() || is_reason()));
    };
    match first {
        // "Dentist at 3pm and remind me at 2pm to find the card".
        Intent::AddReminder(_) if *first_rule == Rule::Note => {
            (is_reminder && (joint.has_word || joint.has_full_stop))
                || is_occasion_then_goods(head, following)
        }
        Intent::List(_, ListOrder::Tick(_)) if is_reminder => joint.has_word,
        // News is over where a request names a list, while "tell Tom to…" may be all for him.
        Intent::PassOn(_, news) => {
            TO.strip(news).is_none()
                && !when::is_errand(news)
                && Sentence::of(next).has(Role::Task | Role::OtherList | CONTAINER)
        }
        _ if joint.cue != Cue::RunOn => false,
        Intent::Change(..) | Intent::List(_, ListOrder::Tick(_) | ListOrder::Remove(_)) => {
            // A name with a time may be what the reminder is about, as an order can't be.
            let sentence = Sentence::of(head.words);
            !(*is_tentative && is_reminder)
                || sentence.is(sentence.core.start, Role::Remove | Role::Move)
        }
        Intent::Buy { dated: Some(_), .. } => false,
        // «Молоко закончилось купи хлеб» is one list, but reads as well in two.
        Intent::Buy { .. }
        | Intent::List(_, ListOrder::Add(_))
        | Intent::AddEvent(_)
        | Intent::Dose(..) => is_whole(first, scene),
        // "Remind me at 5 we need milk" has one subject.
        _ => {
            let is_to_a_list = || Words::of(next).contain(TO_THE_LIST);
            let says_another = joint.says_another || Words::of(next).contain(JOINING_ANOTHER);
            let is_an_order = is_reminder
                || says_another
                || matches!(second, Intent::Remember(_))
                || !next.is_ascii()
                || joint.has_word
                || is_to_a_list()
                || Sentence::of(next).has(Role::Task);
            is_whole(first, scene)
                && is_an_order
                && (!is_goods
                    || says_another
                    || (joint.has_word && is_said_of_goods(next))
                    || is_to_a_list())
        }
    }
}

/// "We're out of…", «…кончилась» and «…добавь» can't go on with something to do.
pub(super) fn is_said_of_goods(words: &str) -> bool {
    (GOODS_LACKING.strip(words).is_some() && !Sentence::of(words).has(Role::Want))
        || (!words.is_ascii()
            && GOODS_RUN_OUT.before(words).is_some()
            && !words.rsplit(' ').next().is_some_and(when::is_errand))
}

/// Whether a note names an occasion, and what follows it is for the shopping list.
pub(super) fn is_occasion_then_goods(head: &Clause, following: Option<&(Rule, Found)>) -> bool {
    matches!(head.read, Some((Rule::Note, _)))
        && matches!(following, Some((_, Found { intent: Intent::Buy { dated: None, .. }, .. })))
        && timed::names_an_occasion(head.words)
}

/// Whether it adds something, and lacks neither its subject nor its time.
pub(crate) fn is_whole(intent: &Intent, scene: &Scene) -> bool {
    match intent {
        Intent::Buy { names, .. } | Intent::List(_, ListOrder::Add(names)) => !names.is_empty(),
        Intent::AddItem(Kind::Task, item) | Intent::AddChore(item, _) => {
            item.title.as_deref().is_some_and(|title| !points_elsewhere(title))
        }
        Intent::AddEvent(_) | Intent::Dose(..) | Intent::Remember(_) => true,
        other => reminder_in(other, scene.moment).is_some_and(|reading| {
            let is_open =
                matches!(&reading, Reading::Ask(question) if question.doubt != Doubt::AmOrPm);
            // In «молоко кончилось напомни купить в 18» the subject needs the words before it.
            !is_open && !reading.subject().is_empty() && !WANTING.is(reading.subject())
        }),
    }
}
