//! The columns that each kind of row is read from, for use in `concat!`.

macro_rules! database_columns {
    () => {
        "name, configured, remembered, source, columns, polled_at, synced_at, rows_read, paused_until, error, blocked, warning"
    };
}

macro_rules! link_columns {
    () => {
        "id, revision, page_id, state, space_id, record_id, external_id, base, attempt, busy_until, edited_at, seen, obstacle"
    };
}
