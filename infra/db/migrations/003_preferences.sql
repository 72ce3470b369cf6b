CREATE TABLE preferences (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id    bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    scope       text NOT NULL CHECK (scope IN ('global', 'project')),
    pref_key    text NOT NULL,
    category    text NOT NULL CHECK (category IN ('lifestyle', 'work', 'dev', 'content', 'other')),
    value_human text NOT NULL,
    value_json  jsonb NOT NULL,
    active      boolean NOT NULL,
    source      text NOT NULL CHECK (source IN ('postgres', 'notion')),
    -- A removed preference stays as a tombstone without its value, so that a pull can't undo the removal.
    removed     boolean NOT NULL DEFAULT false,
    updated_at  timestamptz NOT NULL,
    UNIQUE (space_id, pref_key, scope)
);

CREATE TABLE memory_suggestions (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id          bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    -- Dropped once decided; the hash is enough not to offer it again.
    candidate         jsonb,
    candidate_hash    text NOT NULL,
    pref_key          text NOT NULL,
    status            text NOT NULL CHECK (status IN ('pending', 'accepted', 'rejected')),
    source_message_id bigint NOT NULL,
    created_at        timestamptz NOT NULL,
    UNIQUE (space_id, candidate_hash)
);

-- The chats that know that whoever can open the Notion database sees their preferences.
CREATE TABLE told_of_notion (
    space_id bigint PRIMARY KEY REFERENCES chats ON DELETE CASCADE
);
