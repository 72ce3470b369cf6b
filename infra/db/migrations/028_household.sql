-- What two partners keep from the rest of their family.
ALTER TABLE spaces DROP CONSTRAINT spaces_kind_check, ADD CHECK (kind IN ('chat', 'person', 'family', 'couple'));
ALTER TABLE persons ADD couple_id bigint REFERENCES spaces ON DELETE SET NULL;
CREATE INDEX persons_by_couple ON persons (couple_id) WHERE couple_id IS NOT NULL;

CREATE OR REPLACE VIEW audiences AS
SELECT chat.space_id AS history, home.space_id AS space, chat.kind, home.person_id AS person,
       coalesce(persons.family_id, CASE WHEN chat.kind = 'circle' AND chat.family_id = home.family_id THEN chat.family_id END) AS family,
       guard.id AS guard, guard.epoch, coalesce(home.chat_id, 0) AS chat_id, coalesce(persons.name, home.title) AS name,
       coalesce(persons.language_code, home.language_code) AS language_code, coalesce(is_owner, false) AS is_owner,
       coalesce(access, 'invitation') AS access, home.blocked, home.terminal_until, persons.couple_id AS couple
FROM chats chat
JOIN chats home ON home.space_id = coalesce(chat.home_id, chat.space_id)
LEFT JOIN persons ON persons.space_id = home.person_id
JOIN spaces guard ON guard.id = coalesce(persons.family_id, home.family_id, home.space_id);

-- Named lists. The shopping list has no row: its entries are those with no `named_list`.
CREATE TABLE lists (
    space_id  bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name      text NOT NULL,
    -- A list outlives its author for as long as it has other members' entries.
    author_id bigint REFERENCES persons ON DELETE SET NULL
);
CREATE INDEX lists_by_space ON lists (space_id);
CREATE INDEX lists_by_author ON lists (author_id);

ALTER TABLE shopping_items ADD named_list bigint REFERENCES lists ON DELETE CASCADE;
CREATE INDEX shopping_items_by_list ON shopping_items (named_list) WHERE named_list IS NOT NULL;

-- A task that several members see. Each of them has a copy in `items`.
CREATE TABLE chores (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    members  bigint[] NOT NULL,
    asker_id bigint REFERENCES persons ON DELETE SET NULL,
    -- Null if it is for whoever gets to it.
    doer_id  bigint REFERENCES persons ON DELETE SET NULL,
    -- The round of turns, and those that come after the doer's, which swaps change.
    turns    bigint[] NOT NULL,
    coming   bigint[] NOT NULL
);
CREATE INDEX chores_by_space ON chores (space_id);
CREATE INDEX chores_by_asker ON chores (asker_id);
CREATE INDEX chores_by_doer ON chores (doer_id);

ALTER TABLE items ADD repeat jsonb, ADD chore_id bigint REFERENCES chores ON DELETE SET NULL;
CREATE INDEX items_by_chore ON items (chore_id) WHERE chore_id IS NOT NULL;

-- Each time that a shared or repeating task was done, beside each copy of it.
CREATE TABLE completions (
    space_id bigint NOT NULL,
    item_id  bigint NOT NULL,
    done_at  timestamptz NOT NULL,
    done_by  bigint REFERENCES persons ON DELETE SET NULL,
    PRIMARY KEY (space_id, item_id, done_at),
    FOREIGN KEY (space_id, item_id) REFERENCES items ON DELETE CASCADE
);
CREATE INDEX completions_by_doer ON completions (done_by);

ALTER TABLE occurrences ADD done_by bigint REFERENCES persons ON DELETE SET NULL;
CREATE INDEX occurrences_by_doer ON occurrences (done_by) WHERE done_by IS NOT NULL;
