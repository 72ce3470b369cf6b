//! Sorts the VEVENTs of a file into series, and drops those that a later version replaces.

use std::collections::{BTreeMap, HashSet};

use super::event::{Event, Timing, digest};

/// The VEVENTs with one UID.
#[derive(Default)]
pub(super) struct Group {
    pub(super) master: Option<Event>,
    /// The older versions first.
    pub(super) overrides: Vec<Event>,
}

pub(super) fn groups(mut events: Vec<Event>) -> Vec<Group> {
    let version = |event: &Event| (event.sequence, event.modified);
    events.sort_by_key(version);
    let (mut groups, mut namesakes) = (BTreeMap::<String, Group>::new(), Vec::new());
    let mut seen = HashSet::new();
    for mut event in events.into_iter().rev() {
        let group = groups.entry(event.uid.clone()).or_default();
        if event.instance.is_some() {
            group.overrides.push(event);
            continue;
        }
        let start = event.timing.as_ref().map(Timing::first);
        let is_new = seen.insert((event.uid.clone(), start));
        match (&group.master, &event.timing) {
            (None, _) => group.master = Some(event),
            // Some feeds give different events one UID. Neither replaces the other, so both stay.
            (Some(master), Some(timing))
                if is_new && master.timing.is_some() && version(master) == version(&event) =>
            {
                event.uid = digest(&format!("{} {}", timing.start, event.uid));
                namesakes.push(event);
            }
            _ => {}
        }
    }
    for event in namesakes {
        groups.entry(event.uid.clone()).or_default().master.get_or_insert(event);
    }
    groups.values_mut().for_each(|group| group.overrides.reverse());
    groups.into_values().collect()
}
