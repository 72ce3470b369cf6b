CREATE SEQUENCE epochs;

-- Everything that users own hangs on a space, whose id outlives any Telegram id.
CREATE TABLE spaces (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind  text NOT NULL CHECK (kind IN ('chat', 'person', 'family')),
    -- Forgetting raises it, and a job commits only under the epoch that it read.
    epoch bigint NOT NULL DEFAULT nextval('epochs')
);

CREATE TABLE persons (
    space_id      bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    family_id     bigint NOT NULL REFERENCES spaces,
    -- Telegram's users and those of TG_API_TOKEN have a name space each.
    user_id       bigint UNIQUE,
    api_user_id   text UNIQUE,
    name          text NOT NULL DEFAULT '',
    language_code text,
    is_owner      boolean NOT NULL,
    access        text NOT NULL CHECK (access IN ('settings', 'invitation', 'terminal', 'unlisted', 'removed', 'api')),
    created_at    timestamptz NOT NULL,
    CHECK (num_nonnulls(user_id, api_user_id) = 1),
    CHECK ((access = 'api') = (user_id IS NULL))
);
CREATE INDEX persons_by_family ON persons (family_id);

-- Each has a history of its own. A circle is a group while nobody but its family is in it; a dialog
-- is a person's talk with another assistant. Those two share the preferences and agenda of their home.
CREATE TABLE chats (
    space_id       bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    kind           text NOT NULL CHECK (kind IN ('private', 'group', 'circle', 'dialog')),
    home_id        bigint REFERENCES chats ON DELETE CASCADE,
    chat_id        bigint UNIQUE,
    person_id      bigint UNIQUE REFERENCES persons ON DELETE CASCADE,
    -- The family that a group is linked to, or that a circle is of.
    family_id      bigint REFERENCES spaces ON DELETE SET NULL,
    assistant_id   text,
    -- A group's.
    title          text,
    language_code  text,
    blocked        boolean NOT NULL DEFAULT false,
    -- Until then, the person was last heard from in a terminal that is still open.
    terminal_until timestamptz,
    UNIQUE (home_id, assistant_id),
    UNIQUE (family_id, home_id),
    CHECK ((kind = 'private') = (person_id IS NOT NULL)),
    CHECK ((kind IN ('circle', 'dialog')) = (home_id IS NOT NULL)),
    CHECK ((kind = 'dialog') = (assistant_id IS NOT NULL))
);

-- Who may read what. A group reads no family; its circle does, for as long as the link stands.
CREATE VIEW audiences AS
SELECT chat.space_id AS history, home.space_id AS space, chat.kind, home.person_id AS person,
       coalesce(persons.family_id, CASE WHEN chat.kind = 'circle' AND chat.family_id = home.family_id THEN chat.family_id END) AS family,
       guard.id AS guard, guard.epoch, coalesce(home.chat_id, 0) AS chat_id, coalesce(persons.name, home.title) AS name,
       coalesce(persons.language_code, home.language_code) AS language_code, coalesce(is_owner, false) AS is_owner,
       coalesce(access, 'invitation') AS access, home.blocked, home.terminal_until
FROM chats chat
JOIN chats home ON home.space_id = coalesce(chat.home_id, chat.space_id)
LEFT JOIN persons ON persons.space_id = home.person_id
JOIN spaces guard ON guard.id = coalesce(persons.family_id, home.family_id, home.space_id);

-- All the chats of a family share one lock. Whoever held it may have changed the family, so look again.
CREATE FUNCTION locked_audience(wanted bigint) RETURNS SETOF audiences LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    audience audiences;
    held     bigint;
BEGIN
    LOOP
        SELECT * INTO audience FROM audiences WHERE history = wanted;
        IF NOT FOUND THEN
            RETURN;
        END IF;
        EXIT WHEN audience.guard = held;
        held := audience.guard;
        PERFORM FROM spaces WHERE id = held FOR NO KEY UPDATE;
    END LOOP;
    RETURN NEXT audience;
END $$;

-- The admitted people who were seen in a group, and not seen to leave it.
CREATE TABLE group_members (
    space_id  bigint NOT NULL REFERENCES chats ON DELETE CASCADE,
    person_id bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    PRIMARY KEY (space_id, person_id)
);

CREATE TABLE invitations (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null for the owner's link.
    invited_by bigint REFERENCES chats ON DELETE CASCADE,
    -- Set if it is to a family.
    family_id  bigint REFERENCES spaces ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- A code is made at the moment when it is shown, so a repeated send gives its invitation a second one.
CREATE TABLE invitation_codes (
    code_hash     text PRIMARY KEY,
    invitation_id bigint NOT NULL REFERENCES invitations ON DELETE CASCADE
);

-- Someone has opened a family's link. They join once they and each member have agreed.
CREATE TABLE family_requests (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    family_id  bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    guest_id   bigint NOT NULL UNIQUE REFERENCES persons ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE family_consents (
    request_id bigint NOT NULL REFERENCES family_requests ON DELETE CASCADE,
    person_id  bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    -- False keeps personal what they have put into family memory so far.
    shares     boolean NOT NULL,
    PRIMARY KEY (request_id, person_id)
);
