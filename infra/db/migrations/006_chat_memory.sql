CREATE TABLE chat_messages (
    space_id      bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    role          text NOT NULL CHECK (role IN ('user', 'assistant')),
    text          text NOT NULL,
    -- Someone else's words, passed on by the user.
    forwarded     boolean NOT NULL DEFAULT false,
    tg_message_id integer,
    created_at    timestamptz NOT NULL,
    -- Who said it, where the role doesn't tell.
    speaker       text,
    speaker_id    bigint REFERENCES persons ON DELETE CASCADE,
    -- False for commands and for the bot's echoes of memory.
    searchable    boolean NOT NULL DEFAULT true,
    -- Spared by the TTL.
    kept          boolean NOT NULL DEFAULT false,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX chat_messages_by_age ON chat_messages (created_at) WHERE NOT kept;
CREATE INDEX chat_messages_by_chat_and_age ON chat_messages (space_id, created_at) WHERE NOT kept;
CREATE INDEX chat_messages_by_telegram_id ON chat_messages (space_id, tg_message_id) WHERE tg_message_id IS NOT NULL;
CREATE INDEX chat_messages_by_speaker ON chat_messages (speaker_id) WHERE speaker_id IS NOT NULL;

CREATE TABLE chat_summaries (
    space_id        bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    summary         text NOT NULL DEFAULT '',
    last_message_id bigint NOT NULL DEFAULT 0,
    -- The chat's place in the line for the next summary; null when nothing is new.
    waiting_since   timestamptz,
    has_failed      boolean NOT NULL DEFAULT false,
    updated_at      timestamptz
);
CREATE INDEX chat_summaries_waiting ON chat_summaries (waiting_since) WHERE waiting_since IS NOT NULL;
