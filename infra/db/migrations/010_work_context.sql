CREATE TABLE work_context_cache (
    space_id   bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    digest     text NOT NULL,
    updated_at timestamptz NOT NULL
);
