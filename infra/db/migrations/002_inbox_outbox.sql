CREATE TABLE jobs (
    kind        text NOT NULL,
    key         text NOT NULL,
    payload     jsonb NOT NULL,
    -- While the job is leased, this is the end of the lease: a crashed worker's job simply falls due again.
    next_run_at timestamptz NOT NULL,
    lease       bigint,
    -- Set when the job is asked for again while it runs.
    rerun_at    timestamptz,
    attempt     integer NOT NULL DEFAULT 0,
    dead        boolean NOT NULL DEFAULT false,
    last_error  text,
    PRIMARY KEY (kind, key)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
CREATE INDEX jobs_due ON jobs (kind, next_run_at) WHERE NOT dead;

CREATE TABLE inbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id    bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    transport   text NOT NULL CHECK (transport IN ('telegram', 'terminal')),
    bot_id      bigint,
    update_id   bigint,
    -- In a group: who wrote, and in which topic.
    speaker_id  bigint REFERENCES persons ON DELETE CASCADE,
    thread      integer,
    -- Both are dropped when the turn is over.
    event       jsonb,
    checkpoint  jsonb,
    attempts    integer NOT NULL DEFAULT 0,
    received_at timestamptz NOT NULL,
    UNIQUE (bot_id, update_id)
);
CREATE INDEX inbox_waiting ON inbox (space_id, id) WHERE event IS NOT NULL;
CREATE INDEX inbox_by_age ON inbox (received_at);

CREATE TABLE outbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id    bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    transport   text NOT NULL CHECK (transport IN ('telegram', 'terminal')),
    -- Dropped when the message is sent or given up.
    part        jsonb,
    urgent      boolean NOT NULL,
    not_before  timestamptz NOT NULL,
    -- What the message concerns, such as 'reminder:12'.
    about       text[] NOT NULL,
    -- The data of its buttons, which the terminal presses by number.
    buttons     text[] NOT NULL,
    -- The user's message that this one answers, and this one's own id once it is sent.
    answers     integer,
    message_id  integer,
    -- In a group, the person whom it answers.
    addressee   bigint REFERENCES persons ON DELETE CASCADE,
    attempts    jsonb NOT NULL DEFAULT '[]',
    queued_at   timestamptz NOT NULL
);
CREATE INDEX outbox_waiting ON outbox (space_id, id) WHERE part IS NOT NULL;
CREATE INDEX outbox_by_chat ON outbox (space_id, id) WHERE about <> '{}';
CREATE INDEX outbox_by_message ON outbox (space_id, message_id) WHERE message_id IS NOT NULL;
CREATE INDEX outbox_by_age ON outbox (queued_at);

-- Telegram's flood limits, shared by all processes. Key 0 is the whole bot; any other is a chat's space.
CREATE UNLOGGED TABLE send_pace (
    key     bigint PRIMARY KEY,
    free_at timestamptz NOT NULL
);

-- When each bot last heard from Telegram, to tell the owner of an outage that lost messages.
CREATE TABLE telegram_polls (
    bot_id    bigint PRIMARY KEY,
    polled_at timestamptz NOT NULL
);

-- Troubles that the owners have been told of, so that they are told once.
CREATE TABLE alerts (
    key       text PRIMARY KEY,
    raised_at timestamptz NOT NULL
);
