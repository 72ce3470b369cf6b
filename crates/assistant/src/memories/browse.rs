//! `/memory`: looking through facts, and correcting, pinning and forgetting them.

use chrono::{Datelike, NaiveDate, NaiveTime};
use db::Result;
use memory::{
    Words,
    actions::{Object, Verb},
    day_notes,
    facts::{self, Claim, Fact, FactId, Filter, Kind},
    forgetting::Target,
    notes::{self, NoteId},
    one_line,
};
use messenger::outbox;
use people::Whose;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use super::{
    forget,
    remember::{announcement, move_button},
};
use crate::{
    chat::Chat,
    news,
    press::{OnFact, Press},
    questions::{self, Pending},
    reply::{Page, Reply, Trace},
    texts::Texts,
};

const DAY_NOTES_SHOWN: u32 = 3;

/// Which facts a list shows, small enough to ride in a button: the archive or not, a kind, the least
/// and most significance in percent, and the first and last day, counted from the year 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shelf(
    pub(crate) bool,
    pub(crate) Option<Kind>,
    pub(crate) [u8; 2],
    pub(crate) [i32; 2],
);

impl Shelf {
    const ACTIVE: Self = Self(false, None, [0, 100], [0, 0]);
    const ARCHIVE: Self = Self(true, None, [0, 100], [0, 0]);

    /// Such as `archive health >0.5 from 2027-01-01 to 31.03.2027`. The error is the word that isn't understood.
    fn read(text: &str) -> std::result::Result<Self, &str> {
        let mut shelf = Self::ACTIVE;
        let mut side = 0;
        for word in text.split_whitespace() {
            let name = Words::of(word);
            let percent = |sign: [char; 2]| {
                let number: f32 = word
                    .strip_prefix(sign)?
                    .trim_start_matches('=')
                    .replace(',', ".")
                    .parse()
                    .ok()?;
                (0.0..=1.0).contains(&number).then(|| (number * 100.0).round() as u8)
            };
            let date = ["%Y-%m-%d", "%d.%m.%Y"]
                .iter()
                .find_map(|form| NaiveDate::parse_from_str(word, form).ok());
            if name.are("archive|archived|архив") {
                shelf.0 = true;
            } else if let Some(kind) =
                Kind::ALL.into_iter().find(|kind| name.are(&Texts::names_of(*kind)))
            {
                shelf.1 = Some(kind);
            } else if let Some(least) = percent(['>', '≥']) {
                shelf.2[0] = least;
            } else if let Some(most) = percent(['<', '≤']) {
                shelf.2[1] = most;
            } else if name.are("from|since|с|от") || name.are("to|until|по|до") {
                side = usize::from(name.are("to|until|по|до"));
            } else if let Some(date) = date.filter(|date| (1900..3000).contains(&date.year())) {
                shelf.3[side] = date.num_days_from_ce();
                side = 1;
            } else {
                return Err(word);
            }
        }
        Ok(shelf)
    }

    fn filter(self, zone: when::Zone) -> Filter {
        let Self(archive, kind, [least, most], [first, last]) = self;
        let start_of = |day: i32, later: i32| {
            let day = NaiveDate::from_num_days_from_ce_opt(day.checked_add(later)?)
                .filter(|_| (1..1_100_000).contains(&day))?;
            Some(zone.instant(day.and_time(NaiveTime::MIN)))
        };
        let significance = |percent| Some(f32::from(percent) / 100.0);
        Filter {
            archive,
            kind,
            least_significance: significance(least),
            most_significance: significance(most),
            from: start_of(first, 0),
            before: start_of(last, 1),
        }
    }
}

pub(crate) async fn list_typed(chat: &mut Chat, text: &str) -> Result<Reply> {
    if Words::of(text).are("notes|заметки") {
        return own_notes(chat).await;
    }
    match Shelf::read(text) {
        Ok(shelf) => list(chat, shelf, 0).await,
        Err(word) => Ok(Reply::new(chat.texts().memory_usage(one_line(word, 40)))),
    }
}

pub(crate) async fn list(chat: &mut Chat, shelf: Shelf, page: u32) -> Result<Reply> {
    let (t, filter) = (chat.texts(), shelf.filter(chat.standing.zone));
    facts::active(&mut chat.tx, &chat.audience, &chat.settings.facts).await?;
    let page = Page::of(page, facts::list(&mut chat.tx, &chat.audience, filter, 0, 1).await?.1);
    let (shown, _) =
        facts::list(&mut chat.tx, &chat.audience, filter, page.skip(), Page::SIZE).await?;

    let numbered = || (page.skip() + 1..).zip(&shown);
    let mut lines = vec![page.heading(if shelf.0 { t.archive() } else { t.what_i_remember() })];
    lines.extend(
        numbered().map(|(number, fact)| format!("{number}. {}", describe(chat, fact, 300))),
    );
    lines.extend(shown.is_empty().then(|| t.no_facts()));
    let rows = numbered().map(|(number, fact)| {
        let more = ("⋯".to_owned(), Press::Fact(fact.id, OnFact::Show));
        buttons(t, fact)
            .into_iter()
            .chain([more])
            .map(move |(label, press)| (format!("{label} {number}"), press))
    });
    let other = match shelf.0 {
        true => (t.what_i_remember(), Press::Facts(Shelf::ACTIVE, 0)),
        false => (t.archive(), Press::Facts(Shelf::ARCHIVE, 0)),
    };
    let list = Reply::lines(lines)
        .rows(rows)
        .row(page.arrows(|number| Press::Facts(shelf, number)))
        .row([other])
        .leaving(Trace::Heading);
    chat.noting_closed(list).await
}

/// With where and when it was learned.
pub(super) fn describe(chat: &Chat, fact: &Fact, longest: usize) -> String {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let day = calendar.day_of(fact.valid_from);
    let mut origin = match (fact.is_by(&chat.audience) && !chat.audience.is_group(), fact.was_told)
    {
        (true, true) => t.you_asked_on(day),
        (true, false) => t.heard_on(day),
        (false, _) if fact.author_name.is_empty() => t.added_on(day),
        (false, _) => t.added_by(one_line(&fact.author_name, 64), day),
    };
    origin.extend(
        fact.valid_until.map(|until| format!("; {}", t.held_until(calendar.day_of(until)))),
    );
    format!("{}\n    {origin}", marked(chat, fact, longest))
}

/// Its words, after the marks of a pinned fact and of the family's.
pub(super) fn marked(chat: &Chat, fact: &Fact, longest: usize) -> String {
    let pin = if fact.pinned { "📌 " } else { "" };
    let family = if fact.whose(&chat.audience) == Whose::Family { "👪 " } else { "" };
    format!("{pin}{family}{}", one_line(&fact.words, longest))
}

fn buttons(t: Texts, fact: &Fact) -> [(String, Press); 3] {
    let pin = if fact.pinned { t.unpin() } else { t.pin() };
    [(t.correct(), OnFact::Correct), (pin, OnFact::Pin(!fact.pinned)), (t.forget(), OnFact::Forget)]
        .map(|(label, action)| (label, Press::Fact(fact.id, action)))
}

/// Cards stay out of the log, where a copy would outlive a correction.
async fn card(chat: &mut Chat, fact: &Fact) -> Result<Reply> {
    let (t, is_shared) = (chat.texts(), fact.whose(&chat.audience) == Whose::Family);
    let seen_by = if is_shared { news::seen_by(chat).await? } else { None };
    Ok(Reply::lines([describe(chat, fact, Fact::MAX_CHARS)].into_iter().chain(seen_by))
        .row(buttons(t, fact))
        .row(
            move_button(chat, fact)
                .into_iter()
                .chain([(t.to_list(), Press::Facts(Shelf::ACTIVE, 0))]),
        )
        .leaving(Trace::None))
}

/// `None` if the fact is already gone, as after a double tap.
pub(crate) async fn act(chat: &mut Chat, id: FactId, action: OnFact) -> Result<Option<Reply>> {
    let t = chat.texts();
    let Some(fact) = facts::get(&mut chat.tx, &chat.audience, id).await? else { return Ok(None) };
    Ok(Some(match action {
        OnFact::Show => card(chat, &fact).await?,
        OnFact::Forget => forget::preview(chat, Target::Fact(id)).await?,
        OnFact::Correct => {
            questions::ask(chat, Pending::Fact(id), t.type_correction(&fact.words), Vec::new())
                .await?
                .leaving(Trace::None)
        }
        OnFact::Pin(pinned) => {
            let fact = facts::pin(&mut chat.tx, &chat.audience, id, pinned).await?.unwrap_or(fact);
            chat.did(Verb::Changed, Object::Fact, id.0, &fact.words).await?;
            card(chat, &fact).await?
        }
        OnFact::Keep(_) if chat.audience.is_group() => return Ok(None),
        OnFact::Keep(whose) => {
            let Some(moved) =
                facts::move_to(&mut chat.tx, &chat.audience, &chat.settings, id, whose).await?
            else {
                return Ok(Some(card(chat, &fact).await?.then(Reply::new(t.only_its_author()))));
            };
            chat.did(Verb::Changed, Object::Fact, moved.id.0, &moved.words).await?;
            match announced_again(chat, id, Some(&moved)).await? {
                Some(announced) => announced,
                None => card(chat, &moved).await?,
            }
        }
        OnFact::Undo => {
            facts::undo(&mut chat.tx, &chat.audience, id).await?;
            forget::tell_authors(chat, std::slice::from_ref(&fact)).await?;
            chat.did(Verb::Deleted, Object::Fact, id.0, &fact.words).await?;
            Reply::new(t.not_remembered(&fact.words))
                .then_maybe(announced_again(chat, id, None).await?)
        }
    }))
}

/// The saves that the pressed message shows, with `new` in the place of the fact that was pressed.
async fn announced_again(
    chat: &mut Chat,
    pressed: FactId,
    new: Option<&Fact>,
) -> Result<Option<Reply>> {
    let shown =
        outbox::shown(&mut chat.tx, &chat.audience, chat.pressed.unwrap_or_default()).await?;
    let mut saved = Vec::new();
    for press in shown.unwrap_or_default().buttons.iter().filter_map(|data| Press::parse(data)) {
        let fact = match press {
            Press::Fact(id, OnFact::Undo) if id == pressed => new.cloned(),
            Press::Fact(id, OnFact::Undo) => facts::get(&mut chat.tx, &chat.audience, id).await?,
            _ => None,
        };
        saved.extend(fact.map(|fact| (fact, Vec::new())));
    }
    announcement(chat, &saved).await
}

pub(crate) async fn correct(chat: &mut Chat, id: FactId, words: &str) -> Result<Reply> {
    let t = chat.texts();
    if words.chars().count() > Fact::MAX_CHARS {
        return Ok(Reply::new(t.fact_too_long(Fact::MAX_CHARS)));
    }
    let told = Claim::told(Clean::new(words), &chat.audience, chat.moment(), chat.logged);
    if Clean::new(words).states_only_secrets() {
        return Ok(Reply::new(t.only_a_secret()));
    }
    let old = facts::get(&mut chat.tx, &chat.audience, id).await?;
    let Some(fact) =
        facts::correct(&mut chat.tx, &chat.audience, &chat.settings, id, &told).await?
    else {
        return Ok(Reply::new(t.item_gone()));
    };
    chat.did(Verb::Changed, Object::Fact, id.0, &fact.words).await?;
    Ok(card(chat, &fact).await?.then_maybe(old.map(|old| Reply::new(t.was(old.words)))))
}

async fn own_notes(chat: &mut Chat) -> Result<Reply> {
    let (t, notes) = (chat.texts(), notes::list(&mut chat.tx, &chat.audience).await?);
    let days = day_notes::latest(&mut chat.tx, &chat.audience, DAY_NOTES_SHOWN).await?;
    let mut lines = vec![t.my_notes()];
    lines.extend(notes.iter().map(|note| format!("• {}: {}", t.note_kind(note.kind), note.text)));
    lines.extend(
        days.iter().map(|note| format!("• {}: {}", chat.calendar().long_date(note.day), note.note)),
    );
    lines.extend((notes.is_empty() && days.is_empty()).then(|| t.no_notes()));
    Ok(Reply::lines(lines)
        .rows(notes.iter().map(|note| [(format!("🗑 {}", note.text), Press::DeleteNote(note.id))]))
        .leaving(Trace::Heading))
}

pub(crate) async fn delete_note(chat: &mut Chat, id: NoteId) -> Result<Reply> {
    if let Some(note) = notes::delete(&mut chat.tx, &chat.audience, id).await? {
        chat.did(Verb::Deleted, Object::Note, id.0, &note.text).await?;
    }
    own_notes(chat).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_a_shelf_fits_in_a_button() {
        fuzzer::Fuzzer::text([
            "archive health >0.5 from 2027-01-01 to 31.03.2027",
            "архив ≤0,3 по 01.02.2027",
        ])
        .run(|text| {
            let Ok(shelf) = Shelf::read(text).inspect_err(|word| assert!(text.contains(word)))
            else {
                return false;
            };
            let (filter, press) = (shelf.filter(when::Zone::UTC), Press::Facts(shelf, 999));
            assert_eq!(
                [filter.from.is_some(), filter.before.is_some()],
                shelf.3.map(|day| day != 0)
            );
            assert!(press.data().len() <= 64);
            assert_eq!(Press::parse(&Clean::new(press.data())), Some(press));
            true
        });
    }
}
