//! Errands and words passed on, as the one who asked sees them.

use actions::{Chat, ErrandChange, ErrandCopy, ErrandView, Recipient, describe};

use crate::reply::{Reply, Topic};

pub(super) fn change(chat: &Chat, errand: &ErrandView, change: ErrandChange) -> Reply {
    let t = chat.texts();
    let remarks = match change {
        ErrandChange::Set => return show(chat, errand).about(Topic::Made),
        ErrandChange::CalledOff => {
            let words =
                errand.copies.first().map(|copy| describe::reminder_words(chat, &copy.reminder));
            return Reply::lines(words.map(|words| t.deleted(words)));
        }
        ErrandChange::Moved { old } => {
            vec![Some(t.was(describe::reminder_times(chat, &old).join(" ")))]
        }
        ErrandChange::Reworded { old, has_come } => {
            vec![Some(t.was(old)), has_come.then(|| t.errand_has_come())]
        }
    };
    show(chat, errand).then(Reply::lines(remarks.into_iter().flatten()))
}

pub(super) fn show(chat: &Chat, ErrandView { id, copies }: &ErrandView) -> Reply {
    let (t, readers) =
        (chat.texts(), Vec::from_iter(copies.iter().map(|copy| copy.reader.clone())));
    let heading = |first: &ErrandCopy| {
        t.will_remind(describe::names(&readers), describe::reminder(chat, &first.reminder))
    };
    let mut lines = Vec::from_iter(copies.first().map(heading));
    for ErrandCopy { reader, reminder, zone, is_reachable } in copies {
        if Some(reader.id) == chat.audience().speaker_id() {
            continue;
        }
        let theirs = reminder
            .next_at
            .zip(*zone)
            .filter(|(at, zone)| zone.local(*at) != chat.prefs().zone.local(*at));
        lines.extend(theirs.map(|(at, zone)| {
            t.their_time(describe::name(reader), chat.calendar_in(zone).long(at), zone)
        }));
        lines.extend((!is_reachable).then(|| t.cannot_reach(describe::name(reader))));
    }
    lines.extend(describe::assumed_zone(chat));
    Reply::lines(lines).about(Topic::Errand(*id))
}

pub(super) fn passed_on(chat: &Chat, words: &str, to: &[Recipient]) -> Reply {
    let t = chat.texts();
    Reply::lines(to.iter().map(|Recipient { person, is_reachable, held_until }| {
        let name = describe::name(person);
        match (is_reachable, held_until) {
            (false, _) => t.not_passed_on(name),
            (true, Some(at)) => t.will_pass_on(name, chat.calendar().short(*at), words),
            (true, None) => t.passed_on(name, words),
        }
    }))
}
