//! Families, their two memories, groups, events and what they do together.

mod addressees;
mod care;
mod closed_groups;
mod edits;
mod events;
mod groups;
mod joining;
mod leaks;
mod memories;
mod news;
mod sharing;
mod talk;
mod together;

use chrono::TimeDelta;
use testkit::telegram::Sent;

use crate::world::{Person, World};

/// How long news of a shared thing waits.
pub(crate) const NEWS_WAIT: TimeDelta = TimeDelta::seconds(30);

/// The code in a message's link.
pub(crate) fn code(invitation: &Sent) -> &str {
    invitation.text.rsplit_once("?start=").unwrap().1
}

/// Presses the first button, which agrees, and shares whatever there is.
pub(crate) async fn agree(person: &Person<'_>, question: &Sent) -> Sent {
    person.tap(question, &question.buttons[0].label).await
}

pub(crate) async fn marry(host: &Person<'_>, guest: &Person<'_>) {
    let invitation = host.ask("/family").await;
    agree(guest, &guest.ask(&format!("/start {}", code(&invitation))).await).await;
    agree(host, &host.hears().await).await;
    guest.hears().await;
}

/// Ann and Борис.
pub(crate) async fn couple(world: &World) -> (Person<'_>, Person<'_>) {
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    (ann, boris)
}
