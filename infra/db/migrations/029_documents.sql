-- The files that a row of the log was read from. Telegram holds them; only their ids are here.
CREATE TABLE documents (
    space_id       bigint NOT NULL,
    message_id     bigint NOT NULL,
    files          jsonb NOT NULL,
    -- The messages that brought them.
    tg_message_ids integer[] NOT NULL,
    -- The events that were added from it, some of which may be gone.
    events         bigint[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (space_id, message_id),
    FOREIGN KEY (space_id, message_id) REFERENCES chat_messages ON DELETE CASCADE
);

-- Whether a person lets their pictures go to the model's server. Another server is asked about anew.
CREATE TABLE picture_consents (
    space_id bigint PRIMARY KEY REFERENCES persons ON DELETE CASCADE,
    host     text NOT NULL,
    agreed   boolean NOT NULL
);
