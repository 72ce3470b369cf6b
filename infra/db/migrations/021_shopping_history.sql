-- What has been on a family's shopping list, so that "buy" puts it there again with no question.
CREATE TABLE shopping_history (
    space_id  bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    -- In lower case.
    name      text NOT NULL,
    -- The members at the time. It counts only while there is nobody else in the family.
    seen_by   bigint[] NOT NULL,
    author_id bigint REFERENCES persons ON DELETE CASCADE,
    added_at  timestamptz NOT NULL,
    PRIMARY KEY (space_id, name)
);
CREATE INDEX shopping_history_by_author ON shopping_history (author_id);
