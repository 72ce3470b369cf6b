//! Reads a calendar file.
//!
//! `outline` cuts it into components, `properties` parses each, and `event` makes sense of one.
//! `versions` groups them by UID, and `series` expands each group.

mod clock;
mod event;
mod outline;
mod properties;
mod rule;
mod series;
mod stamp;
mod versions;
mod window;
mod work;
mod zones;

use std::{collections::HashSet, ops::Range};

use chrono::NaiveDate;

use self::{
    event::{Details, Event},
    properties::Properties,
    series::Series,
    window::Window,
    work::Work,
    zones::Zones,
};
use crate::{Calendar, MAX_OCCURRENCES, MAX_TITLE_CHARS, ReadError, Skipped};

/// The occurrences that touch `days` in `zone`. Times with no zone are read in the calendar's own,
/// or else in `zone`. A large calendar takes a while, so call this off the async threads.
pub fn read(bytes: &[u8], days: Range<NaiveDate>, zone: when::Zone) -> Result<Calendar, ReadError> {
    let outline = outline::outline(bytes)?;
    let header = Properties::parse(&outline.header);
    let is_cancellation = header.is("METHOD", &["CANCEL"]);
    let mut work = Work::default();
    let mut zones =
        Zones::new(outline.zones, header.text("X-WR-TIMEZONE").as_deref(), zone, &mut work);
    let name = ["X-WR-CALNAME", "NAME"].iter().find_map(|name| header.line(name, MAX_TITLE_CHARS));
    let mut calendar = Calendar { name, ..Calendar::default() };

    let (mut events, mut uids) = (Vec::new(), HashSet::new());
    for lines in outline.events {
        let properties = Properties::parse(&lines);
        match Event::read(&properties, is_cancellation, &mut zones, &mut work) {
            Ok(event) => events.push(event),
            Err(cause) => {
                uids.insert(event::uid(&properties));
                calendar.skipped.push(Skipped { title: Details::read(&properties).title, cause });
            }
        }
        work.end_event()?;
    }

    let window = Window::new(days, zone);
    for group in versions::groups(events) {
        let Some(event) = group.master.as_ref().or(group.overrides.first()) else { continue };
        uids.insert(event.uid.clone());
        let series = Series::new(&group, zones.floating());
        calendar.cancelled.extend(series.cancelled());
        match series.occurrences(&window, &mut work) {
            Ok(occurrences) => calendar.occurrences.extend(occurrences),
            Err(cause) => {
                calendar.skipped.push(Skipped { title: event.details.title.clone(), cause })
            }
        }
        work.end_event()?;
        if calendar.occurrences.len() > MAX_OCCURRENCES {
            return Err(ReadError::TooManyOccurrences);
        }
    }
    calendar.occurrences.sort_by_cached_key(|occurrence| window.order(&occurrence.time));
    calendar.unknown_zones = zones.unknown();
    calendar.event_count = uids.len();
    Ok(calendar)
}
