-- Everything that users own hangs on a space, whose id outlives any Telegram id.
CREATE TABLE spaces (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('chat', 'person'))
);

CREATE TABLE persons (
    space_id      bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    user_id       bigint NOT NULL UNIQUE,
    name          text NOT NULL DEFAULT '',
    language_code text,
    is_owner      boolean NOT NULL,
    access        text NOT NULL CHECK (access IN ('settings', 'invitation', 'terminal', 'unlisted', 'removed')),
    created_at    timestamptz NOT NULL
);

CREATE TABLE chats (
    space_id       bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    chat_id        bigint NOT NULL UNIQUE,
    person_id      bigint NOT NULL UNIQUE REFERENCES persons ON DELETE CASCADE,
    blocked        boolean NOT NULL DEFAULT false,
    -- Until then, the person was last heard from in a terminal that is still open.
    terminal_until timestamptz
);

CREATE TABLE invitations (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null for the owner's link.
    invited_by bigint REFERENCES chats ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- A code is made at the moment when it is shown, so a repeated send gives its invitation a second one.
CREATE TABLE invitation_codes (
    code_hash     text PRIMARY KEY,
    invitation_id bigint NOT NULL REFERENCES invitations ON DELETE CASCADE
);
