//! Reads one thing, of whichever kind, to be shown on its own.

use db::Result;

use crate::{
    Outcome, Refusal, Session, Shown, Thing, errands, events, items, occurrences, reminders,
};

pub(crate) async fn show(session: &mut Session, thing: Thing) -> Result<Outcome> {
    let (shown, gone) = match thing {
        Thing::Reminder(id) => (
            reminders::get(session, id).await?.map(|one| Shown::Reminder(one, None)),
            Refusal::ReminderGone.into(),
        ),
        Thing::Occurrence(id) => {
            let found = occurrences::get(session, id).await?;
            (
                found.map(|(one, subject)| Shown::Occurrence(one, subject)),
                Refusal::ReminderGone.into(),
            )
        }
        Thing::Item(id) => {
            (items::get(session, id).await?.map(Shown::Item), Refusal::ItemGone.into())
        }
        Thing::Event(id) => (
            events::get(session, id).await?.map(|one| Shown::Event(one, None)),
            events::gone(session),
        ),
        Thing::Errand(id) => {
            (errands::get(session, id).await?.map(Shown::Errand), errands::gone(session))
        }
    };
    Ok(shown.map_or(gone, Outcome::from))
}
