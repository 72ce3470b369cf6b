ALTER TABLE chat_messages
    -- Came in a batch, perhaps long after it was said, so its id tells nothing of its time.
    ADD COLUMN batched     boolean NOT NULL DEFAULT false,
    -- The id that its sender gave it, and that id's row in known_messages.
    ADD COLUMN external_id text,
    ADD COLUMN id_hash     bytea;
CREATE INDEX chat_messages_live ON chat_messages (space_id, id) WHERE NOT batched;
CREATE INDEX chat_messages_batched ON chat_messages (space_id, created_at, id) WHERE batched;

-- The external ids that a history has taken. A row expires with its message, but outlives a
-- forgotten one, which therefore can't be sent again.
CREATE TABLE known_messages (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id_hash  bytea NOT NULL,
    PRIMARY KEY (space_id, id_hash)
);

CREATE TABLE api_tokens (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    person_id  bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    name       text NOT NULL,
    created_at timestamptz NOT NULL,
    used_at    timestamptz
);
CREATE INDEX api_tokens_by_person ON api_tokens (person_id);

-- A secret is made at the moment when it is shown, so a repeated send gives its token a second one.
CREATE TABLE api_token_secrets (
    secret_hash text PRIMARY KEY,
    token_id    bigint NOT NULL REFERENCES api_tokens ON DELETE CASCADE
);
CREATE INDEX api_token_secrets_by_token ON api_token_secrets (token_id);
