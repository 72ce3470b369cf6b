-- A hash of each row that was ever imported, so that importing again brings back nothing forgotten since.
CREATE TABLE imported_rows (
    space_id    bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    identity    text NOT NULL,
    imported_at timestamptz NOT NULL,
    PRIMARY KEY (space_id, identity)
);

-- When they last had something forgotten.
ALTER TABLE persons ADD COLUMN forgot_at timestamptz;
