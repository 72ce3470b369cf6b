//! What the fields of a call say of an event or an item.

use agenda::{
    event_details::Details,
    items::{Detail, Kind},
};
use intent::ItemWords;
use sanitize::Clean;
use when::{AmbiguousDate, Days, Doubt, Lead, Phrasing, Reading};

use super::{
    calls::{Fields, NamedDetail},
    step::{Attempt, misuse},
    times,
};
use crate::{ItemPatch, Session};

/// Clears a field.
pub(super) const NONE: &str = "none";

/// A model may turn "03/02" into a date of its own choice, so the person's message is looked at.
pub(super) fn ambiguous_date(session: &Session) -> Option<AmbiguousDate> {
    AmbiguousDate::find(&session.source.words, session.moment())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Of {
    Event,
    Reminder,
    Item,
    Other,
}

impl Fields {
    /// Refuses what that kind of thing has no place for, so that nothing is dropped in silence.
    pub(super) fn check(&self, kind: Of) -> Attempt<()> {
        let is_listed = |count: Option<usize>| count.is_some_and(|count| count > 0);
        let given = [
            ("minutes", self.minutes.is_some_and(|minutes| minutes > 0), Of::Event),
            ("place", self.place.is_some(), Of::Event),
            ("note", self.note.is_some(), Of::Event),
            ("who", self.who.is_some(), Of::Event),
            ("escort", self.escort.is_some(), Of::Event),
            ("notices", self.notices.is_some(), Of::Event),
            ("nag", self.nag == Some(true), Of::Reminder),
            ("priority", self.priority.is_some(), Of::Item),
            ("tags", is_listed(self.tags.as_ref().map(Vec::len)), Of::Item),
            ("details", is_listed(self.details.as_ref().map(Vec::len)), Of::Item),
        ];
        match given.into_iter().find(|(_, is_given, of)| *is_given && *of != kind) {
            Some((name, ..)) => {
                Err(misuse(format!("this kind has no `{name}`; put what matters in the title")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn event_details(&self) -> Details {
        let text = |field: &Option<Clean>| {
            field.as_ref().map(|text| if *text == NONE { Clean::default() } else { text.clone() })
        };
        Details {
            place: text(&self.place),
            note: text(&self.note),
            who: text(&self.who),
            escort: text(&self.escort),
            occasion: None,
        }
    }

    pub(super) fn leads(&self) -> Attempt<Option<Vec<Lead>>> {
        let read = |words: &str| match words {
            NONE => Ok(Vec::new()),
            words => when::read_leads(words).ok_or_else(|| {
                misuse("`notices` takes words such as \"2 days before\", or \"none\"")
            }),
        };
        self.notices.as_deref().map(read).transpose()
    }

    /// With the new `title` and `due` date, if there are any.
    pub(super) fn patch(
        &self,
        session: &Session,
        kind: Kind,
        title: Option<Clean>,
        due: Option<&str>,
    ) -> Attempt<ItemPatch> {
        let (secret, tags) = (self.secret == Some(true), self.tags.clone().unwrap_or_default());
        let mut words =
            ItemWords { title, priority: self.priority, tags, secret, ..ItemWords::default() };
        if let Some(due) = due.filter(|due| *due != NONE) {
            read_due(session, kind, &times::read(due, session.prefs.zone).words, &mut words)?;
        }
        for NamedDetail { name, value } in self.details.iter().flatten() {
            if !Detail::of(kind).contains(name) || !name.accepts(value) {
                return Err(misuse(format!(
                    "this kind takes the details {}; mood and energy are 1 to 5",
                    serde_json::json!(Detail::of(kind))
                )));
            }
            words.details.insert(*name, value.clone());
        }
        let (clears_due, replaces_tags) = (due == Some(NONE), self.tags.is_some());
        Ok(ItemPatch { words, stage: None, clears_due, replaces_tags })
    }
}

fn read_due(session: &Session, kind: Kind, due: &str, words: &mut ItemWords) -> Attempt<()> {
    let moment = session.moment();
    match kind {
        Kind::Journal
            if due == "now" || times::period(due, moment) == Some(Days::one(session.today())) =>
        {
            return Ok(());
        }
        Kind::Journal => {
            return Err(misuse("an entry is dated today; put another day in its title"));
        }
        Kind::Idea => return Err(misuse("an idea has no `when`; add a task or a reminder")),
        Kind::Task | Kind::Post => {}
    }
    if let ItemWords { repeat: repeat @ Some(_), due, .. } = ItemWords::read(kind, due, moment) {
        (words.repeat, words.due) = (repeat, due);
        return Ok(());
    }
    let reading = when::read_parts(words.title.as_deref().unwrap_or_default(), due, false, moment);
    if matches!(reading, Some(Reading::Ask(question)) if question.doubt == Doubt::WhichDay) {
        return Err(misuse("the day is in doubt; give it in `when`, or ask the person"));
    }
    let read = intent::read_due(due, moment);
    words.due = Some(read.ok_or_else(|| misuse("`when` is not a clear day or time to come"))?);
    let own = Phrasing::of(due, moment);
    words.phrasing =
        Phrasing { ambiguous_date: own.ambiguous_date.or(ambiguous_date(session)), ..own };
    Ok(())
}
