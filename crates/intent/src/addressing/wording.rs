//! The words of a reminder whose addressee may not be known yet. They stay words until then, since
//! the time is read on the addressee's clock.

use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Moment, Reading};

use crate::hurried::hours::{self, Of};

/// Stored, so the names in it never change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ErrandWording(Wording);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wording {
    Typed {
        for_them: AroundVerb,
        for_me: AroundVerb,
    },
    Planned {
        subject: Clean,
        when: Clean,
        #[serde(default)]
        nag: bool,
    },
}

/// The person's own words, cut around the verb that asks for a reminder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AroundVerb {
    before: Clean,
    verb: Clean,
    after: Clean,
}

impl AroundVerb {
    pub(super) fn new(before: &str, verb: &str, after: &str) -> Self {
        Self { before: Clean::new(before), verb: Clean::new(verb), after: Clean::new(after) }
    }

    pub(super) fn read(&self, moment: Moment) -> Reading {
        let reading = when::read_around(&self.before, &self.verb, &self.after, moment);
        hours::settled(reading, Of::Reminder, moment)
    }
}

impl ErrandWording {
    /// `for_them` leaves the names out, and `for_me` keeps them as a part of the subject.
    pub(super) fn typed(for_them: AroundVerb, for_me: AroundVerb) -> Self {
        Self(Wording::Typed { for_them, for_me })
    }

    /// From a model's tool call.
    pub fn planned(subject: Clean, when: Clean, nag: bool) -> Self {
        Self(Wording::Planned { subject, when, nag })
    }

    /// The request for its addressees, or, if it `is_own`, for the speaker alone.
    pub fn read(&self, moment: Moment, is_own: bool) -> Reading {
        match &self.0 {
            Wording::Typed { for_them, for_me } => {
                let own = is_own.then(|| for_me.read(moment));
                own.filter(|own| *own != Reading::NotARequest)
                    .unwrap_or_else(|| for_them.read(moment))
            }
            Wording::Planned { subject, when, nag } => {
                when::read_parts(subject, when, *nag, moment).unwrap_or(Reading::NotARequest)
            }
        }
    }

    pub(super) fn is_request(&self, moment: Moment, is_own: bool) -> bool {
        match &self.0 {
            Wording::Typed { for_me, .. } if is_own => for_me.read(moment) != Reading::NotARequest,
            _ => self.read(moment, is_own) != Reading::NotARequest,
        }
    }
}
