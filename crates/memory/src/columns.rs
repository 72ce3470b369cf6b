//! The columns that each kind of row is read from, for use in `concat!`.

macro_rules! fact_columns {
    () => {
        "id, words, kind, significance, was_told, pinned, archived, valid_from, valid_until, learned_at, author_name, routine,
         space_id, used_at, replaced_by, sources, value, author_id, co_authors, copy_of, entity_id, object_id, exclusive,
         relation, value_stems, wording_hash"
    };
}

macro_rules! message_columns {
    () => {
        "id, role, speaker, speaker_id, text, forwarded, created_at, external_id"
    };
}

macro_rules! preference_columns {
    () => {
        "id, scope, pref_key, category, value_human, value_json, active, updated_at"
    };
}
