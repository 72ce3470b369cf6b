-- When the chat, as against Notion, last changed the item. The action log is checked against it.
ALTER TABLE items ADD COLUMN changed_here_at timestamptz;

CREATE TABLE memory_progress (
    space_id          bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    -- The last message that the extractor has read by day, and by night.
    extracted_through bigint NOT NULL DEFAULT 0,
    swept_through     bigint NOT NULL DEFAULT 0,
    -- The last that a day note covers.
    noted_through     bigint NOT NULL DEFAULT 0,
    last_talk_at      timestamptz,
    -- Returns after a long pause, and those of them whose prompt had a day note.
    returns           integer NOT NULL DEFAULT 0,
    briefed_returns   integer NOT NULL DEFAULT 0
);

CREATE TABLE day_notes (
    space_id      bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    day           date NOT NULL,
    note          text NOT NULL,
    first_message bigint NOT NULL,
    last_message  bigint NOT NULL,
    PRIMARY KEY (space_id, id),
    UNIQUE (space_id, day)
);

CREATE TABLE assistant_notes (
    space_id       bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id             bigint GENERATED ALWAYS AS IDENTITY,
    kind           text NOT NULL CHECK (kind IN ('learning', 'unfinished')),
    text           text NOT NULL,
    source_message bigint,
    created_at     timestamptz NOT NULL,
    PRIMARY KEY (space_id, id)
);

CREATE TABLE action_log (
    space_id  bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id        bigint GENERATED ALWAYS AS IDENTITY,
    at        timestamptz NOT NULL,
    verb      text NOT NULL,
    object    text NOT NULL,
    object_id bigint NOT NULL,
    -- Empty while memory is off, and once forgotten.
    words     text NOT NULL,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX action_log_by_time ON action_log (space_id, at);
CREATE INDEX action_log_by_age ON action_log (at);

-- Each of `wanted` is one word's stems, parted by |.
CREATE FUNCTION has_stems(stems text[], wanted text[]) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN stems && string_to_array(wanted[1], '|')
   AND NOT EXISTS (SELECT FROM unnest(wanted) word WHERE NOT stems && string_to_array(word, '|'));

-- Whether a text, or JSON as text, has every one of these words. A lone =Name is matched as it is written.
CREATE FUNCTION mentions(phrase text, wanted text[]) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(CASE WHEN wanted[1] LIKE '=%' THEN phrase ~ ('\m' || substr(wanted[1], 2) || '\M')
                     ELSE has_stems(recall_words(replace(phrase, '\n', ' ')), wanted) END, false);
