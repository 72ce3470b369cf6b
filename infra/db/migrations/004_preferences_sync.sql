-- How each of the six Notion databases is found, and how its sync is doing.
CREATE TABLE notion_databases (
    name         text PRIMARY KEY,
    -- Whether a setting names it, as of the last start.
    configured   boolean NOT NULL DEFAULT false,
    -- The data source that `notion setup` found or made.
    remembered   text,
    -- The data source last in use, and the ids of its columns, which outlive a rename.
    source       text,
    columns      jsonb NOT NULL DEFAULT '{}',
    polled_at    timestamptz,
    synced_at    timestamptz,
    -- Set while a long listing is under way.
    rows_read    bigint,
    -- Notion's Retry-After, which binds every worker.
    paused_until timestamptz,
    error        text,
    -- The error needs the owner's hand, and they have been told.
    blocked      boolean NOT NULL DEFAULT false,
    warning      text
);
INSERT INTO notion_databases (name)
VALUES ('Preferences'), ('Preference Profiles'), ('Tasks'), ('Ideas'), ('Social posts'), ('Journal');

-- What is known of each page of Preferences and Preference Profiles. It holds hashes of values, never values.
CREATE TABLE preferences_sync (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    revision    bigint NOT NULL,
    -- The data source. With `/SPACE` after it, a link that is kept for a chat that lost the board.
    source      text NOT NULL,
    -- Null until a create is confirmed.
    page_id     text,
    state       text NOT NULL CHECK (state IN ('creating', 'linked', 'stray', 'gone')),
    space_id    bigint REFERENCES spaces ON DELETE CASCADE,
    record_id   bigint,
    external_id text,
    -- For each field, what both sides held when they last agreed.
    base        jsonb NOT NULL,
    -- A write that was sent and is not yet confirmed; nobody else writes the page before `busy_until`.
    attempt     jsonb,
    busy_until  timestamptz,
    -- The last edit seen, and a hash of the content then.
    edited_at   timestamptz NOT NULL,
    seen        bigint NOT NULL,
    -- Why the row is not in force.
    obstacle    jsonb,
    UNIQUE (source, page_id),
    CHECK ((page_id IS NULL) = (state = 'creating'))
);
CREATE UNIQUE INDEX ON preferences_sync (source, record_id) WHERE state IN ('creating', 'linked');
CREATE INDEX ON preferences_sync (record_id);
CREATE INDEX ON preferences_sync (external_id);

-- Chats that wait for the answer to /sync.
CREATE TABLE notion_askers (
    space_id bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    asks     integer NOT NULL
);

-- How many notices a chat has had lately, so that a mass edit can't flood it.
CREATE TABLE notion_notices (
    space_id bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    since    timestamptz NOT NULL,
    sent     integer NOT NULL
);
