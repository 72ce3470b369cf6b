//! Preferences, and the questions that a change of one raises.

use actions::{Chat, Paged, PreferenceChange, Session, ZoneMoves, describe};
use memory::{
    one_line,
    preferences::{Entry, Known, Preference},
};

use super::parts::{arrows, heading};
use crate::{
    press::{OnPreference, Press},
    reply::Reply,
};

const MAX_LISTED_VALUE_CHARS: usize = 200;
const MAX_MOVES_LISTED: usize = 20;

pub(super) fn change(session: &Session, change: PreferenceChange) -> Reply {
    let (t, zone) = (session.texts(), session.prefs().zone);
    match change {
        PreferenceChange::Saved(Preference { entry, .. }) => Reply::lines(
            [t.saved(as_saved(session, &entry))]
                .into_iter()
                .chain(consequence(session, &entry))
                .chain(unheeded(session, &entry)),
        ),
        PreferenceChange::Switched(preference) => card(session, &preference),
        PreferenceChange::Removed(old) => {
            Reply::new(t.removed(describe::preference(session, &old.entry, 1000)))
        }
        PreferenceChange::UsDefined(names) => Reply::new(t.us_remembered(names)),
        PreferenceChange::Related { kin, name: Some(name) } => {
            Reply::new(t.relation_noted(t.kin(kin), name))
        }
        PreferenceChange::Related { kin, name: None } => {
            Reply::new(t.relation_is_nobody(t.kin(kin)))
        }
        PreferenceChange::LetIntoNotion => Reply::new(t.visible_in_notion())
            .row([(t.keep_out_of_notion(), Press::StayOutOfNotion)]),
        PreferenceChange::MovedToZone(moves) if moves.misread.is_empty() => {
            listed(session, t.series_moved(zone), &moves)
        }
        PreferenceChange::MovedToZone(moves) => listed(session, t.moved_to_zone(zone), &moves),
        PreferenceChange::LeftInZone(moves) if moves.misread.is_empty() => {
            listed(session, t.series_kept(), &moves)
        }
        PreferenceChange::LeftInZone(_) => Reply::new(t.left_as_they_were()),
    }
}

/// The two that everyone is asked for go by their everyday names. `/prefs` has the keys.
fn as_saved(chat: &Chat, entry: &Entry) -> String {
    match Known::of(&entry.key) {
        Some(Known::Timezone) => chat.texts().your_zone(&entry.value_human),
        Some(Known::QuietHours) => chat.texts().your_quiet_hours(&entry.value_human),
        _ => describe::preference(chat, entry, 1000),
    }
}

fn consequence(session: &Session, saved: &Entry) -> Option<String> {
    let (t, prefs, has_notion) =
        (session.texts(), session.prefs(), session.settings().notion.is_some());
    match Known::of(&saved.key) {
        Some(Known::Timezone) => Some(t.local_time_is(session.calendar().time(session.now()))),
        Some(Known::ChatMemoryEnabled) if !prefs.chat_memory => Some(t.memory_is_off()),
        Some(Known::NotionSyncEnabled) if !prefs.notion_sync => Some(t.notion_is_off()),
        Some(Known::NotionSyncEnabled) if has_notion => Some(t.visible_in_notion()),
        Some(Known::RemindersEnabled) if prefs.task_notices => Some(t.notices_are_on()),
        Some(Known::RemindersEnabled) => Some(t.notices_are_off()),
        Some(Known::NoticeBefore) if !prefs.task_notices => Some(t.notices_are_off()),
        Some(Known::NoticeBefore) if prefs.notice_before.is_zero() => Some(t.no_notice_ahead()),
        Some(Known::NoticeBefore) => Some(t.notice_comes(prefs.notice_before.num_minutes())),
        _ => (has_notion && sync::is_surprising_preference(saved)).then(|| t.is_secret()),
    }
}

/// Says so if nothing will act on it.
fn unheeded(session: &Session, saved: &Entry) -> Option<String> {
    let is_obeyed = Known::of(&saved.key).is_some() || actions::is_about_relations(&saved.key);
    match () {
        () if is_obeyed => None,
        () if Known::is_beyond_code(&saved.key) => Some(session.texts().code_does_not_obey()),
        () => session.settings().model.is_none().then(|| session.texts().no_model_obeys()),
    }
}

pub(super) fn card(chat: &Chat, Preference { id, entry, .. }: &Preference) -> Reply {
    let (t, is_on) = (chat.texts(), entry.as_switch().unwrap_or(entry.active));
    Reply::new(describe::preference(chat, entry, 3000)).row([
        (
            if is_on { t.switch_off() } else { t.switch_on() },
            Press::Pref(*id, OnPreference::Active(!is_on)),
        ),
        (t.remove(), Press::Pref(*id, OnPreference::Remove)),
        (t.back(), Press::Prefs(0)),
    ])
}

pub(super) fn list(chat: &Chat, Paged { rows, page }: &Paged<Preference>) -> Reply {
    let t = chat.texts();
    if rows.is_empty() {
        return Reply::new(t.no_preferences());
    }
    let line = |one: &Preference| {
        format!("• {}", describe::preference(chat, &one.entry, MAX_LISTED_VALUE_CHARS))
    };
    let buttons = |one: &Preference| {
        [
            (one.entry.key.to_string(), Press::Pref(one.id, OnPreference::Show)),
            (t.remove(), Press::Pref(one.id, OnPreference::Remove)),
        ]
    };
    Reply::lines([heading(*page, t.preferences())].into_iter().chain(rows.iter().map(line)))
        .rows(rows.iter().map(buttons))
        .row(arrows(*page, Press::Prefs))
}

pub(super) fn offer_to_move(chat: &Chat, moves: &ZoneMoves) -> Reply {
    let (t, zone) = (chat.texts(), chat.prefs().zone);
    let (heading, keep) = match moves.misread.is_empty() {
        true => (t.series_are_away(zone), t.keep_home_time()),
        false => (t.set_in_assumed_zone(zone), t.leave_as_they_are()),
    };
    listed(chat, heading, moves)
        .row([(t.move_series(), Press::MoveSeries(true)), (keep, Press::MoveSeries(false))])
}

fn listed(chat: &Chat, heading: String, ZoneMoves { misread, series }: &ZoneMoves) -> Reply {
    let (t, total) = (chat.texts(), misread.len() + series.len());
    let misread = misread.iter().map(|(words, at)| {
        (words.clone(), at.map_or(t.hour_has_passed_here(), |at| chat.calendar().long(at)))
    });
    let series = series.iter().map(|one| {
        (describe::reminder_words(chat, one), describe::reminder_times(chat, one).join(" "))
    });
    let line = |(words, when): (String, String)| format!("• {} — {when}", one_line(&words, 80));
    let lines = [heading].into_iter().chain(misread.chain(series).take(MAX_MOVES_LISTED).map(line));
    Reply::lines(lines.chain(t.beyond(total, MAX_MOVES_LISTED)))
}

pub(super) fn ask_about_notion(chat: &Chat, question: &sync::Question) -> Reply {
    let t = chat.texts();
    let (text, no) = match question {
        sync::Question::MayGo => (t.may_go_to_notion(), t.keep_out_of_notion()),
        sync::Question::MayStay => (t.may_stay_in_notion(), t.withdraw_from_notion()),
    };
    Reply::new(text)
        .rows([[(t.copy_to_notion(), Press::GoToNotion)], [(no, Press::StayOutOfNotion)]])
}
