-- Tasks, ideas, social posts and journal entries.
CREATE TABLE items (
    space_id      bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id            bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    kind          text NOT NULL CHECK (kind IN ('task', 'idea', 'post', 'journal')),
    title         text NOT NULL,
    stage         text NOT NULL CHECK (stage IN ('open', 'started', 'done', 'cancelled')),
    priority      text CHECK (priority IN ('high', 'medium', 'low')),
    tags          text[] NOT NULL,
    due_on        date,
    due_at        timestamptz,
    details       jsonb NOT NULL,
    secret        boolean NOT NULL,
    -- A removed item stays as a tombstone without its text, so that a pull can't undo the removal.
    removed       boolean NOT NULL DEFAULT false,
    -- Notices of `due_at` up to this time are settled: sent, or already past when we learned of them.
    noticed_until timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL,
    PRIMARY KEY (space_id, id),
    CHECK (due_on IS NULL OR due_at IS NULL)
);
CREATE INDEX items_open ON items (space_id, kind) WHERE NOT removed AND stage IN ('open', 'started');
CREATE INDEX items_timed ON items (space_id, due_at) WHERE due_at > noticed_until;
