//! One VEVENT: a single event, the master of a series, or an override of one of its occurrences.

use chrono::NaiveDateTime;
use sanitize::Clean;
use sha2::{Digest, Sha256};

use super::{
    properties::{End, Properties, Written},
    rule::Rule,
    stamp::{Frame, Length, Stamp},
    work::Work,
    zones::Zones,
};
use crate::{Cause, MAX_NOTE_CHARS, MAX_TITLE_CHARS, Start};

const MAX_UID_BYTES: usize = 255;
/// How Outlook marks a cancelled meeting, whose status stays CONFIRMED.
const CANCELLED_TITLES: [&str; 4] = ["Canceled:", "Cancelled:", "Отменено:", "Отменена:"];

pub(super) struct Event {
    pub(super) uid: String,
    pub(super) sequence: u32,
    pub(super) modified: Option<NaiveDateTime>,
    /// The RECURRENCE-ID of an override.
    pub(super) instance: Option<Stamp>,
    /// RANGE=THISANDFUTURE.
    pub(super) is_onward: bool,
    pub(super) details: Details,
    /// `None` if it is cancelled, since then it need not say when it was.
    pub(super) timing: Option<Timing>,
}

#[derive(Clone)]
pub(super) struct Details {
    pub(super) title: Clean,
    pub(super) place: Option<Clean>,
    pub(super) note: Option<Clean>,
    pub(super) is_transparent: bool,
    pub(super) is_private: bool,
}

pub(super) struct Timing {
    pub(super) frame: Frame,
    pub(super) start: NaiveDateTime,
    pub(super) length: Length,
    pub(super) rules: Vec<Rule>,
    /// Each RDATE, with its own length if it is a period.
    pub(super) added: Vec<(Start, Option<Length>)>,
    pub(super) excluded: Vec<Stamp>,
    pub(super) excluding_rules: Vec<Rule>,
}

impl Event {
    pub(super) fn read(
        properties: &Properties,
        is_cancellation: bool,
        zones: &mut Zones,
        work: &mut Work,
    ) -> Result<Self, Cause> {
        let details = Details::read(properties);
        let is_cancelled = is_cancellation
            || properties.is("STATUS", &["CANCELLED", "CANCELED"])
            || CANCELLED_TITLES.iter().any(|start| details.title.starts_with(start));
        let instance = properties.stamp("RECURRENCE-ID")?;
        Ok(Self {
            uid: uid(properties),
            sequence: properties.text("SEQUENCE").and_then(|text| text.parse().ok()).unwrap_or(0),
            modified: properties.stamp("LAST-MODIFIED").ok().flatten().map(|stamp| stamp.local()),
            instance: instance.map(|written| resolve(written, zones, work)),
            is_onward: properties.is_this_and_future(),
            details,
            timing: (!is_cancelled).then(|| Timing::read(properties, zones, work)).transpose()?,
        })
    }
}

impl Details {
    pub(super) fn read(properties: &Properties) -> Self {
        Self {
            title: properties.line("SUMMARY", MAX_TITLE_CHARS).unwrap_or_default(),
            place: properties.line("LOCATION", MAX_TITLE_CHARS),
            note: properties
                .text("DESCRIPTION")
                .map(|note| Clean::new(note).truncated(MAX_NOTE_CHARS)),
            is_transparent: properties.is("TRANSP", &["TRANSPARENT"]),
            is_private: properties.is("CLASS", &["PRIVATE", "CONFIDENTIAL"]),
        }
    }
}

impl Timing {
    fn read(properties: &Properties, zones: &mut Zones, work: &mut Work) -> Result<Self, Cause> {
        let start = properties.stamp("DTSTART")?.or(properties.stamp("RECURRENCE-ID")?);
        let (mut start, mut end) = (start.ok_or(Cause::NoStart)?, properties.stamp("DTEND")?);
        // Outlook writes some all-day events as from midnight to midnight in the author's zone.
        if properties.is("X-MICROSOFT-CDO-ALLDAYEVENT", &["TRUE"]) && start.is_midnight() {
            start = start.without_time();
            end = end.map(Written::without_time);
        }
        let floating = zones.floating().clone();
        let mut resolve = |written| resolve(written, zones, work);
        let start = resolve(start);
        let (frame, start) = (start.frame(&floating), start.local());
        let length = match end {
            Some(end) => frame.length(frame.start(start), &resolve(end)),
            None => properties.length("DURATION")?.unwrap_or_default(),
        };
        let mut added = Vec::new();
        for mut written in properties.stamps("RDATE")? {
            let (end, zone) = (written.end.take(), written.zone);
            let at = frame.read(&resolve(written), start);
            added.push((
                at,
                match end {
                    Some(End::At(stamp)) => {
                        Some(frame.length(at, &resolve(Written { stamp, zone, end: None })))
                    }
                    Some(End::After(length)) => Some(length),
                    None => None,
                },
            ));
        }
        let excluded = properties.stamps("EXDATE")?.into_iter().map(resolve);
        let rules = |name| -> Result<Vec<_>, _> {
            properties.rules(name).map(|text| Rule::parse(text, start, frame.clock())).collect()
        };
        Ok(Self {
            rules: rules("RRULE")?,
            excluding_rules: rules("EXRULE")?,
            excluded: excluded.collect(),
            frame,
            start,
            length,
            added,
        })
    }

    pub(super) fn first(&self) -> Start {
        self.frame.start(self.start)
    }
}

fn resolve(written: Written, zones: &mut Zones, work: &mut Work) -> Stamp {
    match (written.stamp, written.zone) {
        (Stamp::Floating(local), Some(name)) => Stamp::Zoned(local, zones.find(name, work)),
        (stamp, _) => stamp,
    }
}

/// The event's own UID if it is fit to store, and else a digest.
pub(super) fn uid(properties: &Properties) -> String {
    match properties.text("UID") {
        Some(uid) if uid.len() <= MAX_UID_BYTES && Clean::new(&uid) == *uid => uid,
        Some(uid) => digest(&uid),
        None => {
            let start = properties.stamp("DTSTART").ok().flatten().map(|start| start.local());
            let title = properties.text("SUMMARY").unwrap_or_default();
            digest(&format!("{} {title}", start.unwrap_or_default()))
        }
    }
}

pub(super) fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}
