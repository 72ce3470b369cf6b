-- In a person's, a family's or a group's space.
CREATE TABLE events (
    space_id   bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    title      text NOT NULL,
    schedules  jsonb NOT NULL,
    minutes    integer NOT NULL CHECK (minutes > 0),
    -- The end of its last occurrence; null for a series with no end in sight.
    over_at    timestamptz,
    author_id  bigint REFERENCES persons ON DELETE CASCADE,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX events_by_author ON events (author_id);
CREATE INDEX events_by_age ON events (over_at);

-- A chat has been told of the events whose notices were due up to this time.
CREATE TABLE event_notices (
    space_id      bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    noticed_until timestamptz NOT NULL
);

CREATE SEQUENCE shopping_lists;

-- In a family's or a group's space, which has one list at a time.
CREATE TABLE shopping_items (
    space_id  bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id        bigint GENERATED ALWAYS AS IDENTITY,
    list      bigint NOT NULL,
    name      text NOT NULL,
    author_id bigint REFERENCES persons ON DELETE CASCADE,
    bought_at timestamptz,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX shopping_items_by_author ON shopping_items (author_id);

-- Numbers the reminders that one person sets for others, so that the copies find each other.
CREATE SEQUENCE errands;
