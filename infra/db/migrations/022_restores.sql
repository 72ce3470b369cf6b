-- Each restore. Ids that were given out between the backup and its restore name nothing here.
CREATE TABLE restores (
    backup_made_at timestamptz NOT NULL,
    restored_at    timestamptz NOT NULL
);

-- Each time that a person had something forgotten, so that an older export can't bring it back.
CREATE TABLE forgettings (
    space_id bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    at       timestamptz NOT NULL,
    -- Hashes of the words' stems, as has_stems takes them. Null if nobody knows what was forgotten.
    words    text[],
    -- Hashes of the messages and facts that were erased.
    erased   text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX forgettings_by_person ON forgettings (space_id, at);
INSERT INTO forgettings (space_id, at) SELECT space_id, forgot_at FROM persons WHERE forgot_at IS NOT NULL;
ALTER TABLE persons DROP COLUMN forgot_at;

CREATE FUNCTION word_trace(person bigint, word text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN left(encode(sha256(convert_to(person::text || ' ' || word, 'UTF8')), 'hex'), 16);

CREATE FUNCTION row_trace(person bigint, at timestamptz, words text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN word_trace(person, extract(epoch FROM at)::text || ' ' || words);
