//! Everything that is stored, as a line for each thing. `docs/planner.md` gives their form.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use when::Schedule;

use crate::world::World;

/// Each thing's key, its line with `@` for its times, and its schedules. `$1` is the speaker's chat.
const THINGS: &str = "WITH me AS (SELECT $1::bigint AS id) SELECT jsonb_build_array(key, line, schedules) FROM (
    SELECT 'e' || events.id AS key, concat_ws('; ', 'event: ' || title, details ->> 'place', details ->> 'note', details ->> 'who',
               details ->> 'escort', '@', CASE WHEN is_all_day THEN minutes / 1440 || ' days' ELSE minutes || ' min' END,
               CASE WHEN space_id IN (SELECT space_id FROM persons) THEN 'own' ELSE 'family' END,
               (SELECT 'notice' FROM event_leads WHERE event_id = events.id AND leads <> '[]' LIMIT 1)) AS line, schedules FROM events
    UNION ALL SELECT 'r' || reminders.id, concat_ws('; ', 'reminder: ' || subject, '@', CASE WHEN space_id = me.id THEN 'for me' ELSE 'for partner' END,
               CASE WHEN nag THEN 'nag' END, CASE WHEN paused THEN 'paused' END), schedules FROM reminders, me
    UNION ALL SELECT 't' || items.id, concat_ws('; ', kind || ': ' || title, coalesce(due_on::text, to_char(due_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI')),
               CASE WHEN stage IN ('done', 'cancelled') THEN 'done' ELSE 'open' END,
               CASE WHEN chores.id IS NULL OR doer_id = me.id THEN 'for me' WHEN doer_id IS NULL THEN 'for anyone' ELSE 'for partner' END,
               priority, (SELECT string_agg(key || ' ' || value, '; ') FROM jsonb_each_text(details))), '[]'
        FROM me, items LEFT JOIN chores ON chores.id = chore_id WHERE NOT removed AND items.space_id = me.id
    UNION ALL SELECT 'g' || entry.id, concat_ws('; ', 'entry: ' || entry.name, coalesce(lists.name, 'shopping'),
               CASE WHEN bought_at IS NULL THEN 'open' ELSE 'ticked' END,
               CASE WHEN entry.space_id IN (SELECT space_id FROM persons) THEN 'own' ELSE 'family' END), '[]'
        FROM shopping_items entry LEFT JOIN lists ON lists.id = named_list
    UNION ALL SELECT 'f' || id, concat_ws('; ', 'fact: ' || words, CASE WHEN space_id IN (SELECT space_id FROM persons) THEN 'own' ELSE 'family' END), '[]'
        FROM facts WHERE valid_until IS NULL
    UNION ALL SELECT 'p' || id, 'preference: ' || pref_key || '; ' || value_human, '[]' FROM preferences WHERE NOT removed) things";

pub(super) type Lines = BTreeMap<String, String>;

pub(super) async fn read(world: &World, speaker: &str) -> Lines {
    let rows = world.column(&THINGS.replace("$1", speaker)).await;
    let line = |row: &String| {
        let (key, line, schedules): (String, String, Vec<Schedule>) =
            serde_json::from_str(row).unwrap();
        // Whole days begin at midnight, and so may have begun.
        let times = coming(
            &schedules,
            world.clock.now() - TimeDelta::hours(if line.contains(" days;") { 24 } else { 0 }),
        );
        (key, plain(&line.replacen("; @", &format!("; {times}"), 1)))
    };
    rows.iter().map(line).collect()
}

fn coming(schedules: &[Schedule], after: DateTime<Utc>) -> String {
    let next = |at: &DateTime<Utc>| schedules.iter().filter_map(|one| one.next_after(*at)).min();
    let times = std::iter::successors(next(&after), next).take(3);
    Vec::from_iter(times.map(|at| at.format("%Y-%m-%d %H:%M").to_string())).join(", ")
}

pub(super) fn plain(text: &str) -> String {
    text.to_lowercase().replace('ё', "е")
}

/// What is new or changed, and what is gone.
pub(super) fn difference(before: &Lines, after: &Lines) -> (Vec<String>, Vec<String>) {
    let changed = after.iter().filter(|(key, line)| before.get(*key) != Some(line));
    let gone = before.iter().filter(|(key, _)| !after.contains_key(*key));
    let line = |(_, line): (_, &String)| line.clone();
    (changed.map(line).collect(), gone.map(line).collect())
}
