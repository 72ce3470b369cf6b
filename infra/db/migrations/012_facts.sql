CREATE TABLE entities (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id       bigint GENERATED ALWAYS AS IDENTITY,
    name     text NOT NULL,
    PRIMARY KEY (space_id, id)
);

-- The name is one of them. Two daughters may both be "my daughter".
CREATE TABLE entity_aliases (
    space_id  bigint NOT NULL,
    entity_id bigint NOT NULL,
    alias     text NOT NULL,
    stems     text[] NOT NULL CHECK (stems <> '{}'),
    PRIMARY KEY (space_id, entity_id, stems),
    FOREIGN KEY (space_id, entity_id) REFERENCES entities ON DELETE CASCADE
);

-- A fact's weight is not stored: it follows from `used_at`, `learned_at`, `significance` and the time.
CREATE TABLE facts (
    space_id     bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id           bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    words        text NOT NULL,
    -- The words in lower case and without punctuation, to tell a repeat.
    wording_hash text NOT NULL,
    -- Null for the person themself.
    entity_id    bigint,
    relation     text NOT NULL,
    value        text NOT NULL,
    value_stems  text[] NOT NULL,
    -- Set when the value is an entity too.
    object_id    bigint,
    -- The entity has one value of this relation at a time.
    exclusive    boolean NOT NULL DEFAULT false,
    -- The weekly window of time that the words state.
    routine      jsonb,
    author_id    bigint REFERENCES persons ON DELETE CASCADE,
    author_name  text NOT NULL DEFAULT '',
    -- Other members who said the same, and so take a copy when they leave.
    co_authors   bigint[] NOT NULL DEFAULT '{}',
    -- The fact that this one was, before it was shared or carried to another family.
    copy_of      bigint,
    kind         text NOT NULL CHECK (kind IN ('health', 'family', 'home', 'work', 'taste', 'plan', 'other')),
    significance real NOT NULL CHECK (significance BETWEEN 0 AND 1),
    -- Asked for by the person, as against noticed.
    was_told     boolean NOT NULL,
    pinned       boolean NOT NULL,
    archived     boolean NOT NULL DEFAULT false,
    valid_from   timestamptz NOT NULL,
    valid_until  timestamptz,
    replaced_by  bigint,
    -- Ids in chat_messages, which the fact outlives.
    sources      bigint[] NOT NULL,
    learned_at   timestamptz NOT NULL,
    used_at      timestamptz NOT NULL,
    PRIMARY KEY (space_id, id),
    FOREIGN KEY (space_id, entity_id) REFERENCES entities,
    FOREIGN KEY (space_id, object_id) REFERENCES entities
);
CREATE INDEX facts_active ON facts (space_id) WHERE NOT archived AND valid_until IS NULL;
CREATE INDEX facts_by_entity ON facts (space_id, entity_id, relation);
CREATE INDEX facts_by_object ON facts (space_id, object_id) WHERE object_id IS NOT NULL;
CREATE INDEX facts_by_wording ON facts (space_id, wording_hash);
CREATE INDEX facts_replaced ON facts (space_id, replaced_by) WHERE valid_until IS NOT NULL;
CREATE INDEX facts_by_author ON facts (author_id);
CREATE INDEX facts_with_routine ON facts (space_id) WHERE routine IS NOT NULL;

ALTER TABLE recall_entries ADD FOREIGN KEY (fact_id) REFERENCES facts (id) ON DELETE CASCADE;
CREATE INDEX recall_entries_by_fact ON recall_entries (fact_id) WHERE fact_id IS NOT NULL;
