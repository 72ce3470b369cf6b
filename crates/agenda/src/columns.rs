//! The columns that each kind of row is read from, for use in `concat!`.

macro_rules! reminder_columns {
    () => {
        "id, subject, schedules, next_at, paused, nag, origin,
         (SELECT jsonb_build_object('id', id, 'asker', asker_id, 'asker_name', asker_name, 'for_all', for_all, 'words', words)
          FROM family_errands WHERE id = errand_id) AS errand"
    };
}

macro_rules! occurrence_columns {
    () => {
        "id, reminder_id, item_id, due_at, again_at, snoozed, nags, done, catch_up, history"
    };
}

macro_rules! item_columns {
    () => {
        "id, number, kind, title, stage, priority, tags, due_on, due_at, details, secret"
    };
}

macro_rules! event_columns {
    () => {
        "id, title, schedules, minutes, is_all_day, details, source, updated_at, calendar_id, space_id, author_id"
    };
}

/// Those that an event's `Content` decides.
macro_rules! event_content {
    () => {
        "title, schedules, minutes, is_all_day, details, source, starts_at, over_at"
    };
}

macro_rules! subscription_columns {
    () => {
        "id, name, subscriber_id, space_id, is_confirmed, etag, read_from, failing_since, is_reported"
    };
}
