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
        "id, reminder_id, item_id, due_at, again_at, snoozed, nags, done, catch_up, history, done_by"
    };
}

macro_rules! item_columns {
    () => {
        "id, number, kind, title, stage, priority, tags, due_on, due_at, details, secret, repeat,
         (SELECT jsonb_build_object('id', chores.id,
                     'parts', jsonb_build_object('members', members, 'asker', asker_id, 'doer', doer_id, 'turns', turns, 'coming', coming),
                     'names', ARRAY(SELECT jsonb_build_array(persons.space_id, name) FROM persons WHERE persons.space_id = ANY (members)))
          FROM chores WHERE chores.id = chore_id) AS chore"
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

macro_rules! good_columns {
    () => {
        "id, list AS round, named_list, name, author_id, bought_at IS NOT NULL AS is_bought"
    };
}
