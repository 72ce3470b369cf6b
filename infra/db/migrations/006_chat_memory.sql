CREATE TABLE chat_messages (
    space_id      bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    role          text NOT NULL CHECK (role IN ('user', 'assistant')),
    text          text NOT NULL,
    -- Someone else's words, passed on by the user.
    forwarded     boolean NOT NULL DEFAULT false,
    tg_message_id integer,
    created_at    timestamptz NOT NULL,
    -- The Russian configuration stems English too.
    words         tsvector NOT NULL GENERATED ALWAYS AS (to_tsvector('russian', left(text, 100000))) STORED,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX chat_messages_by_age ON chat_messages (created_at);
CREATE INDEX chat_messages_by_word ON chat_messages USING gin (words);

CREATE TABLE chat_summaries (
    space_id        bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    summary         text NOT NULL DEFAULT '',
    last_message_id bigint NOT NULL DEFAULT 0,
    -- The chat's place in the line for the next summary; null when nothing is new.
    waiting_since   timestamptz,
    updated_at      timestamptz
);
CREATE INDEX chat_summaries_waiting ON chat_summaries (waiting_since) WHERE waiting_since IS NOT NULL;
